//! The `.jsonl` report: one JSON object for each event, written as it happens so that it can be followed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use serde_json::{Map, Value, json};

use super::event::Event;
use super::json::{self, FORMAT_VERSION, JsonRow};
use super::row::Row;
use super::summary::{Severity, Summary};
use super::words;
use crate::build::Built;
use crate::model::Origin;
use crate::text::show;

pub struct EventLog(File);

impl EventLog {
    pub fn create(path: &Path) -> io::Result<Self> {
        // Emptying the file would write through a link, so it is replaced, as other reports are.
        crate::fs::PendingFile::create(path)?.replace_without_sync()?;
        fs::OpenOptions::new().append(true).open(path).map(Self)
    }

    pub fn write(&mut self, event: Event<'_>) -> io::Result<()> {
        match event {
            Event::Started(command, cases) => {
                let (version, command) = (FORMAT_VERSION, command.name());
                let start =
                    json!({ "format_version": version, "command": command, "cases": cases });
                self.write_line("started", [start])
            }
            Event::Built(program, built) => {
                let (ok, message) = match built {
                    Built::Ready(_) => (true, String::new()),
                    Built::Failed { cause, .. } => (false, words::cause(cause, None)),
                };
                let name = show::printable(program.name.as_bytes());
                self.write_line("built", [json!({ "program": name, "ok": ok, "message": message })])
            }
            Event::Judged(record, row) => self.judged(row, record.origin),
            Event::Replayed(row) => self.judged(row, Origin::Carried),
            Event::Warning(text) => self.write_line("warning", [json!({ "text": text })]),
            Event::CompilerWarnings(lines) => self.write(Event::Warning(&lines.join("\n"))),
            Event::Finished(summary) => self.finish(summary),
            Event::Building { .. }
            | Event::Found(_)
            | Event::Running { .. }
            | Event::Reported(_) => Ok(()),
        }
    }

    fn judged(&mut self, row: &Row, origin: Origin) -> io::Result<()> {
        let carried = json!({ "carried": origin == Origin::Carried });
        self.write_line("judged", [carried, json!(JsonRow::from(row))])
    }

    /// The warnings that only the results could show come just before the end.
    fn finish(&mut self, summary: &Summary) -> io::Result<()> {
        let findings = summary.sections.iter().flat_map(|section| &section.findings);
        for finding in findings.filter(|finding| finding.severity == Severity::Warning) {
            self.write(Event::Warning(&finding.text))?;
        }
        self.write_line("finished", [json::of_summary(summary)])
    }

    /// Joins the fields of `objects`. One write, so that a reader never sees half a line.
    fn write_line<const N: usize>(&mut self, event: &str, objects: [Value; N]) -> io::Result<()> {
        let mut line = Map::from_iter([("event".to_owned(), event.into())]);
        for mut object in objects {
            line.append(object.as_object_mut().unwrap_or(&mut Map::new()));
        }
        self.0.write_all(format!("{}\n", Value::Object(line)).as_bytes())
    }
}
