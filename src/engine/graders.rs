//! Asks a package's own grader about each solver's groups, once that solver has all its rows.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::plan::Place;
use super::worker::Shared;
use crate::exec::Processes;
use crate::fs::Digest;
use crate::judge::{Halt, Judge, Stop};
use crate::model::{CustomGrade, Grade, Group, Program, Verdicts};
use crate::report::{Marks, Row, words};
use crate::store::Scratch;

pub struct Graders<'a> {
    shared: &'a Shared<'a>,
    executor: Processes<'a>,
    scratch: Scratch,
    /// The index of the last case of each problem that has a grader.
    last_cases: HashMap<usize, usize>,
    /// By problem and solver.
    marks: HashMap<(usize, String), Marks>,
    /// By the digest of the question, since many solvers do alike.
    replies: HashMap<Digest, Option<CustomGrade>>,
}

impl<'a> Graders<'a> {
    pub fn new(shared: &'a Shared<'a>, executor: Processes<'a>, scratch: Scratch) -> Self {
        let plan = shared.job.plan;
        let has_every_row = plan.count(Place::OtherShard) == 0 && shared.job.only_bound.is_none();
        let listed = plan.set.cases.listed().iter().map(|case| case.problem).zip(0..);
        let last_cases = listed
            .filter(|&(problem, _)| has_every_row && plan.set.problems[problem].grader.is_some())
            .collect();
        let (marks, replies) = Default::default();
        Self { shared, executor, scratch, last_cases, marks, replies }
    }

    /// Takes the rows of the case at `index`. The cases must come in order.
    pub fn complete(&mut self, index: usize, rows: &mut [Row]) {
        let set = &self.shared.job.plan.set;
        let (_, problem) = set.cases.name_and_problem(index);
        let Some(grader) = &set.problems[problem].grader else { return };
        let Some(&last) = self.last_cases.get(&problem) else { return };
        for row in rows {
            let key = (problem, row.solver.clone());
            let mut marks = self.marks.remove(&key).unwrap_or_default();
            marks.add(row);
            match &mut row.grouping {
                Some(grouping) if index == last => {
                    Arc::make_mut(grouping).custom_grades = self.grades(problem, grader, &marks);
                }
                _ => _ = self.marks.insert(key, marks),
            }
        }
    }

    fn grades(
        &mut self,
        problem: usize,
        grader: &Program,
        marks: &Marks,
    ) -> BTreeMap<String, CustomGrade> {
        let mut grades = BTreeMap::new();
        marks.grade(&mut |group, members| {
            let grade = self.ask(problem, grader, group, members)?;
            grades.insert(group.name.clone(), grade.clone());
            Some(grade)
        });
        grades
    }

    /// `None` if the run was interrupted.
    fn ask(
        &mut self,
        problem: usize,
        grader: &Program,
        group: &Group,
        members: &[Grade],
    ) -> Option<CustomGrade> {
        let Self { shared, executor, scratch, replies, .. } = self;
        let arguments = group.grader.as_ref()?.custom_arguments.as_ref()?;
        let results =
            Vec::from_iter(members.iter().map(|grade| (grade.verdict.code(), grade.mark)));
        let (programs, users_folder) = (shared.programs, &shared.crowding.users_folder);
        let mut judge = Judge { executor, programs, scratch, memory: None, users_folder };
        let ask = || match judge.ask_grader(grader, arguments, members) {
            Ok((verdict, score)) => Some(CustomGrade::Given(Verdicts::of(&[verdict]), score)),
            Err(Stop::Failed(cause)) => Some(CustomGrade::Failed(words::cause(&cause, None))),
            Err(Stop::Halted(Halt::Cancelled)) => None,
            Err(Stop::Halted(Halt::CannotKeepOutput(error))) => {
                Some(CustomGrade::Failed(error.to_string()))
            }
            Err(Stop::Halted(Halt::Error(error))) => Some(CustomGrade::Failed(error.to_string())),
        };
        replies.entry(Digest::of_value(&(problem, arguments, results))).or_insert_with(ask).clone()
    }
}
