//! Reads a CSV report, as caserun wrote it or as a spreadsheet saved it again.

use std::path::Path;
use std::sync::Arc;

use csv::{ByteRecord, ReaderBuilder, StringRecord};
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

use super::csv_write::{HEADER, LINE_BREAK};
use super::row::{Coverage, Row, Scope, Stage};
use super::spreadsheet::{self, Reading, evident_decimal_mark, milliseconds, whole_number};
use super::words;
use crate::config::values::{self, Parsed};
use crate::error::{Error, Result, error};
use crate::model::{Claim, Command, Mark, Need, Objective, PassPolicy, Score, Verdict};
use crate::text::{Mistake, decode, near_miss, show};

const REQUIRED: [&str; 4] = ["case", "problem", "solver", "verdict"];
const TIMES: [&str; 3] = ["wall_ms", "cpu_ms", "time_limit_ms"];
/// How far down the header is looked for, below titles and `sep=` lines.
const LINES_ABOVE_HEADER: usize = 20;

/// The rows of the report in `bytes`, which came from `path`, each with its line number.
pub fn parse(path: &Path, bytes: &[u8]) -> Result<Vec<(Row, u64)>> {
    let bytes = decode::to_utf8(bytes);
    let text = decode::to_text(&bytes).map_err(|bad_byte| {
        Error::in_file(path, &bytes, *Mistake::new(bad_byte, "the report is not in UTF-8"))
            .with_help("in a spreadsheet, save it as \"CSV UTF-8\"")
    })?;
    let complain = |line: u64, rule: String| error!("{}:{line}: {rule}", show::path(path));
    let header = Header::find(&text).map_err(|(line, rule)| complain(line, rule))?;

    let lines = || {
        let mut lines = LineCounter { text: &text, offset: 0, line: 1 };
        let body = reader(&text[header.end..], header.delimiter).into_records().flatten();
        let header = &header;
        let numbered = body.map(move |record| {
            let offset = record.position().map_or(0, |position| position.byte() as usize);
            Line { header, record, number: lines.first_line_from(header.end + offset) }
        });
        // Joining reports with `cat` repeats the header.
        numbered.filter(|line| !line.is_blank_from(0) && line.word("verdict") != "verdict")
    };
    let mark_in =
        |line: Line<'_>| TIMES.iter().find_map(|time| evident_decimal_mark(line.figure(time)?));
    let has_comma = |line: Line<'_>| TIMES.iter().any(|time| line.cell(time).contains(','));
    // A lone comma is a decimal one wherever commas do not separate the cells.
    let comma = || (header.delimiter != b',' && lines().any(has_comma)).then_some(',');
    let decimal_mark = lines().find_map(mark_in).or_else(comma);
    // A spreadsheet may leave out the empty cells at the end of a row, but not the line end too.
    if let Some(last) = (!text.ends_with('\n')).then(|| lines().last()).flatten()
        && last.record.len() < header.width
        && header.positions.contains_key("run_rows")
    {
        return Err(complain(last.number, "the report is cut off inside this row".to_owned()));
    }
    let row = |line: Line<'_>| match line.row(decimal_mark) {
        Ok(row) => Ok((row, line.number)),
        Err(rule) => Err(complain(line.number, rule)),
    };
    lines().map(row).collect()
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes())
}

/// A column name or a code, without what typing may have added.
fn normal(cell: &str) -> String {
    let plain: String = cell.chars().filter_map(decode::plain_form).collect();
    plain.trim().trim_matches('"').to_lowercase().replace([' ', '-'], "_")
}

/// The csv crate gives a record the position of the blank lines before it.
struct LineCounter<'a> {
    text: &'a str,
    offset: usize,
    line: u64,
}

impl LineCounter<'_> {
    fn first_line_from(&mut self, offset: usize) -> u64 {
        let text = self.text.as_bytes();
        let start = offset + text[offset..].iter().take_while(|&&byte| byte == b'\n').count();
        self.line += memchr::memchr_iter(b'\n', &text[self.offset..start]).count() as u64;
        self.offset = start;
        self.line
    }
}

struct Header {
    positions: FxHashMap<String, usize>,
    width: usize,
    delimiter: u8,
    /// Whether a space follows each delimiter.
    is_spaced: bool,
    /// The offset of the line after it.
    end: usize,
}

impl Header {
    fn find(text: &str) -> std::result::Result<Self, (u64, String)> {
        let mut end = 0;
        for (number, line) in (1..).zip(text.split_inclusive('\n')).take(LINES_ABOVE_HEADER) {
            end += line.len();
            for &delimiter in b",;\t|" {
                let mut record = ByteRecord::new();
                let _ = reader(line, delimiter).read_byte_record(&mut record);
                let names: Vec<_> =
                    record.iter().map(|cell| normal(&String::from_utf8_lossy(cell))).collect();
                let count = |column: &str| names.iter().filter(|name| *name == column).count();
                if HEADER.split(',').filter(|column| count(column) > 0).count() < 2 {
                    continue;
                }
                if let Some(column) = REQUIRED.iter().find(|column| count(column) == 0) {
                    return Err((number, format!("the header has no `{column}` column")));
                }
                if let Some(column) = HEADER.split(',').find(|column| count(column) > 1) {
                    return Err((number, format!("the header has two `{column}` columns")));
                }
                let positions = names.iter().cloned().zip(0..).collect();
                let is_spaced = record.iter().skip(1).all(|cell| cell.starts_with(b" "));
                return Ok(Self { positions, width: names.len(), delimiter, is_spaced, end });
            }
        }
        let required = REQUIRED.join(", ");
        Err((1, format!("this is no CSV report: no header names the columns {required}")))
    }
}

/// A line below the header, whose cells are found by the names of their columns.
struct Line<'a> {
    header: &'a Header,
    record: StringRecord,
    number: u64,
}

impl Line<'_> {
    fn is_blank_from(&self, position: usize) -> bool {
        self.record.iter().skip(position).all(|cell| cell.trim().is_empty())
    }

    /// Empty if the file has no such column, or the line ends before it.
    fn cell(&self, column: &str) -> &str {
        let position = self.header.positions.get(column);
        let cell = position.and_then(|&position| self.record.get(position)).unwrap_or_default();
        if self.header.is_spaced { cell.strip_prefix(' ').unwrap_or(cell) } else { cell }
    }

    fn word(&self, column: &str) -> String {
        normal(self.cell(column))
    }

    fn text(&self, column: &str) -> String {
        match self.header.positions.contains_key("coverage") {
            true => show::text(&spreadsheet::unguard(self.cell(column))),
            false => show::text(spreadsheet::unguard_start(self.cell(column))),
        }
    }

    fn figure(&self, column: &str) -> Option<&str> {
        Some(self.cell(column).trim()).filter(|cell| !cell.is_empty())
    }

    fn fault(&self, column: &str, rule: &str) -> String {
        format!("{column} {} {rule}", show::quoted(self.cell(column).as_bytes()))
    }

    /// What `read` makes of a cell, unless it is empty.
    fn parse<T>(&self, column: &str, read: impl Fn(&str) -> Reading<T>) -> Parsed<Option<T>> {
        self.figure(column).map(read).transpose().map_err(|rule| self.fault(column, rule))
    }

    fn json<T: DeserializeOwned>(&self, column: &str) -> Parsed<Option<T>> {
        let read = |_: &str| serde_json::from_str(&self.text(column));
        self.parse(column, |cell| read(cell).map_err(|_| "is no longer as caserun wrote it"))
    }

    fn scope(&self) -> Parsed<Option<Scope>> {
        let coverage = match self.word("coverage").as_str() {
            "" => return Ok(None),
            "all" => Coverage::All,
            "part" => Coverage::Part,
            "known" => Coverage::Known,
            _ => return Err(self.fault("coverage", "is none of `all`, `part` and `known`")),
        };
        let rows = self.parse("run_rows", whole_number)?.unwrap_or(0) as usize;
        let shard = |cell: &str| values::shard(&normal(cell).replace("_of_", "/"));
        let shard = self.parse("shard", |cell| shard(cell).map_err(|_| "is not like `2 of 4`"))?;
        let shard = shard.map(|shard| (shard, self.word("run_id")));
        let command = Command::ALL.into_iter().find(|known| known.name() == self.word("command"));
        let standard = if shard.is_none() { self.word("run_id") } else { String::new() };
        Ok(Some(Scope { command, coverage, rows, shard, standard }))
    }

    fn row(&self, decimal_mark: Option<char>) -> Parsed<Row> {
        let (cells, width) = (self.record.len(), self.header.width);
        if !self.is_blank_from(width) {
            return Err(format!("the row has {cells} cells, but the header has {width}"));
        }
        let delimiters_in = |cell: &str| cell.matches(char::from(self.header.delimiter)).count();
        if self.record.iter().any(|cell| cell.contains('\n') && delimiters_in(cell) >= width) {
            return Err("a quote is never closed, so the rows below run into this one".to_owned());
        }
        if let Some(column) = REQUIRED.into_iter().find(|&column| self.figure(column).is_none()) {
            let advice = "if this line is a note or a total, delete it";
            return Err(format!("the `{column}` cell is empty; {advice}"));
        }
        let trimmed = |column| self.text(column).trim().to_owned();
        let time = |column| self.parse(column, |cell| milliseconds(cell, decimal_mark));
        let number = |cell: &str| Score::parse(&cell.replace(decimal_mark.unwrap_or('.'), "."));
        let score = |column| self.parse(column, |cell| number(cell).ok_or("is not a number"));
        let permitted =
            self.cell("expect").split_whitespace().map(verdict).collect::<Parsed<_>>()?;
        let (demands, out_of) = (self.json("demands")?, score("max_score")?);
        let stage_name = trimmed("stage").to_lowercase();
        let stage = Stage::ALL.into_iter().find(|stage| stage.name() == stage_name);
        let require_expected = match self.word("require_expected").as_str() {
            word @ ("yes" | "no" | "") => word == "yes",
            _ => return Err(self.fault("require_expected", "is neither `yes` nor empty")),
        };

        let row = Row {
            stage: stage.ok_or_else(|| self.fault("stage", "is none that caserun writes"))?,
            case_number: self.parse("case_number", whole_number)?.map(|number| number as usize),
            has_exited_with_0: self.figure("exit") == Some("0"),
            checker_said: self.json("checker_said")?.unwrap_or_default(),
            package: self.json("package")?,
            remarks: self.json("remarks")?.map(Arc::new),
            case: self.text("case"),
            problem: trimmed("problem"),
            solver: trimmed("solver"),
            verdict: verdict(self.cell("verdict"))?,
            wall: time("wall_ms")?,
            cpu: time("cpu_ms")?,
            memory_kib: self.parse("memory_kib", whole_number)?,
            exit: trimmed("exit"),
            answer: self.text("answer"),
            message: self.text("message"),
            time_limit: time("time_limit_ms")?,
            claim: demands.map_or(Claim::expecting(permitted), |all| Claim::new(permitted, all)),
            is_spared: self.word("needed") == "no" && self.word("verdict") == "skipped",
            solver_id: trimmed("solver_id"),
            details: self.text("details").split_terminator(LINE_BREAK).map(From::from).collect(),
            mark: score("score")?.map(|score| Mark { score, out_of }),
            grouping: self.json("group_rules")?.map(Arc::new),
            objective: match self.word("objective").as_str() {
                "" => None,
                "maximize" => Some(Objective::Maximize),
                "minimize" => Some(Objective::Minimize),
                _ => return Err(self.fault("objective", "is neither `maximize` nor `minimize`")),
            },
            best: score("best_score")?,
            policy: PassPolicy { require_expected },
            scope: self.scope()?.map(Arc::new),
            output_hash: trimmed("output_hash"),
        };
        let has_typed_facts = self.header.positions.contains_key("stage");
        Ok(if has_typed_facts { row } else { with_facts_from_message(row) })
    }
}

/// A report of an older format has these facts only in the words of its messages.
fn with_facts_from_message(mut row: Row) -> Row {
    let is_unbuilt = matches!(row.verdict, Verdict::CompileError | Verdict::Missing);
    if is_unbuilt || row.message.starts_with(words::NOT_RUN) {
        row.stage = Stage::Build;
    }
    for demand in row.claim.demands() {
        if let Need::Message(words) = &demand.need
            && row.message.contains(words)
        {
            row.checker_said.push(words.clone());
        }
    }
    row
}

fn verdict(cell: &str) -> Parsed<Verdict> {
    Verdict::from_code(cell).or_else(|| Verdict::from_code(&normal(cell))).ok_or_else(|| {
        let help = near_miss(cell, Verdict::ALL.map(Verdict::code));
        format!("unknown verdict {}; {help}", show::quoted(cell.as_bytes()))
    })
}
