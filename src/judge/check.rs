//! The last step: rule on the output of a solver that ended well.

use std::ffi::OsString;
use std::path::Path;

use super::attempt::Attempt;
use super::helper::{Assessment, Call, in_brief};
use super::{Halt, Judge, LoadedCase, ReadyCase, Step, evidence, unreadable};
use crate::check::protocol::{self, Files, Said};
use crate::check::{Difference, compare};
use crate::fs::Blob;
use crate::model::{
    Cause, Checker, Clipped, Comparison, Earned, Exit, Fault, Helper, Mark, Outcome, Protocol,
    Role, Ruling, Solver,
};
use crate::store::Output;
use crate::text::show;

pub(super) const FEEDBACK: &str = "feedback";
const LONGEST_REMARK: usize = 4000;

pub(super) enum Checked {
    /// It has no figures: those are the caller's to add.
    Ruled(Box<Outcome>),
    NextPass,
}

impl From<Outcome> for Checked {
    fn from(outcome: Outcome) -> Self {
        Self::Ruled(Box::new(outcome))
    }
}

impl Judge<'_> {
    /// Rules on an output alone. `None` if the checker asks for another pass.
    pub fn check(
        &mut self,
        ready: &ReadyCase<'_>,
        solver: &Solver,
        output: &Output,
    ) -> Result<Option<Outcome>, Halt> {
        match self.check_pass(ready, solver, ready.case.input.blob, 1, output, &Clipped::default())
        {
            Ok(Checked::Ruled(outcome)) => {
                Ok(Some(evidence::explained(ready, solver, output, *outcome)))
            }
            Ok(Checked::NextPass) => Ok(None),
            Err(stop) => stop.into_outcome().map(Some),
        }
    }

    pub(super) fn check_pass(
        &mut self,
        ready: &ReadyCase<'_>,
        solver: &Solver,
        input: Blob<'_>,
        pass: u32,
        output: &Output,
        stderr: &Clipped,
    ) -> Step<Checked> {
        let LoadedCase { problem, extra, .. } = ready.case;
        let (Some(answer), Some(answer_file)) =
            (ready.answer_for(solver), ready.answer_file_for(solver))
        else {
            return Ok(Outcome::new(Ruling::Unchecked).into());
        };
        let plain = |role, said| Assessment { role, said, words: Vec::new(), remark: Vec::new() };
        let assessment = match &problem.checker {
            _ if let Some(how) = problem.comparison_on(extra) => {
                match difference(how, answer, output)? {
                    Some(outcome) => return Ok(outcome.into()),
                    None => plain(Role::Checker, Said::Valid(None)),
                }
            }
            Checker::Program(checker) => {
                let files = self.files(input, output.blob(), answer_file, pass)?;
                let call = self.call_sparing_files(checker, &files, &extra.checker_arguments)?;
                call.assessment(Role::Checker, checker, &files, output.start())
            }
            Checker::OwnScore => plain(Role::Solver, protocol::score_line(&stderr.to_bytes())),
            Checker::Interactor | Checker::Comparison(_) => {
                return Ok(Outcome::new(Ruling::Unchecked).into());
            }
        };
        Ok(ruling_on(assessment, &ready.case, solver))
    }

    /// The feedback folder carries a checker's state from pass to pass.
    pub(super) fn files(
        &self,
        input: Blob<'_>,
        output: Blob<'_>,
        answer: Blob<'_>,
        pass: u32,
    ) -> Step<Files> {
        if pass == 1 {
            self.in_scratch(self.scratch.empty_folder(FEEDBACK))?;
        }
        let input = self.in_scratch(self.scratch.path_to(input, "input"))?;
        let output = self.in_scratch(self.scratch.path_to(output, "output"))?;
        let answer = self.in_scratch(self.scratch.path_to(answer, "answer"))?;
        Ok(Files { input, output, answer, feedback: self.scratch.path().join(FEEDBACK) })
    }

    /// Runs a checker once, with the user's `arguments` and then the case's, in `folder` if one is given.
    pub(super) fn call_checker(
        &mut self,
        checker: &Helper,
        files: &Files,
        arguments: &[OsString],
        of_case: &[String],
        folder: Option<&Path>,
    ) -> Step<Call> {
        let program = self.runnable(&checker.program)?;
        let arguments = [&protocol::arguments(checker.protocol, files), arguments].concat();
        let mut launch = self.helper_launch(program, arguments, checker.time_limit)?;
        launch.arguments.extend(of_case.iter().map(OsString::from));
        launch.folder = folder.map(OsString::from).or(launch.folder);
        let reads_output = protocol::reads_output_from_stdin(checker.protocol);
        self.call(program, &launch, reads_output.then_some(Blob::File(&files.output)))
    }
}

impl ReadyCase<'_> {
    /// Whether the program ended by itself, and a comparison accepts its output. No checker program is asked.
    pub(super) fn is_right_but_for_exit(&self, solver: &Solver, attempt: &Attempt) -> bool {
        let (LoadedCase { problem, extra, .. }, Attempt { measured, output, .. }) =
            (self.case, attempt);
        let (Some(how), Some(answer)) = (problem.comparison_on(extra), self.answer_for(solver))
        else {
            return false;
        };
        // Valgrind and the sanitizers start their lines like this, and then the exit code is their finding.
        let has_finding =
            measured.stderr.head.split(|&byte| byte == b'\n').any(|line| line.starts_with(b"=="));
        let has_ended = measured.exceeded.is_none() && matches!(measured.exit, Exit::Code(_));
        has_ended
            && !has_finding
            && problem.under.is_none()
            && output.size > 0
            && matches!(difference(how, answer, output), Ok(None))
    }
}

pub(super) fn ruling_on(assessment: Assessment, case: &LoadedCase<'_>, solver: &Solver) -> Checked {
    let Assessment { role, said, words, remark } = assessment;
    let failed =
        |fault| Outcome::new(Cause::HelperFailed { role, fault, message: in_brief(&words) });
    let rejected = || Outcome::new(Cause::Rejected { role, message: in_brief(&words) });
    let mut outcome = match said {
        Said::NextPass => return Checked::NextPass,
        Said::Nothing(fault) => failed(fault),
        Said::Wrong => rejected(),
        Said::Valid(award) => match case.extra.worth.unwrap_or(case.problem.worth).earned(award) {
            Ok(Earned::Full(mark)) => Outcome { mark, ..Outcome::new(Ruling::Accepted) },
            // To Kattis, an output that the validator has accepted is not wrong, whatever its score.
            Ok(Earned::Nothing(mark))
                if case.problem.judges().all(|judge| judge.protocol != Protocol::Kattis) =>
            {
                Outcome { mark: Some(mark), ..rejected() }
            }
            Ok(Earned::Part(mark) | Earned::Nothing(mark)) => {
                Outcome { mark: Some(mark), ..Outcome::new(Cause::Partial(in_brief(&words))) }
            }
            Err(misfit) => failed(Fault::Score(misfit)),
        },
    };
    if solver.claim_on(case.path).is_about_messages() {
        outcome.evidence_mut().remark = show::one_line(&remark, LONGEST_REMARK);
    }
    outcome.into()
}

/// The outcome of a run that is all that its case asks for.
pub(super) fn accepted(case: &LoadedCase<'_>) -> Outcome {
    let ceiling = case.extra.worth.unwrap_or(case.problem.worth).ceiling();
    let mark = ceiling.map(|score| Mark { score, out_of: ceiling });
    Outcome { mark, ..Outcome::new(Ruling::Accepted) }
}

pub(super) fn difference(
    how: Comparison,
    answer: Blob<'_>,
    output: &Output,
) -> Step<Option<Outcome>> {
    let found = compare(how, answer, output.blob()).map_err(|error| unreadable(answer, &error))?;
    let wrong = |mismatch| Outcome::new(Cause::Mismatch(Box::new(mismatch)));
    Ok(found.map(|Difference { mismatch, hint }| Outcome { hint, ..wrong(mismatch) }))
}
