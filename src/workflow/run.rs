//! A whole run: from a plan, through the workers, to the reports.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::collect::Collector;
use super::crowding::Crowding;
use super::keys::KeyMaker;
use super::plan::Place;
use super::prepare::prepare;
use super::settle::Settlements;
use super::worker::Worker;
use super::{Host, Observer, Plan, guard, ordered};
use crate::build::Programs;
use crate::config::{Reuse, Settings};
use crate::error::Result;
use crate::fs;
use crate::model::{Need, Outcome, Solver, Standing, Verdict};
use crate::report::{Coverage, Extent, ReportFiles, Row, Scope, Tallies};
use crate::store::{History, Journal, OutputFolder, Scratch, Slot};
use crate::text::show;

pub struct Conclusion {
    pub summary: Tallies,
    pub scope: Arc<Scope>,
    pub work: Work,
    pub warnings: Vec<String>,
}

/// How much was done, and how much was saved.
#[derive(Default)]
pub struct Work {
    pub cases_run: usize,
    pub rows_run: usize,
    pub rows_rechecked: usize,
    pub rows_carried: usize,
    /// Of the cases that had a best score before.
    pub records: Option<RecordCounts>,
}

#[derive(Default)]
pub struct RecordCounts {
    pub better: usize,
    pub same: usize,
    pub worse: usize,
}

/// What all the workers of a run share.
pub(super) struct Run<'a> {
    pub settings: &'a Settings,
    pub plan: &'a Plan,
    pub host: Host<'a>,
    pub programs: &'a Programs,
    pub keys: KeyMaker,
    pub output: &'a OutputFolder,
    pub journal: &'a Journal,
    /// `None` if no earlier result is wanted.
    pub history: Option<History>,
    /// The solvers whose claim no earlier result meets. Each has failed, though no row of it did.
    unmet: HashSet<&'a str>,
    pub crowding: Crowding,
    /// `None` if every solver runs on every case.
    pub settlements: Option<Settlements>,
    /// One for each worker.
    pub scratch: Vec<Scratch>,
}

pub fn run(
    settings: &Settings,
    plan: &Plan,
    host: Host<'_>,
    observer: &mut dyn Observer,
) -> Result<Conclusion> {
    let tasks: Vec<_> = plan.tasks().into_iter().map(|(_, task)| task).collect();
    let prepared = prepare(settings, &tasks, &plan.source.roots(), host, observer)?;
    run_with(&prepared.programs, settings, plan, host, observer)
}

/// The same, once the programs are built.
pub(super) fn run_with(
    programs: &Programs,
    settings: &Settings,
    plan: &Plan,
    host: Host<'_>,
    observer: &mut dyn Observer,
) -> Result<Conclusion> {
    let tasks = plan.tasks();
    guard::ensure_safe_to_start(settings, plan)?;
    let mut output = OutputFolder::claim(&settings.outputs.folder)?;
    if tasks.iter().any(|(_, task)| task.has_solver_programs()) {
        output.claim_logs()?;
    }
    prepare_folders(plan, &output)?;
    let files = ReportFiles::create(&settings.outputs.reports(), settings.outputs.csv_bom)?;

    let rows = plan.rows();
    let journal =
        Journal::open(output.path(), rows + plan.count(Place::OutsideFilter), || plan.slots())?;
    let history =
        (settings.selection.reuse != Reuse::Nothing).then(|| journal.history()).transpose()?;
    let jobs = settings.jobs.min(plan.source.count());
    let run = Run {
        settings,
        plan,
        host,
        programs,
        keys: KeyMaker::new(&tasks, programs),
        output: &output,
        journal: &journal,
        unmet: history.as_ref().map(|history| unmet_solvers(plan, history)).unwrap_or_default(),
        history,
        crowding: Crowding::new(jobs),
        settlements: settings.selection.spares_settled.then(Settlements::default),
        scratch: (0..jobs).map(|worker| Scratch::new(&output.scratch_path(), worker)).collect(),
    };
    let scope = Arc::new(Scope {
        coverage: if plan.covers_all() { Coverage::All } else { Coverage::Part },
        rows,
        shard: settings.selection.shard.map(|shard| (shard, Scope::id(run.keys.run_id(plan)))),
    });
    let (summary, work) = run.execute(Collector::new(&run, scope.clone(), files)?, observer)?;
    Ok(Conclusion { summary, scope, work, warnings: run.warnings() })
}

/// Writes the reports of `rows`, which several runs have made.
pub(super) fn report(settings: &Settings, rows: &[Row]) -> Result<Tallies> {
    let is_all =
        rows.iter().filter_map(|row| row.scope.as_ref()).all(|scope| scope.shard.is_none());
    let summary = Tallies::of(rows, if is_all { Extent::AllRows } else { Extent::SomeRows });
    let mut files = ReportFiles::create(&settings.outputs.reports(), settings.outputs.csv_bom)?;
    rows.iter().try_for_each(|row| files.push(row.clone()))?;
    files.finish(&summary)?;
    Ok(summary)
}

impl Run<'_> {
    fn execute(
        &self,
        mut collector: Collector<'_>,
        observer: &mut dyn Observer,
    ) -> Result<(Tallies, Work)> {
        let order = self.order();
        let announce = |done: usize, observer: &mut dyn Observer| {
            if let Some(&index) = order.get(done) {
                observer.awaiting(self.plan.source.case(index as usize).name, done, order.len());
            }
        };
        announce(0, observer);
        let new_worker = |number| {
            let mut worker = Worker::new(self, number);
            let order = &order;
            move |position: usize| worker.work_on(order[position] as usize)
        };
        ordered::for_each(order.len(), self.scratch.len(), new_worker, |position, result| {
            let collected = collector.collect(order[position] as usize, result, observer);
            if collector.has_given_up || collected.is_err() {
                self.host.stop.store(true, Ordering::Relaxed);
            }
            announce(position + 1, observer);
            collected.map(ControlFlow::Continue)
        })?;
        collector.finish()
    }

    /// Whether a case may have rows. One outside `--filter` keeps those that still hold.
    pub(super) fn includes(&self, index: usize) -> bool {
        let selection = &self.settings.selection;
        match self.plan.place(index) {
            Place::Selected => true,
            Place::OutsideFilter => selection.reuse == Reuse::Passes && selection.shard.is_none(),
            Place::OtherShard => false,
        }
    }

    /// The cases in the order of running. Under `--failed`, those that failed last time come first.
    fn order(&self) -> Vec<u32> {
        let indices =
            (0..self.plan.source.count() as u32).filter(|&index| self.includes(index as usize));
        let mut order: Vec<_> = indices.collect();
        if let (Some(history), Reuse::Passes) = (&self.history, self.settings.selection.reuse) {
            order.sort_by_cached_key(|&index| {
                let mut outputs = self.plan.outputs(self.plan.source.case(index as usize));
                !outputs.any(|(solver, path)| {
                    history.verdict(Slot::of(&path)).is_some_and(|v| self.fails(solver, v))
                })
            });
        }
        order
    }

    fn fails(&self, solver: &Solver, verdict: Verdict) -> bool {
        Standing::of(verdict, solver.claim.permitted, self.settings.policy) == Standing::Failed
    }

    /// Whether an earlier result, which nothing has changed since, need not be had again.
    pub(super) fn trusts(&self, solver: &Solver, outcome: &Outcome) -> bool {
        match self.settings.selection.reuse {
            Reuse::Nothing => false,
            Reuse::Passes => {
                !self.fails(solver, outcome.verdict()) && !self.unmet.contains(solver.name.as_str())
            }
            // A solver that never ran costs nothing to judge again.
            Reuse::Verdicts => outcome.verdict() != Verdict::Error && outcome.usage.is_some(),
        }
    }

    fn warnings(&self) -> Vec<String> {
        let changed = self.programs.fingerprints().filter_map(|own| own.changed_file());
        let changed = changed.map(|file| {
            format!(
                "{} changed during the run, so the results may be of two versions",
                show::path(file)
            )
        });
        let loners = self.crowding.loners().into_iter().map(|solver| {
            format!("{solver} gave other results beside other jobs, so it ran alone: does it write a file?")
        });
        let unlocked = self.output.lock_failure.iter().map(|cause| {
            format!(
                "the output folder cannot be locked ({cause}), so let only one run use it at a time"
            )
        });
        changed.chain(loners).chain(unlocked).collect()
    }
}

/// Makes every folder that the outputs need, so that one that cannot be made stops the run now.
fn prepare_folders(plan: &Plan, output: &OutputFolder) -> Result<()> {
    let mut previous: Option<(&Path, _)> = None;
    for case in plan.selected() {
        let folder = fs::split(case.path).0;
        let is_same = |(other, task): (&Path, _)| {
            other.as_os_str() == folder.as_os_str() && task == case.task
        };
        if !previous.replace((folder, case.task)).is_some_and(is_same) {
            plan.outputs(case).try_for_each(|(_, path)| output.prepare(fs::split(&path).0))?;
        }
    }
    Ok(())
}

fn unmet_solvers<'a>(plan: &'a Plan, history: &History) -> HashSet<&'a str> {
    let mut expecting = HashSet::new();
    let mut settled = HashSet::new();
    for (solver, path) in plan.all().flat_map(|case| plan.outputs(case)) {
        for demand in solver.claim.demands() {
            let Need::AnyOf(required) = demand.need else { continue };
            expecting.insert(solver.name.as_str());
            // A case that was never reached may yet meet it.
            if history.verdict(Slot::of(&path)).is_none_or(|verdict| required.contains(verdict)) {
                settled.insert(solver.name.as_str());
            }
        }
    }
    &expecting - &settled
}
