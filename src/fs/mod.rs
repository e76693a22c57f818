//! Reading and replacing files without hanging on one, or leaving one half written.

#[cfg_attr(all(target_os = "linux", not(portable)), path = "folder_linux.rs")]
#[cfg_attr(not(all(target_os = "linux", not(portable))), path = "folder_portable.rs")]
mod folder;
mod pending;

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Component, Path, PathBuf, is_separator};

pub use folder::Folder;
pub use pending::PendingFile;

/// The hidden file by which caserun marks an output folder as its own. It is also the lock.
pub const MARKER: &str = ".caserun";

pub fn is_marked(folder: &Path) -> bool {
    folder.join(MARKER).symlink_metadata().is_ok_and(|marker| marker.is_file())
}

/// Reads all of `file` into `buffer` and returns true, unless it is longer than `most`.
///
/// Most files are small, so the size is asked for only once a file proves not to be.
pub fn read_at_most(file: &File, most: u64, buffer: &mut Vec<u8>) -> io::Result<bool> {
    const SMALL: u64 = 16 << 10;
    buffer.clear();
    buffer.reserve(SMALL as usize);
    if file.take(SMALL).read_to_end(buffer)? as u64 == SMALL {
        let size = file.metadata()?.len();
        if size > most {
            return Ok(false);
        }
        buffer.reserve_exact(size.saturating_sub(SMALL) as usize + 1);
        file.take(most).read_to_end(buffer)?;
    }
    Ok(buffer.len() as u64 <= most)
}

/// Like [`read_at_most`], for a regular file, where it saves the call that only confirms the end.
pub fn read_regular(mut file: &File, most: u64, buffer: &mut Vec<u8>) -> io::Result<bool> {
    const SECTOR: usize = 512;
    let mut start = [0; SECTOR];
    match file.read(&mut start)? {
        // Even a network file system delivers whole sectors, so less than one is the whole file.
        length @ ..SECTOR => {
            buffer.clear();
            buffer.extend_from_slice(&start[..length]);
            Ok(length as u64 <= most)
        }
        _ => file.rewind().and_then(|()| read_at_most(file, most, buffer)),
    }
}

/// The one true name of `path`, with links and `..` resolved, whether or not it exists yet.
pub fn resolve(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        if component == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(component);
            resolved = resolved.canonicalize().unwrap_or(resolved);
        }
    }
    resolved
}

/// The folder and the name of a file below some root. The folder can be empty.
pub fn split(relative: &Path) -> (&Path, &OsStr) {
    // Text comes apart many times faster than a `Path` does.
    match relative.to_str().map(|text| text.rsplit_once(is_separator).unwrap_or(("", text))) {
        Some((folder, name)) => (folder.as_ref(), name.as_ref()),
        None => {
            (relative.parent().unwrap_or(Path::new("")), relative.file_name().unwrap_or_default())
        }
    }
}

/// Whether the last part of `path` is longer than file systems allow.
pub fn has_overlong_name(path: &Path) -> bool {
    const LONGEST: usize = 255;
    path.as_os_str().len() > LONGEST && split(path).1.len() > LONGEST
}

/// The folder that holds `file`, which is `.` for a bare name.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
