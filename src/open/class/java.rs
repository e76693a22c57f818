//! Which classes and resources go with a student's Java program. All paths are from `root`, their copy.

use std::collections::BTreeSet;
use std::path::Path;

use super::file::File;
use crate::fs;

/// The names of the folders that an IDE puts on the class path.
const RESOURCE_FOLDERS: [&str; 3] = ["resources", "resource", "res"];

/// Whether `file` is a class of no package, in another folder than `start`. It may be other work, and would
/// replace a class of the same name in Java's library.
pub fn is_loose_class(root: &Path, file: &File<'_>, start: &File<'_>) -> bool {
    file.place.parent() != start.place.parent() && package_depth(root, file) == 0
}

/// Flags that name the student's archives, and the folders in which a program may look for its resources.
pub fn class_path_flags(root: &Path, files: &[File<'_>], start: &File<'_>) -> Vec<String> {
    let folders = start.place.ancestors().skip(1);
    let top_of_package =
        folders.take(package_depth(root, start) + 1).last().unwrap_or(Path::new(""));
    let mut entries = BTreeSet::new();
    for place in files.iter().filter(|file| file.language.is_none()).map(|file| &*file.place) {
        if fs::has_extension(place, "jar") {
            entries.insert(place);
            continue;
        }
        let folders = || place.ancestors().skip(1);
        entries.extend(folders().find(|folder| RESOURCE_FOLDERS.contains(&&*fs::name_of(folder))));
        entries.extend(folders().find(|folder| top_of_package.starts_with(folder)));
    }
    let flags = |entry| ["-cp".to_owned(), format!("./{}", fs::with_slashes(entry))];
    entries.into_iter().flat_map(flags).collect()
}

/// The number of parts in the name of a source's package.
fn package_depth(root: &Path, source: &File<'_>) -> usize {
    let text = source.read(root);
    let text = String::from_utf8_lossy(&text);
    let mut lines = text.lines().map(|line| line.trim_start_matches(['\u{feff}', ' ', '\t']));
    let name = lines.find_map(|line| line.strip_prefix("package ")?.split(';').next());
    name.map_or(0, |name| name.split('.').count())
}
