//! What a program consists of, so that a result is never credited to another version of it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::fs::{Blob, Digest, Stamp};

/// A larger file, which is nearly always an installed runtime, goes by its size and time.
const LARGEST_READ: u64 = 32 << 20;

pub struct Fingerprint {
    digest: Digest,
    files: Vec<Part>,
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
            Part { content: content(&path, stamp), stamp: Mutex::new(stamp), path }
        };
        let files: Vec<_> = paths.into_iter().map(part).collect();
        let contents = files.iter().map(|part| part.content.unwrap_or_default());
        Self { digest: [settings].into_iter().chain(contents).collect(), files }
    }

    pub fn digest(&self) -> Digest {
        self.digest
    }

    pub fn covers(&self, file: &Path) -> bool {
        self.files.iter().any(|part| part.path == file)
    }

    /// A file that is no longer what it was when the fingerprint was taken.
    pub fn changed_file(&self) -> Option<&Path> {
        self.files.iter().find(|part| part.has_changed()).map(|part| part.path.as_path())
    }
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
    let Stamp { size, modified, .. } = stamp?;
    let read = (size <= LARGEST_READ).then(|| Blob::File(path).open().and_then(Digest::of_stream));
    Some(read.and_then(Result::ok).unwrap_or_else(|| Digest::of_value(&(size, modified))))
}
