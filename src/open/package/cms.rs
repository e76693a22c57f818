//! Batch tasks in CMS's Italian layout.

use regex_lite::Regex;
use std::collections::BTreeSet;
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

/// Its points, and the numbers of its cases.
type Subtask = (Score, Vec<usize>);

struct Scoring {
    count: usize,
    subtasks: Vec<Subtask>,
    fold: Fold,
    /// What each case is worth, if there are no subtasks.
    each: Score,
}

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

    let Scoring { count, subtasks, fold, each } = scoring(tree, &yaml)?;
    package.harness.c_flags.push("-DEVAL".to_owned());
    let subtask = |(position, &(points, _)): (usize, &Subtask)| Group {
        name: format!("subtask {}", position + 1),
        position,
        points: Some(points),
        fold,
        ..Group::default()
    };
    let groups: Vec<_> = subtasks.iter().enumerate().map(subtask).collect();

    for number in 0..count {
        let file =
            |name: String| tree.existing(&name)?.ok_or_else(|| tree.error(&name, "it is missing"));
        let name = format!("input{number}.txt");
        let mut extra = CaseExtra::default();
        let positions =
            (0..subtasks.len()).filter(|&at| subtasks[at].1.binary_search(&number).is_ok());
        match subtasks.is_empty() {
            false => extra.grouping = Some(Grouping::within(&groups, positions).into()),
            true => extra.worth = Some(Worth::UpTo(each)),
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
    Ok(Checker::Program(Helper::new(Protocol::Cms, program).into()))
}

fn scoring(tree: &Tree<'_>, yaml: &Yaml) -> Result<Scoring> {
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
    let total = yaml.read("total_value", Yaml::score)?.unwrap_or(Score::HUNDRED);
    let (mut fold, mut each) = (Fold::Min, total.divided_by(count));
    // CMS reads these keys only if all three are there.
    if let [Some(kind), Some(parameters), Some(_)] =
        ["score_type", "score_type_parameters", "n_input"].map(|key| yaml.get(key))
    {
        match kind.text()? {
            "GroupMin" => subtasks = stated_subtasks(parameters, count)?,
            "GroupMul" => (subtasks, fold) = (stated_subtasks(parameters, count)?, Fold::Product),
            "Sum" => (subtasks, each) = (Vec::new(), parameters.score()?),
            other => return Err(kind.unsupported(&format!("the score type {other}"))),
        }
    }
    let covered: BTreeSet<_> =
        subtasks.iter().flat_map(|(_, numbers)| numbers.iter().copied()).collect();
    let is_whole =
        covered.into_iter().eq(0..count) && subtasks.iter().all(|(_, numbers)| !numbers.is_empty());
    if !subtasks.is_empty() && (!is_whole || subtasks.len() > Group::MOST) {
        let rule = format!(
            "each case must be in a subtask, and each of at most {} subtasks must have a case",
            Group::MOST
        );
        return Err(tree.error(if listed_count > 0 { LIST } else { FILE }, &rule));
    }
    Ok(Scoring { count, subtasks, fold, each })
}

/// Each has the next so many cases, or those whose numbers of three digits start as an expression says.
fn stated_subtasks(parameters: &Yaml, count: usize) -> Result<Vec<Subtask>> {
    let mut next = 0;
    let subtask = |pair: &Yaml| {
        let [points, cases, ..] = pair.items() else {
            return Err(pair.error("each subtask must be its points and its cases"));
        };
        if !cases.is_quoted()
            && let Ok(size) = cases.count()
        {
            next += size;
            return Ok((points.score()?, (next - size..next.min(count + 1)).collect()));
        }
        let expression = Regex::new(&format!("^(?:{})", cases.text()?))
            .map_err(|error| cases.error(error.to_string()))?;
        Ok((
            points.score()?,
            (0..count).filter(|number| expression.is_match(&format!("{number:03}"))).collect(),
        ))
    };
    parameters.items().iter().take(Group::MOST + 1).map(subtask).collect()
}

fn listed_subtasks(tree: &Tree<'_>, text: &str) -> Result<(usize, Vec<Subtask>)> {
    let mut count = 0;
    let mut subtasks: Vec<Subtask> = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let (command, comment) = line.split_once('#').unwrap_or((line, ""));
        if let Some(points) = comment.trim().strip_prefix("ST:") {
            let rule = "`ST:` must be followed by the subtask's points";
            let complain = || tree.error(format!("{LIST}:{number}"), rule);
            subtasks.push((Score::parse(points.trim()).ok_or_else(complain)?, Vec::new()));
        } else if !command.trim().is_empty() || comment.trim().starts_with("COPY:") {
            subtasks.last_mut().into_iter().for_each(|(_, numbers)| numbers.push(count));
            count += 1;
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
    package.harness.are_graders = !package.harness.files.is_empty();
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
