//! Tasks of TPS, the Task Preparation System of the IOI.

mod data;
mod programs;
mod solutions;

use self::programs::tool;
use super::contents::Package;
use super::tree::Tree;
use crate::error::Result;
use crate::model::{Channel, Checker, Communication, Comparison, Helper, Kind, Protocol};
use crate::open::yaml::Yaml;

pub const FILE: &str = "problem.json";

pub fn read(tree: &Tree<'_>) -> Result<Package> {
    let json = tree.json(FILE)?;
    let kind = json.read("type", |key| match key.text()? {
        known @ ("Batch" | "Communication" | "OutputOnly") => Ok(known),
        other => Err(key.unsupported(&format!("tasks of the type {other}"))),
    })?;
    let has = |key, default| json.read(key, Yaml::flag).map(|flag| flag.unwrap_or(default));
    let is_communication = kind == Some("Communication");
    let mut package = Package::new(tree.root, "TPS");
    package.is_output_only = kind == Some("OutputOnly");
    let problem = &mut package.problem;
    problem.limits.time = json.read("time_limit", Yaml::seconds)?.unwrap_or(problem.limits.time);
    problem.limits.memory =
        json.read("memory_limit", Yaml::mebibytes)?.unwrap_or(problem.limits.memory);
    problem.limits.output = 1 << 30;

    let helper = |path: &str| {
        let program =
            tool(tree, path.as_ref())?.ok_or_else(|| tree.error(path, "it has no source"));
        program.map(|program| Helper::new(Protocol::Cms, program))
    };
    problem.checker = Checker::Comparison(Comparison::Cms);
    if has("has_manager", is_communication)? {
        let processes = json.read("num_processes", Yaml::processes)?.unwrap_or(1);
        let (manager, channel) = (helper("grader/manager")?, Channel::Arguments);
        problem.kind = Kind::Communication(Communication { manager, processes, channel }.into());
        problem.checker = Checker::Interactor;
    }
    // Older tasks do not say whether they have one, and then even a manager's output goes to it.
    if has("has_checker", !is_communication || tool(tree, "checker/checker".as_ref())?.is_some())? {
        problem.checker = Checker::Program(helper("checker/checker")?.into());
    }
    problem.needs_answer = problem.checker != Checker::Interactor;

    if has("has_grader", !package.is_output_only)? {
        solutions::read_graders(tree, &json, &mut package)?;
    }
    package.harness.c_flags.push("-DEVAL".to_owned());
    let subtasks = data::read(tree, &mut package)?;
    solutions::read(tree, &subtasks, &mut package)?;
    Ok(package)
}
