//! Content that is in a file or in memory: an input, an answer or an output.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::{Digest, Folder, read_regular};

pub const NOT_REGULAR: &str = "it is a pipe, a socket or a device, not a regular file";

/// An open folder, and its path as the user wrote it.
pub struct Root {
    pub path: PathBuf,
    folder: Folder,
}

impl Root {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self { path: path.to_owned(), folder: Folder::open(path)? })
    }
}

#[derive(Clone, Copy)]
pub enum Blob<'a> {
    Bytes(&'a [u8]),
    File(&'a Path),
    /// A file that a walk has found.
    Listed {
        root: &'a Root,
        relative: &'a Path,
        is_link: bool,
        /// Why it cannot be read, if the walk could tell.
        fault: Option<&'a str>,
    },
}

impl<'a> Blob<'a> {
    /// The path as the user would write it, unless it is in memory.
    pub fn path(self) -> Option<PathBuf> {
        match self {
            Self::Bytes(_) => None,
            Self::File(path) => Some(path.to_owned()),
            Self::Listed { root, relative, .. } if root.path == Path::new(".") => {
                Some(relative.to_owned())
            }
            Self::Listed { root, relative, .. } => Some(root.path.join(relative)),
        }
    }

    /// False only if it surely is not the file `target`. It asks nothing of the disk.
    pub fn may_lead_to(self, target: &Path) -> bool {
        match self {
            Self::Bytes(_) => false,
            Self::File(_) | Self::Listed { is_link: true, .. } => true,
            Self::Listed { relative, .. } => {
                let name = super::split(target).1.as_encoded_bytes();
                relative.as_os_str().as_encoded_bytes().ends_with(name)
            }
        }
    }

    /// Never blocks, and only ever gives a regular file.
    pub fn open(self) -> io::Result<File> {
        let file = self.open_any()?;
        ensure_regular(&file)?;
        Ok(file)
    }

    fn open_any(self) -> io::Result<File> {
        match self {
            Self::Bytes(bytes) => super::unnamed_file(bytes),
            Self::File(path) => Folder::read_path(path),
            Self::Listed { fault: Some(fault), .. } => Err(io::Error::other(fault)),
            Self::Listed { root, relative, .. } => root.folder.read(relative),
        }
    }

    /// Reads it into `buffer`, if it has at most `most` bytes.
    pub fn load(self, most: u64, buffer: &'a mut Vec<u8>) -> io::Result<Loaded<'a>> {
        if let Self::Bytes(bytes) = self {
            return Ok(bytes.into());
        }
        let file = self.open_any()?;
        let fits = read_regular(&file, most, buffer);
        // A pipe that has taken a listed file's place reads as empty, or not at all.
        if fits.is_err() || buffer.is_empty() {
            ensure_regular(&file)?;
        }
        Ok(Loaded { blob: self, bytes: fits?.then_some(buffer) })
    }
}

fn ensure_regular(file: &File) -> io::Result<()> {
    if file.metadata()?.is_file() { Ok(()) } else { Err(io::Error::other(NOT_REGULAR)) }
}

/// A blob that proved readable.
#[derive(Clone, Copy)]
pub struct Loaded<'a> {
    pub blob: Blob<'a>,
    /// All of it, unless it is too long to hold.
    pub bytes: Option<&'a [u8]>,
}

impl<'a> From<&'a [u8]> for Loaded<'a> {
    fn from(bytes: &'a [u8]) -> Self {
        Self { blob: Blob::Bytes(bytes), bytes: Some(bytes) }
    }
}

impl<'a> Loaded<'a> {
    /// The quickest way to its content.
    pub fn content(self) -> Blob<'a> {
        self.bytes.map_or(self.blob, Blob::Bytes)
    }

    pub fn digest(self) -> io::Result<Digest> {
        match self.bytes {
            Some(bytes) => Ok(Digest::of(bytes)),
            None => Digest::of_stream(self.blob.open()?),
        }
    }
}
