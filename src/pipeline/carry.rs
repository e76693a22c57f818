//! `--failed`: which rows of the last report still stand, so that their cases need not run.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::config::Settings;
use crate::error::Result;
use crate::outcome::{Row, Standing};
use crate::plan::Plan;
use crate::report;
use crate::run::Judged;
use crate::text::natural;

#[derive(Default)]
pub struct Carried {
    /// In report order, each with its solver's index.
    rows: VecDeque<(Row, usize)>,
    pub dropped: usize,
    /// Whether there is a row for everything that `--filter` or `--shard` leaves out.
    pub fills_the_gaps: bool,
}

impl Carried {
    /// Reads the last report, and strikes from `plan` what it settles.
    pub fn take(settings: &Settings, plan: &mut Plan) -> Result<Self> {
        let report = settings.reports.iter().map(|report| &report.path).take(1);
        let old = report::read_and_merge(&report.filter(|path| path.exists()).collect::<Vec<_>>())?;
        let mut old: HashMap<_, _> =
            old.into_iter().map(|row| ((row.case.clone(), row.solver.clone()), row)).collect();

        let mut found = Vec::new();
        let mut fills_the_gaps = !plan.left_out.is_empty();
        let selected = plan.cases.iter().map(|case| (case, true));
        for (case, is_selected) in selected.chain(plan.left_out.iter().map(|case| (case, false))) {
            for (index, solver) in plan.solvers(case, settings) {
                match old.remove(&(plan.input(case).name().to_owned(), solver.name.clone())) {
                    Some(row) => found.push((
                        *case,
                        index,
                        is_selected,
                        Row { expect: solver.expect, ..row },
                    )),
                    None => fills_the_gaps &= is_selected,
                }
            }
        }

        // A solver whose `expect` was never met has failed as a whole.
        let meeting = found.iter().filter(|(.., row)| row.expect.contains(row.verdict));
        let met: HashSet<_> = meeting.map(|&(case, index, ..)| (case.problem, index)).collect();
        let was_complete = found.iter().all(|(.., row)| row.standing(false) != Standing::Skipped);
        found.retain(|(case, index, is_selected, row)| {
            let problem = settings.problem(case.problem);
            let is_unmet =
                was_complete && !row.expect.is_empty() && !met.contains(&(case.problem, *index));
            let is_same_problem = problem.is_auto() || problem.name == row.problem;
            let is_settled = row.standing(settings.require_expected) > Standing::Skipped;
            let limit = if problem.runs_commands() {
                Some(problem.limits.time)
            } else {
                problem.builtin_time_limit
            };
            let is_now_too_slow = limit != row.time_limit
                && limit.is_some_and(|limit| row.cpu.or(row.wall) > Some(limit));
            !is_selected || (is_settled && is_same_problem && !is_unmet && !is_now_too_slow)
        });

        plan.mark_done(
            &found.iter().map(|&(case, index, ..)| (case, index)).collect::<Vec<_>>(),
            settings,
        );
        let mut rows: Vec<_> = found.into_iter().map(|(_, index, _, row)| (row, index)).collect();
        rows.sort_by(|(a, _), (b, _)| natural::compare(&a.case, &b.case));
        Ok(Self { rows: rows.into(), dropped: old.len(), fills_the_gaps })
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// The next row, if it belongs before `fresh` in the report. All belong before `None`.
    pub fn next_before(&mut self, fresh: Option<&Judged>) -> Option<Row> {
        let comes_first = |(row, solver): &mut (Row, usize)| {
            fresh.is_none_or(|fresh| {
                natural::compare(&row.case, &fresh.row.case)
                    .then((*solver).cmp(&fresh.solver))
                    .is_lt()
            })
        };
        self.rows.pop_front_if(comes_first).map(|(row, _)| row)
    }
}
