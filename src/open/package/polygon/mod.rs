//! Polygon's packages: full ones, and standard ones whose tests and answers must be made.

mod element;
mod programs;
mod testset;

use std::time::Duration;

use self::element::Element;
use super::contents::{NotRun, Package};
use super::tree::Tree;
use crate::config::values::file_name;
use crate::error::{Result, error};
use crate::model::{FileNames, Kind, Limits};
use crate::text::show;

const FILE: &str = "problem.xml";

pub fn read(tree: &Tree<'_>) -> Result<Package> {
    let text = tree.text(FILE)?.unwrap_or_default();
    let file = tree.root.join(FILE);
    let document = element::parse(&text).map_err(|rule| error!("{}: {rule}", show::path(&file)))?;
    let problem = Element::root(&document, &file);
    let judging = problem.required("judging")?;
    if judging.attribute("run-count").is_some_and(|count| count != "1") {
        return Err(judging
            .error("`run-count`: caserun does not support problems that run a solution twice"));
    }
    let mut package = Package::new(tree.root, "Polygon");
    let is_main = |testset: &Element<'_>| testset.attribute("name") == Some("tests");
    let (main, others): (Vec<_>, Vec<_>) = judging.all("testset").into_iter().partition(is_main);
    let tests = *main.first().ok_or_else(|| judging.error("it has no testset called `tests`"))?;
    let names = others.iter().filter_map(|other| other.attribute("name"));
    let reasons = names.map(|name| format!("the testset `{name}`: only `tests` is judged"));
    package.not_run.extend(reasons.map(NotRun::Other));

    let stream = |key: &str, standard: &str| {
        let name = judging.attribute(key).filter(|name| *name != standard).unwrap_or_default();
        file_name(name).map_err(|rule| judging.error(&format!("`{key}`: {rule}")))
    };
    let time = Duration::from_millis(tests.required("time-limit")?.number(1..1_000_000_000)?);
    let memory = tests.required("memory-limit")?.number(1..1 << 50)?;
    package.problem.limits = Limits { time, memory, output: 256 << 20 };
    let input = stream("input-file", "stdin")?;
    let files = FileNames { input, output: stream("output-file", "stdout")? };
    package.problem.kind = Kind::Batch(files);
    programs::read(tree, problem, &mut package)?;
    package.cases = testset::cases(tree, problem, tests, &package)?;
    programs::read_solutions(tree, problem.required("assets")?, &mut package)?;
    package.self_tests = testset::self_tests(tree, problem, &package.problem.validators)?;
    Ok(package)
}

pub fn is_damaged(text: &str) -> bool {
    element::parse(text).is_err() && !text.contains("<!DOCTYPE")
}
