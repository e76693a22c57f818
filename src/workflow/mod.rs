//! Loops over `judge`: what each command does, short of printing it.

mod crowding;
mod guard;
mod keys;
mod ordered;
mod plan;
mod run;
mod worker;

use std::path::Path;
use std::sync::atomic::AtomicBool;

pub use guard::ensure_safe_to_start;
pub use plan::{Place, Plan};
pub use run::{Conclusion, Observer, run};

/// What a front end lends to a workflow.
#[derive(Clone, Copy)]
pub struct Host<'a> {
    /// The caserun program, to supervise other programs.
    pub supervisor: &'a Path,
    /// Once set, whatever runs is killed, and the remaining cases are `SKIPPED`.
    pub stop: &'a AtomicBool,
}
