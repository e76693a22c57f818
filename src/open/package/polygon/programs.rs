//! The checker, the interactor, the validators and the solutions.

use std::path::Path;

use super::element::Element;
use crate::build::is_installed;
use crate::error::Result;
use crate::fs;
use crate::model::Verdict::*;
use crate::model::{CheckerSpec, Helper, Program, Protocol, Task, Validator};
use crate::open::package::harness::Included;
use crate::open::package::jury::{ANY_VERDICT, Rule};
use crate::open::package::{JurySolution, Package, Tree};

/// `task`, with the programs that help to judge it.
pub fn read(
    tree: &Tree<'_>,
    problem: Element<'_>,
    task: Task,
    package: &mut Package,
) -> Result<Task> {
    let assets = problem.required("assets")?;
    let helper = |owner: Element<'_>| {
        let program = tool(tree, owner.required("source")?)?;
        Ok(Helper {
            protocol: Protocol::Testlib,
            program,
            arguments: Vec::new(),
            time_limit: Helper::DEFAULT_TIME_LIMIT,
        })
    };
    let validator = |source| {
        Ok(Validator { program: tool(tree, source)?, arguments: Vec::new(), valid_codes: &[0] })
    };
    let interactor: Option<Result<_>> = assets.first("interactor").map(helper);
    let checker = match assets.first("checker") {
        None if interactor.is_some() => CheckerSpec::Interactor,
        _ => CheckerSpec::Program(helper(assets.required("checker")?)?),
    };
    read_graders(tree, problem, package)?;
    let reference = read_solutions(tree, assets, package)?;
    Ok(Task {
        validators: assets
            .all("validators/validator/source")
            .into_iter()
            .map(validator)
            .collect::<Result<_>>()?,
        interactor: interactor.transpose()?,
        checker,
        reference,
        ..task
    })
}

fn program(tree: &Tree<'_>, source: Element<'_>) -> Result<Program> {
    let mut program = tree
        .program(Path::new(source.required_attribute("path")?))
        .map_err(|error| source.error(&error.to_string()))?;
    let kind = source.attribute("type").unwrap_or_default();
    let standards =
        [("++11", "11"), ("++14", "14"), ("++17", "17"), ("++20", "20"), ("++23", "2b")];
    let standard = standards
        .iter()
        .find(|(sign, _)| kind.contains(sign) && tree.context.languages.is_standard("cpp"));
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
        program.build.flags.push("-Ifiles".to_owned());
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
            package.harness.files.push(Included {
                language: Some(family.to_owned()).filter(|family| !family.is_empty()),
                name: path.file_name().unwrap_or_default().into(),
                file: tree.path(path)?,
            });
        }
    }
    Ok(())
}

/// Gives the main solution, which makes the answers.
fn read_solutions(
    tree: &Tree<'_>,
    assets: Element<'_>,
    package: &mut Package,
) -> Result<Option<Program>> {
    let mut main = None;
    for element in assets.all("solutions/solution") {
        let source = element.required("source")?;
        let path = Path::new(source.required_attribute("path")?);
        let name = fs::with_slashes(path.strip_prefix("solutions").unwrap_or(path));
        let tag = element.required_attribute("tag")?;
        let only = |verdicts: &[_]| Rule::new(verdicts, verdicts);
        let rule = match tag {
            "main" | "accepted" => only(&[]),
            "wrong-answer" | "presentation-error" => only(&[WrongAnswer, Partial]),
            "time-limit-exceeded" => only(&[TimeLimit]),
            "time-limit-exceeded-or-accepted" => Rule::new(&[TimeLimit], &[]),
            "time-limit-exceeded-or-memory-limit-exceeded" => only(&[TimeLimit, MemoryLimit]),
            "memory-limit-exceeded" => only(&[MemoryLimit]),
            "rejected" => only(&ANY_VERDICT[1..]),
            "failed" | "do-not-run" => {
                package.not_run.push(format!("{name}: it is tagged {tag}"));
                continue;
            }
            _ => return Err(element.error(&format!("`tag`: caserun does not know `{tag}`"))),
        };
        if name.split('/').any(|part| part == "..")
            || package.jury.iter().any(|other| other.solver.name == name)
        {
            return Err(source.error("`path`: each solution needs a plain path of its own"));
        }
        let mut solution = JurySolution::new(name, program(tree, source)?, vec![rule]);
        solution.solver = package.harness.fit(solution.solver, tree.context)?;
        if tag == "main" {
            if main.is_some() {
                return Err(element.error("`tag`: there is a main solution already"));
            }
            main = solution.solver.program().cloned();
        }
        package.jury.insert(if tag == "main" { 0 } else { package.jury.len() }, solution);
    }
    Ok(main)
}
