//! Runs a solver over a folder of test cases, compares the outputs with the expected ones, and
//! reports verdicts and timings. This is the library behind the `caserun` program.
//!
//! ```
//! use caserun::{Batch, Verdict};
//!
//! let folder = tempfile::tempdir()?;
//! let (cases, outputs) = (folder.path().join("cases"), folder.path().join("outputs"));
//! std::fs::create_dir(&cases)?;
//! std::fs::write(cases.join("1.in"), "10 2\nGold 3\nIron 100%\nIron\n")?;
//! std::fs::write(cases.join("1.ans"), "4 10\n")?;
//!
//! let report = Batch::new(&cases, &outputs).run()?;
//!
//! assert!(report.passed);
//! assert_eq!(report.rows[0].problem, "tier-rank");
//! assert_eq!(report.rows[0].verdict, Verdict::Accepted);
//! assert_eq!(std::fs::read_to_string(outputs.join("1.out"))?, "4 10\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod api;
mod build;
mod builtin;
mod check;
mod cli;
mod config;
mod dice;
mod engine;
mod error;
mod exec;
mod fs;
mod judge;
mod model;
mod open;
mod report;
mod shape;
mod store;
mod text;
mod workflow;

pub use api::{Batch, Report};
#[doc(hidden)]
pub use cli::main;
pub use error::Error;
pub use model::Verdict;
pub use report::Row;

/// Property tests draw the same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
