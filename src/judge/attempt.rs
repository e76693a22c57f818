//! One run of a solver's program, before anyone has looked at its output.

use std::ffi::OsString;
use std::io::{self, sink};
use std::path::{Path, PathBuf};
use std::sync::PoisonError;

use super::helper::Assessment;
use super::{Judge, LoadedCase, Step, leaks, open_file, unreadable};
use crate::build::Runnable;
use crate::exec::{Launch, Purpose};
use crate::fs::{self, Blob};
use crate::model::{
    Cause, Clipped, Exceeded, Exit, Finish, Isolation, Kind, Limits, Placed, Role, Terms,
};
use crate::store::{Output, Sink};

/// The solver's own folder, in the scratch folder.
const FOLDER: &str = "solver";
const MOST_STDERR_COMPARED: u64 = 8 << 20;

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

    pub fn terms(&self) -> Option<&Terms> {
        self.case.extra.terms.as_deref()
    }

    pub fn finds_leaks(&self) -> bool {
        self.role == Role::Solver && self.case.problem.finds_leaks
    }

    fn has_limit_on_files(&self) -> bool {
        self.case.problem.files().output.is_some() || self.is_confined()
    }

    fn is_private(&self) -> bool {
        self.program.is_source()
            || self.case.problem.needs_private_folder(self.case.extra)
            || self.pass > 1
    }

    /// Fills the working `folder`. The case's files come last, so that they beat the program's.
    fn lay_out_files(&self, folder: &Path) -> io::Result<()> {
        let Self { case, program, .. } = self;
        let remove = |place: &Path| {
            let path = folder.join(place);
            let _ = fs::remove_any(&path);
            path
        };
        match program.working_files() {
            Some(files) => fs::copy_tree(files, folder)?,
            None if case.extra.script().is_some() => program.copy_sources(folder)?,
            None => {}
        }
        // An output that came with the program is no output of this run.
        let written = self.terms().into_iter().flat_map(|terms| {
            terms.writes.iter().map(|file| &*file.place).chain(terms.results.as_deref())
        });
        for place in written.chain(case.problem.files().output.as_ref().map(Path::new)) {
            std::fs::create_dir_all(fs::folder_of(&remove(place)))?;
        }
        if let Some(files) = &case.extra.files {
            fs::copy_tree(files, folder)?;
        }
        for Placed { place, original } in self.terms().into_iter().flat_map(|terms| &terms.files) {
            let copy = remove(place);
            std::fs::create_dir_all(fs::folder_of(&copy))?;
            fs::copy_tree(original, &copy)?;
        }
        case.problem
            .files()
            .input
            .iter()
            .try_for_each(|name| fs::copy(self.input, &folder.join(name)))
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

impl<'a> Judge<'a> {
    pub(super) fn attempt(
        &mut self,
        turn: &Turn<'_>,
        dialogue: Option<&mut Clipped>,
    ) -> Step<Attempt> {
        if let Some(obstacle) = turn.terms().and_then(|terms| terms.obstacle.clone()) {
            return Err(Cause::Excused(obstacle).into());
        }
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
            None => match turn.case.extra.script() {
                Some(script) => self.run_script(turn, &launch, script)?,
                None => self.run_alone(turn, &launch)?,
            },
        };
        Ok(attempt.with_limits_of(turn))
    }

    /// The file in which the run of `turn` has left what seems to be its output, though none was to be used.
    pub(super) fn stray_output(&self, turn: &Turn<'_>) -> Option<String> {
        let has_started_empty = turn.is_private()
            && turn.program.working_files().is_none()
            && turn.case.extra.files.is_none()
            && turn.terms().is_none()
            && !turn.case.problem.uses_files();
        let mut files = fs::entries(&self.solvers_folder());
        let found = files.find(|file| has_started_empty && fs::has_extension(file, "out txt"))?;
        Some(fs::name_of(&found).into_owned())
    }

    /// Where the solver has run, if it had a folder of its own.
    pub(super) fn solvers_folder(&self) -> PathBuf {
        self.scratch.path().join(FOLDER)
    }

    /// The program that the solver of `turn` runs under.
    pub(super) fn tool(&self, turn: &Turn<'_>) -> Step<Option<&'a Runnable>> {
        let tool = turn.case.problem.under.as_ref().filter(|_| turn.role == Role::Solver);
        tool.map(|tool| self.runnable(tool)).transpose()
    }

    /// `folder` is the name of its own folder, if it gets one.
    pub(super) fn solver_launch(&self, turn: &Turn<'_>, folder: &str) -> Step<Launch> {
        let Turn { case, program, limits, .. } = *turn;
        let (is_private, is_confined) = (turn.is_private(), turn.is_confined());
        let folder =
            self.in_scratch(is_private.then(|| self.scratch.empty_folder(folder)).transpose())?;
        let mut launch = program.launch(Vec::new(), limits, folder.as_deref());
        launch.arguments.extend(case.extra.arguments.iter().map(OsString::from));
        if turn.role == Role::Reference {
            launch.purpose = Purpose::Helping;
        }
        let tool = self.tool(turn)?;
        if let Some(tool) = tool {
            launch = tool.starting(launch, folder.as_deref());
        }
        if turn.terms().is_some_and(|terms| terms.stderr.is_some()) {
            launch.stderr_kept = limits.output.min(MOST_STDERR_COMPARED) as usize;
        }
        let Some(folder) = folder else { return Ok(launch) };
        self.in_scratch(turn.lay_out_files(&folder))?;
        launch.environment.extend(turn.finds_leaks().then(|| leaks::options(&folder)));
        let confinement = is_confined.then(|| program.confinement(&folder, tool));
        let largest_file = turn.has_limit_on_files().then_some(limits.output.saturating_add(1));
        Ok(Launch { confinement, largest_file, ..launch })
    }

    pub(super) fn run_alone(&mut self, turn: &Turn<'_>, launch: &Launch) -> Step<Attempt> {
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
