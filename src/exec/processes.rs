//! The executor that runs real processes.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::Duration;

use super::os::Launcher;
use super::{Executor, Failure, Job};
use crate::model::{Exit, Finish};

const STOP_CHECK_INTERVAL: Duration = Duration::from_millis(20);

pub struct Processes<'a> {
    launcher: Launcher,
    stop: &'a AtomicBool,
}

impl<'a> Processes<'a> {
    /// `supervisor` is the caserun program. Setting `stop` kills whatever runs.
    pub fn new(supervisor: &Path, stop: &'a AtomicBool) -> Self {
        Self { launcher: Launcher::new(supervisor), stop }
    }

    fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    fn run_alone(
        &mut self,
        job: &Job,
        input: Option<File>,
        output: &mut dyn Write,
    ) -> Result<Finish, Failure> {
        if self.is_stopped() {
            return Err(Failure::Stopped);
        }
        self.launcher.start(job, input)?;
        while !self.is_stopped() {
            if let Some(finish) = self.launcher.poll(output, STOP_CHECK_INTERVAL)? {
                return Ok(finish);
            }
        }
        Err(Failure::Stopped)
    }

    /// A scheduler that ends a job signals every process in it, in any order. A program that the
    /// signal reached before it reached caserun has not failed.
    fn unless_interrupted(&self, result: Result<Finish, Failure>) -> Result<Finish, Failure> {
        let has_failed = !result.as_ref().is_ok_and(Finish::is_success);
        let looks_signalled = match &result {
            Ok(finish) => is_ending_signal(&finish.exit),
            Err(failure) => matches!(failure, Failure::SupervisorLost),
        };
        for _ in 0..if looks_signalled { 15 } else { 0 } {
            if !self.is_stopped() {
                sleep(STOP_CHECK_INTERVAL);
            }
        }
        if has_failed && self.is_stopped() { Err(Failure::Stopped) } else { result }
    }
}

/// A shell passes on its child's death by signal N as the exit code 128 + N.
fn is_ending_signal(exit: &Exit) -> bool {
    match exit {
        Exit::Signal(name) => ["SIGHUP", "SIGINT", "SIGTERM"].contains(&name.as_str()),
        Exit::Code(code) => [129, 130, 143].contains(code),
    }
}

impl Executor for Processes<'_> {
    fn run(
        &mut self,
        job: &Job,
        input: Option<File>,
        output: &mut dyn Write,
    ) -> Result<Finish, Failure> {
        let result = self.run_alone(job, input, output);
        if result.is_err() {
            self.launcher.abandon();
        }
        self.unless_interrupted(result)
    }
}
