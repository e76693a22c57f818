//! What became of a case: its verdict and its row in the report.

use std::fmt;
use std::time::Duration;

/// The judgement on one case and one solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// `AC`: the output matches.
    Accepted,
    /// `UNCHECKED`: solved, with nothing to compare against.
    Unchecked,
    /// `WA`: the output differs.
    WrongAnswer,
    /// `TLE`: over the time limit.
    TimeLimit,
    /// `MLE`: over the memory limit.
    MemoryLimit,
    /// `OLE`: over the output limit.
    OutputLimit,
    /// `RE`: a crash or a non-zero exit.
    RuntimeError,
    /// `INVALID`: the input breaks the problem's format or limits.
    Invalid,
    /// `ERROR`: the case could not be judged.
    Error,
    /// `SKIPPED`: not reached before the run stopped.
    Skipped,
}

impl Verdict {
    /// In declaration order, so that `verdict as usize` indexes it.
    pub(crate) const ALL: [Self; 10] = [
        Self::Accepted,
        Self::Unchecked,
        Self::WrongAnswer,
        Self::TimeLimit,
        Self::MemoryLimit,
        Self::OutputLimit,
        Self::RuntimeError,
        Self::Invalid,
        Self::Error,
        Self::Skipped,
    ];

    /// The name in reports, such as `AC`.
    pub fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::Unchecked => "UNCHECKED",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::RuntimeError => "RE",
            Self::Invalid => "INVALID",
            Self::Error => "ERROR",
            Self::Skipped => "SKIPPED",
        }
    }

    pub(crate) fn from_code(code: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|verdict| verdict.code().eq_ignore_ascii_case(code))
    }

    /// Whether it says something about the solver, so that `expect` may name it.
    pub(crate) fn can_be_expected(self) -> bool {
        !matches!(self, Self::Unchecked | Self::Invalid | Self::Error | Self::Skipped)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

/// The verdicts that a known-bad solver is meant to get. Empty for an ordinary solver.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Expect(u16);

impl Expect {
    pub fn with(self, verdict: Verdict) -> Self {
        Self(self.0 | 1 << verdict as u16)
    }

    pub fn contains(self, verdict: Verdict) -> bool {
        self.with(verdict) == self
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn verdicts(self) -> impl Iterator<Item = Verdict> {
        Verdict::ALL.into_iter().filter(move |&verdict| self.contains(verdict))
    }

    pub fn joined(self, separator: &str) -> String {
        if self.is_empty() {
            return String::new();
        }
        self.verdicts().map(Verdict::code).collect::<Vec<_>>().join(separator)
    }
}

/// A time as a row holds it: in the whole microseconds that a CSV keeps, so that a saved report sums
/// to the same totals. It is rounded up, so that something measured never reads as nothing.
pub fn as_reported(time: Duration) -> Duration {
    Duration::from_micros(time.as_nanos().div_ceil(1000) as u64)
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
    pub(crate) expect: Expect,
    pub(crate) output_hash: String,
}

/// How a row counts towards the result of a run, in the order that reports list them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Failed,
    Skipped,
    Unchecked,
    /// A failing verdict that the solver's `expect` names.
    Expected,
    Passed,
}

impl Standing {
    pub fn of(verdict: Verdict, expect: Expect, require_expected: bool) -> Self {
        match verdict {
            Verdict::Accepted => Self::Passed,
            Verdict::Skipped => Self::Skipped,
            Verdict::Unchecked if !require_expected => Self::Unchecked,
            _ if expect.contains(verdict) => Self::Expected,
            _ => Self::Failed,
        }
    }
}

impl Row {
    pub(crate) fn new(case: &str, problem: &str, solver: &str, verdict: Verdict) -> Self {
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
            time_limit: None,
            expect: Expect::default(),
            output_hash: String::new(),
        }
    }

    pub(crate) fn standing(&self, require_expected: bool) -> Standing {
        Standing::of(self.verdict, self.expect, require_expected)
    }

    /// The time that summaries, charts and comparisons use. It is the elapsed time, so that a
    /// program that sleeps does not look fast.
    pub(crate) fn time(&self) -> Option<Duration> {
        self.wall.or(self.cpu)
    }

    /// Limits go by processor time, where it was measured.
    pub(crate) fn is_over(&self, time_limit: Duration) -> bool {
        self.cpu.or(self.wall) > Some(time_limit)
    }
}
