//! Tells when running a slow solver on another case could change neither its verdict nor its score.
//!
//! Usually only time-outs settle a solver. Other failures are quick, and how many cases catch a solver is
//! worth knowing.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, PoisonError};

use super::job::StopRule;
use crate::model::{Case, Demand, Group, Need, Problem, Solver, Verdict, Worth};

/// Two, so that it is known whether more than one case catches the solver.
const TIME_OUTS: usize = 2;

pub struct Settlements {
    /// How far each solver has got, by its name.
    solvers: Mutex<HashMap<String, Progress>>,
    settles_any_failure: bool,
}

#[derive(Default)]
struct Progress {
    has_failed: bool,
    time_outs: usize,
    met: Vec<Demand>,
    /// The groups in which nothing more can be earned.
    lost: HashSet<String>,
}

impl Settlements {
    /// `None` if every solver runs on every case.
    pub fn under(stop: StopRule) -> Option<Self> {
        let settles_any_failure = matches!(stop, StopRule::AfterEachFails(_));
        (settles_any_failure || stop == StopRule::WhenSettled)
            .then(|| Self { solvers: Mutex::default(), settles_any_failure })
    }

    /// The results must be noted in the order of the cases.
    pub fn note(&self, solver: &Solver, case: &Case<'_>, verdict: Verdict) {
        let mut solvers = self.solvers.lock().unwrap_or_else(PoisonError::into_inner);
        let progress = solvers.entry(solver.name.clone()).or_default();
        progress.has_failed |= verdict.is_failure();
        progress.time_outs += usize::from(verdict == Verdict::TimeLimit);
        for demand in solver.claim_on(case.path).demands() {
            let is_met = matches!(demand.need, Need::AnyOf(required) if required.contains(verdict));
            if is_met && !progress.met.contains(demand) {
                progress.met.push(demand.clone());
            }
        }
        if verdict.is_about_the_solver() && !matches!(verdict, Verdict::Accepted | Verdict::Partial)
        {
            let groups = case.extra.grouping.iter().flat_map(|grouping| grouping.own());
            let lost = groups.filter(|group| group.is_lost_by_one_failure());
            progress.lost.extend(lost.map(|group| group.name.clone()));
        }
    }

    /// Whether `solver` need not run on `case`.
    pub fn spare(&self, solver: &Solver, case: &Case<'_>, problem: &Problem) -> bool {
        let solvers = self.solvers.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(progress) = solvers.get(&solver.name) else { return false };
        if self.settles_any_failure {
            return progress.has_failed;
        }
        let is_settled = |demand: &Demand| match demand.need {
            Need::AnyOf(_) => progress.met.contains(demand),
            Need::Overall(_) | Need::ScoreBetween(..) | Need::AcceptedShortOf(_) => true,
            Need::NeverAccepted | Need::Message(_) => false,
        };
        let is_lost = |group: &Group| {
            group.needs.iter().chain([&group.name]).any(|name| progress.lost.contains(name))
        };
        let worth = case.extra.worth.unwrap_or(problem.worth);
        let cannot_score = match &case.extra.grouping {
            Some(grouping) => grouping.own().all(is_lost),
            None => matches!(worth, Worth::Unstated | Worth::PassFail),
        };
        let demands = solver.claim_on(case.path).demands();
        progress.time_outs >= TIME_OUTS && cannot_score && demands.iter().all(is_settled)
    }
}
