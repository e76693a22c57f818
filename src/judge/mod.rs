//! One solver on one case gives one outcome.
//!
//! Judging is a chain of steps, each of which returns a value:
//!
//! 1. [`load`] reads a case's files, once [`Judge::generate`] has made an input that is not there.
//! 2. [`Judge::prepare`] validates the input, and settles what the answer is.
//! 3. [`Judge::judge`] runs a solver, alone or with an interactor or a manager, and has its output checked.
//!
//! The first two happen once for a case, however many solvers it has.

mod attempt;
mod builtin;
mod check;
mod communicate;
mod evidence;
mod grader;
mod helper;
mod interact;
mod leaks;
mod load;
mod make;
mod prepare;
mod report_file;
mod script;
mod solve;
mod stderr;
mod terms;
#[cfg(test)]
mod tests;
mod unit_tests;

use std::fs::File;
use std::io::{self, Write};
use std::sync::{PoisonError, RwLock, RwLockWriteGuard};

pub use load::{Buffers, LoadedCase, load};
pub use make::{Made, Memory};
pub use prepare::ReadyCase;

use crate::build::{Built, Programs, Runnable};
use crate::error::{Error, cause};
use crate::exec::{Executor, Failure, Launch};
use crate::fs::Blob;
use crate::model::{Cause, Finish, Outcome, Program};
use crate::store::{Output, Scratch};
use crate::text::show;

/// One worker's means of judging.
pub struct Judge<'a> {
    pub executor: &'a mut dyn Executor,
    pub programs: &'a Programs,
    pub scratch: &'a Scratch,
    /// Where made inputs and answers are remembered, if anywhere.
    pub memory: Option<Memory<'a>>,
    /// Commands run in the user's folder, where one could spoil another's scratch file. A helper holds
    /// this for writing while it runs there, and a solver for reading.
    pub users_folder: &'a RwLock<()>,
}

pub struct Judgement {
    pub outcome: Outcome,
    /// What the solver wrote, unless it failed without writing anything.
    pub output: Option<Output>,
    pub stderr: Vec<u8>,
    /// With an interactor, of a case that failed.
    pub dialogue: Vec<u8>,
}

impl From<Outcome> for Judgement {
    fn from(outcome: Outcome) -> Self {
        Self { outcome, output: None, stderr: Vec::new(), dialogue: Vec::new() }
    }
}

/// Why a step has no value for the next.
pub enum Stop {
    /// The case has failed, and the run goes on.
    Failed(Box<Cause>),
    Halted(Halt),
}

/// Why there is no judgement.
#[derive(Debug)]
pub enum Halt {
    /// The run was interrupted.
    Cancelled,
    CannotKeepOutput(io::Error),
    /// The run cannot go on.
    Error(Error),
}

pub type Step<T> = Result<T, Stop>;

impl From<Cause> for Stop {
    fn from(cause: Cause) -> Self {
        Self::Failed(Box::new(cause))
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Halted(Halt::Error(error))
    }
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Self {
        Self::Halted(halt)
    }
}

impl Stop {
    /// The outcome of a case that has failed.
    pub fn into_outcome(self) -> Result<Outcome, Halt> {
        match self {
            Self::Failed(cause) => Ok(Outcome::new(*cause)),
            Self::Halted(halt) => Err(halt),
        }
    }
}

impl<'a> Judge<'a> {
    fn runnable(&self, program: &Program) -> Step<&'a Runnable> {
        match self.programs.get(program) {
            Some(Built::Ready(runnable)) => Ok(runnable),
            Some(Built::Failed { cause, .. }) => Err(cause.clone().into()),
            None => Err(Stop::Halted(Halt::Cancelled)),
        }
    }

    /// Keeps every other command out of the user's folder, if `helper` may work there.
    fn reserve_folder(&self, helper: &Runnable) -> Option<RwLockWriteGuard<'a, ()>> {
        (!helper.is_source() || helper.may_write_beside_source())
            .then(|| self.users_folder.write().unwrap_or_else(PoisonError::into_inner))
    }

    fn execute(
        &mut self,
        program: &Runnable,
        launch: &Launch,
        input: Option<File>,
        output: &mut dyn Write,
    ) -> Step<Finish> {
        self.executor.run(launch, input, output).map_err(|failure| stop_for(failure, program))
    }

    /// For the result of writing in the scratch folder.
    fn in_scratch<T>(&self, result: io::Result<T>) -> Step<T> {
        Ok(result.map_err(|error| Error::io("write in", self.scratch.path(), &error))?)
    }
}

fn stop_for(failure: Failure, program: &Runnable) -> Stop {
    match failure {
        Failure::Stopped => Stop::Halted(Halt::Cancelled),
        Failure::CannotKeepOutput(error) => Stop::Halted(Halt::CannotKeepOutput(error)),
        // One student's program must not stop the grading of the others.
        Failure::CannotStart(cause) if program.is_hand_in() && program.is_project() => {
            Cause::Excused(format!("it cannot be started: {cause}")).into()
        }
        Failure::CannotStart(cause) => program.cannot_start(&cause).into(),
        Failure::SupervisorLost => Cause::SupervisorLost.into(),
    }
}

fn unreadable(blob: Blob<'_>, error: &io::Error) -> Stop {
    let path = show::path(&blob.path().unwrap_or_default()).into_owned();
    Cause::Unreadable { path, reason: cause(error) }.into()
}

fn open_file(blob: Blob<'_>) -> Step<File> {
    blob.open().map_err(|error| unreadable(blob, &error))
}
