//! An input as lines of tokens, and the smaller ones in which its counts are still true.

use std::collections::HashSet;
use std::ops::Range;

/// How far back a count is looked for. It is nearly always close, or on the first line.
const LINES_SEARCHED: usize = 3;
/// A shorter list that no count describes is probably a record with fixed fields.
const SHORTEST_BARE_LIST: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caution {
    /// An invalid input will be noticed, so any step may be tried.
    Validated,
    /// Only steps that keep the counts true are tried.
    Blind,
}

/// A line, and a position in it.
type Spot = (usize, usize);

#[derive(Clone)]
pub struct Text(pub Vec<Vec<String>>);

pub fn is_number(word: &str) -> bool {
    word.parse::<f64>().is_ok()
}

impl Text {
    pub fn render(&self) -> String {
        self.0.iter().map(|line| line.join(" ") + "\n").collect()
    }

    pub fn spots(&self, lines: Range<usize>) -> impl Iterator<Item = Spot> {
        lines.flat_map(|line| (0..self.0[line].len()).map(move |position| (line, position)))
    }

    pub fn number(&self, (line, position): Spot) -> Option<i128> {
        let word = self.0.get(line)?.get(position)?;
        word.parse::<i64>().ok().filter(|number| number.to_string() == *word).map(i128::from)
    }

    pub fn with(&self, (line, position): Spot, number: i128) -> Self {
        let mut text = self.clone();
        text.0[line][position] = number.to_string();
        text
    }

    pub fn lowered(self, spot: Spot, amount: usize) -> Option<Self> {
        let number = self.number(spot)? - amount as i128;
        (number >= 0).then(|| self.with(spot, number))
    }

    pub fn less_lines(&self, range: Range<usize>) -> Self {
        Self([&self.0[..range.start], &self.0[range.end..]].concat())
    }

    /// The numbers before `line` that equal `count`, the nearest first. Only short lines have counts.
    fn counts_before(&self, line: usize, count: usize) -> Vec<Spot> {
        let top = (line > LINES_SEARCHED).then_some(0);
        let near = (line.saturating_sub(LINES_SEARCHED)..line).rev().chain(top);
        let short = near.filter(|&before| self.0[before].len() < SHORTEST_BARE_LIST);
        let spots = short.flat_map(|before| self.spots(before..before + 1));
        spots.filter(|&spot| self.number(spot) == Some(count as i128)).collect()
    }

    /// The lines around `line` that have as many tokens as it has.
    fn run_around(&self, line: usize) -> Range<usize> {
        let is_alike = |other: &usize| self.0[*other].len() == self.0[line].len();
        let start = (0..=line).rev().take_while(is_alike).last().unwrap_or(line);
        start..(line..self.0.len()).take_while(is_alike).last().unwrap_or(line) + 1
    }

    /// The counts of a run of lines that holds `line`, each with the lines that it describes.
    /// A tree has one line fewer than its count, and the count's own line may look like the others.
    fn line_counts(&self, line: usize) -> Vec<(Spot, Range<usize>)> {
        let run = self.run_around(line);
        let mut found = Vec::new();
        for start in (run.start..=line).take(LINES_SEARCHED) {
            for count in [run.end - start, run.end - start + 1] {
                let spots = self.counts_before(start, count).into_iter();
                found.extend(spots.map(|spot| (spot, start..run.end)));
            }
        }
        found
    }

    /// The counts of the tokens on `line`. One at its own start does not count itself.
    fn token_counts(&self, line: usize) -> Vec<Spot> {
        let length = self.0[line].len();
        let mut counts = self.counts_before(line, length);
        let run = self.run_around(line);
        counts.extend(self.counts_before(run.start, length));
        let starts_with_count = length > 1 && self.number((line, 0)) == Some(length as i128 - 1);
        counts.extend((starts_with_count).then_some((line, 0)));
        counts
    }

    pub fn all_counts(&self) -> HashSet<Spot> {
        let of_line = |line: usize| {
            let letters = self.0[line].iter().filter(|word| !is_number(word));
            let letters =
                letters.flat_map(move |word| self.counts_before(line, word.chars().count()));
            let of_lines = self.line_counts(line).into_iter().map(|(spot, _)| spot);
            of_lines.chain(self.token_counts(line)).chain(letters)
        };
        (0..self.0.len()).flat_map(of_line).collect()
    }

    pub fn without_lines(&self, range: Range<usize>, caution: Caution) -> Vec<Self> {
        let counts = self.line_counts(range.start);
        let keeps_one =
            |run: &Range<usize>| caution == Caution::Validated || range.len() < run.len();
        let fitting = counts.iter().filter(|(_, run)| range.end <= run.end && keeps_one(run));
        let mended = fitting
            .filter_map(|(spot, _)| self.less_lines(range.clone()).lowered(*spot, range.len()));
        let run = self.run_around(range.start);
        // The run's first line may be what counts the others.
        let is_counted = !self.line_counts(run.end - 1).is_empty();
        let is_bare_list = !is_counted && run.len() >= SHORTEST_BARE_LIST && range.end <= run.end;
        let may_be_bare = caution == Caution::Validated || is_bare_list;
        mended.chain((may_be_bare).then(|| self.less_lines(range.clone()))).collect()
    }

    /// Parallel lists and the rows of a matrix lose the same positions.
    pub fn without_tokens(&self, line: usize, range: Range<usize>, caution: Caution) -> Vec<Self> {
        let without = |lines: Range<usize>| {
            let mut text = self.clone();
            text.0[lines].iter_mut().for_each(|tokens| drop(tokens.drain(range.clone())));
            text
        };
        let counts = self.token_counts(line);
        let mut candidates = Vec::new();
        let may_drop = caution == Caution::Validated || range.len() < self.0[line].len();
        for &spot in if may_drop { &counts[..] } else { &[] } {
            let run = self.run_around(line);
            let lines =
                if spot.0 == line { line..line + 1 } else { run.start.max(spot.0 + 1)..run.end };
            // A pair such as `1 2` is far more often an edge than a list of one.
            let is_own_count = range.start > 0 && self.0[line].len() > 2 && run.len() == 1;
            if spot.0 != line || is_own_count {
                candidates.extend(without(lines.clone()).lowered(spot, range.len()));
                if caution == Caution::Validated && spot.0 != line {
                    candidates.extend(without(line..line + 1).lowered(spot, range.len()));
                    // A square matrix loses its rows too.
                    let rows = lines.start + range.start..lines.start + range.end;
                    let square = (lines.len() == self.0[line].len())
                        .then(|| without(lines).less_lines(rows));
                    candidates.extend(square.and_then(|text| text.lowered(spot, range.len())));
                }
            }
        }
        candidates.retain(|text| text.0.len() > line);
        let is_bare_list = counts.is_empty()
            && self.0[line].len() >= SHORTEST_BARE_LIST
            && range.len() < self.0[line].len();
        let needs_no_count = caution == Caution::Validated || is_bare_list;
        candidates.extend((needs_no_count).then(|| without(line..line + 1)));
        candidates
    }

    pub fn without_letters(&self, line: usize, range: Range<usize>) -> Vec<Self> {
        let word = &self.0[line][0];
        let length = word.chars().count();
        let kept = word.chars().enumerate().filter(|(at, _)| !range.contains(at));
        let kept = kept.map(|(_, letter)| letter);
        let mut text = self.clone();
        text.0[line][0] = kept.collect();
        let counts = self.counts_before(line, length);
        let mended = counts.iter().filter_map(|&spot| text.clone().lowered(spot, range.len()));
        let all = mended.chain(counts.is_empty().then(|| text.clone()));
        if range.len() < length { all.collect() } else { Vec::new() }
    }
}
