//! From rows to summaries, report files and comparisons, and from CSV files back to rows.

mod csv_read;
mod csv_write;
pub mod diff;
mod files;
mod html;
mod json;
mod junit;
mod markdown;
mod merge;
mod spreadsheet;
mod summary;
#[cfg(test)]
mod tests;

pub use files::ReportFiles;
pub use merge::read_and_merge;
pub use summary::Summary;
