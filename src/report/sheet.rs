//! A class's marks: a line for each student, and a column for each problem.

use std::io;
use std::path::{Path, PathBuf};

use super::spreadsheet::{as_text, guard};
use super::tables::{Content, Table};
use super::tallies::Tallies;
use super::workbook::Workbook;
use crate::error::{Context, Result, error};
use crate::fs::{Blob, Digest, PendingFile, read_start};
use crate::model::Score;
use crate::text::{natural, show, sort};

pub struct Sheet<'a> {
    /// The title of each problem's column.
    pub problems: Vec<&'a str>,
    /// In order of name.
    pub lines: Vec<Line<'a>>,
}

pub struct Line<'a> {
    pub student: &'a str,
    pub id: &'a str,
    /// One for each problem. `None` if it cannot be known.
    pub marks: Vec<Option<Score>>,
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
            Line { student: &of_student[0].solver, id: &of_student[0].solver_id, marks }
        });
        let title = |&problem| match problem {
            "student" => "student (problem)",
            "total" => "total (problem)",
            other => other,
        };
        Self { lines: lines.collect(), problems: problems.iter().map(title).collect() }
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

    fn csv(&self) -> io::Result<Vec<u8>> {
        // Without the byte-order mark, Excel does not take the file for UTF-8.
        let mut writer = csv::Writer::from_writer(Vec::from("\u{FEFF}"));
        writer.write_record(self.titles().map(|title| guard(title).into_owned()))?;
        for line in &self.lines {
            let figures = line.figures().map(|mark| mark.map_or(String::new(), |n| n.to_string()));
            writer.write_record(self.names(line).map(as_text).chain(figures))?;
        }
        writer.into_inner().map_err(csv::IntoInnerError::into_error)
    }

    fn workbook(&self) -> Workbook<'_> {
        let mut workbook = Workbook::default();
        workbook.add_row(self.titles().collect(), Vec::new());
        for line in &self.lines {
            workbook.add_row(self.names(line).collect(), line.figures().collect());
        }
        workbook
    }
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

    /// `record` is the file that tells which sheets caserun has written. Any other sheet is first copied
    /// aside, and the result is then a warning that says so.
    pub fn write(&self, all: &Tallies, record: Option<&Path>) -> Result<Option<String>> {
        let (sheet, path) = (Sheet::of(all), &self.path);
        let content = if self.is_workbook { sheet.workbook().to_bytes() } else { sheet.csv() };
        let content = content.or_cannot("write the sheet", path)?;
        let mut known =
            record.and_then(|file| std::fs::read_to_string(file).ok()).unwrap_or_default();
        let line_for = |bytes: &[u8]| format!("{}\n", Digest::of(bytes));
        let old = path
            .exists()
            .then(|| read_start(Blob::File(path), u64::MAX))
            .transpose()
            .or_cannot("read", path)?;
        let foreign = old.filter(|old| *old != content && !known.contains(&line_for(old)));
        let backup = foreign.map(|old| self.back_up(&old)).transpose()?;
        if let Some(record) = record.filter(|_| !known.contains(&line_for(&content))) {
            known += &line_for(&content);
            PendingFile::put(record, known.as_bytes()).or_cannot("write", record)?;
        }
        PendingFile::put(path, &content).or_cannot("write the sheet", path)?;
        let cause = "was edited, or not written by this grading, so it is kept as";
        Ok(backup.map(|backup| format!("{} {cause} {}", show::path(path), show::path(&backup))))
    }

    fn back_up(&self, content: &[u8]) -> Result<PathBuf> {
        let extension = self.path.extension().unwrap_or_default().to_string_lossy();
        let mut names =
            (1..).map(|number| self.path.with_extension(format!("backup-{number}.{extension}")));
        let backup = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
        PendingFile::add_new(&backup, content).or_cannot("write", &backup).map(|()| backup)
    }
}
