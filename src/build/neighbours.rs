//! The files that a script could import from its own folder, going by the names that it holds.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::fs;

const LONGEST_NAME: usize = 100;

/// Whatever in `text` could be the name of a module, a file or a folder: a word, a word with `-` or `.` in
/// it, or all that stands between two quotes or slashes.
pub fn names_in(text: &str) -> BTreeSet<&str> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let words = text.split(move |c| !is_in_word(c));
    let longer = text.split(move |c| !is_in_word(c) && !"-+.".contains(c));
    let quoted = text.split(['"', '\'', '`', '/', '\\', '\n']);
    let is_name = |name: &&str| (1..=LONGEST_NAME).contains(&name.len()) && !name.starts_with('.');
    words.chain(longer).chain(quoted).filter(is_name).collect()
}

/// The folders in `root` with one of `names`, and the files with one, with or without one of `extensions`.
/// Pascal and some file systems ignore the case of letters.
pub fn named_in(root: &Path, names: &BTreeSet<&str>, extensions: &[String]) -> Vec<PathBuf> {
    let has_extension = |path: &Path| {
        path.extension()
            .is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
    };
    let lowered = BTreeSet::from_iter(names.iter().map(|name| name.to_lowercase()));
    let mut paths: Vec<_> = match fs::is_large_folder(root) {
        // Asking for each name is then quicker than reading them all.
        true => {
            let spellings = |name: &str| {
                let path = root.join(name);
                Vec::from_iter(
                    extensions.iter().map(|extension| path.with_added_extension(extension)),
                )
                .into_iter()
                .chain([path])
            };
            let lowered = lowered.iter().map(String::as_str).filter(|name| !names.contains(name));
            names
                .iter()
                .copied()
                .chain(lowered)
                .flat_map(spellings)
                .filter(|path| path.exists())
                .collect()
        }
        false => {
            let is_named = |path: &PathBuf| {
                lowered.contains(&fs::name_of(path).to_lowercase())
                    || (has_extension(path) && lowered.contains(&fs::stem_of(path).to_lowercase()))
            };
            fs::entries(root).filter(is_named).collect()
        }
    };
    paths.retain(|path| has_extension(path) || path.is_dir());
    paths.sort_unstable();
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_counts_in_another_case_and_with_any_signs() {
        let folder = tempfile::tempdir().unwrap();
        let files = ["lib(1).pas", "myunit.pas", "other.pas"].map(|name| folder.path().join(name));
        files.iter().for_each(|file| std::fs::write(file, "").unwrap());
        let names = names_in("uses MyUnit; {$I 'lib(1)'}");
        assert_eq!(named_in(folder.path(), &names, &["pas".to_owned()]), files[..2]);
    }
}
