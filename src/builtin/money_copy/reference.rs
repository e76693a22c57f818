//! The statement, literally: for each capital in turn, try every sequence of trades.

use std::collections::HashSet;

use super::input::{EMPTY_HANDED, Market};

pub fn answer(market: &Market) -> String {
    // With every price in hand at once, more capital opens no further trade.
    let all_prices: i64 = market.trades.iter().map(|trade| i64::from(-trade.gain.min(0))).sum();
    let least = (0..=all_prices).find(|&capital| grows_without_bound(market, capital));
    least.map_or("INF".to_owned(), |capital| capital.to_string())
}

fn grows_without_bound(market: &Market, capital: i64) -> bool {
    // Gaining more than all trades pay together takes a gaining loop, which can be repeated.
    let all_payouts: i64 = market.trades.iter().map(|trade| i64::from(trade.gain.max(0))).sum();
    let mut seen = HashSet::new();
    let mut open = vec![(EMPTY_HANDED, capital)];
    while let Some((holding, money)) = open.pop() {
        if money > capital + all_payouts {
            return true;
        }
        for trade in market.trades.iter().filter(|trade| trade.gives == holding) {
            let after = (trade.gets, money + i64::from(trade.gain));
            if after.1 >= 0 && seen.insert(after) {
                open.push(after);
            }
        }
    }
    false
}
