//! Watches a manager and the processes of a solver, which talk through named pipes.
//!
//! As with a [pair](super::pair), who failed first must not depend on scheduling. So caserun holds both
//! ends of every pipe, and nobody learns of another's failure until it is known whose came first.

use std::fs::File;
use std::io;
use std::time::Duration;

use super::limit::{Activity, IdleClock, SAMPLE_INTERVAL};
use super::os::{self, Fifo, Launcher};
use super::party::{Party, Step};
use super::{Cancel, Failure, Managed, ManagedFinish, Side};
use crate::error::cause;
use crate::model::{Channel, Exceeded, Finish};

/// When nobody has run for this long, someone may be waiting to see that a pipe was closed.
const SILENCE: Duration = Duration::from_millis(400);

/// One process of the solver, with its pipes to the manager and from it.
struct Process<'a> {
    party: Party<'a>,
    pipes: [Fifo; 2],
}

struct Talk<'a> {
    manager: Party<'a>,
    processes: Vec<Process<'a>>,
    /// The position of the first process that has failed by itself.
    failed: Option<usize>,
    /// The manager was killed, since it only waited for a process that had failed.
    is_manager_stopped: bool,
    silence: IdleClock,
}

/// `launchers` has one for each process of the solver.
pub fn run(
    manager: &mut Launcher,
    launchers: &mut [Launcher],
    managed: Managed<'_>,
    cancel: &Cancel,
) -> Step<ManagedFinish> {
    let cannot = |error: io::Error| (Side::Solver, Failure::CannotStart(cause(&error)));
    let mut processes = Vec::new();
    for (launcher, (launch, [up, down])) in launchers.iter_mut().zip(managed.processes) {
        let pipes = [Fifo::create(up).map_err(cannot)?, Fifo::create(down).map_err(cannot)?];
        let mut party = Party::new(Side::Solver, launcher, launch);
        party.start(match managed.channel {
            Channel::Streams => streams(File::open(down), File::options().write(true).open(up)),
            Channel::Arguments => streams(File::open(os::NOTHING), File::create(os::NOTHING)),
        })?;
        processes.push(Process { party, pipes });
    }
    let mut manager = Party::new(Side::Interactor, manager, managed.manager);
    manager.start(streams(File::open(managed.input), File::create(managed.output)))?;
    let silence = IdleClock::start();
    let mut talk = Talk { manager, processes, failed: None, is_manager_stopped: false, silence };
    loop {
        if cancel.is_requested() {
            return Err((Side::Solver, Failure::Stopped));
        }
        talk.listen(managed.is_content)?;
        if let Some(finish) = talk.finish() {
            return Ok(finish);
        }
        talk.move_on();
    }
}

fn streams(input: io::Result<File>, output: io::Result<File>) -> io::Result<super::Streams> {
    let (input, output) = os::as_pipe_ends(input?, output?);
    Ok(super::Streams::Paired { input, output })
}

impl Talk<'_> {
    fn listen(&mut self, is_content: &dyn Fn(&Finish) -> bool) -> Step<()> {
        let running = self.processes.iter().find(|process| process.party.finish.is_none());
        let other = running.map_or(&*self.manager.launcher, |process| &*process.party.launcher);
        self.manager.launcher.wait_with(other, SAMPLE_INTERVAL);
        for (position, Process { party, .. }) in self.processes.iter_mut().enumerate() {
            if party.listen()? && !party.finish.as_ref().is_some_and(Finish::is_success) {
                self.failed.get_or_insert(position);
                self.manager.forget_samples();
            }
        }
        if self.manager.listen()? && !self.manager.finish.as_ref().is_some_and(is_content) {
            self.processes.iter_mut().for_each(|process| process.party.kill(None));
        }
        Ok(())
    }

    /// Ends those who wait in vain, and lets the others see the pipes that have closed.
    fn move_on(&mut self) {
        if self.failed.is_some() {
            if self.manager.finish.is_none() && self.manager.is_waiting() {
                self.is_manager_stopped = true;
                self.manager.kill(None);
            }
            if self.manager.finish.is_some() {
                self.processes.iter_mut().for_each(|process| process.party.kill(None));
            }
            return;
        }
        for Process { party, pipes } in &mut self.processes {
            if party.finish.is_some() || self.manager.finish.is_some() {
                pipes.iter_mut().for_each(Fifo::hang_up);
            }
        }
        let parties = self.processes.iter().map(|process| &process.party).chain([&self.manager]);
        let is_silent =
            parties.into_iter().all(|party| party.activity() != Some(Activity::Running));
        let is_held = is_silent && self.release_after_silence();
        if !is_silent {
            self.silence = IdleClock::start();
        }
        let mut running = self.processes.iter_mut().map(|process| &mut process.party);
        let idler = running.find(|party| party.finish.is_none()).unwrap_or(&mut self.manager);
        if idler.idle.tick(is_silent && !is_held) > idler.launch.limits.idle() {
            idler.kill(Some(Exceeded::IdleTime));
        }
    }

    /// Lets go of one pipe at a time, and first of those that have carried text: the reader of any other
    /// would see its end before the writer has opened it. False if none is held any more, so that caserun
    /// cannot be the cause of the silence.
    fn release_after_silence(&mut self) -> bool {
        let pipes = self.processes.iter_mut().flat_map(|process| &mut process.pipes);
        let held = pipes.filter(|pipe| pipe.is_held());
        let Some(pipe) = held.min_by_key(|pipe| !pipe.was_written()) else { return false };
        if self.silence.tick(true) > SILENCE {
            pipe.release();
            self.silence = IdleClock::start();
        }
        true
    }

    /// `None` until all have ended.
    fn finish(&self) -> Option<ManagedFinish> {
        let manager = self.manager.finish.as_ref()?;
        let finishes = self.processes.iter().map(|process| process.party.finish.as_ref());
        let finishes: Vec<_> = finishes.collect::<Option<_>>()?;
        let mut solver = (*finishes.get(self.failed.unwrap_or_default())?).clone();
        solver.cpu = finishes.iter().map(|finish| finish.cpu).sum();
        solver.wall = finishes.iter().map(|finish| finish.wall).max()?;
        solver.memory = finishes.iter().map(|finish| finish.memory).max()?;
        let is_over_time = solver.cpu > self.processes.first()?.party.launch.limits.time;
        solver.exceeded = solver.exceeded.or(is_over_time.then_some(Exceeded::CpuTime));
        Some(ManagedFinish { solver, manager: (!self.is_manager_stopped).then(|| manager.clone()) })
    }
}
