//! Decides whether an output is right: by comparing it, or by reading what a checker said.
//!
//! All but the loose comparisons stream, so their memory does not depend on the length of a file, a line or a token.

mod compare;
mod excerpt;
mod hint;
pub mod kattis_arguments;
mod loose;
mod marks;
pub mod number;
pub mod protocol;
mod rule;
mod side_by_side;
mod sieve;
mod skim;
mod stream;
#[cfg(test)]
mod tests;
mod tokens;
pub mod unit_tests;
pub mod vpl;

pub use compare::{Difference, compare};
pub use side_by_side::side_by_side;
