//! The accepted submissions of a contest, and their parser.

use super::tidy;
use crate::builtin::problem::Parsed;
use crate::fs::roomy_vec;
use crate::text::{Field, Scanner};

/// 03:00, the last minute that the frozen board shows.
pub const FREEZE: u8 = 180;
/// 04:00.
pub const END: u8 = 240;

pub struct Contest {
    pub contestants: usize,
    /// The highest problem number.
    pub problems: usize,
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
const ATTEMPTS_IN_ALL: u8 = 100;

pub fn parse(scanner: &mut Scanner<'_>, max_contestants: u64) -> Parsed<Contest> {
    let field = Field::new("N (the number of contestants)", 1, max_contestants);
    let contestants = scanner.number(field.relaxed_to(RELAXED_CONTESTANTS))?;
    let count = scanner.number(
        Field::new("M (the number of submissions, N to 13N)", contestants, 13 * contestants)
            .relaxed_to(RELAXED_SOLVES.min(PROBLEM.relaxed_max * contestants)),
    )? as usize;
    scanner.end_line()?;

    let id = Field::new("the contestant's id", 1, contestants);
    let mut solves = roomy_vec(scanner.room_for(count));
    let (mut minute, mut problems) = (0, 0);
    while solves.len() < count {
        scanner.expect_record(solves.len(), count, "submission")?;
        minute = parse_time(scanner, minute)?;
        let solve = Solve {
            minute,
            id: scanner.number(id)? as u32,
            problem: scanner.number(PROBLEM)? as u8,
            attempts: scanner.number(ATTEMPTS)? as u16,
        };
        problems = solve.problem.max(problems);
        solves.push(solve);
        scanner.end_line()?;
        let time = tidy::time_of(minute);
        scanner.take_tidy_lines(|line| {
            let (id, problem, attempts, length) = tidy::submission(line, time)?;
            let is_valid = (1..=contestants).contains(&id)
                && PROBLEM.holds(problem.into())
                && ATTEMPTS.holds(attempts.into());
            (is_valid && solves.len() < count).then(|| {
                solves.push(Solve { id: id as u32, attempts: attempts.into(), minute, problem });
                problems = problem.max(problems);
                length
            })
        });
    }
    scanner.expect_end(count, "submission")?;

    let contest = Contest { contestants: contestants as usize, problems: problems.into(), solves };
    if scanner.is_relaxed() || !keeps_promises(&contest) {
        check_promises(&contest, scanner)?;
    }
    Ok(contest)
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
            let time = clock(minute);
            let previous = clock(previous);
            Err(scanner.reject_field(format!("out of time order: {time} comes after {previous}")))
        }
        _ => Err(scanner.expected("the time", "from 00:01 to 04:00")),
    }
}

/// For a contest within the statement's limits. It takes one look-up for each solve and no branch, but cannot
/// tell which line is at fault. It is a pass of its own, since look-ups between the lines would stall the scanning.
fn keeps_promises(contest: &Contest) -> bool {
    // By id: a bit for each solved problem, bit 0 for a place on the frozen board, and the attempts from bit 16.
    let mut states = vec![0_u32; contest.contestants + 1];
    let mut repeated = 0;
    for solve in &contest.solves {
        let (state, problem) = (&mut states[solve.id as usize], 1 << solve.problem);
        repeated |= *state & problem;
        *state = (*state | problem | u32::from(!solve.is_frozen()))
            .wrapping_add(u32::from(solve.attempts) << 16);
    }
    repeated == 0
        && states[1..].iter().all(|state| state & 1 == 1 && state >> 16 <= ATTEMPTS_IN_ALL.into())
}

fn check_promises(contest: &Contest, scanner: &Scanner<'_>) -> Parsed<()> {
    let mut is_solved = vec![0_u8; (contest.contestants * contest.problems).div_ceil(8)];
    let mut attempts_made = vec![0_u8; contest.contestants];
    let mut is_on_frozen_board = vec![false; contest.contestants];
    for (record, &solve) in (1..).zip(&contest.solves) {
        let (Solve { id, problem, attempts, .. }, contestant) = (solve, solve.id as usize - 1);
        let pair = contestant * contest.problems + usize::from(problem) - 1;
        if is_solved[pair / 8] & 1 << (pair % 8) != 0 {
            let rule = format!("contestant {id} has already solved problem {problem}");
            return Err(scanner.reject_record(record, rule));
        }
        is_solved[pair / 8] |= 1 << (pair % 8);
        is_on_frozen_board[contestant] |= !solve.is_frozen();
        if !scanner.is_relaxed() {
            attempts_made[contestant] += attempts as u8;
            if attempts_made[contestant] > ATTEMPTS_IN_ALL {
                let rule = format!("contestant {id} has more than 100 attempts in all");
                scanner.broken_promise(record, rule)?;
            }
        }
    }
    match is_on_frozen_board.iter().position(|&is_there| !is_there).map(|index| index + 1) {
        None => Ok(()),
        Some(id) => {
            let rule =
                format!("everyone must solve something by 03:00, but contestant {id} does not");
            Err(scanner.reject_record(0, rule))
        }
    }
}
