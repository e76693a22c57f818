//! Holdings that wait their turn, the lowest rank first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::input::Holding;

/// There are at most 10⁴ items, and no rank is above 10¹³, so both fit one integer.
const HOLDING_BITS: u32 = 16;

/// An entry is one integer, since a heap sifts those without a branch, and pairs with one.
#[derive(Clone, Default)]
pub struct Queue(BinaryHeap<Reverse<u64>>);

impl Queue {
    pub fn push(&mut self, rank: u64, holding: Holding) {
        self.0.push(Reverse(rank << HOLDING_BITS | u64::from(holding)));
    }

    /// With its rank.
    pub fn first(&self) -> Option<(u64, Holding)> {
        self.0.peek().map(|&Reverse(entry)| (entry >> HOLDING_BITS, holding_of(entry)))
    }

    pub fn pop(&mut self) -> Option<Holding> {
        self.0.pop().map(|Reverse(entry)| holding_of(entry))
    }
}

fn holding_of(entry: u64) -> Holding {
    (entry % (1 << HOLDING_BITS)) as Holding
}
