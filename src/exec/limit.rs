//! The limit loop: watches a running program, and says when it must be stopped.

use std::io;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::model::{Exceeded, Limits};

/// How often time and memory are sampled. Memory overshoots its limit by a few MiB in this time.
pub const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
/// A longer gap between two samples means that the watcher was suspended or had no core.
const LONGEST_GAP: Duration = Duration::from_millis(50);

/// What a system must tell about a running program.
pub trait Watched {
    /// Moves output along for at most `patience`, or until something happens.
    fn wait(&mut self, patience: Duration) -> io::Result<State>;
    fn output_size(&self) -> u64;
    /// `None` if the program has ended.
    fn sample(&mut self) -> Option<Sample>;
    /// If the program is one of a pair, passes its activity on, and returns true.
    fn tell_partner(&mut self, sample: Sample) -> io::Result<bool>;
}

/// What a program is doing at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Activity {
    Running,
    /// It can go on only when something arrives on its standard input.
    Reading,
    /// It waits for something else, or the system does not say for what.
    Sleeping,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Running,
    Ended,
}

/// Of a whole process tree, so far.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    pub cpu: Duration,
    pub peak_memory: u64,
    /// Some thread has a core or is waiting for one.
    pub is_runnable: bool,
}

/// Returns when the program has ended, or with the limit for which it must.
pub fn watch(program: &mut impl Watched, limits: &Limits) -> io::Result<Option<Exceeded>> {
    let mut clock = IdleClock::start();
    let mut next_sample = Instant::now() + SAMPLE_INTERVAL;
    loop {
        if program.wait(next_sample.saturating_duration_since(Instant::now()))? == State::Ended {
            return Ok(None);
        }
        if program.output_size() > limits.output {
            return Ok(Some(Exceeded::Output));
        }
        if Instant::now() < next_sample {
            continue;
        }
        let Some(sample) = program.sample() else { return Ok(None) };
        if let Some(limit) = exceeded(limits, sample, program.output_size()) {
            return Ok(Some(limit));
        }
        let is_paired = program.tell_partner(sample)?;
        if clock.tick(!sample.is_runnable && !is_paired) > limits.idle() {
            return Ok(Some(Exceeded::IdleTime));
        }
        next_sample = Instant::now() + SAMPLE_INTERVAL;
    }
}

/// The first limit that these figures break.
pub fn exceeded(limits: &Limits, used: Sample, output_size: u64) -> Option<Exceeded> {
    let findings = [
        (used.cpu > limits.time, Exceeded::CpuTime),
        (used.peak_memory > limits.memory, Exceeded::Memory),
        (output_size > limits.output, Exceeded::Output),
    ];
    findings.into_iter().find_map(|(is_over, limit)| is_over.then_some(limit))
}

/// Adds up only the time in which a program was seen to be idle. Waiting for a core on a busy
/// machine, or being suspended together with caserun, is not the program's fault.
pub struct IdleClock {
    last_tick: Instant,
    idle: Duration,
}

impl IdleClock {
    pub fn start() -> Self {
        Self { last_tick: Instant::now(), idle: Duration::ZERO }
    }

    /// Notes a sample, and returns the idle time so far.
    pub fn tick(&mut self, is_idle: bool) -> Duration {
        let gap = std::mem::replace(&mut self.last_tick, Instant::now()).elapsed();
        if is_idle {
            self.idle += gap.min(LONGEST_GAP);
        }
        self.idle
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMITS: Limits = Limits { time: Duration::from_millis(100), memory: 1000, output: 10 };

    /// Gives the same sample until it has been asked `samples` times, and then ends.
    struct Steady {
        sample: Sample,
        samples: usize,
        output_size: u64,
    }

    impl Watched for Steady {
        fn wait(&mut self, patience: Duration) -> io::Result<State> {
            std::thread::sleep(patience);
            Ok(State::Running)
        }

        fn output_size(&self) -> u64 {
            self.output_size
        }

        fn sample(&mut self) -> Option<Sample> {
            self.samples = self.samples.checked_sub(1)?;
            Some(self.sample)
        }

        fn tell_partner(&mut self, _: Sample) -> io::Result<bool> {
            Ok(false)
        }
    }

    fn stopped_for(sample: Sample, output_size: u64) -> Option<Exceeded> {
        watch(&mut Steady { sample, samples: 60, output_size }, &LIMITS).unwrap()
    }

    #[test]
    fn each_limit_may_be_reached_but_not_passed() {
        let full = Sample { cpu: LIMITS.time, peak_memory: 1000, is_runnable: true };
        assert_eq!(stopped_for(full, 10), None);
        assert_eq!(stopped_for(full, 11), Some(Exceeded::Output));
        assert_eq!(stopped_for(Sample { peak_memory: 1001, ..full }, 0), Some(Exceeded::Memory));
        let slow = Sample { cpu: Duration::from_millis(101), ..full };
        assert_eq!(stopped_for(slow, 0), Some(Exceeded::CpuTime));
    }

    #[test]
    fn sleeping_runs_out_of_time_and_waiting_for_a_core_does_not() {
        assert_eq!(stopped_for(Sample::default(), 0), Some(Exceeded::IdleTime));
        assert_eq!(stopped_for(Sample { is_runnable: true, ..Sample::default() }, 0), None);
    }
}
