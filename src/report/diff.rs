//! What changed between two runs.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use super::merge::Merged;
use super::row::Row;
use super::tallies::Tallies;
use super::tally::Tally;
use crate::model::{Mark, Standing};
use crate::text::sort;

/// A case is slower only if its time grew by both of these.
pub struct Noise {
    pub ratio: f64,
    pub floor: Duration,
}

/// In the order of their importance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    NewlyFailing,
    Fixed,
    ChangedVerdict,
    ChangedScore,
    ChangedAnswer,
    Slower,
    Added,
    Removed,
    NotRun,
}

pub struct Change<'a> {
    pub kind: Kind,
    pub old: Option<&'a Row>,
    pub new: Option<&'a Row>,
}

/// The changes by kind and then case. One case can have several.
pub fn compare<'a>(old: &'a [Row], new: &'a [Row], noise: &Noise) -> Vec<Change<'a>> {
    // A run of `./old` and a run of `./new` are meant to be compared, whatever they are called.
    let has_one_solver = |rows: &[Row]| rows.windows(2).all(|pair| pair[0].case != pair[1].case);
    let by_case_alone = has_one_solver(old) && has_one_solver(new);
    let key =
        |row: &'a Row| (row.case.as_str(), if by_case_alone { "" } else { row.solver.as_str() });

    let mut unmatched: HashMap<_, _> = old.iter().map(|row| (key(row), row)).collect();
    let mut changes = Vec::new();
    for row in new {
        let before = unmatched.remove(&key(row));
        let kinds = kinds(before, row, noise).into_iter().flatten();
        changes.extend(kinds.map(|kind| Change { kind, old: before, new: Some(row) }));
    }
    let removed = old.iter().filter(|row| unmatched.contains_key(&key(row)));
    changes.extend(removed.map(|row| Change { kind: Kind::Removed, old: Some(row), new: None }));
    sort::by_key(&mut changes, |change| change.kind);
    changes
}

/// A sentence on each `expect` that the new rows leave unmet, and the old ones did not.
pub fn newly_unmet(old: &Merged, new: &Merged) -> Vec<String> {
    let [old, new] = [old, new].map(|report| Tallies::of(&report.rows, report.extent()));
    let unmet = old.tallies.iter().filter(|tally| old.unmet(tally).is_some());
    let unmet_before: HashSet<_> = unmet.map(|tally| (&tally.problem, &tally.solver)).collect();
    let others = new.tallies.iter().filter(|t| !unmet_before.contains(&(&t.problem, &t.solver)));
    others.filter_map(|tally| new.unmet(tally)).collect()
}

/// A line for each solver whose total has changed: its name, and the two totals.
pub fn changed_totals(old: &Merged, new: &Merged) -> Vec<(String, Mark, Mark)> {
    let [old, new] = [old, new].map(|report| Tallies::of(&report.rows, report.extent()));
    let has_one_solver = old.tallies.len() == 1 && new.tallies.len() == 1;
    let before: HashMap<_, _> =
        old.tallies.iter().map(|tally| ((&tally.problem, &tally.solver), tally)).collect();
    let change = |tally: &Tally| {
        let only = if has_one_solver { old.tallies.first() } else { None };
        let earlier = before.get(&(&tally.problem, &tally.solver)).copied().or(only)?;
        let (then, now) = old.scores(earlier).total.zip(new.scores(tally).total)?;
        (then.score.rounded() != now.score.rounded())
            .then(|| (format!("{} [{}]", tally.problem, tally.solver), then, now))
    };
    new.tallies.iter().filter_map(change).collect()
}

fn kinds(old: Option<&Row>, new: &Row, noise: &Noise) -> [Option<Kind>; 3] {
    let standing = new.standing();
    let Some(old) = old else {
        let failing = (standing == Standing::Failed).then_some(Kind::NewlyFailing);
        return [failing, Some(Kind::Added), None];
    };
    let has_hashes = !old.output_hash.is_empty() && !new.output_hash.is_empty();
    let has_new_score =
        old.mark.zip(new.mark).is_some_and(|(before, after)| before.score != after.score);
    let outcome = match (old.standing(), standing) {
        _ if old.is_spared || new.is_spared => return [None; 3],
        (Standing::Skipped, Standing::Skipped) => None,
        (_, Standing::Skipped) => Some(Kind::NotRun),
        (before, Standing::Failed) if before != Standing::Failed => Some(Kind::NewlyFailing),
        // Losing its expected file fixes no case.
        (Standing::Failed, Standing::Passed | Standing::Expected) => Some(Kind::Fixed),
        (Standing::Failed, Standing::Unchecked) if old.output_hash.is_empty() => Some(Kind::Fixed),
        _ if old.verdict != new.verdict => Some(Kind::ChangedVerdict),
        _ if has_new_score => None,
        _ if has_hashes && old.output_hash != new.output_hash => Some(Kind::ChangedAnswer),
        _ if !has_hashes && old.answer != new.answer => Some(Kind::ChangedAnswer),
        _ => None,
    };
    let is_slower = old.time().zip(new.time()).is_some_and(|(before, after)| {
        after.as_secs_f64() > before.as_secs_f64() * noise.ratio
            && after.saturating_sub(before) >= noise.floor
    });
    [outcome, has_new_score.then_some(Kind::ChangedScore), is_slower.then_some(Kind::Slower)]
}
