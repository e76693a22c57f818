//! The cases below `data/`, each with the settings that it inherits.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::metadata::{FILE, Metadata};
use super::scoring::{self, Folder};
use crate::check::kattis_arguments;
use crate::error::Result;
use crate::fs;
use crate::model::{CaseExtra, Score, Validator, Verdict, Worth};
use crate::open::package::contents::{Package, PackageCase};
use crate::open::package::tree::Tree;
use crate::open::yaml::Yaml;

const DEEPEST: usize = 32;
const GROUP_KEYS: &str = "on_reject grading grader_flags accept_score reject_score range scoring \
    input_validator_flags output_validator_flags max_score score_aggregation require_pass args \
    input_validator_args output_validator_args static_validator_args static_validation_score \
    input_visualizer_args output_visualizer_args full_feedback hint description";

struct Reader<'a> {
    tree: &'a Tree<'a>,
    metadata: &'a Metadata,

    package: &'a Package,
    /// Each before those in it.
    folders: Vec<Folder>,
    cases: Vec<PackageCase>,
}

pub fn read(tree: &Tree<'_>, metadata: &Metadata, package: &mut Package) -> Result<()> {
    let read_below = |names: &[&str]| {
        let mut reader = Reader { tree, metadata, package, folders: Vec::new(), cases: Vec::new() };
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
        let has_validator = package.problem.judges().next().is_some();
        scoring::apply(tree, metadata, has_validator, &folders, &mut cases)?;
    }

    let mut self_tests = Vec::new();
    for case in read_below(&["invalid_input", "invalid_inputs"])?.1 {
        self_tests.push((case, Verdict::Invalid));
    }
    for (names, verdict) in [
        (["invalid_output", "invalid_outputs"], Verdict::WrongAnswer),
        (["valid_output", "valid_outputs"], Verdict::Accepted),
    ] {
        for mut case in read_below(&names)?.1 {
            let name = Path::new("data").join(&case.path).with_extension("out");
            let output = tree.existing(&name)?.ok_or_else(|| tree.error(&name, "it is missing"))?;
            case.extra.worth =
                Some(Worth::Open { objective: metadata.objective, default: Some(Score::ZERO) });
            case.extra.ready_output = Some(output);
            self_tests.push((case, verdict));
        }
    }
    let mut warnings = Vec::new();
    if cases.iter().all(|case| !case.path.starts_with("secret")) {
        warnings.push("data/secret has no cases".to_owned());
    }
    for folder in folders.iter().filter(|folder| !folder.name.is_empty()) {
        let entries = tree.entries(Path::new("data").join(&folder.name))?;
        let lacks_input = |file: &Path| !tree.root.join(file).with_extension("in").exists();
        let is_lost = |file: &&PathBuf| fs::has_extension(file, "ans") && lacks_input(file);
        let lost = entries.iter().filter(is_lost);
        warnings.extend(lost.map(|file| format!("{} has no .in file", fs::with_slashes(file))));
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
        let file = if has_group_file { "test_group.yaml" } else { "testdata.yaml" };
        let own = self.settings_in(&folder.join(file))?;
        let name = fs::with_slashes(folder.strip_prefix("data").unwrap_or(folder));
        let settings = [&[own], above].concat();
        self.folders.push(Folder { name, settings, has_group_file, cases: Vec::new() });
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
            let rule = "its folders are nested too deep, or a link leads in a circle";
            return Err(self.tree.error(folder, rule));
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
                let here = fs::resolve(&self.tree.root.join(folder));
                if here.starts_with(fs::resolve(&self.tree.path(&entry)?)) {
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
        let files = || [&own].into_iter().chain(inherited);
        let setting =
            |keys: &[&str]| files().find_map(|file| keys.iter().find_map(|key| file.get(key)));
        let files = Some(input.with_extension("files")).filter(|files| self.tree.is_folder(files));
        let for_validators = setting(&["input_validator_args", "input_validator_flags"]);
        let mut extra = CaseExtra {
            arguments: setting(&["args"]).map(Yaml::words).transpose()?.unwrap_or_default(),
            files: files.map(|files| self.tree.whole(&files)).transpose()?,
            validators: Some(self.validator_arguments(for_validators)?),
            is_secret: input.starts_with("data/secret"),
            ..CaseExtra::default()
        };
        let for_checker = setting(&["output_validator_args", "output_validator_flags"]);
        self.add_checker_options(&mut extra, for_checker)?;
        let path: PathBuf = input.components().skip(1).collect();
        let answer = self.tree.existing(input.with_extension("ans"))?;
        Ok(PackageCase::new(path, self.tree.path(input)?, answer, extra))
    }

    fn add_checker_options(&self, extra: &mut CaseExtra, setting: Option<&Yaml>) -> Result<()> {
        let of_group = setting.map(Yaml::words).transpose()?.unwrap_or_default();
        let arguments = [self.metadata.validator_flags.clone(), of_group].concat();
        if self.package.problem.judges().next().is_some() {
            extra.checker_arguments = arguments;
            return Ok(());
        }
        extra.token_rules = Some(kattis_arguments::parse(&arguments).map_err(|rule| {
            let place = setting.or(self.metadata.yaml.get("validator_flags"));
            place.map_or_else(|| self.tree.error(FILE, &rule), |key| key.error(&rule))
        })?);
        Ok(())
    }

    /// The arguments are for all validators, or are given by each one's name.
    fn validator_arguments(&self, setting: Option<&Yaml>) -> Result<BTreeMap<String, Vec<String>>> {
        let arguments_of = |Validator { name, .. }: &Validator| {
            let words = setting.and_then(|setting| match setting.is_map() {
                true if setting.get("name").is_some_and(|n| n.text().is_ok_and(|n| n == name)) => {
                    setting.get("flags")
                }
                true => setting.get(name),
                false => Some(setting),
            });
            Ok((name.clone(), words.map(Yaml::words).transpose()?.unwrap_or_default()))
        };
        self.package.problem.validators.iter().map(arguments_of).collect()
    }
}
