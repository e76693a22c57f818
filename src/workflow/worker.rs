//! One worker's handling of one case: take over what still holds, judge the rest, and keep it all.

use std::path::Path;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::keys::CaseKeys;
use super::plan::Place;
use super::run::Run;
use crate::error::Result;
use crate::exec::Processes;
use crate::fs::{self, Digest, Stamp};
use crate::judge::{
    self, Buffers, Halt, Judge, Judgement, LoadedCase, Made, MadeFiles, ReadyCase, Stop,
};
use crate::model::{Case, Cause, Method, Outcome, Ruling, Solver, TaskId};
use crate::store::{Entry, JournalWriter, Keys, Log, Output, Publisher, Scratch, Slot};

/// Built-in solvers take microseconds, so their results are written a few at a time.
const UNWRITTEN_BYTES: usize = 32 << 10;
const UNWRITTEN_TIME: Duration = Duration::from_millis(5);

/// What became of a case.
pub struct CaseResult {
    /// Under `auto`, that of the problem that the input turned out to be.
    pub task: TaskId,
    /// `None` if it could not be read.
    pub identity: Option<Digest>,
    /// One for each solver.
    pub results: Vec<SolverResult>,
}

pub enum SolverResult {
    Judged(Outcome),
    /// An earlier run's output, held to an answer or a checker that has changed since.
    Rechecked(Outcome),
    /// An earlier run's result, which still holds.
    Carried(Outcome),
    /// The case is not selected, and has no result that still holds.
    Absent,
}

impl SolverResult {
    fn new_outcome(&self) -> Option<&Outcome> {
        match self {
            Self::Judged(outcome) | Self::Rechecked(outcome) => Some(outcome),
            Self::Carried(_) | Self::Absent => None,
        }
    }
}

pub struct Worker<'a> {
    buffers: Buffers,
    desk: Desk<'a>,
}

/// All of a worker but the buffers, which the open case borrows.
struct Desk<'a> {
    run: &'a Run<'a>,
    scratch: &'a Scratch,
    judge: Judge<'a>,
    publisher: Publisher<'a>,
    journal: JournalWriter<'a>,
    last_flush: Instant,
}

/// The case at hand.
struct Current<'a> {
    is_selected: bool,
    opened: std::result::Result<LoadedCase<'a>, Outcome>,
    /// Made for the first solver that has to be judged.
    exam: Option<std::result::Result<ReadyCase<'a>, Outcome>>,
    /// The exam was made in company that may have disturbed it.
    is_exam_in_doubt: bool,
}

/// What is left of an earlier result.
enum Recalled {
    Outcome(Outcome),
    /// The solver would do the same again, but its output must be checked again.
    Output(Outcome, Output),
    Nothing,
}

impl<'a> Worker<'a> {
    pub fn new(run: &'a Run<'a>, number: usize) -> Self {
        let scratch = &run.scratch[number];
        let are_trusted = !run.settings.selection.is_afresh;
        let made_files = MadeFiles { output_folder: run.output.path(), are_trusted };
        let desk = Desk {
            run,
            scratch,
            judge: Judge::new(Processes::new(run.host), run.programs, scratch)
                .remembering_in(made_files),
            publisher: Publisher::new(run.output, number),
            journal: run.journal.writer(),
            last_flush: Instant::now(),
        };
        Self { buffers: Buffers::default(), desk }
    }

    /// An error ends the run. Whatever concerns only this case is in its outcomes.
    pub fn work_on(&mut self, index: usize) -> Result<CaseResult> {
        let Self { buffers, desk } = self;
        let Run { plan, keys, history, .. } = desk.run;
        let case = plan.source.case(index);
        if desk.is_stopped() && history.is_none() {
            let results = plan.outputs(case).map(|_| not_reached()).collect();
            return Ok(CaseResult { task: case.task, identity: None, results });
        }
        let generator = plan.task(&case).generator.as_ref();
        let (generated, failure) =
            match generator.map(|own| desk.judge.generate(case.name, own)).transpose() {
                Ok(generated) => (generated, None),
                Err(stop) => (None, Some(stop)),
            };
        let case = Case { input: generated.as_ref().map_or(case.input, Made::blob), ..case };
        let runs_programs = plan.task(&case).programs().next().is_some();
        let stamps = runs_programs.then(|| stamps_of(&case));
        let opened = failure.map_or_else(|| judge::load(plan.source.tasks(), &case, buffers), Err);
        let opened = desk.or_outcome(opened, case.path)?;
        let task = opened.as_ref().map_or(case.task, |opened| opened.task_id);
        let case_keys = opened.as_ref().ok().and_then(|opened| keys.of(opened));
        let is_selected = plan.place(index) == Place::Selected;
        let mut current = Current { is_selected, opened, exam: None, is_exam_in_doubt: false };

        let mut results = Vec::with_capacity(1);
        for (position, (solver, target)) in plan.outputs(case).enumerate() {
            let keys = case_keys.map(|keys| keys.with_solver(position));
            let settlements = desk.run.settlements.as_ref();
            if settlements.is_some_and(|all| all.spare(solver, plan.task(&case))) {
                results.push(match desk.recall(&current, solver, &target, keys) {
                    Recalled::Outcome(outcome) => SolverResult::Carried(outcome),
                    _ => SolverResult::Judged(Outcome::new(Ruling::NotNeeded)),
                });
                continue;
            }
            let mut result = desk.result_for(&mut current, solver, &target, keys)?;
            if result.new_outcome().is_some_and(|outcome| outcome.cause().is_some())
                && desk.examine_again_alone(&mut current, &target)?
            {
                result = desk.result_for(&mut current, solver, &target, keys)?;
            }
            if let Some(outcome) = result.new_outcome()
                && !matches!(outcome.ruling, Ruling::NotReached)
            {
                let is_steady = |stamps: &_| {
                    *stamps == stamps_of(&case) && desk.programs_are_steady(&case, solver)
                };
                let keys = keys.filter(|_| stamps.as_ref().is_none_or(is_steady));
                desk.journal.push(Slot::of(&target), keys, outcome);
                desk.flush_journal(runs_programs)?;
            }
            results.push(result);
        }
        Ok(CaseResult { task, identity: case_keys.map(CaseKeys::identity), results })
    }
}

impl Desk<'_> {
    fn is_stopped(&self) -> bool {
        self.run.host.stop.load(Ordering::Relaxed)
    }

    fn result_for(
        &mut self,
        current: &mut Current<'_>,
        solver: &Solver,
        target: &Path,
        keys: Option<Keys>,
    ) -> Result<SolverResult> {
        let earlier = match self.recall(current, solver, target, keys) {
            Recalled::Outcome(outcome) => return Ok(SolverResult::Carried(outcome)),
            _ if !current.is_selected => return Ok(SolverResult::Absent),
            _ if self.is_stopped() => return Ok(not_reached()),
            _ if fs::has_overlong_name(target) => {
                return Ok(SolverResult::Judged(Outcome::new(Cause::NameTooLong)));
            }
            Recalled::Output(outcome, output) => Some((outcome, output)),
            Recalled::Nothing => None,
        };
        let exam = match self.exam(current, target)? {
            Ok(exam) => exam,
            Err(outcome) => return self.keep(Judgement::from(outcome.clone()), solver, target),
        };
        if let Some((earlier, output)) = earlier {
            match self.judge.check(exam, solver, &output) {
                Ok(Some(checked)) => {
                    return Ok(SolverResult::Rechecked(earlier.ruled_anew(checked)));
                }
                Ok(None) => {}
                Err(halt) => {
                    return self.outcome_of(Stop::Halted(halt), target).map(SolverResult::Judged);
                }
            }
        }
        let Run { crowding, programs, .. } = self.run;
        match crowding.judge(solver, exam.case.task, programs, || self.judge.judge(exam, solver)) {
            Ok(judgement) => self.keep(judgement, solver, target),
            Err(halt) => self.outcome_of(Stop::Halted(halt), target).map(SolverResult::Judged),
        }
    }

    fn recall(
        &self,
        current: &Current<'_>,
        solver: &Solver,
        target: &Path,
        keys: Option<Keys>,
    ) -> Recalled {
        let entry = self.run.history.as_ref().and_then(|history| history.entry(Slot::of(target)));
        let (Some(now), Some(Entry { keys: Some(then), outcome })) = (keys, entry) else {
            return Recalled::Nothing;
        };
        // A full run would leave the `.out` file, so a result does not count without it.
        let output = outcome.output.as_ref().map(|summary| {
            self.publisher
                .published(target, self.scratch)
                .filter(|output| output.summary() == *summary)
        });
        match output {
            _ if then.run != now.run => Recalled::Nothing,
            Some(None) => Recalled::Nothing,
            Some(Some(output)) if then.check != now.check && outcome.is_about_the_output() => {
                Recalled::Output(outcome, output)
            }
            _ if then.check != now.check => Recalled::Nothing,
            _ if !current.is_selected || self.run.trusts(solver, &outcome) => {
                Recalled::Outcome(outcome)
            }
            _ => Recalled::Nothing,
        }
    }

    fn exam<'c, 'a>(
        &mut self,
        current: &'c mut Current<'a>,
        target: &Path,
    ) -> Result<&'c std::result::Result<ReadyCase<'a>, Outcome>> {
        let exam = match (current.exam.take(), &current.opened) {
            (Some(exam), _) => exam,
            (None, Err(outcome)) => Err(outcome.clone()),
            (None, Ok(opened)) => {
                let Run { crowding, programs, .. } = self.run;
                let mut examine = || self.judge.prepare(*opened);
                let is_exposed = crowding.can_disturb_exam(opened.task, programs);
                let exam = if is_exposed { crowding.in_company(examine) } else { examine() };
                current.is_exam_in_doubt =
                    is_exposed && exam.as_ref().map_or(true, ReadyCase::has_new_answer);
                self.or_outcome(exam, target)?
            }
        };
        Ok(current.exam.insert(exam))
    }

    /// True if there was a doubt to settle.
    fn examine_again_alone(&mut self, current: &mut Current<'_>, target: &Path) -> Result<bool> {
        let (true, Ok(opened)) = (std::mem::take(&mut current.is_exam_in_doubt), &current.opened)
        else {
            return Ok(false);
        };
        let exam = self.run.crowding.alone(|| self.judge.prepare_afresh(*opened));
        current.exam = Some(self.or_outcome(exam, target)?);
        Ok(true)
    }

    fn or_outcome<T>(
        &self,
        step: std::result::Result<T, Stop>,
        target: &Path,
    ) -> Result<std::result::Result<T, Outcome>> {
        match step {
            Ok(value) => Ok(Ok(value)),
            Err(stop) => self.outcome_of(stop, target).map(Err),
        }
    }

    /// Puts the output and the logs in their places, or removes those that an earlier run left.
    fn keep(
        &mut self,
        judgement: Judgement,
        solver: &Solver,
        target: &Path,
    ) -> Result<SolverResult> {
        let Judgement { outcome, output, stderr, dialogue } = judgement;
        let is_unreadable = matches!(outcome.cause(), Some(Cause::Unreadable { .. }));
        match output {
            Some(output) => self.publisher.publish(target, output)?,
            None if is_unreadable || matches!(outcome.ruling, Ruling::NotReached) => {
                return Ok(SolverResult::Judged(outcome));
            }
            None => self.publisher.withdraw(target)?,
        }
        if solver.method != Method::Builtin {
            self.publisher.publish_log(target, Log::Stderr, stderr)?;
            self.publisher.publish_log(target, Log::Dialogue, dialogue)?;
        }
        Ok(SolverResult::Judged(outcome))
    }

    fn outcome_of(&self, stop: Stop, target: &Path) -> Result<Outcome> {
        stop.into_outcome().or_else(|halt| match halt {
            Halt::Cancelled => Ok(Outcome::new(Ruling::NotReached)),
            Halt::CannotKeepOutput(error) => Err(self.publisher.cannot_write(target, &error)),
            Halt::Error(error) => Err(error),
        })
    }

    fn programs_are_steady(&self, case: &Case<'_>, solver: &Solver) -> bool {
        let mut programs = solver.program().into_iter().chain(self.run.plan.task(case).helpers());
        programs.all(|program| {
            self.run.programs.fingerprint(program).is_some_and(|own| own.changed_file().is_none())
        })
    }

    fn flush_journal(&mut self, at_once: bool) -> Result<()> {
        if at_once
            || self.journal.unwritten() > UNWRITTEN_BYTES
            || self.last_flush.elapsed() > UNWRITTEN_TIME
        {
            self.last_flush = Instant::now();
            self.journal.flush()?;
        }
        Ok(())
    }
}

fn not_reached() -> SolverResult {
    SolverResult::Judged(Outcome::new(Ruling::NotReached))
}

/// A program opens a case's files anew, and may find what is no longer the content that was digested.
fn stamps_of(case: &Case<'_>) -> [Option<Stamp>; 2] {
    [Some(case.input), case.answer].map(|file| file?.path().as_deref().and_then(Stamp::of))
}
