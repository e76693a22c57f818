//! A folder that may hold tests of a source, and the parts of it that can be taken.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::index::Index;
use crate::config::Config;
use crate::fs;
use crate::open::paths::{self, Part};

/// A folder that holds tests of a source.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Place {
    pub folder: PathBuf,
    /// The files and folders in it that count, if not all.
    pub only: Option<Vec<PathBuf>>,
}

/// A folder in which to look.
pub struct Candidate {
    pub folder: PathBuf,
    pub index: Option<Rc<Index>>,
    /// The number of the source's own name in the index, if a test has that name.
    pub own: Option<usize>,
    /// Even the tests that are named after no source count.
    pub is_main: bool,
}

impl Place {
    pub fn part(&self, config: &Config) -> Part {
        let mut part = paths::part(config, &self.folder, &self.folder);
        part.inputs.only.clone_from(&self.only);
        if let Some((only, mirror)) = part.inputs.only.as_mut().zip(part.inputs.expected.as_deref())
        {
            let mirror =
                fs::relative_to(&self.folder, mirror).filter(|below| below.file_name().is_some());
            only.retain(|path| mirror.as_ref().is_none_or(|mirror| !path.starts_with(mirror)));
        }
        part
    }
}

impl Candidate {
    pub fn whole(&self) -> Place {
        Place { folder: self.folder.clone(), only: None }
    }

    pub fn with_only(&self, entries: Vec<PathBuf>) -> Place {
        Place { folder: self.folder.clone(), only: Some(entries) }
    }

    pub fn own_entries(&self) -> Vec<PathBuf> {
        self.index
            .as_ref()
            .zip(self.own)
            .map(|(index, own)| index.entries_of(own))
            .unwrap_or_default()
    }

    /// The entries that are named after each of the other sources.
    pub fn others(&self) -> impl Iterator<Item = Vec<PathBuf>> {
        self.index.iter().flat_map(|index| {
            index
                .owners()
                .filter(|&owner| Some(owner) != self.own)
                .map(|owner| index.entries_of(owner))
        })
    }

    pub fn problems(&self) -> impl Iterator<Item = Vec<PathBuf>> {
        self.index.iter().flat_map(|index| &index.problems).map(|folder| vec![folder.clone()])
    }

    /// Its own tests, and in a main folder those that are named after no source.
    pub fn share(&self) -> Place {
        match &self.index {
            Some(index) if self.is_main => {
                self.with_only([self.own_entries(), index.common.clone()].concat())
            }
            None if self.is_main => self.whole(),
            _ => self.with_only(self.own_entries()),
        }
    }

    pub fn without_problems(&self) -> Place {
        let Some(index) = self.index.as_ref().filter(|index| !index.problems.is_empty()) else {
            return self.whole();
        };
        let named = index.owners().flat_map(|owner| index.entries_of(owner));
        self.with_only(named.chain(index.common.iter().cloned()).collect())
    }
}

/// The path of an `entry` of `folder`, as the user would write it.
pub fn below(folder: &Path, entry: &Path) -> PathBuf {
    if folder == Path::new(".") { entry.to_owned() } else { folder.join(entry) }
}
