//! `problem.yaml`, and the files in which DOMjudge keeps a time limit.

use std::time::Duration;

use crate::error::Result;
use crate::model::{LimitOrigin, Limits, Objective, Timing};
use crate::open::package::tree::Tree;
use crate::open::yaml::Yaml;

pub const FILE: &str = "problem.yaml";
const LIMIT_KEYS: &str = "time_limit time_multiplier time_multipliers time_safety_margin \
    time_resolution memory output code compilation_time compilation_memory validation_time \
    validation_memory validation_output validation_passes generator_time \
    visualizer_time";
pub const KEYS: &str = "problem_format_version type name uuid version author credits source source_url \
    license rights_owner embargo_until limits keywords languages allow_file_writing constants validation \
    validator_flags grading scoring libraries";

pub struct Metadata {
    pub yaml: Yaml,
    pub version: String,
    pub is_legacy: bool,
    pub kind: Kind,
    pub objective: Objective,
    pub limits: Limits,
    pub timing: Timing,
    pub validation_time: Duration,
    pub passes: u32,
    /// In bytes, for a solution's sources.
    pub code_limit: Option<u64>,
    /// For the output validator, before those of a group.
    pub validator_flags: Vec<String>,
}

#[derive(Default)]
pub struct Kind {
    pub is_scoring: bool,
    pub is_interactive: bool,
    pub is_multi_pass: bool,
    pub is_output_only: bool,
    /// `None` if that goes by whether there is one.
    pub has_own_validator: Option<bool>,
}

impl Metadata {
    pub fn read(tree: &Tree<'_>) -> Result<Self> {
        let yaml = tree.yaml(FILE)?;
        let version = yaml.read("problem_format_version", |version| match version.text()? {
            known @ ("legacy" | "legacy-icpc" | "2023-07-draft" | "2023-07" | "2025-09"
            | "2025-09-draft" | "draft") => Ok(known),
            other => Err(version.unsupported(&format!("the version {other}"))),
        })?;
        let version = version.unwrap_or("legacy").to_owned();
        let is_legacy = version.starts_with("legacy");
        let empty = Yaml::parse(FILE.as_ref(), "")?;
        let limits = yaml.get("limits").unwrap_or(&empty);
        limits.ensure_keys(LIMIT_KEYS)?;
        let time = time_limit(tree, limits)?;
        let objective =
            ["grading", "scoring"].iter().find_map(|key| yaml.get(key)?.get("objective"));
        Ok(Self {
            kind: Kind::read(&yaml, is_legacy)?,
            objective: objective.map_or(Ok(Objective::Maximize), |word| match word.text()? {
                "max" => Ok(Objective::Maximize),
                "min" => Ok(Objective::Minimize),
                _ => Err(word.error("it must be max or min")),
            })?,
            limits: Limits {
                time: time.unwrap_or(Limits::DEFAULT.time),
                memory: limits.read("memory", Yaml::mebibytes)?.unwrap_or(2048 << 20),
                output: limits.read("output", Yaml::mebibytes)?.unwrap_or(8 << 20),
            },
            timing: Timing {
                origin: time.map_or(LimitOrigin::Inferred, |_| LimitOrigin::Stated),
                ..timing(limits, is_legacy)?
            },
            validation_time: limits
                .read("validation_time", Yaml::seconds)?
                .unwrap_or(Duration::from_secs(60)),
            passes: limits.read("validation_passes", Yaml::count)?.unwrap_or(2) as u32,
            validator_flags: yaml.read("validator_flags", Yaml::words)?.unwrap_or_default(),
            code_limit: limits.read("code", Yaml::positive)?.map(|kib| (kib * 1024.0) as u64),
            is_legacy,
            version,
            yaml,
        })
    }
}

impl Kind {
    fn read(yaml: &Yaml, is_legacy: bool) -> Result<Self> {
        let mut kind = Self { has_own_validator: is_legacy.then_some(false), ..Self::default() };
        for entry in ["type", "validation"].iter().filter_map(|key| yaml.get(key)) {
            // Some drafts have `validation: {interactive: true}`.
            let words = match entry.is_map() {
                true => {
                    let on =
                        entry.entries()?.iter().filter(|switch| switch.flag().unwrap_or(false));
                    on.map(|switch| switch.key().to_owned()).collect()
                }
                false => entry.words()?,
            };
            let has = |word: &str| words.iter().any(|other| other == word);
            if (has("pass-fail") && has("scoring")) || (has("default") && words.len() > 1) {
                return Err(entry.error("these contradict each other"));
            }
            for word in &words {
                match word.as_str() {
                    "pass-fail" | "score" => {}
                    "scoring" => kind.is_scoring = true,
                    "interactive" => kind.is_interactive = true,
                    "multi-pass" | "multipass" => kind.is_multi_pass = true,
                    "submit-answer" => kind.is_output_only = true,
                    "default" | "custom" => kind.has_own_validator = Some(word == "custom"),
                    other => return Err(entry.unsupported(&format!("`{other}` problems"))),
                }
            }
        }
        if kind.is_interactive || kind.is_multi_pass {
            kind.has_own_validator = Some(true);
        }
        Ok(kind)
    }
}

fn timing(limits: &Yaml, is_legacy: bool) -> Result<Timing> {
    let factor = |old: &str, new: &str| {
        let nested = limits.get("time_multipliers").and_then(|factors| factors.get(new));
        nested.or(limits.get(old)).map(Yaml::positive).transpose()
    };
    let (above_accepted, below_slow) = if is_legacy { (5.0, 2.0) } else { (2.0, 1.5) };
    let resolution = limits.read("time_resolution", Yaml::seconds)?;
    Ok(Timing {
        above_accepted: factor("time_multiplier", "ac_to_time_limit")?.unwrap_or(above_accepted),
        below_slow: factor("time_safety_margin", "time_limit_to_tle")?.unwrap_or(below_slow),
        resolution: resolution.unwrap_or(Timing::DEFAULT.resolution),
        is_strict: !is_legacy,
        ..Timing::DEFAULT
    })
}

fn time_limit(tree: &Tree<'_>, limits: &Yaml) -> Result<Option<Duration>> {
    const INI: &str = "domjudge-problem.ini";
    let seconds = |file: &str, text: &str| {
        let number =
            text.trim().trim_matches(['\'', '"']).parse().ok().filter(|n| (1e-6..1e6).contains(n));
        let rule = "the time limit must be a number of seconds";
        number.map(Duration::from_secs_f64).ok_or_else(|| tree.error(file, rule))
    };
    let ini = tree.text(INI)?.unwrap_or_default();
    let mut settings = ini.lines().filter_map(|line| line.split_once('='));
    let setting = settings.find(|(key, _)| key.trim() == "timelimit");
    let in_ini = setting.map(|(_, value)| seconds(INI, value)).transpose()?;
    let in_file = tree.text(".timelimit")?.map(|text| seconds(".timelimit", &text)).transpose()?;
    Ok(limits.read("time_limit", Yaml::seconds)?.or(in_file).or(in_ini))
}
