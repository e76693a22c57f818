//! What `open` gives: problems, who is to solve each, and their cases.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::cases::{Cases, ListedCase};
use super::package::Package;
use super::reason::Reason;
use crate::build::Languages;
use crate::model::{Problem, Solver};

/// The cases belong to the set and not to a problem, since a folder's rules can interleave problems.
#[derive(Clone, Default)]
pub struct ProblemSet {
    pub problems: Vec<Problem>,
    /// The solvers of each problem.
    pub solvers: Vec<Vec<Solver>>,
    /// The packages that problems are from, each with its problem's position.
    pub packages: Vec<(usize, Package)>,
    /// By the position of a problem whose own config changes languages: the table that its programs are built by.
    pub languages: BTreeMap<usize, Languages>,
    pub cases: Cases,
    /// The user has picked some of the cases, so there may be others.
    pub is_partial: bool,
    /// A package may have tests that nothing here could make.
    pub may_lack_tests: bool,
    /// The folders that the cases and the students' files are in.
    pub roots: Vec<PathBuf>,
    /// Of those, the students' own, in a class.
    pub submissions: Option<PathBuf>,
    /// What is laid over the solutions, or comes with a case's command.
    pub teachers_files: Vec<PathBuf>,
    /// The files that are neither a case nor paired with one.
    pub ignored: Vec<(PathBuf, Reason)>,
    /// What is allowed, but unlikely to be meant.
    pub warnings: Vec<String>,
    /// Sentences on which cases were taken, where the user has not named them.
    pub notes: Vec<String>,
}

impl ProblemSet {
    /// One problem with these cases, for a job that is only a step of a command.
    pub fn of_one(problem: Problem, solvers: Vec<Solver>, cases: Vec<ListedCase>) -> Self {
        let (problems, solvers, cases) = (vec![problem], vec![solvers], Cases::List(cases));
        Self { problems, solvers, cases, is_partial: true, ..Self::default() }
    }

    /// Gives the problem's position.
    pub fn add(&mut self, problem: Problem, solvers: Vec<Solver>) -> usize {
        self.problems.push(problem);
        self.solvers.push(solvers);
        self.problems.len() - 1
    }

    /// The package, if the set is that and nothing else.
    pub fn only_package(&self) -> Option<&Package> {
        let [_] = self.problems[..] else { return None };
        self.packages.first().map(|(_, package)| package)
    }
}
