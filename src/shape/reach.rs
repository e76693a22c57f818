//! Which of a shape's bounds some inputs reach.

use super::expression::{Int, number_text};
use super::syntax::{MOST_SUMS, Shape};

#[derive(Clone, Copy, Default)]
pub struct Reach {
    /// A bit for each field that has been at its lower bound, and likewise at its upper one.
    pub(super) bounds: [u128; 2],
    /// The largest that each sum has been.
    pub(super) sums: [Int; MOST_SUMS],
}

impl Reach {
    pub fn and(self, other: Self) -> Self {
        Self {
            bounds: [0, 1].map(|side| self.bounds[side] | other.bounds[side]),
            sums: std::array::from_fn(|sum| self.sums[sum].max(other.sums[sum])),
        }
    }
}

impl Shape {
    /// Each bound that is not in `reach`, such as `n = 2e5`.
    pub fn unreached(&self, reach: Reach) -> Vec<String> {
        let mut unreached = Vec::new();
        for (position, field) in
            self.fields.iter().enumerate().filter(|(_, field)| !field.is_fixed())
        {
            let sides = field
                .written
                .iter()
                .zip(reach.bounds)
                .filter(|(_, bits)| bits >> position & 1 == 0);
            unreached.extend(sides.map(|(bound, _)| format!("{} = {bound}", field.subject())));
        }
        let sums = self.sums.iter().zip(reach.sums).filter(|(sum, largest)| *largest < sum.limit);
        unreached.extend(
            sums.map(|(sum, _)| format!("{} = {}", sum.name, number_text(sum.limit, sum.places))),
        );
        unreached
    }
}
