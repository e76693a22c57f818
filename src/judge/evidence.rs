//! What the input and the answer have to say about a failure.

use super::ReadyCase;
use super::attempt::Turn;
use crate::fs;
use crate::model::{Cause, Hint, Outcome, Solver};
use crate::store::Output;
use crate::text::{decode, show};

const LINES_SHOWN: usize = 10;
const LONGEST_INPUT: usize = 500;

/// Adds what the input has to say about a failure.
pub(super) fn explained(ready: &ReadyCase<'_>, solver: &Solver, mut outcome: Outcome) -> Outcome {
    let Some(program) = solver.program().filter(|_| outcome.cause().is_some()) else {
        return outcome;
    };
    let start =
        fs::read_start(ready.case.input.content(), LONGEST_INPUT as u64 + 1).unwrap_or_default();
    // `scanf` and its like read nothing past a byte-order mark, which no editor shows.
    let mark = encoding_rs::Encoding::for_bom(&start).map(|_| Hint::ByteOrderMarkInInput);
    let can_be_passed =
        ready.answer_for(solver).is_some() || ready.case.problem.partner().is_some();
    let excuse = match (can_be_passed, &mark) {
        (false, _) => Some("this has no answer, so it may be no case: add one, or `ignore` it"),
        (_, Some(_)) => {
            Some("the input starts with a byte-order mark: save it as UTF-8 without one")
        }
        _ => None,
    };
    if let Some(excuse) = excuse
        && program.build.is_hand_in
        && outcome.verdict().is_about_the_solver()
    {
        let ruling = Cause::Excused(excuse.to_owned()).into();
        return Outcome { ruling, mark: None, hint: None, ..outcome };
    }
    outcome.hint = outcome.hint.or(mark);
    let lines: Vec<_> =
        start.trim_ascii_end().split(|&byte| byte == b'\n').map(show::line).collect();
    if start.len() <= LONGEST_INPUT && (1..=LINES_SHOWN).contains(&lines.len()) {
        outcome.evidence_mut().input = lines;
    }
    outcome
}

/// Why a student's `output` cannot be held against the answer, if only the output is UTF-8.
pub(super) fn clash_of_encodings(turn: &Turn<'_>, output: &Output) -> Option<String> {
    let printed = output.start();
    if !turn.program.is_hand_in() || printed.is_ascii() || decode::is_legacy(printed) {
        return None;
    }
    let answer = fs::read_start(turn.answer, 1 << 20).ok()?;
    let excuse = "it prints UTF-8, but the answer is in an older encoding: save that as UTF-8";
    decode::is_legacy(&answer).then(|| excuse.to_owned())
}
