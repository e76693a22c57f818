//! Makes rows of the workers' results, and puts them back in the order of the cases.
//!
//! Other jobs may have run ahead of what one job would have done. Such work is dropped here, so the
//! rows are the same at any number of jobs.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::Observer;
use super::plan::Place;
use super::run::{Run, Work};
use super::worker::{CaseResult, SolverResult};
use crate::error::Result;
use crate::fs::Digest;
use crate::model::{Objective, Outcome, Ruling, Standing, Verdict};
use crate::report::{Extent, Judged, ReportFiles, Row, Scope, Tallies};
use crate::store::BestScores;

pub struct Collector<'a> {
    run: &'a Run<'a>,
    scope: Arc<Scope>,
    summary: Tallies,
    files: ReportFiles,
    records: BestScores,
    work: Work,
    /// `--fail-fast` has seen a failure.
    pub has_given_up: bool,
    /// The rows of cases that ran before their turn.
    early: BTreeMap<usize, Vec<Row>>,
    /// The case whose rows the report needs next.
    next: usize,
}

impl<'a> Collector<'a> {
    pub fn new(run: &'a Run<'a>, scope: Arc<Scope>, files: ReportFiles) -> Result<Self> {
        let has_all_rows = run.plan.count(Place::OtherShard) == 0;
        Ok(Self {
            run,
            scope,
            summary: Tallies::new(if has_all_rows { Extent::AllRows } else { Extent::SomeRows }),
            files,
            records: BestScores::open(run.output.path())?,
            work: Work::default(),
            has_given_up: false,
            early: BTreeMap::new(),
            next: 0,
        })
    }

    pub fn collect(
        &mut self,
        index: usize,
        result: Result<CaseResult>,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        let mut rows = Some(self.rows_of(index, result?, observer)?);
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

    pub fn finish(self) -> Result<(Tallies, Work)> {
        self.files.finish(&self.summary)?;
        Ok((self.summary, self.work))
    }

    fn rows_of(
        &mut self,
        index: usize,
        result: CaseResult,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Row>> {
        let Run { settings, plan, settlements, .. } = self.run;
        let case = plan.source.case(index);
        let is_late = self.has_given_up;
        let task = &plan.source.tasks()[if is_late { case.task } else { result.task }];
        let mut rows = Vec::with_capacity(result.results.len());
        let rows_run = self.work.rows_run;
        for (solver, result) in task.solvers.iter().zip(result.results) {
            let is_new = !matches!(result, SolverResult::Carried(_));
            // A result that is known to break the solver's claim is never left out.
            let breaks_claim = |outcome: &Outcome| {
                let verdict = outcome.clone().held_to(task.limits).verdict();
                Standing::of(verdict, solver.claim.permitted, settings.policy) == Standing::Failed
            };
            let is_spared = settlements.as_ref().is_some_and(|all| all.spare(solver, task))
                && !matches!(&result, SolverResult::Carried(outcome) if breaks_claim(outcome));
            let outcome = match result {
                SolverResult::Absent => continue,
                _ if is_spared => Outcome::new(Ruling::NotNeeded),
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
                    self.work.rows_run += usize::from(outcome.verdict() != Verdict::Skipped);
                    outcome
                }
            };
            let outcome =
                if solver.allowance.is_some() { outcome.held_to(task.limits) } else { outcome };
            settlements.iter().for_each(|all| all.note(solver, task, outcome.verdict()));
            let judged = Judged { case, task, solver, outcome: &outcome };
            let row = Row::of(&judged, settings.policy, &self.scope);
            if is_new {
                observer.judged(&judged, &row);
                self.has_given_up |=
                    settings.selection.fail_fast && row.standing() == Standing::Failed;
            }
            rows.push(row);
        }
        self.work.cases_run += usize::from(self.work.rows_run > rows_run);
        if let Some(identity) = result.identity {
            observer.opened(case.name, identity);
            if let Some(objective) = rows.first().and_then(|row| row.objective) {
                self.compare_with_record(identity, objective, &mut rows)?;
            }
        }
        Ok(rows)
    }

    fn compare_with_record(
        &mut self,
        case: Digest,
        objective: Objective,
        rows: &mut [Row],
    ) -> Result<()> {
        let valid =
            rows.iter().filter(|row| row.verdict == Verdict::Accepted).filter_map(|row| row.mark);
        let now = valid.map(|mark| mark.score).reduce(|a, b| objective.better(a, b));
        let earlier = self.records.earlier(case);
        let best = now.into_iter().chain(earlier).reduce(|a, b| objective.better(a, b));
        if earlier.is_some() && rows.iter().any(|row| row.verdict.is_about_the_solver()) {
            let counts = self.work.records.get_or_insert_default();
            *match (now == best).cmp(&(earlier == best)) {
                Ordering::Greater => &mut counts.better,
                Ordering::Equal => &mut counts.same,
                Ordering::Less => &mut counts.worse,
            } += 1;
        }
        rows.iter_mut().for_each(|row| row.best = best);
        best.filter(|_| best != earlier).map_or(Ok(()), |best| self.records.add(case, best))
    }
}
