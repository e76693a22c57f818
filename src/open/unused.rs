//! Warnings about the settings that cannot apply to what was opened.

use super::checker;
use super::problem_set::ProblemSet;
use super::settings::Settings;
use crate::builtin;
use crate::config::Config;
use crate::model::{Command, Problem, ProblemName};
use crate::text::near_miss;

/// `sets` is all that the command has opened.
pub fn unused_settings(config: &Config, sets: &[&ProblemSet]) -> Vec<String> {
    use Command::{Grade, Stress, Verify};
    let flags = &config.flags;
    let command = flags.command;
    let problems = || sets.iter().flat_map(|set| &set.problems);
    let are_packages = sets.iter().all(|set| set.packages.len() == set.problems.len());
    let is_relaxed_in_vain = config.relaxed && !problems().any(Problem::is_parsed);
    let has_rules = config.rules.iter().next().is_some();
    let keys = [
        (
            "input_dir",
            command == Verify && flags.paths.is_empty(),
            "verify takes the packages that it is given",
        ),
        (
            "expected_dir",
            are_packages && matches!(command, Verify | Stress),
            "a package has its own answers",
        ),
        ("ignore", command == Stress, "stress makes its own cases"),
        (
            "reports",
            command == Stress && flags.reports.is_empty(),
            "stress writes only what --report names",
        ),
        ("require_expected", command == Stress, "stress has no expected files"),
        ("relaxed", is_relaxed_in_vain, "no problem here is built in"),
        ("rule", has_rules && are_packages, "a package is one problem"),
        (
            "rule",
            has_rules
                && !are_packages
                && command == Grade
                && config.rules.named_extensions.is_empty(),
            "each folder of tests is one problem",
        ),
    ];
    let mut warnings = Vec::new();
    let mut warn_of = |path: &[&str], reason: &str| {
        let found = config.document.place_of(path).zip(path.last());
        warnings.extend(
            found.map(|(place, key)| format!("{place}: `{key}` has no effect, since {reason}")),
        );
    };
    keys.iter().filter(|row| row.1).for_each(|(key, _, reason)| warn_of(&[key], reason));

    let names: Vec<_> = problems().map(|problem| builtin::spell(&problem.name)).collect();
    let used: Vec<_> =
        names.iter().filter_map(|name| Settings::for_name(config, name).table).collect();
    let (used, unused): (Vec<_>, Vec<_>) =
        config.problems.iter().partition(|table| used.iter().any(|other| other.name == table.name));
    let (keys, reason): (&[_], _) = match command {
        Verify => (&["command", "source", "solver"], "verify judges the package's solutions"),
        Grade => (&["command", "source", "solver"], "grade judges the students' solutions"),
        Stress => (&["group"], "stress scores no groups"),
        Command::Run | Command::List => (&[], ""),
    };
    used.iter().for_each(|table| {
        keys.iter().for_each(|key| warn_of(&["problem", &table.key, key], reason))
    });
    // In a plain folder, the rules choose the tables, and `rules.rs` checks the others.
    if are_packages || command == Grade {
        for table in unused.iter().filter(|table| table.name != ProblemName::Custom) {
            let (place, name) = (config.document.place(table.span.clone()), &table.key);
            let help = near_miss(name, names.iter().copied());
            warnings.push(format!(
                "{place}: [problem.{name}] is not used, as no problem has that name: {help}"
            ));
        }
    }
    if is_relaxed_in_vain && flags.relaxed {
        warnings.push("--relaxed has no effect, since no problem here is built in".to_owned());
    }
    if are_packages
        && command != Grade
        && config.chosen_problem.as_ref().is_some_and(|name| config.table_of(name).is_none())
    {
        warnings.push("-p has no effect, since a package is its own problem".to_owned());
    }
    warnings.extend(problems().find_map(|problem| checker::warning(&problem.checker)));
    warnings
}
