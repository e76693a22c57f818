//! The time limits within which every claim of a package is known to hold.

use std::collections::BTreeSet;
use std::fmt;
use std::time::Duration;

use super::row::Row;
use super::tallies::Tallies;
use crate::model::{Demand, Need, Verdict};
use crate::text::show;

#[derive(Default)]
pub struct LimitRange {
    /// The longest run that must fit.
    least: Duration,
    /// The shortest run that must not, and whether it was stopped and so might have gone on.
    beyond: Option<(Duration, End)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum End {
    ByItself,
    Stopped,
}

impl LimitRange {
    /// `None` if rows are missing, or if a claim fails for another reason than a missing time-out.
    pub fn of(tallies: &Tallies, rows: &[&Row]) -> Option<Self> {
        // Where a language has more time, the solutions' times say nothing about one limit.
        let limits =
            BTreeSet::from_iter(tallies.tallies.iter().filter_map(|tally| tally.time_limit));
        if limits.len() > 1 {
            return None;
        }
        let mut range = Self::default();
        for tally in &tallies.tallies {
            let own = Vec::from_iter(rows.iter().copied().filter(|row| row.solver == tally.solver));
            let is_unmet =
                tallies.unmet(tally).is_some() && !tally.demands().all(may_need_time_out);
            let has_fault = tally.failed > 0 || !tallies.scores(tally).faults.is_empty();
            if has_fault || is_unmet || !tallies.has_every_result(tally) {
                return None;
            }
            range.fit(own.iter().filter(|row| !row.claim.permitted.contains(Verdict::TimeLimit)));
            for demand in tally.demands() {
                let under = own.iter().copied().filter(|row| row.claim.demands().contains(demand));
                range.keep(&demand.need, &Vec::from_iter(under));
            }
        }
        (!range.least.is_zero()).then_some(range)
    }

    /// Narrows it to the limits at which `need` holds of `rows`.
    fn keep(&mut self, need: &Need, rows: &[&Row]) {
        let (late, in_time): (Vec<&Row>, Vec<_>) =
            rows.iter().partition(|row| row.verdict == Verdict::TimeLimit);
        match need {
            Need::AnyOf(required) => {
                let quickest = in_time
                    .iter()
                    .filter(|row| required.contains(row.verdict))
                    .min_by_key(|row| row.cpu);
                match (quickest, required.contains(Verdict::TimeLimit)) {
                    (Some(_), true) => {}
                    (quickest, false) => self.fit(quickest),
                    (None, true) => self.exceed(rows.iter().max_by_key(|row| row.cpu)),
                }
            }
            Need::Overall(allowed) if allowed.contains(Verdict::TimeLimit) => {}
            Need::Overall(_) => {
                let first_failure = rows.iter().position(|row| row.verdict.is_failure());
                self.fit(rows.iter().take(first_failure.map_or(usize::MAX, |at| at + 1)));
            }
            // These are known to hold only for as long as no verdict changes.
            Need::NeverAccepted
            | Need::Message(_)
            | Need::ScoreBetween(..)
            | Need::AcceptedShortOf(_) => {
                self.fit(&in_time);
                self.exceed(late.iter().min_by_key(|row| row.cpu));
            }
        }
    }

    fn fit<'a>(&mut self, rows: impl IntoIterator<Item = &'a &'a Row>) {
        self.least = rows.into_iter().filter_map(|row| row.cpu).fold(self.least, Duration::max);
    }

    fn exceed(&mut self, row: Option<&&Row>) {
        let Some(row) = row else { return };
        let was_stopped = row.verdict == Verdict::TimeLimit && !row.has_exited_with_0;
        // A run that was stopped while it slept is too slow for the limit that it had.
        let time = if was_stopped { row.cpu.max(row.time_limit) } else { row.cpu };
        let end = time.map(|time| (time, if was_stopped { End::Stopped } else { End::ByItself }));
        self.beyond = self.beyond.into_iter().chain(end).min();
    }

    pub fn sentence(&self) -> String {
        match self.beyond.filter(|&(beyond, _)| beyond <= self.least) {
            None => format!("Every claim holds with a time limit {self}."),
            Some((beyond, _)) => {
                let [least, beyond] = [self.least, beyond].map(show::duration);
                format!(
                    "No time limit is known to let every claim hold: a run of {least} must fit, and one of {beyond} must not."
                )
            }
        }
    }
}

fn may_need_time_out(demand: &Demand) -> bool {
    matches!(demand.need, Need::AnyOf(verdicts) | Need::Overall(verdicts) if verdicts.contains(Verdict::TimeLimit))
}

impl fmt::Display for LimitRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let least = show::duration(self.least);
        match self.beyond {
            None => write!(f, "from {least} up"),
            Some((beyond, _)) if beyond <= self.least => f.write_str("at none"),
            Some((beyond, End::ByItself)) => {
                write!(f, "from {least} to {}", show::duration(beyond))
            }
            Some((beyond, End::Stopped)) => {
                write!(f, "from {least} to at least {}", show::duration(beyond))
            }
        }
    }
}
