//! A folder that may hold tests of a source, and the parts of it that can be taken.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::index::Index;
use super::places::RARER_FOLDERS;
use crate::config::Config;
use crate::fs;
use crate::open::folder::{Strays, is_layout_word};
use crate::open::paths::{self, Part};

/// A folder that holds tests of a source.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Place {
    pub folder: PathBuf,
    /// The files and folders in it that count, if not all.
    pub only: Option<Vec<PathBuf>>,
    pub strays: Strays,
}

/// A folder in which to look.
pub struct Candidate {
    pub folder: PathBuf,
    pub index: Option<Rc<Index>>,
    /// The numbers in the index of the source's name and of its folder's, as far as tests have them.
    pub own: Vec<usize>,
    /// Its tests count even if none is named after the source.
    pub is_main: bool,
    /// It is the source's own folder, which holds much that is no test.
    pub is_home: bool,
    pub strays: Strays,
}

impl Place {
    pub fn whole(folder: PathBuf) -> Self {
        Self { folder, only: None, strays: Strays::AreCases }
    }

    pub fn part(&self, config: &Config) -> Part {
        let mut part = paths::part(config, &self.folder, &self.folder);
        part.inputs.only.clone_from(&self.only);
        part.inputs.strays = self.strays;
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
        Place { folder: self.folder.clone(), only: None, strays: self.strays }
    }

    pub fn with_only(&self, entries: Vec<PathBuf>) -> Place {
        Place { folder: self.folder.clone(), only: Some(entries), strays: self.strays }
    }

    pub fn own_entries(&self) -> Vec<PathBuf> {
        self.index
            .iter()
            .flat_map(|index| self.own.iter().flat_map(|&own| index.entries_of(own)))
            .collect()
    }

    pub fn has_own(&self) -> bool {
        !self.own.is_empty()
    }

    /// The entries that are named after each of the other sources.
    pub fn others(&self) -> impl Iterator<Item = Vec<PathBuf>> {
        self.index.iter().flat_map(|index| {
            index
                .owners()
                .filter(|owner| !self.own.contains(owner))
                .map(|owner| index.entries_of(owner))
        })
    }

    pub fn problems(&self) -> impl Iterator<Item = Vec<PathBuf>> {
        self.index.iter().flat_map(|index| &index.problems).map(|folder| vec![folder.clone()])
    }

    /// Its own tests, and those that are named after no source.
    pub fn share(&self) -> Place {
        match self.index {
            Some(_) => self.with_only([self.own_entries(), self.unnamed()].concat()),
            None => self.whole(),
        }
    }

    /// What is named after no source. If the source's tests are elsewhere, that leaves out of its own folder a
    /// scratch file such as `input.txt`, and other problems' folders.
    pub fn unnamed(&self) -> Vec<PathBuf> {
        let are_elsewhere = self.is_home && (!self.is_main || self.strays == Strays::Ignored);
        let counts = |entry: &&PathBuf| match self.folder.join(entry).is_dir() {
            true => self.is_main && RARER_FOLDERS.contains(&&*fs::name_of(entry)),
            false => !is_layout_word(&fs::stem_of(entry)),
        };
        let common = self.index.iter().flat_map(|index| &index.common);
        common.filter(|entry| !are_elsewhere || counts(entry)).cloned().collect()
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
