//! The table of package formats, and how packages are found on disk.

use std::path::{Path, PathBuf};

use super::contents::Package;
use super::signs::{has_any, says_any, start_of};
use super::tree::Tree;
use super::unread::Unread;
use super::{cms, hydro, kattis, library_checker, polygon, tps};
use crate::build::BuildContext;
use crate::error::{Error, Result, bail, error};
use crate::fs;
use crate::open::archive;
use crate::open::read_from::ReadFrom;
use crate::text::{natural, show, sort};

struct Format {
    /// A folder with one of these files is meant as a package, even if it cannot be read as one.
    main_files: &'static [&'static str],
    /// The same, but other things have files of these names too.
    common_files: &'static [&'static str],
    fits: fn(&Path) -> bool,
    read: fn(&Tree<'_>) -> Result<Package>,
}

/// The first that fits a folder is its format.
const FORMATS: [Format; 6] = [
    Format {
        main_files: &["problem.yaml", "problem.yml", "domjudge-problem.ini"],
        common_files: &[],
        fits: |root| {
            has_any(root, &["problem.yaml", "domjudge-problem.ini"])
                && has_any(root, &["data", "generators/generators.yaml"])
        },
        read: kattis::read,
    },
    Format {
        main_files: &["problem.xml"],
        common_files: &[],
        fits: |root| {
            let Some(text) = start_of(&root.join("problem.xml")) else { return false };
            // Beside tests, a damaged file must not make the package a plain folder.
            text.contains("<judging") || (has_any(root, &["tests"]) && polygon::is_damaged(&text))
        },
        read: polygon::read,
    },
    Format {
        main_files: &[cms::FILE, cms::ORIGINAL],
        common_files: &[],
        fits: |root| {
            has_any(root, &[cms::FILE, cms::ORIGINAL]) && has_any(root, &["input", "gen", "sol"])
        },
        read: cms::read,
    },
    Format {
        main_files: &[],
        common_files: &[library_checker::FILE],
        fits: |root| {
            says_any(&root.join(library_checker::FILE), &["timelimit", "[[tests]]"])
                && has_any(root, &["gen", "sol"])
        },
        read: library_checker::read,
    },
    Format {
        main_files: &[],
        common_files: &[tps::FILE],
        fits: |root| has_any(root, &[tps::FILE]) && has_any(root, &["subtasks.json", "gen/data"]),
        read: tps::read,
    },
    Format {
        main_files: &[],
        common_files: &hydro::FILES,
        fits: |root| {
            let is_export =
                |root: &Path| has_any(root, &["problem.yaml"]) && root.join(hydro::TESTS).is_dir();
            let is_config = |name: &&str| {
                start_of(&root.join(name)).is_some_and(|text| hydro::is_config(&text))
            };
            let is_in_export = || root.ends_with(hydro::TESTS) && is_export(fs::folder_of(root));
            is_export(root)
                || (hydro::FILES.iter().any(is_config)
                    && !is_in_export()
                    && Unread::at(root).is_none())
        },
        read: hydro::read,
    },
];

const PARTS: &str = "a package has problem.yaml and data/, or problem.xml, task.yaml, info.toml, \
    problem.json or Hydro's config.yaml";

pub fn is_main_file(name: &str) -> bool {
    FORMATS.iter().any(|format| format.main_files.contains(&name))
}

/// Whether a folder with a file of this name is worth a closer look.
pub fn may_be_main_file(name: &str) -> bool {
    let is_common = FORMATS.iter().any(|format| format.common_files.contains(&name));
    is_common || is_main_file(name) || Unread::is_main_file(name)
}

pub fn is_package(folder: &Path) -> bool {
    FORMATS.iter().any(|format| (format.fits)(folder))
}

pub fn read(root: &Path, context: BuildContext<'_>, read_from: &ReadFrom) -> Result<Package> {
    let Some(format) = FORMATS.iter().find(|format| (format.fits)(root)) else {
        let none = || error!("{} is no problem package", show::path(root)).with_help(PARTS);
        return Err(Unread::at(root).map_or_else(none, |package| package.refusal()));
    };
    let mut package = (format.read)(&Tree::new(root, context, read_from))?;
    if package.cases.iter().any(|case| case.answer.is_none() && case.extra.reference.is_none()) {
        package.problem.reference = package.main_solution.clone();
    }
    if package.cases.is_empty() {
        bail!("the package {} has no cases", show::path(root));
    }
    Ok(package)
}

/// The package that `path` is or lies in.
pub fn root_of(path: &Path) -> Option<PathBuf> {
    let absolute = std::path::absolute(path).ok().filter(|path| path.exists())?;
    let mut written = path.ancestors().filter(|above| !above.as_os_str().is_empty());
    let found = written.find(|above| is_package(above));
    let found = found.filter(|above| fs::relative_to(above, path).is_some());
    let resolved = fs::resolve(&absolute);
    found.or_else(|| resolved.ancestors().find(|above| is_package(above))).map(Path::to_owned)
}

/// The packages that `folder` is, holds, or lies in.
pub fn find(folder: &Path) -> Vec<PathBuf> {
    // A deeper look would find a contest's old and unfinished problems too.
    let mut depths = [2, 4].into_iter().map(|depth| packages_in(folder, depth));
    depths.find(|roots| !roots.is_empty()).unwrap_or_else(|| Vec::from_iter(root_of(folder)))
}

pub fn none_in(path: &Path) -> Error {
    error!("{} is no problem package, and holds none", show::path(path)).with_help(PARTS)
}

fn packages_in(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let lacks_only_main_file =
        ["data/secret", "submissions"].iter().all(|part| folder.join(part).exists());
    let has_main_file = FORMATS.iter().any(|format| has_any(folder, format.main_files));
    if lacks_only_main_file || has_main_file || is_package(folder) || Unread::at(folder).is_some() {
        return vec![folder.to_owned()];
    }
    if depth == 0 {
        return Vec::new();
    }
    let mut inner: Vec<_> = fs::entries(folder).collect();
    inner.retain(|path| !fs::name_of(path).starts_with('.'));
    sort::by(&mut inner, |a, b| natural::compare(&a.to_string_lossy(), &b.to_string_lossy()));
    // A zip beside a folder of the same name is that folder's export.
    let is_zipped = |path: &PathBuf| archive::is_zip(path) && !path.with_extension("").is_dir();
    let found_in = |path: PathBuf| match path.is_dir() {
        true => packages_in(&path, depth - 1),
        false => Vec::from_iter(is_zipped(&path).then_some(path)),
    };
    inner.into_iter().flat_map(found_in).collect()
}
