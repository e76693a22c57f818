//! One of several disjoint parts of the cases.

use xxhash_rust::xxh3::xxh3_64;

/// Part `number` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub number: u64,
    pub count: u64,
}

impl Shard {
    pub fn new(number: u64, count: u64) -> Option<Self> {
        (1..=count).contains(&number).then_some(Self { number, count })
    }

    /// Goes by the name alone, so adding a case moves no other.
    pub fn holds(self, case: &str) -> bool {
        xxh3_64(case.as_bytes()) % self.count == self.number - 1
    }
}
