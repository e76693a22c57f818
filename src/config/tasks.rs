//! Every problem that a run can name: the built-ins, `auto`, `custom` and those of the config.

use std::ops::Range;

use super::document::Document;
use super::file::{ConfigFile, ProblemTable};
use super::layer::{Layers, TaskLayer};
use super::options::Options;
use super::solver_names::{self, Unnamed};
use super::values;
use crate::builtin::{self, BUILTINS};
use crate::error::{Error, Result};
use crate::model::{ProblemName, Solver, Task, Tasks};
use crate::text::near_miss;

/// A problem as the config has it, before the flags have had their say.
struct Declared {
    problem: ProblemName,
    /// Where its table is named.
    span: Option<Range<usize>>,
    layer: TaskLayer,
    solvers: Vec<Solver>,
    /// A rule or a flag names it.
    is_named: bool,
}

impl Declared {
    fn blank(problem: ProblemName) -> Self {
        Self { problem, span: None, layer: TaskLayer::default(), solvers: vec![], is_named: false }
    }

    fn name(&self) -> &str {
        builtin::spell(&self.problem)
    }
}

pub struct Problems<'a> {
    document: &'a Document,
    flags: &'a Options,
    declared: Vec<Declared>,
}

impl<'a> Problems<'a> {
    pub fn read(document: &'a Document, file: &ConfigFile, flags: &'a Options) -> Result<Self> {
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
                solvers: read_solvers(document, table)?,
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
        Ok(Self { document, flags, declared })
    }

    fn find(&self, problem: &ProblemName) -> Option<&Declared> {
        self.declared.iter().find(|entry| entry.problem == *problem)
    }

    /// Looks up a problem that a rule or a flag names. With a program to solve it, `auto` is `custom`.
    pub fn choose(&mut self, mut problem: ProblemName) -> std::result::Result<ProblemName, String> {
        let has_program = !self.flags.solvers.is_empty()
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
    pub fn unreachable_commands(&self) -> Vec<String> {
        let has_auto = self.find(&ProblemName::Auto).is_some_and(|auto| auto.is_named);
        let is_reachable = |entry: &Declared| match entry.problem {
            _ if entry.is_named => true,
            ProblemName::Builtin(id) => has_auto && builtin::get(id).statement.subset_of.is_none(),
            _ => false,
        };
        let is_overridden = self.flags.problem.is_some() || !self.flags.solvers.is_empty();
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
    pub fn into_tasks(self, in_use: &[ProblemName]) -> Result<Tasks> {
        let given =
            solver_names::name_all(self.flags.solvers.iter().cloned().map(Unnamed::from).collect());
        let mut tasks = Tasks::default();
        for entry in &self.declared {
            let is_recognisable = matches!(entry.problem, ProblemName::Builtin(_));
            let is_used = in_use.contains(&entry.problem)
                || (is_recognisable && in_use.contains(&ProblemName::Auto));
            let flags = is_used.then_some(&self.flags.task);
            tasks.add(self.task(entry, &given, flags)?);
        }
        let solvers = if given.is_empty() { vec![Solver::builtin()] } else { given };
        tasks.add(Task { solvers, ..Task::new(ProblemName::Unmatched) });
        Ok(tasks)
    }

    fn task(&self, entry: &Declared, given: &[Solver], flags: Option<&TaskLayer>) -> Result<Task> {
        let complain = |rule: String| match &entry.span {
            Some(span) => self.document.error(span.clone(), rule),
            None => Error::new(rule),
        };
        let layers: Vec<_> = flags.into_iter().chain([&entry.layer]).collect();
        let mut task = Layers(&layers).task(entry.problem.clone()).map_err(complain)?;
        task.relaxed = self.flags.relaxed;
        let solvers = if given.is_empty() { &entry.solvers } else { given };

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
            task.solvers = solvers.to_vec();
        }
        Ok(task)
    }
}

fn read_solvers(document: &Document, table: &ProblemTable) -> Result<Vec<Solver>> {
    let mut solvers: Vec<Unnamed> = Vec::new();
    if let Some(command) = &table.command {
        if !table.solver.is_empty() {
            return Err(
                document.error(command.span(), "give either a command or solvers, not both")
            );
        }
        solvers.push(document.program(command)?.into());
    }
    for solver in &table.solver {
        if let Some(name) = &solver.name {
            let refuse = |rule| Err(document.error(name.span(), rule));
            if !solver_names::is_valid(name.get_ref()) {
                return refuse(
                    "a solver's name must do as a folder name, and may not be `builtin`",
                );
            }
            let mut others = solvers.iter().filter_map(|other| other.name.as_ref());
            if others.any(|other| other.eq_ignore_ascii_case(name.get_ref())) {
                return refuse("two solvers have this name");
            }
        }
        let expect = solver.expect.as_ref().map(|codes| document.verdicts(codes)).transpose()?;
        solvers.push(Unnamed {
            name: solver.name.as_ref().map(|name| name.get_ref().clone()),
            program: document.program(&solver.command)?,
            expect: expect.unwrap_or_default(),
        });
    }
    Ok(solver_names::name_all(solvers))
}
