//! A class: the problems in a folder of tests, and what each student has handed in for each.

mod entries;
mod solutions;

use std::path::{Path, PathBuf};

use self::solutions::Student;
use super::folder::looks_like_test_data;
use super::{package, zip};
use crate::build::BuildContext;
use crate::error::{Context, Result, error};
use crate::fs;
use crate::model::Solver;
use crate::text::decode::composed;
use crate::text::{natural, near_miss, sort};

/// Folders of these names are parts of one problem's tests, and not problems.
const PARTS: &str = "in input inputs out output outputs ans answer answers expected sample samples \
    secret public hidden private visible small medium large subtask group";

pub struct Class {
    pub problems: Vec<ProblemFolder>,
    /// In order of name.
    pub students: Vec<Student>,
    /// A sentence on each file that is nobody's.
    strays: Vec<String>,
    /// The folder that the students' files are in.
    pub root: PathBuf,
}

pub struct ProblemFolder {
    pub name: String,
    /// What goes before the names of its cases.
    pub prefix: PathBuf,
    pub path: PathBuf,
}

impl Class {
    /// `submissions` is a folder, a zip or a pattern. With `only_problem`, all of `tests` is that problem.
    pub fn find(
        tests: &Path,
        submissions: &Path,
        output: &Path,
        only_problem: Option<&str>,
        context: BuildContext<'_>,
    ) -> Result<Self> {
        let problems = problems_in(&zip::as_folder(tests, context.cache)?, only_problem)?;
        let names: Vec<_> = problems.iter().map(|problem| problem.name.as_str()).collect();
        let found = entries::find(submissions, &names, [tests, output], context)?;
        let students =
            found.students.into_iter().map(|entry| solutions::sort_out(entry, &names, context));
        let students = students.collect::<Result<_>>()?;
        Ok(Self { students, strays: found.strays, root: found.root, problems })
    }

    /// The students, as the solvers of the problem at this position.
    pub fn solvers_of(&self, problem: usize) -> Vec<Solver> {
        let solver = |student: &Student| Solver {
            id: student.id.clone(),
            ..Solver::new(&student.name, student.solutions[problem].0.clone()).with_folder()
        };
        self.students.iter().map(solver).collect()
    }

    /// A student's name changes when a namesake comes or goes, so the id counts too.
    pub fn has(&self, name: &str, id: &str) -> bool {
        self.students.iter().any(|one| one.name == name || (one.id == id && !id.is_empty()))
    }

    /// A sentence on each file that is not judged.
    pub fn warnings(&self) -> Vec<String> {
        let of_students = self.students.iter().flat_map(|student| {
            student.strays.iter().map(|stray| format!("{}: {stray}", student.name))
        });
        self.strays.iter().cloned().chain(of_students).collect()
    }

    /// Keeps only the students that `names` name, by name or by id, and gives the others' names.
    pub fn keep_only(&mut self, names: &[String]) -> Result<Vec<String>> {
        let plain = |name: &str| composed(name).to_lowercase();
        let is_called = |student: &Student, name: &String| {
            plain(&student.name) == plain(name) || student.id == *name
        };
        if let Some(name) =
            names.iter().find(|name| !self.students.iter().any(|student| is_called(student, name)))
        {
            let known = self.students.iter().map(|student| student.name.as_str());
            return Err(error!("there is no student `{name}`").with_help(near_miss(name, known)));
        }
        let is_other = |student: &mut Student| !names.iter().any(|name| is_called(student, name));
        let others = self.students.extract_if(.., is_other);
        Ok(others.map(|student| student.name).collect())
    }
}

fn problems_in(tests: &Path, only_problem: Option<&str>) -> Result<Vec<ProblemFolder>> {
    let entries =
        tests.read_dir().or_cannot("look for cases in", tests)?.flatten().map(|entry| entry.path());
    let name_of = |path: &Path| {
        composed(&fs::with_slashes(path.file_name().unwrap_or_default().as_ref())).into_owned()
    };
    let is_visible =
        |path: &PathBuf| !name_of(path).starts_with('.') && !crate::store::is_marked(path);
    let (folders, files): (Vec<_>, Vec<_>) =
        entries.filter(is_visible).partition(|path| path.is_dir() || zip::is_zip(path));
    let is_part = |folder: &PathBuf| {
        let name = name_of(folder).to_lowercase();
        let word = name.trim_end_matches(|c: char| !c.is_alphabetic());
        PARTS.split_whitespace().any(|part| part == word)
    };
    let has_cases = || files.iter().any(|file| looks_like_test_data(&name_of(file)));
    let has_no_problem_folder = folders.iter().all(is_part);
    if only_problem.is_some() || package::is_package(tests) || has_no_problem_folder || has_cases()
    {
        let name = only_problem.map_or_else(|| name_of(&fs::resolve(tests)), str::to_owned);
        return Ok(vec![ProblemFolder { name, prefix: PathBuf::new(), path: tests.to_owned() }]);
    }
    let problem = |folder: PathBuf| {
        let name =
            if folder.is_dir() { name_of(&folder) } else { name_of(&folder.with_extension("")) };
        ProblemFolder { prefix: PathBuf::from(&name), name, path: folder }
    };
    let mut problems: Vec<_> = folders.into_iter().map(problem).collect();
    sort::by(&mut problems, |a, b| natural::compare(&a.name, &b.name));
    Ok(problems)
}
