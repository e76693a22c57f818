//! What a person sees while a run goes on: the progress bar, with failures scrolling above it.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use super::results::{Results, paint};
use super::terminal::Terminal;
use crate::outcome::{Row, Standing};
use crate::pipeline::Observer;
use crate::run::Judged;

const TEMPLATE: &str = "{bar:20.cyan/dim} {pos}/{len}  {prefix}  ETA {eta}  {wide_msg:.dim}";
/// Keeps the ETA moving during a long case.
const TICK: Duration = Duration::from_millis(100);

pub struct Live<'a> {
    terminal: &'a mut Terminal,
    results: &'a mut Results,
    /// It clears itself when dropped.
    bar: Option<ProgressBar>,
    require_expected: bool,
    passed: usize,
    failed: usize,
    unchecked: usize,
}

impl<'a> Live<'a> {
    pub fn new(
        terminal: &'a mut Terminal,
        results: &'a mut Results,
        quiet: bool,
        require_expected: bool,
    ) -> Self {
        let bar = (terminal.can_show_progress() && !quiet).then(|| {
            let style =
                ProgressStyle::with_template(TEMPLATE).unwrap_or(ProgressStyle::default_bar());
            ProgressBar::with_draw_target(None, ProgressDrawTarget::hidden())
                .with_style(style.progress_chars("━╸─"))
                .with_finish(ProgressFinish::AndClear)
        });
        Self { terminal, results, bar, require_expected, passed: 0, failed: 0, unchecked: 0 }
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
    fn awaiting(&mut self, case: &str, index: usize, count: usize) {
        let Some(bar) = &self.bar else { return };
        bar.set_position(index as u64);
        bar.set_prefix(self.tally());
        bar.set_message(case.to_owned());
        if index == 0 {
            bar.set_length(count as u64);
            bar.set_draw_target(ProgressDrawTarget::stderr());
            bar.enable_steady_tick(TICK);
        }
    }

    fn judged(&mut self, judged: &Judged) {
        match judged.row.standing(self.require_expected) {
            Standing::Passed | Standing::Expected => self.passed += 1,
            Standing::Failed => self.failed += 1,
            Standing::Unchecked => self.unchecked += 1,
            Standing::Skipped => {}
        }
        let lines = self.results.lines_for(&judged.row, &judged.details);
        match &self.bar {
            _ if lines.is_empty() => {}
            Some(bar) => bar.suspend(|| self.terminal.lines(lines)),
            None => self.terminal.lines(lines),
        }
    }

    fn reported(&mut self, row: &Row) {
        self.results.remember(row);
    }
}
