//! The second step: validate the input, and settle what the answer is.

use super::builtin::{self, Solved};
use super::{Judge, Opened, Step};
use crate::fs::Blob;
use crate::model::{Method, Solver};

/// A case that is fit to be solved.
pub struct Exam<'a> {
    pub case: Opened<'a>,
    /// What the built-in solver made of it, if the problem has one.
    pub(super) solved: Option<Solved>,
}

impl Judge<'_> {
    pub fn examine<'a>(&mut self, case: Opened<'a>) -> Step<Exam<'a>> {
        let solved = case.task.is_parsed().then(|| builtin::solve(case.task, case.input));
        Ok(Exam { case, solved: solved.transpose()? })
    }
}

impl Exam<'_> {
    /// What `solver` is held to: the expected file, or else the built-in solver's output.
    pub(super) fn answer_for(&self, solver: &Solver) -> Option<Blob<'_>> {
        let made = match solver.method {
            Method::Builtin => None,
            Method::Program(_) => self.solved.as_ref().map(|s| Blob::Bytes(s.output.as_bytes())),
        };
        self.case.answer.map(|answer| answer.content()).or(made)
    }
}
