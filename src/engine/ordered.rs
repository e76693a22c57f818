//! Spreads work over threads, and hands the results back in order.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, mpsc};
use std::thread;

use rustc_hash::FxHashMap;

use crate::error::{Error, Result, cause, error};

/// How far the workers may get ahead of the oldest unfinished item. This bounds the memory.
const WINDOW: usize = 4096;

/// Applies a worker to each index below `count`, and calls `deliver` in order on this thread, until
/// that breaks.
pub fn for_each<T: Send, Worker: FnMut(usize) -> T>(
    count: usize,
    jobs: usize,
    new_worker: impl Fn(usize) -> Worker + Sync,
    mut deliver: impl FnMut(usize, T) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let jobs = jobs.min(count);
    if jobs <= 1 {
        let mut work = new_worker(0);
        for index in 0..count {
            if deliver(index, work(index))?.is_break() {
                break;
            }
        }
        return Ok(());
    }
    let (assign, assignments) = mpsc::channel();
    let assignments = Mutex::new(assignments);
    let next_assignment = || assignments.lock().ok()?.recv().ok();
    thread::scope(|scope| {
        // Both channels close when this closure returns, which is what ends the workers.
        let assign = assign;
        let (submit, results) = mpsc::channel();
        for number in 0..jobs {
            let submit = submit.clone();
            let new_worker = &new_worker;
            let next_assignment = &next_assignment;
            let serve = move || {
                let mut work = new_worker(number);
                while let Some(index) = next_assignment()
                    && submit.send((index, catch_unwind(AssertUnwindSafe(|| work(index))))).is_ok()
                {
                }
            };
            let started = thread::Builder::new().spawn_scoped(scope, serve);
            started.map_err(|error| error!("cannot start {jobs} jobs: {}", cause(&error)))?;
        }
        drop(submit);

        let mut unassigned = 0..count;
        let mut early = FxHashMap::default();
        for index in 0..count {
            while unassigned.start < index + WINDOW
                && let Some(next) = unassigned.next()
            {
                let _ = assign.send(next);
            }
            let result = loop {
                if let Some(result) = early.remove(&index) {
                    break result;
                }
                early.extend([results.recv().map_err(|_| Error::new("every job has died"))?]);
            };
            if deliver(index, result.unwrap_or_else(|panic| resume_unwind(panic)))?.is_break() {
                break;
            }
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_slow_first_item_keeps_the_order_and_holds_the_others_back() {
        let started = AtomicUsize::new(0);
        let work = |_| {
            |index| {
                started.fetch_add(1, SeqCst);
                if index == 0 {
                    while started.load(SeqCst) < WINDOW {
                        thread::yield_now();
                    }
                    thread::sleep(Duration::from_millis(50));
                    assert_eq!(started.load(SeqCst), WINDOW);
                }
                index
            }
        };
        let mut delivered = Vec::new();
        let deliver = |_, result| {
            delivered.push(result);
            Ok(ControlFlow::Continue(()))
        };
        for_each(3 * WINDOW, 4, work, deliver).unwrap();
        assert!(delivered.into_iter().eq(0..3 * WINDOW));
    }
}
