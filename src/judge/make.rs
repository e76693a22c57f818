//! Inputs from a generator, and answers from a reference.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::attempt::Turn;
use super::helper::{failure_of, in_brief};
use super::{Judge, LoadedCase, Step, unreadable};
use crate::build::Runnable;
use crate::builtin::{self, suite};
use crate::check::protocol::Said;
use crate::fs::{Blob, Digest};
use crate::model::{Cause, Fault, Generator, Limits, Program, Role};
use crate::store::{MadeFile, Output};

/// A reference is often a slow and simple program, so it is not held to the problem's limit.
const TIME_LIMIT: Duration = Duration::from_secs(60);

/// Where made files are remembered.
#[derive(Clone, Copy)]
pub struct MadeFiles<'a> {
    pub output_folder: &'a Path,
    pub trust: Trust,
}

/// Whose files from an earlier run are used again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    Nobody,
    /// Only of a source is it known what it can read.
    Sources,
    Everybody,
}

pub enum Made {
    Stored(PathBuf),
    Temporary(Output),
}

impl Made {
    pub fn blob(&self) -> Blob<'_> {
        match self {
            Self::Stored(path) => Blob::File(path),
            Self::Temporary(output) => output.blob(),
        }
    }
}

impl Judge<'_> {
    /// The input of the case called `case`.
    pub fn generate(&mut self, case: &str, generator: &Generator) -> Step<Made> {
        let (program, arguments, file_names) = match generator {
            Generator::Program { program, arguments, file_names } => {
                (program, arguments, file_names)
            }
            &Generator::Builtin { problem, seed, size } => {
                let input = suite::draw(builtin::get(problem), seed, size);
                return Ok(Made::Temporary(input.into_bytes().into()));
            }
        };
        let manner = Digest::of_value(&(arguments, file_names));
        self.remembered(case, "in", &[program], manner, |judge| {
            let runnable = judge.runnable(program)?;
            let arguments = arguments.iter().map(OsString::from).collect();
            let launch = judge.helper_launch(runnable, arguments, TIME_LIMIT)?;
            let call = judge.call(runnable, &launch, None)?;
            if let Some(cause) = failure_of(Role::Generator, &call.finish, TIME_LIMIT) {
                return Err(cause.into());
            }
            let Some(wanted) = file_names.first() else { return Ok(call.stdout) };
            let folder = Path::new(launch.folder.as_deref().unwrap_or_default());
            let read = |name| Output::read(Blob::File(&folder.join(name)), judge.scratch).ok();
            let (fault, message) = (Fault::NoFile(wanted.clone()), String::new());
            let lack = Cause::HelperFailed { role: Role::Generator, fault, message };
            Ok(file_names.iter().find_map(read).ok_or(lack)?)
        })
    }

    pub(super) fn make_answer(&mut self, case: &LoadedCase<'_>, reference: &Program) -> Step<Made> {
        let problem = case.problem;
        let input = case.input.digest().map_err(|error| unreadable(case.input.blob, &error))?;
        let interactor = problem.interactor().map(|interactor| &interactor.program);
        let makers: Vec<_> = [reference].into_iter().chain(interactor).collect();
        let manner = Digest::of_value(&(problem.files(), &case.extra.arguments));
        self.remembered(case.name, "ans", &makers, input.then(manner), |judge| {
            let time = TIME_LIMIT.max(problem.limits.time);
            let program = judge.runnable(reference)?;
            let limits = Limits::for_helper(time);
            let input = case.input.blob;
            let answer = Blob::Bytes(b"");
            let turn =
                Turn { case, role: Role::Reference, program, limits, input, answer, pass: 1 };
            let attempt = judge.attempt(&turn, None)?;
            let failed =
                |fault, message| Cause::HelperFailed { role: Role::Reference, fault, message };
            let failure =
                attempt.finish.as_ref().and_then(|f| failure_of(Role::Reference, f, time));
            match (failure, attempt.assessment, attempt.missing_file) {
                (Some(cause), ..) => Err(cause.into()),
                (_, _, Some(name)) => Err(failed(Fault::NoFile(name), String::new()).into()),
                (_, Some(assessment), _) if !matches!(assessment.said, Said::Valid(_)) => {
                    Err(failed(Fault::NotAccepted, in_brief(&assessment.words)).into())
                }
                _ if attempt.output.size == 0
                    && let Some(name) = judge.stray_output(&turn) =>
                {
                    Err(failed(Fault::WroteFile(name), String::new()).into())
                }
                _ => Ok(attempt.output),
            }
        })
    }

    /// What `make` gives, which depends only on the programs `makers` and on `rest`.
    fn remembered(
        &mut self,
        case: &str,
        kind: &str,
        makers: &[&Program],
        rest: Digest,
        make: impl FnOnce(&mut Self) -> Step<Output>,
    ) -> Step<Made> {
        let Some(made_files) = self.made_files else { return make(self).map(Made::Temporary) };
        let programs = self.programs;
        let fingerprints = || makers.iter().filter_map(|program| programs.fingerprint(program));
        let key = fingerprints().map(|taken| taken.digest()).chain([rest]).collect();
        let file = MadeFile::new(made_files.output_folder, case, kind);
        let is_source = |program: &&Program| self.runnable(program).is_ok_and(Runnable::is_source);
        let is_trusted = match made_files.trust {
            Trust::Sources => makers.iter().all(is_source),
            trust => trust == Trust::Everybody,
        };
        if is_trusted && file.path(key).is_file() {
            return Ok(Made::Stored(file.path(key)));
        }
        let output = make(self)?;
        if fingerprints().any(|taken| taken.changed_file().is_some()) {
            return Ok(Made::Temporary(output));
        }
        self.in_scratch(file.put(key, output.blob()))?;
        Ok(Made::Stored(file.path(key)))
    }
}
