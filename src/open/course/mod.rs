//! A course's assignment: cases that say more than an input and an answer, and what the teacher adds to a solution.

mod beside;
mod classroom;
mod configured;
mod mentions;
mod points;
mod project;
mod repository;
mod scaffold;
mod shell;
mod steps;
mod suite;
mod text;
mod vpl;

pub use beside::read as read_files_beside;
pub use classroom::read as read_classroom;
pub use configured::{cases_of, has_files_in};
pub use mentions::Mentions;
pub use points::share_out;
pub use scaffold::Scaffold;
pub use suite::{Site, Suite};
pub use vpl::read as read_vpl;
