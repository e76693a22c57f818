//! BOJ 31913: the least starting capital with which trades can make money without bound.

mod explain;
mod generate;
mod input;
mod queue;
#[cfg(test)]
mod reference;
mod search;
mod solve;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod wrong;

use super::explanation::Explanation;
use super::problem::{Family, Parsed, Problem};
use crate::dice::Dice;
use crate::text::Scanner;

pub struct MoneyCopy;

impl Problem for MoneyCopy {
    type Input<'a> = input::Market;
    type Solution = solve::Safety;

    const FULL_SIZE: usize = 1000;
    const FAMILIES: &'static [Family] = generate::FAMILIES;
    #[cfg(test)]
    const WRONG_SOLVERS: &'static [super::problem::WrongSolver] = wrong::SOLVERS;

    fn resembles(record: &[u8]) -> bool {
        let mut fields = record.split(u8::is_ascii_whitespace).filter(|field| !field.is_empty());
        fields.next().is_some_and(|kind| kind.iter().all(u8::is_ascii_digit))
            && fields.nth(1).is_some()
    }

    fn parse(scanner: &mut Scanner<'_>) -> Parsed<input::Market> {
        input::parse(scanner)
    }

    fn solve(market: &input::Market) -> solve::Safety {
        solve::solve(market)
    }

    fn explain(market: &input::Market, safety: &solve::Safety, explanation: &mut Explanation) {
        explain::explain(market, safety, explanation);
    }

    fn tiny_case(dice: &mut Dice) -> String {
        generate::tiny(dice)
    }

    #[cfg(test)]
    fn reference(market: &input::Market) -> String {
        reference::answer(market)
    }
}
