//! A flag beats the config, which beats the default.

use std::fs::File;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::thread;

use globset::Glob;

use super::catalogue::Catalogue;
use super::file::{self, ConfigFile};
use super::globs::{self, Globs};
use super::options::{ConfigChoice, Options};
use super::settings::{Format, ProblemSetup, ReportTarget, Rule, Settings};
use super::source::Source;
use crate::error::{Context, Error, Result};
use crate::fs as disk;
use crate::text::show;

pub const DEFAULT_FILE: &str = "config.toml";
const LARGEST_FILE: u64 = 16 << 20;

pub fn load(options: &Options) -> Result<Settings> {
    resolve(&read(&options.config)?, options)
}

/// The keys that still matter to a report that is already written.
pub struct ReportOptions {
    pub require_expected: bool,
    pub csv_bom: bool,
}

pub fn load_report_options(choice: &ConfigChoice) -> Result<ReportOptions> {
    let ConfigFile { require_expected, csv_bom, .. } = read(choice)?.parse()?;
    Ok(ReportOptions { require_expected, csv_bom })
}

fn read(choice: &ConfigChoice) -> Result<Source> {
    let path = match choice {
        ConfigChoice::File(path) => path,
        ConfigChoice::Default if Path::new(DEFAULT_FILE).symlink_metadata().is_ok() => {
            Path::new(DEFAULT_FILE)
        }
        ConfigChoice::Default | ConfigChoice::None => return Ok(Source::default()),
    };
    let mut bytes = Vec::new();
    let fits =
        File::open(path).and_then(|file| disk::read_at_most(&file, LARGEST_FILE, &mut bytes));
    if !fits.or_cannot("read the config", path)? {
        return Err(Error::new(format!("{} is too large to be a config", show::path(path))));
    }
    Source::new(path, &bytes)
}

/// All of the config is checked, even what a flag overrides: a mistake should not lie in wait.
pub(super) fn resolve(source: &Source, flags: &Options) -> Result<Settings> {
    let file = source.parse()?;
    let path = |flag: &Option<PathBuf>, key: &Option<_>| -> Result<Option<PathBuf>> {
        let configured = key.as_ref().map(|text| source.path(text)).transpose()?;
        Ok(flag.clone().or(configured))
    };
    let output = path(&flags.output, &file.output_dir)?.unwrap_or(source.folder().join("outputs"));

    let mut catalogue = Catalogue::read(source, &file, flags)?;
    let (rules, named_extensions) = rules(source, &file, flags, &mut catalogue)?;
    let warnings = catalogue.unreachable_commands();
    let problems = catalogue.finish(&rules.iter().map(|rule| rule.problem).collect::<Vec<_>>())?;
    let ignore = file.ignore.as_ref().map(|patterns| source.globs(patterns)).transpose()?;
    let filter: std::result::Result<Vec<_>, _> =
        flags.filters.iter().map(|p| globs::compile(p)).collect();

    Ok(Settings {
        input: path(&flags.input, &file.input_dir)?.unwrap_or(source.folder().join("inputs")),
        expected: path(&flags.expected, &file.expected_dir)?,
        reports: reports(source, &file, flags, &output)?,
        output,
        jobs: jobs(source, &file, flags)?,
        ignore: glob_set(&globs::with_folder_contents(ignore.unwrap_or_default()))?,
        filter: glob_set(&filter.map_err(Error::new)?)?,
        named_extensions,
        warnings,
        rules,
        problems,
        shard: flags.shard,
        only_failed: flags.only_failed,
        fail_fast: flags.fail_fast,
        relaxed: flags.relaxed || file.relaxed,
        require_expected: flags.require_expected || file.require_expected,
        csv_bom: flags.csv_bom || file.csv_bom,
    })
}

fn glob_set(globs: &[Glob]) -> Result<Globs> {
    Globs::new(globs).map_err(Error::new)
}

/// The rules in force, and the config's globs that name an extension. Those still say which files
/// are cases when `--problem` replaces the rules.
fn rules(
    source: &Source,
    file: &ConfigFile,
    flags: &Options,
    catalogue: &mut Catalogue<'_>,
) -> Result<(Vec<Rule>, Globs)> {
    let mut rules = Vec::new();
    let mut extensions = Vec::new();
    for rule in &file.rule {
        let globs = source.globs(&rule.globs)?;
        let name = source.value(&rule.problem, |name| Ok(name.to_owned()))?;
        let problem =
            catalogue.id(&name).map_err(|words| source.error(rule.problem.span(), words))?;
        rules.push(Rule { globs: Some(glob_set(&globs)?), problem });
        extensions.extend(globs.into_iter().filter(globs::names_an_extension));
    }
    if let Some(name) = flags.problem.as_deref().or(rules.is_empty().then_some(ProblemSetup::AUTO))
    {
        rules = vec![Rule { globs: None, problem: catalogue.id(name).map_err(Error::new)? }];
    }
    Ok((rules, glob_set(&extensions)?))
}

fn reports(
    source: &Source,
    file: &ConfigFile,
    flags: &Options,
    output: &Path,
) -> Result<Vec<ReportTarget>> {
    let mut reports = Vec::new();
    for name in file.reports.iter().flat_map(file::items) {
        let target = ReportTarget::named(&source.path(&name)?);
        reports.push(target.map_err(|rule| source.error(name.span(), rule))?);
    }
    if !flags.reports.is_empty() {
        let named = flags.reports.iter().map(|path| ReportTarget::named(path).map_err(Error::new));
        reports = named.collect::<Result<_>>()?;
    }
    reports.push(ReportTarget {
        path: output.join(ReportTarget::DEFAULT_NAME),
        format: Format::Csv,
        is_named: false,
    });
    reports.sort_by_key(|report| report.format != Format::Csv);
    if reports[0].is_named {
        reports.retain(|report| report.is_named);
    }
    Ok(reports)
}

fn jobs(source: &Source, file: &ConfigFile, flags: &Options) -> Result<usize> {
    let parse = |text: &str| {
        text.parse().map_err(|_| "jobs must be a whole number; 0 means every core".to_owned())
    };
    let configured = file.jobs.as_ref().map(|jobs| source.value(jobs, parse)).transpose()?;
    Ok(match flags.jobs.or(configured).unwrap_or(1) {
        0 => thread::available_parallelism().map_or(1, NonZero::get),
        jobs => jobs,
    })
}
