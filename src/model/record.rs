//! The facts about one solver on one case. A report's row is only their outward view.

use std::path::PathBuf;
use std::time::Duration;

use super::{Case, Claim, Method, Outcome, Problem, Solver, Worth};
use crate::fs::{Blob, Digest};

#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub case: Case<'a>,
    /// Under `auto`, the problem that the input turned out to be.
    pub problem: &'a Problem,
    pub solver: &'a Solver,
    pub outcome: &'a Outcome,
    pub origin: Origin,
    /// Two cases have the same identity only if every solver must score the same on both.
    pub identity: Option<Digest>,
    /// The content of a failed case, in a job that keeps no files.
    pub content: Option<&'a CaseContent>,
    /// Where the cache has the files that were made for the case, if any were.
    pub made: Option<&'a MadePaths>,
}

#[derive(Default)]
pub struct MadePaths {
    pub input: Option<PathBuf>,
    pub answer: Option<PathBuf>,
    /// The hash and the size of an input that is not kept.
    pub unkept_input: Option<(u64, u64)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Judged,
    /// An earlier run's output was held to an answer or a checker that has changed since.
    Rechecked,
    /// An earlier run's result still holds.
    Carried,
}

#[derive(Clone)]
pub struct CaseContent {
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
}

impl Record<'_> {
    pub fn claim(&self) -> &Claim {
        self.solver.claim_on(self.case.path)
    }

    /// The input's file, whether it is stored or made.
    pub fn input_file(&self) -> Option<PathBuf> {
        self.case.input.path().or_else(|| self.made?.input.clone())
    }

    pub fn answer_file(&self) -> Option<PathBuf> {
        self.case.answer.and_then(Blob::path).or_else(|| self.made?.answer.clone())
    }

    pub fn worth(&self) -> Worth {
        self.case.extra.worth.unwrap_or(self.problem.worth)
    }

    pub fn time_limit(&self) -> Option<Duration> {
        match self.solver.method {
            Method::Builtin => self.problem.builtin_time_limit(),
            _ => Some(self.problem.limits_on(self.case.extra, self.solver).time),
        }
    }
}
