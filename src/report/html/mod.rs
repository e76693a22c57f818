//! One self-contained page. The totals are plain HTML. A script draws the rest from embedded JSON,
//! a page at a time, which keeps it quick however many rows there are.

use std::io::{self, Write};

use askama::Template;

use super::json::{milliseconds, of_run};
use super::row::Row;
use super::summary::Summary;
use super::tables::{Cell, Column, Content};
use super::tally::Tally;
use crate::model::{Score, Standing, Verdict};
use crate::text::show;

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    summary: &'a Summary,
    tiles: Vec<Tile>,
    style: &'static str,
    script: &'static str,
    data: String,
}

struct Tile {
    code: &'static str,
    meaning: &'static str,
    tone: &'static str,
    count: String,
}

pub fn write(file: &mut dyn Write, summary: &Summary, rows: &[Row]) -> io::Result<()> {
    let verdicts = summary.tallies.verdicts().into_iter();
    let tiles = verdicts.flat_map(|verdict| tiles(verdict, rows)).collect();
    let style = include_str!("page.css");
    let script = concat!(
        include_str!("common.js"),
        include_str!("chart.js"),
        include_str!("runs.js"),
        include_str!("spread.js"),
        include_str!("matrix.js"),
        include_str!("cases.js"),
        include_str!("page.js")
    );
    let page = Page { summary, tiles, style, script, data: data(summary, rows)? };
    page.write_into(file)
}

/// Failures that were expected are counted apart from the others.
fn tiles(verdict: Verdict, rows: &[Row]) -> Vec<Tile> {
    let mut standings: Vec<_> =
        rows.iter().filter(|row| row.verdict == verdict).map(Row::standing).collect();
    standings.sort_unstable();
    let tile = |alike: &[Standing]| Tile {
        code: verdict.code(),
        meaning: meaning(verdict, alike[0]),
        tone: tone(alike[0]),
        count: show::grouped(alike.len()),
    };
    standings.chunk_by(PartialEq::eq).map(tile).collect()
}

/// Tallies and rows are arrays, in the order in which `common.js` unpacks them.
fn data(summary: &Summary, rows: &[Row]) -> io::Result<String> {
    let pack_tally = |tally: &Tally| {
        let total = summary.tallies.scores(tally).total;
        let figures = [total.map(|mark| mark.score), total.and_then(|mark| mark.out_of)];
        let [score, out_of] = figures.map(|figure| figure.map(Score::to_f64));
        serde_json::json!([tally.problem, tally.solver, score, out_of])
    };
    let pack_row = |row: &Row| {
        let times = [row.wall, row.cpu, row.time_limit].map(|time| time.map(milliseconds));
        let score = row.mark.map(|mark| mark.score.rounded().to_f64());
        let (tally, code) = (summary.tallies.position_of(row), row.verdict.code());
        let texts = [&row.exit, &row.answer, &row.group_names(), &row.explanation().join("\n")];
        let cells =
            (&row.case, tally, code, tone(row.standing()), times, row.memory_kib, score, texts);
        serde_json::to_string(&cells)
    };
    let tallies: serde_json::Value = summary.tallies.tallies.iter().map(pack_tally).collect();
    let rows = rows.iter().map(pack_row).collect::<Result<Vec<_>, _>>()?.join(",\n");
    let runs = serde_json::Value::from_iter(summary.runs.iter().map(of_run));
    let command = summary.command.name();
    // Inside a script element, only `<` can begin anything but text.
    Ok(format!(r#"{{"command":"{command}","runs":{runs},"tallies":{tallies},"rows":[{rows}]}}"#)
        .replace('<', r"\u003c"))
}

fn column_class(column: &Column) -> &'static str {
    match column.content {
        Content::Names => "name",
        Content::Words => "words",
        Content::Figures => "number",
    }
}

fn cell_tone(cell: &Cell) -> &'static str {
    cell.standing.map_or("plain", tone)
}

fn tone(standing: Standing) -> &'static str {
    match standing {
        Standing::Failed => "failed",
        Standing::Skipped => "skipped",
        Standing::Unchecked => "unchecked",
        Standing::Expected => "expected",
        Standing::Passed => "passed",
    }
}

fn meaning(verdict: Verdict, standing: Standing) -> &'static str {
    match verdict {
        Verdict::Skipped if standing == Standing::Expected => "not needed",
        _ if standing == Standing::Expected => "expected or allowed",
        Verdict::Accepted => "accepted",
        Verdict::Unchecked => "nothing to compare",
        Verdict::WrongAnswer => "wrong answer",
        Verdict::TimeLimit => "time limit",
        Verdict::MemoryLimit => "memory limit",
        Verdict::OutputLimit => "output limit",
        Verdict::RuntimeError => "crashed",
        Verdict::CompileError => "does not compile",
        Verdict::Partial => "some of the points",
        Verdict::Missing => "not handed in",
        Verdict::Invalid => "bad input",
        Verdict::Error => "not judged",
        Verdict::Skipped => "not reached",
    }
}
