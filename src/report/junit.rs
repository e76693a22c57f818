//! JUnit XML: a suite for each problem and solver, and a test for each case.
//!
//! Rows hold only printable text, so nothing that XML forbids can get in.

use std::io::{self, Write};
use std::time::Duration;

use askama::Template;

use super::row::Row;
use super::summary::Summary;
use super::tally::Tally;
use crate::model::{Mark, Standing, Verdict};

#[derive(Template)]
#[template(path = "junit.xml")]
struct Report<'a> {
    suites: Vec<Suite<'a>>,
}

struct Suite<'a> {
    name: String,
    mark: Option<Mark>,
    tests: Vec<Test<'a>>,
}

struct Test<'a> {
    name: &'a str,
    time: Duration,
    /// The child element, if any, with its `type` and its message.
    remark: Option<(&'static str, &'static str, &'a str)>,
}

const FAILURE: &str = "failure";
const ERROR: &str = "error";
const SKIPPED: &str = "skipped";

pub fn write(file: &mut dyn Write, summary: &Summary, rows: &[Row]) -> io::Result<()> {
    let all = &summary.tallies;
    let unmet: Vec<_> = all.tallies.iter().map(|tally| all.unmet(tally)).collect();
    let suite = |tally: &Tally| Suite {
        // Jenkins reads what follows the last dot as the class, and the rest as its package.
        name: format!("{}.{}", tally.problem, tally.solver.replace('.', "_")),
        mark: all.scores(tally).total,
        tests: Vec::new(),
    };
    let mut suites: Vec<_> = all.tallies.iter().map(suite).collect();
    for row in rows {
        if let Some(tally) = all.position_of(row) {
            suites[tally].tests.push(test(row, row.standing()));
        }
    }
    let untimed = |name, remark| Test { name, time: Duration::ZERO, remark: Some(remark) };
    for (suite, unmet) in suites.iter_mut().zip(&unmet) {
        suite.tests.extend(unmet.as_deref().map(|why| untimed("expect", (FAILURE, "EXPECT", why))));
    }
    // Jenkins fails a build whose report holds no test, as that of an empty shard would.
    if suites.is_empty() {
        let test = untimed("no cases", (SKIPPED, "SKIPPED", "this part of the run has no case"));
        suites.push(Suite { name: "caserun.shard".to_owned(), mark: None, tests: vec![test] });
    }
    Report { suites }.write_into(file)
}

fn test(row: &Row, standing: Standing) -> Test<'_> {
    let code = row.verdict.code();
    let message = row.message.as_str();
    let remark = match standing {
        Standing::Expected if row.is_spared => Some((SKIPPED, code, message)),
        Standing::Passed | Standing::Expected => None,
        Standing::Skipped => Some((SKIPPED, code, "the run stopped before this case")),
        Standing::Unchecked => Some((SKIPPED, code, "solved, with nothing to compare against")),
        Standing::Failed if matches!(row.verdict, Verdict::Invalid | Verdict::Error) => {
            Some((ERROR, code, message))
        }
        Standing::Failed => Some((FAILURE, code, message)),
    };
    Test { name: &row.case, time: row.time().unwrap_or_default(), remark }
}

impl Suite<'_> {
    fn count(&self, tag: &str) -> usize {
        self.tests.iter().filter(|test| test.remark.is_some_and(|(name, ..)| name == tag)).count()
    }
}

/// The attributes that add up `suites`.
fn totals(suites: &[Suite<'_>]) -> String {
    let count = |tag| suites.iter().map(|suite| suite.count(tag)).sum::<usize>();
    let times = suites.iter().flat_map(|suite| &suite.tests).map(|test| test.time);
    let (tests, failures, errors) = (times.clone().count(), count(FAILURE), count(ERROR));
    let time = seconds(times.fold(Duration::ZERO, Duration::saturating_add));
    format!(r#"tests="{tests}" failures="{failures}" errors="{errors}" time="{time}""#)
}

/// Jenkins's schema allows three decimals at most.
fn seconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64())
}
