//! A command and all its descendants, which here means every descendant of the supervisor.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus};
use std::time::Duration;

use rustix::process::{Pid, PidfdFlags, Signal, kill_process, kill_process_group, pidfd_open};

use super::usage::{self, Meter};
use crate::exec::limit::Sample;
use crate::model::Exit;

pub struct Tree {
    leader: Pid,
    /// Absent before Linux 5.3, where the next sample notices the exit instead.
    leader_handle: Option<OwnedFd>,
    leader_status: Option<ExitStatus>,
    is_ended: bool,
    reaped_cpu: Duration,
    peak_memory: u64,
    last_sampled_memory: u64,
    meter: Meter,
}

impl Tree {
    /// Consumes `command`, so that its ends of the pipes close.
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let leader = Pid::from_child(&command.spawn()?);
        Ok(Self {
            leader,
            leader_handle: pidfd_open(leader, PidfdFlags::empty()).ok(),
            leader_status: None,
            is_ended: false,
            reaped_cpu: Duration::ZERO,
            peak_memory: 0,
            last_sampled_memory: 0,
            meter: Meter::default(),
        })
    }

    /// Becomes readable when the first process ends.
    pub fn exit_signal(&self) -> Option<BorrowedFd<'_>> {
        self.leader_handle.as_ref().map(AsFd::as_fd)
    }

    /// What the tree used, once it has ended.
    pub fn total(&self) -> Sample {
        let cpu = self.reaped_cpu.max(self.meter.cpu_ever_seen());
        Sample { cpu, peak_memory: self.peak_memory, is_runnable: false }
    }

    /// Measures the tree. `None` if the leader has ended.
    pub fn sample(&mut self) -> Option<Sample> {
        while self.reap(libc::WNOHANG) == Reaped::One {}
        if self.leader_status.is_some() {
            return None;
        }
        let sample = self.meter.read();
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
        if self.leader_status.is_none() {
            let _ = kill_process_group(self.leader, Signal::KILL);
        }
        while !self.is_ended {
            match self.reap(libc::WNOHANG) {
                Reaped::One => {}
                Reaped::NoneLeft => self.is_ended = true,
                // These are still dying or have left the group. Their orphans come next.
                Reaped::NoneYet => {
                    let children = usage::own_children();
                    let killed =
                        children.iter().filter(|&&c| kill_process(c, Signal::KILL).is_ok());
                    // What may not be killed, such as a command under sudo, must not hang the run.
                    self.is_ended = killed.count() == 0 || self.reap(0) == Reaped::NoneLeft;
                }
            }
        }
        match self.leader_status.and_then(|status| status.code()) {
            Some(code) => Exit::Code(code),
            None => {
                Exit::Signal(signal_name(self.leader_status.and_then(|status| status.signal())))
            }
        }
    }

    /// `wait4` is the one call that tells a child's peak memory, and no safe crate offers it.
    #[expect(unsafe_code)]
    fn reap(&mut self, options: libc::c_int) -> Reaped {
        let mut status = 0;
        // SAFETY: `rusage` is plain integers, for which zero is valid, and both pointers are to
        // live locals.
        let (pid, usage) = unsafe {
            let mut usage = std::mem::zeroed::<libc::rusage>();
            (libc::wait4(-1, &mut status, options | libc::__WALL, &mut usage), usage)
        };
        match pid {
            ..0 => return Reaped::NoneLeft,
            0 => return Reaped::NoneYet,
            _ if pid == self.leader.as_raw_pid() => {
                self.leader_status = Some(ExitStatus::from_raw(status));
            }
            _ => {}
        }
        for time in [usage.ru_utime, usage.ru_stime] {
            self.reaped_cpu += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        }
        self.peak_memory = self.peak_memory.max(usage.ru_maxrss as u64 * 1024);
        Reaped::One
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

#[derive(PartialEq, Eq)]
enum Reaped {
    One,
    NoneYet,
    NoneLeft,
}

fn signal_name(signal: Option<i32>) -> String {
    let number = signal.unwrap_or(libc::SIGKILL);
    signal_hook::low_level::signal_name(number).map_or(format!("SIG{number}"), str::to_owned)
}
