//! Makes a failing input smaller: drops lines and tokens, mends the counts that describe them, and
//! lowers numbers. Each step that still fails is kept, until no step does.

use std::collections::HashSet;
use std::ops::Range;

/// How far back a count is looked for. It is nearly always close, or on the first line.
const LINES_SEARCHED: usize = 3;
/// A shorter list that no count describes is probably a record with fixed fields.
const SHORTEST_BARE_LIST: usize = 5;
/// The most lines that one of several test cases in an input is taken to have.
const LONGEST_BLOCK: usize = 8;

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
struct Text(Vec<Vec<String>>);

/// Calls `fails` with smaller and smaller inputs, at most `tries` times.
pub fn shrink(input: &str, caution: Caution, tries: usize, fails: impl FnMut(&str) -> bool) {
    let lines = input.lines().map(|line| line.split_whitespace().map(str::to_owned).collect());
    let text = Text(lines.collect());
    let mut shrinker =
        Shrinker { tried: HashSet::from([text.render()]), text, caution, tries, fails };
    loop {
        let before = shrinker.text.render();
        shrinker.drop_lines();
        shrinker.drop_tokens();
        shrinker.simplify_tokens();
        if shrinker.text.render() == before {
            return;
        }
    }
}

struct Shrinker<F> {
    text: Text,
    caution: Caution,
    tries: usize,
    tried: HashSet<String>,
    fails: F,
}

impl<F: FnMut(&str) -> bool> Shrinker<F> {
    /// Keeps the first of `candidates` that still fails.
    fn attempt(&mut self, candidates: impl IntoIterator<Item = Text>) -> bool {
        for candidate in candidates {
            let rendered = candidate.render();
            if self.tries > 0 && !self.tried.contains(&rendered) {
                self.tries -= 1;
                let fails = (self.fails)(&rendered);
                self.tried.insert(rendered);
                if fails {
                    self.text = candidate;
                    return true;
                }
            }
        }
        false
    }

    /// Tries to drop every piece of a sequence, from long pieces to single items.
    fn drop_pieces(
        &mut self,
        length: impl Fn(&Text) -> usize,
        without: impl Fn(&Text, Range<usize>) -> Vec<Text>,
    ) {
        let mut size = length(&self.text).next_power_of_two();
        while size > 0 {
            let mut end = length(&self.text);
            while end > 0 && self.tries > 0 {
                let start = end.saturating_sub(size);
                self.attempt(without(&self.text, start..end));
                end = start.min(length(&self.text));
            }
            size /= 2;
        }
    }

    fn drop_lines(&mut self) {
        let caution = self.caution;
        self.drop_pieces(|text| text.0.len(), |text, range| text.without_lines(range, caution));
        // One of several test cases, which the first number counts.
        for start in (1..self.text.0.len()).rev().filter(|_| caution == Caution::Validated) {
            if self.tries == 0 || self.text.0.first().is_none_or(|first| first.len() != 1) {
                return;
            }
            let blocks = (2..=LONGEST_BLOCK).filter(|size| start + size <= self.text.0.len());
            let candidates = blocks
                .filter_map(|size| self.text.less_lines(start..start + size).lowered((0, 0), 1));
            self.attempt(candidates.collect::<Vec<_>>());
        }
    }

    fn drop_tokens(&mut self) {
        let caution = self.caution;
        for line in 0..self.text.0.len() {
            self.drop_pieces(
                |text| text.0[line].len(),
                |text, range| text.without_tokens(line, range, caution),
            );
            if let [word] = &self.text.0[line][..]
                && !is_number(word)
            {
                let letters = |text: &Text| text.0[line][0].chars().count();
                self.drop_pieces(letters, |text, range| text.without_letters(line, range));
            }
        }
    }

    fn simplify_tokens(&mut self) {
        let counts =
            if self.caution == Caution::Blind { self.text.all_counts() } else { HashSet::new() };
        let spots: Vec<_> =
            self.text.spots(0..self.text.0.len()).filter(|spot| !counts.contains(spot)).collect();
        for spot in spots {
            // A blind 0 would break the most usual bound of all.
            let least = i128::from(self.caution == Caution::Blind);
            while let Some(value) = self.text.number(spot).filter(|_| self.tries > 0) {
                let size = value.abs();
                let steps = std::iter::successors(Some(size / 2), |step| Some(step / 2))
                    .take_while(|&step| step > 0);
                let sizes = [least, 1]
                    .into_iter()
                    .chain(steps.map(|step| size - step))
                    .filter(|&own| own < size);
                let candidates: Vec<_> =
                    sizes.map(|own| self.text.with(spot, own * value.signum())).collect();
                if !self.attempt(candidates) {
                    break;
                }
            }
        }
    }
}

fn is_number(word: &str) -> bool {
    word.parse::<f64>().is_ok()
}

impl Text {
    fn render(&self) -> String {
        self.0.iter().map(|line| line.join(" ") + "\n").collect()
    }

    fn spots(&self, lines: Range<usize>) -> impl Iterator<Item = Spot> {
        lines.flat_map(|line| (0..self.0[line].len()).map(move |position| (line, position)))
    }

    fn number(&self, (line, position): Spot) -> Option<i128> {
        let word = self.0.get(line)?.get(position)?;
        word.parse::<i64>().ok().filter(|number| number.to_string() == *word).map(i128::from)
    }

    fn with(&self, (line, position): Spot, number: i128) -> Self {
        let mut text = self.clone();
        text.0[line][position] = number.to_string();
        text
    }

    fn lowered(self, spot: Spot, amount: usize) -> Option<Self> {
        let number = self.number(spot)? - amount as i128;
        (number >= 0).then(|| self.with(spot, number))
    }

    fn less_lines(&self, range: Range<usize>) -> Self {
        Self([&self.0[..range.start], &self.0[range.end..]].concat())
    }

    /// The numbers before `line` that equal `count`, the nearest first. Only short lines have counts.
    fn counts_before(&self, line: usize, count: usize) -> Vec<Spot> {
        let near = (line.saturating_sub(LINES_SEARCHED)..line)
            .rev()
            .chain((line > LINES_SEARCHED).then_some(0));
        let spots = near
            .filter(|&own| self.0[own].len() < SHORTEST_BARE_LIST)
            .flat_map(|own| self.spots(own..own + 1));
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
                found.extend(
                    self.counts_before(start, count).into_iter().map(|spot| (spot, start..run.end)),
                );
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
        counts.extend(
            (length > 1 && self.number((line, 0)) == Some(length as i128 - 1)).then_some((line, 0)),
        );
        counts
    }

    fn all_counts(&self) -> HashSet<Spot> {
        let of_line = |line: usize| {
            let letters = self.0[line].iter().filter(|word| !is_number(word));
            let letters =
                letters.flat_map(move |word| self.counts_before(line, word.chars().count()));
            self.line_counts(line)
                .into_iter()
                .map(|(spot, _)| spot)
                .chain(self.token_counts(line))
                .chain(letters)
        };
        (0..self.0.len()).flat_map(of_line).collect()
    }

    fn without_lines(&self, range: Range<usize>, caution: Caution) -> Vec<Self> {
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
        mended
            .chain(
                (caution == Caution::Validated || is_bare_list)
                    .then(|| self.less_lines(range.clone())),
            )
            .collect()
    }

    /// Parallel lists and the rows of a matrix lose the same positions.
    fn without_tokens(&self, line: usize, range: Range<usize>, caution: Caution) -> Vec<Self> {
        let without = |lines: Range<usize>| {
            let mut text = self.clone();
            text.0[lines].iter_mut().for_each(|tokens| drop(tokens.drain(range.clone())));
            text
        };
        let counts = self.token_counts(line);
        let mut candidates = Vec::new();
        for &spot in counts
            .iter()
            .filter(|_| caution == Caution::Validated || range.len() < self.0[line].len())
        {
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
        candidates.extend(
            (caution == Caution::Validated || is_bare_list).then(|| without(line..line + 1)),
        );
        candidates
    }

    fn without_letters(&self, line: usize, range: Range<usize>) -> Vec<Self> {
        let word = &self.0[line][0];
        let length = word.chars().count();
        let kept = word
            .chars()
            .enumerate()
            .filter(|(at, _)| !range.contains(at))
            .map(|(_, letter)| letter);
        let mut text = self.clone();
        text.0[line][0] = kept.collect();
        let counts = self.counts_before(line, length);
        let mended = counts.iter().filter_map(|&spot| text.clone().lowered(spot, range.len()));
        mended
            .chain(counts.is_empty().then(|| text.clone()))
            .filter(|_| range.len() < length)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn numbers(text: &str) -> Vec<Vec<i64>> {
        text.lines()
            .map(|line| line.split_whitespace().map(|n| n.parse().unwrap()).collect())
            .collect()
    }

    fn smallest(input: &str, caution: Caution, fails: impl Fn(&[Vec<i64>]) -> bool) -> String {
        let mut best = input.to_owned();
        shrink(input, caution, 5000, |text| {
            fails(&numbers(text)).then(|| best = text.to_owned()).is_some()
        });
        best
    }

    fn is_list(lines: &[Vec<i64>]) -> bool {
        matches!(lines, [count, list] if *count == [list.len() as i64])
    }

    proptest! {
        #![proptest_config(crate::seeded(40))]

        #[test]
        fn a_list_that_fails_for_its_7_comes_down_to_that(mut list in prop::collection::vec(1..50_i64, 40), at in 0..40_usize) {
            list[at] = 7;
            let input = format!("40\n{}\n", list.iter().map(i64::to_string).collect::<Vec<_>>().join(" "));
            let validated = smallest(&input, Caution::Validated, |lines| is_list(lines) && lines[1].contains(&7));
            prop_assert_eq!(validated, "1\n7\n");
            // Like most programs, this one does not look at the count.
            let blind = smallest(&input, Caution::Blind, |lines| lines.get(1).is_some_and(|list| list.contains(&7)));
            prop_assert_eq!(blind, "1\n7\n");
        }
    }

    #[test]
    fn counts_of_lines_and_of_parallel_lists_are_mended() {
        let edges = "9 4\n1 2\n5 8\n3 3\n6 7\n";
        let has_loop = |lines: &[Vec<i64>]| {
            lines.len() > 1 && lines[1..].iter().any(|edge| edge[..] == [3, 3])
        };
        assert_eq!(smallest(edges, Caution::Blind, has_loop), "1 1\n3 3\n");
        let lists = "6\n4 9 5 8 2 2\n7 7 5 1 3 3\n";
        let agree = |lines: &[Vec<i64>]| {
            lines.len() == 3 && lines[1].iter().zip(&lines[2]).any(|pair| pair == (&5, &5))
        };
        assert_eq!(smallest(lists, Caution::Blind, agree), "1\n5\n5\n");
    }

    #[test]
    fn a_number_is_lowered_to_the_least_that_fails() {
        assert_eq!(
            smallest("987654 -321\n", Caution::Blind, |lines| lines[0][0] > 1000),
            "1001 -1\n"
        );
    }
}
