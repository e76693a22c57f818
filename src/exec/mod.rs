//! Runs programs under limits, and measures them.
//!
//! [`Executor`] is the one seam: judging knows nothing else about processes. `limit` decides when a
//! program must stop, on every system, and only `os` knows which system this is.

mod cancel;
mod limit;
mod managed;
mod os;
mod pair;
mod party;
mod processes;
mod wires;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

pub use cancel::{Cancel, CancelReason};
pub use os::{
    Gap, confinement_gap, ensure_executable, hand_over, serve, signals, start_in_background,
    stdout_has_room, thread_cpu_time,
};
pub use processes::Processes;
use serde::{Deserialize, Serialize};

use crate::model::{Channel, Clipped, Finish, Limits};

/// The argument that makes the caserun program act as a supervisor of this very version.
pub const SUPERVISE: &str = concat!("--supervise-", env!("CARGO_PKG_VERSION"));

/// The words of Python's flags that mean the same in a forked run.
const HARMLESS_FLAGS: [&str; 10] = ["-B", "-E", "-I", "-O", "-OO", "-s", "-S", "-u", "-X", "utf8"];

/// What a front end lends to whoever runs programs.
#[derive(Clone, Copy)]
pub struct Host<'a> {
    /// The caserun program, to supervise other programs.
    pub supervisor: &'a Path,
    pub cancel: &'a Cancel,
}

pub trait Executor {
    /// Runs `launch` to its end, after which none of its processes remain. Without an `input`, its
    /// standard input is empty.
    fn run(
        &mut self,
        launch: &Launch,
        input: Option<File>,
        output: &mut dyn Write,
    ) -> Result<Finish, Failure>;

    /// Runs two programs to their ends, each reading what the other writes.
    fn run_pair(&mut self, pair: Pair<'_>) -> Result<PairFinish, (Side, Failure)>;

    /// Runs a manager and the processes of a solver to their ends.
    fn run_managed(&mut self, managed: Managed<'_>) -> Result<ManagedFinish, (Side, Failure)>;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Launch {
    pub program: OsString,
    pub arguments: Vec<OsString>,
    /// The working directory, if not caserun's own.
    pub folder: Option<OsString>,
    /// On top of caserun's own.
    pub environment: Vec<(String, OsString)>,
    pub limits: Limits,
    /// In bytes, for any file that it writes.
    pub largest_file: Option<u64>,
    /// How many bytes of its standard error are kept.
    pub stderr_kept: usize,
    pub confinement: Option<Confinement>,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    /// Its time and memory are reported, so it is started afresh.
    Measuring,
    /// Only what it does counts, so it may be a copy of an interpreter that has started already.
    Helping,
}

impl Launch {
    /// The position of the script among its arguments, if it is a helper in Python that may be forked.
    fn forkable_script(&self) -> Option<usize> {
        let name = Path::new(&self.program).file_name()?.to_str()?;
        let is_flag = |word: &OsString| HARMLESS_FLAGS.iter().any(|flag| word == flag);
        let position = self.arguments.iter().position(|word| !is_flag(word))?;
        let may_fork = self.purpose == Purpose::Helping
            && self.confinement.is_none()
            && name.strip_prefix("python")?.chars().all(|c| c.is_ascii_digit() || c == '.')
            && !self.arguments[position].as_encoded_bytes().starts_with(b"-");
        may_fork.then_some(position)
    }

    /// As yet without its streams.
    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).envs(self.environment.iter().cloned());
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }
}

/// All that a confined program may touch. A folder stands for all that is below it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Confinement {
    pub readable: Vec<OsString>,
    /// It may see the names in these folders, but not read the files.
    pub listable: Vec<OsString>,
    pub writable: Vec<OsString>,
}

pub struct Pair<'a> {
    pub solver: &'a Launch,
    pub interactor: &'a Launch,
    /// Whether the solver goes on after the interactor has ended like this.
    pub is_content: &'a dyn Fn(&Finish) -> bool,
    /// Gets a copy of what they say. That means relaying it, which is slower.
    pub dialogue: Option<&'a mut Clipped>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Solver,
    /// Or the manager.
    Interactor,
}

#[derive(Clone)]
pub struct PairFinish {
    pub solver: Finish,
    pub interactor: Finish,
    /// The solver is first only if the interactor was told of its end.
    pub first: Side,
}

pub struct Managed<'a> {
    pub manager: &'a Launch,
    /// The files of the manager's standard streams.
    pub input: &'a Path,
    pub output: &'a Path,
    /// Each with the paths for its pipes to the manager and from it, where nothing is yet.
    pub processes: &'a [(Launch, [PathBuf; 2])],
    pub channel: Channel,
    /// Whether the solver goes on after the manager has ended like this.
    pub is_content: &'a dyn Fn(&Finish) -> bool,
}

pub struct ManagedFinish {
    /// Of all its processes: the sum of their times, and the end of the first that failed.
    pub solver: Finish,
    /// `None` if it was stopped because the solver had failed.
    pub manager: Option<Finish>,
}

/// Why there is no [`Finish`].
#[derive(Debug)]
pub enum Failure {
    CannotStart(String),
    CannotKeepOutput(io::Error),
    /// The supervisor died. The next launch gets a new one.
    SupervisorLost,
    /// The run was interrupted.
    Stopped,
}

/// Where a program's standard input and output lead.
enum Streams {
    /// Its output is collected.
    Alone { input: Option<File> },
    /// It tells of its activity, and its idle time is for the caller to judge.
    Paired { input: io::PipeReader, output: io::PipeWriter },
}

/// What a launcher has to tell about its program.
enum News {
    /// It has passed on some output.
    Output,
    Activity(limit::Activity),
    Finished(Finish),
}
