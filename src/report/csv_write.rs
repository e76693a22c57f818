//! Writes the CSV report. Columns may be appended, but never renamed or removed.

use std::io::{self, BufWriter, Write};
use std::time::Duration;

use serde::Serialize;

use super::row::{Coverage, Row, Scope};
use super::spreadsheet::guard;
use crate::model::{Claim, Command, Objective, Score};

pub const HEADER: &str = "case,problem,solver,verdict,wall_ms,cpu_ms,memory_kib,exit,answer,message,\
    time_limit_ms,expect,output_hash,require_expected,coverage,run_rows,shard,run_id,score,\
    max_score,group,group_rules,objective,best_score,demands,needed,solver_id,details,command,\
    case_number,stage,checker_said,package,remarks";

/// Stands for a line end in `details`, so that each row stays on one line.
pub const LINE_BREAK: &str = "\u{2424}";

const BUFFER_SIZE: usize = 64 << 10;

/// It does without the `csv` crate, whose cost for each empty cell shows in a run of tiny cases.
pub struct CsvWriter<W: Write> {
    file: BufWriter<W>,
    /// The cells of the current row, each with a comma after it.
    cells: Vec<u8>,
}

impl<W: Write> CsvWriter<W> {
    /// Writes the header at once, so that a full disk shows before the work.
    pub fn new(mut file: W, with_byte_order_mark: bool) -> io::Result<Self> {
        if with_byte_order_mark {
            file.write_all("\u{FEFF}".as_bytes())?;
        }
        file.write_all(format!("{HEADER}\n").as_bytes())?;
        Ok(Self { file: BufWriter::with_capacity(BUFFER_SIZE, file), cells: Vec::new() })
    }

    pub fn write(&mut self, row: &Row) -> io::Result<()> {
        self.push_text(&row.case);
        self.push_text(&row.problem);
        self.push_text(&row.solver);
        self.push_word(row.verdict.code());
        self.push_milliseconds(row.wall);
        self.push_milliseconds(row.cpu);
        self.push_text(&row.memory_kib.map(|kib| kib.to_string()).unwrap_or_default());
        self.push_text(&row.exit);
        self.push_text(&row.answer);
        self.push_text(&row.message);
        self.push_milliseconds(row.time_limit);
        self.push_text(&row.claim.permitted.joined(" "));
        self.push_text(&row.output_hash);
        self.push_word(if row.policy.require_expected { "yes" } else { "" });
        self.push_scope(row.scope.as_deref());
        self.push_score(row.mark.map(|mark| mark.score));
        self.push_score(row.mark.and_then(|mark| mark.out_of));
        self.push_text(&row.group_names());
        self.push_json(row.grouping.as_deref())?;
        self.push_word(row.objective.map_or("", |objective| match objective {
            Objective::Maximize => "maximize",
            Objective::Minimize => "minimize",
        }));
        self.push_score(row.best);
        let is_implied = row.claim.demands == Claim::expecting(row.claim.permitted).demands;
        self.push_json((!is_implied).then(|| row.claim.demands()))?;
        self.push_word(if row.is_spared { "no" } else { "" });
        self.push_text(&row.solver_id);
        self.push_text(&row.details.join(LINE_BREAK));
        self.push_word(row.command().map_or("", Command::name));
        let mut digits = itoa::Buffer::new();
        self.push_word(row.case_number.map_or("", |number| digits.format(number)));
        self.push_word(row.stage.name());
        self.push_json((!row.checker_said.is_empty()).then_some(&row.checker_said))?;
        self.push_json(row.package.as_deref())?;
        self.push_json(row.remarks.as_deref())?;
        self.cells.pop();
        self.cells.push(b'\n');
        self.file.write_all(&self.cells).map(|()| self.cells.clear())
    }

    fn push_scope(&mut self, scope: Option<&Scope>) {
        self.push_word(scope.map_or("", |scope| match scope.coverage {
            Coverage::All => "all",
            Coverage::Part => "part",
            Coverage::Known => "known",
        }));
        let mut digits = itoa::Buffer::new();
        self.push_word(scope.map_or("", |scope| digits.format(scope.rows)));
        let shard = scope.and_then(|scope| scope.shard.as_ref());
        // A spreadsheet would turn `2/4` into a date.
        let number = shard.map(|(shard, _)| format!("{} of {}", shard.number, shard.count));
        self.push_word(&number.unwrap_or_default());
        self.push_text(
            shard
                .map(|(_, id)| id)
                .or(scope.map(|scope| &scope.standard))
                .map_or("", String::as_str),
        );
    }

    fn push_score(&mut self, score: Option<Score>) {
        self.push_word(&score.map(String::from).unwrap_or_default());
    }

    fn push_json(&mut self, value: Option<impl Serialize>) -> io::Result<()> {
        let json = value.map(|value| serde_json::to_string(&value)).transpose()?;
        self.push_text(&json.unwrap_or_default());
        Ok(())
    }

    /// For text of caserun's own, which needs neither a guard nor quotes.
    fn push_word(&mut self, word: &str) {
        self.cells.extend_from_slice(word.as_bytes());
        self.cells.push(b',');
    }

    /// Most cells are empty, so that case is kept free of a call.
    #[inline(always)]
    fn push_text(&mut self, text: &str) {
        if text.is_empty() { self.cells.push(b',') } else { self.push_guarded(text) }
    }

    fn push_guarded(&mut self, text: &str) {
        let text = guard(text);
        if text.bytes().any(|byte| matches!(byte, b',' | b'"' | b'\r' | b'\n')) {
            self.push_word(&format!("\"{}\"", text.replace('"', "\"\"")));
        } else {
            self.push_word(&text);
        }
    }

    fn push_milliseconds(&mut self, time: Option<Duration>) {
        if let Some(micros) = time.map(|time| time.as_micros() as u64) {
            self.cells.extend_from_slice(itoa::Buffer::new().format(micros / 1000).as_bytes());
            self.cells.push(b'.');
            self.cells.extend([100, 10, 1].map(|place| b'0' + (micros / place % 10) as u8));
        }
        self.cells.push(b',');
    }

    pub fn finish(self) -> io::Result<W> {
        Ok(self.file.into_inner()?)
    }
}

/// A whole report in memory.
pub fn to_csv(rows: &[Row]) -> Vec<u8> {
    let write = || {
        let mut writer = CsvWriter::new(Vec::new(), false)?;
        rows.iter().try_for_each(|row| writer.write(row)).and_then(|()| writer.finish())
    };
    write().unwrap_or_default()
}
