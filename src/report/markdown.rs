//! Markdown that is short enough for a pull request comment or a CI job summary.

use std::io::{self, Write};

use super::tables::{self, Content, Table};
use super::{Row, Tallies};
use crate::model::Standing;
use crate::text::show;

/// With these, a report stays under GitHub's 65,536 characters for a comment.
const MOST_FAILURES: usize = 30;
const MOST_LINES: usize = 100;
const MOST_GROUP_TABLES: usize = 5;
const LONGEST_CELL: usize = 160;

pub fn write(file: &mut dyn Write, summary: &Tallies, rows: &[Row]) -> io::Result<()> {
    writeln!(file, "## caserun: {}\n\n{}", summary.headline(), summary.counts())?;
    for sentence in summary.unmet_expectations().take(MOST_LINES) {
        writeln!(file, "\n**Unmet:** {}", code(&sentence))?;
    }
    if let Some(sentence) = summary.disagreements.sentence() {
        writeln!(file, "\n{}", code(&sentence))?;
    }
    write_totals(file, &tables::by_solver(summary))?;
    tables::by_group(summary)
        .iter()
        .take(MOST_GROUP_TABLES)
        .try_for_each(|table| write_totals(file, table))?;

    if summary.failed() > 0 {
        writeln!(file, "\n### Failures\n\n| verdict | case | solver | message |")?;
        writeln!(file, "| --- | --- | --- | --- |")?;
        for row in rows.iter().filter(|row| row.standing() == Standing::Failed).take(MOST_FAILURES)
        {
            let texts = [&row.case, &row.solver, &row.message].map(|text| code_cell(text));
            write_row(file, [row.verdict.to_string()].into_iter().chain(texts))?;
        }
        write_remainder(file, summary.failed(), MOST_FAILURES)?;
    }
    Ok(())
}

fn write_totals(file: &mut dyn Write, table: &Table) -> io::Result<()> {
    if table.height() == 0 {
        return Ok(());
    }
    let columns = || table.columns.iter();
    writeln!(file)?;
    write_row(file, columns().map(|column| title_cell(&column.title)))?;
    write_row(
        file,
        columns().map(|column| if column.is_numeric() { "--:" } else { "---" }.into()),
    )?;
    for index in 0..table.height().min(MOST_LINES) {
        let cells = columns().map(|column| match column.content {
            Content::Names => code_cell(&column.cells[index].text),
            Content::Words | Content::Figures => column.cells[index].text.clone(),
        });
        write_row(file, cells)?;
    }
    write_remainder(file, table.height(), MOST_LINES)
}

fn write_row(file: &mut dyn Write, cells: impl Iterator<Item = String>) -> io::Result<()> {
    writeln!(file, "| {} |", cells.collect::<Vec<_>>().join(" | "))
}

fn write_remainder(file: &mut dyn Write, count: usize, shown: usize) -> io::Result<()> {
    match count.saturating_sub(shown) {
        0 => Ok(()),
        more => writeln!(file, "\n…and {} more, in the CSV report.", show::grouped(more)),
    }
}

/// A group's name is the user's text.
fn title_cell(title: &str) -> String {
    if title.chars().all(|c| c.is_alphanumeric() || c == ' ') {
        title.to_owned()
    } else {
        code_cell(title)
    }
}

/// In a table, a `|` ends the cell even inside a code span.
fn code_cell(text: &str) -> String {
    code(&show::shortened(text, LONGEST_CELL)).replace('|', r"\|")
}

/// Only in a code span does an address stay no link, `@name` no mention, and two spaces two.
fn code(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let needs_padding = text.starts_with(['`', ' ']) || text.ends_with(['`', ' ']);
    let padding = if needs_padding { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}
