//! What a course's case states beyond an input and an answer.

use std::path::PathBuf;

use serde::Serialize;

use super::Comparison;

/// Only what is stated here is compared, apart from the exit code.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Terms {
    /// It runs in place of the solution.
    pub script: Option<Script>,
    /// They are copied into the working folder first.
    pub files: Vec<Placed>,
    /// The answer, if that is in no file of its own.
    pub answer: Option<Vec<u8>>,
    /// In place of the problem's checker.
    pub comparison: Option<Comparison>,
    /// An output that fits any of these is right too.
    pub other_answers: Vec<(Comparison, Vec<u8>)>,
    pub exit: ExitRule,
    /// The standard error that is expected.
    pub stderr: Option<Vec<u8>>,
    /// The files that must be left in the working folder.
    pub writes: Vec<Placed>,
    /// Where in the working folder unit tests leave their results.
    pub results: Option<PathBuf>,
    /// What the teacher says to whoever fails it.
    pub description: Option<String>,
    /// Why it cannot be run here.
    pub obstacle: Option<String>,
    /// It passes if it ends as it should, even without an answer.
    pub needs_no_answer: bool,
}

/// A file or a folder of the user's, and its path in another folder.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Placed {
    pub place: PathBuf,
    /// Where it lies decides no result.
    #[serde(skip)]
    pub original: PathBuf,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum ExitRule {
    /// 0, unless the problem takes any exit code.
    #[default]
    Unstated,
    Is(i32),
    Any,
    /// As in Moodle's VPL: this code passes the case whatever the output, and so does the right output.
    Suffices(i32),
}

/// Shell lines that run one after another, in the solution's built folder.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Script {
    /// Its lines are for `sh`, and not for `bash`.
    pub is_posix: bool,
    /// How these end does not count.
    pub before: Vec<String>,
    /// It must succeed, and has a compiler's limits.
    pub setup: Option<String>,
    /// The one that is judged.
    pub line: String,
    /// How this ends does not count either.
    pub after: Option<String>,
    /// The names by which `line` calls the solution, as `wcat` in `./wcat`.
    pub solution_names: Vec<String>,
    /// One of the lines builds what those names stand for.
    pub builds: bool,
}

impl Script {
    /// Stands for the command that starts the solution.
    pub const SOLUTION: &str = "{solution}";

    pub fn lines(&self) -> impl Iterator<Item = &String> {
        self.before.iter().chain(&self.setup).chain([&self.line]).chain(&self.after)
    }

    pub fn has_placeholder(&self) -> bool {
        self.lines().any(|line| line.contains(Self::SOLUTION))
    }

    /// Whether it needs a solution that caserun has built and can start.
    pub fn needs_program(&self) -> bool {
        self.has_placeholder() || !(self.builds || self.solution_names.is_empty())
    }
}

impl Terms {
    /// The user's files and folders that it reads when it runs.
    pub fn originals(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().chain(&self.writes).map(|file| &file.original)
    }

    pub fn needs_private_folder(&self) -> bool {
        self.script.is_some() || self.results.is_some() || self.originals().next().is_some()
    }
}
