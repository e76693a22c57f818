//! Every problem that a run can name: the built-ins, `auto`, `custom` and those of the config.

use std::ops::Range;

use super::document::Document;
use super::file::ConfigFile;
use super::groups::Groups;
use super::layer::{Layers, TaskLayer};
use super::options::{Options, Purpose};
use super::solver_names::{self, Unnamed};
use super::{solvers, values};
use crate::builtin::{self, BUILTINS};
use crate::error::{Error, Result};
use crate::model::{ProblemName, Solver, Task, Tasks};
use crate::text::near_miss;

/// A problem as the config has it, before the flags have had their say.
#[derive(Clone)]
struct Declared {
    problem: ProblemName,
    /// Where its table is named.
    span: Option<Range<usize>>,
    layer: TaskLayer,
    solvers: Vec<Solver>,
    groups: Groups,
    /// A rule or a flag names it.
    is_named: bool,
}

impl Declared {
    fn blank(problem: ProblemName) -> Self {
        Self {
            problem,
            span: None,
            layer: TaskLayer::default(),
            solvers: Vec::new(),
            groups: Groups::default(),
            is_named: false,
        }
    }

    fn name(&self) -> &str {
        builtin::spell(&self.problem)
    }
}

#[derive(Clone)]
pub struct Problems {
    declared: Vec<Declared>,
    flags: TaskLayer,
    /// The weakest layer.
    defaults: TaskLayer,
    /// The solvers on the command line, which replace every problem's.
    given: Vec<Solver>,
    /// `-p`.
    chosen: Option<ProblemName>,
}

/// What the user has said about a problem that a package or a folder of tests brings.
pub struct Wishes<'a> {
    pub layers: Layers<'a>,
    pub solvers: &'a [Solver],
    pub groups: &'a Groups,
}

impl Problems {
    pub(super) fn read(document: &Document, file: &ConfigFile, flags: &Options) -> Result<Self> {
        let builtins = BUILTINS.iter().map(|builtin| ProblemName::Builtin(builtin.statement.id));
        let standing = builtins.chain([ProblemName::Auto, ProblemName::Custom]);
        let mut declared: Vec<_> = standing.map(Declared::blank).collect();
        for (key, table) in &file.problem {
            let refuse = |rule: &str| Err(document.error(key.span(), rule));
            let problem = values::problem_name(key.get_ref());
            if problem == ProblemName::Auto {
                return refuse("`auto` is no problem of its own: adjust a built-in, or `custom`");
            }
            if key.get_ref().trim().is_empty() || key.get_ref().contains(char::is_control) {
                return refuse("a problem's name must be printable text");
            }
            let entry = Declared {
                span: Some(key.span()),
                layer: document.task_layer(table)?,
                solvers: solvers::read(document, table)?,
                groups: Groups::read(document, &table.group)?,
                ..Declared::blank(problem)
            };
            match declared.iter_mut().find(|other| other.problem == entry.problem) {
                Some(Declared { span: Some(_), .. }) => {
                    return refuse(&format!("a second table for {}", entry.name()));
                }
                Some(standing) => *standing = entry,
                None => declared.push(entry),
            }
        }
        Ok(Self {
            declared,
            flags: flags.task.clone(),
            defaults: TaskLayer::default(),
            given: solver_names::name_all(
                flags.solvers.iter().cloned().map(Unnamed::from).collect(),
            ),
            chosen: flags.problem.as_deref().map(values::problem_name),
        })
    }

    fn find(&self, problem: &ProblemName) -> Option<&Declared> {
        self.declared.iter().find(|entry| entry.problem == *problem)
    }

    pub fn confine_by_default(&mut self) {
        self.defaults.confine = true;
    }

    pub fn groups_of(&self, problem: &ProblemName) -> Option<&Groups> {
        self.find(problem).map(|entry| &entry.groups).filter(|groups| !groups.is_empty())
    }

    /// The flags, over the table that `-p` names, or that of this name, or else `custom`'s.
    pub fn wishes_for(&self, name: &str) -> Wishes<'_> {
        static NONE: Groups = Groups::NONE;
        let names =
            [self.chosen.clone(), Some(values::problem_name(name)), Some(ProblemName::Custom)];
        let mut entries = names.iter().flatten().filter_map(|problem| self.find(problem));
        let entry = entries.find(|entry| entry.span.is_some());
        Wishes {
            layers: Layers(
                [&self.flags]
                    .into_iter()
                    .chain(entry.map(|entry| &entry.layer))
                    .chain([&self.defaults])
                    .collect(),
            ),
            solvers: entry
                .filter(|_| self.given.is_empty())
                .map_or(&self.given, |entry| &entry.solvers),
            groups: entry.map_or(&NONE, |entry| &entry.groups),
        }
    }

    /// A warning for each table that is for none of the problems that were found on disk.
    pub fn tables_for_none_of(&self, names: &[&str]) -> Vec<String> {
        let is_idle = |entry: &&Declared| {
            entry.span.is_some()
                && entry.problem != ProblemName::Custom
                && names.iter().all(|name| values::problem_name(name) != entry.problem)
        };
        let warning = |name| {
            format!(
                "[problem.{name}] is not used, as no problem has that name: {}",
                near_miss(name, names.iter().copied())
            )
        };
        self.declared.iter().filter(is_idle).map(Declared::name).map(warning).collect()
    }

    /// Looks up a problem that a rule or a flag names. With a program to solve it, `auto` is `custom`.
    pub(super) fn choose(
        &mut self,
        mut problem: ProblemName,
    ) -> std::result::Result<ProblemName, String> {
        let has_program = !self.given.is_empty()
            || self.find(&ProblemName::Custom).is_some_and(|custom| !custom.solvers.is_empty());
        if problem == ProblemName::Auto && has_program {
            problem = ProblemName::Custom;
        }
        let Some(entry) = self.declared.iter_mut().find(|entry| entry.problem == problem) else {
            let name = builtin::spell(&problem);
            let help = near_miss(name, self.declared.iter().map(Declared::name));
            return Err(format!("unknown problem `{name}`; {help}"));
        };
        entry.is_named = true;
        Ok(problem)
    }

    /// A warning for each problem with a command that no case can get, once the rules are read.
    pub(super) fn unreachable_commands(&self) -> Vec<String> {
        let has_auto = self.find(&ProblemName::Auto).is_some_and(|auto| auto.is_named);
        let is_reachable = |entry: &Declared| match entry.problem {
            _ if entry.is_named => true,
            ProblemName::Builtin(id) => has_auto && builtin::get(id).statement.subset_of.is_none(),
            _ => false,
        };
        let is_overridden = self.chosen.is_some() || !self.given.is_empty();
        let idle = (self.declared.iter())
            .filter(|entry| !is_overridden && !entry.solvers.is_empty() && !is_reachable(entry));
        let warning = |name| {
            format!(
                "the command of `{name}` will not run: name it in a [[rule]], or pass -p {name}"
            )
        };
        idle.map(Declared::name).map(warning).collect()
    }

    /// Applies the flags to the problems that are `in_use`, and checks the others as they are.
    pub(super) fn tasks(
        &self,
        document: &Document,
        flags: &Options,
        in_use: &[ProblemName],
    ) -> Result<Tasks> {
        let mut tasks = Tasks::default();
        // The other commands find their problems and their solvers on disk.
        for entry in self.declared.iter().filter(|_| flags.purpose.has_own_tasks()) {
            let is_recognisable = matches!(entry.problem, ProblemName::Builtin(_));
            let is_used = in_use.contains(&entry.problem)
                || (is_recognisable && in_use.contains(&ProblemName::Auto));
            let task = self.task(document, entry, is_used.then_some(&self.flags))?;
            tasks.add(Task { relaxed: flags.relaxed, ..task });
        }
        let solvers =
            if self.given.is_empty() { vec![Solver::builtin()] } else { self.given.clone() };
        tasks.add(Task { solvers, ..Task::new(ProblemName::Unmatched) });
        Ok(tasks)
    }

    fn task(
        &self,
        document: &Document,
        entry: &Declared,
        flags: Option<&TaskLayer>,
    ) -> Result<Task> {
        let complain = |rule: String| match &entry.span {
            Some(span) => document.error(span.clone(), rule),
            None => Error::new(rule),
        };
        let layers = Layers(flags.into_iter().chain([&entry.layer]).collect());
        let mut task = layers.task(entry.problem.clone()).map_err(complain)?;
        let solvers = if self.given.is_empty() { &entry.solvers } else { &self.given };

        // A table that nothing names and that runs nothing is most likely a misspelt built-in.
        let is_stray =
            !entry.is_named && entry.problem != ProblemName::Custom && entry.solvers.is_empty();
        if !task.is_parsed() && (is_stray || (solvers.is_empty() && flags.is_some())) {
            let rule = format!("`{}` is not built in, and has no command", entry.name());
            let built_in = near_miss(entry.name(), builtin::names());
            let help = format!("give it a `command`, or pass --cmd; for a built-in, {built_in}");
            return Err(complain(rule).with_help(help));
        }
        if !solvers.is_empty() {
            task.solvers = solvers.iter().map(|solver| layers.solver(solver.clone())).collect();
        }
        let needs_program =
            task.interactor.is_some() || task.checker == crate::model::CheckerSpec::OwnScore;
        if needs_program && solvers.is_empty() && flags.is_some() && entry.is_named {
            return Err(complain(
                "no built-in solver is interactive or prints a score: name a solution".to_owned(),
            ));
        }
        Ok(task)
    }
}

impl Purpose {
    fn has_own_tasks(self) -> bool {
        matches!(self, Self::Run | Self::Stress)
    }
}
