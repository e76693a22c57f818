//! What one solver did on one problem, gathered row by row.

use std::sync::OnceLock;
use std::time::Duration;

use super::marks::{Marks, Scores};
use super::row::{Coverage, Row};
use crate::model::{Demand, Need, PassPolicy, Remarks, Score, Standing, Verdict, Verdicts};

#[derive(Default)]
pub struct Tally {
    pub problem: String,
    pub solver: String,
    pub solver_id: String,
    pub is_builtin: bool,
    /// On some case or other.
    pub permitted: Verdicts,
    /// On some case, there is a failure that it may not get.
    is_restricted: bool,
    pub policy: PassPolicy,
    /// Its run took every case, and not only some that the user picked.
    pub had_every_case: bool,
    /// Its package may have cases that were never made.
    pub may_lack_cases: bool,
    counts: [usize; Verdict::ALL.len()],
    /// The rows of each verdict that were permitted, or not needed.
    expected: [usize; Verdict::ALL.len()],
    pub failed: usize,
    /// `None` if nothing was timed.
    pub total_time: Option<Duration>,
    pub slowest: Option<(Duration, String)>,
    /// Its slowest run did not end by itself.
    pub was_stopped: bool,
    pub time_limit: Option<Duration>,
    pub peak_memory_kib: Option<u64>,
    /// The verdict and the message of its first result that says nothing about it, or else of its first failure.
    pub first_fault: Option<(Verdict, String)>,
    /// Each demand, and whether some row has had what it speaks of.
    demands: Vec<(Demand, bool)>,
    marks: Marks,
    scores: OnceLock<Scores>,
}

impl Tally {
    pub(super) fn starting_with(row: &Row) -> Self {
        let [problem, solver, solver_id] =
            [&row.problem, &row.solver, &row.solver_id].map(String::clone);
        let (is_builtin, policy) = (row.is_builtin(), row.policy);
        Self { problem, solver, solver_id, is_builtin, policy, ..Self::default() }
    }

    pub fn remarks(&self) -> Option<&Remarks> {
        self.marks.remarks.as_deref()
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.counts[verdict as usize]
    }

    pub fn expected(&self, verdict: Verdict) -> usize {
        self.expected[verdict as usize]
    }

    pub fn rows(&self) -> usize {
        self.counts.iter().sum()
    }

    /// How many cases the run stopped before.
    pub fn unreached(&self) -> usize {
        self.count(Verdict::Skipped) - self.expected(Verdict::Skipped)
    }

    /// The worst among its rows of this verdict.
    pub fn standing_of(&self, verdict: Verdict) -> Standing {
        match self.expected(verdict) == self.count(verdict) {
            true if verdict != Verdict::Accepted => Standing::Expected,
            _ => Standing::of(verdict, Verdicts::default(), self.policy),
        }
    }

    pub fn is_meant_to_fail(&self) -> bool {
        self.demands.iter().any(|(demand, _)| match demand.need {
            Need::AnyOf(required) => !required.contains(Verdict::Accepted),
            _ => false,
        })
    }

    pub fn claims_nothing(&self) -> bool {
        self.demands.is_empty() && !self.is_restricted
    }

    pub fn demands(&self) -> impl Iterator<Item = &Demand> {
        self.demands.iter().map(|(demand, _)| demand)
    }

    pub(super) fn add(&mut self, row: &Row) {
        let standing = row.standing();
        self.counts[row.verdict as usize] += 1;
        self.expected[row.verdict as usize] += usize::from(standing == Standing::Expected);
        self.failed += usize::from(standing == Standing::Failed);
        let is_unknown = |verdict: Verdict| !verdict.is_about_the_solver();
        let says_more = |(first, _): &(Verdict, _)| is_unknown(row.verdict) && !is_unknown(*first);
        if row.verdict != Verdict::Accepted && self.first_fault.as_ref().is_none_or(says_more) {
            self.first_fault = Some((row.verdict, row.reason().to_owned()));
        }
        self.permitted = self.permitted.or(row.claim.permitted);
        self.is_restricted |= row.claim.permitted.without(Verdict::Partial).count() <= 4;
        let coverage = row.scope.as_ref().map(|scope| scope.coverage).unwrap_or_default();
        self.had_every_case |= coverage != Coverage::Part;
        self.may_lack_cases |= coverage == Coverage::Known;
        self.peak_memory_kib = self.peak_memory_kib.max(row.memory_kib);
        self.time_limit = self.time_limit.max(row.time_limit);
        if let Some(time) = row.time() {
            self.total_time = Some(time.saturating_add(self.total_time.unwrap_or_default()));
            if self.slowest.as_ref().is_none_or(|(slowest, _)| time > *slowest) {
                self.slowest = Some((time, row.case.clone()));
                self.was_stopped = row.verdict == Verdict::TimeLimit && !row.has_exited_with_0;
            }
        }
        row.claim.demands().iter().for_each(|demand| self.note(demand, row));
        self.marks.add(row);
    }

    fn note(&mut self, demand: &Demand, row: &Row) {
        let is_seen = match &demand.need {
            Need::AnyOf(required) => required.contains(row.verdict),
            Need::NeverAccepted => row.verdict == Verdict::Accepted,
            Need::Message(words) => row.checker_said.contains(words),
            Need::Overall(_) | Need::ScoreBetween(..) | Need::AcceptedShortOf(_) => false,
        };
        match self.demands.iter_mut().find(|(known, _)| known == demand) {
            Some((_, seen)) => *seen |= is_seen,
            None => self.demands.push((demand.clone(), is_seen)),
        }
    }

    /// It is worked out once, so every row must have been added.
    pub(super) fn scores(&self, is_whole: bool) -> &Scores {
        self.scores.get_or_init(|| self.marks.scores(is_whole))
    }

    /// A phrase on each demand that is not met. Most can be judged only with every case.
    pub(super) fn unmet(&self, is_whole: bool) -> Vec<String> {
        let is_complete = is_whole && self.unreached() == 0;
        let unmet = |(Demand { among, need }, seen): &(Demand, bool)| {
            let cases = among.as_deref().unwrap_or(&self.problem);
            let scores = self.scores(is_whole);
            let group =
                |name: &String| scores.groups.iter().find(|grade| grade.name == *name)?.mark;
            let mark = among.as_ref().map_or(scores.total, group);
            let score = mark.map(|mark| mark.score.rounded());
            let outcome =
                || score.map_or("has no score".to_owned(), |score| format!("scores {score}"));
            match need {
                Need::NeverAccepted => {
                    seen.then(|| format!("should get AC on no case of {cases}, but does"))
                }
                _ if !is_complete || *seen => None,
                Need::AnyOf(required) => Some(format!(
                    "should get {} on some case of {cases}, but never does",
                    required.joined(" or ")
                )),
                Need::Overall(allowed) => {
                    (scores.verdict.is_failure() && !allowed.contains(scores.verdict)).then(|| {
                        format!(
                            "should get {} as a whole, but gets {}",
                            allowed.without(Verdict::Accepted).joined(" or "),
                            scores.verdict
                        )
                    })
                }
                Need::Message(words) => Some(format!(
                    "should make the checker say \"{words}\" on some case of {cases}, but never does"
                )),
                Need::ScoreBetween(least, most) => {
                    let is_met = score
                        .is_some_and(|score| (least.rounded()..=most.rounded()).contains(&score));
                    let range = range(*least, *most);
                    (!is_met).then(|| format!("should score {range} on {cases}, but {}", outcome()))
                }
                Need::AcceptedShortOf(best) => {
                    let best = best.or(mark.and_then(|mark| mark.out_of)).map(Score::rounded);
                    let is_met =
                        scores.verdict == Verdict::Accepted && score.is_some() && score != best;
                    let result = format!("gets {} and {}", scores.verdict, outcome());
                    let demand = "should be accepted short of the best score";
                    (!is_met).then(|| format!("{demand}, but {result}"))
                }
            }
        };
        let faults = self.scores(is_whole).faults.iter().filter(|_| self.unreached() == 0).cloned();
        self.demands.iter().filter_map(unmet).chain(faults).collect()
    }
}

pub(super) fn range(least: Score, most: Score) -> String {
    if least == most { least.to_string() } else { format!("{least} to {most}") }
}
