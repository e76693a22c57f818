//! Standard output and standard error. Results go to the first, progress and errors to the second.

use std::env;
use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;

use crate::error::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Color {
    Auto,
    Always,
    Never,
}

pub struct Terminal {
    /// The first failure to write. Work goes on regardless, so that the report is whole.
    failure: Option<io::Error>,
}

impl Terminal {
    pub fn new(color: Color) -> Self {
        let decide = |is_terminal: bool| match color {
            Color::Auto => is_terminal && takes_control_codes() && !is_set("NO_COLOR"),
            Color::Always | Color::Never => color == Color::Always,
        };
        console::set_colors_enabled(decide(io::stdout().is_terminal()));
        console::set_colors_enabled_stderr(decide(io::stderr().is_terminal()));
        Self { failure: None }
    }

    pub fn can_show_progress(&self) -> bool {
        io::stdout().is_terminal() && io::stderr().is_terminal() && takes_control_codes()
    }

    pub fn text(&mut self, text: &[u8]) {
        if self.failure.is_none() {
            self.failure = io::stdout().write_all(text).err();
        }
    }

    pub fn line(&mut self, line: impl Display) {
        self.lines([line]);
    }

    pub fn lines(&mut self, lines: impl IntoIterator<Item = impl Display>) {
        if self.failure.is_none() {
            let mut stdout = io::BufWriter::new(io::stdout().lock());
            let written = lines.into_iter().try_for_each(|line| writeln!(stdout, "{line}"));
            self.failure = written.and_then(|()| stdout.flush()).err();
        }
    }

    /// A line on standard error.
    pub fn aside(&mut self, line: impl Display) {
        let _ = writeln!(io::stderr(), "{line}");
    }

    /// A reader that has seen enough, such as `head`, is no error. A full disk is.
    pub fn finish(&mut self) -> Result<()> {
        match self.failure.take().or_else(|| io::stdout().flush().err()) {
            Some(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(Error::io("write to", Path::new("standard output"), &error))
            }
            _ => Ok(()),
        }
    }
}

fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|value| !value.is_empty())
}

fn takes_control_codes() -> bool {
    let has = |variable, value: &str| env::var_os(variable).is_some_and(|own| own == value);
    let is_ci = is_set("CI") && !has("CI", "false") && !has("CI", "0");
    !is_ci && !has("TERM", "dumb")
}
