//! The names in a very large folder. Asking the system for them takes longer than judging a problem does,
//! so they are kept in the cache for as long as the folder is unchanged.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use super::Cache;
use crate::error::Context;
use crate::fs::{self, Digest, Stamp};

/// In an entry of the cache. Each name is followed by a zero byte, and a folder's by a slash before that.
const FILE: &str = "names";
const FEWEST_WORTH_KEEPING: usize = 2000;

#[derive(Default)]
pub struct FolderNames {
    /// A link counts as a file, wherever it leads.
    pub files: Vec<OsString>,
    pub folders: Vec<OsString>,
}

impl FolderNames {
    pub fn of(folder: &Path, cache: &Cache) -> Self {
        // Only on Unix does every file system give a folder a new stamp when a name comes or goes.
        let stamp = Stamp::of(folder)
            .filter(|stamp| cfg!(unix) && fs::is_large_folder(folder) && is_settled(stamp));
        let Some(stamp) = stamp else { return Self::read(folder) };
        let key = Digest::of_value(&(FILE, stamp))
            .then(Digest::of(fs::resolve(folder).as_os_str().as_encoded_bytes()));
        let kept = cache.existing_folder(key).ok().flatten();
        if let Some(text) = kept.and_then(|entry| std::fs::read_to_string(entry.join(FILE)).ok()) {
            return Self::from_text(&text);
        }
        let names = Self::read(folder);
        let is_worth_keeping = names.files.len() + names.folders.len() >= FEWEST_WORTH_KEEPING;
        if let Some(text) =
            names.to_text().filter(|_| is_worth_keeping && Stamp::of(folder) == Some(stamp))
        {
            // Without the cache, the next run is only slower.
            let _ = cache.folder(key, |entry| {
                std::fs::write(entry.join(FILE), text).or_cannot("write in", entry)
            });
        }
        names
    }

    fn read(folder: &Path) -> Self {
        let mut names = Self::default();
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            if is_folder { &mut names.folders } else { &mut names.files }.push(entry.file_name());
        }
        names
    }

    /// `None` if a name is not Unicode.
    fn to_text(&self) -> Option<String> {
        let files = self.files.iter().map(|name| (name, "\0"));
        let all = files.chain(self.folders.iter().map(|name| (name, "/\0")));
        all.map(|(name, end)| Some(name.to_str()?.to_owned() + end)).collect()
    }

    fn from_text(text: &str) -> Self {
        let mut names = Self::default();
        for name in text.split_terminator('\0') {
            match name.strip_suffix('/') {
                Some(folder) => names.folders.push(folder.into()),
                None => names.files.push(name.into()),
            }
        }
        names
    }
}

/// Whether the file system's clock has moved on since `stamp`, so that any further change gives another.
fn is_settled(stamp: &Stamp) -> bool {
    let Some(modified) = stamp.modified else { return false };
    let has_fine_clock =
        modified.duration_since(std::time::UNIX_EPOCH).is_ok_and(|time| time.subsec_nanos() > 0);
    let tick = if has_fine_clock { Duration::from_millis(50) } else { Duration::from_secs(3) };
    modified.elapsed().is_ok_and(|age| age > tick)
}
