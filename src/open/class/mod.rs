//! A class: the problems in a folder of tests, and what each student has handed in for each.

mod data;
mod entries;
mod exports;
mod file;
mod fit;
mod headers;
mod java;
mod kinds;
mod solutions;
mod staging;
mod students;
mod versions;
mod work;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub use self::fit::Fit;
use self::solutions::Student;
pub use self::work::{Candidate, Counts};
use super::folder::looks_like_test_data;
use super::{archive, package};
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
        let unpacked = archive::as_folder(tests, context)?;
        let problems = problems_in(&unpacked, only_problem)?;
        let names: Vec<_> = problems.iter().map(|problem| problem.name.as_str()).collect();
        let found = students::find(submissions, &names, [tests, output], context)?;
        let students =
            found.students.into_iter().map(|entry| solutions::of_student(&entry, &names, context));
        let students = students.collect::<Result<_>>()?;
        Ok(Self { students, strays: found.strays, root: found.root, problems })
    }

    /// The students, as the solvers of the problem at this position. A student with several candidates
    /// is there once for each.
    pub fn solvers_of(&self, problem: usize) -> Vec<Solver> {
        let solver = |student: &Student, candidate: &Candidate| Solver {
            id: student.id.clone(),
            ..Solver::new(&student.name, candidate.method.clone()).with_folder()
        };
        let all = self.students.iter();
        all.flat_map(|student| {
            student.solutions[problem].iter().map(move |one| solver(student, one))
        })
        .collect()
    }

    /// A sentence on each file that is not judged, and on each problem that nobody has solved.
    pub fn warnings(&self) -> Vec<String> {
        let of_students = self.students.iter().flat_map(|student| {
            student.strays.iter().map(|stray| format!("{}: {stray}", student.name))
        });
        let has_program = |student: &Student, at: usize| !student.solutions[at][0].file.is_empty();
        let unsolved = (0..self.problems.len())
            .filter(|&at| !self.students.iter().any(|student| has_program(student, at)));
        let help = if self.problems.len() > 1 {
            "; if the folders of tests are all one problem, name it with -p"
        } else {
            ""
        };
        let unsolved = unsolved.map(|at| {
            format!("nobody has handed in a program for {}{help}", self.problems[at].name)
        });
        self.strays.iter().cloned().chain(of_students).chain(unsolved).collect()
    }

    /// The names of the students whom `names` do not name, by name or by id.
    pub fn others_than(&self, names: &[String]) -> Result<HashSet<String>> {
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
        let others = self
            .students
            .iter()
            .filter(|student| !names.iter().any(|name| is_called(student, name)));
        Ok(others.map(|student| student.name.clone()).collect())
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
        entries.filter(is_visible).partition(|path| path.is_dir() || archive::is_zip(path));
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
