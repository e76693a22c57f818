//! A class: the problems in a folder of tests, and what each student has handed in for each.

mod data;
mod entries;
mod exports;
mod file;
mod fit;
mod headers;
mod java;
mod problems;
mod project;
mod solutions;
mod staging;
mod students;
mod versions;
mod work;

use std::collections::HashSet;

pub use self::fit::Fit;
pub use self::problems::{ProblemFolder, problems_in};
use self::solutions::Student;
use self::students::Found;
pub use self::students::find as find_students;
pub use self::work::{Candidate, Counts, Form};
use crate::config::Config;
use crate::error::{Result, error};
use crate::model::Solver;
use crate::text::decode::composed;
use crate::text::near_miss;

pub struct Class {
    pub problems: Vec<ProblemFolder>,
    /// In order of name.
    pub students: Vec<Student>,
    /// A sentence on each file that is nobody's.
    strays: Vec<String>,
}

impl Class {
    /// `forms` has one for each of `problems`.
    pub fn new(
        problems: Vec<ProblemFolder>,
        found: Found,
        forms: &[Form<'_>],
        config: &Config,
    ) -> Result<Self> {
        let names: Vec<_> = problems.iter().map(|problem| problem.name.as_str()).collect();
        let students = found
            .students
            .iter()
            .map(|entry| solutions::of_student(entry, &names, forms, config.build_context()));
        Ok(Self { students: students.collect::<Result<_>>()?, strays: found.strays, problems })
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
