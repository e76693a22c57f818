//! `caserun harden`.

use std::path::PathBuf;
use std::time::Duration;

use super::args::{ConfigArgs, JudgingArgs, TestArgs, Verbosity};
use super::exit::Exit;
use super::live;
use super::terminal::Terminal;
use crate::config::{Config, Options, values};
use crate::error::Result;
use crate::model::{Command, Program};
use crate::open::Opener;
use crate::workflow::harden::{Request, harden};

#[derive(clap::Args)]
pub struct Args {
    /// A package, or tests and a source that passes them [default: as in a run]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Prints an input. {seed} and {size} in its arguments are filled in; with neither, the seed is appended
    #[arg(long = "gen", value_name = "PROGRAM", value_parser = values::program)]
    generator: Option<Program>,

    /// How long to hunt for failing inputs, such as 30s [default: up to 1000 rounds]
    #[arg(long, value_name = "TIME", value_parser = values::time_limit)]
    time: Option<Duration>,

    /// The first seed
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,

    /// The folder for the new tests [default: where the tests are, or for a package the output folder]
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,

    /// The output folder, which is used only for a package [default: outputs]
    #[arg(short, long, value_name = "DIR", hide_short_help = true)]
    output: Option<PathBuf>,

    /// Print only the holes
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    tests: TestArgs,

    #[command(flatten)]
    config: ConfigArgs,

    #[command(flatten)]
    judging: JudgingArgs,
}

pub fn execute(args: Args, terminal: &mut Terminal) -> Result<Exit> {
    let Args { paths, generator, time, seed, save, output, quiet, .. } = args;
    let (command, config, generates_by_shape) =
        (Command::Harden, args.config.choice(), generator.is_none());
    let options =
        Options { command, config, paths, output, generates_by_shape, ..Options::default() };
    let config = Config::load(args.judging.add_to(args.tests.add_to(options)).with_user_config())?;
    let opener = Opener::new(&config)?;
    let request = Request { generator, first_seed: seed, time, save };
    live::show(&opener, Verbosity { quiet, verbose: false }, terminal, &|frontend| {
        harden(&opener, &request, frontend)
    })
}
