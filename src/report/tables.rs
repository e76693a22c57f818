//! The tables of a summary.

use std::time::Duration;

use super::tallies::Tallies;
use super::tally::{Tally, range};
use crate::model::{Grade, Mark, Need, Score, Standing, Verdict};
use crate::text::show;

/// It has only the columns that have something to say.
#[derive(Default)]
pub struct Table {
    pub columns: Vec<Column>,
    /// For each line, the problem and the solver that it is about, so that the page can filter it.
    pub subjects: Vec<(Option<String>, Option<String>)>,
}

pub struct Column {
    pub title: String,
    pub content: Content,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// The names that the user chose for what the lines are about.
    Names,
    Words,
    Figures,
}

#[derive(Clone)]
pub struct Cell {
    pub text: String,
    /// The standing whose colour it takes.
    pub standing: Option<Standing>,
    /// The figure to sort by, where the text has a unit.
    pub value: Option<u64>,
}

/// A table in the making, with a line for each of `items`.
pub struct Builder<'a, T> {
    items: &'a [T],
    table: Table,
}

impl Cell {
    fn plain(text: String) -> Self {
        Self { text, standing: None, value: None }
    }

    pub fn toned(text: String, standing: Standing) -> Self {
        Self { standing: Some(standing), ..Self::plain(text) }
    }

    fn time(time: Duration) -> Self {
        Self { value: Some(time.as_micros() as u64), ..Self::plain(show::duration(time)) }
    }
}

impl Table {
    pub fn of<T>(items: &[T], subject: fn(&T) -> (Option<&str>, Option<&str>)) -> Builder<'_, T> {
        let owned = |(a, b): (Option<&str>, Option<&str>)| (a.map(Into::into), b.map(Into::into));
        let subjects = items.iter().map(subject).map(owned).collect();
        Builder { items, table: Self { columns: Vec::new(), subjects } }
    }

    pub fn height(&self) -> usize {
        self.subjects.len()
    }
}

impl<T> Builder<'_, T> {
    pub fn add(&mut self, title: &str, content: Content, text: &dyn Fn(&T) -> Option<String>) {
        self.add_cells(title, content, &|item| text(item).map(Cell::plain));
    }

    /// Adds a column, unless it has no cell at all.
    pub fn add_cells(&mut self, title: &str, content: Content, cell: &dyn Fn(&T) -> Option<Cell>) {
        let cells: Vec<_> = self.items.iter().map(cell).collect();
        if cells.iter().any(Option::is_some) {
            let cells =
                cells.into_iter().map(|cell| cell.unwrap_or(Cell::plain("-".to_owned()))).collect();
            self.table.columns.push(Column { title: title.to_owned(), content, cells });
        }
    }

    pub fn finish(self) -> Table {
        self.table
    }
}

impl<'a> Builder<'a, &'a Tally> {
    fn of_tallies(tallies: &'a [&'a Tally]) -> Self {
        Table::of(tallies, |tally| (Some(&tally.problem), Some(&tally.solver)))
    }

    fn add_counts(&mut self) {
        for verdict in Verdict::ALL {
            self.add_cells(verdict.code(), Content::Figures, &|tally| {
                let count = tally.count(verdict);
                (count > 0).then(|| Cell::toned(show::grouped(count), tally.standing_of(verdict)))
            });
        }
    }

    /// A single group says no more than the total does, and nor does one that holds others.
    fn add_groups(&mut self, all: &Tallies) {
        let scores = self.items.iter().map(|tally| all.scores(tally));
        let scores = scores.max_by_key(|scores| scores.groups.len());
        let Some(scores) = scores.filter(|scores| scores.groups.len() > 1) else { return };
        let is_inner = |group: &&Grade| !scores.outer_groups.contains(&group.name);
        for Grade { name, .. } in scores.groups.iter().filter(is_inner) {
            self.add_cells(name, Content::Figures, &|tally| {
                all.scores(tally).groups.iter().find(|grade| grade.name == *name).map(group_cell)
            });
        }
    }
}

/// A line for each problem and solver.
pub fn by_solver(all: &Tallies) -> Table {
    use Content::{Figures, Names, Words};
    let tallies: Vec<_> = all.tallies.iter().collect();
    let has_programs = tallies.iter().any(|tally| !tally.is_builtin);
    let mut table = Builder::of_tallies(&tallies);
    table.add("problem", Names, &|tally| Some(tally.problem.clone()));
    table.add("solver", Names, &|tally| has_programs.then(|| tally.solver.clone()));
    table.add("cases", Figures, &|tally| Some(show::grouped(tally.rows())));
    table.add_counts();
    table.add("expect", Words, &|tally| {
        (!tally.permitted.is_empty()).then(|| tally.permitted.joined(" "))
    });
    table.add("score", Figures, &|tally| all.scores(tally).total.map(mark));
    table.add("mean", Figures, &|tally| all.scores(tally).mean.map(two_decimals));
    table.add("relative", Figures, &|tally| Some(two_decimals(all.scores(tally).relative?) + "%"));
    table.add_cells("memory", Figures, &|tally| {
        let bytes = tally.peak_memory_kib?.saturating_mul(1024);
        Some(Cell { value: Some(bytes), ..Cell::plain(show::size(bytes)) })
    });
    table.add_cells("total", Figures, &|tally| tally.total_time.map(Cell::time));
    table.add_cells("slowest", Figures, &|tally| Some(Cell::time(tally.slowest.as_ref()?.0)));
    table.add("slowest case", Names, &|tally| Some(tally.slowest.as_ref()?.1.clone()));
    table.finish()
}

/// For each problem with groups, a line for each solver and a column for each group.
pub fn by_group(all: &Tallies) -> Vec<Table> {
    let of_problem = |tallies: Vec<&Tally>| {
        let mut table = Builder::of_tallies(&tallies);
        table.add(&tallies[0].problem, Content::Names, &|tally| Some(tally.solver.clone()));
        table.add_groups(all);
        let has_groups = table.table.columns.len() > 1;
        table.add("score", Content::Figures, &|tally| all.scores(tally).total.map(mark));
        has_groups.then(|| table.finish())
    };
    all.by_problem().into_iter().filter_map(of_problem).collect()
}

fn group_cell(grade: &Grade) -> Cell {
    let score = grade.mark.map_or("?".to_owned(), |mark| mark.score.rounded().to_string());
    match grade.verdict {
        Verdict::Accepted => Cell::toned(score, Standing::Passed),
        verdict => Cell::toned(format!("{verdict} {score}"), Standing::Unchecked),
    }
}

/// The setter's table: a line for each solution of one package.
pub fn by_claim(all: &Tallies) -> Table {
    use Content::{Figures, Names, Words};
    let tallies: Vec<_> = all.tallies.iter().collect();
    let mut table = Builder::of_tallies(&tallies);
    table.add("solution", Names, &|tally| Some(tally.solver.clone()));
    table.add("claim", Words, &|tally| Some(claim(tally)));
    table.add_cells("verdict", Words, &|tally| {
        let is_met = all.is_as_claimed(tally);
        let (sign, standing) =
            if is_met { ("", Standing::Passed) } else { (" (unmet)", Standing::Failed) };
        Some(Cell::toned(format!("{}{sign}", all.scores(tally).verdict), standing))
    });
    table.add_counts();
    table.add_groups(all);
    table.add("score", Figures, &|tally| all.scores(tally).total.map(mark));
    table.add("caught by", Figures, &|tally| caught_by(tally));
    table.add_cells("slowest", Figures, &|tally| Some(Cell::time(tally.slowest.as_ref()?.0)));
    table.add("of limit", Figures, &|tally| margin(tally));
    table.finish()
}

fn claim(tally: &Tally) -> String {
    let of_all_cases = tally.demands().filter(|demand| demand.among.is_none());
    let phrases = of_all_cases.filter_map(|demand| match &demand.need {
        Need::AnyOf(required) if required.count() > 4 => Some("fails".to_owned()),
        Need::AnyOf(required) if required.contains(Verdict::RuntimeError) => {
            Some(required.without(Verdict::MemoryLimit).without(Verdict::OutputLimit).joined("/"))
        }
        Need::AnyOf(required) => Some(required.without(Verdict::Partial).joined("/")),
        Need::ScoreBetween(least, most) => Some(range(*least, *most)),
        Need::AcceptedShortOf(_) => Some("partial".to_owned()),
        Need::Overall(_) | Need::NeverAccepted | Need::Message(_) => None,
    });
    let mut phrases: Vec<_> = phrases.collect();
    phrases.dedup();
    match tally.permitted.without(Verdict::Partial) {
        _ if !phrases.is_empty() => phrases.join(", "),
        _ if tally.claims_nothing() => "none".to_owned(),
        permitted => permitted.with(Verdict::Accepted).joined("/"),
    }
}

fn caught_by(tally: &Tally) -> Option<String> {
    let failures = Verdict::ALL.into_iter().filter(|verdict| verdict.is_failure());
    let count: usize = failures.map(|verdict| tally.count(verdict)).sum();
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

pub(super) fn two_decimals(score: Score) -> String {
    format!("{:.2}", score.to_f64())
}
