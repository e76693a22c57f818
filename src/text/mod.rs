//! Text as people really have it: decoding it, scanning it, and showing it safely.

pub mod decode;
mod digits;
mod grid;
pub mod lexer;
mod mistake;
pub mod natural;
mod scan;
pub mod show;
pub mod sort;

pub use console::Alignment;
pub use digits::short_number;
pub use grid::Grid;
pub use mistake::{Mistake, Pointer, closest, line_around, near_miss};
pub use scan::{Field, Scanner, is_space};
