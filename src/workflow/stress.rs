//! A stress test from its start to its summary, and the saving of what it finds.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::hunt::{Covered, Destination, Effort, Extent, Failure, Hunt, Inputs};
use super::invocation::{Frontend, Invocation};
use super::time_limit;
use crate::builtin;
use crate::engine::guard::Target;
use crate::error::{Error, Result, error};
use crate::model::{CaseContent, Claim, Command, LimitOrigin, Problem, Program, Solver, Verdict};
use crate::open::package::NotRun;
use crate::open::{Opener, ProblemSet};
use crate::report::{
    self, Coverage, Event, Finding, Headline, Row, Scope, Section, Severity, Summary, Tallies,
};
use crate::store::OutputFolder;
use crate::text::show;

const EFFORT: Effort =
    Effort { further_failures: 30, tries: 5000, time: Duration::from_secs(10), is_blind: false };

pub struct Request {
    pub generator: Option<Program>,
    pub extent: Extent,
    /// Shrink even if nothing can tell whether a smaller input is valid.
    pub always_shrinks: bool,
    pub save: Option<PathBuf>,
}

pub fn stress(opener: &Opener<'_>, request: &Request, frontend: Frontend<'_>) -> Result<Summary> {
    let (mut set, extra) = opener.open_problem()?;
    let solvers = match &set.solvers[0][..] {
        [only] if only.program().is_some() => [Solver { claim: Claim::default(), ..only.clone() }],
        _ => {
            let help = "write `caserun stress sol.cpp --gen gen.py --ref slow.py`".to_owned();
            return Err(Error::new("stress needs one solution").with_help(help));
        }
    };
    let destination = Destination::new(opener, &set, request.save.as_deref())?;
    let problem = set.problems[0].clone();
    let inputs =
        Inputs::given(request.generator.as_ref(), &problem).map_or_else(|| guessed(opener), Ok)?;
    let mut warnings = Vec::from_iter(idle_checker(opener, &problem)?);
    let mut hunt = Hunt { problem, extra: extra.into(), inputs, extent: request.extent };
    let uses_output =
        destination.is_output_folder || hunt.problem.timing.origin == LimitOrigin::Inferred;
    let writes = Vec::from_iter(uses_output.then(|| (Target::OutputFolder, opener.output.clone())));

    let mut first =
        hunt.plan(hunt.problem.clone(), &solvers, [hunt.made(hunt.inputs.draw(1, 0.0))]);
    first.set = ProblemSet { cases: first.set.cases, ..set.clone() };
    let mut invocation = Invocation::start(opener, &[&first], writes, frontend)?;
    if let Inputs::Guess(shape) = &hunt.inputs {
        warnings.push(format!(
            "this is a guess from the samples, so check it: --shape {}",
            shell_words::quote(shape.text())
        ));
    }
    invocation.reporter.warn(&warnings)?;
    let not_run = set.packages.iter().flat_map(|(_, package)| &package.not_run);
    let validators = not_run.filter(|part| matches!(part, NotRun::Validator(_)));
    let findings = validators.map(|part| Finding::new(Severity::NotRun, part.text())).collect();
    invocation.build(&first)?;
    let error_of = |program| invocation.engine.builds.error_of(program);
    solvers[0].program().and_then(error_of).map_or(Ok(()), Err)?;
    let output = uses_output.then(|| OutputFolder::claim(&opener.output)).transpose()?;
    let infer = |output| time_limit::infer_all(&mut invocation, &mut set, output);
    output.iter().try_for_each(infer)?;
    hunt.problem.limits = set.problems[0].limits;
    invocation.reporter.open_reports()?;

    let (failure, covered, tallies) = play(&hunt, &mut invocation, &solvers)?;
    let mut summary = Summary::new(Command::Stress, tallies);
    summary.sections.push(Section { findings, ..Section::default() });
    match failure {
        Some(failure) if !failure.row.verdict.is_about_the_solver() => {
            return Err(checker_failure(&failure, &destination));
        }
        Some(mut failure) => {
            invocation.reporter.tell(Event::Found(&failure.row))?;
            hunt.minimize(
                &mut invocation,
                &mut failure,
                Effort { is_blind: request.always_shrinks, ..EFFORT },
            )?;
            summary.detail =
                format!("The first failure took {}.", show::counted(covered.rounds, "round"));
            add_failure(&mut summary, &hunt, &failure, &destination)?;
        }
        None => add_lack_of_failure(&mut summary, &hunt, &covered),
    }
    summary.notes.extend(covered.notes());
    invocation.reporter.finish(summary)
}

fn guessed(opener: &Opener<'_>) -> Result<Inputs> {
    let help = "pass --shape TEXT, --gen PROGRAM, or -p with a built-in problem";
    let lack = |reason: &str| error!("stress needs a generator, since {reason}").with_help(help);
    let set = opener.open().map_err(|_| lack("there are no samples to guess a shape from"))?;
    Inputs::guessed(&set.cases).ok_or_else(|| lack("no shape that it can guess fits the samples"))
}

/// A warning, if a checker program will never run for want of answers. One that was just typed is meant to.
fn idle_checker(opener: &Opener<'_>, problem: &Problem) -> Result<Option<String>> {
    let has_answers =
        problem.reference.is_some() || problem.builtin().is_some() || !problem.needs_answer;
    let (lack, help) = (
        "the checker cannot run without answers",
        "pass --ref PROGRAM, or --no-answers if it needs none",
    );
    match problem.checker.helper().filter(|_| !has_answers) {
        Some(_) if opener.config.flags.settings.checker_command.is_some() => {
            Err(Error::new(lack).with_help(help))
        }
        idle => Ok(idle.map(|_| format!("{lack}: {help}"))),
    }
}

/// Plays rounds until one fails. Each is a row of the report.
fn play(
    hunt: &Hunt,
    invocation: &mut Invocation<'_>,
    solvers: &[Solver],
) -> Result<(Option<Failure>, Covered, Tallies)> {
    let scope = Some(Arc::new(Scope {
        command: Some(Command::Stress),
        coverage: Coverage::Part,
        ..Scope::default()
    }));
    let mut tallies = Tallies::new(report::Extent::AllRows);
    let (mut failures, covered) =
        hunt.search(invocation, solvers, &mut |reporter, record, row, round| {
            let row = Row { case_number: Some(round), scope: scope.clone(), ..row.clone() };
            tallies.add(&row);
            reporter.tell(Event::Judged(record, &row))?;
            reporter.tell(Event::Reported(&row))
        })?;
    // The round that was not finished gets a row, so that a saved report does not pass either.
    let is_interrupted = invocation.engine.is_cancelled();
    if failures.is_empty() && (is_interrupted || (covered.cut_off.is_some() && covered.rounds > 0))
    {
        let case = hunt
            .inputs
            .draw(hunt.extent.first_seed.wrapping_add(covered.rounds as u64), 0.0)
            .case_name();
        let blank = Row::blank(
            [&case, builtin::spell(&hunt.problem.name), &solvers[0].name],
            if is_interrupted { Verdict::Skipped } else { Verdict::Unchecked },
        );
        let row = Row { case_number: Some(covered.rounds), scope, ..blank };
        tallies.add(&row);
        invocation.reporter.tell(Event::Reported(&row))?;
    }
    match &covered.left_out {
        _ if tallies.cases > 0 => Ok((failures.pop(), covered, tallies)),
        Some((_, reason)) => Err(error!("no input from the shape could be used, such as {reason}")),
        None => Err(Error::new("no round has finished in the time given")
            .with_help("does the generator or the reference hang?")),
    }
}

/// Gives a line that names the files.
fn save(
    failure: &Failure,
    destination: &Destination,
    content: &CaseContent,
    suffix: &str,
) -> Result<String> {
    let stem = |attempt| match attempt {
        1 => format!("stress-{}{suffix}", failure.draw.seed),
        _ => format!("stress-{}{suffix}-{attempt}", failure.draw.seed),
    };
    destination.save(content, &stem)
}

/// A checker that crashes is broken, but has often met a wrong output.
fn checker_failure(failure: &Failure, destination: &Destination) -> Error {
    let Failure { row, content, .. } = failure;
    let mut lines = Vec::from_iter(row.explanation().into_iter().skip(1));
    lines.push(format!("  output    {}", row.answer));
    match save(failure, destination, content, "") {
        Ok(files) => error!("{}: {}", row.case, row.message)
            .with_lines(lines)
            .with_help(format!("the input is saved: {files}")),
        Err(error) => error,
    }
}

fn add_failure(
    summary: &mut Summary,
    hunt: &Hunt,
    failure: &Failure,
    destination: &Destination,
) -> Result<()> {
    let Failure { row, content, original, draw, .. } = failure;
    let is_guessed = matches!(hunt.inputs, Inputs::Guess(_));
    let title = format!("{}{}", row.case, if is_guessed { ", from a guessed shape" } else { "" });
    summary.sections[0].findings.insert(
        0,
        Finding::new(Severity::Result(row.verdict), title).with_details(row.explanation()),
    );
    let sizes = original
        .as_ref()
        .map(|original| [original, content].map(|case| show::size(case.input.len() as u64)));
    let shrinking = sizes.map(|sizes| match sizes {
        [before, after] if before == after => ", with lower numbers".to_owned(),
        [before, after] => format!(", shrunk from {before} to {after}"),
    });
    summary.notes.push(format!(
        "The input is from {}{}.",
        hunt.inputs.origin(*draw),
        shrinking.unwrap_or_default()
    ));
    summary.written.push(format!("Saved: {}", save(failure, destination, content, "")?));
    if !hunt.is_validated() {
        summary
            .notes
            .push("No validator has seen this input, so make sure that it is valid.".to_owned());
        let original = original
            .as_ref()
            .map(|original| save(failure, destination, original, "-original"))
            .transpose()?;
        summary.written.extend(original.map(|files| format!("Saved before shrinking: {files}")));
    }
    Ok(())
}

fn add_lack_of_failure(summary: &mut Summary, hunt: &Hunt, covered: &Covered) {
    let mut doubts = Vec::new();
    let has_open_scores = hunt.extra.worth.unwrap_or(hunt.problem.worth).objective().is_some();
    if has_open_scores && hunt.problem.reference.is_some() && summary.headline == Headline::Passed {
        summary.headline = Headline::PartlyChecked;
        doubts.push("the scores have no maximum, and were not compared with the reference's");
    }
    if covered.distinct() == 1 && covered.rounds > 2 && hunt.inputs.shape().is_none() {
        doubts.push("every round had the same input: does the generator use its seed?");
    }
    summary.sections[0]
        .findings
        .extend(doubts.into_iter().map(|doubt| Finding::new(Severity::Warning, doubt)));
    if let Some(round) =
        covered.cut_off.as_ref().filter(|_| summary.headline != Headline::Incomplete)
    {
        let doubt = format!(
            "{round} was stopped long after the time was up: does the generator or the reference hang?"
        );
        summary.sections[0].findings.push(Finding::new(Severity::Warning, doubt));
    }
    let is_unchecked =
        summary.tallies.count(Verdict::Unchecked) > 0 && hunt.problem.reference.is_none();
    let caveat = if is_unchecked { " Without --ref, the outputs were not checked." } else { "" };
    let (rounds, seed) = (show::counted(covered.rounds, "round"), hunt.extent.first_seed);
    summary.detail = format!("No failing input in {rounds}, from seed {seed}.{caveat}");
    if hunt.inputs.takes_size() && covered.largest_size < Inputs::LARGEST_SIZE {
        let (size, most) = (covered.largest_size, Inputs::LARGEST_SIZE);
        summary
            .notes
            .push(format!("The largest {{size}} was {size}. It reaches {most} at seed 991."));
    }
}
