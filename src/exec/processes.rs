//! The executor that runs real processes.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::Write;
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::os::Launcher;
use super::{
    Executor, Failure, Host, Launch, Managed, ManagedFinish, News, Pair, PairFinish, Side, Streams,
    managed, pair,
};
use crate::model::{Exit, Finish};

const STOP_CHECK_INTERVAL: Duration = Duration::from_millis(20);
/// How much later than a program caserun may get the signal that ends them both.
const SIGNAL_DELAY: Duration = Duration::from_millis(300);
const MOST_HELPER_LAUNCHERS: usize = 4;

pub struct Processes<'a> {
    launcher: Launcher,
    /// For the solvers that talk to an interactor or a manager.
    more_launchers: Vec<Launcher>,
    /// By script. A supervisor keeps a Python to fork only until it runs something else.
    helper_launchers: HashMap<OsString, Launcher>,
    host: Host<'a>,
}

impl<'a> Processes<'a> {
    pub fn new(host: Host<'a>) -> Self {
        Self {
            launcher: Launcher::new(host.supervisor),
            more_launchers: Vec::new(),
            helper_launchers: HashMap::new(),
            host,
        }
    }

    /// The usual launcher, and at least `count` others.
    fn launchers(&mut self, count: usize) -> (&mut Launcher, &mut [Launcher]) {
        let missing = self.more_launchers.len()..count;
        self.more_launchers.extend(missing.map(|_| Launcher::new(self.host.supervisor)));
        (&mut self.launcher, &mut self.more_launchers)
    }

    fn launcher_for(&mut self, launch: &Launch) -> &mut Launcher {
        let Some(position) = launch.forkable_script() else { return &mut self.launcher };
        let (launchers, script) = (&mut self.helper_launchers, &launch.arguments[position]);
        if launchers.len() == MOST_HELPER_LAUNCHERS && !launchers.contains_key(script) {
            return &mut self.launcher;
        }
        launchers.entry(script.clone()).or_insert_with(|| Launcher::new(self.host.supervisor))
    }

    /// `result`, unless it is due to an interrupt. `finishes` gives how its programs have ended.
    fn unless_interrupted<T>(
        &self,
        result: Result<T, (Side, Failure)>,
        finishes: fn(&T) -> Vec<&Finish>,
    ) -> Result<T, (Side, Failure)> {
        let is_interrupted = match &result {
            Ok(all) => finishes(all).into_iter().any(|finish| self.is_interrupted(Ok(finish))),
            Err((_, failure)) => self.is_interrupted(Err(failure)),
        };
        if is_interrupted { Err((Side::Solver, Failure::Stopped)) } else { result }
    }

    fn run_alone(
        &mut self,
        launch: &Launch,
        input: Option<File>,
        output: &mut dyn Write,
    ) -> Result<Finish, Failure> {
        let (cancel, launcher) = (self.host.cancel, self.launcher_for(launch));
        if cancel.is_requested() {
            return Err(Failure::Stopped);
        }
        launcher.start(launch, Streams::Alone { input })?;
        while !cancel.is_requested() {
            if let Some(News::Finished(finish)) = launcher.poll(output, STOP_CHECK_INTERVAL)? {
                return Ok(finish);
            }
        }
        Err(Failure::Stopped)
    }

    /// A scheduler that ends a job signals every process in it, in any order. A program that the
    /// signal reached before it reached caserun has not failed.
    fn is_interrupted(&self, result: Result<&Finish, &Failure>) -> bool {
        let looks_signalled = match result {
            Ok(finish) => is_ending_signal(&finish.exit),
            Err(failure) => matches!(failure, Failure::SupervisorLost),
        };
        let deadline = Instant::now() + SIGNAL_DELAY;
        while looks_signalled && !self.host.cancel.is_requested() && Instant::now() < deadline {
            sleep(STOP_CHECK_INTERVAL);
        }
        !result.is_ok_and(Finish::is_success) && self.host.cancel.is_requested()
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
        launch: &Launch,
        input: Option<File>,
        output: &mut dyn Write,
    ) -> Result<Finish, Failure> {
        let result = self.run_alone(launch, input, output);
        if result.is_err() {
            self.launcher_for(launch).abandon();
        }
        if self.is_interrupted(result.as_ref()) { Err(Failure::Stopped) } else { result }
    }

    fn run_pair(&mut self, pair: Pair<'_>) -> Result<PairFinish, (Side, Failure)> {
        let cancel = self.host.cancel;
        let (interactor, solvers) = self.launchers(1);
        let result = pair::run([&mut solvers[0], interactor], pair, cancel);
        self.unless_interrupted(result, |both| vec![&both.solver, &both.interactor])
    }

    fn run_managed(&mut self, managed: Managed<'_>) -> Result<ManagedFinish, (Side, Failure)> {
        let cancel = self.host.cancel;
        let (manager, solvers) = self.launchers(managed.processes.len());
        let result = managed::run(manager, solvers, managed, cancel);
        self.unless_interrupted(result, |all| all.manager.iter().chain([&all.solver]).collect())
    }
}
