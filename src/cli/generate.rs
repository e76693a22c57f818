//! `caserun gen`.

use std::path::PathBuf;

use super::args::{self, ConfigArgs, Verbosity};
use super::exit::Exit;
use super::live::Live;
use super::signals::Signals;
use super::terminal::Terminal;
use crate::builtin::Builtin;
use crate::builtin::suite::{self, Size};
use crate::config::{Config, Options, ProblemSettings, ShapeSource, values};
use crate::error::{Context, Error, Result, error};
use crate::fs::{self, PendingFile};
use crate::model::{Command, Program};
use crate::open::Opener;
use crate::text::show;
use crate::workflow::Frontend;
use crate::workflow::generate::{Suite, Written, generate, generate_suite};

const CASES_OF_A_SHAPE: usize = 30;

#[derive(clap::Args)]
pub struct Args {
    /// A built-in problem, a package, or a FILE.shape
    problem: PathBuf,

    /// The folder for the .in and .ans files. No file of yours in it is ever replaced
    dir: PathBuf,

    #[command(flatten)]
    suite: SuiteArgs,

    #[command(flatten)]
    package: PackageArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "For a package or a shape")]
struct PackageArgs {
    /// A trusted program that makes the answers, in place of the main solution
    #[arg(long = "ref", value_name = "PROGRAM", value_parser = values::program)]
    reference: Option<Program>,

    /// How many cases to make at once [default: 0, which means every core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<usize>,

    /// Build and make everything afresh
    #[arg(long)]
    no_cache: bool,

    #[command(flatten)]
    config: ConfigArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "For a built-in problem or a shape")]
struct SuiteArgs {
    /// How many cases [default: 300, or one of each family at full size; 30 for a shape]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    count: Option<u32>,

    /// The same seed gives the same files [default: 1]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// How large the cases are [default: mixed]
    #[arg(long)]
    size: Option<Size>,
}

impl Args {
    fn names_a_shape(&self) -> bool {
        fs::has_extension(&self.problem, "shape") && !self.problem.is_dir()
    }
}

pub fn execute(args: Args, terminal: &mut Terminal) -> Result<Exit> {
    let name = args.problem.to_string_lossy();
    let SuiteArgs { count, seed, size } = args.suite;
    match args::builtin(&name) {
        Ok(_) if args.package.reference.is_some() => {
            Err(error!("{name} is built in, and takes no --ref"))
        }
        Ok(builtin) => write_suite(builtin, &args, terminal),
        Err(_) if args.names_a_shape() => write_made(args, terminal),
        Err(error) if !args.problem.exists() && args.problem.iter().count() == 1 => Err(error),
        Err(_) if count.is_some() || seed.is_some() || size.is_some() => {
            Err(Error::new("--count, --seed and --size are for a built-in problem or a shape"))
        }
        Err(_) => write_made(args, terminal),
    }
}

/// For a package or a shape, whose tests take programs to make.
fn write_made(args: Args, terminal: &mut Terminal) -> Result<Exit> {
    let is_shape = args.names_a_shape();
    let PackageArgs { reference, jobs, no_cache, config } = args.package;
    let shape = is_shape.then(|| ShapeSource::File(args.problem.clone()));
    let settings = ProblemSettings { reference, shape, ..ProblemSettings::default() };
    let (command, config) = (Command::Gen, config.choice());
    let paths = Vec::from_iter((!is_shape).then(|| args.problem.clone()));
    let options = Options {
        command,
        config,
        paths,
        jobs,
        no_cache,
        settings,
        generates_by_shape: is_shape,
        ..Options::default()
    };
    let config = Config::load(options)?;
    let opener = Opener::new(&config)?;
    let signals = Signals::catch(terminal)?;
    let mut live = Live::new(terminal, Verbosity::default(), &opener);
    let frontend = Frontend { host: signals.host(), listener: &mut |event| live.show(event) };
    let SuiteArgs { count, seed, size } = args.suite;
    let count = count.map_or(CASES_OF_A_SHAPE, |count| count as usize);
    let suite = Suite { count, seed: seed.unwrap_or(1), size: size.unwrap_or(Size::Mixed) };
    let written = match is_shape {
        true => generate_suite(&opener, &fs::stem_of(&args.problem), suite, &args.dir, frontend),
        false => generate(&opener, &args.dir, frontend),
    };
    live.finish();
    let Some(Written { new, unchanged, removed_files, failures }) = written? else {
        return Ok(signals.interruption().unwrap_or(Exit::Failure));
    };
    terminal.lines(failures.iter().map(|failure| format!("Not written: {}", show::text(failure))));
    let mut line = format!("Wrote {} to {}", show::counted(new, "case"), show::path(&args.dir));
    if unchanged > 0 {
        line += &format!(
            ", where {} up to date",
            if unchanged == 1 { "1 was".to_owned() } else { show::grouped(unchanged) + " were" }
        );
    }
    if removed_files > 0 {
        line += &format!(
            ", and removed {} of cases that are gone",
            show::counted(removed_files, "file")
        );
    }
    terminal.line(line + ".");
    Ok(Exit::success_if(failures.is_empty()))
}

fn write_suite(builtin: &'static Builtin, args: &Args, terminal: &mut Terminal) -> Result<Exit> {
    let size = args.suite.size.unwrap_or(Size::Mixed);
    let count =
        args.suite.count.map_or(suite::default_count(builtin, size), |count| count as usize);
    let recipes = suite::plan(builtin, size, count, args.suite.seed.unwrap_or(1));

    let width = count.to_string().len().max(3);
    let paths = |index: usize| {
        let family = recipes[index].family().map(|name| format!("-{name}")).unwrap_or_default();
        ["in", "ans"]
            .map(|extension| args.dir.join(format!("{:0width$}{family}.{extension}", index + 1)))
    };
    if let Some(taken) = (0..count).flat_map(paths).find(|path| path.symlink_metadata().is_ok()) {
        return Err(error!("{} already exists, so nothing was written", show::path(&taken))
            .with_help("name a new or empty folder"));
    }

    let mut size = 0;
    for (index, recipe) in recipes.iter().enumerate() {
        let ((input, answer), [input_path, answer_path]) = (recipe.case()?, paths(index));
        for (path, text) in [(input_path, input), (answer_path, answer)] {
            PendingFile::add_new(&path, text.as_bytes()).or_cannot("write", &path)?;
            size += text.len() as u64;
        }
    }
    let cases = show::counted(count, &format!("{} case", builtin.name()));
    let (folder, size) = (show::path(&args.dir), show::size(size));
    terminal.line(format_args!("Wrote {cases} to {folder} ({size})."));
    Ok(Exit::Success)
}
