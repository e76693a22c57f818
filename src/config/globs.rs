//! Globs over a case's path below the input folder. They match characters, not bytes, and take the
//! composed and the decomposed form of a character as the same.

use std::path::MAIN_SEPARATOR;

use aho_corasick::AhoCorasick;

use super::pattern::{self, Pattern, Piece};
use super::values::Parsed;
use crate::error::{Error, Result};
use crate::text::decode::composed;

/// With fewer globs than this, trying each in turn is quicker than an index.
const MANY_GLOBS: usize = 16;

#[derive(Clone, Debug)]
pub struct Glob {
    written: String,
    /// From the input folder, so that one without a `/` starts with `**/`.
    pattern: String,
    alternatives: Vec<Pattern>,
}

impl Glob {
    /// `*` stays within a folder. Without a `/`, a glob matches the file name at any depth.
    pub fn parse(written: &str) -> Parsed<Self> {
        if written.is_empty() {
            return Err("the glob is empty".to_owned());
        }
        let anchored = written.strip_prefix("./").or(written.strip_prefix('/')).unwrap_or(written);
        let any_depth = if written.contains('/') { "" } else { "**/" };
        let contents = if written.ends_with('/') { "**" } else { "" };
        let pattern = format!("{any_depth}{}{contents}", composed(anchored));
        let alternatives = pattern::parse(&pattern).map_err(|fault| format!("bad glob \"{written}\": {fault}"))?;
        Ok(Self { written: written.to_owned(), pattern, alternatives })
    }

    /// Text that is in every path that matches, if letter case is ignored. It can be empty.
    fn keyword(&self) -> &str {
        let simple = self.pattern.split(['{', '[', '\\']).next().unwrap_or_default();
        // Most paths have the same extension.
        let stem = simple.rsplit_once('.').map_or(simple, |(stem, _)| stem);
        let pieces = stem.split(['*', '?']).map(|piece| piece.trim_start_matches('/'));
        pieces.max_by_key(|piece| piece.len()).unwrap_or_default()
    }

    fn is_plain(&self) -> bool {
        !self.pattern.trim_start_matches("**/").contains(['*', '?'])
    }

    fn or_followed_by(mut self, endings: &[[Piece; 2]]) -> Self {
        if self.is_plain() {
            let longer = |start: &Pattern| Vec::from_iter(endings.iter().map(|end| [start, &end[..]].concat()));
            self.alternatives.extend(Vec::from_iter(self.alternatives.iter().flat_map(longer)));
        }
        self
    }

    /// A plain name such as `drafts` may be a folder's, and then stands for all that is in it.
    pub fn or_folder(self) -> Self {
        self.or_followed_by(&[[Piece::Literal('/'), Piece::Rest]])
    }

    /// A plain name such as `01` may also be a file's without its extension.
    fn or_folder_or_stem(self) -> Self {
        self.or_followed_by(&[[Piece::Literal('/'), Piece::Rest], [Piece::Literal('.'), Piece::Star]])
    }

    pub fn matches_everything(&self) -> bool {
        matches!(self.pattern.trim_start_matches("**/"), "*" | "**")
            && self.pattern.starts_with("**")
    }

    /// Whether it ends like `*.dat` or `*.{dat,inp}`.
    pub fn names_an_extension(&self) -> bool {
        let file_name = self.pattern.rsplit('/').next().unwrap_or_default();
        file_name.rsplit_once('.').is_some_and(|(_, extension)| !extension.contains(['*', '?']))
    }
}

/// A glob that matches only `name`.
pub fn escape(name: &str) -> String {
    let bracketed = |c: char| if "?*[]{}".contains(c) { format!("[{c}]") } else { c.into() };
    name.chars().map(bracketed).collect()
}







#[derive(Clone, Debug, Default)]
pub struct Globs {
    globs: Vec<Glob>,
    index: Option<Index>,
}

/// Finds the few globs that are worth trying on a path.
#[derive(Clone, Debug)]
struct Index {
    keywords: AhoCorasick,
    /// For each keyword, the position of its glob.
    owners: Vec<usize>,
    /// The positions of the globs that have no keyword.
    always: Vec<usize>,
}

impl Index {
    fn of(globs: &[Glob]) -> Option<Self> {
        let (always, owners): (Vec<_>, Vec<_>) =
            (0..globs.len()).partition(|&position| globs[position].keyword().is_empty());
        let keywords = owners.iter().map(|&position| globs[position].keyword());
        let keywords = AhoCorasick::builder().ascii_case_insensitive(true).build(keywords).ok()?;
        Some(Self { keywords, owners, always })
    }

    fn candidates(&self, path: &str) -> impl Iterator<Item = usize> {
        let found = self.keywords.find_overlapping_iter(path);
        found.map(|found| self.owners[found.pattern()]).chain(self.always.iter().copied())
    }
}

impl Globs {
    pub fn new(globs: Vec<Glob>) -> Self {
        Self { index: if globs.len() >= MANY_GLOBS { Index::of(&globs) } else { None }, globs }
    }

    /// Globs as `--filter` and `--hide` take them.
    pub fn of_cases(words: &[String]) -> Result<Self> {
        let parse =
            |word: &String| Glob::parse(&word.replace(MAIN_SEPARATOR, "/")).map_err(Error::new);
        let globs = words.iter().map(|word| parse(word).map(Glob::or_folder_or_stem));
        globs.collect::<Result<_>>().map(Self::new)
    }

    pub fn is_empty(&self) -> bool {
        self.globs.is_empty()
    }

    /// The globs, as they were written, of which `has_match` is false.
    pub fn unmatched(&self, has_match: &dyn Fn(&Self) -> bool) -> Vec<&str> {
        let unmatched = self.globs.iter().filter(|&glob| !has_match(&Self::new(vec![glob.clone()])));
        unmatched.map(|glob| glob.written.as_str()).collect()
    }

    #[inline]
    pub fn matches(&self, path: &str) -> bool {
        !self.is_empty() && self.first_match(path).is_some()
    }

    /// The position of the first glob that matches. `*.in` also matches `A.IN`.
    pub fn first_match(&self, path: &str) -> Option<usize> {
        let path = composed(path);
        let in_lower_case = path.rsplit_once('.').and_then(|(stem, extension)| {
            let has_capitals = extension.bytes().any(|byte| byte.is_ascii_uppercase());
            (has_capitals && !extension.contains('/'))
                .then(|| format!("{stem}.{}", extension.to_ascii_lowercase()))
        });
        let matches = |&position: &usize| {
            let fits = |path: &str| self.globs[position].alternatives.iter().any(|one| pattern::matches(one, path));
            fits(&path) || in_lower_case.as_deref().is_some_and(fits)
        };
        match &self.index {
            Some(index) => index.candidates(&path).filter(matches).min(),
            None => (0..self.globs.len()).find(matches),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glob_matches_characters_within_a_folder() {
        let decomposed = "\u{1100}\u{1161}.in";
        for (glob, matching, other) in [
            ("*.in", "a/b/1.IN", "1.inp"),
            ("a/*", "a/1.in", "a/b/1.in"),
            ("a/**", "a/b/1.in", "ab/1.in"),
            ("a/**/1.in", "a/1.in", "a/b1.in"),
            ("a/", "a/b/1.in", "b/a/1.in"),
            ("**/a*b/*c", "ab/x/aab/cc", "ab/x/c"),
("a**", "x/ab", "ab/c"),
            ("?.in", "가.in", "가나.in"),
            ("?.in", decomposed, "ab.in"),
            ("가*", decomposed, "각.in"),
            (decomposed, "가.in", "나.in"),
            ("[가나]*", "나.in", "다.in"),
            ("[!a-c]", "d", "b"),
            ("[]-]", "]", "a"),
            ("[*].in", "*.in", "1.in"),
            ("{a,b{1,2}}.in", "b2.in", "b.in"),
            ("a+(1).in", "a+(1).in", "aa1.in"),
        ] {
            let globs = Globs::new(vec![Glob::parse(glob).unwrap()]);
            assert!(globs.matches(matching) && !globs.matches(other), "{glob}");
            assert!(composed(matching).contains(Glob::parse(glob).unwrap().keyword()), "{glob}");
        }
        assert!(["[a", "{a", "a}", "[z-a]", &"{a,b}".repeat(40)].iter().all(|glob| Glob::parse(glob).is_err()));
    }
}
