//! What must hold before a run writes anything.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::output_folder::SCRATCH;
use crate::check::Checker;
use crate::config::{ReportTarget, Settings};
use crate::error::{Error, Result, cause};
use crate::fs as disk;
use crate::source::folder::{self as plan, Located, Plan};
use crate::text::show;

pub fn ensure_safe_to_start(settings: &Settings, plan: &Plan) -> Result<()> {
    ensure_programs_start(settings, plan)?;
    ensure_reports_spare_the_cases(settings, plan)?;
    if settings.output.is_dir() && !disk::is_marked(&settings.output) {
        ensure_nothing_to_lose(settings, plan)?;
    }
    Ok(())
}

fn ensure_programs_start(settings: &Settings, plan: &Plan) -> Result<()> {
    let mut seen = HashSet::new();
    let problems = plan.cases.chunk_by(|a, b| a.problem == b.problem).map(|run| run[0].problem);
    for problem in problems.filter(|&id| seen.insert(id)).map(|id| settings.problem(id)) {
        for program in problem.solvers.iter().filter_map(|solver| solver.program.as_ref()) {
            program.ensure_startable()?;
        }
        if let Checker::Program(checker) = &problem.checker {
            checker.program.ensure_startable()?;
        }
    }
    Ok(())
}

fn ensure_reports_spare_the_cases(settings: &Settings, plan: &Plan) -> Result<()> {
    for report in settings.reports.iter().filter(|report| report.path.exists()) {
        let target = disk::resolve(&report.path);
        let target_name = show::path(Path::new(target.file_name().unwrap_or_default()));
        let is_target = |file: &Located<'_>| {
            (file.is_link() || file.name().ends_with(&*target_name))
                && disk::resolve(&file.path()) == target
        };
        let cases = plan.cases.iter().chain(&plan.left_out);
        let mut files =
            cases.flat_map(|case| [Some(plan.input(case)), plan.expected(case)]).flatten();
        if let Some(file) = files.find(is_target) {
            let report = show::path(&report.path);
            let file = file.name();
            return Err(Error::new(format!(
                "the report {report} would replace the case file {file}"
            ))
            .with_help("pass another path to --report".to_owned()));
        }
    }
    Ok(())
}

/// A folder without the marker is the user's, until it proves to hold nothing that is at risk.
fn ensure_nothing_to_lose(settings: &Settings, plan: &Plan) -> Result<()> {
    let output = &settings.output;
    // The marker gives these names to every later run too, so only naming one releases it.
    let is_named = |path: &Path| {
        settings
            .reports
            .iter()
            .any(|report| report.is_named && disk::resolve(&report.path) == disk::resolve(path))
    };
    let own_files =
        [SCRATCH, disk::MARKER, ReportTarget::DEFAULT_NAME].map(|name| output.join(name));
    let reserved: Vec<_> = own_files.into_iter().filter(|path| !is_named(path)).collect();
    // Test data in here is safe, but the run would pass over it.
    let mut roots = [Some(plan.input_root()), plan.expected_root()].into_iter().flatten();
    let place_in_data: Option<PathBuf> = roots.find_map(|root| {
        Some(disk::resolve(output).strip_prefix(disk::resolve(root)).ok()?.to_owned())
    });

    for entry in WalkDir::new(output).min_depth(1) {
        let entry = entry.map_err(|error| {
            let path = show::path(error.path().unwrap_or(output));
            let cause = error.io_error().map(cause).unwrap_or_default();
            Error::new(format!("cannot look into {path}, in the output folder: {cause}"))
        })?;
        let extension = entry.path().extension().unwrap_or_default();
        let is_output =
            extension.eq_ignore_ascii_case("out") || extension.eq_ignore_ascii_case("ans");
        let is_data = place_in_data.as_ref().is_some_and(|place| {
            !entry.file_type().is_dir()
                && plan::looks_like_test_data(&show::path(&place.join(entry.relative_path())))
        });
        if is_output || is_data || reserved.iter().any(|path| path == entry.path()) {
            return Err(refusal(settings, entry.relative_path(), is_output));
        }
    }
    Ok(())
}

fn refusal(settings: &Settings, file: &Path, may_be_expected: bool) -> Error {
    let folder = show::path(&settings.output);
    let file = show::path(file);
    let other = if folder.contains("results") { "new-results" } else { "results" };
    let mut help = format!("pass another folder for the outputs, as in `-o {other}`");
    if may_be_expected && settings.expected.is_none() {
        help += &format!("; if these are the expected files, add `--expected {folder}`");
    }
    Error::new(format!("the output folder {folder} holds {file}, which caserun did not write"))
        .with_help(help)
}
