//! Decides whether an output is right, and says why not.
//!
//! Comparisons stream, so their memory does not depend on the length of a file, a line or a token.

mod compare;
mod excerpt;
mod kattis;
mod number;
mod program;
mod stream;
#[cfg(test)]
mod tests;
mod tokens;

pub use compare::{Comparison, Mismatch};
pub use kattis::parse_arguments as kattis_rules;
pub use program::{CheckerProgram, Files, Protocol, Ruling};
pub use stream::Content;

#[derive(Clone, Debug)]
pub enum Checker {
    Comparison(Comparison),
    Program(CheckerProgram),
}
