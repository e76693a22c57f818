//! `caserun run`.

use clap::CommandFactory;

use super::args::{CaseArgs, ReportingArgs, Verbosity};
use super::live::Live;
use super::results::report_notes;
use super::signals::Signals;
use super::terminal::Terminal;
use super::{Cli, Exit};
use crate::config::{self, Options, Reuse, Settings, TaskLayer};
use crate::error::Result;
use crate::model::{ProblemName, Verdict};
use crate::report::Summary;
use crate::source::Reason;
use crate::text::{closest, show};
use crate::workflow::{self, Conclusion, Place, Plan};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    cases: CaseArgs,

    /// Only what is not known to pass as things are now, the last failures first
    #[arg(long)]
    failed: bool,

    /// Stop after the first case that fails
    #[arg(long)]
    fail_fast: bool,

    /// Solve built-in inputs beyond their statement's limits
    #[arg(long)]
    relaxed: bool,

    /// How many cases to run at once; 0 means every core [default: 1, for the truest timings]
    #[arg(short, long, value_name = "N")]
    jobs: Option<usize>,

    #[command(flatten)]
    task: TaskLayer,

    #[command(flatten)]
    reporting: ReportingArgs,

    #[command(flatten)]
    verbosity: Verbosity,
}

pub fn execute(args: Args, terminal: &mut Terminal) -> Result<Exit> {
    let settings = config::load(&Options {
        task: args.task,
        reports: args.reporting.reports,
        require_expected: args.reporting.require_expected,
        csv_bom: args.reporting.csv_bom,
        jobs: args.jobs,
        reuse: if args.failed { Reuse::Passes } else { Reuse::Nothing },
        fail_fast: args.fail_fast,
        relaxed: args.relaxed,
        ..args.cases.options()?
    })?;
    terminal.warn(&settings.warnings);
    let plan =
        Plan::new(&settings).map_err(|error| error.with_help(misplaced_command(&settings)))?;
    terminal.warn(plan.source.warnings());
    let signals = Signals::catch(terminal)?;

    let mut live = Live::new(terminal, args.verbosity);
    if names_nothing(&plan) && !args.verbosity.verbose {
        live = live.doubting_the_problem();
    }
    let conclusion = workflow::run(&settings, &plan, signals.host(), &mut live);
    let results = live.finish();
    let conclusion = conclusion?;
    terminal.warn(&conclusion.warnings);
    terminal.warn(&idle_checker(&plan, &conclusion.summary));
    results.conclude(&conclusion.summary, &notes(&settings, &plan, &conclusion), terminal);
    Ok(signals.interruption().unwrap_or(Exit::success_if(conclusion.summary.passed())))
}

/// `caserun lsit` and `caserun -v list` both read as a folder that is not there.
fn misplaced_command(settings: &Settings) -> Option<String> {
    let path = &settings.inputs.path;
    let word = path.to_str().filter(|_| !path.exists())?;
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

fn idle_checker(plan: &Plan, summary: &Summary) -> Vec<String> {
    let unchecked = summary.count(Verdict::Unchecked);
    let has_checker = || {
        plan.selected()
            .any(|case| case.answer.is_none() && plan.task(&case).checker.program().is_some())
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
    }
    if settings.selection.reuse != Reuse::Nothing {
        let rechecked = match work.rows_rechecked {
            0 => String::new(),
            count => format!(" {} checked again;", show::counted(count, "kept output")),
        };
        notes.push(format!(
            "Ran {};{rechecked} {} carried over, since nothing that decides them has changed.",
            show::counted(work.cases_run, "case"),
            show::counted(work.rows_carried, "row"),
        ));
    }
    if summary.count(Verdict::Skipped) > 0 {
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
    notes.extend(report_notes(&settings.outputs.reports));
    notes
}

fn ignored_note(plan: &Plan) -> Option<String> {
    let ignored = plan.source.ignored();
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
