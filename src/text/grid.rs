//! Columns that line up on a terminal, with colours and Hangul too.

use std::collections::HashSet;
use std::ops::Range;

use console::{Alignment, measure_text_width, pad_str, truncate_str};

use super::show;

const GAP: &str = "  ";
/// To keep a table in one piece, no text is made narrower than this.
const SHORTEST_TEXT: usize = 16;

/// Columns are aligned to the left, unless it is made by [`Grid::aligned`].
#[derive(Default)]
pub struct Grid {
    alignments: Vec<Alignment>,
    rows: Vec<Vec<String>>,
}

impl Grid {
    pub fn aligned(alignments: impl IntoIterator<Item = Alignment>) -> Self {
        Self { alignments: alignments.into_iter().collect(), rows: Vec::new() }
    }

    pub fn push(&mut self, cells: impl IntoIterator<Item = impl ToString>) {
        self.rows.push(cells.into_iter().map(|cell| cell.to_string()).collect());
    }

    /// Like [`Self::lines`], within `width`. Long texts are shortened first. If that is not enough, the last
    /// columns go into further tables, each after an empty line and with the columns that name a row again.
    pub fn lines_within(mut self, width: usize) -> Vec<String> {
        let mut widths = self.widths();
        let total = |widths: &[usize]| widths.iter().map(|width| width + GAP.len()).sum::<usize>();
        let room = width + GAP.len();
        let mut shortened = widths.clone();
        while total(&shortened) > room
            && let Some(widest) =
                shortened.iter_mut().skip(1).max().filter(|widest| **widest > SHORTEST_TEXT)
        {
            *widest -= 1;
        }
        if total(&shortened) <= room {
            widths = shortened;
        } else if let Some((first, others)) = widths.split_first_mut() {
            *first = (*first).min(width * 3 / 5);
            others
                .iter_mut()
                .for_each(|other| *other = (*other).min(width.saturating_sub(*first + GAP.len())));
        }
        for row in self.rows.iter_mut().filter(|row| row.len() > 1) {
            row.iter_mut().zip(&widths).for_each(|(cell, &width)| *cell = shorten(cell, width));
        }
        let names = self.naming_columns(&widths, width / 2);
        let (mut tables, mut start) = (Vec::new(), names);
        while start < widths.len() || tables.is_empty() {
            let fits = |&end: &usize| total(&widths[..names]) + total(&widths[start..end]) <= room;
            let end = (start + 1..=widths.len()).take_while(fits).last().unwrap_or(start + 1);
            tables.push(Vec::from_iter(self.with_columns([0..names, start..end]).lines()));
            start = end;
        }
        tables.join(&String::new())
    }

    /// How many columns name a row: two if the first has repeats, and both fit in `room` beside any other.
    fn naming_columns(&self, widths: &[usize], room: usize) -> usize {
        let mut seen = HashSet::new();
        let has_repeats = !self.rows.iter().all(|row| seen.insert(row.first()));
        match widths {
            [first, second, others @ ..] if has_repeats && first + second + GAP.len() <= room => {
                1 + usize::from(others.iter().all(|other| other + GAP.len() <= room))
            }
            _ => 1,
        }
    }

    fn with_columns(&self, columns: [Range<usize>; 2]) -> Self {
        fn picked<T: Clone>(all: &[T], columns: &[Range<usize>]) -> Vec<T> {
            columns.iter().cloned().flatten().filter_map(|at| all.get(at).cloned()).collect()
        }
        let rows = self.rows.iter().map(|row| picked(row, &columns)).collect();
        Self { alignments: picked(&self.alignments, &columns), rows }
    }

    fn widths(&self) -> Vec<usize> {
        let mut widths = vec![0; self.rows.iter().map(Vec::len).max().unwrap_or(0)];
        for row in self.rows.iter().filter(|row| row.len() > 1) {
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = measure_text_width(cell).max(*width);
            }
        }
        widths
    }

    /// One line for each row. A row of one cell is a remark: it spans the table.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let widths = self.widths();
        self.rows.iter().map(move |row| {
            let alignments = self.alignments.iter().chain(std::iter::repeat(&Alignment::Left));
            let columns = row.iter().zip(&widths).zip(alignments);
            let cells: Vec<_> =
                columns.map(|((cell, &width), &side)| pad_str(cell, width, side, None)).collect();
            cells.join(GAP).trim_end().to_owned()
        })
    }
}

/// A path says most at its end, and any other text at its start.
fn shorten(cell: &str, width: usize) -> String {
    let is_path = cell.contains(['/', '.']) && !cell.contains([':', '\x1B']);
    if is_path { show::end_of(cell, width) } else { truncate_str(cell, width, "…").into_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_part_of_a_wide_table_tells_its_rows_apart() {
        let mut table = Grid::default();
        table.push(["p", "a", "1234567", "7654321"]);
        table.push(["p", "b", "1", "2"]);
        let parts = ["p  a  1234567", "p  b  1", "", "p  a  7654321", "p  b  2"];
        assert_eq!(table.lines_within(20), parts);
    }

    #[test]
    fn hangul_counts_as_two_columns() {
        let mut table = Grid::aligned([Alignment::Left, Alignment::Right]);
        table.push(["한글", "1"]);
        table.push(["a remark that is wider"]);
        table.push(["a", "100"]);
        let lines: Vec<_> = table.lines().collect();
        assert_eq!(lines, ["한글    1", "a remark that is wider", "a     100"]);
    }
}
