//! The inputs and outputs that a package keeps in order to test its own validators.

use std::sync::Arc;

use crate::build::Programs;
use crate::config::Settings;
use crate::error::{Context, Error, Result};
use crate::exec::{Host, Processes};
use crate::fs::{self, Blob};
use crate::judge::{self, Buffers, Halt, Judge, Step, Stop};
use crate::model::{Case, Cause, Method, Outcome, Ruling, Solver, Tasks, Verdict};
use crate::open::package::{Package, SelfTest};
use crate::report::{Judged, Row, Scope};
use crate::store::{Output, Scratch};

#[derive(Default)]
pub struct Tested {
    /// An `ERROR` row for each test that did not end as it should.
    pub failures: Vec<Row>,
    /// About those that a validator which was not run may have been meant to catch.
    pub doubts: Vec<String>,
}

pub fn run(
    package: &Package,
    programs: &Programs,
    settings: &Settings,
    scope: &Arc<Scope>,
    host: Host<'_>,
) -> Result<Tested> {
    let mut tested = Tested::default();
    if package.self_tests.is_empty() {
        return Ok(tested);
    }
    let folder = tempfile::tempdir().or_cannot("make a folder in", &std::env::temp_dir())?;
    let scratch = Scratch::new(folder.path(), 0);
    let mut judge = Judge::new(Processes::new(host), programs, &scratch);
    let solver = Solver::new("validators", Method::Missing);
    for test in &package.self_tests {
        let name = fs::with_slashes(&test.case.path);
        if settings.selection.shard.is_some_and(|shard| !shard.holds(&name)) {
            continue;
        }
        let mut tasks = Tasks::default();
        let case = Case {
            name: &name,
            path: &test.case.path,
            task: tasks.add(test.case.task.clone()),
            input: Blob::File(&test.case.input),
            answer: test.case.answer.as_deref().map(Blob::File),
        };
        let outcome = match outcome_of(test, &case, &tasks, &solver, &mut judge, &scratch)
            .or_else(Stop::into_outcome)
        {
            Ok(outcome) => outcome,
            Err(Halt::Cancelled) => break,
            Err(Halt::Error(error)) => return Err(error),
            Err(Halt::CannotKeepOutput(error)) => {
                return Err(Error::io("write in", folder.path(), &error));
            }
        };
        let verdict = match outcome.verdict() {
            Verdict::Partial => Verdict::Accepted,
            verdict => verdict,
        };
        if (test.verdict, verdict) == (Verdict::Invalid, Verdict::Accepted)
            && package.has_idle_validator()
        {
            tested.doubts.push(format!("{name} is not rejected, but not every validator was run"));
        } else if verdict != test.verdict {
            let cause = Cause::SelfTest {
                expected: test.verdict.code().to_owned(),
                outcome: Box::new(outcome),
            };
            let judged = Judged {
                case,
                task: &tasks[case.task],
                solver: &solver,
                outcome: &Outcome::new(cause),
            };
            let mut row = Row::of(&judged, settings.policy, scope);
            row.grouping = None;
            tested.failures.push(row);
        }
    }
    Ok(tested)
}

fn outcome_of(
    test: &SelfTest,
    case: &Case<'_>,
    tasks: &Tasks,
    solver: &Solver,
    judge: &mut Judge<'_>,
    scratch: &Scratch,
) -> Step<Outcome> {
    let mut buffers = Buffers::default();
    let exam = judge.prepare(judge::load(tasks, case, &mut buffers)?)?;
    let Some(path) = &test.output else { return Ok(Outcome::new(Ruling::Accepted)) };
    let output = Output::read(Blob::File(path), scratch).or_cannot("read", path)?;
    // To ask for another pass is to accept this one.
    Ok(judge
        .check(&exam, solver, &output)
        .map_err(Stop::Halted)?
        .unwrap_or(Outcome::new(Ruling::Accepted)))
}
