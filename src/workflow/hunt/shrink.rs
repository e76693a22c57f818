//! Makes a failing input of unknown shape smaller: drops lines and tokens, mends the counts that describe them, and
//! lowers numbers. Each step that still fails is kept, until no step does.

use std::collections::HashSet;
use std::ops::Range;

use super::tokens::{Caution, Text, is_number};
use crate::shape::Reply;

/// The most lines that one of several test cases in an input is taken to have.
const LONGEST_BLOCK: usize = 8;

/// Asks `judge` about smaller and smaller inputs.
pub fn shrink(input: &str, caution: Caution, judge: &mut dyn FnMut(&str) -> Reply) {
    let lines = input.lines().map(|line| line.split_whitespace().map(str::to_owned).collect());
    let text = Text(lines.collect());
    let mut shrinker =
        Shrinker { tried: HashSet::from([text.render()]), text, caution, may_go_on: true, judge };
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

struct Shrinker<'a> {
    text: Text,
    caution: Caution,
    may_go_on: bool,
    tried: HashSet<String>,
    judge: &'a mut dyn FnMut(&str) -> Reply,
}

impl Shrinker<'_> {
    /// Keeps the first of `candidates` that still fails.
    fn attempt(&mut self, candidates: impl IntoIterator<Item = Text>) -> bool {
        for candidate in candidates {
            let rendered = candidate.render();
            if self.may_go_on && !self.tried.contains(&rendered) {
                let reply = (self.judge)(&rendered);
                self.may_go_on = reply != Reply::Stop;
                self.tried.insert(rendered);
                if reply == Reply::Fails {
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
            while end > 0 && self.may_go_on {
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
        for start in (1..self.text.0.len()).rev() {
            let starts_with_count = self.text.0.first().is_some_and(|first| first.len() == 1);
            if caution == Caution::Blind || !self.may_go_on || !starts_with_count {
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
            let without = |text: &Text, range| text.without_tokens(line, range, caution);
            self.drop_pieces(|text| text.0[line].len(), without);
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
            while self.may_go_on
                && let Some(value) = self.text.number(spot)
            {
                let size = value.abs();
                let steps = std::iter::successors(Some(size / 2), |step| Some(step / 2))
                    .take_while(|&step| step > 0);
                let sizes = [least, 1].into_iter().chain(steps.map(|step| size - step));
                let sizes = sizes.filter(|&smaller| smaller < size);
                let candidates: Vec<_> =
                    sizes.map(|smaller| self.text.with(spot, smaller * value.signum())).collect();
                if !self.attempt(candidates) {
                    break;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn numbers(text: &str) -> Vec<Vec<i64>> {
        let numbers_in = |line: &str| line.split_whitespace().map(|n| n.parse().unwrap()).collect();
        text.lines().map(numbers_in).collect()
    }

    fn smallest(input: &str, caution: Caution, fails: impl Fn(&[Vec<i64>]) -> bool) -> String {
        let mut best = input.to_owned();
        shrink(input, caution, &mut |text| {
            fails(&numbers(text))
                .then(|| best = text.to_owned())
                .map_or(Reply::Passes, |()| Reply::Fails)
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
        let lowered = smallest("987654 -321\n", Caution::Blind, |lines| lines[0][0] > 1000);
        assert_eq!(lowered, "1001 -1\n");
    }
}
