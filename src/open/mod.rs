//! Something on disk becomes tasks and cases. A source runs nothing, and writes only in the cache.

pub mod class;
mod collection;
pub mod folder;
pub mod package;
mod reason;
mod stage;
pub mod zip;

use std::path::Path;
use std::time::Duration;

pub use collection::Collection;
pub use reason::Reason;

use self::folder::CaseFolder;
use self::package::Package;
use crate::config::{Groups, Inputs, Settings, Wishes};
use crate::error::Result;
use crate::fs::{self, Blob};
use crate::model::{Case, ProblemName, Task, Tasks};

pub trait Source: Sync {
    fn tasks(&self) -> &Tasks;

    fn count(&self) -> usize;

    /// Cases are numbered from 0, in the order in which they are judged.
    fn case(&self, index: usize) -> Case<'_>;

    /// The folders that its files are in.
    fn roots(&self) -> Vec<&Path>;

    /// False if the user picked some of the cases, so that there may be others.
    fn is_whole(&self) -> bool;

    /// The files that are neither a case nor paired with one.
    fn ignored(&self) -> Vec<(Blob<'_>, Reason)>;

    /// What is allowed, but unlikely to be meant.
    fn warnings(&self) -> &[String];
}

/// Finds the time limit of a package that states none. That takes running programs.
pub type InferLimit<'a> = &'a mut dyn FnMut(&Package) -> Result<Option<Duration>>;

/// The cases that the settings name: a folder, a zip, a package, one file, or several of these.
pub fn open(settings: &Settings, infer: InferLimit<'_>) -> Result<Box<dyn Source>> {
    if settings.parts.is_empty() {
        return open_one(settings, &settings.inputs, infer);
    }
    let mut all = Collection::with_tasks(settings.tasks.clone());
    for part in &settings.parts {
        all.add_source(open_one(settings, &part.inputs, infer)?, &part.way, |_, task| task);
    }
    Ok(Box::new(all.sorted_and_distinct().partial()))
}

fn open_one(
    settings: &Settings,
    inputs: &Inputs,
    infer: InferLimit<'_>,
) -> Result<Box<dyn Source>> {
    let inputs = &zip::unpacked(inputs, &settings.cache)?;
    let root = package::root_around(inputs);
    let wishes = root.as_ref().map(|root| settings.problems.wishes_for(&package::name_of(root)));
    // Without a solution to judge, a package is a folder like any other.
    match root.zip(wishes).filter(|(_, wishes)| !wishes.solvers.is_empty()) {
        Some((root, wishes)) => open_in_package(settings, inputs, &root, &wishes, infer),
        None => open_folder(settings, inputs),
    }
}

fn open_in_package(
    settings: &Settings,
    inputs: &Inputs,
    root: &Path,
    wishes: &Wishes<'_>,
    infer: InferLimit<'_>,
) -> Result<Box<dyn Source>> {
    let package = Package::for_solutions(root, wishes, settings.build_context(), infer)?;
    let solvers = wishes.solvers.iter().map(|solver| wishes.layers.solver(solver.clone()));
    let solvers = package.harnessed(solvers.collect(), settings.build_context())?;
    if inputs.expected.is_none()
        && let Some(cases) = package.cases_below(inputs, &solvers)
    {
        return Ok(Box::new(cases));
    }
    // The user's own cases, kept somewhere in the package, or their own answers to its cases.
    let found = open_as(settings, inputs, Task { solvers, ..package.typical_task() })?;
    let mut cases = Collection::default();
    cases.add_source(found, Path::new(""), |case, typical| {
        match case.input.path().and_then(|file| package.task_of(&file)) {
            Some(task) => Task { solvers: typical.solvers, ..task },
            None => typical,
        }
    });
    Ok(Box::new(cases))
}

/// A folder whose cases are all of one task.
fn open_as(settings: &Settings, inputs: &Inputs, task: Task) -> Result<Box<dyn Source>> {
    let rules = inputs.rules.replaced_by(task.problem.clone());
    let mut tasks = Tasks::default();
    tasks.add(task);
    let inputs = Inputs { rules, are_the_configs: false, ..inputs.clone() };
    Ok(Box::new(CaseFolder::open(&inputs, &tasks, &settings.outputs.folder, false)?))
}

fn open_folder(settings: &Settings, inputs: &Inputs) -> Result<Box<dyn Source>> {
    let groups_of = |problem: &ProblemName| settings.problems.groups_of(problem);
    let has_groups = settings.tasks.iter().any(|(_, task)| groups_of(&task.problem).is_some());
    let folder =
        Box::new(CaseFolder::open(inputs, &settings.tasks, &settings.outputs.folder, has_groups)?);
    Ok(match inputs.below_configured.as_deref() {
        _ if !has_groups => folder,
        // The groups are for all of the config's cases.
        Some(below) => Box::new(grouped(folder, Some(below), groups_of).partial()),
        None => Box::new(grouped(folder, None, groups_of)),
    })
}

/// Puts each case in the groups that match its name, or its name below `way`.
fn grouped<'a>(
    source: Box<dyn Source>,
    way: Option<&Path>,
    groups_of: impl Fn(&ProblemName) -> Option<&'a Groups>,
) -> Collection {
    let mut grouped = Collection::with_tasks(source.tasks().clone());
    grouped.add_source(source, Path::new(""), |case, task| {
        let in_full = fs::with_slashes(&way.unwrap_or(Path::new("")).join(case.path));
        let grouping =
            groups_of(&task.problem).map(|groups| groups.of_case(&[case.name, &in_full]));
        Task { grouping: grouping.map(Into::into), ..task }
    });
    grouped.warn_of_empty_groups(groups_of);
    grouped
}
