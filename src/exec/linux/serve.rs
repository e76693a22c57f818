//! The supervisor's main loop: run each job that arrives, and watch it until it ends.

use std::ffi::CStr;
use std::fs::File;
use std::io::{self, BufReader, ErrorKind, PipeReader, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{Resource, Rlimit, getpid, getrlimit, set_child_subreaper, setrlimit};

use super::tree::Tree;
use super::wire::{self, Reply};
use super::{footprint, usage};
use crate::error::cause;
use crate::exec::stderr::Stderr;
use crate::exec::{Exceeded, Finish, Job, Limits};

pub const PROCESS_NAME: &CStr = c"case-supervisor";

/// How often time and memory are sampled. Memory overshoots its limit by a few MiB in this time.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
const CHUNK: usize = 64 << 10;

/// Serves jobs from standard input until it closes.
pub fn serve() -> io::Result<()> {
    rustix::thread::set_name(PROCESS_NAME)?;
    // Orphans now come to this process, so no descendant escapes being measured and killed.
    set_child_subreaper(Some(getpid()))?;
    set_soft_limit(Resource::Core, 0)?;

    let mut requests = BufReader::new(File::from(io::stdin().as_fd().try_clone_to_owned()?));
    let mut server = Server {
        replies: File::from(io::stdout().as_fd().try_clone_to_owned()?),
        frames: Vec::new(),
        chunk: vec![0; CHUNK],
        // Threads take the stack limit as their size, and fail to start if it cannot be mapped.
        largest_stack: usage::physical_memory() / 2,
    };
    server.reply(&Reply::Ready)?;
    footprint::shrink();
    let mut request = Vec::new();
    while wire::read_frame(&mut requests, &mut request).is_ok() {
        let reply = server.run(&serde_json::from_slice(&request)?, requests.get_ref().as_fd())?;
        server.reply(&reply)?;
        // Sampling pages in much more code than starting a command does.
        if matches!(reply, Reply::Finished(finish) if finish.wall >= SAMPLE_INTERVAL) {
            footprint::shrink();
        }
    }
    Ok(())
}

/// Limits are set here and inherited: setting them on a child that has started is a race.
fn set_soft_limit(resource: Resource, limit: u64) -> io::Result<()> {
    let maximum = getrlimit(resource).maximum;
    let current = Some(limit.min(maximum.unwrap_or(u64::MAX)));
    Ok(setrlimit(resource, Rlimit { current, maximum })?)
}

struct Server {
    replies: File,
    /// What is yet to be sent. A short output travels with its reply, in one write.
    frames: Vec<u8>,
    chunk: Vec<u8>,
    largest_stack: u64,
}

/// A command's two outputs. A pipe is `None` once it has ended.
struct Streams {
    stdout: Option<PipeReader>,
    stderr: Option<PipeReader>,
    output_size: u64,
    stderr_kept: Stderr,
    /// How long the command could not write because caserun was suspended or its disk was slow.
    held_up: Duration,
}

impl Server {
    fn reply(&mut self, reply: &Reply) -> io::Result<()> {
        wire::push_message(&mut self.frames, reply)?;
        self.flush()
    }

    fn flush(&mut self) -> io::Result<()> {
        self.replies.write_all(&self.frames)?;
        self.frames.clear();
        Ok(())
    }

    /// An error means that caserun has gone. Dropping the tree then kills the command.
    fn run(&mut self, job: &Job, caserun: BorrowedFd<'_>) -> io::Result<Reply> {
        let input = match File::open(&job.input) {
            Ok(input) => input,
            Err(error) => return Ok(Reply::CannotReadInput(cause(&error))),
        };
        set_soft_limit(
            Resource::Stack,
            job.limits.memory.clamp(8 << 20, self.largest_stack.max(8 << 20)),
        )?;
        let ((stdout, stdout_end), (stderr, stderr_end)) = (io::pipe()?, io::pipe()?);
        let mut command = Command::new(&job.program);
        command.args(&job.arguments).process_group(0);
        command.stdin(input).stdout(stdout_end).stderr(stderr_end);
        if let Some(folder) = &job.folder {
            command.current_dir(folder);
        }
        let start = Instant::now();
        let mut tree = match Tree::spawn(command) {
            Ok(tree) => tree,
            Err(error) => return Ok(Reply::CannotStart(cause(&error))),
        };
        let stdout = Some(stdout);
        let stderr = Some(stderr);
        let mut streams = Streams {
            stdout,
            stderr,
            output_size: 0,
            stderr_kept: Stderr::default(),
            held_up: Duration::ZERO,
        };

        let killed_for = self.watch(&mut tree, &mut streams, &job.limits, start, caserun)?;
        let wall = start.elapsed();
        let exit = tree.end();
        while self.pump(&mut streams, &job.limits, caserun, None, Duration::ZERO)?.moved_data {}

        let cpu = tree.cpu();
        let memory = tree.peak_memory();
        let exceeded =
            killed_for.or_else(|| exceeded(&job.limits, cpu, memory, streams.output_size));
        Ok(Reply::Finished(Finish {
            exit,
            exceeded,
            wall,
            cpu,
            memory,
            stderr: streams.stderr_kept,
        }))
    }

    /// Returns when the first process has ended, or with the limit for which it must.
    fn watch(
        &mut self,
        tree: &mut Tree,
        streams: &mut Streams,
        limits: &Limits,
        start: Instant,
        caserun: BorrowedFd<'_>,
    ) -> io::Result<Option<Exceeded>> {
        let mut next_sample = start + SAMPLE_INTERVAL;
        loop {
            let patience = next_sample.saturating_duration_since(Instant::now());
            if self.pump(streams, limits, caserun, tree.exit_signal(), patience)?.has_exited {
                return Ok(None);
            }
            if streams.output_size > limits.output {
                return Ok(Some(Exceeded::Output));
            }
            if Instant::now() < next_sample {
                continue;
            }
            let Some(cpu) = tree.sample() else { return Ok(None) };
            if let Some(limit) = exceeded(limits, cpu, tree.peak_memory(), 0) {
                return Ok(Some(limit));
            }
            // Waiting for a core on a busy machine is not the program's fault.
            let overdue = start.elapsed().saturating_sub(limits.backstop() + streams.held_up);
            if !overdue.is_zero() && overdue > tree.time_starved() {
                return Ok(Some(Exceeded::Backstop));
            }
            next_sample = Instant::now() + SAMPLE_INTERVAL;
        }
    }

    /// Waits up to `patience` for anything to happen, and moves a chunk from each ready stream.
    fn pump(
        &mut self,
        streams: &mut Streams,
        limits: &Limits,
        caserun: BorrowedFd<'_>,
        exit_signal: Option<BorrowedFd<'_>>,
        patience: Duration,
    ) -> io::Result<Pumped> {
        let [stdout, stderr] =
            [&streams.stdout, &streams.stderr].map(|s| s.as_ref().map(AsFd::as_fd));
        let [is_abandoned, has_exited, has_stdout, has_stderr] =
            ready([Some(caserun), exit_signal, stdout, stderr], patience)?;
        if is_abandoned {
            return Err(ErrorKind::BrokenPipe.into());
        }
        if has_stdout {
            let bytes = read_chunk(&mut streams.stdout, &mut self.chunk)?;
            let room = limits.output.saturating_sub(streams.output_size);
            streams.output_size += bytes.len() as u64;
            let kept = &bytes[..room.min(bytes.len() as u64) as usize];
            wire::push_frame(&mut self.frames, wire::OUTPUT, kept);
            if self.frames.len() >= CHUNK {
                let start = Instant::now();
                self.flush()?;
                streams.held_up += start.elapsed();
            }
        }
        if has_stderr {
            streams.stderr_kept.push(read_chunk(&mut streams.stderr, &mut self.chunk)?);
        }
        Ok(Pumped { has_exited, moved_data: has_stdout || has_stderr })
    }
}

struct Pumped {
    has_exited: bool,
    moved_data: bool,
}

/// Which of `descriptors` can be read or have closed, after at most `patience`.
fn ready<const N: usize>(
    descriptors: [Option<BorrowedFd<'_>>; N],
    patience: Duration,
) -> io::Result<[bool; N]> {
    let mut watched: Vec<_> =
        descriptors.iter().flatten().map(|fd| PollFd::new(fd, PollFlags::IN)).collect();
    rustix::io::retry_on_intr(|| poll(&mut watched, patience.try_into().ok().as_ref()))?;
    let mut results = watched.iter().map(|fd| !fd.revents().is_empty());
    Ok(descriptors.map(|descriptor| descriptor.is_some() && results.next() == Some(true)))
}

fn read_chunk<'a>(stream: &mut Option<PipeReader>, chunk: &'a mut [u8]) -> io::Result<&'a [u8]> {
    let length = stream.as_mut().map_or(Ok(0), |pipe| pipe.read(chunk))?;
    if length == 0 {
        *stream = None;
    }
    Ok(&chunk[..length])
}

fn exceeded(limits: &Limits, cpu: Duration, memory: u64, output: u64) -> Option<Exceeded> {
    let findings = [
        (cpu > limits.time, Exceeded::CpuTime),
        (memory > limits.memory, Exceeded::Memory),
        (output > limits.output, Exceeded::Output),
    ];
    findings.into_iter().find_map(|(is_over, limit)| is_over.then_some(limit))
}
