//! The report files of one run. Each is opened before the work and replaced whole after it.

use std::collections::HashSet;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use super::csv_write::CsvWriter;
use super::{Row, Tallies, html, json, junit, markdown};
use crate::config::{Format, ReportTarget};
use crate::error::{Context, Result};
use crate::fs::{self, PendingFile};

const ACTION: &str = "write the report";

type Render = fn(&mut dyn Write, &Tallies, &[Row]) -> io::Result<()>;

#[derive(Default)]
pub struct ReportFiles {
    /// CSVs are written as the rows come, so a run with no other report keeps none.
    streamed: Vec<(PathBuf, CsvWriter<PendingFile>)>,
    rendered: Vec<(PathBuf, PendingFile, Render)>,
    rows: Vec<Row>,
}

impl ReportFiles {
    pub fn create(targets: &[ReportTarget], csv_bom: bool) -> Result<Self> {
        let mut files = Self::default();
        let mut seen = HashSet::new();
        for ReportTarget { path, format, .. } in targets {
            if !seen.insert(fs::resolve(path)) {
                continue;
            }
            let file = PendingFile::create(path).or_cannot(ACTION, path)?;
            let render: Render = match format {
                Format::Csv => {
                    let writer = CsvWriter::new(file, csv_bom).or_cannot(ACTION, path)?;
                    files.streamed.push((path.clone(), writer));
                    continue;
                }
                Format::Json => json::write,
                Format::Junit => junit::write,
                Format::Markdown => markdown::write,
                Format::Html => html::write,
            };
            files.rendered.push((path.clone(), file, render));
        }
        Ok(files)
    }

    pub fn push(&mut self, row: Row) -> Result<()> {
        for (path, writer) in &mut self.streamed {
            writer.write(&row).or_cannot(ACTION, path)?;
        }
        if !self.rendered.is_empty() {
            self.rows.push(row);
        }
        Ok(())
    }

    pub fn finish(self, summary: &Tallies) -> Result<()> {
        for (path, writer) in self.streamed {
            writer.finish().and_then(PendingFile::replace).or_cannot(ACTION, &path)?;
        }
        for (path, file, render) in self.rendered {
            let mut file = BufWriter::new(file);
            render(&mut file, summary, &self.rows)
                .and_then(|()| file.into_inner()?.replace())
                .or_cannot(ACTION, &path)?;
        }
        Ok(())
    }
}
