//! Digests of all that decides a result, so that an old one is trusted only while it holds.

use rustc_hash::FxHashMap;

use super::Plan;
use crate::build::Programs;
use crate::builtin;
use crate::fs::{Blob, Digest};
use crate::judge::Opened;
use crate::model::{CheckerSpec, Program, Solver, Task, TaskId};
use crate::store::Keys;

/// The part of the keys that is the same for every case of a task.
struct TaskKeys {
    /// One for each solver.
    solvers: Vec<Digest>,
    checker: Digest,
}

pub struct KeyMaker(FxHashMap<TaskId, TaskKeys>);

/// The part of the keys that is the same for every solver of a case.
#[derive(Clone, Copy)]
pub struct CaseKeys<'a> {
    task: &'a TaskKeys,
    input: Digest,
    answer: Digest,
}

impl KeyMaker {
    pub fn new(tasks: &[(TaskId, &Task)], programs: &Programs) -> Self {
        let of_task = |task: &Task| TaskKeys {
            solvers: task
                .solvers
                .iter()
                .map(|solver| solver_digest(task, solver, programs))
                .collect(),
            checker: checker_digest(task, programs),
        };
        Self(tasks.iter().map(|&(id, task)| (id, of_task(task))).collect())
    }

    /// `None` if a file cannot be read to its end, or is too large to be an input at all.
    pub fn of(&self, case: &Opened<'_>) -> Option<CaseKeys<'_>> {
        if case.task.is_parsed() && case.input.bytes.is_none() {
            return None;
        }
        let answer = case.answer.map(|answer| answer.digest()).transpose().ok()?;
        Some(CaseKeys {
            task: self.0.get(&case.task_id)?,
            input: case.input.digest().ok()?,
            answer: answer.unwrap_or_default(),
        })
    }

    /// What all the shards of one run have in common, and no other run has. It reads every case.
    pub fn run_id(&self, plan: &Plan) -> Digest {
        let of_task = |(id, task): (TaskId, &Task)| {
            let keys = &self.0[&id];
            let names: Vec<_> =
                task.solvers.iter().map(|s| (&s.name, s.expect.joined(" "))).collect();
            keys.solvers.iter().copied().chain([keys.checker, Digest::of_value(&names)]).collect()
        };
        let content = |file: Option<Blob<'_>>| {
            file.and_then(|file| file.open().and_then(Digest::of_stream).ok()).unwrap_or_default()
        };
        let cases = plan.of_all_shards().flat_map(|case| {
            let name = Digest::of_value(&(case.name, builtin::spell(&plan.task(&case).problem)));
            [name, content(Some(case.input)), content(case.answer)]
        });
        plan.tasks().into_iter().map(of_task).chain(cases).collect()
    }
}

impl CaseKeys<'_> {
    /// `solver` is its position in the task.
    pub fn with_solver(self, solver: usize) -> Keys {
        Keys {
            run: self.task.solvers[solver].then(self.input),
            check: self.task.checker.then(self.answer),
        }
    }
}

fn program_digest(program: Option<&Program>, programs: &Programs) -> Digest {
    program.map(|program| programs.get(program).fingerprint.digest()).unwrap_or_default()
}

fn solver_digest(task: &Task, solver: &Solver, programs: &Programs) -> Digest {
    // Naming every field makes it a compile error to add one and forget it here.
    let Task { problem, limits, builtin_time_limit, relaxed, solvers: _, checker: _ } = task;
    let version = env!("CARGO_PKG_VERSION");
    Digest::of_value(&(version, builtin::spell(problem), limits, builtin_time_limit, relaxed))
        .then(program_digest(solver.program(), programs))
}

fn checker_digest(task: &Task, programs: &Programs) -> Digest {
    let settings = match &task.checker {
        CheckerSpec::Comparison(comparison) => Digest::of_value(comparison),
        CheckerSpec::Program(checker) => {
            Digest::of_value(&(checker.protocol, &checker.arguments, checker.time_limit))
        }
    };
    settings.then(program_digest(task.checker.program(), programs))
}
