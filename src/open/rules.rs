//! The problems of a plain folder: those that the config's rules name, or else `-p` or `auto`.

use std::path::Path;

use super::folder::CaseFolder;
use super::problem_set::ProblemSet;
use super::recognise::Neighbours;
use super::settings::Settings;
use crate::builtin::{self, BUILTINS};
use crate::config::{Config, ProblemConfig};
use crate::error::{Error, Result};
use crate::fs;
use crate::model::{BuiltinId, Checker, Command, Problem, ProblemName, Solver};
use crate::text::near_miss;

pub struct RuleProblems<'a> {
    config: &'a Config,
    /// The position of each rule's problem in the set. Where the rules do not count, there is one.
    pub of_rule: Vec<usize>,
    /// The positions of the built-in problems that `auto` can turn out to be.
    builtins: Vec<(BuiltinId, usize)>,
    unmatched: Option<usize>,
}

impl<'a> RuleProblems<'a> {
    /// Adds the problems to `set`. The solvers `given` on the command line replace the config's. `saved`
    /// is what another tool has saved about the problem, for the settings to go on from.
    pub fn add_to(
        set: &mut ProblemSet,
        config: &'a Config,
        given: &[Solver],
        saved: Option<&Problem>,
    ) -> Result<Self> {
        let custom = config.table_of(&ProblemName::Custom);
        let has_program =
            !given.is_empty() || custom.is_some_and(|table| !table.solvers.is_empty());
        // With a program to solve it, `auto` means that program's problem.
        let resolve = |name: &ProblemName| match name {
            ProblemName::Auto if has_program => ProblemName::Custom,
            other => other.clone(),
        };
        let by_rules: Vec<_> = config.rules.all.iter().map(|rule| resolve(&rule.problem)).collect();
        let uses_rules = config.chosen_problem.is_none() && !by_rules.is_empty();
        let only = resolve(config.chosen_problem.as_ref().unwrap_or(&ProblemName::Auto));
        let named = if uses_rules { by_rules.clone() } else { vec![only] };
        let recognisable = BUILTINS.iter().map(|builtin| &builtin.statement).filter(|statement| {
            statement.subset_of.is_none() && named.contains(&ProblemName::Auto)
        });

        let mut added: Vec<(ProblemName, usize)> = Vec::new();
        let mut add = |name: ProblemName| match added.iter().find(|(other, _)| *other == name) {
            Some(&(_, position)) => Ok(position),
            None => {
                let (problem, solvers) =
                    problem_called(&name, config, given, saved, named.contains(&name))?;
                added.push((name, set.add(problem, solvers)));
                Ok(set.problems.len() - 1)
            }
        };
        let of_rule = named.iter().cloned().map(&mut add).collect::<Result<_>>()?;
        let builtins = recognisable
            .map(|statement| Ok((statement.id, add(ProblemName::Builtin(statement.id))?)))
            .collect::<Result<_>>()?;
        let is_added = |table: &ProblemConfig| added.iter().any(|(name, _)| *name == table.name);
        for table in config.problems.iter().filter(|table| !is_added(table)) {
            let has_rule = by_rules.contains(&table.name);
            set.warnings.extend(check_unused(table, config, has_rule, given)?);
        }
        let unmatched = uses_rules.then(|| {
            set.warnings.extend(config.rules.unreachable());
            set.add(Problem::new(ProblemName::Unmatched), or_builtin(given.to_vec()))
        });
        Ok(Self { config, of_rule, builtins, unmatched })
    }

    /// The position of each case's problem, and a warning for each rule that gets no case. `prefix` is
    /// the folder's path below the config's input folder.
    pub fn assign(
        &self,
        folder: &CaseFolder,
        prefix: Option<&Path>,
        set: &ProblemSet,
    ) -> (Vec<u32>, Vec<String>) {
        let rules = &self.config.rules;
        let prefix = prefix.map(fs::with_slashes);
        // A case is recognised when it runs, unless its solvers or its groups depend on the result.
        let table_of = |&(id, _): &(_, usize)| self.config.table_of(&ProblemName::Builtin(id));
        let mut tables = self.builtins.iter().filter_map(table_of);
        let needs_it_now =
            tables.any(|table| !table.solvers.is_empty() || !table.groups.groups.is_empty());
        let mut has_case = vec![false; self.of_rule.len()];
        let mut problem_of = |index: usize| {
            let name = folder.name(index);
            let mut problem = self.of_rule[0];
            if let Some(unmatched) = self.unmatched {
                let in_full = prefix.as_ref().map(|prefix| format!("{prefix}/{name}"));
                let in_full = in_full.and_then(|path| rules.first_match(&path));
                let rule = in_full.or_else(|| rules.first_match(name));
                rule.inspect(|&rule| has_case[rule] = true);
                problem = rule.map_or(unmatched, |rule| self.of_rule[rule]);
            }
            if needs_it_now && set.problems[problem].name == ProblemName::Auto {
                let recognised = Neighbours::new(
                    &|at| folder.case(at, problem),
                    folder.count(),
                    index,
                    self.config.relaxed,
                )
                .recognise();
                let found = self.builtins.iter().find(|(id, _)| Some(*id) == recognised);
                problem = found.map_or(problem, |found| found.1);
            }
            problem as u32
        };
        let problems = (0..folder.count()).map(&mut problem_of).collect();
        let idle = self.unmatched.map(|_| rules.idle(|rule| has_case[rule]).collect());
        (problems, idle.unwrap_or_default())
    }
}

fn or_builtin(solvers: Vec<Solver>) -> Vec<Solver> {
    if solvers.is_empty() { vec![Solver::builtin()] } else { solvers }
}

/// `is_named` is false for a built-in problem that is only there for `auto` to recognise.
fn problem_called(
    name: &ProblemName,
    config: &Config,
    given: &[Solver],
    saved: Option<&Problem>,
    is_named: bool,
) -> Result<(Problem, Vec<Solver>)> {
    let settings = Settings::new(config, config.table_of(name));
    let problem = match saved {
        Some(saved) => settings.problem(&Problem { name: name.clone(), ..saved.clone() })?,
        None => settings.new_problem(name.clone())?,
    };
    let solvers = settings.solvers_or(given);
    let is_only_listed = config.flags.command == Command::List
        && settings.table.is_some_and(ProblemConfig::is_for_a_course);
    if solvers.is_empty() && !problem.is_parsed() && !is_only_listed {
        return Err(no_command(&settings, name));
    }
    let needs_program = problem.interactor().is_some() || problem.checker == Checker::OwnScore;
    if solvers.is_empty() && is_named && (needs_program) {
        let rule = "no built-in solver is interactive or prints a score: name a solution";
        return Err(settings.error(rule.to_owned()));
    }
    Ok((problem, or_builtin(solvers)))
}

/// Checks a table that no case can get, and gives a warning if it has a command.
fn check_unused(
    table: &ProblemConfig,
    config: &Config,
    has_rule: bool,
    given: &[Solver],
) -> Result<Option<String>> {
    let settings = Settings::of_table_alone(config, table);
    settings.new_problem(table.name.clone())?;
    let is_idle =
        matches!(table.name, ProblemName::Named(_)) && !has_rule && table.solvers.is_empty();
    // With no program anywhere, a table that nothing names is most likely a misspelt built-in.
    if is_idle && given.is_empty() {
        return Err(no_command(&settings, &table.name));
    }
    let name = builtin::spell(&table.name);
    let is_meant = config.chosen_problem.is_some() || !given.is_empty() || table.solvers.is_empty();
    let help = format!("name it in a [[rule]], or pass -p {name}");
    if is_idle && config.chosen_problem.is_none() {
        return Ok(Some(format!("[problem.{name}] is not used: {help}")));
    }
    Ok((!is_meant).then(|| format!("the command of `{name}` will not run: {help}")))
}

fn no_command(settings: &Settings<'_>, name: &ProblemName) -> Error {
    let name = builtin::spell(name);
    let built_in = near_miss(name, builtin::names());
    let help = format!("give it a `command`, or pass --cmd; for a built-in, {built_in}");
    settings.error(format!("`{name}` is not built in, and has no command")).with_help(help)
}
