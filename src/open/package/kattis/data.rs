//! The cases below `data/`, each with the settings that it inherits.

use std::path::{Path, PathBuf};

use super::files::DataFiles;
use super::metadata::{FILE, Metadata};
use super::programs::{custom_grader, is_allowed_name};
use super::scoring::{self, Folder};
use crate::build::files_in;
use crate::check::kattis_arguments::{self, Repeat};
use crate::error::Result;
use crate::fs;
use crate::model::{CaseExtra, Score, Subject, Validator, Verdict, Worth};
use crate::open::package::contents::{Package, PackageCase};
use crate::open::package::tree::Tree;
use crate::open::yaml::Yaml;

const DEEPEST: usize = 32;
const GROUP_KEYS: &str = "on_reject grading grader_flags accept_score reject_score range scoring \
    input_validator_flags output_validator_flags max_score score_aggregation require_pass args \
    input_validator_args output_validator_args static_validator_args static_validation_score \
    input_visualizer_args output_visualizer_args answer_validator_args answer_validator_flags \
    full_feedback hint description";

struct Reader<'a> {
    tree: &'a Tree<'a>,
    files: &'a DataFiles<'a>,
    metadata: &'a Metadata,
    package: &'a Package,
    /// Each before those in it.
    folders: Vec<Folder>,
    cases: Vec<PackageCase>,
}

pub fn read(
    tree: &Tree<'_>,
    files: &DataFiles<'_>,
    metadata: &Metadata,
    package: &mut Package,
) -> Result<()> {
    let read_below = |names: &[&str]| {
        let mut reader =
            Reader { tree, files, metadata, package, folders: Vec::new(), cases: Vec::new() };
        // The legacy format also takes the settings of scoring from `problem.yaml`.
        let outermost =
            metadata.yaml.get("grading").filter(|keys| metadata.is_legacy && keys.is_map());
        reader.enter(Path::new("data"), Vec::from_iter(outermost.cloned()).as_slice())?;
        let top = reader.folders[0].settings.clone();
        for name in names {
            reader.walk(&Path::new("data").join(name), &top)?;
        }
        Ok::<_, crate::error::Error>((reader.folders, reader.cases))
    };
    let (folders, mut cases) = read_below(&["sample", "secret"])?;
    let (mut warnings, mut doubts) = (Vec::new(), Vec::new());
    if metadata.kind.is_scoring {
        let has_validator = package.problem.judges().next().is_some();
        doubts.extend(scoring::apply(tree, metadata, has_validator, &folders, &mut cases)?);
    }
    let mut grader = None;
    for key in folders.iter().filter_map(|folder| folder.custom_grading().transpose()).take(1) {
        match metadata.kind.is_scoring {
            true => grader = Some(custom_grader(tree, key?)?),
            false => {
                doubts.push("the problem has no scores, so its custom grader is not run".to_owned())
            }
        }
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
            let input = Path::new("data").join(&case.path);
            let lack = || tree.error(input.with_extension("out"), "it is missing");
            let output = files.output(&input)?.ok_or_else(lack)?;
            case.extra.worth =
                Some(Worth::Open { objective: metadata.objective, default: Some(Score::ZERO) });
            case.extra.ready_output = Some(output);
            self_tests.push((case, verdict));
        }
    }
    // A sample's `.out` is what the statement shows, so it must be right.
    let has_outputs =
        !(metadata.is_legacy || metadata.kind.is_interactive || metadata.kind.is_multi_pass);
    for case in cases.iter().filter(|case| has_outputs && case.path.starts_with("sample")) {
        let path = case.path.with_extension("out");
        if let Some(output) = files.output(&Path::new("data").join(&case.path))? {
            let extra =
                CaseExtra { ready_output: Some(output), grouping: None, ..case.extra.clone() };
            self_tests.push((PackageCase { path, extra, ..case.clone() }, Verdict::Accepted));
        }
    }
    if cases.iter().all(|case| !case.path.starts_with("secret")) {
        package.may_lack_tests = true;
        doubts.push("data/secret has no cases".to_owned());
    }
    if files.planned.cases.is_empty() && is_yet_to_be_generated(tree, &folders)? {
        package.may_lack_tests = true;
        doubts.push("a script that caserun does not run seems to make more tests".to_owned());
    }
    for folder in folders.iter().filter(|folder| !folder.name.is_empty()) {
        let entries = tree.entries(Path::new("data").join(&folder.name))?;
        let lacks_input = |file: &Path| {
            let input = file.with_extension("in");
            !tree.root.join(&input).exists() && !files.planned.cases.contains_key(&input)
        };
        let is_lost = |file: &&PathBuf| fs::has_extension(file, "ans") && lacks_input(file);
        let strays = entries.iter().filter(|file| is_stray_input(tree, file));
        warnings.extend(strays.map(|file| {
            format!(
                "{} is left out: it has no answer, and its name is not allowed",
                fs::with_slashes(file)
            )
        }));
        let lost = entries.iter().filter(is_lost);
        warnings.extend(lost.map(|file| format!("{} has no .in file", fs::with_slashes(file))));
    }
    package.warnings.extend(warnings);
    let name = &package.name;
    package.doubts.extend(doubts.iter().map(|doubt| format!("{name}: {doubt}")));
    package.problem.grader = grader;
    package.cases = cases;
    package.self_tests = self_tests;
    Ok(())
}

/// Whether `secret` or a group in it has no cases, though the package has a generator of its own kind.
fn is_yet_to_be_generated(tree: &Tree<'_>, folders: &[Folder]) -> Result<bool> {
    let secret = Vec::from_iter(folders.iter().filter(|folder| folder.name.starts_with("secret")));
    let is_empty = |folder: &&Folder| scoring::cases_below(folders, folder).is_empty();
    if !secret.is_empty() && !secret.iter().any(is_empty) {
        return Ok(false);
    }
    let is_generator = |entry: &PathBuf| {
        let is_code = |file: &Path| tree.context.languages.is_code(file);
        let has_code =
            || is_code(entry) || files_in(&tree.root.join(entry)).iter().any(|file| is_code(file));
        (entry.starts_with("data") && is_code(entry))
            || (fs::name_of(entry).contains("gen") && has_code())
    };
    let entries = [tree.entries("")?, tree.entries("data")?, tree.entries("data/secret")?];
    Ok(entries.iter().flatten().any(is_generator))
}

/// A copy such as `1 copy.in`.
fn is_stray_input(tree: &Tree<'_>, file: &Path) -> bool {
    fs::has_extension(file, "in")
        && !is_allowed_name(file)
        && tree.root.join(file).exists()
        && !tree.root.join(file).with_extension("ans").exists()
}

impl Reader<'_> {
    /// Notes a folder, and gives its position.
    fn enter(&mut self, folder: &Path, above: &[Yaml]) -> Result<usize> {
        let names @ [new, old] = ["test_group.yaml", "testdata.yaml"];
        let file = self.files.settings_name(folder, names).unwrap_or(old);
        let has_group_file = file == new;
        let own = self.settings_in(&folder.join(file))?;
        let name = fs::with_slashes(folder.strip_prefix("data").unwrap_or(folder));
        let settings = [&[own], above].concat();
        self.folders.push(Folder { name, settings, has_group_file, cases: Vec::new() });
        Ok(self.folders.len() - 1)
    }

    fn settings_in(&self, file: &Path) -> Result<Yaml> {
        let settings = self.files.settings(file, &self.package.harness)?;
        settings.ensure_keys(GROUP_KEYS)?;
        Ok(settings)
    }

    fn walk(&mut self, folder: &Path, above: &[Yaml]) -> Result<()> {
        if above.len() > DEEPEST {
            let rule = "its folders are nested too deep, or a link leads in a circle";
            return Err(self.tree.error(folder, rule));
        }
        if !self.files.is_folder(folder) {
            return Ok(());
        }
        let position = self.enter(folder, above)?;
        let settings = self.folders[position].settings.clone();
        for entry in self.files.entries(folder)? {
            let extension = entry.extension().unwrap_or_default();
            if self.files.is_folder(&entry) && extension != "files" {
                // A link to a folder above it would be walked for ever.
                let here = fs::resolve(&self.tree.root.join(folder));
                if here.starts_with(fs::resolve(&self.tree.path(&entry)?)) {
                    return Err(self.tree.error(&entry, "this link leads in a circle"));
                }
                self.walk(&entry, &settings)?;
            } else if extension == "in" && !is_stray_input(self.tree, &entry) {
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
        let arguments = setting(&["args"]).map(Yaml::words).transpose()?.unwrap_or_default();
        let for_inputs = setting(&["input_validator_args", "input_validator_flags"]);
        let for_answers = setting(&["answer_validator_args", "answer_validator_flags"]);
        let named =
            self.package.problem.validators.iter().map(|validator| match validator.subject {
                Subject::Input | Subject::InputFile => Ok((
                    validator.name.clone(),
                    [validator_arguments(validator, for_inputs)?, arguments.clone()].concat(),
                )),
                Subject::Answer => {
                    Ok((validator.name.clone(), validator_arguments(validator, for_answers)?))
                }
            });
        let mut extra = CaseExtra {
            validators: Some(named.collect::<Result<_>>()?),
            arguments,
            files: files.map(|files| self.tree.whole(&files)).transpose()?,
            is_secret: input.starts_with("data/secret"),
            ..CaseExtra::default()
        };
        let for_checker = setting(&["output_validator_args", "output_validator_flags"]);
        self.add_checker_options(&mut extra, for_checker)?;
        let group = input.iter().nth(2).filter(|_| extra.is_secret && input.iter().count() > 3);
        let group = group.unwrap_or_default().to_string_lossy().into_owned();
        Ok(PackageCase { group, extra, ..self.files.case(input)? })
    }

    fn add_checker_options(&self, extra: &mut CaseExtra, setting: Option<&Yaml>) -> Result<()> {
        let of_group = setting.map(Yaml::words).transpose()?.unwrap_or_default();
        let arguments = [self.metadata.validator_flags.clone(), of_group].concat();
        if self.package.problem.judges().next().is_some() {
            extra.checker_arguments = arguments;
            return Ok(());
        }
        let repeat = if self.metadata.is_legacy { Repeat::Replaces } else { Repeat::IsRefused };
        extra.token_rules =
            Some(kattis_arguments::parse_where(repeat, &arguments).map_err(|rule| {
                let place = setting.or(self.metadata.yaml.get("validator_flags"));
                place.map_or_else(|| self.tree.error(FILE, &rule), |key| key.error(&rule))
            })?);
        Ok(())
    }
}

/// The arguments are for all validators, or are given by each one's name, with or without its extension.
fn validator_arguments(validator: &Validator, setting: Option<&Yaml>) -> Result<Vec<String>> {
    let file = Path::new(&validator.program.name);
    let names =
        [fs::stem_of(validator.name.as_ref()), validator.name.as_str().into(), fs::name_of(file)];
    let is_own = |name: &Yaml| name.text().is_ok_and(|name| names.iter().any(|own| own == name));
    let words = setting.and_then(|setting| match setting.is_map() {
        true if setting.get("name").is_some_and(is_own) => setting.get("flags"),
        true => names.iter().find_map(|name| setting.get(name)),
        false => Some(setting),
    });
    Ok(words.map(Yaml::words).transpose()?.unwrap_or_default())
}
