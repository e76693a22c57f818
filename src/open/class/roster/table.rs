//! A CSV file as a spreadsheet or a course site has saved it. Cells can be changed, and every other byte stays.
//!
//! The `csv` crate does not tell where in the text a cell lies.

use std::ops::Range;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::error::{Context, Result, bail, error};
use crate::fs::{self, Blob};
use crate::text::{decode, show};

const LARGEST_FILE: u64 = 32 << 20;

pub struct Table {
    /// With its byte-order mark, if it has one.
    text: String,
    encoding: &'static Encoding,
    pub delimiter: char,
    /// Those that are not empty.
    pub rows: Vec<Row>,
}

pub struct Row {
    pub line: usize,
    /// Without quotes, and without the white space at their ends.
    pub cells: Vec<String>,
    spans: Vec<Range<usize>>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

/// A new text for the cell in a row and a column.
pub type Change = (usize, usize, String);

impl Table {
    pub fn read(file: &Path, stated: Option<&'static Encoding>) -> Result<Self> {
        let name = show::path(file);
        let bytes = fs::read_start(Blob::File(file), LARGEST_FILE + 1)
            .or_cannot("read the roster", file)?;
        if bytes.len() as u64 > LARGEST_FILE {
            bail!("the roster {name} is larger than {}", show::size(LARGEST_FILE));
        }
        let marked = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
        let encoding = marked.or(str::from_utf8(&bytes).ok().map(|_| UTF_8));
        let encoding = encoding.unwrap_or_else(|| decode::legacy_encoding(&bytes, stated));
        let text = encoding.decode_without_bom_handling(&bytes).0.into_owned();
        if text.contains('\0') {
            return Err(error!("the roster {name} is not text")
                .with_help("save it from the spreadsheet as CSV"));
        }
        let body = text.trim_start_matches('\u{FEFF}');
        let unquoted = String::from_iter(body.split('"').step_by(2));
        // Names and decimals may hold commas, but the delimiter is on the header's line too.
        let lines_with = |sign: char| unquoted.lines().filter(|line| line.contains(sign)).count();
        let delimiter = [';', '\t', ',']
            .into_iter()
            .max_by_key(|&sign| (lines_with(sign), unquoted.matches(sign).count()))
            .unwrap_or(',');
        let mut rows = rows_of(&text, text.len() - body.len(), delimiter)
            .map_err(|line| error!("{name}:{line}: a quote is never closed"))?;
        rows.retain(|row| {
            row.cells.iter().any(|cell| !cell.is_empty()) && !row.cell(0).starts_with("sep=")
        });
        Ok(Self { text, encoding, delimiter, rows })
    }

    /// The file with `changes`, which must be in order. A cell beyond the end of its row is added.
    pub fn with(&self, changes: &[Change]) -> Vec<u8> {
        let (mut text, mut done) = (String::new(), 0);
        let mut added = (usize::MAX, 0);
        for (row, column, value) in changes {
            let spans = &self.rows[*row].spans;
            let end = spans.last().map_or(done, |last| last.end);
            let span = spans.get(*column).cloned().unwrap_or(end..end);
            let count = if added.0 == *row { added.1 } else { spans.len() };
            added = (*row, count.max(column + 1));
            text += &self.text[done..span.start];
            text.extend(std::iter::repeat_n(self.delimiter, added.1 - count));
            let is_quoted =
                value.contains(self.delimiter) || self.text[span.clone()].starts_with('"');
            text.extend(if is_quoted { ["\"", value, "\""] } else { ["", value, ""] });
            done = span.end;
        }
        text += &self.text[done..];
        match self.encoding {
            encoding if encoding == UTF_16LE => {
                text.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            encoding if encoding == UTF_16BE => {
                text.encode_utf16().flat_map(u16::to_be_bytes).collect()
            }
            encoding => encoding.encode(&text).0.into_owned(),
        }
    }
}

/// The error is the line on which a quote opens and is never closed.
fn rows_of(text: &str, mut at: usize, delimiter: char) -> std::result::Result<Vec<Row>, usize> {
    let (mut rows, mut line) = (Vec::new(), 1);
    while at < text.len() {
        let (start, mut row) = (at, Row { line, cells: Vec::new(), spans: Vec::new() });
        loop {
            let rest = &text[at..];
            let mut quoted = 0;
            while rest[quoted..].starts_with('"') {
                quoted += 2 + rest[quoted + 1..].find('"').ok_or(line)?;
            }
            let length = quoted
                + rest[quoted..].find([delimiter, '\r', '\n']).unwrap_or(rest.len() - quoted);
            row.cells.push(content_of(&rest[..length]));
            row.spans.push(at..at + length);
            at += length + 1;
            if !rest[length..].starts_with(delimiter) {
                at += usize::from(rest[length..].starts_with("\r\n"));
                break;
            }
        }
        line += text[start..at.min(text.len())].matches('\n').count().max(1);
        rows.push(row);
    }
    Ok(rows)
}

/// `="007"` and `'007` are how a sheet keeps an id from becoming a number.
fn content_of(cell: &str) -> String {
    let unquoted = |text: &str, start: &str| {
        Some(text.strip_prefix(start)?.strip_suffix('"')?.replace("\"\"", "\""))
    };
    let cell = unquoted(cell.trim(), "\"").unwrap_or(cell.to_owned());
    let cell = unquoted(&cell, "=\"").unwrap_or(cell);
    let plain = String::from_iter(decode::composed(&cell).chars().filter_map(decode::plain_form));
    plain.trim().trim_start_matches('\'').to_owned()
}
