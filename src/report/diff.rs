//! What changed between two runs.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};
use std::time::Duration;

use super::merge::Merged;
use super::row::Row;
use super::tallies::Tallies;
use super::tally::Tally;
use crate::model::{Mark, Objective, Score, Standing};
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

pub struct Comparison<'a> {
    /// By kind and then case. One case can have several.
    pub changes: Vec<Change<'a>>,
    /// Of the cases that have a score in both runs: how many got a better, a worse and the same one.
    pub scores: Option<[usize; 3]>,
}

pub fn compare<'a>(old: &'a [Row], new: &'a [Row], noise: &Noise) -> Comparison<'a> {
    // A run of `./old` and a run of `./new` are meant to be compared, whatever they are called.
    let has_one_solver = |rows: &[Row]| rows.windows(2).all(|pair| pair[0].case != pair[1].case);
    let by_case_alone = has_one_solver(old) && has_one_solver(new);
    let key =
        |row: &'a Row| (row.case.as_str(), if by_case_alone { "" } else { row.solver.as_str() });

    let mut unmatched: HashMap<_, _> = old.iter().map(|row| (key(row), row)).collect();
    let (mut changes, mut scores) = (Vec::new(), None);
    for row in new {
        let before = unmatched.remove(&key(row));
        if let Some(order) = before.and_then(|before| rank(row, before)) {
            let [better, worse, same]: &mut [usize; 3] = scores.get_or_insert_default();
            *match order {
                Ordering::Greater => better,
                Ordering::Less => worse,
                Ordering::Equal => same,
            } += 1;
        }
        let kinds = kinds(before, row, noise).into_iter().flatten();
        changes.extend(kinds.map(|kind| Change { kind, old: before, new: Some(row) }));
    }
    let removed = old.iter().filter(|row| unmatched.contains_key(&key(row)));
    changes.extend(removed.map(|row| Change { kind: Kind::Removed, old: Some(row), new: None }));
    sort::by_key(&mut changes, |change| change.kind);
    Comparison { changes, scores }
}

/// A row's score. Without a ceiling, the 0 of a rejected case is no score.
pub fn score_of(row: &Row) -> Option<Score> {
    row.mark.filter(|_| row.objective.is_none() || !row.verdict.is_failure()).map(|mark| mark.score)
}

/// Whether `new` is better than `old`, if both have a mark. Any score is better than a rejection.
fn rank(new: &Row, old: &Row) -> Option<Ordering> {
    new.mark.zip(old.mark).filter(|_| !new.is_spared && !old.is_spared)?;
    Some(match (score_of(new), score_of(old)) {
        (Some(now), Some(then)) if new.objective == Some(Objective::Minimize) => then.cmp(&now),
        (now, then) => now.cmp(&then),
    })
}

/// Such as `+2.50%`. `None` from 0.
pub fn percent_change(then: Score, now: Score) -> Option<String> {
    let (then, now) = (then.to_f64(), now.to_f64());
    (then != 0.0).then(|| format!("{:+.2}%", (now - then) / then.abs() * 100.0))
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
