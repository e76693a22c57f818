//! Why a job could not be done at all. A failed case is a row, never an error.

use std::path::Path;
use std::{fmt, io};

use crate::text::{Mistake, Pointer, show};

pub type Result<T> = std::result::Result<T, Error>;

/// Why caserun could not do what was asked: a bad config, no cases, a folder it may not write to.
///
/// It displays as a message for people, with the place and the way out where they are known.
#[derive(Clone, Debug)]
pub struct Error {
    message: String,
    excerpt: Vec<String>,
    help: Option<String>,
}

/// An [`Error`] whose message is made as by `format!`.
macro_rules! error {
    ($($message:tt)+) => { $crate::error::Error::new(format!($($message)+)) };
}

/// Returns from the function with such an error.
macro_rules! bail {
    ($($message:tt)+) => { return Err($crate::error::error!($($message)+)) };
}

pub(crate) use {bail, error};

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), excerpt: Vec::new(), help: None }
    }

    /// `action` completes "cannot …", as in "write".
    pub(crate) fn io(action: &str, path: &Path, error: &io::Error) -> Self {
        Self::new(format!("cannot {action} {}: {}", show::path(path), cause(error)))
    }

    /// A mistake in `text`, which is the content of `file`.
    pub(crate) fn in_file(file: &Path, text: &[u8], mistake: Mistake) -> Self {
        Self::at(file, Pointer::new(text, mistake.span), &mistake.rule)
            .with_optional_help(mistake.help)
    }

    pub(crate) fn at(file: &Path, pointer: Pointer, rule: &str) -> Self {
        let Pointer { line, column, excerpt } = pointer;
        let message = format!("{}:{line}:{column}: {rule}", show::path(file));
        Self { message, excerpt: excerpt.into(), help: None }
    }

    /// The lines that show the cause, which must be printable.
    pub(crate) fn with_lines(self, excerpt: Vec<String>) -> Self {
        Self { excerpt, ..self }
    }

    /// For a warning: the message, and the line of its excerpt that says most.
    pub(crate) fn in_one_line(&self) -> String {
        let is_error = |line: &&String| line.to_lowercase().contains("error");
        let line = self.excerpt.iter().find(is_error).or(self.excerpt.last());
        line.map_or(self.message.clone(), |line| format!("{}: {}", self.message, line.trim()))
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub(crate) fn with_optional_help(self, help: Option<impl Into<String>>) -> Self {
        Self { help: help.map(Into::into).or(self.help), ..self }
    }

    /// For general advice, which must not hide the error's own.
    pub(crate) fn or_help(self, help: Option<&str>) -> Self {
        Self { help: self.help.or(help.map(Into::into)), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&show::printable(self.message.as_bytes()))?;
        for line in &self.excerpt {
            write!(f, "\n  {line}")?;
        }
        match &self.help {
            Some(help) => write!(f, "\n  help: {}", show::printable(help.as_bytes())),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {}

/// The system's words for an error, without its number.
pub fn cause(error: &io::Error) -> String {
    let text = error.to_string();
    text.split_once(" (os error").map_or(&*text, |(words, _)| words).to_owned()
}

pub trait Context<T> {
    /// Turns an I/O error into "cannot `action` `path`: cause".
    fn or_cannot(self, action: &str, path: &Path) -> Result<T>;
}

impl<T> Context<T> for io::Result<T> {
    fn or_cannot(self, action: &str, path: &Path) -> Result<T> {
        self.map_err(|error| Error::io(action, path, &error))
    }
}
