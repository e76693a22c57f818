//! Markdown that is short enough for a pull request comment or a CI job summary.

use std::io::{self, Write};

use super::row::Row;
use super::summary::Summary;
use super::tables::{Content, Table};
use crate::model::{Command, Standing};
use crate::text::show;

/// With these, a report stays under GitHub's 65,536 characters for a comment.
const MOST_FAILURES: usize = 30;
const MOST_EXPLAINED: usize = 5;
const MOST_LINES: usize = 100;
const MOST_TABLES: usize = 6;
const LONGEST_FINDING: usize = 400;
const LONGEST_CELL: usize = 160;

pub fn write(file: &mut dyn Write, summary: &Summary, rows: &[Row]) -> io::Result<()> {
    writeln!(file, "## caserun: {}\n\n{}", summary.headline, summary.detail)?;
    summary.notes.iter().try_for_each(|note| writeln!(file, "\n{}", code(note)))?;
    for (position, finding) in summary.findings().take(MOST_LINES).enumerate() {
        let text = code(&show::shortened(&finding.text, LONGEST_FINDING));
        writeln!(file, "\n**{}:** {}", finding.severity.label(), text)?;
        if position < MOST_EXPLAINED && !finding.details.is_empty() {
            writeln!(file)?;
            let mut lines = finding.details.iter().map(|line| show::shortened(line, LONGEST_CELL));
            lines.try_for_each(|line| writeln!(file, "    {line}"))?;
        }
    }
    write_remainder(file, summary.findings().count(), MOST_LINES)?;
    let sections = summary.sections.iter();
    let tables =
        sections.flat_map(|section| section.all_tables().map(|table| (&section.title, table)));
    for (title, table) in tables.take(MOST_TABLES) {
        title.iter().try_for_each(|title| writeln!(file, "\n### {}", code(title)))?;
        write_table(file, table)?;
    }

    // The findings of the other commands name the failures that matter.
    let failed = summary.tallies.failed();
    if failed > 0 && summary.command == Command::Run {
        writeln!(file, "\n### Failures\n\n| verdict | case | solver | message |")?;
        writeln!(file, "| --- | --- | --- | --- |")?;
        for row in rows.iter().filter(|row| row.standing() == Standing::Failed).take(MOST_FAILURES)
        {
            let texts = [&row.case, &row.solver, &row.message].map(|text| code_cell(text));
            write_row(file, [row.verdict.to_string()].into_iter().chain(texts))?;
        }
        write_remainder(file, failed, MOST_FAILURES)?;
    }
    Ok(())
}

fn write_table(file: &mut dyn Write, table: &Table) -> io::Result<()> {
    let columns = || table.columns.iter();
    writeln!(file)?;
    write_row(file, columns().map(|column| plain_or_code(&column.title)))?;
    let rule = |content| if content == Content::Figures { "--:" } else { "---" };
    write_row(file, columns().map(|column| rule(column.content).to_owned()))?;
    for index in 0..table.height().min(MOST_LINES) {
        let cells = columns().map(|column| match (column.content, &column.cells[index].text) {
            (Content::Names, text) => code_cell(text),
            (Content::Words, text) => plain_or_code(text),
            (Content::Figures, text) => text.clone(),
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

/// For a cell that may hold the user's text, such as a group's name or a student's id.
fn plain_or_code(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || " -/()".contains(c));
    if is_plain { text.to_owned() } else { code_cell(text) }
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
