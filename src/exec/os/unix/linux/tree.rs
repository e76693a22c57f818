//! A command and all its descendants, which here means every descendant of the supervisor.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use rustix::process::{
    Pid, PidfdFlags, Resource, Rlimit, Signal, kill_process, kill_process_group, pidfd_open,
    prlimit,
};

use super::super::command_for;
use super::super::reap::{Child, Reaped, exit_of, reap};
use super::fork_server::ForkServer;
use super::spawn::spawn;
use super::usage::{self, Meter};
use crate::exec::Launch;
use crate::exec::limit::Sample;
use crate::model::Exit;

pub struct Tree {
    leader: Pid,
    /// Absent before Linux 5.3, where the next sample notices the exit instead.
    leader_handle: Option<OwnedFd>,
    leader_status: Option<ExitStatus>,
    /// The leader's parent, if that is not this process. It is no part of the tree.
    server: Option<Arc<ForkServer>>,
    is_ended: bool,
    reaped_cpu: Duration,
    peak_memory: u64,
    last_sampled_memory: u64,
    meter: Meter,
}

impl Tree {
    /// Consumes the `streams`, so that these ends of the pipes close.
    pub fn spawn(launch: &Launch, streams: [OwnedFd; 3]) -> io::Result<Self> {
        let leader = match Path::new(&launch.program).is_absolute() {
            true => spawn(launch, &streams)?,
            false => Pid::from_child(&command_for(launch, streams).spawn()?),
        };
        Ok(Self::new(leader, pidfd_open(leader, PidfdFlags::empty()).ok(), None))
    }

    pub(super) fn forked(leader: Pid, server: Arc<ForkServer>) -> Self {
        Self::new(leader, None, Some(server))
    }

    fn new(leader: Pid, leader_handle: Option<OwnedFd>, server: Option<Arc<ForkServer>>) -> Self {
        Self {
            leader,
            leader_handle,
            server,
            leader_status: None,
            is_ended: false,
            reaped_cpu: Duration::ZERO,
            peak_memory: 0,
            last_sampled_memory: 0,
            meter: Meter::default(),
        }
    }

    /// Has the kernel end the first process long after `limit`, in case this one is killed. The kernel counts
    /// whole ticks, and so can charge a program that often waits with much more time than it has used.
    pub fn limit_cpu(&self, limit: Duration) {
        let seconds = Some(limit.as_secs().saturating_mul(4).saturating_add(2));
        let _ = prlimit(
            Some(self.leader),
            Resource::Cpu,
            Rlimit { current: seconds, maximum: seconds },
        );
    }

    /// Becomes readable when the first process ends.
    pub fn exit_signal(&self) -> Option<BorrowedFd<'_>> {
        let forked = self.server.as_ref().filter(|_| self.leader_status.is_none());
        forked.map(|server| server.end_signal()).or(self.leader_handle.as_ref().map(AsFd::as_fd))
    }

    /// The signal is of that process alone.
    pub fn confirms_exit(&self) -> bool {
        true
    }

    /// What the tree used, once it has ended.
    pub fn total(&self) -> Sample {
        let cpu = self.reaped_cpu.max(self.meter.cpu_ever_seen());
        Sample { cpu, peak_memory: self.peak_memory, is_runnable: false }
    }

    /// Measures the tree. `None` if the leader has ended.
    pub fn sample(&mut self) -> Option<Sample> {
        while let Reaped::One(_) = self.reap(libc::WNOHANG) {}
        if self.leader_status.is_some() || self.has_server_news() {
            return None;
        }
        let sample = self.meter.read(self.server_id());
        // Between vfork and exec a child shows its parent's memory as well, so a sum counts only
        // if it holds for two samples.
        let lasting = sample.memory.min(self.last_sampled_memory);
        self.peak_memory = self.peak_memory.max(lasting).max(sample.largest_process);
        self.last_sampled_memory = sample.memory;
        Some(Sample {
            cpu: (self.reaped_cpu + sample.cpu).max(self.meter.cpu_ever_seen()),
            peak_memory: self.peak_memory,
            is_runnable: sample.is_runnable,
        })
    }

    /// Kills and reaps all that is left, and tells how the first process ended.
    pub fn end(&mut self) -> Exit {
        // Once the leader is reaped, its number may belong to a stranger.
        if self.leader_status.is_none() && !self.is_ended {
            if !self.has_server_news() {
                let _ = kill_process_group(self.leader, Signal::KILL);
            }
            match self.server.as_ref().map(|server| server.wait()) {
                Some(Ok(leader)) => self.count(&leader),
                // The server is then ended with the rest, and its children come to this process.
                _ => self.server = None,
            }
        }
        while !self.is_ended {
            match self.reap(libc::WNOHANG) {
                Reaped::One(_) => {}
                Reaped::NoneLeft => self.is_ended = true,
                // These are still dying or have left the group. Their orphans come next.
                Reaped::NoneYet => {
                    let mut children = usage::own_children();
                    children.retain(|&child| Some(child) != self.server_id());
                    let killed =
                        children.iter().filter(|&&c| kill_process(c, Signal::KILL).is_ok());
                    // What may not be killed, such as a command under sudo, must not hang the run.
                    self.is_ended = killed.count() == 0 || matches!(self.reap(0), Reaped::NoneLeft);
                }
            }
        }
        exit_of(self.leader_status)
    }

    fn reap(&mut self, options: libc::c_int) -> Reaped {
        let reaped = reap(options | libc::__WALL);
        if let Reaped::One(child) = &reaped {
            self.count(child);
        }
        reaped
    }

    fn count(&mut self, child: &Child) {
        if child.pid == self.leader.as_raw_pid() {
            self.leader_status = Some(child.status);
        }
        self.reaped_cpu += child.cpu;
        self.peak_memory = self.peak_memory.max(child.peak_memory);
    }

    fn server_id(&self) -> Option<Pid> {
        self.server.as_ref().map(|server| server.id)
    }

    fn has_server_news(&self) -> bool {
        self.server.as_ref().is_some_and(|server| server.has_news())
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        self.end();
    }
}

/// Kills what a supervisor that was itself killed has left running.
pub fn kill_orphans_of(supervisor: Pid) {
    // A process may start another before the signal reaches it.
    for _ in 0..100 {
        let orphans = usage::session_with_descendants(supervisor);
        if orphans.iter().filter(|&&pid| kill_process(pid, Signal::KILL).is_ok()).count() == 0 {
            return;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}
