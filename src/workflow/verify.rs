//! Verifies packages: runs the jury's solutions, and holds each to what its package claims.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::invocation::{Frontend, Invocation, extent_of};
use super::run::{left_out, reuse_note};
use super::{bounds, line_ends, made_tests, make, self_tests, testers, time_limit};
use crate::builtin;
use crate::config::Reuse;
use crate::engine::guard::Target;
use crate::engine::{Job, Keep, Plan, StopRule, check_filter};
use crate::error::{Error, Result, error};
use crate::fs::{Blob, Digest};
use crate::model::{Bound, Command, LimitOrigin, Solver, Timing, Verdict};
use crate::open::package::{NotRun, Package};
use crate::open::{Opener, ProblemSet};
use crate::report::{
    Coverage, Event, Extent, PackageFacts, Row, Scope, Stage, Summary, Tallies, Tally, hash_text,
    summarise_claims,
};
use crate::store::OutputFolder;
use crate::text::{show, sort};

#[derive(Clone, Copy)]
pub struct Request {
    /// Leave out the solutions whose language is not installed, where otherwise they fail.
    pub skip_unavailable: bool,
    pub stop: StopRule,
}

/// The rows of one package, and what they cover.
type Verified = (Vec<Row>, Arc<Scope>);

/// With several packages, each has a folder in the output folder, and one that fails stops no other.
pub fn verify(opener: &Opener<'_>, request: Request, frontend: Frontend<'_>) -> Result<Summary> {
    let selection = &opener.config.selection;
    let to_plan = |set| Plan::selecting(set, selection.clone()).with_distinct_outputs();
    let opened = opener.open_packages().into_iter();
    let mut packages: Vec<_> = opened.map(|(name, set)| (name, set.and_then(to_plan))).collect();
    let are_several = packages.len() > 1;
    if let Some((_, Err(error))) = packages.pop_if(|(_, plan)| !are_several && plan.is_err()) {
        return Err(error);
    }
    let is_alone = opener.is_one_subject() && packages.iter().any(|(_, plan)| plan.is_ok());
    let folder_of =
        |name: &str| if is_alone { opener.output.clone() } else { opener.output.join(name) };
    let readable = packages.iter().filter(|(_, plan)| plan.is_ok());
    let folders = readable.map(|(name, _)| folder_of(name)).chain([opener.output.clone()]);
    let writes = folders.rev().map(|folder| (Target::OutputFolder, folder)).collect();
    let plans: Vec<_> = packages.iter().filter_map(|(_, plan)| plan.as_ref().ok()).collect();
    let cases: Vec<_> =
        plans.iter().map(|plan| &plan.set.cases).filter(|cases| cases.count() > 0).collect();
    let unmatched = check_filter(&selection.filter, &cases)?;
    let mut invocation = Invocation::start(opener, &plans, writes, frontend)?;
    invocation.reporter.warn(&unmatched)?;
    let mut notes = left_out(&plans);
    let is_shard = plans.iter().any(|plan| extent_of(plan) == Extent::SomeRows);
    let _top_folder = (!is_alone).then(|| OutputFolder::claim(&opener.output)).transpose()?;

    let is_empty = |plan: &Plan| plan.of_all_shards().count() == 0;
    let filtered_out = packages.extract_if(.., |(_, plan)| plan.as_ref().is_ok_and(is_empty));
    let filtered_out = Vec::from_iter(
        filtered_out
            .map(|(name, _)| format!("{name}: --filter or `ignore` leaves out all its cases")),
    );
    if packages.is_empty() {
        return Err(Error::new("`ignore` leaves out every case"));
    }
    let (mut rows, mut scopes) = (Vec::new(), Vec::new());
    let mut first_number = 0;
    for (name, plan) in packages {
        let self_tests = |set: &ProblemSet| {
            set.packages.first().map_or(0, |(_, package)| package.self_tests.len())
        };
        let count = |set: &ProblemSet| set.cases.count() + self_tests(set) + 1;
        let numbers = plan.as_ref().map_or(1, |plan| count(&plan.set));
        let folder = folder_of(&name);
        let verify = |plan: Plan| match plan.set.only_package() {
            Some(_) => verify_one(&mut invocation, plan, &folder, request),
            None => verify_archive(&mut invocation, plan, &folder, request, &mut notes),
        };
        let (mut of_package, scope) = match plan.and_then(verify) {
            Err(error) if are_several => not_verified(&name, &error),
            verified => verified?,
        };
        for row in &mut of_package {
            row.case_number = row.case_number.map(|number| first_number + number);
            if are_several && row.stage == Stage::SelfTest {
                row.case = format!("{name}/{}", row.case);
            }
        }
        first_number += numbers;
        rows.extend(of_package);
        scopes.push(scope);
    }
    if let Some(facts) = rows.iter_mut().find_map(|row| row.package.as_mut()) {
        facts.not_run.extend(filtered_out);
    }
    let scope = Arc::new(joined(&scopes));
    rows.iter_mut().for_each(|row| row.scope = Some(scope.clone()));
    invocation.report(&rows)?;
    let mut summary =
        summarise_claims(&rows, if is_shard { Extent::SomeRows } else { Extent::AllRows });
    summary.notes.extend(notes);
    invocation.reporter.finish(summary)
}

/// Every source should pass, and nothing else is claimed of a folder of solved problems.
fn verify_archive(
    invocation: &mut Invocation<'_>,
    mut plan: Plan,
    folder: &Path,
    request: Request,
    notes: &mut Vec<String>,
) -> Result<Verified> {
    invocation.build(&plan)?;
    let is_unavailable = |solver: &mut Solver| {
        request.skip_unavailable && invocation.engine.builds.obstacle(solver).is_some()
    };
    let skipped = plan
        .set
        .solvers
        .iter_mut()
        .flat_map(|solvers| Vec::from_iter(solvers.extract_if(.., is_unavailable)));
    let skipped = Vec::from_iter(skipped.map(|solver| solver.name));
    if plan.rows() == 0 {
        return Err(error!("no source can be run here: {}", show::some_of(&skipped)));
    }
    notes.extend(
        (!skipped.is_empty())
            .then(|| format!("Not judged, as they cannot run here: {}", show::some_of(&skipped))),
    );
    let output = invocation.claim(folder, &plan)?;
    let mut rows = Vec::new();
    let work = invocation.run_into(
        Job::new(&plan, Keep::In(&output), invocation.config),
        &mut rows,
        &mut |_| {},
    )?;
    for (position, problem, _) in plan.problems().into_iter().filter(|_| plan.covers_all()) {
        let inputs = plan
            .selected()
            .filter(|case| case.problem == position)
            .filter_map(|case| case.input.path());
        let name = builtin::spell(&problem.name);
        invocation.reporter.warn(&Vec::from_iter(
            bounds::unreached(problem, inputs).map(|text| format!("{name}: {text}")),
        ))?;
    }
    notes.extend(reuse_note(invocation.config, &work));
    Ok((rows, work.scope))
}

fn verify_one(
    invocation: &mut Invocation<'_>,
    mut plan: Plan,
    folder: &Path,
    request: Request,
) -> Result<Verified> {
    let (_, mut package) = plan.set.packages.remove(0);
    invocation.build(&plan)?;
    plan.set.solvers[0].retain(|solver| match invocation.engine.builds.obstacle(solver) {
        Some(reason) if request.skip_unavailable => {
            let reason = show::shortened(reason, 200);
            package.not_run.push(NotRun::Other(format!("{}: {}", solver.name, reason)));
            false
        }
        _ => true,
    });
    if plan.set.solvers[0].is_empty() {
        let lines = package.not_run.iter().map(|part| show::line(part.text().as_bytes())).collect();
        return Err(error!("{} has no solution that can be run", show::path(&package.root))
            .with_lines(lines));
    }
    let output = invocation.claim(folder, &plan)?;
    let mut warnings = package.warnings.clone();
    if plan.set.solvers[0].iter().any(|solver| invocation.engine.builds.obstacle(solver).is_some())
    {
        warnings.push("--skip-unavailable leaves out the solutions that cannot run here".into());
    }
    let failed_tests = self_tests::run(invocation, &plan, &package, &mut warnings)?;

    let is_inferred = plan.set.problems[0].timing.origin == LimitOrigin::Inferred;
    if is_inferred {
        match time_limit::measure(invocation, plan.set.clone(), &output, invocation.config.jobs)? {
            Some(limit) => plan.set.problems[0].limits.time = limit,
            None if invocation.engine.is_cancelled() => {}
            // The rows will show why none of them ran.
            None if plan.set.solvers[0].iter().any(|solver| {
                plan.set.cases.iter().any(|case| solver.claim_on(case.path).bound == Bound::Lower)
            }) => {}
            None => {
                let lack = "no time limit, and no accepted solution to infer one from";
                return Err(error!("{} has {lack}", package.name).with_help("pass --time-limit"));
            }
        }
    }
    let mut job =
        Job { stop: request.stop, ..Job::new(&plan, Keep::In(&output), invocation.config) };
    if invocation.engine.is_cancelled() {
        job.reuse = Reuse::Nothing;
    }
    let mut rows = Vec::new();
    // Groups often share a case on purpose, so only cases in the same groups count as duplicates, and no link does.
    let (mut alike, mut last_case) = (BTreeMap::<_, Vec<_>>::new(), None);
    let links = package.cases.iter().filter(|case| case.is_link).map(|case| case.path.as_path());
    let links = HashSet::<_>::from_iter(links);
    let work = invocation.run_into(job, &mut rows, &mut |event| {
        if let Event::Judged(record, row) = event
            && let Some(identity) = record.identity
            && last_case.replace(row.case_number) != Some(row.case_number)
            && !links.contains(record.case.path)
            && !record.case.files().filter_map(Blob::path).any(|file| file.is_symlink())
        {
            alike.entry((identity, row.group_names())).or_default().push(row.case.clone());
        }
    })?;
    let mut duplicates: Vec<_> = alike.into_values().collect();
    sort::by(&mut duplicates, Ord::cmp);
    let repeated = duplicates.iter().filter(|cases| cases.len() > 1);
    let duplicates =
        repeated.map(|cases| format!("these cases are duplicates: {}", cases.join(", ")));
    let tallies = Tallies::of(&rows, extent_of(&plan));
    let complete = tallies.tallies.iter().filter(|tally| tallies.has_every_result(tally));
    let mut margins: Vec<_> = complete.filter_map(|tally| thin_margin(&plan, tally)).collect();
    // An inferred limit is the least that fits the accepted solutions, so no other would keep the margin.
    let is_error = |(bound, _): &mut (Bound, String)| {
        *bound == Bound::Upper && is_inferred && plan.set.problems[0].timing.is_strict
    };
    let no_limit = margins.extract_if(.., is_error).next().map(|(_, margin)| Row {
        message: format!("none is valid: {margin}"),
        stage: Stage::SelfTest,
        case_number: Some(package.self_tests.len()),
        ..Row::blank(
            ["time limit", builtin::spell(&plan.set.problems[0].name), "package"],
            Verdict::Error,
        )
    });
    warnings.extend(margins.into_iter().map(|(_, margin)| margin).chain(duplicates));
    let findings = inspect(invocation, &plan, &package, &output)?;
    warnings.extend(findings.into_iter().filter(|_| !invocation.engine.is_cancelled()));

    let after = |test: usize| plan.set.cases.count() + test;
    let after_cases = |row: Row| Row { case_number: row.case_number.map(after), ..row };
    rows.extend(failed_tests.into_iter().chain(no_limit).map(after_cases));
    let time_limit = show::duration(plan.set.problems[0].limits.time)
        + if is_inferred { " (inferred)" } else { "" };
    let not_run = package.not_run.iter().map(|part| part.text().to_owned()).collect();
    if let Some(first) = rows.first_mut() {
        first.package =
            Some(PackageFacts { format: package.format, time_limit, warnings, not_run }.into());
    }
    Ok((rows, work.scope))
}

/// The warnings about the selected cases of `package`, and about the programs that make and test them.
fn inspect(
    invocation: &mut Invocation<'_>,
    plan: &Plan,
    package: &Package,
    output: &OutputFolder,
) -> Result<Vec<String>> {
    let problem = &plan.set.problems[0];
    let selected = HashSet::<_>::from_iter(plan.selected().map(|case| case.path));
    let cases = Vec::from_iter(package.cases.iter().filter(|case| selected.contains(&*case.path)));
    let mut warnings = made_tests::check(invocation, problem, &cases)?;
    let listed = Vec::from_iter(cases.iter().map(|case| case.listed_as(&case.path)));
    // A case that cannot be made has said so in its rows.
    let made = cases.into_iter().zip(make::make(invocation, problem, &listed)?);
    let tests = Vec::from_iter(made.filter_map(|(case, made)| Some((case, made.ok()?))));
    warnings.extend(line_ends::check(&tests));
    if plan.covers_all() {
        warnings
            .extend(bounds::unreached(problem, tests.iter().map(|(_, test)| test.input.clone())));
    }
    warnings.extend(testers::check(invocation, problem.clone(), package, &tests, output)?);
    Ok(warnings)
}

/// A package that cannot be verified has one row, so that no report can pass without it.
fn not_verified(name: &str, error: &Error) -> Verified {
    let text = error.to_string();
    let mut lines = text.lines().map(|line| line.trim_start_matches("  ").to_owned());
    let row = Row {
        message: lines.next().unwrap_or_default(),
        details: lines.collect(),
        stage: Stage::Package,
        case_number: Some(0),
        ..Row::blank([name, name, "package"], Verdict::Error)
    };
    (vec![row], Arc::default())
}

/// The scope of the jobs of several packages together.
fn joined(scopes: &[Arc<Scope>]) -> Scope {
    let shards: Vec<_> = scopes.iter().filter_map(|scope| scope.shard.as_ref()).collect();
    let id = hash_text(
        Digest::from_iter(shards.iter().map(|(_, id)| Digest::of(id.as_bytes()))).short(),
    );
    let is_any = |coverage: &Coverage| scopes.iter().any(|scope| scope.coverage == *coverage);
    let coverage = [Coverage::Part, Coverage::Known].into_iter().find(is_any).unwrap_or_default();
    let rows = scopes.iter().map(|scope| scope.rows).sum();
    let shard = shards.first().map(|(shard, _)| (*shard, id));
    Scope { command: Some(Command::Verify), coverage, rows, shard, ..Scope::default() }
}

/// A sentence on a solution that is closer to the time limit than its format allows, with the side that it is on.
fn thin_margin(plan: &Plan, tally: &Tally) -> Option<(Bound, String)> {
    let solution = plan.set.solvers[0].iter().find(|solver| solver.name == tally.solver)?;
    let has_bound =
        |bound| plan.set.cases.iter().all(|case| solution.claim_on(case.path).bound == bound);
    let (slowest, case) = tally.slowest.as_ref()?;
    let problem = &plan.set.problems[0];
    let Timing { above_accepted: above, below_slow: below, .. } = problem.timing;
    let ratio = slowest.div_duration_f64(problem.limits.time) / solution.time_factor();
    let took = format!("{} takes {} on {case}", tally.solver, show::duration(*slowest));
    if has_bound(Bound::Lower) && ratio <= 1.0 && ratio * above > 1.0 {
        return Some((Bound::Lower, format!("{took}, and the limit should be {above} times that")));
    }
    let is_too_close = has_bound(Bound::Upper) && ratio > 1.0 && ratio < below;
    // Rounded to the nearest, it could seem to be enough.
    let shown = (ratio * 100.0).floor() / 100.0;
    let margin = format!("{shown:.2} times the limit, and should be {below} times");
    is_too_close.then(|| (Bound::Upper, format!("{took}, which is {margin}")))
}
