//! Keeps verdicts from depending on what else is being judged at the moment.
//!
//! Programs that share a working folder can trip over each other's files, and a busy core makes
//! processor time longer. So a failure that may be due to company is judged again, alone.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};

use crate::build::{Built, Programs};
use crate::judge::{Halt, Judgement};
use crate::model::{Cause, Exceeded, Outcome, Solver, Task, Verdict};

/// After a solver has been too slow this often even alone, its further time-outs are believed.
const CONFIRMED_TIME_OUTS: usize = 2;

/// A solver that was allowed to run on, and took this many times the limit, is simply slow.
const BEYOND_DOUBT: f64 = 1.45;

pub struct Crowding {
    jobs: usize,
    /// Held for reading to run in company, and for writing to run alone.
    floor: RwLock<()>,
    record: Mutex<Record>,
}

/// By solver name.
#[derive(Default)]
struct Record {
    confirmed_time_outs: BTreeMap<String, usize>,
    /// These have been seen to disturb each other, and now always run alone.
    loners: BTreeSet<String>,
}

impl Crowding {
    pub fn new(jobs: usize) -> Self {
        Self { jobs, floor: RwLock::default(), record: Mutex::default() }
    }

    pub fn judge(
        &self,
        solver: &Solver,
        task: &Task,
        programs: &Programs,
        mut judge: impl FnMut() -> Result<Judgement, Halt>,
    ) -> Result<Judgement, Halt> {
        let built = solver.program().and_then(|program| programs.get(program));
        let Some(Built::Ready(program)) = built.filter(|_| self.jobs > 1) else { return judge() };
        let shares_folder = !program.is_source() && !task.is_private();
        let held = |judgement: &Judgement| judgement.outcome.clone().held_to(task.limits);
        let mut in_company = None;
        if !self.record().loners.contains(&solver.name) {
            let judgement = self.in_company(&mut judge)?;
            let outcome = held(&judgement);
            let is_doubtful = match is_time_out(&outcome) {
                true => self.doubts_time_out(solver, task, &outcome),
                false => shares_folder && outcome.cause().is_some(),
            };
            if !is_doubtful {
                return Ok(judgement);
            }
            in_company = Some(outcome);
        }
        let alone = self.alone(judge)?;
        if let Some(in_company) = in_company {
            self.learn(solver, &in_company, &held(&alone));
        }
        Ok(alone)
    }

    /// Whether a validator or the reference of `task` could be disturbed in its working folder.
    pub fn can_disturb_exam(&self, task: &Task, programs: &Programs) -> bool {
        let helpers =
            task.validators.iter().map(|validator| &validator.program).chain(&task.reference);
        let mut built = helpers.filter_map(|program| programs.get(program));
        self.jobs > 1
            && built.any(|built| matches!(built, Built::Ready(program) if !program.is_source()))
    }

    pub fn in_company<T>(&self, work: impl FnOnce() -> T) -> T {
        let _company = self.floor.read().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    pub fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        let _solitude = self.floor.write().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    /// The solvers that gave other results in company.
    pub fn loners(&self) -> Vec<String> {
        self.record().loners.iter().cloned().collect()
    }

    fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn doubts_time_out(&self, solver: &Solver, task: &Task, outcome: &Outcome) -> bool {
        let cpu = outcome.usage.as_ref().and_then(|usage| usage.cpu).unwrap_or_default();
        let is_far_over =
            solver.allowance.is_some() && cpu >= task.limits.time.mul_f64(BEYOND_DOUBT);
        !is_far_over
            && self.record().confirmed_time_outs.get(&solver.name) < Some(&CONFIRMED_TIME_OUTS)
    }

    fn learn(&self, solver: &Solver, in_company: &Outcome, alone: &Outcome) {
        let mut record = self.record();
        if is_time_out(in_company) {
            let confirmed = record.confirmed_time_outs.entry(solver.name.clone()).or_default();
            *confirmed = if is_time_out(alone) { *confirmed + 1 } else { 0 };
        } else if alone.verdict() != in_company.verdict() && alone.verdict() != Verdict::TimeLimit {
            record.loners.insert(solver.name.clone());
        }
    }
}

fn is_time_out(outcome: &Outcome) -> bool {
    matches!(outcome.cause(), Some(Cause::OverLimit { exceeded: Exceeded::CpuTime, .. }))
}
