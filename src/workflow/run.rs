//! A whole run: from a plan, through the workers, to the reports.

use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::crowding::Crowding;
use super::keys::KeyMaker;
use super::plan::Place;
use super::worker::{CaseResult, SolverResult, Worker};
use super::{Host, Plan, guard, ordered};
use crate::build::Programs;
use crate::config::{Reuse, Settings};
use crate::error::Result;
use crate::fs;
use crate::model::{Outcome, Ruling, Solver, Standing, Verdict};
use crate::report::{Coverage, Extent, Judged, ReportFiles, Row, Scope, Summary};
use crate::store::{History, Journal, OutputFolder, Scratch, Slot};
use crate::text::show;

/// Is told how a run goes, on the caller's thread.
pub trait Observer {
    /// The run is now waiting for this case, with `done` of `count` behind it.
    fn awaiting(&mut self, _case: &str, _done: usize, _count: usize) {}
    /// A result that is new, in the order of running.
    fn judged(&mut self, _judged: &Judged<'_>, _row: &Row) {}
    /// Every row of the report, new or carried over, in the report's order.
    fn reported(&mut self, _row: &Row) {}
}

pub struct Conclusion {
    pub summary: Summary,
    pub work: Work,
    pub warnings: Vec<String>,
}

/// How much was done, and how much was saved.
#[derive(Default)]
pub struct Work {
    pub cases_run: usize,
    pub rows_rechecked: usize,
    pub rows_carried: usize,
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
    /// The solvers whose `expect` no earlier result meets. Each has failed, though no row of it did.
    unmet: HashSet<&'a str>,
    pub crowding: Crowding,
    /// One for each worker.
    pub scratch: Vec<Scratch>,
}

pub fn run(
    settings: &Settings,
    plan: &Plan,
    host: Host<'_>,
    observer: &mut dyn Observer,
) -> Result<Conclusion> {
    let tasks = plan.tasks();
    let programs = Programs::prepare(tasks.iter().map(|&(_, task)| task))?;
    guard::ensure_safe_to_start(settings, plan)?;
    let output = OutputFolder::claim(&settings.outputs.folder)?;
    prepare_folders(plan, &output)?;
    let files = ReportFiles::create(&settings.outputs.reports, settings.outputs.csv_bom)?;

    let rows = plan.of_all_shards().map(|case| plan.task(&case).solvers.len()).sum();
    let journal =
        Journal::open(output.path(), rows + plan.count(Place::OutsideFilter), || plan.slots())?;
    let history =
        (settings.selection.reuse != Reuse::Nothing).then(|| journal.history()).transpose()?;
    let jobs = settings.jobs.min(plan.source.count());
    let run = Run {
        settings,
        plan,
        host,
        programs: &programs,
        keys: KeyMaker::new(&tasks, &programs),
        output: &output,
        journal: &journal,
        unmet: history.as_ref().map(|history| unmet_solvers(plan, history)).unwrap_or_default(),
        history,
        crowding: Crowding::new(jobs),
        scratch: (0..jobs).map(|worker| Scratch::new(&output.scratch_path(), worker)).collect(),
    };
    let scope = Scope {
        coverage: if plan.covers_all() { Coverage::All } else { Coverage::Part },
        rows,
        shard: settings.selection.shard.map(|shard| (shard, Scope::id(run.keys.run_id(plan)))),
    };
    let (summary, work) = run.execute(Arc::new(scope), files, observer)?;
    Ok(Conclusion { summary, work, warnings: run.warnings() })
}

impl Run<'_> {
    fn execute(
        &self,
        scope: Arc<Scope>,
        files: ReportFiles,
        observer: &mut dyn Observer,
    ) -> Result<(Summary, Work)> {
        let order = self.order();
        let has_all_rows = self.plan.count(Place::OtherShard) == 0;
        let mut collector = Collector {
            run: self,
            scope,
            summary: Summary::new(if has_all_rows { Extent::AllRows } else { Extent::SomeRows }),
            files,
            work: Work::default(),
            has_given_up: false,
            early: BTreeMap::new(),
            next: 0,
        };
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
        collector.files.finish(&collector.summary)?;
        Ok((collector.summary, collector.work))
    }

    /// Whether a case may have rows. One outside `--filter` keeps those that still hold.
    fn includes(&self, index: usize) -> bool {
        match self.plan.place(index) {
            Place::Selected => true,
            Place::OutsideFilter => {
                self.history.is_some() && self.settings.selection.shard.is_none()
            }
            Place::OtherShard => false,
        }
    }

    /// The cases in the order of running: those that failed last time come first.
    fn order(&self) -> Vec<u32> {
        let indices =
            (0..self.plan.source.count() as u32).filter(|&index| self.includes(index as usize));
        let mut order: Vec<_> = indices.collect();
        if let Some(history) = &self.history {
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
        Standing::of(verdict, solver.expect, self.settings.policy) == Standing::Failed
    }

    /// Whether an earlier result, which nothing has changed since, need not be had again.
    pub(super) fn trusts(&self, solver: &Solver, outcome: &Outcome) -> bool {
        !self.fails(solver, outcome.verdict()) && !self.unmet.contains(solver.name.as_str())
    }

    fn warnings(&self) -> Vec<String> {
        let changed = self.programs.iter().filter_map(|program| program.fingerprint.changed_file());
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

/// Makes rows of the workers' results, and puts them back in the order of the cases.
struct Collector<'a> {
    run: &'a Run<'a>,
    scope: Arc<Scope>,
    summary: Summary,
    files: ReportFiles,
    work: Work,
    /// `--fail-fast` has seen a failure.
    has_given_up: bool,
    /// The rows of cases that ran before their turn.
    early: BTreeMap<usize, Vec<Row>>,
    /// The case whose rows the report needs next.
    next: usize,
}

impl Collector<'_> {
    fn collect(
        &mut self,
        index: usize,
        result: Result<CaseResult>,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        let mut rows = Some(self.rows_of(index, result?, observer));
        let count = self.run.plan.source.count();
        while self.next < count {
            let ready =
                if self.next == index { rows.take() } else { self.early.remove(&self.next) };
            if ready.is_none() && self.run.includes(self.next) {
                break;
            }
            for row in ready.into_iter().flatten() {
                self.summary.add(&row);
                observer.reported(&row);
                self.files.push(row)?;
            }
            self.next += 1;
        }
        self.early.extend(rows.map(|rows| (index, rows)));
        Ok(())
    }

    fn rows_of(
        &mut self,
        index: usize,
        result: CaseResult,
        observer: &mut dyn Observer,
    ) -> Vec<Row> {
        let Run { settings, plan, .. } = self.run;
        let case = plan.source.case(index);
        // Other jobs may have run ahead of a failure. One job would not have, so that work is dropped.
        let is_late = self.has_given_up;
        let task = &plan.source.tasks()[if is_late { case.task } else { result.task }];
        let mut rows = Vec::with_capacity(result.results.len());
        let mut has_run = false;
        for (solver, result) in task.solvers.iter().zip(result.results) {
            let is_new = !matches!(result, SolverResult::Carried(_));
            let outcome = match result {
                SolverResult::Absent => continue,
                SolverResult::Carried(outcome) => {
                    self.work.rows_carried += 1;
                    outcome
                }
                _ if is_late => Outcome::new(Ruling::NotReached),
                SolverResult::Rechecked(outcome) => {
                    self.work.rows_rechecked += 1;
                    outcome
                }
                SolverResult::Judged(outcome) => {
                    has_run |= outcome.verdict() != Verdict::Skipped;
                    outcome
                }
            };
            let judged = Judged { case, task, solver, outcome: &outcome };
            let row = Row::of(&judged, settings.policy, &self.scope);
            if is_new {
                observer.judged(&judged, &row);
                self.has_given_up |=
                    settings.selection.fail_fast && row.standing() == Standing::Failed;
            }
            rows.push(row);
        }
        self.work.cases_run += usize::from(has_run);
        rows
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
    for case in plan.all() {
        for (solver, path) in plan.outputs(case).filter(|(solver, _)| !solver.expect.is_empty()) {
            expecting.insert(solver.name.as_str());
            // A case that was never reached may yet meet it.
            if history
                .verdict(Slot::of(&path))
                .is_none_or(|verdict| solver.expect.contains(verdict))
            {
                settled.insert(solver.name.as_str());
            }
        }
    }
    &expecting - &settled
}
