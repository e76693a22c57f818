//! The tests that another tool has saved in one file: cph's `.prob`, and cargo-compete's `.yml`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;

use super::places::is_cargo_bin;
use crate::build::cargo;
use crate::config::values;
use crate::error::{Context, Result, bail, error};
use crate::fs::{self, Blob, Stamp};
use crate::model::{Checker, Comparison, Problem, ProblemName};
use crate::open::stage::Stage;
use crate::open::yaml::Yaml;
use crate::store::Cache;
use crate::text::{decode, show};

const LARGEST_FILE: u64 = 64 << 20;

/// A problem as Competitive Companion sends it. cph saves the same, with more fields.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Samples {
    pub tests: Vec<Sample>,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In mebibytes.
    memory_limit: Option<f64>,
    interactive: Option<bool>,
    src_path: Option<PathBuf>,
    custom_checker_path: Option<String>,
}

#[derive(Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: Option<String>,
}

impl Samples {
    /// `None` unless it is one that a judge could have.
    pub fn time_limit(&self) -> Option<Duration> {
        let milliseconds = self.time_limit.filter(|limit| (1.0..=3_600_000.0).contains(limit))?;
        Some(Duration::from_millis(milliseconds.round() as u64))
    }

    pub fn memory_limit_mib(&self) -> Option<u64> {
        self.memory_limit
            .filter(|limit| (1.0..=65_536.0).contains(limit))
            .map(|limit| limit.round() as u64)
    }

    pub fn is_interactive(&self) -> bool {
        self.interactive == Some(true)
    }

    /// The answer of `test`. The sample of an interactive problem is one dialogue among many, and no answer.
    pub fn answer_of<'a>(&self, test: &'a Sample) -> Option<&'a str> {
        test.output.as_deref().filter(|_| !self.is_interactive())
    }
}

pub struct Suite {
    pub file: PathBuf,
    /// What the names of its cases start with.
    pub label: String,
    tests: Stage,
    /// Other folders with tests that it names.
    pub folders: Vec<PathBuf>,
    pub problem: Problem,
    pub may_lack_tests: bool,
    pub warnings: Vec<String>,
}

impl Suite {
    /// The suite that was saved for `source`, if any was. `saved_by_cph` are the files that start with its name.
    pub fn of(source: &Path, saved_by_cph: &[PathBuf]) -> Result<Option<Self>> {
        if !saved_by_cph.is_empty() {
            return Self::of_cph(source, saved_by_cph);
        }
        let source = &if source.is_dir() { source.join("main.rs") } else { source.to_owned() };
        let project = fs::has_extension(source, "rs").then(|| cargo::project_of(source)).flatten();
        let has_folder =
            source.ends_with("main.rs") && is_cargo_bin(fs::folder_of(fs::folder_of(source)));
        let name = fs::stem_of(if has_folder { fs::folder_of(source) } else { source });
        let file = project.map(|root| root.join("testcases").join(format!("{name}.yml")));
        let as_typed = |file: PathBuf| fs::relative_to(Path::new("."), &file).unwrap_or(file);
        file.filter(|file| file.is_file())
            .map(|file| Self::of_cargo_compete(&as_typed(file)))
            .transpose()
    }

    fn new(file: &Path, label: String) -> Self {
        let (tests, folders, warnings) = Default::default();
        let problem = Problem::new(ProblemName::Custom);
        Self {
            file: file.to_owned(),
            label,
            tests,
            folders,
            problem,
            may_lack_tests: false,
            warnings,
        }
    }

    /// The folder of the cache that has its tests as files. `None` if it has none.
    pub fn folder(&self, cache: &Cache) -> Result<Option<PathBuf>> {
        (!self.tests.0.is_empty()).then(|| self.tests.folder(cache)).transpose()
    }

    fn add(&mut self, name: &str, input: &str, answer: Option<&str>) {
        for (extension, text) in [("in", Some(input)), ("ans", answer)] {
            self.tests
                .0
                .extend(text.map(|text| (format!("{name}.{extension}").into(), text.into())));
        }
    }

    fn warn(&mut self, doubt: &str) {
        self.warnings.push(format!("{}: {doubt}", show::path(&self.file)));
    }

    fn warn_of_checker(&mut self) {
        self.warn(
            "its checker is not run, so another right output is WA unless --checker-cmd names one",
        );
    }

    /// cph names a file after the source's whole path, so a folder that has moved has several for one source.
    fn of_cph(source: &Path, files: &[PathBuf]) -> Result<Option<Self>> {
        let read = |file: &PathBuf| -> Result<Samples> {
            let parsed = serde_json::from_str(&text_of(file)?);
            parsed.map_err(|mistake| error!("{}:{}: {mistake}", show::path(file), mistake.line()))
        };
        let all = files.iter().map(|file| Ok((file, read(file)?))).collect::<Result<Vec<_>>>()?;
        let rank = |(file, samples): &(&PathBuf, Samples)| {
            let is_for_this_path = samples
                .src_path
                .as_deref()
                .is_some_and(|path| fs::resolve(path) == fs::resolve(source));
            (is_for_this_path, Stamp::of(file).map(|stamp| stamp.modified))
        };
        let Some((file, samples)) = all.into_iter().max_by_key(rank) else { return Ok(None) };

        let mut suite = Self::new(file, format!("{}.prob", fs::name_of(source)));
        let limits = &mut suite.problem.limits;
        limits.time = samples.time_limit().unwrap_or(limits.time);
        limits.memory = samples.memory_limit_mib().map_or(limits.memory, |size| size << 20);
        for (test, number) in samples.tests.iter().zip(1..) {
            // cph saves a box that nobody has filled in as an empty text.
            let answer = samples.answer_of(test).filter(|answer| !answer.trim().is_empty());
            if answer.is_some() || !test.input.trim().is_empty() {
                suite.add(&number.to_string(), &test.input, answer);
            }
        }
        if samples.is_interactive() {
            suite.warn("the problem is interactive, so its samples have no answers");
        }
        if samples.custom_checker_path.is_some_and(|path| !path.trim().is_empty()) {
            suite.warn_of_checker();
        }
        Ok(Some(suite))
    }

    fn of_cargo_compete(file: &Path) -> Result<Self> {
        let yaml = Yaml::parse(file, &text_of(file)?)?;
        let kind = yaml.required("type")?;
        if kind.text()? != "Batch" {
            return Err(kind.error("only a suite of the type Batch has tests"));
        }
        yaml.ensure_keys("type timelimit match cases extend")?;
        let mut suite = Self::new(file, fs::name_of(file).into_owned());
        if let Some(limit) = yaml.get("timelimit") {
            suite.problem.limits.time =
                values::time_limit(limit.text()?).map_err(|rule| limit.error(rule))?;
        }
        match yaml.read("match", comparison)? {
            Some(Some(how)) => suite.problem.checker = Checker::Comparison(how),
            Some(None) => suite.warn_of_checker(),
            None => {}
        }
        let listed = |key| yaml.get(key).map(Yaml::items).unwrap_or_default();
        for entry in listed("cases").iter().chain(listed("extend")) {
            if let Some(own) = entry.get("timelimit").or(entry.get("match")) {
                return Err(own.unsupported("this for only some of the cases"));
            }
        }
        for (case, number) in listed("cases").iter().zip(1..) {
            case.ensure_keys("name in out timelimit match")?;
            let is_plain = |name: &&str| {
                name.len() < 100
                    && name.starts_with(char::is_alphabetic)
                    && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
            };
            let is_free = |name: &&str| suite.tests.has_room_for(format!("{name}.in").as_ref());
            let name = case.read("name", Yaml::text)?.filter(is_plain).filter(is_free);
            let name = name.map_or(number.to_string(), str::to_owned);
            suite.add(
                &name,
                case.read("in", Yaml::text)?.unwrap_or_default(),
                case.read("out", Yaml::text)?,
            );
        }
        for more in listed("extend") {
            match more.read("path", Yaml::text)? {
                Some(path) => {
                    suite.folders.push(fs::folder_of(file).join(path).components().collect())
                }
                None => {
                    suite.may_lack_tests = true;
                    suite.warn("the judge's own tests are not downloaded");
                }
            }
        }
        Ok(suite)
    }
}

/// `None` for a checker's command.
fn comparison(how: &Yaml) -> Result<Option<Comparison>> {
    if let Some(float) = how.get("Float") {
        let [relative, absolute] =
            ["relative_error", "absolute_error"].map(|key| float.read(key, Yaml::positive));
        let both = relative?.zip(absolute?).filter(|(relative, absolute)| relative == absolute);
        let (tolerance, _) =
            both.ok_or_else(|| float.unsupported("a relative and an absolute error that differ"))?;
        return Ok(Some(Comparison::Tokens { tolerance: Some(tolerance) }));
    }
    if how.get("Checker").is_some() {
        return Ok(None);
    }
    match how.text()? {
        "Exact" => Ok(Some(Comparison::Exact)),
        "Lines" => Ok(Some(Comparison::Lines)),
        "SplitWhitespace" => Ok(Some(Comparison::Tokens { tolerance: None })),
        _ => Err(how.error("it must be Exact, Lines, SplitWhitespace, Float or Checker")),
    }
}

fn text_of(file: &Path) -> Result<String> {
    let bytes = fs::read_start(Blob::File(file), LARGEST_FILE + 1).or_cannot("read", file)?;
    if bytes.len() as u64 > LARGEST_FILE {
        bail!("{} is larger than {}", show::path(file), show::size(LARGEST_FILE));
    }
    let not_text = |_| error!("{} is in neither UTF-8 nor UTF-16", show::path(file));
    decode::to_text(&decode::to_plain(&bytes)).map_err(not_text)
}
