//! Counts and totals, gathered row by row so that the rows need not be kept.

use std::time::Duration;

use crate::outcome::{Expect, Row, Standing, Verdict};
use crate::text::show;

pub struct Summary {
    /// In order of first appearance.
    pub groups: Vec<Group>,
    pub cases: usize,
    pub require_expected: bool,
    /// Whether the rows cover every case, so that an `expect` can be found unmet.
    pub is_complete: bool,
    last_case: String,
    last_group: usize,
}

/// What one solver did on one problem.
#[derive(Default)]
pub struct Group {
    pub problem: String,
    pub solver: String,
    pub expect: Expect,
    counts: [usize; Verdict::ALL.len()],
    pub failed: usize,
    /// `None` if nothing was timed.
    pub total_time: Option<Duration>,
    pub slowest: Option<(Duration, String)>,
    pub peak_memory_kib: Option<u64>,
}

impl Group {
    pub fn count(&self, verdict: Verdict) -> usize {
        self.counts[verdict as usize]
    }

    pub fn rows(&self) -> usize {
        self.counts.iter().sum()
    }

    pub fn holds(&self, row: &Row) -> bool {
        self.problem == row.problem && self.solver == row.solver
    }
}

impl Summary {
    pub fn new(require_expected: bool, is_complete: bool) -> Self {
        let last_case = String::new();
        Self {
            groups: Vec::new(),
            cases: 0,
            require_expected,
            is_complete,
            last_case,
            last_group: 0,
        }
    }

    /// Rows must come in case order.
    pub fn add(&mut self, row: &Row) {
        if self.cases == 0 || self.last_case != row.case {
            self.cases += 1;
            self.last_case.clone_from(&row.case);
        }
        self.last_group = self.group_of(row).unwrap_or_else(|| {
            let problem = row.problem.clone();
            let solver = row.solver.clone();
            self.groups.push(Group { problem, solver, expect: row.expect, ..Group::default() });
            self.groups.len() - 1
        });
        let group = &mut self.groups[self.last_group];
        group.counts[row.verdict as usize] += 1;
        group.failed += usize::from(row.standing(self.require_expected) == Standing::Failed);
        group.peak_memory_kib = group.peak_memory_kib.max(row.memory_kib);
        if let Some(time) = row.time() {
            group.total_time = Some(time.saturating_add(group.total_time.unwrap_or_default()));
            if group.slowest.as_ref().is_none_or(|(slowest, _)| time > *slowest) {
                group.slowest = Some((time, row.case.clone()));
            }
        }
    }

    /// The index of a row's group. It is usually the last row's or the next, so those come first.
    pub fn group_of(&self, row: &Row) -> Option<usize> {
        (self.last_group..self.groups.len())
            .chain(0..self.last_group)
            .find(|&i| self.groups[i].holds(row))
    }

    pub fn standing(&self, row: &Row) -> Standing {
        row.standing(self.require_expected)
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.groups.iter().map(|group| group.count(verdict)).sum()
    }

    pub fn rows(&self) -> usize {
        self.groups.iter().map(Group::rows).sum()
    }

    pub fn failed(&self) -> usize {
        self.groups.iter().map(|group| group.failed).sum()
    }

    /// The verdicts that occur.
    pub fn verdicts(&self) -> Vec<Verdict> {
        Verdict::ALL.into_iter().filter(|&verdict| self.count(verdict) > 0).collect()
    }

    /// Whether a solver never got any verdict that it was meant to.
    pub fn is_unmet(&self, group: &Group) -> bool {
        self.is_complete
            && !group.expect.is_empty()
            && group.count(Verdict::Skipped) == 0
            && group.expect.verdicts().all(|verdict| group.count(verdict) == 0)
    }

    /// A sentence on a solver's unmet expectation, if it has one.
    pub fn unmet(&self, group: &Group) -> Option<String> {
        self.is_unmet(group).then(|| {
            let Group { solver, problem, expect, .. } = group;
            format!(
                "{solver} should get {} on some {problem} case, but never does",
                expect.joined(" or ")
            )
        })
    }

    pub fn unmet_expectations(&self) -> impl Iterator<Item = String> {
        self.groups.iter().filter_map(|group| self.unmet(group))
    }

    pub fn passed(&self) -> bool {
        self.failed() + self.count(Verdict::Skipped) + self.unmet_expectations().count() == 0
    }

    /// `Passed`, `Failed`, or `Incomplete` if the only fault is that the run was cut short.
    pub fn result(&self) -> &'static str {
        match self.failed() + self.unmet_expectations().count() {
            0 if self.passed() => "Passed",
            0 => "Incomplete",
            _ => "Failed",
        }
    }

    /// `30 cases`, or `30 cases, 90 results` with several solvers.
    pub fn extent(&self) -> String {
        let cases = show::counted(self.cases, "case");
        if self.rows() == self.cases {
            cases
        } else {
            format!("{cases}, {}", show::counted(self.rows(), "result"))
        }
    }

    /// `30 cases: 28 AC, 2 WA`.
    pub fn headline(&self) -> String {
        let tally = |verdict: Verdict| {
            let expecting = self.groups.iter().filter(|group| group.expect.contains(verdict));
            let count = show::grouped(self.count(verdict));
            match expecting.map(|group| group.count(verdict)).sum() {
                expected @ 1.. if verdict != Verdict::Accepted => {
                    format!("{count} {verdict} ({} expected)", show::grouped(expected))
                }
                _ => format!("{count} {verdict}"),
            }
        };
        let counts: Vec<_> = self.verdicts().into_iter().map(tally).collect();
        if counts.is_empty() {
            self.extent()
        } else {
            format!("{}: {}", self.extent(), counts.join(", "))
        }
    }

    /// The table by problem and solver that every format shows.
    pub fn table(&self) -> SummaryTable {
        let groups = || self.groups.iter();
        let mut columns = Vec::new();
        let mut add = |title: &str, is_numeric, cell: &dyn Fn(&Group) -> Option<String>| {
            let cells: Vec<_> = groups().map(cell).collect();
            if cells.iter().any(Option::is_some) {
                let cells = cells.into_iter().map(|cell| cell.unwrap_or("-".to_owned())).collect();
                columns.push(Column { title: title.to_owned(), is_numeric, cells });
            }
        };
        let has_commands = groups().any(|group| group.solver != crate::config::Solver::BUILTIN);
        add("problem", false, &|group| Some(group.problem.clone()));
        add("solver", false, &|group| has_commands.then(|| group.solver.clone()));
        add("cases", true, &|group| Some(show::grouped(group.rows())));
        for verdict in Verdict::ALL {
            add(verdict.code(), true, &|group| {
                Some(group.count(verdict)).filter(|&n| n > 0).map(show::grouped)
            });
        }
        add("expect", false, &|group| {
            Some(group.expect.joined(" ")).filter(|codes| !codes.is_empty())
        });
        add("memory", true, &|group| {
            group.peak_memory_kib.map(|kib| show::size(kib.saturating_mul(1024)))
        });
        add("total", true, &|group| group.total_time.map(show::duration));
        add("slowest", true, &|group| {
            group.slowest.as_ref().map(|&(time, _)| show::duration(time))
        });
        add("slowest case", false, &|group| group.slowest.as_ref().map(|(_, case)| case.clone()));
        SummaryTable { columns, height: self.groups.len() }
    }
}

/// Only the columns that have something to say.
pub struct SummaryTable {
    pub columns: Vec<Column>,
    pub height: usize,
}

pub struct Column {
    pub title: String,
    pub is_numeric: bool,
    pub cells: Vec<String>,
}
