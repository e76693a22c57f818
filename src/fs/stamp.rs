//! What a file's metadata says about its version, without reading it.

use std::path::Path;
use std::time::SystemTime;

use serde::Serialize;

/// Two equal stamps of one path mean that the file has not been written or replaced in between.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Stamp {
    pub size: u64,
    pub modified: Option<SystemTime>,
    /// The inode and its time of change, which no copying tool can set back.
    #[cfg(unix)]
    identity: (u64, i64, i64),
}

impl Stamp {
    /// `None` if there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        let metadata = path.metadata().ok()?;
        Some(Self {
            size: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            identity: (metadata.ino(), metadata.ctime(), metadata.ctime_nsec()),
        })
    }
}
