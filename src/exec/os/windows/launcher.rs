//! Runs one program at a time, watched by a thread of its own.

use std::io::{self, PipeReader, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread::{self, JoinHandle, Thread};
use std::time::{Duration, Instant};

use super::tree::Tree;
use crate::error::cause;
use crate::exec::limit::{self, Activity, Sample, State, Watched};
use crate::exec::{Failure, Launch, News, Streams};
use crate::model::{Clipped, Finish, Limits};

const CHUNK: usize = 64 << 10;
const WAITING_CHUNKS: usize = 16;

pub struct Launcher(Option<Link>);

struct Link {
    /// Dropping it unblocks the threads that send.
    messages: Receiver<Message>,
    must_end: Arc<AtomicBool>,
    watcher: JoinHandle<()>,
}

enum Message {
    Output(Vec<u8>),
    News(News),
}

impl Launcher {
    pub fn new(_supervisor: &Path) -> Self {
        Self(None)
    }

    pub(in crate::exec) fn start(
        &mut self,
        launch: &Launch,
        streams: Streams,
    ) -> Result<(), Failure> {
        self.abandon();
        self.0 = Some(
            Link::start(launch, streams).map_err(|error| Failure::CannotStart(cause(&error)))?,
        );
        Ok(())
    }

    /// The program's end is then the next news.
    pub fn kill(&mut self) {
        self.0.iter().for_each(|link| link.must_end.store(true, Ordering::Relaxed));
    }

    /// Waits until this or the other has news, for at most `patience`.
    pub fn wait_with(&self, _other: &Self, patience: Duration) {
        thread::park_timeout(patience);
    }

    /// Waits for at most `patience`.
    pub(in crate::exec) fn poll(
        &mut self,
        output: &mut dyn Write,
        patience: Duration,
    ) -> Result<Option<News>, Failure> {
        match self.0.as_ref().ok_or(Failure::SupervisorLost)?.messages.recv_timeout(patience) {
            Ok(Message::Output(bytes)) => output
                .write_all(&bytes)
                .map(|()| Some(News::Output))
                .map_err(Failure::CannotKeepOutput),
            Ok(Message::News(news)) => Ok(Some(news)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(Failure::SupervisorLost),
        }
    }

    /// Kills whatever runs, and forgets it.
    pub fn abandon(&mut self) {
        self.kill();
        if let Some(Link { messages, watcher, .. }) = self.0.take() {
            drop(messages);
            let _ = watcher.join();
        }
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        self.abandon();
    }
}

impl Link {
    fn start(launch: &Launch, streams: Streams) -> io::Result<Self> {
        if launch.confinement.is_some() {
            return Err(io::Error::other("this system cannot confine it"));
        }
        let (stdout, stdout_end) = io::pipe()?;
        let (stderr, stderr_end) = io::pipe()?;
        let is_paired = matches!(streams, Streams::Paired { .. });
        let (input, output) = match streams {
            Streams::Alone { input } => (input.map_or_else(Stdio::null, Stdio::from), stdout_end),
            Streams::Paired { input, output } => {
                drop(stdout_end);
                (input.into(), output)
            }
        };
        let mut command: Command = launch.command();
        command.stdin(input).stdout(output).stderr(stderr_end);
        let (sender, messages) = mpsc::sync_channel(WAITING_CHUNKS);
        let must_end = Arc::<AtomicBool>::default();
        let running = Running {
            start: Instant::now(),
            tree: Tree::spawn(command)?,
            is_paired,
            output_size: Arc::default(),
            must_end: must_end.clone(),
            sender,
            listener: thread::current(),
        };
        let (limits, kept) = (launch.limits, Clipped::keeping(launch.stderr_kept));
        let watcher =
            thread::Builder::new().spawn(move || running.watch(limits, stdout, stderr, kept))?;
        Ok(Self { messages, must_end, watcher })
    }
}

struct Running {
    start: Instant,
    tree: Tree,
    is_paired: bool,
    output_size: Arc<AtomicU64>,
    must_end: Arc<AtomicBool>,
    sender: SyncSender<Message>,
    listener: Thread,
}

impl Running {
    fn watch(
        mut self,
        limits: Limits,
        stdout: PipeReader,
        stderr: PipeReader,
        mut kept_stderr: Clipped,
    ) {
        let sender = self.sender.clone();
        let output_size = self.output_size.clone();
        let forward = move |bytes: &[u8]| {
            let room = limits
                .output
                .saturating_sub(output_size.fetch_add(bytes.len() as u64, Ordering::Relaxed));
            if room > 0 {
                let _ = sender
                    .send(Message::Output(bytes[..room.min(bytes.len() as u64) as usize].to_vec()));
            }
        };
        let (killed_for, wall, exit) = thread::scope(|scope| {
            scope.spawn(|| read_all(stdout, forward));
            scope.spawn(|| read_all(stderr, |bytes| kept_stderr.push(bytes)));
            let killed_for = limit::watch(&mut self, &limits).unwrap_or_default();
            (killed_for, self.start.elapsed(), self.tree.end())
        });
        let used = self.tree.total();
        self.tell(News::Finished(Finish {
            exit,
            exceeded: killed_for.or_else(|| limit::exceeded(&limits, used, self.output_size())),
            wall,
            cpu: used.cpu,
            memory: used.peak_memory,
            inherited_limit: None,
            stderr: kept_stderr,
        }));
    }

    fn tell(&self, news: News) {
        let _ = self.sender.send(Message::News(news));
        self.listener.unpark();
    }
}

impl Watched for Running {
    fn wait(&mut self, patience: Duration) -> io::Result<State> {
        let has_ended = self.tree.wait(patience) || self.must_end.load(Ordering::Relaxed);
        Ok(if has_ended { State::Ended } else { State::Running })
    }

    fn output_size(&self) -> u64 {
        self.output_size.load(Ordering::Relaxed)
    }

    fn sample(&mut self) -> Option<Sample> {
        Some(self.tree.sample())
    }

    fn tell_partner(&mut self, sample: Sample) -> io::Result<bool> {
        if self.is_paired {
            let activity = if sample.is_runnable { Activity::Running } else { Activity::Sleeping };
            self.tell(News::Activity(activity));
        }
        Ok(self.is_paired)
    }
}

fn read_all(mut pipe: PipeReader, mut take: impl FnMut(&[u8])) {
    let mut chunk = vec![0; CHUNK];
    while let Ok(length @ 1..) = pipe.read(&mut chunk) {
        take(&chunk[..length]);
    }
}
