//! One sweep over the capital: raise it just enough to reach something new, until a loop closes.
//!
//! Most inputs take O(M log M). On some, every raise improves a long chain again; so once the sweep
//! has used up a budget, bisection takes over from where it stands. That bounds the whole at
//! O(NM log C), the cost of the usual solution.

use std::fmt;

use super::input::{EMPTY_HANDED, Holding, Market, Trade};
use super::search::{Offers, Scheme, Search};

/// How often the sweep may try each trade, on average, before bisection takes over.
const TRIES_PER_TRADE: usize = 4;
const UNLIMITED: i64 = i64::MAX;

/// The cheapest scheme, if there is any. It displays as its capital, or `INF`.
pub struct Safety(pub Option<Scheme>);

impl fmt::Display for Safety {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(scheme) => scheme.capital().fmt(f),
            None => f.write_str("INF"),
        }
    }
}

pub fn solve(market: &Market) -> Safety {
    Safety(cheapest_scheme(market, TRIES_PER_TRADE * market.trades.len()))
}

pub fn cheapest_scheme(market: &Market, budget: usize) -> Option<Scheme> {
    let offers = Offers::new(market.items + 1, &market.trades);
    let mut search = Search::new(&offers, EMPTY_HANDED);
    let mut capital = 0;
    loop {
        if let Some(scheme) = search.raise_to(capital) {
            return Some(scheme);
        }
        if search.work >= budget {
            return bisect(search);
        }
        capital = search.next_capital()?;
    }
}

/// Every probe goes on from `safe`, the search at the highest capital known to find no loop.
fn bisect(mut safe: Search<'_>) -> Option<Scheme> {
    let mut cheapest = safe.clone().raise_to(UNLIMITED)?;
    loop {
        let high = cheapest.capital();
        let Some(low) = safe.next_capital().filter(|&low| low < high) else {
            return Some(cheapest);
        };
        let mut probe = safe.clone();
        match probe.raise_to(low.midpoint(high - 1)) {
            Some(scheme) => cheapest = scheme,
            None => safe = probe,
        }
    }
}

/// One lap of a gaining loop anywhere in the market, within reach or not.
pub fn any_gaining_loop(market: &Market) -> Option<Vec<Trade>> {
    let anywhere = market.items as Holding + 1;
    let gifts = (0..anywhere).map(|gets| Trade { gives: anywhere, gets, gain: 0, line: 0 });
    let trades: Vec<_> = market.trades.iter().copied().chain(gifts).collect();
    let offers = Offers::new(market.items + 2, &trades);
    Search::new(&offers, anywhere).raise_to(UNLIMITED).map(|scheme| scheme.lap)
}
