//! Which problems a folder of tests holds.

use std::path::{Path, PathBuf};

use crate::builtin;
use crate::config::{Config, ProblemConfig, values};
use crate::error::{Context, Result};
use crate::fs;
use crate::model::ProblemName;
use crate::open::course::{self, Suite};
use crate::open::folder::{course_files, looks_like_test_data};
use crate::open::{archive, package};
use crate::text::decode::composed;
use crate::text::{natural, sort};

/// Folders of these names are parts of one problem's tests, and not problems.
const PARTS: &str = "in input inputs out output outputs ans answer answers expected sample samples \
    secret public hidden private visible small medium large subtask group";

pub struct ProblemFolder {
    pub name: String,
    /// What goes before the names of its cases.
    pub prefix: PathBuf,
    /// `None` if all its cases are in the config.
    pub path: Option<PathBuf>,
}

/// With `only_problem`, all of `tests` is that problem.
pub fn problems_in(
    tests: &Path,
    only_problem: Option<String>,
    config: &Config,
) -> Result<Vec<ProblemFolder>> {
    let tests = &archive::as_folder(tests, config.build_context())?;
    let whole =
        |name| Ok(vec![ProblemFolder { name, prefix: PathBuf::new(), path: Some(tests.clone()) }]);
    let suite = Suite::at(tests).filter(|_| !config.flags.no_package);
    let folder = suite.as_ref().map_or(tests, |suite| &suite.root);
    let entries = folder
        .read_dir()
        .or_cannot("look for cases in", folder)?
        .flatten()
        .map(|entry| entry.path());
    let is_visible =
        |path: &PathBuf| !name_of(path).starts_with('.') && !crate::store::is_marked(path);
    let (folders, files): (Vec<_>, Vec<_>) =
        entries.filter(is_visible).partition(|path| path.is_dir() || archive::is_zip(path));
    let is_for_a_course =
        |table: &&ProblemConfig| table.name != ProblemName::Custom && table.is_for_a_course();
    let has_folder = |table: &ProblemConfig| {
        folders.iter().any(|folder| values::problem_name(&name_of(folder)) == table.name)
    };
    let without_folder = Vec::from_iter(
        config.problems.iter().filter(is_for_a_course).filter(|table| !has_folder(table)),
    );
    let is_test = |file: &PathBuf| {
        looks_like_test_data(&name_of(file))
            || course_files::DEFINING.iter().any(|end| fs::has_extension(file, end))
    };
    let is_only_table = config.problems.len() == 1;
    let has_files_here = |table: &&ProblemConfig| {
        table.cases.iter().any(|case| course::has_files_in(case, tests, config))
    };
    let is_one_problem = suite.is_some()
        || package::is_package(tests)
        || (folders.iter().all(|folder| is_part(folder))
            && (without_folder.len() < 2 || !folders.is_empty()))
        || files.iter().any(is_test)
        || (is_only_table && without_folder.iter().any(has_files_here));
    let configured = |table: &ProblemConfig| builtin::spell(&table.name).to_owned();
    match (only_problem, &without_folder[..]) {
        (Some(name), _) => return whole(name),
        (None, [table]) if is_one_problem && is_only_table => return whole(configured(table)),
        (None, _) if is_one_problem => return whole(name_of(&fs::resolve(folder))),
        (None, _) => {}
    }
    let in_folder = |folder: &PathBuf| {
        (
            if folder.is_dir() { name_of(folder) } else { name_of(&folder.with_extension("")) },
            Some(folder.clone()),
        )
    };
    let in_config = without_folder
        .iter()
        .filter(|table| !table.cases.is_empty())
        .map(|table| (configured(table), None));
    let all = folders.iter().map(in_folder).chain(in_config);
    let mut problems = Vec::from_iter(all.map(|(name, path)| ProblemFolder {
        prefix: PathBuf::from(&name),
        name,
        path,
    }));
    sort::by(&mut problems, |a, b| natural::compare(&a.name, &b.name));
    Ok(problems)
}

fn name_of(path: &Path) -> String {
    composed(&fs::with_slashes(path.file_name().unwrap_or_default().as_ref())).into_owned()
}

fn is_part(folder: &Path) -> bool {
    let name = name_of(folder).to_lowercase();
    let word = name.trim_end_matches(|c: char| !c.is_alphabetic());
    PARTS.split_whitespace().any(|part| part == word)
}
