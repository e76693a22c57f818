//! Turns cases into rows, in order: solve, write, check.

mod attempt;
mod guard;
mod judge;
mod judged;
mod ordered;
mod output_folder;
mod publish;
mod verify;

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

pub use guard::ensure_safe_to_start;
pub use judged::Judged;
pub use output_folder::OutputFolder;

use self::judge::Judge;
use crate::config::Settings;
use crate::error::Result;
use crate::outcome::Standing;
use crate::source::folder::Plan;

/// What all the workers of a run share.
pub struct Run<'a> {
    pub settings: &'a Settings,
    pub plan: &'a Plan,
    pub output: &'a OutputFolder,
    /// The caserun program, to supervise commands.
    pub supervisor: &'a Path,
    /// Once set, running commands are killed and the remaining cases are `SKIPPED`.
    pub stop: &'a AtomicBool,
}

impl Run<'_> {
    /// Judges every case, and hands `deliver` the rows of each with its index in the plan.
    pub fn execute(&self, mut deliver: impl FnMut(usize, Vec<Judged>) -> Result<()>) -> Result<()> {
        let Self { settings, plan, .. } = *self;
        let mut has_given_up = false;
        ordered::for_each(
            plan.cases.len(),
            settings.jobs,
            |worker| {
                let mut judge = Judge::new(self, worker);
                move |index| judge.judge(&plan.cases[index])
            },
            |index, rows| {
                // Workers may have run ahead of a failure. Their rows go, as one job has none.
                let rows =
                    if has_given_up { Ok(judge::skipped(self, &plan.cases[index])) } else { rows };
                let delivered = rows.and_then(|rows| {
                    let fails =
                        |j: &Judged| j.row.standing(settings.require_expected) == Standing::Failed;
                    has_given_up |= settings.fail_fast && rows.iter().any(fails);
                    deliver(index, rows)
                });
                if has_given_up || delivered.is_err() {
                    self.stop.store(true, Ordering::Relaxed);
                }
                delivered
            },
        )
    }
}
