//! A run: the user's solvers on the cases that the paths name.

use std::collections::HashSet;

use super::history::Recorder;
use super::invocation::{Frontend, Invocation, extent_of};
use super::time_limit;
use crate::config::{Config, Reuse};
use crate::engine::guard::Target;
use crate::engine::{Job, Keep, Place, Plan, Work};
use crate::error::Result;
use crate::fs;
use crate::model::{ProblemName, Verdict};
use crate::open::{Opener, ProblemSet, Reason, package};
use crate::report::{Event, Summary, Tallies};
use crate::text::show;

pub fn plan(opener: &Opener<'_>) -> Result<Plan> {
    Plan::new(opener.open()?, &opener.config.selection)
}

pub fn run(opener: &Opener<'_>, plan: &mut Plan, frontend: Frontend<'_>) -> Result<Summary> {
    let writes = vec![(Target::OutputFolder, opener.output.clone())];
    let mut invocation = Invocation::start(opener, &[plan], writes, frontend)?;
    invocation.build(plan)?;
    let output = invocation.claim(&opener.output, plan)?;
    time_limit::infer_all(&mut invocation, &mut plan.set, &output)?;

    let Invocation { engine, reporter, config } = &mut invocation;
    let mut tallies = Tallies::new(extent_of(plan));
    let mut recorder = Recorder::for_plan(plan, &engine.builds.programs, &config.languages);
    if recorder.is_none() && config.flags.label.is_some() {
        reporter.warn(&["--label has no effect without --maximize or --minimize".to_owned()])?;
    }
    let work = engine.run(Job::new(plan, Keep::In(&output), config), &mut |event| {
        recorder.iter_mut().for_each(|recorder| recorder.see(event));
        if let Event::Reported(row) = event {
            tallies.add(row);
        }
        reporter.tell(event)
    })?;
    let unchecked = tallies.count(Verdict::Unchecked);
    let is_left_to_checker =
        |case| plan.problem(&case).checker.helper().is_some() && case.answer.is_none();
    if unchecked > 0 && plan.selected().any(is_left_to_checker) {
        let outputs = show::counted(unchecked, "output");
        reporter.warn(&[format!("the checker never ran on {outputs} without an answer file; if it needs none, pass --no-answers")])?;
    }
    let notes = notes(opener, plan, &tallies, &work);
    let kept = recorder.map(|recorder| {
        recorder.keep(&tallies, work.cases_run + work.rows_rechecked > 0, config, &output)
    });
    let (runs, folder) = kept.transpose()?.unwrap_or_default();
    folder.inspect(|folder| reporter.note_written("This run and its source", folder));
    reporter.finish(Summary { notes, ..Summary::of_run(tallies).with_runs(runs) })
}

/// Whether every case is left to be recognised as a built-in problem's.
pub fn names_no_problem(plan: &Plan) -> bool {
    plan.selected().all(|case| plan.problem(&case).name == ProblemName::Auto)
}

fn notes(opener: &Opener<'_>, plan: &Plan, tallies: &Tallies, work: &Work) -> Vec<String> {
    let mut notes = Vec::new();
    let are_invalid = tallies.cases > 0 && tallies.count(Verdict::Invalid) == tallies.rows();
    if are_invalid && names_no_problem(plan) {
        let folder = &opener.inputs().path;
        let path = shell_words::quote(&show::path(folder)).into_owned();
        let note = "No solver was named, and these are no built-in's inputs (-v says why).";
        notes.push(note.to_owned());
        notes.push(format!("To judge a program of your own: caserun {path} --cmd ./a.out"));
        if package::is_package(folder) {
            notes.push(format!("To verify the package: caserun verify {path}"));
        } else if plan.set.ignored.iter().any(|(file, _)| opener.config.languages.is_code(file)) {
            notes.push(format!(
                "To judge each source in it on its own tests: caserun verify {path}"
            ));
        }
    }
    if let Some([better, worse, same]) = work.against_best {
        notes.push(format!("Against the best scores of earlier runs: {better} better, {worse} worse, {same} the same."));
    }
    notes.extend(reuse_note(opener.config, work));
    if tallies.unreached() > 0 {
        notes.push("The run stopped early: --failed goes on from here.".to_owned());
    }
    notes.extend(left_out(&[plan]));
    notes
}

/// A note on how much was run, if earlier results could have been reused.
pub(super) fn reuse_note(config: &Config, work: &Work) -> Option<String> {
    let rechecked = match work.rows_rechecked {
        0 => String::new(),
        count => format!(" {} checked again;", show::counted(count, "kept output")),
    };
    let unchanged = ", since nothing that decides them has changed";
    let reason = if work.rows_carried > 0 { unchanged } else { "" };
    let (ran, carried) =
        (show::counted(work.cases_run, "case"), show::counted(work.rows_carried, "row"));
    (config.reuse != Reuse::Nothing)
        .then(|| format!("Ran {ran};{rechecked} {carried} carried over{reason}."))
}

/// A note on the cases and the files of `plans` that were not judged.
pub(super) fn left_out(plans: &[&Plan]) -> Vec<String> {
    let mut seen = HashSet::new();
    let of_sets = plans.iter().flat_map(|plan| &plan.set.notes);
    let mut notes = Vec::from_iter(of_sets.filter(|note| seen.insert(*note)).cloned());
    for (place, flag) in [(Place::OutsideFilter, "--filter"), (Place::OtherShard, "--shard")] {
        let count = plans.iter().map(|plan| plan.count(place)).sum();
        if count > 0 {
            notes.push(format!("Left out {} outside the {flag}.", show::counted(count, "case")));
        }
    }
    let reasons: Vec<_> = plans.iter().flat_map(|plan| reasons_to_mention(&plan.set)).collect();
    let unpaired = reasons.iter().filter(|&&reason| reason == Reason::NoInput).count();
    let others = reasons.len() - unpaired;
    let mut parts = Vec::from_iter((others > 0).then(|| show::counted(others, "file")));
    if unpaired > 0 {
        parts.push(format!("{} without an input", show::counted(unpaired, "expected file")));
    }
    if !parts.is_empty() {
        notes.push(format!("Ignored {}: `caserun list` says why.", parts.join(" and ")));
    }
    notes
}

/// Cases that lie beside the solution have it for a neighbour, and in time the output folder too.
/// Neither is worth a word.
fn reasons_to_mention(set: &ProblemSet) -> Vec<Reason> {
    let solutions = set.solvers.iter().flatten().filter_map(|solver| solver.program());
    let programs = solutions.chain(set.problems.iter().flat_map(|problem| problem.helpers()));
    let sources = programs.filter(|program| program.build.is_source && !set.ignored.is_empty());
    let sources: HashSet<_> =
        sources.map(|source| fs::resolve(&source.path_of(&source.name))).collect();
    let others = set.ignored.iter().filter(|(_, reason)| *reason != Reason::ForACommand).filter(
        |(file, reason)| {
            sources.is_empty()
                || (*reason != Reason::OwnOutput && !sources.contains(&fs::resolve(file)))
        },
    );
    others.map(|&(_, reason)| reason).collect()
}
