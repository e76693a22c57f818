//! The statement, literally: work out and sort the whole board again after every reveal.

use std::cmp::Reverse;

use super::input::Contest;
use super::solve::Event;

pub struct Ceremony {
    pub events: Vec<Event>,
    pub king: u32,
}

pub fn unfreeze(contest: &Contest) -> Ceremony {
    let solves = &contest.solves;
    let mut is_shown: Vec<_> = solves.iter().map(|solve| solve.minute <= 3 * 60).collect();
    let mut points = vec![0; contest.contestants + 1];
    let mut events = Vec::new();
    let mut lowest_place = contest.contestants;
    while lowest_place > 0 {
        let id = board(contest, &is_shown)[lowest_place - 1];
        let hidden = (0..solves.len()).filter(|&i| solves[i].id == id && !is_shown[i]);
        let Some(solve) = hidden.min_by_key(|&i| solves[i].problem) else {
            events.push(Event::Final { id, points: points[id as usize] });
            lowest_place -= 1;
            continue;
        };
        is_shown[solve] = true;
        let place = 1 + board(contest, &is_shown).iter().position(|&other| other == id).unwrap();
        let from = lowest_place as u32;
        let to = place as u32;
        events.push(Event::Reveal { id, from, to });
        points[id as usize] += from - to;
    }
    let final_board = board(contest, &is_shown).into_iter();
    Ceremony { events, king: final_board.min_by_key(|&id| Reverse(points[id as usize])).unwrap() }
}

/// The ids from first place down.
fn board(contest: &Contest, is_shown: &[bool]) -> Vec<u32> {
    let mut scores = vec![(0, 0, 0); contest.contestants + 1];
    for (line, solve) in contest.solves.iter().enumerate().filter(|&(line, _)| is_shown[line]) {
        let (solved, penalty, _) = scores[solve.id as usize];
        let cost = i32::from(solve.minute) + (i32::from(solve.attempts) - 1) * 20;
        scores[solve.id as usize] = (solved + 1, penalty + cost, line);
    }
    let mut ids: Vec<_> = (1..=contest.contestants as u32).collect();
    ids.sort_by_key(|&id| {
        let (solved, penalty, last) = scores[id as usize];
        (Reverse(solved), penalty, last)
    });
    ids
}
