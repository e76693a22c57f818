//! The outward view of an outcome.

use std::sync::Arc;
use std::time::Duration;

use super::words;
use crate::builtin;
use crate::fs::{self, Digest};
use crate::model::{
    Case, Cause, Claim, Grouping, Mark, Need, Objective, Outcome, PassPolicy, ProblemName, Ruling,
    Score, Shard, Solver, Standing, Task, Verdict, Worth,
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
    pub(crate) claim: Claim,
    /// It is `SKIPPED` because the solver's verdict and score were settled.
    pub(crate) is_spared: bool,
    pub(crate) solver_id: String,
    /// What a terminal shows in place of the message. Empty if there is no more to say.
    pub(crate) details: Vec<String>,
    /// `None` if the problem has no scores, or if this one cannot be known.
    pub(crate) mark: Option<Mark>,
    pub(crate) grouping: Option<Arc<Grouping>>,
    /// Where scores are measured against the best that is known.
    pub(crate) objective: Option<Objective>,
    pub(crate) best: Option<Score>,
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
            message: with_demanded_words(words::message(outcome, policy), judged),
            time_limit: usage.and(task.time_limit_of(solver)),
            claim: solver.claim.clone(),
            is_spared: matches!(outcome.ruling, Ruling::NotNeeded),
            solver_id: solver.id.clone(),
            details: words::details(judged),
            mark: mark_of(task, outcome),
            grouping: task.grouping.clone(),
            objective: task.worth.objective().filter(|_| task.grouping.is_none()),
            best: None,
            output_hash: output.map(|output| hash_text(output.hash)).unwrap_or_default(),
            policy,
            scope: Some(scope.clone()),
        }
    }

    pub(crate) fn standing(&self) -> Standing {
        if self.is_spared {
            Standing::Expected
        } else {
            Standing::of(self.verdict, self.claim.permitted, self.policy)
        }
    }

    /// Why it failed, in as many lines as there is room for on a terminal.
    pub(crate) fn explanation(&self) -> Vec<String> {
        if self.details.is_empty() { vec![self.message.clone()] } else { self.details.clone() }
    }

    /// Whether its solver could not be run at all, so that every case has the same row.
    pub(crate) fn is_about_the_build(&self) -> bool {
        matches!(self.verdict, Verdict::CompileError | Verdict::Missing)
            || (self.verdict == Verdict::Error && self.message.starts_with(words::NOT_RUN))
    }

    pub(crate) fn group_names(&self) -> String {
        let Some(grouping) = &self.grouping else { return String::new() };
        grouping.own().map(|group| group.name.as_str()).collect::<Vec<_>>().join(", ")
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

/// Where nothing says what a case of a group is worth, each is worth 1.
fn mark_of(task: &Task, outcome: &Outcome) -> Option<Mark> {
    let is_unstated = matches!(task.worth, Worth::Unstated | Worth::PassFail);
    if is_unstated && task.grouping.is_none() {
        return outcome.mark;
    }
    let out_of = task.worth.ceiling().or(is_unstated.then_some(Score::ONE));
    match outcome.verdict() {
        Verdict::Accepted | Verdict::Partial => {
            outcome.mark.or(out_of.map(|score| Mark { score, out_of }))
        }
        verdict => {
            let earns_nothing = verdict.is_failure() || matches!(outcome.ruling, Ruling::NotNeeded);
            earns_nothing.then_some(Mark { score: Score::ZERO, out_of })
        }
    }
}

/// A claim about the checker's words is judged by the message, which may have had to leave them out.
fn with_demanded_words(mut message: String, judged: &Judged<'_>) -> String {
    let remark = judged.outcome.evidence.as_ref().map_or("", |evidence| &evidence.remark);
    for demand in judged.solver.claim.demands() {
        if let Need::Message(words) = &demand.need
            && remark.contains(words)
            && !message.contains(words)
        {
            message +=
                &format!("{}the checker says: {words}", if message.is_empty() { "" } else { "; " });
        }
    }
    message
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
