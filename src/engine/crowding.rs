//! Keeps verdicts from depending on what else is being judged at the moment.
//!
//! Programs that share a working folder can trip over each other's files, and a busy core makes
//! processor time longer. So a failure that another job running at the same time may have caused is
//! judged again, alone.

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};

use crate::build::{Programs, Runnable};
use crate::judge::{Halt, Judgement, LoadedCase};
use crate::model::{Cause, Exceeded, Outcome, Solver, Verdict};

/// After a solver has been too slow this often even alone, it runs alone from the start, until
/// it fits again. That spares a run of which nothing would be learnt.
const CONFIRMED_TIME_OUTS: usize = 2;

/// A solver that was allowed to run on, and took this many times the limit, is simply slow.
const BEYOND_DOUBT: f64 = 1.45;

pub struct Crowding {
    jobs: usize,
    /// Held for reading to run beside other jobs, and for writing to run alone.
    turn: RwLock<()>,
    observed: Mutex<Observed>,
    /// How many solvers are being judged.
    judging: AtomicUsize,
    /// See [`crate::judge::Judge::users_folder`].
    pub users_folder: RwLock<()>,
}

/// What has been seen of each solver, by its name.
#[derive(Default)]
struct Observed {
    confirmed_time_outs: HashMap<String, usize>,
    /// These have been seen to disturb each other, and now always run alone.
    always_alone: BTreeSet<String>,
}

impl Crowding {
    pub fn new(jobs: usize) -> Self {
        Self {
            jobs,
            turn: RwLock::default(),
            observed: Mutex::default(),
            judging: AtomicUsize::new(0),
            users_folder: RwLock::default(),
        }
    }

    pub fn judge(
        &self,
        solver: &Solver,
        case: &LoadedCase<'_>,
        programs: &Programs,
        judge: &mut dyn FnMut() -> Result<Judgement, Halt>,
    ) -> Result<Judgement, Halt> {
        self.judging.fetch_add(1, Ordering::Relaxed);
        let judgement =
            match (solver.program().and_then(|program| programs.runnable(program)), self.jobs) {
                (Some(program), 2..) => self.judge_among_others(solver, case, program, judge),
                _ => judge(),
            };
        self.judging.fetch_sub(1, Ordering::Relaxed);
        judgement
    }

    pub fn is_judging(&self) -> bool {
        self.judging.load(Ordering::Relaxed) > 0
    }

    fn judge_among_others(
        &self,
        solver: &Solver,
        case: &LoadedCase<'_>,
        program: &Runnable,
        judge: &mut dyn FnMut() -> Result<Judgement, Halt>,
    ) -> Result<Judgement, Halt> {
        let shares_folder = program.may_write_beside_source()
            || !(program.is_source() || case.problem.needs_private_folder(case.extra));
        let limits = case.problem.limits_on(case.extra, solver);
        let held = |judgement: &Judgement| judgement.outcome.clone().held_to(limits);
        let mut first = None;
        let observed = self.observed();
        let is_slow = observed.confirmed_time_outs.get(&solver.name) >= Some(&CONFIRMED_TIME_OUTS);
        let starts_alone = is_slow || observed.always_alone.contains(&solver.name);
        drop(observed);
        if !starts_alone {
            let judgement = self.beside_others(&mut *judge)?;
            let outcome = held(&judgement);
            let is_doubtful = match is_time_out(&outcome) {
                true => !is_far_over(solver, case, &outcome),
                false => shares_folder && outcome.cause().is_some(),
            };
            if !is_doubtful {
                return Ok(judgement);
            }
            first = Some(outcome);
        }
        let alone = self.alone(judge)?;
        self.learn(solver, first.as_ref(), &held(&alone));
        Ok(alone)
    }

    pub fn beside_others<T>(&self, work: impl FnOnce() -> T) -> T {
        let _shared =
            (self.jobs > 1).then(|| self.turn.read().unwrap_or_else(PoisonError::into_inner));
        work()
    }

    fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        let _exclusive = self.turn.write().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    /// The solvers that gave other results beside other jobs.
    pub fn solvers_run_alone(&self) -> Vec<String> {
        self.observed().always_alone.iter().cloned().collect()
    }

    fn observed(&self) -> MutexGuard<'_, Observed> {
        self.observed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `first` is the outcome beside other jobs, if there was one.
    fn learn(&self, solver: &Solver, first: Option<&Outcome>, alone: &Outcome) {
        let mut observed = self.observed();
        let confirmed = observed.confirmed_time_outs.entry(solver.name.clone()).or_default();
        *confirmed = if is_time_out(alone) { *confirmed + 1 } else { 0 };
        let differs = |first: &Outcome| !is_time_out(first) && alone.verdict() != first.verdict();
        if first.is_some_and(differs) && alone.verdict() != Verdict::TimeLimit {
            observed.always_alone.insert(solver.name.clone());
        }
    }
}

fn is_time_out(outcome: &Outcome) -> bool {
    matches!(outcome.cause(), Some(Cause::OverLimit { exceeded: Exceeded::CpuTime, .. }))
}

fn is_far_over(solver: &Solver, case: &LoadedCase<'_>, outcome: &Outcome) -> bool {
    let cpu = outcome.usage.as_ref().and_then(|usage| usage.cpu).unwrap_or_default();
    let limit = case.problem.limits_on(case.extra, solver).time;
    let bound = solver.claim_on(case.path).bound;
    let may_run_on = case.problem.limits_for(case.extra, solver, bound).time > limit;
    may_run_on && cpu >= limit.mul_f64(BEYOND_DOUBT)
}
