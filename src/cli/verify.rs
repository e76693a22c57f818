//! `caserun verify`.

use std::path::PathBuf;

use super::args::{JudgingArgs, PartArgs, ReportingArgs, Verbosity};
use super::exit::Exit;
use super::live;
use super::terminal::Terminal;
use crate::config::{Config, Options, Reuse};
use crate::engine::StopRule;
use crate::error::Result;
use crate::model::Command;
use crate::open::Opener;
use crate::workflow::verify::{Request, verify};

#[derive(clap::Args)]
pub struct Args {
    /// A package's folder or zip, or a folder of packages or of solved problems [default: .]
    #[arg(value_name = "PACKAGE")]
    packages: Vec<PathBuf>,

    /// Leave out, and list, the solutions whose language is not installed
    #[arg(long)]
    skip_unavailable: bool,

    /// Run a slow solution on every case, even once its verdict and score are settled
    #[arg(long, alias = "all")]
    all_cases: bool,

    #[command(flatten)]
    part: PartArgs,

    #[command(flatten)]
    judging: JudgingArgs,

    #[command(flatten)]
    reporting: ReportingArgs,

    /// Print only the claims that are not met
    #[arg(short, long, conflicts_with = "verbose")]
    quiet: bool,

    /// With several packages, print each one's table too
    #[arg(short, long)]
    verbose: bool,
}

pub fn execute(args: Args, terminal: &mut Terminal) -> Result<Exit> {
    let command = Command::Verify;
    let options =
        Options { command, paths: args.packages, reuse: Reuse::Verdicts, ..args.part.options() };
    let config = Config::load(args.reporting.add_to(args.judging.add_to(options)))?;
    let opener = Opener::new(&config)?;
    let stop = if args.all_cases { StopRule::Never } else { StopRule::WhenSettled };
    let request = Request { skip_unavailable: args.skip_unavailable, stop };
    let verbosity = Verbosity { quiet: args.quiet, verbose: args.verbose };
    live::show(&opener, verbosity, terminal, &|frontend| verify(&opener, request, frontend))
}
