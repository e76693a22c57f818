//! The shape that every built-in problem has.

use std::fmt::Display;

use super::explanation::Explanation;
use crate::dice::Dice;
use crate::text::{Mistake, Scanner};

pub type Parsed<T> = Result<T, Box<Mistake>>;

pub trait Problem {
    type Input<'a>;
    /// Displays as the answer.
    type Solution: Display;

    /// The largest size that the statement allows, in the unit that `FAMILIES` take.
    const FULL_SIZE: usize;
    const FAMILIES: &'static [Family];

    /// Whether the first line after the header has this problem's shape.
    fn resembles(record: &[u8]) -> bool;

    /// Checks every limit and promise of the statement.
    fn parse<'a>(scanner: &mut Scanner<'a>) -> Parsed<Self::Input<'a>>;

    fn solve(input: &Self::Input<'_>) -> Self::Solution;

    fn explain(input: &Self::Input<'_>, solution: &Self::Solution, explanation: &mut Explanation);

    /// An input that can be checked on paper, likely to hold a tie or a boundary.
    fn tiny_case(dice: &mut Dice) -> String;

    /// The answer by following the statement to the letter, however slowly.
    #[cfg(test)]
    fn reference(input: &Self::Input<'_>) -> String;

    /// Plausible wrong solvers, which the default suite must catch.
    #[cfg(test)]
    const WRONG_SOLVERS: &'static [WrongSolver];
}

/// A named kind of large input. It is text, so that it exercises the parser too.
pub struct Family {
    pub name: &'static str,
    /// Takes a size of at least [`Family::MIN_SIZE`].
    pub generate: fn(&mut Dice, usize) -> String,
}

impl Family {
    pub const MIN_SIZE: usize = 8;
}

/// A slip's name, and a solver that makes it, from input text to answer.
#[cfg(test)]
pub type WrongSolver = (&'static str, fn(&str) -> String);

/// Parses an input that a test knows to be valid.
#[cfg(test)]
pub fn parse_valid<P: Problem>(text: &str) -> P::Input<'_> {
    let parsed = P::parse(&mut Scanner::new(text.as_bytes(), false));
    parsed.unwrap_or_else(|mistake| panic!("{}\n{text}", mistake.rule))
}
