//! Passes a command's events to its report files and to whoever listens.
//!
//! A report is opened before the work, so that one that cannot be written stops the command early, and
//! is put in place whole after it. Only the event log grows where it can be seen.

use std::collections::HashSet;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::csv_write::CsvWriter;
use super::event::Event;
use super::event_log::EventLog;
use super::row::Row;
use super::summary::{Finding, Severity, Summary};
use super::{html, json, junit, markdown};
use crate::config::{Format, ReportTarget};
use crate::error::{Context, Result};
use crate::fs::{self, PendingFile};
use crate::text::show;

const ACTION: &str = "write the report";

pub(super) type Draw = fn(&mut dyn Write, &Summary, &[Row]) -> io::Result<()>;

pub struct Reporter<'a> {
    listener: &'a mut dyn FnMut(Event<'_>),
    targets: Vec<ReportTarget>,
    csv_bom: bool,
    /// One for each target, once it is open.
    files: Vec<Option<ReportFile>>,
    /// Only the formats that are drawn at the end need the rows kept.
    rows: Option<Vec<Row>>,
    warnings: Vec<String>,
    seen_warnings: HashSet<String>,
    /// The files that the summary is to name, each with a word for what it is.
    written: Vec<(&'static str, PathBuf)>,
}

enum ReportFile {
    Events(EventLog),
    Csv(CsvWriter<PendingFile>),
    Drawn(PendingFile, Draw),
}

impl<'a> Reporter<'a> {
    /// Opens only the event logs.
    pub fn new(
        mut targets: Vec<ReportTarget>,
        csv_bom: bool,
        listener: &'a mut dyn FnMut(Event<'_>),
    ) -> Result<Self> {
        let mut seen = HashSet::new();
        targets.retain(|target| seen.insert(fs::resolve(&target.path)));
        let is_log = |target: &ReportTarget| target.format == Format::Events;
        let open_log = |target| is_log(target).then(|| open(target, csv_bom)).transpose();
        let files = targets.iter().map(open_log).collect::<Result<_>>()?;
        let (warnings, seen_warnings, written) = Default::default();
        Ok(Self { listener, targets, csv_bom, files, rows: None, warnings, seen_warnings, written })
    }

    /// Opens the other reports. They may be in the output folder, so that must be claimed first.
    pub fn open_reports(&mut self) -> Result<()> {
        let files = self.targets.iter().zip(&mut self.files);
        for (target, file) in files.filter(|(_, file)| file.is_none()) {
            if let ReportFile::Drawn(..) = file.insert(open(target, self.csv_bom)?) {
                self.rows = Some(Vec::new());
            }
        }
        Ok(())
    }

    pub fn tell(&mut self, event: Event<'_>) -> Result<()> {
        match (event, &mut self.rows) {
            (Event::Reported(row), Some(rows)) => rows.push(row.clone()),
            (Event::Warning(text), _) if !self.seen_warnings.insert(text.to_owned()) => {
                return Ok(());
            }
            (Event::Warning(text), _) => self.warnings.push(text.to_owned()),
            _ => {}
        }
        for (target, file) in self.targets.iter().zip(&mut self.files) {
            let written = match (file, event) {
                (Some(ReportFile::Events(log)), _) => log.write(event),
                (Some(ReportFile::Csv(csv)), Event::Reported(row)) => csv.write(row),
                _ => Ok(()),
            };
            written.or_cannot(ACTION, &target.path)?;
        }
        (self.listener)(event);
        Ok(())
    }

    pub fn warn(&mut self, warnings: &[String]) -> Result<()> {
        warnings.iter().try_for_each(|text| self.tell(Event::Warning(&show::text(text))))
    }

    /// For a file that is written before there is a summary.
    pub fn note_written(&mut self, kind: &'static str, path: &Path) {
        self.written.push((kind, path.to_owned()));
    }

    /// Adds the warnings so far to `summary`, and puts every report in place.
    pub fn finish(&mut self, mut summary: Summary) -> Result<Summary> {
        self.open_reports()?;
        summary.warnings =
            self.warnings.drain(..).map(|text| Finding::new(Severity::Warning, text)).collect();
        self.written.drain(..).for_each(|(kind, path)| summary.note_written(kind, &path));
        let rows = self.rows.take().unwrap_or_default();
        for (target, file) in self.targets.iter().zip(&mut self.files) {
            let finished = match file.take_if(|file| !matches!(file, ReportFile::Events(_))) {
                Some(ReportFile::Csv(csv)) => csv.finish().and_then(PendingFile::replace),
                Some(ReportFile::Drawn(file, draw)) => {
                    let mut file = BufWriter::new(file);
                    draw(&mut file, &summary, &rows).and_then(|()| file.into_inner()?.replace())
                }
                _ => Ok(()),
            };
            finished.or_cannot(ACTION, &target.path)?;
            summary.note_written("Report", &target.path);
        }
        self.tell(Event::Finished(&summary))?;
        Ok(summary)
    }
}

fn open(ReportTarget { path, format }: &ReportTarget, csv_bom: bool) -> Result<ReportFile> {
    let drawn = |draw| PendingFile::create(path).map(|file| ReportFile::Drawn(file, draw));
    let file = match format {
        Format::Events => EventLog::create(path).map(ReportFile::Events),
        Format::Csv => PendingFile::create(path)
            .and_then(|file| CsvWriter::new(file, csv_bom))
            .map(ReportFile::Csv),
        Format::Json => drawn(json::write),
        Format::Junit => drawn(junit::write),
        Format::Markdown => drawn(markdown::write),
        Format::Html => drawn(html::write),
    };
    file.or_cannot(ACTION, path)
}
