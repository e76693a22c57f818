//! A folder among the system's temporary files that does not outlast its run for long, even a killed one.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

const PREFIX: &str = "caserun-";
/// It is locked for as long as the folder is in use.
const LOCK: &str = ".caserun-temporary";

pub struct TemporaryFolder {
    path: PathBuf,
    lock: Option<File>,
}

impl TemporaryFolder {
    /// Also removes the folders that killed runs have left.
    pub fn create() -> io::Result<Self> {
        let earlier = super::entries(&std::env::temp_dir())
            .filter(|path| super::name_of(path).starts_with(PREFIX));
        let is_abandoned = |folder: &PathBuf| {
            !folder.is_symlink()
                && super::Blob::File(&folder.join(LOCK))
                    .open()
                    .is_ok_and(|lock| lock.try_lock().is_ok())
        };
        earlier.filter(is_abandoned).for_each(|folder| _ = super::remove_tree(&folder));
        let mut folder = Self { path: tempfile::TempDir::with_prefix(PREFIX)?.keep(), lock: None };
        // The lock gets its name only once it is held, or another run could take the folder for abandoned.
        let draft = folder.path.join("lock");
        if folder.lock.insert(File::create_new(&draft)?).try_lock().is_ok() {
            fs::rename(draft, folder.path.join(LOCK))?;
        }
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for TemporaryFolder {
    fn drop(&mut self) {
        // Windows removes no folder with an open file.
        self.lock = None;
        let _ = super::remove_tree(&self.path);
    }
}
