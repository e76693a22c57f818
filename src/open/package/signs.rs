//! Quick looks at a folder, which tell its format.

use std::path::Path;

use crate::fs::{self, Blob};
use crate::text::decode;

pub fn start_of(file: &Path) -> Option<String> {
    let start = fs::read_start(Blob::File(file), 1 << 20).ok()?;
    Some(String::from_utf8_lossy(&decode::to_utf8(&start)).into_owned())
}

pub fn says_any(file: &Path, words: &[&str]) -> bool {
    start_of(file).is_some_and(|text| words.iter().any(|word| text.contains(word)))
}

pub fn has_any(folder: &Path, names: &[&str]) -> bool {
    names.iter().any(|name| folder.join(name).exists())
}
