//! Reading and replacing files without hanging on one, or leaving one half written.

#[cfg_attr(all(target_os = "linux", not(portable)), path = "folder_linux.rs")]
#[cfg_attr(not(all(target_os = "linux", not(portable))), path = "folder_portable.rs")]
mod folder;
mod pending;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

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

/// The folder that holds `file`, which is `.` for a bare name.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
