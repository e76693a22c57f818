//! The settings of a problem that one place gives: the flags, or a table of the config.

use std::path::PathBuf;
use std::time::Duration;

use super::shape::ShapeSource;
use super::value::Value;
use super::values::{self, CheckerKind};
use crate::error::Result;
use crate::model::{FileNames, Program, Score};

/// Under another name, so that clap takes it as one value.
type Words = Vec<String>;

const BUILDING: &str = "Building and running";
const KINDS: &str = "Other kinds of problem";

// Each field is a flag, and has a key in the config. Its comment is the flag's help.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Judging")]
pub struct ProblemSettings {
    /// CPU time for each case, such as 2s [default: the statement's, or 10s]
    #[arg(long, value_name = "TIME", value_parser = values::time_limit)]
    pub time_limit: Option<Duration>,

    /// Resident memory, such as 256MiB [default: the statement's, or 1GiB]
    #[arg(long, value_name = "SIZE", value_parser = values::size)]
    pub memory_limit: Option<u64>,

    /// Size of the output [default: 64MiB]
    #[arg(long, value_name = "SIZE", value_parser = values::size, hide_short_help = true)]
    pub output_limit: Option<u64>,

    /// How outputs are compared [default: tokens]
    #[arg(long, value_name = "NAME")]
    pub checker: Option<CheckerKind>,

    /// Let numbers differ by this much, absolutely or relatively
    #[arg(long, value_name = "EPSILON", value_parser = values::tolerance)]
    pub float_tolerance: Option<f64>,

    /// A checker program, of the kind that --checker names
    #[arg(long = "checker-cmd", value_name = "PROGRAM", value_parser = values::program, hide_short_help = true)]
    pub checker_command: Option<Program>,

    /// Arguments for the kattis checker or a checker program
    #[arg(long, value_name = "WORDS", value_parser = values::words, allow_hyphen_values = true, hide_short_help = true)]
    pub checker_args: Option<Words>,

    /// CPU time for a checker program or an interactor [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = values::time_limit, hide_short_help = true)]
    pub checker_time_limit: Option<Duration>,

    /// Judge the output whatever the exit code
    #[arg(long, hide_short_help = true)]
    pub any_exit: bool,

    /// A trusted program that makes the answers that are missing
    #[arg(long = "ref", value_name = "PROGRAM", value_parser = values::program)]
    pub reference: Option<Program>,

    /// A program that reads each input, and exits with 0 or 42 if it is valid
    #[arg(long, value_name = "PROGRAM", value_parser = values::program, hide_short_help = true)]
    pub validator: Option<Program>,

    /// What an input looks like, as text or in a FILE.shape. It validates, and in stress and harden also generates
    #[arg(long, value_name = "SHAPE", value_parser = ShapeSource::parse, allow_hyphen_values = true)]
    pub shape: Option<ShapeSource>,

    /// More flags for the compiler of each solution
    #[arg(long, value_name = "WORDS", value_parser = values::words, allow_hyphen_values = true, hide_short_help = true, help_heading = BUILDING)]
    pub compile_flags: Option<Words>,

    /// Build solutions for debugging, so that a crash shows its cause and its line
    #[arg(long, hide_short_help = true, help_heading = BUILDING)]
    pub sanitize: bool,

    /// Fail a case on a leak or another memory error, in C and C++
    #[arg(long, hide_short_help = true, help_heading = BUILDING)]
    pub leaks: bool,

    /// Lay this file, or all in this folder, over each solution before it is built; repeatable
    #[arg(long, value_name = "PATH", hide_short_help = true, help_heading = BUILDING)]
    pub with: Option<Vec<PathBuf>>,

    /// A shell line that builds a solution in a copy of its folder, such as make
    #[arg(long, value_name = "LINE", hide_short_help = true, help_heading = BUILDING)]
    pub build: Option<String>,

    /// The command that starts a solution in that folder [default: the one program that --build makes]
    #[arg(long, value_name = "COMMAND", value_parser = values::command, hide_short_help = true, help_heading = BUILDING)]
    pub start: Option<String>,

    /// Start each solution as the last arguments of this program, such as valgrind or a contest's tester
    #[arg(long, value_name = "PROGRAM", value_parser = values::program, hide_short_help = true, help_heading = BUILDING)]
    pub under: Option<Program>,

    /// The solution reads NAME.in and writes NAME.out, or else the files IN:OUT
    #[arg(long, value_name = "NAME", value_parser = values::file_names, hide_short_help = true, help_heading = BUILDING)]
    pub file_io: Option<FileNames>,

    /// Run a command in an empty folder of its own, as a source always is
    #[arg(long, hide_short_help = true, help_heading = BUILDING)]
    pub private_dir: bool,

    /// Keep a solution from changing or reading what is not its own [default: in grade, and for shell lines]
    #[arg(long, overrides_with = "no_confine", hide_short_help = true, help_heading = BUILDING)]
    pub confine: bool,

    /// Do not confine solutions
    #[arg(long, hide_short_help = true, help_heading = BUILDING)]
    pub no_confine: bool,

    /// A program that talks to the solution, in Kattis's protocol under --checker kattis and otherwise in testlib's
    #[arg(long, value_name = "PROGRAM", value_parser = values::program, hide_short_help = true, help_heading = KINDS)]
    pub interactor: Option<Program>,

    /// The most passes that a Kattis checker or interactor may ask for [default: 2]
    #[arg(long, value_name = "N", value_parser = values::passes, hide_short_help = true, help_heading = KINDS)]
    pub passes: Option<u32>,

    /// The checker program needs no answer file
    #[arg(long, hide_short_help = true, help_heading = KINDS)]
    pub no_answers: bool,

    /// What one case is worth
    #[arg(long, value_name = "N", value_parser = values::max_score, hide_short_help = true, help_heading = KINDS)]
    pub max_score: Option<Score>,

    /// Scores have no ceiling, and higher is better
    #[arg(long, hide_short_help = true, help_heading = KINDS)]
    pub maximize: bool,

    /// Scores have no ceiling, and lower is better
    #[arg(long, hide_short_help = true, help_heading = KINDS)]
    pub minimize: bool,
}

impl ProblemSettings {
    pub(super) fn read(table: Value<'_>) -> Result<Self> {
        Ok(Self {
            time_limit: table.parse("time_limit", values::time_limit)?,
            memory_limit: table.parse("memory_limit", values::size)?,
            output_limit: table.parse("output_limit", values::size)?,
            checker: table.parse("checker", values::checker_kind)?,
            float_tolerance: table.parse("float_tolerance", values::tolerance)?,
            checker_command: table.read("checker_command", Value::program)?,
            checker_args: table.read("checker_args", Value::words)?,
            checker_time_limit: table.parse("checker_time_limit", values::time_limit)?,
            any_exit: table.is_on("any_exit")?,
            reference: table.read("reference", Value::program)?,
            validator: table.read("validator", Value::program)?,
            shape: table.read("shape", ShapeSource::read)?,
            compile_flags: table.read("compile_flags", Value::flags)?,
            sanitize: table.is_on("sanitize")?,
            leaks: table.is_on("leaks")?,
            with: table
                .read("with", |paths| paths.items().into_iter().map(Value::path).collect())?,
            build: table.read("build", Value::string)?.map(str::to_owned),
            start: table.read("start", |line| line.checked(values::command(line.string()?)))?,
            under: table.read("under", Value::program)?,
            file_io: table.parse("file_io", values::file_names)?,
            private_dir: table.is_on("private_dir")?,
            confine: table.is_on("confine")?,
            no_confine: table.read("confine", Value::boolean)? == Some(false),
            interactor: table.read("interactor", Value::program)?,
            passes: table.parse("passes", values::passes)?,
            no_answers: table.read("answers", Value::boolean)? == Some(false),
            max_score: table.parse("max_score", values::max_score)?,
            maximize: table.is_on("maximize")?,
            minimize: table.is_on("minimize")?,
        })
    }

    /// For each setting that is given and that a package has too: its key, its flag, and its subject.
    pub fn overrides(&self) -> impl Iterator<Item = [&'static str; 3]> + use<> {
        let all = [
            (self.time_limit.is_some(), ["time_limit", "--time-limit", "time limit"]),
            (self.memory_limit.is_some(), ["memory_limit", "--memory-limit", "memory limit"]),
            (self.output_limit.is_some(), ["output_limit", "--output-limit", "output limit"]),
            (self.checker.is_some(), ["checker", "--checker", "checker"]),
            (self.float_tolerance.is_some(), ["float_tolerance", "--float-tolerance", "tolerance"]),
            (self.checker_command.is_some(), ["checker_command", "--checker-cmd", "checker"]),
            (self.checker_args.is_some(), ["checker_args", "--checker-args", "checker arguments"]),
            (self.validator.is_some(), ["validator", "--validator", "input validators"]),
            (self.file_io.is_some(), ["file_io", "--file-io", "input and output files"]),
            (self.interactor.is_some(), ["interactor", "--interactor", "interactor"]),
            (self.passes.is_some(), ["passes", "--passes", "number of passes"]),
            (self.max_score.is_some(), ["max_score", "--max-score", "scoring"]),
            (self.maximize, ["maximize", "--maximize", "scoring"]),
            (self.minimize, ["minimize", "--minimize", "scoring"]),
        ];
        all.into_iter().filter_map(|(is_given, names)| is_given.then_some(names))
    }

    /// Whether the teacher adds anything to a solution.
    pub fn has_scaffold(&self) -> bool {
        self.with.is_some() || self.build.is_some() || self.start.is_some()
    }

    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        let Self { checker_command, reference, validator, interactor, under, .. } = self;
        [checker_command, reference, validator, interactor, under].into_iter().flatten()
    }
}
