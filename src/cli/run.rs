//! `caserun run`.

use clap::CommandFactory;
use console::style;

use super::args::{CaseArgs, JudgingArgs, ReportingArgs, Verbosity};
use super::live::Live;
use super::results::{Results, report_notes};
use super::signals::Signals;
use super::terminal::Terminal;
use super::{Cli, Exit, watch};
use crate::config::{self, Options, Reuse, Settings};
use crate::error::{Error, Result};
use crate::fs::{self, Blob};
use crate::model::{ProblemName, Verdict};
use crate::open::{Reason, package, zip};
use crate::report::Tallies;
use crate::store::Log;
use crate::text::{closest, show};
use crate::workflow::watch::Watch;
use crate::workflow::{self, Conclusion, Observer, Place, Plan};

/// Of the output of a case that was named alone.
const LINES_SHOWN: usize = 50;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    cases: CaseArgs,

    /// Only what is not known to pass as things are now, the last failures first
    #[arg(long)]
    failed: bool,

    /// Run again whenever a solution, a case or the config changes
    #[arg(long)]
    watch: bool,

    /// Stop after the first case that fails
    #[arg(long, hide_short_help = true)]
    fail_fast: bool,

    /// Solve built-in inputs beyond their statement's limits
    #[arg(long, hide_short_help = true)]
    relaxed: bool,

    #[command(flatten)]
    judging: JudgingArgs,

    #[command(flatten)]
    reporting: ReportingArgs,

    #[command(flatten)]
    verbosity: Verbosity,
}

impl Args {
    pub fn has_one_path(&self) -> bool {
        self.cases.paths.len() == 1
    }
}

pub fn execute(args: Args, terminal: &mut Terminal) -> Result<Exit> {
    let options = args.reporting.add_to(args.judging.add_to(Options {
        reuse: if args.failed { Reuse::Passes } else { Reuse::Nothing },
        fail_fast: args.fail_fast,
        relaxed: args.relaxed,
        ..args.cases.options()?
    }));
    if args.watch {
        return watch::execute(options, args.verbosity, terminal);
    }
    let settings = load(&options)?;
    if args.failed && settings.inputs.path.is_file() && !zip::is_zip(&settings.inputs.path) {
        return Err(Error::new("--failed merges into the report of a folder, not of one file")
            .with_help("name the folder, and pick the file with --filter".to_owned()));
    }
    let signals = Signals::catch(terminal)?;
    let ran = run_once(settings, args.verbosity, &signals, None, terminal)?;
    ran.conclude(terminal);
    Ok(signals.interruption().unwrap_or(Exit::success_if(ran.conclusion.summary.passed())))
}

pub fn load(options: &Options) -> Result<Settings> {
    let mut settings = config::load(options)?;
    // The first release knew no packages, and its command lines keep their output folder.
    let solvers = settings.tasks.iter().flat_map(|(_, task)| &task.solvers);
    let has_source =
        solvers.filter_map(|solver| solver.program()).any(|program| program.build.is_source);
    if let Some(root) = package::root_around(&settings.inputs).filter(|_| has_source) {
        workflow::keep_outputs_out_of_package(&mut settings, &root);
    }
    Ok(settings)
}

/// A run that has ended, and whose summary is yet to be printed.
pub struct Ran {
    settings: Settings,
    plan: Plan,
    conclusion: Conclusion,
    results: Results,
    verbosity: Verbosity,
}

pub fn run_once(
    settings: Settings,
    verbosity: Verbosity,
    signals: &Signals,
    watch: Option<&Watch>,
    terminal: &mut Terminal,
) -> Result<Ran> {
    terminal.warn(&settings.warnings);
    let mut live = Live::new(terminal, verbosity, &settings.outputs.folder);
    live.watch = watch;
    let plan = Plan::new(&settings, signals.host(), &mut live);
    watch.inspect(|watch| watch.add_cases(&settings, plan.as_ref().ok()));
    let plan = plan.map_err(|error| error.with_help(misplaced_command(&settings)))?;
    plan.source.warnings().iter().for_each(|warning| live.warn(warning));
    if names_nothing(&plan) && !verbosity.verbose {
        live.doubt_the_problem();
    }
    let conclusion = workflow::run(&settings, &plan, signals.host(), &mut live);
    let results = live.finish();
    Ok(Ran { conclusion: conclusion?, settings, plan, results, verbosity })
}

impl Ran {
    pub fn conclude(&self, terminal: &mut Terminal) {
        let Self { settings, plan, conclusion, .. } = self;
        terminal.warn(&conclusion.warnings);
        terminal.warn(&idle_checker(plan, &conclusion.summary));
        let shown = if self.verbosity.quiet { Vec::new() } else { self.output_of_the_only_case() };
        self.results.conclude(
            shown,
            &conclusion.summary,
            &notes(settings, plan, conclusion),
            terminal,
        );
    }

    /// Someone who names one case wants to see what their program makes of it.
    fn output_of_the_only_case(&self) -> Vec<String> {
        let mut cases = self.plan.of_all_shards();
        let only = cases.next().filter(|_| cases.next().is_none() && !self.plan.covers_all());
        let is_run = |_: &_| self.conclusion.summary.unreached() == 0;
        let outputs = only.filter(is_run).into_iter().flat_map(|case| self.plan.outputs(case));
        let mut lines = Vec::new();
        for (_, target) in outputs.filter(|(solver, _)| solver.program().is_some()) {
            let output = self.settings.outputs.folder.join(target);
            for path in [Log::Stderr.beside(&output), output] {
                let Ok(text) = fs::read_start(Blob::File(&path), 1 << 16) else { continue };
                let mut own = text.trim_ascii_end().split(|&byte| byte == b'\n').map(show::line);
                lines.push(style(format!("{}:", show::path(&path))).bold().to_string());
                lines.extend(own.by_ref().take(LINES_SHOWN));
                lines.extend(own.next().map(|_| "…".to_owned()));
            }
        }
        lines
    }
}

/// `caserun lsit` and `caserun -v list` both read as a folder that is not there.
fn misplaced_command(settings: &Settings) -> Option<String> {
    let first = settings.parts.first().map_or(&settings.inputs, |part| &part.inputs);
    let word = first.path.to_str().filter(|_| !first.path.exists())?;
    let cli = Cli::command();
    let commands = cli.get_subcommands().map(clap::Command::get_name);
    let command =
        closest(word, commands).filter(|command| strsim::damerau_levenshtein(word, command) < 2)?;
    Some(format!("for the command, write `caserun {command}`, before any flags"))
}

/// Whether every case is left to be recognised as a built-in problem's.
fn names_nothing(plan: &Plan) -> bool {
    plan.selected().all(|case| plan.task(&case).problem == ProblemName::Auto)
}

fn idle_checker(plan: &Plan, summary: &Tallies) -> Vec<String> {
    let unchecked = summary.count(Verdict::Unchecked);
    let has_checker = || {
        plan.selected()
            .any(|case| case.answer.is_none() && plan.task(&case).checker.helper().is_some())
    };
    let warning = (unchecked > 0 && has_checker()).then(|| {
        format!(
            "the checker never ran on {} without an answer file; if it needs none, pass --no-answers",
            show::counted(unchecked, "output")
        )
    });
    warning.into_iter().collect()
}

/// Whatever the counts leave unsaid, and where the reports are.
fn notes(settings: &Settings, plan: &Plan, conclusion: &Conclusion) -> Vec<String> {
    let Conclusion { summary, work, .. } = conclusion;
    let mut notes = Vec::new();
    if summary.cases > 0 && summary.count(Verdict::Invalid) == summary.rows() && names_nothing(plan)
    {
        let path = shell_words::quote(&show::path(&settings.inputs.path)).into_owned();
        notes.push(
            "No solver was named, and these are no built-in's inputs (-v says why).".to_owned(),
        );
        notes.push(format!("To judge a program of your own: caserun {path} --cmd ./a.out"));
        notes.extend(
            package::is_package(&settings.inputs.path)
                .then(|| format!("To verify the package: caserun verify {path}")),
        );
    }
    if let Some(records) = &work.records {
        notes.push(format!(
            "Against the best scores of earlier runs: {} better, {} worse, {} the same.",
            records.better, records.worse, records.same
        ));
    }
    if settings.selection.reuse != Reuse::Nothing {
        let rechecked = match work.rows_rechecked {
            0 => String::new(),
            count => format!(" {} checked again;", show::counted(count, "kept output")),
        };
        let reason = if work.rows_carried > 0 {
            ", since nothing that decides them has changed"
        } else {
            ""
        };
        notes.push(format!(
            "Ran {};{rechecked} {} carried over{reason}.",
            show::counted(work.cases_run, "case"),
            show::counted(work.rows_carried, "row"),
        ));
    }
    if summary.unreached() > 0 {
        notes.push("The run stopped early: --failed goes on from here.".to_owned());
    }
    for (place, flag) in [(Place::OutsideFilter, "--filter"), (Place::OtherShard, "--shard")] {
        let count = Some(plan.count(place)).filter(|&count| count > 0);
        notes.extend(
            count.map(|count| {
                format!("Left out {} outside the {flag}.", show::counted(count, "case"))
            }),
        );
    }
    notes.extend(ignored_note(plan));
    notes.extend(report_notes(&settings.outputs.reports()));
    notes
}

fn ignored_note(plan: &Plan) -> Option<String> {
    let mut ignored = plan.source.ignored();
    // Cases that lie beside the solution have it for a neighbour, and in time the output folder.
    let programs: Vec<_> = plan
        .tasks()
        .iter()
        .flat_map(|(_, task)| task.programs())
        .filter(|own| own.build.is_source)
        .map(|own| fs::resolve(&own.path_of(&own.name)))
        .collect();
    if !programs.is_empty() {
        ignored.retain(|(file, reason)| {
            *reason != Reason::OwnOutput
                && !file.path().is_some_and(|path| programs.contains(&fs::resolve(&path)))
        });
    }
    let unpaired = ignored.iter().filter(|(_, reason)| *reason == Reason::NoInput).count();
    let others = ignored.len() - unpaired;
    let parts = [
        (others > 0).then(|| show::counted(others, "file")),
        (unpaired > 0)
            .then(|| format!("{} without an input", show::counted(unpaired, "expected file"))),
    ];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    (!parts.is_empty())
        .then(|| format!("Ignored {}: `caserun list` says why.", parts.join(" and ")))
}
