//! A command as the user gave it.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::job::{Job, Limits};
use super::system;
use crate::error::{Error, Result};

#[derive(Clone, Debug)]
pub struct Program {
    name: String,
    arguments: Vec<String>,
    /// Where it runs, if not in the working directory.
    folder: Option<PathBuf>,
}

impl Program {
    /// Splits `line` into words as a shell would, but nothing more.
    pub fn parse(line: &str) -> std::result::Result<Self, String> {
        let words = shell_words::split(line).map_err(|error| error.to_string())?;
        let is_operator = |word: &&str| {
            matches!(*word, "|" | "<" | ">" | ">>" | "2>" | "2>&1" | "&&" | "||" | ";")
                && words.iter().any(|split| split == word)
        };
        match line.split_whitespace().find(is_operator) {
            Some(operator) => {
                Err(format!("no shell runs a command, so `{operator}` needs sh -c '…'"))
            }
            None => Self::from_words(words),
        }
    }

    pub fn from_words(mut words: Vec<String>) -> std::result::Result<Self, String> {
        if words.first().is_none_or(String::is_empty) {
            return Err("the command is empty".to_owned());
        }
        Ok(Self { name: words.remove(0), arguments: words, folder: None })
    }

    pub fn in_folder(self, folder: &Path) -> Self {
        Self { folder: Some(folder.to_owned()).filter(|f| !f.as_os_str().is_empty()), ..self }
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        [&self.name].into_iter().chain(&self.arguments).map(String::as_str)
    }

    /// The program's file, unless it is to be found on `PATH`.
    fn path(&self) -> Option<PathBuf> {
        self.name.contains('/').then(|| self.in_own_folder())
    }

    fn in_own_folder(&self) -> PathBuf {
        let path = self.folder.as_deref().unwrap_or(Path::new(".")).join(&self.name);
        // A relative path would be read from the new working directory.
        if self.folder.is_some() { std::path::absolute(&path).unwrap_or(path) } else { path }
    }

    pub fn job(&self, more_arguments: Vec<OsString>, input: PathBuf, limits: Limits) -> Job {
        Job {
            program: self.path().map_or_else(|| self.name.clone().into(), PathBuf::into_os_string),
            arguments: self.arguments.iter().map(OsString::from).chain(more_arguments).collect(),
            folder: self.folder.clone().map(PathBuf::into_os_string),
            input: input.into_os_string(),
            limits,
        }
    }

    /// Catches, before any work, most reasons why the program would not start.
    pub fn ensure_startable(&self) -> Result<()> {
        let refuse = |cause: &str| Err(self.cannot_start(cause));
        if let Some(path) = self.path() {
            return system::ensure_executable(&path).or_else(|cause| refuse(&cause));
        }
        let folders = env::var_os("PATH").unwrap_or_else(|| "/bin:/usr/bin".into());
        let is_there =
            |folder: PathBuf| system::ensure_executable(&folder.join(&self.name)).is_ok();
        if env::split_paths(&folders).any(is_there) {
            return Ok(());
        }
        let help = self.in_own_folder().is_file().then(|| format!("write ./{}", self.name));
        refuse("there is no such program on PATH").map_err(|error| error.with_help(help))
    }

    pub fn cannot_start(&self, cause: &str) -> Error {
        let help = self.path().is_some_and(|path| path.is_file()).then(|| {
            "compile it, or name its interpreter as in `python3 sol.py`; \
             to run by itself, a script needs chmod +x and a #! line with a Unix line end"
                .to_owned()
        });
        Error::new(format!("cannot start `{}`: {cause}", self.name)).with_help(help)
    }
}
