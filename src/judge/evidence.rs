//! Picks out what is worth showing of an input, a standard error and a dialogue.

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
    let lines = lines_of(&start);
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

fn lines_of(text: &[u8]) -> Vec<String> {
    let text = text.trim_ascii_end();
    text.split(|&byte| byte == b'\n').filter(|_| !text.is_empty()).map(show::line).collect()
}

pub(super) fn last_lines(text: &[u8]) -> Vec<String> {
    last(lines_of(text), LINES_SHOWN)
}

fn last(mut lines: Vec<String>, count: usize) -> Vec<String> {
    lines.split_off(lines.len().saturating_sub(count))
}

/// The cause and the place of a crash, after the last lines that the program itself printed.
pub(super) fn telling_lines(stderr: &[u8]) -> Vec<String> {
    let mut lines = lines_of(stderr);
    lines.retain(|line| !line.is_empty() && !is_boilerplate(line));
    let Some(start) = lines.iter().position(|line| starts_a_report(line)) else {
        return last(without_deep_frames(lines), LINES_SHOWN);
    };
    let report = lines.split_off(start);
    let end = report.iter().position(|line| ends_a_report(line)).unwrap_or(report.len());
    let mut report = without_deep_frames(report[..end].to_vec());
    report.truncate(LINES_SHOWN);
    [last(lines, (LINES_SHOWN - report.len()).min(3)), report].concat()
}

/// Of the runtimes that name an error first. Python names it last.
fn starts_a_report(line: &str) -> bool {
    let starts = ["Exception in thread ", "panic: ", "fatal error: ", "Unhandled Exception"];
    let signs = ["==ERROR: ", ": runtime error: ", " panicked at "];
    starts.iter().any(|start| line.starts_with(start))
        || signs.iter().any(|sign| line.contains(sign))
}

/// Where a sanitizer goes on to its map of the memory, or a runtime repeats itself.
fn ends_a_report(line: &str) -> bool {
    let ends = ["SUMMARY: ", "Shadow bytes", "[ERROR] FATAL", "runtime stack:"];
    ends.iter().any(|end| line.starts_with(end)) || line.contains(" is located ")
}

fn is_boilerplate(line: &str) -> bool {
    let starts = ["Node.js v", "=========", "note: run with `RUST_BACKTRACE", "AddressSanitizer"];
    starts.iter().any(|start| line.starts_with(start))
}

/// Keeps the first frame of each stack, and the first that is in the user's own code.
fn without_deep_frames(mut lines: Vec<String>) -> Vec<String> {
    let runtimes = ["at java.", "at jdk.", "at kotlin.", "at System.", "node:"];
    let system = ["/usr/", "/lib/", "sanitizer", "sysdeps", "nptl/", "stdlib/"];
    let libraries = [&runtimes[..], &system].concat();
    let mut depth = 0;
    let mut has_own_frame = false;
    lines.retain(|line| {
        let bare = line.trim_start();
        if bare.len() == line.len() || !(bare.starts_with("at ") || bare.starts_with('#')) {
            depth = 0;
            has_own_frame = false;
            return true;
        }
        depth += 1;
        let is_own = !libraries.iter().any(|sign| line.contains(sign));
        let is_kept = depth == 1 || (is_own && !has_own_frame);
        has_own_frame |= is_own;
        is_kept
    });
    lines
}
