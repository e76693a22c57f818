//! How single results look on a terminal, during a command or from a saved report.

use std::collections::{BTreeMap, HashSet};

use console::style;

use super::args::Verbosity;
use super::draw::{self, grid, paint, titled};
use super::exit::Exit;
use super::terminal::Terminal;
use crate::error::Result;
use crate::model::{Command, Standing, Verdict};
use crate::report::{Row, Stage, Summary, tables};
use crate::text::show;

/// Further failures are only counted, unless `-v` is given.
const FAILURES_SHOWN: usize = 10;
/// With more outputs that nothing checks, they are left to the `.out` files.
const ANSWERS_SHOWN: usize = 10;

#[derive(Default)]
pub struct Results {
    command: Command,
    verbosity: Verbosity,
    failures: usize,
    has_printed: bool,
    /// The first few results that nothing has checked.
    unchecked: Vec<Row>,
    /// For the matrix.
    rows: Vec<Row>,
    /// The problems and solvers of which no further failure is shown.
    shown_once: HashSet<(String, String)>,
}

impl Results {
    pub fn new(command: Command, verbosity: Verbosity) -> Self {
        Self { command, verbosity, ..Self::default() }
    }

    /// The lines to print for a row, often none. `files` gives the lines on where to find out more.
    pub fn lines_for(&mut self, row: &Row, files: &dyn Fn() -> Vec<String>) -> Vec<String> {
        let has_failed = row.standing() == Standing::Failed;
        let mut is_first_failure =
            || has_failed && self.shown_once.insert((row.problem.clone(), row.solver.clone()));
        let lines = match self.command {
            // The summary of these has the rest, so one line shows that a solver has begun to fail.
            Command::Verify | Command::Grade if !self.verbosity.quiet && is_first_failure() => {
                vec![format!("{}  {}", title(row), style(show::shortened(&row.message, 60)).dim())]
            }
            Command::Run if !has_failed && self.verbosity.verbose => vec![passing_line(row)],
            Command::Run if has_failed && (row.stage != Stage::Build || is_first_failure()) => {
                self.failures += 1;
                if self.failures > FAILURES_SHOWN && !self.verbosity.verbose {
                    return Vec::new();
                }
                let title =
                    [title(row)].into_iter().chain(score(row)).collect::<Vec<_>>().join("  ");
                let files = files().into_iter().map(|line| style(line).dim().to_string());
                titled(title, &[row.explanation(), Vec::from_iter(files)].concat())
            }
            _ => return Vec::new(),
        };
        self.has_printed = true;
        lines
    }

    /// The lines for a failure that the summary will show again, with a smaller input if there is one.
    pub fn found(&mut self, row: &Row) -> Vec<String> {
        self.has_printed = true;
        titled(title(row), &row.explanation())
    }

    /// For failures whose lines were never printed after all.
    pub fn forget_failures(&mut self) {
        self.failures = 0;
        self.has_printed = false;
    }

    /// Keeps what the end of a run will show of a row.
    pub fn remember(&mut self, row: &Row) {
        if self.command != Command::Run || self.verbosity.quiet {
            return;
        }
        if self.verbosity.verbose && !row.is_builtin() {
            self.rows.push(row.clone());
        }
        if row.standing() == Standing::Unchecked && self.unchecked.len() <= ANSWERS_SHOWN {
            self.unchecked.push(row.clone());
        }
    }

    /// Prints the summary, after any `output` that is shown whole.
    pub fn conclude(
        &self,
        output: Vec<String>,
        summary: &Summary,
        terminal: &mut Terminal,
    ) -> Result<Exit> {
        let mut blocks = Vec::new();
        if self.failures > FAILURES_SHOWN && !self.verbosity.verbose {
            let more = show::grouped(self.failures - FAILURES_SHOWN);
            blocks.push(vec![format!("… and {more} more: the report and -v have every failure")]);
        }
        blocks.push(if output.is_empty() { self.answers() } else { output });
        let mut by_problem = BTreeMap::<_, Vec<_>>::new();
        self.rows.iter().for_each(|row| by_problem.entry(&row.problem).or_default().push(row));
        blocks.extend(by_problem.into_iter().filter_map(|(problem, rows)| matrix(problem, &rows)));
        if self.has_printed {
            terminal.line("");
        }
        draw::summary(summary, blocks, self.verbosity, terminal)
    }

    /// Where only the user can tell whether a few outputs are right, they are shown.
    fn answers(&self) -> Vec<String> {
        if !(1..=ANSWERS_SHOWN).contains(&self.unchecked.len()) {
            return Vec::new();
        }
        let mut grid = grid(&["not checked", "first line of its output"]);
        self.unchecked.iter().for_each(|row| grid.push([&row.label(), &row.answer]));
        draw::fitted(grid)
    }
}

fn title(row: &Row) -> String {
    let label = if row.standing() == Standing::Failed { row.subject() } else { row.label() };
    format!("{} {label}", paint(format!("{:<7}", row.verdict), row.standing()))
}

fn score(row: &Row) -> Option<String> {
    let is_telling = row.verdict == Verdict::Partial || row.objective.is_some();
    is_telling.then_some(format!("score {}", tables::mark(row.mark?)))
}

fn passing_line(row: &Row) -> String {
    let remark = (row.standing() == Standing::Expected).then(|| "as expected".to_owned());
    let facts: Vec<_> =
        row.time().map(show::duration).into_iter().chain(score(row)).chain(remark).collect();
    format!("{}  {}", title(row), style(facts.join(", ")).dim()).trim_end().to_owned()
}

/// A column for each solver and a line for each case, if there are several solvers.
fn matrix(problem: &str, rows: &[&Row]) -> Option<Vec<String>> {
    let mut columns = BTreeMap::new();
    let mut titles = vec![problem];
    for row in rows {
        columns.entry(&row.solver).or_insert_with(|| {
            titles.push(&row.solver);
            titles.len() - 1
        });
    }
    let mut grid = grid(&titles);
    for of_case in rows.chunk_by(|a, b| a.case == b.case) {
        let mut cells = vec!["-".to_owned(); titles.len()];
        cells[0].clone_from(&of_case[0].case);
        for row in of_case {
            cells[columns[&row.solver]] = paint(row.verdict, row.standing()).to_string();
        }
        grid.push(cells);
    }
    (columns.len() > 1).then(|| draw::fitted(grid))
}
