//! The checker, the interactor, the validators and the solutions.

use std::path::Path;

use super::element::Element;
use crate::build::is_installed;
use crate::error::Result;
use crate::fs;
use crate::model::Verdict::*;
use crate::model::{Checker, Helper, Kind, Program, Protocol, Validator};
use crate::open::package::contents::{NotRun, Package, PackageCase};
use crate::open::package::harness::Included;
use crate::open::package::jury::{self, ANY_VERDICT, Rule};
use crate::open::package::tree::Tree;

/// Gives the problem the programs that help to judge it.
pub fn read(tree: &Tree<'_>, problem: Element<'_>, package: &mut Package) -> Result<()> {
    let assets = problem.required("assets")?;
    if let Some(scorer) = assets.first("scorer") {
        return Err(scorer.error("caserun does not support scorers"));
    }
    let helper = |owner: Element<'_>| {
        tool(tree, owner.required("source")?).map(|program| Helper::new(Protocol::Testlib, program))
    };
    let interactor = assets.first("interactor").map(helper).transpose()?;
    package.problem.checker = match assets.first("checker") {
        None if interactor.is_some() => Checker::Interactor,
        _ => Checker::Program(helper(assets.required("checker")?)?.into()),
    };
    if let Some(interactor) = interactor {
        package.problem.needs_answer = false;
        if package.problem.files().input.is_some() || package.problem.files().output.is_some() {
            let rule = "an interactive solution uses no files for its input and output";
            return Err(assets.error(rule));
        }
        package.problem.kind = Kind::Interactive(interactor.into());
    }
    for source in assets.all("validators/validator/source") {
        let program = tool(tree, source)?;
        package.problem.validators.push(Validator::new(program.name.clone(), program, &[0]));
    }
    read_graders(tree, problem, package)
}

fn program(tree: &Tree<'_>, source: Element<'_>) -> Result<Program> {
    let path = Path::new(source.required_attribute("path")?);
    let mut program = tree.program(path).map_err(|error| source.error(&error.to_string()))?;
    let kind = source.attribute("type").unwrap_or_default();
    let standards =
        [("++11", "11"), ("++14", "14"), ("++17", "17"), ("++20", "20"), ("++23", "2b")];
    let is_standard = tree.context.languages.is_standard("cpp");
    let standard = standards.iter().find(|(sign, _)| kind.contains(sign) && is_standard);
    program.build.flags.extend(standard.map(|(_, year)| format!("-std=gnu++{year}")));
    program.build.language = match kind {
        "python.2" | "python.pypy2" => Some("python2".to_owned()),
        _ => (kind.contains("pypy") && is_installed("pypy3")).then(|| "pypy".to_owned()),
    };
    Ok(program)
}

/// A program of the jury's that is no solution. It may include `testlib.h`.
pub fn tool(tree: &Tree<'_>, source: Element<'_>) -> Result<Program> {
    let mut program = program(tree, source)?;
    if matches!(tree.context.languages.of_file(program.name.as_ref()), Some("c" | "cpp")) {
        // On Windows, testlib would otherwise demand CRLF.
        program.build.flags.extend(["-Ifiles", "-DFOR_LINUX"].map(str::to_owned));
    }
    Ok(program)
}

fn read_graders(tree: &Tree<'_>, problem: Element<'_>, package: &mut Package) -> Result<()> {
    let is_for_solutions = |file: &Element<'_>| {
        file.all("assets/asset").iter().any(|asset| asset.attribute("name") == Some("solution"))
    };
    for resource in problem.all("files/resources/file").into_iter().filter(is_for_solutions) {
        let path = Path::new(resource.required_attribute("path")?);
        let types = resource.attribute("for-types").unwrap_or_default().split(';');
        for family in types.map(|pattern| {
            pattern.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default()
        }) {
            let language = Some(family.to_owned()).filter(|family| !family.is_empty());
            // A grader in Python imports the solution by this name.
            package.harness.solution_stem = Some("solution".to_owned());
            let name = path.file_name().unwrap_or_default().into();
            package.harness.files.push(Included { language, name, file: tree.path(path)? });
        }
    }
    Ok(())
}

/// The package must have its cases already.
pub fn read_solutions(tree: &Tree<'_>, assets: Element<'_>, package: &mut Package) -> Result<()> {
    for element in assets.all("solutions/solution") {
        let source = element.required("source")?;
        let path = Path::new(source.required_attribute("path")?);
        let name = fs::with_slashes(path.strip_prefix("solutions").unwrap_or(path));
        let tag = element.required_attribute("tag")?;
        let Some(mut rule) = rule_of(element)? else {
            package.not_run.push(NotRun::Other(format!("{name}: it is tagged {tag}")));
            continue;
        };
        let (mut rules, mut others) = (Vec::new(), Vec::from_iter(&package.cases));
        for extra in element.all("extra-tags/extra-tag") {
            let ("tests", Some(own)) =
                (extra.attribute("testset").unwrap_or("tests"), rule_of(extra)?)
            else {
                continue;
            };
            let group = extra.attribute("group");
            let is_meant = |case: &mut &PackageCase| group.is_none_or(|group| case.group == group);
            let name = group.map_or("the testset".to_owned(), |group| format!("group {group}"));
            rules.push(own.among(&name, others.extract_if(.., is_meant)));
        }
        if !rules.is_empty() {
            rules.push(
                Rule { permitted: rule.permitted.take(), ..Rule::default() }
                    .among("the other groups", others.into_iter()),
            );
        }
        rules.push(rule);
        let is_taken = package.jury.iter().any(|other| other.name == name);
        if name.split('/').any(|part| part == "..") || is_taken {
            return Err(source.error("`path`: each solution needs a plain path of its own"));
        }
        let solver = jury::solver(name, program(tree, source)?, &rules, &package.cases);
        let solution = package.harness.fit(solver, tree.context)?;
        if tag == "presentation-error" {
            let doubt = "which caserun does not tell from wrong-answer";
            package.warnings.push(format!("{} is tagged {tag}, {doubt}", solution.name));
        }
        if tag == "main" {
            if package.main_solution.is_some() {
                return Err(element.error("`tag`: there is a main solution already"));
            }
            package.main_solution = solution.program().cloned();
        }
        package.jury.insert(if tag == "main" { 0 } else { package.jury.len() }, solution);
    }
    Ok(())
}

/// What the `tag` of `element` claims. `None` if the solution is not to be run.
fn rule_of(element: Element<'_>) -> Result<Option<Rule>> {
    let only = |verdicts: &[_]| Rule::new(verdicts, verdicts);
    Ok(Some(match element.required_attribute("tag")? {
        "main" | "accepted" => only(&[]),
        "wrong-answer" | "presentation-error" => only(&[WrongAnswer, Partial]),
        "time-limit-exceeded" => only(&[TimeLimit]),
        "time-limit-exceeded-or-accepted" => Rule::new(&[TimeLimit], &[]),
        "time-limit-exceeded-or-memory-limit-exceeded" => only(&[TimeLimit, MemoryLimit]),
        "memory-limit-exceeded" => only(&[MemoryLimit]),
        "rejected" => only(&ANY_VERDICT[1..]),
        "failed" | "do-not-run" => return Ok(None),
        tag => return Err(element.error(&format!("`tag`: caserun does not know `{tag}`"))),
    }))
}
