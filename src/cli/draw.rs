//! Draws a summary on the terminal.

use console::{StyledObject, style};

use super::args::Verbosity;
use super::exit::Exit;
use super::terminal::{Terminal, screen_width};
use crate::error::{Error, Result, error};
use crate::model::Standing;
use crate::report::tables::{Content, Table};
use crate::report::{Finding, Section, Severity, Summary};
use crate::text::{Alignment, Grid, show};

const USUAL_WIDTH: usize = 80;

/// Prints `blocks` and then the summary, with an empty line between any two. Its warnings were printed
/// when they were given.
pub fn summary(
    summary: &Summary,
    mut blocks: Vec<Vec<String>>,
    verbosity: Verbosity,
    terminal: &mut Terminal,
) -> Result<Exit> {
    blocks.extend(summary.sections.iter().flat_map(|section| section_blocks(section, verbosity)));
    let headline = summary.headline;
    if !verbosity.quiet || !headline.passed() {
        let last_line =
            format!("{} {}", paint(format!("{headline}."), headline.standing()), summary.detail);
        blocks.push([&[last_line], &summary.notes[..], &summary.written].concat());
    }
    blocks.retain(|block| !block.is_empty());
    terminal.prose(&blocks.join(&String::new()));

    let errors: Vec<_> =
        summary.findings().filter(|finding| finding.severity == Severity::Error).collect();
    errors.iter().for_each(|error| {
        terminal.error(&Error::new(&error.text).with_lines(error.details.clone()))
    });
    match errors.len() {
        0 => Ok(Exit::success_if(headline.passed())),
        count => Err(error!("{} could not be verified", show::counted(count, "package"))),
    }
}

fn section_blocks(section: &Section, verbosity: Verbosity) -> Vec<Vec<String>> {
    let shown = match verbosity {
        Verbosity { quiet: true, .. } => 0,
        Verbosity { verbose: true, .. } => usize::MAX,
        _ => section.tables.len(),
    };
    let mut blocks: Vec<_> = section.all_tables().take(shown).map(table_lines).collect();
    let is_wanted = |kind: Severity| !verbosity.quiet || kind.standing() == Standing::Failed;
    let is_shown =
        |found: &&Finding| found.severity != Severity::Error && is_wanted(found.severity);
    blocks.push(section.findings.iter().filter(is_shown).flat_map(finding_lines).collect());
    if blocks.iter().any(|block| !block.is_empty()) {
        blocks
            .insert(0, section.title.iter().map(|title| style(title).bold().to_string()).collect());
    }
    blocks
}

fn finding_lines(finding: &Finding) -> Vec<String> {
    let label = match finding.severity {
        Severity::Result(verdict) => format!("{verdict:<7}"),
        other => format!("{}:", other.label()),
    };
    let label = paint(label, finding.severity.standing());
    titled(format!("{} {}", label, finding.text), &finding.details)
}

/// A line, with its `details` indented below it.
pub fn titled(title: String, details: &[String]) -> Vec<String> {
    [title]
        .into_iter()
        .chain(
            details.iter().map(|line| {
                if line.is_empty() { String::new() } else { format!("        {line}") }
            }),
        )
        .collect()
}

fn table_lines(table: &Table) -> Vec<String> {
    let columns = || table.columns.iter();
    let side =
        |content| if content == Content::Figures { Alignment::Right } else { Alignment::Left };
    let mut grid = Grid::aligned(columns().map(|column| side(column.content)));
    grid.push(columns().map(|column| style(&column.title).bold()));
    for index in 0..table.height() {
        let cells = columns().map(|column| &column.cells[index]);
        grid.push(cells.map(|cell| {
            cell.standing.map_or(style(&cell.text), |standing| paint(&cell.text, standing))
        }));
    }
    fitted(grid)
}

/// A table that fits the screen, or the usual one where there is none.
pub fn fitted(grid: Grid) -> Vec<String> {
    grid.lines_within(screen_width().unwrap_or(USUAL_WIDTH))
}

/// A table that fits the screen. Where there is none, it keeps every name whole and every row on one line.
pub fn listing(grid: Grid) -> Vec<String> {
    grid.lines_within(listing_width())
}

pub fn listing_width() -> usize {
    screen_width().unwrap_or(u16::MAX.into())
}

/// A grid whose first line is `titles`.
pub fn grid(titles: &[&str]) -> Grid {
    let mut grid = Grid::default();
    grid.push(titles.iter().map(|title| style(title).bold()));
    grid
}

pub fn paint<T>(text: T, standing: Standing) -> StyledObject<T> {
    match standing {
        Standing::Passed => style(text).green(),
        Standing::Failed => style(text).red().bold(),
        Standing::Expected => style(text).cyan(),
        Standing::Unchecked => style(text).yellow(),
        Standing::Skipped => style(text).dim(),
    }
}
