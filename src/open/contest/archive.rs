//! An archive of solved problems: every folder with sources and tests, at any depth.

use std::path::{Path, PathBuf};

use super::finder::{Finder, Search};
use super::index::{Listing, is_helper_name, is_made_by_a_tool};
use super::places::as_folder;
use super::sorting::Sorter;
use crate::build::cargo::{Target, project_of};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::fs;
use crate::model::{Method, Program, Solver};
use crate::open::assignment::Assignment;
use crate::open::folder::is_passed_over;
use crate::open::package::{self, Unread};
use crate::text::{natural, show, sort};

#[derive(Default)]
pub struct Archive {
    pub root: PathBuf,
    pub assignments: Vec<Assignment>,
    /// The sources whose tests or config cannot be read, by their names.
    pub errors: Vec<(String, Error)>,
    /// The sources for which there is no test.
    pub untested: Vec<String>,
    /// The sources that seem only to serve a solution.
    pub helpers: Vec<String>,
    /// The sources that are judged on tests which are named after others.
    pub with_all_tests: Vec<String>,
}

impl Archive {
    pub fn is_empty(&self) -> bool {
        self.assignments.is_empty() && self.errors.is_empty()
    }

    /// A sentence on each kind of source that has no tests of its own.
    pub fn notes(&self) -> Vec<String> {
        let kinds = [
            (&self.untested, "Not judged, for want of tests"),
            (&self.helpers, "Not judged, as generators and other helpers"),
            (&self.with_all_tests, "Judged on all tests, since none is named after them"),
        ];
        let kinds = kinds.into_iter().filter(|(names, _)| !names.is_empty());
        kinds.map(|(names, kind)| format!("{kind}: {}", show::some_of(names))).collect()
    }
}

/// `packages` are verified as such, and are no part of it.
pub fn find_archive(root: &Path, packages: &[PathBuf], config: &Config, output: &Path) -> Archive {
    // Without `./` before them, paths read as the user would write them.
    let top = if root == Path::new(".") { Path::new("") } else { root };
    let mut sorter = Sorter::new(config, Finder::new(config, Search::Archive(top), output));
    let mut archive = Archive { root: root.to_owned(), ..Archive::default() };
    let mut waiting = vec![top.to_owned()];
    let mut linked = vec![fs::resolve(root)];
    while let Some(folder) = waiting.pop() {
        let listing = sorter.finder.indexes.listings.of(&folder);
        let name_of = |path: &Path| fs::with_slashes(path.strip_prefix(top).unwrap_or(path));
        let is_wanted = |path: &PathBuf| !config.ignore.matches(&name_of(path));
        let sources = Vec::from_iter(
            in_order(&folder, &listing.sources)
                .into_iter()
                .filter(is_wanted)
                .filter(|file| can_start(file)),
        );
        for source in &sources {
            let name = name_of(source);
            if let Err(error) = add(&mut sorter, &mut archive, source, &name, sources.len()) {
                archive.errors.push((name, error));
            }
        }
        let is_plain = |inner: &PathBuf| {
            let is_package = packages.iter().any(|root| root.ends_with(inner))
                || has_package(&sorter.finder.indexes.listings.of(inner), inner);
            !is_made_by_a_tool(inner) && !is_passed_over(&fs::name_of(inner)) && !is_package
        };
        // A link is listed as a file. One that leads to a folder is followed once.
        let mut leads_outside = |path: PathBuf| {
            let target = Some(path).filter(|path| path.is_dir()).map(|path| fs::resolve(&path));
            let is_apart = |target: &PathBuf| {
                !linked.iter().any(|known| target.starts_with(known) || known.starts_with(target))
            };
            target.filter(is_apart).map(|target| linked.push(target)).is_some()
        };
        let links = listing.files.iter().filter(|name| leads_outside(folder.join(name)));
        waiting.extend(
            in_order(&folder, &Vec::from_iter(links.chain(&listing.folders).cloned()))
                .into_iter()
                .rev()
                .filter(is_wanted)
                .filter(is_plain),
        );
    }
    Archive { assignments: sorter.assignments, ..archive }
}

fn in_order(folder: &Path, names: &[std::ffi::OsString]) -> Vec<PathBuf> {
    let mut paths = Vec::from_iter(names.iter().map(|name| folder.join(name)));
    sort::by(&mut paths, |a, b| natural::compare(&show::path(a), &show::path(b)));
    paths
}

fn has_package(listing: &Listing, folder: &Path) -> bool {
    listing.files.iter().any(|name| package::may_be_main_file(&name.to_string_lossy()))
        && (package::is_package(folder) || Unread::at(folder).is_some())
}

/// In a Cargo project, the other sources are modules and libraries.
fn can_start(source: &Path) -> bool {
    !fs::has_extension(source, "rs") || project_of(source).is_none() || Target::at(source).is_some()
}

/// `count` is the number of sources in its folder.
fn add(
    sorter: &mut Sorter<'_>,
    archive: &mut Archive,
    source: &Path,
    name: &str,
    count: usize,
) -> Result<()> {
    let found = sorter.look_for(source)?;
    let has_own_tests = found.tests.as_ref().is_some_and(|tests| tests.name.is_some());
    let config = sorter.config_of(&found);
    let is_source =
        |program: &Program| fs::resolve(&program.path_of(&program.name)) == fs::resolve(source);
    let layers =
        config.problems.iter().map(|table| &table.settings).chain([&config.flags.settings]);
    let mut configured = config.problems.iter().flat_map(|table| &table.solvers);
    let configured = configured.find(|solver| solver.program().is_some_and(is_source));
    let is_helper = layers.flat_map(|layer| layer.programs()).any(is_source)
        || (count > 1 && !has_own_tests && is_helper_name(source));
    let from_config = fs::relative_to(as_folder(config.document.folder()), source);
    if from_config.is_some_and(|name| config.ignore.matches(&fs::with_slashes(&name))) {
        return Ok(());
    }
    if !sorter.has_cases(&found) {
        archive.untested.push(name.to_owned());
    } else if is_helper && configured.is_none() {
        archive.helpers.push(name.to_owned());
    } else {
        let solver = solver_for(source, name, configured);
        let takes_others = found.tests.as_ref().is_some_and(|tests| tests.takes_others);
        archive.with_all_tests.extend(takes_others.then(|| name.to_owned()));
        sorter.add(solver, found)?;
    }
    Ok(())
}

/// A solver that the config names keeps its claim.
fn solver_for(source: &Path, name: &str, configured: Option<&Solver>) -> Solver {
    let method = Method::Program(Program::source(source.to_string_lossy()));
    let claim = configured.map(|solver| solver.claim.clone()).unwrap_or_default();
    Solver { claim, ..Solver::new(name, method).with_folder() }
}
