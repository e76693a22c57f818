//! What the input and the answer have to say about a failure.

use std::borrow::Cow;

use super::attempt::Turn;
use super::{LoadedCase, ReadyCase};
use crate::check::side_by_side;
use crate::fs;
use crate::model::{Cause, Checker, Difference, Hint, Outcome, Solver};
use crate::store::Output;
use crate::text::{decode, show};

/// An input is shown whole if it fits in this many rows of this width.
const INPUT_ROWS: usize = 25;
const INPUT_WIDTH: usize = 60;
/// Of an input that does not fit.
const FIRST_ROWS: usize = 8;
const BYTES_READ: usize = 8 << 10;

/// Adds what the input and the answer have to say about a failure.
pub(super) fn explained(
    ready: &ReadyCase<'_>,
    solver: &Solver,
    output: &Output,
    mut outcome: Outcome,
) -> Outcome {
    let Some(program) = solver.program().filter(|_| outcome.cause().is_some()) else {
        return outcome;
    };
    let start = fs::read_start(ready.case.input.content(), BYTES_READ as u64).unwrap_or_default();
    // `scanf` and its like read nothing past a byte-order mark, which no editor shows.
    let mark = encoding_rs::Encoding::for_bom(&start).map(|_| Hint::ByteOrderMarkInInput);
    let can_be_passed = ready.answer_for(solver).is_some()
        || ready.case.problem.partner().is_some()
        || ready.case.extra.terms.as_ref().is_some_and(|terms| terms.needs_no_answer);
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
    outcome.evidence_mut().input = rows_of(&start);
    if !solver.claim_on(ready.case.path).permitted.contains(outcome.verdict()) {
        outcome.evidence_mut().side_by_side =
            comparison(ready, solver, output, &outcome).unwrap_or_default();
    }
    outcome
}

/// `start` is the start of an input or a command. A row that goes on with a line is indented.
pub(super) fn rows_of(start: &[u8]) -> Vec<String> {
    let text = start.trim_ascii_end();
    let layout = textwrap::Options::new(INPUT_WIDTH).subsequent_indent("  ");
    let wrap = |line: &[u8]| {
        let line = show::with_spaces_for_tabs(line.trim_ascii_end());
        Vec::from_iter(textwrap::wrap(&line, &layout).into_iter().map(Cow::into_owned))
    };
    let lines = text.split(|&byte| byte == b'\n').filter(|_| !text.is_empty());
    let mut rows = Vec::from_iter(lines.flat_map(wrap).take(INPUT_ROWS + 1));
    if rows.len() > INPUT_ROWS || start.len() == BYTES_READ {
        rows.truncate(FIRST_ROWS);
        rows.push("… (the input goes on)".to_owned());
    }
    rows
}

/// The answer beside `output`, if the output is what has failed.
fn comparison(
    ready: &ReadyCase<'_>,
    solver: &Solver,
    output: &Output,
    outcome: &Outcome,
) -> Option<Vec<String>> {
    let LoadedCase { problem, extra, .. } = ready.case;
    let has_plain_answer =
        problem.needs_answer && problem.partner().is_none() && problem.passes.is_none();
    let cause = match outcome.cause()? {
        Cause::Differs(parts) if let [Difference::Output(cause), ..] = &parts[..] => cause,
        other => other,
    };
    let how = match (&problem.checker, cause) {
        (_, Cause::Mismatch(found)) => {
            problem.comparison_on(extra).filter(|_| found.rule.is_none())
        }
        (Checker::Program(_), Cause::Rejected { .. } | Cause::Partial(_)) if has_plain_answer => {
            None
        }
        _ => return None,
    };
    side_by_side(how, ready.answer_for(solver)?, output.blob()).ok()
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
