//! What `caserun list` has understood of a problem package.

use console::style;

use crate::fs;
use crate::model::{CheckerSpec, Comparison, Helper, Program, Task};
use crate::open::package::{Package, PackageCase};
use crate::text::{Grid, show};

pub fn lines(package: &Package) -> Vec<String> {
    let mut cases = Grid::default();
    cases.push(["case", "group", "input", "expected"].map(|title| style(title).bold()));
    package.cases.iter().for_each(|case| cases.push(describe(case)));
    let mut solutions = Grid::default();
    solutions.push(["solution", "may get"].map(|title| style(title).bold()));
    for solution in &package.jury {
        let permitted =
            package.cases.iter().map(|case| solution.solver_on(case, package).claim.permitted);
        let permitted = permitted
            .fold(<_>::default(), crate::model::Verdicts::or)
            .with(crate::model::Verdict::Accepted);
        solutions.push([solution.solver.name.clone(), permitted.joined(" ")]);
    }

    let title = format!("{}: a {} package", style(&package.name).bold(), package.format);
    let counts = format!(
        "{}, {}",
        show::counted(package.cases.len(), "case"),
        show::counted(package.jury.len(), "solution")
    );
    let not_run = package.not_run.iter().map(|entry| format!("Not run: {entry}"));
    let blocks = [
        vec![title],
        facts(package).lines().collect(),
        cases.lines().collect(),
        solutions.lines().collect(),
        not_run.chain([counts]).collect(),
    ];
    blocks.join(&String::new())
}

fn facts(package: &Package) -> Grid {
    let task = package.typical_task();
    let Task { limits, setup, validators, interactor, .. } = &task;
    let time = if package.needs_time_limit() {
        "inferred from the accepted solutions".to_owned()
    } else {
        show::duration(limits.time)
    };
    let validators: Vec<_> =
        validators.iter().map(|validator| name_of(&validator.program)).collect();
    let facts = [
        ("time limit", Some(time)),
        ("memory limit", Some(show::size(limits.memory))),
        ("output limit", Some(show::size(limits.output))),
        ("input file", setup.input_file.clone()),
        ("output file", setup.output_file.clone()),
        ("interactor", interactor.as_ref().map(helper)),
        ("checker", checker(&task.checker)),
        ("passes", task.passes.filter(|&passes| passes > 1).map(|passes| passes.to_string())),
        ("validators", (!validators.is_empty()).then(|| validators.join(", "))),
    ];
    let mut table = Grid::default();
    facts
        .into_iter()
        .filter_map(|(name, value)| Some([name.to_owned(), value?]))
        .for_each(|line| table.push(line));
    table
}

fn name_of(program: &Program) -> String {
    show::printable(program.name.as_bytes()).into_owned()
}

fn helper(helper: &Helper) -> String {
    show::printable(
        format!("{} {}", helper.program.name, helper.arguments.join(" ")).trim_end().as_bytes(),
    )
    .into_owned()
}

fn checker(checker: &CheckerSpec) -> Option<String> {
    Some(match checker {
        CheckerSpec::Program(program) => helper(program),
        CheckerSpec::Comparison(Comparison::Kattis(rules)) => {
            let tolerances =
                [("absolute", rules.tolerance.absolute), ("relative", rules.tolerance.relative)];
            let phrases = tolerances
                .into_iter()
                .filter_map(|(kind, size)| Some(format!(", {kind} tolerance {:e}", size?)));
            format!("kattis{}", phrases.collect::<String>())
        }
        CheckerSpec::Comparison(Comparison::Cms) => "cms".to_owned(),
        CheckerSpec::Comparison(_) | CheckerSpec::OwnScore => "the config's".to_owned(),
        CheckerSpec::Interactor => return None,
    })
}

fn describe(case: &PackageCase) -> [String; 4] {
    let groups: Vec<_> = case
        .task
        .grouping
        .iter()
        .flat_map(|grouping| grouping.own())
        .map(|group| group.name.as_str())
        .collect();
    let input = case
        .task
        .generator
        .as_ref()
        .map(|own| format!("({} {})", own.program.name, own.arguments.join(" ")));
    let answer = match (&case.answer, &case.task.reference) {
        (Some(answer), _) => {
            show::path(answer.file_name().unwrap_or_default().as_ref()).into_owned()
        }
        (None, Some(reference)) => format!("(from {})", name_of(reference)),
        (None, None) => "(none)".to_owned(),
    };
    let group = if groups.is_empty() { "-".to_owned() } else { groups.join(", ") };
    [fs::with_slashes(&case.path), group, input.unwrap_or("file".to_owned()), answer]
        .map(|text| show::printable(text.as_bytes()).into_owned())
}
