//! Kattis's formats: legacy, with DOMjudge's dialect of it; 2023-07-draft; and 2025-09.

mod answers;
mod data;
mod files;
mod generators;
mod metadata;
mod programs;
mod scoring;
mod submissions;

use std::path::PathBuf;

use self::files::{DataFiles, below_data};
use self::generators::Planned;
use self::metadata::Metadata;
use super::contents::{NotRun, Package};
use super::tree::Tree;
use crate::build::files_in;
use crate::error::Result;
use crate::fs;
use crate::model::Worth;

pub fn read(tree: &Tree<'_>) -> Result<Package> {
    let metadata = Metadata::read(tree)?;
    let mut package = Package::new(tree.root, format!("Kattis {}", metadata.version));

    package.harness = programs::harness(tree, &metadata)?;
    package.problem.limits = metadata.limits;
    package.problem.limits_stderr = !metadata.is_legacy;
    package.doubts = metadata.yaml.unknown_keys(metadata::KEYS);
    package.problem.timing = metadata.timing;
    package.problem.passes = Some(if metadata.kind.is_multi_pass { metadata.passes } else { 1 });
    package.problem.worth = Worth::PassFail;
    programs::read_validators(tree, &metadata, &mut package)?;
    package.problem.needs_answer = !metadata.kind.is_interactive && !metadata.kind.is_multi_pass;
    package.is_output_only = metadata.kind.is_output_only;

    let planned = planned(tree, &mut package)?;
    package.doubts.extend_from_slice(&planned.doubts);
    let settings = planned.settings.iter();
    package.made_settings =
        settings.map(|(path, own)| (below_data(path), own.text.clone())).collect();
    let files = DataFiles::new(tree, planned)?;
    data::read(tree, &files, &metadata, &mut package)?;
    submissions::read(tree, &files, &metadata, &mut package)?;
    answers::read(tree, &files.planned, &mut package)?;
    package.warnings.extend(submissions::idle_globs(tree, &package)?);
    let is_validator = |part: &NotRun| matches!(part, NotRun::Validator(_));
    if package.problem.validators.is_empty() && !package.not_run.iter().any(is_validator) {
        package.warnings.push("there is no input validator".to_owned());
    }
    Ok(package)
}

/// A package whose secret tests are stored can be judged even if its `generators.yaml` cannot be read.
fn planned(tree: &Tree<'_>, package: &mut Package) -> Result<Planned> {
    let is_input = |file: &PathBuf| fs::has_extension(file, "in");
    match generators::read(tree, &package.harness) {
        Err(error) if files_in(&tree.root.join("data/secret")).iter().any(is_input) => {
            let cause = error.in_one_line();
            package.doubts.push(format!("{cause}; so only the stored tests are judged"));
            package.may_lack_tests = true;
            Ok(Planned::default())
        }
        planned => planned,
    }
}
