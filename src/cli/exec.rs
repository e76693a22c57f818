//! `caserun exec`.

use std::ffi::OsString;

use super::args::{ConfigArgs, Verbosity};
use super::exit::Exit;
use super::live::Live;
use super::signals::Signals;
use super::terminal::Terminal;
use crate::config::{Config, Options, ProblemSettings, values};
use crate::error::{Result, cause, error};
use crate::exec::{self, Launch};
use crate::model::Program;
use crate::open::Opener;
use crate::workflow::{self, Frontend};

/// Under another name, so that clap takes it as one value.
type Words = Vec<String>;

#[derive(clap::Args)]
pub struct Args {
    /// The solution: a source, or a folder of them
    #[arg(value_parser = values::source)]
    source: Program,

    /// Arguments for the solution
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<OsString>,

    /// Start it as the last arguments of this program, such as 'gdb --args'
    #[arg(long, value_name = "PROGRAM", value_parser = values::program)]
    under: Option<Program>,

    /// More flags for the compiler
    #[arg(long, value_name = "WORDS", value_parser = values::words, allow_hyphen_values = true)]
    compile_flags: Option<Words>,

    /// Build it for debugging, so that a crash shows its cause and its line
    #[arg(long)]
    sanitize: bool,

    /// The problem of the config whose settings it is built with
    #[arg(short, long, value_name = "NAME")]
    problem: Option<String>,

    #[command(flatten)]
    config: ConfigArgs,
}

pub fn execute(args: Args, terminal: &mut Terminal) -> Result<Exit> {
    let Args { source, arguments, under, compile_flags, sanitize, problem, config } = args;
    let name = source.name.clone();
    let settings = ProblemSettings { under, compile_flags, sanitize, ..ProblemSettings::default() };
    let options = Options {
        config: config.choice(),
        solvers: vec![source],
        settings,
        problem,
        ..Options::default()
    };
    let signals = Signals::catch(terminal)?;
    match (build(options, arguments, &signals, terminal)?, signals.interruption()) {
        (Some(launch), None) => {
            Err(error!("cannot start {name}: {}", cause(&exec::hand_over(&launch))))
        }
        (_, interruption) => Ok(interruption.unwrap_or(Exit::Failure)),
    }
}

/// All that the build has used is released when this returns, which must be before caserun is replaced.
fn build(
    options: Options,
    arguments: Vec<OsString>,
    signals: &Signals,
    terminal: &mut Terminal,
) -> Result<Option<Launch>> {
    let config = Config::load(options.with_user_config())?;
    let opener = Opener::new(&config)?;
    let mut live = Live::new(terminal, Verbosity::default(), &opener);
    let frontend = Frontend { host: signals.host(), listener: &mut |event| live.show(event) };
    workflow::exec::build(&opener, arguments, frontend)
}
