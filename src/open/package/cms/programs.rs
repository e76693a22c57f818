//! A task's checker or manager, its graders and stubs, and its solutions.

use std::path::{Path, PathBuf};

use super::metadata::Metadata;
use crate::config::values::file_name;
use crate::error::Result;
use crate::fs;
use crate::model::{
    Channel, Checker, Communication, Comparison, Helper, Kind, Method, Program, Protocol, Solver,
};
use crate::open::package::contents::Package;
use crate::open::package::jury::{self, ANY_VERDICT, Rule};
use crate::open::package::tree::Tree;
use crate::text::show;

pub fn read_judges(tree: &Tree<'_>, metadata: &Metadata, package: &mut Package) -> Result<()> {
    if let Some(controller) = tree.named(&["check/controller"])?.first() {
        return Err(tree.error(controller, "caserun does not support tasks with a controller"));
    }
    let problem = &mut package.problem;
    let Some(manager) = helper(tree, &["check/manager", "cor/manager"])? else {
        let checker = helper(tree, &["check/checker", "cor/correttore"])?;
        let plain = Checker::Comparison(Comparison::Cms);
        problem.checker = checker.map_or(plain, |checker| Checker::Program(checker.into()));
        return Ok(());
    };
    let has_stub = !tree.named(&["sol/stub"])?.is_empty();
    let channel = match metadata.yaml.get("user_io") {
        None if has_stub && !metadata.is_original => Channel::Arguments,
        None => Channel::Streams,
        Some(key) if key.text()? == "fifo_io" => Channel::Arguments,
        Some(key) if key.text()? == "std_io" => Channel::Streams,
        Some(key) => return Err(key.error("it must be fifo_io or std_io")),
    };
    let processes = metadata.yaml.read("num_processes", |key| key.processes())?.unwrap_or(1);
    problem.kind = Kind::Communication(Communication { manager, processes, channel }.into());
    (problem.checker, problem.needs_answer) = (Checker::Interactor, false);
    Ok(())
}

fn helper(tree: &Tree<'_>, paths: &[&str]) -> Result<Option<Helper>> {
    let program = match (tree.source_named(paths)?, tree.named(paths)?.first()) {
        // A script that can start itself may be in any language.
        (Some(source), Some(file)) if file.extension().is_some() => source,
        (_, Some(binary)) => Program { build: <_>::default(), ..tree.program(binary)? },
        (_, None) => return Ok(None),
    };
    Ok(Some(Helper::new(Protocol::Cms, program)))
}

pub fn read_solutions(tree: &Tree<'_>, metadata: &Metadata, package: &mut Package) -> Result<()> {
    let has_manager = package.problem.partner().is_some();
    let driver = if has_manager { "stub" } else { "grader" };
    let files = tree.entries("sol")?.into_iter();
    let (graders, others): (Vec<_>, Vec<_>) = files.partition(|file| fs::stem_of(file) == driver);
    let (headers, solutions): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|file| fs::has_extension(file, "h hpp"));
    let harness = &mut package.harness;
    for grader in &graders {
        let Some(language) = tree.context.languages.of_file(grader) else { continue };
        for file in [grader].into_iter().chain(&headers) {
            harness.include(language, tree.path(file)?);
        }
    }
    harness.are_graders = !harness.files.is_empty();
    harness.c_flags.push("-DEVAL".to_owned());
    let name = metadata.either(["name", "nome_breve"]);
    let stem = name.map(|key| file_name(key.text()?).map_err(|rule| key.error(rule)));
    harness.solution_stem = stem.transpose()?.flatten();

    // The layout says only which solution is the official one.
    let is_official =
        |name: &str| ["solution", "soluzione", "sol"].contains(&&*fs::stem_of(name.as_ref()));
    for file in solutions.iter().filter(|file| is_solution(file)) {
        let name = fs::name_of(file).into_owned();
        let rule = Rule::new(if is_official(&name) { &[] } else { &ANY_VERDICT }, &[]);
        let solver = jury::solver(name, tree.script(file)?, &[rule], &[]);
        package.jury.push(package.harness.fit(solver, tree.context)?);
    }
    let has_check = |file: &&PathBuf| {
        is_solution(file)
            && tree.text(file).is_ok_and(|text| text.unwrap_or_default().contains("@check-"))
    };
    let checked =
        Vec::from_iter(solutions.iter().filter(has_check).map(|file| fs::with_slashes(file)));
    if !checked.is_empty() {
        let names = show::some_of(&checked);
        package.warnings.push(format!("caserun does not read the @check claims of {names}"));
    }
    if !has_manager {
        let official = package.jury.iter().filter(|solver| is_official(&solver.name));
        package.set_main_solution(jury::quickest(official, tree.context));
    }
    if package.is_output_only && package.jury.is_empty() {
        package.jury.push(Solver::new("output", Method::ReadyOutput).with_folder());
        package.cases.iter_mut().for_each(|case| case.extra.ready_output = case.answer.clone());
    }
    Ok(())
}

fn is_solution(file: &Path) -> bool {
    let stem = fs::stem_of(file);
    let is_other = stem.starts_with("template") || stem.ends_with("lib") || stem == "grader";
    file.extension().is_some() && !fs::has_extension(file, "md txt o class") && !is_other
}
