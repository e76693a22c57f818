//! Reads a CSV report, as caserun wrote it or as a spreadsheet saved it again.

use std::path::Path;
use std::sync::Arc;

use csv::{ByteRecord, ReaderBuilder, StringRecord};

use super::csv_write::{COLUMNS, LINE_BREAK};
use super::row::{Coverage, Row, Scope, Stage};
use super::{spreadsheet, words};
use crate::error::{Error, Result, error};
use crate::model::{Claim, Command, Mark, Need, Objective, PassPolicy, Score, Shard, Verdict};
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

    let records = || {
        let mut lines = LineCounter { text: &text, offset: 0, line: 1 };
        let body = reader(&text[header.end..], header.delimiter).into_records().flatten();
        let numbered = body.map(move |record| {
            let offset =
                header.end + record.position().map_or(0, |position| position.byte() as usize);
            (lines.first_line_from(offset), record)
        });
        // Joining reports with `cat` repeats the header.
        numbered.filter(|(_, record)| {
            !is_blank(record) && normal(header.cell(record, "verdict")) != "verdict"
        })
    };
    let shown_mark = records().find_map(|(_, record)| {
        TIMES.iter().find_map(|column| {
            spreadsheet::evident_decimal_mark(header.cell(&record, column).trim())
        })
    });
    // A lone comma is a decimal one wherever commas do not separate the cells.
    let has_decimal_commas = || {
        header.delimiter != b','
            && records().any(|(_, r)| TIMES.iter().any(|c| header.cell(&r, c).contains(',')))
    };
    let decimal_mark = shown_mark.or_else(|| has_decimal_commas().then_some(','));
    let row = |(line, record)| match header.row(&record, decimal_mark) {
        Ok(row) => Ok((row, line)),
        Err(rule) => Err(complain(line, rule)),
    };
    records().map(row).collect()
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes())
}

fn is_blank(record: &StringRecord) -> bool {
    record.iter().all(|cell| cell.trim().is_empty())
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
    /// Where each of `COLUMNS` is.
    positions: [Option<usize>; COLUMNS.len()],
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
                if COLUMNS.iter().filter(|column| count(column) > 0).count() < 2 {
                    continue;
                }
                if let Some(column) = REQUIRED.iter().find(|column| count(column) == 0) {
                    return Err((number, format!("the header has no `{column}` column")));
                }
                if let Some(column) = COLUMNS.iter().find(|column| count(column) > 1) {
                    return Err((number, format!("the header has two `{column}` columns")));
                }
                let positions = COLUMNS.map(|column| names.iter().position(|name| name == column));
                let is_spaced = record.iter().skip(1).all(|cell| cell.starts_with(b" "));
                return Ok(Self { positions, width: names.len(), delimiter, is_spaced, end });
            }
        }
        Err((
            1,
            format!("this is no CSV report: no header names the columns {}", REQUIRED.join(", ")),
        ))
    }

    fn position(&self, column: &str) -> Option<usize> {
        self.positions[COLUMNS.iter().position(|&name| name == column)?]
    }

    fn fault(&self, record: &StringRecord, column: &str, rule: &str) -> String {
        format!("{column} {} {rule}", show::quoted(self.cell(record, column).as_bytes()))
    }

    fn yes_or_no(&self, record: &StringRecord, column: &str) -> std::result::Result<bool, String> {
        match normal(self.cell(record, column)).as_str() {
            "yes" => Ok(true),
            "no" | "" => Ok(false),
            _ => Err(self.fault(record, column, "is neither `yes` nor empty")),
        }
    }

    fn scope(&self, record: &StringRecord) -> std::result::Result<Option<Scope>, String> {
        let cell = |column| normal(self.cell(record, column));
        let coverage = match cell("coverage").as_str() {
            "" => return Ok(None),
            "all" => Coverage::All,
            "part" => Coverage::Part,
            _ => return Err(self.fault(record, "coverage", "is neither `all` nor `part`")),
        };
        let rows = Some(self.cell(record, "run_rows").trim()).filter(|cell| !cell.is_empty());
        let rows = rows
            .map_or(Ok(0), spreadsheet::whole_number)
            .map_err(|rule| self.fault(record, "run_rows", rule))?;
        let shard = Some(cell("shard")).filter(|cell| !cell.is_empty()).map(|text| {
            text.split_once("_of_")
                .and_then(|(number, count)| Shard::new(number.parse().ok()?, count.parse().ok()?))
                .ok_or_else(|| self.fault(record, "shard", "is not like `2 of 4`"))
        });
        let shard = shard.transpose()?.map(|shard| (shard, cell("run_id")));
        let command = Command::ALL.into_iter().find(|command| command.name() == cell("command"));
        Ok(Some(Scope { command, coverage, rows: rows as usize, shard }))
    }

    /// Empty if the file has no such column, or the row ends before it.
    fn cell<'r>(&self, record: &'r StringRecord, column: &str) -> &'r str {
        let cell =
            self.position(column).and_then(|position| record.get(position)).unwrap_or_default();
        cell.strip_prefix(' ').filter(|_| self.is_spaced).unwrap_or(cell)
    }

    fn row(
        &self,
        record: &StringRecord,
        decimal_mark: Option<char>,
    ) -> std::result::Result<Row, String> {
        if record.iter().skip(self.width).any(|cell| !cell.trim().is_empty()) {
            return Err(format!(
                "the row has {} cells, but the header has {}",
                record.len(),
                self.width
            ));
        }
        if record.iter().any(|cell| {
            cell.matches(char::from(self.delimiter)).count() >= self.width && cell.contains('\n')
        }) {
            return Err("a quote is never closed, so the rows below run into this one".to_owned());
        }
        let is_first_format = self.position("coverage").is_none();
        let text = |column| {
            let cell = self.cell(record, column);
            let text = if is_first_format {
                spreadsheet::unguard_start(cell).into()
            } else {
                spreadsheet::unguard(cell)
            };
            show::printable(text.as_bytes()).into_owned()
        };
        let figure =
            |column| Some(self.cell(record, column).trim()).filter(|cell| !cell.is_empty());
        let fault = |column, rule| self.fault(record, column, rule);
        let time = |column| {
            let time = figure(column).map(|cell| spreadsheet::milliseconds(cell, decimal_mark));
            time.transpose().map_err(|rule| fault(column, rule))
        };
        if let Some(column) = REQUIRED.into_iter().find(|&column| figure(column).is_none()) {
            return Err(format!(
                "the `{column}` cell is empty; if this line is a note or a total, delete it"
            ));
        }
        let expect = self.cell(record, "expect").split_whitespace();
        let permitted = expect.map(verdict).collect::<std::result::Result<_, _>>()?;
        let score = |column| {
            let parse = |cell: &str| {
                Score::parse(&cell.replace(decimal_mark.unwrap_or('.'), "."))
                    .ok_or_else(|| fault(column, "is not a number"))
            };
            figure(column).map(parse).transpose()
        };
        let demands = from_json(&text("demands")).map_err(|rule| fault("demands", rule))?;
        let out_of = score("max_score")?;
        let details = text("details");
        let whole = |column| {
            figure(column)
                .map(spreadsheet::whole_number)
                .transpose()
                .map_err(|rule| fault(column, rule))
        };
        let stage = Stage::ALL
            .into_iter()
            .find(|stage| stage.name() == self.cell(record, "stage").trim().to_lowercase());
        let row = Row {
            stage: stage.ok_or_else(|| fault("stage", "is none that caserun writes"))?,
            case_number: whole("case_number")?.map(|number| number as usize),
            has_exited_with_0: figure("exit") == Some("0"),
            checker_said: from_json(&text("checker_said"))
                .map_err(|rule| fault("checker_said", rule))?
                .unwrap_or_default(),
            case: text("case"),
            problem: text("problem").trim().to_owned(),
            solver: text("solver").trim().to_owned(),
            verdict: verdict(self.cell(record, "verdict"))?,
            wall: time("wall_ms")?,
            cpu: time("cpu_ms")?,
            memory_kib: whole("memory_kib")?,
            exit: text("exit").trim().to_owned(),
            answer: text("answer"),
            message: text("message"),
            time_limit: time("time_limit_ms")?,
            claim: demands
                .map_or(Claim::expecting(permitted), |demands| Claim::new(permitted, demands)),
            is_spared: normal(self.cell(record, "needed")) == "no"
                && normal(self.cell(record, "verdict")) == "skipped",
            solver_id: text("solver_id").trim().to_owned(),
            details: details
                .split(LINE_BREAK)
                .filter(|_| !details.is_empty())
                .map(str::to_owned)
                .collect(),
            mark: score("score")?.map(|score| Mark { score, out_of }),
            grouping: from_json(&text("group_rules"))
                .map_err(|rule| fault("group_rules", rule))?
                .map(Arc::new),
            objective: match normal(self.cell(record, "objective")).as_str() {
                "" => None,
                "maximize" => Some(Objective::Maximize),
                "minimize" => Some(Objective::Minimize),
                _ => return Err(fault("objective", "is neither `maximize` nor `minimize`")),
            },
            best: score("best_score")?,
            policy: PassPolicy { require_expected: self.yes_or_no(record, "require_expected")? },
            scope: self.scope(record)?.map(Arc::new),
            output_hash: text("output_hash").trim().to_owned(),
        };
        Ok(if self.position("stage").is_some() { row } else { with_facts_from_message(row) })
    }
}

/// A report of an older format has these facts only in the words of its messages.
fn with_facts_from_message(mut row: Row) -> Row {
    if matches!(row.verdict, Verdict::CompileError | Verdict::Missing)
        || row.message.starts_with(words::NOT_RUN)
    {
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

fn from_json<T: serde::de::DeserializeOwned>(
    cell: &str,
) -> std::result::Result<Option<T>, &'static str> {
    let parse = |text| serde_json::from_str(text).map_err(|_| "is no longer as caserun wrote it");
    Some(cell.trim()).filter(|text| !text.is_empty()).map(parse).transpose()
}

fn verdict(cell: &str) -> std::result::Result<Verdict, String> {
    Verdict::from_code(cell).or_else(|| Verdict::from_code(&normal(cell))).ok_or_else(|| {
        let help = near_miss(cell, Verdict::ALL.map(Verdict::code));
        format!("unknown verdict {}; {help}", show::quoted(cell.as_bytes()))
    })
}
