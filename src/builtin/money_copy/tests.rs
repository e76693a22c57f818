use super::input::{EMPTY_HANDED, Market, Trade};
use super::solve::{Safety, any_gaining_loop, cheapest_scheme, solve};
use super::wrong::{Slip, textbook};
use super::{MoneyCopy, generate, reference};
use crate::builtin::problem::parse_valid;
use crate::dice::Dice;

fn answer(text: &str) -> String {
    solve(&parse_valid::<MoneyCopy>(text)).to_string()
}

fn tiny_cases() -> impl Iterator<Item = String> {
    (0..3000).map(|stream| generate::tiny(&mut Dice::new(1, stream)))
}

fn family_cases() -> impl Iterator<Item = String> {
    let sizes = || (8..40).chain([150, 1000]);
    generate::FAMILIES.iter().flat_map(move |family| {
        sizes().map(|size| (family.generate)(&mut Dice::new(2, size as u64), size))
    })
}

/// Makes the trades by the rules, and returns what is held afterwards, with the money.
fn replay(market: &Market, trades: &[Trade], start: (u32, i64)) -> (u32, i64) {
    trades.iter().fold(start, |(holding, money), trade| {
        assert_eq!(market.trades[trade.line as usize - 2], *trade);
        assert_eq!(trade.gives, holding);
        let money = money + i64::from(trade.gain);
        assert!(money >= 0);
        (trade.gets, money)
    })
}

#[test]
fn the_statements_examples_hold() {
    assert_eq!(answer("2 3\n1 10 1\n4 1 10 2\n2 2 21\n"), "20");
    assert_eq!(answer("2 3\n2 2 21\n5 2 1 12\n1 7 2\n"), "7");
    assert_eq!(answer("2 3\n4 1 10 2\n2 2 21\n5 2 1 12\n"), "INF");
}

#[test]
fn the_deepest_loop_has_the_largest_answer() {
    let family = generate::FAMILIES.iter().find(|family| family.name == "deepest-loop").unwrap();
    assert_eq!(answer(&(family.generate)(&mut Dice::new(0, 0), 1000)), "999999");
}

#[test]
#[ignore = "it is slow"]
fn the_sweep_and_bisection_each_agree_with_the_usual_solution() {
    for text in tiny_cases().chain(family_cases()) {
        let market = parse_valid::<MoneyCopy>(&text);
        let expected = textbook(&text, Slip::None);
        for budget in [0, market.trades.len(), usize::MAX] {
            let found = Safety(cheapest_scheme(&market, budget)).to_string();
            assert_eq!(found, expected, "budget {budget}\n{text}");
        }
    }
}

#[test]
fn a_scheme_can_be_carried_out_and_gains() {
    for text in tiny_cases().chain(family_cases()) {
        let market = parse_valid::<MoneyCopy>(&text);
        let Some(scheme) = solve(&market).0 else { continue };
        let entry = replay(&market, &scheme.approach, (EMPTY_HANDED, scheme.capital()));
        let after_lap = replay(&market, &scheme.lap, entry);
        assert!(after_lap.0 == entry.0 && after_lap.1 > entry.1, "{text}");
    }
}

#[test]
#[ignore = "it is slow"]
fn a_loop_out_of_reach_is_found_exactly_when_there_is_one() {
    for text in tiny_cases() {
        let mut market = parse_valid::<MoneyCopy>(&text);
        let lap = any_gaining_loop(&market);
        if let Some(lap) = &lap {
            let (holding, money) = replay(&market, lap, (lap[0].gives, 1000));
            assert!(holding == lap[0].gives && money > 1000, "{text}");
        }
        // Selling every item, at a price that no loop through the purchase repays, reaches all.
        let dear = |gets| Trade { gives: EMPTY_HANDED, gets, gain: -100, line: 0 };
        market.trades.extend((1..=market.items as u32).map(dear));
        if text.len() < 40 {
            assert_eq!(lap.is_none(), reference::answer(&market) == "INF", "{text}");
        }
    }
}
