//! Contests for test suites. A family's size is its number of contestants.

use std::fmt::Write;

use super::input::{END, FREEZE, clock};
use crate::builtin::problem::Family;
use crate::dice::Dice;

pub const FAMILIES: &[Family] = &[
    Family { name: "random", generate: random },
    Family { name: "all-frozen", generate: all_frozen },
    Family { name: "all-tied", generate: all_tied },
    Family { name: "leapfrog", generate: leapfrog },
];

const PROBLEMS: usize = 13;
const LAST_SHOWN: usize = FREEZE as usize;
const LAST_MINUTE: usize = END as usize;

/// A minute and a number of attempts.
type Effort = (usize, usize);

/// Writes a contest in which `efforts(dice, id)` are each contestant's solves, of random problems
/// up to `problems`. Within a minute the lines are in random order.
fn contest(
    dice: &mut Dice,
    contestants: usize,
    problems: usize,
    mut efforts: impl FnMut(&mut Dice, usize) -> Vec<Effort>,
) -> String {
    let mut minutes = vec![Vec::new(); LAST_MINUTE + 1];
    for id in 1..=contestants {
        let efforts = efforts(dice, id);
        for (problem, (minute, attempts)) in dice.permutation(problems).into_iter().zip(efforts) {
            minutes[minute].push([id, problem, attempts].map(|number| number as u32));
        }
    }
    let mut text = format!("{contestants} {}\n", minutes.iter().map(Vec::len).sum::<usize>());
    for (minute, solves) in (0..=END).zip(&mut minutes) {
        dice.shuffle(solves);
        let time = clock(minute);
        for [id, problem, attempts] in solves {
            let _ = writeln!(text, "{time} {id} {problem} {attempts}");
        }
    }
    text
}

pub fn tiny(dice: &mut Dice) -> String {
    // Few distinct minutes, 20 apart like attempts, make equal penalties common.
    let (early, late): (&[usize], &[usize]) = dice.pick(&[
        (&[1][..], &[181][..]),
        (&[1], &[181, 182, 183]),
        (&[20, 40], &[180, 200, 220, 240]),
        (&[179, 180], &[180, 181]),
        (&[1, 21, 41], &[181, 201, 221]),
    ]);
    let contestants = dice.pick(&[1, 2, 2, 3, 3, 3, 4, 4, 5]);
    let most_attempts = dice.pick(&[1, 1, 2, 3]);
    let problems = dice.roll(2..=4);
    contest(dice, contestants, problems, |dice, _| {
        let solves = dice.roll(1..=problems).max(dice.roll(1..=problems));
        let effort = |solve| {
            let minutes = if solve == 0 || dice.one_in(8) { early } else { late };
            (dice.pick(minutes), dice.roll(1..=most_attempts))
        };
        (0..solves).map(effort).collect()
    })
}

/// Everyone solves everything: one problem by the freeze, and the rest from minute `from` on.
fn solving_everything(dice: &mut Dice, contestants: usize, from: usize) -> String {
    contest(dice, contestants, PROBLEMS, |dice, _| {
        let effort = |solve| {
            let minutes = if solve == 0 { 1..=LAST_SHOWN } else { from..=LAST_MINUTE };
            (dice.roll(minutes), dice.roll(1..=7))
        };
        (0..PROBLEMS).map(effort).collect()
    })
}

fn random(dice: &mut Dice, contestants: usize) -> String {
    let from = dice.pick(&[1, 120]);
    solving_everything(dice, contestants, from)
}

/// As many reveals as there can be, with keys in no useful order: our own worst case.
fn all_frozen(dice: &mut Dice, contestants: usize) -> String {
    solving_everything(dice, contestants, LAST_SHOWN + 1)
}

/// Only the order of the lines tells anyone apart.
fn all_tied(dice: &mut Dice, contestants: usize) -> String {
    let effort = |solve| (if solve == 0 { LAST_SHOWN } else { LAST_SHOWN + 1 }, 1);
    contest(dice, contestants, PROBLEMS, |_, _| (0..PROBLEMS).map(effort).collect())
}

/// Two camps take turns to pass each other, which ruins moving contestants one place at a time.
fn leapfrog(dice: &mut Dice, contestants: usize) -> String {
    contest(dice, contestants, PROBLEMS, |dice, id| {
        let first = (dice.roll(1..=9), 1 + id % 2);
        let frozen = (1..PROBLEMS).map(|_| (dice.roll(236..=LAST_MINUTE), dice.pick(&[1, 8])));
        [first].into_iter().chain(frozen).collect()
    })
}
