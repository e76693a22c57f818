//! Searches for an input on which a solver fails, and makes that input as small as it can.
//!
//! Results come in order, and counts decide when to stop. So a seed gives the same failure at any number
//! of workers, unless a bound on time ends a step first.

mod coverage;
mod destination;
mod inputs;
mod minimize;
mod search;
mod shrink;
mod tokens;

pub use coverage::Covered;
pub use destination::Destination;
pub use inputs::Inputs;
pub use minimize::Effort;
pub use search::{Extent, Failure, Hunt};
