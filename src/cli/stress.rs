//! `caserun stress`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::args::{ConfigArgs, JudgingArgs, Verbosity};
use super::live::Live;
use super::results::paint;
use super::signals::Signals;
use super::terminal::Terminal;
use super::{Exit, generate};
use crate::config::{self, Options, Purpose, Settings, values};
use crate::error::{Error, Result};
use crate::fs::Blob;
use crate::model::{Case, CheckerSpec, Program, Standing, Task, Tasks};
use crate::report::{Judged, words};
use crate::text::show;
use crate::workflow::stress::{self, Finding, Hunt};

const DEFAULT_ROUNDS: usize = 1000;

#[derive(clap::Args)]
pub struct Args {
    /// The solution: a source or a command [default: the config's]
    #[arg(value_parser = solution)]
    solution: Option<Program>,

    #[arg(long = "cmd", alias = "source", value_parser = solution, conflicts_with = "solution", hide = true)]
    command: Option<Program>,

    /// Prints an input. {seed} and {size} in its arguments are filled in; with neither, the seed is appended
    #[arg(long = "gen", value_name = "PROGRAM", value_parser = values::program)]
    generator: Option<Program>,

    /// How many inputs to try [default: 1000, or as many as --time allows]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    count: Option<u32>,

    /// How long to go on, such as 30s
    #[arg(long, value_name = "TIME", value_parser = values::time_limit)]
    time: Option<Duration>,

    /// The first seed
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,

    /// The folder to save a failing input in [default: where the solution's tests are]
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,

    /// Shrink a failing input even without a validator
    #[arg(long)]
    shrink: bool,

    /// A built-in problem, which brings its generator and its reference, or one of the config
    #[arg(short, long, value_name = "NAME")]
    problem: Option<String>,

    /// Print only a finding
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    config: ConfigArgs,

    #[command(flatten)]
    judging: JudgingArgs,
}

/// A path is taken whole, even with spaces in it.
fn solution(text: &str) -> std::result::Result<Program, String> {
    match Path::new(text).exists() {
        true => values::program_of_words(vec![text.to_owned()]),
        false => values::program(text),
    }
}

pub fn execute(args: Args, terminal: &mut Terminal) -> Result<Exit> {
    let settings = config::load(&args.judging.add_to(Options {
        purpose: Purpose::Stress,
        config: args.config.choice(),
        problem: args.problem,
        solvers: args.solution.into_iter().chain(args.command).collect(),
        ..Options::default()
    }))?;
    let task = only_task(&settings)?;
    if args.generator.is_none() && task.builtin().is_none() {
        return Err(Error::new("stress needs a generator")
            .with_help("pass --gen PROGRAM, or -p with a built-in problem".to_owned()));
    }
    let default_rounds = if args.time.is_some() { Live::ENDLESS } else { DEFAULT_ROUNDS };
    let hunt = Hunt {
        task,
        generator: args.generator,
        first_seed: args.seed,
        rounds: args.count.map_or(default_rounds, |count| count as usize),
        time: args.time,
        always_shrinks: args.shrink,
    };
    let signals = Signals::catch(terminal)?;
    let verbosity = Verbosity { quiet: args.quiet, verbose: false };
    let hunted = stress::hunt(
        &hunt,
        &settings,
        signals.host(),
        &mut Live::new(terminal, verbosity, Path::new("")),
    )?;

    let rounds = show::counted(hunted.rounds, "round");
    match &hunted.finding {
        Some(finding) => {
            terminal.lines(failure_lines(finding, &hunt));
            let folder = args.save.unwrap_or(settings.inputs.path);
            let saved = save(finding, &folder)?;
            terminal.line(format_args!(
                "\n{} The first failure took {rounds}. {}",
                paint("Failed.", Standing::Failed),
                origin(finding, &hunt)
            ));
            terminal.line(format_args!(
                "Saved: {}",
                saved.iter().map(|path| show::path(path)).collect::<Vec<_>>().join(" and ")
            ));
        }
        None if args.quiet => {}
        None => {
            let task = &hunt.task;
            let is_checked = task.reference.is_some()
                || task.builtin().is_some()
                || !task.needs_answer
                || task.checker == CheckerSpec::OwnScore;
            let caveat =
                if is_checked { "" } else { " Without --ref, the outputs were not checked." };
            terminal.line(format_args!(
                "No failing input in {rounds}, from seed {}.{caveat}",
                args.seed
            ));
        }
    }
    Ok(signals.interruption().unwrap_or(Exit::success_if(hunted.finding.is_none())))
}

fn only_task(settings: &Settings) -> Result<Task> {
    let mut problems: Vec<_> = settings.inputs.rules.iter().map(|rule| &rule.problem).collect();
    problems.dedup();
    let task = match problems[..] {
        [only] => settings.tasks.find(only).map(|id| &settings.tasks[id]),
        _ => {
            return Err(Error::new("the config has several problems")
                .with_help("name one with -p".to_owned()));
        }
    };
    let has_one_program = |task: &&Task| task.solvers.len() == 1 && task.has_solver_programs();
    task.filter(has_one_program).cloned().ok_or_else(|| {
        Error::new("stress needs one solution")
            .with_help("write `caserun stress sol.cpp --gen gen.py --ref slow.py`".to_owned())
    })
}

fn failure_lines(finding: &Finding, hunt: &Hunt) -> Vec<String> {
    let Finding { draw, failure, .. } = finding;
    let task = &hunt.task;
    let case = Case {
        name: "",
        path: Path::new(""),
        task: Tasks::default().add(task.clone()),
        input: Blob::Bytes(&failure.input),
        answer: None,
    };
    let details =
        words::details(&Judged { case, task, solver: &task.solvers[0], outcome: &failure.outcome });
    let lines = if details.is_empty() {
        vec![words::message(&failure.outcome, <_>::default())]
    } else {
        details
    };
    let title = format!(
        "{} seed {}",
        paint(format!("{:<7}", failure.outcome.verdict()), Standing::Failed),
        draw.seed
    );
    [title].into_iter().chain(lines.iter().map(|line| format!("        {line}"))).collect()
}

fn origin(finding: &Finding, hunt: &Hunt) -> String {
    let source =
        hunt.generator_for(finding.draw).map_or("the built-in generator".to_owned(), |generator| {
            let words =
                generator.program.words().chain(generator.arguments.iter().map(String::as_str));
            format!("`{}`", show::printable(shell_words::join(words).as_bytes()))
        });
    let size = |length: usize| show::size(length as u64);
    let shrinking =
        finding.shrunk_from.map(|length| match [length, finding.failure.input.len()].map(size) {
            [before, after] if before == after => ", with lower numbers".to_owned(),
            [before, after] => format!(", shrunk from {before} to {after}"),
        });
    let label = if hunt.is_validated() {
        ""
    } else {
        "\nNo validator has seen this input, so make sure that it is valid."
    };
    format!("The input is from {source}{}.{label}", shrinking.unwrap_or_default())
}

/// Under a name that no file has, unless that very test is there already.
fn save(finding: &Finding, folder: &Path) -> Result<Vec<PathBuf>> {
    let Finding { draw, failure, .. } = finding;
    let mut attempt = 1;
    loop {
        let suffix = if attempt == 1 { String::new() } else { format!("-{attempt}") };
        let path =
            |extension: &str| folder.join(format!("stress-{}{suffix}.{extension}", draw.seed));
        let files = [
            (path("in"), Some(&failure.input)),
            (path("ans"), failure.answer.as_ref()),
            (path("out"), None),
        ];
        let is_there = |(path, content): &(PathBuf, Option<&Vec<u8>>)| {
            std::fs::read(path).ok().as_ref() == *content
        };
        let is_free = files.iter().all(|(path, _)| path.symlink_metadata().is_err());
        if is_free || files.iter().all(is_there) {
            let wanted = files.into_iter().filter_map(|(path, content)| Some((path, content?)));
            return wanted
                .map(
                    |(path, content)| {
                        if is_free {
                            generate::add(&path, content).map(|()| path)
                        } else {
                            Ok(path)
                        }
                    },
                )
                .collect();
        }
        attempt += 1;
    }
}
