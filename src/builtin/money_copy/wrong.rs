//! The usual solution, bisection over Bellman-Ford, with room for one slip at a time.

use super::MoneyCopy;
use super::input::{EMPTY_HANDED, Market, Trade};
use crate::builtin::problem::{WrongSolver, parse_valid};

#[derive(Clone, Copy, PartialEq)]
pub enum Slip {
    None,
    DiscardsItems,
    BuysWhileHolding,
    NeedsMoneyLeft,
    AcceptsBreakEven,
    NeedsASale,
    IgnoresReach,
    AllowsDebt,
    SwapsBothWays,
    TooFewRounds,
    LowSearchBound,
    SixteenBitMoney,
}

pub const SOLVERS: &[WrongSolver] = &[
    ("throws items away", |text| textbook(text, Slip::DiscardsItems)),
    ("buys while holding an item", |text| textbook(text, Slip::BuysWhileHolding)),
    ("forbids exactly 0", |text| textbook(text, Slip::NeedsMoneyLeft)),
    ("counts a loop that gains nothing", |text| textbook(text, Slip::AcceptsBreakEven)),
    ("needs a sale in the loop", |text| textbook(text, Slip::NeedsASale)),
    ("takes a loop out of reach", |text| textbook(text, Slip::IgnoresReach)),
    ("allows debt while holding an item", |text| textbook(text, Slip::AllowsDebt)),
    ("swaps both ways", |text| textbook(text, Slip::SwapsBothWays)),
    ("relaxes for 100 rounds", |text| textbook(text, Slip::TooFewRounds)),
    ("searches up to 900,000", |text| textbook(text, Slip::LowSearchBound)),
    ("keeps the capital in 16 bits", |text| textbook(text, Slip::SixteenBitMoney)),
];

pub fn textbook(text: &str, slip: Slip) -> String {
    let market = misread(parse_valid::<MoneyCopy>(text), slip);
    let mut high = if slip == Slip::LowSearchBound { 900_000 } else { 1_000_000 };
    if !grows(&market, high, slip) {
        return "INF".to_owned();
    }
    let mut low = 0;
    while low < high {
        let middle = low.midpoint(high);
        if grows(&market, middle, slip) { high = middle } else { low = middle + 1 }
    }
    if slip == Slip::SixteenBitMoney { (low as u16).to_string() } else { low.to_string() }
}

fn misread(mut market: Market, slip: Slip) -> Market {
    let items = 1..=market.items as u32;
    let trades = market.trades.iter();
    let imagined: Vec<_> = match slip {
        Slip::DiscardsItems => {
            items.map(|gives| Trade { gives, gets: EMPTY_HANDED, gain: 0, line: 0 }).collect()
        }
        Slip::BuysWhileHolding => trades
            .filter(|trade| trade.gives == EMPTY_HANDED)
            .flat_map(|&purchase| items.clone().map(move |gives| Trade { gives, ..purchase }))
            .collect(),
        Slip::SwapsBothWays => trades
            .filter(|trade| trade.gain == 0)
            .map(|&swap| Trade { gives: swap.gets, gets: swap.gives, ..swap })
            .collect(),
        _ => Vec::new(),
    };
    market.trades.extend(imagined);
    market
}

fn grows(market: &Market, capital: i64, slip: Slip) -> bool {
    // Money is scaled, so that a bonus of 1 on each trade makes breaking even look like a gain.
    const SCALE: i64 = 1 << 24;
    let bonus = i64::from(slip == Slip::AcceptsBreakEven);
    let floor = i64::from(slip == Slip::NeedsMoneyLeft);
    let mut best = vec![(slip == Slip::IgnoresReach).then_some(capital * SCALE); market.items + 1];
    best[0] = Some(capital * SCALE);
    for _ in 0..if slip == Slip::TooFewRounds { 100 } else { market.items + 2 } {
        let mut improved = false;
        for trade in &market.trades {
            let Some(before) = best[trade.gives as usize] else { continue };
            let after = before + i64::from(trade.gain) * SCALE + bonus;
            let on_credit = slip == Slip::AllowsDebt && trade.gives != EMPTY_HANDED;
            if (after >= floor || on_credit) && Some(after) > best[trade.gets as usize] {
                best[trade.gets as usize] = Some(after);
                improved = true;
            }
        }
        if !improved {
            return false;
        }
    }
    slip != Slip::NeedsASale || best[0] > Some(capital * SCALE)
}
