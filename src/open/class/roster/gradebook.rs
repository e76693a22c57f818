//! A copy of a roster with the marks filled in.

use super::layout::{Assignment, Site, number};
use super::people::Roster;
use crate::error::{Result, error};
use crate::model::{Mark, Score};
use crate::text::{near_miss, show};

/// A column that gets marks.
pub struct Column {
    assignment: Assignment,
    /// `None` for the total.
    pub problem: Option<String>,
}

/// The position of a student's row, and a mark for each column. One that is `None` is not known.
pub type Grade = (usize, Vec<Option<Mark>>);

impl Roster {
    /// Each problem goes into the assignment of its name. Otherwise the total goes into the one that the user has
    /// `chosen`, or into the only one.
    pub fn columns(&self, problems: &[&str], chosen: Option<&str>) -> Result<Vec<Column>> {
        let all = &self.layout.assignments;
        let plain = |text: &str| {
            String::from_iter(text.to_lowercase().chars().filter(|c| c.is_alphanumeric()))
        };
        let titled = |name: &str| {
            let header = &self.table.rows[0];
            let is_it = |found: &&Assignment| {
                [&found.title, header.cell(found.column)]
                    .iter()
                    .any(|title| plain(title) == plain(name))
            };
            let mut found = all.iter().filter(is_it);
            found.next().filter(|_| found.next().is_none()).cloned()
        };
        let of_problem = |problem: &&str| {
            Some(Column { assignment: titled(problem)?, problem: Some((*problem).to_owned()) })
        };
        let by_problem: Option<Vec<_>> = problems.iter().map(of_problem).collect();
        let total = |assignment| Ok(vec![Column { assignment, problem: None }]);
        let (name, titles) =
            (show::path(&self.file), Vec::from_iter(all.iter().map(|found| found.title.clone())));
        match (chosen, by_problem, &all[..]) {
            (Some(chosen), ..) if self.site() == Site::Canvas => titled(chosen).map_or_else(
                || {
                    Err(error!("`{chosen}` is not one assignment of {name}")
                        .with_help(near_miss(chosen, titles.iter().map(String::as_str))))
                },
                total,
            ),
            (_, Some(mut columns), _) => {
                columns.sort_by_key(|column| column.assignment.column);
                Ok(columns)
            }
            (_, _, [only]) => total(only.clone()),
            _ => Err(error!("{name} has several assignments: {}", show::some_of(&titles))
                .with_help("--assignment names the one that gets the total")),
        }
    }

    /// The file, and how many grades that it had already are now others. `grades` must be in the order of their rows.
    pub fn filled(&self, columns: &[Column], grades: &[Grade]) -> (Vec<u8>, usize) {
        let (mut changes, mut replaced) = (Vec::new(), 0);
        let header = self.table.rows.first().filter(|_| self.layout.first_row > 0);
        let new = columns
            .iter()
            .map(|column| &column.assignment)
            .filter(|new| header.is_some_and(|header| new.column >= header.cells.len()));
        changes.extend(new.map(|new| (0, new.column, new.title.clone())));
        for (row, marks) in grades {
            for (Column { assignment, .. }, mark) in columns.iter().zip(marks) {
                let old = self.table.rows[*row].cell(assignment.column);
                // Canvas writes these for a student who is excused, or does not have the assignment.
                let Some(grade) = mark
                    .and_then(|mark| scaled(mark, assignment))
                    .filter(|_| old != "EX" && old != "N/A")
                else {
                    continue;
                };
                replaced += usize::from(number(old).is_some_and(|old| old != grade));
                changes.push((*row, assignment.column, self.spelled(grade, assignment)));
            }
        }
        (self.table.with(&changes), replaced)
    }

    /// With the decimal mark that the file uses.
    fn spelled(&self, grade: Score, Assignment { maximum, .. }: &Assignment) -> String {
        let has_comma =
            !maximum.contains('.') && (maximum.contains(',') || self.table.delimiter == ';');
        let text = format!("{:.2}", grade.to_f64());
        if has_comma { text.replace('.', ",") } else { text }
    }
}

fn scaled(mark: Mark, assignment: &Assignment) -> Option<Score> {
    let score = match number(&assignment.maximum).filter(|&most| most > Score::ZERO) {
        Some(most) => most.share(mark.score, mark.out_of?),
        None => mark.score,
    };
    Some(score.to_two_places())
}
