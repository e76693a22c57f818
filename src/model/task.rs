//! A problem together with how it is judged, and who is to solve it.

use std::ops::Index;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{CheckerSpec, Comparison, Limits, Program, Verdicts};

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

#[derive(Clone, Debug)]
pub struct Task {
    pub problem: ProblemName,
    /// Never empty.
    pub solvers: Vec<Solver>,
    pub limits: Limits,
    /// A built-in solver is held only to a time limit that the user has set.
    pub builtin_time_limit: Option<Duration>,
    /// A built-in problem's input may go beyond its statement's limits.
    pub relaxed: bool,
    pub checker: CheckerSpec,
}

impl Task {
    /// With every default, and the built-in solver.
    pub fn new(problem: ProblemName) -> Self {
        Self {
            problem,
            solvers: vec![Solver::builtin()],
            limits: Limits { time: Duration::from_secs(10), memory: 1 << 30, output: 64 << 20 },
            builtin_time_limit: None,
            relaxed: false,
            checker: CheckerSpec::Comparison(Comparison::Tokens { tolerance: None }),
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
        self.solvers.iter().any(|solver| solver.program().is_some())
    }

    /// The programs that take part in judging, other than the solvers.
    pub fn helpers(&self) -> impl Iterator<Item = &Program> {
        self.checker.program().into_iter()
    }

    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.solvers.iter().filter_map(Solver::program).chain(self.helpers())
    }

    pub fn time_limit_of(&self, solver: &Solver) -> Option<Duration> {
        match solver.method {
            Method::Builtin => self.builtin_time_limit,
            Method::Program(_) => Some(self.limits.time),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Solver {
    /// Safe as a folder name.
    pub name: String,
    pub method: Method,
    /// The failing verdicts that a known-bad solver is meant to get.
    pub expect: Verdicts,
}

#[derive(Clone, Debug)]
pub enum Method {
    Builtin,
    Program(Program),
}

impl Solver {
    pub const BUILTIN_NAME: &str = "builtin";

    pub fn builtin() -> Self {
        let name = Self::BUILTIN_NAME.to_owned();
        Self { name, method: Method::Builtin, expect: Verdicts::default() }
    }

    pub fn program(&self) -> Option<&Program> {
        match &self.method {
            Method::Builtin => None,
            Method::Program(program) => Some(program),
        }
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
