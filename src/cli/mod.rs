//! The command line: arguments, signals, exit codes, and all that is printed.

mod add;
mod args;
mod diff;
mod draw;
mod exec;
mod exit;
mod generate;
mod grade;
mod harden;
mod init;
mod list;
mod list_package;
mod live;
mod progress;
mod report;
mod results;
mod run;
mod signals;
mod solve;
mod stress;
mod terminal;
mod verify;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::exit::Exit;
use self::terminal::{Color, Terminal};
use crate::build;
use crate::builtin::BUILTINS;
use crate::error::Result;
use crate::exec::{SUPERVISE, serve};
use crate::open::folder::holds_cases;
use crate::text::{Grid, closest};

/// Solves a folder of test cases, compares the outputs and reports verdicts and timings
#[derive(Parser)]
#[command(name = "caserun", version, args_conflicts_with_subcommands = true, max_term_width = 100)]
#[command(after_help = EXAMPLES, after_long_help = format!("{}\n{EXAMPLES}", problem_list()))]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    run: run::Args,

    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    #[arg(help_heading = None, hide_short_help = true)]
    color: Color,
}

// Only the flags of the chosen command are set up, which shortens every start.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Solve, write, compare and report every case under PATH (the default)
    Run(Box<run::Args>),
    /// Add a test for a solution, or take whole problems from the browser
    Add(Box<add::Args>),
    /// Build a solution, and run it on the terminal without limits
    Exec(Box<exec::Args>),
    /// Hunt for a small input on which a solution fails
    Stress(Box<stress::Args>),
    /// Find wrong programs that pass the tests, and new tests that catch them
    Harden(Box<harden::Args>),
    /// Judge a package's own solutions against what it claims, or every source in an archive
    Verify(Box<verify::Args>),
    /// Grade a class, and write a sheet of marks and each student's feedback
    Grade(Box<grade::Args>),
    /// Show the cases, their expected files and what is ignored, writing nothing
    List(Box<list::Args>),
    /// Solve one case, as a submission to the judge would
    #[command(after_help = problem_list())]
    Solve(solve::Args),
    /// Write a package's tests, or a test suite for a built-in problem
    #[command(after_help = problem_list())]
    Gen(Box<generate::Args>),
    /// Merge CSV reports, summarise them and convert them
    Report(Box<report::Args>),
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
  caserun sol.cpp                             Build a solution, and judge it on tests/
  caserun tests/ --cmd ./a --cmd ./b -v       Compare two programs, case by case

Exit code: 0 if nothing failed, 1 if a case failed, 2 if the run could not be done.";

fn problem_list() -> String {
    let mut table = Grid::default();
    for builtin in &BUILTINS {
        table.push([builtin.name(), builtin.statement.number, builtin.statement.about]);
    }
    let lines: String = table.lines().map(|line| format!("  {line}\n")).collect();
    format!("Built-in problems, by name or Baekjoon number:\n{lines}")
}

/// The whole `caserun` program. Not part of the library's interface.
pub fn main() -> ExitCode {
    // Before anything else, since a supervisor must stay small.
    if std::env::args_os().nth(1).is_some_and(|argument| argument == SUPERVISE) {
        return serve().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    if std::env::args_os().nth(1).is_some_and(|argument| argument == build::PRECOMPILE) {
        let made =
            std::env::args_os().nth(2).and_then(|header| build::precompile(header.to_str()?));
        return made.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    crate::exec::signals::survive_file_size_limit();
    let folder_run = run_of_folder_with_new_commands_name();
    let is_folder_run = folder_run.is_some();
    let cli = folder_run.unwrap_or_else(Cli::parse);
    let mut terminal = Terminal::new(cli.color);
    if cli.command.is_some() {
        mention_folder_with_command_name(is_folder_run, &mut terminal);
    }
    let exit = dispatch(cli.command.unwrap_or(Command::Run(Box::new(cli.run))), &mut terminal);
    ExitCode::from(match exit.and_then(|exit| terminal.finish().map(|()| exit)) {
        Ok(exit) => exit.code(),
        Err(error) => {
            terminal.error(&error);
            Exit::CANNOT_RUN
        }
    })
}

fn dispatch(command: Command, terminal: &mut Terminal) -> Result<Exit> {
    match command {
        Command::Run(args) => {
            let help = args.paths().first().and_then(|path| misplaced_command(path));
            run::execute(*args, terminal).map_err(|error| error.with_optional_help(help))
        }
        Command::Add(args) => add::execute(*args, terminal),
        Command::Exec(args) => exec::execute(*args, terminal),
        Command::Stress(args) => stress::execute(*args, terminal),
        Command::Harden(args) => harden::execute(*args, terminal),
        Command::Verify(args) => verify::execute(*args, terminal),
        Command::Grade(args) => grade::execute(*args, terminal),
        Command::List(args) => list::execute(*args, terminal),
        Command::Solve(args) => solve::execute(&args, terminal),
        Command::Gen(args) => generate::execute(*args, terminal),
        Command::Report(args) => report::execute(*args, terminal),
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

/// `caserun lsit` and `caserun -v list` both read as a folder that is not there.
fn misplaced_command(path: &Path) -> Option<String> {
    let (false, Some(word)) = (path.exists(), path.to_str()) else { return None };
    let cli = Cli::command();
    let commands = cli.get_subcommands().map(clap::Command::get_name);
    let command =
        closest(word, commands).filter(|command| strsim::damerau_levenshtein(word, command) < 2)?;
    Some(format!("for the command, write `caserun {command}`, before any flags"))
}

/// The first release had no such commands, so to it these words were folders.
const SECOND_COMMANDS: [&str; 3] = ["stress", "verify", "grade"];
/// By the time these came, a folder could be followed by more paths and by solutions.
const THIRD_COMMANDS: [&str; 3] = ["add", "exec", "harden"];

fn run_of_folder_with_new_commands_name() -> Option<Cli> {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    let name = words.get(1)?.to_str().filter(|word| Path::new(word).is_dir())?.to_owned();
    let is_third = THIRD_COMMANDS.contains(&&*name);
    if !is_third && !SECOND_COMMANDS.contains(&&*name) {
        return None;
    }
    words.insert(1, "run".into());
    let cli = Cli::try_parse_from(words).ok()?;
    let Some(Command::Run(args)) = &cli.command else { return None };
    let was_a_run = match is_third {
        true => !args.has_new_flags() && holds_cases(Path::new(&name)),
        false => args.paths().len() == 1,
    };
    was_a_run.then_some(cli)
}

fn mention_folder_with_command_name(is_folder_run: bool, terminal: &mut Terminal) {
    let name = std::env::args_os().nth(1).unwrap_or_default();
    let Some(name) = name.to_str().filter(|name| Path::new(name).is_dir()) else { return };
    let run = format!("this runs the cases in the folder `{name}`");
    let note =
        match (is_folder_run, SECOND_COMMANDS.contains(&name), THIRD_COMMANDS.contains(&name)) {
            (true, true, _) => format!("{run}; the command `{name}` needs its arguments"),
            (true, false, _) => format!("{run}; for the command `{name}`, rename that folder"),
            (false, false, false) => {
                format!(
                    "`{name}` is a command; for the folder of that name, write `caserun ./{name}`"
                )
            }
            (false, ..) => return,
        };
    terminal.error_line(format_args!("note: {note}"));
}
