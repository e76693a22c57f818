//! Verdicts, and how each counts towards the result of a run.

use std::fmt;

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

/// A set of verdicts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Verdicts(u16);

impl Verdicts {
    pub fn with(self, verdict: Verdict) -> Self {
        Self(self.0 | 1 << verdict as u16)
    }

    pub fn contains(self, verdict: Verdict) -> bool {
        self.with(verdict) == self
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
    /// A failing verdict that the solver's `expect` names.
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
