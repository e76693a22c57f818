//! What caserun keeps on disk: outputs, results, builds, and files that it needs for a while.

mod best_scores;
mod cache;
mod folder_names;
mod journal;
mod made;
mod new_test;
mod output;
mod output_folder;
mod own_file;
mod publisher;
mod runs;
mod scratch;
mod test_folder;

pub use best_scores::BestScores;
pub use cache::{Cache, Lifetime};
pub use folder_names::FolderNames;
pub use journal::{Entry, History, Journal, JournalWriter, Keys, Slot};
pub use made::MadeFiles;
pub use new_test::add_test;
pub use output::{Output, Sink};
pub use output_folder::{
    MARKER, OutputFolder, RESERVED_NAMES, folder_for_step, is_marked, output_name, refusal_of_link,
    written_sheets,
};
pub use own_file::replace_own_file;
pub use publisher::{Log, Publisher};
pub use runs::{Runs, SolverScores};
pub use scratch::Scratch;
pub use test_folder::{Change, TestFolder};
