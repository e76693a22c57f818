//! What a supervisor is asked to run, and what it answers.

// Where commands cannot be run, nothing builds the answers.
#![cfg_attr(not(all(target_os = "linux", not(portable))), allow(dead_code))]

use std::ffi::OsString;
use std::time::Duration;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

use super::stderr::Stderr;

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub program: OsString,
    pub arguments: Vec<OsString>,
    /// The working directory, if not caserun's own.
    pub folder: Option<OsString>,
    /// The file to use as standard input.
    pub input: OsString,
    pub limits: Limits,
}

/// Each covers the whole process tree.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    /// Processor time.
    pub time: Duration,
    /// Resident bytes. The stack may grow as large.
    pub memory: u64,
    /// Bytes of standard output.
    pub output: u64,
}

impl Limits {
    /// The elapsed time after which a program that sleeps or waits is stopped.
    pub fn backstop(&self) -> Duration {
        self.time.saturating_mul(3).max(Duration::from_millis(500))
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Finish {
    /// How the command's first process ended.
    pub exit: Exit,
    /// The limit for which it was killed, or else one that it turned out to have broken.
    pub exceeded: Option<Exceeded>,
    /// From the start to the end of the first process.
    pub wall: Duration,
    /// User and system time of all its processes.
    pub cpu: Duration,
    /// Peak resident bytes of all its processes together.
    pub memory: u64,
    pub stderr: Stderr,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    /// A name such as `SIGSEGV`.
    Signal(String),
}

impl Exit {
    /// As a phrase: `exit code 3`, `killed by SIGSEGV`.
    pub fn describe(&self) -> String {
        match self {
            Self::Code(code) => format!("exit code {code}"),
            Self::Signal(name) => format!("killed by {name}"),
        }
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Code(code) => code.fmt(f),
            Self::Signal(name) => name.fmt(f),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exceeded {
    CpuTime,
    Backstop,
    Memory,
    Output,
}

/// Why there is no [`Finish`].
#[derive(Debug)]
pub enum Failure {
    CannotStart(String),
    CannotReadInput(String),
    CannotKeepOutput(io::Error),
    /// The supervisor died. The next job gets a new one.
    SupervisorLost,
    Stopped,
}
