//! Grades a class: one job with the students as its solvers, and then the sheet, the feedback and the gradebook.

mod candidates;
mod command;
mod earlier;
mod hidden;

pub use command::{Request, grade};
