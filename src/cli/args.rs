//! The flags that several commands share.

use std::path::PathBuf;

use crate::builtin::{self, Builtin};
use crate::config::{ConfigChoice, Options, values};
use crate::error::{Error, Result};
use crate::model::{Program, Shard};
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

    #[arg(last = true, hide = true)]
    after_dashes: Vec<PathBuf>,

    #[command(flatten)]
    config: ConfigArgs,

    /// The problem of every case, instead of the config's rules
    #[arg(short, long, value_name = "NAME")]
    problem: Option<String>,

    /// A program to judge; repeat it for several. Split like shell words, but run by no shell
    #[arg(long = "cmd", value_name = "COMMAND", value_parser = values::program)]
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
    pub fn options(self) -> Result<Options> {
        if !self.after_dashes.is_empty() && (self.dir.is_some() || self.after_dashes.len() > 1) {
            let command =
                shell_words::join(self.after_dashes.iter().map(|word| word.to_string_lossy()));
            return Err(Error::new("a command does not go after `--`")
                .with_help(format!("write --cmd {}", shell_words::quote(&command))));
        }
        Ok(Options {
            config: self.config.choice(),
            input: self.dir.or(self.after_dashes.into_iter().next()),
            output: self.output,
            expected: self.expected,
            problem: self.problem,
            solvers: self.commands,
            filters: self.filters,
            shard: self.shard,
            ..Options::default()
        })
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
