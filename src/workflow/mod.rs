//! What each command does, short of printing: it takes what was opened, gives the engine its jobs,
//! and ends with a summary.

pub mod add;
mod bounds;
pub mod exec;
pub mod generate;
pub mod grade;
pub mod harden;
mod history;
pub mod hunt;
mod invocation;
mod line_ends;
mod made_tests;
mod make;
pub mod run;
mod self_tests;
pub mod stress;
mod testers;
mod time_limit;
pub mod verify;
pub mod watch;

pub use invocation::Frontend;
