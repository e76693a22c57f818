//! Every problem that a run can name: the built-ins, `auto`, `custom` and those of the config.

use std::ops::Range;
use std::time::Duration;

use super::file::{ConfigFile, ProblemTable};
use super::options::{Options, ProblemOptions};
use super::settings::{ProblemId, ProblemSetup, Solver};
use super::source::Source;
use super::{checker, solver_names};
use crate::builtin;
use crate::error::{Error, Result};
use crate::exec::{Limits, Program};
use crate::outcome::Expect;
use crate::text::near_miss;

const DEFAULT_LIMITS: Limits =
    Limits { time: Duration::from_secs(10), memory: 1 << 30, output: 64 << 20 };

/// A problem as the config has it, before the flags have had their say.
struct Entry {
    name: String,
    /// Where its table is named.
    span: Option<Range<usize>>,
    options: ProblemOptions,
    solvers: Vec<Solver>,
    is_named: bool,
}

pub struct Catalogue<'a> {
    source: &'a Source,
    flags: &'a Options,
    entries: Vec<Entry>,
}

impl<'a> Catalogue<'a> {
    pub fn read(source: &'a Source, file: &ConfigFile, flags: &'a Options) -> Result<Self> {
        let blank = |name: &str| Entry {
            name: name.to_owned(),
            span: None,
            options: ProblemOptions::default(),
            solvers: Vec::new(),
            is_named: false,
        };
        let standing = builtin::names().chain([ProblemSetup::AUTO, ProblemSetup::CUSTOM]);
        let mut catalogue = Self { source, flags, entries: standing.map(blank).collect() };
        for (key, table) in &file.problem {
            let refuse = |rule: &str| Err(source.error(key.span(), rule));
            let name = key.get_ref();
            if name == ProblemSetup::AUTO {
                return refuse("`auto` is no problem of its own: adjust a built-in, or `custom`");
            }
            if name.trim().is_empty() || name.contains(char::is_control) {
                return refuse("a problem's name must be printable text");
            }
            let index = catalogue.position(name).unwrap_or_else(|| {
                catalogue.entries.push(blank(name));
                catalogue.entries.len() - 1
            });
            let entry = &mut catalogue.entries[index];
            if entry.span.replace(key.span()).is_some() {
                return refuse(&format!("a second table for {}", entry.name));
            }
            entry.options = source.problem_options(table)?;
            entry.solvers = read_solvers(source, table)?;
        }
        Ok(catalogue)
    }

    fn position(&self, name: &str) -> Option<usize> {
        let name = builtin::find(name).map_or(name, |builtin| builtin.name());
        self.entries.iter().position(|entry| entry.name == name)
    }

    /// Looks up a name from a rule or a flag.
    pub fn id(&mut self, name: &str) -> std::result::Result<ProblemId, String> {
        let custom = self.position(ProblemSetup::CUSTOM).map(|index| &self.entries[index]);
        let has_command = !self.flags.commands.is_empty()
            || custom.is_some_and(|custom| !custom.solvers.is_empty());
        let is_custom = name == ProblemSetup::AUTO && has_command;
        let Some(index) = self.position(if is_custom { ProblemSetup::CUSTOM } else { name }) else {
            let help = near_miss(name, self.entries.iter().map(|entry| entry.name.as_str()));
            return Err(format!("unknown problem `{name}`; {help}"));
        };
        self.entries[index].is_named = true;
        Ok(ProblemId(index as u32))
    }

    /// A warning for each problem with a command that no case can get, once the rules are read.
    pub fn unreachable_commands(&self) -> Vec<String> {
        let has_auto =
            self.entries.iter().any(|entry| entry.name == ProblemSetup::AUTO && entry.is_named);
        let is_reachable = |entry: &Entry| {
            let builtin = builtin::find(&entry.name);
            entry.is_named || (has_auto && builtin.is_some_and(|b| b.statement.subset_of.is_none()))
        };
        let is_overridden = self.flags.problem.is_some() || !self.flags.commands.is_empty();
        let idle = self
            .entries
            .iter()
            .filter(|entry| !is_overridden && !entry.solvers.is_empty() && !is_reachable(entry));
        idle.map(|Entry { name, .. }| {
            format!(
                "the command of `{name}` will not run: name it in a [[rule]], or pass -p {name}"
            )
        })
        .collect()
    }

    /// Applies the flags. `in_use` are the problems that a case can get.
    pub fn finish(self, in_use: &[ProblemId]) -> Result<Vec<ProblemSetup>> {
        let unnamed = self.flags.commands.iter().map(|p| (None, p.clone(), Expect::default()));
        let commands = name_solvers(unnamed.collect());
        let auto = self.position(ProblemSetup::AUTO).map(|index| ProblemId(index as u32));
        let uses_auto = auto.is_some_and(|auto| in_use.contains(&auto));
        let setup = |(index, entry): (u32, &Entry)| {
            let is_builtin = builtin::find(&entry.name).is_some();
            let is_used = in_use.contains(&ProblemId(index)) || (is_builtin && uses_auto);
            self.setup(entry, &commands, is_used)
        };
        (0..).zip(&self.entries).map(setup).collect()
    }

    fn setup(&self, entry: &Entry, commands: &[Solver], is_used: bool) -> Result<ProblemSetup> {
        let complain = |rule: String| match &entry.span {
            Some(span) => self.source.error(span.clone(), rule),
            None => Error::new(rule),
        };
        let builtin = builtin::find(&entry.name);
        let has_own_solver = builtin.is_some() || entry.name == ProblemSetup::AUTO;
        let mut solvers = if commands.is_empty() { &entry.solvers } else { commands }.to_vec();
        // A table that nothing names and that runs nothing is most likely a misspelt built-in.
        let is_stray = !entry.is_named && entry.name != ProblemSetup::CUSTOM;
        if !has_own_solver
            && ((solvers.is_empty() && is_used) || (entry.solvers.is_empty() && is_stray))
        {
            let rule = format!("`{}` is not built in, and has no command", entry.name);
            let built_in = near_miss(&entry.name, builtin::names());
            let help = format!("give it a `command`, or pass --cmd; for a built-in, {built_in}");
            return Err(complain(rule).with_help(help));
        }
        if solvers.is_empty() {
            solvers.push(Solver::builtin());
        }

        let flags = if is_used { self.flags.judging.clone() } else { ProblemOptions::default() };
        let options = flags.over(entry.options.clone());
        let statement = builtin.map(|builtin| &builtin.statement);
        let limits = Limits {
            time: options
                .time_limit
                .or(statement.map(|s| s.time_limit))
                .unwrap_or(DEFAULT_LIMITS.time),
            memory: (options.memory_limit.or(statement.map(|s| s.memory_limit_mib << 20)))
                .unwrap_or(DEFAULT_LIMITS.memory),
            output: options.output_limit.unwrap_or(DEFAULT_LIMITS.output),
        };
        Ok(ProblemSetup {
            name: entry.name.clone(),
            builtin,
            solvers,
            limits,
            builtin_time_limit: options.time_limit,
            checker: checker::choose(&options).map_err(complain)?,
        })
    }
}

fn read_solvers(source: &Source, table: &ProblemTable) -> Result<Vec<Solver>> {
    let mut solvers: Vec<(Option<String>, Program, Expect)> = Vec::new();
    if let Some(command) = &table.command {
        if !table.solver.is_empty() {
            return Err(source.error(command.span(), "give either a command or solvers, not both"));
        }
        solvers.push((None, source.program(command)?, Expect::default()));
    }
    for solver in &table.solver {
        if let Some(name) = &solver.name {
            let refuse = |rule| Err(source.error(name.span(), rule));
            if !solver_names::is_valid(name.get_ref()) {
                return refuse(
                    "a solver's name must do as a folder name, and may not be `builtin`",
                );
            }
            let mut others = solvers.iter().filter_map(|(other, ..)| other.as_ref());
            if others.any(|other| other.eq_ignore_ascii_case(name.get_ref())) {
                return refuse("two solvers have this name");
            }
        }
        let expect = solver.expect.as_ref().map(|codes| source.expect(codes)).transpose()?;
        let name = solver.name.as_ref().map(|name| name.get_ref().clone());
        solvers.push((name, source.program(&solver.command)?, expect.unwrap_or_default()));
    }
    Ok(name_solvers(solvers))
}

fn name_solvers(solvers: Vec<(Option<String>, Program, Expect)>) -> Vec<Solver> {
    let taken: Vec<_> = solvers.iter().filter_map(|(name, ..)| name.as_deref()).collect();
    let unnamed = solvers.iter().filter(|(name, ..)| name.is_none()).map(|(_, program, _)| program);
    let mut names = solver_names::choose(&unnamed.collect::<Vec<_>>(), &taken).into_iter();
    let named = solvers.into_iter().map(|(name, program, expect)| Solver {
        name: name.or_else(|| names.next()).unwrap_or_default(),
        program: Some(program),
        expect,
    });
    named.collect()
}
