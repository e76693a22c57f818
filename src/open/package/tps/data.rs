//! `gen/data`, which lists the tests, and `subtasks.json`, which scores and validates them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::programs::tool;
use crate::config::values::split_words;
use crate::error::{Result, error};
use crate::fs;
use crate::model::{Fold, Generator, GeneratorCall, Group, Validator};
use crate::open::cases::Input;
use crate::open::package::contents::{NotRun, Package, PackageCase};
use crate::open::package::subtasks::{self, Subtask};
use crate::open::package::tree::Tree;
use crate::open::yaml::Yaml;
use crate::text::sort;

const FILE: &str = "gen/data";
const SUBTASKS: &str = "subtasks.json";
/// These two go around every input.
const FRAME: [&str; 2] = ["gen/input.header", "gen/input.footer"];

/// A subtask, or some tests that subtasks can include.
struct Testset {
    name: String,
    /// What the names of its tests start with.
    prefix: String,
    is_subtask: bool,
    own_count: usize,
    cases: BTreeSet<usize>,
}

/// Gives the package its cases and its validators.
pub fn read(tree: &Tree<'_>, package: &mut Package) -> Result<Vec<Subtask>> {
    let text = tree.text(FILE)?.ok_or_else(|| tree.error(FILE, "it is missing"))?;
    let mut testsets = Vec::new();
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        if !line.is_empty() && !line.starts_with('#') {
            let read = read_line(tree, line, number, &mut testsets, package);
            read.map_err(|error| tree.error(format!("{FILE}:{number}"), &error.to_string()))?;
        }
    }
    let json = tree.json(SUBTASKS)?;
    let mut all = Vec::new();
    for stated in json.required("subtasks")?.entries()? {
        let is_it = |testset: &&Testset| testset.is_subtask && testset.name == stated.key();
        let cases =
            testsets.iter().find(is_it).map(|testset| Vec::from_iter(testset.cases.clone()));
        let (name, points) = (stated.key().to_owned(), Some(stated.required("score")?.score()?));
        let position = stated.read("index", Yaml::count)?.unwrap_or(usize::MAX);
        let group = Group { name, position, points, fold: Fold::Min, ..Group::default() };
        all.push(Subtask { group, cases: cases.unwrap_or_default() });
    }
    let is_stated =
        |testset: &&Testset| all.iter().any(|subtask| subtask.group.name == testset.name);
    if let Some(Testset { name, .. }) =
        testsets.iter().find(|set| set.is_subtask && !is_stated(set))
    {
        return Err(tree.error(SUBTASKS, &format!("it lacks the subtask `{name}` of {FILE}")));
    }
    all.retain(|subtask| !subtask.cases.is_empty() || subtask.group.points != Some(<_>::default()));
    sort::by_key(&mut all, |subtask| subtask.group.position);
    subtasks::assign(&all, &mut package.cases).map_err(|rule| tree.error(FILE, &rule))?;
    read_validators(tree, &json, &all, package)?;
    Ok(all)
}

fn read_line(
    tree: &Tree<'_>,
    line: &str,
    number: usize,
    testsets: &mut Vec<Testset>,
    package: &mut Package,
) -> Result<()> {
    let words = split_words(line).map_err(|rule| error!("{rule}"))?;
    let (command, arguments) =
        words.split_first().ok_or_else(|| error!("it names no generator"))?;
    if let ("@subtask" | "@testset", [name, ..]) = (command.as_str(), arguments) {
        if name.contains(['/', '\\', ':', '\0']) || testsets.iter().any(|other| other.name == *name)
        {
            return Err(error!("`{name}` is taken, or cannot be in the name of a file"));
        }
        let is_subtask = command == "@subtask";
        let index = testsets.iter().filter(|testset| testset.is_subtask).count();
        let prefix = if is_subtask { index.to_string() } else { name.clone() };
        testsets.push(Testset {
            name: name.clone(),
            prefix,
            is_subtask,
            own_count: 0,
            cases: <_>::default(),
        });
        return Ok(());
    }
    let (current, earlier) = testsets
        .split_last_mut()
        .ok_or_else(|| error!("a @subtask or a @testset must come first"))?;
    if command == "@include" {
        // As in TPS, a testset that includes itself stays as it is.
        for name in arguments.iter().filter(|name| **name != current.name) {
            let included = earlier.iter().find(|testset| testset.name == *name);
            current.cases.extend(
                &included.ok_or_else(|| error!("no testset before this is called `{name}`"))?.cases,
            );
        }
        return Ok(());
    }
    if command.starts_with('@') {
        return Err(error!("`{command}` is no command, or lacks its name"));
    }
    current.own_count += 1;
    current.cases.insert(package.cases.len());
    let name = match package.is_output_only {
        true => format!("{:02}.in", package.cases.len() + 1),
        false => format!("{}-{:02}.in", current.prefix, current.own_count),
    };
    let place = Path::new("tests").join(&name);
    let input = framed(tree, source(tree, command, arguments, number)?)?;
    let case = PackageCase::at(tree.root.join(&place), name, input, None);
    package
        .cases
        .push(case.or_stored(tree.existing(&place)?, tree.existing(place.with_extension("out"))?));
    Ok(())
}

fn source(tree: &Tree<'_>, command: &str, arguments: &[String], line: usize) -> Result<Generator> {
    let missing = |what: String| Generator::Missing(format!("{FILE}:{line}: there is no {what}"));
    let file = match (command, arguments) {
        ("manual", [name]) => format!("gen/manual/{name}"),
        ("copy", [path]) => format!("gen/{path}"),
        _ => {
            let Some(program) = tool(tree, &Path::new("gen").join(command))? else {
                return Ok(missing(format!("generator gen/{command}")));
            };
            let call = GeneratorCall::new(program, arguments.to_vec());
            return Ok(GeneratorCall { resources: resources(tree, arguments)?, ..call }.into());
        }
    };
    let found = tree.existing(&file)?.map(|file| tree.with_unix_line_ends(file)).transpose()?;
    Ok(found.map_or(missing(format!("file {file}")), Generator::File))
}

/// A generator runs in `gen/`. It gets the data that lies directly there, and what its arguments name.
fn resources(tree: &Tree<'_>, arguments: &[String]) -> Result<Vec<(PathBuf, PathBuf)>> {
    let is_data = |file: &PathBuf| {
        file.extension().is_some()
            && !tree.context.languages.is_code(file)
            && !fs::has_extension(file, "h hpp exe log")
    };
    let named = arguments.iter().filter(|word| word.contains(['.', '/']) && !word.contains(".."));
    let named = named.map(|word| Path::new("gen").join(word));
    let mut found = Vec::new();
    for file in tree.entries("gen")?.into_iter().filter(is_data).chain(named) {
        if let (Ok(name), true) = (file.strip_prefix("gen"), tree.root.join(&file).is_file()) {
            found.push((name.to_owned(), tree.path(&file)?));
        }
    }
    Ok(found)
}

fn framed(tree: &Tree<'_>, body: Generator) -> Result<Input> {
    let part = |name| {
        tree.existing(name)?
            .map(|file| tree.with_unix_line_ends(file).map(Generator::File))
            .transpose()
    };
    Ok(match (part(FRAME[0])?, body, part(FRAME[1])?) {
        (_, body @ Generator::Missing(_), _) => Input::Made(body),
        (None, Generator::File(file), None) => Input::File(file),
        (None, body, None) => Input::Made(body),
        (header, body, footer) => {
            Input::Made(Generator::Joined(header.into_iter().chain([body]).chain(footer).collect()))
        }
    })
}

/// Each is a file in `validator/`, and then its arguments.
fn read_validators(
    tree: &Tree<'_>,
    json: &Yaml,
    all: &[Subtask],
    package: &mut Package,
) -> Result<()> {
    let commands = |owner: &Yaml, key| {
        let items = owner.get(key).map_or(&[][..], Yaml::items).iter();
        items.map(|item| item.text().map(str::to_owned)).collect::<Result<Vec<_>>>()
    };
    let mut of_cases = vec![commands(json, "global_validators")?; package.cases.len()];
    for Subtask { group, cases } in all {
        let mut own = commands(json.required("subtasks")?.required(&group.name)?, "validators")?;
        let sensitive = commands(json, "subtask_sensitive_validators")?;
        own.extend(sensitive.iter().map(|command| command.replace("{subtask}", &group.name)));
        cases.iter().for_each(|&case| of_cases[case].extend_from_slice(&own));
    }
    let mut arguments = BTreeMap::new();
    for command in BTreeSet::from_iter(of_cases.iter().flatten()) {
        let mut words =
            split_words(command).map_err(|rule| tree.error(SUBTASKS, &rule))?.into_iter();
        let file = Path::new("validator").join(words.next().unwrap_or_default());
        match tool(tree, &file)? {
            Some(program) => {
                package.problem.validators.push(Validator::new(command, program, &[0]))
            }
            None => package
                .not_run
                .push(NotRun::Validator(format!("{command}: it has no source in validator/"))),
        }
        arguments.insert(command, Vec::from_iter(words));
    }
    for (case, commands) in package.cases.iter_mut().zip(&of_cases) {
        let with_arguments = |command: &String| (command.clone(), arguments[command].clone());
        case.extra.validators = Some(commands.iter().map(with_arguments).collect());
    }
    Ok(())
}
