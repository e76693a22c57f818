//! One timed go of a built-in solver, which may do anything but end the run.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use crate::exec::thread_cpu_time;
use crate::outcome::as_reported;
use crate::text::show;

pub struct Attempt<T> {
    /// The error is a panic's message.
    pub result: Result<T, String>,
    pub wall: Duration,
    pub cpu: Option<Duration>,
}

/// Reading the processor clock twice takes longer than a small case does, so it is optional.
pub fn attempt<T>(measures_cpu: bool, solve: impl FnOnce() -> T) -> Attempt<T> {
    let start = Instant::now();
    let cpu_start = measures_cpu.then(thread_cpu_time).flatten();
    let result = catch_unwind(AssertUnwindSafe(solve));
    let cpu = cpu_start.and_then(|start| thread_cpu_time()?.checked_sub(start));
    let wall = start.elapsed();
    let result = result.map_err(|panic| {
        let text =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        format!("the built-in solver panicked: {}", show::printable(text.unwrap_or("").as_bytes()))
    });
    Attempt { result, wall: as_reported(wall), cpu: cpu.map(as_reported) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_message() {
        let result = attempt(true, || panic!("out of\nluck")).result;
        assert_eq!(result, Err::<(), _>(r"the built-in solver panicked: out of\nluck".to_owned()));
    }
}
