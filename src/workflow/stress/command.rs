//! A stress test from its start to its summary, and the saving of what it finds.

use super::hunt::{Failure, Hunt, Request};
use crate::engine::guard::Target;
use crate::error::{Error, Result};
use crate::model::{Claim, Command, LimitOrigin, Solver, Verdict};
use crate::open::package::NotRun;
use crate::open::{NewTests, Opener, ProblemSet, archive};
use crate::report::{Extent, Finding, Headline, Section, Severity, Summary, Tallies};
use crate::store::{OutputFolder, add_test};
use crate::text::show;
use crate::workflow::invocation::{Frontend, Invocation};
use crate::workflow::time_limit;

pub fn stress(opener: &Opener<'_>, request: &Request, frontend: Frontend<'_>) -> Result<Summary> {
    let (mut set, extra) = opener.open_problem()?;
    let solver = match &set.solvers[0][..] {
        [only] if only.program().is_some() => Solver { claim: Claim::default(), ..only.clone() },
        _ => {
            let help = "write `caserun stress sol.cpp --gen gen.py --ref slow.py`".to_owned();
            return Err(Error::new("stress needs one solution").with_help(help));
        }
    };

    let mut hunt = Hunt { request, problem: set.problems[0].clone(), solver, extra: extra.into() };
    // No command would read a new test in a package or a zip, so it goes in the output folder.
    let is_read_only = set.only_package().is_some() || archive::is_zip(&opener.inputs().path);
    if opener.config.flags.output.is_some() && !is_read_only {
        let help = "pass --save DIR to put a failing input elsewhere".to_owned();
        return Err(Error::new("--output has no use here, since stress saves beside the tests")
            .with_help(help));
    }
    let saves_in_output = is_read_only && request.save.is_none();
    let uses_output = saves_in_output || hunt.problem.timing.origin == LimitOrigin::Inferred;
    let writes = Vec::from_iter(uses_output.then(|| (Target::OutputFolder, opener.output.clone())));

    let mut first = hunt.plan(&[hunt.draw(0)])?;
    first.set = ProblemSet { cases: first.set.cases, ..set.clone() };
    let mut invocation = Invocation::start(opener, &[&first], writes, frontend)?;
    let not_run = set.packages.iter().flat_map(|(_, package)| &package.not_run);
    let validators = not_run.filter(|part| matches!(part, NotRun::Validator(_)));
    let mut findings: Vec<_> =
        validators.map(|part| Finding::new(Severity::NotRun, part.text())).collect();
    invocation.build(&first)?;
    let error_of = |program| invocation.engine.builds.error_of(program);
    hunt.solver.program().and_then(error_of).map_or(Ok(()), Err)?;
    let output = uses_output.then(|| OutputFolder::claim(&opener.output)).transpose()?;
    let infer = |output| time_limit::infer_all(&mut invocation, &mut set, output);
    output.iter().try_for_each(infer)?;
    hunt.problem.limits = set.problems[0].limits;
    invocation.reporter.open_reports()?;

    let mut tallies = Tallies::new(Extent::AllRows);
    let mut failure = hunt.find_first(&mut invocation, &mut tallies)?;
    failure.iter_mut().try_for_each(|failure| hunt.minimize(&mut invocation, failure))?;
    if tallies.cases == 0 {
        return Err(Error::new("no round has finished in the time given")
            .with_help("does the generator or the reference hang?"));
    }
    let rounds = show::counted(tallies.cases - tallies.unreached(), "round");
    let mut summary = Summary::new(Command::Stress, tallies);
    if let Some(failure) = &failure {
        let row = &failure.row;
        let finding = Finding::new(Severity::Result(row.verdict), &row.case);
        findings.insert(0, finding.with_details(row.explanation()));
        summary.detail = format!("The first failure took {rounds}.");
        summary.notes.push(origin(failure, &hunt)?);
        if !hunt.is_validated() {
            let note = "No validator has seen this input, so make sure that it is valid.";
            summary.notes.push(note.to_owned());
        }
        let NewTests { folder, prefix, .. } = opener.new_tests();
        let folders = match &request.save {
            Some(folder) => [folder, folder],
            None if saves_in_output => [&opener.output, &opener.output],
            None => [&folder, opener.inputs().expected.as_ref().unwrap_or(&folder)],
        };
        let stem = |attempt| match attempt {
            1 => format!("{prefix}stress-{}", failure.draw.seed),
            _ => format!("{prefix}stress-{}-{attempt}", failure.draw.seed),
        };
        let saved = add_test(&failure.content, folders.map(AsRef::as_ref), &stem)?;
        let saved: Vec<_> = saved.iter().map(|path| show::path(path).into_owned()).collect();
        summary.written.push(format!("Saved: {}", saved.join(" and ")));
    } else {
        let has_open_scores = hunt.extra.worth.unwrap_or(hunt.problem.worth).objective().is_some();
        if has_open_scores
            && hunt.problem.reference.is_some()
            && summary.headline == Headline::Passed
        {
            summary.headline = Headline::PartlyChecked;
            let doubt = "the scores have no maximum, and were not compared with the reference's";
            findings.push(Finding::new(Severity::Warning, doubt));
        }
        let is_unchecked = summary.tallies.count(Verdict::Unchecked) > 0;
        let caveat =
            if is_unchecked { " Without --ref, the outputs were not checked." } else { "" };
        summary.detail =
            format!("No failing input in {rounds}, from seed {}.{caveat}", request.first_seed);
    }
    summary.sections.push(Section { findings, ..Section::default() });
    invocation.reporter.finish(summary)
}

/// A sentence on where the failing input has come from.
fn origin(failure: &Failure, hunt: &Hunt<'_>) -> Result<String> {
    let source = match hunt.generator(failure.draw)?.call() {
        None => "the built-in generator".to_owned(),
        Some(call) => format!("`{}`", show::text(&shell_words::join(call.words()))),
    };
    let size = |length: usize| show::size(length as u64);
    let shrinking =
        failure.shrunk_from.map(|length| match [length, failure.content.input.len()].map(size) {
            [before, after] if before == after => ", with lower numbers".to_owned(),
            [before, after] => format!(", shrunk from {before} to {after}"),
        });
    Ok(format!("The input is from {source}{}.", shrinking.unwrap_or_default()))
}
