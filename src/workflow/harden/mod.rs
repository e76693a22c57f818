//! Proves where tests are weak: finds wrong programs that pass them, and inputs that would catch those.

mod changes;
mod command;
mod cover;
mod holes;
mod jury;
mod mutants;
mod summary;
mod trial;

pub use command::{Request, harden};
