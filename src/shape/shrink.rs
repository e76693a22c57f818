//! Makes a failing input smaller by editing its structure. Only valid inputs are ever tried.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::expression::{HUGE, Int};
use super::remove::{Manner, Removal};
use super::size::Size;
use super::syntax::{Item, Role, Shape};
use super::value::{Row, Value};
use crate::dice::Dice;

/// All the candidates together, tried or not, may have this many bytes.
const MOST_BYTES: usize = 400 << 20;
/// When no plain step helps, an input of at most this weight gets random ones.
const HEAVIEST_FOR_CHANCE: usize = 300;
/// How many random candidates of each kind are tried.
const CHANCES: usize = 250;
/// If this many in a row are invalid, too heavy or known, there are probably no others.
const MOST_MISSES: usize = 150;
const LARGEST_NEW_SIZE: usize = 20;
const MANNERS: [Manner; 3] = [Manner::Backward, Manner::Forward, Manner::Plain];

/// What became of a smaller input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reply {
    Fails,
    Passes,
    /// No more are to be tried.
    Stop,
}

/// The way down to a row: in each row on it, the position of an item and that of the next row in that.
type Path = Vec<[usize; 2]>;

/// One occurrence of a count.
struct Count {
    path: Path,
    field: usize,
    value: usize,
}

struct Shrinker<'a> {
    shape: &'a Shape,
    best: Row,
    text: Vec<u8>,
    tried: FxHashSet<u64>,
    /// 0 ends the search.
    bytes_left: usize,
    dice: Dice,
    judge: &'a mut dyn FnMut(&[u8]) -> Reply,
}

impl Shape {
    /// Asks `judge` about valid inputs, each smaller than the last that failed. It does nothing if `input` is not valid.
    pub fn shrink(&self, input: &[u8], judge: &mut dyn FnMut(&[u8]) -> Reply) {
        let Some(best) = self.read(input) else { return };
        let (text, tried, dice) = (input.to_vec(), FxHashSet::default(), Dice::new(0, 0));
        let mut shrinker =
            Shrinker { shape: self, best, text, tried, bytes_left: MOST_BYTES, dice, judge };
        loop {
            let before = shrinker.text.clone();
            shrinker.try_each_size();
            shrinker.lower_counts();
            shrinker.lower_values();
            if shrinker.bytes_left == 0 || (shrinker.text == before && !shrinker.try_by_chance()) {
                return;
            }
        }
    }

    fn counts_in(&self, block: &[Item], row: &Row, path: &mut Path, counts: &mut Vec<Count>) {
        for (position, (item, value)) in block.iter().zip(&row.values).enumerate() {
            let found = match (item, value) {
                (&Item::Number(field), &Value::Number(value)) => {
                    usize::try_from(value).ok().map(|value| (field, value))
                }
                (_, Value::List(list)) => item.length().map(|field| (field, list.len())),
                (_, Value::Rows(rows)) => {
                    for (at, row) in rows.iter().enumerate() {
                        path.push([position, at]);
                        self.counts_in(&item.choices()[row.choice], row, path, counts);
                        path.pop();
                    }
                    None
                }
                _ => None,
            };
            let found = found.filter(|&(field, _)| {
                self.fields[field].role != Role::Value && !self.fields[field].is_fixed()
            });
            counts.extend(found.map(|(field, value)| Count { path: path.clone(), field, value }));
        }
    }

    fn without(&self, input: &Row, count: &Count, positions: Range<usize>, manner: Manner) -> Row {
        let mut input = input.clone();
        let (mut block, mut row) = (&self.block, &mut input);
        for &[position, at] in &count.path {
            let Value::Rows(rows) = &mut row.values[position] else {
                unreachable!("a path leads through rows")
            };
            row = &mut rows[at];
            block = &block[position].choices()[row.choice];
        }
        Removal { shape: self, count: count.field, positions, manner }.apply(block, row);
        input
    }

    /// Every number and letter that is no count, and no part of a permutation or an edge.
    fn cells_in<'a>(&self, block: &[Item], row: &'a mut Row, cells: &mut Vec<&'a mut Int>) {
        for (item, value) in block.iter().zip(&mut row.values) {
            let is_count =
                matches!(item, &Item::Number(field) if self.fields[field].role != Role::Value);
            match value {
                _ if is_count || matches!(item, Item::Permutation { .. }) => {}
                Value::Number(value) => cells.push(value),
                Value::List(list) => cells.extend(list),
                Value::Rows(rows) => rows
                    .iter_mut()
                    .for_each(|row| self.cells_in(&item.choices()[row.choice], row, cells)),
                Value::None => {}
            }
        }
    }

    fn edited(&self, mut input: Row, edit: impl FnOnce(&mut [&mut Int])) -> Row {
        let mut cells = Vec::new();
        self.cells_in(&self.block, &mut input, &mut cells);
        edit(&mut cells);
        input
    }
}

impl Shrinker<'_> {
    /// Keeps `candidate` if it is valid, is smaller, and fails.
    fn attempt(&mut self, candidate: &Row) -> bool {
        self.bytes_left = self.bytes_left.saturating_sub(self.text.len() + 1000);
        self.shape.write(candidate).is_some_and(|text| self.attempt_text(text))
    }

    fn attempt_text(&mut self, text: Vec<u8>) -> bool {
        let is_smaller = |row: &Row| {
            (row.weight(), text.len(), &text) < (self.best.weight(), self.text.len(), &self.text)
        };
        let Some(row) = self.shape.read(&text).filter(is_smaller) else { return false };
        if self.bytes_left == 0 || !self.tried.insert(xxh3_64(&text)) {
            return false;
        }
        let reply = (self.judge)(&text);
        match reply {
            Reply::Fails => (self.best, self.text) = (row, text),
            Reply::Passes => {}
            Reply::Stop => self.bytes_left = 0,
        }
        reply == Reply::Fails
    }

    fn counts(&self) -> Vec<Count> {
        let mut counts = Vec::new();
        self.shape.counts_in(&self.shape.block, &self.best, &mut Vec::new(), &mut counts);
        counts
    }

    fn remove(&mut self, count: &mut Count, positions: Range<usize>, manners: &[Manner]) -> bool {
        let is_removed = manners.iter().any(|&manner| {
            self.bytes_left > 0
                && self.attempt(&self.shape.without(&self.best, count, positions.clone(), manner))
        });
        count.value -= if is_removed { positions.len() } else { 0 };
        is_removed
    }

    fn largest_count(&self) -> usize {
        self.counts().iter().map(|count| count.value).max().unwrap_or(0)
    }

    /// A few new inputs of each smaller size. One that fails can spare many steps, also where no step leads to it.
    fn try_each_size(&mut self) {
        let sizes = (1..self.largest_count().min(LARGEST_NEW_SIZE)).flat_map(|size| [size; 4]);
        for size in sizes {
            if self.bytes_left > 0
                && self.new_input_of(size).is_some_and(|text| self.attempt_text(text))
            {
                return;
            }
        }
    }

    /// Cuts ends off first, since that finds in few tries how large an input must be to fail.
    fn lower_counts(&mut self) {
        for cuts_ends in [true, false] {
            let mut next = 0;
            while self.bytes_left > 0
                && let Some(mut count) = self.counts().into_iter().nth(next)
            {
                let mut size = count.value.next_power_of_two();
                while size > 0 && self.bytes_left > 0 {
                    let mut end = count.value;
                    while end > 0 && self.bytes_left > 0 {
                        let start = end.saturating_sub(size);
                        let is_removed = self.remove(
                            &mut count,
                            start..end,
                            &MANNERS[..if cuts_ends { 1 } else { 3 }],
                        );
                        end = if cuts_ends && !is_removed { 0 } else { start };
                    }
                    size /= 2;
                }
                next += 1;
            }
        }
    }

    fn values(&self) -> Vec<Int> {
        let mut values = Vec::new();
        self.shape
            .edited(self.best.clone(), |cells| values.extend(cells.iter().map(|cell| **cell)));
        values
    }

    /// Tries `change` on each cell's position and value.
    fn map(&mut self, change: impl Fn(usize, Int) -> Int) -> bool {
        let edit = |cells: &mut [&mut Int]| {
            cells.iter_mut().enumerate().for_each(|(at, cell)| **cell = change(at, **cell))
        };
        self.bytes_left > 0 && self.attempt(&self.shape.edited(self.best.clone(), edit))
    }

    /// Writing moves a 0 into its bounds, so 0 stands for the plainest value of any cell.
    fn lower_values(&mut self) {
        let sizes = Vec::from_iter(BTreeSet::from_iter(
            self.values().iter().map(|value| value.abs()).chain([0]),
        ));
        let rank =
            |value: Int| value.signum() * sizes.partition_point(|&size| size < value.abs()) as Int;
        let _ = self.map(|_, _| 0) || self.map(|_, value| rank(value));
        let count = self.values().len();
        let mut size = count.next_power_of_two() / 2;
        while size > 1 && self.bytes_left > 0 {
            (0..count.div_ceil(size)).for_each(|part| {
                _ = self.map(|at, value| if at / size == part { 0 } else { value })
            });
            size /= 2;
        }
        for at in (0..count).take(HEAVIEST_FOR_CHANCE) {
            // A failure may rest on two values being equal.
            self.lower_value(at, |_, value, own| value == own);
            self.lower_value(at, |other, _, _| other == at);
        }
    }

    /// Bisects towards 0 the value at `at`, with those for which `goes_along` holds of a position, its value and that one.
    fn lower_value(&mut self, at: usize, goes_along: impl Fn(usize, Int, Int) -> bool) {
        let mut passing = -1;
        while self.bytes_left > 0
            && let Some(&own) = self.values().get(at)
            && passing + 1 < own.abs()
        {
            let size = if passing < 2 { passing + 1 } else { passing.midpoint(own.abs()) };
            let mut lower = |new: Int| {
                self.map(|other, value| if goes_along(other, value, own) { new } else { value })
            };
            if !(lower(size) || (own < 0 && lower(-size))) {
                passing = size;
            }
        }
    }

    /// Looks beyond the plain steps: at a lighter input with some values changed, and at new ones.
    fn try_by_chance(&mut self) -> bool {
        self.best.weight() <= HEAVIEST_FOR_CHANCE
            && (self.try_some(Self::changed_part) || self.try_some(Self::new_input))
    }

    fn try_some(&mut self, candidate: fn(&mut Self) -> Option<Vec<u8>>) -> bool {
        let (shape, weight) = (self.shape, self.best.weight());
        let is_lighter = |text: &Vec<u8>| shape.read(text).is_some_and(|row| row.weight() < weight);
        let (enough, mut misses) = (self.tried.len() + CHANCES, 0);
        while self.tried.len() < enough && misses < MOST_MISSES && self.bytes_left > 0 {
            let before = self.tried.len();
            if candidate(self).filter(is_lighter).is_some_and(|text| self.attempt_text(text)) {
                return true;
            }
            misses = if self.tried.len() == before { misses + 1 } else { 0 };
        }
        false
    }

    fn changed_part(&mut self) -> Option<Vec<u8>> {
        let counts = self.counts();
        let dice = &mut self.dice;
        let count = counts.get(dice.roll(0..=counts.len().checked_sub(1)?))?;
        let (mut part, manner) = (self.best.clone(), dice.pick(&MANNERS));
        let removals = dice.pick(&[1, 1, 2, 3]).min(count.value);
        for left in (count.value - removals..count.value).rev() {
            let position = dice.roll(0..=left);
            part = self.shape.without(&part, count, position..position + 1, manner);
        }
        self.shape.write(&self.shape.edited(part, |cells| {
            for _ in 0..dice.roll(1..=3).min(cells.len()) {
                let [at, other] = [(); 2].map(|()| dice.roll(0..=cells.len() - 1));
                let (own, other, small) = (*cells[at], *cells[other], dice.between(-3, 9));
                *cells[at] = dice
                    .pick(&[
                        own + 1,
                        own - 1,
                        -own,
                        2 * own,
                        other,
                        own + other,
                        small,
                        HUGE,
                        -HUGE,
                    ])
                    .clamp(-HUGE, HUGE);
            }
        }))
    }

    fn new_input(&mut self) -> Option<Vec<u8>> {
        let largest = self.largest_count();
        let size = self.dice.roll(largest.div_ceil(2).max(1)..=largest + 2);
        self.new_input_of(size)
    }

    fn new_input_of(&mut self, size: usize) -> Option<Vec<u8>> {
        self.shape
            .generate(self.dice.roll(0..=u32::MAX as usize) as u64, Size::UpTo(size as u64))
            .ok()
    }
}
