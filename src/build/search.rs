//! The files in and below some folders that a program could read, where nothing tells which it does.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::language::is_dependency_list;
use crate::fs::{self, Digest, Stamp};
use crate::store::is_marked;

/// Beyond these, a search would cost more than doing the work again.
const MOST_ENTRIES: usize = 20_000;
const MOST_FILES: usize = 2000;

pub struct Search {
    pub roots: Vec<PathBuf>,
    pub wanted: Wanted,
    /// Files and folders to pass over, resolved, such as the reports that caserun itself writes.
    pub excluded: Vec<PathBuf>,
}

pub enum Wanted {
    All,
    Extensions(Vec<String>),
    /// The files of these names, in the folders of these names.
    Names(HashSet<OsString>),
}

#[derive(Default)]
pub struct Found {
    pub files: Vec<PathBuf>,
    /// Digest of their paths below their roots. `None` if there was too much to look at.
    pub names: Option<Digest>,
    /// The folders that were looked into. The names can change only if one of these stamps does.
    pub folders: Vec<(PathBuf, Option<Stamp>)>,
}

impl Search {
    pub fn run(&self) -> Found {
        let (mut found, mut names, mut entries) = (Found::default(), Digest::default(), 0);
        for (position, root) in self.roots.iter().enumerate() {
            let mut below = Vec::new();
            for start in self.starts(root, &mut found) {
                let mut walk = WalkDir::new(&start).follow_links(true).into_iter();
                while let Some(entry) = walk.next() {
                    entries += 1;
                    if entries > MOST_ENTRIES || found.files.len() + below.len() > MOST_FILES {
                        return Found::default();
                    }
                    let Ok(entry) = entry else { continue };
                    match (entry.file_type().is_dir(), entry.path() == root || self.wants(&entry)) {
                        (true, true) => {
                            found.folders.push((entry.path().to_owned(), Stamp::of(entry.path())))
                        }
                        (true, false) => walk.skip_current_dir(),
                        (false, true) => {
                            below.extend(entry.path().strip_prefix(root).map(Path::to_owned))
                        }
                        (false, false) => {}
                    }
                }
            }
            crate::text::sort::by(&mut below, Ord::cmp);
            let paths = Vec::from_iter(below.iter().map(|path| fs::with_slashes(path)));
            names = names.then(Digest::of_value(&(position, paths)));
            found.files.extend(below.iter().map(|path| root.join(path)));
        }
        Found { names: Some(names), ..found }
    }

    /// The paths to walk from. In a large folder, asking for a few names is quicker than reading them all.
    fn starts(&self, root: &Path, found: &mut Found) -> Vec<PathBuf> {
        match &self.wanted {
            Wanted::Names(names) if fs::is_large_folder(root) => {
                found.folders.push((root.to_owned(), Stamp::of(root)));
                let plain = names.iter().filter(|name| Path::new(name).file_name() == Some(name));
                plain.map(|name| root.join(name)).filter(|path| path.exists()).collect()
            }
            _ => vec![root.to_owned()],
        }
    }

    fn wants(&self, entry: &DirEntry) -> bool {
        let (path, is_folder) = (entry.path(), entry.file_type().is_dir());
        let has_extension = |known: &String| {
            path.extension().is_some_and(|found| found.eq_ignore_ascii_case(known))
        };
        let fits = match &self.wanted {
            Wanted::Names(names) => names.contains(entry.file_name()),
            _ if is_clutter(entry) => false,
            Wanted::All => true,
            Wanted::Extensions(extensions) => is_folder || extensions.iter().any(has_extension),
        };
        fits && !self.is_excluded(path) && !(is_folder && is_marked(path))
    }

    fn is_excluded(&self, path: &Path) -> bool {
        let is_same =
            |other: &PathBuf| other.file_name() == path.file_name() && *other == fs::resolve(path);
        self.excluded.iter().any(is_same)
    }
}

fn is_clutter(entry: &DirEntry) -> bool {
    entry.is_hidden()
        || entry.file_name() == "__pycache__"
        || (entry.file_type().is_file() && is_dependency_list(entry.path()))
}

/// The visible files in and below `folder`, from there, in order, up to a limit that no solution reaches.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let is_output_folder = |entry: &DirEntry| entry.file_type().is_dir() && is_marked(entry.path());
    let is_wanted =
        |entry: &DirEntry| entry.depth() == 0 || !(is_clutter(entry) || is_output_folder(entry));
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let files =
        entries.filter_entry(is_wanted).flatten().filter(|entry| entry.file_type().is_file());
    files.take(MOST_ENTRIES).map(|file| file.relative_path().to_owned()).collect()
}
