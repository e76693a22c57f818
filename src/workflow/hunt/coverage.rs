//! What a search has covered.

use std::time::Duration;

use rustc_hash::FxHashSet;

use crate::model::Record;
use crate::report::Row;
use crate::text::show;

#[derive(Default)]
pub struct Covered {
    pub rounds: usize,
    hashes: FxHashSet<u64>,
    largest: u64,
    /// With the name of its round.
    slowest: Option<(Duration, String)>,
    /// The largest `{size}` that a generator was given.
    pub largest_size: u64,
    /// How many rounds were left out, with the reason for the first.
    pub left_out: Option<(usize, String)>,
    /// A round that was stopped, by an interrupt or since it went on long after the time was up.
    pub cut_off: Option<String>,
    /// The size of the input from which on the reference was left out, and the reason.
    pub without_reference: Option<(u64, String)>,
}

pub fn input_size(record: &Record<'_>) -> u64 {
    record.made.and_then(|made| made.unkept_input).map_or(0, |(_, size)| size)
}

impl Covered {
    pub fn add(&mut self, record: &Record<'_>, row: &Row) {
        self.hashes.extend(record.made.and_then(|made| made.unkept_input).map(|(hash, _)| hash));
        self.largest = self.largest.max(input_size(record));
        let time = row
            .cpu
            .or(row.wall)
            .filter(|&time| self.slowest.as_ref().is_none_or(|(slowest, _)| time > *slowest));
        self.slowest = time.map(|time| (time, row.case.clone())).or(self.slowest.take());
    }

    pub fn distinct(&self) -> usize {
        self.hashes.len()
    }

    pub fn notes(&self) -> Vec<String> {
        let slowest = self.slowest.as_ref().map(|(time, round)| {
            format!(" The slowest round took {} ({round}).", show::duration(*time))
        });
        let (inputs, largest) =
            (show::counted(self.distinct(), "distinct input"), show::size(self.largest));
        let mut notes = vec![format!(
            "Covered {inputs}, the largest of {largest}.{}",
            slowest.unwrap_or_default()
        )];
        notes.extend(self.without_reference.as_ref().map(|(size, reason)| {
            format!(
                "From an input of {} on, rounds looked only for crashes and time-outs: {reason}",
                show::size(*size)
            )
        }));
        notes.extend(self.left_out.as_ref().map(|(count, reason)| {
            format!("Left out {}, such as {reason}", show::counted(*count, "round"))
        }));
        notes
    }
}
