//! A contestant's standing among those with as many solved, packed into one integer.

use super::input::{self, Solve};

/// Greater is worse. From the top bit down: the penalty, the index of the last solve, and the id.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(u64);

const ID_BITS: u32 = 19;
const SOLVE_BITS: u32 = 23;
const ID_MASK: u64 = (1 << ID_BITS) - 1;
const SOLVE_MASK: u64 = ((1 << SOLVE_BITS) - 1) << ID_BITS;
const PENALTY_MASK: u64 = !(ID_MASK | SOLVE_MASK);

const _: () = {
    let most_penalty = input::PROBLEM.relaxed_max * (240 + 20 * input::ATTEMPTS.relaxed_max);
    assert!(most_penalty < 1 << (64 - ID_BITS - SOLVE_BITS));
    assert!(input::RELAXED_SOLVES < 1 << SOLVE_BITS);
    assert!(input::RELAXED_CONTESTANTS < 1 << ID_BITS);
};

impl Key {
    /// The key of someone with only this solve, which is number `index` of the contest.
    #[inline]
    pub fn of(index: usize, solve: Solve) -> Self {
        let penalty = u64::from(solve.penalty());
        Self((penalty << SOLVE_BITS | index as u64) << ID_BITS | u64::from(solve.id))
    }

    pub fn id(self) -> usize {
        (self.0 & ID_MASK) as usize
    }

    /// The key for the solves of both. It has the id of `other`.
    #[inline]
    pub fn plus(self, other: Self) -> Self {
        let last = (self.0 & SOLVE_MASK).max(other.0 & SOLVE_MASK);
        Self((self.0 & PENALTY_MASK) + (other.0 & !SOLVE_MASK) + last)
    }
}

/// A radix sort on the bits in which the keys differ, which on a large level is a few times faster
/// than comparing. `spare` is only scratch space.
pub fn sort_worst_first(keys: &mut [Key], spare: &mut Vec<Key>) {
    const DIGIT_BITS: u32 = 13;
    const DIGITS: usize = 1 << DIGIT_BITS;
    let Some(first) = keys.first().filter(|_| keys.len() >= DIGITS / 2) else {
        return keys.sort_unstable_by(|a, b| b.cmp(a));
    };
    // No two contestants share a last solve, so the id never decides.
    let mut unsorted = keys.iter().fold(0, |bits, key| bits | (key.0 ^ first.0)) & !ID_MASK;
    spare.resize(keys.len(), Key::default());
    let mut source = keys;
    let mut sorted = spare.as_mut_slice();
    let mut is_in_spare = false;
    while unsorted != 0 {
        let shift = unsorted.trailing_zeros();
        unsorted &= !((DIGITS as u64 - 1) << shift);
        let digit = |key: &Key| (!key.0 >> shift) as usize % DIGITS;
        let mut places = [0_u32; DIGITS];
        source.iter().for_each(|key| places[digit(key)] += 1);
        places.iter_mut().fold(0, |start, place| start + std::mem::replace(place, start));
        for key in source.iter() {
            let place = &mut places[digit(key)];
            sorted[*place as usize] = *key;
            *place += 1;
        }
        std::mem::swap(&mut source, &mut sorted);
        is_in_spare = !is_in_spare;
    }
    if is_in_spare {
        sorted.copy_from_slice(source);
    }
}
