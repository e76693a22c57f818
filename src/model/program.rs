//! A program as the user named it.

use std::path::{Path, PathBuf};

use serde::Serialize;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Program {
    /// The first word: a source, a path, or a name to look for on `PATH`.
    pub name: String,
    pub arguments: Vec<String>,
    /// What its paths are relative to, and where a command runs, if not the working directory.
    pub folder: Option<PathBuf>,
    pub build: BuildOptions,
    /// As a solver, it gets this many times the time limit, because of its language.
    pub time_factor: Option<TimeFactor>,
}

/// In thousandths, so that programs can be compared exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct TimeFactor(u32);

impl TimeFactor {
    pub fn new(factor: f64) -> Option<Self> {
        (0.01..=100.0).contains(&factor).then(|| Self((factor * 1000.0).round() as u32))
    }

    pub fn to_f64(self) -> f64 {
        f64::from(self.0) / 1000.0
    }
}

/// These matter only to a program that turns out to be a source.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct BuildOptions {
    /// It was named as a source, so it is one even if it could be started as it is.
    pub is_source: bool,
    /// Instead of the one that its extension names.
    pub language: Option<String>,
    /// The file or class to start, among several. For a project, the command that starts it.
    pub entry: Option<String>,
    /// The files of its folder to compile, if not all. The first starts it, and any other that keeps
    /// it from being built is left out.
    pub sources: Vec<PathBuf>,
    /// More files of its folder, which are compiled with it only if it cannot be built without them.
    pub spare_sources: Vec<PathBuf>,
    /// It is a student's. So it gets no verdict if it fails for want of a library, which the student
    /// may have had.
    pub is_hand_in: bool,
    /// It lies among a package's other programs or other problems' solutions, of which it uses only those that it names.
    pub is_among_others: bool,
    /// It runs among copies of the files of its folder.
    pub brings_files: bool,
    /// The name of the folder that must hold its binary, since it looks at its own path.
    pub binary_folder: Option<&'static str>,
    /// After the language's own.
    pub flags: Vec<String>,
    pub sanitize: bool,
    /// It is built with the leak checker, as far as its language has one.
    pub finds_leaks: bool,
    /// Shell lines run beside it, so it may use every program on `PATH` even when it is confined.
    pub uses_shell: bool,
    /// It is a project that only shell lines use, so it need not have a program to start.
    pub is_never_started: bool,
    /// It runs under a tool such as a debugger, which needs its line numbers and its calls into the library.
    pub is_under_tool: bool,
}

impl Program {
    /// A file or a folder to build.
    pub fn source(name: impl Into<String>) -> Self {
        let build = BuildOptions { is_source: true, ..BuildOptions::default() };
        Self { name: name.into(), build, ..Self::default() }
    }

    pub fn in_folder(self, folder: &Path) -> Self {
        let folder = Some(folder.to_owned()).filter(|folder| !folder.as_os_str().is_empty());
        Self { folder, ..self }
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        [&self.name].into_iter().chain(&self.arguments).map(String::as_str)
    }

    /// A path in one of its words, as seen from the working directory.
    pub fn path_of(&self, word: &str) -> PathBuf {
        self.folder.as_deref().unwrap_or(Path::new("")).join(word)
    }
}
