//! Writes the CSV report. Columns may be appended, but never renamed or removed.

use std::io::{self, Write};
use std::time::Duration;

use super::spreadsheet::guard;
use crate::outcome::Row;

pub const COLUMNS: [&str; 13] = [
    "case",
    "problem",
    "solver",
    "verdict",
    "wall_ms",
    "cpu_ms",
    "memory_kib",
    "exit",
    "answer",
    "message",
    "time_limit_ms",
    "expect",
    "output_hash",
];

pub struct CsvWriter<W: Write>(csv::Writer<W>);

impl<W: Write> CsvWriter<W> {
    /// Writes the header at once, so that a full disk shows before the work.
    pub fn new(mut file: W, with_byte_order_mark: bool) -> io::Result<Self> {
        if with_byte_order_mark {
            file.write_all("\u{FEFF}".as_bytes())?;
        }
        let mut writer = csv::WriterBuilder::new().buffer_capacity(64 << 10).from_writer(file);
        writer.write_record(COLUMNS)?;
        writer.flush()?;
        Ok(Self(writer))
    }

    pub fn write(&mut self, row: &Row) -> io::Result<()> {
        let memory = row.memory_kib.map(|kib| kib.to_string()).unwrap_or_default();
        let cells: [&str; COLUMNS.len()] = [
            &guard(&row.case),
            &guard(&row.problem),
            &guard(&row.solver),
            row.verdict.code(),
            &milliseconds(row.wall),
            &milliseconds(row.cpu),
            &memory,
            &guard(&row.exit),
            &guard(&row.answer),
            &guard(&row.message),
            &milliseconds(row.time_limit),
            &row.expect.joined(" "),
            &guard(&row.output_hash),
        ];
        Ok(self.0.write_record(cells)?)
    }

    pub fn finish(self) -> io::Result<W> {
        self.0.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}

fn milliseconds(time: Option<Duration>) -> String {
    let to_text = |micros: u64| format!("{}.{:03}", micros / 1000, micros % 1000);
    time.map(|time| to_text(time.as_micros() as u64)).unwrap_or_default()
}
