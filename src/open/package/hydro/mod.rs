//! Hydro's problems: a folder of tests with a `config.yaml`, alone or as the `testdata` of an export.

mod cases;
mod config;

use std::path::Path;
use std::time::Duration;

pub use self::config::{FILES, TESTS, is_config};
use self::config::{Reader, memory, time};
use super::contents::Package;
use super::tree::Tree;
use crate::error::Result;
use crate::fs;
use crate::model::Limits;
use crate::open::yaml::Yaml;

pub fn read(tree: &Tree<'_>) -> Result<Package> {
    let folder = Path::new(if tree.is_folder(TESTS) { TESTS } else { "" });
    let name = if tree.existing(folder.join(FILES[1]))?.is_some() { FILES[1] } else { FILES[0] };
    let reader = Reader { tree, folder, config: tree.yaml(folder.join(name))? };
    let config = &reader.config;
    if let Some(ini) = tree.existing(folder.join("config.ini"))?.filter(|_| config.is_nothing()) {
        return Err(tree.error(ini, "caserun reads only Hydro's config.yaml"));
    }
    if let Some(key) = config.get("multi_pass") {
        return Err(key.unsupported("several passes in this format"));
    }
    let mut package = Package::new(tree.root, "Hydro");
    let time = config.read("time", time)?.unwrap_or(Duration::from_secs(1));
    let memory = config.read("memory", memory)?.unwrap_or(256 << 20);
    package.problem.limits = Limits { time, memory, output: 256 << 20 };
    reader.read_kind(&mut package)?;
    for key in config.get("user_extra_files").map_or(&[][..], Yaml::items) {
        let file = reader.file(key)?;
        if !fs::has_extension(&file, "h hpp") {
            return Err(key.unsupported(&format!("{} among a solution's files", key.text()?)));
        }
        ["c", "cpp"].iter().for_each(|language| package.harness.include(language, file.clone()));
    }
    if let Some(key) =
        ["time_limit_rate", "memory_limit_rate"].iter().find_map(|key| config.get(key))
    {
        package.doubts.push(
            key.error("it is not applied, so every language has the same limits").to_string(),
        );
    }
    reader.read_cases(&mut package)?;
    Ok(package)
}
