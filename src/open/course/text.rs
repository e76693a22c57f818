//! The text of a course's files, and the names of its cases.

use std::path::{Path, PathBuf};

use crate::error::{Context, Result, bail};
use crate::fs::{self, Blob};
use crate::text::{decode, show};

const LARGEST_FILE: u64 = 16 << 20;
const LONGEST_NAME: usize = 60;

pub fn bytes_of(file: &Path) -> Result<Vec<u8>> {
    let bytes = fs::read_start(Blob::File(file), LARGEST_FILE + 1).or_cannot("read", file)?;
    if bytes.len() as u64 > LARGEST_FILE {
        bail!("{} is larger than {}", show::path(file), show::size(LARGEST_FILE));
    }
    Ok(bytes)
}

/// With LF for every line end.
pub fn text_of(file: &Path) -> Result<String> {
    let text = decode::any_text(&bytes_of(file)?, None);
    if text.contains('\0') {
        bail!("{} is not text", show::path(file));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// A path for the outputs of a case whose name is any text. A `/` stays.
pub fn path_for(name: &str) -> PathBuf {
    let safe = |part: &str| {
        let part = part.replace(|c: char| c.is_control() || "\\<>:\"|?*".contains(c), "_");
        let part = show::cut(part.trim_matches([' ', '.']), LONGEST_NAME).trim_end().to_owned();
        if fs::is_reserved_name(&part) { format!("_{part}") } else { part }
    };
    let path = PathBuf::from_iter(name.split('/').map(safe).filter(|part| !part.is_empty()));
    if path.as_os_str().is_empty() { "case".into() } else { path }
}
