//! What a person sees while the work goes on: the progress bar, with failures scrolling above it.

use std::path::{Path, PathBuf};

use console::measure_text_width;

use super::args::Verbosity;
use super::draw::paint;
use super::exit::Exit;
use super::progress::Progress;
use super::results::Results;
use super::signals::Signals;
use super::terminal::Terminal;
use crate::engine::output_path;
use crate::error::Result;
use crate::model::{Cause, Command, Origin, Record, Standing};
use crate::open::Opener;
use crate::report::{Event, Row, Summary, words};
use crate::store::Log;
use crate::text::show;
use crate::workflow::Frontend;

/// What is left of 80 columns after the label of a failure's files.
const ROOM_FOR_FILES: usize = 60;

pub struct Live<'a> {
    terminal: &'a mut Terminal,
    command: Command,
    is_quiet: bool,
    output_folder: &'a Path,
    results: Results,
    progress: Option<Progress>,
    /// How many results there have been of each standing.
    counts: [usize; 5],
    /// As long as no input has proved to be a built-in problem's, the parsers' complaints are held
    /// back: about another problem's inputs they would only mislead.
    pub held_back: Option<Vec<String>>,
}

/// Shows `work` as it goes, and then its summary.
pub fn show(
    opener: &Opener<'_>,
    verbosity: Verbosity,
    terminal: &mut Terminal,
    work: &dyn Fn(Frontend<'_>) -> Result<Summary>,
) -> Result<Exit> {
    let signals = Signals::catch(terminal)?;
    let mut live = Live::new(terminal, verbosity, opener);
    let summary = work(Frontend { host: signals.host(), listener: &mut |event| live.show(event) });
    let exit = live.finish().conclude(Vec::new(), &summary?, terminal);
    signals.interruption().map_or(exit, Ok)
}

impl<'a> Live<'a> {
    pub fn new(terminal: &'a mut Terminal, verbosity: Verbosity, opener: &'a Opener<'_>) -> Self {
        let command = opener.config.flags.command;
        let progress = if verbosity.quiet { None } else { Progress::new(terminal) };
        let (output_folder, results) = (&opener.output, Results::new(command, verbosity));
        Self {
            terminal,
            command,
            is_quiet: verbosity.quiet,
            output_folder,
            results,
            progress,
            counts: [0; 5],
            held_back: None,
        }
    }

    pub fn show(&mut self, event: Event<'_>) {
        match (event, &self.progress) {
            (Event::Building { program, done, count }, Some(bar)) => {
                bar.show(done, Some(count), "building".to_owned(), &show::text(program))
            }
            (Event::Running { case, done, count }, Some(bar)) => {
                bar.show(done, count, self.tally(), case)
            }
            // A run says how many results it has carried over, and shows only the new ones.
            (Event::Judged(record, _), _)
                if record.origin == Origin::Carried && self.command == Command::Run => {}
            (Event::Judged(record, row), _) => self.show_result(record, row),
            (Event::Reported(row), _) => self.results.remember(row),
            (Event::Found(row), _) if !self.is_quiet => {
                let next = "Looking for a smaller input. Ctrl-C keeps the smallest so far.";
                let lines = self.results.found(row);
                self.print(&[lines, vec![next.to_owned()]].concat())
            }
            (Event::Warning(text), _) => self.above_the_bar(&|out| out.warn(&[text.to_owned()])),
            (Event::CompilerWarnings(lines), _) if !self.is_quiet => {
                self.above_the_bar(&|out| out.error_line(lines.join("\n") + "\n"))
            }
            _ => {}
        }
    }

    /// Clears the bar, and gives what the summary needs.
    pub fn finish(mut self) -> Results {
        match self.held_back.take() {
            Some(_) if self.counts[Standing::Failed as usize] > 1 => self.results.forget_failures(),
            held => self.print(&held.unwrap_or_default()),
        }
        self.results
    }

    fn show_result(&mut self, record: &Record<'_>, row: &Row) {
        self.counts[row.standing() as usize] += 1;
        let lines = self
            .results
            .lines_for(row, &|| files_of(record, self.output_folder).unwrap_or_default());
        let is_misread = matches!(record.outcome.cause(), Some(Cause::InvalidInput(invalid)) if invalid.pointer.is_some());
        match &mut self.held_back {
            Some(held) if is_misread => held.extend(lines),
            held => {
                let held = held.take().unwrap_or_default();
                self.print(&held);
                self.print(&lines);
            }
        }
    }

    fn above_the_bar(&mut self, print: &dyn Fn(&mut Terminal)) {
        match &self.progress {
            Some(progress) => progress.suspend(|| print(self.terminal)),
            None => print(self.terminal),
        }
    }

    fn print(&mut self, lines: &[String]) {
        if !lines.is_empty() {
            self.above_the_bar(&|terminal| terminal.prose(lines));
        }
    }

    fn tally(&self) -> String {
        let [failed, _, unchecked, expected, passed] = self.counts;
        let phrase = |count: usize, word: &str, standing| {
            paint(format!("{count} {word}"), if count > 0 { standing } else { Standing::Skipped })
        };
        let failures = phrase(failed, "failed", Standing::Failed);
        let start =
            format!("{}, {failures}", phrase(passed + expected, "passed", Standing::Passed));
        match unchecked {
            0 if passed + expected + failed == 0 => String::new(),
            0 => start,
            _ => format!("{start}, {}", phrase(unchecked, "unchecked", Standing::Unchecked)),
        }
    }
}

/// The lines on where all of a failure is to be found.
fn files_of(record: &Record<'_>, output_folder: &Path) -> Option<Vec<String>> {
    let Record { case, problem, solver, outcome, .. } = record;
    solver.program().and(outcome.usage.as_ref()).and(outcome.cause())?;
    let output = output_folder.join(output_path(case, solver));
    let has_dialogue =
        outcome.evidence.as_ref().is_some_and(|evidence| !evidence.dialogue.is_empty());
    let files = [
        record.input_file(),
        record.answer_file(),
        (outcome.output.is_some() && problem.partner().is_none()).then(|| output.clone()),
        (!outcome.stderr().is_empty()).then(|| Log::Stderr.beside(&output)),
        has_dialogue.then(|| Log::Dialogue.beside(&output)),
    ];
    let quoted = |path: &PathBuf| shell_words::quote(&show::path(path)).into_owned();
    let names = Vec::from_iter(files.iter().flatten().map(quoted));
    let lines = if measure_text_width(&names.join(" ")) <= ROOM_FOR_FILES {
        vec![names.join(" ")]
    } else {
        names
    };
    Some(words::labelled("files", &lines).collect())
}
