//! Outcomes become rows and words, and rows become summaries, report files and comparisons.

mod csv_read;
mod csv_write;
pub mod diff;
pub mod feedback;
mod files;
mod html;
mod json;
mod junit;
mod markdown;
mod marks;
mod merge;
mod row;
pub mod sheet;
mod spreadsheet;
pub mod tables;
mod tallies;
mod tally;
#[cfg(test)]
mod tests;
pub mod words;

pub use files::ReportFiles;
pub use merge::{Merged, read_and_merge};
pub use row::{Coverage, Judged, Row, Scope};
pub use tallies::{Extent, Headline, Tallies};
pub use tally::Tally;
