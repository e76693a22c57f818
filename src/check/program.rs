//! Existing checker programs: how each kind is called, and what its exit code means.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{MAIN_SEPARATOR_STR, PathBuf};
use std::time::Duration;

use crate::exec::{Exceeded, Exit, Finish, Job, Limits, Program};
use crate::text::show;

const MEMORY_LIMIT: u64 = 4 << 30;
const LONGEST_MESSAGE: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Testlib,
    Kattis,
}

#[derive(Clone, Debug)]
pub struct CheckerProgram {
    pub protocol: Protocol,
    pub program: Program,
    pub arguments: Vec<String>,
    pub time_limit: Duration,
}

/// Absolute paths, since the checker may run in another folder.
pub struct Files {
    pub input: PathBuf,
    pub output: PathBuf,
    pub answer: PathBuf,
    /// An empty folder.
    pub feedback: PathBuf,
}

pub enum Ruling {
    Accepted,
    Wrong(String),
    /// The checker itself failed, which says nothing about the output.
    Broken(String),
}

impl CheckerProgram {
    pub fn job(&self, files: &Files) -> Job {
        let mut feedback = OsString::from(&files.feedback);
        feedback.push(MAIN_SEPARATOR_STR);
        let [input, output, answer] =
            [&files.input, &files.output, &files.answer].map(OsString::from);
        let (arguments, stdin) = match self.protocol {
            Protocol::Testlib => ([input, output, answer], "/dev/null".into()),
            Protocol::Kattis => ([input, answer, feedback], files.output.clone()),
        };
        let arguments = arguments.into_iter().chain(self.arguments.iter().map(OsString::from));
        let limits = Limits { time: self.time_limit, memory: MEMORY_LIMIT, output: 1 << 30 };
        self.program.job(arguments.collect(), stdin, limits)
    }

    pub fn ruling(&self, finish: &Finish, files: &Files) -> Ruling {
        let mut message = Vec::new();
        let judge_message = files.feedback.join("judgemessage.txt");
        if self.protocol == Protocol::Kattis && judge_message.is_file() {
            // Without the message, the verdict still stands.
            let _ = File::open(judge_message)
                .and_then(|file| file.take(4096).read_to_end(&mut message));
        }
        let message = one_line(if message.is_empty() { finish.stderr.bytes() } else { &message });
        let with_message =
            |words: String| if message.is_empty() { words } else { format!("{words}: {message}") };
        match (finish.exceeded, self.protocol, &finish.exit) {
            (Some(Exceeded::CpuTime | Exceeded::Backstop), ..) => Ruling::Broken(format!(
                "the checker ran over its time limit of {}; --checker-time-limit raises it",
                show::duration(self.time_limit)
            )),
            (Some(_), ..) => {
                Ruling::Broken("the checker used too much memory or output".to_owned())
            }
            (_, Protocol::Testlib, Exit::Code(0)) | (_, Protocol::Kattis, Exit::Code(42)) => {
                Ruling::Accepted
            }
            // An interpreter that meets an exception or no script exits with 1 or 2 as well.
            (_, Protocol::Testlib, Exit::Code(1 | 2)) if finish.stderr.is_crash_report() => {
                Ruling::Broken(with_message("the checker crashed".to_owned()))
            }
            (_, Protocol::Testlib, Exit::Code(1 | 2 | 4 | 7 | 8))
            | (_, Protocol::Kattis, Exit::Code(43)) => {
                Ruling::Wrong(with_message("the checker rejects it".to_owned()))
            }
            (.., exit) => {
                Ruling::Broken(with_message(format!("the checker failed, {}", exit.describe())))
            }
        }
    }
}

fn one_line(message: &[u8]) -> String {
    let words = message.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    show::shortened(&words.map(show::printable).collect::<Vec<_>>().join(" "), LONGEST_MESSAGE)
}
