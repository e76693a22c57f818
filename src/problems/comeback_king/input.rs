//! The accepted submissions of a contest, and their parser.

use crate::problems::problem::Parsed;
use crate::text::{Field, Scanner};

/// 03:00, the last minute that the frozen board shows.
pub const FREEZE: u8 = 180;
/// 04:00.
pub const END: u8 = 240;

pub struct Contest {
    pub contestants: usize,
    /// In time order. An index in this list is what breaks ties.
    pub solves: Vec<Solve>,
}

#[derive(Clone, Copy, Debug)]
pub struct Solve {
    /// From 1.
    pub id: u32,
    pub attempts: u16,
    pub minute: u8,
    pub problem: u8,
}

impl Solve {
    pub fn is_frozen(self) -> bool {
        self.minute > FREEZE
    }

    pub fn penalty(self) -> u32 {
        u32::from(self.minute) + 20 * (u32::from(self.attempts) - 1)
    }
}

pub fn clock(minute: u8) -> String {
    format!("{:02}:{:02}", minute / 60, minute % 60)
}

pub const RELAXED_CONTESTANTS: u64 = 500_000;
pub const RELAXED_SOLVES: u64 = 6_500_000;
pub const PROBLEM: Field = Field::new("the problem number", 1, 13).relaxed_to(130);
pub const ATTEMPTS: Field = Field::new("the number of attempts", 1, 100).relaxed_to(1000);
const ATTEMPTS_IN_ALL: u32 = 100;

pub fn parse(scanner: &mut Scanner<'_>, max_contestants: u64) -> Parsed<Contest> {
    let header = scanner.offset();
    let contestants = scanner.number(
        Field::new("N (the number of contestants)", 1, max_contestants)
            .relaxed_to(RELAXED_CONTESTANTS),
    )?;
    let count = scanner.number(
        Field::new("M (the number of submissions, N to 13N)", contestants, 13 * contestants)
            .relaxed_to(RELAXED_SOLVES.min(PROBLEM.relaxed_max * contestants)),
    )? as usize;
    scanner.end_line()?;

    let id = Field::new("the contestant's id", 1, contestants);
    let contestants = contestants as usize;
    let problems = scanner.max_of(PROBLEM) as usize;
    let mut is_solved = vec![0_u8; (contestants * problems).div_ceil(8)];
    let mut attempts_made = vec![0_u32; contestants];
    let mut solves = Vec::with_capacity(scanner.room_for(count));
    let mut now = 0;
    for read in 0..count {
        scanner.expect_record(read, count, "submission")?;
        now = parse_time(scanner, now)?;
        let solve = Solve {
            minute: now,
            id: scanner.number(id)? as u32,
            problem: scanner.number(PROBLEM)? as u8,
            attempts: scanner.number(ATTEMPTS)? as u16,
        };
        let contestant = solve.id as usize - 1;
        let pair = contestant * problems + usize::from(solve.problem) - 1;
        if is_solved[pair / 8] & 1 << (pair % 8) != 0 {
            let Solve { id, problem, .. } = solve;
            let rule = format!("contestant {id} has already solved problem {problem}");
            return Err(scanner.reject_line(scanner.offset(), rule));
        }
        is_solved[pair / 8] |= 1 << (pair % 8);
        attempts_made[contestant] += u32::from(solve.attempts);
        if attempts_made[contestant] > ATTEMPTS_IN_ALL && !scanner.is_relaxed() {
            let id = solve.id;
            scanner.broken_promise(format!("contestant {id} has more than 100 attempts in all"))?;
        }
        scanner.end_line()?;
        solves.push(solve);
    }
    scanner.expect_end(count, "submission")?;

    let contest = Contest { contestants, solves };
    match absent_from_frozen_board(&contest) {
        None => Ok(contest),
        Some(id) => {
            let rule =
                format!("everyone must solve something by 03:00, but contestant {id} does not");
            Err(scanner.reject_line(header, rule))
        }
    }
}

fn parse_time(scanner: &mut Scanner<'_>, previous: u8) -> Parsed<u8> {
    scanner.start_field();
    let (hours, hour_digits) = scanner.digits();
    let has_colon = scanner.eat(b':');
    let (minutes, minute_digits) = scanner.digits();
    let has_form = matches!((hour_digits, has_colon, minute_digits), (1 | 2, true, 2));
    if !has_form || minutes >= 60 || !scanner.at_field_end() {
        return Err(scanner.expected("the time", "hh:mm"));
    }
    match u8::try_from(hours * 60 + minutes) {
        Ok(minute @ 1..=END) if minute >= previous => Ok(minute),
        Ok(minute @ 1..=END) => {
            let (time, previous) = (clock(minute), clock(previous));
            Err(scanner.reject_field(format!("out of time order: {time} comes after {previous}")))
        }
        _ => Err(scanner.expected("the time", "from 00:01 to 04:00")),
    }
}

fn absent_from_frozen_board(contest: &Contest) -> Option<usize> {
    let mut is_on_board = vec![false; contest.contestants + 1];
    for solve in contest.solves.iter().take_while(|solve| !solve.is_frozen()) {
        is_on_board[solve.id as usize] = true;
    }
    (1..=contest.contestants).find(|&id| !is_on_board[id])
}
