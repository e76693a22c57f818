//! On systems other than Linux, only the built-in solvers run.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use crate::exec::{Failure, Job};
use crate::model::Finish;

const NEEDS_LINUX: &str = "caserun can run commands only on Linux";

pub struct Launcher;

impl Launcher {
    pub fn new(_supervisor: &Path) -> Self {
        Self
    }

    pub fn start(&mut self, _job: &Job, _input: Option<File>) -> Result<(), Failure> {
        Err(Failure::CannotStart(NEEDS_LINUX.to_owned()))
    }

    pub fn poll(&mut self, _: &mut dyn Write, _: Duration) -> Result<Option<Finish>, Failure> {
        Err(Failure::SupervisorLost)
    }

    pub fn abandon(&mut self) {}
}

pub mod signals {
    use std::io;
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, AtomicUsize};

    pub fn catch(received: &Arc<AtomicUsize>, stop: &Arc<AtomicBool>) -> io::Result<()> {
        let signal = signal_hook::consts::SIGINT;
        signal_hook::flag::register_usize(signal, received.clone(), signal as usize)?;
        signal_hook::flag::register(signal, stop.clone()).map(drop)
    }

    pub fn survive_file_size_limit() {}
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
