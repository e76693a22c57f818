//! `--failed`: which rows of the last report still stand, so that their cases need not run.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::config::{ProblemId, Settings};
use crate::error::Result;
use crate::outcome::{Row, Standing};
use crate::report;
use crate::run::Judged;
use crate::source::folder::{Case, Plan};
use crate::text::natural;

#[derive(Default)]
pub struct Carried {
    /// In report order.
    rows: VecDeque<Earlier>,
    pub dropped: usize,
    /// Whether there is a row for everything that `--filter` or `--shard` leaves out.
    pub fills_the_gaps: bool,
}

/// A row of the last report whose case and solver still exist.
struct Earlier {
    case: Case,
    solver: usize,
    /// False if `--filter` or `--shard` leaves the case out.
    is_selected: bool,
    row: Row,
}

impl Carried {
    /// Reads the last report, and strikes from `plan` what it settles.
    pub fn take(settings: &Settings, plan: &mut Plan) -> Result<Self> {
        let report = settings.reports.first().map(|report| &report.path);
        let old = report::read_and_merge(report.filter(|path| path.exists()).as_slice())?;
        let mut old: HashMap<_, _> =
            old.into_iter().map(|row| ((row.case.clone(), row.solver.clone()), row)).collect();

        let mut found = Vec::new();
        let mut fills_the_gaps = !plan.left_out.is_empty();
        for (cases, is_selected) in [(&plan.cases, true), (&plan.left_out, false)] {
            for &case in cases {
                for (index, solver) in plan.solvers(&case, settings) {
                    let key = (plan.input(&case).name().to_owned(), solver.name.clone());
                    let row = old.remove(&key).map(|row| Row { expect: solver.expect, ..row });
                    fills_the_gaps &= is_selected || row.is_some();
                    found.extend(row.map(|row| Earlier { case, solver: index, is_selected, row }));
                }
            }
        }

        let unmet = unmet_solvers(&found);
        found.retain(|earlier| {
            !earlier.is_selected
                || (earlier.is_settled(settings) && !unmet.contains(&earlier.solver_id()))
        });
        plan.mark_done(found.iter().map(|earlier| (earlier.case, earlier.solver)), settings);
        found.sort_by(|a, b| natural::compare(&a.row.case, &b.row.case));
        Ok(Self { rows: found.into(), dropped: old.len(), fills_the_gaps })
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// The next row, if it belongs before `fresh` in the report. All belong before `None`.
    pub fn next_before(&mut self, fresh: Option<&Judged>) -> Option<Row> {
        let comes_first = |earlier: &mut Earlier| {
            fresh.is_none_or(|fresh| {
                natural::compare(&earlier.row.case, &fresh.row.case)
                    .then(earlier.solver.cmp(&fresh.solver))
                    .is_lt()
            })
        };
        self.rows.pop_front_if(comes_first).map(|earlier| earlier.row)
    }
}

impl Earlier {
    fn solver_id(&self) -> (ProblemId, usize) {
        (self.case.problem, self.solver)
    }

    /// Whether the row passed, and still would under today's settings.
    fn is_settled(&self, settings: &Settings) -> bool {
        let row = &self.row;
        let problem = settings.problem(self.case.problem);
        let is_same_problem = problem.is_auto() || problem.name == row.problem;
        let limit = if problem.runs_commands() {
            Some(problem.limits.time)
        } else {
            problem.builtin_time_limit
        };
        let is_now_too_slow =
            limit != row.time_limit && limit.is_some_and(|limit| row.is_over(limit));
        row.standing(settings.require_expected) > Standing::Skipped
            && is_same_problem
            && !is_now_too_slow
    }
}

/// The solvers whose `expect` was never met. Each has failed as a whole, though no row of it did.
fn unmet_solvers(found: &[Earlier]) -> HashSet<(ProblemId, usize)> {
    if found.iter().any(|earlier| earlier.row.standing(false) == Standing::Skipped) {
        // A case that was not reached may yet meet it.
        return HashSet::new();
    }
    let solvers_with = |test: fn(&Row) -> bool| -> HashSet<_> {
        found.iter().filter(|earlier| test(&earlier.row)).map(Earlier::solver_id).collect()
    };
    let expecting = solvers_with(|row| !row.expect.is_empty());
    &expecting - &solvers_with(|row| row.expect.contains(row.verdict))
}
