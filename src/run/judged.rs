//! A row, with what else a person at the terminal would want to see about it.

use std::fmt::Display;
use std::io;
use std::path::Path;

use crate::builtin::Invalid;
use crate::check::Mismatch;
use crate::error::cause;
use crate::exec::{Exceeded, Exit, Finish, Limits};
use crate::outcome::{Row, Verdict, as_reported};
use crate::text::show;

#[derive(Clone)]
pub struct Judged {
    pub row: Row,
    /// The solver's index among those of its problem.
    pub solver: usize,
    /// Printable lines that say what the message says, with more room. Empty if it needs none.
    pub details: Vec<String>,
}

impl Judged {
    pub(super) fn rule(&mut self, verdict: Verdict, message: impl Into<String>) {
        self.row.verdict = verdict;
        self.row.message = message.into();
    }

    pub(super) fn unreadable(&mut self, path: &Path, error: &io::Error) {
        self.rule(Verdict::Error, format!("cannot read {}: {}", show::path(path), cause(error)));
    }

    pub(super) fn invalid(&mut self, invalid: &Invalid, path: &Path) {
        self.rule(Verdict::Invalid, invalid.message());
        self.details = invalid.error_in(path).to_string().lines().map(str::to_owned).collect();
    }

    pub(super) fn wrong(&mut self, mismatch: Mismatch) {
        let Mismatch { line, expected, actual, hint } = mismatch;
        self.rule(Verdict::WrongAnswer, format!("line {line}: expected {expected}, got {actual}"));
        self.details = vec![
            format!("line {line} differs"),
            format!("  expected  {expected}"),
            format!("  actual    {actual}"),
        ];
        self.advise(hint);
    }

    /// Records a command's figures. Returns whether it ended well, so that its output counts.
    pub(super) fn finished(&mut self, finish: &Finish, limits: &Limits) -> bool {
        let row = &mut self.row;
        row.wall = Some(as_reported(finish.wall));
        row.cpu = Some(as_reported(finish.cpu));
        row.memory_kib = Some(finish.memory / 1024);
        row.exit = finish.exit.to_string();
        let over = |what: &str, limit: String| format!("over the {what} limit of {limit}");
        let (verdict, message) = match finish.exceeded {
            Some(Exceeded::CpuTime) => {
                (Verdict::TimeLimit, over("time", show::duration(limits.time)))
            }
            Some(Exceeded::Backstop) => {
                let [wall, cpu, limit] = [finish.wall, finish.cpu, limits.time].map(show::duration);
                let idle = "is it sleeping or waiting?";
                let message =
                    format!("stopped after {wall}, with {cpu} of its {limit} of CPU used: {idle}");
                (Verdict::TimeLimit, message)
            }
            Some(Exceeded::Memory) => {
                (Verdict::MemoryLimit, over("memory", show::size(limits.memory)))
            }
            Some(Exceeded::Output) => {
                (Verdict::OutputLimit, over("output", show::size(limits.output)))
            }
            None if finish.exit == Exit::Code(0) => return true,
            None => {
                self.crashed(finish);
                return false;
            }
        };
        self.rule(verdict, message);
        false
    }

    fn crashed(&mut self, finish: &Finish) {
        let exit = finish.exit.describe();
        let lines = finish.stderr.telling_lines();
        let stderr = if lines.is_empty() {
            String::new()
        } else {
            format!("; stderr: {}", lines.join(" | "))
        };
        self.rule(Verdict::RuntimeError, format!("{exit}{stderr}"));
        self.details =
            [exit].into_iter().chain(lines.iter().map(|line| format!("  | {line}"))).collect();
        self.advise(finish.stderr.advice());
    }

    /// Adds the way out to a failure that has been ruled.
    pub(super) fn advise(&mut self, advice: Option<impl Display>) {
        let Some(advice) = advice else { return };
        self.add_detail("help", &advice);
        self.row.message += &format!("; {advice}");
    }

    /// Adds a line for the terminal only, below the message or what stands in for it.
    pub(super) fn add_detail(&mut self, label: &str, text: impl Display) {
        if self.details.is_empty() {
            self.details.push(self.row.message.clone());
        }
        self.details.push(format!("  {label}: {text}"));
    }
}
