//! Reads the flags and the TOML file into a validated [`Config`], before any work is done.
//!
//! Nothing here applies a setting to a problem. That is for `open`, which knows the problem.

mod cases;
mod decisions;
mod document;
mod globs;
mod groups;
mod languages;
mod load;
mod options;
mod pattern;
mod problem_settings;
mod problems;
mod reports;
mod rules;
mod shape;
mod solver_names;
mod value;

pub mod values;

pub use cases::{CaseTable, Content};
pub use decisions::Decision;
#[cfg(test)]
pub use document::Document;
pub use globs::{Glob, Globs, escape as escape_glob};
pub use groups::Groups;
pub use load::{Config, DEFAULT_FILE, Selection, cores, report_keys};
pub use options::{ConfigChoice, Options, Reuse};
pub use problem_settings::ProblemSettings;
pub use problems::ProblemConfig;
pub use reports::{Format, ReportTarget};
pub use shape::ShapeSource;
pub use solver_names::{is_valid as is_solver_name, name_programs};
