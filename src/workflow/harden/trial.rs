//! Runs programs on the tests that there are.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use crate::builtin;
use crate::config::Selection;
use crate::engine::{Job, Keep, Plan, StopRule};
use crate::error::{Result, error};
use crate::fs::{self, Blob};
use crate::model::{BuiltinId, Problem, ProblemName, Program, Solver, Standing};
use crate::open::{Input, ListedCase, ProblemSet};
use crate::report::{Event, Row};
use crate::workflow::invocation::Invocation;

/// A changed program is stopped at this many times the solution's slowest run, and no sooner than this.
const PATIENCE: (u32, Duration) = (10, Duration::from_millis(250));

/// The tests, once a solution has passed them.
pub struct Trial {
    /// Under `auto`, the one that the tests have turned out to be of.
    pub problem: Problem,
    /// The quickest first.
    cases: Vec<ListedCase>,
    pub inputs: Vec<PathBuf>,
    slowest: Duration,
    /// The solution, if it is to make the answers of tests that have none.
    pub stand_in: Option<Program>,
}

impl Trial {
    /// Fails unless `solution` passes the selected cases of `plan`, and they are of one problem.
    pub fn of(invocation: &mut Invocation<'_>, plan: &Plan, solution: &Solver) -> Result<Self> {
        let mut set = plan.set.clone();
        set.solvers.fill(vec![solution.clone()]);
        // Whether a package's own tests are valid is for `verify` to say.
        set.packages.iter().for_each(|(position, _)| set.problems[*position].validators.clear());
        let (listed, own) = (set.cases.by_paths(), Plan::selecting(set, plan.selection.clone()));
        let Invocation { engine, reporter, config } = invocation;
        let (mut problem, mut timed, mut inputs) = (None::<Problem>, Vec::new(), Vec::new());
        engine.run(Job::new(&own, Keep::MadeTests, config), &mut |event| match event {
            Event::Judged(_, row) if row.standing() == Standing::Failed => {
                let help = "harden starts from a solution that passes its tests";
                Err(error!("{} gets {} on {}", row.solver, row.verdict, row.case)
                    .with_lines(row.explanation())
                    .with_help(help))
            }
            Event::Judged(record, _)
                if problem.as_ref().is_some_and(|problem| problem.name != record.problem.name) =>
            {
                Err(error!("the tests are of several problems").with_help("name the folder of one"))
            }
            Event::Judged(record, row) => {
                let validators = plan.set.problems[record.case.problem].validators.clone();
                problem.get_or_insert_with(|| Problem { validators, ..record.problem.clone() });
                let case = listed[row.case_number.unwrap_or_default()].clone();
                let input = record.input_file().map_or(case.input, Input::File);
                inputs.extend(record.input_file());
                timed.push((
                    row.cpu.unwrap_or_default(),
                    ListedCase { problem: 0, input, answer: record.answer_file(), ..case },
                ));
                Ok(())
            }
            Event::Reported(_) => Ok(()),
            other => reporter.tell(other),
        })?;
        timed.sort_by_key(|(time, _)| *time);
        let slowest = timed.last().map(|(time, _)| *time).unwrap_or_default();
        let problem = problem.unwrap_or_else(|| plan.set.problems[0].clone());
        let lacks_answers = problem.needs_answer
            && !problem.is_parsed()
            && timed.iter().any(|(_, case)| case.answer.is_none());
        let stand_in = solution.program().filter(|_| lacks_answers).cloned();
        Ok(Self {
            stand_in,
            problem,
            cases: timed.into_iter().map(|(_, case)| case).collect(),
            inputs,
            slowest,
        })
    }

    /// The built-in problem whose solver takes every input and agrees with every answer, if there is one.
    pub fn builtin(&self, invocation: &mut Invocation<'_>) -> Result<Option<BuiltinId>> {
        let recognised =
            |input: &PathBuf| builtin::recognise(&fs::read_start(Blob::File(input), 1 << 20).ok()?);
        let has_answers = self.cases.iter().all(|case| case.answer.is_some());
        let Some(id) = self
            .inputs
            .first()
            .and_then(recognised)
            .filter(|_| has_answers)
            .map(|found| found.statement.id)
        else {
            return Ok(None);
        };
        let failures = self.failures_in(
            invocation,
            Problem::new(ProblemName::Builtin(id)),
            vec![Solver::builtin()],
        )?;
        Ok(failures.is_empty().then_some(id))
    }

    pub fn count(&self) -> usize {
        self.cases.len()
    }

    /// Runs each of `solvers` up to the first test that it fails, and gives those failures by the solvers' names.
    pub fn failures(
        &self,
        invocation: &mut Invocation<'_>,
        solvers: Vec<Solver>,
    ) -> Result<HashMap<String, Row>> {
        let mut problem = Problem {
            validators: Vec::new(),
            shape: None,
            reference: self.stand_in.clone(),
            ..self.problem.clone()
        };
        problem.limits.time = problem.limits.time.min((self.slowest * PATIENCE.0).max(PATIENCE.1));
        self.failures_in(invocation, problem, solvers)
    }

    fn failures_in(
        &self,
        invocation: &mut Invocation<'_>,
        problem: Problem,
        solvers: Vec<Solver>,
    ) -> Result<HashMap<String, Row>> {
        let plan = Plan::selecting(
            ProblemSet::of_one(problem, solvers, self.cases.clone()),
            Selection::default(),
        );
        let job = Job {
            stop: StopRule::AfterEachFails(None),
            ..Job::new(&plan, Keep::MadeTests, invocation.config)
        };
        let mut failures = HashMap::new();
        invocation.run_step(job, &mut |row| {
            if row.verdict.is_failure() {
                failures.entry(row.solver.clone()).or_insert_with(|| row.clone());
            }
        })?;
        Ok(failures)
    }
}
