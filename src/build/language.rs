//! The table of languages.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use memchr::memmem;
use serde::Deserialize;

/// One entry of `languages.toml`, which explains the fields.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    pub extensions: Vec<String>,
    interpreters: Vec<String>,
    crash_starts: Vec<String>,
    crash_words: Vec<String>,
    advice: Vec<(String, String)>,
}

pub(super) static STANDARD: LazyLock<BTreeMap<String, Language>> = LazyLock::new(|| {
    toml::from_str(include_str!("languages.toml")).expect("the table of languages is well formed")
});

pub(super) fn is_interpreter(name: &str) -> bool {
    STANDARD.values().any(|language| language.interpreters.iter().any(|known| known == name))
}

pub(super) fn is_source_extension(extension: &str) -> bool {
    STANDARD.values().any(|language| language.extensions.iter().any(|known| known == extension))
}

/// What to do about the failure that a runtime has reported on `stderr`.
pub(super) fn advice(stderr: &[u8]) -> Option<&'static str> {
    let mut all = STANDARD.values().flat_map(|language| &language.advice);
    all.find(|(sign, _)| holds(stderr, sign)).map(|(_, advice)| advice.as_str())
}

/// Whether an interpreter is reporting an uncaught error, or a script that it cannot load. What a
/// checker has only quoted from the `judged` output does not count.
pub fn is_crash_report(stderr: &[u8], judged: &[u8]) -> bool {
    let is_sign = |line: &str, language: &Language| {
        let unquoted = line.trim_end().trim_end_matches(['"', '\'', '`', '.']);
        let starts = language.crash_starts.iter().any(|start| line.starts_with(start));
        (starts && !holds(judged, unquoted))
            || language
                .crash_words
                .iter()
                .any(|words| line.contains(words) && !holds(judged, words))
    };
    let stderr = String::from_utf8_lossy(stderr);
    stderr.lines().any(|line| STANDARD.values().any(|language| is_sign(line, language)))
}

fn holds(text: &[u8], part: &str) -> bool {
    memmem::find(text, part.as_bytes()).is_some()
}
