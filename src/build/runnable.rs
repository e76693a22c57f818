//! A program that is ready to start.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::fingerprint::Fingerprint;
use super::{command, language};
use crate::error::Error;
use crate::exec::Job;
use crate::model::{Exceeded, Finish, Hint, Limits, Program};

pub(super) const NOT_A_PROGRAM: &str = "compile it, or name its interpreter as in \
    `python3 sol.py`; to run by itself, a script needs chmod +x and a #! line with a Unix line end";

pub struct Runnable {
    /// As the user named it.
    program: Program,
    executable: PathBuf,
    pub fingerprint: Fingerprint,
}

impl Runnable {
    pub(super) fn command(
        program: &Program,
        executable: PathBuf,
        fingerprint: Fingerprint,
    ) -> Self {
        Self { program: program.clone(), executable, fingerprint }
    }

    pub fn job(&self, more_arguments: impl IntoIterator<Item = OsString>, limits: Limits) -> Job {
        let arguments = self.program.arguments.iter().map(OsString::from);
        Job {
            program: self.executable.clone().into(),
            arguments: arguments.chain(more_arguments).collect(),
            folder: self.program.folder.clone().map(PathBuf::into_os_string),
            limits,
        }
    }

    pub fn cannot_start(&self, cause: &str) -> Error {
        cannot_start(&self.program.name, &self.executable, cause)
    }

    /// What to do about a runtime that does not go by the limits on memory and stack.
    pub fn advice(&self, finish: &Finish, limits: &Limits) -> Option<Hint> {
        let sizes_own_heap = command::family(&self.program) == "java"
            && !self.program.words().any(|word| word.starts_with("-Xmx"));
        if sizes_own_heap && finish.exceeded == Some(Exceeded::Memory) {
            let heap = (limits.memory >> 20) * 5 / 8;
            let advice = format!("Java sizes its heap by the machine: pass -Xmx{heap}m");
            return Some(Hint::Runtime(advice));
        }
        language::advice(&finish.stderr.to_bytes()).map(|advice| Hint::Runtime(advice.to_owned()))
    }
}

pub(super) fn cannot_start(name: &str, path: &Path, cause: &str) -> Error {
    Error::new(format!("cannot start `{name}`: {cause}"))
        .with_help(path.is_file().then(|| NOT_A_PROGRAM.to_owned()))
}
