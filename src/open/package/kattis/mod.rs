//! Kattis's formats: legacy, with DOMjudge's dialect of it; 2023-07-draft; and 2025-09.

mod data;
mod metadata;
mod programs;
mod scoring;
mod submissions;

use self::metadata::Metadata;
use super::contents::{NotRun, Package};
use super::tree::Tree;
use crate::error::Result;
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
    data::read(tree, &metadata, &mut package)?;
    submissions::read(tree, &metadata, &mut package)?;
    package.warnings.extend(submissions::idle_globs(tree, &package)?);
    let is_validator = |part: &NotRun| matches!(part, NotRun::Validator(_));
    if package.problem.validators.is_empty() && !package.not_run.iter().any(is_validator) {
        package.warnings.push("there is no input validator".to_owned());
    }
    Ok(package)
}
