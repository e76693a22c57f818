//! A package's own wrong solutions that pass a subtask, or all the tests.

use std::collections::{BTreeSet, HashSet};

use super::holes::Suspect;
use crate::config::Selection;
use crate::engine::{Job, Keep, Plan, StopRule};
use crate::error::Result;
use crate::model::{Bound, CaseExtra, Problem, Solver, Verdict};
use crate::open::ProblemSet;
use crate::open::package::{Package, PackageCase};
use crate::workflow::invocation::Invocation;

/// The suspects for the inputs that have `extra`.
pub struct Subtask {
    pub extra: CaseExtra,
    pub suspects: Vec<Suspect>,
}

/// Whether `solver` is said to be right on every case.
pub fn is_right(solver: &Solver) -> bool {
    solver
        .other_claims
        .values()
        .chain([&solver.claim])
        .all(|claim| claim.bound == Bound::Lower && !claim.permitted.contains(Verdict::WrongAnswer))
}

/// A new input belongs to a subtask only if the subtask's own validators accept it. So a solution is a
/// suspect only if it passes every case that is validated in the same way.
pub fn suspects(
    invocation: &mut Invocation<'_>,
    package: &Package,
    problem: &Problem,
    jury: &[Solver],
) -> Result<Vec<Subtask>> {
    let wrong = Vec::from_iter(jury.iter().filter(|solver| !is_right(solver)).cloned());
    let cases = Vec::from_iter(package.cases.iter().map(|case| case.listed_as(&case.path)));
    let has_groups = cases.iter().any(|case| case.extra.grouping.is_some());
    let unclaimed = |solver: &Solver| Solver::new(&solver.name, solver.method.clone());
    // Without subtasks, one failure settles a solution.
    let (solvers, stop) = match has_groups {
        true => (wrong.clone(), StopRule::WhenSettled),
        false => (wrong.iter().map(unclaimed).collect(), StopRule::AfterEachFails(None)),
    };
    let set = ProblemSet::of_one(
        Problem { validators: Vec::new(), shape: None, ..problem.clone() },
        solvers,
        cases,
    );
    let (plan, mut passed) = (Plan::selecting(set, Selection::default()), HashSet::new());
    if !wrong.is_empty() {
        invocation.run_step(
            Job { stop, ..Job::new(&plan, Keep::MadeTests, invocation.config) },
            &mut |row| {
                passed.extend(
                    row.case_number
                        .filter(|_| row.verdict == Verdict::Accepted)
                        .map(|case| (row.solver.clone(), case)),
                );
            },
        )?;
    }

    let passes_all = |solver: &Solver, counts: &dyn Fn(&PackageCase) -> bool| {
        let mut cases = package.cases.iter().enumerate().filter(|(_, case)| counts(case));
        cases.all(|(at, _)| passed.contains(&(solver.name.clone(), at)))
    };
    let (mut subtasks, mut seen) = (Vec::new(), BTreeSet::new());
    for model in package.cases.iter().rev().filter(|case| case.extra.is_secret || !has_groups) {
        if !seen.insert(&model.extra.validators) {
            continue;
        }
        let suspect = |solver: &Solver| {
            let is_alike = |case: &PackageCase| {
                case.extra.validators == model.extra.validators && case.extra.is_secret
            };
            let passed_group = groups_of(model).find(|group| {
                passes_all(solver, &|case| {
                    is_alike(case) || groups_of(case).any(|own| own == *group)
                })
            });
            let title = match passed_group {
                _ if passes_all(solver, &|_| true) => solver.name.clone(),
                group => format!("{}, in {}", solver.name, group?),
            };
            Some(Suspect { solver: unclaimed(solver), title, lines: Vec::new() })
        };
        let suspects = Vec::from_iter(wrong.iter().filter_map(suspect));
        let extra =
            CaseExtra { grouping: None, reference: None, ..model.extra_with_all_validators() };
        subtasks.extend((!suspects.is_empty()).then_some(Subtask { extra, suspects }));
    }
    Ok(subtasks)
}

fn groups_of(case: &PackageCase) -> impl Iterator<Item = &str> {
    case.extra.grouping.iter().flat_map(|grouping| grouping.own()).map(|group| &*group.name)
}
