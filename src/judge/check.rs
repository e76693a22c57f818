//! The last step: rule on the output of a solver that ended well.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use super::{Exam, Halt, Judge, Step, open_file, unreadable};
use crate::build::is_crash_report;
use crate::check::protocol::{self, Files, Reply, Said};
use crate::check::{compare, hint};
use crate::fs::{self, Blob};
use crate::model::{
    Cause, CheckerProgram, CheckerSpec, Comparison, Exceeded, Fault, Finish, Limits, Outcome, Role,
    Ruling, Solver,
};
use crate::store::{Output, Sink};
use crate::text::show;

const LONGEST_MESSAGE: usize = 400;
const LONGEST_FEEDBACK: u64 = 1 << 20;

impl Judge<'_> {
    /// The outcome has no figures: those are the caller's to add.
    pub fn check(
        &mut self,
        exam: &Exam<'_>,
        solver: &Solver,
        output: &Output,
    ) -> Result<Outcome, Halt> {
        let Some(answer) = exam.answer_for(solver) else {
            return Ok(Outcome::new(Ruling::Unchecked));
        };
        let ruled = match &exam.case.task.checker {
            CheckerSpec::Comparison(how) => compare_with(*how, answer, output),
            CheckerSpec::Program(checker) => {
                let answer = exam.case.answer.map_or(answer, |given| given.blob);
                self.ask_checker(checker, exam.case.input.blob, answer, output)
            }
        };
        ruled.or_else(super::Stop::into_outcome)
    }

    fn ask_checker(
        &mut self,
        checker: &CheckerProgram,
        input: Blob<'_>,
        answer: Blob<'_>,
        output: &Output,
    ) -> Step<Outcome> {
        let files = Files {
            input: self.prepared(self.scratch.path_to(input, "input"))?,
            output: self.prepared(self.scratch.path_to(output.blob(), "output"))?,
            answer: self.prepared(self.scratch.path_to(answer, "answer"))?,
            feedback: self.prepared(self.scratch.empty_folder("feedback"))?,
        };
        let Call { finish, stdout, stderr } = self.call_sparing_files(checker, &files)?;
        let reply = Reply {
            exit: &finish.exit,
            stdout: stdout.start(),
            stderr: &stderr,
            has_crash_report: !finish.is_success() && is_crash_report(&stderr, output.start()),
            feedback: &|name| read_feedback(&files.feedback.join(name)),
        };
        let said = match over_limit(&finish, checker.time_limit) {
            Some(fault) => Said::Nothing(fault),
            None => protocol::understand(checker.protocol, &reply),
        };
        let message = show::one_line(&protocol::message(&reply), LONGEST_MESSAGE);
        let role = Role::Checker;
        Ok(match said {
            Said::Right => Outcome::new(Ruling::Accepted),
            Said::Wrong => Outcome::new(Cause::Rejected { role, message }),
            Said::Nothing(fault) => Outcome::new(Cause::HelperFailed { role, fault, message }),
        })
    }

    /// Runs a checker once, with these of the user's `arguments`, and in `folder` if one is given.
    pub(super) fn call_checker(
        &mut self,
        checker: &CheckerProgram,
        files: &Files,
        arguments: &[OsString],
        folder: Option<&Path>,
    ) -> Step<Call> {
        let program = self.programs.get(&checker.program);
        let arguments =
            protocol::arguments(checker.protocol, files).into_iter().chain(arguments.to_vec());
        let mut job = program.job(arguments, Limits::for_helper(checker.time_limit));
        job.folder = folder.map(OsString::from).or(job.folder);
        let input = protocol::reads_output_from_stdin(checker.protocol)
            .then(|| open_file(Blob::File(&files.output)));
        let mut stdout = Sink::new(self.scratch);
        let finish = self.execute(program, &job, input.transpose()?, &mut stdout)?;
        Ok(Call { stderr: finish.stderr.to_bytes(), stdout: stdout.finish(), finish })
    }
}

/// One run of a helper.
pub(super) struct Call {
    pub finish: Finish,
    pub stdout: Output,
    pub stderr: Vec<u8>,
}

fn compare_with(how: Comparison, answer: Blob<'_>, output: &Output) -> Step<Outcome> {
    let cannot_read = |error| unreadable(answer, &error);
    Ok(match compare(how, answer, output.blob()).map_err(cannot_read)? {
        None => Outcome::new(Ruling::Accepted),
        Some(mismatch) => Outcome {
            hint: hint(how, answer, output.blob()).map_err(cannot_read)?,
            ..Outcome::new(Cause::Mismatch(mismatch))
        },
    })
}

fn over_limit(finish: &Finish, time_limit: Duration) -> Option<Fault> {
    finish.exceeded.map(|exceeded| match exceeded {
        Exceeded::CpuTime | Exceeded::IdleTime => Fault::OverTime(time_limit),
        Exceeded::Memory | Exceeded::Output => Fault::OverSpace,
    })
}

pub(super) fn read_feedback(file: &Path) -> Option<Vec<u8>> {
    fs::read_start(Blob::File(file), LONGEST_FEEDBACK).ok()
}
