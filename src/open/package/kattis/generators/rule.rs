//! One case of `generators.yaml`: generated, copied, or written there.

use std::path::{Path, PathBuf};

use regex_lite::Regex;
use sha2::{Digest, Sha512};

use super::names::Count;
use super::settings::Settings;
use crate::config::values::split_words;
use crate::error::Result;
use crate::fs;
use crate::model::{Delivery, Generator, GeneratorCall, Program};
use crate::open::cases::Input;
use crate::open::package::harness::Harness;
use crate::open::package::kattis::programs::{program_at, use_newest_cpp};
use crate::open::package::tree::Tree;
use crate::open::stage::Stage;
use crate::open::yaml::Yaml;

const FOLDER: &str = "generators";

#[derive(Clone)]
pub struct PlannedCase {
    /// Its name, without a number.
    pub key: String,
    /// `None` if it is only named there, and so must be stored.
    pub input: Option<Input>,
    pub answer: Option<PathBuf>,
    /// For a test of the output validator.
    pub output: Option<PathBuf>,
    pub settings: Option<Settings>,
    /// The solution that makes the answer, from the package's root.
    pub solution: Option<String>,
    /// The input that it repeats, if it is there through `include`.
    pub original: Option<PathBuf>,
    /// Its own path, if it has taken that of a stored case.
    pub renamed_from: Option<PathBuf>,
}

/// The keys that hold for all that is below the place where they stand.
#[derive(Clone, Default)]
pub struct Inherited {
    solution: Option<String>,
    salt: String,
    tries: usize,
}

impl Inherited {
    pub fn under(&self, yaml: &Yaml) -> Result<Self> {
        let solution =
            yaml.read("solution", Yaml::text)?.map(|path| path.trim().trim_start_matches('/'));
        Ok(Self {
            solution: solution.map(str::to_owned).or(self.solution.clone()),
            salt: yaml.read("random_salt", Yaml::text)?.unwrap_or(&self.salt).to_owned(),
            tries: yaml.read("retries", Yaml::count)?.unwrap_or(self.tries),
        })
    }
}

/// `None` for a sample that is only shown in the statement. `top` is the whole file.
pub fn read(
    tree: &Tree<'_>,
    harness: &Harness,
    top: &Yaml,
    case: &Yaml,
    count: &Count,
    above: &Inherited,
) -> Result<Option<PlannedCase>> {
    let inherited = above.under(case)?;
    let (mut command, mut copy) = (case.get("generate").or(case.get("input")), case.get("copy"));
    if !case.is_map() && !case.is_nothing() {
        *if case.text()?.ends_with(".in") { &mut copy } else { &mut command } = Some(case);
    }
    let copied = |extension: &str| {
        let Some(key) = copy else { return Ok(None) };
        let stem = key.text()?.trim_end_matches(".in");
        let file = tree.existing(format!("{FOLDER}/{stem}.{extension}"));
        file.map_err(|error| key.error(error.to_string()))
    };
    // What is written in the file beats what is copied, and that beats what is generated.
    let file = |extension: &str| match case.get(extension) {
        Some(text) => written(tree, extension, text.text()?).map(Some),
        None => copied(extension),
    };
    let input = match (file("in")?, command, copy) {
        (Some(file), ..) => Some(Input::File(file)),
        (None, Some(key), _) => {
            Some(Input::Made(generator(tree, harness, top, key, count, &inherited)?))
        }
        _ if case.get("in.download").is_some() || copied("in.download")?.is_some() => {
            return Ok(None);
        }
        (None, None, Some(key)) => {
            let lack =
                format!("there is no file {FOLDER}/{}.in", key.text()?.trim_end_matches(".in"));
            Some(Input::Made(Generator::Missing(key.error(lack).to_string())))
        }
        (None, None, None) => None,
    };
    let settings = match (case.get("yaml"), copied("yaml")?) {
        (Some(inline), _) => Some(Settings::inline(inline)),
        (None, Some(path)) => {
            let file = path.strip_prefix(tree.root).unwrap_or(&path).to_owned();
            tree.text(&file)?.map(|text| Settings { text, origin: (file, 1) })
        }
        (None, None) => None,
    };
    let (key, answer, output) = (case.key().to_owned(), file("ans")?, file("out")?);
    let solution = inherited.solution;
    Ok(Some(PlannedCase {
        key,
        input,
        answer,
        output,
        settings,
        solution,
        original: None,
        renamed_from: None,
    }))
}

/// A file in the cache with this text, which gets a last line end.
fn written(tree: &Tree<'_>, extension: &str, text: &str) -> Result<PathBuf> {
    let end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    Stage::file(&format!("inline.{extension}"), [text, end].concat().into(), tree.context.cache)
}

fn generator(
    tree: &Tree<'_>,
    harness: &Harness,
    top: &Yaml,
    key: &Yaml,
    count: &Count,
    inherited: &Inherited,
) -> Result<Generator> {
    let mut command =
        String::from_utf8_lossy(&harness.substituted(key.text()?.as_bytes())).into_owned();
    if !count.suffix.is_empty() {
        command = command.replace("{count}", &count.value.to_string());
    }
    let seed = seed_of(&inherited.salt, count.value, &command);
    let placeholder =
        Regex::new(r"\{seed(:\d+)?\}").map_err(|error| key.error(error.to_string()))?;
    let seeds = placeholder.is_match(&command).then(|| seed..seed + inherited.tries.max(1) as u64);
    let command =
        placeholder.replace_all(&command, GeneratorCall::SEED).replace("{name}", "testcase");
    let mut words = split_words(&command).map_err(|rule| key.error(rule))?.into_iter();
    let name = words.next().ok_or_else(|| key.error("it must name a generator"))?;
    let Some(program) = program(tree, top, &name).map_err(|error| key.error(error.to_string()))?
    else {
        let lack = key.error(format!("there is no generator {FOLDER}/{name}"));
        return Ok(Generator::Missing(lack.to_string()));
    };
    let call = GeneratorCall::new(harness.with_constants(program, tree.context)?, words.collect());
    let delivery = Delivery::PrintedOrWritten { input: "testcase.in", answer: "testcase.ans" };
    Ok(GeneratorCall { seeds, delivery, ..call }.into())
}

/// BAPCtools' seed: the last 31 bits of a SHA-512.
fn seed_of(salt: &str, count: i64, command: &str) -> u64 {
    let repeat = if count == 1 { String::new() } else { format!(":{}", count - 1) };
    let hash = Sha512::digest([salt, &repeat, command.trim()].concat());
    hash.iter().fold(0, |number, &byte| (number << 8 | u64::from(byte)) % (1 << 31))
}

/// The generator called `name`. Under `generators` it may be a list of files, the first of which starts it.
fn program(tree: &Tree<'_>, top: &Yaml, name: &str) -> Result<Option<Program>> {
    let listed =
        top.get("generators").and_then(|all| all.get(name)).map(Yaml::words).transpose()?;
    let names = listed.filter(|names| !names.is_empty()).unwrap_or(vec![name.to_owned()]);
    let paths = Vec::from_iter(names.iter().map(|name| Path::new(FOLDER).join(name)));
    for path in &paths {
        if tree.existing(path)?.is_none() {
            return Ok(None);
        }
    }
    let mut program = program_at(tree, &paths[0])?;
    if tree.context.languages.of_file(&paths[0]).is_none() && !tree.is_folder(&paths[0]) {
        program = tree.script(&paths[0])?;
    }
    use_newest_cpp(tree, &paths[0], &mut program);
    // With BAPCtools' `validation.h`, a validator that is started from there makes an input.
    program.build.binary_folder = Some(FOLDER);
    if paths.len() > 1 {
        let mut stage = Stage::default();
        for path in &paths {
            stage.add(path.file_name().unwrap_or_default(), &tree.path(path)?)?;
        }
        let language = tree.context.languages.of_file(&paths[0]).map(str::to_owned);
        program.build.language = program.build.language.or(language);
        program.build.entry = Some(fs::name_of(&paths[0]).into_owned());
        program.build.brings_files = true;
        (program.name, program.folder) = (".".to_owned(), Some(stage.folder(tree.context.cache)?));
    }
    Ok(Some(program))
}
