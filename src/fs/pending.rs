//! A file that is written aside, and replaces its target only once it is whole.

use std::ffi::OsString;
use std::fs::{self, File, Metadata, Permissions, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

pub struct PendingFile {
    file: File,
    aside: TempPath,
    target: PathBuf,
}

impl PendingFile {
    pub const SUFFIX: &str = ".caserun-tmp";

    /// Starts a replacement for `target`. It has a fixed name, so that the next attempt finds and
    /// clears what a killed one left.
    pub fn create(target: &Path) -> io::Result<Self> {
        if target.is_dir() {
            return Err(ErrorKind::IsADirectory.into());
        }
        let old = target.symlink_metadata().ok().filter(Metadata::is_file);
        let permissions = old.map(|old| old.permissions());
        if permissions.as_ref().is_some_and(Permissions::readonly) {
            return Err(io::Error::other("it is marked read-only"));
        }
        // Windows cannot replace what a spreadsheet has open, and that is better learnt before the work.
        if cfg!(windows)
            && permissions.is_some()
            && File::options().write(true).open(target).is_err()
        {
            return Err(io::Error::other("another program has it open"));
        }
        fs::create_dir_all(super::folder_of(target))?;
        let mut name = OsString::from(".");
        name.push(target.file_name().unwrap_or_default());
        name.push(Self::SUFFIX);
        let aside = std::path::absolute(target.with_file_name(name))?;
        if aside.is_file()
            && matches!(File::open(&aside)?.try_lock(), Err(TryLockError::WouldBlock))
        {
            return Err(io::Error::other("another run is writing it"));
        }
        let _ = fs::remove_file(&aside);
        let file = File::create_new(&aside)?;
        if let Some(permissions) = permissions {
            // Some file systems have no modes, and then there is none to lose.
            let _ = file.set_permissions(permissions);
        }
        // Where locks do not work, only the protection from a simultaneous run is lost.
        let _ = file.try_lock();
        Ok(Self { file, aside: TempPath::try_from_path(aside)?, target: target.to_owned() })
    }

    /// Between two files, the system can copy without the content passing through caserun.
    pub fn append(&mut self, mut source: File) -> io::Result<()> {
        io::copy(&mut source, &mut self.file).map(drop)
    }

    /// Makes the new content last, and puts it in place.
    pub fn replace(self) -> io::Result<()> {
        self.file.sync_all()?;
        self.replace_without_sync()
    }

    /// For what can be made again after a power cut.
    pub fn replace_without_sync(self) -> io::Result<()> {
        // Unlike `persist`, this replaces even a file that a reader has open on Windows.
        fs::rename(&self.aside, &self.target)?;
        let _ = self.aside.keep();
        Ok(())
    }

    /// Gives `path` this content, whole or not at all.
    pub fn put(path: &Path, content: &[u8]) -> io::Result<()> {
        let mut file = Self::create(path)?;
        file.write_all(content).and_then(|()| file.replace())
    }

    /// Writes a new file, whole or not at all, unless something has that name.
    pub fn add_new(path: &Path, content: &[u8]) -> io::Result<()> {
        let mut file = Self::create(path)?;
        file.write_all(content)?;
        Ok(file.aside.persist_noclobber(path)?)
    }
}

impl Write for PendingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
