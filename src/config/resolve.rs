//! A flag beats the config, which beats the default.

use std::fs::File;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::thread;

use super::document::Document;
use super::file::{self, ConfigFile};
use super::globs::{Glob, Globs};
use super::options::{ConfigChoice, Options, Purpose};
use super::rules::Rules;
use super::settings::{Format, Inputs, Outputs, Part, ReportTarget, Selection, Settings};
use super::tasks::Problems;
use super::{checker, paths};
use crate::error::{Context, Error, Result};
use crate::fs::{self, Blob};
use crate::model::PassPolicy;
use crate::store::{Cache, Lifetime};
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

impl ConfigChoice {
    /// The file that is read, if it is there.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Default => Some(Path::new(DEFAULT_FILE)),
            Self::None => None,
        }
    }
}

fn read(choice: &ConfigChoice) -> Result<Document> {
    let is_needed =
        |path: &&Path| matches!(choice, ConfigChoice::File(_)) || path.symlink_metadata().is_ok();
    let Some(path) = choice.path().filter(is_needed) else { return Ok(Document::default()) };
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
    let languages = document.languages(&file.language)?;
    let mut flags = Options { relaxed: flags.relaxed || file.relaxed, ..flags.clone() };
    if flags.purpose == Purpose::Run {
        let has_solver =
            !flags.solvers.is_empty() || flags.problem.is_some() || file.names_a_solver();
        let sorted = paths::sort(&flags.paths, has_solver, &languages);
        flags.paths = sorted.cases;
        flags.solvers.extend(sorted.solutions);
    }
    let flags = &flags;

    let mut problems = Problems::read(document, &file, flags)?;
    let rules = Rules::read(document, &file, flags.problem.as_deref(), &mut problems)?;
    let in_use: Vec<_> = rules.iter().map(|rule| rule.problem.clone()).collect();
    let tasks = problems.tasks(document, flags, &in_use)?;
    let mut warnings = problems.unreachable_commands();
    warnings.extend(rules.unreachable());
    warnings.extend(tasks.iter().find_map(|(_, task)| checker::warning(&task.checker)));

    let is_source = |program: &&_| crate::build::is_source(program, &languages);
    let programs = || tasks.iter().flat_map(|(_, task)| &task.solvers).filter_map(|s| s.program());
    let solution = programs().find(is_source).map(|program| program.path_of(&program.name));
    let inputs_at =
        |path: Option<&PathBuf>| inputs(document, &file, flags, &rules, path, solution.as_deref());
    let (inputs, parts) = match flags.paths.as_slice() {
        [] | [_] => (inputs_at(flags.paths.first())?, Vec::new()),
        several => {
            let (common, ways) = paths::common_folder(several);
            let part = |(path, way): (_, PathBuf)| {
                Ok(Part::new(inputs_at(Some(path))?, way, flags.expected.is_some()))
            };
            (inputs_at(Some(&common))?, several.iter().zip(ways).map(part).collect::<Result<_>>()?)
        }
    };
    Ok(Settings {
        inputs,
        parts,
        tasks,
        problems,
        languages,
        cache: Cache::new(if flags.no_cache { Lifetime::OneRun } else { Lifetime::Lasting }).into(),
        selection: selection(flags)?,
        policy: PassPolicy { require_expected: flags.require_expected || file.require_expected },
        outputs: outputs(document, &file, flags)?,
        jobs: jobs(document, &file, flags)?,
        warnings,
    })
}

fn inputs(
    document: &Document,
    file: &ConfigFile,
    flags: &Options,
    rules: &Rules,
    given: Option<&PathBuf>,
    solution: Option<&Path>,
) -> Result<Inputs> {
    let mut configured =
        document.optional_path(&file.input_dir)?.unwrap_or(document.folder().join("inputs"));
    if given.is_none() && file.input_dir.is_none() && !configured.exists() {
        configured = paths::usual_cases(&configured, solution).unwrap_or(configured);
    }
    let path = given.cloned().unwrap_or(configured.clone());
    let folder = if path.is_file() { fs::folder_of(&path) } else { &path };
    let below = fs::relative_to(&configured, folder).filter(|_| document.exists());
    let are_the_configs = path.is_dir()
        && flags.paths.len() < 2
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
        rules: rules.clone(),
        are_the_configs,
        may_be_package: !flags.no_package,
    })
}

/// Globs as `--filter` takes them.
pub fn case_globs(words: &[String]) -> Result<Globs> {
    let with_slashes = |word: &String| word.replace(std::path::MAIN_SEPARATOR, "/");
    let globs =
        words.iter().map(|word| Glob::parse(&with_slashes(word)).map(Glob::or_folder_or_stem));
    Globs::new(&globs.collect::<std::result::Result<Vec<_>, _>>().map_err(Error::new)?)
}

fn selection(flags: &Options) -> Result<Selection> {
    Ok(Selection {
        filter: case_globs(&flags.filters)?,
        shard: flags.shard,
        reuse: if flags.no_cache { super::Reuse::Nothing } else { flags.reuse },
        is_afresh: flags.no_cache,
        fail_fast: flags.fail_fast,
        spares_settled: false,
    })
}

fn outputs(document: &Document, file: &ConfigFile, flags: &Options) -> Result<Outputs> {
    let mut named = Vec::new();
    for name in file.reports.iter().flat_map(file::items) {
        let target = ReportTarget::named(&document.path(&name)?);
        named.push(target.map_err(|rule| document.error(name.span(), rule))?);
    }
    if !flags.reports.is_empty() {
        let given = flags.reports.iter().map(|path| ReportTarget::named(path).map_err(Error::new));
        named = given.collect::<Result<_>>()?;
    }
    named.sort_by_key(|report| report.format != Format::Csv);
    let chosen = flags.output.clone().or(document.optional_path(&file.output_dir)?);
    Ok(Outputs {
        is_chosen: chosen.is_some(),
        folder: chosen.unwrap_or(document.folder().join("outputs")),
        has_reports: true,
        named_reports: named,
        csv_bom: flags.csv_bom || file.csv_bom,
    })
}

fn jobs(document: &Document, file: &ConfigFile, flags: &Options) -> Result<usize> {
    let parse = |text: &str| {
        text.parse().map_err(|_| "jobs must be a whole number; 0 means every core".to_owned())
    };
    let configured = file.jobs.as_ref().map(|jobs| document.value(jobs, parse)).transpose()?;
    let default = usize::from(flags.purpose == Purpose::Run);
    Ok(match flags.jobs.or(configured).unwrap_or(default) {
        0 => cores(),
        jobs => jobs,
    })
}

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}
