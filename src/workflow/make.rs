//! Makes the files of some cases, and judges nothing.

use std::collections::HashMap;
use std::path::PathBuf;
use std::thread::sleep;
use std::time::Duration;

use super::invocation::Invocation;
use crate::config::Selection;
use crate::engine::{Job, Keep, Plan};
use crate::error::Result;
use crate::fs::{self, Blob, Stamp};
use crate::model::{
    CaseExtra, Checker, Comparison, Delivery, Generator, GeneratorCall, Kind, Method, Problem,
    Program, Solver, Verdict,
};
use crate::open::{Input, ListedCase, ProblemSet};
use crate::report::Event;

/// The files of a case, which are the package's own or are in the cache.
pub struct Test {
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

/// A test, or the reason why it has not been made.
pub type Made = std::result::Result<Test, String>;

/// One result for each of `cases`. A program that cannot be built fails only the cases that need it.
pub fn make(
    invocation: &mut Invocation<'_>,
    problem: &Problem,
    cases: &[ListedCase],
) -> Result<Vec<Made>> {
    let stored = |case: &ListedCase| match &case.input {
        Input::File(input)
            if case.answer.is_some() || problem.reference_on(&case.extra).is_none() =>
        {
            Ok(Test { input: input.clone(), answer: case.answer.clone() })
        }
        _ => Err("the run was interrupted".to_owned()),
    };
    let mut tests: Vec<_> = cases.iter().map(stored).collect();
    let mut wanted: Vec<_> = (0..cases.len()).filter(|&index| tests[index].is_err()).collect();
    let plan_of = |wanted: &[usize]| plan_for(problem, wanted.iter().map(|&index| &cases[index]));
    let Invocation { engine, reporter, config } = invocation;
    let plan = plan_of(&wanted);
    engine.builds.try_to_build(&plan, &mut |event| reporter.tell(event))?;
    let mut listed = plan.set.cases.iter();
    wanted.retain(|&index| {
        let failure = listed
            .next()
            .and_then(|case| case.makers().find_map(|program| engine.builds.error_of(program)));
        failure.map(|error| tests[index] = Err(error.in_one_line())).is_none()
    });
    if wanted.is_empty() {
        return Ok(tests);
    }
    engine.run(Job::new(&plan_of(&wanted), Keep::MadeTests, config), &mut |event| match event {
        Event::Judged(record, row) => {
            let test = &mut tests[wanted[row.case_number.unwrap_or_default()]];
            match (row.verdict, record.input_file()) {
                (Verdict::Accepted, Some(input)) => {
                    *test = Ok(Test { input, answer: record.answer_file() })
                }
                (Verdict::Skipped, _) => {}
                _ => *test = Err(row.message.clone()),
            }
            Ok(())
        }
        Event::Reported(_) => Ok(()),
        other => reporter.tell(other),
    })?;
    Ok(tests)
}

/// Each case names its own reference, so that none is built in vain.
fn plan_for<'a>(problem: &Problem, cases: impl Iterator<Item = &'a ListedCase>) -> Plan {
    let with_reference = |case: &ListedCase| {
        let reference = problem.reference_on(&case.extra).cloned();
        let extra = CaseExtra { reference, ready_output: None, ..CaseExtra::clone(&case.extra) };
        ListedCase { problem: 0, extra: extra.into(), ..case.clone() }
    };
    let cases: Vec<_> = cases.map(with_reference).collect();
    let has_reference =
        cases.iter().any(|case| case.answer.is_none() && case.extra.reference.is_some());
    let problem = Problem {
        kind: if has_reference { problem.kind.clone() } else { Kind::Batch(<_>::default()) },
        validators: Vec::new(),
        shape: None,
        reference: None,
        checker: Checker::Comparison(Comparison::Exact),
        grader: None,
        ..problem.clone()
    };
    let set = ProblemSet::of_one(problem, vec![Solver::new("tests", Method::ReadyOutput)], cases);
    Plan::selecting(set, Selection::default())
}

/// Runs each generator a second time, for the last of its `cases`, and gives a warning for each whose
/// output then differs. A generator that writes many files is left at its one run.
pub fn unsteady_generators(
    invocation: &mut Invocation<'_>,
    problem: &Problem,
    cases: &[ListedCase],
) -> Result<Vec<String>> {
    let mut last_calls = Vec::new();
    let mut positions = HashMap::<&Program, usize>::new();
    for (case, call) in cases.iter().filter_map(|case| Some((case, case.view().input.call()?))) {
        if !matches!(call.delivery, Delivery::AmongFiles(_)) {
            let position = *positions.entry(&call.program).or_insert(last_calls.len());
            last_calls.splice(position..last_calls.len().min(position + 1), [(case, call)]);
        }
    }
    let problem = &Problem { reference: None, ..problem.clone() };
    let runs = |is_repetition| {
        let run = |&(case, call): &(&ListedCase, &GeneratorCall)| {
            let generator = Generator::from(GeneratorCall { is_repetition, ..call.clone() });
            ListedCase::new(&case.path, Input::Made(generator), <_>::default())
        };
        Vec::from_iter(last_calls.iter().map(run))
    };
    let first = make(invocation, problem, &runs(false))?;
    for ((_, call), test) in last_calls.iter().zip(&first) {
        test.iter().for_each(|test| wait_for_another_second(&call.program, test));
    }
    let second = make(invocation, problem, &runs(true))?;
    let warning = |((case, call), tests): (&(&ListedCase, &GeneratorCall), (&Made, &Made))| {
        let (Ok(first), Ok(second)) = tests else { return None };
        let (words, case) = (shell_words::join(call.words()), &case.name);
        (!fs::have_same_content(&first.input, &second.input)).then(|| {
            format!("the generator `{words}` is not deterministic: it gives another input for {case} each time")
        })
    };
    Ok(last_calls.iter().zip(first.iter().zip(&second)).filter_map(warning).collect())
}

/// A generator that takes its seed from the clock repeats itself within one second.
fn wait_for_another_second(generator: &Program, test: &Test) {
    let source = fs::read_start(Blob::File(&generator.path_of(&generator.name)), 1 << 20);
    let source = String::from_utf8_lossy(&source.unwrap_or_default()).into_owned();
    let age = Stamp::of(&test.input).and_then(|stamp| stamp.modified?.elapsed().ok());
    if let Some(age) = age.filter(|_| source.contains("time(") || source.contains("date +")) {
        sleep(Duration::from_millis(1020).saturating_sub(age));
    }
}
