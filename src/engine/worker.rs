//! One worker's handling of one case: reuse the results that still hold, and judge the rest.

use std::path::Path;
use std::sync::MutexGuard;

use super::crowding::Crowding;
use super::job::Job;
use super::plan::{Place, has_programs};
use super::results::{Recalled, ResultStore, ResultWriter};
use super::settle::Settlements;
use crate::build::{Fingerprint, Programs};
use crate::error::{Context, Error, Result};
use crate::exec::{Cancel, Processes};
use crate::fs::{self, Blob, Digest, Stamp};
use crate::judge::{
    self, Buffers, Halt, Judge, Judgement, LoadedCase, Made, Memory, ReadyCase, Stop,
};
use crate::model::{
    Case, CaseContent, Cause, Data, MadePaths, Origin, Outcome, ProblemName, Role, Ruling, Solver,
    Verdict,
};
use crate::open::{Neighbours, ProblemSet};
use crate::store::{Keys, Scratch};

/// What all the workers of a job share.
pub struct Shared<'a> {
    pub job: Job<'a>,
    pub cancel: &'a Cancel,
    pub programs: &'a Programs,
    /// `None` in a job that keeps no results.
    pub store: Option<&'a ResultStore<'a>>,
    /// `None` in a job that keeps nothing.
    pub memory: Option<Memory<'a>>,
    pub crowding: Crowding,
    /// `None` if every solver runs on every case.
    pub settlements: Option<Settlements>,
}

/// What became of one solver on a case, and where that is from.
type Judged = (Origin, Outcome);

/// What became of a case.
pub struct CaseResult {
    /// Under `auto`, the position of the problem that the input turned out to be.
    pub problem: usize,
    pub identity: Option<Digest>,
    /// One for each solver. `None` if it was not to run, and has no earlier result that holds.
    pub results: Vec<Option<Judged>>,
    pub content: Option<CaseContent>,
    pub made: Option<Box<MadePaths>>,
}

impl CaseResult {
    /// An invalid input has only the shape of some built-in problem's, unless its neighbours are valid for it.
    fn drop_doubtful_label(&mut self, set: &ProblemSet, index: usize) {
        for (_, outcome) in self.results.iter_mut().flatten() {
            if let Ruling::Failed(cause) = &mut outcome.ruling
                && let Cause::InvalidInput(invalid) = &mut **cause
            {
                let is_vouched = |&id: &_| Neighbours::among(set, index).are_valid_for(id);
                invalid.problem = invalid.problem.filter(is_vouched);
                self.problem = if invalid.problem.is_some() {
                    self.problem
                } else {
                    set.cases.get(index).problem
                };
            }
        }
    }
}

pub struct Worker<'a, 'host> {
    pub shared: &'a Shared<'a>,
    pub executor: MutexGuard<'a, Processes<'host>>,
    pub scratch: Scratch,
    pub writer: Option<ResultWriter<'a>>,
    pub buffers: Buffers,
}

/// The work on one case.
struct CaseRun<'a, 'w> {
    shared: &'a Shared<'a>,
    judge: Judge<'a>,
    scratch: &'a Scratch,
    writer: Option<&'a mut ResultWriter<'w>>,
    case: Case<'a>,
    is_selected: bool,
    state: Preparation<'a>,
}

/// A case is validated and its answer is made only once a solver has to be judged on it.
enum Preparation<'a> {
    Pending(LoadedCase<'a>),
    Ready(ReadyCase<'a>),
    /// Every solver gets this outcome.
    Failed(Outcome),
}

impl Worker<'_, '_> {
    /// An error ends the job. Whatever concerns only this case is in its outcomes.
    pub fn work_on(&mut self, index: usize) -> Result<CaseResult> {
        let Self { shared, executor, scratch, writer, buffers } = self;
        let plan = shared.job.plan;
        let case = plan.case(index);
        let solvers = &plan.set.solvers[case.problem];
        let (problem, results) = (case.problem, Vec::with_capacity(1));
        let mut result = CaseResult { problem, identity: None, results, content: None, made: None };
        if shared.cancel.is_requested() && shared.store.is_none_or(|store| store.history.is_none())
        {
            result.results.resize(solvers.len(), Some(judged(Ruling::NotReached)));
            return Ok(result);
        }
        let &Shared { programs, memory, .. } = *shared;
        let users_folder = &shared.crowding.users_folder;
        let mut judge =
            Judge { executor: &mut **executor, programs, scratch, memory, users_folder };
        let (mut case, mut generated) = (case, None);
        let input = match case.input {
            Data::Stored(input) => Ok(input),
            Data::Made(generator) => {
                shared.crowding.beside_others(|| judge.generate(generator)).map(|made| {
                    let made = generated.insert(made);
                    case.answer = case.answer.or(made.answer.as_deref().map(Blob::File));
                    let (input, answer) = (made.input.path(), made.answer.clone());
                    let unkept_input = match &made.input {
                        Made::Temporary(input) => Some((input.hash, input.size)),
                        Made::Stored(_) => None,
                    };
                    result.made = Some(MadePaths { input, answer, unkept_input }.into());
                    made.input.blob()
                })
            }
        };
        // A program opens a case's files anew, and may find another content than was digested.
        let runs_programs = has_programs(solvers) || plan.problem(&case).helpers().next().is_some();
        let files = [input.as_ref().ok().copied(), case.answer];
        let stamps_now = || files.map(|file| file?.path().as_deref().and_then(Stamp::of));
        let stamps = runs_programs.then(stamps_now);

        let mut case_keys = None;
        let state =
            match input.and_then(|input| judge::load(&plan.set.problems, &case, input, buffers)) {
                Ok(loaded) => {
                    result.problem = loaded.position;
                    case_keys = shared.store.and_then(|store| store.keys.of(&loaded));
                    result.identity = case_keys.map(|keys| keys.identity);
                    Preparation::Pending(loaded)
                }
                Err(stop) => Preparation::Failed(outcome_of(stop, scratch)?),
            };
        let is_selected = plan.place(index) == Place::Selected;
        let writer = writer.as_mut();
        let mut run = CaseRun { shared, judge, scratch, writer, case, is_selected, state };
        for (position, (solver, target)) in plan.outputs(case).enumerate() {
            let keys = case_keys
                .map(|keys| keys.with_solver(position, solver, solver.claim_on(case.path)));
            let found = run.result_for(solver, &target, keys)?;
            if let Some((Origin::Judged | Origin::Rechecked, outcome)) = &found
                && outcome.verdict() != Verdict::Skipped
            {
                let is_steady = stamps
                    .is_none_or(|then| then == stamps_now() && run.programs_are_steady(solver));
                match &mut run.writer {
                    Some(writer) => {
                        writer.record(&target, if is_steady { keys } else { None }, outcome)?;
                        if runs_programs {
                            writer.flush()?;
                        }
                    }
                    None if outcome.cause().is_some() && memory.is_none() => {
                        result.content = run.content(solver)?
                    }
                    None => {}
                }
            }
            result.results.push(found);
        }
        if let Preparation::Ready(ReadyCase { made_answer: Some(Made::Stored(file)), .. }) =
            run.state
        {
            result.made.get_or_insert_default().answer = Some(file);
        }
        if plan.problem(&case).name == ProblemName::Auto {
            result.drop_doubtful_label(&plan.set, index);
        }
        Ok(result)
    }
}

impl<'a> CaseRun<'a, '_> {
    fn result_for(
        &mut self,
        solver: &Solver,
        target: &Path,
        keys: Option<Keys>,
    ) -> Result<Option<Judged>> {
        let Shared { job, settlements, cancel, .. } = self.shared;
        let claim = solver.claim_on(self.case.path);
        if job.only_bound.is_some_and(|bound| bound != claim.bound) {
            return Ok(None);
        }
        let writer = self.writer.as_deref();
        let recalled = writer
            .zip(keys)
            .map_or(Recalled::Nothing, |(writer, keys)| writer.recall(target, keys, self.scratch));
        let is_trusted =
            |outcome| writer.is_some_and(|writer| writer.store.trusts(solver, claim, outcome));
        let problem = job.plan.problem(&self.case);
        Ok(Some(match recalled {
            Recalled::Outcome(ref outcome) if !self.is_selected || is_trusted(outcome) => {
                (Origin::Carried, outcome.clone())
            }
            _ if !self.is_selected => return Ok(None),
            _ if settlements.as_ref().is_some_and(|all| all.spare(solver, &self.case, problem)) => {
                judged(Ruling::NotNeeded)
            }
            _ if cancel.is_requested() => judged(Ruling::NotReached),
            _ if fs::has_overlong_name(target) => judged(Cause::NameTooLong.into()),
            recalled => self.judge(solver, target, &recalled)?,
        }))
    }

    fn judge(&mut self, solver: &Solver, target: &Path, recalled: &Recalled) -> Result<Judged> {
        let Shared { crowding, programs, .. } = self.shared;
        let judgement = match &self.state {
            &Preparation::Pending(loaded) => {
                let solvers = &self.shared.job.plan.set.solvers[self.case.problem];
                let role = if has_programs(solvers) { Role::Reference } else { Role::Solver };
                let prepared = crowding.beside_others(|| self.judge.prepare(loaded, role));
                self.state = match prepared {
                    Ok(ready) => Preparation::Ready(ready),
                    Err(stop) => Preparation::Failed(outcome_of(stop, self.scratch)?),
                };
                return self.judge(solver, target, recalled);
            }
            Preparation::Failed(outcome) => Ok(Judgement::from(outcome.clone())),
            Preparation::Ready(ready) => {
                if let Recalled::Output(earlier, output) = recalled {
                    match crowding.beside_others(|| self.judge.check(ready, solver, output)) {
                        Ok(Some(new)) => {
                            return Ok((Origin::Rechecked, earlier.clone().ruled_anew(new)));
                        }
                        Ok(None) => {}
                        Err(halt) => return Ok((Origin::Judged, halted(halt, self.scratch)?)),
                    }
                }
                crowding
                    .judge(solver, &ready.case, programs, &mut || self.judge.judge(ready, solver))
            }
        };
        let outcome = match (judgement, &mut self.writer) {
            (Ok(judgement), Some(writer)) => writer.publish(judgement, solver, target)?,
            (Ok(judgement), None) => judgement.outcome,
            (Err(Halt::CannotKeepOutput(error)), Some(writer)) => {
                return Err(Error::io("write", &writer.store.output.path().join(target), &error));
            }
            (Err(halt), _) => halted(halt, self.scratch)?,
        };
        Ok((Origin::Judged, outcome))
    }

    /// The input, and the answer that `solver` was held to, if the case got that far.
    fn content(&self, solver: &Solver) -> Result<Option<CaseContent>> {
        let Preparation::Ready(ready) = &self.state else { return Ok(None) };
        let read = |file: Blob<'_>| {
            fs::read_start(file, u64::MAX).or_cannot("read", &file.path().unwrap_or_default())
        };
        let has_answer = ready.case.problem.needs_answer || ready.made_answer.is_some();
        let answer =
            if has_answer { ready.answer_for(solver).map(read).transpose()? } else { None };
        Ok(Some(CaseContent { input: read(ready.case.input.content())?, answer }))
    }

    fn programs_are_steady(&self, solver: &Solver) -> bool {
        let helpers = self.shared.job.plan.problem(&self.case).helpers();
        let mut programs = helpers.chain(solver.program()).chain(self.case.makers());
        let is_steady = |taken: &Fingerprint| taken.changed_file().is_none();
        programs.all(|program| self.shared.programs.fingerprint(program).is_none_or(is_steady))
    }
}

/// The outcome of a case on which judging has stopped, unless the whole job must end.
fn outcome_of(stop: Stop, scratch: &Scratch) -> Result<Outcome> {
    stop.into_outcome().or_else(|halt| halted(halt, scratch))
}

fn halted(halt: Halt, scratch: &Scratch) -> Result<Outcome> {
    match halt {
        Halt::Cancelled => Ok(Outcome::new(Ruling::NotReached)),
        Halt::CannotKeepOutput(error) => Err(Error::io("write in", scratch.path(), &error)),
        Halt::Error(error) => Err(error),
    }
}

fn judged(ruling: Ruling) -> Judged {
    (Origin::Judged, Outcome::new(ruling))
}
