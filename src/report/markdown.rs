//! Markdown that is short enough for a pull request comment or a CI job summary.

use std::io::{self, Write};

use super::summary::Summary;
use crate::outcome::{Row, Standing};
use crate::text::show;

/// With these, a report stays under GitHub's 65,536 characters for a comment.
const MOST_FAILURES: usize = 30;
const MOST_GROUPS: usize = 100;
const LONGEST_CELL: usize = 160;

pub fn write(file: &mut dyn Write, summary: &Summary, rows: &[Row]) -> io::Result<()> {
    writeln!(file, "## caserun: {}\n\n{}", summary.result(), summary.headline())?;
    for sentence in summary.unmet_expectations().take(MOST_GROUPS) {
        writeln!(file, "\n**Unmet:** {}", escape(&sentence))?;
    }

    let table = summary.table();
    if table.height > 0 {
        let columns = || table.columns.iter();
        writeln!(file)?;
        write_row(file, columns().map(|column| column.title.as_str()))?;
        let rules: String =
            columns().map(|c| if c.is_numeric { " --: |" } else { " --- |" }).collect();
        writeln!(file, "|{rules}")?;
        for index in 0..table.height.min(MOST_GROUPS) {
            write_row(file, columns().map(|column| column.cells[index].as_str()))?;
        }
        write_remainder(file, table.height, MOST_GROUPS)?;
    }

    if summary.failed() > 0 {
        writeln!(
            file,
            "\n### Failures\n\n| verdict | case | solver | message |\n| --- | --- | --- | --- |"
        )?;
        for row in
            rows.iter().filter(|row| summary.standing(row) == Standing::Failed).take(MOST_FAILURES)
        {
            write_row(file, [row.verdict.code(), &row.case, &row.solver, &row.message])?;
        }
        write_remainder(file, summary.failed(), MOST_FAILURES)?;
    }
    Ok(())
}

fn write_row<'a>(file: &mut dyn Write, cells: impl IntoIterator<Item = &'a str>) -> io::Result<()> {
    let cells: Vec<_> =
        cells.into_iter().map(|cell| escape(&show::shortened(cell, LONGEST_CELL))).collect();
    writeln!(file, "| {} |", cells.join(" | "))
}

fn write_remainder(file: &mut dyn Write, count: usize, shown: usize) -> io::Result<()> {
    match count.saturating_sub(shown) {
        0 => Ok(()),
        more => writeln!(file, "\n…and {} more, in the CSV report.", show::grouped(more)),
    }
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' | '@' => {
                escaped.extend(['\\', character])
            }
            _ => escaped.push(character),
        }
    }
    escaped
}
