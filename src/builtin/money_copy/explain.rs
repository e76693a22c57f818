//! Tells how the cheapest scheme works, or why there is none.

use super::input::{EMPTY_HANDED, Market, Trade};
use super::search::Scheme;
use super::solve::{Safety, any_gaining_loop};
use crate::builtin::explanation::Explanation;
use crate::text::Alignment::{Left, Right};

pub fn explain(market: &Market, safety: &Safety, explanation: &mut Explanation) {
    match &safety.0 {
        Some(scheme) => explain_scheme(scheme, explanation),
        None => explain_safety(market, explanation),
    }
}

fn explain_scheme(scheme: &Scheme, explanation: &mut Explanation) {
    let capital = scheme.capital();
    let balances: Vec<_> = scheme.running_gains().map(|gain| capital + gain).collect();
    let lowest = balances.iter().position(|&balance| balance == 0);
    let list = |explanation: &mut Explanation, trades: &[Trade], first: usize| {
        let is_lowest = |index| Some(first + index) == lowest;
        explanation.table(
            [("line", Right), ("trade", Left), ("money", Right), ("balance", Right), ("", Left)],
            trades,
            |index, _| is_lowest(index),
            |index, trade| {
                let [line, action, money] = cells(trade);
                let remark = if is_lowest(index) { "← lowest" } else { "" };
                [line, action, money, balances[first + index].to_string(), remark.to_owned()]
            },
        );
    };

    let opening = format!("Start empty-handed with {capital} won");
    if scheme.approach.is_empty() {
        explanation.paragraph(format!("{opening}, and repeat this loop:"));
    } else {
        explanation.paragraph(format!("{opening}. These trades lead to the loop:"));
        list(explanation, &scheme.approach, 0);
        explanation.paragraph("Then repeat this loop:");
    }
    list(explanation, &scheme.lap, scheme.approach.len());

    explanation.paragraph(format!("Each lap gains {} won.", gain_of(&scheme.lap)));
    if let Some(trade) = lowest.and_then(|i| scheme.approach.iter().chain(&scheme.lap).nth(i)) {
        explanation.paragraph(format!(
            "The balance is lowest, 0 won, after the trade on line {}.\n\
             With {} won, no gaining loop is within reach.",
            trade.line,
            capital - 1
        ));
    }
}

fn explain_safety(market: &Market, explanation: &mut Explanation) {
    let Some(lap) = any_gaining_loop(market) else {
        return explanation
            .paragraph("No gaining loop exists: every loop of trades loses or breaks even.");
    };
    explanation.paragraph(format!(
        "A gaining loop exists, but none can be reached: from empty hands, no trades lead to\n\
         its items at any price. This one would gain {} won a lap:",
        gain_of(&lap)
    ));
    explanation.table(
        [("line", Right), ("trade", Left), ("money", Right)],
        &lap,
        |_, _| false,
        |_, trade| cells(trade),
    );
}

fn gain_of(trades: &[Trade]) -> i64 {
    trades.iter().map(|trade| i64::from(trade.gain)).sum()
}

fn cells(trade: &Trade) -> [String; 3] {
    let action = match (trade.gives, trade.gets) {
        (EMPTY_HANDED, item) => format!("buy item {item}"),
        (item, EMPTY_HANDED) => format!("sell item {item}"),
        (gives, gets) => format!("swap item {gives} for item {gets}"),
    };
    let money = if trade.gain == 0 { "0".to_owned() } else { format!("{:+}", trade.gain) };
    [trade.line.to_string(), action, money]
}
