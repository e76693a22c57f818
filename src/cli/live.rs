//! What a person sees while the work goes on: the progress bar, with failures scrolling above it.

use std::path::{Path, PathBuf};

use super::args::Verbosity;
use super::progress::Progress;
use super::results::{Results, paint};
use super::terminal::Terminal;
use crate::build::Programs;
use crate::model::{Cause, Standing};
use crate::report::{Judged, Row};
use crate::store::Log;
use crate::text::show;
use crate::workflow::watch::Watch;
use crate::workflow::{Observer, output_path};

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
    output_folder: PathBuf,
    /// Is told what the programs consist of.
    pub watch: Option<&'a Watch>,
}

impl<'a> Live<'a> {
    pub fn new(terminal: &'a mut Terminal, verbosity: Verbosity, output_folder: &Path) -> Self {
        Self {
            progress: Progress::new(terminal).filter(|_| !verbosity.quiet),
            terminal,
            results: Results::new(verbosity),
            passed: 0,
            failed: 0,
            unchecked: 0,
            held_back: None,
            output_folder: output_folder.to_owned(),
            watch: None,
        }
    }

    /// For a run in which nothing names a problem or a solver.
    pub fn doubt_the_problem(&mut self) {
        self.held_back = Some(Vec::new());
    }

    /// Clears the bar, and gives what the summary needs.
    pub fn finish(mut self) -> Results {
        match self.held_back.take() {
            Some(_) if self.failed > 1 => self.results.forget_failures(),
            held => self.print(held.unwrap_or_default()),
        }
        self.results
    }

    fn above_the_bar(&mut self, print: impl FnOnce(&mut Terminal)) {
        match &self.progress {
            Some(progress) => progress.suspend(|| print(self.terminal)),
            None => print(self.terminal),
        }
    }

    fn print(&mut self, lines: Vec<String>) {
        if !lines.is_empty() {
            self.above_the_bar(|terminal| terminal.lines(lines));
        }
    }

    fn tally(&self) -> String {
        let count = |count: usize, word: &str, standing| {
            paint(format!("{count} {word}"), if count > 0 { standing } else { Standing::Skipped })
        };
        let passed = count(self.passed, "passed", Standing::Passed);
        let failed = count(self.failed, "failed", Standing::Failed);
        match self.unchecked {
            0 if self.passed + self.failed == 0 => String::new(),
            0 => format!("{passed}, {failed}"),
            unchecked => format!(
                "{passed}, {failed}, {}",
                count(unchecked, "unchecked", Standing::Unchecked)
            ),
        }
    }

    /// Where all of a failure is to be found.
    fn files_of(&self, judged: &Judged<'_>) -> Option<String> {
        let Judged { case, task, solver, outcome } = judged;
        solver.program().and(outcome.usage.as_ref()).and(outcome.cause())?;
        let output = self.output_folder.join(output_path(case, task, solver));
        let has_dialogue =
            outcome.evidence.as_ref().is_some_and(|evidence| !evidence.dialogue.is_empty());
        let files = [
            case.input.path().filter(|path| path.exists()),
            case.answer.and_then(|answer| answer.path()),
            outcome.output.as_ref().map(|_| output.clone()).filter(|_| task.interactor.is_none()),
            (!outcome.stderr().is_empty()).then(|| Log::Stderr.beside(&output)),
            has_dialogue.then(|| Log::Dialogue.beside(&output)),
        ];
        let names: Vec<_> = files
            .iter()
            .flatten()
            .map(|path| shell_words::quote(&show::path(path)).into_owned())
            .collect();
        Some(format!("  files     {}", names.join(" ")))
    }
}

impl Observer for Live<'_> {
    fn building(&mut self, program: &str, done: usize, count: usize) {
        if let Some(progress) = &self.progress {
            progress.show(
                done,
                Some(count),
                "building".to_owned(),
                &show::printable(program.as_bytes()),
            );
        }
    }

    fn built(&mut self, programs: &Programs) {
        self.watch.inspect(|watch| watch.add_programs(programs));
    }

    fn awaiting(&mut self, case: &str, done: usize, count: usize) {
        if let Some(progress) = &self.progress {
            progress.show(
                done,
                Some(count).filter(|&count| count < Self::ENDLESS),
                self.tally(),
                case,
            );
        }
    }

    fn judged(&mut self, judged: &Judged<'_>, row: &Row) {
        match row.standing() {
            Standing::Passed | Standing::Expected => self.passed += 1,
            Standing::Failed => self.failed += 1,
            Standing::Unchecked => self.unchecked += 1,
            Standing::Skipped => {}
        }
        let files = self.results.would_show_failure().then(|| self.files_of(judged)).flatten();
        let lines = self.results.lines_for(row, files);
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

    fn warn(&mut self, warning: &str) {
        self.above_the_bar(|terminal| terminal.warn(&[warning.to_owned()]));
    }
}

impl Live<'_> {
    /// A count that stands for work with no set end.
    pub const ENDLESS: usize = u32::MAX as usize;
}
