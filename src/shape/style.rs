//! How the numbers of one field are chosen within one input. Each style is a way in which programs break.

use super::expression::Int;
use crate::dice::Dice;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// At most this far from the number that is nearest to 0, so that many are equal.
    Small(Int),
    Uniform,
    /// As likely to have few digits as many.
    AnyLength,
    Lowest,
    Highest,
    /// At or next to either bound.
    Extreme,
    NearHighest,
    /// Another style for each number.
    Mixed,
}

impl Style {
    /// For an input whose counts reach `size`. The smallest inputs have only small numbers.
    pub fn draw(size: Int, dice: &mut Dice) -> Self {
        let wide = [
            Self::Uniform,
            Self::Uniform,
            Self::AnyLength,
            Self::Lowest,
            Self::Highest,
            Self::Extreme,
            Self::NearHighest,
            Self::Mixed,
        ];
        match size {
            ..3 => Self::Small(size + 1),
            _ if dice.one_in(if size < 50 { 2 } else { 4 }) => {
                Self::Small(dice.pick(&[1, 2, 3, size, size, 2 * size, 20]))
            }
            _ => dice.pick(&wide),
        }
    }

    #[inline(always)]
    pub fn pick(self, [low, high]: [Int; 2], dice: &mut Dice) -> Int {
        match self {
            Self::Small(spread) => {
                let middle = 0.clamp(low, high);
                dice.between(low.max(middle - spread), high.min(middle + spread))
            }
            Self::Uniform => dice.between(low, high),
            Self::Lowest => low,
            Self::Highest => high,
            Self::NearHighest => dice.between(low.max(high - 3), high),
            Self::Extreme => dice.pick(&[low, low, high, high, low + 1, high - 1]).clamp(low, high),
            Self::AnyLength | Self::Mixed => self.pick_by_another([low, high], dice),
        }
    }

    fn pick_by_another(self, [low, high]: [Int; 2], dice: &mut Dice) -> Int {
        let other = match self {
            Self::Mixed => {
                dice.pick(&[Self::Small(2), Self::Uniform, Self::AnyLength, Self::Extreme])
            }
            _ => Self::Small(1 << dice.roll(0..=(high - low + 1).ilog2() as usize)),
        };
        other.pick([low, high], dice)
    }
}

/// Now and then, makes a list rise, fall, do one after the other, or rise but for one swap.
pub fn arrange(list: &mut [Int], dice: &mut Dice) {
    let (form, half) = (dice.roll(0..=11), list.len() / 2);
    if form < 4 {
        list.sort_unstable();
    }
    match form {
        1 => list.reverse(),
        2 => list[half..].reverse(),
        3 if half > 0 => list.swap(dice.roll(0..=half), dice.roll(half..=2 * half - 1)),
        _ => {}
    }
}

/// Now and then, makes a list or a word repeat its start, or read the same backwards.
pub fn repeat_parts(list: &mut [Int], dice: &mut Dice) {
    let length = list.len();
    match dice.roll(0..=15) {
        0 => (0..length / 2).for_each(|at| list[length - 1 - at] = list[at]),
        period @ 1..=3 => (period..length).for_each(|at| list[at] = list[at - period]),
        _ => {}
    }
}

/// Makes a sorted list rise strictly within `range`, which must have room for it, and moves each number little.
pub fn spread(list: &mut [Int], [low, high]: [Int; 2]) {
    let (mut floor, length) = (low, list.len() as Int);
    for (value, position) in list.iter_mut().zip(1..) {
        *value = floor.max(*value).min(high - (length - position));
        floor = *value + 1;
    }
}
