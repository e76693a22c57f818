//! What a program consists of, so that a result is never credited to another version of it.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::SystemTime;

use walkdir::WalkDir;

use super::search::{Found, Search, Wanted};
use crate::fs::{Blob, Digest, Stamp, folder_of, with_slashes};
use crate::model::Terms;

/// A larger file, which is nearly always an installed runtime, goes by its size and time.
const LARGEST_READ: u64 = 32 << 20;
/// A larger file is read only once, since a whole class may share one interpreter.
const LARGEST_READ_AGAIN: u64 = 256 << 10;

#[derive(Clone, Default)]
pub struct Fingerprint {
    digest: Digest,
    /// If the program may depend on more than is covered: a value that no other fingerprint has.
    nonce: Option<Digest>,
    files: Vec<Arc<Part>>,
    /// Each with what it last found, so that a new file is noticed too.
    searches: Vec<Arc<(Search, Mutex<Found>)>>,
}

struct Part {
    path: PathBuf,
    content: Option<Digest>,
    /// Of when it was last seen to have that content.
    stamp: Mutex<Option<Stamp>>,
}

impl Fingerprint {
    /// `settings` stands for all that is not in a file.
    pub fn take(settings: Digest, mut paths: Vec<PathBuf>) -> Self {
        let mut seen = HashSet::new();
        paths.retain(|path| seen.insert(path.clone()));
        let part = |path: PathBuf| {
            let stamp = Stamp::of(&path);
            Arc::new(Part { content: content(&path, stamp), stamp: Mutex::new(stamp), path })
        };
        let files: Vec<_> = paths.into_iter().map(part).collect();
        let contents = files.iter().map(|part| part.content.unwrap_or_default());
        Self { digest: [settings].into_iter().chain(contents).collect(), files, ..Self::default() }
    }

    /// Of the names and the contents of all that `search` finds. If that is too much, it is incomplete.
    pub fn of_search(search: Search) -> Self {
        let mut found = search.run();
        let taken = match found.names {
            Some(names) => Self::take(names, std::mem::take(&mut found.files)),
            None => Self::default().incomplete(),
        };
        Self { searches: vec![Arc::new((search, found.into()))], ..taken }
    }

    /// Of the names and the contents of all that is in and below `folder`.
    pub fn of_folder(folder: &Path) -> Self {
        let entries =
            WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().flatten();
        let (names, paths): (Vec<_>, Vec<_>) =
            entries.map(|entry| (with_slashes(entry.relative_path()), entry.into_path())).unzip();
        let files = paths.into_iter().filter(|path| path.is_file());
        Self::take(Digest::of_value(&names), files.collect())
    }

    /// Of all that a case states, and of the files that it brings.
    pub fn of_terms(terms: &Terms) -> Self {
        let stated = Self::take(Digest::of_value(terms), Vec::new());
        terms.originals().map(|path| Self::of_folder(path)).fold(stated, Self::and)
    }

    /// Of the files among `paths`, and of all code in and below their folders and the folders among
    /// `paths`, apart from what is `excluded`.
    pub fn of_code(paths: Vec<PathBuf>, excluded: Vec<PathBuf>) -> Self {
        const CODE: &str =
            "h hpp hh hxx inc inl ipp tcc tpp c cc cpp a so o java jar class py js mjs cjs sh";
        let (mut roots, files): (Vec<_>, Vec<_>) =
            paths.into_iter().partition(|path| path.is_dir());
        roots.extend(files.iter().map(|file| folder_of(file).to_owned()));
        let wanted = Wanted::Extensions(CODE.split(' ').map(str::to_owned).collect());
        Self::take(Digest::default(), files).and(Self::of_search(Search {
            roots,
            wanted,
            excluded,
        }))
    }

    /// For a program that may depend on more than this covers. Nothing is reused for it.
    pub(super) fn incomplete(self) -> Self {
        Self { nonce: Some(Digest::of_value(&SystemTime::now())), ..self }
    }

    pub(super) fn and(self, other: Self) -> Self {
        let (files, searches) =
            ([self.files, other.files].concat(), [self.searches, other.searches].concat());
        Self {
            digest: self.digest.then(other.digest),
            nonce: self.nonce.or(other.nonce),
            files,
            searches,
        }
    }

    /// The same for two programs only if one's results hold for the other.
    pub fn digest(&self) -> Digest {
        self.nonce.map_or(self.digest, |nonce| self.digest.then(nonce))
    }

    /// The same for two programs unless they are known to differ.
    pub fn digest_of_known(&self) -> Digest {
        self.digest
    }

    /// A sentence on `program`, whose fingerprint this is, if it may read more than this covers.
    pub fn gap(&self, program: &str) -> Option<String> {
        self.nonce.map(|_| format!("{program} may read files that caserun does not know of"))
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|part| part.path.as_path())
    }

    pub fn covers(&self, file: &Path) -> bool {
        self.files().any(|part| part == file)
    }

    /// A file or a folder that is no longer what it was when the fingerprint was taken.
    pub fn changed_file(&self) -> Option<&Path> {
        let file = self.files.iter().find(|part| part.has_changed()).map(|part| &part.path);
        let search = || self.searches.iter().find(|search| finds_other_names(&search.0, &search.1));
        file.or_else(|| search()?.0.roots.first()).map(PathBuf::as_path)
    }
}

fn finds_other_names(search: &Search, found: &Mutex<Found>) -> bool {
    let mut found = found.lock().unwrap_or_else(PoisonError::into_inner);
    if found.folders.iter().all(|(folder, stamp)| Stamp::of(folder) == *stamp) {
        return false;
    }
    let now = search.run();
    let differs = now.names != found.names;
    if !differs {
        found.folders = now.folders;
    }
    differs
}

impl Part {
    fn has_changed(&self) -> bool {
        let now = Stamp::of(&self.path);
        let mut stamp = self.stamp.lock().unwrap_or_else(PoisonError::into_inner);
        if now != *stamp && content(&self.path, now) == self.content {
            *stamp = now;
        }
        now != *stamp
    }
}

/// A file that is too large, or that may be run but not read, goes by its metadata.
fn content(path: &Path, stamp: Option<Stamp>) -> Option<Digest> {
    static LARGE: LazyLock<Mutex<HashMap<PathBuf, (Stamp, Digest)>>> =
        LazyLock::new(Mutex::default);
    let large = || LARGE.lock().unwrap_or_else(PoisonError::into_inner);
    let stamp @ Stamp { size, modified, .. } = stamp?;
    if let Some(&(_, digest)) = large().get(path).filter(|(then, _)| *then == stamp) {
        return Some(digest);
    }
    let read = (size <= LARGEST_READ).then(|| Blob::File(path).open().and_then(Digest::of_stream));
    let digest = read.and_then(Result::ok).unwrap_or_else(|| Digest::of_value(&(size, modified)));
    if size > LARGEST_READ_AGAIN {
        large().insert(path.to_owned(), (stamp, digest));
    }
    Some(digest)
}
