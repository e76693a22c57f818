//! A command as the user gave it.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::job::{Job, Limits};
use super::system;
use crate::error::{Error, Result};

const INTERPRETERS: [&str; 14] = [
    "python", "pypy", "node", "deno", "java", "kotlin", "ruby", "perl", "php", "lua", "sh", "bash",
    "go", "mono",
];
const SCRIPT_EXTENSIONS: [&str; 12] =
    ["py", "js", "mjs", "ts", "java", "jar", "rb", "pl", "php", "lua", "sh", "go"];
const NOT_A_PROGRAM: &str = "compile it, or name its interpreter as in `python3 sol.py`; \
    to run by itself, a script needs chmod +x and a #! line with a Unix line end";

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
            (matches!(*word, "|" | "&&" | "||" | ";")
                || word.trim_start_matches('2').starts_with(['<', '>']))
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
        self.name.contains('/').then(|| self.in_own_folder(&self.name))
    }

    fn in_own_folder(&self, file: &str) -> PathBuf {
        let path = self.folder.as_deref().unwrap_or(Path::new(".")).join(file);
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
        let folders = env::var_os("PATH").unwrap_or_else(|| "/bin:/usr/bin".into());
        let is_in = |folder: PathBuf| system::ensure_executable(&folder.join(&self.name)).is_ok();
        if let Some(path) = self.path() {
            system::ensure_executable(&path).map_err(|cause| self.cannot_start(&cause))?;
        } else if !env::split_paths(&folders).any(is_in) {
            let local = self.in_own_folder(&self.name);
            let runs = system::ensure_executable(&local).is_ok();
            let help =
                if runs { format!("write ./{}", self.name) } else { NOT_A_PROGRAM.to_owned() };
            let error = self.cannot_start("there is no such program on PATH");
            return Err(error.with_help(local.is_file().then_some(help)));
        }
        let is_missing = |script: &&str| {
            Path::new(script)
                .extension()
                .is_some_and(|end| SCRIPT_EXTENSIONS.iter().any(|known| end == *known))
                && !self.in_own_folder(script).exists()
        };
        match self.script().filter(is_missing) {
            Some(script) => {
                Err(Error::new(format!("cannot start `{}`: there is no {script}", self.name)))
            }
            None => Ok(()),
        }
    }

    /// The script or class, if the program is an interpreter that is plainly given one.
    pub fn script(&self) -> Option<&str> {
        INTERPRETERS.contains(&self.family()).then_some(())?;
        let mut arguments = self.arguments.iter().map(String::as_str);
        loop {
            match arguments.next()? {
                "-c" | "-e" | "-m" | "-ec" | "-lc" => return None,
                "-cp" | "-classpath" | "-X" | "-W" | "-r" => _ = arguments.next(),
                flag if flag.starts_with('-') || flag == "run" => {}
                script => {
                    return Some(script).filter(|script| !script.contains(char::is_whitespace));
                }
            }
        }
    }

    /// `python` for `/usr/bin/python3.11`.
    fn family(&self) -> &str {
        let file_name = self.name.rsplit('/').next().unwrap_or_default();
        file_name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
    }

    /// What to do about a runtime that does not go by the memory limit.
    pub fn memory_advice(&self, limits: &Limits) -> Option<String> {
        let sizes_own_heap =
            self.family() == "java" && !self.words().any(|word| word.starts_with("-Xmx"));
        sizes_own_heap.then(|| {
            format!(
                "Java sizes its heap by the machine: pass -Xmx{}m",
                (limits.memory >> 20) * 5 / 8
            )
        })
    }

    pub fn cannot_start(&self, cause: &str) -> Error {
        let help = self.path().is_some_and(|path| path.is_file()).then(|| NOT_A_PROGRAM.to_owned());
        Error::new(format!("cannot start `{}`: {cause}", self.name)).with_help(help)
    }
}
