//! A flag beats the config, which beats the default.

use std::fs::File;
use std::num::NonZero;
use std::path::Path;
use std::thread;

use super::checker;
use super::document::Document;
use super::file::{self, ConfigFile};
use super::globs::{Glob, Globs};
use super::options::{ConfigChoice, Options};
use super::rules::Rules;
use super::settings::{Format, Inputs, Outputs, ReportTarget, Selection, Settings};
use super::tasks::Problems;
use crate::error::{Context, Error, Result};
use crate::fs::{self, Blob};
use crate::model::PassPolicy;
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

fn read(choice: &ConfigChoice) -> Result<Document> {
    let path = match choice {
        ConfigChoice::File(path) => path,
        ConfigChoice::Default if Path::new(DEFAULT_FILE).symlink_metadata().is_ok() => {
            Path::new(DEFAULT_FILE)
        }
        ConfigChoice::Default | ConfigChoice::None => return Ok(Document::default()),
    };
    let mut bytes = Vec::new();
    let fits = File::open(path).and_then(|file| fs::read_at_most(&file, LARGEST_FILE, &mut bytes));
    if !fits.or_cannot("read the config", path)? {
        return Err(Error::new(format!("{} is too large to be a config", show::path(path))));
    }
    if fs::is_program(Blob::Bytes(&bytes)) {
        let path = show::path(path);
        return Err(Error::new(format!("{path} is a program, and -c names a config"))
            .with_help(format!("to judge it, write --cmd {}", shell_words::quote(&path))));
    }
    Document::new(path, &bytes)
}

/// All of the config is checked, even what a flag overrides: a mistake should not lie in wait.
pub(super) fn resolve(document: &Document, flags: &Options) -> Result<Settings> {
    let file = document.parse()?;
    let flags = &Options { relaxed: flags.relaxed || file.relaxed, ..flags.clone() };
    let mut problems = Problems::read(document, &file, flags)?;
    let rules = Rules::read(document, &file, flags.problem.as_deref(), &mut problems)?;
    let mut warnings = problems.unreachable_commands();
    let tasks =
        problems.into_tasks(&rules.iter().map(|rule| rule.problem.clone()).collect::<Vec<_>>())?;
    warnings.extend(rules.unreachable());
    warnings.extend(tasks.iter().find_map(|(_, task)| checker::warning(&task.checker)));

    let configured_output = document.optional_path(&file.output_dir)?;
    let folder =
        flags.output.clone().or(configured_output).unwrap_or(document.folder().join("outputs"));
    Ok(Settings {
        inputs: inputs(document, &file, flags, rules)?,
        tasks,
        selection: selection(flags)?,
        policy: PassPolicy { require_expected: flags.require_expected || file.require_expected },
        outputs: Outputs {
            reports: reports(document, &file, flags, &folder)?,
            folder,
            csv_bom: flags.csv_bom || file.csv_bom,
        },
        jobs: jobs(document, &file, flags)?,
        warnings,
    })
}

fn inputs(document: &Document, file: &ConfigFile, flags: &Options, rules: Rules) -> Result<Inputs> {
    let configured =
        document.optional_path(&file.input_dir)?.unwrap_or(document.folder().join("inputs"));
    let path = flags.input.clone().unwrap_or(configured.clone());
    let folder = if path.is_file() { fs::folder_of(&path) } else { &path };
    let below = fs::relative_to(&configured, folder).filter(|_| document.exists());
    let are_the_configs = path.is_dir()
        && below.as_ref().map_or(file.input_dir.is_none(), |below| below.as_os_str().is_empty());
    let below_configured = below.filter(|below| !below.as_os_str().is_empty());

    let mirror = document.optional_path(&file.expected_dir)?;
    let part =
        mirror.as_ref().zip(below_configured.as_ref()).map(|(mirror, below)| mirror.join(below));
    let ignore = file.ignore.as_ref().map(|patterns| document.globs(patterns)).transpose()?;
    let ignore: Vec<_> = ignore.into_iter().flatten().map(Glob::or_folder).collect();
    Ok(Inputs {
        expected_is_part: flags.expected.is_none() && part.is_some(),
        expected: flags.expected.clone().or(part).or(mirror),
        ignore: Globs::new(&ignore)?,
        path,
        below_configured,
        rules,
        are_the_configs,
    })
}

fn selection(flags: &Options) -> Result<Selection> {
    let filters = flags.filters.iter().map(|word| Glob::parse(word).map(Glob::or_folder_or_stem));
    let filters = filters.collect::<std::result::Result<Vec<_>, _>>().map_err(Error::new)?;
    Ok(Selection {
        filter: Globs::new(&filters)?,
        shard: flags.shard,
        reuse: flags.reuse,
        fail_fast: flags.fail_fast,
    })
}

fn reports(
    document: &Document,
    file: &ConfigFile,
    flags: &Options,
    output: &Path,
) -> Result<Vec<ReportTarget>> {
    let mut reports = Vec::new();
    for name in file.reports.iter().flat_map(file::items) {
        let target = ReportTarget::named(&document.path(&name)?);
        reports.push(target.map_err(|rule| document.error(name.span(), rule))?);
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

fn jobs(document: &Document, file: &ConfigFile, flags: &Options) -> Result<usize> {
    let parse = |text: &str| {
        text.parse().map_err(|_| "jobs must be a whole number; 0 means every core".to_owned())
    };
    let configured = file.jobs.as_ref().map(|jobs| document.value(jobs, parse)).transpose()?;
    Ok(match flags.jobs.or(configured).unwrap_or(1) {
        0 => thread::available_parallelism().map_or(1, NonZero::get),
        jobs => jobs,
    })
}
