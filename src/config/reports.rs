//! The report files that can be asked for.

use std::path::{Path, PathBuf};

use super::values::Parsed;
use crate::error::{Error, Result};
use crate::text::show;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    Json,
    /// One JSON object for each event, written as it happens.
    Events,
    Junit,
    Markdown,
    Html,
}

#[derive(Clone, Debug)]
pub struct ReportTarget {
    pub path: PathBuf,
    pub format: Format,
}

impl ReportTarget {
    pub const DEFAULT_NAME: &str = "report.csv";

    pub fn named(path: &Path) -> Parsed<Self> {
        let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("csv") => Format::Csv,
            Some("json") => Format::Json,
            Some("jsonl") => Format::Events,
            Some("xml") => Format::Junit,
            Some("md") => Format::Markdown,
            Some("html" | "htm") => Format::Html,
            _ => {
                let known = ".csv, .json, .jsonl, .xml, .md or .html";
                return Err(format!("the report {} must end in {known}", show::path(path)));
            }
        };
        Ok(Self { path: path.to_owned(), format })
    }

    pub fn all_named(paths: &[PathBuf]) -> Result<Vec<Self>> {
        paths.iter().map(|path| Self::named(path).map_err(Error::new)).collect()
    }

    /// `named`, after the default CSV in `output_folder` unless a CSV is among them.
    pub fn with_default(named: &[Self], output_folder: &Path) -> Vec<Self> {
        let has_csv = named.iter().any(|report| report.format == Format::Csv);
        let default = Self { path: output_folder.join(Self::DEFAULT_NAME), format: Format::Csv };
        (!has_csv).then_some(default).into_iter().chain(named.iter().cloned()).collect()
    }
}
