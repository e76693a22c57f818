//! Hands out the ranks tier by tier, in O(T). With N ≤ 10¹⁵, N × 100 fits in a `u64`.

use std::fmt;

use super::input::{Capacity, Ladder};

/// A run of consecutive ranks, perhaps empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ranks {
    /// How many users rank above these.
    pub above: u64,
    pub size: u64,
}

impl Ranks {
    /// Sub-tier `number`, from 1 to 4. They fill in order, so the later ones can be short or empty.
    pub fn sub_tier(self, number: u64) -> Self {
        let capacity = self.size.div_ceil(4);
        let earlier = (capacity * (number - 1)).min(self.size);
        Self { above: self.above + earlier, size: capacity.min(self.size - earlier) }
    }

    pub fn best_and_worst(self) -> Option<(u64, u64)> {
        (self.size > 0).then(|| (self.above + 1, self.above + self.size))
    }
}

pub struct Finding {
    /// The ranks of each tier.
    pub tiers: Vec<Ranks>,
    /// Users who have no tier.
    pub left_over: u64,
    /// The index of the claimed tier and the claimed ranks, if a tier has that name.
    pub claimed: Option<(usize, Ranks)>,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.left_over > 0 {
            return f.write_str("Invalid System");
        }
        match self.claimed.and_then(|(_, ranks)| ranks.best_and_worst()) {
            Some((best, worst)) => write!(f, "{best} {worst}"),
            None => f.write_str("Liar"),
        }
    }
}

pub fn solve(ladder: &Ladder<'_>) -> Finding {
    let mut left = ladder.users;
    let mut take = |capacity| {
        let size = match capacity {
            Capacity::Fixed(size) => left.min(size),
            Capacity::Percent(percent) => left * percent / 100,
        };
        let above = ladder.users - left;
        left -= size;
        Ranks { above, size }
    };
    let tiers: Vec<_> = ladder.tiers.iter().map(|tier| take(tier.capacity)).collect();
    let claim = &ladder.claim;
    let claimed = ladder.tiers.iter().position(|tier| tier.name == claim.name).map(|index| {
        (index, claim.sub_tier.map_or(tiers[index], |number| tiers[index].sub_tier(number)))
    });
    Finding { tiers, left_over: left, claimed }
}
