//! The tables of totals that every format shows.

use super::summary::{Summary, Tally};
use crate::model::{Standing, Verdict};
use crate::text::show;

/// Only the columns that have something to say.
#[derive(Default)]
pub struct Totals {
    pub columns: Vec<Column>,
}

pub struct Column {
    pub title: String,
    pub content: Content,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// Text that the user chose.
    Names,
    Words,
    Figures,
}

pub struct Cell {
    pub text: String,
    /// Whose colour it takes.
    pub standing: Option<Standing>,
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self { text, standing: None }
    }
}

impl Column {
    pub fn is_numeric(&self) -> bool {
        self.content == Content::Figures
    }
}

impl Totals {
    pub fn height(&self) -> usize {
        self.columns.first().map_or(0, |column| column.cells.len())
    }

    fn add<C: Into<Cell>>(
        &mut self,
        title: &str,
        content: Content,
        cells: impl Iterator<Item = Option<C>>,
    ) {
        let cells: Vec<_> = cells.collect();
        if cells.iter().any(Option::is_some) {
            let filled = |cell: Option<C>| cell.map_or("-".to_owned().into(), C::into);
            let cells = cells.into_iter().map(filled).collect();
            self.columns.push(Column { title: title.to_owned(), content, cells });
        }
    }
}

/// A line for each problem and solver.
pub fn by_solver(summary: &Summary) -> Totals {
    use Content::{Figures, Names, Words};
    let tallies = || summary.tallies.iter();
    let has_programs = tallies().any(|tally| !tally.is_builtin);
    let mut table = Totals::default();
    table.add("problem", Names, tallies().map(|tally| Some(tally.problem.clone())));
    table.add("solver", Names, tallies().map(|tally| has_programs.then(|| tally.solver.clone())));
    table.add("cases", Figures, tallies().map(|tally| Some(show::grouped(tally.rows()))));
    for verdict in Verdict::ALL {
        table.add(verdict.code(), Figures, tallies().map(|tally| count_cell(tally, verdict)));
    }
    let expect = |tally: &Tally| (!tally.expect.is_empty()).then(|| tally.expect.joined(" "));
    table.add("expect", Words, tallies().map(expect));
    let memory =
        |tally: &Tally| tally.peak_memory_kib.map(|kib| show::size(kib.saturating_mul(1024)));
    table.add("memory", Figures, tallies().map(memory));
    table.add("total", Figures, tallies().map(|tally| tally.total_time.map(show::duration)));
    let slowest = || tallies().map(|tally| tally.slowest.as_ref());
    table.add(
        "slowest",
        Figures,
        slowest().map(|slowest| slowest.map(|&(time, _)| show::duration(time))),
    );
    table.add(
        "slowest case",
        Names,
        slowest().map(|slowest| slowest.map(|(_, case)| case.clone())),
    );
    table
}

fn count_cell(tally: &Tally, verdict: Verdict) -> Option<Cell> {
    let standing = Some(Standing::of(verdict, tally.expect, tally.policy));
    let count = tally.count(verdict);
    (count > 0).then(|| Cell { text: show::grouped(count), standing })
}
