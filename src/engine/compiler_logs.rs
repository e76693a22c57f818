//! Keeps what a compiler said of each solver beside that solver's outputs.

use std::path::{Path, PathBuf};

use super::plan::Plan;
use crate::build::{Built, Programs};
use crate::error::Result;
use crate::model::{Problem, Program, Solver};
use crate::store::{Log, OutputFolder, Publisher};
use crate::{builtin, fs};

/// Writes a log for each solver with errors or warnings, and removes that of any other. Gives the files
/// that hold more than is shown of them.
pub fn publish_compiler_logs(
    plan: &Plan,
    programs: &Programs,
    output: &OutputFolder,
) -> Result<Vec<PathBuf>> {
    let (mut publisher, mut long_logs) = (Publisher::new(output, 0), Vec::new());
    for (_, problem, solvers) in plan.problems() {
        for solver in solvers {
            let Some(program) = solver.program() else { continue };
            let (Some(built), Some(target)) =
                (programs.get(program), target_of(problem, solver, program))
            else {
                continue;
            };
            let is_worth_keeping =
                matches!(built, Built::Failed { .. }) || !built.warnings().is_empty();
            let log = if is_worth_keeping { built.log() } else { "" };
            publisher.publish_log(&target, Log::Compiler, log.into())?;
            if is_worth_keeping && built.has_long_log() {
                long_logs.push(output.path().join(Log::Compiler.beside(&target)));
            }
        }
    }
    Ok(long_logs)
}

/// The path that an output would have, if the program were a case. The log goes beside that.
fn target_of(problem: &Problem, solver: &Solver, program: &Program) -> Option<PathBuf> {
    // A student has one folder for all problems, and may give each solution the same name.
    let is_named_by_problem = program.build.is_hand_in || program.name == ".";
    let name = if is_named_by_problem { builtin::spell(&problem.name) } else { &program.name };
    let folder = Path::new(solver.folder.as_deref().unwrap_or_default());
    let target = folder.join(Path::new(name).file_name()?).with_added_extension("out");
    (!fs::has_overlong_name(&Log::Compiler.beside(&target))).then_some(target)
}
