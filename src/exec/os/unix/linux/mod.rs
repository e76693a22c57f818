//! What Linux adds to POSIX: every descendant is found, measured and killed, and can be confined.

mod confine;
mod footprint;
mod fork_server;
mod forks;
mod spawn;
mod tree;
mod usage;

use std::io;

pub use confine::{confinement_gap, within};
pub use footprint::shrink as shrink_footprint;
pub use forks::Forks;
use rustix::process::{getpid, set_child_subreaper};
pub use tree::{Tree, kill_orphans_of};
pub use usage::Observer;

pub fn become_supervisor() -> io::Result<()> {
    rustix::thread::set_name(super::serve::PROCESS_NAME)?;
    // Orphans now come to this process, so no descendant escapes being measured and killed.
    Ok(set_child_subreaper(Some(getpid()))?)
}

/// Makes it hold as much as Kattis's pipes do, where the system allows that.
pub fn enlarge(pipe: &io::PipeReader) {
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}
