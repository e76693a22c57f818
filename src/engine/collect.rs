//! Makes records and rows of the workers' results, and puts the rows back in the order of the cases.
//!
//! With several workers, some run ahead of what one worker would have done. Such work is dropped
//! here, so the rows are the same at any number of workers.

use std::cmp::Ordering;
use std::sync::Arc;
use std::time::Instant;

use rustc_hash::FxHashMap;

use super::graders::Graders;
use super::job::{Job, StopRule};
use super::worker::{CaseResult, Shared};
use crate::error::Result;
use crate::fs::Digest;
use crate::model::{
    Bound, Objective, Origin, Outcome, PassPolicy, Record, Ruling, Standing, Verdict,
};
use crate::report::{Event, Events, Row, Scope};
use crate::store::BestScores;

/// How much a job has done, and how much it has saved.
#[derive(Default)]
pub struct Work {
    pub cases_run: usize,
    pub rows_rechecked: usize,
    pub rows_carried: usize,
    /// How many cases got a better, a worse and the same score as their best one so far.
    pub against_best: Option<[usize; 3]>,
    /// What the job's rows say that it covered.
    pub scope: Arc<Scope>,
}

pub struct Collector<'a> {
    shared: &'a Shared<'a>,
    graders: Graders<'a>,
    policy: PassPolicy,
    best_scores: Option<BestScores>,
    pub work: Work,
    failures: usize,
    /// The job's stop rule has been met.
    pub has_seen_enough: bool,
    /// The indices of the cases whose rows have yet to be reported, the next one last.
    unreported: Vec<u32>,
    /// The rows of cases that ran before their turn.
    early: FxHashMap<usize, Vec<Row>>,
}

impl<'a> Collector<'a> {
    /// `indices` are those of the cases that will come, in the order of the cases.
    pub fn new(
        shared: &'a Shared<'a>,
        graders: Graders<'a>,
        mut indices: Vec<u32>,
        scope: Scope,
        policy: PassPolicy,
    ) -> Result<Self> {
        let best_scores =
            shared.store.map(|store| BestScores::open(store.output.path())).transpose()?;
        let work = Work { scope: scope.into(), ..Work::default() };
        indices.reverse();
        Ok(Self {
            shared,
            graders,
            policy,
            best_scores,
            work,
            failures: 0,
            has_seen_enough: false,
            unreported: indices,
            early: FxHashMap::default(),
        })
    }

    pub fn add(&mut self, index: usize, result: CaseResult, events: &mut Events<'_>) -> Result<()> {
        let mut rows = Some(self.rows_of(index, result, events)?);
        while let Some(next) = self.unreported.last().map(|&next| next as usize)
            && let Some(mut ready) =
                if next == index { rows.take() } else { self.early.remove(&next) }
        {
            self.graders.complete(next, &mut ready);
            ready.iter().try_for_each(|row| events(Event::Reported(row)))?;
            self.unreported.pop();
        }
        self.early.extend(rows.map(|rows| (index, rows)));
        let Job { stop, plan, .. } = self.shared.job;
        let most = match stop {
            StopRule::AfterFailures(most, _) => most,
            StopRule::AfterEachFails(_) => plan.set.solvers[0].len(),
            StopRule::Never | StopRule::WhenSettled => usize::MAX,
        };
        self.has_seen_enough = self.failures >= most
            || stop.deadline().is_some_and(|deadline| Instant::now() >= deadline);
        Ok(())
    }

    fn rows_of(
        &mut self,
        index: usize,
        result: CaseResult,
        events: &mut Events<'_>,
    ) -> Result<Vec<Row>> {
        let Shared { job, settlements, .. } = self.shared;
        let case = job.plan.case(index);
        let position = if self.has_seen_enough { case.problem } else { result.problem };
        let problem = &job.plan.set.problems[position];
        let mut rows = Vec::with_capacity(result.results.len());
        let mut has_run = false;
        for (solver, judged) in job.plan.set.solvers[position].iter().zip(result.results) {
            let Some((mut origin, mut outcome)) = judged else { continue };
            let claim = solver.claim_on(case.path);
            if claim.bound != Bound::Neither {
                outcome = outcome.held_to(problem.limits_on(case.extra, solver));
            }
            let fails = |outcome: &Outcome| {
                Standing::of(outcome.verdict(), claim.permitted, self.policy) == Standing::Failed
            };
            // A result that is known to break the solver's claim is never left out.
            if settlements.as_ref().is_some_and(|all| all.spare(solver, &case, problem))
                && !(origin == Origin::Carried && fails(&outcome))
            {
                (origin, outcome) = (Origin::Judged, Outcome::new(Ruling::NotNeeded));
            } else if self.has_seen_enough && origin != Origin::Carried {
                (origin, outcome) = (Origin::Judged, Outcome::new(Ruling::NotReached));
            }
            match origin {
                Origin::Judged => has_run |= outcome.verdict() != Verdict::Skipped,
                Origin::Rechecked => self.work.rows_rechecked += 1,
                Origin::Carried => self.work.rows_carried += 1,
            }
            self.failures += usize::from(origin != Origin::Carried && fails(&outcome));
            settlements.iter().for_each(|all| all.note(solver, &case, outcome.verdict()));
            let (identity, content) = (result.identity, result.content.as_ref());
            let (outcome, made) = (&outcome, result.made.as_deref());
            let record = Record { case, problem, solver, outcome, origin, identity, content, made };
            let row = Row::of(&record, index, self.policy, &self.work.scope);
            events(Event::Judged(&record, &row))?;
            rows.push(row);
        }
        self.work.cases_run += usize::from(has_run);
        if let Some((identity, objective)) =
            result.identity.zip(rows.first().and_then(|row| row.objective))
        {
            self.note_best(identity, objective, &mut rows)?;
        }
        Ok(rows)
    }

    fn note_best(&mut self, case: Digest, objective: Objective, rows: &mut [Row]) -> Result<()> {
        let Some(stored) = &mut self.best_scores else { return Ok(()) };
        let valid =
            rows.iter().filter(|row| row.verdict == Verdict::Accepted).filter_map(|row| row.mark);
        let now = valid.map(|mark| mark.score).reduce(|a, b| objective.better(a, b));
        let earlier = stored.earlier.get(&case).copied();
        let best = now.into_iter().chain(earlier).reduce(|a, b| objective.better(a, b));
        if earlier.is_some() && rows.iter().any(|row| row.verdict.is_about_the_solver()) {
            let [better, worse, same] = self.work.against_best.get_or_insert_default();
            *match (now == best).cmp(&(earlier == best)) {
                Ordering::Greater => better,
                Ordering::Less => worse,
                Ordering::Equal => same,
            } += 1;
        }
        rows.iter_mut().for_each(|row| row.best = best);
        match best {
            Some(best) if Some(best) != earlier => stored.add(case, best),
            _ => Ok(()),
        }
    }
}
