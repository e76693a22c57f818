//! What a person sees while a run goes on: the progress bar, with failures scrolling above it.

use super::args::Verbosity;
use super::progress::Progress;
use super::results::{Results, paint};
use super::terminal::Terminal;
use crate::model::{Cause, Standing};
use crate::report::{Judged, Row, words};
use crate::workflow::Observer;

pub struct Live<'a> {
    terminal: &'a mut Terminal,
    results: Results,
    progress: Option<Progress>,
    passed: usize,
    failed: usize,
    unchecked: usize,
    /// As long as no input has proved to be a built-in problem's, the parsers' complaints are held
    /// back: about another problem's inputs they would only mislead.
    held_back: Option<Vec<String>>,
}

impl<'a> Live<'a> {
    pub fn new(terminal: &'a mut Terminal, verbosity: Verbosity) -> Self {
        Self {
            progress: Progress::new(terminal).filter(|_| !verbosity.quiet),
            terminal,
            results: Results::new(verbosity),
            passed: 0,
            failed: 0,
            unchecked: 0,
            held_back: None,
        }
    }

    /// For a run in which nothing names a problem or a solver.
    pub fn doubting_the_problem(self) -> Self {
        Self { held_back: Some(Vec::new()), ..self }
    }

    /// Clears the bar, and gives what the summary needs.
    pub fn finish(mut self) -> Results {
        match self.held_back.take() {
            Some(_) if self.failed > 1 => self.results.forget_failures(),
            held => self.print(held.unwrap_or_default()),
        }
        self.results
    }

    fn print(&mut self, lines: Vec<String>) {
        match &self.progress {
            _ if lines.is_empty() => {}
            Some(progress) => progress.suspend(|| self.terminal.lines(lines)),
            None => self.terminal.lines(lines),
        }
    }

    fn tally(&self) -> String {
        let count = |count: usize, word: &str, standing| {
            paint(format!("{count} {word}"), if count > 0 { standing } else { Standing::Skipped })
        };
        let passed = count(self.passed, "passed", Standing::Passed);
        let failed = count(self.failed, "failed", Standing::Failed);
        match self.unchecked {
            0 => format!("{passed}, {failed}"),
            unchecked => format!(
                "{passed}, {failed}, {}",
                count(unchecked, "unchecked", Standing::Unchecked)
            ),
        }
    }
}

impl Observer for Live<'_> {
    fn awaiting(&mut self, case: &str, done: usize, count: usize) {
        if let Some(progress) = &self.progress {
            progress.show(done, Some(count), self.tally(), case);
        }
    }

    fn judged(&mut self, judged: &Judged<'_>, row: &Row) {
        match row.standing() {
            Standing::Passed | Standing::Expected => self.passed += 1,
            Standing::Failed => self.failed += 1,
            Standing::Unchecked => self.unchecked += 1,
            Standing::Skipped => {}
        }
        let lines = self.results.lines_for(row, || words::details(judged));
        let is_misread = matches!(judged.outcome.cause(), Some(Cause::InvalidInput(invalid)) if invalid.pointer.is_some());
        match self.held_back.as_mut().filter(|_| is_misread) {
            Some(held) => held.extend(lines),
            None => {
                let held = self.held_back.take().unwrap_or_default();
                self.print(held);
                self.print(lines);
            }
        }
    }

    fn reported(&mut self, row: &Row) {
        self.results.remember(row);
    }
}
