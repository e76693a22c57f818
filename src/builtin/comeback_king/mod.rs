//! BOJ 20417 and 20418: who gains the most places while a frozen scoreboard is revealed.

mod explain;
mod generate;
mod input;
mod key;
mod levels;
mod occupancy;
#[cfg(test)]
mod reference;
mod solve;
#[cfg(test)]
mod tests;
mod tidy;
#[cfg(test)]
mod wrong;

use super::explanation::Explanation;
use super::problem::{Family, Parsed, Problem};
use crate::dice::Dice;
use crate::text::Scanner;

/// The Normal and the Hard problem differ only in how many contestants there can be.
pub struct ComebackKing<const MAX_CONTESTANTS: usize>;

impl<const MAX_CONTESTANTS: usize> Problem for ComebackKing<MAX_CONTESTANTS> {
    type Input<'a> = input::Contest;
    type Solution = solve::King;

    const FULL_SIZE: usize = MAX_CONTESTANTS;
    const FAMILIES: &'static [Family] = generate::FAMILIES;
    #[cfg(test)]
    const WRONG_SOLVERS: &'static [super::problem::WrongSolver] = wrong::SOLVERS;

    fn resembles(record: &[u8]) -> bool {
        record.iter().find(|byte| !byte.is_ascii_digit()) == Some(&b':')
    }

    fn parse(scanner: &mut Scanner<'_>) -> Parsed<input::Contest> {
        input::parse(scanner, MAX_CONTESTANTS as u64)
    }

    fn solve(contest: &input::Contest) -> solve::King {
        solve::unfreeze(contest, |_| {})
    }

    fn explain(contest: &input::Contest, king: &solve::King, explanation: &mut Explanation) {
        explain::explain(contest, king, explanation);
    }

    fn tiny_case(dice: &mut Dice) -> String {
        generate::tiny(dice)
    }

    #[cfg(test)]
    fn reference(contest: &input::Contest) -> String {
        reference::unfreeze(contest).king.to_string()
    }
}
