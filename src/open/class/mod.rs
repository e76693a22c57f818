//! A class: the problems in a folder of tests, and what each student has handed in for each.

mod entries;
mod solutions;

use std::path::{Path, PathBuf};

use self::solutions::Stray;
use super::folder::looks_like_test_data;
use super::package::{self, Package};
use super::{Collection, InferLimit, Source, grouped, open_as, zip};
use crate::config::{Inputs, Settings, values};
use crate::error::{Context, Error, Result};
use crate::fs;
use crate::model::{Fold, Group, Grouping, Method, Score, Solver, Task};
use crate::text::decode::composed;
use crate::text::natural;

/// Folders of these names are parts of one problem's tests, and not problems.
const PARTS: &str = "in input inputs out output outputs ans answer answers expected sample samples \
    secret public hidden private visible small medium large subtask group";

pub struct Class {
    pub problems: Vec<Problem>,
    /// In order of name.
    pub students: Vec<Student>,
    /// The files that are nobody's.
    pub strays: Vec<Stray>,
    /// Where the students' files are.
    root: PathBuf,
}

pub struct Problem {
    pub name: String,
    /// What its cases are named below.
    way: PathBuf,
    folder: PathBuf,
}

pub struct Student {
    /// Safe as a folder name, and distinct within the class.
    pub name: String,
    pub id: String,
    /// One for each problem, with the name of its file.
    pub solutions: Vec<(Method, String)>,
    pub strays: Vec<Stray>,
}

impl Class {
    /// `submissions` is a folder, a zip or a pattern.
    pub fn find(
        settings: &Settings,
        submissions: &Path,
        only_problem: Option<&str>,
    ) -> Result<Self> {
        let problems =
            problems_in(&zip::as_folder(&settings.inputs.path, &settings.cache)?, only_problem)?;
        let names: Vec<_> = problems.iter().map(|problem| problem.name.as_str()).collect();
        let found = entries::find(submissions, &names, settings)?;
        let students = found
            .students
            .into_iter()
            .map(|entry| solutions::sort_out(entry, &names, settings.build_context()));
        Ok(Self {
            students: students.collect::<Result<_>>()?,
            strays: found.strays,
            root: found.root,
            problems,
        })
    }

    /// Every case of every problem, with the students as its solvers.
    pub fn cases(&self, settings: &Settings, infer: InferLimit<'_>) -> Result<Collection> {
        let mut all = Collection::default();
        all.roots.push(self.root.clone());
        for (position, problem) in self.problems.iter().enumerate() {
            let solver = |student: &Student| Solver {
                id: student.id.clone(),
                ..Solver::new(&student.name, student.solutions[position].0.clone())
            };
            let cases =
                problem.cases(self.students.iter().map(solver).collect(), settings, infer)?;
            let has_groups = cases.tasks().iter().any(|(_, task)| task.grouping.is_some());
            let shares = (!has_groups).then(equal_shares).map(Into::into);
            let name = values::problem_name(&problem.name);
            all.add_source(cases, &problem.way, |_, task| Task {
                problem: name.clone(),
                has_solver_folders: true,
                grouping: task.grouping.clone().or(shares.clone()),
                ..task
            });
        }
        Ok(all)
    }
}

fn equal_shares() -> Grouping {
    let group = Group {
        name: "all".to_owned(),
        points: Some(Score::HUNDRED),
        fold: Fold::Sum,
        ..Group::default()
    };
    Grouping::within(&[group], [0])
}

impl Problem {
    fn cases(
        &self,
        solvers: Vec<Solver>,
        settings: &Settings,
        infer: InferLimit<'_>,
    ) -> Result<Box<dyn Source>> {
        let wishes = settings.problems.wishes_for(&self.name);
        let solvers: Vec<_> =
            solvers.into_iter().map(|solver| wishes.layers.solver(solver)).collect();
        let expected = settings.inputs.expected.as_ref().map(|mirror| mirror.join(&self.way));
        let inputs = Inputs { path: self.folder.clone(), expected, ..settings.inputs.clone() };
        let inputs = zip::unpacked(&inputs, &settings.cache)?;
        if inputs.may_be_package && package::is_package(&inputs.path) {
            if inputs.expected.is_some() {
                let cause = format!("the package {} has its own answers", self.name);
                let help = "drop --expected and expected_dir, or pass --no-package";
                return Err(Error::new(cause).with_help(help.to_owned()));
            }
            let package =
                Package::for_solutions(&inputs.path, &wishes, settings.build_context(), infer)?;
            let solvers = package.harnessed(solvers, settings.build_context())?;
            return Ok(Box::new(package.cases_for(|_| solvers.clone())));
        }
        let task = wishes.layers.task(values::problem_name(&self.name)).map_err(Error::new)?;
        let cases = open_as(settings, &inputs, Task { solvers, ..task })?;
        let groups = Some(wishes.groups).filter(|groups| !groups.is_empty());
        Ok(Box::new(grouped(cases, Some(&self.way), |_| groups)))
    }
}

fn problems_in(tests: &Path, only_problem: Option<&str>) -> Result<Vec<Problem>> {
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
        PARTS
            .split_whitespace()
            .any(|part| part == name.trim_end_matches(|c: char| !c.is_alphabetic()))
    };
    if only_problem.is_some()
        || package::is_package(tests)
        || folders.iter().all(is_part)
        || files.iter().any(|file| looks_like_test_data(&name_of(file)))
    {
        let name = only_problem.map_or_else(|| name_of(&fs::resolve(tests)), str::to_owned);
        return Ok(vec![Problem { name, way: PathBuf::new(), folder: tests.to_owned() }]);
    }
    let problem = |folder: PathBuf| {
        let name =
            if folder.is_dir() { name_of(&folder) } else { name_of(&folder.with_extension("")) };
        Problem { way: PathBuf::from(&name), name, folder }
    };
    let mut problems: Vec<_> = folders.into_iter().map(problem).collect();
    problems.sort_by(|a, b| natural::compare(&a.name, &b.name));
    Ok(problems)
}
