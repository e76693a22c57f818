//! Grades a class: one job with the students as its solvers, and then the sheet, the feedback and the gradebook.

mod candidates;
mod changes;
mod command;
mod copies;
mod earlier;
mod handing_back;
mod hidden;
mod to_decide;

pub use command::{Request, grade};
pub use handing_back::Gradebook;
