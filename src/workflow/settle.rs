//! Tells when running a slow solver on another case could change neither its verdict nor its score.
//!
//! Only time-outs settle a solver. Other failures are quick, and how many cases catch a solver is
//! worth knowing.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, PoisonError};

use crate::model::{Demand, Group, Need, Solver, Task, Verdict, Worth};

/// Two, so that it is known whether more than one case catches the solver.
const TIME_OUTS: usize = 2;

/// By solver name.
#[derive(Default)]
pub struct Settlements(Mutex<HashMap<String, Record>>);

#[derive(Default)]
struct Record {
    time_outs: usize,
    met: Vec<Demand>,
    /// The groups in which nothing more can be earned.
    lost: HashSet<String>,
}

impl Settlements {
    /// Must be told of the cases in their order.
    pub fn note(&self, solver: &Solver, task: &Task, verdict: Verdict) {
        let mut records = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let record = records.entry(solver.name.clone()).or_default();
        record.time_outs += usize::from(verdict == Verdict::TimeLimit);
        for demand in solver.claim.demands() {
            if matches!(demand.need, Need::AnyOf(required) if required.contains(verdict))
                && !record.met.contains(demand)
            {
                record.met.push(demand.clone());
            }
        }
        if verdict.is_about_the_solver() && !matches!(verdict, Verdict::Accepted | Verdict::Partial)
        {
            let groups = task.grouping.iter().flat_map(|grouping| grouping.own());
            record.lost.extend(
                groups
                    .filter(|group| group.is_lost_by_one_failure())
                    .map(|group| group.name.clone()),
            );
        }
    }

    /// Whether `solver` need not run on a case of `task`.
    pub fn spare(&self, solver: &Solver, task: &Task) -> bool {
        let records = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(record) = records.get(&solver.name) else { return false };
        let is_settled = |demand: &Demand| match demand.need {
            Need::AnyOf(_) => record.met.contains(demand),
            Need::ScoreBetween(..) | Need::AcceptedShortOf(_) => true,
            Need::NeverAccepted | Need::Message(_) => false,
        };
        let is_lost = |group: &Group| {
            group.needs.iter().chain([&group.name]).any(|name| record.lost.contains(name))
        };
        let cannot_score = match &task.grouping {
            Some(grouping) => grouping.own().all(is_lost),
            None => matches!(task.worth, Worth::Unstated | Worth::PassFail),
        };
        record.time_outs >= TIME_OUTS
            && cannot_score
            && solver.claim.demands().iter().all(is_settled)
    }
}
