//! Unfreezes the board one level at a time, a level being everyone with the same number solved.
//!
//! The lowest contestant always reveals next, and a reveal moves them up exactly one level. So
//! the levels empty from the bottom, each from its worst key to its best, and everyone's key on
//! every level is known beforehand. A climber passes all who remain on their level, and those
//! already on the next one with a worse key. Each key is sorted and counted once: O(M log M).
//!
//! Only arrays of N entries are ever read out of order, so the work stays in the cache.

use std::fmt;

use super::input::Contest;
use super::key::{Key, sort_worst_first};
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
    /// They reveal their next solve, and move between these places.
    Reveal {
        id: u32,
        from: u32,
        to: u32,
    },
    Final {
        id: u32,
        points: u32,
    },
}

#[derive(Default)]
struct Level {
    /// Of everyone who is ever on it.
    keys: Vec<Key>,
    /// How many of those, from the first, are there on the frozen board.
    residents: usize,
}

/// Holds the ceremony, telling `watch` of every step.
pub fn unfreeze(contest: &Contest, mut watch: impl FnMut(Event)) -> King {
    // By id: the place on the level above, counted from 1 at its worst key, or 0 if not on it.
    let mut slots = vec![0_u32; contest.contestants + 1];
    let mut points = vec![0_u32; contest.contestants + 1];
    let mut king = King { id: 0, points: 0 };
    let mut lowest_place = contest.contestants as u32;
    let mut level = Vec::<Key>::new();
    let mut spare = Vec::new();

    for Level { keys: mut above, residents } in levels(contest) {
        let residents = above[..residents].to_vec();
        sort_worst_first(&mut above, &mut spare);
        for (slot, key) in (1..).zip(&above) {
            slots[key.id()] = slot;
        }
        let mut arrived = Occupancy::new(above.len() + 1);
        for key in residents {
            arrived.insert(std::mem::take(&mut slots[key.id()]) as usize);
        }

        // In a loop of their own, these scattered reads overlap instead of waiting in turn.
        let destinations: Vec<_> =
            level.iter().map(|key| std::mem::take(&mut slots[key.id()])).collect();
        for ((key, slot), remaining) in
            level.iter().zip(destinations).zip((0..level.len() as u32).rev())
        {
            let id = key.id() as u32;
            if slot > 0 {
                let passed = remaining + arrived.insert(slot as usize);
                points[key.id()] += passed;
                watch(Event::Reveal { id, from: lowest_place, to: lowest_place - passed });
            } else {
                let points = points[key.id()];
                watch(Event::Final { id, points });
                // Whoever becomes final later ranks better, and so wins a tie.
                if points >= king.points {
                    king = King { id, points };
                }
                lowest_place -= 1;
            }
        }
        level = above;
    }
    king
}

/// Every level, from nothing solved up to an empty one above the top.
fn levels(contest: &Contest) -> Vec<Level> {
    let mut keys = vec![Key::default(); contest.contestants + 1];
    let mut solved = vec![0_u8; contest.contestants + 1];
    let mut frozen_by_problem = vec![Vec::new(); contest.problems + 1];
    for (index, &solve) in contest.solves.iter().enumerate() {
        let key = Key::of(index, solve);
        if solve.is_frozen() {
            frozen_by_problem[usize::from(solve.problem)].push(key);
        } else {
            keys[key.id()] = keys[key.id()].plus(key);
            solved[key.id()] += 1;
        }
    }

    let mut levels: Vec<_> = (0..contest.problems + 2).map(|_| Level::default()).collect();
    for (&key, &solved) in keys.iter().zip(&solved).skip(1) {
        levels[usize::from(solved)].keys.push(key);
        levels[usize::from(solved)].residents += 1;
    }
    // Taking the problems in order takes each contestant's solves in the order of revealing.
    for solve in frozen_by_problem.into_iter().flatten() {
        let key = &mut keys[solve.id()];
        let solved = &mut solved[solve.id()];
        *key = key.plus(solve);
        *solved += 1;
        levels[usize::from(*solved)].keys.push(*key);
    }
    levels
}
