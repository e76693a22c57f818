//! Adds a test among the user's own, and never replaces a file.

use std::path::{Path, PathBuf};

use crate::error::{Context, Result};
use crate::fs::PendingFile;
use crate::model::CaseContent;

/// Saves an input and its answer in these two folders, unless that very test is there already, and gives its
/// files. `stem` gives a name for each attempt from 1 on, and the first that no file has is taken.
pub fn add_test(
    content: &CaseContent,
    [inputs, answers]: [&Path; 2],
    stem: &dyn Fn(usize) -> String,
) -> Result<Vec<PathBuf>> {
    let mut attempt = 1;
    loop {
        let name = |extension: &str| format!("{}.{extension}", stem(attempt));
        // Without `./` before them, paths read as the user would write them.
        let [inputs, answers] =
            [inputs, answers].map(|folder| folder.strip_prefix(".").unwrap_or(folder));
        let files = [
            (inputs.join(name("in")), Some(&content.input)),
            (answers.join(name("ans")), content.answer.as_ref()),
            // A new answer would outrank the first of these, and a new input would take that of the second.
            (answers.join(name("out")), None),
            (inputs.join(name("txt")), None),
        ];
        let is_free = files.iter().all(|(path, _)| path.symlink_metadata().is_err());
        if is_free || files.iter().all(|(path, text)| std::fs::read(path).ok().as_ref() == *text) {
            let wanted: Vec<_> =
                files.into_iter().filter_map(|(path, text)| Some((path, text?))).collect();
            if is_free {
                let write = |path, text| PendingFile::add_new(path, text).or_cannot("write", path);
                wanted.iter().try_for_each(|(path, text)| write(path, text))?;
            }
            return Ok(wanted.into_iter().map(|(path, _)| path).collect());
        }
        attempt += 1;
    }
}
