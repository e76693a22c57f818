//! Everything that a run needs to know, validated.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::globs::Globs;
use super::rules::Rules;
use super::tasks::Problems;
use crate::build::{BuildContext, Languages};
use crate::model::{PassPolicy, Shard, Tasks};
use crate::store::Cache;
use crate::text::show;

#[derive(Clone)]
pub struct Settings {
    pub inputs: Inputs,
    /// If several paths were named. `inputs` is then their common folder.
    pub parts: Vec<Part>,
    pub tasks: Tasks,
    pub problems: Problems,
    pub languages: Languages,
    pub cache: Arc<Cache>,
    pub selection: Selection,
    pub policy: PassPolicy,
    pub outputs: Outputs,
    pub jobs: usize,
    /// What is allowed, but unlikely to be meant.
    pub warnings: Vec<String>,
}

impl Settings {
    pub fn build_context(&self) -> BuildContext<'_> {
        BuildContext { languages: &self.languages, cache: &self.cache }
    }
}

#[derive(Clone)]
pub struct Part {
    pub inputs: Inputs,
    /// From the common folder to the folder of its cases.
    pub way: PathBuf,
}

impl Part {
    /// `--expected` mirrors the common folder.
    pub(super) fn new(mut inputs: Inputs, way: PathBuf, is_mirror_given: bool) -> Self {
        if !way.as_os_str().is_empty() {
            inputs.below_configured.get_or_insert(way.clone());
            if is_mirror_given {
                inputs.expected = inputs.expected.map(|mirror| mirror.join(&way));
                inputs.expected_is_part = true;
            }
        }
        Self { inputs, way }
    }
}

/// Where the cases are, and which problem each is.
#[derive(Clone)]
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
    pub may_be_package: bool,
}

/// Which of the cases are judged.
#[derive(Clone, Default)]
pub struct Selection {
    pub filter: Globs,
    pub shard: Option<Shard>,
    pub reuse: Reuse,
    /// Even the inputs and answers that programs have made are made again.
    pub is_afresh: bool,
    pub fail_fast: bool,
    /// A slow solver is not run on the cases that can no longer change its verdict or score.
    pub spares_settled: bool,
}

/// Which results of earlier runs are taken over, as long as nothing that decided them has changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reuse {
    #[default]
    Nothing,
    /// `--failed`.
    Passes,
    /// Whatever says something about the solver, failures too.
    Verdicts,
}

#[derive(Clone)]
pub struct Outputs {
    pub folder: PathBuf,
    /// By a flag or the config.
    pub is_chosen: bool,
    /// False for a run that is only a step of a larger one.
    pub has_reports: bool,
    /// The CSVs first.
    pub named_reports: Vec<ReportTarget>,
    pub csv_bom: bool,
}

impl Outputs {
    /// The first is a CSV.
    pub fn reports(&self) -> Vec<ReportTarget> {
        let has_csv = self.named_reports.iter().any(|report| report.format == Format::Csv);
        let path = self.folder.join(ReportTarget::DEFAULT_NAME);
        let default =
            (!has_csv).then_some(ReportTarget { path, format: Format::Csv, is_named: false });
        let all = default.into_iter().chain(self.named_reports.iter().cloned());
        all.filter(|_| self.has_reports).collect()
    }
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
