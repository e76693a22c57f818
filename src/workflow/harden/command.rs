//! `harden` from its start to its summary.

use std::path::PathBuf;
use std::time::Duration;

use super::holes::{NewTest, Prover, Suspect};
use super::jury::{self, Subtask};
use super::lexer::Syntax;
use super::mutants::Original;
use super::trial::Trial;
use crate::engine::Plan;
use crate::engine::guard::Target;
use crate::error::{Error, Result, error};
use crate::model::{
    CaseExtra, Command, LimitOrigin, Problem, ProblemName, Program, Solver, Verdict,
};
use crate::open::package::Package;
use crate::open::{Opener, ProblemSet};
use crate::report::{self, Finding, Headline, Section, Severity, Summary, Tallies};
use crate::store::OutputFolder;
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

/// What has become of the changed programs.
#[derive(Default)]
struct Counts {
    changes: usize,
    not_built: usize,
    survivors: usize,
}

pub fn harden(opener: &Opener<'_>, request: &Request, frontend: Frontend<'_>) -> Result<Summary> {
    let mut plan = Plan::selecting(opener.open()?, opener.config.selection.clone());
    let package = plan.set.only_package().cloned();
    let is_jury = package.as_ref().is_some_and(|package| {
        package.jury.iter().any(|own| own.name == plan.set.solvers[0][0].name)
    });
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
    let mut summary = Summary {
        headline: Headline::Incomplete,
        detail: "It was interrupted.".to_owned(),
        ..Summary::new(Command::Harden, Tallies::new(report::Extent::AllRows))
    };
    let Some(read) = invocation
        .engine
        .builds
        .programs
        .fingerprint(&program)
        .filter(|_| !invocation.engine.is_cancelled())
    else {
        return invocation.reporter.finish(summary);
    };
    let lack = "some tests have no answer, so the solution's own output stands in for it";
    invocation.reporter.warn(&Vec::from_iter(trial.stand_in.as_ref().map(|_| lack.to_owned())))?;
    let included = Vec::from_iter(
        package.iter().flat_map(|package| &package.harness.files).map(|file| &*file.name),
    );
    let original = Original::of(&program, read, &included, opener.config)?;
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
    let extra = package.as_ref().map(|package| CaseExtra {
        reference: None,
        ..package.extra_of(Some(&opener.inputs().path))
    });
    let mut subtasks = vec![Subtask { extra: extra.unwrap_or_default(), suspects }];
    if let Some(package) = &package {
        subtasks.extend(jury::suspects(&mut invocation, package, &trial.problem, &jury)?);
    }

    let (mut tests, mut rounds) = (Vec::new(), 0);
    for (position, Subtask { extra, suspects }) in subtasks.iter().enumerate() {
        let hunts = Vec::from_iter(
            sources.iter().map(|inputs| hunt(request, &problem, extra, inputs, original.syntax)),
        );
        // Only a validator can tell that an input belongs to a subtask, or that a guess was right.
        let is_sound = |hunt: &Hunt| {
            hunt.is_validated()
                || (position == 0 || extra.validators.is_none())
                    && !matches!(hunt.inputs, Inputs::Guess(_))
        };
        let hunts = Vec::from_iter(hunts.into_iter().filter(is_sound));
        let (found, played) =
            Prover { invocation: &mut invocation, problem: &problem, suspects }.prove(&hunts)?;
        tests.extend(found);
        rounds = rounds.max(played);
    }
    if rounds == 0 && counts.survivors > 0 && !invocation.engine.is_cancelled() {
        return Err(Error::new("no new input could be made and validated")
            .with_help("pass --shape TEXT or --gen PROGRAM"));
    }
    let unreached = bounds::unreached(&problem, trial.inputs.iter().cloned());
    let warnings = Section {
        findings: Vec::from_iter(unreached.map(|text| Finding::new(Severity::Warning, text))),
        ..Section::default()
    };
    for test in &tests {
        summary.sections.push(saved(test, &destination)?);
    }
    summary.sections.push(warnings);
    if !invocation.engine.is_cancelled() || !tests.is_empty() {
        conclude(&mut summary, &tests, &counts, [trial.count(), rounds]);
    }
    if destination.is_output_folder && !tests.is_empty() {
        summary.notes.push(
            "Move the new tests into the package, or pass --save with one of its folders of tests."
                .to_owned(),
        );
    }
    invocation.reporter.finish(summary)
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
    let help = "pass --shape TEXT, --gen PROGRAM, or -p with a built-in problem";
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
    Ok((Counts { changes, not_built, survivors: mutants.len() }, mutants))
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

/// Saves `test`, and tells of the holes that it closes. Only the first failure shows the input.
fn saved(test: &NewTest, destination: &Destination) -> Result<Section> {
    let files = destination.save(&test.content, &|attempt| format!("harden-{attempt}"))?;
    let findings = test.caught.iter().enumerate().map(|(position, (suspect, row))| {
        let failure =
            if position == 0 { row.explanation() } else { vec![show::shortened(&row.message, 72)] };
        Finding::new(Severity::Result(row.verdict), &suspect.title)
            .with_details([suspect.lines.clone(), failure].concat())
    });
    let title = Some(format!(
        "Saved: {}",
        Vec::from_iter(files.iter().map(|file| show::path(file))).join(" and ")
    ));
    Ok(Section { title, findings: findings.collect(), ..Section::default() })
}

fn conclude(
    summary: &mut Summary,
    tests: &[NewTest],
    counts: &Counts,
    [cases, rounds]: [usize; 2],
) {
    let caught = || tests.iter().flat_map(|test| &test.caught);
    let proven = caught().filter(|(suspect, _)| !suspect.lines.is_empty()).count();
    let Counts { changes, not_built, survivors } = *counts;
    (summary.headline, summary.detail) = match caught().count() {
        0 => (Headline::NoHoleFound, "That does not show that the tests are complete.".to_owned()),
        holes => (
            Headline::HolesFound,
            format!(
                "{} passed them; {} would catch that.",
                show::counted(holes, "wrong program"),
                show::counted(tests.len(), "new test")
            ),
        ),
    };
    let stopped = changes - not_built - survivors;
    summary.notes.push(format!(
        "Of {}, {not_built} did not compile, {stopped} failed one of {}, and {survivors} passed.",
        show::counted(changes, "change"),
        show::counted(cases, "test")
    ));
    summary.notes.extend((survivors > proven).then(|| {
        format!(
            "For {} of those, {} found no failing input. They may be right.",
            survivors - proven,
            show::counted(rounds, "round")
        )
    }));
}
