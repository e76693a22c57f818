//! The statement, literally: give every user a tier and a sub-tier, one user at a time.

use super::input::{Capacity, Ladder};

/// The tier's name and the sub-tier of each user who gets one, from rank 1 down.
pub fn seats<'a>(ladder: &Ladder<'a>) -> Vec<(&'a [u8], u64)> {
    let mut seats = Vec::new();
    for tier in &ladder.tiers {
        let left = ladder.users - seats.len() as u64;
        let fits = |&count: &u64| match tier.capacity {
            Capacity::Fixed(size) => count <= size,
            Capacity::Percent(percent) => count * 100 <= left * percent,
        };
        let size = (1..=left).take_while(fits).count() as u64;
        let mut sub_tier = 1;
        let mut filled = 0;
        for _ in 0..size {
            if filled * 4 >= size {
                sub_tier += 1;
                filled = 0;
            }
            seats.push((tier.name, sub_tier));
            filled += 1;
        }
    }
    seats
}

pub fn answer(ladder: &Ladder<'_>) -> String {
    let seats = seats(ladder);
    if (seats.len() as u64) < ladder.users {
        return "Invalid System".to_owned();
    }
    let claim = &ladder.claim;
    let fits = |&(name, sub_tier): &(&[u8], u64)| {
        name == claim.name && claim.sub_tier.is_none_or(|claimed| claimed == sub_tier)
    };
    match (seats.iter().position(fits), seats.iter().rposition(fits)) {
        (Some(first), Some(last)) => format!("{} {}", first + 1, last + 1),
        _ => "Liar".to_owned(),
    }
}
