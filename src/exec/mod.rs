//! Runs one command under limits, and measures it. The only home of `unsafe`.
//!
//! Commands are started by a *supervisor*: a small, long-lived copy of the caserun program. A
//! child's peak memory includes that of the process that started it, so the starter must stay
//! small; and when caserun itself is killed, someone must be left to end the command.

mod job;
#[cfg(all(target_os = "linux", not(portable)))]
mod linux;
mod program;
mod stderr;
#[cfg(not(all(target_os = "linux", not(portable))))]
mod unsupported;

pub use job::{Exceeded, Exit, Failure, Finish, Job, Limits};
#[cfg(all(target_os = "linux", not(portable)))]
use linux as system;
pub use program::Program;
pub use system::{Supervisor, serve, stdout_has_room, thread_cpu_time};
#[cfg(not(all(target_os = "linux", not(portable))))]
use unsupported as system;

/// The argument that makes the caserun program act as a supervisor of this very version.
pub const SUPERVISE: &str = concat!("--supervise-", env!("CARGO_PKG_VERSION"));
