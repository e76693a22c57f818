//! Which cases of a source a run covers, and where their outputs go.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Host, Observer, time_limit};
use crate::config::{Selection, Settings};
use crate::error::{Error, Result};
use crate::fs::as_compared;
use crate::model::{Case, Solver, Task, TaskId};
use crate::open::{self, Collection, Source};
use crate::store::{Slot, output_name};
use crate::text::show;

pub struct Plan {
    pub source: Box<dyn Source>,
    /// One for each of the source's cases.
    places: Vec<Place>,
    /// How many cases each task has, in all shards together.
    task_sizes: FxHashMap<TaskId, usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Selected,
    OutsideFilter,
    OtherShard,
}

impl Plan {
    /// For a package without a time limit, this runs the jury's solutions to infer one.
    pub fn new(settings: &Settings, host: Host<'_>, observer: &mut dyn Observer) -> Result<Self> {
        let source = open::open(settings, &mut |package| {
            time_limit::infer(package, settings, host, observer)
        })?;
        Self::of(source, &settings.selection)
    }

    /// Good for all but the time limit.
    pub fn without_running(settings: &Settings) -> Result<Self> {
        Self::of(open::open(settings, &mut |_| Ok(None))?, &settings.selection)
    }

    pub(super) fn empty() -> Self {
        let source = Box::new(Collection::default());
        Self { source, places: Vec::new(), task_sizes: FxHashMap::default() }
    }

    pub fn of(source: Box<dyn Source>, selection: &Selection) -> Result<Self> {
        let mut task_sizes = FxHashMap::default();
        let mut place = |Case { name, task, .. }| {
            if !selection.filter.is_empty() && !selection.filter.matches(name) {
                return Place::OutsideFilter;
            }
            *task_sizes.entry(task).or_default() += 1;
            match selection.shard {
                Some(shard) if !shard.holds(name) => Place::OtherShard,
                _ => Place::Selected,
            }
        };
        let places = (0..source.count()).map(|index| place(source.case(index))).collect();
        let plan = Self { source, places, task_sizes };
        if plan.task_sizes.is_empty() {
            let cases = show::counted(plan.source.count(), "case");
            let example = plan.source.case(0).name;
            return Err(Error::new(format!("no cases match --filter, out of {cases}"))
                .with_help(format!("it is matched against paths such as {example}")));
        }
        plan.ensure_distinct_outputs()?;
        Ok(plan)
    }

    pub fn place(&self, index: usize) -> Place {
        self.places[index]
    }

    pub fn count(&self, place: Place) -> usize {
        self.places.iter().filter(|&&other| other == place).count()
    }

    fn cases_where(&self, wanted: impl Fn(Place) -> bool) -> impl Iterator<Item = Case<'_>> {
        let indices = (0..self.places.len()).filter(move |&index| wanted(self.places[index]));
        indices.map(|index| self.source.case(index))
    }

    pub fn all(&self) -> impl Iterator<Item = Case<'_>> {
        self.cases_where(|_| true)
    }

    pub fn selected(&self) -> impl Iterator<Item = Case<'_>> {
        self.cases_where(|place| place == Place::Selected)
    }

    pub fn left_out(&self) -> impl Iterator<Item = Case<'_>> {
        self.cases_where(|place| place != Place::Selected)
    }

    pub fn of_all_shards(&self) -> impl Iterator<Item = Case<'_>> {
        self.cases_where(|place| place != Place::OutsideFilter)
    }

    /// Whether all shards together cover every case that there is.
    pub fn covers_all(&self) -> bool {
        self.source.is_whole() && !self.places.contains(&Place::OutsideFilter)
    }

    pub fn task(&self, case: &Case<'_>) -> &Task {
        &self.source.tasks()[case.task]
    }

    /// The tasks that the cases of all shards have, or may turn out to have under `auto`.
    pub fn tasks(&self) -> Vec<(TaskId, &Task)> {
        let tasks = self.source.tasks();
        let used = &self.task_sizes;
        let has_auto =
            used.keys().any(|&id| tasks[id].is_parsed() && tasks[id].builtin().is_none());
        let may_be_recognised =
            |task: &Task| has_auto && task.builtin().is_some() && !task.has_solver_programs();
        tasks.iter().filter(|(id, task)| used.contains_key(id) || may_be_recognised(task)).collect()
    }

    /// In all shards together.
    pub fn rows(&self) -> usize {
        let tasks = self.source.tasks();
        self.task_sizes.iter().map(|(&id, cases)| cases * tasks[id].solvers.len()).sum()
    }

    /// Where each solver's output for `case` goes, below the output folder.
    pub fn outputs<'a>(&'a self, case: Case<'a>) -> impl Iterator<Item = (&'a Solver, PathBuf)> {
        let task = self.task(&case);
        task.solvers.iter().map(move |solver| (solver, output_path(&case, task, solver)))
    }

    /// Every case and solver that there is, if that is known.
    pub fn slots(&self) -> Option<FxHashSet<Slot>> {
        let outputs = self.all().flat_map(|case| self.outputs(case));
        self.source.is_whole().then(|| outputs.map(|(_, path)| Slot::of(&path)).collect())
    }

    fn ensure_distinct_outputs(&self) -> Result<()> {
        let outputs = || {
            self.of_all_shards()
                .flat_map(|case| self.outputs(case).map(move |(_, path)| (case.name, path)))
        };
        // Hashes only, so that a million paths need not be kept.
        let mut seen = FxHashSet::with_capacity_and_hasher(self.places.len(), <_>::default());
        for (second, output) in outputs() {
            if !seen.insert(Slot::of(&as_compared(&output)))
                && let Some((first, _)) =
                    outputs().find(|(_, other)| as_compared(other) == as_compared(&output))
                && first != second
            {
                let output = show::path(&output);
                return Err(Error::new(format!("{first} and {second} would both write {output}"))
                    .with_help(
                        "rename one, or leave it out with `ignore` or --filter".to_owned(),
                    ));
            }
        }
        Ok(())
    }
}

/// Below the output folder.
pub fn output_path(case: &Case<'_>, task: &Task, solver: &Solver) -> PathBuf {
    match task.solvers.len() {
        1 if !task.has_solver_folders => output_name(case.path),
        _ => Path::new(&solver.name).join(output_name(case.path)),
    }
}
