//! A Kattis package's own grader, which gives a group its verdict and score from those of its members.

use std::ffi::OsString;

use super::helper::{failure_of, in_brief};
use super::{Judge, Step};
use crate::fs::Blob;
use crate::model::{Cause, Fault, Grade, Helper, Program, Role, Score, Verdict};

impl Judge<'_> {
    pub fn ask_grader(
        &mut self,
        grader: &Program,
        arguments: &[String],
        members: &[Grade],
    ) -> Step<(Verdict, Score)> {
        let line = |Grade { verdict, mark, .. }: &Grade| {
            format!("{} {}\n", code_of(*verdict), mark.map(|mark| mark.score).unwrap_or_default())
        };
        let input: String = members.iter().map(line).collect();
        let program = self.runnable(grader)?;
        let mut launch = self.helper_launch(program, Vec::new(), Helper::DEFAULT_TIME_LIMIT)?;
        launch.arguments.extend(arguments.iter().map(OsString::from));
        let call = self.call(program, &launch, Some(Blob::Bytes(input.as_bytes())))?;
        if let Some(cause) = failure_of(Role::Grader, &call.finish, Helper::DEFAULT_TIME_LIMIT) {
            return Err(cause.into());
        }
        let printed = String::from_utf8_lossy(call.stdout.start());
        let grade = match Vec::from_iter(printed.split_whitespace())[..] {
            [code, score] => verdict_of(code).zip(Score::parse(score)),
            _ => None,
        };
        let (fault, message) = (Fault::NoGrade, in_brief(printed.as_bytes()));
        Ok(grade.ok_or(Cause::HelperFailed { role: Role::Grader, fault, message })?)
    }
}

/// The format has only four verdicts.
fn code_of(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted | Verdict::Partial => "AC",
        Verdict::WrongAnswer => "WA",
        Verdict::TimeLimit => "TLE",
        _ => "RTE",
    }
}

fn verdict_of(code: &str) -> Option<Verdict> {
    match code {
        "AC" | "WA" | "TLE" | "MLE" | "OLE" => Verdict::from_code(code),
        "RTE" => Some(Verdict::RuntimeError),
        _ => None,
    }
}
