//! A problem together with how it is judged, and who is to solve it.

use std::ops::Index;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{
    CheckerSpec, Comparison, Grouping, Helper, Limits, Method, Program, Solver, Validator, Worth,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BuiltinId {
    MoneyCopy,
    TierRank,
    ComebackKing,
    ComebackKingNormal,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ProblemName {
    Builtin(BuiltinId),
    /// Whichever built-in problem the input turns out to be.
    Auto,
    /// The problem of a program that was given without one.
    Custom,
    Named(String),
    /// Stands in for the problem of a case that no rule matches.
    Unmatched,
}

/// Cases of one problem that differ in anything here, such as their groups, have a task each.
#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    pub problem: ProblemName,
    /// Never empty.
    pub solvers: Vec<Solver>,
    /// Even a single solver's outputs go in a folder of its name.
    pub has_solver_folders: bool,
    pub limits: Limits,
    /// A built-in solver is held only to a time limit that the user has set.
    pub builtin_time_limit: Option<Duration>,
    /// A built-in problem's input may go beyond its statement's limits.
    pub relaxed: bool,
    pub setup: Setup,
    /// Makes the input, which is then not on disk.
    pub generator: Option<Generator>,
    pub validators: Vec<Validator>,
    /// Makes an answer that is missing.
    pub reference: Option<Program>,
    /// Otherwise a missing answer is taken to be empty.
    pub needs_answer: bool,
    pub interactor: Option<Helper>,
    pub checker: CheckerSpec,
    /// How many a checker may ask for, if the problem is known to have several.
    pub passes: Option<u32>,
    pub worth: Worth,
    pub grouping: Option<Arc<Grouping>>,
}

/// What a solver's program finds around it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Setup {
    /// Names of files in its folder, in place of the standard streams.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub arguments: Vec<String>,
    /// A folder whose content is copied into its own.
    #[serde(skip)]
    pub files: Option<PathBuf>,
    /// Even a command runs in an empty folder of its own.
    pub private_dir: bool,
    /// It can touch only that folder.
    pub confine: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Generator {
    pub program: Program,
    pub arguments: Vec<String>,
    /// If it writes several inputs as files: the names that this one may have.
    pub file_names: Vec<String>,
}

impl Task {
    const DEFAULT_PASSES: u32 = 2;

    /// With every default, and the built-in solver.
    pub fn new(problem: ProblemName) -> Self {
        Self {
            problem,
            solvers: vec![Solver::builtin()],
            has_solver_folders: false,
            limits: Limits { time: Duration::from_secs(10), memory: 1 << 30, output: 64 << 20 },
            builtin_time_limit: None,
            relaxed: false,
            setup: Setup::default(),
            generator: None,
            validators: Vec::new(),
            reference: None,
            needs_answer: true,
            interactor: None,
            checker: CheckerSpec::Comparison(Comparison::Tokens { tolerance: None }),
            passes: None,
            worth: Worth::Unstated,
            grouping: None,
        }
    }

    pub fn builtin(&self) -> Option<BuiltinId> {
        match self.problem {
            ProblemName::Builtin(builtin) => Some(builtin),
            _ => None,
        }
    }

    /// Whether a built-in solver reads the input first, to validate it and to know its answer.
    pub fn is_parsed(&self) -> bool {
        matches!(self.problem, ProblemName::Builtin(_) | ProblemName::Auto)
    }

    pub fn has_solver_programs(&self) -> bool {
        self.solvers.iter().any(|solver| solver.method != Method::Builtin)
    }

    pub fn most_passes(&self) -> u32 {
        self.passes.unwrap_or(Self::DEFAULT_PASSES)
    }

    /// Whether even a command gets a folder of its own.
    pub fn is_private(&self) -> bool {
        let Setup { input_file, output_file, files, private_dir, confine, .. } = &self.setup;
        let has_files = input_file.is_some() || output_file.is_some() || files.is_some();
        has_files || *private_dir || *confine || self.passes.is_some_and(|passes| passes > 1)
    }

    /// The programs that take part in judging, other than the solvers.
    pub fn helpers(&self) -> impl Iterator<Item = &Program> {
        let judging = self.checker.helper().into_iter().chain(&self.interactor);
        (judging.map(|helper| &helper.program))
            .chain(self.validators.iter().map(|validator| &validator.program))
            .chain(self.generator.iter().map(|generator| &generator.program))
            .chain(&self.reference)
    }

    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.solvers.iter().filter_map(Solver::program).chain(self.helpers())
    }

    pub fn time_limit_of(&self, solver: &Solver) -> Option<Duration> {
        match solver.method {
            Method::Builtin => self.builtin_time_limit,
            _ => Some(self.limits.time),
        }
    }

    /// The limits at which `solver` is stopped.
    pub fn limits_of(&self, solver: &Solver) -> Limits {
        Limits { time: self.limits.time.max(solver.allowance.unwrap_or_default()), ..self.limits }
    }
}

/// Stands for a task in each of a million cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TaskId(u32);

#[derive(Clone, Default)]
pub struct Tasks(Vec<Task>);

impl Tasks {
    pub fn add(&mut self, task: Task) -> TaskId {
        self.0.push(task);
        TaskId(self.0.len() as u32 - 1)
    }

    /// Like `add`, for tasks that are often the same as the one before.
    pub fn add_unless_last(&mut self, task: Task) -> TaskId {
        if self.0.last() == Some(&task) { TaskId(self.0.len() as u32 - 1) } else { self.add(task) }
    }

    pub fn iter(&self) -> impl Iterator<Item = (TaskId, &Task)> {
        (0..).map(TaskId).zip(&self.0)
    }

    pub fn find(&self, problem: &ProblemName) -> Option<TaskId> {
        self.iter().find(|(_, task)| task.problem == *problem).map(|(id, _)| id)
    }
}

impl Index<TaskId> for Tasks {
    type Output = Task;

    fn index(&self, id: TaskId) -> &Task {
        &self.0[id.0 as usize]
    }
}
