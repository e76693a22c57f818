//! What a caller asks for. Whatever is set here beats the config.

use std::path::PathBuf;
use std::time::Duration;

use super::values::{CheckerKind, Shard};
use crate::exec::Program;

#[derive(Clone, Debug, Default)]
pub enum ConfigChoice {
    /// `./config.toml`, if there is one.
    Default,
    File(PathBuf),
    #[default]
    None,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub config: ConfigChoice,
    pub input: Option<PathBuf>,
    pub output: Option<PathBuf>,
    pub expected: Option<PathBuf>,
    pub reports: Vec<PathBuf>,
    pub jobs: Option<usize>,
    pub problem: Option<String>,
    pub commands: Vec<Program>,
    /// For every problem.
    pub judging: ProblemOptions,
    pub filters: Vec<String>,
    pub shard: Option<Shard>,
    pub only_failed: bool,
    pub fail_fast: bool,
    pub relaxed: bool,
    pub require_expected: bool,
    pub csv_bom: bool,
}

/// How a problem is judged, as far as the flags or one table of the config say.
#[derive(Clone, Debug, Default)]
pub struct ProblemOptions {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub output_limit: Option<u64>,
    pub checker: Option<CheckerKind>,
    pub float_tolerance: Option<f64>,
    pub checker_command: Option<Program>,
    pub checker_args: Option<Vec<String>>,
    pub checker_time_limit: Option<Duration>,
}

impl ProblemOptions {
    /// These, with what they leave open taken from `lower`.
    pub(super) fn over(self, mut lower: Self) -> Self {
        // The details of one checker mean nothing to another.
        if self.checker.is_some_and(|kind| kind != lower.checker.unwrap_or(CheckerKind::Tokens)) {
            lower.checker_command = None;
            lower.checker_args = None;
            let takes_it = matches!(self.checker, Some(CheckerKind::Tokens | CheckerKind::Kattis));
            lower.float_tolerance =
                lower.float_tolerance.filter(|_| takes_it && self.checker_args.is_none());
        }
        // A tolerance has two spellings, and either beats the other.
        let is_tolerance = |word: &String| word.starts_with("float_");
        if self.checker_command.is_some() || self.checker_args.iter().flatten().any(is_tolerance) {
            lower.float_tolerance = None;
        }
        if let Some(words) = lower.checker_args.as_mut().filter(|_| self.float_tolerance.is_some())
        {
            while let Some(at) = words.iter().position(is_tolerance) {
                words.drain(at..words.len().min(at + 2));
            }
        }
        Self {
            time_limit: self.time_limit.or(lower.time_limit),
            memory_limit: self.memory_limit.or(lower.memory_limit),
            output_limit: self.output_limit.or(lower.output_limit),
            checker: self.checker.or(lower.checker),
            float_tolerance: self.float_tolerance.or(lower.float_tolerance),
            checker_command: self.checker_command.or(lower.checker_command),
            checker_args: self.checker_args.or(lower.checker_args),
            checker_time_limit: self.checker_time_limit.or(lower.checker_time_limit),
        }
    }
}
