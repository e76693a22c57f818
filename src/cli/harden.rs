//! `caserun harden`.

use std::path::PathBuf;

use super::args::{ConfigArgs, HuntArgs, JudgingArgs, TestArgs, Verbosity};
use super::exit::Exit;
use super::live;
use super::terminal::Terminal;
use crate::config::{Config, Options};
use crate::error::Result;
use crate::model::Command;
use crate::open::Opener;
use crate::workflow::harden::{Request, harden};

#[derive(clap::Args)]
pub struct Args {
    /// A package, or tests and a source that passes them [default: as in a run]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    hunt: HuntArgs,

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
    let Args { paths, hunt: HuntArgs { generator, time, seed, save, output }, quiet, .. } = args;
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
