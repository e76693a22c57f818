//! The command line: arguments, signals, exit codes, and all that is printed.

mod args;
mod diff;
mod generate;
mod init;
mod list;
mod live;
mod progress;
mod report;
mod results;
mod run;
mod signals;
mod solve;
mod terminal;

use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use console::style;

use self::terminal::{Color, Terminal};
use crate::builtin::BUILTINS;
use crate::error::Result;
use crate::exec;
use crate::text::Table;

/// Solves a folder of test cases, compares the outputs and reports verdicts and timings
#[derive(Parser)]
#[command(name = "caserun", version, args_conflicts_with_subcommands = true, max_term_width = 100)]
#[command(after_help = format!("{}\n{EXAMPLES}", problem_list()))]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    run: run::Args,

    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "Display"
    )]
    color: Color,
}

#[derive(Subcommand)]
enum Command {
    /// Solve, write, compare and report every case under DIR (the default)
    Run(Box<run::Args>),
    /// Show the cases, their expected files and what is ignored, writing nothing
    List(list::Args),
    /// Solve one case, as a submission to the judge would
    #[command(after_help = problem_list())]
    Solve(solve::Args),
    /// Write a test suite for a built-in problem
    #[command(after_help = problem_list())]
    Gen(generate::Args),
    /// Merge CSV reports, summarise them and convert them
    Report(report::Args),
    /// Show what broke, what was fixed and what got slower between two CSV reports
    Diff(diff::Args),
    /// Write a starter config.toml that fits this folder
    Init,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

const EXAMPLES: &str = "\
Examples:
  caserun                                     Run the cases in inputs/, as config.toml says
  caserun tests/ --cmd ./a.out                Judge a program on any problem
  caserun tests/ --cmd ./a --cmd ./b -v       Compare two programs, case by case
  caserun --failed --report report.html       Run the failures again, and write a web page
  caserun gen tier-rank cases/                Write 300 cases with their answers
  caserun solve tier-rank 007.in --explain    Solve one case, and say why

Exit code: 0 if nothing failed, 1 if a case failed, 2 if the run could not be done.";

fn problem_list() -> String {
    let mut table = Table::default();
    for builtin in &BUILTINS {
        table.push([builtin.name(), builtin.statement.number, builtin.statement.about]);
    }
    let lines: String = table.lines().map(|line| format!("  {line}\n")).collect();
    format!("Built-in problems, by name or Baekjoon number:\n{lines}")
}

/// How a command ended, other than with an error.
#[derive(Clone, Copy)]
enum Exit {
    Success,
    Failure,
    Interrupted { signal: u8 },
}

impl Exit {
    const CANNOT_RUN: u8 = 2;

    fn success_if(passed: bool) -> Self {
        if passed { Self::Success } else { Self::Failure }
    }

    fn code(self) -> u8 {
        match self {
            Self::Success => 0,
            Self::Failure => 1,
            Self::Interrupted { signal } => 128 + signal,
        }
    }
}

/// The whole `caserun` program. Not part of the library's interface.
pub fn main() -> ExitCode {
    // Before anything else, since a supervisor must stay small.
    if std::env::args_os().nth(1).is_some_and(|argument| argument == exec::SUPERVISE) {
        return exec::serve().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    exec::signals::survive_file_size_limit();
    let cli = Cli::parse();
    let mut terminal = Terminal::new(cli.color);
    if cli.command.is_some() {
        mention_folder_with_command_name(&mut terminal);
    }
    let exit = dispatch(cli.command.unwrap_or(Command::Run(Box::new(cli.run))), &mut terminal);
    ExitCode::from(match exit.and_then(|exit| terminal.finish().map(|()| exit)) {
        Ok(exit) => exit.code(),
        Err(error) => {
            terminal
                .error_line(format_args!("{} {error}", style("error:").for_stderr().red().bold()));
            Exit::CANNOT_RUN
        }
    })
}

fn dispatch(command: Command, terminal: &mut Terminal) -> Result<Exit> {
    match command {
        Command::Run(args) => run::execute(*args, terminal),
        Command::List(args) => list::execute(args, terminal),
        Command::Solve(args) => solve::execute(&args, terminal),
        Command::Gen(args) => generate::execute(&args, terminal),
        Command::Report(args) => report::execute(args, terminal),
        Command::Diff(args) => diff::execute(&args, terminal),
        Command::Init => init::execute(terminal),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "caserun", &mut script);
            terminal.text(&script);
            Ok(Exit::Success)
        }
    }
}

fn mention_folder_with_command_name(terminal: &mut Terminal) {
    let name = std::env::args_os().nth(1).unwrap_or_default();
    if let Some(name) = name.to_str().filter(|name| Path::new(name).is_dir()) {
        terminal.error_line(format_args!(
            "note: `{name}` is a command; for the folder of that name, write `caserun ./{name}`"
        ));
    }
}
