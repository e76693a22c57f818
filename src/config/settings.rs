//! Everything that a run needs to know, validated.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::globs::Globs;
use super::values::Shard;
use crate::builtin::{BUILTINS, Builtin};
use crate::check::Checker;
use crate::exec::{Limits, Program};
use crate::outcome::Expect;
use crate::text::show;

pub struct Settings {
    /// A folder, or a single file.
    pub input: PathBuf,
    pub output: PathBuf,
    pub expected: Option<PathBuf>,
    /// The first is a CSV, the one that `--failed` reads.
    pub reports: Vec<ReportTarget>,
    pub jobs: usize,
    pub ignore: Globs,
    pub filter: Globs,
    /// The rules' globs that name an extension, and so make such files cases.
    pub named_extensions: Globs,
    pub(super) rules: Vec<Rule>,
    /// The built-ins first, in their own order.
    pub(super) problems: Vec<ProblemSetup>,
    pub shard: Option<Shard>,
    pub only_failed: bool,
    pub fail_fast: bool,
    pub relaxed: bool,
    pub require_expected: bool,
    pub csv_bom: bool,
    /// What is allowed, but unlikely to be meant.
    pub warnings: Vec<String>,
}

pub(super) struct Rule {
    /// `None` matches every case.
    pub globs: Option<Globs>,
    pub problem: ProblemId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ProblemId(pub(super) u32);

impl Settings {
    pub fn problem(&self, id: ProblemId) -> &ProblemSetup {
        &self.problems[id.0 as usize]
    }

    /// What the first matching rule says.
    pub fn problem_for(&self, case: &str) -> Option<ProblemId> {
        let matches = |rule: &&Rule| rule.globs.as_ref().is_none_or(|globs| globs.matches(case));
        self.rules.iter().find(matches).map(|rule| rule.problem)
    }

    /// It comes right after the built-ins.
    pub fn auto(&self) -> ProblemId {
        ProblemId(BUILTINS.len() as u32)
    }

    pub fn id_of(&self, builtin: &Builtin) -> ProblemId {
        ProblemId(BUILTINS.iter().take_while(|other| other.name() != builtin.name()).count() as u32)
    }

    pub fn limits_a_builtins_time(&self) -> bool {
        self.problems[..BUILTINS.len()].iter().any(|problem| problem.builtin_time_limit.is_some())
    }

    /// Whether a case's solvers depend on which built-in problem it turns out to be.
    pub fn gives_a_builtin_commands(&self) -> bool {
        self.problems[..BUILTINS.len()].iter().any(ProblemSetup::runs_commands)
    }
}

pub struct ProblemSetup {
    pub name: String,
    /// Validates the input, and knows the answer.
    pub builtin: Option<&'static Builtin>,
    /// Never empty.
    pub solvers: Vec<Solver>,
    /// For commands, with the defaults filled in.
    pub limits: Limits,
    /// Only a limit that the user set holds for a built-in solver.
    pub builtin_time_limit: Option<Duration>,
    pub checker: Checker,
}

impl ProblemSetup {
    pub const AUTO: &str = "auto";
    /// What `auto` means when the solver is a command.
    pub const CUSTOM: &str = "custom";

    pub fn is_auto(&self) -> bool {
        self.name == Self::AUTO
    }

    pub fn runs_commands(&self) -> bool {
        self.solvers.iter().any(|solver| solver.program.is_some())
    }
}

#[derive(Clone)]
pub struct Solver {
    /// Safe as a folder name.
    pub name: String,
    /// `None` for the built-in solver.
    pub program: Option<Program>,
    pub expect: Expect,
}

impl Solver {
    pub const BUILTIN: &str = "builtin";

    pub(super) fn builtin() -> Self {
        Self { name: Self::BUILTIN.to_owned(), program: None, expect: Expect::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    Json,
    Junit,
    Markdown,
    Html,
}

#[derive(Clone, Debug)]
pub struct ReportTarget {
    pub path: PathBuf,
    pub format: Format,
    /// False for the default `report.csv`, which may not replace a stranger's file.
    pub is_named: bool,
}

impl ReportTarget {
    pub const DEFAULT_NAME: &str = "report.csv";

    pub fn named(path: &Path) -> Result<Self, String> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let format = match extension.to_str() {
            Some("csv") => Format::Csv,
            Some("json") => Format::Json,
            Some("xml") => Format::Junit,
            Some("md") => Format::Markdown,
            Some("html" | "htm") => Format::Html,
            _ => {
                let path = show::path(path);
                return Err(format!(
                    "the report {path} must end in .csv, .json, .xml, .md or .html"
                ));
            }
        };
        Ok(Self { path: path.to_owned(), format, is_named: true })
    }
}
