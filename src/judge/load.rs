//! The first step: read a case's files.

use super::{Step, unreadable};
use crate::builtin;
use crate::fs::Loaded;
use crate::model::{Case, Cause, ProblemName, Task, TaskId, Tasks};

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
    pub name: &'a str,
    /// Under `auto`, that of the problem that the input turned out to be.
    pub task_id: TaskId,
    pub task: &'a Task,
    pub input: Loaded<'a>,
    pub answer: Option<Loaded<'a>>,
}

pub fn load<'a>(
    tasks: &'a Tasks,
    case: &Case<'a>,
    buffers: &'a mut Buffers,
) -> Step<LoadedCase<'a>> {
    let task = &tasks[case.task];
    let most =
        if task.is_parsed() { builtin::max_input_size(task.relaxed) } else { HELD_IN_MEMORY };
    let input = case
        .input
        .load(most, &mut buffers.input)
        .map_err(|error| unreadable(case.input, &error))?;
    let recognised = match (&task.problem, input.bytes) {
        (ProblemName::Unmatched, _) => return Err(Cause::NoRule.into()),
        (ProblemName::Auto, Some(bytes)) => builtin::recognise(bytes)
            .and_then(|builtin| tasks.find(&ProblemName::Builtin(builtin.statement.id))),
        _ => None,
    };
    let answer = case.answer.map(|answer| {
        answer.load(HELD_IN_MEMORY, &mut buffers.answer).map_err(|error| unreadable(answer, &error))
    });
    let task_id = recognised.unwrap_or(case.task);
    Ok(LoadedCase {
        name: case.name,
        task_id,
        task: &tasks[task_id],
        input,
        answer: answer.transpose()?,
    })
}
