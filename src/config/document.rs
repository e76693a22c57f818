//! The text of a config: reads typed values out of it, and points into it when one is wrong.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::de::DeTable;
use toml::{Spanned, Value};

use super::file::{self, ConfigFile, LanguageTable, ProblemTable, Strings};
use super::globs::Glob;
use super::problem_settings::ProblemSettings;
use super::values;
use crate::build::{Adjustment, Languages, Template};
use crate::error::{Error, Result};
use crate::model::{Program, Verdict, Verdicts};
use crate::text::{Mistake, Pointer, closest, decode, near_miss, show};

const BACKSLASH_HELP: &str =
    "is this a Windows path? Write / instead of \\, which works everywhere";

#[derive(Default)]
pub struct Document {
    path: PathBuf,
    text: String,
}

impl Document {
    pub fn new(path: &Path, bytes: &[u8]) -> Result<Self> {
        let bytes = decode::to_plain(bytes);
        let text = decode::to_text(&bytes).map_err(|bad_byte| {
            let mistake = Mistake::new(bad_byte, "the config is in neither UTF-8 nor UTF-16");
            Error::in_file(path, &bytes, *mistake).with_help("save it as UTF-8".to_owned())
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
        let (last, tables) = keys.split_last()?;
        let root = DeTable::parse(&self.text).ok()?.into_inner();
        let table =
            tables.iter().try_fold(&root, |table, key| table.get(*key)?.get_ref().as_table())?;
        Some(self.place(table.get_key_value(*last)?.0.span()))
    }

    pub fn error(&self, span: Range<usize>, rule: impl Into<String>) -> Error {
        Error::in_file(&self.path, self.text.as_bytes(), *Mistake::new(span, rule))
    }

    pub fn parse(&self) -> Result<ConfigFile> {
        toml::from_str(&self.text).map_err(|error| {
            let span = error.span().unwrap_or(0..0);
            if error.message().starts_with("unknown field") {
                return self.unknown_key(span, error.message());
            }
            let start = self.text.floor_char_boundary(span.start);
            let line_start = self.text[..start].rfind('\n').map_or(0, |end| end + 1);
            let line = self.text[line_start..].lines().next().unwrap_or_default();
            let help = match line.trim() {
                _ if line.contains('\\') => Some(BACKSLASH_HELP),
                _ if line.contains(['“', '”', '‘', '’']) => {
                    Some("use straight quotes, not curly ones")
                }
                fence if fence.starts_with("```") => Some("this is a Markdown fence: delete it"),
                "[rule]" => Some("write [[rule]], with double brackets"),
                _ if line.starts_with("problem") => {
                    Some("a problem is chosen in a [[rule]] or by -p")
                }
                _ => None,
            };
            self.error(span, error.message()).with_help(help.map(str::to_owned))
        })
    }

    /// Serde's message has the key and then the known keys, each in backticks.
    fn unknown_key(&self, span: Range<usize>, message: &str) -> Error {
        let mut names = message.split('`').skip(1).step_by(2);
        let key = names.next().unwrap_or_default();
        let top_keys = file::keys::<ConfigFile>();
        let is_top_level = names.clone().eq(top_keys.iter().copied());
        let help = if file::keys::<ProblemTable>().contains(&key) {
            format!("`{key}` belongs in a [problem.NAME] table")
        } else if top_keys.contains(&key) {
            format!("`{key}` belongs at the top of the file, above every table")
        } else if is_top_level && closest(key, names.clone()).is_none() {
            format!("{}; if this is another tool's file, pass --no-config", near_miss(key, names))
        } else {
            near_miss(key, names)
        };
        self.error(span, format!("unknown key `{key}`")).with_help(help)
    }

    /// Runs a flag's parser on a value, so that `2` gets the same advice as `"2"`.
    pub fn value<T>(
        &self,
        value: &Spanned<Value>,
        parse: impl Fn(&str) -> std::result::Result<T, String>,
    ) -> Result<T> {
        let text =
            value.get_ref().as_str().map_or_else(|| value.get_ref().to_string(), str::to_owned);
        parse(&text).map_err(|rule| self.error(value.span(), rule))
    }

    pub fn optional<T>(
        &self,
        value: Option<&Spanned<Value>>,
        parse: impl Fn(&str) -> std::result::Result<T, String>,
    ) -> Result<Option<T>> {
        value.map(|value| self.value(value, parse)).transpose()
    }

    /// Refuses backslashes, which TOML may have turned into tabs and line ends.
    pub fn path_text<'a>(&self, text: &'a Spanned<String>) -> Result<&'a str> {
        match text.get_ref() {
            path if path.contains(|c: char| (c == '\\' && !cfg!(windows)) || c.is_control()) => {
                Err(self.backslash(text.span()))
            }
            path if path.is_empty() => Err(self.error(text.span(), "the path is empty")),
            path => Ok(path),
        }
    }

    fn backslash(&self, span: Range<usize>) -> Error {
        self.error(span, "a backslash in a path").with_help(BACKSLASH_HELP.to_owned())
    }

    pub fn path(&self, text: &Spanned<String>) -> Result<PathBuf> {
        Ok(self.folder().join(self.path_text(text)?))
    }

    pub fn optional_path(&self, text: &Option<Spanned<String>>) -> Result<Option<PathBuf>> {
        text.as_ref().map(|text| self.path(text)).transpose()
    }

    pub fn globs(&self, patterns: &Spanned<Strings>) -> Result<Vec<Glob>> {
        let compile = |pattern: &Spanned<String>| {
            Glob::parse(&self.path_text(pattern)?.replace('\\', "/"))
                .map_err(|rule| self.error(pattern.span(), rule))
        };
        file::items(patterns).iter().map(compile).collect()
    }

    pub fn program(&self, command: &Spanned<Strings>) -> Result<Program> {
        let program = match command.get_ref() {
            Strings::One(line) => {
                // Outside quotes, a backslash before a letter can only be meant as a separator.
                let written = self.text.get(command.span()).unwrap_or_default().as_bytes();
                let separates = |pair: &[u8]| {
                    pair[0] == b'\\' && pair[1].is_ascii_alphanumeric() && pair[1] != b'u'
                };
                let is_intact = cfg!(windows) && !line.contains(char::is_control);
                if !is_intact && !line.contains(['\'', '"']) && written.windows(2).any(separates) {
                    return Err(self.backslash(command.span()));
                }
                values::program(line)
            }
            Strings::Many(_) => values::program_of_words(self.words(command)?),
        };
        Ok(program.map_err(|rule| self.error(command.span(), rule))?.in_folder(self.folder()))
    }

    fn words(&self, words: &Spanned<Strings>) -> Result<Vec<String>> {
        match words.get_ref() {
            Strings::One(line) => {
                values::words(line).map_err(|rule| self.error(words.span(), rule))
            }
            Strings::Many(items) => Ok(items.iter().map(|item| item.get_ref().clone()).collect()),
        }
    }

    pub fn verdicts(&self, codes: &Spanned<Strings>) -> Result<Verdicts> {
        file::items(codes).iter().try_fold(Verdicts::default(), |expect, code| {
            let verdict = Verdict::from_code(code.get_ref()).filter(|v| v.is_about_the_solver());
            verdict.map(|verdict| expect.with(verdict)).ok_or_else(|| {
                let known =
                    Verdict::ALL.into_iter().filter(|v| v.is_about_the_solver()).map(Verdict::code);
                self.error(code.span(), format!("a solver cannot expect `{}`", code.get_ref()))
                    .with_help(near_miss(code.get_ref(), known))
            })
        })
    }

    pub fn languages(
        &self,
        tables: &BTreeMap<Spanned<String>, LanguageTable>,
    ) -> Result<Languages> {
        let template = |words: &Option<Spanned<Strings>>| {
            let parse = |words: &Spanned<Strings>| {
                Template::new(self.words(words)?).map_err(|rule| self.error(words.span(), rule))
            };
            words.as_ref().map(parse).transpose()
        };
        let mut languages = Languages::default();
        for (name, table) in tables {
            let adjustment = Adjustment {
                extensions: table.extensions.as_ref().map(|list| self.words(list)).transpose()?,
                compile: template(&table.compile)?,
                run: template(&table.run)?,
                flags: template(&table.flags)?,
            };
            languages.adjust(name.get_ref(), adjustment).map_err(|rule| {
                self.error(name.span(), rule).with_help(Languages::name_like(name.get_ref()))
            })?;
        }
        Ok(languages)
    }

    pub fn problem_settings(&self, table: &ProblemTable) -> Result<ProblemSettings> {
        let program = |command: &Option<_>| command.as_ref().map(|c| self.program(c)).transpose();
        let words = |words: &Option<_>| words.as_ref().map(|words| self.words(words)).transpose();
        Ok(ProblemSettings {
            time_limit: self.optional(table.time_limit.as_ref(), values::time_limit)?,
            memory_limit: self.optional(table.memory_limit.as_ref(), values::size)?,
            output_limit: self.optional(table.output_limit.as_ref(), values::size)?,
            checker: self.optional(table.checker.as_ref(), values::checker_kind)?,
            float_tolerance: self.optional(table.float_tolerance.as_ref(), values::tolerance)?,
            checker_command: program(&table.checker_command)?,
            checker_args: words(&table.checker_args)?,
            checker_time_limit: self
                .optional(table.checker_time_limit.as_ref(), values::time_limit)?,
            reference: program(&table.reference)?,
            validator: program(&table.validator)?,
            compile_flags: words(&table.compile_flags)?,
            sanitize: table.sanitize,
            file_io: self.optional(table.file_io.as_ref(), values::file_names)?,
            private_dir: table.private_dir,
            confine: table.confine == Some(true),
            no_confine: table.confine == Some(false),
            interactor: program(&table.interactor)?,
            passes: self.optional(table.passes.as_ref(), values::passes)?,
            no_answers: table.answers == Some(false),
            max_score: self.optional(table.max_score.as_ref(), values::max_score)?,
            maximize: table.maximize,
            minimize: table.minimize,
        })
    }
}
