//! What a caller asks for. Whatever is set here beats the config.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use super::problem_settings::ProblemSettings;
use crate::model::{Command, Isolation, Program, Shard};

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub command: Command,
    pub config: ConfigChoice,
    /// The user's own config, which need not exist, unless none is to be read.
    pub user_config: Option<PathBuf>,
    /// The paths of cases. In a run, solutions may be among them.
    pub paths: Vec<PathBuf>,
    pub output: Option<PathBuf>,
    pub expected: Option<PathBuf>,
    pub reports: Vec<PathBuf>,
    pub jobs: Option<usize>,
    pub problem: Option<String>,
    pub solvers: Vec<Program>,
    /// A folder or a zip of outputs to judge, in place of solvers.
    pub ready_outputs: Option<PathBuf>,
    /// These apply to every problem.
    pub settings: ProblemSettings,
    /// What holds if no setting says how solutions are isolated.
    pub default_isolation: Isolation,
    pub filters: Vec<String>,
    pub shard: Option<Shard>,
    pub reuse: Reuse,
    /// The run's name in the history of a heuristic contest.
    pub label: Option<String>,
    /// A shape is to be the generator too, so it must be one that can be met.
    pub generates_by_shape: bool,
    pub fail_fast: bool,
    pub relaxed: bool,
    pub require_expected: bool,
    pub csv_bom: bool,
    pub no_cache: bool,
    pub no_package: bool,
    pub encoding: Option<&'static encoding_rs::Encoding>,
}

impl Options {
    /// The same, for a command that is about the user's own solutions, and so heeds their own config.
    pub fn with_user_config(self) -> Self {
        let folder = etcetera::choose_base_strategy().ok().map(|folders| folders.config_dir());
        let is_wanted = self.config.path().is_some();
        let user_config =
            folder.filter(|_| is_wanted).map(|folder| folder.join("caserun").join("config.toml"));
        Self { user_config, ..self }
    }
}

#[derive(Clone, Debug, Default)]
pub enum ConfigChoice {
    /// This file, if there is one.
    IfPresent(PathBuf),
    File(PathBuf),
    #[default]
    None,
}

impl ConfigChoice {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::IfPresent(path) | Self::File(path) => Some(path),
            Self::None => None,
        }
    }
}

/// Which results of earlier runs are reused, as long as nothing that decided them has changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reuse {
    #[default]
    Nothing,
    /// Those that passed, as under `--failed`.
    Passes,
    /// Those that say something about the solver, failures too.
    Verdicts,
}
