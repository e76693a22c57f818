//! A task's graders, and its solutions with what `solutions.json` claims of each.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::programs::use_standard_of;
use crate::config::values::file_name;
use crate::error::Result;
use crate::fs;
use crate::model::Verdict::{self, *};
use crate::open::package::contents::{NotRun, Package};
use crate::open::package::jury::{self, ANY_VERDICT, Rule};
use crate::open::package::subtasks::Subtask;
use crate::open::package::tree::Tree;
use crate::open::yaml::Yaml;

const FILE: &str = "solutions.json";
/// The script that names the C++ standard for solutions.
const COMPILE_SCRIPT: &str = "scripts/internal/compile_solution.sh";

/// `json` is `problem.json`.
pub fn read_graders(tree: &Tree<'_>, json: &Yaml, package: &mut Package) -> Result<()> {
    let harness = &mut package.harness;
    for (folder, language) in [("cpp", "cpp"), ("java", "java"), ("py", "python")] {
        for file in tree.entries(Path::new("grader").join(folder))? {
            if tree.context.languages.can_include(language, &file) {
                harness.include(language, tree.path(file)?);
            }
        }
    }
    harness.are_graders = !harness.files.is_empty();
    harness.driver = json.read("grader_name", Yaml::text)?.map(str::to_owned);
    let stem = json.get("name").map(|key| file_name(key.text()?).map_err(|rule| key.error(rule)));
    harness.solution_stem = stem.transpose()?.flatten();
    Ok(())
}

pub fn read(tree: &Tree<'_>, subtasks: &[Subtask], package: &mut Package) -> Result<()> {
    let json = tree.json(FILE)?;
    let files = tree.entries("solution")?;
    for claims in json.entries()? {
        let name = claims.key();
        let Some(file) = files.iter().find(|file| fs::name_of(file) == name) else {
            package.not_run.push(NotRun::Other(format!("{name}: it is not in solution/")));
            continue;
        };
        let mut program = tree.script(file)?;
        use_standard_of(tree, COMPILE_SCRIPT.as_ref(), &mut program);
        let solver = jury::solver(
            name.to_owned(),
            program,
            &rules(claims, subtasks, package)?,
            &package.cases,
        );
        let solver = package.harness.fit(solver, tree.context)?;
        let is_model = claims.required("verdict")?.text()? == "model_solution";
        if is_model && package.problem.needs_answer {
            package.set_main_solution(solver.program().cloned());
        }
        package.jury.insert(if is_model { 0 } else { package.jury.len() }, solver);
    }
    let is_unlisted = |file: &&PathBuf| {
        tree.context.languages.is_code(file) && json.get(&fs::name_of(file)).is_none()
    };
    let reason =
        |file: &PathBuf| NotRun::Other(format!("{}: {FILE} does not list it", fs::name_of(file)));
    package.not_run.extend(files.iter().filter(is_unlisted).map(reason));
    Ok(())
}

/// The verdict holds of the subtasks together, apart from those under `except`, which each have their own.
fn rules(claims: &Yaml, subtasks: &[Subtask], package: &Package) -> Result<Vec<Rule>> {
    let verdict = claims.required("verdict")?;
    // The best that the jury has for an output-only task is seldom the best that there is.
    if package.is_output_only && verdict.text()? == "model_solution" {
        return Ok(vec![Rule::new(&[Partial], &[])]);
    }
    let exceptions = claims.read("except", Yaml::entries)?.unwrap_or_default();
    if exceptions.is_empty() {
        return Ok(vec![rule(verdict)?]);
    }
    let among = |rule: Rule, name: &str, cases: BTreeSet<&usize>| {
        (!cases.is_empty())
            .then(|| rule.among(name, cases.iter().map(|&&case| &package.cases[case])))
    };
    let (mut rules, mut others) = (Vec::new(), Vec::from_iter(subtasks));
    for exception in exceptions {
        let position = others.iter().position(|subtask| subtask.group.name == exception.key());
        let subtask =
            others.remove(position.ok_or_else(|| exception.error("there is no such subtask"))?);
        rules.extend(among(rule(exception)?, exception.key(), subtask.cases.iter().collect()));
    }
    let cases = others.iter().flat_map(|subtask| &subtask.cases).collect();
    rules.extend(among(rule(verdict)?, "the other subtasks", cases));
    Ok(rules)
}

/// TPS shows one failure for a subtask, so a solution that should fail may fail in other ways too.
fn rule(key: &Yaml) -> Result<Rule> {
    let required = failures(key)?;
    Ok(Rule::new(if required.is_empty() { &[] } else { &ANY_VERDICT }, required))
}

/// The verdicts of which a solution must get one.
fn failures(key: &Yaml) -> Result<&'static [Verdict]> {
    Ok(match key.text()? {
        "correct" | "model_solution" => &[],
        "incorrect" => &[WrongAnswer, Partial],
        "partially_correct" => &[Partial],
        "time_limit" => &[TimeLimit],
        "memory_limit" | "runtime_error" => &[MemoryLimit, RuntimeError],
        "time_limit_and_runtime_error" => &[TimeLimit, MemoryLimit, RuntimeError],
        "failed" => &ANY_VERDICT[1..],
        other => return Err(key.error(format!("caserun does not know the verdict `{other}`"))),
    })
}
