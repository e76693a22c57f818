//! Hunts for an input on which a solution fails, makes that input as small as it can, and saves it.

mod command;
mod hunt;
mod shrink;
mod tokens;

pub use command::stress;
pub use hunt::Request;
