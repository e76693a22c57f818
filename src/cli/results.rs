//! How rows and the summary look on a terminal, during a run or from a saved report.

use console::{StyledObject, style};

use super::args::Verbosity;
use super::terminal::Terminal;
use crate::config::{ReportTarget, Solver};
use crate::outcome::{Row, Standing, Verdict};
use crate::report::Summary;
use crate::text::{Alignment, Table, show};

/// Further failures are only counted, unless `-v` is given.
const FAILURES_SHOWN: usize = 10;

pub struct Results {
    verbosity: Verbosity,
    require_expected: bool,
    failures: usize,
    has_printed: bool,
    /// For the matrix.
    rows: Vec<Row>,
}

impl Results {
    pub fn new(verbosity: Verbosity, require_expected: bool) -> Self {
        Self { verbosity, require_expected, failures: 0, has_printed: false, rows: Vec::new() }
    }

    /// The lines to print for a row, often none. `details` stand in for its message.
    pub fn lines_for(&mut self, row: &Row, details: &[String]) -> Vec<String> {
        let standing = row.standing(self.require_expected);
        self.failures += usize::from(standing == Standing::Failed);
        let is_shown_failure = standing == Standing::Failed && self.failures <= FAILURES_SHOWN;
        if !self.verbosity.verbose && !is_shown_failure {
            return Vec::new();
        }
        self.has_printed = true;
        let title = format!("{} {}", paint(format!("{:<7}", row.verdict), standing), label(row));
        if standing != Standing::Failed {
            let remark = (standing == Standing::Expected).then(|| "as expected".to_owned());
            let facts: Vec<_> = row.time().map(show::duration).into_iter().chain(remark).collect();
            return vec![
                format!("{title}  {}", style(facts.join(", ")).dim()).trim_end().to_owned(),
            ];
        }
        let cause = if details.is_empty() { std::slice::from_ref(&row.message) } else { details };
        [title].into_iter().chain(cause.iter().map(|line| format!("        {line}"))).collect()
    }

    /// Keeps what the matrix needs.
    pub fn remember(&mut self, row: &Row) {
        if self.verbosity.verbose && row.solver != Solver::BUILTIN {
            self.rows.push(row.clone());
        }
    }

    /// Prints the summary. `notes` go under its last line, unless all is to be quiet.
    pub fn conclude(&self, summary: &Summary, notes: &[String], terminal: &mut Terminal) {
        let mut blocks = Vec::new();
        if self.failures > FAILURES_SHOWN && !self.verbosity.verbose {
            let more = show::grouped(self.failures - FAILURES_SHOWN);
            blocks.push(vec![format!("… and {more} more: the report and -v have every failure")]);
        }
        if !self.verbosity.quiet {
            blocks.extend(self.matrices(summary));
            blocks.push(totals(summary));
        }
        let unmet = summary.unmet_expectations();
        let mut ending: Vec<_> =
            unmet.map(|s| format!("{} {s}", paint("Unmet:", Standing::Failed))).collect();
        if !self.verbosity.quiet || !summary.passed() {
            let standing = if summary.passed() { Standing::Passed } else { Standing::Failed };
            ending.push(format!(
                "{} {}",
                paint(format!("{}.", summary.result()), standing),
                summary.headline()
            ));
            ending.extend_from_slice(notes);
        }
        blocks.push(ending);
        for (index, block) in blocks.iter().filter(|block| !block.is_empty()).enumerate() {
            let gap = (index > 0 || self.has_printed).then_some("");
            terminal.lines(gap.into_iter().chain(block.iter().map(String::as_str)));
        }
    }

    /// For each problem with several solvers, a column for each and a line for each case.
    fn matrices(&self, summary: &Summary) -> Vec<Vec<String>> {
        let mut problems: Vec<_> = summary.groups.iter().map(|group| &group.problem).collect();
        problems.sort();
        problems.dedup();
        let matrix = |problem: &String| {
            let groups = summary.groups.iter().filter(|group| group.problem == *problem);
            let solvers: Vec<_> = groups.map(|group| &group.solver).collect();
            let mut table = Table::default();
            table.push([problem].iter().chain(&solvers).map(|title| style(title).bold()));
            let cases = self.rows.chunk_by(|a, b| a.case == b.case);
            for rows in cases.filter(|rows| rows[0].problem == *problem) {
                let cell = |solver: &&String| match rows.iter().find(|row| row.solver == **solver) {
                    Some(row) => paint(row.verdict, summary.standing(row)).to_string(),
                    None => "-".to_owned(),
                };
                table.push([rows[0].case.clone()].into_iter().chain(solvers.iter().map(cell)));
            }
            (solvers.len() > 1 && !self.rows.is_empty()).then(|| table.lines().collect())
        };
        problems.into_iter().filter_map(matrix).collect()
    }
}

fn totals(summary: &Summary) -> Vec<String> {
    let totals = summary.table();
    if totals.height == 0 {
        return Vec::new();
    }
    let columns = || totals.columns.iter();
    let mut table = Table::aligned(
        columns().map(|c| if c.is_numeric { Alignment::Right } else { Alignment::Left }),
    );
    table.push(columns().map(|column| style(&column.title).bold()));
    for (index, group) in summary.groups.iter().enumerate() {
        table.push(columns().map(|column| {
            let cell = &column.cells[index];
            match Verdict::from_code(&column.title).filter(|&verdict| group.count(verdict) > 0) {
                Some(verdict) => {
                    paint(cell, Standing::of(verdict, group.expect, summary.require_expected))
                }
                None => style(cell),
            }
        }));
    }
    table.lines().collect()
}

/// `3.in [mine]`, or only the case for the built-in solver.
pub fn label(row: &Row) -> String {
    match row.solver.as_str() {
        Solver::BUILTIN => row.case.clone(),
        solver => format!("{} [{solver}]", row.case),
    }
}

pub fn report_notes(reports: &[ReportTarget]) -> Vec<String> {
    reports.iter().map(|report| format!("Report: {}", show::path(&report.path))).collect()
}

pub fn paint<T>(text: T, standing: Standing) -> StyledObject<T> {
    match standing {
        Standing::Passed => style(text).green(),
        Standing::Failed => style(text).red().bold(),
        Standing::Expected => style(text).cyan(),
        Standing::Unchecked => style(text).yellow(),
        Standing::Skipped => style(text).dim(),
    }
}
