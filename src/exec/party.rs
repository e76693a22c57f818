//! One of several programs that talk to each other, while it runs.

use std::io::sink;
use std::time::Duration;

use super::limit::{Activity, IdleClock};
use super::os::Launcher;
use super::{Failure, Launch, News, Side, Streams};
use crate::model::{Exceeded, Finish};

/// The first sample after another program's end may have been taken before it.
const SAMPLES_OF_READING: usize = 2;
/// How long a program must sleep to count as waiting, where its reading cannot be seen.
const SAMPLES_OF_SLEEP: usize = 30;

pub type Step<T> = Result<T, (Side, Failure)>;

pub struct Party<'a> {
    pub side: Side,
    pub launcher: &'a mut Launcher,
    pub launch: &'a Launch,
    pub idle: IdleClock,
    pub finish: Option<Finish>,
    last_activity: Activity,
    /// How many samples in a row have shown that activity.
    samples_alike: usize,
    fate: Fate,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    LeftAlone,
    Killed { exceeded: Option<Exceeded> },
}

impl<'a> Party<'a> {
    pub fn new(side: Side, launcher: &'a mut Launcher, launch: &'a Launch) -> Self {
        Self {
            side,
            launcher,
            launch,
            idle: IdleClock::start(),
            finish: None,
            last_activity: Activity::Running,
            samples_alike: 0,
            fate: Fate::LeftAlone,
        }
    }

    pub fn start(&mut self, streams: std::io::Result<Streams>) -> Step<()> {
        streams
            .map_err(|error| Failure::CannotStart(crate::error::cause(&error)))
            .and_then(|streams| self.launcher.start(self.launch, streams))
            .map_err(|failure| (self.side, failure))
    }

    /// Takes in all the news. True if it is that the program has ended.
    pub fn listen(&mut self) -> Step<bool> {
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
    pub fn activity(&self) -> Option<Activity> {
        self.finish.is_none().then_some(self.last_activity)
    }

    /// Only the samples from now on can show that it is waiting.
    pub fn forget_samples(&mut self) {
        self.samples_alike = 0;
    }

    pub fn is_waiting(&self) -> bool {
        match self.last_activity {
            Activity::Running => false,
            Activity::Reading => self.samples_alike >= SAMPLES_OF_READING,
            Activity::Sleeping => self.samples_alike >= SAMPLES_OF_SLEEP,
        }
    }

    pub fn kill(&mut self, exceeded: Option<Exceeded>) {
        if self.finish.is_none() && self.fate == Fate::LeftAlone {
            self.fate = Fate::Killed { exceeded };
            self.launcher.kill();
        }
    }
}

impl Drop for Party<'_> {
    /// The threads on a pair's wires end only when the programs have.
    fn drop(&mut self) {
        if self.finish.is_none() {
            self.launcher.abandon();
        }
    }
}
