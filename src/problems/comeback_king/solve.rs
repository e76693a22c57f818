//! Unfreezes the board one level at a time, a level being everyone with the same number solved.
//!
//! The lowest contestant always reveals next, and a reveal moves them up exactly one level. So
//! the levels empty from the bottom, each from its worst key to its best, and everyone's key on
//! the next level is known beforehand. A climber passes all who remain on their level, and those
//! already on the next one with a worse key. Each solve is sorted and counted once: O(M log M).

use std::fmt;

use super::input::{self, Contest, Solve};
use super::occupancy::Occupancy;

pub struct King {
    pub id: u32,
    pub points: u32,
}

impl fmt::Display for King {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id.fmt(f)
    }
}

/// A step of the ceremony. It always concerns the lowest contestant who is not final.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// `solve` is an index into the contest's solves, and `from` and `to` are places.
    Reveal {
        solve: usize,
        from: u32,
        to: u32,
    },
    Final {
        id: u32,
        points: u32,
    },
}

/// Orders contestants within a level; greater is worse. From the top bit down: the penalty, the
/// index of the last solve, and the id.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key(u64);

impl Key {
    const ID_BITS: u32 = 19;
    const SOLVE_BITS: u32 = 23;
    const PENALTY_BITS: u32 = 64 - Self::ID_BITS - Self::SOLVE_BITS;
    const ID_MASK: u64 = (1 << Self::ID_BITS) - 1;
    const SOLVE_MASK: u64 = ((1 << Self::SOLVE_BITS) - 1) << Self::ID_BITS;

    fn id(self) -> usize {
        (self.0 & Self::ID_MASK) as usize
    }

    fn with_solve(self, index: u32, solve: Solve) -> Self {
        let last = (self.0 & Self::SOLVE_MASK).max(u64::from(index) << Self::ID_BITS);
        let penalty = u64::from(solve.penalty()) << (Self::ID_BITS + Self::SOLVE_BITS);
        Self((self.0 & !Self::SOLVE_MASK) + last + penalty)
    }
}

const _: () = {
    let most_penalty = input::PROBLEM.relaxed_max * (240 + 20 * input::ATTEMPTS.relaxed_max);
    assert!(most_penalty < 1 << Key::PENALTY_BITS);
    assert!(input::RELAXED_SOLVES < 1 << Key::SOLVE_BITS);
    assert!(input::RELAXED_CONTESTANTS < 1 << Key::ID_BITS);
};

#[derive(Clone, Copy, Default)]
struct Contestant {
    /// Their frozen solves are `hidden[next_hidden..hidden_end]`, in the order of revealing.
    next_hidden: u32,
    hidden_end: u32,
    /// Their index on the level above, from its worst key.
    slot: u32,
    points: u32,
}

/// Holds the ceremony, telling `watch` of every step.
pub fn unfreeze(contest: &Contest, mut watch: impl FnMut(Event)) -> King {
    let shown = contest.solves.partition_point(|solve| !solve.is_frozen());
    let mut levels = frozen_board(contest.contestants, &contest.solves[..shown]).into_iter();
    let (mut contestants, hidden) = group_frozen_solves(contest, shown);
    let mut king = King { id: 0, points: 0 };
    let mut lowest_place = contest.contestants as u32;
    let (mut level, mut above) = (Vec::<Key>::new(), Vec::new());

    while lowest_place > 0 {
        let residents = levels.next().unwrap_or_default();
        above.clone_from(&residents);
        for key in &level {
            let contestant = &contestants[key.id()];
            if contestant.next_hidden < contestant.hidden_end {
                let index = hidden[contestant.next_hidden as usize];
                above.push(key.with_solve(index, contest.solves[index as usize]));
            }
        }
        above.sort_unstable_by(|a, b| b.cmp(a));
        for (slot, key) in (0..).zip(&above) {
            contestants[key.id()].slot = slot;
        }
        let mut arrived = Occupancy::new(above.len());
        for key in &residents {
            arrived.insert(contestants[key.id()].slot as usize);
        }

        for (remaining, key) in (0..level.len() as u32).rev().zip(&level) {
            let contestant = &mut contestants[key.id()];
            if contestant.next_hidden < contestant.hidden_end {
                let passed = remaining + arrived.count_below(contestant.slot as usize);
                arrived.insert(contestant.slot as usize);
                let solve = hidden[contestant.next_hidden as usize] as usize;
                watch(Event::Reveal { solve, from: lowest_place, to: lowest_place - passed });
                contestant.points += passed;
                contestant.next_hidden += 1;
            } else {
                let (id, points) = (key.id() as u32, contestant.points);
                watch(Event::Final { id, points });
                // Whoever becomes final later ranks better, and so wins a tie.
                if points >= king.points {
                    king = King { id, points };
                }
                lowest_place -= 1;
            }
        }
        std::mem::swap(&mut level, &mut above);
    }
    king
}

/// The keys on each level of the frozen board, from the level of nothing solved.
fn frozen_board(contestants: usize, shown: &[Solve]) -> Vec<Vec<Key>> {
    let mut standings: Vec<_> = (0..=contestants as u64).map(|id| (0, Key(id))).collect();
    for (index, &solve) in (0..).zip(shown) {
        let (solved, key) = &mut standings[solve.id as usize];
        (*solved, *key) = (*solved + 1, key.with_solve(index, solve));
    }
    let mut levels = Vec::new();
    for &(solved, key) in &standings[1..] {
        levels.resize_with(levels.len().max(solved + 1), Vec::new);
        levels[solved].push(key);
    }
    levels
}

/// The indices of the frozen solves by contestant and then problem, and where each one's lie.
fn group_frozen_solves(contest: &Contest, shown: usize) -> (Vec<Contestant>, Vec<u32>) {
    let mut contestants = vec![Contestant::default(); contest.contestants + 1];
    let frozen = &contest.solves[shown..];
    for solve in frozen {
        contestants[solve.id as usize].hidden_end += 1;
    }
    let mut end = 0;
    for contestant in &mut contestants {
        end += contestant.hidden_end;
        (contestant.next_hidden, contestant.hidden_end) = (end, end);
    }
    // With the problem number above the index, sorting needs no look at the solves.
    let mut hidden = vec![0; frozen.len()];
    for (index, solve) in (shown as u32..).zip(frozen) {
        let next = &mut contestants[solve.id as usize].next_hidden;
        *next -= 1;
        hidden[*next as usize] = u32::from(solve.problem) << Key::SOLVE_BITS | index;
    }
    for contestant in &contestants {
        hidden[contestant.next_hidden as usize..contestant.hidden_end as usize].sort_unstable();
    }
    hidden.iter_mut().for_each(|entry| *entry &= (1 << Key::SOLVE_BITS) - 1);
    (contestants, hidden)
}
