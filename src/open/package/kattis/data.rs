//! The cases below `data/`, each with the settings that it inherits.

use std::path::{Path, PathBuf};

use super::metadata::{FILE, Metadata};
use super::programs::Helpers;
use super::scoring;
use crate::config::kattis_rules;
use crate::error::Result;
use crate::fs;
use crate::model::{
    CheckerSpec, Comparison, Helper, Protocol, Setup, Task, Validator, Verdict, Worth,
};
use crate::open::package::yaml::Yaml;
use crate::open::package::{Package, PackageCase, SelfTest, Tree};

const DEEPEST: usize = 32;
const GROUP_KEYS: &str = "on_reject grading grader_flags accept_score reject_score range scoring \
    input_validator_flags output_validator_flags max_score score_aggregation require_pass args \
    input_validator_args output_validator_args static_validator_args static_validation_score \
    input_visualizer_args output_visualizer_args full_feedback hint description";

/// `data/` or a folder below it.
pub struct Folder {
    /// From `data/`, so that it is empty for that.
    pub name: String,
    /// Its own file of settings first, and then those of the folders above it.
    pub settings: Vec<Yaml>,
    pub has_group_file: bool,
    /// Positions among the cases that were read with it.
    pub cases: Vec<usize>,
}

impl Folder {
    pub fn own(&self, key: &str) -> Option<&Yaml> {
        self.settings.first()?.get(key)
    }

    pub fn inherited(&self, key: &str) -> Option<&Yaml> {
        self.settings.iter().find_map(|settings| settings.get(key))
    }
}

struct Reader<'a> {
    tree: &'a Tree<'a>,
    metadata: &'a Metadata,
    helpers: &'a Helpers,
    package: &'a Package,
    /// Each before those in it.
    folders: Vec<Folder>,
    cases: Vec<PackageCase>,
}

pub fn read(
    tree: &Tree<'_>,
    metadata: &Metadata,
    helpers: &Helpers,
    package: &mut Package,
) -> Result<()> {
    let read_below = |names: &[&str]| {
        let mut reader =
            Reader { tree, metadata, helpers, package, folders: Vec::new(), cases: Vec::new() };
        reader.enter(Path::new("data"), &[])?;
        let top = reader.folders[0].settings.clone();
        for name in names {
            reader.walk(&Path::new("data").join(name), &top)?;
        }
        Ok::<_, crate::error::Error>((reader.folders, reader.cases))
    };
    let (folders, mut cases) = read_below(&["sample", "secret"])?;
    if let Some(case) =
        cases.iter().find(|case| case.answer.is_none() && !metadata.kind.is_interactive)
    {
        return Err(tree.error(Path::new("data").join(&case.path), "it has no .ans file"));
    }
    if metadata.kind.is_scoring {
        scoring::apply(tree, metadata, &folders, &mut cases)?;
    }

    let mut self_tests = Vec::new();
    for case in read_below(&["invalid_input", "invalid_inputs"])?.1 {
        self_tests.push(SelfTest { case, output: None, verdict: Verdict::Invalid });
    }
    for (names, verdict) in [
        (["invalid_output", "invalid_outputs"], Verdict::WrongAnswer),
        (["valid_output", "valid_outputs"], Verdict::Accepted),
    ] {
        for mut case in read_below(&names)?.1 {
            let name = Path::new("data").join(&case.path).with_extension("out");
            let output = tree.existing(&name)?.ok_or_else(|| tree.error(&name, "it is missing"))?;
            case.task.worth =
                Worth::Open { objective: metadata.objective, default: Some(<_>::default()) };
            self_tests.push(SelfTest { case, output: Some(output), verdict });
        }
    }
    let mut warnings = Vec::new();
    if cases.iter().all(|case| !case.path.starts_with("secret")) {
        warnings.push("data/secret has no cases".to_owned());
    }
    for folder in folders.iter().filter(|folder| !folder.name.is_empty()) {
        let entries = tree.entries(Path::new("data").join(&folder.name))?;
        let is_lost = |file: &&PathBuf| {
            file.extension().is_some_and(|own| own == "ans")
                && !tree.root.join(file).with_extension("in").exists()
        };
        warnings.extend(
            entries
                .iter()
                .filter(is_lost)
                .map(|file| format!("{} has no .in file", fs::with_slashes(file))),
        );
    }
    package.warnings.extend(warnings);
    package.cases = cases;
    package.self_tests = self_tests;
    Ok(())
}

impl Reader<'_> {
    /// Notes a folder, and gives its position.
    fn enter(&mut self, folder: &Path, above: &[Yaml]) -> Result<usize> {
        let has_group_file = self.tree.existing(folder.join("test_group.yaml"))?.is_some();
        let own = self.settings_in(&folder.join(if has_group_file {
            "test_group.yaml"
        } else {
            "testdata.yaml"
        }))?;
        let name = fs::with_slashes(folder.strip_prefix("data").unwrap_or(folder));
        self.folders.push(Folder {
            name,
            settings: [&[own], above].concat(),
            has_group_file,
            cases: Vec::new(),
        });
        Ok(self.folders.len() - 1)
    }

    fn settings_in(&self, file: &Path) -> Result<Yaml> {
        let text =
            self.package.harness.substituted(self.tree.text(file)?.unwrap_or_default().as_bytes());
        let settings = Yaml::parse(&self.tree.root.join(file), &String::from_utf8_lossy(&text))?;
        settings.ensure_keys(GROUP_KEYS)?;
        Ok(settings)
    }

    fn walk(&mut self, folder: &Path, above: &[Yaml]) -> Result<()> {
        if above.len() > DEEPEST {
            return Err(self
                .tree
                .error(folder, "its folders are nested too deep, or a link leads in a circle"));
        }
        if !self.tree.is_folder(folder) {
            return Ok(());
        }
        let position = self.enter(folder, above)?;
        let settings = self.folders[position].settings.clone();
        for entry in self.tree.entries(folder)? {
            let extension = entry.extension().unwrap_or_default();
            if self.tree.is_folder(&entry) && extension != "files" {
                // A link to a folder above it would be walked for ever.
                if fs::resolve(&self.tree.root.join(folder))
                    .starts_with(fs::resolve(&self.tree.path(&entry)?))
                {
                    return Err(self.tree.error(&entry, "this link leads in a circle"));
                }
                self.walk(&entry, &settings)?;
            } else if extension == "in" {
                self.folders[position].cases.push(self.cases.len());
                self.cases.push(self.case(&entry, &settings)?);
            }
        }
        Ok(())
    }

    fn case(&self, input: &Path, inherited: &[Yaml]) -> Result<PackageCase> {
        let own = self.settings_in(&input.with_extension("yaml"))?;
        let setting = |keys: &[&str]| {
            [&own]
                .into_iter()
                .chain(inherited)
                .find_map(|file| keys.iter().find_map(|key| file.get(key)))
        };
        let files = Some(input.with_extension("files")).filter(|files| self.tree.is_folder(files));
        let Metadata { kind, limits, passes, .. } = self.metadata;
        let (checker, interactor) =
            self.checker(setting(&["output_validator_args", "output_validator_flags"]))?;
        let task = Task {
            limits: *limits,
            setup: Setup {
                arguments: setting(&["args"]).map(Yaml::words).transpose()?.unwrap_or_default(),
                files: files.map(|files| self.tree.whole(&files)).transpose()?,
                ..Setup::default()
            },
            validators: self
                .validators(setting(&["input_validator_args", "input_validator_flags"]))?,
            checker,
            interactor,
            passes: Some(if kind.is_multi_pass { *passes } else { 1 }),
            worth: Worth::PassFail,
            ..self.tree.task()
        };
        let path: PathBuf = input.components().skip(1).collect();
        Ok(PackageCase::new(
            path,
            self.tree.path(input)?,
            self.tree.existing(input.with_extension("ans"))?,
            task,
        ))
    }

    fn checker(&self, setting: Option<&Yaml>) -> Result<(CheckerSpec, Option<Helper>)> {
        let own = setting.map(Yaml::words).transpose()?.unwrap_or_default();
        let arguments = [self.metadata.validator_flags.clone(), own].concat();
        let Some(program) = self.helpers.output_validator.clone() else {
            let rules = kattis_rules(&arguments).map_err(|rule| {
                let place = setting.or(self.metadata.yaml.get("validator_flags"));
                place.map_or_else(|| self.tree.error(FILE, &rule), |key| key.error(&rule))
            })?;
            return Ok((CheckerSpec::Comparison(Comparison::Kattis(rules)), None));
        };
        let time_limit = self.metadata.validation_time;
        let helper = Helper { protocol: Protocol::Kattis, program, arguments, time_limit };
        Ok(match self.metadata.kind.is_interactive {
            true => (CheckerSpec::Interactor, Some(helper)),
            false => (CheckerSpec::Program(helper), None),
        })
    }

    /// The arguments are for all validators, or are given by each one's name.
    fn validators(&self, setting: Option<&Yaml>) -> Result<Vec<Validator>> {
        let validator = |(name, program): &(String, crate::model::Program)| {
            let own = setting.and_then(|setting| match setting.is_map() {
                true if setting.get("name").is_some_and(|n| n.text().is_ok_and(|n| n == name)) => {
                    setting.get("flags")
                }
                true => setting.get(name),
                false => Some(setting),
            });
            let arguments = own.map(Yaml::words).transpose()?.unwrap_or_default();
            Ok(Validator { program: program.clone(), arguments, valid_codes: &[42] })
        };
        self.helpers.input_validators.iter().map(validator).collect()
    }
}
