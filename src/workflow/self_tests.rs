//! The inputs and outputs that a package keeps in order to test its own validators.

use super::invocation::Invocation;
use crate::config::Selection;
use crate::engine::{Job, Keep, Plan};
use crate::error::Result;
use crate::model::{Method, Problem, Solver, Verdict};
use crate::open::ProblemSet;
use crate::open::package::{NotRun, Package};
use crate::report::{Row, Stage};

/// Gives an `ERROR` row for each test that does not end as it should, numbered as the tests are.
pub fn run(
    invocation: &mut Invocation<'_>,
    plan: &Plan,
    package: &Package,
    warnings: &mut Vec<String>,
) -> Result<Vec<Row>> {
    let problem = Problem { reference: None, grader: None, ..plan.set.problems[0].clone() };
    let cases = package.self_tests.iter().map(|(case, _)| case.listed_as(&case.path)).collect();
    let set =
        ProblemSet::of_one(problem, vec![Solver::new("validators", Method::ReadyOutput)], cases);
    let tests =
        Plan::selecting(set, Selection { shard: plan.selection.shard, ..Selection::default() });
    let lacks_validator = package.not_run.iter().any(|part| matches!(part, NotRun::Validator(_)));
    let mut failures = Vec::new();
    invocation.run_step(Job::new(&tests, Keep::MadeTests, invocation.config), &mut |row| {
        let expected = package.self_tests[row.case_number.unwrap_or_default()].1;
        let actual = if row.verdict == Verdict::Partial { Verdict::Accepted } else { row.verdict };
        match (expected, actual) {
            (_, Verdict::Skipped) => {}
            (Verdict::Invalid, Verdict::Accepted) if lacks_validator => {
                warnings
                    .push(format!("{} is not rejected, but not every validator was run", row.case));
            }
            (expected, actual) if expected != actual => failures.push(failure(row, expected)),
            _ => {}
        }
    })?;
    Ok(failures)
}

fn failure(row: &Row, expected: Verdict) -> Row {
    let [expected, actual] = [expected, row.verdict].map(|verdict| match verdict {
        Verdict::Accepted => "accepted",
        Verdict::WrongAnswer | Verdict::Invalid if verdict == expected => "rejected",
        other => other.code(),
    });
    let reason = if row.message.is_empty() { String::new() } else { format!(": {}", row.message) };
    let subject = "this test of the package's validators";
    let message = format!("{subject} should be {expected}, but is {actual}{reason}");
    let blank = Row::blank([&row.case, &row.problem, &row.solver], Verdict::Error);
    Row { message, stage: Stage::SelfTest, case_number: row.case_number, ..blank }
}
