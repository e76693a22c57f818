//! Counts and totals, gathered row by row so that the rows need not be kept.

use std::collections::HashMap;

use super::marks::Scores;
use super::row::Row;
use super::tally::Tally;
use crate::model::Verdict;
use crate::text::{show, sort};

/// How many cases without an answer are named, of those on which the solvers disagree.
const DISAGREEMENTS_NAMED: usize = 20;

/// Whether the rows at hand are all the rows of their run.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Extent {
    #[default]
    AllRows,
    /// As with one shard.
    SomeRows,
}

#[derive(Default)]
pub struct Tallies {
    /// In order of first appearance.
    pub tallies: Vec<Tally>,
    pub cases: usize,
    pub disagreements: Disagreements,
    extent: Extent,
    /// By problem, and then by solver.
    positions: HashMap<String, HashMap<String, usize>>,
    last_case: String,
    last_position: usize,
}

/// The cases without an answer on which two solvers gave different outputs.
#[derive(Default)]
pub struct Disagreements {
    count: usize,
    first_cases: Vec<String>,
    /// The distinct hashes of the outputs of the current case, up to two.
    hashes: Vec<String>,
}

impl Disagreements {
    fn add(&mut self, row: &Row) {
        let is_comparable = row.verdict == Verdict::Unchecked && !row.is_builtin();
        if !is_comparable || self.hashes.len() == 2 || self.hashes.contains(&row.output_hash) {
            return;
        }
        self.hashes.push(row.output_hash.clone());
        if self.hashes.len() == 2 {
            self.count += 1;
            self.first_cases.extend((self.count <= DISAGREEMENTS_NAMED).then(|| row.case.clone()));
        }
    }

    pub fn sentence(&self) -> Option<String> {
        let more = if self.count > self.first_cases.len() { ", …" } else { "" };
        (self.count > 0).then(|| {
            let cases = show::counted(self.count, "case");
            let names = self.first_cases.join(", ");
            format!("the solvers disagree on {cases} without an answer: {names}{more}")
        })
    }
}

impl Tallies {
    pub fn new(extent: Extent) -> Self {
        Self { extent, ..Self::default() }
    }

    pub fn of<'a>(rows: impl IntoIterator<Item = &'a Row>, extent: Extent) -> Self {
        let mut tallies = Self::new(extent);
        rows.into_iter().for_each(|row| tallies.add(row));
        tallies
    }

    /// The rows of a case must come together.
    pub fn add(&mut self, row: &Row) {
        if self.cases == 0 || self.last_case != row.case {
            self.cases += 1;
            self.last_case.clone_from(&row.case);
            self.disagreements.hashes.clear();
        }
        self.disagreements.add(row);
        self.last_position = self.position_of(row).unwrap_or_else(|| {
            let solvers = self.positions.entry(row.problem.clone()).or_default();
            solvers.insert(row.solver.clone(), self.tallies.len());
            self.tallies.push(Tally::starting_with(row));
            self.tallies.len() - 1
        });
        self.tallies[self.last_position].add(row);
    }

    /// Where a row's tally is. It is usually the last row's, which is quicker to check than to look up.
    pub fn position_of(&self, row: &Row) -> Option<usize> {
        let last = self.tallies.get(self.last_position)?;
        if last.problem == row.problem && last.solver == row.solver {
            return Some(self.last_position);
        }
        self.positions.get(&row.problem)?.get(&row.solver).copied()
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.tallies.iter().map(|tally| tally.count(verdict)).sum()
    }

    pub fn rows(&self) -> usize {
        self.tallies.iter().map(Tally::rows).sum()
    }

    pub fn unreached(&self) -> usize {
        self.tallies.iter().map(Tally::unreached).sum()
    }

    pub fn failed(&self) -> usize {
        self.tallies.iter().map(|tally| tally.failed).sum()
    }

    /// The verdicts that occur.
    pub fn verdicts(&self) -> Vec<Verdict> {
        Verdict::ALL.into_iter().filter(|&verdict| self.count(verdict) > 0).collect()
    }

    /// Whether a tally has a row for every case that there is.
    fn is_whole(&self, tally: &Tally) -> bool {
        self.extent == Extent::AllRows && tally.had_every_case
    }

    /// Whether a solver has a result on every case that there is.
    pub fn has_every_result(&self, tally: &Tally) -> bool {
        self.is_whole(tally) && tally.unreached() == 0
    }

    /// Whether there is a result for every solver on every case that there is.
    pub fn is_complete(&self) -> bool {
        self.tallies.iter().all(|tally| self.has_every_result(tally)) && self.cases > 0
    }

    /// Whether a package may have tests that nobody has made.
    pub fn may_lack_cases(&self) -> bool {
        self.tallies.iter().any(|tally| tally.may_lack_cases)
    }

    pub fn scores<'a>(&self, tally: &'a Tally) -> &'a Scores {
        tally.scores(self.is_whole(tally))
    }

    /// The tallies of each problem, in order of first appearance.
    pub fn by_problem(&self) -> Vec<Vec<&Tally>> {
        let mut positions: Vec<Vec<_>> =
            self.positions.values().map(|solvers| solvers.values().copied().collect()).collect();
        positions.iter_mut().for_each(|of_problem| of_problem.sort_unstable());
        sort::by(&mut positions, Ord::cmp);
        let tallies_at =
            |positions: &Vec<usize>| positions.iter().map(|&at| &self.tallies[at]).collect();
        positions.iter().map(tallies_at).collect()
    }

    /// Whether a solver has no verdict that it may not get, and meets all that is demanded of it.
    pub fn is_as_claimed(&self, tally: &Tally) -> bool {
        tally.failed == 0 && self.unmet(tally).is_none()
    }

    /// A sentence on what is demanded of a solver and does not hold.
    pub fn unmet(&self, tally: &Tally) -> Option<String> {
        let phrases = tally.unmet(self.is_whole(tally));
        (!phrases.is_empty()).then(|| format!("{} {}", tally.solver, phrases.join("; and ")))
    }

    /// A sentence on a solver that should be right and fails no case, but lacks points. In Kattis's legacy
    /// format only a group has a maximum, so no verdict shows that.
    pub fn shortfall(&self, tally: &Tally) -> Option<String> {
        let is_faultless = tally.count(Verdict::Accepted) == tally.rows();
        let should_be_right = tally.demands().next().is_none() && !tally.claims_nothing();
        let mark = self.scores(tally).total.filter(|_| is_faultless && should_be_right)?;
        let (score, most) = (mark.score.rounded(), mark.out_of?.rounded());
        (score < most)
            .then(|| format!("{} fails no case, but scores {score} of {most}", tally.solver))
    }

    /// A sentence on a solver whose rejected cases leave it without a total.
    pub fn lack_of_total(&self, tally: &Tally) -> Option<String> {
        let rejected = Some(self.scores(tally).lacks_total_for).filter(|&count| count > 0)?;
        let cases = show::counted(rejected, "rejected case");
        Some(format!(
            "{} has no total, since 0 for {cases} would make it look better",
            tally.solver
        ))
    }

    /// `30 cases`, or `30 cases, 90 results` with several solvers.
    pub fn size(&self) -> String {
        let cases = show::counted(self.cases, "case");
        let results = show::counted(self.rows(), "result");
        if self.rows() == self.cases { cases } else { format!("{cases}, {results}") }
    }

    /// How many rows have a failing verdict that their solver is meant to get.
    pub fn expected(&self, verdict: Verdict) -> usize {
        self.tallies.iter().map(|tally| tally.expected(verdict)).sum()
    }

    /// `30 cases: 28 AC, 2 WA`.
    pub fn counts(&self) -> String {
        let phrase = |verdict: Verdict| {
            let count = show::grouped(self.count(verdict));
            match self.expected(verdict) {
                0 => format!("{count} {verdict}"),
                spared if verdict == Verdict::Skipped => {
                    format!("{count} {verdict} ({} not needed)", show::grouped(spared))
                }
                expected => format!("{count} {verdict} ({} expected)", show::grouped(expected)),
            }
        };
        let counts: Vec<_> = self.verdicts().into_iter().map(phrase).collect();
        let colon = if counts.is_empty() { "" } else { ": " };
        format!("{}{colon}{}", self.size(), counts.join(", "))
    }
}
