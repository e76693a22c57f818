//! Standard output and standard error. Results go to the first, progress and errors to the second.

use std::env;
use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use console::{Term, measure_text_width, style};
use textwrap::WordSplitter;

use crate::error::{Error, Result};
use crate::exec::stdout_has_room;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Color {
    Auto,
    Always,
    Never,
}

pub struct Terminal {
    stdout: Stdout,
    /// The first failure to write. Work goes on regardless, so that the report is whole.
    failure: Option<io::Error>,
}

impl Terminal {
    pub fn new(color: Color) -> Self {
        let is_forced = is_set("CLICOLOR_FORCE") && !has("CLICOLOR_FORCE", "0");
        let decide = |is_terminal: bool| match color {
            Color::Auto if is_set("NO_COLOR") => false,
            Color::Auto => is_forced || (is_terminal && takes_control_codes()),
            Color::Always | Color::Never => color == Color::Always,
        };
        console::set_colors_enabled(decide(io::stdout().is_terminal()));
        console::set_colors_enabled_stderr(decide(io::stderr().is_terminal()));
        Self { stdout: Stdout::default(), failure: None }
    }

    pub fn can_show_progress(&self) -> bool {
        io::stdout().is_terminal() && io::stderr().is_terminal() && takes_control_codes()
    }

    /// From now on, a reader that has stalled, such as a pager, cannot hold up an interrupted run.
    pub fn stop_waiting_after(&mut self, signal: Arc<AtomicUsize>) {
        self.stdout.signal = signal;
    }

    pub fn text(&mut self, text: &[u8]) {
        if self.failure.is_none() {
            self.failure = self.stdout.write_all(text).err();
        }
    }

    pub fn line(&mut self, line: impl Display) {
        self.lines([line]);
    }

    pub fn lines(&mut self, lines: impl IntoIterator<Item = impl Display>) {
        if self.failure.is_none() {
            let mut stdout = io::BufWriter::new(&mut self.stdout);
            let written = lines.into_iter().try_for_each(|line| writeln!(stdout, "{line}"));
            self.failure = written.and_then(|()| stdout.flush()).err();
        }
    }

    /// Like [`Self::lines`], but on a terminal a long line is broken between its words.
    pub fn prose(&mut self, lines: &[String]) {
        self.lines(lines.iter().map(|line| wrapped(line, &Term::stdout())));
    }

    pub fn warn(&mut self, warnings: &[String]) {
        for warning in warnings {
            let label = style("warning:").for_stderr().yellow().bold();
            self.error_line(format_args!("{label} {warning}"));
        }
    }

    pub fn error(&mut self, error: &Error) {
        self.error_line(format_args!("{} {error}", style("error:").for_stderr().red().bold()));
    }

    /// A line on standard error.
    pub fn error_line(&mut self, line: impl Display) {
        let _ = writeln!(io::stderr(), "{}", wrapped(&line.to_string(), &Term::stderr()));
    }

    /// A reader that has seen enough, such as `head`, is no error. A full disk is.
    pub fn finish(&mut self) -> Result<()> {
        match self.failure.take() {
            Some(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            Some(error) if !self.stdout.is_interrupted() => {
                Err(Error::io("write to", Path::new("standard output"), &error))
            }
            _ => Ok(()),
        }
    }
}

/// The width of the terminal that standard output is, if it is one.
pub fn screen_width() -> Option<usize> {
    width_of(&Term::stdout())
}

fn width_of(stream: &Term) -> Option<usize> {
    const NARROWEST: usize = 40;
    let size = stream.size_checked().filter(|_| stream.is_term());
    size.map(|(_, columns)| usize::from(columns).max(NARROWEST))
}

/// In a pipe or a file, lines stay whole for the programs that search them.
fn wrapped(text: &str, stream: &Term) -> String {
    let Some(width) = width_of(stream) else { return text.to_owned() };
    let wrap = |line: &str| {
        if measure_text_width(line) <= width {
            return line.to_owned();
        }
        let indent = " ".repeat(line.len() - line.trim_start().len() + 2);
        // A path that is broken could no longer be copied.
        let layout = textwrap::Options::new(width)
            .break_words(false)
            .word_splitter(WordSplitter::NoHyphenation);
        textwrap::fill(line, layout.subsequent_indent(&indent))
    };
    Vec::from_iter(text.split('\n').map(wrap)).join("\n")
}

/// Standard output that counts as closed if it is full after a signal has come.
#[derive(Default)]
struct Stdout {
    signal: Arc<AtomicUsize>,
}

impl Stdout {
    fn is_interrupted(&self) -> bool {
        self.signal.load(Ordering::Relaxed) != 0
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const NEVER_BLOCKS: usize = 4096;
        while !stdout_has_room() {
            if self.is_interrupted() {
                return Err(ErrorKind::BrokenPipe.into());
            }
        }
        let mut stdout = io::stdout().lock();
        let piece = &bytes[..bytes.len().min(NEVER_BLOCKS)];
        stdout.write_all(piece).and_then(|()| stdout.flush()).map(|()| piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|value| !value.is_empty())
}

fn has(variable: &str, value: &str) -> bool {
    env::var_os(variable).is_some_and(|set| set == value)
}

fn takes_control_codes() -> bool {
    let is_ci = is_set("CI") && !has("CI", "false") && !has("CI", "0");
    // Asking a Windows console is also what switches its control codes on.
    let is_able = |term: Term| !term.is_term() || term.features().colors_supported();
    let is_old_console =
        cfg!(windows) && ![Term::stdout(), Term::stderr()].into_iter().all(is_able);
    !is_ci && !has("TERM", "dumb") && !is_old_console
}
