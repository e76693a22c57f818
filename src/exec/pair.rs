//! Watches a solver and an interactor that talk to each other.
//!
//! Who ended first must not depend on scheduling. So when the solver fails, the interactor is not
//! told until it has dealt with all that it was sent: a rejection up to then came first.

use std::io::{self, sink};
use std::sync::Mutex;
use std::thread::{self, Scope};
use std::time::Duration;

use super::limit::{Activity, IdleClock, SAMPLE_INTERVAL};
use super::os::Launcher;
use super::wires::{Transcript, Wire};
use super::{Cancel, Failure, Launch, News, Pair, PairFinish, Side, Streams};
use crate::error::cause;
use crate::model::{Exceeded, Finish};

/// Both must be seen reading for this long. In a live dialogue each is so only now and then.
const DEADLOCK: Duration = Duration::from_millis(250);
/// The first sample after the solver's end may have been taken before it.
const SAMPLES_OF_READING: usize = 2;
/// How long an interactor must sleep to count as waiting, where its reading cannot be seen.
const SAMPLES_OF_SLEEP: usize = 30;

type Step<T> = Result<T, (Side, Failure)>;

pub fn run(launchers: [&mut Launcher; 2], pair: Pair<'_>, cancel: &Cancel) -> Step<PairFinish> {
    let Pair { solver, interactor, is_content, dialogue } = pair;
    let transcript = dialogue.map(|text| Mutex::new(Transcript::new(text)));
    thread::scope(|scope| {
        let cannot = |error: io::Error| (Side::Solver, Failure::CannotStart(cause(&error)));
        let wire = |sign| Wire::new(scope, transcript.as_ref(), sign).map_err(cannot);
        let [near, far] = launchers;
        let mut talk = Talk {
            solver: Party::new(Side::Solver, near, solver, wire("> ")?),
            interactor: Party::new(Side::Interactor, far, interactor, wire("< ")?),
            first: None,
            deadlock: IdleClock::start(),
            silence: IdleClock::start(),
        };
        talk.interactor.start(&talk.solver.voice)?;
        talk.solver.start(&talk.interactor.voice)?;
        talk.watch(scope, is_content, cancel)
    })
}

struct Talk<'a, 'scope> {
    solver: Party<'a, 'scope>,
    interactor: Party<'a, 'scope>,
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
                self.interactor.voice.drain(scope, self.interactor.launch.limits.output);
                self.interactor.samples_alike = 0;
            }
            if interactor_ends {
                self.first.get_or_insert(Side::Interactor);
                self.solver.voice.drain(scope, self.solver.launch.limits.output);
                match self.interactor.finish.as_ref().is_some_and(is_content) {
                    true => self.interactor.voice.hang_up(),
                    false => self.solver.kill(None),
                }
            }
            if let Some(solver) = &self.solver.finish
                && self.first.is_none()
                && (solver.is_success() || self.interactor.is_waiting())
            {
                self.first = Some(Side::Solver);
                self.solver.voice.hang_up();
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
            self.interactor.voice.hang_up();
        }
        let idler = match activities {
            (Some(Running), _) | (_, Some(Running)) | (Some(Reading), Some(Reading)) => None,
            (Some(Reading), Some(_)) | (None, _) => Some(Side::Interactor),
            _ => Some(Side::Solver),
        };
        for party in [&mut self.solver, &mut self.interactor] {
            if party.idle.tick(idler == Some(party.side)) > party.launch.limits.idle() {
                party.kill(Some(Exceeded::IdleTime));
            }
            if party.voice.has_overflowed() {
                party.kill(Some(Exceeded::Output));
            }
        }
    }
}

struct Party<'a, 'scope> {
    side: Side,
    launcher: &'a mut Launcher,
    launch: &'a Launch,
    /// What it writes to.
    voice: Wire<'scope>,
    last_activity: Activity,
    /// How many samples in a row have shown that activity.
    samples_alike: usize,
    idle: IdleClock,
    fate: Fate,
    finish: Option<Finish>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    LeftAlone,
    Killed { exceeded: Option<Exceeded> },
}

impl<'a, 'scope> Party<'a, 'scope> {
    fn new(
        side: Side,
        launcher: &'a mut Launcher,
        launch: &'a Launch,
        voice: Wire<'scope>,
    ) -> Self {
        Self {
            side,
            launcher,
            launch,
            voice,
            last_activity: Activity::Running,
            samples_alike: 0,
            idle: IdleClock::start(),
            fate: Fate::LeftAlone,
            finish: None,
        }
    }

    fn start(&mut self, other: &Wire<'_>) -> Step<()> {
        let ends = other.reading_end().and_then(|input| Ok((input, self.voice.writing_end()?)));
        ends.map_err(|error| Failure::CannotStart(cause(&error)))
            .and_then(|(input, output)| {
                self.launcher.start(self.launch, Streams::Paired { input, output })
            })
            .map_err(|failure| (self.side, failure))
    }

    /// Takes in all the news. True if it is that the program has ended.
    fn listen(&mut self) -> Step<bool> {
        while self.finish.is_none() {
            match self.launcher.poll(&mut sink(), Duration::ZERO).map_err(|f| (self.side, f))? {
                None => break,
                Some(News::Output) => {}
                Some(News::Activity(activity)) => {
                    let is_alike = std::mem::replace(&mut self.last_activity, activity) == activity;
                    self.samples_alike = if is_alike { self.samples_alike + 1 } else { 1 };
                }
                Some(News::Finished(mut finish)) => {
                    if let Fate::Killed { exceeded } = self.fate {
                        finish.exceeded = finish.exceeded.or(exceeded);
                    }
                    self.finish = Some(finish);
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// `None` once it has ended.
    fn activity(&self) -> Option<Activity> {
        self.finish.is_none().then_some(self.last_activity)
    }

    fn is_waiting(&self) -> bool {
        match self.last_activity {
            Activity::Running => false,
            Activity::Reading => self.samples_alike >= SAMPLES_OF_READING,
            Activity::Sleeping => self.samples_alike >= SAMPLES_OF_SLEEP,
        }
    }

    fn kill(&mut self, exceeded: Option<Exceeded>) {
        if self.finish.is_none() && self.fate == Fate::LeftAlone {
            self.fate = Fate::Killed { exceeded };
            self.launcher.kill();
        }
    }
}

impl Drop for Party<'_, '_> {
    /// The threads on the wires end only when the programs have.
    fn drop(&mut self) {
        if self.finish.is_none() {
            self.launcher.abandon();
        }
    }
}
