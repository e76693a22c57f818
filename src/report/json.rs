//! The JSON report. Fields may be added; anything else needs a new `format_version`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use serde::{Serialize, Serializer};

use super::row::Row;
use super::summary::Summary;
use super::tallies::Tallies;
use super::tally::Tally;
use crate::model::{Grade, Mark, Score, Verdict, Verdicts};

pub const FORMAT_VERSION: u32 = 1;

#[derive(Serialize)]
struct Report<'a> {
    format_version: u32,
    summary: JsonSummary<'a>,
    #[serde(serialize_with = "each_row")]
    rows: &'a [Row],
}

#[derive(Serialize)]
pub struct JsonSummary<'a> {
    command: &'static str,
    passed: bool,
    result: String,
    detail: &'a str,
    findings: Vec<JsonFinding<'a>>,
    cases: usize,
    rows: usize,
    failed: usize,
    verdicts: BTreeMap<&'static str, usize>,
    groups: Vec<SolverTotals<'a>>,
}

#[derive(Serialize)]
struct JsonFinding<'a> {
    kind: &'static str,
    text: &'a str,
    details: &'a [String],
}

#[derive(Serialize)]
struct SolverTotals<'a> {
    problem: &'a str,
    solver: &'a str,
    verdicts: BTreeMap<&'static str, usize>,
    total_ms: Option<f64>,
    slowest_ms: Option<f64>,
    slowest_case: Option<&'a str>,
    peak_memory_kib: Option<u64>,
    expect: Vec<&'static str>,
    expect_unmet: bool,
    verdict: &'static str,
    #[serde(flatten)]
    mark: JsonMark,
    mean_score: Option<f64>,
    relative_score: Option<f64>,
    groups: Vec<GroupTotals<'a>>,
}

#[derive(Serialize)]
struct GroupTotals<'a> {
    name: &'a str,
    verdict: &'static str,
    #[serde(flatten)]
    mark: JsonMark,
}

#[derive(Serialize)]
struct JsonMark {
    score: Option<f64>,
    max_score: Option<f64>,
}

impl From<Option<Mark>> for JsonMark {
    fn from(mark: Option<Mark>) -> Self {
        Self {
            score: mark.map(|mark| number(mark.score)),
            max_score: mark.and_then(|mark| mark.out_of).map(number),
        }
    }
}

pub fn number(score: Score) -> f64 {
    score.rounded().to_f64()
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
    #[serde(flatten)]
    mark: JsonMark,
    group: String,
    details: &'a [String],
}

pub fn write(file: &mut dyn Write, summary: &Summary, rows: &[Row]) -> io::Result<()> {
    let report = Report { format_version: FORMAT_VERSION, summary: summary.into(), rows };
    serde_json::to_writer_pretty(&mut *file, &report)?;
    writeln!(file)
}

impl<'a> From<&'a Summary> for JsonSummary<'a> {
    fn from(summary: &'a Summary) -> Self {
        let all = &summary.tallies;
        let findings = summary.findings().map(|finding| JsonFinding {
            kind: finding.severity.label(),
            text: &finding.text,
            details: &finding.details,
        });
        Self {
            command: summary.command.name(),
            passed: summary.headline.passed(),
            result: summary.headline.to_string(),
            detail: &summary.detail,
            findings: findings.collect(),
            cases: all.cases,
            rows: all.rows(),
            failed: all.failed(),
            verdicts: by_verdict(|verdict| all.count(verdict)),
            groups: all.tallies.iter().map(|tally| solver_totals(all, tally)).collect(),
        }
    }
}

fn solver_totals<'a>(all: &Tallies, tally: &'a Tally) -> SolverTotals<'a> {
    let scores = all.scores(tally);
    let group = |Grade { name, verdict, mark }: &'a Grade| GroupTotals {
        name,
        verdict: verdict.code(),
        mark: (*mark).into(),
    };
    SolverTotals {
        problem: &tally.problem,
        solver: &tally.solver,
        verdicts: by_verdict(|verdict| tally.count(verdict)),
        total_ms: tally.total_time.map(milliseconds),
        slowest_ms: tally.slowest.as_ref().map(|&(time, _)| milliseconds(time)),
        slowest_case: tally.slowest.as_ref().map(|(_, case)| case.as_str()),
        peak_memory_kib: tally.peak_memory_kib,
        expect: codes(tally.permitted),
        expect_unmet: all.unmet(tally).is_some(),
        verdict: scores.verdict.code(),
        mark: scores.total.into(),
        mean_score: scores.mean.map(number),
        relative_score: scores.relative.map(number),
        groups: scores.groups.iter().map(group).collect(),
    }
}

fn each_row<S: Serializer>(rows: &[Row], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(rows.iter().map(JsonRow::from))
}

impl<'a> From<&'a Row> for JsonRow<'a> {
    fn from(row: &'a Row) -> Self {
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
            mark: row.mark.into(),
            group: row.group_names(),
            details: &row.details,
        }
    }
}

fn by_verdict(count: impl Fn(Verdict) -> usize) -> BTreeMap<&'static str, usize> {
    Verdict::ALL.into_iter().map(|verdict| (verdict.code(), count(verdict))).collect()
}

fn codes(expect: Verdicts) -> Vec<&'static str> {
    expect.iter().map(Verdict::code).collect()
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e3
}
