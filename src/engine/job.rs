//! What the engine is asked to do.

use std::time::Instant;

use super::plan::Plan;
use crate::config::{Config, Reuse};
use crate::model::Bound;
use crate::store::OutputFolder;

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub plan: &'a Plan,
    pub keep: Keep<'a>,
    pub reuse: Reuse,
    pub stop: StopRule,
    /// If given, a solver runs only on the cases where its claim has this bound.
    pub only_bound: Option<Bound>,
    /// How many cases run at once.
    pub workers: usize,
}

#[derive(Clone, Copy)]
pub enum Keep<'a> {
    /// The outputs, the logs and the journal go in this folder.
    In(&'a OutputFolder),
    /// Only the inputs and answers that are made are kept, in the cache.
    MadeTests,
    /// No file is kept, so the record of a failed case carries its input and its answer.
    Nothing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StopRule {
    Never,
    /// A slow solver is not run on the cases that can no longer change its verdict or its score.
    WhenSettled,
    /// The job ends after this many failures, or at the deadline.
    AfterFailures(usize, Option<Instant>),
    /// No solver is run after its first failure. The job ends once all have failed, or at the deadline.
    AfterEachFails(Option<Instant>),
}

impl StopRule {
    pub fn deadline(self) -> Option<Instant> {
        match self {
            Self::AfterFailures(_, deadline) | Self::AfterEachFails(deadline) => deadline,
            Self::Never | Self::WhenSettled => None,
        }
    }
}

impl<'a> Job<'a> {
    /// Every solver on every selected case, as `config` says.
    pub fn new(plan: &'a Plan, keep: Keep<'a>, config: &Config) -> Self {
        let stop =
            if config.flags.fail_fast { StopRule::AfterFailures(1, None) } else { StopRule::Never };
        Self { plan, keep, reuse: config.reuse, stop, only_bound: None, workers: config.jobs }
    }
}
