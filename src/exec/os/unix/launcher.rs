//! caserun's end of a supervisor: starts one when it is first needed, and hands it jobs.

use std::io::{self, BufReader, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::serve::PROCESS_NAME;
use super::wire::{self, Frame, Reply, Request};
use super::{kernel, ready};
use crate::error::cause;
use crate::exec::{Failure, Launch, News, SUPERVISE, Streams};
use crate::model::{Clipped, Finish};
use crate::text::show;

/// Runs one program at a time.
pub struct Launcher {
    supervisor: PathBuf,
    link: Option<Link>,
}

impl Launcher {
    /// `supervisor` is the caserun program.
    pub fn new(supervisor: &Path) -> Self {
        Self { supervisor: supervisor.to_owned(), link: None }
    }

    pub(in crate::exec) fn start(
        &mut self,
        launch: &Launch,
        streams: Streams,
    ) -> Result<(), Failure> {
        let link = match self.link.take() {
            Some(link) => link,
            None => self.connect()?,
        };
        let link = self.link.insert(link);
        link.stderr = Clipped::keeping(launch.stderr_kept);
        let descriptors = match &streams {
            Streams::Alone { input } => input.iter().map(AsFd::as_fd).collect(),
            Streams::Paired { input, output } => vec![input.as_fd(), output.as_fd()],
        };
        wire::send_request(&link.requests, &Request::Run(Box::new(launch.clone())), &descriptors)
            .map_err(|_| Failure::SupervisorLost)
    }

    /// The program's end is then the next news.
    pub fn kill(&mut self) {
        let _ =
            self.link.as_ref().map(|link| wire::send_request(&link.requests, &Request::Kill, &[]));
    }

    /// Waits until this or the `other` has news, for at most `patience`.
    pub fn wait_with(&self, other: &Self, patience: Duration) {
        if ready([self.replies(), other.replies()], patience).is_ok_and(|news| news == [false; 2]) {
            [self, other]
                .iter()
                .filter_map(|launcher| launcher.link.as_ref())
                .for_each(|link| resume(&link.supervisor));
        }
    }

    fn replies(&self) -> Option<BorrowedFd<'_>> {
        Some(self.link.as_ref()?.replies.as_ref()?.get_ref().as_fd())
    }

    /// Waits for at most `patience`.
    pub(in crate::exec) fn poll(
        &mut self,
        output: &mut dyn Write,
        patience: Duration,
    ) -> Result<Option<News>, Failure> {
        let link = self.link.as_mut().ok_or(Failure::SupervisorLost)?;
        let replies = link.replies.as_mut().ok_or(Failure::SupervisorLost)?;
        if replies.buffer().is_empty()
            && !ready([Some(replies.get_ref().as_fd())], patience).is_ok_and(|[is_ready]| is_ready)
        {
            if !patience.is_zero() {
                resume(&link.supervisor);
            }
            return Ok(None);
        }
        match wire::read_frame(replies, &mut link.buffer).map_err(|_| Failure::SupervisorLost)? {
            Frame::Stdout(bytes) => output.write_all(bytes).map_err(Failure::CannotKeepOutput)?,
            Frame::Stderr(bytes) => link.stderr.push(bytes),
            Frame::Reply(Reply::Finished { finish, stderr_omitted }) => {
                let stderr =
                    Clipped { omitted: stderr_omitted, ..std::mem::take(&mut link.stderr) };
                return Ok(Some(News::Finished(Finish { stderr, ..finish })));
            }
            Frame::Reply(Reply::Activity(activity)) => return Ok(Some(News::Activity(activity))),
            Frame::Reply(Reply::CannotStart(cause)) => return Err(Failure::CannotStart(cause)),
            Frame::Reply(Reply::Ready) => return Err(Failure::SupervisorLost),
        }
        Ok(Some(News::Output))
    }

    /// Kills whatever runs, and forgets it.
    pub fn abandon(&mut self) {
        self.link = None;
    }

    fn connect(&self) -> Result<Link, Failure> {
        let refuse = |cause: &str| {
            let supervisor = show::path(&self.supervisor);
            Failure::CannotStart(format!("its supervisor, {supervisor}, does not run: {cause}"))
        };
        let mut link = Link::start(&self.supervisor).map_err(|error| refuse(&cause(&error)))?;
        match link.replies.as_mut().map(|replies| wire::read_frame(replies, &mut link.buffer)) {
            Some(Ok(Frame::Reply(Reply::Ready))) => Ok(link),
            _ => Err(refuse(concat!("it must be caserun ", env!("CARGO_PKG_VERSION")))),
        }
    }
}

struct Link {
    supervisor: Child,
    requests: UnixStream,
    replies: Option<BufReader<ChildStdout>>,
    buffer: Vec<u8>,
    stderr: Clipped,
}

impl Link {
    fn start(executable: &Path) -> io::Result<Self> {
        let (requests, far_end) = UnixStream::pair()?;
        // A name of its own keeps it out of the way of `pkill caserun`.
        let mut supervisor = Command::new(executable)
            .arg0(PROCESS_NAME.to_string_lossy().as_ref())
            .arg(SUPERVISE)
            .stdin(OwnedFd::from(far_end))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let replies = supervisor.stdout.take().map(BufReader::new);
        Ok(Self { supervisor, requests, replies, buffer: Vec::new(), stderr: Clipped::default() })
    }
}

impl Drop for Link {
    /// Closing the link tells the supervisor to kill what it runs and exit, just as our death does.
    fn drop(&mut self) {
        self.replies = None;
        let _ = self.requests.shutdown(std::net::Shutdown::Both);
        resume(&self.supervisor);
        if !self.supervisor.wait().is_ok_and(|status| status.code().is_some()) {
            kernel::kill_orphans_of(Pid::from_child(&self.supervisor));
        }
    }
}

/// A program may have stopped its supervisor, which would then never answer.
fn resume(supervisor: &Child) {
    let _ = kill_process(Pid::from_child(supervisor), Signal::CONT);
}
