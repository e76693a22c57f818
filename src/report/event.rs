//! What happens while a command works. The terminal and the report files learn everything from these.

use super::row::Row;
use super::summary::Summary;
use crate::build::Built;
use crate::error::Result;
use crate::model::{Command, Program, Record};

#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// With the number of cases that it has selected, unless it makes them as it goes.
    Started(Command, Option<usize>),
    /// The command is waiting for this build, with `done` of `count` behind it.
    Building {
        program: &'a str,
        done: usize,
        count: usize,
    },
    Built(&'a Program, &'a Built),
    /// What the compiler has said of a solver that it could build, printable.
    CompilerWarnings(&'a [String]),
    /// The command is waiting for this case. The `count` is `None` if the work has no set end.
    Running {
        case: &'a str,
        done: usize,
        count: Option<usize>,
    },
    /// A result, new or carried over, in the order of running.
    Judged(&'a Record<'a>, &'a Row),
    /// A result that is read from a saved report.
    Replayed(&'a Row),
    /// A row of the report, in the report's order.
    Reported(&'a Row),
    /// A failure that a search has found, before it looks for a smaller input.
    Found(&'a Row),
    Warning(&'a str),
    Finished(&'a Summary),
}

/// Is told of each event, on the command's own thread. An error ends the command.
pub type Events<'a> = dyn FnMut(Event<'_>) -> Result<()> + 'a;
