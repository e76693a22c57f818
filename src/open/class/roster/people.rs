//! A roster, and the people on it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use super::layout::{self, Layout, Site};
use super::table::{Row, Table};
use crate::error::{Result, bail};
use crate::text::show;

pub struct Roster {
    pub file: PathBuf,
    pub(super) table: Table,
    pub(super) layout: Layout,
    pub(super) people: Vec<Person>,
}

pub(super) struct Person {
    /// The position of their row.
    pub(super) row: usize,
    pub(super) name: String,
    pub(super) id: String,
    /// The other cells that may tell who they are.
    pub(super) others: Vec<String>,
    /// Going by Moodle's worksheet.
    pub(super) has_handed_in: bool,
}

impl Roster {
    pub fn read(file: &Path, encoding: Option<&'static Encoding>) -> Result<Self> {
        let (mut table, name) = (Table::read(file, encoding)?, show::path(file));
        if table.rows.is_empty() {
            bail!("the roster {name} is empty");
        }
        table.rows.drain(..layout::title_rows(&table.rows));
        let layout = layout::of(&table.rows);
        let rows = table.rows.iter().enumerate().skip(layout.first_row);
        let people = Vec::from_iter(
            rows.map(|(position, row)| Person::of(position, row, &layout))
                .filter(|person| !person.name.is_empty()),
        );
        if people.is_empty() {
            bail!("the roster {name} names no student");
        }
        let mut lines = HashMap::new();
        for Person { id, row, .. } in people.iter().filter(|person| !person.id.is_empty()) {
            if let Some(first) = lines.insert(id, table.rows[*row].line) {
                bail!("{name}:{}: the id {id} is on line {first} too", table.rows[*row].line);
            }
        }
        Ok(Self { file: file.to_owned(), table, layout, people })
    }

    pub fn site(&self) -> Site {
        self.layout.site
    }
}

impl Person {
    fn of(position: usize, row: &Row, layout: &Layout) -> Self {
        let parts = layout.names.iter().flat_map(|&column| row.cell(column).split_whitespace());
        let (name, id) =
            (Vec::from_iter(parts).join(" "), layout.id.map_or("", |column| row.cell(column)));
        // A column of numbers with a gap is often saved with decimals.
        let id = id.strip_suffix(".0").unwrap_or(id);
        let id = if layout.site == Site::Moodle { layout::final_digits(id) } else { id };
        let others = layout.others.iter().map(|&column| row.cell(column).to_owned()).collect();
        // The first date or dash after the maximum grade is that of the submission.
        let is_date = |cell: &String| cell.contains(|c: char| c.is_ascii_digit());
        let later = row.cells.iter().skip(layout.assignments[0].column + 2);
        let has_handed_in = layout.site == Site::Moodle
            && (later.take(3).take_while(|cell| *cell != "-").any(is_date)
                || row.cells.iter().any(|cell| cell.starts_with("Submitted for grading")));
        Self {
            has_handed_in,
            row: position,
            name: if name.is_empty() { id.to_owned() } else { name },
            id: show::text(id),
            others,
        }
    }

    /// Moodle's status goes on after a dash with how late the work is. It may go on with a date too.
    pub fn lateness(&self) -> Option<String> {
        let remarks = self.others.iter().flat_map(|cell| cell.split(" - ").skip(1));
        let longest_number =
            |text: &str| text.split(|c: char| !c.is_ascii_digit()).map(str::len).max();
        remarks
            .into_iter()
            .find(|remark| matches!(longest_number(remark), Some(1..=3)))
            .map(show::text)
    }
}
