//! Looks for a smaller input on which a solver fails in the same way.

use std::time::{Duration, Instant};

use super::inputs::{Draw, Inputs};
use super::search::{Failure, Hunt};
use super::shrink::shrink;
use super::tokens::Caution;
use crate::engine::{Job, Keep, StopRule};
use crate::error::Result;
use crate::model::{CaseContent, Problem, Verdict};
use crate::open::Input;
use crate::report::{Event, Row};
use crate::shape::{self, Purpose, Reply, Size};
use crate::workflow::invocation::Invocation;

/// A generator that is no shape gets this many more rounds to come up with a smaller failing input.
const FURTHER_ROUNDS: usize = 200;
/// On a smaller input, the reference gets this many times as long as the failing round took, and at least this long.
const PATIENCE: (u32, Duration) = (5, Duration::from_millis(200));
/// A try counts once more for each time that its input has this many bytes.
const BYTES_FOR_A_TRY: usize = 64 << 10;

#[derive(Clone, Copy)]
pub struct Effort {
    pub further_failures: usize,
    pub tries: usize,
    /// It gives up after this long without a smaller failure, and after five times as long in any case.
    pub time: Duration,
    /// Shrink even if nothing can tell whether a smaller input is valid.
    pub is_blind: bool,
}

struct Minimizer<'a, 'b> {
    hunt: &'a Hunt,
    invocation: &'a mut Invocation<'b>,
    problem: Problem,
    failure: &'a mut Failure,
    tries: usize,
    patience: Duration,
    start: Instant,
    last_progress: Instant,
}

impl Hunt {
    pub fn minimize(
        &self,
        invocation: &mut Invocation<'_>,
        failure: &mut Failure,
        mut effort: Effort,
    ) -> Result<()> {
        if failure.row.verdict == Verdict::TimeLimit {
            (effort.further_failures, effort.tries) = (2, 30);
        }
        let mut problem = self.problem.clone();
        problem.reference.take_if(|_| failure.content.answer.is_none());
        let (tries, patience, start) = (effort.tries, effort.time, Instant::now());
        let mut minimizer = Minimizer {
            hunt: self,
            invocation,
            problem,
            failure,
            tries,
            patience,
            start,
            last_progress: start,
        };
        minimizer.limit_reference()?;
        let samples = minimizer.try_other_seeds(effort.further_failures)?;
        minimizer.last_progress = Instant::now();
        let caution = if self.is_validated() { Caution::Validated } else { Caution::Blind };
        if let Some(shape) = self.problem.shape.as_ref().or(self.inputs.shape()) {
            shape.shrink(&minimizer.failure.content.input.clone(), &mut |input| {
                minimizer.attempt(input)
            });
        } else if caution == Caution::Validated || effort.is_blind {
            minimizer.shrink_without_shape(&samples, caution);
        }
        Ok(())
    }
}

impl Minimizer<'_, '_> {
    /// A reference may loop for ever on an input that is not quite valid.
    fn limit_reference(&mut self) -> Result<()> {
        if self.problem.reference.is_some() && self.failure.row.verdict != Verdict::TimeLimit {
            let start = Instant::now();
            self.alike_failures(vec![self.named(&self.failure.content.input)], 1)?;
            self.problem.reference_time = Some((start.elapsed() * PATIENCE.0).max(PATIENCE.1));
        }
        Ok(())
    }

    fn named(&self, input: &[u8]) -> (String, Input) {
        (self.failure.draw.case_name(), Input::Bytes(input.to_vec()))
    }

    /// Tries sizes up to that of the failure, and keeps the smallest input that fails. Gives all that do.
    fn try_other_seeds(&mut self, most: usize) -> Result<Vec<Vec<u8>>> {
        let mut inputs = vec![self.failure.content.input.clone()];
        if !matches!(self.hunt.inputs, Inputs::Program(_) | Inputs::Builtin(_)) {
            return Ok(inputs);
        }
        let rounds = FURTHER_ROUNDS.min(self.hunt.extent.rounds.unwrap_or(usize::MAX) - 1) as u64;
        let (seed, size) = (self.failure.draw.seed, self.failure.draw.plain_size());
        let draws = Vec::from_iter((0..rounds).map(|n| Draw {
            seed: seed.wrapping_add(n + 1),
            size: Size::UpTo(1 + n * size / rounds),
        }));
        for (round, row, content) in
            self.alike_failures(draws.iter().map(|&draw| self.hunt.made(draw)).collect(), most)?
        {
            inputs.push(content.input.clone());
            if content.input.len() < self.failure.content.input.len() {
                (self.failure.draw, self.failure.row, self.failure.content) =
                    (draws[round], row, content);
            }
        }
        Ok(inputs)
    }

    /// A guessed shape keeps more of the structure than dropping tokens does. Those may still help if a validator watches.
    fn shrink_without_shape(&mut self, samples: &[Vec<u8>], caution: Caution) {
        let shape =
            shape::guess(&Vec::from_iter(samples.iter().map(Vec::as_slice)), Purpose::Shrinking);
        if let Some(shape) = &shape {
            shape.shrink(&self.failure.content.input.clone(), &mut |input| self.attempt(input));
        }
        if let Ok(text) = String::from_utf8(self.failure.content.input.clone())
            && (shape.is_none() || caution == Caution::Validated)
        {
            shrink(&text, caution, &mut |smaller| self.attempt(smaller.as_bytes()));
        }
    }

    /// Keeps `input` if it fails alike.
    fn attempt(&mut self, input: &[u8]) -> Reply {
        let is_late = self.last_progress.elapsed() > self.patience
            || self.start.elapsed() > 5 * self.patience;
        if self.tries == 0 || is_late || self.invocation.engine.is_cancelled() {
            return Reply::Stop;
        }
        self.tries = self.tries.saturating_sub(1 + input.len() / BYTES_FOR_A_TRY);
        let found = self.alike_failures(vec![self.named(input)], 1).unwrap_or_default().pop();
        let Some((_, row, content)) = found else { return Reply::Passes };
        let before = std::mem::replace(&mut self.failure.content, content);
        self.failure.original.get_or_insert(before);
        (self.failure.row, self.last_progress) = (row, Instant::now());
        Reply::Fails
    }

    /// Those of `inputs`, each with its position, that fail as the failure does. It stops after `most` failures.
    fn alike_failures(
        &mut self,
        inputs: Vec<(String, Input)>,
        most: usize,
    ) -> Result<Vec<(usize, Row, CaseContent)>> {
        let Invocation { engine, reporter, config } = self.invocation;
        let deadline = (inputs.len() > 1).then(|| self.start + self.patience / 3);
        let plan = self.hunt.plan(
            self.problem.clone(),
            std::slice::from_ref(&self.failure.solver),
            inputs,
        );
        let job = Job {
            stop: StopRule::AfterFailures(most, deadline),
            ..Job::new(&plan, Keep::Nothing, config)
        };
        let mut found = Vec::new();
        engine.run(job, &mut |event| match event {
            Event::Running { .. } => reporter.tell(Event::Running {
                case: "looking for a smaller input",
                done: 0,
                count: None,
            }),
            Event::Judged(record, row) if is_alike(row, &self.failure.row) => {
                let position = row.case_number.unwrap_or_default();
                found
                    .extend(record.content.map(|content| (position, row.clone(), content.clone())));
                Ok(())
            }
            _ => Ok(()),
        })?;
        Ok(found)
    }
}

/// A program that prints nothing has more likely failed to read its input than to solve it.
fn is_alike(row: &Row, first: &Row) -> bool {
    row.verdict == first.verdict
        && match row.verdict {
            Verdict::RuntimeError => row.exit == first.exit,
            Verdict::WrongAnswer => !row.answer.is_empty() || first.answer.is_empty(),
            _ => true,
        }
}
