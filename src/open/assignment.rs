//! Some solvers, and the places of the cases that they are judged on.

use std::path::PathBuf;
use std::rc::Rc;

use super::paths::Part;
use super::problem_set::ProblemSet;
use super::reason::Reason;
use crate::config::Config;
use crate::model::{Problem, Solver};

/// A command has one, unless its sources are for different problems.
#[derive(Default)]
pub struct Assignment {
    /// The solvers on the command line or in an archive, which replace the config's.
    pub given: Vec<Solver>,
    pub parts: Vec<Part>,
    /// The config of the problem's own folder, which counts in place of the command's.
    pub own_config: Option<Rc<Config>>,
    /// Unless the user has named the cases: what was found out in looking for them.
    pub found: Option<Found>,
}

impl Assignment {
    pub fn config<'a>(&'a self, of_command: &'a Config) -> &'a Config {
        self.own_config.as_deref().unwrap_or(of_command)
    }

    pub fn saved_problem(&self) -> Option<&Problem> {
        self.found.as_ref()?.problem.as_ref()
    }

    /// Adds to the `set` that was opened for it all that was learnt before.
    pub fn complete(&self, mut set: ProblemSet) -> ProblemSet {
        if let Some(config) = self
            .own_config
            .as_ref()
            .filter(|config| config.document.place_of(&["language"]).is_some())
        {
            set.languages.extend(
                (0..set.problems.len()).map(|position| (position, config.languages.clone())),
            );
        }
        if let Some(found) = &self.found {
            set.may_lack_tests |= found.may_lack_tests;
            set.notes.extend_from_slice(&found.notes);
            set.warnings.extend_from_slice(&found.warnings);
            set.ignored.extend(found.left.iter().map(|path| (path.clone(), Reason::OtherSource)));
        }
        set
    }
}

#[derive(Clone, Default)]
pub struct Found {
    /// The folder that the problem is in.
    pub folder: PathBuf,
    /// The folder that its cases are named from.
    pub cases_folder: PathBuf,
    /// If other problems share that folder: the name that tells this one's tests from theirs.
    pub name: Option<String>,
    /// The limits and the checker that another tool has saved with the tests.
    pub problem: Option<Problem>,
    /// The files that were read, apart from the cases.
    pub read_from: Vec<PathBuf>,
    /// Some tests are known to be elsewhere.
    pub may_lack_tests: bool,
    /// Sentences on which tests were taken, and which were left.
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    /// Only for `list`: the files and folders that hold the tests of other sources.
    pub left: Vec<PathBuf>,
    pub new_tests: NewTests,
}

/// Where a new test goes, so that the same sources are judged on it.
#[derive(Clone, Default)]
pub struct NewTests {
    pub folder: PathBuf,
    /// What a test's name must start with to be the source's own. It can be empty.
    pub prefix: String,
    /// Sources that may be for other problems will be judged on it too.
    pub is_shared: bool,
}
