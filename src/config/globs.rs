//! Globs over a case's path below the input folder. They match characters, not bytes, and take the
//! composed and the decomposed form of a character as the same.

use std::path::MAIN_SEPARATOR;

use aho_corasick::AhoCorasick;
use regex_lite::Regex;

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
    regex: String,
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
        let regex =
            translate(&pattern).map_err(|fault| format!("bad glob \"{written}\": {fault}"))?;
        Ok(Self { written: written.to_owned(), pattern, regex })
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

    fn followed_by(self, regex: &str) -> Self {
        if self.is_plain() { Self { regex: self.regex.clone() + regex, ..self } } else { self }
    }

    /// A plain name such as `drafts` may be a folder's, and then stands for all that is in it.
    pub fn or_folder(self) -> Self {
        self.followed_by("(?:/.*)?")
    }

    /// A plain name such as `01` may also be a file's without its extension.
    fn or_folder_or_stem(self) -> Self {
        self.followed_by(r"(?:/.*|\.[^/]*)?")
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

fn translate(pattern: &str) -> std::result::Result<String, &'static str> {
    let mut regex = String::new();
    let mut open_braces = 0;
    let mut rest = pattern;
    while let Some(character) = rest.chars().next() {
        let starts_a_name =
            pattern[..pattern.len() - rest.len()].chars().last().is_none_or(|c| "/{,".contains(c));
        rest = &rest[character.len_utf8()..];
        let mut take = |text: &str| rest.strip_prefix(text).map(|after| rest = after).is_some();
        match character {
            '*' if starts_a_name && take("*/") => regex += "(?:.*/)?",
            '*' if starts_a_name && take("*") => {
                regex +=
                    if rest.is_empty() || rest.starts_with([',', '}']) { ".*" } else { "[^/]*" };
            }
            '*' => regex += "[^/]*",
            '?' => regex += "[^/]",
            '[' => regex += &class(&mut rest)?,
            '{' => {
                open_braces += 1;
                regex += "(?:";
            }
            ',' if open_braces > 0 => regex.push('|'),
            '}' if open_braces == 0 => return Err("a } has no {"),
            '}' => {
                open_braces -= 1;
                regex.push(')');
            }
            '\\' => {
                let escaped = rest.chars().next().ok_or("it ends in a backslash")?;
                rest = &rest[escaped.len_utf8()..];
                regex += &literal(escaped);
            }
            _ => regex += &literal(character),
        }
    }
    if open_braces == 0 { Ok(regex) } else { Err("a { is never closed") }
}

/// Reads what follows a `[`, up to and with its `]`.
fn class(rest: &mut &str) -> std::result::Result<String, &'static str> {
    let negated = rest.strip_prefix(['!', '^']);
    let body = negated.unwrap_or(rest);
    // A `]` that comes first is a member.
    let (end, _) =
        body.char_indices().skip(1).find(|&(_, c)| c == ']').ok_or("a [ is never closed")?;
    *rest = &body[end + 1..];
    let members: Vec<_> = body[..end].chars().collect();
    let mut members = members.as_slice();
    let mut regex = String::from(if negated.is_some() { "[^/" } else { "[" });
    loop {
        members = match members {
            [first, '-', last, ..] if first > last => return Err("a range runs backwards"),
            [first, '-', last, others @ ..] => {
                regex += &format!("{}-{}", literal(*first), literal(*last));
                others
            }
            [member, others @ ..] => {
                regex += &literal(*member);
                others
            }
            [] => return Ok(regex + "]"),
        };
    }
}

fn literal(character: char) -> String {
    regex_lite::escape(character.encode_utf8(&mut [0; 4]))
}

#[derive(Clone, Debug, Default)]
pub struct Globs {
    globs: Vec<(Glob, Regex)>,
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
    pub fn new(globs: Vec<Glob>) -> Result<Self> {
        let index = if globs.len() >= MANY_GLOBS { Index::of(&globs) } else { None };
        let compile = |glob: Glob| match Regex::new(&format!("^(?:{})$", glob.regex)) {
            Ok(regex) => Ok((glob, regex)),
            Err(_) => Err(Error::new("a glob is too long or too deeply nested")),
        };
        Ok(Self { globs: globs.into_iter().map(compile).collect::<Result<_>>()?, index })
    }

    /// Globs as `--filter` and `--hide` take them.
    pub fn of_cases(words: &[String]) -> Result<Self> {
        let parse =
            |word: &String| Glob::parse(&word.replace(MAIN_SEPARATOR, "/")).map_err(Error::new);
        let globs = words.iter().map(|word| parse(word).map(Glob::or_folder_or_stem));
        Self::new(globs.collect::<Result<_>>()?)
    }

    pub fn is_empty(&self) -> bool {
        self.globs.is_empty()
    }

    /// The globs, as they were written, of which `has_match` is false.
    pub fn unmatched(&self, has_match: &dyn Fn(&Self) -> bool) -> Vec<&str> {
        let alone = |glob: &(Glob, Regex)| Self { globs: vec![glob.clone()], index: None };
        let unmatched = self.globs.iter().filter(|glob| !has_match(&alone(glob)));
        unmatched.map(|(glob, _)| glob.written.as_str()).collect()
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
            let regex = &self.globs[position].1;
            regex.is_match(&path) || in_lower_case.iter().any(|path| regex.is_match(path))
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
            let globs = Globs::new(vec![Glob::parse(glob).unwrap()]).unwrap();
            assert!(globs.matches(matching) && !globs.matches(other), "{glob}");
            assert!(composed(matching).contains(Glob::parse(glob).unwrap().keyword()), "{glob}");
        }
        assert!(["[a", "{a", "a}", "[z-a]"].iter().all(|glob| Glob::parse(glob).is_err()));
    }
}
