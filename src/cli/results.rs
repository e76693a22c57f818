//! How rows and the summary look on a terminal, during a run or from a saved report.

use std::collections::{BTreeMap, HashSet};

use console::{StyledObject, style};

use super::args::Verbosity;
use super::terminal::Terminal;
use crate::config::ReportTarget;
use crate::model::{Standing, Verdict};
use crate::report::tables::{self, Table};
use crate::report::{Headline, Row, Tallies};
use crate::text::{Alignment, Grid, show};

/// Further failures are only counted, unless `-v` is given.
const FAILURES_SHOWN: usize = 10;
/// With more outputs that nothing checks, they are left to the `.out` files.
const ANSWERS_SHOWN: usize = 10;

pub struct Results {
    verbosity: Verbosity,
    failures: usize,
    has_printed: bool,
    /// The first few.
    unchecked: Vec<Row>,
    /// For the matrix.
    rows: Vec<Row>,
    /// The problems and solvers whose failure to build has been shown.
    not_run: HashSet<(String, String)>,
}

impl Results {
    pub fn new(verbosity: Verbosity) -> Self {
        Self {
            verbosity,
            failures: 0,
            has_printed: false,
            unchecked: Vec::new(),
            rows: Vec::new(),
            not_run: HashSet::new(),
        }
    }

    /// The lines to print for a row, often none. `files` is a line on where to find out more.
    pub fn lines_for(&mut self, row: &Row, files: Option<String>) -> Vec<String> {
        let standing = row.standing();
        let is_about_the_build = standing == Standing::Failed && row.is_about_the_build();
        if is_about_the_build && !self.not_run.insert((row.problem.clone(), row.solver.clone())) {
            return Vec::new();
        }
        self.failures += usize::from(standing == Standing::Failed);
        let is_shown_failure = standing == Standing::Failed && self.failures <= FAILURES_SHOWN;
        if !self.verbosity.verbose && !is_shown_failure {
            return Vec::new();
        }
        self.has_printed = true;
        let label = if is_about_the_build { row.solver.clone() } else { row.label() };
        let title = format!("{} {label}", paint(format!("{:<7}", row.verdict), standing));
        let score = row.mark.filter(|_| row.verdict == Verdict::Partial || row.objective.is_some());
        let score = score.map(|mark| format!("score {}", tables::mark(mark)));
        if standing != Standing::Failed {
            let remark = (standing == Standing::Expected).then(|| "as expected".to_owned());
            let facts: Vec<_> =
                row.time().map(show::duration).into_iter().chain(score).chain(remark).collect();
            return vec![
                format!("{title}  {}", style(facts.join(", ")).dim()).trim_end().to_owned(),
            ];
        }
        let title = score.map_or(title.clone(), |score| format!("{title}  {score}"));
        let cause =
            row.explanation().into_iter().chain(files.map(|line| style(line).dim().to_string()));
        [title].into_iter().chain(cause.map(|line| format!("        {line}"))).collect()
    }

    pub fn would_show_failure(&self) -> bool {
        self.verbosity.verbose || self.failures < FAILURES_SHOWN
    }

    /// For failures whose lines were never printed after all.
    pub fn forget_failures(&mut self) {
        self.failures = 0;
        self.has_printed = false;
    }

    /// Keeps what the summary will show of a row.
    pub fn remember(&mut self, row: &Row) {
        if self.verbosity.verbose && !row.is_builtin() {
            self.rows.push(row.clone());
        }
        if row.standing() == Standing::Unchecked && self.unchecked.len() <= ANSWERS_SHOWN {
            self.unchecked.push(row.clone());
        }
    }

    /// Prints the summary, after any `output` that is shown whole. `notes` go under its last line,
    /// unless all is to be quiet.
    pub fn conclude(
        &self,
        output: Vec<String>,
        summary: &Tallies,
        notes: &[String],
        terminal: &mut Terminal,
    ) {
        let mut blocks = Vec::new();
        if self.failures > FAILURES_SHOWN && !self.verbosity.verbose {
            let more = show::grouped(self.failures - FAILURES_SHOWN);
            blocks.push(vec![format!("… and {more} more: the report and -v have every failure")]);
        }
        if !self.verbosity.quiet {
            blocks.push(if output.is_empty() { self.answers() } else { output });
            blocks.extend(self.matrices());
            blocks.push(table_lines(&tables::by_solver(summary)));
            blocks.extend(tables::by_group(summary).iter().map(table_lines));
        }
        let unmet = summary.unmet_expectations();
        let mut ending: Vec<_> = unmet
            .map(|sentence| format!("{} {sentence}", paint("Unmet:", Standing::Failed)))
            .collect();
        ending.extend(summary.disagreements.sentence());
        if !self.verbosity.quiet || !summary.passed() {
            ending.push(format!("{} {}", headline(summary.headline()), summary.counts()));
            ending.extend_from_slice(notes);
        }
        blocks.push(ending);
        for (index, block) in blocks.iter().filter(|block| !block.is_empty()).enumerate() {
            let gap = (index > 0 || self.has_printed).then_some("");
            terminal.lines(gap.into_iter().chain(block.iter().map(String::as_str)));
        }
    }

    /// Where only the user can tell whether a few outputs are right, they are shown.
    fn answers(&self) -> Vec<String> {
        if !(1..=ANSWERS_SHOWN).contains(&self.unchecked.len()) {
            return Vec::new();
        }
        let mut table = Grid::default();
        table.push(["not checked", "first line of its output"].map(|title| style(title).bold()));
        self.unchecked.iter().for_each(|row| table.push([&row.label(), &row.answer]));
        table.lines().collect()
    }

    /// For each problem with several solvers, a column for each and a line for each case.
    fn matrices(&self) -> Vec<Vec<String>> {
        let mut by_problem = BTreeMap::<_, Vec<_>>::new();
        self.rows.iter().for_each(|row| by_problem.entry(&row.problem).or_default().push(row));
        by_problem.into_iter().filter_map(|(problem, rows)| matrix(problem, &rows)).collect()
    }
}

fn matrix(problem: &str, rows: &[&Row]) -> Option<Vec<String>> {
    let mut columns = BTreeMap::new();
    let mut titles = vec![problem];
    for row in rows {
        columns.entry(&row.solver).or_insert_with(|| {
            titles.push(&row.solver);
            titles.len() - 1
        });
    }
    let mut table = Grid::default();
    table.push(titles.iter().map(|title| style(title).bold()));
    for of_case in rows.chunk_by(|a, b| a.case == b.case) {
        let mut cells = vec!["-".to_owned(); titles.len()];
        cells[0].clone_from(&of_case[0].case);
        for row in of_case {
            cells[columns[&row.solver]] = paint(row.verdict, row.standing()).to_string();
        }
        table.push(cells);
    }
    (columns.len() > 1).then(|| table.lines().collect())
}

pub fn table_lines(totals: &Table) -> Vec<String> {
    let columns = || totals.columns.iter();
    let side = |is_numeric| if is_numeric { Alignment::Right } else { Alignment::Left };
    let mut table = Grid::aligned(columns().map(|column| side(column.is_numeric())));
    if totals.height() > 0 {
        table.push(columns().map(|column| style(&column.title).bold()));
    }
    for index in 0..totals.height() {
        let cells = columns().map(|column| &column.cells[index]);
        table.push(
            cells.map(|cell| cell.standing.map_or(style(&cell.text), |s| paint(&cell.text, s))),
        );
    }
    table.lines().collect()
}

pub fn headline(headline: Headline) -> StyledObject<String> {
    paint(format!("{headline}."), headline.standing())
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
