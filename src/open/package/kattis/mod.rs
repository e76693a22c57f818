//! Kattis's formats: legacy, with DOMjudge's dialect of it; 2023-07-draft; and 2025-09.

mod data;
mod metadata;
mod programs;
mod scoring;
mod submissions;

use self::metadata::Metadata;
use self::programs::Helpers;
use super::{Package, Tree};
use crate::error::Result;

pub fn read(tree: &Tree<'_>) -> Result<Package> {
    let metadata = Metadata::read(tree)?;
    let mut package = Package::new(tree, format!("Kattis {}", metadata.version));
    package.timing = metadata.timing;
    package.harness = programs::harness(tree, &metadata)?;
    let helpers = Helpers::read(tree, &metadata, &mut package)?;
    data::read(tree, &metadata, &helpers, &mut package)?;
    package.jury = submissions::read(tree, &metadata, &package)?;
    package.warnings.extend(submissions::idle_globs(tree, &package)?);
    if helpers.input_validators.is_empty() {
        package.warnings.push("there is no input validator".to_owned());
    }
    Ok(package)
}
