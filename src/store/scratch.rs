//! One worker's folder for files that live no longer than a case.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::fs::Blob;

/// Whoever made the folder above it removes it. It is made only once it is needed.
pub struct Scratch {
    folder: PathBuf,
}

impl Scratch {
    pub fn new(parent: &Path, worker: usize) -> Self {
        let folder = parent.join(format!("worker-{worker}"));
        // The programs that are given these paths may run in any folder.
        Self { folder: std::path::absolute(&folder).unwrap_or(folder) }
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }

    /// A path at which nothing exists.
    pub fn vacant(&self, name: &str) -> io::Result<PathBuf> {
        let path = self.folder.join(name);
        match fs::remove_file(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                fs::create_dir_all(&self.folder)?
            }
            Err(_) => crate::fs::remove_tree(&path)?,
            Ok(()) => {}
        }
        Ok(path)
    }

    pub fn empty_folder(&self, name: &str) -> io::Result<PathBuf> {
        let path = self.folder.join(name);
        let is_reusable =
            path.symlink_metadata().is_ok_and(|old| old.is_dir() && !old.permissions().readonly())
                && path.read_dir().is_ok_and(|mut entries| entries.next().is_none());
        if !is_reusable {
            fs::create_dir_all(self.vacant(name)?)?;
        }
        Ok(path)
    }

    /// An absolute path to the content of `blob`, which is written to `name` if it has none.
    pub fn path_to(&self, blob: Blob<'_>, name: &str) -> io::Result<PathBuf> {
        match blob.path() {
            Some(path) => std::path::absolute(path),
            None => self.copy(blob, name),
        }
    }

    pub fn copy(&self, blob: Blob<'_>, name: &str) -> io::Result<PathBuf> {
        let path = self.vacant(name)?;
        crate::fs::copy(blob, &path)?;
        Ok(path)
    }
}
