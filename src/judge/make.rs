//! Inputs from a generator, and answers from a reference.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::attempt::Turn;
use super::helper::{failure_of, in_brief};
use super::{Judge, LoadedCase, Step, unreadable};
use crate::build::{Fingerprint, Runnable};
use crate::builtin::{self, suite};
use crate::check::protocol::Said;
use crate::fs::{self, Blob, Digest};
use crate::model::{
    Cause, Delivery, Exit, ExitRule, Fault, Finish, Generator, GeneratorCall, Limits, Program, Role,
};
use crate::store::{MadeFiles, Output, Sink};

/// A reference is often a slow and simple program, so it is not held to the problem's limit.
const TIME_LIMIT: Duration = Duration::from_secs(60);
/// In a folder of the cache: what a program has printed, and the files that it has written.
const PRINTED: &str = "printed";
const WRITTEN: &str = "written";

/// Where made files are remembered.
#[derive(Clone, Copy)]
pub struct Memory<'a> {
    pub files: &'a MadeFiles<'a>,
    /// Nobody knows what a command reads. So what it has made is used again only on request, and only
    /// for the same output folder, which this stands for.
    pub scope_of_commands: Digest,
    pub trusts_commands: bool,
}

pub enum Made {
    Stored(PathBuf),
    Temporary(Output),
}

/// What a generator gives for one case.
pub struct Generated {
    pub input: Made,
    pub answer: Option<PathBuf>,
}

/// What one run of a program has made.
struct Product {
    printed: Output,
    /// Its working folder, if the files there matter.
    written: Option<PathBuf>,
}

impl Made {
    pub fn blob(&self) -> Blob<'_> {
        match self {
            Self::Stored(path) => Blob::File(path),
            Self::Temporary(output) => output.blob(),
        }
    }

    /// `None` unless it outlasts the case.
    pub fn path(&self) -> Option<PathBuf> {
        match self {
            Self::Stored(path) => Some(path.clone()),
            Self::Temporary(_) => None,
        }
    }
}

impl Judge<'_> {
    pub fn generate(&mut self, generator: &Generator) -> Step<Generated> {
        let input = match generator {
            Generator::Program(call) => return self.generate_by(call),
            &Generator::Builtin { problem, seed, size } => {
                Made::Temporary(suite::draw(builtin::get(problem), seed, size).into_bytes().into())
            }
            Generator::Shape { shape, seed, size } => {
                let key = Digest::of_value(&(env!("CARGO_PKG_VERSION"), shape.text(), seed, size));
                self.remembered(&[], key, |_| match shape.generate(*seed, *size) {
                    Ok(input) => Ok(Product { printed: input.into(), written: None }),
                    Err(mistake) => Err(Cause::NotMade(mistake.rule).into()),
                })?
            }
            Generator::File(file) => Made::Stored(file.clone()),
            Generator::Joined(parts) => self.join(parts)?,
            Generator::Missing(reason) => return Err(Cause::NotMade(reason.clone()).into()),
        };
        Ok(Generated { input, answer: None })
    }

    fn generate_by(&mut self, call: &GeneratorCall) -> Step<Generated> {
        let GeneratorCall {
            program,
            arguments,
            seeds,
            resources,
            folder_name,
            delivery,
            is_repetition,
        } = call;
        let (names, files): (Vec<_>, _) = resources.iter().cloned().unzip();
        let prints = *delivery == Delivery::Printed;
        let manner =
            Digest::of_value(&(arguments, seeds, names, folder_name, prints, is_repetition));
        let key = Fingerprint::take(manner, files).digest();
        let printed = self.remembered(&[program], key, |judge| judge.run_generator(call))?;
        let folder = printed.path().map(|path| path.with_file_name(WRITTEN));
        let written = |name: &str| Some(folder.as_ref()?.join(name)).filter(|file| file.is_file());
        let (input, answer) = match delivery {
            Delivery::Printed => (None, None),
            Delivery::AmongFiles(names) => {
                let lack = || no_file(names.first().map_or("", String::as_str));
                (Some(names.iter().find_map(|name| written(name)).ok_or_else(lack)?), None)
            }
            Delivery::PrintedOrWritten { input, answer } => (written(input), written(answer)),
        };
        Ok(Generated { input: input.map_or(printed, Made::Stored), answer })
    }

    fn run_generator(&mut self, call: &GeneratorCall) -> Step<Product> {
        let program = self.runnable(&call.program)?;
        let mut failure = None;
        for arguments in call.tries() {
            let arguments = arguments.into_iter().map(OsString::from).collect();
            let mut launch = self.helper_launch(program, arguments, TIME_LIMIT)?;
            if let Some((folder, name)) = launch.folder.as_mut().zip(call.folder_name.as_ref()) {
                *folder = Path::new(folder).join(name).into();
                self.in_scratch(std::fs::create_dir_all(folder))?;
            }
            let folder = PathBuf::from(launch.folder.clone().unwrap_or_default());
            for (name, file) in &call.resources {
                let copy = folder.join(name);
                self.in_scratch(std::fs::create_dir_all(fs::folder_of(&copy)))?;
                self.in_scratch(fs::copy_tree(file, &copy))?;
            }
            let ran = self.call(program, &launch, None)?;
            let lack = match call.delivery {
                Delivery::PrintedOrWritten { input, .. } if ran.stdout.size == 0 => {
                    (!folder.join(input).is_file()).then(|| no_file(input))
                }
                _ => None,
            };
            failure = failure_of(Role::Generator, &ran.finish, TIME_LIMIT).or(lack);
            if failure.is_none() {
                let written = (call.delivery != Delivery::Printed).then_some(folder);
                return Ok(Product { printed: ran.stdout, written });
            }
            if ran.finish.exceeded.is_some() {
                break;
            }
        }
        Err(failure.unwrap_or(Cause::NotMade("it has no seed to try".to_owned())).into())
    }

    fn join(&mut self, parts: &[Generator]) -> Step<Made> {
        let parts = parts.iter().map(|part| Ok(self.generate(part)?.input));
        let parts = parts.collect::<Step<Vec<_>>>()?;
        let open =
            |part: &Made| part.blob().open().map_err(|error| unreadable(part.blob(), &error));
        let digest = |part| self.in_scratch(Digest::of_stream(open(part)?));
        let key = parts.iter().map(digest).collect::<Step<Digest>>()?;
        self.remembered(&[], key, |judge| {
            let mut joined = Sink::new(judge.scratch);
            for part in &parts {
                judge.in_scratch(io::copy(&mut open(part)?, &mut joined))?;
            }
            Ok(Product { printed: joined.finish(), written: None })
        })
    }

    pub(super) fn make_answer(&mut self, case: &LoadedCase<'_>, reference: &Program) -> Step<Made> {
        let problem = case.problem;
        let input = case.input.digest().map_err(|error| unreadable(case.input.blob, &error))?;
        let partner = problem.partner().map(|partner| &partner.program);
        let makers: Vec<_> = [reference].into_iter().chain(partner).collect();
        let manner = Digest::of_value(&(problem.files(), &case.extra.arguments));
        let files = case.extra.files.as_deref().map(Fingerprint::of_folder).unwrap_or_default();
        let terms = case.extra.terms.as_deref().map(|terms| Fingerprint::of_terms(terms).digest());
        let key = terms.into_iter().fold(input.then(manner).then(files.digest()), Digest::then);
        self.remembered(&makers, key, |judge| {
            let time = problem.reference_time.unwrap_or(TIME_LIMIT.max(problem.limits.time));
            let program = judge.runnable(reference)?;
            let limits = Limits::for_helper(time);
            let input = case.input.blob;
            let answer = Blob::Bytes(b"");
            let turn =
                Turn { case, role: Role::Reference, program, limits, input, answer, pass: 1 };
            let attempt = judge.attempt(&turn, None)?;
            let failed =
                |fault, message| Cause::HelperFailed { role: Role::Reference, fault, message };
            let ends_as_stated = |finish: &&Finish| {
                let stated = turn.terms().map(|terms| terms.exit);
                finish.exceeded.is_none()
                    && matches!(finish.exit, Exit::Code(code) if stated == Some(ExitRule::Is(code)))
            };
            let finish = attempt.finish.as_ref().filter(|finish| !ends_as_stated(finish));
            let failure = finish.and_then(|finish| failure_of(Role::Reference, finish, time));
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
                _ => Ok(Product { printed: attempt.output, written: None }),
            }
        })
    }

    /// What `make` prints, which depends only on the programs `makers` and on `rest`.
    fn remembered(
        &mut self,
        makers: &[&Program],
        rest: Digest,
        make: impl FnOnce(&mut Self) -> Step<Product>,
    ) -> Step<Made> {
        let Some(memory) = self.memory else { return Ok(Made::Temporary(make(self)?.printed)) };
        let programs = self.programs;
        let fingerprints = || makers.iter().filter_map(|program| programs.fingerprint(program));
        let is_source = |program: &&Program| self.runnable(program).is_ok_and(Runnable::is_source);
        let are_sources = makers.iter().all(is_source);
        let scope = if are_sources { Digest::default() } else { memory.scope_of_commands };
        // Two scripts that are alike can still tell their names.
        let names = Digest::of_value(&Vec::from_iter(makers.iter().map(|program| &program.name)));
        let key = fingerprints().map(Fingerprint::digest).chain([names, rest, scope]).collect();
        let mut claim = memory.files.claim(key);
        if (are_sources || memory.trusts_commands)
            && let Some(folder) = claim.find()?
        {
            return Ok(Made::Stored(folder.join(PRINTED)));
        }
        let product = make(self)?;
        // Nobody knows which version has made it, so it is kept under a key that nobody will look for.
        if fingerprints().any(|taken| taken.changed_file().is_some()) {
            claim = memory.files.claim(key.then(key));
        }
        Ok(Made::Stored(claim.keep(|folder| product.save_in(folder))?.join(PRINTED)))
    }
}

impl Product {
    fn save_in(&self, folder: &Path) -> io::Result<()> {
        self.printed.save(&folder.join(PRINTED))?;
        let (Some(written), kept) = (&self.written, folder.join(WRITTEN)) else { return Ok(()) };
        std::fs::rename(written, &kept).or_else(|_| fs::copy_tree(written, &kept))
    }
}

fn no_file(name: &str) -> Cause {
    let (fault, message) = (Fault::NoFile(name.to_owned()), String::new());
    Cause::HelperFailed { role: Role::Generator, fault, message }
}
