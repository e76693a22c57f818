//! `caserun stress`.

use std::path::{Path, PathBuf};

use super::args::{ConfigArgs, HuntArgs, JudgingArgs, Verbosity};
use super::exit::Exit;
use super::live;
use super::terminal::Terminal;
use crate::config::values::Parsed;
use crate::config::{Config, Options, values};
use crate::error::Result;
use crate::model::{Command, Program};
use crate::open::Opener;
use crate::workflow::hunt::Extent;
use crate::workflow::stress::{Request, stress};

const DEFAULT_ROUNDS: usize = 1000;

#[derive(clap::Args)]
pub struct Args {
    /// The solution: a source or a command [default: the config's]
    #[arg(value_parser = solution)]
    solution: Option<Program>,

    #[arg(long = "cmd", alias = "source", value_parser = solution, conflicts_with = "solution", hide = true)]
    command: Option<Program>,

    #[command(flatten)]
    hunt: HuntArgs,

    /// How many inputs to try [default: 1000, or as many as --time allows]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    count: Option<u32>,

    /// Shrink a failing input even without a validator
    #[arg(long)]
    shrink: bool,

    /// A built-in problem, which brings its generator and its reference, or one of the config
    #[arg(short, long, value_name = "NAME")]
    problem: Option<String>,

    /// The tests or the package that the solution is for [default: as in a run]
    #[arg(long, value_name = "PATH")]
    tests: Option<PathBuf>,

    /// Take a problem package as a plain folder, without its limits and its checker
    #[arg(long, hide_short_help = true)]
    no_package: bool,

    /// A report to write, with a row for each round; repeatable
    #[arg(long = "report", value_name = "FILE", hide_short_help = true)]
    reports: Vec<PathBuf>,

    /// Start a CSV with the byte-order mark that Excel needs to show Hangul
    #[arg(long, hide_short_help = true)]
    csv_bom: bool,

    /// The encoding of sources and of names in zips that are not UTF-8 [default: detected]
    #[arg(long, value_name = "NAME", value_parser = values::encoding, hide_short_help = true)]
    encoding: Option<&'static encoding_rs::Encoding>,
    /// Print only a finding
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    config: ConfigArgs,

    #[command(flatten)]
    judging: JudgingArgs,
}

/// A path is taken whole, even with spaces in it.
fn solution(text: &str) -> Parsed<Program> {
    match Path::new(text).exists() {
        true => values::program_of_words(vec![text.to_owned()]),
        false => values::program(text),
    }
}

pub fn execute(args: Args, terminal: &mut Terminal) -> Result<Exit> {
    let HuntArgs { generator, time, seed, save, output } = args.hunt;
    let config = Config::load(
        args.judging
            .add_to(Options {
                command: Command::Stress,
                config: args.config.choice(),
                paths: Vec::from_iter(args.tests),
                output,
                reports: args.reports,
                csv_bom: args.csv_bom,
                problem: args.problem,
                solvers: args.solution.into_iter().chain(args.command).collect(),
                no_package: args.no_package,
                encoding: args.encoding,
                generates_by_shape: generator.is_none(),
                ..Options::default()
            })
            .with_user_config(),
    )?;
    let opener = Opener::new(&config)?;
    let default_rounds = time.is_none().then_some(DEFAULT_ROUNDS);
    let request = Request {
        generator,
        extent: Extent {
            first_seed: seed,
            rounds: args.count.map(|count| count as usize).or(default_rounds),
            time,
        },
        always_shrinks: args.shrink,
        save,
    };
    let verbosity = Verbosity { quiet: args.quiet, verbose: false };
    live::show(&opener, verbosity, terminal, &|frontend| stress(&opener, &request, frontend))
}
