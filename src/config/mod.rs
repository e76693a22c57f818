//! From the TOML file and the flags to validated [`Settings`], before any work is done.

mod catalogue;
mod checker;
mod file;
mod globs;
mod options;
mod resolve;
mod settings;
mod solver_names;
mod source;
#[cfg(test)]
mod tests;
pub mod values;

pub use options::{ConfigChoice, Options, ProblemOptions};
pub use resolve::{DEFAULT_FILE, load, load_report_options};
pub use settings::{Format, ProblemId, ProblemSetup, ReportTarget, Settings, Solver};
