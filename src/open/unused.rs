//! Warnings about the settings that cannot apply to what was opened.

use super::checker;
use super::problem_set::ProblemSet;
use super::settings::Settings;
use crate::build::is_source;
use crate::builtin;
use crate::config::Config;
use crate::model::{Checker, Command, LimitOrigin, Problem, ProblemName, Protocol};
use crate::text::near_miss;

const NO_SOURCE: &str = "no solution is built from a source";

/// `sets` is all that the command has opened.
pub fn unused_settings(config: &Config, sets: &[&ProblemSet]) -> Vec<String> {
    use Command::{Grade, Stress, Verify};
    let flags = &config.flags;
    let command = flags.command;
    let problems = || sets.iter().flat_map(|set| &set.problems);
    let are_packages = sets.iter().all(|set| set.packages.len() == set.problems.len());
    let is_relaxed_in_vain = config.relaxed && !problems().any(Problem::is_parsed);
    let mut warnings = Vec::new();
    let mut warn_of = |path: &[&str], reason: &str| {
        let found = config.document.place_of(path).zip(path.last());
        let warning = |(place, key)| format!("{place}: `{key}` has no effect, since {reason}");
        warnings.extend(found.map(warning));
    };
    let mut warn_if = |is_unused: bool, key: &str, reason: &str| {
        is_unused.then(|| warn_of(&[key], reason));
    };
    let (is_stress, has_no_path) = (command == Stress, flags.paths.is_empty());
    warn_if(
        command == Verify && has_no_path && are_packages,
        "input_dir",
        "verify takes the packages it is given",
    );
    warn_if(is_stress && !are_packages, "output_dir", "stress saves beside the tests");
    let has_own_answers = are_packages && matches!(command, Verify | Stress);
    warn_if(has_own_answers, "expected_dir", "a package has its own answers");
    let infers_limit = problems().any(|problem| problem.timing.origin == LimitOrigin::Inferred);
    warn_if(is_stress && !infers_limit, "ignore", "stress makes its own cases");
    warn_if(is_stress && flags.reports.is_empty(), "reports", "stress needs --report for one");
    warn_if(is_stress, "require_expected", "stress has no expected files");
    warn_if(command != Grade, "hide", "only grade writes feedback");
    warn_if(command != Grade && command != Command::List, "decision", "only grade gives marks");
    warn_if(is_relaxed_in_vain, "relaxed", "no problem here is built in");
    warn_if(are_packages, "rule", "a package is one problem");
    let is_class = command == Grade && !are_packages && config.rules.named_extensions.is_empty();
    warn_if(is_class, "rule", "each folder of tests is one problem");

    let names: Vec<_> = problems().map(|problem| builtin::spell(&problem.name)).collect();
    let used: Vec<_> =
        names.iter().filter_map(|name| Settings::for_name(config, name).table).collect();
    let (used, unused): (Vec<_>, Vec<_>) =
        config.problems.iter().partition(|table| used.iter().any(|other| other.name == table.name));
    let (keys, reason): (&[_], _) = match command {
        Verify if are_packages => {
            (&["command", "source", "solver"], "verify judges the package's solutions")
        }
        Verify => (&["command"], "verify judges the sources that it finds"),
        Grade => (&["command", "source", "solver"], "grade judges the students' solutions"),
        Stress => (&["group"], "stress scores no groups"),
        Command::Run | Command::List | Command::Gen | Command::Add | Command::Harden => (&[], ""),
    };
    let solvers = sets.iter().flat_map(|set| &set.solvers).flatten();
    let mut programs = solvers.filter_map(|solver| solver.program());
    let builds_nothing = !programs.any(|program| is_source(program, &config.languages));
    for table in used {
        keys.iter().for_each(|key| warn_of(&["problem", &table.key, key], reason));
        if are_packages || command == Stress {
            warn_of(
                &["problem", &table.key, "case"],
                if are_packages {
                    "a package has its own cases"
                } else {
                    "stress makes its own cases"
                },
            );
        }
        if builds_nothing && command != Command::List {
            warn_of(&["problem", &table.key, "compile_flags"], NO_SOURCE);
            warn_of(&["problem", &table.key, "sanitize"], NO_SOURCE);
        }
    }
    // In a plain folder, the rules choose the tables, and `rules.rs` checks the others.
    if are_packages || command == Grade {
        for table in unused.iter().filter(|table| table.name != ProblemName::Custom) {
            let (place, name) = (config.document.place(table.span.clone()), &table.key);
            let help = near_miss(name, names.iter().copied());
            let cause = "is not used, as no problem has that name";
            warnings.push(format!("{place}: [problem.{name}] {cause}: {help}"));
        }
    }
    let lacks_table = config.chosen_problem.iter().any(|name| config.table_of(name).is_none());
    let idle_flags = [
        (is_relaxed_in_vain && flags.relaxed, "--relaxed", "no problem here is built in"),
        (are_packages && command != Grade && lacks_table, "-p", "a package is its own problem"),
        (builds_nothing && flags.settings.compile_flags.is_some(), "--compile-flags", NO_SOURCE),
        (builds_nothing && flags.settings.sanitize, "--sanitize", NO_SOURCE),
    ];
    for (_, flag, reason) in idle_flags.iter().filter(|(is_idle, ..)| *is_idle) {
        warnings.push(format!("{flag} has no effect, since {reason}"));
    }
    if !are_packages && sets.iter().any(|set| has_unchecked_answers(set)) {
        let advice = "--checker tokens compares the file that it writes with the answer";
        warnings.push(format!("the interactor alone decides, whatever the answers are: {advice}"));
    }
    warnings.extend(problems().find_map(|problem| checker::warning(&problem.checker)));
    warnings
}

/// A testlib interactor often only writes down the replies, and leaves it to a checker to judge them.
fn has_unchecked_answers(set: &ProblemSet) -> bool {
    let lacks_checker = |problem: &Problem| {
        problem.checker == Checker::Interactor
            && problem.judges().all(|judge| judge.protocol == Protocol::Testlib)
    };
    set.problems.iter().enumerate().filter(|(_, problem)| lacks_checker(problem)).any(
        |(at, problem)| {
            problem.reference.is_some()
                || set.cases.iter().any(|case| case.problem == at && case.answer.is_some())
        },
    )
}
