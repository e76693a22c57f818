//! An open folder. Working from its descriptor saves a walk down the path for each file.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::fs::{self, Access, AtFlags, Mode, OFlags};
use rustix::io::Errno;

/// Without `NONBLOCK`, opening a FIFO waits for a writer.
const READ: OFlags = OFlags::RDONLY.union(OFlags::CLOEXEC).union(OFlags::NONBLOCK);

pub struct Folder(OwnedFd);

impl Folder {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self(fs::open(path, READ | OFlags::DIRECTORY, Mode::empty())?))
    }

    /// Opens a folder to write in, making it if need be. A symbolic link is refused.
    pub fn subfolder(&self, name: &OsStr) -> io::Result<Self> {
        match fs::mkdirat(&self.0, name, Mode::from(0o777)) {
            Ok(()) | Err(Errno::EXIST) => {}
            Err(error) => return Err(error.into()),
        }
        let flags = READ | OFlags::DIRECTORY | OFlags::NOFOLLOW;
        let folder = fs::openat(&self.0, name, flags, Mode::empty())?;
        fs::accessat(&self.0, name, Access::WRITE_OK, AtFlags::empty())?;
        Ok(Self(folder))
    }

    /// Like `read`, from the working directory.
    pub fn read_path(path: &Path) -> io::Result<File> {
        Ok(fs::open(path, READ, Mode::empty())?.into())
    }

    pub fn create_unnamed() -> io::Result<File> {
        Ok(fs::memfd_create("input", fs::MemfdFlags::CLOEXEC)?.into())
    }

    pub fn read(&self, path: &Path) -> io::Result<File> {
        Ok(fs::openat(&self.0, path, READ, Mode::empty())?.into())
    }

    pub fn read_unless_link(&self, name: &OsStr) -> io::Result<File> {
        Ok(fs::openat(&self.0, name, READ | OFlags::NOFOLLOW, Mode::empty())?.into())
    }

    pub fn create_new(&self, name: &OsStr) -> io::Result<File> {
        let flags = OFlags::WRONLY | OFlags::CLOEXEC | OFlags::CREATE | OFlags::EXCL;
        Ok(fs::openat(&self.0, name, flags, Mode::from(0o666))?.into())
    }

    pub fn rename(&self, name: &OsStr, destination: &Self, new_name: &OsStr) -> io::Result<()> {
        Ok(fs::renameat(&self.0, name, &destination.0, new_name)?)
    }

    pub fn remove(&self, name: &OsStr) -> io::Result<()> {
        Ok(fs::unlinkat(&self.0, name, AtFlags::empty())?)
    }
}
