//! Which solution makes the answer of each case that has none.

use std::collections::HashMap;
use std::path::Path;

use super::generators::{self, Planned};
use super::programs::program_at;
use crate::error::Result;
use crate::fs;
use crate::model::Program;
use crate::open::package::contents::Package;
use crate::open::package::tree::Tree;
use crate::text::show;

/// The package must have its cases and its jury already.
pub fn read(tree: &Tree<'_>, planned: &Planned, package: &mut Package) -> Result<()> {
    let mut solutions = HashMap::new();
    for path in planned.cases.values().filter_map(|case| case.solution.as_deref()) {
        if package.problem.needs_answer && !solutions.contains_key(path) {
            solutions.insert(path, solution_at(tree, path, package)?);
        }
    }
    let (mut unplanned, mut unanswered) = (Vec::new(), Vec::new());
    for case in &mut package.cases {
        let Some(plan) = planned.cases.get(&Path::new("data").join(&case.path)) else {
            unplanned.push(fs::with_slashes(&case.path));
            unanswered.extend(case.answer.is_none().then(|| fs::with_slashes(&case.path)));
            continue;
        };
        let solution = plan.solution.as_deref().and_then(|path| solutions.get(path)?.clone());
        if let Some(recipe) = &mut case.recipe {
            recipe.reference.clone_from(&solution);
        }
        case.extra.reference = solution.filter(|_| case.answer.is_none());
    }
    if !planned.cases.is_empty() && !unplanned.is_empty() {
        let names = show::some_of(&unplanned);
        package.warnings.push(format!("{} does not list {names}", generators::FILE));
    }
    if package.problem.needs_answer && !unanswered.is_empty() {
        let names = show::some_of(&unanswered);
        package.warnings.push(format!("there is no .ans file for {names}, so a solution makes it"));
    }
    Ok(())
}

/// As it is built for the jury, if it is one of the jury's.
fn solution_at(tree: &Tree<'_>, path: &str, package: &mut Package) -> Result<Option<Program>> {
    let name = path.strip_prefix("submissions/").unwrap_or_default().trim_end_matches('/');
    if let Some(solver) = package.jury.iter().find(|solver| solver.name == name) {
        return Ok(solver.program().cloned());
    }
    if tree.existing(path)?.is_none() {
        package
            .warnings
            .push(format!("{} names the solution {path}, which is missing", generators::FILE));
        return Ok(None);
    }
    package.harness.with_constants(program_at(tree, path.as_ref())?, tree.context).map(Some)
}
