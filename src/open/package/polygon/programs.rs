//! The checker, the interactor, the validators and the solutions.

use std::path::Path;

use super::element::Element;
use crate::build::is_installed;
use crate::error::Result;
use crate::fs;
use crate::model::Verdict::*;
use crate::model::{Checker, Helper, Kind, Program, Protocol, Validator};
use crate::open::package::contents::{NotRun, Package};
use crate::open::package::harness::Included;
use crate::open::package::jury::{self, ANY_VERDICT, Rule};
use crate::open::package::tree::Tree;

/// Gives the package its solutions, and its problem the programs that help to judge it.
pub fn read(tree: &Tree<'_>, problem: Element<'_>, package: &mut Package) -> Result<()> {
    let assets = problem.required("assets")?;
    let helper = |owner: Element<'_>| {
        tool(tree, owner.required("source")?).map(|program| Helper::new(Protocol::Testlib, program))
    };
    let interactor = assets.first("interactor").map(helper).transpose()?;
    package.problem.checker = match assets.first("checker") {
        None if interactor.is_some() => Checker::Interactor,
        _ => Checker::Program(helper(assets.required("checker")?)?),
    };
    if let Some(interactor) = interactor {
        if package.problem.files().input.is_some() || package.problem.files().output.is_some() {
            let rule = "an interactive solution uses no files for its input and output";
            return Err(assets.error(rule));
        }
        package.problem.kind = Kind::Interactive(interactor);
    }
    for source in assets.all("validators/validator/source") {
        let program = tool(tree, source)?;
        let name = program.name.clone();
        package.problem.validators.push(Validator { name, program, valid_codes: &[0] });
    }
    read_graders(tree, problem, package)?;
    read_solutions(tree, assets, package)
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
            let language = Some(family.to_owned()).filter(|family| !family.is_empty());
            let name = path.file_name().unwrap_or_default().into();
            package.harness.files.push(Included { language, name, file: tree.path(path)? });
        }
    }
    Ok(())
}

fn read_solutions(tree: &Tree<'_>, assets: Element<'_>, package: &mut Package) -> Result<()> {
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
                package.not_run.push(NotRun::Other(format!("{name}: it is tagged {tag}")));
                continue;
            }
            _ => return Err(element.error(&format!("`tag`: caserun does not know `{tag}`"))),
        };
        let is_taken = package.jury.iter().any(|other| other.name == name);
        if name.split('/').any(|part| part == "..") || is_taken {
            return Err(source.error("`path`: each solution needs a plain path of its own"));
        }
        let solver = jury::solver(name, program(tree, source)?, &[rule], &[]);
        let solution = package.harness.fit(solver, tree.context)?;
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
