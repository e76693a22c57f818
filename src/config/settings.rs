//! Everything that a run needs to know, validated.

use std::path::{Path, PathBuf};

use super::globs::Globs;
use super::rules::Rules;
use crate::model::{PassPolicy, Shard, Tasks};
use crate::text::show;

pub struct Settings {
    pub inputs: Inputs,
    pub tasks: Tasks,
    pub selection: Selection,
    pub policy: PassPolicy,
    pub outputs: Outputs,
    pub jobs: usize,
    /// What is allowed, but unlikely to be meant.
    pub warnings: Vec<String>,
}

/// Where the cases are, and which problem each is.
pub struct Inputs {
    /// A folder, or a single file.
    pub path: PathBuf,
    /// If `path` lies in the config's own input folder: the folder of its cases below that one.
    /// Rules and expected files go by the whole path, however little of it a run covers.
    pub below_configured: Option<PathBuf>,
    /// A tree of expected files that mirrors the folder of `path`.
    pub expected: Option<PathBuf>,
    /// The tree need not exist, since it is only the part of a larger one that matches `path`.
    pub expected_is_part: bool,
    pub ignore: Globs,
    pub rules: Rules,
    /// The rules were written for these very cases, so one that matches none is a mistake.
    pub are_the_configs: bool,
}

/// Which of the cases are judged.
pub struct Selection {
    pub filter: Globs,
    pub shard: Option<Shard>,
    pub reuse: Reuse,
    pub fail_fast: bool,
}

/// Which results of earlier runs are taken over, as long as nothing that decided them has changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reuse {
    #[default]
    Nothing,
    /// `--failed`.
    Passes,
}

pub struct Outputs {
    pub folder: PathBuf,
    /// The first is a CSV.
    pub reports: Vec<ReportTarget>,
    pub csv_bom: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    Json,
    Junit,
    Markdown,
    Html,
}

#[derive(Clone, Debug)]
pub struct ReportTarget {
    pub path: PathBuf,
    pub format: Format,
    /// False for the default `report.csv`, which may not replace a stranger's file.
    pub is_named: bool,
}

impl ReportTarget {
    pub const DEFAULT_NAME: &str = "report.csv";

    pub fn named(path: &Path) -> Result<Self, String> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let format = match extension.to_str() {
            Some("csv") => Format::Csv,
            Some("json") => Format::Json,
            Some("xml") => Format::Junit,
            Some("md") => Format::Markdown,
            Some("html" | "htm") => Format::Html,
            _ => {
                let path = show::path(path);
                return Err(format!(
                    "the report {path} must end in .csv, .json, .xml, .md or .html"
                ));
            }
        };
        Ok(Self { path: path.to_owned(), format, is_named: true })
    }
}
