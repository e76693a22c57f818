//! Where a student's compiler looks for headers. A project may keep them apart from its sources.

use std::collections::BTreeSet;
use std::path::Path;

use crate::fs;

/// One order in which to search a student's folders.
pub struct SearchPath<'a> {
    /// The header that this order prefers to its other versions, if there are any.
    pub prefers: Option<&'a Path>,
    folders: Vec<&'a Path>,
}

impl<'a> SearchPath<'a> {
    /// The orders for a program that starts at `start`. There are several if a header has versions that
    /// differ and none lies beside `start`. All paths are from the student's folder `root`.
    pub fn all(root: &Path, start: &'a Path, headers: &[&'a Path]) -> Vec<Self> {
        let own_folder = start.parent();
        let content = |header: &Path| std::fs::read(root.join(header)).ok();
        let is_in_doubt = |header: &&Path| {
            let versions =
                || headers.iter().filter(|other| other.file_name() == header.file_name());
            versions().all(|version| version.parent() != own_folder)
                && versions().any(|other| other != header && content(other) != content(header))
        };
        let mut doubtful = Vec::from_iter(headers.iter().copied().filter(is_in_doubt));
        let mut seen = BTreeSet::new();
        doubtful.retain(|header| seen.insert(header.parent()));

        let around = |header: &'a Path| header.ancestors().skip(1).take(2);
        let all = BTreeSet::from_iter(headers.iter().copied().flat_map(around));
        let preferring = |prefers: Option<&'a Path>| {
            let own = own_folder.filter(|folder| all.contains(folder));
            let first = own.into_iter().chain(prefers.into_iter().flat_map(around));
            Self { prefers, folders: first.chain(all.iter().copied()).collect() }
        };
        match doubtful[..] {
            [] => vec![preferring(None)],
            _ => doubtful.into_iter().map(Some).map(preferring).collect(),
        }
    }

    pub fn flags(&self) -> Vec<String> {
        let flags = |folder: &&Path| {
            ["-iquote", "-idirafter"].map(|flag| format!("{flag}./{}", fs::with_slashes(folder)))
        };
        self.folders.iter().flat_map(flags).collect()
    }
}

/// Those of the headers and sources `others` that no chain of includes leads to from `start`. A source counts as
/// reached with the header of its name. All paths are from the student's folder `root`.
pub fn unreached<'a>(root: &Path, start: &'a Path, mut others: Vec<&'a Path>) -> Vec<&'a Path> {
    let mut waiting = vec![start];
    while let Some(file) = waiting.pop() {
        let text = std::fs::read(root.join(file)).unwrap_or_default();
        let text = String::from_utf8_lossy(&text);
        let includes = text.lines().filter(|line| line.contains("include"));
        let names = includes.filter_map(|line| line.split(['"', '<', '>']).nth(1));
        let stems = BTreeSet::from_iter(names.filter_map(|name| Path::new(name).file_stem()));
        let is_included =
            |other: &mut &Path| other.file_stem().is_some_and(|stem| stems.contains(stem));
        waiting.extend(others.extract_if(.., is_included));
    }
    others
}
