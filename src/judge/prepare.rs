//! The second step: validate the input, and settle what the answer is.

use std::ffi::OsString;

use super::builtin::{self, Solved};
use super::helper::{failure_of, in_brief};
use super::{Judge, LoadedCase, Made, MadeFiles, Step};
use crate::fs::Blob;
use crate::model::{Cause, CheckerSpec, Exit, Helper, Method, Role, Solver, Validator};

/// A case that is fit to be solved.
pub struct ReadyCase<'a> {
    pub case: LoadedCase<'a>,
    /// What the built-in solver made of it, if the problem has one.
    pub(super) solved: Option<Solved>,
    /// By the reference.
    pub made_answer: Option<Made>,
}

impl Judge<'_> {
    pub fn prepare<'a>(&mut self, case: LoadedCase<'a>) -> Step<ReadyCase<'a>> {
        let task = case.task;
        self.validate(&task.validators, case.input.blob)?;
        let solved = task.is_parsed().then(|| builtin::solve(task, case.input)).transpose()?;
        let is_wanted = case.answer.is_none() && task.checker != CheckerSpec::OwnScore;
        let reference = task.reference.as_ref().filter(|_| is_wanted);
        let made_answer = reference.map(|program| self.make_answer(&case, program)).transpose()?;
        Ok(ReadyCase { case, solved, made_answer })
    }

    /// The same, without trusting an answer that the reference has made before.
    pub fn prepare_afresh<'a>(&mut self, case: LoadedCase<'a>) -> Step<ReadyCase<'a>> {
        let made_files = self.made_files;
        self.made_files =
            made_files.map(|made_files| MadeFiles { are_trusted: false, ..made_files });
        let ready = self.prepare(case);
        self.made_files = made_files;
        ready
    }

    /// Fails unless every validator accepts the input.
    pub fn validate(&mut self, validators: &[Validator], input: Blob<'_>) -> Step<()> {
        for Validator { program, arguments, valid_codes } in validators {
            let program = self.runnable(program)?;
            let arguments = arguments.iter().map(OsString::from).collect();
            let launch = self.helper_launch(program, arguments, Helper::DEFAULT_TIME_LIMIT)?;
            let call = self.call(program, &launch, Some(input))?;
            match (call.finish.exceeded, &call.finish.exit) {
                (None, Exit::Code(code)) if valid_codes.contains(code) => {}
                // Many validators reject by a failed assertion, so a crash is a rejection too.
                (None, _) => {
                    let mut message = in_brief(&[&call.stderr, call.stdout.start()].join(&b' '));
                    if call.finish.is_success() {
                        message = format!("it exits with 0, and only 42 means valid. {message}")
                            .trim_end()
                            .to_owned();
                    }
                    return Err(Cause::Rejected { role: Role::Validator, message }.into());
                }
                (Some(_), _) => {
                    let cause =
                        failure_of(Role::Validator, &call.finish, Helper::DEFAULT_TIME_LIMIT);
                    return cause.map_or(Ok(()), |cause| Err(cause.into()));
                }
            }
        }
        Ok(())
    }
}

impl ReadyCase<'_> {
    /// Whether the reference has just run.
    pub fn has_new_answer(&self) -> bool {
        matches!(self.made_answer, Some(Made::Stored(_) | Made::Temporary(_)))
    }

    /// What `solver` is held to: the expected file, or else what the reference or the built-in
    /// solver has made.
    pub fn answer_for(&self, solver: &Solver) -> Option<Blob<'_>> {
        let solved = self.solved.as_ref().filter(|_| solver.method != Method::Builtin);
        (self.case.answer.map(|answer| answer.content()))
            .or(self.made_answer.as_ref().map(Made::blob))
            .or(solved.map(|solved| Blob::Bytes(solved.output.as_bytes())))
            .or((!self.case.task.needs_answer).then_some(Blob::Bytes(b"")))
    }

    /// The same, as the user's own file where there is one.
    pub(super) fn answer_file_for(&self, solver: &Solver) -> Option<Blob<'_>> {
        self.case.answer.map(|answer| answer.blob).or_else(|| self.answer_for(solver))
    }
}
