//! Rules on a run by all that its case states: the exit code, the output, standard error and files.

use std::path::Path;

use super::attempt::{Attempt, Turn};
use super::check::{Checked, accepted, difference};
use super::{Judge, LoadedCase, ReadyCase, Step, evidence, unreadable};
use crate::fs::{self, Blob};
use crate::model::{
    Cause, Clipped, Comparison, Difference, Exit, ExitRule, Hint, Outcome, Placed, Ruling, Solver,
    Terms, Verdict,
};
use crate::store::Output;

impl Judge<'_> {
    /// For a run that has kept within its limits.
    pub(super) fn rule_by_terms(
        &mut self,
        ready: &ReadyCase<'_>,
        solver: &Solver,
        turn: &Turn<'_>,
        attempt: &Attempt,
        terms: &Terms,
    ) -> Step<Outcome> {
        let exit = &attempt.measured.exit;
        if matches!(terms.exit, ExitRule::Suffices(code) if *exit == Exit::Code(code)) {
            return Ok(accepted(&ready.case));
        }
        let expected_exit = match terms.exit {
            ExitRule::Is(code) => Some(code),
            ExitRule::Unstated if !turn.case.problem.any_exit => Some(0),
            ExitRule::Suffices(code) if terms.answer.is_none() => Some(code),
            ExitRule::Unstated | ExitRule::Any | ExitRule::Suffices(_) => None,
        };
        let wrong_exit = match exit {
            Exit::Code(code) if expected_exit.is_none_or(|expected| expected == *code) => None,
            _ => Some(Difference::Exit {
                expected: expected_exit.unwrap_or(0),
                actual: exit.clone(),
            }),
        };
        if let Some(results) = &terms.results {
            return self.rule_on_unit_tests(&ready.case, results, wrong_exit.map(|_| exit));
        }

        let of_output = self.rule_on_output(ready, solver, &attempt.output, terms)?;
        let mut others = Vec::from_iter(wrong_exit);
        if let Some(expected) = &terms.stderr {
            let how = turn.case.problem.comparison_on(turn.case.extra);
            let how = how.unwrap_or(Comparison::Tokens { tolerance: None });
            let found =
                difference(how, Blob::Bytes(expected), &attempt.measured.stderr.to_bytes().into())?;
            others
                .extend(found.and_then(|outcome| outcome.cause().cloned()).map(Difference::Stderr));
        }
        for file in &terms.writes {
            others.extend(self.difference_in_file(ready, solver, turn, file)?);
        }
        if others.is_empty() || of_output.verdict() == Verdict::Error {
            return Ok(of_output);
        }
        if let ([Difference::Exit { expected: 0, .. }], None) = (&others[..], of_output.cause()) {
            let is_right = ready.is_right_but_for_exit(solver, attempt);
            let hint = is_right
                .then_some(Hint::OutputIsRight)
                .filter(|_| terms.exit == ExitRule::Unstated);
            return Ok(Outcome { hint, ..Outcome::new(Cause::Crashed(exit.clone())) });
        }
        let parts = of_output.cause().cloned().map(Difference::Output).into_iter().chain(others);
        Ok(Outcome::new(Cause::Differs(parts.collect())))
    }

    fn rule_on_output(
        &mut self,
        ready: &ReadyCase<'_>,
        solver: &Solver,
        output: &Output,
        terms: &Terms,
    ) -> Step<Outcome> {
        let fits = |(how, answer): &(Comparison, Vec<u8>)| {
            matches!(difference(*how, Blob::Bytes(answer), output), Ok(None))
        };
        let is_unstated = ready.answer_for(solver).is_none() && terms.needs_no_answer;
        if is_unstated || terms.other_answers.iter().any(fits) {
            return Ok(accepted(&ready.case));
        }
        self.check_once(ready, solver, output)
    }

    fn check_once(
        &mut self,
        ready: &ReadyCase<'_>,
        solver: &Solver,
        output: &Output,
    ) -> Step<Outcome> {
        match self.check_pass(
            ready,
            solver,
            ready.case.input.blob,
            1,
            output,
            &Clipped::default(),
        )? {
            Checked::Ruled(outcome) => Ok(*outcome),
            Checked::NextPass => {
                Err(Cause::Excused("such a case can have only one pass".to_owned()).into())
            }
        }
    }

    /// The checker takes the file for the output, and its original for the answer.
    fn difference_in_file(
        &mut self,
        ready: &ReadyCase<'_>,
        solver: &Solver,
        turn: &Turn<'_>,
        Placed { place, original }: &Placed,
    ) -> Step<Option<Difference>> {
        let name = fs::with_slashes(place);
        let Some(written) = self.left_behind(place, turn.limits.output)? else {
            return Ok(Some(Difference::File(name, None)));
        };
        let (expected, mut buffer) = (Blob::File(original), Vec::new());
        let answer = expected.load(0, &mut buffer).map_err(|error| unreadable(expected, &error))?;
        let case = LoadedCase { answer: Some(answer), ..ready.case };
        let ready = ReadyCase { case, solved: None, made_answer: None };
        match self.check_once(&ready, solver, &written)?.ruling {
            Ruling::Failed(cause) if cause.verdict() == Verdict::Error => Err((*cause).into()),
            Ruling::Failed(cause) => Ok(Some(Difference::File(name, Some(*cause)))),
            _ => Ok(None),
        }
    }

    /// The file at `place` in the solver's folder, if it is one of at most `largest` bytes.
    pub(super) fn left_behind(&self, place: &Path, largest: u64) -> Step<Option<Output>> {
        let folder = self.solvers_folder();
        let file = folder.join(place);
        // A link could lead to the answer.
        let is_inside = fs::resolve(&file).starts_with(fs::resolve(&folder));
        let is_fit = file.metadata().is_ok_and(|found| found.is_file() && found.len() <= largest);
        let read = || {
            Output::read(Blob::File(&file), self.scratch)
                .map_err(|error| unreadable(Blob::File(place), &error))
        };
        (is_inside && is_fit).then(read).transpose()
    }
}

/// Adds to a failure what was run, and what it printed if no answer is shown beside that.
pub(super) fn add_evidence(
    outcome: &mut Outcome,
    ready: &ReadyCase<'_>,
    solver: &Solver,
    output: &Output,
) {
    let extra = ready.case.extra;
    if outcome.cause().is_none() || extra.terms.is_none() {
        return;
    }
    let lines = match extra.script() {
        Some(script) => script.setup.iter().chain([&script.line]).cloned().collect(),
        None if extra.arguments.is_empty() => Vec::new(),
        None => vec![format!("{{solution}} {}", shell_words::join(&extra.arguments))],
    };
    let evidence = outcome.evidence_mut();
    evidence.command = evidence::rows_of(lines.join("\n").as_bytes());
    if ready.answer_for(solver).is_none() && evidence.failed_tests.is_empty() {
        evidence.output = super::stderr::last_lines(output.start());
    }
}
