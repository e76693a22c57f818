//! The usual solution, with room for one slip at a time.

use super::TierRank;
use super::input::Capacity;
use crate::builtin::problem::{WrongSolver, parse_valid};

#[derive(Clone, Copy, PartialEq)]
pub enum Slip {
    None,
    LiarFirst,
    IgnoresCase,
    UnknownIsInvalid,
    MatchesPrefix,
    FourthIsNeverEmpty,
    SplitsEvenly,
    Overflows,
    FloatingPoint,
    RoundsToNearest,
    PercentOfAll,
    OverfillsTier,
    ForgivesOneUser,
}

pub const SOLVERS: &[WrongSolver] = &[
    ("puts Liar before Invalid System", |text| textbook(text, Slip::LiarFirst)),
    ("ignores letter case", |text| textbook(text, Slip::IgnoresCase)),
    ("calls an unknown name invalid", |text| textbook(text, Slip::UnknownIsInvalid)),
    ("matches a name's start", |text| textbook(text, Slip::MatchesPrefix)),
    ("finds a fourth sub-tier in five users", |text| textbook(text, Slip::FourthIsNeverEmpty)),
    ("splits a tier evenly", |text| textbook(text, Slip::SplitsEvenly)),
    ("multiplies in 32 bits", |text| textbook(text, Slip::Overflows)),
    ("takes percentages in floating point", |text| textbook(text, Slip::FloatingPoint)),
    ("rounds percentages to nearest", |text| textbook(text, Slip::RoundsToNearest)),
    ("takes percentages of all users", |text| textbook(text, Slip::PercentOfAll)),
    ("fills a tier beyond the users left", |text| textbook(text, Slip::OverfillsTier)),
    ("is off by one on users left over", |text| textbook(text, Slip::ForgivesOneUser)),
];

pub fn textbook(text: &str, slip: Slip) -> String {
    let ladder = parse_valid::<TierRank>(text);
    let users = ladder.users as i64;
    let mut left = users;
    let mut found = None;
    for tier in &ladder.tiers {
        let size = size_of(tier.capacity, left, users, slip);
        let is_claimed = match slip {
            Slip::IgnoresCase => tier.name.eq_ignore_ascii_case(ladder.claim.name),
            Slip::MatchesPrefix => ladder.claim.name.starts_with(tier.name),
            _ => tier.name == ladder.claim.name,
        };
        if is_claimed && found.is_none() {
            found = Some(range_of(users - left + 1, size, ladder.claim.sub_tier, slip));
        }
        left -= size;
    }
    let is_invalid = left > i64::from(slip == Slip::ForgivesOneUser)
        || (slip == Slip::UnknownIsInvalid && found.is_none());
    match found.filter(|(best, worst)| best <= worst) {
        None if slip == Slip::LiarFirst => "Liar".to_owned(),
        _ if is_invalid => "Invalid System".to_owned(),
        Some((best, worst)) => format!("{best} {worst}"),
        None => "Liar".to_owned(),
    }
}

fn size_of(capacity: Capacity, left: i64, users: i64, slip: Slip) -> i64 {
    let percent = match capacity {
        Capacity::Fixed(size) if slip == Slip::OverfillsTier => return size as i64,
        Capacity::Fixed(size) => return left.min(size as i64),
        Capacity::Percent(percent) => percent as i64,
    };
    match slip {
        Slip::Overflows => i64::from((left * percent) as i32 / 100),
        Slip::FloatingPoint => (left as f64 * (percent as f64 / 100.0)) as i64,
        Slip::RoundsToNearest => (left * percent + 50) / 100,
        Slip::PercentOfAll => left.min(users * percent / 100),
        _ => left * percent / 100,
    }
}

fn range_of(best: i64, size: i64, sub_tier: Option<u64>, slip: Slip) -> (i64, i64) {
    let worst = best + size - 1;
    let Some(number) = sub_tier.map(|number| number as i64) else { return (best, worst) };
    let end_of = |number: i64| match slip {
        Slip::SplitsEvenly => best + (size * number + 3) / 4,
        _ => best + (size + 3) / 4 * number,
    };
    let from = end_of(number - 1);
    let to = worst.min(end_of(number) - 1);
    if slip == Slip::FourthIsNeverEmpty && size >= 4 { (from.min(to), to) } else { (from, to) }
}
