//! The JSON report. Fields may be added; anything else needs a new `format_version`.

use std::io::{self, Write};
use std::time::Duration;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::past_runs::PastRun;
use super::row::Row;
use super::summary::{Finding, Summary};
use super::tallies::Tallies;
use super::tally::Tally;
use crate::model::{Grade, Mark, Score, Verdict, Verdicts};

pub const FORMAT_VERSION: u32 = 1;

/// The rows are written one at a time, since there can be a million.
#[derive(Serialize)]
struct Report<'a> {
    format_version: u32,
    summary: Value,
    #[serde(serialize_with = "each_row")]
    rows: &'a [Row],
}

pub fn write(file: &mut dyn Write, summary: &Summary, rows: &[Row]) -> io::Result<()> {
    let report = Report { format_version: FORMAT_VERSION, summary: of_summary(summary), rows };
    serde_json::to_writer_pretty(&mut *file, &report)?;
    writeln!(file)
}

pub fn of_summary(summary: &Summary) -> Value {
    let all = &summary.tallies;
    let finding = |Finding { severity, text, details }: &Finding| json!({ "kind": severity.label(), "text": text, "details": details });
    json!({
        "command": summary.command.name(),
        "passed": summary.headline.passed(),
        "result": summary.headline.to_string(),
        "detail": summary.detail,
        "findings": Value::from_iter(summary.findings().map(finding)),
        "notes": summary.notes,
        "runs": Value::from_iter(summary.runs.iter().map(of_run)),
        "cases": all.cases,
        "rows": all.rows(),
        "failed": all.failed(),
        "verdicts": by_verdict(&|verdict| all.count(verdict)),
        "groups": Value::from_iter(all.tallies.iter().map(|tally| of_tally(all, tally))),
    })
}

pub fn of_run(run: &PastRun) -> Value {
    json!({
        "run": run.number,
        "label": run.label,
        "problem": run.problem,
        "solver": run.solver,
        "cases": run.cases,
        "rejected": run.rejected,
        "score": run.total.map(number),
        "relative_score": number(run.relative),
    })
}

fn of_tally(all: &Tallies, tally: &Tally) -> Value {
    let scores = all.scores(tally);
    let group = |Grade { name, verdict, mark }: &Grade| {
        let (score, max_score) = figures(*mark);
        json!({ "name": name, "verdict": verdict.code(), "score": score, "max_score": max_score })
    };
    let (score, max_score) = figures(scores.total);
    json!({
        "problem": tally.problem,
        "solver": tally.solver,
        "verdicts": by_verdict(&|verdict| tally.count(verdict)),
        "total_ms": tally.total_time.map(milliseconds),
        "slowest_ms": tally.slowest.as_ref().map(|&(time, _)| milliseconds(time)),
        "slowest_case": tally.slowest.as_ref().map(|(_, case)| case),
        "peak_memory_kib": tally.peak_memory_kib,
        "expect": codes(tally.permitted),
        "expect_unmet": all.unmet(tally).is_some(),
        "verdict": scores.verdict.code(),
        "score": score,
        "max_score": max_score,
        "mean_score": scores.mean.map(number),
        "relative_score": scores.relative.map(number),
        "groups": Value::from_iter(scores.groups.iter().map(group)),
    })
}

fn each_row<S: Serializer>(rows: &[Row], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(rows.iter().map(JsonRow::from))
}

#[derive(Serialize)]
pub struct JsonRow<'a> {
    case: &'a str,
    problem: &'a str,
    solver: &'a str,
    verdict: &'static str,
    wall_ms: Option<f64>,
    cpu_ms: Option<f64>,
    memory_kib: Option<u64>,
    exit: &'a str,
    answer: &'a str,
    message: &'a str,
    time_limit_ms: Option<f64>,
    expect: Vec<&'static str>,
    output_hash: &'a str,
    score: Option<f64>,
    max_score: Option<f64>,
    group: String,
    details: &'a [String],
}

impl<'a> From<&'a Row> for JsonRow<'a> {
    fn from(row: &'a Row) -> Self {
        let (score, max_score) = figures(row.mark);
        Self {
            case: &row.case,
            problem: &row.problem,
            solver: &row.solver,
            verdict: row.verdict.code(),
            wall_ms: row.wall.map(milliseconds),
            cpu_ms: row.cpu.map(milliseconds),
            memory_kib: row.memory_kib,
            exit: &row.exit,
            answer: &row.answer,
            message: &row.message,
            time_limit_ms: row.time_limit.map(milliseconds),
            expect: codes(row.claim.permitted),
            output_hash: &row.output_hash,
            score,
            max_score,
            group: row.group_names(),
            details: &row.details,
        }
    }
}

/// In the order of the alphabet.
fn by_verdict(count: &dyn Fn(Verdict) -> usize) -> Value {
    let mut counts = Value::from_iter(Verdict::ALL.map(|verdict| (verdict.code(), count(verdict))));
    counts.sort_all_objects();
    counts
}

fn codes(expect: Verdicts) -> Vec<&'static str> {
    expect.iter().map(Verdict::code).collect()
}

/// A mark's score, and the most that it could have been.
fn figures(mark: Option<Mark>) -> (Option<f64>, Option<f64>) {
    (mark.map(|mark| number(mark.score)), mark.and_then(|mark| mark.out_of).map(number))
}

fn number(score: Score) -> f64 {
    score.rounded().to_f64()
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e3
}
