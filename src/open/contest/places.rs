//! The folders in which a source's tests may be, and the names that tests there can have.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::index::{Index, Listings, Reach, SOURCE_FOLDERS};
use super::names::Names;
use crate::fs;
use crate::open::paths::{USUAL_FOLDERS, is_empty};

/// These hold tests too, but are not where a run looks first.
pub const RARER_FOLDERS: [&str; 6] = ["sample", "samples", "example", "examples", "in", "input"];

/// The folders of the problem that `source` is for: its own, and those above a folder such as `src`. The
/// working directory is the empty path.
pub fn homes_of(source: &Path) -> Vec<PathBuf> {
    let own = if source.is_dir() { source } else { source.parent().unwrap_or(Path::new("")) };
    let mut homes = vec![own.to_owned()];
    let is_for_sources =
        |folder: &Path| SOURCE_FOLDERS.contains(&&*fs::name_of(&fs::resolve(&folder.join("."))));
    while let Some(inner) = homes.last().filter(|inner| is_for_sources(inner) && homes.len() < 3) {
        let is_named = inner.file_name().is_some();
        homes.push(inner.parent().filter(|_| is_named).map_or(inner.join(".."), Path::to_owned));
    }
    homes
}

/// The folders such as `tests` in `home` that hold something.
pub fn usual_folders(home: &Path) -> impl Iterator<Item = PathBuf> {
    let folders = ["inputs"].into_iter().chain(USUAL_FOLDERS).map(|name| home.join(name));
    folders.filter(|folder| !is_empty(folder))
}

/// Whether both the sources and the folders in `folder` are programs of a Cargo project.
pub fn is_cargo_bin(folder: &Path) -> bool {
    folder.ends_with("src/bin")
}

/// `.` for the empty path.
pub fn as_folder(home: &Path) -> &Path {
    if home.as_os_str().is_empty() { Path::new(".") } else { home }
}

/// Whose names count in a folder of tests.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Owners {
    SourcesIn(PathBuf),
    /// The sources in the first folder, and the folders in the second that have a solution.
    AlsoFoldersIn(PathBuf, PathBuf),
}

/// Sorts each folder of tests once, however many sources it serves.
pub struct Indexes<'a> {
    pub listings: Listings<'a>,
    names: RefCell<FxHashMap<Owners, Rc<Names>>>,
    known: RefCell<FxHashMap<(PathBuf, Owners, Reach), Rc<Index>>>,
}

impl<'a> Indexes<'a> {
    pub fn new(listings: Listings<'a>) -> Self {
        Self { listings, names: RefCell::default(), known: RefCell::default() }
    }

    /// The index of `place` for a source with these `homes`. `None` if it has fewer than `fewest_names`.
    pub fn of(
        &self,
        place: &Path,
        reach: Reach,
        homes: &[PathBuf],
        fewest_names: usize,
    ) -> Option<Rc<Index>> {
        let is_at_home = homes.iter().any(|home| fs::relative_to(as_folder(home), place).is_some());
        let owners = match homes.last().filter(|_| !is_at_home) {
            Some(top) => Owners::AlsoFoldersIn(
                homes[0].clone(),
                fs::folder_of(&fs::resolve(as_folder(top))).to_owned(),
            ),
            None => Owners::SourcesIn(homes[0].clone()),
        };
        let names = self
            .names
            .borrow_mut()
            .entry(owners.clone())
            .or_insert_with(|| self.names_of(&owners).into())
            .clone();
        let may_hold_problems =
            reach == Reach::AllButProblems && !self.listings.of(place).folders.is_empty();
        if names.as_written.len() < fewest_names && !may_hold_problems {
            return None;
        }
        let mut known = self.known.borrow_mut();
        let index = known.entry((place.to_owned(), owners, reach));
        Some(
            index.or_insert_with(|| Index::new(place, reach, names, &self.listings).into()).clone(),
        )
    }

    fn names_of(&self, owners: &Owners) -> Names {
        let (Owners::SourcesIn(folder) | Owners::AlsoFoldersIn(folder, _)) = owners;
        let mut names = Names::default();
        let parent = match owners {
            Owners::AlsoFoldersIn(_, parent) => Some(parent),
            Owners::SourcesIn(folder) => Some(folder).filter(|folder| is_cargo_bin(folder)),
        };
        for folder in [folder].into_iter().chain(parent.filter(|parent| is_cargo_bin(parent))) {
            let listing = self.listings.of(folder);
            let mut sources = Vec::from_iter(&listing.sources);
            sources.sort_unstable();
            sources.into_iter().for_each(|source| names.add(&fs::stem_of(source.as_ref())));
        }
        if let Some(parent) = parent {
            for name in &self.listings.of(parent).folders {
                if self.listings.has_solution(&parent.join(name)) {
                    names.add(&name.to_string_lossy());
                }
            }
        }
        names
    }
}
