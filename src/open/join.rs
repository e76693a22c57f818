//! Makes one set of the problems that were opened one by one.

use std::path::{Path, PathBuf};

use super::assignment::Assignment;
use super::cases::{Cases, ListedCase};
use super::paths::ways_from_common_folder;
use super::problem_set::ProblemSet;
use crate::fs;
use crate::model::ProblemName;
use crate::text::{natural, sort};

/// The problems and their cases are named by their paths from `top`, or else from the folder that holds them all.
pub fn join(opened: Vec<(&Assignment, ProblemSet)>, top: Option<&Path>) -> ProblemSet {
    let folders = opened.iter().flat_map(|(assignment, _)| folders_of(assignment));
    let folders = Vec::from_iter(folders.chain(top.map(Path::to_owned)));
    let ways = ways_from_common_folder(&folders);
    let (mut joined, mut cases) = (ProblemSet::default(), Vec::new());
    for ((assignment, mut set), ways) in opened.into_iter().zip(ways.chunks(2)) {
        let first = joined.problems.len();
        cases.extend(set.cases.by_paths().into_iter().map(|case| {
            let (path, problem) = (case.path.clone(), first + case.problem);
            ListedCase { path, problem, ..case.below(&ways[1]) }
        }));
        for problem in set.problems.iter_mut().filter(|problem| problem.name == ProblemName::Custom)
        {
            problem.name = ProblemName::Named(name_of(assignment, &ways[0]));
        }
        joined.problems.extend(set.problems);
        joined.solvers.extend(set.solvers);
        joined.packages.extend(
            set.packages.into_iter().map(|(position, package)| (first + position, package)),
        );
        joined
            .languages
            .extend(set.languages.into_iter().map(|(position, table)| (first + position, table)));
        joined.is_partial |= set.is_partial;
        joined.may_lack_tests |= set.may_lack_tests;
        joined.roots.extend(set.roots);
        joined.ignored.extend(set.ignored);
        joined.warnings.extend(set.warnings);
        joined.notes.extend(set.notes);
    }
    // A test that several problems share has its rows together, as the reports need.
    sort::by(&mut cases, |a, b| natural::compare(&a.name, &b.name));
    joined.ignored.sort_unstable();
    joined.ignored.dedup();
    ProblemSet { cases: Cases::List(cases), ..joined }
}

/// The problem's own folder, and the one that its cases are named from.
fn folders_of(assignment: &Assignment) -> [PathBuf; 2] {
    let found = assignment.found.as_ref();
    found
        .map(|found| [&found.folder, &found.cases_folder].map(|folder| folder.join(".")))
        .unwrap_or_default()
}

fn name_of(assignment: &Assignment, way: &Path) -> String {
    let found = assignment.found.as_ref();
    match found.and_then(|found| found.name.as_ref()) {
        Some(name) => fs::with_slashes(&way.join(name)),
        None if way.as_os_str().is_empty() => {
            fs::name_of(&fs::resolve(&folders_of(assignment)[0])).into_owned()
        }
        None => fs::with_slashes(way),
    }
}
