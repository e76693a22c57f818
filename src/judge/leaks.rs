//! The reports of the leak checker, which is AddressSanitizer.
//!
//! It writes them to files, so neither a pipe nor an expected exit code can hide one.

use std::ffi::OsString;
use std::path::Path;

use super::attempt::Turn;
use super::stderr;
use crate::fs::{self, Blob};
use crate::model::{Cause, Outcome};
use crate::text::show;

const REPORT: &str = ".caserun-memory";
const LONGEST_REPORT: u64 = 64 << 10;

/// With `atexit`, even a faultless run leaves a report, which shows that it was checked.
pub(super) fn options(folder: &Path) -> (String, OsString) {
    let path = folder.join(REPORT);
    let options = format!(
        "detect_leaks=1:atexit=1:allocator_may_return_null=1:log_path=\"{}\"",
        path.display()
    );
    ("ASAN_OPTIONS".to_owned(), options.into())
}

fn reports_in(folder: &Path) -> impl Iterator<Item = Vec<u8>> {
    let files = fs::entries(folder).filter(|file| fs::name_of(file).starts_with(REPORT));
    files.flat_map(|file| fs::read_start(Blob::File(&file), LONGEST_REPORT))
}

/// The failure that the reports in the working `folder` show, if any.
pub(super) fn failure(folder: &Path) -> Option<Outcome> {
    let has_finding = |report: &Vec<u8>| {
        memchr::memmem::find(report, b"==ERROR: ").is_some()
            || memchr::memmem::find(report, b"fatal error").is_some()
    };
    let report = reports_in(folder).find(has_finding)?;
    let text = String::from_utf8_lossy(&report);
    let Some(summary) =
        text.lines().find_map(|line| line.strip_prefix("SUMMARY: AddressSanitizer: "))
    else {
        let words = show::one_line(&report, 200);
        return Some(Outcome::new(Cause::Excused(format!("the leak checker has failed: {words}"))));
    };
    let kind = if summary.contains(" leaked ") { summary } else { summary.split(' ').next()? };
    let mut outcome = Outcome::new(Cause::MemoryError(show::text(kind.trim_end_matches('.'))));
    outcome.evidence_mut().stderr = stderr::telling_lines(&report);
    Some(outcome)
}

/// Why a run that seems to have passed may not have been checked at all.
pub(super) fn gap(turn: &Turn<'_>, folder: &Path) -> Option<Cause> {
    let starts_a_program = turn
        .case
        .extra
        .script()
        .is_none_or(|script| script.has_placeholder() || !script.solution_names.is_empty());
    let lacks_report = turn.program.may_lack_leak_checker() && reports_in(folder).next().is_none();
    let gap = "--leaks cannot check it, since it was not built with -fsanitize=address";
    (starts_a_program && lacks_report).then(|| Cause::Excused(gap.to_owned()))
}
