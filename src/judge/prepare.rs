//! The second step: validate the input, and settle what the answer is.

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::Path;

use super::builtin::{self, Solved};
use super::helper::{failure_of, in_brief};
use super::{Judge, LoadedCase, Made, Step, unreadable};
use crate::fs::{self, Blob};
use crate::model::{
    Cause, Checker, Exit, Helper, InvalidInput, Method, Role, Solver, Subject, Validator,
};
use crate::shape::Shape;
use crate::text::{Mistake, Pointer, decode};

/// A case that is fit to be solved.
pub struct ReadyCase<'a> {
    pub case: LoadedCase<'a>,
    /// What the built-in solver made of it, if the problem has one.
    pub(super) solved: Option<Solved>,
    /// By the reference.
    pub made_answer: Option<Made>,
}

impl Judge<'_> {
    /// `builtin_role` is the part that a built-in solver plays, if the problem has one.
    pub fn prepare<'a>(&mut self, case: LoadedCase<'a>, builtin_role: Role) -> Step<ReadyCase<'a>> {
        let problem = case.problem;
        problem.shape.iter().try_for_each(|shape| hold_to(shape, &case))?;
        self.validate(&case)?;
        let solve = || builtin::solve(problem, case.input, builtin_role);
        let solved = problem.is_parsed().then(solve).transpose()?;
        let made_answer = match problem.reference_on(case.extra) {
            Some(reference) if case.answer.is_none() && problem.checker != Checker::OwnScore => {
                Some(self.make_answer(&case, reference)?)
            }
            _ => None,
        };
        Ok(ReadyCase { case, solved, made_answer })
    }

    /// Fails unless every validator accepts the input.
    fn validate(&mut self, case: &LoadedCase<'_>) -> Step<()> {
        for Validator { name, program, valid_codes, subject, environment } in
            &case.problem.validators
        {
            let arguments = case.extra.validators.as_ref().map(|named| named.get(name));
            let (paths, read) = match (subject, case.answer) {
                _ if arguments == Some(None) => continue,
                (Subject::Input | Subject::InputFile, _) => (Vec::new(), case.input.blob),
                (Subject::Answer, None) => continue,
                (Subject::Answer, Some(answer)) => (
                    vec![self.in_scratch(self.scratch.path_to(case.input.blob, "input"))?.into()],
                    answer.blob,
                ),
            };
            let program = self.runnable(program)?;
            let mut launch = self.helper_launch(program, paths, Helper::DEFAULT_TIME_LIMIT)?;
            launch.arguments.extend(arguments.flatten().into_iter().flatten().map(OsString::from));
            let variables = environment.iter().map(|(name, value)| (name.clone(), value.into()));
            launch.environment.extend(variables);
            if let Some(folder) = launch.folder.as_ref().filter(|_| program.is_source()) {
                self.lay_out_files(case, *subject, folder.as_ref())?;
            }
            let call = self.call(program, &launch, Some(read))?;
            match (call.finish.exceeded, &call.finish.exit) {
                (None, Exit::Code(code)) if valid_codes.contains(code) => {}
                // Many validators reject by a failed assertion, so a crash is a rejection too.
                (None, _) => {
                    let mut message = in_brief(&[&call.stderr, call.stdout.start()].join(&b' '));
                    if call.finish.is_success() {
                        let rule = "it exits with 0, and only 42 means valid.";
                        message = format!("{rule} {message}").trim_end().to_owned();
                    }
                    if *subject == Subject::Answer {
                        message.insert_str(0, "its answer is not valid. ");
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

    /// Puts what a validator may open into its working `folder`.
    fn lay_out_files(&self, case: &LoadedCase<'_>, subject: Subject, folder: &Path) -> Step<()> {
        if let Some(files) = &case.extra.files {
            self.in_scratch(fs::copy_tree(files, folder))?;
        }
        if subject == Subject::InputFile {
            self.in_scratch(fs::copy(case.input.blob, &folder.join(Validator::INPUT_FILE)))?;
        }
        Ok(())
    }
}

fn hold_to(shape: &Shape, case: &LoadedCase<'_>) -> Step<()> {
    let blob = case.input.blob;
    let read =
        || fs::read_start(blob, Shape::LARGEST_INPUT + 1).map_err(|error| unreadable(blob, &error));
    let bytes = case.input.bytes.map_or_else(|| read().map(Cow::from), |bytes| Ok(bytes.into()))?;
    let input = decode::to_utf8(&bytes);
    shape.validate(&input).map(drop).map_err(|mistake| {
        let Mistake { span, rule, help } = *mistake;
        let pointer = Some(Pointer::new(&input, span).into());
        Cause::InvalidInput(InvalidInput { problem: None, pointer, rule, help }).into()
    })
}

impl ReadyCase<'_> {
    /// What `solver` is held to: the expected file, or else what the reference or the built-in
    /// solver has made.
    pub fn answer_for(&self, solver: &Solver) -> Option<Blob<'_>> {
        let solved = if solver.method == Method::Builtin { None } else { self.solved.as_ref() };
        (self.case.answer.map(|answer| answer.content()))
            .or(self.made_answer.as_ref().map(Made::blob))
            .or(solved.map(|solved| Blob::Bytes(solved.output.as_bytes())))
            .or((!self.case.problem.needs_answer).then_some(Blob::Bytes(b"")))
    }

    /// The same, as the user's own file where there is one.
    pub(super) fn answer_file_for(&self, solver: &Solver) -> Option<Blob<'_>> {
        self.case.answer.map(|answer| answer.blob).or_else(|| self.answer_for(solver))
    }
}
