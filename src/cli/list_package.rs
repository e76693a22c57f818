//! What `caserun list` has understood of a problem package.

use console::style;

use super::draw::{grid, listing};
use crate::engine::Plan;
use crate::fs::{self, Blob};
use crate::model::{
    Case, Checker, Comparison, Data, Generator, Helper, Kind, LimitOrigin, Problem, Verdict,
    Verdicts,
};
use crate::open::package::Package;
use crate::text::{Grid, show};

pub fn lines(package: &Package, plan: &Plan) -> Vec<String> {
    let mut cases = grid(&["case", "group", "input", "expected"]);
    plan.selected().for_each(|case| cases.push(describe(&case, plan.problem(&case))));
    let mut solutions = grid(&["solution", "may get"]);
    for solution in &package.jury {
        let permitted = package.cases.iter().map(|case| solution.claim_on(&case.path).permitted);
        let verdicts = permitted.fold(Verdicts::of(&[Verdict::Accepted]), Verdicts::or);
        solutions.push([solution.name.clone(), verdicts.joined(" ")]);
    }
    let not_run = package.not_run.iter().map(|part| format!("Not run: {}", part.text()));
    let blocks = [
        vec![format!("{}: a {} package", style(&package.name).bold(), package.format)],
        listing(facts(package)),
        listing(cases),
        listing(solutions).into_iter().chain(not_run).collect(),
    ];
    blocks.join(&String::new())
}

fn facts(package: &Package) -> Grid {
    let (problem, extra) = (&package.problem, package.extra_of(None));
    let time = match problem.timing.origin {
        LimitOrigin::Inferred => "inferred from the accepted solutions".to_owned(),
        LimitOrigin::Stated | LimitOrigin::User => show::duration(problem.limits.time),
    };
    let helper = |Helper { program, arguments, .. }: &Helper| {
        [std::slice::from_ref(&program.name), &arguments[..], &extra.checker_arguments]
            .concat()
            .join(" ")
    };
    let checker = match &problem.checker {
        Checker::Program(program) => Some(helper(program)),
        Checker::Comparison(how) => Some(comparison(how.with_rules(extra.token_rules))),
        Checker::OwnScore => Some("the solution's own score".to_owned()),
        Checker::Interactor => None,
    };
    let validators = problem.validator_names();
    let manager = match &problem.kind {
        Kind::Communication(how) => Some(format!(
            "{}, with {}",
            helper(&how.manager),
            match how.processes {
                1 => "1 process".to_owned(),
                count => format!("{count} processes"),
            }
        )),
        _ => None,
    };
    let facts = [
        (
            "hand in",
            package.is_output_only.then(|| "outputs, which --judge-outputs judges".to_owned()),
        ),
        ("time limit", Some(time)),
        ("memory limit", Some(show::size(problem.limits.memory))),
        ("output limit", Some(show::size(problem.limits.output))),
        ("input file", problem.files().input.clone()),
        ("output file", problem.files().output.clone()),
        ("interactor", problem.interactor().map(helper)),
        ("manager", manager),
        ("checker", checker),
        ("grader", problem.grader.as_ref().map(|grader| grader.name.clone())),
        ("passes", problem.passes.filter(|&passes| passes > 1).map(|passes| passes.to_string())),
        ("validators", (!validators.is_empty()).then(|| validators.join(", "))),
    ];
    let mut grid = Grid::default();
    for (name, value) in facts {
        value.inspect(|value| grid.push([name, &show::printable(value.as_bytes())]));
    }
    grid
}

fn comparison(comparison: Comparison) -> String {
    let (name, tolerances) = match comparison {
        Comparison::Kattis(how) => ("kattis", [how.tolerance.absolute, how.tolerance.relative]),
        Comparison::Tokens { tolerance } => ("tokens", [tolerance; 2]),
        Comparison::Lines => ("lines", [None; 2]),
        Comparison::Exact => ("exact", [None; 2]),
        Comparison::Cms => ("cms", [None; 2]),
        Comparison::Loose(rule) => (rule.name(), [None; 2]),
    };
    let stated = ["absolute", "relative"].iter().zip(tolerances);
    let phrases = stated.filter_map(|(kind, size)| Some(format!(", {kind} tolerance {:e}", size?)));
    name.to_owned() + &phrases.collect::<String>()
}

fn describe(case: &Case<'_>, problem: &Problem) -> [String; 4] {
    let groups = case.extra.grouping.as_ref().map(|grouping| grouping.names());
    let groups = groups.filter(|names| !names.is_empty());
    let input = match (case.input, case.input.call()) {
        (Data::Made(Generator::Missing(reason)), _) => format!("(cannot be made: {reason})"),
        (_, Some(call)) => format!("({})", call.words().join(" ")),
        (_, None) => "file".to_owned(),
    };
    let answer = match (case.answer.and_then(Blob::path), problem.reference_on(case.extra)) {
        (Some(answer), _) => fs::name_of(&answer).into_owned(),
        // A solution and its grader are built in a folder of the cache, whose name says nothing.
        (None, Some(reference)) if reference.name == "." => "(from the solution)".to_owned(),
        (None, Some(reference)) => format!("(from {})", reference.name),
        (None, None) => "(none)".to_owned(),
    };
    [case.name.to_owned(), groups.unwrap_or("-".to_owned()), input, answer]
        .map(|text: String| show::text(&text))
}
