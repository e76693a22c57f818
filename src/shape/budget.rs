//! How much of the sums, and of the size allowed, the parts of an input take.

use std::ops::{Add, Sub};

use super::expression::{HUGE, Int};
use super::syntax::{Item, MOST_SUMS, Role, Shape};

/// An amount of each sum, and last a number of tokens and letters.
#[derive(Clone, Copy, Default)]
pub struct Amount(pub [Int; MOST_SUMS + 1]);

impl Amount {
    pub const TOKENS: usize = MOST_SUMS;

    fn of_tokens(count: Int) -> Self {
        let mut amount = Self::default();
        amount.0[Self::TOKENS] = count.max(0);
        amount
    }

    fn each(self, other: Self, combine: impl Fn(Int, Int) -> Int) -> Self {
        Self(std::array::from_fn(|at| combine(self.0[at], other.0[at]).clamp(-HUGE, HUGE)))
    }

    pub fn times(self, count: Int) -> Self {
        self.each(self, |part, _| if part == 0 { 0 } else { part.saturating_mul(count.max(0)) })
    }

    pub fn divided_by(self, count: Int) -> Self {
        self.each(self, |part, _| part / count.max(1))
    }

    pub fn max(self, other: Self) -> Self {
        self.each(other, Int::max)
    }

    /// The position of a part that is larger than that of `ceiling`.
    pub fn excess_over(self, ceiling: Self) -> Option<usize> {
        self.0.iter().zip(ceiling.0).position(|(part, most)| *part > most)
    }
}

impl Add for Amount {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.each(other, Int::add)
    }
}

impl Sub for Amount {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.each(other, Int::sub)
    }
}

impl Shape {
    /// All that an input with at most this many `tokens` may take.
    pub(super) fn ceiling(&self, tokens: Int) -> Amount {
        let mut ceiling = Amount::of_tokens(tokens);
        ceiling.0.iter_mut().zip(&self.sums).for_each(|(part, sum)| *part = sum.limit);
        ceiling
    }

    /// What `items` take if each of their fields is at its lower bound. It sets those fields in `values`.
    pub(super) fn least(&self, items: &[Item], values: &mut [Int]) -> Amount {
        items
            .iter()
            .fold(Amount::default(), |total, item| total + self.least_of(item, None, values))
    }

    /// The same for one item, whose own number or length may be `given`.
    pub(super) fn least_of(&self, item: &Item, given: Option<Int>, values: &mut [Int]) -> Amount {
        let take = |position: usize, value: Option<Int>, values: &mut [Int]| {
            let field = &self.fields[position];
            values[position] = value.unwrap_or_else(|| field.feasible[0].value(values));
            let mut amount = Amount::of_tokens(1);
            field.terms.iter().for_each(|(sum, term)| amount.0[*sum] = term.value(values));
            amount
        };
        match item {
            Item::Token(_) | Item::LineEnd => Amount::of_tokens(1),
            &Item::Number(field) => take(field, given, values),
            &Item::List { length, element, .. } => {
                take(length, given, values) + take(element, None, values).times(values[length])
            }
            &(Item::Word { length, .. } | Item::Permutation { length }) => {
                take(length, given, values) + Amount::of_tokens(values[length])
            }
            Item::Edges { graph, .. } => {
                let vertices = Amount::of_tokens(graph.vertices.value(values));
                vertices + self.least_row(item, values).times(graph.edges.value(values))
            }
            Item::Repeat { count, .. } => self.least_row(item, values).times(count.value(values)),
        }
    }

    /// Whether the numbers and the distinct lists among `items` can be met, if each number that is no count is as
    /// large as it may be. It sets those fields in `values`.
    pub(super) fn can_be_met(&self, items: &[Item], values: &mut [Int]) -> bool {
        items.iter().all(|item| match *item {
            Item::Number(position) => {
                let field = &self.fields[position];
                let [low, high] = field.feasible.each_ref().map(|bound| bound.value(values));
                values[position] = if field.role == Role::Value { high } else { low };
                low <= high
            }
            Item::List { length, element, order } if order.is_distinct => {
                let [low, high] = self.fields[element].range(values);
                self.fields[length].range(values)[0] <= high - low + 1
            }
            _ => true,
        })
    }

    /// Enough for one row of `item`, whichever alternative it is.
    pub(super) fn least_row(&self, item: &Item, values: &mut [Int]) -> Amount {
        let amounts = item.choices().iter().map(|block| self.least(block, values));
        amounts.fold(Amount::of_tokens(1), Amount::max)
    }
}

/// The largest number from `low` to `high` that `fits`, if those that do are the lower ones.
pub fn largest_fitting([low, high]: [Int; 2], mut fits: impl FnMut(Int) -> bool) -> Option<Int> {
    let (mut fitting, mut too_large, mut next) = (low - 1, high + 1, high);
    while fitting + 1 < too_large {
        *if fits(next) { &mut fitting } else { &mut too_large } = next;
        next = fitting.midpoint(too_large);
    }
    (fitting >= low).then_some(fitting)
}
