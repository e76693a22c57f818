//! The progress bar: one line on standard error, below whatever else is printed.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use console::Term;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle, TermLike};

use super::terminal::Terminal;

const WITH_LENGTH: &str = "{bar:20.cyan/dim} {pos}/{len}  {prefix}  ETA {eta}  {wide_msg:.dim}";
const WITHOUT_LENGTH: &str = "{spinner:.cyan} {prefix}  {wide_msg:.dim}";
/// Keeps the ETA moving during a long case. Work that ends sooner shows no bar at all.
const TICK: Duration = Duration::from_millis(100);

/// It clears itself when dropped.
pub struct Progress {
    bar: ProgressBar,
    line: Line,
    /// Dropping the sender ends the thread.
    ticker: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    /// `None` where no person is watching.
    pub fn new(terminal: &Terminal) -> Option<Self> {
        if !terminal.can_show_progress() {
            return None;
        }
        let line = Line::default();
        let target = ProgressDrawTarget::term_like_with_hz(Box::new(line.clone()), 20);
        let bar = ProgressBar::with_draw_target(None, target).with_style(style(WITHOUT_LENGTH));
        let (sender, receiver) = mpsc::channel();
        let shared = (bar.clone(), line.clone());
        let tick = move || {
            let (bar, line) = shared;
            while receiver.recv_timeout(TICK) == Err(mpsc::RecvTimeoutError::Timeout) {
                bar.tick();
                line.draw();
            }
        };
        let ticker = thread::Builder::new().spawn(tick).ok()?;
        Some(Self { bar, line, ticker: Some((sender, ticker)) })
    }

    /// Shows `done` of `count`, with a running tally and the name of what is being waited for.
    pub fn show(&self, done: usize, count: Option<usize>, tally: String, current: &str) {
        let count = count.map(|count| count as u64);
        if self.bar.length() != count || (done as u64) < self.bar.position() {
            self.bar.set_style(style(if count.is_some() { WITH_LENGTH } else { WITHOUT_LENGTH }));
            count.map_or_else(|| self.bar.unset_length(), |count| self.bar.set_length(count));
            self.bar.reset();
        }
        self.bar.set_position(done as u64);
        self.bar.set_prefix(tally);
        self.bar.set_message(current.to_owned());
    }

    /// Takes the bar away while `print` runs. The next tick brings it back.
    pub fn suspend(&self, print: impl FnOnce()) {
        let mut state = self.line.state();
        state.erase();
        print();
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((sender, ticker)) = self.ticker.take() {
            drop(sender);
            let _ = ticker.join();
        }
        self.line.state().erase();
    }
}

fn style(template: &str) -> ProgressStyle {
    let style = ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar());
    style.progress_chars("━╸─")
}

/// Takes what indicatif draws, and puts it on the screen so that it can always be erased.
///
/// indicatif pads its line to the full width and leaves the cursor at its end. An echoed `^C`, or a
/// terminal that becomes narrower, then wraps that line, and part of it is never erased. Here the
/// cursor rests at the start, and erasing takes all that follows it.
#[derive(Clone, Debug, Default)]
struct Line(Arc<Mutex<LineState>>);

#[derive(Debug, Default)]
struct LineState {
    draft: String,
    text: String,
    is_on_screen: bool,
}

/// Erasing from the top left corner makes tmux push the screen into its scrollback. So this erases from the
/// second column on, and then the first.
const ERASE: &str = "\r\x1B[C\x1B[J\r\x1B[K";

impl Line {
    fn state(&self) -> MutexGuard<'_, LineState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn draw(&self) {
        let mut state = self.state();
        let text = console::truncate_str(state.text.trim(), self.width().into(), "");
        let _ = io::stderr().write_all(format!("{ERASE}{text}\r").as_bytes());
        state.is_on_screen = true;
    }
}

impl LineState {
    fn erase(&mut self) {
        if std::mem::take(&mut self.is_on_screen) {
            let _ = io::stderr().write_all(ERASE.as_bytes());
        }
    }
}

impl TermLike for Line {
    fn width(&self) -> u16 {
        Term::stderr().size().1.saturating_sub(1).max(1)
    }

    fn write_line(&self, text: &str) -> io::Result<()> {
        self.write_str(text)
    }

    fn write_str(&self, text: &str) -> io::Result<()> {
        self.state().draft.push_str(text);
        Ok(())
    }

    fn flush(&self) -> io::Result<()> {
        let mut state = self.state();
        state.text = std::mem::take(&mut state.draft);
        Ok(())
    }

    fn clear_line(&self) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_up(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_down(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_right(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_left(&self, _: usize) -> io::Result<()> {
        Ok(())
    }
}
