//! Files that a student has handed in twice, where nothing tells which version counts.

use std::collections::{BTreeMap, BTreeSet};

use super::exports::without_canvas_number;
use super::file::File;
use super::staging::Staging;
use crate::fs;

/// One version of each such source or header. Two whole programs of different names are not among
/// them, since each of those is judged.
pub fn in_doubt<'a>(files: &'a [File<'a>], staging: &Staging<'_>) -> Vec<&'a File<'a>> {
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for file in files.iter().filter(|file| file.language.is_some() || file.is_header()) {
        by_name.entry(bare_name(file.name)).or_default().push(file);
    }
    let text = |file: &File<'_>| staging.text_of(&file.place);
    let is_named_by_another = |name: &str| {
        let stem = fs::stem_of(name.as_ref());
        let others = by_name.iter().filter(|(other, _)| *other != name).flat_map(|(_, all)| all);
        let ends_word = |byte: &u8| byte.is_ascii_punctuation() && *byte != b'_' || *byte <= b' ';
        others.flat_map(|other| text(other).split(ends_word)).any(|word| word == stem.as_bytes())
    };
    let with_program =
        BTreeSet::from_iter(files.iter().filter(|file| file.can_start).map(|file| file.upload));
    let is_patch = |file: &File<'_>| !with_program.contains(file.upload);
    let doubtful = by_name.iter().filter_map(|(name, versions)| {
        // Each folder, or archive with a program in it, may rightly have a module of the same name.
        let first = *versions.iter().min_by_key(|file| file.name.contains('/'))?;
        let is_rival = |other: &&&File<'_>| {
            let is_from_elsewhere = other.upload != first.upload
                && (other.name == first.name
                    || !first.name.contains('/')
                    || is_patch(first)
                    || is_patch(other));
            let is_beside = other.place.parent() == first.place.parent();
            (is_from_elsewhere || is_beside) && text(other) != text(first)
        };
        let rival = versions.iter().find(is_rival)?;
        (rival.name == first.name || !first.can_start || is_named_by_another(name)).then_some(first)
    });
    doubtful.collect()
}

/// Whether the two names may be of one file that was handed in twice.
pub fn is_version_of(left: &str, right: &str) -> bool {
    bare_name(left) == bare_name(right)
}

/// Without its folders, and without the number of a copy.
fn bare_name(path: &str) -> String {
    let name = fs::name_of(path.as_ref());
    without_canvas_number(&name).or_else(|| without_browser_number(&name)).unwrap_or(name.into())
}

/// `main.c` for `main (1).c`, as a browser numbers a file that it saves again.
fn without_browser_number(name: &str) -> Option<String> {
    let (stem, extension) = name.rsplit_once(").")?;
    let (bare, number) = stem.rsplit_once('(')?;
    number.parse::<u8>().ok().map(|_| format!("{}.{extension}", bare.trim_end()))
}
