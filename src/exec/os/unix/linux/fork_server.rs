//! The supervisor's end of `fork_server.py`, which describes the messages.

use std::ffi::OsString;
use std::io::{self, ErrorKind, IoSlice};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd, ioctl_fionread, retry_on_intr};
use rustix::net::sockopt::{Timeout, set_socket_timeout};
use rustix::net::{
    AddressFamily, SendAncillaryBuffer, SendAncillaryMessage, SendFlags, SocketFlags, SocketType,
    sendmsg, socketpair,
};
use rustix::process::{Pid, Signal, kill_process};

use super::super::{ready, reap};
use super::usage;
use crate::exec::Launch;

/// A server that is silent for this long has been stopped, or is none.
const PATIENCE: Duration = Duration::from_secs(5);
const LONGEST_REQUEST: usize = 16 << 10;

pub struct ForkServer {
    pub id: Pid,
    socket: OwnedFd,
}

impl ForkServer {
    /// The last argument of `launch` is the script.
    pub fn start(mut launch: Launch) -> io::Result<Self> {
        let (socket, far_end) =
            socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::CLOEXEC, None)?;
        fcntl_setfd(&far_end, FdFlags::empty())?;
        set_socket_timeout(&socket, Timeout::Recv, Some(PATIENCE))?;
        let script = launch.arguments.pop();
        let mut command = launch.command();
        command.args(["-c", include_str!("fork_server.py"), &far_end.as_raw_fd().to_string()]);
        // Python sets up its streams for their kind, which is then the kind that each run has.
        let (said, outlet) = io::pipe()?;
        command.args(script).stdin(Stdio::null()).stdout(outlet.try_clone()?).stderr(outlet);
        let server = Self { id: Pid::from_child(&command.process_group(0).spawn()?), socket };
        drop(far_end);
        // A plain start would print the same, and a wrapper that waits for Python might do anything afterwards.
        let is_plain = server.receive()? == [u64::from(server.id.as_raw_pid().unsigned_abs())]
            && ioctl_fionread(said)? == 0;
        if is_plain { Ok(server) } else { Err(ErrorKind::Unsupported.into()) }
    }

    /// Gives the process that runs the script. It leads a group of its own.
    pub fn run(&self, arguments: &[OsString], streams: [BorrowedFd<'_>; 3]) -> io::Result<Pid> {
        let words = arguments.iter().flat_map(|word| [&[0], word.as_encoded_bytes()].concat());
        let request = Vec::from_iter([0].into_iter().chain(words));
        let [id] = self.receive()?;
        let id = Pid::from_raw(id as i32).filter(|_| request.len() <= LONGEST_REQUEST);
        let id = id.ok_or(ErrorKind::Unsupported)?;
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut attached = SendAncillaryBuffer::new(&mut space);
        attached.push(SendAncillaryMessage::ScmRights(&streams));
        let request = [IoSlice::new(&request)];
        retry_on_intr(|| sendmsg(&self.socket, &request, &mut attached, SendFlags::NOSIGNAL))?;
        Ok(id)
    }

    /// Becomes readable when the run has ended.
    pub fn end_signal(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }

    pub fn has_news(&self) -> bool {
        ready([Some(self.end_signal())], Duration::ZERO).is_ok_and(|[is_ready]| is_ready)
    }

    /// Waits for the end of the run.
    pub fn wait(&self) -> io::Result<reap::Child> {
        let [pid, status, microseconds, kib] = self.receive()?;
        Ok(reap::Child {
            pid: pid as i32,
            status: ExitStatus::from_raw(status as i32),
            cpu: Duration::from_micros(microseconds),
            peak_memory: kib << 10,
        })
    }

    fn receive<const N: usize>(&self) -> io::Result<[u64; N]> {
        let mut message = [0; 128];
        let length = retry_on_intr(|| rustix::io::read(&self.socket, &mut message))?;
        let text = String::from_utf8_lossy(&message[..length]);
        let numbers = Vec::from_iter(text.split(' ').map_while(|word| word.parse().ok()));
        numbers.try_into().map_err(|_| ErrorKind::InvalidData.into())
    }
}

impl Drop for ForkServer {
    /// No program runs now, so every child is the server or has come from it. None may be left to count for
    /// the next program.
    fn drop(&mut self) {
        let kill = |child: &Pid| kill_process(*child, Signal::KILL).is_ok();
        while usage::own_children().into_iter().filter(kill).count() > 0 {
            reap::reap(libc::__WALL);
        }
    }
}
