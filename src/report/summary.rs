//! What a command has established. The terminal, the page, Markdown and JSON only draw it.

use std::fmt;
use std::path::Path;

use super::past_runs::{self, PastRun};
use super::tables::{self, Table};
use super::tallies::Tallies;
use crate::model::{Command, Standing, Verdict};
use crate::text::show;

pub struct Summary {
    pub command: Command,
    pub headline: Headline,
    /// The sentence after the headline, such as `30 cases: 28 AC, 2 WA`.
    pub detail: String,
    pub sections: Vec<Section>,
    /// The warnings that were given while the command worked.
    pub warnings: Vec<Finding>,
    /// Whatever the counts leave unsaid.
    pub notes: Vec<String>,
    /// A line on each file that was written, such as `Report: outputs/report.csv`.
    pub written: Vec<String>,
    /// In a heuristic contest: the last runs, the oldest first.
    pub runs: Vec<PastRun>,
    /// The figures behind the tables.
    pub tallies: Tallies,
}

#[derive(Default)]
pub struct Section {
    pub title: Option<String>,
    pub tables: Vec<Table>,
    /// Further tables, for which a terminal has room only under `--verbose`.
    pub more_tables: Vec<Table>,
    pub findings: Vec<Finding>,
}

/// Something that the user must look at.
pub struct Finding {
    pub severity: Severity,
    pub text: String,
    /// Printable lines that explain it.
    pub details: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    /// A part of the command could not be done at all.
    Error,
    /// A claim is not met.
    Unmet,
    /// One result, with this verdict, decides how the command ends.
    Result(Verdict),
    Warning,
    NotRun,
    /// It shows only when a whole class is seen, and changes no mark.
    Note,
    /// The teacher must make a decision.
    ToDecide,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Headline {
    Passed,
    /// Nothing failed, but some cases had nothing to compare against, or may never have been made.
    PartlyChecked,
    NotChecked,
    NoCases,
    /// The only fault is that the command was cut short.
    Incomplete,
    Failed,
    Graded,
    /// Only the cases that the user picked were run, so there are no marks.
    PartlyGraded,
    MarksUnknown,
    /// A wrong program passes the tests.
    HolesFound,
    NoHoleFound,
}

impl Summary {
    /// With the headline and the counts of `tallies`, and nothing else yet.
    pub fn new(command: Command, tallies: Tallies) -> Self {
        let (headline, detail) = (Headline::of(&tallies), tallies.counts());
        let (sections, warnings, notes, written, runs) = Default::default();
        Self { command, headline, detail, sections, warnings, notes, written, runs, tallies }
    }

    pub fn of_run(tallies: Tallies) -> Self {
        let unmet = tallies.tallies.iter().filter_map(|tally| tallies.unmet(tally));
        let mut findings: Vec<_> = unmet.map(|text| Finding::new(Severity::Unmet, text)).collect();
        let disagreement = tallies.disagreements.sentence();
        let shortfalls = tallies
            .tallies
            .iter()
            .filter_map(|tally| tallies.shortfall(tally).or_else(|| tallies.lack_of_total(tally)));
        findings.extend(
            shortfalls.chain(disagreement).map(|text| Finding::new(Severity::Warning, text)),
        );
        let tables =
            [tables::by_solver(&tallies)].into_iter().chain(tables::by_group(&tallies)).collect();
        let sections = vec![Section { tables, findings, ..Section::default() }];
        Self { sections, ..Self::new(Command::Run, tallies) }
    }

    pub fn with_runs(mut self, runs: Vec<PastRun>) -> Self {
        let (title, tables) = (Some("The last runs".to_owned()), vec![past_runs::table(&runs)]);
        self.sections.extend((!runs.is_empty()).then(|| Section {
            title,
            tables,
            ..Section::default()
        }));
        Self { runs, ..self }
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.sections.iter().flat_map(|section| &section.findings).chain(&self.warnings)
    }

    /// `kind` is a word such as `Report`.
    pub fn note_written(&mut self, kind: &str, path: &Path) {
        self.written.push(format!("{kind}: {}", show::path(path)));
    }
}

impl Section {
    pub fn all_tables(&self) -> impl Iterator<Item = &Table> {
        self.tables.iter().chain(&self.more_tables).filter(|table| table.height() > 0)
    }
}

impl Finding {
    pub fn new(severity: Severity, text: impl AsRef<str>) -> Self {
        Self { severity, text: show::text(text.as_ref()), details: Vec::new() }
    }

    pub fn with_details(self, details: Vec<String>) -> Self {
        Self { details, ..self }
    }
}

impl Severity {
    pub fn label(self) -> &'static str {
        match self {
            Self::Error => "Error",
            Self::Unmet => "Unmet",
            Self::Result(verdict) => verdict.code(),
            Self::Warning => "Warning",
            Self::NotRun => "Not run",
            Self::Note => "Note",
            Self::ToDecide => "To decide",
        }
    }

    /// The standing whose colour it takes.
    pub fn standing(self) -> Standing {
        let is_failure = !matches!(self, Self::Warning | Self::NotRun | Self::Note);
        if is_failure { Standing::Failed } else { Standing::Unchecked }
    }
}

impl Headline {
    pub fn of(tallies: &Tallies) -> Self {
        match tallies.count(Verdict::Unchecked) {
            _ if tallies.tallies.iter().any(|tally| !tallies.is_as_claimed(tally)) => Self::Failed,
            _ if tallies.unreached() > 0 => Self::Incomplete,
            _ if tallies.cases == 0 => Self::NoCases,
            0 if tallies.may_lack_cases() => Self::PartlyChecked,
            0 => Self::Passed,
            unchecked if unchecked == tallies.rows() => Self::NotChecked,
            _ => Self::PartlyChecked,
        }
    }

    /// Whether the exit code is 0.
    pub fn passed(self) -> bool {
        !matches!(self, Self::Failed | Self::Incomplete | Self::MarksUnknown | Self::HolesFound)
    }

    /// The standing whose colour it takes.
    pub fn standing(self) -> Standing {
        match self {
            Self::Passed | Self::Graded | Self::NoHoleFound => Standing::Passed,
            Self::PartlyChecked | Self::NotChecked | Self::PartlyGraded => Standing::Unchecked,
            Self::NoCases | Self::Incomplete => Standing::Skipped,
            Self::Failed | Self::MarksUnknown | Self::HolesFound => Standing::Failed,
        }
    }
}

impl fmt::Display for Headline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Passed => "Passed",
            Self::PartlyChecked => "Partly checked",
            Self::NotChecked => "Solved, not checked",
            Self::NoCases => "Nothing to run",
            Self::Incomplete => "Incomplete",
            Self::Failed => "Failed",
            Self::Graded => "Graded",
            Self::PartlyGraded => "Partly graded",
            Self::MarksUnknown => "Some marks are not known",
            Self::HolesFound => "The tests have holes",
            Self::NoHoleFound => "No hole was proven",
        })
    }
}
