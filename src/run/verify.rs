//! Finds what an output is to be compared with, and has the problem's checker rule on it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Run;
use super::judged::Judged;
use crate::check::{Checker, CheckerProgram, Comparison, Content, Files, Ruling};
use crate::config::{ProblemSetup, Solver};
use crate::error::{Context, Result};
use crate::exec::{Failure, Supervisor};
use crate::fs as disk;
use crate::outcome::Verdict;
use crate::source::folder::{Case, Located};
use crate::text::show;

/// A longer expected file is streamed.
const READ_WHOLE: u64 = 1 << 20;

/// One solver's go at one case.
pub struct Submission<'a> {
    pub case: &'a Case,
    pub problem: &'a ProblemSetup,
    /// The built-in solver's output, if the problem has one.
    pub key: Option<&'a str>,
    /// Below the output folder.
    pub output: &'a Path,
}

#[derive(Clone, Copy)]
enum Expected<'a> {
    File(Located<'a>),
    Key(&'a str),
}

pub struct Verifier<'a> {
    run: &'a Run<'a>,
    /// This worker's folder for what a checker program reads and writes.
    scratch: PathBuf,
    expected: Vec<u8>,
}

impl<'a> Verifier<'a> {
    pub fn new(run: &'a Run<'a>, worker: usize) -> Self {
        let scratch = run.output.scratch_path().join(format!("checker-{worker}"));
        Self { run, scratch, expected: Vec::new() }
    }

    pub fn verify(
        &mut self,
        submission: &Submission<'_>,
        output: Content<'_>,
        supervisor: &mut Supervisor,
        judged: &mut Judged,
    ) -> Result<()> {
        // The built-in solver is no key to itself.
        let key = submission.key.filter(|_| judged.row.solver != Solver::BUILTIN);
        let file = self.run.plan.expected(submission.case);
        let Some(expected) = file.map(Expected::File).or(key.map(Expected::Key)) else {
            let is_required = self.run.settings.require_expected;
            judged
                .rule(Verdict::Unchecked, if is_required { "it has no expected file" } else { "" });
            return Ok(());
        };
        let readable = match &submission.problem.checker {
            Checker::Comparison(comparison) => self.compare(*comparison, expected, output, judged),
            Checker::Program(checker) => match file.map(Located::open) {
                Some(Err(error)) => Err(error),
                _ => Ok(self.consult(checker, submission, expected, supervisor, judged)?),
            },
        };
        if let Err(error) = readable {
            judged
                .unreadable(&file.map_or_else(|| submission.output.into(), Located::path), &error);
        }
        if key.is_some() && judged.row.verdict == Verdict::WrongAnswer {
            judged.add_detail("why", self.explain_command(submission));
        }
        Ok(())
    }

    fn compare(
        &mut self,
        comparison: Comparison,
        expected: Expected<'_>,
        output: Content<'_>,
        judged: &mut Judged,
    ) -> io::Result<()> {
        let file;
        let expected = match expected {
            Expected::Key(key) => Content::Bytes(key.as_bytes()),
            Expected::File(located) => {
                file = located.open()?;
                let is_whole = disk::read_regular(&file, READ_WHOLE, &mut self.expected)?;
                if is_whole { Content::Bytes(&self.expected) } else { Content::File(&file) }
            }
        };
        match comparison.check(expected, output)? {
            Some(mismatch) => judged.wrong(mismatch),
            None => judged.row.verdict = Verdict::Accepted,
        }
        Ok(())
    }

    fn consult(
        &self,
        checker: &CheckerProgram,
        submission: &Submission<'_>,
        expected: Expected<'_>,
        supervisor: &mut Supervisor,
        judged: &mut Judged,
    ) -> Result<()> {
        let files = self.lay_out(submission, expected).or_cannot("write in", &self.scratch)?;
        let ruling = match supervisor.run(&checker.job(&files), &mut io::sink(), self.run.stop) {
            Ok(finish) => checker.ruling(&finish, &files),
            Err(Failure::Stopped) => return Ok(()),
            Err(Failure::CannotStart(cause)) => return Err(checker.program.cannot_start(&cause)),
            Err(_) => Ruling::Broken("the checker could not be run to its end".to_owned()),
        };
        match ruling {
            Ruling::Accepted => judged.row.verdict = Verdict::Accepted,
            Ruling::Wrong(message) => judged.rule(Verdict::WrongAnswer, message),
            Ruling::Broken(message) => judged.rule(Verdict::Error, message),
        }
        Ok(())
    }

    fn lay_out(&self, submission: &Submission<'_>, expected: Expected<'_>) -> io::Result<Files> {
        let feedback = self.scratch.join("feedback");
        let _ = fs::remove_dir_all(&feedback);
        fs::create_dir_all(&feedback)?;
        let answer = match expected {
            Expected::File(file) => file.path(),
            Expected::Key(key) => {
                let path = self.scratch.join("answer");
                fs::write(&path, key)?;
                path
            }
        };
        Ok(Files {
            input: std::path::absolute(self.run.plan.input(submission.case).path())?,
            output: std::path::absolute(self.run.output.path.join(submission.output))?,
            answer: std::path::absolute(answer)?,
            feedback: std::path::absolute(feedback)?,
        })
    }

    fn explain_command(&self, submission: &Submission<'_>) -> String {
        let input = self.run.plan.input(submission.case).path();
        let input = show::path(&input);
        let words = ["caserun", "solve", &submission.problem.name, &input, "--explain"];
        shell_words::join(words.into_iter().chain(self.run.settings.relaxed.then_some("--relaxed")))
    }
}
