//! Records become rows and words, and rows become one summary, which each format only draws.

mod claims;
mod csv_read;
mod csv_write;
pub mod diff;
mod event;
mod event_log;
pub mod feedback;
pub mod for_students;
mod grades;
mod html;
mod json;
mod junit;
mod limit_range;
mod markdown;
mod marks;
mod merge;
mod past_runs;
mod patterns;
mod reporter;
mod row;
pub mod sheet;
mod spreadsheet;
mod summary;
pub mod tables;
mod tallies;
mod tally;
pub mod teachers_code;
#[cfg(test)]
mod tests;
pub mod words;
mod workbook;

pub use claims::summarise_claims;
pub use csv_write::to_csv;
pub use event::{Event, Events};
pub use grades::summarise_grades;
pub use marks::Marks;
pub use merge::{Merged, read_and_merge};
pub use past_runs::PastRun;
pub use reporter::Reporter;
pub use row::{Coverage, PackageFacts, Row, Scope, Stage, hash_text};
pub use summary::{Finding, Headline, Section, Severity, Summary};
pub use tallies::{Extent, Tallies};
pub use tally::Tally;
