//! The search for a failing input, as jobs over made cases that keep nothing.
//!
//! Results come in order, and only counts decide when to stop looking for a smaller input. So a seed
//! gives the same failure at any number of workers.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::shrink::shrink;
use super::tokens::Caution;
use crate::builtin;
use crate::config::Selection;
use crate::engine::{Job, Keep, Plan, StopRule};
use crate::error::{Error, Result, error};
use crate::model::{
    CaseContent, CaseExtra, Command, Generator, GeneratorCall, Problem, Program, Solver, Standing,
    Verdict,
};
use crate::open::{Input, ListedCase, ProblemSet};
use crate::report::{Coverage, Event, Row, Scope, Tallies};
use crate::workflow::invocation::Invocation;

const LARGEST_SIZE: u64 = 100;
const SEEDS_FOR_EACH_SIZE: u64 = 10;
const ROUNDS_IN_A_JOB: usize = 1000;
/// After the first failure, this many more rounds look for a smaller one.
const FURTHER_ROUNDS: usize = 200;
/// How many further failures, and how many tries at shrinking, are worth their time.
const EFFORT: (usize, usize) = (30, 5000);
const EFFORT_ON_TIME_OUTS: (usize, usize) = (2, 30);

pub struct Request {
    /// `None` for the built-in problem's generator.
    pub generator: Option<Program>,
    pub first_seed: u64,
    /// `None` for as many as `time` allows.
    pub rounds: Option<usize>,
    pub time: Option<Duration>,
    /// Shrink even if nothing can tell whether a smaller input is valid.
    pub always_shrinks: bool,
    pub save: Option<PathBuf>,
}

pub struct Hunt<'a> {
    pub request: &'a Request,
    pub problem: Problem,
    pub solver: Solver,
    /// What every made case has beyond its input.
    pub extra: Arc<CaseExtra>,
}

pub struct Failure {
    pub draw: Draw,
    pub row: Row,
    pub content: CaseContent,
    /// The length of the input as it was generated, if it has been shrunk.
    pub shrunk_from: Option<usize>,
}

/// What a generator is given.
#[derive(Clone, Copy)]
pub struct Draw {
    pub seed: u64,
    pub size: u64,
}

impl Hunt<'_> {
    pub fn is_validated(&self) -> bool {
        !self.problem.validators.is_empty() || self.problem.builtin().is_some()
    }

    /// The size goes by the seed, so that a seed alone repeats a round.
    pub fn draw(&self, round: usize) -> Draw {
        let seed = self.request.first_seed.wrapping_add(round as u64);
        Draw { seed, size: 1 + seed.saturating_sub(1) / SEEDS_FOR_EACH_SIZE % LARGEST_SIZE }
    }

    /// The generator's program stays the same from round to round. Only its later arguments differ.
    pub fn generator(&self, Draw { seed, size }: Draw) -> Result<Generator> {
        let mut program = match (&self.request.generator, self.problem.builtin()) {
            (Some(program), _) => program.clone(),
            (None, Some(problem)) => {
                return Ok(Generator::Builtin { problem, seed, size: size as usize });
            }
            (None, None) => {
                let help = "pass --gen PROGRAM, or -p with a built-in problem".to_owned();
                return Err(Error::new("stress needs a generator").with_help(help));
            }
        };
        let is_template = |word: &String| word.contains("{seed}") || word.contains("{size}");
        let templates = match program.arguments.iter().position(is_template) {
            Some(first) => program.arguments.split_off(first),
            None => vec!["{seed}".to_owned()],
        };
        let fill = |word: &String| {
            word.replace("{seed}", &seed.to_string()).replace("{size}", &size.to_string())
        };
        let arguments = templates.iter().map(fill).collect();
        Ok(GeneratorCall::new(program, arguments).into())
    }

    /// A case for each of `draws`.
    pub fn plan(&self, draws: &[Draw]) -> Result<Plan> {
        let inputs = draws.iter().map(|&draw| Ok((draw, Input::Made(self.generator(draw)?))));
        Ok(self.plan_of(inputs.collect::<Result<_>>()?))
    }

    fn plan_of(&self, inputs: Vec<(Draw, Input)>) -> Plan {
        let case = |(draw, input): (Draw, _)| {
            ListedCase::new(case_name(draw).as_ref(), input, self.extra.clone())
        };
        let cases = inputs.into_iter().map(case).collect();
        let set = ProblemSet::of_one(self.problem.clone(), vec![self.solver.clone()], cases);
        Plan::selecting(set, Selection::default())
    }

    /// Plays rounds until one fails. Each is a row of the report, and is added to `tallies`.
    pub fn find_first(
        &self,
        invocation: &mut Invocation<'_>,
        tallies: &mut Tallies,
    ) -> Result<Option<Failure>> {
        let Request { rounds, time, .. } = *self.request;
        let Invocation { engine, reporter, config } = invocation;
        let deadline = time.map(|time| Instant::now() + time);
        let (command, coverage) = (Some(Command::Stress), Coverage::Part);
        let scope = Some(Arc::new(Scope { command, coverage, ..Scope::default() }));
        let mut failure = None;
        let mut first = 0;
        while failure.is_none()
            && Some(first) != rounds
            && !engine.is_cancelled()
            && (first == 0 || deadline.is_none_or(|end| Instant::now() < end))
        {
            let end = rounds.unwrap_or(usize::MAX).min(first + ROUNDS_IN_A_JOB);
            let plan = self.plan(&Vec::from_iter((first..end).map(|round| self.draw(round))))?;
            let stop = StopRule::AfterFailures(1, deadline);
            let job = Job { stop, ..Job::new(&plan, Keep::Nothing, config) };
            engine.run(job, &mut |event| match event {
                Event::Running { case, done, .. } => {
                    reporter.tell(Event::Running { case, done: first + done, count: rounds })
                }
                Event::Judged(record, row) if row.verdict != Verdict::Skipped => {
                    let round = first + row.case_number.unwrap_or_default();

                    let row = Row { case_number: Some(round), scope: scope.clone(), ..row.clone() };
                    if row.standing() == Standing::Failed {
                        let (Some(content), true) =
                            (record.content.cloned(), row.verdict.is_about_the_solver())
                        else {
                            return Err(not_the_solutions(&row));
                        };
                        let (draw, row) = (self.draw(round), row.clone());
                        failure = Some(Failure { draw, row, content, shrunk_from: None });
                    }
                    tallies.add(&row);
                    reporter.tell(Event::Judged(record, &row))?;
                    reporter.tell(Event::Reported(&row))
                }
                Event::Judged(..) | Event::Reported(_) => Ok(()),
                other => reporter.tell(other),
            })?;
            first = end;
        }
        // The round that was not finished gets a row, so that a saved report is incomplete too.
        if failure.is_none() && engine.is_cancelled() {
            let case = case_name(self.draw(tallies.cases));
            let names = [&case, builtin::spell(&self.problem.name), &self.solver.name];
            let row = Row {
                case_number: Some(tallies.cases),
                scope,
                ..Row::blank(names, Verdict::Skipped)
            };
            tallies.add(&row);
            reporter.tell(Event::Reported(&row))?;
        }
        Ok(failure)
    }

    /// Tries further seeds at sizes up to that of `failure`, and then shrinks the smallest that fails.
    pub fn minimize(&self, invocation: &mut Invocation<'_>, failure: &mut Failure) -> Result<()> {
        let is_time_out = failure.row.verdict == Verdict::TimeLimit;
        let (failures, tries) = if is_time_out { EFFORT_ON_TIME_OUTS } else { EFFORT };
        let rounds = FURTHER_ROUNDS.min(self.request.rounds.unwrap_or(usize::MAX) - 1) as u64;
        let Draw { seed, size } = failure.draw;
        let draw = |n: u64| Draw { seed: seed.wrapping_add(n + 1), size: 1 + n * size / rounds };
        let draws: Vec<_> = (0..rounds).map(draw).collect();
        let plan = self.plan(&draws)?;
        for (round, row, content) in alike_failures(invocation, &plan, failures, &failure.row)? {
            if content.input.len() < failure.content.input.len() {
                *failure = Failure { draw: draws[round], row, content, shrunk_from: None };
            }
        }
        let caution = match self.is_validated() {
            true => Caution::Validated,
            false if self.request.always_shrinks => Caution::Blind,
            false => return Ok(()),
        };
        let Ok(text) = String::from_utf8(failure.content.input.clone()) else { return Ok(()) };
        shrink(&text, caution, tries, &mut |smaller| {
            let plan = self.plan_of(vec![(failure.draw, Input::Bytes(smaller.into()))]);
            let found =
                alike_failures(invocation, &plan, 1, &failure.row).unwrap_or_default().pop();
            let Some((_, row, content)) = found else { return false };
            *failure = Failure { draw: failure.draw, row, content, shrunk_from: Some(text.len()) };
            true
        });
        Ok(())
    }
}

fn case_name(draw: Draw) -> String {
    format!("seed {}", draw.seed)
}

/// The cases of `plan`, each with its position, that fail as `first` does. It stops after `most` failures.
fn alike_failures(
    invocation: &mut Invocation<'_>,
    plan: &Plan,
    most: usize,
    first: &Row,
) -> Result<Vec<(usize, Row, CaseContent)>> {
    let Invocation { engine, reporter, config } = invocation;
    let ends_alike = |row: &Row| row.verdict != Verdict::RuntimeError || row.exit == first.exit;
    let is_alike = |row: &Row| row.verdict == first.verdict && ends_alike(row);
    let mut found = Vec::new();
    let job =
        Job { stop: StopRule::AfterFailures(most, None), ..Job::new(plan, Keep::Nothing, config) };
    engine.run(job, &mut |event| match event {
        Event::Running { .. } => {
            let case = "looking for a smaller input";
            reporter.tell(Event::Running { case, done: 0, count: None })
        }
        Event::Judged(record, row) if is_alike(row) => {
            let position = row.case_number.unwrap_or_default();
            found.extend(record.content.map(|content| (position, row.clone(), content.clone())));
            Ok(())
        }
        _ => Ok(()),
    })?;
    Ok(found)
}

/// The error for a round in which something other than the solution has failed.
fn not_the_solutions(row: &Row) -> Error {
    let whose =
        if row.verdict == Verdict::Invalid { "the generator's input is invalid: " } else { "" };
    error!("{}: {whose}{}", row.case, row.message)
}
