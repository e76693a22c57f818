//! Replaces a sheet or a gradebook, which a teacher may have edited since caserun wrote it.

use std::path::{Path, PathBuf};

use crate::error::{Context, Result};
use crate::fs::{Blob, Digest, PendingFile, read_start};
use crate::text::show;

/// `record` is the file that tells which contents caserun has written. A file with any other is first copied
/// aside, and the result is then a warning that says so.
pub fn replace_own_file(
    path: &Path,
    content: &[u8],
    record: Option<&Path>,
) -> Result<Option<String>> {
    let mut known = record.and_then(|file| std::fs::read_to_string(file).ok()).unwrap_or_default();
    let line_for = |bytes: &[u8]| format!("{}\n", Digest::of(bytes));
    let old = path
        .exists()
        .then(|| read_start(Blob::File(path), u64::MAX))
        .transpose()
        .or_cannot("read", path)?;
    let foreign = old.filter(|old| old != content && !known.contains(&line_for(old)));
    let backup = foreign.map(|old| back_up(path, &old)).transpose()?;
    if let Some(record) = record.filter(|_| !known.contains(&line_for(content))) {
        known += &line_for(content);
        PendingFile::put(record, known.as_bytes()).or_cannot("write", record)?;
    }
    PendingFile::put(path, content).or_cannot("write", path)?;
    let cause = "was edited, or not written by this grading, so it is kept as";
    let advice = "a [[decision]] in the config sets a mark for good";
    Ok(backup
        .map(|backup| format!("{} {cause} {}; {advice}", show::path(path), show::path(&backup))))
}

fn back_up(path: &Path, content: &[u8]) -> Result<PathBuf> {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let mut names = (1..).map(|number| path.with_extension(format!("backup-{number}.{extension}")));
    let backup = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
    PendingFile::add_new(&backup, content).or_cannot("write", &backup).map(|()| backup)
}
