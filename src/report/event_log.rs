//! The `.jsonl` report: one JSON object for each event, written as it happens so that it can be followed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use super::event::Event;
use super::json::{FORMAT_VERSION, JsonRow, JsonSummary};
use super::summary::{Severity, Summary};
use super::words;
use crate::build::Built;
use crate::model::Origin;
use crate::text::show;

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum Line<'a> {
    Started {
        format_version: u32,
        command: &'a str,
        cases: Option<usize>,
    },
    Built {
        program: &'a str,
        ok: bool,
        message: String,
    },
    Judged {
        carried: bool,
        #[serde(flatten)]
        row: JsonRow<'a>,
    },
    Warning {
        text: &'a str,
    },
    Finished(JsonSummary<'a>),
}

pub struct EventLog(File);

impl EventLog {
    pub fn create(path: &Path) -> io::Result<Self> {
        // Emptying the file would write through a link, so it is replaced, as other reports are.
        crate::fs::PendingFile::create(path)?.replace_without_sync()?;
        fs::OpenOptions::new().append(true).open(path).map(Self)
    }

    pub fn write(&mut self, event: Event<'_>) -> io::Result<()> {
        match event {
            Event::Started(command, cases) => self.write_line(&Line::Started {
                format_version: FORMAT_VERSION,
                command: command.name(),
                cases,
            }),
            Event::Built(program, built) => {
                let failure = match built {
                    Built::Ready(_) => None,
                    Built::Failed { cause, .. } => Some(words::cause(cause, None)),
                };
                let program = &show::printable(program.name.as_bytes());
                self.write_line(&Line::Built {
                    program,
                    ok: failure.is_none(),
                    message: failure.unwrap_or_default(),
                })
            }
            Event::Judged(record, row) => self.write_line(&Line::Judged {
                carried: record.origin == Origin::Carried,
                row: row.into(),
            }),
            Event::Replayed(row) => {
                self.write_line(&Line::Judged { carried: true, row: row.into() })
            }
            Event::Warning(text) => self.write_line(&Line::Warning { text }),
            Event::Finished(summary) => self.finish(summary),
            Event::Building { .. } | Event::Running { .. } | Event::Reported(_) => Ok(()),
        }
    }

    /// The warnings that only the results could show come just before the end.
    fn finish(&mut self, summary: &Summary) -> io::Result<()> {
        let findings = summary.sections.iter().flat_map(|section| &section.findings);
        for finding in findings.filter(|finding| finding.severity == Severity::Warning) {
            self.write_line(&Line::Warning { text: &finding.text })?;
        }
        self.write_line(&Line::Finished(summary.into()))
    }

    /// In one write, so that a reader never sees half a line.
    fn write_line(&mut self, line: &Line<'_>) -> io::Result<()> {
        self.0.write_all((serde_json::to_string(line)? + "\n").as_bytes())
    }
}
