//! Hunts for an input on which a solution fails, and makes that input as small as it can.
//!
//! Rounds are delivered in order, and only counts decide when to stop looking for a smaller input.
//! So a seed gives the same finding at any number of jobs.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use super::crowding::Crowding;
use super::prepare::{build_error, prepare};
use super::{Host, Observer, ordered, shrink};
use crate::build::Programs;
use crate::builtin::{self, suite};
use crate::config::Settings;
use crate::error::{Context, Error, Result};
use crate::exec::Processes;
use crate::fs::{self, Blob};
use crate::judge::{self, Buffers, Halt, Judge, Step, Stop};
use crate::model::{Case, Generator, Outcome, PassPolicy, Program, Task, TaskId, Tasks, Verdict};
use crate::report::words;
use crate::store::Scratch;

const LARGEST_SIZE: u64 = 100;
const SEEDS_FOR_EACH_SIZE: u64 = 10;
/// After the first failure, this many more rounds look for a smaller one.
const FURTHER_ROUNDS: usize = 200;
/// How many further failures, and how many tries at shrinking, are worth their time.
const EFFORT: (usize, usize) = (30, 5000);
const EFFORT_ON_TIME_OUTS: (usize, usize) = (2, 30);

pub struct Hunt {
    /// With one solver.
    pub task: Task,
    /// Otherwise the built-in problem's.
    pub generator: Option<Program>,
    pub first_seed: u64,
    pub rounds: usize,
    pub time: Option<Duration>,
    /// Even if nothing can tell whether a smaller input is valid.
    pub always_shrinks: bool,
}

pub struct Hunted {
    /// Up to and with the first that failed.
    pub rounds: usize,
    pub finding: Option<Finding>,
}

pub struct Finding {
    pub draw: Draw,
    pub failure: Failure,
    /// The length of the input as it was generated, if it has been shrunk.
    pub shrunk_from: Option<usize>,
}

pub struct Failure {
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub outcome: Outcome,
}

/// What a generator is given.
#[derive(Clone, Copy)]
pub struct Draw {
    pub seed: u64,
    pub size: u64,
}

impl Draw {
    /// The size goes by the seed, so that a seed alone repeats a round.
    fn of(seed: u64) -> Self {
        Self { seed, size: 1 + seed.saturating_sub(1) / SEEDS_FOR_EACH_SIZE % LARGEST_SIZE }
    }
}

impl Hunt {
    pub fn is_validated(&self) -> bool {
        !self.task.validators.is_empty() || self.task.builtin().is_some()
    }

    /// The generator's program stays the same from round to round. Only its later arguments differ.
    pub fn generator_for(&self, draw: Draw) -> Option<Generator> {
        let mut program = self.generator.clone()?;
        let is_template = |word: &String| word.contains("{seed}") || word.contains("{size}");
        let templates = match program.arguments.iter().position(is_template) {
            Some(first) => program.arguments.split_off(first),
            None => vec!["{seed}".to_owned()],
        };
        let fill = |word: &String| {
            word.replace("{seed}", &draw.seed.to_string()).replace("{size}", &draw.size.to_string())
        };
        Some(Generator {
            program,
            arguments: templates.iter().map(fill).collect(),
            file_names: Vec::new(),
        })
    }
}

pub fn hunt(
    hunt: &Hunt,
    settings: &Settings,
    host: Host<'_>,
    observer: &mut dyn Observer,
) -> Result<Hunted> {
    let task = Task { generator: hunt.generator_for(Draw::of(0)), ..hunt.task.clone() };
    let prepared = prepare(settings, &[&task], &[], host, observer)?;
    if let Some(error) =
        task.programs().find_map(|program| build_error(program, &prepared.programs))
    {
        return Err(error);
    }
    let folder = tempfile::Builder::new()
        .prefix("caserun-")
        .tempdir()
        .or_cannot("make a folder in", &std::env::temp_dir())?;
    let mut tasks = Tasks::default();
    let ground = Ground {
        hunt,
        task: tasks.add(task),
        tasks,
        programs: &prepared.programs,
        scratch: (0..settings.jobs).map(|worker| Scratch::new(folder.path(), worker)).collect(),
        crowding: Crowding::new(settings.jobs),
        host,
    };
    let hunted = ground.search(observer);
    let _ = fs::remove_tree(folder.path());
    hunted
}

struct Ground<'a> {
    hunt: &'a Hunt,
    tasks: Tasks,
    task: TaskId,
    programs: &'a Programs,
    scratch: Vec<Scratch>,
    crowding: Crowding,
    host: Host<'a>,
}

impl Ground<'_> {
    fn search(&self, observer: &mut dyn Observer) -> Result<Hunted> {
        let Hunt { first_seed, rounds, time, .. } = *self.hunt;
        let start = Instant::now();
        let mut hunted = Hunted { rounds: 0, finding: None };
        self.play(rounds, &|round| Draw::of(first_seed.wrapping_add(round)), |draw, result| {
            let failure = match result {
                Ok(failure) => failure,
                Err(stop) => return self.give_up(stop, draw).map(ControlFlow::Break),
            };
            hunted.rounds += 1;
            hunted.finding = failure.map(|failure| Finding { draw, failure, shrunk_from: None });
            observer.awaiting(
                &format!("{} passed", crate::text::show::counted(hunted.rounds, "round")),
                hunted.rounds,
                rounds,
            );
            let is_over =
                hunted.finding.is_some() || time.is_some_and(|time| start.elapsed() >= time);
            Ok(if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        if let Some(finding) = &mut hunted.finding {
            observer.awaiting("looking for a smaller input", hunted.rounds, rounds);
            let is_time_out = finding.failure.outcome.verdict() == Verdict::TimeLimit;
            let (failures, tries) = if is_time_out { EFFORT_ON_TIME_OUTS } else { EFFORT };
            self.look_for_smaller(finding, FURTHER_ROUNDS.min(rounds - 1), failures)?;
            if self.hunt.is_validated() || self.hunt.always_shrinks {
                self.shrink(finding, tries);
            }
        }
        Ok(hunted)
    }

    fn play(
        &self,
        rounds: usize,
        draw_of: &(dyn Fn(u64) -> Draw + Sync),
        mut deliver: impl FnMut(Draw, Step<Option<Failure>>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let new_worker = |number| {
            let mut judge = self.judge(number);
            move |round: usize| {
                let input = self.generate(&mut judge, draw_of(round as u64))?;
                self.try_input(&mut judge, input)
            }
        };
        ordered::for_each(rounds, self.scratch.len(), new_worker, |round, result| {
            deliver(draw_of(round as u64), result)
        })
    }

    fn judge(&self, worker: usize) -> Judge<'_> {
        Judge::new(Processes::new(self.host), self.programs, &self.scratch[worker])
    }

    fn generate(&self, judge: &mut Judge<'_>, draw: Draw) -> Step<Vec<u8>> {
        match (self.hunt.generator_for(draw), self.hunt.task.builtin()) {
            (Some(generator), _) => read(judge.generate("", &generator)?.blob()),
            (None, Some(id)) => {
                Ok(suite::draw(builtin::get(id), draw.seed, draw.size as usize).into_bytes())
            }
            (None, None) => Err(Error::new("there is no generator").into()),
        }
    }

    /// `None` if the solution does well. It stops if something other than the solution fails.
    fn try_input(&self, judge: &mut Judge<'_>, input: Vec<u8>) -> Step<Option<Failure>> {
        let case = Case {
            name: "",
            path: Path::new(""),
            task: self.task,
            input: Blob::Bytes(&input),
            answer: None,
        };
        let task = &self.tasks[self.task];
        let solver = &task.solvers[0];
        let mut buffers = Buffers::default();
        let exam = judge.prepare(judge::load(&self.tasks, &case, &mut buffers)?)?;
        let judged =
            self.crowding.judge(solver, task, self.programs, || judge.judge(&exam, solver));
        let outcome = judged.map_err(Stop::Halted)?.outcome;
        match outcome.cause() {
            None => Ok(None),
            Some(cause) if !cause.verdict().is_about_the_solver() => Err(cause.clone().into()),
            Some(_) => {
                let answer = exam
                    .answer_for(solver)
                    .filter(|_| task.needs_answer || exam.made_answer.is_some());
                let answer = answer.map(read).transpose()?;
                drop(exam);
                Ok(Some(Failure { input, answer, outcome }))
            }
        }
    }

    /// An interrupt is no error.
    fn give_up(&self, stop: Stop, draw: Draw) -> Result<()> {
        match stop.into_outcome() {
            Ok(outcome) => {
                let whose = if outcome.verdict() == Verdict::Invalid {
                    "the generator's input is invalid: "
                } else {
                    ""
                };
                let reason = words::message(&outcome, PassPolicy::default());
                Err(Error::new(format!("seed {}: {whose}{reason}", draw.seed)))
            }
            Err(Halt::Cancelled) => Ok(()),
            Err(Halt::CannotKeepOutput(error)) => {
                Err(Error::io("write in", self.scratch[0].path(), &error))
            }
            Err(Halt::Error(error)) => Err(error),
        }
    }

    /// Tries the next seeds, at sizes up to that of the finding.
    fn look_for_smaller(
        &self,
        finding: &mut Finding,
        rounds: usize,
        mut failures: usize,
    ) -> Result<()> {
        let Draw { seed, size } = finding.draw;
        let draw_of = |round: u64| Draw {
            seed: seed.wrapping_add(round + 1),
            size: 1 + round * size / rounds as u64,
        };
        self.play(rounds, &draw_of, |draw, result| {
            if let Ok(Some(failure)) = result {
                failures -= 1;
                if is_alike(&failure, &finding.failure)
                    && failure.input.len() < finding.failure.input.len()
                {
                    *finding = Finding { draw, failure, shrunk_from: None };
                }
            }
            Ok(if failures == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })
    }

    fn shrink(&self, finding: &mut Finding, tries: usize) {
        let Ok(text) = String::from_utf8(finding.failure.input.clone()) else { return };
        let mut judge = self.judge(0);
        let caution = if self.hunt.is_validated() {
            shrink::Caution::Validated
        } else {
            shrink::Caution::Blind
        };
        shrink::shrink(&text, caution, tries, |smaller| {
            match self.try_input(&mut judge, smaller.into()) {
                Ok(Some(failure)) if is_alike(&failure, &finding.failure) => {
                    finding.shrunk_from = Some(text.len());
                    finding.failure = failure;
                    true
                }
                _ => false,
            }
        });
    }
}

fn is_alike(left: &Failure, right: &Failure) -> bool {
    let exit =
        |failure: &Failure| failure.outcome.usage.as_ref().and_then(|usage| usage.exit.clone());
    let verdict = left.outcome.verdict();
    verdict == right.outcome.verdict()
        && (verdict != Verdict::RuntimeError || exit(left) == exit(right))
}

fn read(blob: Blob<'_>) -> Step<Vec<u8>> {
    Ok(fs::read_start(blob, u64::MAX).or_cannot("read", &blob.path().unwrap_or_default())?)
}
