//! On Unix, programs are started by a *supervisor*: a small, long-lived copy of caserun.
//!
//! A child's peak memory includes that of the process that started it, so the starter must stay
//! small; and when caserun itself is killed, someone must be left to end the program. `launcher` is
//! caserun's end of a supervisor, and `serve` is the other.

pub mod fifo;
#[cfg_attr(all(target_os = "linux", not(portable)), path = "linux/mod.rs")]
#[cfg_attr(not(all(target_os = "linux", not(portable))), path = "posix/mod.rs")]
mod kernel;
mod launcher;
mod reap;
mod rlimits;
mod serve;
pub mod signals;
mod wire;

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

pub use kernel::confinement_gap;
pub use launcher::Launcher;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, retry_on_intr};
use rustix::time::{ClockId, clock_gettime};
pub use serve::serve;

use crate::error::cause;
use crate::exec::Launch;

/// Which of `descriptors` can be read or have closed, after at most `patience`.
fn ready<const N: usize>(
    descriptors: [Option<BorrowedFd<'_>>; N],
    patience: Duration,
) -> io::Result<[bool; N]> {
    let mut watched: Vec<_> =
        descriptors.iter().flatten().map(|fd| PollFd::new(fd, PollFlags::IN)).collect();
    retry_on_intr(|| poll(&mut watched, patience.try_into().ok().as_ref()))?;
    let mut results = watched.iter().map(|fd| !fd.revents().is_empty());
    Ok(descriptors.map(|descriptor| descriptor.is_some() && results.next() == Some(true)))
}

/// The program leads a group of its own.
fn command_for(launch: &Launch, [input, output, errors]: [OwnedFd; 3]) -> Command {
    let mut command = launch.command();
    command.process_group(0).stdin(input).stdout(output).stderr(errors);
    command
}

/// Whether a write of up to 4 KiB would not block, after waiting a moment for that.
pub fn stdout_has_room() -> bool {
    let moment = Timespec { tv_sec: 0, tv_nsec: 100_000_000 };
    let stdout = io::stdout();
    let mut watched = [PollFd::from_borrowed_fd(stdout.as_fd(), PollFlags::OUT)];
    !matches!(poll(&mut watched, Some(&moment)), Ok(0) | Err(Errno::INTR))
}

pub fn thread_cpu_time() -> Option<Duration> {
    clock_gettime(ClockId::ThreadCPUTime).try_into().ok()
}

pub fn ensure_executable(path: &Path) -> Result<(), String> {
    if path.is_dir() {
        return Err("it is a folder".to_owned());
    }
    rustix::fs::access(path, rustix::fs::Access::EXEC_OK).map_err(|error| cause(&error.into()))
}

pub fn roomy_pipe() -> io::Result<(io::PipeReader, io::PipeWriter)> {
    let (reader, writer) = io::pipe()?;
    kernel::enlarge(&reader);
    Ok((reader, writer))
}

/// Starts a program that may outlive caserun, and that gives way to all other work.
pub fn start_in_background(command: &mut Command) -> io::Result<()> {
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.process_group(0).spawn()?;
    let id = rustix::process::Pid::from_child(&child);
    let _ = rustix::process::setpriority_process(Some(id), 19);
    std::thread::Builder::new().spawn(move || child.wait()).map(drop)
}

/// Becomes the program, so that the terminal, signals and the exit code are all its own. It returns only if
/// that cannot be started.
pub fn hand_over(launch: &Launch) -> io::Error {
    // Recursion that passes when it is judged must not overflow here.
    let _ = rlimits::size_stack_for(&launch.limits);
    launch.command().exec()
}
