//! The outward view of a record: one row of a report.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::words;
use crate::builtin;
use crate::fs;
use crate::model::{
    Cause, Claim, Command, Exit, Grouping, Mark, Need, Objective, PassPolicy, ProblemName, Record,
    Remarks, Ruling, Score, Shard, Solver, Standing, Verdict, Worth,
};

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
    pub(crate) stage: Stage,
    /// The case's place in the order of its run, from 0. An older report does not have it.
    pub(crate) case_number: Option<usize>,
    pub(crate) has_exited_with_0: bool,
    /// The phrases that the claim asks the checker to say, and that it has said on this case.
    pub(crate) checker_said: Vec<String>,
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
    /// In the first row of a verified package.
    pub(crate) package: Option<Box<PackageFacts>>,
    /// In a grading: what else is known of this student's work on this problem.
    pub(crate) remarks: Option<Arc<Remarks>>,
}

/// What `verify` has learnt of a package, beyond the results of its solutions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PackageFacts {
    pub format: String,
    pub time_limit: String,
    pub warnings: Vec<String>,
    pub not_run: Vec<String>,
}

/// What a row's verdict is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Case,
    /// The solver could not be run at all, so every case has the same row.
    Build,
    /// One of a package's tests of its own validators.
    SelfTest,
    /// A whole package, which could not be verified.
    Package,
}

impl Stage {
    pub const ALL: [Self; 4] = [Self::Case, Self::Build, Self::SelfTest, Self::Package];

    pub fn name(self) -> &'static str {
        ["", "build", "self-test", "package"][self as usize]
    }
}

/// What the run that made a row covered. With it, a report can be judged later as the run was.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scope {
    /// An older report does not say which command wrote it.
    pub command: Option<Command>,
    pub coverage: Coverage,
    /// How many rows the run has, in all its shards together.
    pub rows: usize,
    /// With an id that only the shards of one run have in common.
    pub shard: Option<(Shard, String)>,
    /// In a grading that is no shard: an id of its tests, limits and settings. Otherwise it is empty.
    pub standard: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Coverage {
    #[default]
    All,
    /// The user picked some of the cases.
    Part,
    /// All the cases that caserun knows of, but their package may have others.
    Known,
}

impl Row {
    /// A row with nothing but its names and its verdict.
    pub(crate) fn blank([case, problem, solver]: [&str; 3], verdict: Verdict) -> Self {
        Self {
            case: case.to_owned(),
            problem: problem.to_owned(),
            solver: solver.to_owned(),
            verdict,
            wall: None,
            cpu: None,
            memory_kib: None,
            exit: String::new(),
            answer: String::new(),
            message: String::new(),
            stage: Stage::Case,
            case_number: None,
            has_exited_with_0: false,
            checker_said: Vec::new(),
            time_limit: None,
            claim: Claim::default(),
            is_spared: false,
            solver_id: String::new(),
            details: Vec::new(),
            mark: None,
            grouping: None,
            objective: None,
            best: None,
            output_hash: String::new(),
            policy: PassPolicy::default(),
            scope: None,
            package: None,
            remarks: None,
        }
    }

    /// The one place where a record becomes a row.
    pub(crate) fn of(
        record: &Record<'_>,
        case_number: usize,
        policy: PassPolicy,
        scope: &Arc<Scope>,
    ) -> Self {
        let Record { case, problem, solver, outcome, .. } = record;
        let usage = outcome.usage.as_ref();
        let output = outcome.output.as_ref();
        let recognised = match (&problem.name, outcome.cause()) {
            (ProblemName::Auto, Some(Cause::InvalidInput(invalid))) => {
                invalid.problem.map(builtin::get)
            }
            _ => None,
        };
        let problem_name = recognised.map_or(builtin::spell(&problem.name), |found| found.name());
        let exit = usage.and_then(|usage| usage.exit.as_ref());
        let said = record.claim().demands().iter().filter_map(|demand| match &demand.need {
            Need::Message(words) if outcome.remark().contains(words) => Some(words.clone()),
            _ => None,
        });
        let grouping = case.extra.grouping.clone();
        let is_unbuilt = outcome.cause().is_some_and(Cause::is_about_the_build);
        Self {
            wall: usage.map(|usage| as_reported(usage.wall)),
            cpu: usage.and_then(|usage| usage.cpu).map(as_reported),
            memory_kib: usage.and_then(|usage| usage.memory).map(|bytes| bytes / 1024),
            exit: exit.map(words::exit_cell).unwrap_or_default(),
            answer: output.map(|output| output.first_line.clone()).unwrap_or_default(),
            message: words::message(outcome, policy),
            stage: if is_unbuilt { Stage::Build } else { Stage::Case },
            case_number: Some(case_number),
            has_exited_with_0: exit == Some(&Exit::Code(0)),
            checker_said: said.collect(),
            time_limit: usage.and(record.time_limit()),
            claim: record.claim().clone(),
            is_spared: matches!(outcome.ruling, Ruling::NotNeeded),
            solver_id: solver.id.clone(),
            details: words::details(record),
            mark: mark_of(record),
            objective: if grouping.is_none() { record.worth().objective() } else { None },
            grouping,
            output_hash: output.map(|output| hash_text(output.hash)).unwrap_or_default(),
            policy,
            scope: Some(scope.clone()),
            ..Self::blank([case.name, problem_name, &solver.name], outcome.verdict())
        }
    }

    pub(crate) fn standing(&self) -> Standing {
        let by_verdict = Standing::of(self.verdict, self.claim.permitted, self.policy);
        if self.is_spared { Standing::Expected } else { by_verdict }
    }

    /// Why it failed, in as many lines as there is room for on a terminal.
    pub(crate) fn explanation(&self) -> Vec<String> {
        if self.details.is_empty() { vec![self.message.clone()] } else { self.details.clone() }
    }

    /// The message, or for a result that nothing has checked, why that is so.
    pub(crate) fn reason(&self) -> &str {
        if self.verdict == Verdict::Unchecked { "it has no expected file" } else { &self.message }
    }

    pub(crate) fn command(&self) -> Option<Command> {
        self.scope.as_ref()?.command
    }

    pub(crate) fn group_names(&self) -> String {
        self.grouping.as_deref().map(Grouping::names).unwrap_or_default()
    }

    /// The time that people are shown: the one that the limit judges.
    pub(crate) fn time(&self) -> Option<Duration> {
        self.cpu.or(self.wall)
    }

    /// The other rows are about a package itself, and are not among those that a run promises.
    pub(crate) fn is_about_a_solver(&self) -> bool {
        matches!(self.stage, Stage::Case | Stage::Build)
    }

    /// Whether the solver ended well, and printed nothing.
    pub(crate) fn is_silent(&self) -> bool {
        self.has_exited_with_0 && self.output_hash == hash_text(xxhash_rust::xxh3::xxh3_64(b""))
    }

    /// Whether the teacher has set the mark, so that this result does not count.
    pub(crate) fn is_overruled(&self) -> bool {
        self.remarks.as_ref().is_some_and(|remarks| remarks.mark.is_some())
    }

    pub(crate) fn is_builtin(&self) -> bool {
        self.solver == Solver::BUILTIN_NAME
    }

    /// `3.in [mine]`, or only the case for the built-in solver.
    pub(crate) fn label(&self) -> String {
        let Self { case, solver, .. } = self;
        if self.is_builtin() { case.clone() } else { format!("{case} [{solver}]") }
    }

    /// What its failure is about. A solver that cannot be built fails on every case alike.
    pub(crate) fn subject(&self) -> String {
        match (self.stage, self.command()) {
            (Stage::Build, Some(Command::Grade)) => format!("{} [{}]", self.problem, self.solver),
            (Stage::Build, _) => self.solver.clone(),
            _ => self.label(),
        }
    }
}

/// Where nothing says what a case of a group is worth, each is worth 1.
fn mark_of(record: &Record<'_>) -> Option<Mark> {
    let (worth, outcome) = (record.worth(), record.outcome);
    let is_unstated = matches!(worth, Worth::Unstated | Worth::PassFail);
    if is_unstated && record.case.extra.grouping.is_none() {
        return outcome.mark;
    }
    let out_of = worth.ceiling().or(is_unstated.then_some(Score::ONE));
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

/// In the whole microseconds that a CSV keeps, so that a saved report sums to the same totals. It
/// is rounded up, so that something measured never reads as nothing.
fn as_reported(time: Duration) -> Duration {
    Duration::from_micros(time.as_nanos().div_ceil(1000) as u64)
}

/// Sixteen hex digits. The first is a letter, or a spreadsheet could take them for a number.
pub fn hash_text(hash: u64) -> String {
    String::from_utf8(fs::hex(hash | 0b11 << 62).to_vec()).unwrap_or_default()
}
