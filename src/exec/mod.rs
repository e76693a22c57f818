//! Runs programs under limits, and measures them.
//!
//! [`Executor`] is the one seam: judging knows nothing else about processes. `limit` decides when a
//! program must stop, on every system, and only `os` knows which system this is.

mod limit;
mod os;
mod processes;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};

pub use os::{ensure_executable, serve, signals, stdout_has_room, thread_cpu_time};
pub use processes::Processes;
use serde::{Deserialize, Serialize};

use crate::model::{Finish, Limits};

/// The argument that makes the caserun program act as a supervisor of this very version.
pub const SUPERVISE: &str = concat!("--supervise-", env!("CARGO_PKG_VERSION"));

pub trait Executor {
    /// Runs `job` to its end, after which none of its processes remain. Without an `input`, its
    /// standard input is empty.
    fn run(
        &mut self,
        job: &Job,
        input: Option<File>,
        output: &mut dyn Write,
    ) -> Result<Finish, Failure>;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub program: OsString,
    pub arguments: Vec<OsString>,
    /// The working directory, if not caserun's own.
    pub folder: Option<OsString>,
    pub limits: Limits,
}

/// Why there is no [`Finish`].
#[derive(Debug)]
pub enum Failure {
    CannotStart(String),
    CannotKeepOutput(io::Error),
    /// The supervisor died. The next job gets a new one.
    SupervisorLost,
    /// The run was interrupted.
    Stopped,
}
