//! The flags that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use crate::builtin::{self, Builtin};
use crate::config::values::{self, CheckerKind, Shard};
use crate::config::{ConfigChoice, Options, ProblemOptions};
use crate::error::{Error, Result};
use crate::exec::Program;
use crate::text::near_miss;

#[derive(clap::Args)]
pub struct ConfigArgs {
    /// The config to read [default: ./config.toml, if present]
    #[arg(short, long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// Read no config
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
}

impl ConfigArgs {
    pub fn choice(self) -> ConfigChoice {
        match self.config {
            Some(file) => ConfigChoice::File(file),
            None if self.no_config => ConfigChoice::None,
            None => ConfigChoice::Default,
        }
    }
}

/// Which cases, solved by what.
#[derive(clap::Args)]
pub struct CaseArgs {
    /// A folder of cases, or one case [default: inputs]
    dir: Option<PathBuf>,

    #[command(flatten)]
    config: ConfigArgs,

    /// The problem of every case, instead of the config's rules
    #[arg(short, long, value_name = "NAME")]
    problem: Option<String>,

    /// A program to judge; repeat it for several. Split like shell words, but run by no shell
    #[arg(long = "cmd", value_name = "COMMAND", value_parser = Program::parse)]
    commands: Vec<Program>,

    /// The folder for the .out files and report.csv [default: outputs]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,

    /// A tree of expected files that mirrors the inputs
    #[arg(long, value_name = "DIR")]
    expected: Option<PathBuf>,

    /// Only the cases whose path matches; repeatable
    #[arg(long = "filter", value_name = "GLOB")]
    filters: Vec<String>,

    /// Only part K of N stable, disjoint parts of the cases
    #[arg(long, value_name = "K/N", value_parser = values::shard)]
    shard: Option<Shard>,
}

impl CaseArgs {
    pub fn options(self) -> Options {
        Options {
            config: self.config.choice(),
            input: self.dir,
            output: self.output,
            expected: self.expected,
            problem: self.problem,
            commands: self.commands,
            filters: self.filters,
            shard: self.shard,
            ..Options::default()
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Judging")]
pub struct JudgingArgs {
    /// CPU time for each case, such as 2s [default: the statement's, or 10s]
    #[arg(long, value_name = "TIME", value_parser = values::time_limit)]
    time_limit: Option<Duration>,

    /// Resident memory, such as 256MiB [default: the statement's, or 1GiB]
    #[arg(long, value_name = "SIZE", value_parser = values::size)]
    memory_limit: Option<u64>,

    /// Size of the output [default: 64MiB]
    #[arg(long, value_name = "SIZE", value_parser = values::size)]
    output_limit: Option<u64>,

    /// How outputs are compared [default: tokens]
    #[arg(long, value_name = "NAME")]
    checker: Option<CheckerKind>,

    /// Let numbers differ by this much, absolutely or relatively
    #[arg(long, value_name = "EPSILON", value_parser = values::tolerance)]
    float_tolerance: Option<f64>,

    /// A checker program, with --checker testlib or kattis
    #[arg(long, value_name = "COMMAND", value_parser = Program::parse)]
    checker_cmd: Option<Program>,

    /// Arguments for the kattis checker or a checker program
    #[arg(long, value_name = "WORDS", value_parser = values::words, allow_hyphen_values = true)]
    checker_args: Option<Words>,

    /// CPU time for a checker program [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = values::time_limit)]
    checker_time_limit: Option<Duration>,
}

/// Under another name, so that clap takes it as one value.
type Words = Vec<String>;

impl JudgingArgs {
    pub fn options(self) -> ProblemOptions {
        ProblemOptions {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            output_limit: self.output_limit,
            checker: self.checker,
            float_tolerance: self.float_tolerance,
            checker_command: self.checker_cmd,
            checker_args: self.checker_args,
            checker_time_limit: self.checker_time_limit,
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reporting")]
pub struct ReportingArgs {
    /// A report to write: .csv, .json, .xml (JUnit), .md or .html; repeatable
    #[arg(long = "report", value_name = "FILE")]
    pub reports: Vec<PathBuf>,

    /// Fail a case that has nothing to compare against
    #[arg(long)]
    pub require_expected: bool,

    /// Start a CSV with the byte-order mark that Excel needs to show Hangul
    #[arg(long)]
    pub csv_bom: bool,
}

#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "Display")]
pub struct Verbosity {
    /// Print only failures
    #[arg(short, long, conflicts_with = "verbose")]
    pub quiet: bool,

    /// List every case, and with several solvers the matrix of their verdicts
    #[arg(short, long)]
    pub verbose: bool,
}

pub fn builtin(name: &str) -> Result<&'static Builtin> {
    builtin::find(name).ok_or_else(|| {
        Error::new(format!("there is no built-in problem `{name}`"))
            .with_help(near_miss(name, builtin::names()))
    })
}
