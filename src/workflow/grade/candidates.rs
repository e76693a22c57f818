//! Settles which of a student's several programs counts for a problem, by judging each.

use std::collections::HashMap;

use crate::builtin;
use crate::config::Selection;
use crate::engine::{Job, Keep, Plan};
use crate::error::Result;
use crate::model::{Method, Score, Solver, Verdict};
use crate::open::{Candidate, Class, Counts, Fit, ListedCase, ProblemSet};
use crate::report::{Extent, Row, Stage, Tallies};
use crate::store::{self, OutputFolder};
use crate::workflow::invocation::Invocation;

/// For each student and problem, by their names.
pub type Chosen = HashMap<(String, String), Choice>;

pub enum Choice {
    /// This file is judged. It is empty if none is.
    File(String),
    /// Nothing is judged, since nothing tells which program counts. This file or folder would do best.
    BestOfSeveral(String),
}

impl Choice {
    pub fn judged(&self) -> &str {
        if let Self::File(file) = self { file } else { "" }
    }
}

/// What came of judging one candidate on every case.
struct Trial<'a> {
    solver: Solver,
    candidate: &'a Candidate,
    mark: Option<Score>,
    /// Empty if it is its student's only candidate, and so was not judged here.
    rows: &'a [&'a Row],
}

impl Trial<'_> {
    /// Whether it always ended well, and never printed anything.
    fn is_silent(&self) -> bool {
        !self.rows.is_empty() && self.rows.iter().all(|row| row.is_silent())
    }
}

/// Leaves each student with one solver for each problem of `set`.
pub fn settle(
    invocation: &mut Invocation<'_>,
    set: &mut ProblemSet,
    class: &Class,
    output: &OutputFolder,
) -> Result<Chosen> {
    let students: HashMap<_, _> =
        class.students.iter().map(|student| (&student.name, student)).collect();
    let mut chosen = Chosen::new();
    for position in 0..set.problems.len() {
        let problem = builtin::spell(&set.problems[position].name).to_owned();
        let solvers = std::mem::take(&mut set.solvers[position]);
        let by_student = || solvers.chunk_by(|a, b| a.name == b.name);
        let rivals = by_student()
            .filter(|own| own.len() > 1)
            .flat_map(|own| (0..own.len()).map(|at| trial_solver(own, at)));
        let rows = judge_each(invocation, set, position, rivals.collect(), output)?;
        let tallies = Tallies::of(&rows, Extent::AllRows);
        let marks: HashMap<_, _> = tallies
            .tallies
            .iter()
            .map(|tally| (&tally.solver, tallies.scores(tally).total))
            .collect();
        let mut rows_of = HashMap::<_, Vec<_>>::new();
        rows.iter().for_each(|row| rows_of.entry(&row.solver).or_default().push(row));
        for own in by_student() {
            let candidates = &students[&own[0].name].solutions[position];
            let trial = |(at, (solver, candidate)): (usize, (&Solver, _))| {
                let name = trial_solver(own, at).name;
                let rows = rows_of.get(&name).map_or(&[][..], Vec::as_slice);
                let mark = marks.get(&name).copied().flatten().map(|mark| mark.score.rounded());
                Trial { solver: solver.clone(), candidate, mark, rows }
            };
            let trials = that_count(own.iter().zip(candidates).enumerate().map(trial).collect());
            let (solver, file) = choose(trials);
            chosen.insert((solver.name.clone(), problem.clone()), file);
            set.solvers[position].push(solver);
        }
    }
    Ok(chosen)
}

fn trial_solver(own: &[Solver], position: usize) -> Solver {
    Solver { name: format!("{} #{position}", own[position].name), ..own[position].clone() }
        .with_folder()
}

/// The runs are kept in `output`, so that they are not repeated. Every shard judges on all cases.
fn judge_each(
    invocation: &mut Invocation<'_>,
    set: &ProblemSet,
    position: usize,
    solvers: Vec<Solver>,
    output: &OutputFolder,
) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    if solvers.is_empty() {
        return Ok(rows);
    }
    let problem = &set.problems[position];
    let cases = set.cases.listed().iter().filter(|case| case.problem == position);
    let cases = cases.map(|case| ListedCase { problem: 0, ..case.clone() }).collect();
    let set =
        ProblemSet { is_partial: false, ..ProblemSet::of_one(problem.clone(), solvers, cases) };
    let name = format!("candidates/{}", builtin::spell(&problem.name));
    let mut folder = OutputFolder::claim(&store::folder_for_step(output.path(), &name))?;
    folder.claim_logs()?;
    let plan = Plan::selecting(set, Selection::default());
    let job = Job::new(&plan, Keep::In(&folder), invocation.config);
    invocation.run_step(job, &mut |row| rows.push(row.clone()))?;
    Ok(rows)
}

fn that_count(mut trials: Vec<Trial<'_>>) -> Vec<Trial<'_>> {
    let is_first_silent = trials.first().is_some_and(Trial::is_silent);
    let does_one_pass =
        trials.iter().any(|trial| trial.rows.iter().all(|row| row.verdict == Verdict::Accepted));
    trials.retain_mut(|trial| match (trial.candidate.counts, trial.rows) {
        (Counts::Always, _) => true,
        (Counts::IfItBuilds, rows) => rows.iter().all(|row| row.stage != Stage::Build),
        (Counts::UnlessAnotherPasses, _) => !does_one_pass,
        (Counts::IfTheFirstIsSilent, _) => is_first_silent,
        (Counts::IfItsOutputsDiffer, [_]) => {
            let doubt = "with one case, it is not known whether it reads a copy of that";
            trial.solver.method = Method::Unknown(doubt.to_owned());
            trial.mark.take() > Some(Score::ZERO)
        }
        (Counts::IfItsOutputsDiffer, rows) => {
            rows.iter().any(|row| row.output_hash != rows[0].output_hash)
        }
    });
    trials
}

/// The solver that stands for a student's `trials`, of which there is at least one, and what it is made of.
fn choose(mut trials: Vec<Trial<'_>>) -> (Solver, Choice) {
    // A program that was built or run in several ways gets its best mark. The later ways give it more of the
    // student's files, so they tell better why it earns nothing.
    trials.dedup_by(|later, earlier| {
        let is_same = later.candidate.file == earlier.candidate.file;
        if is_same && (later.mark > earlier.mark || earlier.mark == Some(Score::ZERO)) {
            std::mem::swap(later, earlier);
        }
        is_same
    });
    // A program that earns nothing may be a stub, beside the real work in a file that cannot be judged.
    while let Some(at) =
        trials.iter().position(|trial| matches!(trial.solver.method, Method::Unknown(_)))
    {
        let unknown = trials.remove(at);
        if unknown.candidate.counts == Counts::UnlessAnotherPasses
            || trials.iter().all(|trial| trial.mark <= Some(Score::ZERO))
        {
            return (unknown.solver, Choice::File(String::new()));
        }
    }
    let is_module = |trial: &Trial<'_>| {
        trial.candidate.may_be_module && trial.is_silent() && trial.mark == Some(Score::ZERO)
    };
    if !trials.iter().all(is_module) {
        trials.retain(|trial| !is_module(trial));
    }
    // A program that fits no problem is probably for another, unless it does better on this one.
    let fits = |trial: &Trial<'_>| trial.candidate.fit != Fit::Nothing;
    if let Some(least) = trials.iter().filter(|trial| fits(trial)).map(|trial| trial.mark).min() {
        trials.retain(|trial| fits(trial) || trial.mark > least);
    }
    let first = &trials[0];
    if trials.len() == 1
        || trials.iter().all(|trial| trial.mark.is_some() && trial.mark == first.mark)
    {
        return (first.solver.clone(), Choice::File(first.candidate.file.clone()));
    }
    let phrase = |Trial { candidate, mark, .. }: &Trial<'_>| match mark {
        Some(mark) => format!("{} would get {mark}", candidate.file),
        None => format!("{} cannot be judged", candidate.file),
    };
    let programs = trials.iter().filter(|trial| trial.solver.method != Method::Missing);
    let marks = Vec::from_iter(programs.map(phrase)).join(", and ");
    let method = Method::Unknown(match first.solver.method {
        Method::Missing => format!("no file is named after it, but {marks}"),
        _ => format!("there are several programs: {marks}"),
    });
    let best =
        trials.iter().rev().max_by_key(|trial| trial.mark).map_or("", |best| &best.candidate.file);
    // A decision names a file, and cannot say how that is built.
    let is_plain = !best.is_empty() && !best.contains(" with ") && !best.contains(" without ");
    let choice =
        if is_plain { Choice::BestOfSeveral(best.to_owned()) } else { Choice::File(String::new()) };
    (Solver { method, ..first.solver.clone() }, choice)
}
