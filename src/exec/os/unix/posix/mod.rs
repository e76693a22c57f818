//! Plain POSIX, as on macOS: a program is its process group.
//!
//! A process that leaves the group escapes, and an orphan's time counts only as it was last seen.

#[cfg_attr(target_vendor = "apple", path = "members_macos.rs")]
#[cfg_attr(not(target_vendor = "apple"), path = "members_proc.rs")]
mod members;

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::ExitStatus;
use std::sync::OnceLock;
use std::time::Duration;

use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid,
};

use super::reap::{Reaped, exit_of, reap};
use crate::exec::limit::{Activity, Sample};
use crate::exec::{Confinement, Gap, Launch};
use crate::model::Exit;

/// Becomes readable when a child has ended or stopped.
static CHILD_SIGNALS: OnceLock<UnixStream> = OnceLock::new();

/// A living process of the group.
struct Member {
    pid: i32,
    /// Its own.
    cpu: Duration,
    resident: u64,
    is_runnable: bool,
}

pub fn become_supervisor() -> io::Result<()> {
    let (reader, writer) = UnixStream::pair()?;
    reader.set_nonblocking(true)?;
    signal_hook::low_level::pipe::register(libc::SIGCHLD, writer)?;
    CHILD_SIGNALS.get_or_init(|| reader);
    Ok(())
}

pub struct Tree {
    leader: Pid,
    status: Option<Option<ExitStatus>>,
    /// Of every member, as it was last seen.
    times: BTreeMap<i32, Duration>,
    total: Sample,
    last_sampled_memory: u64,
}

impl Tree {
    /// Consumes the `streams`, so that these ends of the pipes close.
    pub fn spawn(launch: &Launch, streams: [OwnedFd; 3]) -> io::Result<Self> {
        let leader = Pid::from_child(&super::command_for(launch, streams).spawn()?);
        Ok(Self {
            leader,
            status: None,
            times: BTreeMap::new(),
            total: Sample::default(),
            last_sampled_memory: 0,
        })
    }

    /// POSIX cannot limit another process.
    pub fn limit_cpu(&self, _: Duration) {}

    /// Becomes readable when the first process may have ended.
    pub fn exit_signal(&self) -> Option<BorrowedFd<'_>> {
        CHILD_SIGNALS.get().map(AsFd::as_fd)
    }

    /// It is not reaped yet, so that the number of its group cannot pass to a stranger.
    pub fn confirms_exit(&self) -> bool {
        let _ = CHILD_SIGNALS.get().map(|mut signals| signals.read(&mut [0; 64]));
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        self.status.is_some() || !matches!(waitid(WaitId::Pid(self.leader), options), Ok(None))
    }

    /// What the tree used, once it has ended.
    pub fn total(&self) -> Sample {
        self.total
    }

    /// Measures the group. `None` if the leader has ended.
    pub fn sample(&mut self) -> Option<Sample> {
        if self.confirms_exit() {
            return None;
        }
        let members = members::of_group(self.leader.as_raw_pid());
        self.times.extend(members.iter().map(|member| (member.pid, member.cpu)));
        // Just after a fork a child shows its parent's memory as well, so a sum counts only if it
        // holds for two samples.
        let memory = members.iter().map(|member| member.resident).sum();
        let lasting = std::mem::replace(&mut self.last_sampled_memory, memory).min(memory);
        let largest = members.iter().map(|member| member.resident).max().unwrap_or(0);
        self.total.cpu = self.times.values().sum();
        self.total.peak_memory = self.total.peak_memory.max(lasting).max(largest);
        Some(Sample { is_runnable: members.iter().any(|member| member.is_runnable), ..self.total })
    }

    /// Kills all that is left, and tells how the first process ended.
    pub fn end(&mut self) -> Exit {
        if self.status.is_none() {
            let _ = kill_process_group(self.leader, Signal::KILL);
            let _ = kill_process(self.leader, Signal::KILL);
            let child = match reap(0) {
                Reaped::One(child) => {
                    Some(child).filter(|child| child.pid == self.leader.as_raw_pid())
                }
                Reaped::NoneYet | Reaped::NoneLeft => None,
            };
            if let Some(child) = &child {
                self.total.cpu = self.total.cpu.max(child.cpu);
                self.total.peak_memory = self.total.peak_memory.max(child.peak_memory);
            }
            self.status = Some(child.map(|child| child.status));
        }
        exit_of(self.status.flatten())
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        self.end();
    }
}

/// POSIX does not say what a process waits for.
#[derive(Default)]
pub struct Observer {}

impl Observer {
    pub fn activity(&mut self) -> Activity {
        Activity::Sleeping
    }
}

pub fn confinement_gap() -> Option<Gap> {
    Some(Gap::Everything)
}

pub fn within<T>(
    _: &Confinement,
    _: BorrowedFd<'_>,
    _: impl FnOnce() -> io::Result<T>,
) -> io::Result<T> {
    Err(io::Error::other("this system cannot confine it"))
}

// POSIX has no means for these three.
pub fn shrink_footprint() {}
pub fn enlarge(_: &io::PipeReader) {}
pub fn kill_orphans_of(_: Pid) {}

/// A forked Python is not safe on macOS, so every program is started plainly.
#[derive(Default)]
pub struct Forks {}

impl Forks {
    pub fn fork(&mut self, _: &Launch, _: Option<usize>, _: &[OwnedFd; 3]) -> Option<Tree> {
        None
    }
}
