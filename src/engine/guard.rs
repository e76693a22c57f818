//! Every file that a command will write is declared here first, so that nothing of the user's is lost.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::plan::{Place, Plan, has_programs};
use crate::config::{Config, ReportTarget, Reuse};
use crate::error::{Error, Result, bail, cause, error};
use crate::fs::{self, Blob};
use crate::model::Command;
use crate::report::sheet::SheetFile;

use crate::open::{ProblemSet, ReadFrom, folder};
use crate::report::feedback;
use crate::store::{self, MARKER, OutputFolder, RESERVED_NAMES};
use crate::text::show;

/// Something that a command will write.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    /// A folder in which any output, log or journal may be replaced.
    OutputFolder,
    Report,
    Sheet,
    FeedbackFolder,
    Feedback,
    FeedbackZip,
    Gradebook,
}

/// What a command reads, and must leave as it is.
pub struct Guard<'a> {
    pub config: &'a Config,
    pub sets: &'a [&'a ProblemSet],
    pub read_from: &'a ReadFrom,
}

impl Guard<'_> {
    pub fn allow(&self, writes: &[(Target, PathBuf)]) -> Result<()> {
        let outputs = writes.iter().filter(|(target, _)| *target == Target::OutputFolder);
        let outputs = Vec::from_iter(outputs.map(|(_, folder)| folder));
        for (target, path) in writes {
            // A file is replaced and not written through, so only folders count.
            let is_folder = matches!(target, Target::OutputFolder | Target::FeedbackFolder);
            let is_inside = |above: &&Path| {
                outputs.iter().any(|output| above.starts_with(output) && above != *output)
            };
            if let Some(link) = path
                .ancestors()
                .skip(usize::from(!is_folder))
                .filter(is_inside)
                .find(|above| above.is_symlink())
            {
                return Err(store::refusal_of_link(link));
            }
            match target {
                Target::OutputFolder if path.is_dir() && !store::is_marked(path) => {
                    self.ensure_nothing_to_lose(path)?
                }
                Target::OutputFolder => {}
                Target::Report => self.ensure_not_read(path)?,
                Target::Sheet => {
                    self.ensure_outside_roots(path)?;
                    self.ensure_not_the_roster(path)?;
                    let reports = writes.iter().filter(|(other, _)| *other == Target::Report);
                    ensure_sheet_is_apart(path, reports.map(|(_, report)| report))?;
                }
                Target::Gradebook => {
                    self.ensure_outside_roots(path)?;
                    self.ensure_not_the_roster(path)?;
                    if writes.iter().any(|(other, file)| {
                        other != target && fs::resolve(file) == fs::resolve(path)
                    }) {
                        bail!("{} cannot be both the gradebook and another file", show::path(path));
                    }
                }
                Target::FeedbackZip => {
                    self.ensure_outside_roots(path)?;
                    if path.symlink_metadata().is_ok() && !feedback::is_zip_of_feedback(path) {
                        let error =
                            error!("{} is not feedback that caserun wrote", show::path(path));
                        return Err(error.with_help("pass another name to --feedback"));
                    }
                }
                Target::FeedbackFolder => self.ensure_outside_roots(path)?,
                Target::Feedback => {
                    if path.symlink_metadata().is_ok() && !feedback::is_feedback(Blob::File(path)) {
                        let error =
                            error!("{} is not feedback that caserun wrote", show::path(path));
                        return Err(error.with_help("pass another folder to --feedback"));
                    }
                }
            }
        }
        Ok(())
    }

    fn roots(&self) -> impl Iterator<Item = &PathBuf> {
        self.sets.iter().flat_map(|set| &set.roots)
    }

    /// Refuses to write among the tests or the submissions.
    fn ensure_outside_roots(&self, path: &Path) -> Result<()> {
        let (target, working) = (fs::resolve(path), fs::resolve(Path::new(".")));
        let holds_it =
            |root: &&PathBuf| fs::resolve(root) != working && target.starts_with(fs::resolve(root));
        let Some(root) = self.roots().find(holds_it) else { return Ok(()) };
        bail!("{} is in {}, which is only ever read", show::path(path), show::path(root))
    }

    /// Refuses to replace the roster, or any other file that the command has read by its name.
    fn ensure_not_the_roster(&self, path: &Path) -> Result<()> {
        match self.read_from.stamps().keys().any(|file| fs::resolve(file) == fs::resolve(path)) {
            true => Err(error!("{} is only ever read", show::path(path))
                .with_help("pass another name for the file that is written")),
            false => Ok(()),
        }
    }

    fn ensure_not_read(&self, report: &Path) -> Result<()> {
        // The usual report is known to be caserun's own, which spares a look at every case.
        let is_usual = report.ends_with(ReportTarget::DEFAULT_NAME);
        if !report.exists() || (is_usual && store::is_marked(fs::folder_of(report))) {
            return Ok(());
        }
        let target = fs::resolve(report);
        // Any file in a student's folder is part of their work.
        let mut classes = self.sets.iter().filter_map(|set| set.submissions.as_deref());
        if classes.any(|class| {
            fs::resolve(class) != fs::folder_of(&target) && target.starts_with(fs::resolve(class))
        }) {
            self.ensure_outside_roots(report)?;
        }
        let cases = self.sets.iter().flat_map(|set| set.cases.iter()).flat_map(|case| case.files());
        let at_risk = cases.filter(|file| file.may_lead_to(&target));
        let cases = at_risk.filter_map(|file| Some(("the case file ", file.path()?)));
        let others: Vec<_> =
            self.read_from.stamps().keys().map(|file| ("", file.clone())).collect();
        let replaced = cases.chain(others).find(|(_, file)| fs::resolve(file) == target);
        let Some((kind, file)) = replaced else { return Ok(()) };
        let [report, file] = [report, &file].map(show::path);
        let error = error!("the report {report} would replace {kind}{file}");
        Err(error.with_help("pass another path to --report"))
    }

    /// A folder without the marker is the user's, until it proves to hold nothing that is at risk.
    fn ensure_nothing_to_lose(&self, output: &Path) -> Result<()> {
        // The marker gives these names to every later run too, so only naming one releases it.
        let is_named = |path: &Path| {
            self.config.reports.iter().any(|report| fs::resolve(&report.path) == fs::resolve(path))
        };
        let own_names = RESERVED_NAMES.iter().chain([&ReportTarget::DEFAULT_NAME]);
        let own_names = own_names.chain(
            (self.config.flags.command == Command::Grade).then_some(&SheetFile::DEFAULT_NAME),
        );
        let own_files = own_names.map(|name| output.join(name));
        let reserved: Vec<_> = own_files.filter(|path| !is_named(path)).collect();
        let place_in_data = self.roots().find_map(|root| {
            Some(fs::resolve(output).strip_prefix(fs::resolve(root)).ok()?.to_owned())
        });
        let mut stems = None;

        for entry in WalkDir::new(output).min_depth(1) {
            let entry = entry.map_err(|error| {
                let path = show::path(error.path().unwrap_or(output));
                let cause = error.io_error().map(cause).unwrap_or_default();
                error!("cannot look into {path}, in the output folder: {cause}")
            })?;
            let name = fs::with_slashes(entry.relative_path());
            let is_file = !entry.file_type().is_dir();
            let extension = entry.path().extension().unwrap_or_default();
            let cases = self.sets.iter().flat_map(|set| set.cases.iter());
            let stems: &HashSet<_> =
                stems.get_or_insert_with(|| cases.map(|case| folder::stem(case.name)).collect());
            let mirrors_a_case = folder::could_answer_in_mirror(&name)
                && (stems.contains(folder::stem(&name)) || folder::is_named_as_answer(&name));
            let is_data = |place: &PathBuf| {
                folder::looks_like_test_data(&fs::with_slashes(&place.join(&name)))
            };

            let is_output = ["out", "ans"].iter().any(|end| extension.eq_ignore_ascii_case(end));
            if is_output || (is_file && mirrors_a_case) {
                return Err(self.refusal(output, &name, Risk::MayBeAnswer));
            }
            let is_reserved = reserved.iter().any(|path| path == entry.path());
            if (is_file && place_in_data.as_ref().is_some_and(is_data)) || is_reserved {
                return Err(self.refusal(output, &name, Risk::InTheWay));
            }
        }
        Ok(())
    }

    fn refusal(&self, output: &Path, file: &str, risk: Risk) -> Error {
        let folder = show::path(output);
        let other = if folder.contains("results") { "new-results" } else { "results" };
        let mut help = format!("pass another folder for the outputs, as in `-o {other}`");
        let has_mirror = self.config.flags.expected.is_some() || self.config.expected_dir.is_some();
        if risk == Risk::MayBeAnswer && !has_mirror {
            help += &format!("; if these are the expected files, add `--expected {folder}`");
        }
        if self.config.reuse == Reuse::Passes || output.join(ReportTarget::DEFAULT_NAME).is_file() {
            let marker = shell_words::quote(&show::path(&output.join(MARKER))).into_owned();
            help += &format!(
                "; if caserun did write it and its hidden files were lost, `touch {marker}` hands it \
             back, and every case runs again"
            );
        }
        error!("the output folder {folder} holds {file}, which caserun did not write")
            .with_help(help)
    }
}

pub fn ensure_sheet_is_apart<'a>(
    sheet: &Path,
    mut reports: impl Iterator<Item = &'a PathBuf>,
) -> Result<()> {
    if reports.any(|report| fs::resolve(report) == fs::resolve(sheet)) {
        bail!("{} cannot be both the sheet and a report", show::path(sheet));
    }
    Ok(())
}

/// Takes the output folder for `plan`, which the guard has allowed. It makes every folder that the
/// outputs need, so that one that cannot be made stops the command before the work.
pub fn claim(path: &Path, plan: &Plan) -> Result<OutputFolder> {
    let mut output = OutputFolder::claim(path)?;
    if plan.problems().iter().any(|(.., solvers)| has_programs(solvers)) {
        output.claim_logs()?;
    }
    let mut previous = None;
    for index in (0..plan.set.cases.count()).filter(|&index| plan.place(index) == Place::Selected) {
        let (name, problem) = plan.set.cases.name_and_problem(index);
        let place =
            Some((name.bytes().rposition(|byte| byte == b'/').map(|end| &name[..end]), problem));
        if std::mem::replace(&mut previous, place) != place {
            plan.outputs(plan.case(index))
                .try_for_each(|(_, path)| output.subfolder(fs::split(&path).0).map(drop))?;
        }
    }
    Ok(output)
}

/// Why a file in a folder without the marker keeps caserun from taking that folder.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Risk {
    /// It could be replaced, or be outranked as an answer by a new `.out` file.
    MayBeAnswer,
    /// It is test data that the run would pass over, or has a name that caserun uses.
    InTheWay,
}
