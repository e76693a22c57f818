//! Digests of all that decides a result, so that an old one is trusted only while it holds.

use rustc_hash::FxHashMap;

use super::Plan;
use crate::build::{Fingerprint, Programs, files_in};
use crate::builtin;
use crate::fs::{Blob, Digest};
use crate::judge::LoadedCase;
use crate::model::{CheckerSpec, Helper, Method, Program, Solver, Task, TaskId};
use crate::store::Keys;

/// The part of the keys that is the same for every case of a task.
struct TaskKeys {
    /// One for each solver.
    solvers: Vec<Digest>,
    checker: Digest,
    /// Of the part of that which says what an output is worth, and of what a solver is given.
    scoring: Digest,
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
            scoring: scoring_digest(task),
        };
        Self(tasks.iter().map(|&(id, task)| (id, of_task(task))).collect())
    }

    /// `None` if a file cannot be read to its end, or is too large to be an input at all.
    pub fn of(&self, case: &LoadedCase<'_>) -> Option<CaseKeys<'_>> {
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
            let names: Vec<_> = task
                .solvers
                .iter()
                .map(|s| (&s.name, s.claim.permitted, s.claim.demands()))
                .collect();
            let names = (names, task.grouping.as_deref());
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
    /// The same for two cases only if their scores can be compared.
    pub fn identity(self) -> Digest {
        self.task.scoring.then(self.input)
    }

    /// `solver` is its position in the task.
    pub fn with_solver(self, solver: usize) -> Keys {
        Keys {
            run: self.task.solvers[solver].then(self.input),
            check: self.task.checker.then(self.answer),
        }
    }
}

fn program_digest(program: Option<&Program>, programs: &Programs) -> Digest {
    program
        .and_then(|program| programs.fingerprint(program))
        .map(Fingerprint::digest)
        .unwrap_or_default()
}

fn solver_digest(task: &Task, solver: &Solver, programs: &Programs) -> Digest {
    // Naming every field makes it a compile error to add one and forget it here.
    let Task {
        problem,
        builtin_time_limit,
        relaxed,
        // These two come below.
        limits: _,
        setup: _,
        // What it makes is the input, which has a digest of its own.
        generator: _,
        // These are the checker's.
        validators: _,
        reference: _,
        needs_answer: _,
        interactor: _,
        checker: _,
        passes: _,
        worth: _,
        // These decide no result.
        solvers: _,
        has_solver_folders: _,
        grouping: _,
    } = task;
    let version = env!("CARGO_PKG_VERSION");
    let kind = match &solver.method {
        Method::Ambiguous(files) => Some(files.as_slice()),
        Method::Missing => Some(&[][..]),
        Method::Builtin | Method::Program(_) => None,
    };
    let settings =
        (version, builtin::spell(problem), task.limits_of(solver), builtin_time_limit, relaxed);
    let manner = (&task.setup, task.is_private(), kind, solver.claim.is_about_messages());
    let files = task.setup.files.iter().flat_map(|folder| {
        let names = files_in(folder);
        let paths = names.iter().map(|name| folder.join(name)).collect();
        [Fingerprint::take(Digest::of_value(&names), paths).digest()]
    });
    [Digest::of_value(&(settings, manner)), program_digest(solver.program(), programs)]
        .into_iter()
        .chain(files)
        .collect()
}

fn helper_digest(helper: Option<&Helper>, programs: &Programs) -> Digest {
    Digest::of_value(&helper.map(|helper| (helper.protocol, &helper.arguments)))
        .then(program_digest(helper.map(|helper| &helper.program), programs))
}

/// It leaves out the programs, so that the best scores outlive a new build of the scorer.
fn scoring_digest(task: &Task) -> Digest {
    let helpers = task.checker.helper().into_iter().chain(&task.interactor);
    let arguments: Vec<_> = helpers.map(|helper| (helper.protocol, &helper.arguments)).collect();
    Digest::of_value(&(arguments, task.worth.objective(), &task.setup.arguments, &task.setup.files))
}

fn checker_digest(task: &Task, programs: &Programs) -> Digest {
    let comparison = match &task.checker {
        CheckerSpec::Comparison(comparison) => Some(comparison),
        _ => None,
    };
    let helpers = [task.checker.helper(), task.interactor.as_ref()];
    let time_limits = helpers.map(|helper| helper.map(|own| own.time_limit));
    let is_own_score = task.checker == CheckerSpec::OwnScore;
    let settings =
        (comparison, is_own_score, time_limits, task.needs_answer, task.passes, task.worth);
    let validators = task.validators.iter().map(|validator| {
        Digest::of_value(&(&validator.arguments, validator.valid_codes))
            .then(program_digest(Some(&validator.program), programs))
    });
    [Digest::of_value(&settings), program_digest(task.reference.as_ref(), programs)]
        .into_iter()
        .chain(helpers.map(|helper| helper_digest(helper, programs)))
        .chain(validators)
        .collect()
}
