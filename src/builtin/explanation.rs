//! Why an answer is what it is: sentences, and tables that are abridged when long.

use crate::text::{Alignment, Grid, show};

/// How many rows an abridged table keeps at each end.
const KEPT_AT_EACH_END: usize = 5;

pub struct Explanation {
    pub(super) text: String,
    is_complete: bool,
}

impl Explanation {
    pub fn new(is_complete: bool) -> Self {
        Self { text: String::new(), is_complete }
    }

    pub fn paragraph(&mut self, sentences: impl AsRef<str>) {
        self.text.extend(["\n", sentences.as_ref(), "\n"]);
    }

    /// A name as the explanation shows it.
    pub fn name(&self, name: &[u8]) -> String {
        let most = if self.is_complete { usize::MAX } else { 32 };
        show::shortened(&show::printable(name), most)
    }

    /// Adds a table with a row for each of `items`. Abridging keeps both ends and what `matters`.
    pub fn table<T, const COLUMNS: usize>(
        &mut self,
        columns: [(&str, Alignment); COLUMNS],
        items: &[T],
        matters: impl Fn(usize, &T) -> bool,
        row: impl Fn(usize, &T) -> [String; COLUMNS],
    ) {
        let shows_all = self.is_complete || items.len() <= 4 * KEPT_AT_EACH_END;
        let middle = KEPT_AT_EACH_END..items.len().saturating_sub(KEPT_AT_EACH_END);
        let mut table = Grid::aligned(columns.map(|(_, alignment)| alignment));
        table.push(columns.map(|(title, _)| title));
        let mut left_out = 0;
        for (index, item) in items.iter().enumerate() {
            if !(shows_all || !middle.contains(&index) || matters(index, item)) {
                left_out += 1;
                continue;
            }
            if left_out > 0 {
                table.push([format!("… {} more (-v shows all)", show::grouped(left_out))]);
                left_out = 0;
            }
            table.push(row(index, item));
        }
        for line in table.lines() {
            self.text.extend(["  ", &line, "\n"]);
        }
    }
}
