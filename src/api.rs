//! The library's front door.

use std::path::PathBuf;

use crate::config::{Config, ConfigChoice, Options};
use crate::error::Error;
use crate::exec::{Cancel, Host};
use crate::open::Opener;
use crate::report::{Event, Row};
use crate::workflow::{Frontend, run};

/// A run over a folder of cases, as `caserun run` does it, but printing nothing.
///
/// It reads no config unless given one. What is set here beats the config.
#[derive(Clone, Debug)]
#[must_use]
pub struct Batch {
    options: Options,
    supervisor: PathBuf,
}

impl Batch {
    /// A run over the cases in `input`, a folder or one file, that writes to the folder `output`.
    pub fn new(input: impl Into<PathBuf>, output: impl Into<PathBuf>) -> Self {
        let paths = vec![input.into()];
        let output = Some(output.into());
        let options = Options { paths, output, ..Options::default() };
        Self { options, supervisor: "caserun".into() }
    }

    /// Takes rules, commands, limits, checkers and reports from a TOML config.
    pub fn config(mut self, file: impl Into<PathBuf>) -> Self {
        self.options.config = ConfigChoice::File(file.into());
        self
    }

    /// Uses one problem for every case, instead of the rules or the files' content.
    pub fn problem(mut self, name: impl Into<String>) -> Self {
        self.options.problem = Some(name.into());
        self
    }

    /// Where the `caserun` program of this same version is, if not on `PATH`.
    ///
    /// Only a config with commands needs it: a small process must start them, or their memory
    /// could not be told from the caller's.
    pub fn supervisor(mut self, program: impl Into<PathBuf>) -> Self {
        self.supervisor = program.into();
        self
    }

    /// Solves, writes and compares every case, and writes the reports.
    ///
    /// # Errors
    ///
    /// If the run cannot be done. A case that fails is a row, not an error.
    pub fn run(&self) -> Result<Report, Error> {
        let config = Config::load(self.options.clone())?;
        let opener = Opener::new(&config)?;
        let mut rows = Vec::new();
        let host = Host { supervisor: &self.supervisor, cancel: &Cancel::default() };
        let listener = &mut |event: Event<'_>| {
            if let Event::Reported(row) = event {
                rows.push(row.clone());
            }
        };
        let summary = run::run(&opener, &mut run::plan(&opener)?, Frontend { host, listener })?;
        Ok(Report { rows, passed: summary.headline.passed() })
    }
}

/// The results of a [`Batch`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// One for each case and solver, in natural order.
    pub rows: Vec<Row>,
    /// Whether nothing failed and every `expect` was met.
    pub passed: bool,
}
