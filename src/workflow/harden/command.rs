//! `harden` from its start to its summary.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::holes::{Prover, Suspect};
use super::jury::{self, Subtask};
use super::mutants::Original;
use super::summary::{self, Counts};
use super::trial::Trial;
use crate::engine::Plan;
use crate::engine::guard::Target;
use crate::error::{Error, Result, error};
use crate::fs;
use crate::model::{CaseExtra, LimitOrigin, Problem, ProblemName, Program, Solver, Verdict};
use crate::open::package::Package;
use crate::open::{Opener, ProblemSet};
use crate::report::{Finding, Section, Severity, Summary};
use crate::store::OutputFolder;
use crate::text::lexer::Syntax;
use crate::text::show;
use crate::workflow::hunt::{Destination, Extent, Hunt, Inputs};
use crate::workflow::invocation::{Frontend, Invocation};
use crate::workflow::{bounds, time_limit};

/// In a hunt, a suspect is stopped after this long. A time-out counts only once the true limit has shown it too.
const HUNT_TIME_LIMIT: Duration = Duration::from_secs(2);
/// A package's generators mostly make large inputs.
const ROUNDS_OF_CALLS: usize = 60;

pub struct Request {
    pub generator: Option<Program>,
    pub first_seed: u64,
    /// For each hunt, in place of a set number of rounds.
    pub time: Option<Duration>,
    pub save: Option<PathBuf>,
}

pub fn harden(opener: &Opener<'_>, request: &Request, frontend: Frontend<'_>) -> Result<Summary> {
    let mut plan = Plan::selecting(opener.open()?, opener.config.selection.clone());
    let package = plan.set.only_package().cloned();
    let first_solver = plan.set.solvers[0].first().map(|solver| &solver.name);
    let is_jury =
        package.iter().flat_map(|package| &package.jury).any(|own| Some(&own.name) == first_solver);
    if package.is_some() {
        // Before the minutes that inferring a time limit can take.
        sources_of_inputs(request, &plan.set.problems[0], package.as_ref(), &plan.set)?;
    }
    let jury = if is_jury { plan.set.solvers[0].clone() } else { Vec::new() };
    let (solution, program) = solution_in(&plan.set, package.as_ref().filter(|_| is_jury), opener)?;
    plan.set.solvers.fill(vec![solution.clone()]);
    let destination = Destination::new(opener, &plan.set, request.save.as_deref())?;
    let uses_output =
        destination.is_output_folder || plan.set.problems[0].timing.origin == LimitOrigin::Inferred;
    let writes = Vec::from_iter(uses_output.then(|| (Target::OutputFolder, opener.output.clone())));
    let mut invocation = Invocation::start(opener, &[&plan], writes, frontend)?;
    invocation.build(&plan)?;
    invocation.engine.builds.error_of(&program).map_or(Ok(()), Err)?;
    let output = uses_output.then(|| OutputFolder::claim(&opener.output)).transpose()?;
    output
        .iter()
        .try_for_each(|output| time_limit::infer_all(&mut invocation, &mut plan.set, output))?;

    let trial = Trial::of(&mut invocation, &plan, &solution)?;
    let read = invocation.engine.builds.programs.fingerprint(&program).cloned();
    let Some(read) = read.filter(|_| !invocation.engine.is_cancelled()) else {
        return invocation.reporter.finish(summary::interrupted());
    };
    let lack = "some tests have no answer, so the solution's own output stands in for it";
    invocation.reporter.warn(&Vec::from_iter(trial.stand_in.as_ref().map(|_| lack.to_owned())))?;
    let included = Vec::from_iter(
        package.iter().flat_map(|package| &package.harness.files).map(|file| &*file.name),
    );
    let original = Original::of(&program, &read, &included, opener.config)?;
    let mut problem = trial.problem.clone();
    if problem.name == ProblemName::Custom
        && Inputs::given(request.generator.as_ref(), &problem).is_none()
    {
        problem.name = trial.builtin(&mut invocation)?.map_or(problem.name, ProblemName::Builtin);
    }
    let sources = sources_of_inputs(request, &problem, package.as_ref(), &plan.set)?;
    let (counts, mut suspects) = survivors(&mut invocation, &trial, &original)?;
    package
        .iter()
        .filter(|_| !is_jury)
        .for_each(|package| package.lend_main_solution(&mut problem));
    if problem.reference.is_none() && problem.builtin().is_none() {
        problem.reference = Some(program);
    } else if problem.reference.as_ref() != Some(&program) {
        suspects.insert(
            0,
            Suspect {
                title: format!("{}, unchanged", solution.name),
                solver: solution,
                lines: Vec::new(),
            },
        );
    }
    let subtasks = match &package {
        None => vec![Subtask { extra: CaseExtra::default(), suspects }],
        Some(package) => {
            let of_jury = jury::suspects(&mut invocation, package, &trial.problem, &jury)?;
            let inside = request
                .save
                .as_deref()
                .filter(|save| fs::relative_to(&package.root, save).is_some());
            let extra = CaseExtra {
                reference: None,
                ..package.extra_of(inside.or(Some(&opener.inputs().path)))
            };
            joined(Subtask { extra, suspects }, of_jury, inside)
        }
    };

    let (mut tests, mut rounds) = (Vec::new(), 0);
    for (position, Subtask { extra, suspects }) in subtasks.iter().enumerate() {
        let hunts =
            sources.iter().map(|inputs| hunt(request, &problem, extra, inputs, original.syntax));
        // Only a validator can tell that an input belongs to a subtask, or that a guess was right.
        let is_trusted = |hunt: &Hunt| position == 0 && !matches!(hunt.inputs, Inputs::Guess(_));
        let hunts = Vec::from_iter(hunts.filter(|hunt| hunt.is_validated() || is_trusted(hunt)));
        let (found, played) =
            Prover { invocation: &mut invocation, problem: &problem, suspects }.prove(&hunts)?;
        tests.extend(found);
        rounds = rounds.max(played);
    }
    if tests.is_empty() && invocation.engine.is_cancelled() {
        return invocation.reporter.finish(summary::interrupted());
    }
    if rounds == 0 && counts.survivors > 0 {
        return Err(Error::new("no new input could be made and validated")
            .with_help("pass --shape TEXT or --gen PROGRAM"));
    }
    let mut summary =
        summary::of_tests(&tests, &destination, Counts { cases: trial.count(), rounds, ..counts })?;
    let unreached = bounds::unreached(&problem, trial.inputs.iter().cloned());
    let findings = Vec::from_iter(unreached.map(|text| Finding::new(Severity::Warning, text)));
    summary.sections.push(Section { findings, ..Section::default() });
    if let Some(Inputs::Guess(shape)) = sources.first() {
        summary.notes.push(format!(
            "It tried what the validators accept of a guessed shape: {}",
            show::text(shape.text())
        ));
    }
    invocation.reporter.finish(summary)
}

/// Subtasks that are validated alike become one, so that they can share their new tests. If those are to be
/// saved in a folder `inside` the package, only that folder's subtask is left, since other inputs may be invalid there.
fn joined(mut main: Subtask, others: Vec<Subtask>, inside: Option<&Path>) -> Vec<Subtask> {
    let (alike, others): (Vec<_>, _) =
        others.into_iter().partition(|other| other.extra.validators == main.extra.validators);
    main.suspects.extend(alike.into_iter().flat_map(|subtask| subtask.suspects));
    [main].into_iter().chain(others.into_iter().filter(|_| inside.is_none())).collect()
}

/// The one that the user has named, or else the first right one of the `jury` that can be changed, with its main solution first.
fn solution_in(
    set: &ProblemSet,
    jury: Option<&Package>,
    opener: &Opener<'_>,
) -> Result<(Solver, Program)> {
    let mut solvers =
        Vec::from_iter(set.cases.iter().take(1).flat_map(|case| &set.solvers[case.problem]));
    if let Some(package) = jury {
        let is_main = |program: &Program| {
            package
                .main_solution
                .as_ref()
                .is_some_and(|main| main.path_of(&main.name) == program.path_of(&program.name))
        };
        let syntax = |solver: &Solver| {
            opener.config.languages.of_file(solver.name.as_ref()).and_then(Syntax::of)
        };
        solvers.retain(|solver| jury::is_right(solver));
        solvers.sort_by_key(|solver| {
            (
                syntax(solver).is_none(),
                !solver.program().is_some_and(is_main),
                syntax(solver) != Some(Syntax::C),
            )
        });
        solvers.truncate(1);
    }
    let only =
        if let [only] = solvers[..] { only.program().map(|program| (only, program)) } else { None };
    let help = "write `caserun harden tests sol.cpp --shape TEXT`, or name a package with an accepted solution";
    let (solver, program) =
        only.ok_or_else(|| Error::new("harden needs one solution").with_help(help))?;
    Ok((Solver::new(&solver.name, solver.method.clone()), program.clone()))
}

fn sources_of_inputs(
    request: &Request,
    problem: &Problem,
    package: Option<&Package>,
    set: &ProblemSet,
) -> Result<Vec<Inputs>> {
    if let Some(given) = Inputs::given(request.generator.as_ref(), problem) {
        return Ok(vec![given]);
    }
    let is_validated = !problem.validators.is_empty();
    let cases = Vec::from_iter(
        package.iter().flat_map(|package| &package.cases).map(|case| case.made_anew_or_as_is()),
    );
    let calls = cases.iter().filter_map(|case| case.view().input.call());
    // Without a validator, only a call that is made to take any seed is sure to stay valid.
    let calls = Vec::from_iter(calls.filter(|call| is_validated || call.seeds.is_some()).cloned());
    let guess = is_validated.then(|| Inputs::guessed(&set.cases)).flatten();
    let sources = Vec::from_iter(
        guess.into_iter().chain((!calls.is_empty()).then_some(Inputs::Calls(calls))),
    );
    let help = match package {
        Some(_) if !is_validated => {
            "the package has no input validator, so pass --shape TEXT or --gen PROGRAM"
        }
        _ => "pass --shape TEXT, --gen PROGRAM, or -p with a built-in problem",
    };
    Some(sources).filter(|sources| !sources.is_empty()).ok_or_else(|| {
        Error::new("harden needs new inputs that are known to be valid").with_help(help)
    })
}

/// The changed programs that pass every test.
fn survivors(
    invocation: &mut Invocation<'_>,
    trial: &Trial,
    original: &Original<'_>,
) -> Result<(Counts, Vec<Suspect>)> {
    let (copy, mut mutants) = (original.unchanged_copy()?, original.mutants()?);
    let solvers =
        [copy.clone()].into_iter().chain(mutants.iter().map(|mutant| mutant.solver.clone()));
    let failures = trial.failures(invocation, solvers.collect())?;
    if let Some(row) = failures.get(&copy.name) {
        let error = error!(
            "a copy of the solution gets {} on {}, so its changes would prove nothing",
            row.verdict, row.case
        );
        return Err(error
            .with_lines(row.explanation())
            .with_help("does it need files that are not beside it?"));
    }
    let (changes, not_built) = (
        mutants.len(),
        failures.values().filter(|row| row.verdict == Verdict::CompileError).count(),
    );
    mutants.retain(|mutant| {
        !failures.contains_key(&mutant.solver.name) && !invocation.engine.is_cancelled()
    });
    Ok((Counts { changes, not_built, survivors: mutants.len(), ..Counts::default() }, mutants))
}

/// Without `--time` the rounds are counted, so that a second run tries the same inputs.
fn hunt(
    request: &Request,
    problem: &Problem,
    extra: &CaseExtra,
    inputs: &Inputs,
    syntax: Syntax,
) -> Hunt {
    let rounds = match (inputs, syntax) {
        (Inputs::Calls(_), _) => ROUNDS_OF_CALLS,
        (_, Syntax::C | Syntax::Rust) => 1000,
        (_, Syntax::Python) => 200,
        (_, Syntax::Java) => 100,
    };
    let extent = Extent {
        first_seed: request.first_seed,
        rounds: request.time.is_none().then_some(rounds),
        time: request.time,
    };
    let mut problem = problem.clone();
    problem.limits.time = problem.limits.time.min(HUNT_TIME_LIMIT);
    Hunt { problem, extra: extra.clone().into(), inputs: inputs.clone(), extent }
}
