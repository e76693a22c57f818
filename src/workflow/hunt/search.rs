//! The search for failing inputs, as jobs over made cases that keep nothing.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::coverage::{Covered, input_size};
use super::inputs::{Draw, Inputs};
use crate::config::Selection;
use crate::engine::{Job, Keep, Plan, StopRule};
use crate::error::{Error, Result, error};
use crate::model::{
    CaseContent, CaseExtra, Cause, Fault, LimitOrigin, Problem, Record, Role, Ruling, Solver,
    Standing, Subject, Verdict,
};
use crate::open::{Input, ListedCase, ProblemSet};
use crate::report::{Event, Reporter, Row};
use crate::workflow::invocation::Invocation;

const ROUNDS_IN_A_JOB: usize = 250;
/// Under a bound on time, sizes follow the clock. It is read at least this often in a search.
const LOOKS_AT_THE_CLOCK: u32 = 50;
/// A shape's inputs are at their full size after this share of the time, so that some such rounds fit in it.
const TIME_TO_GROW: f64 = 0.85;
/// A reference that takes longer than this, and than a limit that the user has set, is too slow for a shape's inputs.
const REFERENCE_TIME: Duration = Duration::from_secs(2);
/// A reference that crashes on an input of more bytes than this is taken to be meant for small ones.
const SMALL_INPUT: u64 = 200;

/// How far a search goes.
#[derive(Clone, Copy)]
pub struct Extent {
    pub first_seed: u64,
    /// `None` for as many as `time` allows.
    pub rounds: Option<usize>,
    pub time: Option<Duration>,
}

pub struct Hunt {
    pub problem: Problem,
    /// What every made case has beyond its input.
    pub extra: Arc<CaseExtra>,
    pub inputs: Inputs,
    pub extent: Extent,
}

#[derive(Clone)]
pub struct Failure {
    pub solver: Solver,
    pub draw: Draw,
    /// Its verdict is about the solver, or else about the checker that has read the solver's output.
    pub row: Row,
    pub content: CaseContent,
    /// The case as it was generated, if it has been shrunk.
    pub original: Option<CaseContent>,
}

/// Is told of each result that counts, with the number of its round.
pub type Watcher<'a> = dyn FnMut(&mut Reporter<'_>, &Record<'_>, &Row, usize) -> Result<()> + 'a;

/// What comes of a round in which something other than a solver has failed.
enum Remedy {
    LeaveOutRound,
    LeaveOutReference,
}

impl Hunt {
    pub fn is_validated(&self) -> bool {
        let Problem { validators, shape, .. } = &self.problem;
        let is_used = |name: &String| {
            self.extra.validators.as_ref().is_none_or(|used| used.contains_key(name))
        };
        let reads_input = validators
            .iter()
            .any(|validator| validator.subject != Subject::Answer && is_used(&validator.name));
        reads_input || shape.is_some() || self.problem.builtin().is_some()
    }

    pub fn made(&self, draw: Draw) -> (String, Input) {
        (draw.case_name(), Input::Made(self.inputs.generator(draw)))
    }

    /// A case of `problem` for each of `inputs`, which have names.
    pub fn plan(
        &self,
        problem: Problem,
        solvers: &[Solver],
        inputs: impl IntoIterator<Item = (String, Input)>,
    ) -> Plan {
        let case =
            |(name, input): (String, _)| ListedCase::new(name.as_ref(), input, self.extra.clone());
        let set =
            ProblemSet::of_one(problem, solvers.to_vec(), inputs.into_iter().map(case).collect());
        Plan::selecting(set, Selection::default())
    }

    /// Plays rounds until each of `solvers` has failed, and gives the first failure of each.
    pub fn search(
        &self,
        invocation: &mut Invocation<'_>,
        solvers: &[Solver],
        watcher: &mut Watcher<'_>,
    ) -> Result<(Vec<Failure>, Covered)> {
        let Invocation { engine, reporter, config } = invocation;
        let (start, Extent { rounds, time, .. }) = (Instant::now(), self.extent);
        let deadline = time.map(|time| start + time);
        let (mut solvers, mut problem) = (solvers.to_vec(), self.problem_of_rounds());
        let (mut failures, mut covered, mut first) = (Vec::<Failure>::new(), Covered::default(), 0);
        while !solvers.is_empty()
            && Some(first) != rounds
            && !engine.is_cancelled()
            && (first == 0 || deadline.is_none_or(|end| Instant::now() < end))
        {
            let draws = self.next_draws(first, start.elapsed(), config.jobs);
            let plan =
                self.plan(problem.clone(), &solvers, draws.iter().map(|&draw| self.made(draw)));
            let job = Job {
                stop: StopRule::AfterEachFails(deadline),
                ..Job::new(&plan, Keep::Nothing, config)
            };
            let (mut trouble, mut counted) = (None, None);
            engine.run(job, &mut |event| match event {
                Event::Running { case, done, .. } => {
                    reporter.tell(Event::Running { case, done: first + done, count: rounds })
                }
                Event::Judged(record, row)
                    if row.verdict != Verdict::Skipped && trouble.is_none() =>
                {
                    let position = row.case_number.unwrap_or_default();
                    if row.standing() == Standing::Failed {
                        let Some(content) = record.content.cloned() else {
                            let remedy = self.remedy(record).ok_or_else(|| not_a_solvers(row))?;
                            trouble = Some((remedy, position, row.clone(), input_size(record)));
                            return Ok(());
                        };
                        let (solver, draw) = (record.solver.clone(), draws[position]);
                        failures.push(Failure {
                            solver,
                            draw,
                            row: row.clone(),
                            content,
                            original: None,
                        });
                    }
                    covered.rounds += usize::from(counted.replace(position) != Some(position));
                    covered.largest_size = covered.largest_size.max(draws[position].plain_size());
                    covered.add(record, row);
                    watcher(reporter, record, row, covered.rounds - 1)
                }
                Event::Judged(record, row)
                    if matches!(record.outcome.ruling, Ruling::NotReached) && trouble.is_none() =>
                {
                    covered.cut_off.get_or_insert_with(|| row.case.clone());
                    Ok(())
                }
                Event::Judged(..) | Event::Reported(_) => Ok(()),
                other => reporter.tell(other),
            })?;
            solvers
                .retain(|solver| failures.iter().all(|failure| failure.solver.name != solver.name));
            first += match trouble {
                None => draws.len(),
                Some((Remedy::LeaveOutRound, position, row, _)) => {
                    covered
                        .left_out
                        .get_or_insert_with(|| (0, format!("{}: {}", row.case, row.message)))
                        .0 += 1;
                    position + 1
                }
                Some((Remedy::LeaveOutReference, position, row, size)) => {
                    (problem.reference, covered.without_reference) =
                        (None, Some((size, row.message)));
                    position
                }
            };
        }
        Ok((failures, covered))
    }

    /// A shape's inputs outgrow a simple reference, which must not hold the search up for long.
    fn problem_of_rounds(&self) -> Problem {
        let Problem { timing, limits, reference_time, .. } = self.problem;
        let stated = if timing.origin == LimitOrigin::User { limits.time } else { Duration::ZERO };
        let for_shape = self.inputs.shape().map(|_| REFERENCE_TIME.max(stated));
        Problem { reference_time: reference_time.or(for_shape), ..self.problem.clone() }
    }

    /// The rounds of the next job, which starts at round `first`.
    fn next_draws(&self, first: usize, elapsed: Duration, workers: usize) -> Vec<Draw> {
        let Extent { first_seed, rounds, time } = self.extent;
        let time = time.filter(|_| self.inputs.shape().is_some());
        let by_clock = time.map_or(0.0, |time| elapsed.div_duration_f64(time) / TIME_TO_GROW);
        let count = time.map_or(ROUNDS_IN_A_JOB, |time| {
            // Later rounds are larger, so the pace so far says little of them.
            let at_this_pace = (time / LOOKS_AT_THE_CLOCK).div_duration_f64(elapsed) * first as f64;
            (at_this_pace as usize).clamp(workers, workers * if by_clock < 0.6 { 32 } else { 2 })
        });
        let draw = |round: usize| {
            let by_count = rounds.map_or(0.0, |rounds| round as f64 / (rounds - 1).max(1) as f64);
            self.inputs.draw(first_seed.wrapping_add(round as u64), by_count.max(by_clock))
        };
        (first..rounds.unwrap_or(usize::MAX).min(first + count)).map(draw).collect()
    }

    /// `None` if the search cannot go on. Only the user's own generator is trusted to make valid inputs.
    fn remedy(&self, record: &Record<'_>) -> Option<Remedy> {
        let has_shape = self.inputs.shape().is_some();
        match (record.outcome.cause()?, &self.inputs) {
            (_, Inputs::Program(_) | Inputs::Builtin(_)) => None,
            (Cause::HelperFailed { role: Role::Reference, fault, .. }, _)
                if has_shape
                    && (matches!(fault, Fault::OverTime(_) | Fault::OverSpace)
                        || input_size(record) > SMALL_INPUT) =>
            {
                Some(Remedy::LeaveOutReference)
            }
            (Cause::HelperFailed { role: Role::Reference, .. }, Inputs::Shape(_)) => None,
            _ => Some(Remedy::LeaveOutRound),
        }
    }
}

/// The error for a round in which something other than a solver has failed.
fn not_a_solvers(row: &Row) -> Error {
    let whose =
        if row.verdict == Verdict::Invalid { "the generator's input is invalid: " } else { "" };
    error!("{}: {whose}{}", row.case, row.message)
}
