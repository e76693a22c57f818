//! Starts a supervisor when one is first needed, and hands it jobs.

use std::io::{self, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::serve::PROCESS_NAME;
use super::wire::{self, Reply};
use crate::error::cause;
use crate::exec::{Failure, Finish, Job, SUPERVISE};
use crate::text::show;

const STOP_CHECK_INTERVAL: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };

pub struct Supervisor {
    executable: PathBuf,
    link: Option<Link>,
}

impl Supervisor {
    /// `executable` is the caserun program.
    pub fn new(executable: &Path) -> Self {
        Self { executable: executable.to_owned(), link: None }
    }

    /// Runs `job` to its end, or until `stop` is set. Either way, none of its processes remain.
    pub fn run(
        &mut self,
        job: &Job,
        output: &mut dyn Write,
        stop: &AtomicBool,
    ) -> Result<Finish, Failure> {
        let mut link = match self.link.take() {
            Some(link) => link,
            None => self.connect(stop)?,
        };
        link.send(job).map_err(|_| Failure::SupervisorLost)?;
        let reply = link.receive(output, stop)?;
        self.link = Some(link);
        match reply {
            Reply::Finished(finish) => Ok(finish),
            Reply::CannotStart(cause) => Err(Failure::CannotStart(cause)),
            Reply::CannotReadInput(cause) => Err(Failure::CannotReadInput(cause)),
            Reply::Ready => Err(Failure::SupervisorLost),
        }
    }

    fn connect(&self, stop: &AtomicBool) -> Result<Link, Failure> {
        let refuse = |cause: &str| {
            let executable = show::path(&self.executable);
            Failure::CannotStart(format!("its supervisor, {executable}, does not run: {cause}"))
        };
        let mut link = Link::start(&self.executable).map_err(|error| refuse(&cause(&error)))?;
        match link.receive(&mut io::sink(), stop) {
            Ok(_) => Ok(link),
            Err(_) if stop.load(Ordering::Relaxed) => Err(Failure::Stopped),
            Err(_) => Err(refuse(concat!("it must be caserun ", env!("CARGO_PKG_VERSION")))),
        }
    }
}

struct Link {
    child: Child,
    replies: Option<BufReader<ChildStdout>>,
    frame: Vec<u8>,
}

impl Link {
    fn start(executable: &Path) -> io::Result<Self> {
        // Its own group and name keep it out of the way of Ctrl-C and `pkill caserun`.
        let mut child = Command::new(executable)
            .arg0(PROCESS_NAME.to_string_lossy().as_ref())
            .arg(SUPERVISE)
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let replies = child.stdout.take().map(BufReader::new);
        Ok(Self { child, replies, frame: Vec::new() })
    }

    fn send(&mut self, job: &Job) -> io::Result<()> {
        self.frame.clear();
        wire::push_message(&mut self.frame, job)?;
        self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(&self.frame)
    }

    /// Passes output on until the reply comes.
    fn receive(&mut self, output: &mut dyn Write, stop: &AtomicBool) -> Result<Reply, Failure> {
        let replies = self.replies.as_mut().ok_or(Failure::SupervisorLost)?;
        while !stop.load(Ordering::Relaxed) {
            let mut watched = [PollFd::new(replies.get_ref(), PollFlags::IN)];
            if replies.buffer().is_empty()
                && poll(&mut watched, Some(&STOP_CHECK_INTERVAL)) != Ok(1)
            {
                continue;
            }
            match wire::read_frame(replies, &mut self.frame) {
                Ok(wire::OUTPUT) => {
                    output.write_all(&self.frame).map_err(Failure::CannotKeepOutput)?
                }
                Ok(_) => {
                    return serde_json::from_slice(&self.frame)
                        .map_err(|_| Failure::SupervisorLost);
                }
                Err(_) => return Err(Failure::SupervisorLost),
            }
        }
        Err(Failure::Stopped)
    }
}

impl Drop for Link {
    /// Closing the pipes tells the supervisor to kill what it runs and exit, just as our death does.
    fn drop(&mut self) {
        self.replies = None;
        self.child.stdin = None;
        let _ = self.child.wait();
    }
}
