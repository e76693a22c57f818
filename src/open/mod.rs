//! Paths and settings become plain problems, with their cases and solvers.
//!
//! This is the only place that knows a format or applies a setting, so every command gets the same
//! problem. It runs nothing, and writes only in the cache.

pub mod archive;
mod assignment;
mod cases;
mod checker;
mod class;
pub mod contest;
mod course;
mod draft;
pub mod folder;
mod for_class;
mod for_course;
mod for_verify;
mod groups;
mod join;
mod kinds;
mod opener;
mod overlap;
pub mod package;
mod paths;
mod problem_set;
mod read_from;
mod ready_outputs;
mod reason;
mod recognise;
mod rules;
mod settings;
mod stage;
mod subjects;
#[cfg(test)]
mod tests;
mod unused;
mod yaml;

pub use assignment::NewTests;
pub use cases::{Cases, Input, ListedCase};
pub use class::{Candidate, Class, Counts, Fit, Student, roster};
pub use draft::jury_set;
pub use opener::Opener;
pub use problem_set::ProblemSet;
pub use read_from::ReadFrom;
pub use reason::Reason;
pub use recognise::Neighbours;
pub use stage::Stage;
pub use unused::unused_settings;
