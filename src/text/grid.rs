//! Columns that line up on a terminal, with colours and Hangul too.

use console::{Alignment, measure_text_width, pad_str};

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

    /// One line for each row. A row of one cell is a remark: it spans the table.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let mut widths = vec![0; self.rows.iter().map(Vec::len).max().unwrap_or(0)];
        for row in self.rows.iter().filter(|row| row.len() > 1) {
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = measure_text_width(cell).max(*width);
            }
        }
        self.rows.iter().map(move |row| {
            let alignments = self.alignments.iter().chain(std::iter::repeat(&Alignment::Left));
            let columns = row.iter().zip(&widths).zip(alignments);
            let cells: Vec<_> =
                columns.map(|((cell, &width), &side)| pad_str(cell, width, side, None)).collect();
            cells.join("  ").trim_end().to_owned()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
