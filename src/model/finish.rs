//! What a program may use, and what it did.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Each covers the whole process tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// Processor time.
    pub time: Duration,
    /// Resident bytes. The stack may grow as large.
    pub memory: u64,
    /// Bytes of standard output.
    pub output: u64,
}

impl Limits {
    pub const DEFAULT: Self =
        Self { time: Duration::from_secs(10), memory: 1 << 30, output: 64 << 20 };

    /// For a program that helps to judge: it is only kept from running away.
    pub fn for_helper(time: Duration) -> Self {
        Self { time, memory: 4 << 30, output: 1 << 30 }
    }

    /// How long a program may sleep or wait before it is stopped.
    pub fn idle(&self) -> Duration {
        self.time.saturating_mul(3).max(Duration::from_millis(500))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exceeded {
    CpuTime,
    IdleTime,
    /// It and an interactor each waited to read from the other.
    Deadlock,
    Memory,
    Output,
}

impl Exceeded {
    pub fn is_time(self) -> bool {
        matches!(self, Self::CpuTime | Self::IdleTime | Self::Deadlock)
    }
}

/// A limit that caserun itself runs under, as set by `ulimit`, and cannot lift for a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum InheritedLimit {
    Stack(u64),
    AddressSpace(u64),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finish {
    /// How the program's first process ended.
    pub exit: Exit,
    /// The limit for which it was killed, or else one that it turned out to have broken.
    pub exceeded: Option<Exceeded>,
    /// From the start to the end of the first process.
    pub wall: Duration,
    /// User and system time of all its processes.
    pub cpu: Duration,
    /// Peak resident bytes of all its processes together.
    pub memory: u64,
    pub inherited_limit: Option<InheritedLimit>,
    #[serde(skip)]
    pub stderr: Clipped,
}

impl Finish {
    pub fn is_success(&self) -> bool {
        self.exceeded.is_none() && self.exit == Exit::Code(0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    /// A name such as `SIGSEGV`.
    Signal(String),
}

/// Both ends of a long text. On standard error, Java and Node name an error first, and Python last.
#[derive(Clone, Debug)]
pub struct Clipped {
    pub kept_at_each_end: usize,
    pub head: Vec<u8>,
    /// What followed the head, less the `omitted` bytes in between.
    pub tail: Vec<u8>,
    pub omitted: u64,
}

impl Default for Clipped {
    fn default() -> Self {
        Self::keeping(Self::USUALLY_KEPT)
    }
}

impl Clipped {
    pub const USUALLY_KEPT: usize = 64 << 10;

    /// It keeps `bytes` in all.
    pub fn keeping(bytes: usize) -> Self {
        Self { kept_at_each_end: bytes / 2, head: Vec::new(), tail: Vec::new(), omitted: 0 }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        let room = self.kept_at_each_end - self.head.len();
        let (head, tail) = bytes.split_at(room.min(bytes.len()));
        self.head.extend_from_slice(head);
        self.tail.extend_from_slice(tail);
        let surplus = self.tail.len().saturating_sub(self.kept_at_each_end);
        self.tail.drain(..surplus);
        self.omitted += surplus as u64;
    }

    /// All that was kept, with a line in place of what was not.
    pub fn to_bytes(&self) -> Vec<u8> {
        let gap = if self.omitted > 0 { "\n…\n" } else { "" };
        [&self.head, gap.as_bytes(), &self.tail].concat()
    }
}
