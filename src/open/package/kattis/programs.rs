//! A package's validators, and what it includes in its programs.

use std::path::{Path, PathBuf};

use super::metadata::{FILE, Metadata};
use crate::build::{Languages, files_in, interpreter_of, is_source_name, main_language};
use crate::check::kattis_arguments;
use crate::error::Result;
use crate::fs::{self, Blob};
use crate::model::{Checker, Comparison, Helper, Kind, Program, Protocol, Subject, Validator};
use crate::open::package::contents::{NotRun, Package};
use crate::open::package::harness::{Harness, Included};
use crate::open::package::tree::Tree;
use crate::open::yaml::Yaml;
use crate::text::show;

/// Gives the problem its input validators, and its checker or interactor.
pub fn read_validators(tree: &Tree<'_>, metadata: &Metadata, package: &mut Package) -> Result<()> {
    if tree.existing("static_validator")?.is_some() {
        return Err(tree.error("static_validator", "caserun does not support static validators"));
    }
    let Package { problem, harness, not_run, warnings, .. } = package;
    let mut entries = Vec::new();
    for (folder, subject) in [
        ("input_validators", Subject::Input),
        ("input_format_validators", Subject::Input),
        ("answer_validators", Subject::Answer),
    ] {
        entries.extend(tree.entries(folder)?.into_iter().map(|entry| (entry, subject)));
    }
    for (entry, subject) in entries {
        let program = validator_at(tree, &entry)?;
        if program.build.language.is_some() || language_of(tree, &entry).is_some() {
            let name = if subject == Subject::Input {
                fs::stem_of(&entry).into_owned()
            } else {
                fs::with_slashes(&entry)
            };
            let program = harness.with_constants(program, tree.context)?;
            problem.validators.push(Validator { subject, ..Validator::new(name, program, &[42]) });
        } else if !fs::has_extension(&entry, "h hpp md txt") {
            let reason = format!("{}: caserun cannot run its language", show::path(&entry));
            not_run.push(NotRun::Validator(reason));
        }
    }
    let Some(program) = output_validator(tree, metadata, warnings)? else {
        let rules = kattis_arguments::parse(&[]).unwrap_or_default();
        problem.checker = Checker::Comparison(Comparison::Kattis(rules));
        return Ok(());
    };
    let helper = Helper::new(Protocol::Kattis, harness.with_constants(program, tree.context)?);
    let helper = Box::new(Helper { time_limit: metadata.validation_time, ..helper });
    if metadata.kind.is_interactive {
        (problem.checker, problem.kind) = (Checker::Interactor, Kind::Interactive(helper));
    } else {
        problem.checker = Checker::Program(helper);
    }
    Ok(())
}

fn output_validator(
    tree: &Tree<'_>,
    metadata: &Metadata,
    warnings: &mut Vec<String>,
) -> Result<Option<Program>> {
    let mut found = tree.entries("output_validators")?;
    found.retain(|entry| tree.is_folder(entry) || language_of(tree, entry).is_some());
    match tree.entries("output_validator")?.as_slice() {
        [] => {}
        [only] if tree.is_folder(only) => found.push(only.clone()),
        _ => found.push("output_validator".into()),
    }
    let statement = ["validation", "type"].iter().find_map(|key| metadata.yaml.get(key));
    let complain = |rule| match statement {
        Some(key) => key.error(rule),
        None => tree.error(FILE, &format!("`validation`: {rule}")),
    };
    match (found.as_slice(), metadata.kind.has_own_validator) {
        ([], Some(true)) => Err(complain("this needs an output validator, and there is none")),
        ([], _) => Ok(None),
        (_, Some(false)) => {
            warnings.push("there is an output validator, but it is not used, since `validation` is not `custom`".to_owned());
            Ok(None)
        }
        ([only], _) => validator_at(tree, only).map(Some),
        _ => {
            Err(tree
                .error("output_validators", "caserun does not support several output validators"))
        }
    }
}

/// The program in `graders/`, which `key` asks for.
pub fn custom_grader(tree: &Tree<'_>, key: &Yaml) -> Result<Program> {
    let mut found = tree.entries("graders")?;
    found.retain(|entry| tree.is_folder(entry) || language_of(tree, entry).is_some());
    match &found[..] {
        [only] => validator_at(tree, only),
        _ => Err(key.error(format!("graders/ must hold one program, and holds {}", found.len()))),
    }
}

/// A validator runs among its own files.
fn validator_at(tree: &Tree<'_>, entry: &Path) -> Result<Program> {
    let mut program = program_at(tree, entry)?;
    program.build.brings_files = tree.is_folder(entry);
    use_newest_cpp(tree, entry, &mut program);
    Ok(program)
}

/// Kattis builds C++ in its newest standard.
pub fn use_newest_cpp(tree: &Tree<'_>, entry: &Path, program: &mut Program) {
    let language = program.build.language.as_deref().or(language_of(tree, entry));
    if language == Some("cpp") && tree.context.languages.is_standard("cpp") {
        program.build.flags.push("-std=gnu++2b".to_owned());
    }
}

/// With the language, where the extension does not tell it all.
pub fn program_at(tree: &Tree<'_>, entry: &Path) -> Result<Program> {
    let mut program = tree.program(entry)?;
    let path = tree.root.join(entry);
    // In this format, `.pl` is the extension of Prolog too.
    let is_prolog = || {
        let text = fs::read_start(Blob::File(&path), 1 << 20).unwrap_or_default();
        language_of(tree, entry) == Some("perl")
            && !text.contains(&b'$')
            && memchr::memmem::find(&text, b":-").is_some()
    };
    if ["build", "run"].iter().any(|script| path.join(script).is_file()) {
        program.build.language = Some(Languages::SCRIPTS.to_owned());
    } else if interpreter_of(&path).is_some_and(|name| name == "python2") {
        program.build.language = Some("python2".to_owned());
    } else if fs::has_extension(entry, "pl") && is_prolog() {
        program.build.language = Some("prolog".to_owned());
    }
    let is_data = |file: &PathBuf| !is_source_name(file) && !fs::has_extension(file, "h hpp md");
    program.build.brings_files = path.is_dir() && files_in(&path).iter().any(is_data);
    Ok(program)
}

pub fn language_of<'a>(tree: &Tree<'a>, entry: &Path) -> Option<&'a str> {
    let path = tree.root.join(entry);
    let files = if path.is_dir() { files_in(&path) } else { vec![path] };
    main_language(&files, tree.context.languages)
}

/// Whether the format allows a file of this name. Letters beyond ASCII are taken too.
pub fn is_allowed_name(entry: &Path) -> bool {
    fs::name_of(entry).chars().all(|c| c.is_alphanumeric() || !c.is_ascii() || "_.-+".contains(c))
}

/// caserun's name for a language of Kattis's.
pub fn language_called(code: &str) -> &str {
    match code {
        "python3" | "python3numpy" => "python",
        "cppgmp" => "cpp",
        "cgmp" => "c",
        "bash" => "shell",
        same => same,
    }
}

pub fn harness(tree: &Tree<'_>, metadata: &Metadata) -> Result<Harness> {
    let mut harness = Harness::default();
    for folder in tree.entries("include")?.iter().filter(|entry| tree.is_folder(entry)) {
        let code = fs::name_of(folder);
        let language = (code != "default").then(|| language_called(&code).to_owned());
        let path = tree.whole(folder)?;
        let included = |name| Included { language: language.clone(), file: path.join(&name), name };
        harness.files.extend(files_in(&path).into_iter().map(included));
    }
    for constant in metadata.yaml.read("constants", |all| all.entries())?.unwrap_or_default() {
        let name = constant.key();
        let mut define = |name: String, value: &str| {
            harness.constants.push((format!("{{{{{name}}}}}"), value.to_owned()))
        };
        let value =
            if constant.is_map() { constant.get("value").unwrap_or(constant) } else { constant };
        define(name.to_owned(), value.text()?);
        define(format!("{name}.value"), value.text()?);
        for variant in constant.entries().unwrap_or_default() {
            define(format!("{name}.{}", variant.key()), variant.text()?);
        }
    }
    Ok(harness)
}
