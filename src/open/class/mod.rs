//! A class: the problems in a folder of tests, and what each student has handed in for each.

mod data;
mod decisions;
mod entries;
mod exports;
mod file;
mod fit;
mod headers;
mod java;
mod problems;
mod project;
pub mod roster;
mod solutions;
mod staging;
mod students;
mod versions;
mod work;

use std::collections::HashSet;

use self::decisions::{Decisions, Names};
pub use self::fit::Fit;
pub use self::problems::{ProblemFolder, problems_in};
use self::roster::Roster;
pub use self::solutions::Student;
use self::students::Found;
pub use self::students::find as find_students;
pub use self::work::{Candidate, Counts, Form};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::model::Solver;

pub struct Class {
    pub problems: Vec<ProblemFolder>,
    /// In order of name.
    pub students: Vec<Student>,
    /// A sentence on each file that is nobody's, and on each student who is not on the roster.
    strays: Vec<String>,
}

impl Class {
    /// `forms` has one for each of `problems`.
    pub fn new(
        problems: Vec<ProblemFolder>,
        found: Found,
        forms: &[Form<'_>],
        roster: Option<&Roster>,
        config: &Config,
    ) -> Result<Self> {
        let Found { students: mut entries, mut strays, .. } = found;
        if let Some(roster) = roster {
            let strangers;
            (entries, strangers) = roster::enrol(entries, roster);
            strays.extend(strangers);
        }
        let entries = &students::with_distinct_names(entries);
        let names = &Vec::from_iter(problems.iter().map(|problem| problem.name.as_str()));
        let students = entries
            .iter()
            .map(|entry| solutions::of_student(entry, names, forms, config.build_context()));
        let mut students: Vec<_> = students.collect::<Result<_>>()?;
        Decisions { config, entries, problems: names, forms }.apply_to(&mut students)?;
        let wants_notes = roster.is_some() || !config.decisions.is_empty();
        students
            .iter_mut()
            .flat_map(|student| &mut student.remarks)
            .for_each(|remarks| remarks.wants_notes = wants_notes);
        Ok(Self { students, strays, problems })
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
        let known = Names::of(&self.students);
        let find = |name: &String| {
            known.find(name).map_err(|(rule, help)| Error::new(rule).with_help(help))
        };
        let named: HashSet<_> = names.iter().map(find).collect::<Result<_>>()?;
        let others =
            self.students.iter().enumerate().filter(|(position, _)| !named.contains(position));
        Ok(others.map(|(_, student)| student.name.clone()).collect())
    }
}
