//! On systems other than Linux, only the built-in solvers run.

use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::job::{Failure, Finish, Job};

const NEEDS_LINUX: &str = "caserun can run commands only on Linux";

pub struct Supervisor;

impl Supervisor {
    pub fn new(_executable: &Path) -> Self {
        Self
    }

    pub fn run(
        &mut self,
        _job: &Job,
        _output: &mut dyn Write,
        _stop: &AtomicBool,
    ) -> Result<Finish, Failure> {
        Err(Failure::CannotStart(NEEDS_LINUX.to_owned()))
    }
}

pub fn serve() -> io::Result<()> {
    Err(io::Error::other(NEEDS_LINUX))
}

pub fn stdout_has_room() -> bool {
    true
}

pub fn thread_cpu_time() -> Option<Duration> {
    None
}

pub fn ensure_executable(path: &Path) -> Result<(), String> {
    path.metadata().map(drop).map_err(|error| crate::error::cause(&error))
}
