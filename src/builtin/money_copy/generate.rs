//! Markets for test suites. A family's size is its number of items.

use std::fmt::Write;
use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use crate::builtin::problem::Family;
use crate::dice::Dice;

pub const FAMILIES: &[Family] = &[
    Family { name: "random", generate: random },
    Family { name: "long-valley", generate: long_valley },
    Family { name: "deepest-loop", generate: deepest_loop },
    Family { name: "break-even", generate: break_even },
    Family { name: "ladder", generate: ladder },
    Family { name: "ladder-and-hub", generate: ladder_and_hub },
];

const MAX_PRICE: i64 = 1000;

/// A market being drawn up. Holding 0 is empty hands.
struct Draft {
    items: usize,
    trades: Vec<(usize, usize, i64)>,
    pairs: FxHashSet<(usize, usize)>,
}

impl Draft {
    fn new(items: usize) -> Self {
        Self { items, trades: Vec::new(), pairs: FxHashSet::default() }
    }

    /// Adds the trade if the statement allows it.
    fn offer(&mut self, gives: usize, gets: usize, gain: i64) {
        let has_a_kind = (gives != 0 || gain < 0) && (gets != 0 || gain > 0) && gives != gets;
        if has_a_kind && gain.abs() <= MAX_PRICE && self.pairs.insert((gives, gets)) {
            self.trades.push((gives, gets, gain));
        }
    }

    /// Offers what `draw` comes up with, until there are three trades for each item.
    fn fill(&mut self, mut draw: impl FnMut() -> (usize, usize, i64)) {
        for _ in 0..100 * self.items {
            if self.trades.len() >= 3 * self.items {
                break;
            }
            let (gives, gets, gain) = draw();
            self.offer(gives, gets, gain);
        }
    }

    /// Lays a path through the holdings from 0 up, on which holding `i` has gained `heights[i]`.
    fn path(heights: &[i64]) -> Self {
        let mut draft = Self::new(heights.len() - 1);
        for (holding, step) in heights.windows(2).enumerate() {
            draft.offer(holding, holding + 1, step[1] - step[0]);
        }
        draft
    }

    /// Fills up with trades back along a path, which give no short cut and no gaining loop.
    fn fill_backwards(&mut self, dice: &mut Dice, heights: &[i64], loss: RangeInclusive<usize>) {
        let items = self.items;
        self.fill(|| {
            let gives = dice.roll(2..=items);
            let gets = dice.roll(1..=gives - 1);
            let even = (heights[gets] - heights[gives]).min(MAX_PRICE);
            (gives, gets, even - dice.roll(loss.clone()) as i64)
        });
    }

    /// The input, with the items renamed and the lines in random order.
    fn shuffled(mut self, dice: &mut Dice) -> String {
        dice.shuffle(&mut self.trades);
        self.renamed(dice)
    }

    fn renamed(self, dice: &mut Dice) -> String {
        let mut names = dice.permutation(self.items);
        names.insert(0, 0);
        let mut text = format!("{} {}\n", self.items, self.trades.len());
        for (gives, gets, gain) in self.trades {
            let _ = match (names[gives], names[gets], gain) {
                (0, item, _) => writeln!(text, "1 {} {item}", -gain),
                (item, 0, _) => writeln!(text, "2 {item} {gain}"),
                (gives, gets, 0) => writeln!(text, "3 {gives} {gets}"),
                (gives, gets, ..0) => writeln!(text, "4 {gives} {} {gets}", -gain),
                (gives, gets, _) => writeln!(text, "5 {gives} {gets} {gain}"),
            };
        }
        text
    }
}

fn any_trade(dice: &mut Dice, items: usize, max_price: usize) -> (usize, usize, i64) {
    let gives = dice.roll(0..=items);
    let gets = dice.roll(0..=items);
    let price = dice.roll(1..=max_price) as i64;
    let gain = match (gives, gets) {
        (0, _) => -price,
        (_, 0) => price,
        _ => dice.pick(&[-price, -price, 0, price, price]),
    };
    (gives, gets, gain)
}

pub fn tiny(dice: &mut Dice) -> String {
    let items = dice.roll(1..=5);
    let max_price = dice.pick(&[2, 3, 5, 9]);
    // Most markets start from a path with a way back that just about breaks even.
    let mut heights = vec![0, -(dice.roll(1..=max_price) as i64)];
    for _ in 1..dice.roll(1..=items) {
        let step = dice.roll(0..=2 * max_price) as i64 - max_price as i64;
        heights.push(heights[heights.len() - 1] + step);
    }
    let end = heights.len() - 1;
    let mut draft = Draft { items, ..Draft::path(&heights) };
    let back = dice.roll(0..=end - 1);
    draft.offer(end, back, heights[back] - heights[end] + dice.pick(&[-1, 0, 0, 1, 1]));
    if draft.trades.len() > 1 && dice.one_in(6) {
        draft.trades.remove(0);
    }
    for _ in 0..dice.roll(0..=2 * items) {
        let (gives, gets, gain) = any_trade(dice, items, max_price);
        draft.offer(gives, gets, gain);
    }
    draft.shuffled(dice)
}

fn random(dice: &mut Dice, items: usize) -> String {
    let mut draft = Draft::new(items);
    for _ in 0..3 {
        draft.offer(0, dice.roll(1..=items), -(dice.roll(1..=1000) as i64));
    }
    draft.fill(|| any_trade(dice, items, 1000));
    draft.shuffled(dice)
}

/// Half of the items lead down and the rest back up, to a sale that makes a profit of `profit`.
fn valley(dice: &mut Dice, items: usize, profit: i64, loss: RangeInclusive<usize>) -> String {
    let mut heights = vec![0; items + 1];
    for item in 1..=items.div_ceil(2) {
        heights[item] = heights[item - 1] - dice.roll(900..=999) as i64;
        heights[items + 1 - item] = heights[item];
    }
    let mut draft = Draft::path(&heights);
    draft.offer(items, 0, profit - heights[items]);
    draft.fill_backwards(dice, &heights, loss);
    draft.shuffled(dice)
}

/// The only gaining loop passes through every item, and gains 1.
fn long_valley(dice: &mut Dice, items: usize) -> String {
    valley(dice, items, 1, 1..=50)
}

/// Full of loops that gain exactly nothing.
fn break_even(dice: &mut Dice, items: usize) -> String {
    valley(dice, items, 0, 0..=0)
}

/// The largest answer there is, with the lines in the order that Bellman-Ford likes least.
fn deepest_loop(dice: &mut Dice, items: usize) -> String {
    let mut heights: Vec<_> = (0..=items as i64).map(|item| -MAX_PRICE * item).collect();
    heights[items] += 1;
    let mut draft = Draft::path(&heights);
    draft.offer(items, items - 1, MAX_PRICE);
    draft.fill_backwards(dice, &heights, 1..=50);
    draft.trades.reverse();
    draft.renamed(dice)
}

/// Half of the items are rungs. Each needs a little more capital than the last and gives a better
/// way into the first of the other items; a loop waits at the bottom.
fn rungs(items: usize) -> (Draft, usize) {
    let rungs = items / 2;
    let mut draft = Draft::new(items);
    for rung in 1..=rungs {
        draft.offer(rung - 1, rung, -1);
        draft.offer(rung, rungs + 1, 2 * ((rung - 1) as i64 % 500 + 1));
    }
    draft.offer(rungs, rungs - 1, 2);
    (draft, rungs + 1)
}

/// Every raise improves a long chain again: the worst case for a plain sweep.
fn ladder(dice: &mut Dice, items: usize) -> String {
    let (mut draft, head) = rungs(items);
    for item in head..items {
        draft.offer(item, item + 1, 0);
    }
    draft.fill(|| (dice.roll(head..=items), dice.roll(head..=items), -(dice.roll(1..=9) as i64)));
    draft.shuffled(dice)
}

/// Every rung improves a hub with a trade to each other item: the worst case for a plain queue.
fn ladder_and_hub(dice: &mut Dice, items: usize) -> String {
    let (mut draft, hub) = rungs(items);
    for item in hub + 1..=items {
        draft.offer(hub, item, dice.roll(0..=9) as i64);
    }
    draft.fill(|| (dice.roll(hub..=items), dice.roll(hub..=items), -(dice.roll(9..=20) as i64)));
    draft.shuffled(dice)
}
