//! From the flags and the TOML file to validated [`Settings`], before any work is done.
//!
//! Each source of settings is a typed layer. A flag beats the config, which beats the default, and
//! the layers are merged once, here.

mod checker;
mod document;
mod file;
mod globs;
mod groups;
mod kattis_arguments;
mod layer;
mod options;
mod paths;
mod resolve;
mod rules;
mod settings;
mod solver_names;
mod solvers;
mod tasks;
#[cfg(test)]
mod tests;
pub mod values;

pub use globs::{Glob, Globs, escape as escape_glob};
pub use groups::Groups;
pub use kattis_arguments::parse as kattis_rules;
pub use layer::TaskLayer;
pub use options::{ConfigChoice, Options, Purpose};
pub use resolve::{DEFAULT_FILE, case_globs, cores, load, load_report_options};
pub use settings::{Format, Inputs, ReportTarget, Reuse, Selection, Settings};
pub use solver_names::is_valid as is_solver_name;
pub use tasks::Wishes;
