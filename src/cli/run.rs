//! `caserun run`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use clap::CommandFactory;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::args::{CaseArgs, JudgingArgs, ReportingArgs, Verbosity};
use super::live::Live;
use super::results::{Results, report_notes};
use super::terminal::Terminal;
use super::{Cli, Exit};
use crate::config::{self, Options, Settings};
use crate::error::{Error, Result, cause};
use crate::outcome::Verdict;
use crate::pipeline::{self, Conclusion};
use crate::source::folder::{Plan, Reason};
use crate::text::{closest, show};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    cases: CaseArgs,

    /// Only what failed, was skipped or is new since the last report, merged into that report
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
    judging: JudgingArgs,

    #[command(flatten)]
    reporting: ReportingArgs,

    #[command(flatten)]
    verbosity: Verbosity,
}

pub fn execute(args: Args, terminal: &mut Terminal) -> Result<Exit> {
    let settings = config::load(&Options {
        judging: args.judging.options(),
        reports: args.reporting.reports,
        require_expected: args.reporting.require_expected,
        csv_bom: args.reporting.csv_bom,
        jobs: args.jobs,
        only_failed: args.failed,
        fail_fast: args.fail_fast,
        relaxed: args.relaxed,
        ..args.cases.options()
    })?;
    terminal.warn(&settings.warnings);
    let mut plan =
        Plan::build(&settings).map_err(|error| error.with_help(misplaced_command(&settings)))?;
    // Until now there was nothing to tidy, so a signal could simply end the program.
    let signals = Signals::catch()?;
    terminal.stop_waiting_after(signals.received.clone());
    let supervisor = std::env::current_exe().unwrap_or_else(|_| "caserun".into());

    let mut results = Results::new(args.verbosity, settings.require_expected);
    let mut live =
        Live::new(terminal, &mut results, args.verbosity.quiet, settings.require_expected);
    let conclusion = pipeline::conduct(&settings, &mut plan, &supervisor, &signals.stop, &mut live);
    drop(live);
    let conclusion = conclusion?;
    results.conclude(&conclusion.summary, &notes(&settings, &plan, &conclusion), terminal);

    Ok(match signals.received.load(Ordering::Relaxed) {
        0 => Exit::success_if(conclusion.summary.passed() || plan.cases.is_empty()),
        signal => Exit::Interrupted { signal: signal as u8 },
    })
}

/// `caserun lsit` and `caserun -v list` both read as a folder that is not there.
fn misplaced_command(settings: &Settings) -> Option<String> {
    let word = settings.input.to_str().filter(|_| !settings.input.exists())?;
    let cli = Cli::command();
    let command = closest(word, cli.get_subcommands().map(clap::Command::get_name))?;
    Some(format!("for the command, write `caserun {command}`, before any flags"))
}

struct Signals {
    stop: Arc<AtomicBool>,
    received: Arc<AtomicUsize>,
}

impl Signals {
    fn catch() -> Result<Self> {
        let signals = Self { stop: Arc::default(), received: Arc::default() };
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_usize(signal, signals.received.clone(), signal as usize)
                .and_then(|_| signal_hook::flag::register(signal, signals.stop.clone()))
                .map_err(|error| Error::new(format!("cannot catch signals: {}", cause(&error))))?;
        }
        Ok(signals)
    }
}

/// Whatever the counts leave unsaid, and where the reports are.
fn notes(settings: &Settings, plan: &Plan, conclusion: &Conclusion) -> Vec<String> {
    let mut notes = Vec::new();
    if settings.only_failed {
        notes.push(format!(
            "Ran {}; {} carried over from the last report and not run again.",
            show::counted(plan.cases.len(), "case"),
            show::counted(conclusion.carried, "row"),
        ));
    }
    if plan.cases.is_empty() && !conclusion.summary.passed() {
        notes.push("No case was selected, so the exit code is 0 all the same.".to_owned());
    }
    if conclusion.dropped > 0 {
        let rows = show::counted(conclusion.dropped, "row");
        notes.push(format!("Dropped {rows} whose case or solver is not part of this run."));
    }
    if conclusion.summary.count(Verdict::Skipped) > 0 {
        notes.push("The run stopped early: --failed goes on from here.".to_owned());
    }
    if !plan.left_out.is_empty() {
        let cases = show::counted(plan.left_out.len(), "case");
        let flag = if settings.shard.is_some() { "--shard" } else { "--filter" };
        notes.push(format!("Left out {cases} outside the {flag}."));
    }
    let mut ignored = plan.ignored_counts();
    let unpaired = ignored
        .remove(&Reason::NoInput)
        .map(|count| format!("{} without an input", show::counted(count, "expected file")));
    let others = Some(ignored.values().sum())
        .filter(|&count| count > 0)
        .map(|count| show::counted(count, "file"));
    let ignored: Vec<_> = others.into_iter().chain(unpaired).collect();
    if !ignored.is_empty() {
        notes.push(format!("Ignored {}: `caserun list` says why.", ignored.join(" and ")));
    }
    notes.extend(report_notes(&settings.reports));
    notes
}
