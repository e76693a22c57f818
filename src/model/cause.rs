//! Why a case did not pass, and what might help. `report` puts both into words.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{
    BuiltinId, Comparison, Exceeded, Exit, InheritedLimit, Limits, Loose, Misfit, Verdict,
};
use crate::text::Pointer;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Cause {
    NoRule,
    NameTooLong,
    Unreadable {
        path: String,
        reason: String,
    },
    /// Why an input that its package lists cannot be made.
    NotMade(String),
    InvalidInput(InvalidInput),
    NothingHandedIn,
    /// Among the outputs that were handed in, none is for this case.
    NoReadyOutput(String),
    /// The compiler's first errors, printable.
    DoesNotCompile(Vec<String>),
    /// Why it could not even be tried, such as a compiler that is not installed.
    CannotBuild(String),
    /// A built-in solver panicked, in its part as `Role::Solver` or as `Role::Reference`.
    Panicked {
        role: Role,
        message: String,
    },
    OverLimit {
        exceeded: Exceeded,
        limits: Limits,
    },
    Crashed(Exit),
    /// It failed, but perhaps for this reason, which is not its own fault.
    Excused(String),
    SupervisorLost,
    Mismatch(Box<Mismatch>),
    /// Each part that is not as the case states it.
    Differs(Vec<Difference>),
    /// The line that prepares the case has failed, with these printable lines.
    SetupFailed(Vec<String>),
    /// What the leak checker has found, in one line.
    MemoryError(String),
    /// Of so many unit tests, so many have not passed.
    TestsFailed {
        failed: usize,
        of: usize,
        has_points: bool,
    },
    /// It got some of the points, with these words.
    Partial(String),
    /// A helper says that the output is wrong, or a validator that the input is, with these words.
    Rejected {
        role: Role,
        message: String,
    },
    /// A helper itself failed, which says nothing about the solver.
    HelperFailed {
        role: Role,
        fault: Fault,
        message: String,
    },
}

impl Cause {
    /// Whether it keeps the solver from being run on any case.
    pub fn is_about_the_build(&self) -> bool {
        use Cause::*;
        matches!(self, NothingHandedIn | DoesNotCompile(_) | CannotBuild(_))
    }

    pub fn verdict(&self) -> Verdict {
        match self {
            Self::InvalidInput(_) | Self::Rejected { role: Role::Validator, .. } => {
                Verdict::Invalid
            }
            Self::Differs(parts) if parts.iter().any(Difference::is_crash) => Verdict::RuntimeError,
            Self::Partial(_) | Self::TestsFailed { has_points: true, .. } => Verdict::Partial,
            Self::Mismatch(_)
            | Self::Rejected { .. }
            | Self::Differs(_)
            | Self::TestsFailed { .. } => Verdict::WrongAnswer,
            Self::DoesNotCompile(_) | Self::SetupFailed(_) => Verdict::CompileError,
            Self::NothingHandedIn | Self::NoReadyOutput(_) => Verdict::Missing,
            Self::OverLimit { exceeded, .. } => match exceeded {
                Exceeded::CpuTime | Exceeded::IdleTime | Exceeded::Deadlock => Verdict::TimeLimit,
                Exceeded::Memory => Verdict::MemoryLimit,
                Exceeded::Output => Verdict::OutputLimit,
            },
            Self::Crashed(_) | Self::MemoryError(_) | Self::Panicked { role: Role::Solver, .. } => {
                Verdict::RuntimeError
            }
            Self::NoRule
            | Self::NotMade(_)
            | Self::Excused(_)
            | Self::CannotBuild(_)
            | Self::NameTooLong
            | Self::Unreadable { .. }
            | Self::Panicked { .. }
            | Self::SupervisorLost
            | Self::HelperFailed { .. } => Verdict::Error,
        }
    }
}

/// One way in which a run is not as its case states. A cause is the checker's.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Difference {
    Exit {
        expected: i32,
        actual: Exit,
    },
    Output(Cause),
    Stderr(Cause),
    /// In the file of this name. Without a cause, there is no such file.
    File(String, Option<Cause>),
}

impl Difference {
    fn is_crash(&self) -> bool {
        matches!(self, Self::Exit { expected: 0, .. } | Self::Exit { actual: Exit::Signal(_), .. })
    }
}

/// The part that a program plays in judging a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Solver,
    Reference,
    Checker,
    Interactor,
    Validator,
    Generator,
    Manager,
    Grader,
}

/// How a helper failed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fault {
    OverTime(Duration),
    OverSpace,
    /// It ended in a way that its protocol gives no meaning, or calls the jury's fault.
    Exit(Exit),
    /// Its interpreter reported an uncaught error.
    Crashed,
    /// It was called as a testlib checker, and answered as one for CMS does.
    SpeaksCms,
    /// What it gave as a score is not one number.
    NoNumber,
    NoScoreLine,
    /// It is a grader, and has not printed a verdict and a score.
    NoGrade,
    /// It is the reference, and the interactor has not accepted it.
    NotAccepted,
    Score(Misfit),
    /// It rejected the output, and yet gave a score or asked for another pass.
    Contradiction,
    /// It asked for more than this many.
    TooManyPasses(u32),
    /// It did not write the file of this name.
    NoFile(String),
    /// It is the reference, and has written this file instead of printing its answer.
    WroteFile(String),
}

/// Why an input is not one of a built-in problem.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InvalidInput {
    /// Whose rule it breaks, unless nothing tells which problem it was meant for.
    pub problem: Option<BuiltinId>,
    pub pointer: Option<Box<Pointer>>,
    pub rule: String,
    pub help: Option<String>,
}

/// The first difference that matters between an answer and an output.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mismatch {
    /// In the output.
    pub line: u64,
    /// `None` where that side has ended.
    pub expected: Option<Excerpt>,
    pub actual: Option<Excerpt>,
    /// Under such a rule no one place differs, and each excerpt stands for a whole text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<Loose>,
}

/// The part of a line around some place, printable.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Excerpt {
    pub text: String,
    /// How many columns of the text come before the place.
    pub column: usize,
}

/// A likely way out. A hint can be a guess, so it never decides a verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Hint {
    /// A checker that forgives one more thing would accept the output.
    Lenient {
        forgives: Leniency,
        instead_of: Comparison,
    },
    /// The answer is there, after some other text.
    PromptBeforeAnswer,
    /// Its numbers are those of the answer, among other text.
    NumbersAreRight,
    /// Only its exit code is wrong.
    OutputIsRight,
    NothingPrinted,
    /// It was to write its output to a file of this name.
    NoOutputFile(String),
    Flush,
    NoAnswerForInteractor,
    ByteOrderMarkInInput,
    Inherited(InheritedLimit),
    /// What the table of languages says about the way in which a runtime failed.
    Runtime(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Leniency {
    Spacing,
    Encoding,
    LetterCase,
    /// A tolerance of ten to the power of minus this.
    Rounding(u8),
}
