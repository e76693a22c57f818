//! An open folder, on systems where it is only a path.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

pub struct Folder(PathBuf);

impl Folder {
    pub fn open(path: &Path) -> io::Result<Self> {
        fs::read_dir(path).map(|_| Self(path.to_owned()))
    }

    /// Opens a folder to write in, making it if need be. A symbolic link is refused.
    pub fn subfolder(&self, name: &OsStr) -> io::Result<Self> {
        let path = self.0.join(name);
        fs::create_dir_all(&path)?;
        let is_folder = path.symlink_metadata()?.is_dir();
        if is_folder { Ok(Self(path)) } else { Err(ErrorKind::NotADirectory.into()) }
    }

    /// Like `read`, from the working directory.
    pub fn read_path(path: &Path) -> io::Result<File> {
        // Opening a pipe would wait for a writer.
        let is_file = path.metadata()?.is_file();
        if is_file { File::open(path) } else { Err(io::Error::other(super::NOT_REGULAR)) }
    }

    pub fn create_unnamed() -> io::Result<File> {
        tempfile::tempfile()
    }

    pub fn read(&self, path: &Path) -> io::Result<File> {
        Self::read_path(&self.0.join(path))
    }

    pub fn read_unless_link(&self, name: &OsStr) -> io::Result<File> {
        let path = self.0.join(name);
        let is_file = path.symlink_metadata()?.is_file();
        if is_file { File::open(path) } else { Err(ErrorKind::InvalidInput.into()) }
    }

    pub fn create_new(&self, name: &OsStr) -> io::Result<File> {
        File::create_new(self.0.join(name))
    }

    pub fn rename(&self, name: &OsStr, destination: &Self, new_name: &OsStr) -> io::Result<()> {
        fs::rename(self.0.join(name), destination.0.join(new_name))
    }

    pub fn remove(&self, name: &OsStr) -> io::Result<()> {
        fs::remove_file(self.0.join(name))
    }
}
