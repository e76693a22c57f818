//! How large the inputs of a search are, from its first round to its last.

use super::expression::Int;
use super::syntax::{Field, Role, Shape};

/// For one count, and for the tokens of the smallest input.
pub const LARGEST_COUNT: Int = 20_000_000;
/// The share of the rounds with tiny inputs, and the share after which inputs are at the full limits.
const STAGES: [f64; 2] = [0.6, 0.97];
const LARGEST_TINY_SIZE: f64 = 9.0;

/// How large an input is to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub enum Size {
    /// Each count stays among this many of its lowest values.
    UpTo(u64),
    /// Each count is as large as it can be.
    Full,
}

impl Shape {
    /// The size for a round that is this far through a search, from 0 to 1.
    pub fn size_at(&self, progress: f64) -> Size {
        let [tiny, full] = STAGES;
        let growth = ((progress - tiny) / (full - tiny)).min(1.0);
        let ratio = (self.largest_count().map_or(0, |(count, _)| count + 1) as f64
            / LARGEST_TINY_SIZE)
            .max(10.0);
        match progress {
            1.0.. => Size::Full,
            _ if progress < tiny => {
                Size::UpTo((1.0 + (progress / tiny).powf(0.6) * LARGEST_TINY_SIZE) as u64)
            }
            _ => Size::UpTo((LARGEST_TINY_SIZE * ratio.powf(growth * growth)).ceil() as u64),
        }
    }

    /// The most that any count can be, with its field.
    pub(super) fn largest_count(&self) -> Option<(Int, &Field)> {
        let (mut highs, mut largest) = (Vec::new(), None);
        for field in &self.fields {
            // A bound such as `n - k` is largest when `k` is small.
            let of_lows = Vec::from_iter(highs.iter().enumerate().map(|(at, &high)| {
                if field.bounds[1].fields().first() == Some(&at) { high } else { 1 }
            }));
            let high = field.bounds[1].value(&highs).max(field.bounds[1].value(&of_lows));
            let high =
                field.terms.iter().fold(high, |high, (sum, _)| high.min(self.sums[*sum].limit));
            highs.push(high);
            if field.role != Role::Value
                && !field.is_fixed()
                && largest.is_none_or(|(count, _)| high > count)
            {
                largest = Some((high, field));
            }
        }
        largest
    }
}
