//! `config.yaml`, apart from its cases.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::config::values::file_name;
use crate::error::Result;
use crate::model::{
    Channel, Checker, Communication, Comparison, FileNames, Helper, Kind, Program, Protocol,
};
use crate::open::package::contents::Package;
use crate::open::package::tree::Tree;
use crate::open::yaml::Yaml;

/// In an export, the folder of the tests.
pub const TESTS: &str = "testdata";
pub const FILES: [&str; 2] = ["config.yaml", "config.yml"];
/// All that a short file sets.
const LIMITS: [&str; 4] = ["time:", "memory:", "filename:", "score:"];

pub struct Reader<'a> {
    pub tree: &'a Tree<'a>,
    /// The folder of the tests, from the package's root.
    pub folder: &'a Path,
    pub config: Yaml,
}

/// Whether a file of one of those names is Hydro's. Each of its keys is optional, and some are common words.
pub fn is_config(text: &str) -> bool {
    let has = |start: &str| text.lines().any(|line| line.starts_with(start));
    let lists_cases = (has("subtasks:") || has("cases:")) && text.contains("input");
    let mut top_lines = text.lines().filter(|line| line.starts_with(char::is_alphabetic));
    let has_only_limits = top_lines.all(|line| LIMITS.iter().any(|key| line.starts_with(key)));
    has("checker_type:")
        || has("type: default")
        || has("interactor:")
        || lists_cases
        || (has("time:") && has("memory:"))
        || (has_only_limits && LIMITS.into_iter().any(has))
}

/// A number, and after it a unit that gives its factor.
fn quantity(key: &Yaml, factor: fn(&str) -> Option<f64>, example: &str) -> Result<f64> {
    let text = key.text()?.trim().to_lowercase();
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let size = number.trim().parse::<f64>().ok().zip(factor(&text[number.len()..]));
    let size =
        size.map(|(number, factor)| number * factor).filter(|size| (1.0..1e13).contains(size));
    size.ok_or_else(|| key.error(format!("it must be such as {example}")))
}

pub fn time(key: &Yaml) -> Result<Duration> {
    let microseconds = |unit: &str| match unit {
        "us" => Some(1.0),
        "" | "ms" => Some(1e3),
        "s" => Some(1e6),
        _ => None,
    };
    quantity(key, microseconds, "1s or 500ms")
        .map(|time| Duration::from_micros(time.round() as u64))
}

pub fn memory(key: &Yaml) -> Result<u64> {
    let bytes = |unit: &str| match unit.trim_end_matches('b').trim_end_matches('i') {
        "k" => Some(f64::from(1 << 10)),
        "" | "m" => Some(f64::from(1 << 20)),
        "g" => Some(f64::from(1 << 30)),
        _ => None,
    };
    quantity(key, bytes, "256m").map(|size| size as u64)
}

impl Reader<'_> {
    /// The file that `key` names, by itself or under `file`.
    pub fn file(&self, key: &Yaml) -> Result<PathBuf> {
        let name = key.get("file").unwrap_or(key).text()?;
        let found = self
            .tree
            .existing(self.folder.join(name))
            .map_err(|error| key.error(error.to_string()));
        found?
            .filter(|file| file.is_file())
            .ok_or_else(|| key.error(format!("there is no file {name}")))
    }

    fn program(&self, key: &str) -> Result<Program> {
        let file = self.file(self.config.required(key)?)?;
        self.tree.script(file.strip_prefix(self.tree.root).unwrap_or(&file))
    }

    pub fn read_kind(&self, package: &mut Package) -> Result<()> {
        let problem = &mut package.problem;
        let kind = self.config.get("type");
        (problem.kind, problem.checker) = match kind.map_or(Ok("default"), Yaml::text)? {
            "default" => (Kind::Batch(self.file_names()?), self.checker()?),
            "submit_answer" => {
                package.is_output_only = true;
                (Kind::Batch(FileNames::default()), self.checker()?)
            }
            "interactive" => {
                let interactor = Helper::new(Protocol::Testlib, self.program("interactor")?);
                (Kind::Interactive(interactor.into()), Checker::Interactor)
            }
            "communication" => {
                let manager = Helper::new(Protocol::Cms, self.program("manager")?);
                let processes = self.config.read("num_processes", Yaml::processes)?.unwrap_or(2);
                let how = Communication { manager, processes, channel: Channel::Streams };
                (Kind::Communication(how.into()), Checker::Interactor)
            }
            other => {
                return Err(kind
                    .unwrap_or(&self.config)
                    .unsupported(&format!("`{other}` problems")));
            }
        };
        problem.needs_answer = problem.checker != Checker::Interactor;
        Ok(())
    }

    fn file_names(&self) -> Result<FileNames> {
        let Some(key) = self.config.get("filename") else { return Ok(FileNames::default()) };
        let stem = file_name(key.text()?).map_err(|rule| key.error(rule))?;
        let with = |extension| stem.as_ref().map(|stem| format!("{stem}.{extension}"));
        Ok(FileNames { input: with("in"), output: with("out") })
    }

    fn checker(&self) -> Result<Checker> {
        let kind = self.config.get("checker_type");
        let protocol = match kind.map_or(Ok("default"), Yaml::text)? {
            "default" => return Ok(Checker::Comparison(Comparison::Lines)),
            "testlib" => Protocol::Testlib,
            "kattis" => Protocol::Kattis,
            other => {
                return Err(kind
                    .unwrap_or(&self.config)
                    .unsupported(&format!("`{other}` checkers")));
            }
        };
        let key = self.config.required("checker")?;
        let tokens = |tolerance| Ok(Checker::Comparison(Comparison::Tokens { tolerance }));
        // A name without an extension is one of testlib's own checkers, which Hydro has.
        match key.get("file").unwrap_or(key).text()? {
            "wcmp" | "ncmp" | "hcmp" => tokens(None),
            "rcmp4" => tokens(Some(1e-4)),
            "rcmp6" => tokens(Some(1e-6)),
            "rcmp9" => tokens(Some(1e-9)),
            "lcmp" => Ok(Checker::Comparison(Comparison::Cms)),
            name if !name.contains('.') => {
                let error = key.unsupported(&format!("the name of testlib's `{name}`"));
                Err(error.with_help("copy its source beside the tests, and name that file"))
            }
            _ => Ok(Checker::Program(Helper::new(protocol, self.program("checker")?).into())),
        }
    }
}
