//! The flags that several commands share.

use encoding_rs::Encoding;
use std::path::PathBuf;
use std::time::Duration;

use crate::builtin::{self, Builtin};
use crate::config::{ConfigChoice, DEFAULT_FILE, Options, ProblemSettings, values};
use crate::error::{Error, Result, error};
use crate::model::{Program, Shard};
use crate::text::near_miss;

#[derive(clap::Args)]
pub struct ConfigArgs {
    /// The config to read [default: ./config.toml, if present]
    #[arg(short, long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// Read no config
    #[arg(long, conflicts_with = "config", hide_short_help = true)]
    no_config: bool,
}

impl ConfigArgs {
    pub fn choice(self) -> ConfigChoice {
        match self.config {
            Some(file) => ConfigChoice::File(file),
            None if self.no_config => ConfigChoice::None,
            None => ConfigChoice::IfPresent(DEFAULT_FILE.into()),
        }
    }
}

// Which cases, solved by what.
#[derive(clap::Args)]
pub struct CaseArgs {
    /// A folder, zip, package or file of cases, and any sources to judge [default: inputs]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,

    #[arg(last = true, hide = true)]
    pub after_dashes: Vec<PathBuf>,

    /// A program to judge; repeatable
    ///
    /// It is split like shell words, but run by no shell.
    #[arg(long = "cmd", value_name = "PROGRAM", value_parser = values::program)]
    commands: Vec<Program>,

    /// A source file, or a folder of them, to build and judge; repeatable
    #[arg(long = "source", value_name = "FILE", value_parser = values::source, hide_short_help = true)]
    sources: Vec<Program>,

    #[command(flatten)]
    tests: TestArgs,

    #[command(flatten)]
    part: PartArgs,
}

impl CaseArgs {
    pub fn options(self) -> Result<Options> {
        if self.after_dashes.len() > usize::from(self.paths.is_empty()) {
            let command =
                shell_words::join(self.after_dashes.iter().map(|word| word.to_string_lossy()));
            return Err(Error::new("a command does not go after `--`")
                .with_help(format!("write --cmd {}", shell_words::quote(&command))));
        }
        let paths = [self.paths, self.after_dashes].concat();
        let solvers = [self.commands, self.sources].concat();
        Ok(self.tests.add_to(Options { paths, solvers, ..self.part.options() }).with_user_config())
    }
}

// How a folder of tests is to be read.
#[derive(clap::Args)]
pub struct TestArgs {
    /// The problem of every case, instead of the config's rules
    #[arg(short, long, value_name = "NAME")]
    problem: Option<String>,

    /// A tree of expected files that mirrors the inputs
    #[arg(long, value_name = "DIR", hide_short_help = true)]
    expected: Option<PathBuf>,

    /// Take a problem package as a plain folder, without its limits and its checker
    #[arg(long, hide_short_help = true)]
    no_package: bool,
}

impl TestArgs {
    pub fn add_to(self, options: Options) -> Options {
        let Self { problem, expected, no_package } = self;
        Options { problem, expected, no_package, ..options }
    }
}

// Which part of the work is done, and where its results go.
#[derive(clap::Args)]
pub struct PartArgs {
    #[command(flatten)]
    config: ConfigArgs,

    /// The folder for the .out files and report.csv [default: outputs]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,

    /// Only the cases whose path matches; repeatable
    #[arg(long = "filter", value_name = "GLOB")]
    filters: Vec<String>,

    /// Only part K of N stable, disjoint parts of the cases
    #[arg(long, value_name = "K/N", value_parser = values::shard, hide_short_help = true)]
    shard: Option<Shard>,
    /// The encoding of sources and of names in zips that are not UTF-8 [default: detected]
    #[arg(long, value_name = "NAME", value_parser = values::encoding, hide_short_help = true)]
    encoding: Option<&'static Encoding>,
}

impl PartArgs {
    pub fn options(self) -> Options {
        let Self { config, output, filters, shard, encoding } = self;
        Options { config: config.choice(), output, filters, shard, encoding, ..Options::default() }
    }
}

// How programs are built, run and judged.
#[derive(clap::Args)]
pub struct JudgingArgs {
    /// How many cases to run at once; 0 means every core
    ///
    /// The default is 1 in a run, for the truest timings, and 0 in the other commands.
    #[arg(short, long, value_name = "N")]
    jobs: Option<usize>,

    /// Build and run everything afresh
    #[arg(long, hide_short_help = true)]
    no_cache: bool,

    /// Solve built-in inputs beyond their statement's limits
    #[arg(long, hide_short_help = true)]
    relaxed: bool,

    #[command(flatten)]
    pub settings: ProblemSettings,
}

impl JudgingArgs {
    pub fn add_to(self, options: Options) -> Options {
        let Self { jobs, no_cache, relaxed, settings } = self;
        Options { jobs, no_cache, relaxed, settings, ..options }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reporting")]
pub struct ReportingArgs {
    /// A report to write: .csv, .json, .jsonl (events), .xml (JUnit), .md or .html; repeatable
    #[arg(long = "report", value_name = "FILE")]
    pub reports: Vec<PathBuf>,

    /// Fail a case that has nothing to compare against
    #[arg(long, hide_short_help = true)]
    pub require_expected: bool,

    /// Start a CSV with the byte-order mark that Excel needs to show Hangul
    #[arg(long, hide_short_help = true)]
    pub csv_bom: bool,
}

impl ReportingArgs {
    pub fn add_to(self, options: Options) -> Options {
        let Self { reports, require_expected, csv_bom } = self;
        Options { reports, require_expected, csv_bom, ..options }
    }
}

// How new inputs are made.
#[derive(clap::Args)]
pub struct HuntArgs {
    /// Prints an input. {seed} and {size} in its arguments are filled in; with neither, the seed is appended
    #[arg(long = "gen", value_name = "PROGRAM", value_parser = values::program)]
    pub generator: Option<Program>,

    /// How long to try new inputs, such as 30s
    #[arg(long, value_name = "TIME", value_parser = values::time_limit)]
    pub time: Option<Duration>,

    /// The first seed
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub seed: u64,

    /// The folder to save a failing input in [default: where the solution's tests are, or for a package the output folder]
    #[arg(long, value_name = "DIR")]
    pub save: Option<PathBuf>,

    /// The output folder, which is used only for a package [default: outputs]
    #[arg(short, long, value_name = "DIR", hide_short_help = true)]
    pub output: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, clap::Args)]
#[command(next_help_heading = "Reporting")]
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
        error!("there is no built-in problem `{name}`").with_help(near_miss(name, builtin::names()))
    })
}
