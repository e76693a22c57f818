//! Text as people really have it: decoding it, scanning it, and showing it safely.

pub mod decode;
mod digits;
mod mistake;
pub mod natural;
mod scan;
pub mod show;
mod table;

pub use console::Alignment;
pub use digits::short_number;
pub use mistake::{Mistake, Pointer, closest, near_miss};
pub use scan::{Field, Scanner, is_space};
pub use table::Table;
