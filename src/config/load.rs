//! Reads the config file, and checks all of it: even a mistake that a flag hides is reported.

use encoding_rs::Encoding;
use std::fs::File;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use super::decisions::{self, Decision};
use super::document::Document;
use super::globs::{Glob, Globs};
use super::options::{ConfigChoice, Options, Reuse};
use super::problem_settings::ProblemSettings;
use super::problems::{self, ProblemConfig};
use super::reports::{Format, ReportTarget};
use super::rules::Rules;
use super::value::{TOP_KEYS, Value};
use super::{languages, values};
use crate::build::{BuildContext, Languages};
use crate::error::{Context, Error, Result, bail, error};
use crate::fs::{self, Blob};
use crate::model::{Command, PassPolicy, ProblemName, Shard};
use crate::store::{Cache, Lifetime};
use crate::text::{show, sort};

pub const DEFAULT_FILE: &str = "config.toml";
const LARGEST_FILE: u64 = 16 << 20;

/// The flags and the file. Where a setting can be in both, the field holds the one that counts.
pub struct Config {
    pub flags: Options,
    pub document: Document,
    pub input_dir: Option<PathBuf>,
    pub expected_dir: Option<PathBuf>,
    /// The output folder, if the user has chosen one.
    pub output: Option<PathBuf>,
    pub ignore: Globs,
    /// The globs of `hide`, if the config has that key.
    pub hide: Option<Vec<String>>,
    pub decisions: Vec<Decision>,
    pub rules: Rules,
    /// The problem that `-p` names, or else the only one of the config, if that says what its cases are.
    pub chosen_problem: Option<ProblemName>,
    pub problems: Vec<ProblemConfig>,
    pub relaxed: bool,
    pub languages: Languages,
    pub cache: Arc<Cache>,
    /// In the config of one problem's folder: what the configs above it say of any problem, the nearest first.
    pub inherited: Vec<ProblemSettings>,
    pub selection: Selection,
    pub reuse: Reuse,
    pub policy: PassPolicy,
    /// The reports that the user has named, the CSVs first.
    pub reports: Vec<ReportTarget>,
    report_paths: Vec<PathBuf>,
    pub csv_bom: bool,
    pub encoding: Option<&'static Encoding>,
    pub jobs: usize,
}

/// Which of the cases are judged.
#[derive(Clone, Default)]
pub struct Selection {
    pub filter: Globs,
    pub shard: Option<Shard>,
}

impl Config {
    pub fn load(flags: Options) -> Result<Self> {
        let languages = flags.user_config.as_deref().map(users_languages).transpose()?;
        Self::of(read(&flags.config)?, flags, languages.unwrap_or_default())
    }

    /// `languages` are those that the file's own tables change.
    pub fn of(document: Document, flags: Options, languages: Languages) -> Result<Self> {
        let root = document.parse()?;
        let file = Value { document: &document, spanned: &root }.table(TOP_KEYS)?;
        let problems = problems::read(file)?;
        let chosen_problem = flags.problem.as_deref().map(values::problem_name);
        // In a class, `-p` gives the problem its name, which needs no table.
        if let Some(name) = &chosen_problem
            && flags.command != Command::Grade
        {
            problems::ensure_known(name, &problems).map_err(Error::new)?;
        }
        let rules = Rules::read(file, &problems)?;
        let is_open = rules.all.is_empty() && flags.command != Command::Grade;
        let chosen_problem =
            chosen_problem.or_else(|| problems::only_one_with_cases(&problems).filter(|_| is_open));
        let ignore = file.read("ignore", Value::globs)?.unwrap_or_default();
        let jobs = flags.jobs.or(file.parse("jobs", values::jobs)?);
        let jobs = jobs.unwrap_or(usize::from(flags.command == Command::Run));
        let require_expected = file.is_on("require_expected")? || flags.require_expected;
        let require_expected = require_expected && flags.command != Command::Stress;
        let reports = reports(file, &flags)?;
        Ok(Self {
            input_dir: file.read("input_dir", Value::path)?,
            expected_dir: file.read("expected_dir", Value::path)?,
            output: flags.output.clone().or(file.read("output_dir", Value::path)?),
            ignore: Globs(ignore.into_iter().map(Glob::or_folder).collect()),
            hide: file.read("hide", |globs| {
                globs.globs().map(|_| globs.items().into_iter().map(Value::text).collect())
            })?,
            relaxed: file.is_on("relaxed")? || flags.relaxed,
            cache: Cache::new(if flags.no_cache { Lifetime::OneRun } else { Lifetime::Lasting })
                .into(),
            inherited: Vec::new(),
            selection: Selection { filter: Globs::of_cases(&flags.filters)?, shard: flags.shard },
            reuse: if flags.no_cache { Reuse::Nothing } else { flags.reuse },
            policy: PassPolicy { require_expected },
            report_paths: reports.iter().map(|report| fs::resolve(&report.path)).collect(),
            reports,
            encoding: flags.encoding.or(file.parse("encoding", values::encoding)?),
            csv_bom: file.is_on("csv_bom")? || flags.csv_bom,
            jobs: NonZero::new(jobs).map_or_else(cores, NonZero::get),
            decisions: decisions::read(file)?,
            rules,
            languages: languages::read(file, languages)?,
            chosen_problem,
            problems,
            flags,
            document,
        })
    }

    /// The config of the problem in `folder`, if it has one of its own and the user has named no other.
    pub fn of_folder(&self, folder: &Path) -> Result<Option<Self>> {
        let file = folder.join(DEFAULT_FILE);
        let is_free =
            matches!(self.flags.config, ConfigChoice::IfPresent(_)) && self.flags.problem.is_none();
        let own_folder = self.document.folder().join(".");
        if !is_free
            || !file.is_file()
            || same_file::is_same_file(folder.join("."), &own_folder).unwrap_or(false)
        {
            return Ok(None);
        }
        let config =
            Self::of(read(&ConfigChoice::File(file))?, self.flags.clone(), self.languages.clone())?;
        let above = self.table_of(&ProblemName::Custom).map(|table| &table.settings);
        let is_above = fs::relative_to(&own_folder, folder).is_some();
        let inherited =
            above.into_iter().chain(&self.inherited).filter(|_| is_above).cloned().collect();
        Ok(Some(Self { cache: self.cache.clone(), inherited, ..config }))
    }

    pub fn build_context(&self) -> BuildContext<'_> {
        let Self { languages, cache, encoding, report_paths, .. } = self;
        BuildContext { languages, cache, encoding: *encoding, reports: report_paths }
    }

    pub fn has_cases(&self) -> bool {
        self.problems.iter().any(|table| !table.cases.is_empty())
    }

    pub fn table_of(&self, name: &ProblemName) -> Option<&ProblemConfig> {
        self.problems.iter().find(|table| table.name == *name)
    }
}

/// The two keys that still matter to a report that is already written: `require_expected` and `csv_bom`.
pub fn report_keys(choice: &ConfigChoice) -> Result<(bool, bool)> {
    let document = &read(choice)?;
    let root = document.parse()?;
    let file = Value { document, spanned: &root }.table(TOP_KEYS)?;
    Ok((file.is_on("require_expected")?, file.is_on("csv_bom")?))
}

/// The user's own config holds for every folder, so it says nothing about problems.
fn users_languages(path: &Path) -> Result<Languages> {
    let document = &read(&ConfigChoice::IfPresent(path.to_owned()))?;
    let root = document.parse()?;
    let keys = root.get_ref().as_table().into_iter().flat_map(|table| table.keys());
    if let Some(key) = keys.into_iter().find(|key| key.get_ref() != "language") {
        let rule =
            format!("your own config takes only [language.NAME] tables, not `{}`", key.get_ref());
        return Err(document
            .error(key.span(), rule)
            .with_help("move it to a problem's config.toml"));
    }
    languages::read(Value { document, spanned: &root }, Languages::default())
}

fn read(choice: &ConfigChoice) -> Result<Document> {
    let is_needed =
        |path: &&Path| matches!(choice, ConfigChoice::File(_)) || path.symlink_metadata().is_ok();
    let Some(path) = choice.path().filter(is_needed) else { return Ok(Document::default()) };
    let mut bytes = Vec::new();
    let fits = File::open(path).and_then(|file| fs::read_at_most(&file, LARGEST_FILE, &mut bytes));
    if !fits.or_cannot("read the config", path)? {
        bail!("{} is too large to be a config", show::path(path));
    }
    if fs::is_program(Blob::Bytes(&bytes)) {
        let path = show::path(path);
        return Err(error!("{path} is a program, and -c names a config")
            .with_help(format!("to judge it, write --cmd {}", shell_words::quote(&path))));
    }
    Document::new(path, &bytes)
}

fn reports(file: Value<'_>, flags: &Options) -> Result<Vec<ReportTarget>> {
    let names = file.get("reports").into_iter().flat_map(Value::items);
    let named = names.map(|name| name.checked(ReportTarget::named(&name.path()?)));
    let mut reports = named.collect::<Result<Vec<_>>>()?;
    // A stress test must not replace the reports of the last run.
    if !flags.reports.is_empty() || flags.command == Command::Stress {
        reports = ReportTarget::all_named(&flags.reports)?;
    }
    sort::by_key(&mut reports, |report| report.format != Format::Csv);
    Ok(reports)
}

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}
