//! The first step: read a case's files.

use std::path::Path;

use super::{Step, unreadable};
use crate::builtin;
use crate::fs::{Blob, Loaded};
use crate::model::{Case, CaseExtra, Cause, Problem, ProblemName};

/// A longer file is streamed, unless a built-in solver must parse it.
const HELD_IN_MEMORY: u64 = 1 << 20;

/// Reused from case to case.
#[derive(Default)]
pub struct Buffers {
    input: Vec<u8>,
    answer: Vec<u8>,
}

#[derive(Clone, Copy)]
pub struct LoadedCase<'a> {
    pub path: &'a Path,
    /// Under `auto`, the problem that the input turned out to be, and that problem's position.
    pub problem: &'a Problem,
    pub position: usize,
    pub extra: &'a CaseExtra,
    pub input: Loaded<'a>,
    pub answer: Option<Loaded<'a>>,
}

/// `input` is the case's input, which the caller has made if it is not stored.
pub fn load<'a>(
    problems: &'a [Problem],
    case: &Case<'a>,
    input: Blob<'a>,
    buffers: &'a mut Buffers,
) -> Step<LoadedCase<'a>> {
    let problem = &problems[case.problem];
    let most =
        if problem.is_parsed() { builtin::max_input_size(problem.relaxed) } else { HELD_IN_MEMORY };
    let input = input.load(most, &mut buffers.input).map_err(|error| unreadable(input, &error))?;
    let recognised = match (&problem.name, input.bytes) {
        (ProblemName::Unmatched, _) => return Err(Cause::NoRule.into()),
        (ProblemName::Auto, Some(bytes)) => builtin::recognise(bytes).and_then(|builtin| {
            problems.iter().position(|other| other.builtin() == Some(builtin.statement.id))
        }),
        _ => None,
    };
    let answer = case.answer.map(|answer| {
        answer.load(HELD_IN_MEMORY, &mut buffers.answer).map_err(|error| unreadable(answer, &error))
    });
    let (position, answer) = (recognised.unwrap_or(case.problem), answer.transpose()?);
    let Case { path, extra, .. } = *case;
    Ok(LoadedCase { path, problem: &problems[position], position, extra, input, answer })
}
