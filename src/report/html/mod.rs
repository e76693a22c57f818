//! One self-contained page. The totals are plain HTML; a script draws the rest from embedded JSON
//! a page at a time, which keeps it quick however many rows there are.

use std::io::{self, Write};

use askama::Template;

use super::json::milliseconds;
use super::totals::{self, Totals};
use super::{Row, Summary};
use crate::model::{Standing, Verdict};
use crate::text::show;

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    summary: &'a Summary,
    tone: &'static str,
    table: Totals,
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
    let tile = |verdict: Verdict| {
        let worst =
            rows.iter().filter(|row| row.verdict == verdict).map(|row| row.standing()).min();
        Tile {
            code: verdict.code(),
            meaning: meaning(verdict),
            tone: tone(worst.unwrap_or(Standing::Passed)),
            count: show::grouped(summary.count(verdict)),
        }
    };
    let page = Page {
        summary,
        tone: tone(summary.headline().standing()),
        table: totals::by_solver(summary),
        tiles: summary.verdicts().into_iter().map(tile).collect(),
        style: include_str!("page.css"),
        script: include_str!("page.js"),
        data: data(summary, rows)?,
    };
    page.write_into(file)
}

/// Rows are arrays, in the order that `page.js` unpacks them.
fn data(summary: &Summary, rows: &[Row]) -> io::Result<String> {
    let groups: Vec<_> =
        summary.tallies.iter().map(|group| (&group.problem, &group.solver)).collect();
    let pack = |row: &Row| {
        let [wall, cpu, limit] =
            [row.wall, row.cpu, row.time_limit].map(|time| time.map(milliseconds));
        let group = summary.position_of(row);
        let verdict = row.verdict.code();
        let tone = tone(row.standing());
        let Row { case, memory_kib, exit, answer, message, .. } = row;
        serde_json::to_string(&(
            case, group, verdict, tone, wall, cpu, limit, memory_kib, exit, answer, message,
        ))
    };
    let rows = rows.iter().map(pack).collect::<Result<Vec<_>, _>>()?.join(",\n");
    let json = format!(r#"{{"groups":{},"rows":[{rows}]}}"#, serde_json::to_string(&groups)?);
    // Inside a script element, only `<` can begin anything but text.
    Ok(json.replace('<', r"\u003c"))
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

fn meaning(verdict: Verdict) -> &'static str {
    match verdict {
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
