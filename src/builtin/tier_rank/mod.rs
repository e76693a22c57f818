//! BOJ 30035: the best and worst rank of someone who claims a tier or a sub-tier.

mod explain;
mod generate;
mod input;
#[cfg(test)]
mod reference;
mod solve;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod wrong;

use super::explanation::Explanation;
use super::problem::{Family, Parsed, Problem};
use crate::dice::Dice;
use crate::text::Scanner;

pub struct TierRank;

impl Problem for TierRank {
    type Input<'a> = input::Ladder<'a>;
    type Solution = solve::Finding;

    const FULL_SIZE: usize = 1000;
    const FAMILIES: &'static [Family] = generate::FAMILIES;
    #[cfg(test)]
    const WRONG_SOLVERS: &'static [super::problem::WrongSolver] = wrong::SOLVERS;

    fn resembles(record: &[u8]) -> bool {
        record.first().is_some_and(u8::is_ascii_alphabetic)
    }

    fn parse<'a>(scanner: &mut Scanner<'a>) -> Parsed<input::Ladder<'a>> {
        input::parse(scanner)
    }

    fn solve(ladder: &input::Ladder<'_>) -> solve::Finding {
        solve::solve(ladder)
    }

    fn explain(
        ladder: &input::Ladder<'_>,
        finding: &solve::Finding,
        explanation: &mut Explanation,
    ) {
        explain::explain(ladder, finding, explanation);
    }

    fn tiny_case(dice: &mut Dice) -> String {
        generate::tiny(dice)
    }

    #[cfg(test)]
    fn reference(ladder: &input::Ladder<'_>) -> String {
        reference::answer(ladder)
    }
}
