//! The supervisor on Linux: `client` is caserun's end of it, and `serve` the other.

mod client;
mod footprint;
mod serve;
mod stdout;
mod tree;
mod usage;
mod wire;

use std::path::Path;
use std::time::Duration;

pub use client::Supervisor;
use rustix::time::{ClockId, clock_gettime};
pub use serve::serve;
pub use stdout::stdout_has_room;

use crate::error::cause;

pub fn thread_cpu_time() -> Option<Duration> {
    clock_gettime(ClockId::ThreadCPUTime).try_into().ok()
}

pub fn ensure_executable(path: &Path) -> Result<(), String> {
    if path.is_dir() {
        return Err("it is a folder".to_owned());
    }
    rustix::fs::access(path, rustix::fs::Access::EXEC_OK).map_err(|error| cause(&error.into()))
}
