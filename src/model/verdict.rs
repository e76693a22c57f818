//! Verdicts, and how each counts towards the result of a run.

use std::fmt;

use serde::{Deserialize, Serialize};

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
    /// `CE`: the solution does not compile.
    CompileError,
    /// `PARTIAL`: some of the points, or points whose maximum is not known.
    Partial,
    /// `MISSING`: a student handed in nothing.
    Missing,
}

impl Verdict {
    /// In the order that reports list them.
    pub(crate) const ALL: [Self; 13] = [
        Self::Accepted,
        Self::Unchecked,
        Self::Partial,
        Self::WrongAnswer,
        Self::TimeLimit,
        Self::MemoryLimit,
        Self::OutputLimit,
        Self::RuntimeError,
        Self::CompileError,
        Self::Missing,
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
            Self::CompileError => "CE",
            Self::Partial => "PARTIAL",
            Self::Missing => "MISSING",
        }
    }

    pub(crate) fn from_code(code: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|verdict| verdict.code().eq_ignore_ascii_case(code))
    }

    pub(crate) fn is_about_the_solver(self) -> bool {
        !matches!(self, Self::Unchecked | Self::Invalid | Self::Error | Self::Skipped)
    }

    /// Whether the solver has done something wrong.
    pub(crate) fn is_failure(self) -> bool {
        self.is_about_the_solver() && self != Self::Accepted
    }

    /// One verdict for many: the first failure, unless something could not be judged at all.
    pub(crate) fn overall(verdicts: impl IntoIterator<Item = Self>) -> Self {
        let precedence = |verdict: &Self| match verdict {
            Self::Error | Self::Invalid => 0,
            Self::Partial => 2,
            Self::Skipped => 3,
            Self::Unchecked => 4,
            Self::Accepted => 5,
            _ => 1,
        };
        verdicts.into_iter().min_by_key(precedence).unwrap_or(Self::Accepted)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

/// A set of verdicts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Verdicts(u16);

impl From<Verdicts> for String {
    fn from(verdicts: Verdicts) -> Self {
        verdicts.joined(" ")
    }
}

impl TryFrom<String> for Verdicts {
    type Error = &'static str;

    fn try_from(codes: String) -> Result<Self, Self::Error> {
        codes.split_whitespace().map(|code| Verdict::from_code(code).ok_or("no verdict")).collect()
    }
}

impl Verdicts {
    pub fn of(verdicts: &[Verdict]) -> Self {
        verdicts.iter().copied().collect()
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, verdict: Verdict) -> Self {
        Self(self.0 & !(1 << verdict as u16))
    }

    pub fn with(self, verdict: Verdict) -> Self {
        Self(self.0 | 1 << verdict as u16)
    }

    pub fn contains(self, verdict: Verdict) -> bool {
        self.with(verdict) == self
    }

    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Verdict> {
        Verdict::ALL.into_iter().filter(move |&verdict| self.contains(verdict))
    }

    pub fn joined(self, separator: &str) -> String {
        if self.is_empty() {
            return String::new();
        }
        self.iter().map(Verdict::code).collect::<Vec<_>>().join(separator)
    }
}

/// How a row counts towards the result of a run, in the order that reports list them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Failed,
    Skipped,
    Unchecked,
    /// A failing verdict that the solver is permitted, or a case that it did not need to run.
    Expected,
    Passed,
}

impl Standing {
    pub fn of(verdict: Verdict, expect: Verdicts, policy: PassPolicy) -> Self {
        match verdict {
            Verdict::Accepted => Self::Passed,
            Verdict::Skipped => Self::Skipped,
            Verdict::Unchecked if !policy.require_expected => Self::Unchecked,
            _ if expect.contains(verdict) => Self::Expected,
            _ => Self::Failed,
        }
    }
}

impl FromIterator<Verdict> for Verdicts {
    fn from_iter<I: IntoIterator<Item = Verdict>>(verdicts: I) -> Self {
        verdicts.into_iter().fold(Self::default(), Self::with)
    }
}

/// What a run needs, beyond having no failure, in order to pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PassPolicy {
    /// A case that has nothing to compare against fails.
    pub require_expected: bool,
}
