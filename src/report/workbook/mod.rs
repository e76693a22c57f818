//! An Excel workbook of one sheet, in which names stay text and marks are numbers.
//!
//! A crate for the whole format would be the slowest part of a first build.

use std::io::{self, Cursor, Write};

use askama::Template;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::model::Score;

/// The first row is drawn as titles. It and the first column stay in view.
#[derive(Default, Template)]
#[template(path = "sheet.xml")]
pub struct Workbook<'a> {
    rows: Vec<Vec<Cell>>,
    widths: Vec<usize>,
    strings: Strings<'a>,
}

enum Cell {
    /// The position of the text among the workbook's strings.
    Text(usize),
    Number(Option<Score>),
}

#[derive(Default, Template)]
#[template(path = "strings.xml")]
struct Strings<'a> {
    texts: Vec<&'a str>,
}

impl<'a> Workbook<'a> {
    /// The `note` comes last. It and the `texts` must be printable, since XML cannot hold control codes.
    pub fn add_row(&mut self, texts: Vec<&'a str>, numbers: Vec<Option<Score>>, note: &'a str) {
        self.widths.resize(self.widths.len().max(texts.len()), 9);
        for (width, text) in self.widths.iter_mut().zip(&texts) {
            *width = (console::measure_text_width(text) + 2).clamp(*width, 255);
        }
        let positions = (self.strings.texts.len()..).take(texts.len()).map(Cell::Text);
        self.strings.texts.extend(texts);
        let last = (!note.is_empty()).then_some(Cell::Text(self.strings.texts.len()));
        self.strings.texts.extend(last.as_ref().map(|_| note));
        self.rows
            .push(positions.chain(numbers.into_iter().map(Cell::Number)).chain(last).collect());
    }

    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in [
            ("[Content_Types].xml", include_str!("types.xml")),
            ("_rels/.rels", include_str!("package.rels")),
            ("xl/workbook.xml", include_str!("workbook.xml")),
            ("xl/_rels/workbook.xml.rels", include_str!("workbook.rels")),
            ("xl/styles.xml", include_str!("styles.xml")),
            ("xl/sharedStrings.xml", &self.strings.to_string()),
            ("xl/worksheets/sheet1.xml", &self.to_string()),
        ] {
            zip.start_file(name, SimpleFileOptions::default())?;
            zip.write_all(text.as_bytes())?;
        }
        Ok(zip.finish()?.into_inner())
    }
}

/// Counted from 0: A to Z, then AA.
fn column_name(column: usize) -> String {
    let start = (column / 26).checked_sub(1).map(column_name).unwrap_or_default();
    format!("{start}{}", char::from(b'A' + (column % 26) as u8))
}
