//! The outward view of an outcome.

use std::sync::Arc;
use std::time::Duration;

use super::words;
use crate::builtin;
use crate::fs::{self, Digest};
use crate::model::{
    Case, Cause, Outcome, PassPolicy, ProblemName, Shard, Solver, Standing, Task, Verdict, Verdicts,
};

/// An outcome, with what it is the outcome of.
#[derive(Clone, Copy)]
pub struct Judged<'a> {
    pub case: Case<'a>,
    pub task: &'a Task,
    pub solver: &'a Solver,
    pub outcome: &'a Outcome,
}

/// One row of a report: what one solver did on one case.
///
/// A figure that was not measured is `None`. Text holds no control characters: they, and bytes
/// that are not UTF-8, are spelled out as in `\x1B`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// The input's path below the input folder, with `/`.
    pub case: String,
    /// The problem's canonical name.
    pub problem: String,
    /// `builtin`, or the name of a command.
    pub solver: String,
    /// The judgement.
    pub verdict: Verdict,
    /// Elapsed time of parsing and solving, or of the command's life.
    pub wall: Option<Duration>,
    /// Processor time over the same span. A built-in solver has one only under a time limit.
    pub cpu: Option<Duration>,
    /// A command's peak resident memory.
    pub memory_kib: Option<u64>,
    /// A command's exit code or signal name.
    pub exit: String,
    /// The output's first line, cut at 80 characters.
    pub answer: String,
    /// One line on why the case failed.
    pub message: String,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) expect: Verdicts,
    pub(crate) output_hash: String,
    pub(crate) policy: PassPolicy,
    /// `None` in a report of the first format.
    pub(crate) scope: Option<Arc<Scope>>,
}

/// What the run that made a row covered. With it, a report can be judged later as the run was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scope {
    pub coverage: Coverage,
    /// How many rows the run has, in all its shards together.
    pub rows: usize,
    /// With an id that only the shards of one run have in common.
    pub shard: Option<(Shard, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    All,
    /// The user picked some of the cases.
    Part,
}

impl Scope {
    pub fn id(digest: Digest) -> String {
        hash_text(digest.short())
    }
}

impl Row {
    /// The one place where an outcome becomes a row.
    pub(crate) fn of(judged: &Judged<'_>, policy: PassPolicy, scope: &Arc<Scope>) -> Self {
        let Judged { case, task, solver, outcome } = judged;
        let usage = outcome.usage.as_ref();
        let output = outcome.output.as_ref();
        let meant_for = match (&task.problem, outcome.cause()) {
            (ProblemName::Auto, Some(Cause::InvalidInput(invalid))) => invalid.problem,
            _ => None,
        };
        Self {
            case: case.name.to_owned(),
            problem: meant_for
                .map_or(builtin::spell(&task.problem), |id| builtin::get(id).name())
                .to_owned(),
            solver: solver.name.clone(),
            verdict: outcome.verdict(),
            wall: usage.map(|usage| as_reported(usage.wall)),
            cpu: usage.and_then(|usage| usage.cpu).map(as_reported),
            memory_kib: usage.and_then(|usage| usage.memory).map(|bytes| bytes / 1024),
            exit: usage
                .and_then(|usage| usage.exit.as_ref())
                .map(words::exit_cell)
                .unwrap_or_default(),
            answer: output.map(|output| output.first_line.clone()).unwrap_or_default(),
            message: words::message(outcome, policy),
            time_limit: usage.and(task.time_limit_of(solver)),
            expect: solver.expect,
            output_hash: output.map(|output| hash_text(output.hash)).unwrap_or_default(),
            policy,
            scope: Some(scope.clone()),
        }
    }

    pub(crate) fn standing(&self) -> Standing {
        Standing::of(self.verdict, self.expect, self.policy)
    }

    /// The time that people are shown: the one that the limit judges.
    pub(crate) fn time(&self) -> Option<Duration> {
        self.cpu.or(self.wall)
    }

    pub(crate) fn is_builtin(&self) -> bool {
        self.solver == Solver::BUILTIN_NAME
    }

    /// `3.in [mine]`, or only the case for the built-in solver.
    pub(crate) fn label(&self) -> String {
        if self.is_builtin() {
            self.case.clone()
        } else {
            format!("{} [{}]", self.case, self.solver)
        }
    }
}

/// In the whole microseconds that a CSV keeps, so that a saved report sums to the same totals. It
/// is rounded up, so that something measured never reads as nothing.
fn as_reported(time: Duration) -> Duration {
    Duration::from_micros(time.as_nanos().div_ceil(1000) as u64)
}

/// Sixteen hex digits. The first is a letter, or a spreadsheet could take them for a number.
fn hash_text(hash: u64) -> String {
    String::from_utf8(fs::hex(hash | 0b11 << 62).to_vec()).unwrap_or_default()
}
