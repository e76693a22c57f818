//! One timed go of a built-in solver, which may do anything but end the run.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use super::Step;
use crate::builtin::{self, Detail};
use crate::exec::thread_cpu_time;
use crate::fs::Loaded;
use crate::model::{Cause, Problem, Role, Usage};
use crate::text::show;

/// On Windows, work that is shorter than a tick of the processor clock reads as none.
const LONGEST_TICK: Duration = Duration::from_millis(16);

pub struct Solved {
    pub output: String,
    pub usage: Usage,
}

/// `role` is the part that it plays: the solver, or the reference for other solvers.
pub fn solve(problem: &Problem, input: Loaded<'_>, role: Role) -> Step<Solved> {
    let bytes =
        input.bytes.ok_or_else(|| Cause::InvalidInput(builtin::too_large(problem.relaxed)))?;
    let named = problem.builtin().map(builtin::get);
    let start = Instant::now();
    // Reading the processor clock twice takes longer than a small case does.
    let cpu_start = problem.builtin_time_limit().and_then(|_| thread_cpu_time());
    let result = without_panic(|| builtin::solve(named, bytes, problem.relaxed, Detail::Answer));
    let cpu = cpu_start.and_then(|start| thread_cpu_time()?.checked_sub(start));
    let wall = start.elapsed();
    let cpu = cpu.map(|cpu| if cpu.is_zero() { wall.min(LONGEST_TICK) } else { cpu });
    let usage = Usage { wall, cpu, memory: None, exit: None };

    let (_, output) = result
        .map_err(|message| Cause::Panicked { role, message })?
        .map_err(Cause::InvalidInput)?;
    Ok(Solved { output, usage })
}

/// The error is a panic's message.
fn without_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        show::printable(text.unwrap_or("").as_bytes()).into_owned()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_message() {
        let result = without_panic(|| panic!("out of\nluck"));
        assert_eq!(result, Err::<(), _>(r"out of\nluck".to_owned()));
    }
}
