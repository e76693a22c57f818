//! The usual solution, a sorted list of standings, with room for one slip at a time.

use super::ComebackKing;
use super::input::Solve;
use crate::builtin::problem::{WrongSolver, parse_valid};

#[derive(Clone, Copy, PartialEq)]
pub enum Slip {
    None,
    FreezesAtThree,
    OverwritesLast,
    TiesByMinuteThenId,
    NetChange,
    SkipsTheIdle,
    NoWinnerWithoutRise,
    TieToSmallerId,
    TieToWorseRank,
    RevealsInTimeOrder,
    RevealsAllAtOnce,
    IgnoresAttempts,
    FreezesLate,
    BestSingleRise,
}

pub const SOLVERS: &[WrongSolver] = &[
    ("freezes 03:00 itself", |text| textbook(text, Slip::FreezesAtThree)),
    ("takes the solve just revealed as the last", |text| textbook(text, Slip::OverwritesLast)),
    ("ignores line order within a minute", |text| textbook(text, Slip::TiesByMinuteThenId)),
    ("scores the net change", |text| textbook(text, Slip::NetChange)),
    ("does not count passing the idle", |text| textbook(text, Slip::SkipsTheIdle)),
    ("names contestant 1 if nobody rises", |text| textbook(text, Slip::NoWinnerWithoutRise)),
    ("breaks a tie by id", |text| textbook(text, Slip::TieToSmallerId)),
    ("breaks a tie for the worse rank", |text| textbook(text, Slip::TieToWorseRank)),
    ("reveals in time order", |text| textbook(text, Slip::RevealsInTimeOrder)),
    ("reveals all of one's solves at once", |text| textbook(text, Slip::RevealsAllAtOnce)),
    ("ignores failed attempts", |text| textbook(text, Slip::IgnoresAttempts)),
    ("freezes a minute late", |text| textbook(text, Slip::FreezesLate)),
    ("scores only the best rise", |text| textbook(text, Slip::BestSingleRise)),
];

/// Minus the number solved, the penalty, the last solve and the id: less is better.
type Standing = (i32, u32, usize, usize);

fn credit(standing: Standing, (line, solve): (usize, Solve), slip: Slip) -> Standing {
    let (minus_solved, penalty, last, id) = standing;
    let cost = match slip {
        Slip::IgnoresAttempts => u32::from(solve.minute),
        _ => solve.penalty(),
    };
    let last = match slip {
        Slip::OverwritesLast => line,
        Slip::TiesByMinuteThenId => last.max(solve.minute.into()),
        _ => last.max(line),
    };
    (minus_solved - 1, penalty + cost, last, id)
}

pub fn textbook(text: &str, slip: Slip) -> String {
    let contest = parse_valid::<ComebackKing<50_000>>(text);
    let mut board: Vec<Standing> = (1..=contest.contestants).map(|id| (0, 0, 0, id)).collect();
    let mut hidden = vec![Vec::new(); contest.contestants + 1];
    let last_shown =
        180 + u8::from(slip == Slip::FreezesLate) - u8::from(slip == Slip::FreezesAtThree);
    for (line, &solve) in contest.solves.iter().enumerate() {
        let id = solve.id as usize;
        if solve.minute > last_shown {
            hidden[id].insert(0, (line, solve));
        } else {
            board[id - 1] = credit(board[id - 1], (line, solve), slip);
        }
    }
    if slip != Slip::RevealsInTimeOrder {
        hidden.iter_mut().for_each(|list| list.sort_by_key(|(_, s)| std::cmp::Reverse(s.problem)));
    }
    board.sort_unstable();
    let mut frozen_places = vec![0; contest.contestants + 1];
    for (place, standing) in board.iter().enumerate() {
        frozen_places[standing.3] = place as i64;
    }

    let mut points = vec![0; contest.contestants + 1];
    let mut results = Vec::new();
    while let Some(mut standing) = board.pop() {
        let id = standing.3;
        let place = board.len() as i64;
        let Some(solve) = hidden[id].pop() else {
            let score =
                if slip == Slip::NetChange { frozen_places[id] - place } else { points[id] };
            results.push((score, place, id as i64));
            continue;
        };
        standing = credit(standing, solve, slip);
        if slip == Slip::RevealsAllAtOnce {
            standing = hidden[id].drain(..).fold(standing, |sum, solve| credit(sum, solve, slip));
        }
        let new_place = board.partition_point(|other| *other < standing);
        let passed = &board[new_place..];
        points[id] = match slip {
            Slip::SkipsTheIdle => {
                points[id]
                    + passed.iter().filter(|other| !hidden[other.3].is_empty()).count() as i64
            }
            Slip::BestSingleRise => points[id].max(passed.len() as i64),
            _ => points[id] + passed.len() as i64,
        };
        board.insert(new_place, standing);
    }
    let best = results.into_iter().max_by_key(|&(score, place, id)| match slip {
        Slip::TieToSmallerId => (score, -id),
        Slip::NoWinnerWithoutRise if score == 0 => (score, -id),
        Slip::TieToWorseRank => (score, place),
        _ => (score, -place),
    });
    best.unwrap().2.to_string()
}
