//! What the paths of `verify` and `gen` stand for.

use std::path::{Path, PathBuf};

use super::contest::{self, Archive};
use super::{archive, package, paths};
use crate::config::Config;
use crate::error::{Context, Result};
use crate::fs;
use crate::model::Command;

/// The packages that `paths` are, hold or lie in, and for `verify` the other problems that they hold.
pub fn packages_and_archives(
    paths: Vec<PathBuf>,
    config: &Config,
) -> Result<(Vec<PathBuf>, Vec<Archive>)> {
    let (mut packages, mut archives) = (Vec::new(), Vec::new());
    let output = paths::output_folder(config, &paths);
    for path in &paths {
        path.metadata().or_cannot("read", path)?;
        let folder = archive::as_folder(path, config.build_context())?;
        let mut found = package::find(&folder);
        let is_in_package = found.iter().any(|root| fs::relative_to(root, &folder).is_some());
        let may_be_archive =
            config.flags.command == Command::Verify && folder.is_dir() && !is_in_package;
        let problems = match may_be_archive {
            true => contest::find_archive(&folder, &found, config, &output),
            false => Archive::default(),
        };
        if !problems.is_empty() {
            // Among solutions, a zip may be one of tests.
            let is_package = |zip: &Path| {
                archive::as_folder(zip, config.build_context())
                    .is_ok_and(|folder| package::is_package(&folder))
            };
            found.retain(|root| !archive::is_zip(root) || is_package(root));
            archives.push(problems);
        } else if found.is_empty() {
            return Err(package::none_in(path).with_lines(problems.notes()));
        }
        packages.extend(found);
    }
    Ok((packages, archives))
}
