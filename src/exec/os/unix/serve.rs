//! The supervisor's main loop: run each launch that arrives, and report how it ended.

use std::ffi::{CStr, OsString};
use std::fs::File;
use std::io::{self, ErrorKind, PipeReader, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustix::io::ioctl_fionread;
use rustix::process::setsid;

use super::fifo::NOTHING;
use super::kernel::{self, Tree};
use super::wire::{self, Frame, Reply, Request};
use super::{ready, rlimits, signals};
use crate::error::cause;
use crate::exec::Launch;
use crate::exec::limit::{self, Activity, SAMPLE_INTERVAL, Sample, State, Watched};
use crate::model::{Clipped, Finish};

pub const PROCESS_NAME: &CStr = c"case-supervisor";

const CHUNK: usize = 64 << 10;
/// More than any pipe holds.
const LAST_CHUNKS: usize = 1024;
/// The files of a confined program may take this much together, or twice its output limit.
const LEAST_ROOM: u64 = 1 << 30;
const SAMPLES_PER_SIZE_CHECK: u32 = 10;

/// Serves jobs from standard input until it closes.
pub fn serve() -> io::Result<()> {
    // A session of its own keeps Ctrl-C away, and marks what it leaves behind if it is killed.
    setsid()?;
    signals::keep_ended_children();
    kernel::become_supervisor()?;
    rlimits::forbid_core_dumps()?;

    let mut server = Server {
        requests: io::stdin().as_fd().try_clone_to_owned()?.into(),
        replies: io::stdout().as_fd().try_clone_to_owned()?.into(),
        frames: Vec::new(),
        chunk: vec![0; CHUNK],
        is_told_to_end: Arc::default(),
        forks: kernel::Forks::default(),
    };
    for signal in signals::ending() {
        signal_hook::flag::register(signal, server.is_told_to_end.clone())?;
    }
    server.reply(Reply::Ready)?;
    kernel::shrink_footprint();
    while let Ok((request, streams)) = wire::receive_request(&server.requests) {
        let Request::Run(launch) = request else { continue };
        let start = Instant::now();
        let reply = server.run(&launch, streams)?;
        server.reply(reply)?;
        // Sampling pages in much more code than starting a program does.
        if start.elapsed() >= SAMPLE_INTERVAL {
            kernel::shrink_footprint();
        }
    }
    Ok(())
}

struct Server {
    requests: UnixStream,
    replies: File,
    /// What is yet to be sent. A short output travels with its reply, in one write.
    frames: Vec<u8>,
    chunk: Vec<u8>,
    is_told_to_end: Arc<AtomicBool>,
    forks: kernel::Forks,
}

impl Server {
    fn reply(&mut self, reply: Reply) -> io::Result<()> {
        Frame::Reply(reply).push_to(&mut self.frames)?;
        self.flush()
    }

    fn flush(&mut self) -> io::Result<()> {
        self.replies.write_all(&self.frames)?;
        self.frames.clear();
        Ok(())
    }

    /// An error means that the supervisor must end. Dropping the tree then kills the program.
    fn run(&mut self, launch: &Launch, streams: Vec<OwnedFd>) -> io::Result<Reply> {
        let inherited_limit = rlimits::size_stack_for(&launch.limits)?;
        rlimits::limit_files(launch.largest_file)?;
        let (stdout, stdout_end) = io::pipe()?;
        let (stderr, stderr_end) = io::pipe()?;
        let mut streams = streams.into_iter();
        let input = streams.next();
        let partner = streams.next();
        let is_paired = partner.is_some();
        let start = Instant::now();
        let output = partner.unwrap_or(stdout_end.into());
        let input = input.map_or_else(|| File::open(NOTHING).map(OwnedFd::from), Ok)?;
        let streams = [input, output, stderr_end.into()];
        let script = launch.forkable_script().filter(|_| !is_paired);
        let forked = self.forks.fork(launch, script, &streams);
        let started = forked.map_or_else(move || spawn(launch, streams), Ok);
        let mut running = match started.inspect(|tree| tree.limit_cpu(launch.limits.time)) {
            Ok(tree) => Running {
                server: self,
                tree,
                is_paired,
                observer: kernel::Observer::default(),
                stdout: Some(stdout),
                stderr: Some(stderr),
                output_size: 0,
                output_limit: launch.limits.output,
                kept_stderr: Clipped::keeping(launch.stderr_kept),
                own_folder: launch.confinement.as_ref().and_then(|rights| rights.writable.first()),
                samples: 0,
            },
            Err(error) => return Ok(Reply::CannotStart(cause(&error))),
        };

        let killed_for = limit::watch(&mut running, &launch.limits)?;
        let wall = start.elapsed();
        let exit = running.tree.end();
        // A process that has escaped could go on writing for ever.
        for _ in 0..LAST_CHUNKS {
            if !running.pump(Duration::ZERO)?.moved_data {
                break;
            }
        }

        let Running { tree, output_size, kept_stderr, .. } = running;
        let used = tree.total();
        Frame::Stderr(&kept_stderr.head).push_to(&mut self.frames)?;
        Frame::Stderr(&kept_stderr.tail).push_to(&mut self.frames)?;
        let finish = Finish {
            exit,
            exceeded: killed_for.or_else(|| limit::exceeded(&launch.limits, used, output_size)),
            wall,
            cpu: used.cpu,
            memory: used.peak_memory,
            inherited_limit,
            stderr: Clipped::default(),
        };
        Ok(Reply::Finished { finish, stderr_omitted: kept_stderr.omitted })
    }
}

fn spawn(launch: &Launch, streams: [OwnedFd; 3]) -> io::Result<Tree> {
    let Some(confinement) = &launch.confinement else { return Tree::spawn(launch, streams) };
    let input = streams[0].try_clone()?;
    kernel::within(confinement, input.as_fd(), || Tree::spawn(launch, streams))
}

/// A program and its two outputs. A pipe is `None` once it has ended.
struct Running<'a> {
    server: &'a mut Server,
    tree: Tree,
    is_paired: bool,
    observer: kernel::Observer,
    stdout: Option<PipeReader>,
    stderr: Option<PipeReader>,
    output_size: u64,
    output_limit: u64,
    kept_stderr: Clipped,
    /// The one folder in which it can write, if it is confined.
    own_folder: Option<&'a OsString>,
    samples: u32,
}

struct Pumped {
    state: State,
    moved_data: bool,
}

impl Running<'_> {
    /// Waits up to `patience` for anything to happen, and moves a chunk from each ready stream.
    fn pump(&mut self, patience: Duration) -> io::Result<Pumped> {
        let server = &mut *self.server;
        let [stdout, stderr] = [&self.stdout, &self.stderr].map(|s| s.as_ref().map(AsFd::as_fd));
        let sources = [Some(server.requests.as_fd()), self.tree.exit_signal(), stdout, stderr];
        let [has_request, has_exited, has_stdout, has_stderr] = ready(sources, patience)?;
        if server.is_told_to_end.load(Ordering::Relaxed) {
            return Err(ErrorKind::BrokenPipe.into());
        }
        // The only request during a launch is to kill it. If caserun has gone, reading one fails.
        if has_request {
            wire::receive_request(&server.requests)?;
        }
        if has_stdout {
            let bytes = read_chunk(&mut self.stdout, &mut server.chunk)?;
            let room = self.output_limit.saturating_sub(self.output_size);
            self.output_size += bytes.len() as u64;
            let kept = &bytes[..room.min(bytes.len() as u64) as usize];
            Frame::Stdout(kept).push_to(&mut server.frames)?;
            if server.frames.len() >= CHUNK {
                server.flush()?;
            }
        }
        if has_stderr {
            self.kept_stderr.push(read_chunk(&mut self.stderr, &mut server.chunk)?);
        }
        let has_ended = has_request || (has_exited && self.tree.confirms_exit());
        let state = if has_ended { State::Ended } else { State::Running };
        Ok(Pumped { state, moved_data: has_stdout || has_stderr })
    }
}

impl Watched for Running<'_> {
    fn wait(&mut self, patience: Duration) -> io::Result<State> {
        Ok(self.pump(patience)?.state)
    }

    fn output_size(&self) -> u64 {
        self.output_size
    }

    fn sample(&mut self) -> Option<Sample> {
        self.samples += 1;
        if let Some(folder) =
            self.own_folder.filter(|_| self.samples.is_multiple_of(SAMPLES_PER_SIZE_CHECK))
            && is_larger(folder.as_ref(), self.output_limit.saturating_mul(2).max(LEAST_ROOM))
        {
            self.output_size = u64::MAX / 2;
        }
        // A program that waits for this process to empty its pipe is not idle.
        let is_held_up = [&self.stdout, &self.stderr]
            .into_iter()
            .flatten()
            .any(|pipe| ioctl_fionread(pipe).is_ok_and(|unread| unread >= 4096));
        self.tree
            .sample()
            .map(|sample| Sample { is_runnable: sample.is_runnable || is_held_up, ..sample })
    }

    fn tell_partner(&mut self, sample: Sample) -> io::Result<bool> {
        if self.is_paired {
            let activity =
                if sample.is_runnable { Activity::Running } else { self.observer.activity() };
            self.server.reply(Reply::Activity(activity))?;
        }
        Ok(self.is_paired)
    }
}

fn read_chunk<'a>(stream: &mut Option<PipeReader>, chunk: &'a mut [u8]) -> io::Result<&'a [u8]> {
    let length = stream.as_mut().map_or(Ok(0), |pipe| pipe.read(chunk))?;
    if length == 0 {
        *stream = None;
    }
    Ok(&chunk[..length])
}

/// Each entry counts as some blocks, which also bounds how many there are to look at.
fn is_larger(folder: &Path, most: u64) -> bool {
    let mut size = 0;
    walkdir::WalkDir::new(folder).into_iter().flatten().any(|entry| {
        size += entry.metadata().map_or(0, |metadata| metadata.len()).max(32 << 10);
        size > most
    })
}
