//! What became of one solver on one case.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Cause, Exit, Finish, Hint, Role, Verdict};

/// The judgement, without the figures that go with it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Ruling {
    Accepted,
    /// Solved, with nothing to compare against.
    Unchecked,
    Failed(Box<Cause>),
    /// The run stopped before it came to this.
    NotReached,
}

impl From<Cause> for Ruling {
    fn from(cause: Cause) -> Self {
        Self::Failed(Box::new(cause))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub ruling: Ruling,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<Hint>,
    /// `None` if the solver never ran.
    pub usage: Option<Usage>,
    /// `None` if it left no `.out` file.
    pub output: Option<OutputSummary>,
    /// The lines of its standard error that say most, printable.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stderr: Vec<String>,
}

impl Outcome {
    pub fn new(ruling: impl Into<Ruling>) -> Self {
        Self { ruling: ruling.into(), hint: None, usage: None, output: None, stderr: Vec::new() }
    }

    /// The same run of the solver, with the ruling of a new check.
    pub fn ruled_anew(self, checked: Self) -> Self {
        Self { ruling: checked.ruling, hint: checked.hint, ..self }
    }

    pub fn verdict(&self) -> Verdict {
        match &self.ruling {
            Ruling::Accepted => Verdict::Accepted,
            Ruling::Unchecked => Verdict::Unchecked,
            Ruling::Failed(cause) => cause.verdict(),
            Ruling::NotReached => Verdict::Skipped,
        }
    }

    pub fn cause(&self) -> Option<&Cause> {
        match &self.ruling {
            Ruling::Failed(cause) => Some(cause),
            _ => None,
        }
    }

    /// Whether the solver ended well, so that the ruling is about its output alone.
    pub fn is_about_the_output(&self) -> bool {
        self.output.is_some()
            && self.cause().is_none_or(|cause| {
                matches!(
                    cause,
                    Cause::Mismatch(_)
                        | Cause::Rejected { role: Role::Checker, .. }
                        | Cause::HelperFailed { role: Role::Checker, .. }
                )
            })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Usage {
    pub wall: Duration,
    /// A built-in solver has it only under a time limit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cpu: Option<Duration>,
    /// Peak resident bytes. Only a program has these two.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memory: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exit: Option<Exit>,
}

impl From<&Finish> for Usage {
    fn from(finish: &Finish) -> Self {
        Self {
            wall: finish.wall,
            cpu: Some(finish.cpu),
            memory: Some(finish.memory),
            exit: Some(finish.exit.clone()),
        }
    }
}

/// What is remembered of an output.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OutputSummary {
    /// Printable, and cut short.
    pub first_line: String,
    /// XXH3-64 of all of it.
    pub hash: u64,
}
