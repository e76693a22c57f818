//! What a caller asks for. Whatever is set here beats the config.

use std::path::PathBuf;

use super::layer::TaskLayer;
use super::settings::Reuse;
use crate::model::{Program, Shard};

#[derive(Clone, Debug, Default)]
pub enum ConfigChoice {
    /// `./config.toml`, if there is one.
    Default,
    File(PathBuf),
    #[default]
    None,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Run,
    Stress,
    Verify,
    Grade,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub purpose: Purpose,
    pub config: ConfigChoice,
    /// Of cases, and in a run also of solutions.
    pub paths: Vec<PathBuf>,
    pub output: Option<PathBuf>,
    pub expected: Option<PathBuf>,
    pub reports: Vec<PathBuf>,
    pub jobs: Option<usize>,
    pub problem: Option<String>,
    pub solvers: Vec<Program>,
    /// For every problem.
    pub task: TaskLayer,
    pub filters: Vec<String>,
    pub shard: Option<Shard>,
    pub reuse: Reuse,
    pub fail_fast: bool,
    pub relaxed: bool,
    pub require_expected: bool,
    pub csv_bom: bool,
    pub no_cache: bool,
    pub no_package: bool,
}
