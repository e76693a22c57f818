//! Watches a solver and an interactor that talk to each other.
//!
//! Who ended first must not depend on scheduling. So when the solver fails, the interactor is not
//! told until it has dealt with all that it was sent: a rejection up to then came first.

use std::io;
use std::sync::Mutex;
use std::thread::{self, Scope};
use std::time::Duration;

use super::limit::{Activity, IdleClock, SAMPLE_INTERVAL};
use super::os::Launcher;
use super::party::{Party, Step};
use super::wires::{Transcript, Wire};
use super::{Cancel, Failure, Pair, PairFinish, Side, Streams};
use crate::error::cause;
use crate::model::{Exceeded, Finish};

/// Both must be seen reading for this long. In a live dialogue each is so only now and then.
const DEADLOCK: Duration = Duration::from_millis(250);

pub fn run(launchers: [&mut Launcher; 2], pair: Pair<'_>, cancel: &Cancel) -> Step<PairFinish> {
    let Pair { solver, interactor, is_content, dialogue } = pair;
    let transcript = dialogue.map(|text| Mutex::new(Transcript::new(text)));
    thread::scope(|scope| {
        let cannot = |error: io::Error| (Side::Solver, Failure::CannotStart(cause(&error)));
        let wire = |sign| Wire::new(scope, transcript.as_ref(), sign).map_err(cannot);
        let [near, far] = launchers;
        let mut talk = Talk {
            solver: Party::new(Side::Solver, near, solver),
            interactor: Party::new(Side::Interactor, far, interactor),
            from_solver: wire("> ")?,
            from_interactor: wire("< ")?,
            first: None,
            deadlock: IdleClock::start(),
            silence: IdleClock::start(),
        };
        talk.interactor.start(streams(&talk.from_solver, &talk.from_interactor))?;
        talk.solver.start(streams(&talk.from_interactor, &talk.from_solver))?;
        talk.watch(scope, is_content, cancel)
    })
}

fn streams(input: &Wire<'_>, output: &Wire<'_>) -> io::Result<Streams> {
    Ok(Streams::Paired { input: input.reading_end()?, output: output.writing_end()? })
}

struct Talk<'a, 'scope> {
    solver: Party<'a>,
    interactor: Party<'a>,
    from_solver: Wire<'scope>,
    from_interactor: Wire<'scope>,
    first: Option<Side>,
    deadlock: IdleClock,
    /// For how long neither has run.
    silence: IdleClock,
}

impl<'scope> Talk<'_, 'scope> {
    fn watch(
        &mut self,
        scope: &'scope Scope<'scope, '_>,
        is_content: &dyn Fn(&Finish) -> bool,
        cancel: &Cancel,
    ) -> Step<PairFinish> {
        loop {
            if cancel.is_requested() {
                return Err((Side::Solver, Failure::Stopped));
            }
            self.solver.launcher.wait_with(self.interactor.launcher, SAMPLE_INTERVAL);
            let solver_ends = self.solver.listen()?;
            let interactor_ends = self.interactor.listen()?;
            if solver_ends {
                self.from_interactor.drain(scope, self.interactor.launch.limits.output);
                self.interactor.forget_samples();
            }
            if interactor_ends {
                self.first.get_or_insert(Side::Interactor);
                self.from_solver.drain(scope, self.solver.launch.limits.output);
                match self.interactor.finish.as_ref().is_some_and(is_content) {
                    true => self.from_interactor.hang_up(),
                    false => self.solver.kill(None),
                }
            }
            if let Some(solver) = &self.solver.finish
                && self.first.is_none()
                && (solver.is_success() || self.interactor.is_waiting())
            {
                self.first = Some(Side::Solver);
                self.from_solver.hang_up();
            }
            if let (Some(solver), Some(interactor), Some(first)) =
                (&self.solver.finish, &self.interactor.finish, self.first)
            {
                let (solver, interactor) = (solver.clone(), interactor.clone());
                return Ok(PairFinish { solver, interactor, first });
            }
            self.enforce_limits();
        }
    }

    /// Waiting for the other side is nobody's fault, as long as that side is at work.
    fn enforce_limits(&mut self) {
        use Activity::{Reading, Running, Sleeping};
        let activities = (self.solver.activity(), self.interactor.activity());
        if activities != (Some(Reading), Some(Reading)) {
            self.deadlock = IdleClock::start();
        } else if self.deadlock.tick(true) > DEADLOCK {
            self.solver.kill(Some(Exceeded::Deadlock));
        }
        // The interactor may have closed its output, and be waiting for the solver to notice.
        if !matches!(activities, (Some(Reading | Sleeping), Some(Reading | Sleeping))) {
            self.silence = IdleClock::start();
        } else if self.silence.tick(true) > DEADLOCK / 2 {
            self.from_interactor.hang_up();
        }
        let idler = match activities {
            (Some(Running), _) | (_, Some(Running)) | (Some(Reading), Some(Reading)) => None,
            (Some(Reading), Some(_)) | (None, _) => Some(Side::Interactor),
            _ => Some(Side::Solver),
        };
        let Self { solver, interactor, from_solver, from_interactor, .. } = self;
        for (party, wire) in [(solver, from_solver), (interactor, from_interactor)] {
            if party.idle.tick(idler == Some(party.side)) > party.launch.limits.idle() {
                party.kill(Some(Exceeded::IdleTime));
            }
            if wire.has_overflowed() {
                party.kill(Some(Exceeded::Output));
            }
        }
    }
}
