//! Runs a job: builds its programs, spreads its cases over the workers, and collects the results.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::builds::Builds;
use super::collect::{Collector, Work};
use super::crowding::Crowding;
use super::graders::Graders;
use super::job::{Job, Keep};
use super::keys::KeyMaker;
use super::ordered;
use super::plan::Place;
use super::results::ResultStore;
use super::settle::Settlements;
use super::worker::{Shared, Worker};
use crate::config::{Config, Reuse};
use crate::error::{Context, Result};
use crate::exec::{CancelReason, Host, Processes};
use crate::fs::{self, Digest, TemporaryFolder};
use crate::judge::{Buffers, Memory};
use crate::report::{Coverage, Event, Events, Scope, hash_text};
use crate::store::{MadeFiles, Scratch};
use crate::text::show;

/// It keeps its programs and supervisors from job to job, so that a job of one case is cheap.
pub struct Engine<'a> {
    config: &'a Config,
    output: &'a Path,
    host: Host<'a>,
    pub builds: Builds<'a>,
    /// One for each worker.
    executors: Vec<Mutex<Processes<'a>>>,
    /// The scratch folder of the jobs that keep nothing.
    temporary: Option<TemporaryFolder>,
}

impl<'a> Engine<'a> {
    /// No confined program may read the folder `output`.
    pub fn new(config: &'a Config, output: &'a Path, host: Host<'a>) -> Self {
        let builds = Builds::new(config, output, host);
        Self { config, output, host, builds, executors: Vec::new(), temporary: None }
    }

    pub fn is_cancelled(&self) -> bool {
        self.host.cancel.is_requested()
    }

    pub fn run(&mut self, job: Job<'_>, events: &mut Events<'_>) -> Result<Work> {
        self.builds.build(job.plan, events)?;
        let workers = job.workers.min(job.plan.set.cases.count()).max(1);
        let missing = self.executors.len()..workers;
        self.executors.extend(missing.map(|_| Processes::new(self.host).into()));
        let (scratch, output) = match job.keep {
            Keep::In(output) => (output.scratch_path(), Some(output)),
            Keep::MadeTests | Keep::Nothing => (self.temporary_folder()?, None),
        };
        let programs = &self.builds.programs;
        let open = |output| ResultStore::open(output, &job, programs, self.config.policy);
        let store = output.map(open).transpose()?;
        let (made_files, scope) = (MadeFiles::new(&self.config.cache), fs::resolve(self.output));
        let shared = Shared {
            job,
            cancel: self.host.cancel,
            programs,
            store: store.as_ref(),
            memory: (!matches!(job.keep, Keep::Nothing)).then(|| Memory {
                files: &made_files,
                scope_of_commands: Digest::of(scope.as_os_str().as_encoded_bytes()),
                trusts_commands: job.reuse != Reuse::Nothing,
            }),
            crowding: Crowding::new(workers),
            settlements: Settlements::under(job.stop),
        };
        let work =
            within_deadline(&shared, || self.judge_cases(&shared, workers, &scratch, events));
        self.host.cancel.withdraw(CancelReason::JobOver);
        warnings(&shared).iter().try_for_each(|warning| events(Event::Warning(warning)))?;
        work
    }

    fn judge_cases(
        &self,
        shared: &Shared<'_>,
        workers: usize,
        scratch: &Path,
        events: &mut Events<'_>,
    ) -> Result<Work> {
        let plan = shared.job.plan;
        let included = included_cases(&shared.job);
        let order = running_order(included.clone(), shared);
        let graders =
            Graders::new(shared, Processes::new(self.host), Scratch::new(scratch, workers));
        let mut collector =
            Collector::new(shared, graders, included, self.scope(shared), self.config.policy)?;
        let announce = |done: usize, events: &mut Events<'_>| match order.get(done) {
            Some(&index) => {
                let (case, _) = plan.set.cases.name_and_problem(index as usize);
                events(Event::Running { case, done, count: Some(order.len()) })
            }
            None => Ok(()),
        };
        announce(0, events)?;
        let new_worker = |number: usize| {
            let executor = self.executors[number].lock().unwrap_or_else(PoisonError::into_inner);
            let scratch = Scratch::new(scratch, number);
            let writer = shared.store.map(|store| store.writer(number));
            let mut worker =
                Worker { shared, executor, scratch, writer, buffers: Buffers::default() };
            let order = &order;
            move |position: usize| worker.work_on(order[position] as usize)
        };
        ordered::for_each(order.len(), workers, new_worker, |position, result| {
            let collected = result
                .and_then(|result| collector.add(order[position] as usize, result, events))
                .and_then(|()| announce(position + 1, events));
            if collector.has_seen_enough || collected.is_err() {
                shared.cancel.request(CancelReason::JobOver);
            }
            // In an output folder, the cases that were not reached get rows too.
            let is_interrupted = matches!(shared.cancel.reason(), Some(CancelReason::Signal(_)));
            let is_over = shared.store.is_none() && (collector.has_seen_enough || is_interrupted);
            collected
                .map(|()| if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(collector.work)
    }

    fn scope(&self, shared: &Shared<'_>) -> Scope {
        let plan = shared.job.plan;
        let shard = plan.selection.shard.filter(|_| shared.store.is_some());
        let coverage = match plan.covers_all() {
            true if plan.set.may_lack_tests => Coverage::Known,
            true => Coverage::All,
            false => Coverage::Part,
        };
        let shard = shard
            .map(|shard| (shard, hash_text(KeyMaker::run_id(plan, &self.builds.programs).short())));
        Scope {
            command: Some(self.config.flags.command),
            coverage,
            rows: plan.rows(),
            shard,
            ..Scope::default()
        }
    }

    fn temporary_folder(&mut self) -> Result<PathBuf> {
        let parent = std::env::temp_dir();
        let create = || TemporaryFolder::create().or_cannot("make a folder in", &parent);
        let folder = self.temporary.take().map_or_else(create, Ok)?;
        Ok(self.temporary.insert(folder).path().to_owned())
    }
}

/// The cases that may get rows. Under `--failed`, one outside `--filter` keeps those that still hold.
fn included_cases(job: &Job<'_>) -> Vec<u32> {
    let plan = job.plan;
    let keeps_others = job.reuse == Reuse::Passes && plan.selection.shard.is_none();
    let is_included = |&index: &u32| match plan.place(index as usize) {
        Place::Selected => true,
        Place::OutsideFilter => keeps_others,
        Place::OtherShard => false,
    };
    (0..plan.set.cases.count() as u32).filter(is_included).collect()
}

/// Under `--failed`, the cases that failed last time run first.
fn running_order(mut indices: Vec<u32>, shared: &Shared<'_>) -> Vec<u32> {
    if let (Some(store), Reuse::Passes) = (shared.store, shared.job.reuse) {
        let (failed, others): (Vec<u32>, _) = indices.iter().partition(|&&index| {
            let case = shared.job.plan.case(index as usize);
            let mut outputs = shared.job.plan.outputs(case);
            outputs.any(|(solver, target)| store.has_failed(solver.claim_on(case.path), &target))
        });
        indices = [failed, others].concat();
    }
    indices
}

fn warnings(shared: &Shared<'_>) -> Vec<String> {
    let changed = shared.programs.0.values().filter_map(|built| built.fingerprint().changed_file());
    let doubt = "so the results may be of two versions";
    let changed =
        changed.map(|file| format!("{} changed during the run, {doubt}", show::path(file)));
    let cause = "gave other results beside other jobs, so it ran alone: does it write a file?";
    let alone = shared.crowding.solvers_run_alone().into_iter();
    let alone = alone.map(|solver| format!("{solver} {cause}"));
    changed.chain(alone).collect()
}

/// A helper that hangs must not keep a job going long after its deadline. A solver that has started is
/// judged to the end.
fn within_deadline<T>(shared: &Shared<'_>, work: impl FnOnce() -> T) -> T {
    let Some(deadline) = shared.job.stop.deadline() else { return work() };
    let grace = shared
        .job
        .plan
        .set
        .problems
        .iter()
        .map(|problem| problem.limits.time)
        .max()
        .unwrap_or_default();
    let patience =
        deadline.saturating_duration_since(Instant::now()) + grace + Duration::from_millis(500);
    thread::scope(|scope| {
        let (_while_working, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let mut wait = patience;
            while ended.recv_timeout(wait) == Err(mpsc::RecvTimeoutError::Timeout) {
                if !shared.crowding.is_judging() {
                    return shared.cancel.request(CancelReason::JobOver);
                }
                wait = Duration::from_millis(50);
            }
        });
        work()
    })
}
