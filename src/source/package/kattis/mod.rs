//! Kattis's formats: legacy, with DOMjudge's dialect of it; 2023-07-draft; and 2025-09.

mod data;
mod problem;
mod programs;
mod scoring;
mod submissions;

use self::problem::Problem;
use self::programs::Helpers;
use super::{Package, Tree};
use crate::error::Result;

pub fn read(tree: &Tree<'_>) -> Result<Package> {
    let problem = Problem::read(tree)?;
    let mut package = Package::new(tree, format!("Kattis {}", problem.version));
    package.timing = problem.timing;
    package.harness = programs::harness(tree, &problem)?;
    let helpers = Helpers::read(tree, &problem, &mut package)?;
    data::read(tree, &problem, &helpers, &mut package)?;
    package.jury = submissions::read(tree, &problem, &package)?;
    package.warnings.extend(submissions::idle_globs(tree, &package)?);
    if helpers.input_validators.is_empty() {
        package.warnings.push("there is no input validator".to_owned());
    }
    Ok(package)
}
