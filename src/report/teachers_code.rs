//! Keeps the teacher's code out of what a compiler, a crash or a test says to a student.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::build::{files_in, is_source_name};
use crate::fs::{self, Blob};

const LONGEST_FILE: u64 = 1 << 20;
/// A line with this many characters in a row of the teacher's code, a bracket among them, quotes it.
const QUOTE_LENGTH: usize = 16;
const INSTEAD: &str = "(a line of the teacher's code)";

#[derive(Default)]
pub struct TeachersCode {
    names: HashSet<String>,
    /// These two are without white space.
    lines: HashSet<String>,
    quotes: HashSet<String>,
}

impl TeachersCode {
    /// Of the sources at and below `paths`. A header's declarations are the student's to know, so only a header
    /// with a test's name counts.
    pub fn read(paths: &[PathBuf]) -> Self {
        let distinct: HashSet<_> = paths.iter().collect();
        let files = distinct.into_iter().flat_map(|path| match path.is_dir() {
            true => files_in(path).into_iter().map(|file| path.join(file)).collect(),
            false => vec![path.clone()],
        });
        let is_secret = |file: &PathBuf| {
            is_source_name(file)
                || (fs::has_extension(file, "h hpp")
                    && fs::name_of(file).to_lowercase().contains("test"))
        };
        let mut code = Self::default();
        files.filter(is_secret).for_each(|file| code.add(&file));
        code
    }

    fn add(&mut self, file: &Path) {
        self.names.insert(fs::name_of(file).into_owned());
        let text = fs::read_start(Blob::File(file), LONGEST_FILE).unwrap_or_default();
        for line in
            String::from_utf8_lossy(&text).lines().map(squeezed).filter(|line| line.len() > 3)
        {
            self.quotes.extend(quotes_in(&line));
            self.lines.insert(line);
        }
    }

    /// `lines` are a log. Those that say where something went wrong stay, as far as they quote nothing.
    pub fn hide_in(&self, lines: &mut Vec<String>) {
        static PLACE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"([\w+-]+\.\w+)(?:", line |:)\d+:?(\d+:)?"#)
                .expect("the pattern is well formed")
        });
        let (mut is_students_next, mut was_hidden) = (false, false);
        lines.retain_mut(|line| {
            let code = squeezed(without_margin(line));
            if std::mem::take(&mut was_hidden)
                && !code.is_empty()
                && code.chars().all(|c| "^~".contains(c))
            {
                return false;
            }
            let place = PLACE.captures(line).map(|found| {
                (self.names.contains(&found[1]), found.get(0).map_or(0, |all| all.end()))
            });
            let is_students =
                std::mem::replace(&mut is_students_next, matches!(place, Some((false, _))))
                    && place.is_none();
            let is_assertion = matches!(place, Some((true, _))) && line.contains("Assertion `");
            let is_quote = is_assertion
                || self.lines.contains(&code)
                || quotes_in(&code).any(|quote| self.quotes.contains(&quote));
            if is_quote && !is_students && !is_students_next {
                let kept = place.filter(|_| !self.lines.contains(&code)).map_or(0, |(_, end)| end);
                (*line, was_hidden) = (format!("{} {INSTEAD}", &line[..kept]), true);
            }
            true
        });
    }
}

/// Without GCC's `12 |`, or pytest's `>` and `E`.
fn without_margin(line: &str) -> &str {
    let after_number = line
        .split_once('|')
        .filter(|(number, _)| number.chars().all(|c| c == ' ' || c.is_ascii_digit()));
    after_number
        .map(|(_, code)| code)
        .or(line.strip_prefix("> "))
        .or(line.strip_prefix("E "))
        .unwrap_or(line)
}

fn squeezed(line: &str) -> String {
    line.split_whitespace().collect()
}

fn quotes_in(line: &str) -> impl Iterator<Item = String> + use<> {
    let letters = Vec::from_iter(line.chars());
    let runs = letters.windows(QUOTE_LENGTH).filter(|run| run.contains(&'(') || run.contains(&'['));
    Vec::from_iter(runs.map(String::from_iter)).into_iter()
}
