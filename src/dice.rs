//! Random choices that a seed reproduces on every machine.

use std::ops::RangeInclusive;

use chacha20::ChaCha8Rng;
use chacha20::rand_core::{Rng, SeedableRng};

/// Only the ChaCha stream comes from a crate: `rand` may change how it draws from a range, and
/// with it every suite.
pub struct Dice(ChaCha8Rng);

impl Dice {
    /// Each `stream` of a seed is independent of the others.
    pub fn new(seed: u64, stream: u64) -> Self {
        let mut generator = ChaCha8Rng::seed_from_u64(seed);
        generator.set_stream(stream);
        Self(generator)
    }

    pub fn roll(&mut self, range: RangeInclusive<usize>) -> usize {
        let span = (range.end() - range.start()) as u128 + 1;
        range.start() + ((u128::from(self.0.next_u64()) * span) >> 64) as usize
    }

    /// Like [`Self::roll`], for any two numbers whose distance fits.
    #[inline(always)]
    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        let span = (high - low) as u128 + 1;
        low + match span {
            ..0x1_0000 => u128::from((u64::from(self.0.next_u32()) * span as u64) >> 32),
            0x1_0000..0x1_0000_0000_0000_0000 => (u128::from(self.0.next_u64()) * span) >> 64,
            _ => (u128::from(self.0.next_u64()) << 64 | u128::from(self.0.next_u64())) % span,
        } as i128
    }

    pub fn one_in(&mut self, chances: usize) -> bool {
        self.roll(1..=chances) == 1
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.roll(0..=choices.len() - 1)]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.roll(0..=last));
        }
    }

    /// The numbers from 1 to `count` in random order.
    pub fn permutation(&mut self, count: usize) -> Vec<usize> {
        let mut numbers: Vec<_> = (1..=count).collect();
        self.shuffle(&mut numbers);
        numbers
    }
}
