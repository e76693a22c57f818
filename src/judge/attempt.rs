//! One run of a solver's program, before anyone has looked at its output.

use std::ffi::OsString;
use std::io::sink;
use std::path::Path;
use std::sync::PoisonError;

use super::helper::Assessment;
use super::{Judge, LoadedCase, Step, open_file, unreadable};
use crate::build::Runnable;
use crate::exec::Launch;
use crate::fs::{self, Blob};
use crate::model::{Clipped, Exceeded, Exit, Finish, Isolation, Kind, Limits, Role};
use crate::store::{Output, Sink};

/// The solver's own folder, in the scratch folder.
const FOLDER: &str = "solver";

/// All that one run needs.
#[derive(Clone, Copy)]
pub(super) struct Turn<'a> {
    pub case: &'a LoadedCase<'a>,
    /// That of a solver, or of the reference.
    pub role: Role,
    pub program: &'a Runnable,
    pub limits: Limits,
    pub input: Blob<'a>,
    /// For an interactor.
    pub answer: Blob<'a>,
    /// From 1.
    pub pass: u32,
}

impl Turn<'_> {
    pub fn is_confined(&self) -> bool {
        self.role == Role::Solver && self.case.problem.isolation == Isolation::Confined
    }

    fn has_limit_on_files(&self) -> bool {
        self.case.problem.files().output.is_some() || self.is_confined()
    }

    fn is_private(&self) -> bool {
        self.program.is_source()
            || self.case.problem.needs_private_folder(self.case.extra)
            || self.pass > 1
    }
}

pub(super) struct Attempt {
    /// `None` if it was stopped because the interactor had ruled already.
    pub finish: Option<Finish>,
    /// How it ended, even then.
    pub measured: Finish,
    pub output: Output,
    /// The file that it should have written its output to, and has not.
    pub missing_file: Option<String>,
    /// The interactor's.
    pub assessment: Option<Assessment>,
}

impl Judge<'_> {
    pub(super) fn attempt(
        &mut self,
        turn: &Turn<'_>,
        dialogue: Option<&mut Clipped>,
    ) -> Step<Attempt> {
        if let Kind::Communication(communication) = &turn.case.problem.kind {
            let attempt = self.communicate(turn, communication)?;
            return Ok(attempt.with_limits_of(turn));
        }
        let launch = self.solver_launch(turn, FOLDER)?;
        let interactor = turn
            .case
            .problem
            .interactor()
            .map(|helper| self.runnable(&helper.program))
            .transpose()?;
        let mut helpers =
            interactor.into_iter().chain((turn.role == Role::Reference).then_some(turn.program));
        let reserved = helpers.find_map(|helper| self.reserve_folder(helper));
        let is_in_users_folder =
            reserved.is_none() && (!turn.is_private() || turn.program.may_write_beside_source());
        let _shared = is_in_users_folder
            .then(|| self.users_folder.read().unwrap_or_else(PoisonError::into_inner));
        let attempt = match turn.case.problem.interactor() {
            Some(interactor) => self.interact(turn, &launch, interactor, dialogue)?,
            None => self.run_alone(turn, &launch)?,
        };
        Ok(attempt.with_limits_of(turn))
    }

    /// The file in which the run of `turn` has left what seems to be its output, though none was to be used.
    pub(super) fn stray_output(&self, turn: &Turn<'_>) -> Option<String> {
        let has_started_empty = turn.is_private()
            && turn.program.working_files().is_none()
            && turn.case.extra.files.is_none()
            && !turn.case.problem.uses_files();
        let mut files = fs::entries(&self.scratch.path().join(FOLDER));
        let found = files.find(|file| has_started_empty && fs::has_extension(file, "out txt"))?;
        Some(fs::name_of(&found).into_owned())
    }

    /// `folder` is the name of its own folder, if it gets one.
    pub(super) fn solver_launch(&self, turn: &Turn<'_>, folder: &str) -> Step<Launch> {
        let Turn { case, program, limits, input, .. } = *turn;
        let (is_private, is_confined) = (turn.is_private(), turn.is_confined());
        let folder =
            self.in_scratch(is_private.then(|| self.scratch.empty_folder(folder)).transpose())?;
        let mut launch = program.launch(Vec::new(), limits, folder.as_deref());
        launch.arguments.extend(case.extra.arguments.iter().map(OsString::from));
        let tool = case.problem.under.as_ref().filter(|_| turn.role == Role::Solver);
        let tool = tool.map(|tool| self.runnable(tool)).transpose()?;
        if let Some(tool) = tool {
            launch = tool.starting(launch, folder.as_deref());
        }
        let Some(folder) = folder else { return Ok(launch) };
        if let Some(files) = program.working_files() {
            self.in_scratch(fs::copy_tree(files, &folder))?;
            // An output that came with the program is no output of this run.
            if let Some(name) = &case.problem.files().output {
                let _ = std::fs::remove_file(folder.join(name));
            }
        }
        if let Some(files) = &case.extra.files {
            self.in_scratch(fs::copy_tree(files, &folder))?;
        }
        if let Some(name) = &case.problem.files().input {
            self.in_scratch(fs::copy(input, &folder.join(name)))?;
        }
        let confinement = is_confined.then(|| program.confinement(&folder, tool));
        let largest_file = turn.has_limit_on_files().then_some(limits.output.saturating_add(1));
        Ok(Launch { confinement, largest_file, ..launch })
    }

    fn run_alone(&mut self, turn: &Turn<'_>, launch: &Launch) -> Step<Attempt> {
        let files = turn.case.problem.files();
        let input = files.input.is_none().then(|| open_file(turn.input)).transpose()?;
        let Some(name) = &files.output else {
            let mut output = Sink::new(self.scratch);
            let finish = self.execute(turn.program, launch, input, &mut output)?;
            return Ok(Attempt::new(finish, output.finish()));
        };
        let mut finish = self.execute(turn.program, launch, input, &mut sink())?;
        let file = Path::new(launch.folder.as_deref().unwrap_or_default()).join(name);
        // A link could lead to the answer.
        let size = file.symlink_metadata().ok().filter(|found| found.is_file()).map(|f| f.len());
        let output = match size {
            None => {
                let attempt = Attempt::new(finish, Vec::new().into());
                return Ok(Attempt { missing_file: Some(name.clone()), ..attempt });
            }
            Some(size) if size > turn.limits.output => {
                finish.exceeded = finish.exceeded.or(Some(Exceeded::Output));
                Vec::new().into()
            }
            Some(_) => Output::read(Blob::File(&file), self.scratch)
                .map_err(|error| unreadable(Blob::File(name.as_ref()), &error))?,
        };
        Ok(Attempt::new(finish, output))
    }
}

impl Attempt {
    pub fn new(finish: Finish, output: Output) -> Self {
        let (finish, measured) = (Some(finish.clone()), finish);
        Self { finish, measured, output, missing_file: None, assessment: None }
    }

    /// With the limits that only show in how the program has ended.
    fn with_limits_of(mut self, turn: &Turn<'_>) -> Self {
        let Some(finish) = &mut self.finish else { return self };
        let has_filled_a_file =
            turn.has_limit_on_files() && finish.exit == Exit::Signal("SIGXFSZ".to_owned());
        let stderr =
            (finish.stderr.head.len() + finish.stderr.tail.len()) as u64 + finish.stderr.omitted;
        let is_too_noisy =
            turn.case.problem.limits_stderr && stderr + self.output.size > turn.limits.output;
        let is_out_of_memory = turn.program.is_out_of_memory(finish);
        finish.exceeded = (finish.exceeded)
            .or((has_filled_a_file || is_too_noisy).then_some(Exceeded::Output))
            .or(is_out_of_memory.then_some(Exceeded::Memory));
        self
    }
}
