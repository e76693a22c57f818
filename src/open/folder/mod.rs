//! A folder of cases: walk it, pair the inputs with their expected files, and sort them.

mod case_folder;
mod classify;
pub mod course_files;
mod layout;
mod listing;
mod nothing_found;
mod pairing;
mod roots;
mod walk;
mod words;

pub use case_folder::{CaseFolder, holds_cases};
pub use layout::{
    could_answer_in_mirror, is_passed_over, looks_like_test_data, may_be_case_file, stem,
};
pub use roots::{Inputs, Strays};
pub use words::{is_layout_word, is_plainly_answer as is_named_as_answer};
