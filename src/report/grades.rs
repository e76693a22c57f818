//! The summary of a graded class. Low marks are no failure: only a mark that is not known is.

use std::collections::HashSet;

use super::patterns;
use super::row::{Row, Stage};
use super::sheet::Sheet;
use super::summary::{Finding, Headline, Section, Severity, Summary};
use super::tables;
use super::tallies::{Extent, Tallies};
use crate::model::{Command, Verdict};

pub fn summarise_grades(rows: &[Row], extent: Extent) -> Summary {
    let tallies = Tallies::of(rows, extent);
    let more_tables = tables::by_group(&tallies);
    let mut section = Section { findings: unjudged(rows), more_tables, ..Section::default() };
    let sheet = Sheet::of(&tallies);
    let headline = match tallies.is_complete() {
        _ if !section.findings.is_empty() => Headline::MarksUnknown,
        true if sheet.lines.iter().any(|line| line.total().is_none()) => Headline::MarksUnknown,
        true if tallies.may_lack_cases() => Headline::PartlyChecked,
        true => Headline::Graded,
        false if tallies.unreached() > 0 => Headline::Incomplete,
        false => Headline::PartlyGraded,
    };
    section.tables.extend(tallies.is_complete().then(|| sheet.table()));
    section.more_tables.extend(tallies.is_complete().then(|| sheet.table_of_notes()));
    let across = Section { findings: patterns::in_class(rows), ..Section::default() };
    Summary { headline, sections: vec![section, across], ..Summary::new(Command::Grade, tallies) }
}

/// The results that say nothing about a student. A fault of a case or of a solution is named once.
fn unjudged(rows: &[Row]) -> Vec<Finding> {
    let mut seen = HashSet::new();
    let mut findings = Vec::new();
    let reached = rows.iter().filter(|row| row.verdict != Verdict::Skipped && !row.is_overruled());
    for row in reached.filter(|row| !row.verdict.is_about_the_solver()) {
        let is_build = row.stage == Stage::Build;
        let fault = if is_build { (&row.problem, &row.solver) } else { (&row.case, &row.message) };
        let text = format!("{}: {}", row.subject(), row.reason());
        if seen.insert(fault) {
            findings.push(Finding::new(Severity::Result(row.verdict), text));
        }
    }
    findings
}
