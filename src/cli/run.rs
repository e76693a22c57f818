//! `caserun run`.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use console::style;

use super::args::{CaseArgs, JudgingArgs, ReportingArgs, Verbosity};
use super::exit::Exit;
use super::live::Live;
use super::signals::Signals;
use super::terminal::Terminal;
use crate::config::{Config, Options, Reuse};
use crate::engine::Plan;
use crate::error::{Error, Result};
use crate::exec::CancelReason;
use crate::fs::{self, Blob};
use crate::open::Opener;
use crate::report::Event;
use crate::store::Log;
use crate::text::show;
use crate::workflow::watch::Watch;
use crate::workflow::{Frontend, run};

/// Of the output of a case that was named alone.
const LINES_SHOWN: usize = 50;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    cases: CaseArgs,

    /// Judge the outputs in this folder or zip, as for an output-only task, and run nothing
    #[arg(long, value_name = "DIR", conflicts_with_all = ["commands", "sources"], hide_short_help = true)]
    judge_outputs: Option<PathBuf>,

    /// Only what is not known to pass as things are now, the last failures first
    #[arg(long)]
    failed: bool,

    /// Run again whenever a solution, a case or the config changes
    #[arg(long)]
    watch: bool,

    /// Name this run in the history of a heuristic contest
    #[arg(long, value_name = "TEXT", hide_short_help = true)]
    label: Option<String>,

    /// Stop after the first case that fails
    #[arg(long, hide_short_help = true)]
    fail_fast: bool,

    #[command(flatten)]
    judging: JudgingArgs,

    #[command(flatten)]
    reporting: ReportingArgs,

    #[command(flatten)]
    verbosity: Verbosity,
}

impl Args {
    pub fn paths(&self) -> &[PathBuf] {
        &self.cases.paths
    }

    /// Whether it has a flag that came with `exec` or `harden`, so that no older command line can have meant a run.
    pub fn has_new_flags(&self) -> bool {
        let settings = &self.judging.settings;
        settings.under.is_some() || settings.shape.is_some() || !self.cases.after_dashes.is_empty()
    }
}

pub fn execute(args: Args, terminal: &mut Terminal) -> Result<Exit> {
    let reuse = if args.failed { Reuse::Passes } else { Reuse::Nothing };
    let (fail_fast, ready_outputs) = (args.fail_fast, args.judge_outputs);
    let options =
        Options { reuse, fail_fast, ready_outputs, label: args.label, ..args.cases.options()? };
    let options = args.reporting.add_to(args.judging.add_to(options));
    let config = Config::load(options.clone())?;
    let signals = Signals::catch(terminal)?;
    if args.watch {
        return Ok(run_on_every_change(options, args.verbosity, &signals, terminal));
    }
    let exit = run_once(config.into(), args.verbosity, &signals, None, terminal)?;
    Ok(signals.interruption().unwrap_or(exit))
}

fn run_once(
    config: Arc<Config>,
    verbosity: Verbosity,
    signals: &Signals,
    watch: Option<&Watch>,
    terminal: &mut Terminal,
) -> Result<Exit> {
    let opener = Opener::new(&config)?;

    if config.flags.reuse == Reuse::Passes && watch.is_none() && opener.is_one_file() {
        let help = "name the folder, and pick the file with --filter".to_owned();
        return Err(Error::new("--failed merges into the report of a folder, not of one file")
            .with_help(help));
    }
    let plan = run::plan(&opener);
    let set = plan.as_ref().ok().map(|plan| &plan.set);
    watch.inspect(|watch| watch.add_opened(&config, &opener, set));
    let mut plan = plan?;
    let mut live = Live::new(terminal, verbosity, &opener);
    live.held_back = (!verbosity.verbose && run::names_no_problem(&plan)).then(Vec::new);
    let listener = &mut |event: Event<'_>| match (event, watch) {
        (Event::Built(program, built), Some(watch)) => {
            watch.add_program(built.fingerprint());
            if let Some(gap) = built.fingerprint().gap(&program.name) {
                live.show(Event::Warning(&format!("{gap}, so --watch misses a change to one")));
            }
        }
        _ => live.show(event),
    };
    let summary = run::run(&opener, &mut plan, Frontend { host: signals.host(), listener });
    let results = live.finish();
    if signals.cancel.reason() == Some(CancelReason::FileChanged) {
        return Ok(Exit::Failure);
    }
    let summary = summary?;
    let is_shown = !verbosity.quiet && summary.tallies.unreached() == 0;
    let output = if is_shown { output_of_the_only_case(&opener, &plan) } else { Vec::new() };
    results.conclude(output, &summary, terminal)
}

/// Ends only at a signal.
fn run_on_every_change(
    mut options: Options,
    verbosity: Verbosity,
    signals: &Signals,
    terminal: &mut Terminal,
) -> Exit {
    loop {
        let watch = Watch::default();
        let configs = options.config.path().into_iter().chain(options.user_config.as_deref());
        configs.for_each(|file| watch.add_file(file));
        let changed = thread::scope(|scope| {
            let wait = || watch.wait(|| signals.interruption().is_some());
            let stop_the_run = |_: &PathBuf| signals.cancel.request(CancelReason::FileChanged);
            let watcher = scope.spawn(move || wait().inspect(stop_the_run));
            let config = Config::load(options.clone());
            let ran = config.and_then(|config| {
                run_once(config.into(), verbosity, signals, Some(&watch), terminal)
            });
            if !signals.cancel.is_requested() {
                ran.err().inspect(|error| terminal.error(error));
                terminal.line(style("Watching for changes. Ctrl-C ends it.").dim());
            }
            watcher.join().ok().flatten()
        });
        let (Some(changed), None) = (changed, signals.interruption()) else {
            return signals.interruption().unwrap_or(Exit::Failure);
        };
        terminal.line(style(format!("\n{} has changed.", show::path(&changed))).bold());
        signals.cancel.withdraw(CancelReason::FileChanged);
        options.reuse = Reuse::Passes;
    }
}

/// Someone who names one case wants to see what their program makes of it.
fn output_of_the_only_case(opener: &Opener<'_>, plan: &Plan) -> Vec<String> {
    let mut cases = plan.of_all_shards();
    let (Some(only), None, false) = (cases.next(), cases.next(), plan.covers_all()) else {
        return Vec::new();
    };
    let mut lines = Vec::new();
    for (_, target) in plan.outputs(only).filter(|(solver, _)| solver.program().is_some()) {
        let output = opener.output.join(target);
        let start_of = |path: &PathBuf| fs::read_start(Blob::File(path), 1 << 16);
        let log = Log::Stderr.beside(&output);
        let stderr = start_of(&log).map(|text| show::without_colours(&text));
        for (text, path) in [(stderr, &log), (start_of(&output), &output)] {
            let Ok(text) = text else { continue };
            let mut shown = text.trim_ascii_end().split(|&byte| byte == b'\n').map(show::line);
            lines.push(style(format!("{}:", show::path(path))).bold().to_string());
            lines.extend(shown.by_ref().take(LINES_SHOWN));
            lines.extend(shown.next().map(|_| "…".to_owned()));
        }
    }
    lines
}
