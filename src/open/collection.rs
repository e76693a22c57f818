//! Cases that are gathered one by one: from a package, or from other sources.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Reason, Source};
use crate::config::Groups;
use crate::fs::{self, Blob};
use crate::model::{Case, ProblemName, Task, TaskId, Tasks};
use crate::text::natural;

#[derive(Default)]
pub struct Collection {
    tasks: Tasks,
    parts: Vec<Box<dyn Source>>,
    entries: Vec<Entry>,
    pub(super) roots: Vec<PathBuf>,
    pub(super) warnings: Vec<String>,
    is_partial: bool,
}

struct Entry {
    name: String,
    path: PathBuf,
    task: TaskId,
    origin: Origin,
}

enum Origin {
    Part { part: usize, index: usize },
    Files { input: PathBuf, answer: Option<PathBuf> },
}

impl Collection {
    /// With the tasks that a case may turn out to have under `auto`.
    pub fn with_tasks(tasks: Tasks) -> Self {
        Self { tasks, ..Self::default() }
    }

    pub fn add_files(&mut self, path: &Path, input: &Path, answer: Option<&Path>, task: Task) {
        self.add(
            path.to_owned(),
            task,
            Origin::Files { input: input.into(), answer: answer.map(Into::into) },
        );
    }

    /// Names its cases below `way`, and gives each the task that `adapt` makes of its own.
    pub fn add_source(
        &mut self,
        source: Box<dyn Source>,
        way: &Path,
        adapt: impl Fn(&Case<'_>, Task) -> Task,
    ) {
        for index in 0..source.count() {
            let case = source.case(index);
            let task = adapt(&case, source.tasks()[case.task].clone());
            self.add(way.join(case.path), task, Origin::Part { part: self.parts.len(), index });
        }
        self.warnings.extend_from_slice(source.warnings());
        self.is_partial |= !source.is_whole();
        self.parts.push(source);
    }

    fn add(&mut self, path: PathBuf, task: Task, origin: Origin) {
        let task = self.tasks.add_unless_last(task);
        self.entries.push(Entry { name: fs::with_slashes(&path), path, task, origin });
    }

    pub fn sorted_and_distinct(mut self) -> Self {
        self.entries.sort_by(|a, b| natural::compare(&a.name, &b.name));
        self.entries.dedup_by(|a, b| a.name == b.name);
        self
    }

    /// There may be other cases than these.
    pub fn partial(self) -> Self {
        Self { is_partial: true, ..self }
    }

    pub(super) fn warn_of_empty_groups<'a>(
        &mut self,
        groups_of: impl Fn(&ProblemName) -> Option<&'a Groups>,
    ) {
        let mut has_case = BTreeMap::new();
        for task in self.entries.iter().map(|entry| &self.tasks[entry.task]) {
            let problem = crate::builtin::spell(&task.problem);
            for group in groups_of(&task.problem).iter().flat_map(|all| &all.groups) {
                *has_case.entry((problem, &group.name)).or_default() |=
                    task.grouping.as_ref().is_some_and(|own| own.groups.contains(group));
            }
        }
        let empty =
            has_case.into_iter().filter(|&(_, has_case): &(_, bool)| !has_case && !self.is_partial);
        let warning = |((problem, group), _)| {
            format!("the group `{group}` of {problem} has no case, so there is no total")
        };
        self.warnings.extend(empty.map(warning).collect::<Vec<_>>());
    }
}

impl Source for Collection {
    fn tasks(&self) -> &Tasks {
        &self.tasks
    }

    fn count(&self) -> usize {
        self.entries.len()
    }

    fn case(&self, index: usize) -> Case<'_> {
        let Entry { name, path, task, origin } = &self.entries[index];
        let (input, answer) = match origin {
            Origin::Files { input, answer } => {
                (Blob::File(input), answer.as_deref().map(Blob::File))
            }
            &Origin::Part { part, index } => {
                let case = self.parts[part].case(index);
                (case.input, case.answer)
            }
        };
        Case { name, path, task: *task, input, answer }
    }

    fn roots(&self) -> Vec<&Path> {
        let own = self.roots.iter().map(PathBuf::as_path);
        own.chain(self.parts.iter().flat_map(|part| part.roots())).collect()
    }

    fn is_whole(&self) -> bool {
        !self.is_partial
    }

    fn ignored(&self) -> Vec<(Blob<'_>, Reason)> {
        self.parts.iter().flat_map(|part| part.ignored()).collect()
    }

    fn warnings(&self) -> &[String] {
        &self.warnings
    }
}
