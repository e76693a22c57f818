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
use super::levels::{Level, Levels};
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

/// Holds the ceremony, telling `watch` of every step.
pub fn unfreeze(contest: &Contest, mut watch: impl FnMut(Event)) -> King {
    // By id: the place on the level above, counted from 1 at its worst key, or 0 if not on it.
    let mut slots = vec![0_u32; contest.contestants + 1];
    let mut points = vec![0_u32; contest.contestants + 1];
    let mut king = King { id: 0, points: 0 };
    let mut lowest_place = contest.contestants as u32;
    let mut levels = Levels::of(contest);
    let mut level: &[Key] = &[];
    let mut spare = Vec::new();

    for Level { keys: above, residents } in levels.iter_mut() {
        let residents = above[..residents].to_vec();
        sort_worst_first(above, &mut spare);
        for (slot, key) in (1..).zip(&*above) {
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
