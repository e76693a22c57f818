//! Globs over a case's path below the input folder. They match characters, not bytes, and take the
//! composed and the decomposed form of a character as the same.

use std::path::MAIN_SEPARATOR;

use super::pattern::{self, Pattern, Piece};
use super::values::Parsed;
use crate::error::{Error, Result};
use crate::text::decode::composed;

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
        let alternatives =
            pattern::parse(&pattern).map_err(|fault| format!("bad glob \"{written}\": {fault}"))?;
        Ok(Self { written: written.to_owned(), pattern, alternatives })
    }

    fn is_plain(&self) -> bool {
        !self.pattern.trim_start_matches("**/").contains(['*', '?'])
    }

    fn or_followed_by(mut self, ending: [Piece; 2]) -> Self {
        let longer = self.alternatives.iter().map(|start| [start, &ending[..]].concat());
        self.alternatives.extend(Vec::from_iter(longer));
        self
    }

    /// The same, and everything in a folder that it matches.
    pub fn or_below(self) -> Self {
        self.or_followed_by([Piece::Literal('/'), Piece::Rest])
    }

    /// A plain name such as `drafts` may be a folder's, and then stands for all that is in it.
    pub fn or_folder(self) -> Self {
        if self.is_plain() { self.or_below() } else { self }
    }

    /// A plain name such as `01` may also be a file's without its extension.
    fn or_folder_or_stem(self) -> Self {
        let extension = [Piece::Literal('.'), Piece::Star];
        if self.is_plain() { self.or_below().or_followed_by(extension) } else { self }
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
pub struct Globs(pub Vec<Glob>);

impl Globs {
    /// Globs as `--filter` and `--hide` take them.
    pub fn of_cases(words: &[String]) -> Result<Self> {
        let parse =
            |word: &String| Glob::parse(&word.replace(MAIN_SEPARATOR, "/")).map_err(Error::new);
        let globs = words.iter().map(|word| parse(word).map(Glob::or_folder_or_stem));
        globs.collect::<Result<_>>().map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The globs, as they were written, of which `has_match` is false.
    pub fn unmatched(&self, has_match: &dyn Fn(&Self) -> bool) -> Vec<&str> {
        let unmatched = self.0.iter().filter(|&glob| !has_match(&Self(vec![glob.clone()])));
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
        let fits = |one: &Pattern| {
            pattern::matches(one, &path)
                || in_lower_case.as_ref().is_some_and(|path| pattern::matches(one, path))
        };
        self.0.iter().position(|glob| glob.alternatives.iter().any(fits))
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
            ("{a/**,b}/1.in", "a/x/1.in", "a/x/2.in"),
            ("**,x", "a,x", "a"),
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
            let globs = Globs(vec![Glob::parse(glob).unwrap()]);
            assert!(globs.matches(matching) && !globs.matches(other), "{glob}");
        }
        assert!(
            ["[a", "{a", "a}", "[z-a]", &"{a,b}".repeat(40)]
                .iter()
                .all(|glob| Glob::parse(glob).is_err())
        );
    }
}
