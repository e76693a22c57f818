//! A job's results in the output folder: finding those that still hold, and keeping the new ones.

use std::collections::HashSet;
use std::path::Path;
use std::time::{Duration, Instant};

use super::job::Job;
use super::keys::KeyMaker;
use super::plan::{Place, Plan};
use crate::build::Programs;
use crate::config::Reuse;
use crate::error::Result;
use crate::judge::Judgement;
use crate::model::{
    Cause, Claim, Method, Need, Outcome, PassPolicy, Ruling, Solver, Standing, Verdict,
};
use crate::store::{
    Entry, History, Journal, JournalWriter, Keys, Log, Output, OutputFolder, Publisher, Scratch,
    Slot,
};

/// Built-in solvers take microseconds, so their results are written a few at a time.
const UNWRITTEN_BYTES: usize = 32 << 10;
const UNWRITTEN_TIME: Duration = Duration::from_millis(5);

/// What all the workers of a job share.
pub struct ResultStore<'a> {
    pub output: &'a OutputFolder,
    pub keys: KeyMaker,
    journal: Journal,
    /// `None` if no earlier result is wanted.
    pub history: Option<History>,
    reuse: Reuse,
    policy: PassPolicy,
    /// The solvers whose claim no earlier result meets. Each has failed, though no row of it did.
    unmet: HashSet<&'a str>,
}

/// What is left of an earlier result.
pub enum Recalled {
    Outcome(Outcome),
    /// The solver would do the same again, but its output must be checked again.
    Output(Outcome, Output),
    Nothing,
}

impl<'a> ResultStore<'a> {
    pub fn open(
        output: &'a OutputFolder,
        job: &Job<'a>,
        programs: &Programs,
        policy: PassPolicy,
    ) -> Result<Self> {
        let Job { plan, reuse, .. } = *job;
        let results = plan.rows() + plan.count(Place::OutsideFilter);
        let journal = Journal::open(output.path(), results, || plan.slots())?;
        let history = (reuse != Reuse::Nothing).then(|| journal.history()).transpose()?;
        let unmet =
            history.as_ref().map(|history| unmet_solvers(plan, history)).unwrap_or_default();
        let keys = KeyMaker::new(plan, programs);
        Ok(Self { output, keys, journal, history, reuse, policy, unmet })
    }

    /// Whether the last result for the output at `target` was a failure.
    pub fn has_failed(&self, claim: &Claim, target: &Path) -> bool {
        let verdict = self.history.as_ref().and_then(|history| history.verdict(Slot::of(target)));
        let standing = verdict.map(|verdict| Standing::of(verdict, claim.permitted, self.policy));
        standing == Some(Standing::Failed)
    }

    /// Whether an earlier result, which nothing has changed since, need not be had again.
    pub fn trusts(&self, solver: &Solver, claim: &Claim, outcome: &Outcome) -> bool {
        match self.reuse {
            Reuse::Nothing => false,
            _ if outcome.may_be_due_to_load() => false,
            Reuse::Passes => {
                Standing::of(outcome.verdict(), claim.permitted, self.policy) != Standing::Failed
                    && !self.unmet.contains(solver.name.as_str())
            }
            // A program that never ran costs nothing to judge again.
            Reuse::Verdicts => {
                outcome.verdict() != Verdict::Error
                    && (outcome.usage.is_some() || solver.method == Method::ReadyOutput)
            }
        }
    }

    pub fn writer(&'a self, worker: usize) -> ResultWriter<'a> {
        let publisher = Publisher::new(self.output, worker);
        let journal = self.journal.writer();
        ResultWriter { store: self, publisher, journal, last_flush: Instant::now() }
    }
}

/// One worker's access to the store.
pub struct ResultWriter<'a> {
    pub store: &'a ResultStore<'a>,
    publisher: Publisher<'a>,
    journal: JournalWriter<'a>,
    last_flush: Instant,
}

impl ResultWriter<'_> {
    /// What is left of the result for the output at `target`, whose keys are `now`.
    pub fn recall(&self, target: &Path, now: Keys, scratch: &Scratch) -> Recalled {
        let entry = self.store.history.as_ref().and_then(|history| history.entry(Slot::of(target)));
        let Some(Entry { keys: Some(then), outcome }) =
            entry.filter(|entry| entry.keys.is_some_and(|then| then.run == now.run))
        else {
            return Recalled::Nothing;
        };
        // A full run would leave the `.out` file, so a result does not count without it.
        let output = outcome.output.as_ref().map(|summary| {
            self.publisher.published(target, scratch).filter(|output| output.summary() == *summary)
        });
        match output {
            Some(None) => Recalled::Nothing,
            _ if then.check == now.check => Recalled::Outcome(outcome),
            Some(Some(kept)) if outcome.is_about_the_output() => Recalled::Output(outcome, kept),
            _ => Recalled::Nothing,
        }
    }

    /// Puts the output and the logs in their places, or removes those that an earlier run left.
    pub fn publish(
        &mut self,
        judgement: Judgement,
        solver: &Solver,
        target: &Path,
    ) -> Result<Outcome> {
        let Judgement { outcome, output, stderr, dialogue } = judgement;
        let is_unreadable = matches!(outcome.cause(), Some(Cause::Unreadable { .. }));
        match output {
            // The output that it has judged may be the very file at `target`.
            _ if solver.method == Method::ReadyOutput => return Ok(outcome),
            Some(output) => self.publisher.publish(target, output)?,
            None if is_unreadable || matches!(outcome.ruling, Ruling::NotReached) => {
                return Ok(outcome);
            }
            None => self.publisher.withdraw(target)?,
        }
        if solver.method != Method::Builtin {
            self.publisher.publish_log(target, Log::Stderr, stderr)?;
            self.publisher.publish_log(target, Log::Dialogue, dialogue)?;
        }
        Ok(outcome)
    }

    /// Adds a result to the journal. Without `keys`, it is never reused.
    pub fn record(&mut self, target: &Path, keys: Option<Keys>, outcome: &Outcome) -> Result<()> {
        self.journal.push(Slot::of(target), keys, outcome);
        let is_due = self.journal.unwritten() > UNWRITTEN_BYTES
            || self.last_flush.elapsed() > UNWRITTEN_TIME;
        if is_due { self.flush() } else { Ok(()) }
    }

    pub fn flush(&mut self) -> Result<()> {
        self.last_flush = Instant::now();
        self.journal.flush()
    }
}

fn unmet_solvers<'a>(plan: &'a Plan, history: &History) -> HashSet<&'a str> {
    let mut expecting = HashSet::new();
    let mut settled = HashSet::new();
    for case in plan.set.cases.iter() {
        for (solver, path) in plan.outputs(case) {
            for demand in solver.claim_on(case.path).demands() {
                let Need::AnyOf(required) = demand.need else { continue };
                expecting.insert(solver.name.as_str());
                // A case that was never reached may yet meet it.
                if history.verdict(Slot::of(&path)).is_none_or(|verdict| required.contains(verdict))
                {
                    settled.insert(solver.name.as_str());
                }
            }
        }
    }
    &expecting - &settled
}
