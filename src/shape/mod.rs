//! A shape describes the input of a problem, and so can validate, generate and shrink one.
//!
//! docs/shapes.md has the language. Nothing here reads a file or starts a program.

mod budget;
mod expression;
mod generate;
mod graph;
mod guess;
mod lexer;
mod parse;
mod reach;
mod read;
mod remove;
mod shrink;
mod size;
mod style;
mod syntax;
#[cfg(test)]
mod tests;
mod value;

pub use guess::{Purpose, guess};
pub use reach::Reach;
pub use shrink::Reply;
pub use size::Size;
pub use syntax::Shape;
