//! Which source a test is named after.

use std::borrow::Cow;
use std::path::Path;

use rustc_hash::FxHashMap;

use crate::fs;
use crate::open::folder::is_layout_word;
use crate::text::decode::composed;

/// Any problem's tests may start with these, whatever the sources are called.
const COMMON_WORDS: &str = "test tests testcase testcases sample samples example examples case cases data \
    secret stress gen generator brute";

/// The names of the sources in a folder, each with a number.
#[derive(Default)]
pub struct Names {
    numbers: FxHashMap<String, usize>,
    pub as_written: Vec<String>,
    /// For each length, whether some name has it. That spares most look-ups.
    has_length: Vec<bool>,
}

/// How the name of a file or a folder starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// With this source's name and no more of a word, as `a_1.in` and `a` do.
    Whole(usize),
    /// With its name and a number, as `a1.in` does.
    Numbered(usize),
    /// `a2.in` is the second test of `a`, or the test of `a2`.
    Either { numbered: usize, whole: usize },
}

/// Whether tests can be named after a source with this stem. A number cannot, since `1.in` and `2_1.in` say
/// nothing about `1.cpp` or `2.cpp`.
pub fn can_name_tests(stem: &str) -> bool {
    stem.contains(char::is_alphabetic) && !is_common_word(stem)
}

/// Whether `name` is one that tests and their folders have in any problem.
pub fn is_common_word(name: &str) -> bool {
    name.chars().all(char::is_alphabetic)
        && (is_layout_word(name)
            || COMMON_WORDS.split(' ').any(|word| word.eq_ignore_ascii_case(name)))
}

/// A source's name without its extension, or a folder's whole name.
pub fn stem_of(source: &Path) -> String {
    let resolved = || fs::name_of(&fs::resolve(&source.join("."))).into_owned();
    if source.join(".").is_dir() { resolved() } else { fs::stem_of(source).into_owned() }
}

fn folded(name: &str) -> Cow<'_, str> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
    if is_plain { name.into() } else { composed(name).to_lowercase().into() }
}

impl Names {
    pub fn add(&mut self, stem: &str) {
        if can_name_tests(stem) && self.number_of(stem).is_none() {
            let name = folded(stem).into_owned();
            self.has_length.resize(self.has_length.len().max(name.len() + 1), false);
            self.has_length[name.len()] = true;
            self.numbers.insert(name, self.as_written.len());
            self.as_written.push(stem.to_owned());
        }
    }

    pub fn number_of(&self, stem: &str) -> Option<usize> {
        self.numbers.get(&*folded(stem)).copied()
    }

    /// The longest name that fits counts.
    pub fn claim_on(&self, name: &str) -> Option<Claim> {
        let name = folded(name);
        let (mut claim, mut previous) = (None, ' ');
        for (end, next) in name.char_indices().chain([(name.len(), ' ')]) {
            let is_numbered = next.is_ascii_digit() && !previous.is_ascii_digit();
            previous = next;
            match self.has_length.get(end) {
                None => break,
                Some(true) if is_numbered || !next.is_alphanumeric() => {}
                Some(_) => continue,
            }
            let Some(&source) = self.numbers.get(&name[..end]) else { continue };
            let has_other_number = name[end..].contains(|c: char| c.is_ascii_digit());
            claim = Some(match claim {
                _ if is_numbered => Claim::Numbered(source),
                Some(Claim::Numbered(numbered)) if !has_other_number => {
                    Claim::Either { numbered, whole: source }
                }
                _ => Claim::Whole(source),
            });
        }
        claim
    }
}
