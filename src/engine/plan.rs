//! Which cases of a problem set a job covers, and where their outputs go.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::config::{Globs, Selection};
use crate::error::{Result, error};
use crate::fs::{self, as_compared};
use crate::model::{Case, Method, Problem, ProblemName, Solver};
use crate::open::{Cases, ProblemSet};
use crate::store::{Slot, output_name};
use crate::text::show;

pub struct Plan {
    pub set: ProblemSet,
    pub selection: Selection,
    /// One for each case of the set.
    places: Vec<Place>,
    /// How many cases each problem has, in all shards together.
    sizes: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Selected,
    OutsideFilter,
    OtherShard,
}

impl Plan {
    /// The cases of `set` that the user has selected.
    pub fn new(mut set: ProblemSet, selection: &Selection) -> Result<Self> {
        set.warnings.extend(check_filter(&selection.filter, &[&set.cases])?);
        Self::selecting(set, selection.clone()).with_distinct_outputs()
    }

    /// Like [`Self::new`], without its checks.
    pub fn selecting(set: ProblemSet, selection: Selection) -> Self {
        let mut sizes = vec![0; set.problems.len()];
        let place = |index: usize| {
            if !selection.filter.is_empty() && !set.cases.matches(index, &selection.filter) {
                return Place::OutsideFilter;
            }
            let (name, problem) = set.cases.name_and_problem(index);
            sizes[problem] += 1;
            match selection.shard {
                Some(shard) if !shard.holds(name) => Place::OtherShard,
                _ => Place::Selected,
            }
        };
        let places = (0..set.cases.count()).map(place).collect();
        Self { set, selection, places, sizes }
    }

    pub fn case(&self, index: usize) -> Case<'_> {
        self.set.cases.get(index)
    }

    pub fn problem(&self, case: &Case<'_>) -> &Problem {
        &self.set.problems[case.problem]
    }

    pub fn place(&self, index: usize) -> Place {
        self.places[index]
    }

    pub fn count(&self, place: Place) -> usize {
        self.places.iter().filter(|&&other| other == place).count()
    }

    /// The cases that are in any of `places`.
    pub fn cases_in<'a>(&'a self, places: &'a [Place]) -> impl Iterator<Item = Case<'a>> {
        let indices = (0..self.places.len()).filter(|&index| places.contains(&self.places[index]));
        indices.map(|index| self.case(index))
    }

    pub fn selected(&self) -> impl Iterator<Item = Case<'_>> {
        self.cases_in(&[Place::Selected])
    }

    pub fn of_all_shards(&self) -> impl Iterator<Item = Case<'_>> {
        self.cases_in(&[Place::Selected, Place::OtherShard])
    }

    /// Whether all shards together cover every case that there is.
    pub fn covers_all(&self) -> bool {
        !self.set.is_partial && !self.places.contains(&Place::OutsideFilter)
    }

    /// The problems that the cases of all shards have, or may turn out to have under `auto`, each
    /// with its position and its solvers.
    pub fn problems(&self) -> Vec<(usize, &Problem, &[Solver])> {
        let pairs = self.set.problems.iter().zip(&self.set.solvers).enumerate();
        let all = || pairs.clone().map(|(at, (problem, solvers))| (at, problem, &solvers[..]));
        let is_auto = |problem: &Problem| problem.name == ProblemName::Auto;
        let has_auto = all().any(|(at, problem, _)| self.sizes[at] > 0 && is_auto(problem));
        let is_recognisable = |problem: &Problem, solvers: &[Solver]| {
            has_auto && problem.builtin().is_some() && !has_programs(solvers)
        };
        let has_cases = |position: usize| self.sizes[position] > 0;
        all()
            .filter(|&(at, problem, solvers)| has_cases(at) || is_recognisable(problem, solvers))
            .collect()
    }

    /// The number of results, in all shards together.
    pub fn rows(&self) -> usize {
        self.sizes.iter().zip(&self.set.solvers).map(|(cases, solvers)| cases * solvers.len()).sum()
    }

    /// Where each solver's output for `case` goes, below the output folder.
    pub fn outputs<'a>(&'a self, case: Case<'a>) -> impl Iterator<Item = (&'a Solver, PathBuf)> {
        let solvers = self.set.solvers[case.problem].iter();
        solvers.map(move |solver| (solver, output_path(&case, solver)))
    }

    /// Every case and solver that there is, if that is known.
    pub fn slots(&self) -> Option<FxHashSet<Slot>> {
        let outputs = self.set.cases.iter().flat_map(|case| self.outputs(case));
        (!self.set.is_partial).then(|| outputs.map(|(_, path)| Slot::of(&path)).collect())
    }

    /// Refuses two cases that would write one output.
    pub fn with_distinct_outputs(self) -> Result<Self> {
        // In the usual folder, distinct names of inputs give distinct names of outputs.
        if let Cases::Folder(folder, _) = &self.set.cases
            && !fs::IGNORES_CASE
            && self.set.solvers.iter().flatten().all(|solver| solver.folder.is_none())
            && (0..folder.count()).all(|index| folder.name(index).ends_with(".in"))
        {
            return Ok(self);
        }
        let of_case = |case| self.outputs(case).map(move |(_, path)| (case.name, path));
        let outputs = || self.of_all_shards().flat_map(of_case);
        // Only hashes are kept, since there can be a million paths.
        let mut seen = FxHashSet::with_capacity_and_hasher(self.places.len(), <_>::default());
        for (second, output) in outputs() {
            if !seen.insert(Slot::of(&as_compared(&output)))
                && let Some((first, _)) =
                    outputs().find(|(_, other)| as_compared(other) == as_compared(&output))
                && first != second
            {
                let help = "rename one, or leave it out with `ignore` or --filter".to_owned();
                let output = show::path(&output);
                let error = error!("{first} and {second} would both write {output}");
                return Err(error.with_help(help));
            }
        }
        Ok(self)
    }
}

/// Refuses a filter that leaves none of the cases, and gives a warning for each glob that matches none.
pub fn check_filter(filter: &Globs, all: &[&Cases]) -> Result<Vec<String>> {
    let is_in = |glob: &Globs, cases: &Cases| (0..cases.count()).any(|at| cases.matches(at, glob));
    let has_match = |glob: &Globs| all.iter().any(|cases| is_in(glob, cases));
    let unmatched = filter.unmatched(&has_match);
    if let Some(first) = all.first()
        && !unmatched.is_empty()
        && !has_match(filter)
    {
        let count = show::counted(all.iter().map(|cases| cases.count()).sum(), "case");
        let help = format!("it is matched against paths such as {}", first.get(0).name);
        return Err(error!("no cases match --filter, out of {count}").with_help(help));
    }
    Ok(unmatched.iter().map(|glob| format!("--filter {glob} matches no case")).collect())
}

/// Whether anyone but the built-in solver is among `solvers`.
pub fn has_programs(solvers: &[Solver]) -> bool {
    solvers.iter().any(|solver| solver.method != Method::Builtin)
}

/// The path of a solver's output for a case, below the output folder.
pub fn output_path(case: &Case<'_>, solver: &Solver) -> PathBuf {
    match &solver.folder {
        Some(folder) => Path::new(folder).join(output_name(case.path)),
        None => output_name(case.path),
    }
}
