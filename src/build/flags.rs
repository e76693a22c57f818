//! The files and folders that a compiler's flags name.

use std::ffi::OsString;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::fs::{self, Blob};

/// How deep files of flags, as in `@flags.txt`, are followed into each other.
const DEEPEST: usize = 4;
/// The flags that a path may be joined to.
const JOINED: [&str; 9] =
    ["-idirafter", "-isystem", "-iquote", "-include", "-imacros", "-I", "-L", "-B", "-T"];

/// Where in `word` a path could be: all of it, or what follows a flag or a separator.
fn places(word: &str) -> Vec<Range<usize>> {
    let flag_length = |text: &str| {
        JOINED.iter().find(|flag| text.starts_with(**flag)).map_or(0, |flag| flag.len())
    };
    let flag = flag_length(word);
    let mut places = Vec::from_iter(std::iter::once(flag..word.len()));
    let mut start = flag;
    for piece in word[flag..].split(['=', ',', '@', if cfg!(windows) { ';' } else { ':' }]) {
        // In a class path, `lib/*` stands for the archives in `lib`.
        places.push(
            start + flag_length(piece)..start + piece.strip_suffix('*').unwrap_or(piece).len(),
        );
        start += piece.len() + 1;
    }
    places.dedup();
    places.retain(|place| !place.is_empty());
    places
}

/// Whatever exists, of what `flags` could name for a compiler that runs in `folder`.
pub fn named_paths(flags: &[String], folder: &Path) -> Vec<PathBuf> {
    let (mut words, mut paths) = (flags.to_vec(), Vec::new());
    for _ in 0..DEEPEST {
        for word in std::mem::take(&mut words) {
            let named = places(&word).into_iter().map(|place| folder.join(&word[place]));
            paths.extend(named.filter(|path| {
                path.metadata().is_ok_and(|found| found.is_file() || found.is_dir())
            }));
            words.extend(words_in_file(&word, folder));
        }
    }
    paths
}

/// The flags in the file that `flag` names, if it is like `@flags.txt`.
fn words_in_file(flag: &str, folder: &Path) -> Vec<String> {
    let Some(file) = flag.strip_prefix('@') else { return Vec::new() };
    let text = fs::read_start(Blob::File(&folder.join(file)), 1 << 20).unwrap_or_default();
    shell_words::split(&String::from_utf8_lossy(&text)).unwrap_or_default()
}

/// `flag`, with each path that exists in `folder` made absolute, for a compiler that runs elsewhere.
pub fn anchored(flag: &str, folder: &Path) -> String {
    if flag.starts_with("-D") || flag.starts_with("-std") {
        return flag.to_owned();
    }
    let (mut anchored, mut done) = (String::new(), 0);
    for place in places(flag) {
        let path = std::path::absolute(folder.join(&flag[place.clone()])).unwrap_or_default();
        let is_path = place.start >= done && path.exists() && &flag[place.clone()] != ".";
        if let Some(text) = path.to_str().filter(|_| is_path) {
            anchored.extend([&flag[done..place.start], text]);
            done = place.end;
        }
    }
    anchored + &flag[done..]
}

/// `flags` that are written in a file in `folder`, as they must read in the working directory. A path may
/// start with `~/`, which no shell is there to expand.
pub fn relocated(flags: Vec<String>, folder: &Path) -> Vec<String> {
    let home = std::env::home_dir().unwrap_or_default();
    let whole = std::path::absolute(folder).unwrap_or_default();
    let mut is_after_search_flag = false;
    let relocate = |flag: String| {
        let is_folder = std::mem::replace(&mut is_after_search_flag, JOINED.contains(&&*flag));
        let (name, path) = flag.split_at(places(&flag).first().map_or(0, |place| place.start));
        match path.strip_prefix("~/") {
            Some(below) => format!("{name}{}", home.join(below).display()),
            None if folder.as_os_str().is_empty() => flag,
            None if path == "." && (is_folder || !name.is_empty()) => {
                format!("{name}{}", whole.display())
            }
            None => anchored(&flag, folder),
        }
    };
    flags.into_iter().map(relocate).collect()
}

/// The flags of a C compiler without those that may name a library, and then those.
pub fn split_off_libraries(flags: Vec<OsString>, folder: &Path) -> (Vec<OsString>, Vec<OsString>) {
    let mut awaits_name = false;
    flags.into_iter().partition(|flag| {
        let is_name = std::mem::replace(&mut awaits_name, flag == "-l");
        let is_library = match flag.as_encoded_bytes() {
            [b'-', b'W', b'l', rest @ ..] => rest.windows(3).any(|part| part == b",-l"),
            [b'-', letter, ..] => *letter == b'l',
            [b'@', ..] => words_in_file(&flag.to_string_lossy(), folder)
                .iter()
                .any(|word| word.starts_with("-l")),
            _ => fs::has_extension(flag.as_ref(), "a so dylib lib"),
        };
        !is_name && !is_library
    })
}
