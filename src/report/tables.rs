//! The tables of totals that every format shows.

use super::marks::Scores;
use super::tally::range;
use super::{Tallies, Tally};
use crate::model::{Grade, Mark, Need, Score, Standing, Verdict};
use crate::text::show;

/// Only the columns that have something to say.
#[derive(Default)]
pub struct Table {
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

impl Table {
    pub fn height(&self) -> usize {
        self.columns.first().map_or(0, |column| column.cells.len())
    }

    pub fn add<C: Into<Cell>>(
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

    fn add_counts(&mut self, summary: &Tallies) {
        for verdict in Verdict::ALL {
            let cell = |tally: &Tally| {
                let count = tally.count(verdict);
                (count > 0).then(|| Cell {
                    text: show::grouped(count),
                    standing: Some(tally.standing_of(verdict)),
                })
            };
            self.add(verdict.code(), Content::Figures, summary.tallies.iter().map(cell));
        }
    }
}

/// A line for each problem and solver.
pub fn by_solver(summary: &Tallies) -> Table {
    use Content::{Figures, Names, Words};
    let tallies = || summary.tallies.iter();
    let scores = || tallies().map(|tally| summary.scores(tally));
    let has_programs = tallies().any(|tally| !tally.is_builtin);
    let mut table = Table::default();
    table.add("problem", Names, tallies().map(|tally| Some(tally.problem.clone())));
    table.add("solver", Names, tallies().map(|tally| has_programs.then(|| tally.solver.clone())));
    table.add("cases", Figures, tallies().map(|tally| Some(show::grouped(tally.rows()))));
    table.add_counts(summary);
    let expect = |tally: &Tally| (!tally.permitted.is_empty()).then(|| tally.permitted.joined(" "));
    table.add("expect", Words, tallies().map(expect));
    table.add("score", Figures, scores().map(|scores| scores.total.map(mark)));
    table.add("mean", Figures, scores().map(|scores| scores.mean.map(two_decimals)));
    table.add(
        "relative",
        Figures,
        scores().map(|scores| Some(format!("{}%", two_decimals(scores.relative?)))),
    );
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

/// For each problem with groups, a line for each solver and a column for each group.
pub fn by_group(summary: &Tallies) -> Vec<Table> {
    let of_problem = |tallies: Vec<&Tally>| {
        let mut table = Table::default();
        table.add(
            &tallies[0].problem,
            Content::Names,
            tallies.iter().map(|tally| Some(tally.solver.clone())),
        );
        add_groups(
            &mut table,
            &tallies.iter().map(|tally| summary.scores(tally)).collect::<Vec<_>>(),
        );
        let has_groups = table.columns.len() > 1;
        table.add(
            "score",
            Content::Figures,
            tallies.iter().map(|tally| summary.scores(tally).total.map(mark)),
        );
        has_groups.then_some(table)
    };
    summary.by_problem().into_iter().filter_map(of_problem).collect()
}

/// A single group says no more than the total does, and nor does one that holds the others.
fn add_groups(table: &mut Table, scores: &[&Scores]) {
    let Some(groups) = scores
        .iter()
        .map(|own| &own.groups)
        .max_by_key(|own| own.len())
        .filter(|all| all.len() > 1)
    else {
        return;
    };
    let is_outer = |name: &str| {
        groups.iter().any(|other| {
            other.name.starts_with(&format!("{name}/"))
                || (name == "data" && other.name == "secret")
        })
    };
    for Grade { name, .. } in groups.iter().filter(|group| !is_outer(&group.name)) {
        let grades = scores.iter().map(|own| own.groups.iter().find(|grade| grade.name == *name));
        table.add(name, Content::Figures, grades.map(|grade| grade.map(group_cell)));
    }
}

fn group_cell(grade: &Grade) -> Cell {
    let score = grade.mark.map_or("?".to_owned(), |mark| mark.score.rounded().to_string());
    match grade.verdict {
        Verdict::Accepted => Cell { text: score, standing: Some(Standing::Passed) },
        verdict => Cell { text: format!("{verdict} {score}"), standing: Some(Standing::Unchecked) },
    }
}

/// A line for each solution of one package.
pub fn by_claim(summary: &Tallies) -> Table {
    use Content::{Figures, Names, Words};
    let tallies = || summary.tallies.iter();
    let is_met = |tally: &Tally| tally.failed == 0 && !summary.is_unmet(tally);
    let mut table = Table::default();
    table.add("solution", Names, tallies().map(|tally| Some(tally.solver.clone())));
    table.add("claim", Words, tallies().map(|tally| Some(claim(tally))));
    let verdict = |tally: &Tally| {
        let standing = if is_met(tally) { Standing::Passed } else { Standing::Failed };
        let sign = if is_met(tally) { "" } else { " (unmet)" };
        Some(Cell {
            text: format!("{}{sign}", summary.scores(tally).verdict),
            standing: Some(standing),
        })
    };
    table.add("verdict", Words, tallies().map(verdict));
    table.add_counts(summary);
    add_groups(&mut table, &tallies().map(|tally| summary.scores(tally)).collect::<Vec<_>>());
    table.add("score", Figures, tallies().map(|tally| summary.scores(tally).total.map(mark)));
    table.add("caught by", Figures, tallies().map(caught_by));
    table.add(
        "slowest",
        Figures,
        tallies().map(|tally| Some(show::duration(tally.slowest.as_ref()?.0))),
    );
    table.add("of limit", Figures, tallies().map(margin));
    table
}

fn claim(tally: &Tally) -> String {
    let phrases =
        tally.demands().filter(|demand| demand.among.is_none()).filter_map(|demand| match &demand
            .need
        {
            Need::AnyOf(required) if required.iter().count() > 4 => Some("fails".to_owned()),
            Need::AnyOf(required) if required.contains(Verdict::RuntimeError) => Some(
                required.without(Verdict::MemoryLimit).without(Verdict::OutputLimit).joined("/"),
            ),
            Need::AnyOf(required) => Some(required.without(Verdict::Partial).joined("/")),
            Need::ScoreBetween(least, most) => Some(range(*least, *most)),
            Need::AcceptedShortOf(_) => Some("partial".to_owned()),
            Need::NeverAccepted | Need::Message(_) => None,
        });
    let mut phrases: Vec<_> = phrases.collect();
    phrases.dedup();
    match tally.permitted.without(Verdict::Partial) {
        _ if !phrases.is_empty() => phrases.join(", "),
        permitted if permitted.iter().count() > 4 => "none".to_owned(),
        permitted => permitted.with(Verdict::Accepted).joined("/"),
    }
}

fn caught_by(tally: &Tally) -> Option<String> {
    let count: usize = Verdict::ALL
        .into_iter()
        .filter(|verdict| verdict.is_failure())
        .map(|verdict| tally.count(verdict))
        .sum();
    let more = if tally.count(Verdict::Skipped) > 0 { "+" } else { "" };
    (tally.is_meant_to_fail() || (count > 0 && tally.failed == 0)).then(|| format!("{count}{more}"))
}

/// A solution that was stopped would have taken longer still.
fn margin(tally: &Tally) -> Option<String> {
    let ratio = tally.slowest.as_ref()?.0.div_duration_f64(tally.time_limit?);
    Some(format!("{}{ratio:.2}×", if tally.was_stopped && ratio >= 1.0 { "≥" } else { "" }))
}

/// `70 / 100`.
pub fn mark(mark: Mark) -> String {
    let score = mark.score.rounded();
    mark.out_of.map_or(score.to_string(), |most| format!("{score} / {}", most.rounded()))
}

fn two_decimals(score: Score) -> String {
    format!("{:.2}", score.to_f64())
}
