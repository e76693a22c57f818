//! A class's marks: a line for each student, and a column for each problem.

use std::io;
use std::path::{Path, PathBuf};

use super::spreadsheet::{as_text, guard};
use super::tables::{Content, Table};
use super::tallies::Tallies;
use super::tally::Tally;
use super::workbook::Workbook;
use crate::error::{Context, Result, error};
use crate::model::{Score, Verdict};
use crate::store;
use crate::text::{natural, show, sort};

const NOTES: &str = "notes";

pub struct Sheet<'a> {
    /// The title of each problem's column.
    pub problems: Vec<&'a str>,
    /// In order of name.
    pub lines: Vec<Line<'a>>,
    /// Scripts may count on the columns of a CSV, so it has notes only if the teacher uses what needs them.
    has_notes_in_csv: bool,
}

pub struct Line<'a> {
    pub student: &'a str,
    pub id: &'a str,
    /// One for each problem. `None` if it cannot be known.
    pub marks: Vec<Option<Score>>,
    /// Why a mark is unknown, 0 or decided, and whether the work was late.
    pub notes: String,
}

impl Line<'_> {
    pub fn total(&self) -> Option<Score> {
        self.marks.iter().copied().sum::<Option<Score>>().map(Score::rounded)
    }

    /// With the total.
    fn figures(&self) -> impl Iterator<Item = Option<Score>> {
        self.marks.iter().map(|mark| mark.map(Score::rounded)).chain([self.total()])
    }
}

impl<'a> Sheet<'a> {
    pub fn of(all: &'a Tallies) -> Self {
        let mut problems: Vec<_> =
            all.by_problem().iter().map(|tallies| tallies[0].problem.as_str()).collect();
        sort::by(&mut problems, |a, b| natural::compare(a, b));
        let mut tallies: Vec<_> = all.tallies.iter().collect();
        sort::by(&mut tallies, |a, b| natural::compare(&a.solver, &b.solver));
        let lines = tallies.chunk_by(|a, b| a.solver == b.solver).map(|of_student| {
            let mark = |problem: &&str| {
                let tally = of_student.iter().find(|tally| tally.problem == *problem)?;
                Some(all.scores(tally).total?.score)
            };
            let marks = problems.iter().map(mark).collect();
            let notes = notes_on(of_student, all);
            Line { student: &of_student[0].solver, id: &of_student[0].solver_id, marks, notes }
        });
        let title = |&problem| match problem {
            "student" => "student (problem)",
            "total" => "total (problem)",
            other => other,
        };
        let has_notes_in_csv =
            all.tallies.iter().filter_map(Tally::remarks).any(|remarks| remarks.wants_notes);
        Self {
            lines: lines.collect(),
            problems: problems.iter().map(title).collect(),
            has_notes_in_csv,
        }
    }

    fn has_ids(&self) -> bool {
        self.lines.iter().any(|line| !line.id.is_empty())
    }

    fn titles(&self) -> impl Iterator<Item = &str> {
        let names = ["student"].into_iter().chain(self.has_ids().then_some("id"));
        names.chain(self.problems.iter().copied()).chain(["total"])
    }

    fn names<'l>(&self, line: &Line<'l>) -> impl Iterator<Item = &'l str> {
        [line.student].into_iter().chain(self.has_ids().then_some(line.id))
    }

    pub fn table(&self) -> Table {
        let mut table = Table::of(&self.lines, |line| (None, Some(line.student)));
        table.add("student", Content::Names, &|line| Some(line.student.to_owned()));
        table.add("id", Content::Words, &|line| (!line.id.is_empty()).then(|| line.id.to_owned()));
        for (position, title) in self.problems.iter().chain(&["total"]).enumerate() {
            let figure = |line: &Line<'_>| line.figures().nth(position)?;
            let text =
                |line: &Line<'_>| figure(line).map_or("?".to_owned(), |mark| mark.to_string());
            table.add(title, Content::Figures, &|line| Some(text(line)));
        }
        table.finish()
    }

    pub fn table_of_notes(&self) -> Table {
        let noted = Vec::from_iter(self.lines.iter().filter(|line| !line.notes.is_empty()));
        let mut table = Table::of(&noted, |line| (None, Some(line.student)));
        table.add("student", Content::Names, &|line| Some(line.student.to_owned()));
        table.add(NOTES, Content::Words, &|line| Some(line.notes.clone()));
        table.finish()
    }

    fn csv(&self) -> io::Result<Vec<u8>> {
        // Without the byte-order mark, Excel does not take the file for UTF-8.
        let mut writer = csv::Writer::from_writer(Vec::from("\u{FEFF}"));
        let titles = self.titles().chain(self.has_notes_in_csv.then_some(NOTES));
        writer.write_record(titles.map(|title| guard(title).into_owned()))?;
        for line in &self.lines {
            let figures = line.figures().map(|mark| mark.map_or(String::new(), |n| n.to_string()));
            let notes = self.has_notes_in_csv.then(|| guard(&line.notes).into_owned());
            writer.write_record(self.names(line).map(as_text).chain(figures).chain(notes))?;
        }
        writer.into_inner().map_err(csv::IntoInnerError::into_error)
    }

    fn workbook(&self) -> Workbook<'_> {
        let mut workbook = Workbook::default();
        workbook.add_row(self.titles().collect(), Vec::new(), NOTES);
        for line in &self.lines {
            workbook.add_row(self.names(line).collect(), line.figures().collect(), &line.notes);
        }
        workbook
    }
}

/// `tallies` are those of one student.
fn notes_on(tallies: &[&Tally], all: &Tallies) -> String {
    let mut notes = Vec::new();
    for tally in tallies {
        let (remarks, total) = (tally.remarks(), all.scores(tally).total);
        let is_set = remarks.is_some_and(|remarks| remarks.mark.is_some());
        let fault =
            tally.first_fault.as_ref().filter(|_| !is_set).and_then(
                |(verdict, reason)| match total {
                    None if reason.is_empty() => {
                        Some(format!("no mark, since a case is {verdict}"))
                    }
                    None => Some(format!("no mark, since {reason}")),
                    Some(mark) if mark.score != Score::ZERO => None,
                    Some(_) if matches!(verdict, Verdict::Missing | Verdict::CompileError) => {
                        Some(show::shortened(reason, 100))
                    }
                    Some(_) => {
                        Some(format!("it earns nothing, and its first failure is {verdict}"))
                    }
                },
            );
        let decisions = remarks.into_iter().flat_map(|remarks| &remarks.decisions).cloned();
        notes.extend(
            fault.into_iter().chain(decisions).map(|note| format!("{}: {note}", tally.problem)),
        );
    }
    notes.extend(tallies.iter().find_map(|tally| tally.remarks()?.lateness.clone()));
    notes.join(". ")
}

#[derive(Clone)]
pub struct SheetFile {
    pub path: PathBuf,
    is_workbook: bool,
}

impl SheetFile {
    pub const DEFAULT_NAME: &str = "marks.csv";

    pub fn named(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some(extension @ ("csv" | "xlsx")) => {
                Ok(Self { path: path.to_owned(), is_workbook: extension == "xlsx" })
            }
            _ => Err(error!("the sheet {} must end in .csv or .xlsx", show::path(path))),
        }
    }

    /// `record` and the result are those of [`store::replace_own_file`].
    pub fn write(&self, all: &Tallies, record: Option<&Path>) -> Result<Option<String>> {
        let (sheet, path) = (Sheet::of(all), &self.path);
        let content = if self.is_workbook { sheet.workbook().to_bytes() } else { sheet.csv() };
        let content = content.or_cannot("write the sheet", path)?;
        store::replace_own_file(path, &content, record)
    }
}
