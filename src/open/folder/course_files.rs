//! Finds the cases that a file such as `NAME.args` makes, with or without an input.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::layout::{extension, stem};
use super::listing::{FileId, Located};
use crate::fs;

/// Each of these makes a case. One without an input is named after the first that it has.
pub const DEFINING: [&str; 3] = ["run", "args", "rc"];
/// These folders add to any case.
const FOLDERS: [&str; 2] = ["files", "writes"];
/// These count only beside one that makes a case. All but the first are OSTEP's.
const ADDING: [&str; 5] = ["err", "pre", "post", "other", "desc"];

/// Whether the case with the input `file` has any such file beside it.
pub fn are_beside(file: &Path) -> bool {
    DEFINING.iter().chain(&FOLDERS).any(|end| file.with_extension(end).exists())
}

/// Whether `name` is one of the files of a case, other than its input and its answer.
pub fn is_one(name: &str) -> bool {
    DEFINING.iter().chain(&ADDING).chain(&FOLDERS).any(|end| *end == extension(name))
}

pub struct CourseFiles<'a> {
    /// The paths, without an extension, of the cases that have such files.
    pub stems: FxHashSet<&'a str>,
    /// For each case without an input, the file that stands for it.
    pub in_place_of_inputs: Vec<FileId>,
}

impl<'a> CourseFiles<'a> {
    /// `others` are the files and folders that are neither `inputs` nor answers so far.
    pub fn among(
        others: impl Iterator<Item = (FileId, Located<'a>)>,
        inputs: impl Iterator<Item = &'a str>,
    ) -> Self {
        let rank = |file: Located<'_>| {
            DEFINING.iter().chain(&FOLDERS).position(|end| *end == extension(file.name()))
        };
        let mut found =
            Vec::from_iter(others.filter_map(|(id, file)| Some((rank(file)?, id, file))));
        found.sort_unstable_by_key(|&(rank, ..)| rank);
        let with_input: FxHashSet<_> = inputs.take_while(|_| !found.is_empty()).map(stem).collect();
        let mut files = Self { stems: FxHashSet::default(), in_place_of_inputs: Vec::new() };
        for (rank, id, file) in found {
            if with_input.contains(stem(file.name())) {
                files.stems.insert(stem(file.name()));
            } else if rank < DEFINING.len()
                && !is_for_another_tool(file)
                && files.stems.insert(stem(file.name()))
            {
                files.in_place_of_inputs.push(id);
            }
        }
        files
    }
}

/// On Windows, `.rc` is also a script of resources. `.run` is also an installer.
fn is_for_another_tool(file: Located<'_>) -> bool {
    const LONGEST_CODE: usize = 16;
    let start = fs::read_start(file.blob(), 4 << 10).unwrap_or_default();
    let has_answer = || ["out", "ans"].iter().any(|end| file.path().with_extension(end).exists());
    match extension(file.name()) {
        "rc" => start.len() > LONGEST_CODE && !has_answer(),
        _ => start.starts_with(b"\x7FELF"),
    }
}
