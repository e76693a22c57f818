//! A value of the config that knows its place, so that an error can point at it.

use std::ops::Range;
use std::path::PathBuf;

use toml::Spanned;
use toml::de::DeValue;

use super::document::{BACKSLASH_HELP, Document};
use super::globs::Glob;
use super::values::{self, Parsed};
use crate::build::relocated;
use crate::error::{Error, Result};
use crate::model::Program;
use crate::text::{closest, near_miss};

pub const TOP_KEYS: &str = "input_dir output_dir expected_dir reports jobs ignore relaxed \
    require_expected csv_bom encoding hide decision rule problem language";
pub const PROBLEM_KEYS: &str = "command source solver group case time_limit memory_limit output_limit \
    checker float_tolerance checker_command checker_args checker_time_limit any_exit reference validator \
    shape compile_flags sanitize leaks with build start under file_io private_dir confine interactor passes answers max_score \
    maximize minimize";

#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub document: &'a Document,
    pub spanned: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    pub fn span(self) -> Range<usize> {
        self.spanned.span()
    }

    pub fn error(self, rule: impl Into<String>) -> Error {
        self.document.error(self.span(), rule)
    }

    fn must_be(self, what: &str) -> Error {
        self.error(format!("{what} must come here, not this {}", self.spanned.get_ref().type_str()))
    }

    /// The value, once it is known to be a table with none but the `known` keys.
    pub fn table(self, known: &str) -> Result<Self> {
        let table = self.spanned.get_ref().as_table().ok_or_else(|| self.must_be("a table"))?;
        let is_among = |keys: &str, key: &str| keys.split_whitespace().any(|other| other == key);
        let Some(unknown) = table.keys().find(|key| !is_among(known, key.get_ref())) else {
            return Ok(self);
        };
        let (key, names) = (&**unknown.get_ref(), known.split_whitespace());
        let help = if is_among(PROBLEM_KEYS, key) {
            format!("`{key}` belongs in a [problem.NAME] table")
        } else if is_among(TOP_KEYS, key) {
            format!("`{key}` belongs at the top of the file, above every table")
        } else if known == TOP_KEYS && closest(key, names.clone()).is_none() {
            format!("{}; if this is another tool's file, pass --no-config", near_miss(key, names))
        } else {
            near_miss(key, names)
        };
        Err(self.document.error(unknown.span(), format!("unknown key `{key}`")).with_help(help))
    }

    pub fn get(self, key: &str) -> Option<Self> {
        Some(Self { spanned: self.spanned.get_ref().get(key)?, ..self })
    }

    pub fn required(self, key: &str) -> Result<Self> {
        self.get(key).ok_or_else(|| self.error(format!("the key `{key}` is missing")))
    }

    /// What `read` makes of the value of `key`, if the table has that key.
    pub fn read<T>(self, key: &str, read: fn(Self) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// Runs a flag's parser on the value of `key`, so that `2` gets the same advice as `"2"`.
    pub fn parse<T>(self, key: &str, parse: fn(&str) -> Parsed<T>) -> Result<Option<T>> {
        self.get(key).map(|value| value.checked(parse(&value.text()))).transpose()
    }

    pub fn checked<T>(self, parsed: Parsed<T>) -> Result<T> {
        parsed.map_err(|rule| self.error(rule))
    }

    /// Whether the table has `key`, and it is true.
    pub fn is_on(self, key: &str) -> Result<bool> {
        Ok(self.read(key, Self::boolean)? == Some(true))
    }

    /// The tables `[[key]]`, each with none but the `known` keys.
    pub fn tables(self, key: &str, known: &str) -> Result<Vec<Self>> {
        let Some(list) = self.get(key) else { return Ok(Vec::new()) };
        if !list.spanned.get_ref().is_array() {
            return Err(list.error(format!("write each {key} as a table in double brackets")));
        }
        list.items().into_iter().map(|table| table.table(known)).collect()
    }

    /// The tables `[key.NAME]`, each with its name and none but the `known` keys.
    pub fn named_tables(self, key: &str, known: &str) -> Result<Vec<(Spanned<&'a str>, Self)>> {
        let Some(all) = self.get(key) else { return Ok(Vec::new()) };
        let help = (key == "problem").then_some("a problem is chosen in a [[rule]] or by -p");
        let not_tables = || all.must_be(&format!("[{key}.NAME] tables")).with_optional_help(help);
        let tables = all.spanned.get_ref().as_table().ok_or_else(not_tables)?.iter();
        let named = tables.map(|(name, spanned)| {
            let table = Self { spanned, ..self }.table(known)?;
            Ok((Spanned::new(name.span(), &**name.get_ref()), table))
        });
        named.collect()
    }

    /// The keys and the values of a table.
    pub fn entries(self) -> Result<Vec<(&'a str, Self)>> {
        let table = self.spanned.get_ref().as_table().ok_or_else(|| self.must_be("a table"))?;
        Ok(table
            .iter()
            .map(|(key, spanned)| (&**key.get_ref(), Self { spanned, ..self }))
            .collect())
    }

    /// The items of a list. Any other value is a list of one.
    pub fn items(self) -> Vec<Self> {
        let items = self.spanned.get_ref().as_array().map(|items| &items[..]);
        let items = items.unwrap_or(std::slice::from_ref(self.spanned));
        items.iter().map(|spanned| Self { spanned, ..self }).collect()
    }

    /// A string's content, or any other value as text.
    pub fn text(self) -> String {
        match self.spanned.get_ref() {
            DeValue::String(text) => text.to_string(),
            DeValue::Integer(n) if let Ok(n) = i64::from_str_radix(n.as_str(), n.radix()) => {
                n.to_string()
            }
            DeValue::Float(n) if let Ok(n) = n.as_str().parse::<f64>() => format!("{n:?}"),
            _ => self.written().to_owned(),
        }
    }

    fn written(self) -> &'a str {
        self.document.text.get(self.span()).unwrap_or_default()
    }

    pub fn string(self) -> Result<&'a str> {
        self.spanned.get_ref().as_str().ok_or_else(|| self.must_be("text in quotes"))
    }

    pub fn boolean(self) -> Result<bool> {
        self.spanned.get_ref().as_bool().ok_or_else(|| self.must_be("true or false"))
    }

    /// Refuses backslashes, which TOML may have turned into tabs and line ends.
    pub fn path_text(self) -> Result<&'a str> {
        let is_backslash = |c: char| (c == '\\' && !cfg!(windows)) || c.is_control();
        match self.string()? {
            "" => Err(self.error("the path is empty")),
            path if path.contains(is_backslash) => Err(self.backslash()),
            path => Ok(path),
        }
    }

    fn backslash(self) -> Error {
        self.error("a backslash in a path").with_help(BACKSLASH_HELP)
    }

    pub fn path(self) -> Result<PathBuf> {
        Ok(self.document.folder().join(self.path_text()?))
    }

    pub fn globs(self) -> Result<Vec<Glob>> {
        let parse = |glob: Self| glob.checked(Glob::parse(&glob.path_text()?.replace('\\', "/")));
        self.items().into_iter().map(parse).collect()
    }

    /// A list of words, or a string that is split into them as a shell would.
    pub fn words(self) -> Result<Vec<String>> {
        match self.spanned.get_ref() {
            DeValue::String(line) => self.checked(values::words(line)),
            _ => self.items().into_iter().map(|word| word.string().map(str::to_owned)).collect(),
        }
    }

    /// Like [`Self::words`], for a compiler that may run elsewhere than in the config's folder.
    pub fn flags(self) -> Result<Vec<String>> {
        Ok(relocated(self.words()?, self.document.folder()))
    }

    pub fn program(self) -> Result<Program> {
        let program = match self.spanned.get_ref() {
            DeValue::String(line) if self.has_windows_path(line) => return Err(self.backslash()),
            DeValue::String(line) => values::program(line),
            _ => values::program_of_words(self.words()?),
        };
        Ok(self.checked(program)?.in_folder(self.document.folder()))
    }

    /// Outside quotes, a backslash before a letter can only be meant as a separator.
    fn has_windows_path(self, line: &str) -> bool {
        let separates =
            |pair: &[u8]| pair[0] == b'\\' && pair[1].is_ascii_alphanumeric() && pair[1] != b'u';
        let is_intact = cfg!(windows) && !line.contains(char::is_control);
        let has_separator = self.written().as_bytes().windows(2).any(separates);
        !is_intact && !line.contains(['\'', '"']) && has_separator
    }
}
