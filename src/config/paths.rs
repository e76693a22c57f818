//! Tells the solutions among the paths on a command line from the cases, and finds cases that were
//! not named.

use std::path::{Path, PathBuf};

use crate::build::{Languages, files_in};
use crate::fs;
use crate::model::Program;

const USUAL_FOLDERS: [&str; 4] = ["tests", "test", "testcases", "data"];
/// A folder with one of these is a problem package, which has sources of its own.
const PACKAGE_FILES: [&str; 3] = ["problem.yaml", "problem.xml", "task.yaml"];

pub struct Sorted {
    pub cases: Vec<PathBuf>,
    pub solutions: Vec<Program>,
}

/// `has_solver` tells that a flag or the config names one. A single path is then always of cases.
pub fn sort(paths: &[PathBuf], has_solver: bool, languages: &Languages) -> Sorted {
    let is_solution = |path: &PathBuf| match path.is_dir() {
        _ if paths.len() == 1 && has_solver => false,
        true => is_folder_of_sources(path, languages),
        false => languages.of_file(path).is_some(),
    };
    let (solutions, cases): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(is_solution);
    let solutions = solutions.iter().map(|path| Program::source(path.to_string_lossy())).collect();
    Sorted { cases, solutions }
}

fn is_folder_of_sources(folder: &Path, languages: &Languages) -> bool {
    const LOOKED_AT: usize = 200;
    let names = folder.read_dir().into_iter().flatten().flatten().take(LOOKED_AT);
    let could_be_data = |file: &PathBuf| {
        let name = file.to_string_lossy().to_lowercase();
        let is_text = name.ends_with(".txt")
            && !["readme", "cmakelists", "requirements"].iter().any(|n| name.contains(n));
        let is_numbered = name.contains(|c: char| c.is_ascii_digit());
        let is_code = languages.of_file(file).is_some()
            || [".h", ".hpp", ".class", ".o"].iter().any(|end| name.ends_with(end));
        is_text
            || name.ends_with(".in")
            || (is_numbered && !is_code)
            || PACKAGE_FILES.contains(&&*name)
    };
    names.into_iter().any(|entry| languages.of_file(&entry.path()).is_some())
        && !files_in(folder).iter().any(could_be_data)
}

/// Where the cases are, when nothing names them and `default` is not there.
pub fn usual_cases(default: &Path, solution: Option<&Path>) -> Option<PathBuf> {
    let own_folder = solution.map(|path| path.parent().unwrap_or(Path::new("")));
    let places = own_folder.into_iter().chain(default.parent()).chain([Path::new("")]);
    let mut candidates = places.flat_map(|place| USUAL_FOLDERS.map(|name| place.join(name)));
    candidates
        .find(|folder| folder.is_dir())
        .or(solution.map(|path| fs::folder_of(path).to_owned()))
}

/// The deepest folder that holds all of `paths`, and the way from it to each.
pub fn common_folder(paths: &[PathBuf]) -> (PathBuf, Vec<PathBuf>) {
    let folder_of = |path: &PathBuf| match path.is_dir() {
        true => fs::resolve(path),
        false => fs::resolve(fs::folder_of(path)),
    };
    let folders: Vec<_> = paths.iter().map(folder_of).collect();
    let holds_all = |above: &&Path| folders.iter().all(|folder| folder.starts_with(above));
    let common = folders.first().and_then(|first| first.ancestors().find(holds_all));
    let common = common.unwrap_or(Path::new("")).to_owned();
    let ways =
        folders.iter().map(|folder| folder.strip_prefix(&common).unwrap_or(folder).to_owned());
    let ways = ways.collect();
    (common, ways)
}
