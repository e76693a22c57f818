//! Loops over `judge`: what each command does, short of printing it.

mod collect;
mod crowding;
pub mod grade;
mod guard;
mod keys;
mod ordered;
mod plan;
mod prepare;
mod run;
mod settle;
mod shrink;
pub mod stress;
mod time_limit;
pub mod verify;
pub mod watch;
mod worker;

pub use guard::{ensure_safe_to_start, keep_outputs_out_of_package};
pub use plan::{Place, Plan, output_path};
pub use run::{Conclusion, Work, run};

use crate::build::Programs;
pub use crate::exec::Host;
use crate::fs::Digest;
use crate::report::{Judged, Row};

/// Is told how the work goes, on the caller's thread.
pub trait Observer {
    /// It is now waiting for this build, with `done` of `count` behind it.
    fn building(&mut self, _program: &str, _done: usize, _count: usize) {}
    fn built(&mut self, _programs: &Programs) {}
    /// It is now waiting for this case, with `done` of `count` behind it.
    fn awaiting(&mut self, _case: &str, _done: usize, _count: usize) {}
    /// Two cases have the same `identity` only if every solver must do the same on both.
    fn opened(&mut self, _case: &str, _identity: Digest) {}
    /// A result that is new, in the order of running.
    fn judged(&mut self, _judged: &Judged<'_>, _row: &Row) {}
    /// Every row of the report, new or carried over, in the report's order.
    fn reported(&mut self, _row: &Row) {}
    /// Something that people should know before the work goes on.
    fn warn(&mut self, _warning: &str) {}
}

/// Keeps the rows of a run that is only a step of a larger one, and passes on only its progress.
struct Gatherer<'a> {
    outer: &'a mut dyn Observer,
    rows: Vec<Row>,
    identities: Vec<(String, Digest)>,
}

impl<'a> Gatherer<'a> {
    fn new(outer: &'a mut dyn Observer) -> Self {
        Self { outer, rows: Vec::new(), identities: Vec::new() }
    }
}

impl Observer for Gatherer<'_> {
    fn building(&mut self, program: &str, done: usize, count: usize) {
        self.outer.building(program, done, count);
    }

    fn awaiting(&mut self, case: &str, done: usize, count: usize) {
        self.outer.awaiting(case, done, count);
    }

    fn opened(&mut self, case: &str, identity: Digest) {
        self.identities.push((case.to_owned(), identity));
    }

    fn reported(&mut self, row: &Row) {
        self.rows.push(row.clone());
    }

    fn warn(&mut self, warning: &str) {
        self.outer.warn(warning);
    }
}
