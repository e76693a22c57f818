//! The text of a config, and how to point into it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::error::{Error, Result};
use crate::text::{Mistake, Pointer, decode, show};

pub const BACKSLASH_HELP: &str =
    "is this a Windows path? Write / instead of \\, which works everywhere";

#[derive(Default)]
pub struct Document {
    path: PathBuf,
    pub(super) text: String,
}

impl Document {
    pub fn new(path: &Path, bytes: &[u8]) -> Result<Self> {
        let bytes = decode::to_plain(bytes);
        let text = decode::to_text(&bytes).map_err(|bad_byte| {
            let mistake = Mistake::new(bad_byte, "the config is in neither UTF-8 nor UTF-16");
            Error::in_file(path, &bytes, *mistake).with_help("save it as UTF-8")
        })?;
        Ok(Self { path: path.to_owned(), text })
    }

    /// What the config's paths are relative to.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    pub fn exists(&self) -> bool {
        !self.path.as_os_str().is_empty()
    }

    /// `config.toml:7`.
    pub fn place(&self, span: Range<usize>) -> String {
        format!("{}:{}", show::path(&self.path), Pointer::new(self.text.as_bytes(), span).line)
    }

    /// The place of a key such as `["problem", "sum", "time_limit"]`, if the file has it.
    pub fn place_of(&self, keys: &[&str]) -> Option<String> {
        let root = self.parse().ok()?;
        Some(self.place(keys.iter().try_fold(&root, |table, key| table.get_ref().get(key))?.span()))
    }

    pub fn error(&self, span: Range<usize>, rule: impl Into<String>) -> Error {
        Error::in_file(&self.path, self.text.as_bytes(), *Mistake::new(span, rule))
    }

    pub(super) fn parse(&self) -> Result<Spanned<DeValue<'_>>> {
        let root = DeTable::parse(&self.text).map_err(|error| {
            let span = error.span().unwrap_or(0..0);
            let start = self.text.floor_char_boundary(span.start);
            let line_start = self.text[..start].rfind('\n').map_or(0, |end| end + 1);
            let help = match self.text[line_start..].lines().next().unwrap_or_default().trim() {
                line if line.contains('\\') => Some(BACKSLASH_HELP),
                line if line.contains(['“', '”', '‘', '’']) => Some("use straight quotes"),
                line if line.starts_with("```") => Some("this is a Markdown fence: delete it"),
                _ => None,
            };
            self.error(span, error.message()).with_optional_help(help)
        })?;
        Ok(Spanned::new(root.span(), DeValue::Table(root.into_inner())))
    }
}
