//! Everyone's key on every level that they are ever on, in one block of memory.

use super::input::Contest;
use super::key::Key;
use crate::fs::roomy_vec;

/// From nothing solved up to an empty level above the top.
pub struct Levels {
    keys: Buckets,
    residents: Vec<usize>,
}

pub struct Level<'a> {
    /// Of everyone who is ever on it.
    pub keys: &'a mut [Key],
    /// How many of those, from the first, are there on the frozen board.
    pub residents: usize,
}

/// Lists of keys whose lengths are known beforehand, one after another.
struct Buckets {
    keys: Vec<Key>,
    /// Where each list ends so far.
    ends: Vec<usize>,
}

impl Buckets {
    fn with_sizes(mut sizes: Vec<usize>) -> Self {
        let total = sizes.iter_mut().fold(0, |start, size| start + std::mem::replace(size, start));
        let mut keys = roomy_vec(total);
        keys.resize(total, Key::default());
        Self { keys, ends: sizes }
    }

    fn push(&mut self, bucket: u8, key: Key) {
        let end = &mut self.ends[usize::from(bucket)];
        self.keys[*end] = key;
        *end += 1;
    }
}

impl Levels {
    pub fn of(contest: &Contest) -> Self {
        let (shown, frozen) =
            contest.solves.split_at(contest.solves.partition_point(|solve| !solve.is_frozen()));
        let mut keys = vec![Key::default(); contest.contestants + 1];
        let mut solved = vec![0_u8; contest.contestants + 1];
        for (index, &solve) in shown.iter().enumerate() {
            let id = solve.id as usize;
            keys[id] = keys[id].plus(Key::of(index, solve));
            solved[id] += 1;
        }

        let mut solved_in_the_end = solved.clone();
        let mut sizes = vec![0; contest.problems + 1];
        for solve in frozen {
            solved_in_the_end[solve.id as usize] += 1;
            sizes[usize::from(solve.problem)] += 1;
        }
        let mut by_problem = Buckets::with_sizes(sizes);
        for (index, &solve) in (shown.len()..).zip(frozen) {
            by_problem.push(solve.problem, Key::of(index, solve));
        }

        let residents = tally(&solved[1..], contest);
        let leavers = tally(&solved_in_the_end[1..], contest);
        let sizes = residents.iter().zip(leavers).scan(0, |climbing, (residents, leavers)| {
            let size = *climbing + residents;
            *climbing = size - leavers;
            Some(size)
        });
        let mut levels = Buckets::with_sizes(sizes.collect());
        for (&key, &solved) in keys.iter().zip(&solved).skip(1) {
            levels.push(solved, key);
        }
        // Taking the problems in order takes each contestant's solves in the order of revealing.
        for solve in by_problem.keys {
            let id = solve.id();
            keys[id] = keys[id].plus(solve);
            solved[id] += 1;
            levels.push(solved[id], keys[id]);
        }
        Self { keys: levels, residents }
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = Level<'_>> {
        let mut rest = self.keys.keys.as_mut_slice();
        let mut start = 0;
        self.keys.ends.iter().zip(&self.residents).map(move |(&end, &residents)| {
            let size = end - std::mem::replace(&mut start, end);
            Level { keys: rest.split_off_mut(..size).unwrap_or_default(), residents }
        })
    }
}

/// For each level, how many of these numbers of solves put someone on it.
fn tally(solved: &[u8], contest: &Contest) -> Vec<usize> {
    let mut counts = vec![0; contest.problems + 2];
    solved.iter().for_each(|&level| counts[usize::from(level)] += 1);
    counts
}
