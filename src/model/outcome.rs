//! What became of one solver on one case.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Cause, Exceeded, Exit, Finish, Hint, Limits, Mark, Role, Verdict};

/// The judgement, without the figures that go with it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Ruling {
    Accepted,
    /// Solved, with nothing to compare against.
    Unchecked,
    Failed(Box<Cause>),
    /// The run stopped before it came to this.
    NotReached,
    /// The solver's verdict and score were settled without it.
    NotNeeded,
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mark: Option<Mark>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
}

/// What a person needs in order to understand an outcome. All of it is short and printable.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    /// The first lines of the input, if the case has failed.
    pub input: Vec<String>,
    /// The answer beside the output, with their differences marked.
    pub side_by_side: Vec<String>,
    /// The lines of the solver's standard error that say most.
    pub stderr: Vec<String>,
    /// The last lines that it exchanged with an interactor.
    pub dialogue: Vec<String>,
    /// What was run, if the case says more than an input.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub command: Vec<String>,
    /// The last lines of an output that nothing is compared with.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub output: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub failed_tests: Vec<FailedTest>,
    /// The last pass, if there were several.
    pub pass: Option<u32>,
    /// All that the checker said, if a claim is about that.
    pub remark: String,
    /// The ruling rests on more than the output, so checking that again would not do.
    pub is_beyond_output: bool,
}

/// A unit test that has not passed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FailedTest {
    pub name: String,
    pub message: String,
}

impl Outcome {
    pub fn new(ruling: impl Into<Ruling>) -> Self {
        let ruling = ruling.into();
        Self { ruling, hint: None, usage: None, output: None, mark: None, evidence: None }
    }

    pub fn evidence_mut(&mut self) -> &mut Evidence {
        self.evidence.get_or_insert_default()
    }

    pub fn stderr(&self) -> &[String] {
        self.evidence.as_ref().map_or(&[], |evidence| &evidence.stderr)
    }

    /// The same run of the solver, with the ruling of a new check.
    pub fn ruled_anew(self, checked: Self) -> Self {
        let stderr = self.stderr().to_vec();
        let mut outcome = Self { usage: self.usage, output: self.output, ..checked };
        if !stderr.is_empty() {
            outcome.evidence_mut().stderr = stderr;
        }
        outcome
    }

    /// The outcome under `limits`, of a solver that was allowed to run for longer.
    pub fn held_to(self, limits: Limits) -> Self {
        let cpu = self.usage.as_ref().and_then(|usage| usage.cpu);
        if cpu.is_none_or(|cpu| cpu <= limits.time) {
            return self;
        }
        let ruling = Cause::OverLimit { exceeded: Exceeded::CpuTime, limits }.into();
        Self { ruling, hint: None, mark: None, ..self }
    }

    pub fn remark(&self) -> &str {
        self.evidence.as_ref().map_or("", |evidence| &evidence.remark)
    }

    pub fn verdict(&self) -> Verdict {
        match &self.ruling {
            Ruling::Accepted => Verdict::Accepted,
            Ruling::Unchecked => Verdict::Unchecked,
            Ruling::Failed(cause) => cause.verdict(),
            Ruling::NotReached | Ruling::NotNeeded => Verdict::Skipped,
        }
    }

    pub fn cause(&self) -> Option<&Cause> {
        match &self.ruling {
            Ruling::Failed(cause) => Some(cause),
            _ => None,
        }
    }

    /// Whether it ran out of time while it was waiting for a core, a disk or anything else.
    pub fn may_be_due_to_load(&self) -> bool {
        let has_waited = |usage: &Usage| {
            usage.wall > usage.cpu.unwrap_or_default().mul_f64(1.3) + Duration::from_millis(50)
        };
        let is_time_out = matches!(
            self.cause(),
            Some(Cause::OverLimit { exceeded: Exceeded::CpuTime | Exceeded::IdleTime, .. })
        );
        is_time_out && self.usage.as_ref().is_some_and(has_waited)
    }

    /// Whether the solver ended well, so that the ruling is about its output alone.
    pub fn is_about_the_output(&self) -> bool {
        let is_checkers = |cause: &Cause| match cause {
            Cause::Rejected { role, .. } | Cause::HelperFailed { role, .. } => {
                *role == Role::Checker
            }
            other => matches!(other, Cause::Mismatch(_) | Cause::Partial(_)),
        };
        self.output.is_some()
            && self.evidence.as_ref().is_none_or(|evidence| !evidence.is_beyond_output)
            && self.cause().is_none_or(is_checkers)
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

impl Usage {
    /// For a later pass: the most that any pass used, and how this one ended.
    pub fn or_worse(self, earlier: Option<Self>) -> Self {
        let Some(Self { wall, cpu, memory, .. }) = earlier else { return self };
        let (wall, cpu, memory) = (self.wall.max(wall), self.cpu.max(cpu), self.memory.max(memory));
        Self { wall, cpu, memory, ..self }
    }
}

impl From<&Finish> for Usage {
    fn from(finish: &Finish) -> Self {
        let &Finish { wall, cpu, memory, .. } = finish;
        Self { wall, cpu: Some(cpu), memory: Some(memory), exit: Some(finish.exit.clone()) }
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
