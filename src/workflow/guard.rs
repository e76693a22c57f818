//! What must hold before a run writes anything.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Plan;
use crate::config::{ReportTarget, Reuse, Settings};
use crate::error::{Error, Result, cause};
use crate::fs;
use crate::open::{folder, package};
use crate::store::{self, MARKER, RESERVED_NAMES};
use crate::text::show;

pub fn ensure_safe_to_start(settings: &Settings, plan: &Plan) -> Result<()> {
    ensure_spares_the_cases(settings.outputs.reports().iter().map(|report| &report.path), plan)?;
    let output = &settings.outputs.folder;
    if output.is_dir() && !store::is_marked(output) {
        ensure_nothing_to_lose(settings, plan)?;
    }
    Ok(())
}

/// Refuses to write among the tests or the submissions.
pub fn ensure_outside(targets: &[&Path], plan: &Plan) -> Result<()> {
    let is_working_folder = |root: &&Path| fs::resolve(root) == fs::resolve(Path::new("."));
    for root in plan.source.roots().into_iter().filter(|root| !is_working_folder(root)) {
        if let Some(target) =
            targets.iter().find(|target| fs::resolve(target).starts_with(fs::resolve(root)))
        {
            let [target, root] = [target, root].map(show::path);
            return Err(Error::new(format!("{target} is in {root}, which is only ever read")));
        }
    }
    Ok(())
}

/// An output folder that nobody has chosen, and that would lie in the package at `root`, goes
/// beside the cache instead.
pub fn keep_outputs_out_of_package(settings: &mut Settings, root: &Path) {
    let outputs = &mut settings.outputs;
    let root = fs::resolve(root);
    if !outputs.is_chosen
        && !store::is_marked(&outputs.folder)
        && fs::resolve(&outputs.folder).starts_with(&root)
    {
        let place = store::Cache::place()
            .unwrap_or_else(std::env::temp_dir)
            .with_file_name("caserun-outputs");
        let digest = fs::Digest::of(root.as_os_str().as_encoded_bytes()).short();
        outputs.folder = place.join(format!("{}-{:08x}", package::name_of(&root), digest as u32));
    }
}

fn ensure_spares_the_cases<'a>(
    reports: impl Iterator<Item = &'a PathBuf>,
    plan: &Plan,
) -> Result<()> {
    for report in reports.filter(|report| report.exists()) {
        let target = fs::resolve(report);
        let files = plan.all().flat_map(|case| [Some(case.input), case.answer]).flatten();
        let mut suspects =
            files.filter(|file| file.may_lead_to(&target)).filter_map(|file| file.path());
        if let Some(file) = suspects.find(|file| fs::resolve(file) == target) {
            let [report, file] = [report, &file].map(|path| show::path(path));
            return Err(Error::new(format!(
                "the report {report} would replace the case file {file}"
            ))
            .with_help("pass another path to --report".to_owned()));
        }
    }
    Ok(())
}

/// Why a file in a folder without the marker keeps caserun from taking that folder.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Risk {
    /// It could be replaced, or be outranked as an answer by a new `.out` file.
    MayBeAnswer,
    /// It is test data that the run would pass over, or has a name that caserun uses.
    InTheWay,
}

/// A folder without the marker is the user's, until it proves to hold nothing that is at risk.
fn ensure_nothing_to_lose(settings: &Settings, plan: &Plan) -> Result<()> {
    let output = &settings.outputs.folder;
    // The marker gives these names to every later run too, so only naming one releases it.
    let is_named = |path: &Path| {
        let mut named = settings.outputs.named_reports.iter().filter(|report| report.is_named);
        named.any(|report| fs::resolve(&report.path) == fs::resolve(path))
    };
    let own_files =
        RESERVED_NAMES.iter().chain([&ReportTarget::DEFAULT_NAME]).map(|name| output.join(name));
    let reserved: Vec<_> = own_files.filter(|path| !is_named(path)).collect();
    let place_in_data = plan.source.roots().into_iter().find_map(|root| {
        Some(fs::resolve(output).strip_prefix(fs::resolve(root)).ok()?.to_owned())
    });
    let mut stems = None;

    for entry in WalkDir::new(output).min_depth(1) {
        let entry = entry.map_err(|error| {
            let path = show::path(error.path().unwrap_or(output));
            let cause = error.io_error().map(cause).unwrap_or_default();
            Error::new(format!("cannot look into {path}, in the output folder: {cause}"))
        })?;
        let name = fs::with_slashes(entry.relative_path());
        let is_file = !entry.file_type().is_dir();
        let extension = entry.path().extension().unwrap_or_default();
        let stems: &HashSet<_> =
            stems.get_or_insert_with(|| plan.all().map(|case| folder::stem(case.name)).collect());
        let mirrors_a_case = folder::could_answer_in_mirror(&name)
            && (stems.contains(folder::stem(&name)) || folder::is_named_as_answer(&name));
        let is_data =
            |place: &PathBuf| folder::looks_like_test_data(&fs::with_slashes(&place.join(&name)));

        if ["out", "ans"].iter().any(|end| extension.eq_ignore_ascii_case(end))
            || (is_file && mirrors_a_case)
        {
            return Err(refusal(settings, &name, Risk::MayBeAnswer));
        }
        if (is_file && place_in_data.as_ref().is_some_and(is_data))
            || reserved.iter().any(|path| path == entry.path())
        {
            return Err(refusal(settings, &name, Risk::InTheWay));
        }
    }
    Ok(())
}

fn refusal(settings: &Settings, file: &str, risk: Risk) -> Error {
    let output = &settings.outputs.folder;
    let folder = show::path(output);
    let other = if folder.contains("results") { "new-results" } else { "results" };
    let mut help = format!("pass another folder for the outputs, as in `-o {other}`");
    if risk == Risk::MayBeAnswer && settings.inputs.expected.is_none() {
        help += &format!("; if these are the expected files, add `--expected {folder}`");
    }
    if settings.selection.reuse == Reuse::Passes
        || output.join(ReportTarget::DEFAULT_NAME).is_file()
    {
        let marker = shell_words::quote(&show::path(&output.join(MARKER))).into_owned();
        help += &format!(
            "; if caserun did write it and its hidden files were lost, `touch {marker}` hands it \
             back, and every case runs again"
        );
    }
    Error::new(format!("the output folder {folder} holds {file}, which caserun did not write"))
        .with_help(help)
}
