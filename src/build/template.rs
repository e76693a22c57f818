//! The words of a command, with placeholders such as `{source}`.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use crate::text::near_miss;

const PLACEHOLDERS: [&str; 10] = [
    "source",
    "folder",
    "binary",
    "build",
    "flags",
    "classpath",
    "main",
    "heap",
    "stack",
    "mainstack",
];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Template(Vec<String>);

impl TryFrom<String> for Template {
    type Error = String;

    fn try_from(line: String) -> Result<Self, String> {
        Self::new(shell_words::split(&line).map_err(|error| error.to_string())?)
    }
}

impl Template {
    pub fn new(words: Vec<String>) -> Result<Self, String> {
        for word in &words {
            let opened = word.match_indices('{').filter(|&(at, _)| !word[..at].ends_with('$'));
            let mut names = opened.filter_map(|(at, _)| Some(word[at + 1..].split_once('}')?.0));
            let is_unknown = |name: &&str| {
                !name.is_empty()
                    && name.bytes().all(|byte| byte.is_ascii_lowercase())
                    && !PLACEHOLDERS.contains(name)
            };
            if let Some(name) = names.find(is_unknown) {
                let help = near_miss(name, PLACEHOLDERS);
                return Err(format!("unknown placeholder {{{name}}}; {}", help));
            }
        }
        Ok(Self(words))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn words(&self) -> &[String] {
        &self.0
    }

    pub fn mentions(&self, placeholder: &str) -> bool {
        self.0.iter().any(|word| word.contains(&format!("{{{placeholder}}}")))
    }

    /// A placeholder that is a whole word becomes a word for each of its values.
    pub fn fill(&self, values: &[(&str, Vec<OsString>)]) -> Vec<OsString> {
        let value_at = |text: &str| {
            let name = text.strip_prefix('{')?.split_once('}')?.0;
            values.iter().find(|(known, _)| *known == name)
        };
        let fill_word = |word: &String| match value_at(word) {
            Some((name, values)) if word.len() == name.len() + 2 => values.clone(),
            _ => {
                let mut filled = OsString::new();
                let mut rest = word.as_str();
                while let Some(character) = rest.chars().next() {
                    let (text, length) = match value_at(rest) {
                        Some((name, values)) => (values.join(" ".as_ref()), name.len() + 2),
                        None => (character.to_string().into(), character.len_utf8()),
                    };
                    filled.push(text);
                    rest = &rest[length..];
                }
                vec![filled]
            }
        };
        self.0.iter().flat_map(fill_word).collect()
    }
}
