//! Batch tasks in CMS's Italian layout.

use std::path::{Path, PathBuf};

use super::contents::{Package, PackageCase};
use super::harness::Included;
use super::jury::{self, ANY_VERDICT, Rule};
use super::tree::Tree;
use crate::config::values::file_name;
use crate::error::Result;
use crate::fs;
use crate::model::{
    CaseExtra, Checker, Comparison, FileNames, Fold, Group, Grouping, Helper, Kind, Problem,
    Program, Protocol, Score, Worth,
};
use crate::open::yaml::Yaml;

const FILE: &str = "task.yaml";
const LIST: &str = "gen/GEN";

/// Its points, and how many cases it has.
type Subtask = (Score, usize);

pub fn read(tree: &Tree<'_>) -> Result<Package> {
    let yaml = tree.yaml(FILE)?;
    ensure_batch(tree, &yaml)?;
    let either = |keys: [&str; 2]| keys.iter().find_map(|key| yaml.get(key));
    let mut package = Package::new(tree.root, "CMS");
    let Problem { kind, checker, limits, .. } = &mut package.problem;
    *kind = Kind::Batch(file_names(&yaml)?);
    *checker = read_checker(tree)?;
    limits.time = either(["time_limit", "timeout"]).map_or(Ok(limits.time), Yaml::seconds)?;
    limits.memory =
        either(["memory_limit", "memlimit"]).map_or(Ok(limits.memory), Yaml::mebibytes)?;

    let (count, subtasks) = subtasks(tree, &yaml)?;
    let total = yaml.read("total_value", Yaml::score)?.unwrap_or(Score::HUNDRED);
    let subtask = |(position, &(points, _)): (usize, &Subtask)| Group {
        name: format!("subtask {}", position + 1),
        position,
        points: Some(points),
        fold: Fold::Min,
        ..Group::default()
    };
    let groups: Vec<_> = subtasks.iter().enumerate().map(subtask).collect();
    let mut positions = subtasks
        .iter()
        .enumerate()
        .flat_map(|(position, &(_, size))| std::iter::repeat_n(position, size));

    for number in 0..count {
        let file =
            |name: String| tree.existing(&name)?.ok_or_else(|| tree.error(&name, "it is missing"));
        let name = format!("input{number}.txt");
        let mut extra = CaseExtra::default();
        match positions.next() {
            Some(position) => extra.grouping = Some(Grouping::within(&groups, [position]).into()),
            None => extra.worth = Some(Worth::UpTo(total.divided_by(count))),
        }
        let answer = file(format!("output/output{number}.txt"))?;
        let input = file(format!("input/{name}"))?;
        package.cases.push(PackageCase::new(&name, input, Some(answer), extra));
    }
    read_solutions(tree, either(["name", "nome_breve"]), &mut package)?;
    Ok(package)
}

fn ensure_batch(tree: &Tree<'_>, yaml: &Yaml) -> Result<()> {
    if let Some(key) = yaml.get("output_only")
        && key.flag()?
    {
        return Err(key.unsupported("output-only tasks"));
    }
    if let Some(manager) = named(tree, &["check/manager", "cor/manager"])?.first() {
        return Err(tree.error(manager, "caserun does not support communication tasks"));
    }
    if !tree.is_folder("input") {
        let rule = "it is missing, and caserun does not generate a task's tests";
        return Err(tree.error("input", rule).with_help("make them first, as with task-maker"));
    }
    Ok(())
}

/// The files that have one of these paths, with or without an extension.
fn named(tree: &Tree<'_>, paths: &[&str]) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths.iter().map(Path::new) {
        let entries = tree.entries(fs::folder_of(path))?;
        found.extend(entries.into_iter().filter(|entry| entry.file_stem() == path.file_stem()));
    }
    Ok(found)
}

fn file_names(yaml: &Yaml) -> Result<FileNames> {
    let name =
        |key: &str, default: &str| match yaml.entries()?.iter().find(|entry| entry.key() == key) {
            None => Ok(Some(default.to_owned())),
            Some(_) if yaml.get(key).is_none() => Ok(None),
            Some(entry) => file_name(entry.text()?).map_err(|rule| entry.error(rule)),
        };
    Ok(FileNames { input: name("infile", "input.txt")?, output: name("outfile", "output.txt")? })
}

/// A source comes before a binary, which may be for another system.
fn read_checker(tree: &Tree<'_>) -> Result<Checker> {
    let files = named(tree, &["check/checker", "cor/correttore"])?;
    let source = files.iter().find(|file| tree.context.languages.of_file(file).is_some());
    let program = match (source, files.first()) {
        (Some(source), _) => tree.program(source)?,
        (None, Some(binary)) => Program { build: <_>::default(), ..tree.program(binary)? },
        (None, None) => return Ok(Checker::Comparison(Comparison::Cms)),
    };
    Ok(Checker::Program(Helper::new(Protocol::Cms, program)))
}

/// With the number of cases.
fn subtasks(tree: &Tree<'_>, yaml: &Yaml) -> Result<(usize, Vec<Subtask>)> {
    let listed = tree.text(LIST)?.map(|text| listed_subtasks(tree, &text)).transpose()?;
    let (listed_count, mut subtasks) = listed.unwrap_or_default();
    let count = match (yaml.get("n_input"), listed_count) {
        (Some(key), 1..) if key.count()? != listed_count => {
            return Err(key.error(format!("{LIST} has {listed_count} cases")));
        }
        (Some(key), _) => key.count()?,
        (None, 0) => (0..)
            .take_while(|number| tree.root.join(format!("input/input{number}.txt")).exists())
            .count(),
        (None, _) => listed_count,
    };
    if let Some((kind, parameters)) = yaml.get("score_type").zip(yaml.get("score_type_parameters"))
    {
        let subtask = |pair: &Yaml| match pair.items() {
            [points, size] => Ok((points.score()?, size.count()?)),
            _ => Err(pair.error("each subtask must be its points and its number of cases")),
        };
        subtasks = match kind.text()? {
            "GroupMin" => parameters.items().iter().map(subtask).collect::<Result<_>>()?,
            "Sum"
                if parameters.score()?.share(Score::whole(count), Score::ONE).rounded()
                    == yaml.read("total_value", Yaml::score)?.unwrap_or(Score::HUNDRED) =>
            {
                Vec::new()
            }
            other => return Err(kind.unsupported(&format!("{other} with these parameters"))),
        };
    }
    let in_subtasks: usize = subtasks.iter().map(|&(_, size)| size).sum();
    if !subtasks.is_empty() && (in_subtasks != count || subtasks.iter().any(|&(_, size)| size == 0))
    {
        let rule = "each case must be in a subtask, and each subtask must have a case";
        return Err(tree.error(if listed_count > 0 { LIST } else { FILE }, rule));
    }
    Ok((count, subtasks))
}

fn listed_subtasks(tree: &Tree<'_>, text: &str) -> Result<(usize, Vec<Subtask>)> {
    let mut count = 0;
    let mut subtasks: Vec<Subtask> = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let (command, comment) = line.split_once('#').unwrap_or((line, ""));
        if let Some(points) = comment.trim().strip_prefix("ST:") {
            let rule = "`ST:` must be followed by the subtask's points";
            let complain = || tree.error(format!("{LIST}:{number}"), rule);
            subtasks.push((Score::parse(points.trim()).ok_or_else(complain)?, 0));
        } else if !command.trim().is_empty() || comment.trim().starts_with("COPY:") {
            count += 1;
            subtasks.last_mut().into_iter().for_each(|(_, size)| *size += 1);
        }
    }
    Ok((count, subtasks))
}

fn read_solutions(tree: &Tree<'_>, name: Option<&Yaml>, package: &mut Package) -> Result<()> {
    let languages = tree.context.languages;
    let files = tree.entries("sol")?.into_iter();
    let (graders, others): (Vec<_>, Vec<_>) = files.partition(|file| fs::stem_of(file) == "grader");

    let (headers, solutions): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|file| fs::has_extension(file, "h hpp"));
    for grader in &graders {
        let Some(language) = languages.of_file(grader) else { continue };
        for file in [grader].into_iter().chain(&headers) {
            let name = file.file_name().unwrap_or_default().into();
            let (language, file) = (Some(language.to_owned()), tree.path(file)?);
            package.harness.files.push(Included { language, name, file });
        }
    }
    let stem =
        name.map(|key| file_name(key.text()?).map_err(|rule| key.error(rule))).transpose()?;
    package.harness.solution_stem = stem.flatten();

    let is_source = |file: &&PathBuf| !fs::has_extension(file, "md txt o class");
    for file in solutions.iter().filter(|file| file.extension().is_some()).filter(is_source) {
        let stem = fs::stem_of(file);
        if stem.starts_with("template") || stem.ends_with("lib") {
            continue;
        }
        // The layout says only which solution is the official one.
        let is_official = ["solution", "soluzione", "sol"].contains(&&*stem);
        let rule = Rule::new(if is_official { &[] } else { &ANY_VERDICT }, &[]);
        let name = fs::with_slashes(file.strip_prefix("sol").unwrap_or(file));
        let solver = jury::solver(name, tree.program(file)?, &[rule], &[]);
        package.jury.push(package.harness.fit(solver, tree.context)?);
    }
    Ok(())
}
