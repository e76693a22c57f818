//! The list of trades, and its parser.

use rustc_hash::FxHashMap;

use crate::builtin::problem::Parsed;
use crate::text::{Field, Scanner};

/// What the customer holds: an item's number, or [`EMPTY_HANDED`].
pub type Holding = u32;
pub const EMPTY_HANDED: Holding = 0;

pub struct Market {
    pub items: usize,
    pub trades: Vec<Trade>,
}

/// All five kinds of trade are a change of holding with a change of money.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trade {
    pub gives: Holding,
    pub gets: Holding,
    /// Negative when the customer pays.
    pub gain: i32,
    pub line: u32,
}

const ITEMS: Field = Field::new("N (the number of items)", 1, 1000).relaxed_to(10_000);
const TRADES: Field = Field::new("M (the number of trades)", 1, 3000).relaxed_to(30_000);
const KIND: Field = Field::new("the kind of trade", 1, 5);
const PRICE: Field = Field::new("the price", 1, 1000).relaxed_to(1_000_000_000);

pub fn parse(scanner: &mut Scanner<'_>) -> Parsed<Market> {
    let items = scanner.number(ITEMS)?;
    let count = scanner.number(TRADES)?;
    let most = items * items + items;
    if count > most {
        scanner.broken_promise(0, format!("M must be at most N² + N = {most}, found {count}"))?;
    }
    scanner.end_line()?;

    let count = count as usize;
    let mut trades = Vec::with_capacity(scanner.room_for(count));
    let mut first_lines = FxHashMap::with_capacity_and_hasher(trades.capacity(), <_>::default());
    for read in 0..count {
        scanner.expect_record(read, count, "trade")?;
        let trade = parse_trade(scanner, Field::new("the item", 1, items))?;
        if trade.gives == trade.gets {
            scanner
                .broken_promise(read + 1, format!("item {} is traded for itself", trade.gives))?;
        }
        if let Some(line) = first_lines.insert(trade.gives << 16 | trade.gets, trade.line) {
            let rule = format!("repeated trade: line {line} already {}", act(trade));
            scanner.broken_promise(read + 1, rule)?;
        }
        scanner.end_line()?;
        trades.push(trade);
    }
    scanner.expect_end(count, "trade")?;
    Ok(Market { items: items as usize, trades })
}

fn parse_trade(scanner: &mut Scanner<'_>, item_field: Field) -> Parsed<Trade> {
    let item = |scanner: &mut Scanner<'_>| scanner.number(item_field).map(|item| item as Holding);
    let price = |scanner: &mut Scanner<'_>| scanner.number(PRICE).map(|price| price as i32);
    let line = scanner.line() as u32;
    // Struct fields are evaluated as written, which is the order that they have on the line.
    Ok(match scanner.number(KIND)? {
        1 => Trade { gives: EMPTY_HANDED, gain: -price(scanner)?, gets: item(scanner)?, line },
        2 => Trade { gives: item(scanner)?, gain: price(scanner)?, gets: EMPTY_HANDED, line },
        3 => Trade { gives: item(scanner)?, gets: item(scanner)?, gain: 0, line },
        4 => Trade { gives: item(scanner)?, gain: -price(scanner)?, gets: item(scanner)?, line },
        _ => Trade { gives: item(scanner)?, gets: item(scanner)?, gain: price(scanner)?, line },
    })
}

fn act(trade: Trade) -> String {
    match (trade.gives, trade.gets) {
        (EMPTY_HANDED, item) => format!("buys item {item}"),
        (item, EMPTY_HANDED) => format!("sells item {item}"),
        (gives, gets) => format!("swaps item {gives} for item {gets}"),
    }
}
