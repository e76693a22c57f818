//! A contestant's folders, where each source is judged on its own tests.

mod archive;
mod candidate;
mod configs;
mod finder;
mod index;
mod names;
mod places;
mod sorting;
mod suite;

pub use archive::{Archive, find_archive};
pub use names::is_common_word;
pub use sorting::assign;
pub use suite::Samples;
