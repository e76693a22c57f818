//! An answer beside an output, in a few lines that fit a screen.

use std::io;

use console::{Alignment, measure_text_width, pad_str};

use super::marks::{MarkedLines, Piece, Start, mark};
use super::rule::reading;
use super::stream::{Reading, Stream};
use crate::fs::Blob;
use crate::model::Comparison;
use crate::text::show;

/// Of each text. A difference beyond this is shown only by its excerpt.
const BYTES_READ: usize = 64 << 10;
const ROWS_SHOWN: usize = 25;
const CELL_WIDTH: usize = 30;

/// A line, or a part of one that is too long for a cell.
struct Row {
    /// Only the first row of a line has it.
    number: Option<usize>,
    cells: [Cell; 2],
    differs: bool,
}

#[derive(Default)]
struct Cell {
    text: String,
    /// One character for each column of the text: `^` below a token that differs.
    carets: String,
}

/// Empty if it would add nothing to the excerpt of the first difference. `how` is `None` if a checker
/// program decides.
pub fn side_by_side(
    how: Option<Comparison>,
    answer: Blob<'_>,
    output: Blob<'_>,
) -> io::Result<Vec<String>> {
    let start_of = |content| -> io::Result<_> {
        let (mut stream, mut text) =
            (Stream::open(content, how.map_or(Reading::Text, reading))?, Vec::new());
        stream.take_while(|_| true, BYTES_READ, |bytes| text.extend_from_slice(bytes))?;
        Ok((text, stream.peek()?.is_none()))
    };
    let texts = [start_of(answer)?, start_of(output)?];
    let starts = texts.each_ref().map(|(text, is_whole)| Start { text, is_whole: *is_whole });
    let mut rows = mark(how, starts).zip(1..).flat_map(|(lines, number)| rows_of(&lines, number));
    let first = Vec::from_iter(rows.by_ref().take(ROWS_SHOWN + 1));
    let mut shown = match how {
        Some(_) if first.len() > ROWS_SHOWN => around_differences(first.into_iter().chain(rows)),
        _ => Vec::from_iter(
            first.into_iter().enumerate().map(|(at, row)| (at < ROWS_SHOWN).then_some(row)),
        ),
    };
    if starts.iter().any(|start| !start.is_whole) && matches!(shown.last(), Some(Some(_))) {
        shown.push(None);
    }
    let has_one_mark =
        |row: &Row| row.cells.iter().all(|cell| cell.carets.split_whitespace().count() < 2);
    let adds_nothing = matches!(&shown[..], [Some(only)] if has_one_mark(only))
        || shown.iter().flatten().all(|row| !row.differs);
    Ok(if how.is_some() && adds_nothing { Vec::new() } else { draw(&shown) })
}

fn rows_of(lines: &MarkedLines<'_>, number: usize) -> Vec<Row> {
    let [mut expected, mut actual] =
        lines.sides.each_ref().map(|pieces| cells_of(pieces).into_iter());
    let row = |position: usize| {
        let cells = [expected.next(), actual.next()];
        let goes_on = position == 0 || cells.iter().any(Option::is_some);
        let cells = cells.map(Option::unwrap_or_default);
        let differs = lines.differ_in_spacing || cells.iter().any(|cell| cell.carets.contains('^'));
        goes_on.then(|| Row { number: (position == 0).then_some(number), cells, differs })
    };
    (0..).map_while(row).collect()
}

/// A line breaks between two tokens, and within one only if that is wider than a cell.
fn cells_of(pieces: &[Piece<'_>]) -> Vec<Cell> {
    let (mut cells, mut cell) = (Vec::new(), Cell::default());
    for (position, piece) in pieces.iter().enumerate() {
        let is_inner_space =
            position + 1 < pieces.len() && piece.text.iter().all(|&byte| byte == b' ');
        let text =
            if is_inner_space { " ".repeat(piece.text.len()) } else { show::marked(piece.text) };
        let width = measure_text_width(&text);
        if !is_inner_space && width <= CELL_WIDTH && cell.carets.len() + width > CELL_WIDTH {
            cells.push(std::mem::take(&mut cell));
        }
        for character in text.chars() {
            let width = textwrap::core::display_width(character.encode_utf8(&mut [0; 4]));
            if cell.carets.len() + width > CELL_WIDTH {
                cells.push(std::mem::take(&mut cell));
            }
            cell.text.push(character);
            cell.carets.extend(std::iter::repeat_n(if piece.differs { '^' } else { ' ' }, width));
        }
    }
    cells.push(cell);
    cells
}

/// The rows that differ, each after the row before it. `None` stands for rows that are left out.
fn around_differences(rows: impl Iterator<Item = Row>) -> Vec<Option<Row>> {
    let (mut shown, mut before) = (Vec::new(), None);
    let (mut line, mut has_gap) = (None, false);
    for mut row in rows {
        line = row.number.or(line);
        if shown.len() >= ROWS_SHOWN {
            has_gap = true;
            break;
        }
        if row.differs {
            shown.extend(std::mem::take(&mut has_gap).then_some(None));
            shown.extend(before.take().map(Some));
            shown.push(Some(row));
        } else {
            row.number = line;
            has_gap |= before.replace(row).is_some();
        }
    }
    shown.extend((has_gap || before.is_some()).then_some(None));
    shown
}

fn draw(rows: &[Option<Row>]) -> Vec<String> {
    let widths = rows.iter().flatten().map(|row| row.cells[0].carets.len());
    let width = widths.fold("expected".len(), usize::max);
    let line = |margin: &str, left: &str, right: &str| {
        let left = pad_str(left, width, Alignment::Left, None);
        format!("{margin:>6}  {left}  {right}").trim_end().to_owned()
    };
    let mut lines = vec![line("line", "expected", "actual")];
    for row in rows {
        let Some(Row { number, cells: [expected, actual], differs }) = row else {
            lines.push(line("…", "", ""));
            continue;
        };
        let number = number.map(|number| number.to_string()).unwrap_or_default();
        let margin = format!("{}{number:>5}", if *differs { ">" } else { " " });
        lines.push(line(&margin, &expected.text, &actual.text));
        // For a row of one token, the sign in the margin says enough.
        let has_several_tokens = |cell: &Cell| cell.text.trim().contains(' ');
        if *differs && [expected, actual].into_iter().any(has_several_tokens) {
            lines.push(line("", &expected.carets, &actual.carets));
        }
    }
    lines.retain(|line| !line.is_empty());
    lines
}
