//! Polygon's packages: full ones, and standard ones whose tests and answers must be made.

mod element;
mod programs;
mod testset;

use std::time::Duration;

use self::element::Element;
use super::{Package, Tree};
use crate::config::values::file_name;
use crate::error::{Error, Result};
use crate::model::{Limits, Setup, Task};
use crate::text::show;

const FILE: &str = "problem.xml";

pub fn read(tree: &Tree<'_>) -> Result<Package> {
    let text = tree.text(FILE)?.unwrap_or_default();
    let file = tree.root.join(FILE);
    let document = element::parse(&text)
        .map_err(|rule| Error::new(format!("{}: {rule}", show::path(&file))))?;
    let problem = Element::root(&document, &file);
    let judging = problem.required("judging")?;
    if judging.attribute("run-count").is_some_and(|count| count != "1") {
        return Err(judging
            .error("`run-count`: caserun does not support problems that run a solution twice"));
    }
    let mut package = Package::new(tree, "Polygon");
    let is_main = |testset: &Element<'_>| testset.attribute("name") == Some("tests");
    let (main, others): (Vec<_>, Vec<_>) = judging.all("testset").into_iter().partition(is_main);
    let tests = *main.first().ok_or_else(|| judging.error("it has no testset called `tests`"))?;
    let names = others.iter().filter_map(|other| other.attribute("name"));
    package
        .not_run
        .extend(names.map(|name| format!("the testset `{name}`: only `tests` is judged")));

    let stream = |key: &str, standard: &str| {
        let name = judging.attribute(key).filter(|name| *name != standard).unwrap_or_default();
        file_name(name).map_err(|rule| judging.error(&format!("`{key}`: {rule}")))
    };
    let default = tree.task();
    let task = Task {
        limits: Limits {
            time: Duration::from_millis(tests.required("time-limit")?.number(1..1_000_000_000)?),
            memory: tests.required("memory-limit")?.number(1..1 << 50)?,
            output: 256 << 20,
        },
        setup: Setup {
            input_file: stream("input-file", "stdin")?,
            output_file: stream("output-file", "stdout")?,
            ..Setup::default()
        },
        ..default
    };
    let task = programs::read(tree, problem, task, &mut package)?;
    package.cases = testset::cases(tree, problem, tests, &task)?;
    package.self_tests = testset::self_tests(tree, problem, &task)?;
    Ok(package)
}
