//! Verifies packages: runs the jury's solutions, and holds each to what its package claims.

mod findings;
mod self_tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

pub use findings::{Finding, Weight};

use super::prepare::prepare;
use super::run::{report, run_with};
use super::{Gatherer, Host, Observer, Plan, guard, time_limit};
use crate::build::{self, Built, Programs};
use crate::config::Settings;
use crate::error::{Context, Error, Result};
use crate::fs::Digest;
use crate::model::{Cause, Program};
use crate::open::package::{self, Package};
use crate::open::zip;
use crate::report::{Coverage, Headline, Row, Scope, Tallies};
use crate::store::OutputFolder;
use crate::text::{natural, show};

/// What to do with a solution whose language is not installed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unavailable {
    Fails,
    IsLeftOut,
}

pub struct Verified {
    pub format: String,
    pub time_limit: Duration,
    pub is_inferred: bool,
    pub rows: Vec<Row>,
    /// Of the solutions alone.
    pub summary: Tallies,
    /// Of the solutions, and of the tests of the validators.
    pub headline: Headline,
    pub findings: Vec<Finding>,
    scope: Scope,
}

/// Each by its name. One that cannot be verified does not stop the others.
pub type Results = Vec<(String, Result<Verified>)>;

/// The packages that `paths` are, or hold.
pub fn find_packages(paths: &[PathBuf], settings: &Settings) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        path.metadata().or_cannot("read", path)?;
        let folder = zip::as_folder(path, &settings.cache)?;
        let mut roots = packages_in(&folder, 2);
        if roots.is_empty() {
            roots.extend(package::root_of(&folder));
        }
        if roots.is_empty() {
            return Err(Error::new(format!(
                "{} is no problem package, and holds none",
                show::path(path)
            ))
            .with_help(package::PARTS.to_owned()));
        }
        found.extend(roots);
    }
    Ok(found)
}

fn packages_in(folder: &Path, depth: usize) -> Vec<PathBuf> {
    if package::is_meant_as_package(folder) {
        return vec![folder.to_owned()];
    }
    let entries = folder.read_dir().into_iter().flatten().flatten().filter(|_| depth > 0);
    let mut inner: Vec<_> = entries
        .filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
        .map(|entry| entry.path())
        .collect();
    inner.sort_by(|a, b| natural::compare(&a.to_string_lossy(), &b.to_string_lossy()));
    // A zip beside a folder of the same name is that folder's export.
    let is_zipped = |path: &PathBuf| zip::is_zip(path) && !path.with_extension("").is_dir();
    inner
        .iter()
        .flat_map(
            |path| if is_zipped(path) { vec![path.clone()] } else { packages_in(path, depth - 1) },
        )
        .collect()
}

/// With several packages, each has a folder of its own in the output folder.
pub fn verify(
    packages: &[PathBuf],
    unavailable: Unavailable,
    settings: &Settings,
    host: Host<'_>,
    observer: &mut dyn Observer,
) -> Result<Results> {
    let are_several = packages.len() > 1;
    guard::ensure_safe_to_start(settings, &Plan::empty())?;
    let _claim = are_several.then(|| OutputFolder::claim(&settings.outputs.folder)).transpose()?;
    let mut results: Results = Vec::new();
    for path in packages.iter().take_while(|_| !host.stop.load(Ordering::Relaxed)) {
        let mut name = package::name_of(&if zip::is_zip(path) {
            path.with_extension("")
        } else {
            path.clone()
        });
        if results.iter().any(|(other, _)| *other == name) {
            name = format!("{name}-{}", results.len() + 1);
        }
        let mut step = settings.clone();
        step.outputs.has_reports = false;
        if are_several {
            step.outputs.folder.push(&name);
        }
        let root = zip::as_folder(path, &settings.cache);
        results.push((
            name,
            root.and_then(|root| verify_one(&root, unavailable, &step, host, observer)),
        ));
    }
    if results.iter().any(|(_, result)| result.is_ok()) {
        report(settings, &all_rows(&results))?;
    }
    Ok(results)
}

fn all_rows(results: &Results) -> Vec<Row> {
    let verified =
        || results.iter().filter_map(|(name, result)| Some((name, result.as_ref().ok()?)));
    let scopes = || verified().map(|(_, own)| &own.scope);
    let shards: Vec<_> = scopes().filter_map(|scope| scope.shard.as_ref()).collect();
    let scope = Arc::new(Scope {
        coverage: if scopes().all(|scope| scope.coverage == Coverage::All) {
            Coverage::All
        } else {
            Coverage::Part
        },
        rows: scopes().map(|scope| scope.rows).sum(),
        shard: shards.first().map(|(shard, _)| {
            (*shard, Scope::id(shards.iter().map(|(_, id)| Digest::of(id.as_bytes())).collect()))
        }),
    });
    let mut rows = Vec::new();
    for (name, own) in verified() {
        for mut row in own.rows.iter().cloned() {
            if results.len() > 1 {
                row.case = format!("{name}/{}", row.case);
                row.problem.clone_from(name);
            }
            row.scope = Some(scope.clone());
            rows.push(row);
        }
    }
    rows
}

fn verify_one(
    root: &Path,
    unavailable: Unavailable,
    settings: &Settings,
    host: Host<'_>,
    observer: &mut dyn Observer,
) -> Result<Verified> {
    let mut package = Package::read(
        root,
        &settings.problems.wishes_for(&package::name_of(root)),
        settings.build_context(),
    )?;
    leave_out_what_cannot_run(&mut package, unavailable, settings);
    if package.jury.is_empty() {
        return Err(nothing_to_run(package));
    }
    let plan_of = |package: &Package| {
        let cases = package.cases_for(|case| {
            package.jury.iter().map(|own| own.solver_on(case, package)).collect()
        });
        Plan::of(Box::new(cases), &settings.selection)
    };
    let plan = plan_of(&package)?;
    let tested = package.self_tests.iter().map(|test| &test.case.task);
    let tasks: Vec<_> = plan.source.tasks().iter().map(|(_, task)| task).chain(tested).collect();
    let prepared = prepare(settings, &tasks, &[root], host, observer)?;
    let programs = &prepared.programs;
    if unavailable == Unavailable::IsLeftOut {
        leave_out_what_was_not_built(&mut package, programs);
    }
    if package.jury.is_empty() {
        return Err(nothing_to_run(package));
    }

    if package.needs_time_limit() {
        match time_limit::measure(&package, programs, settings, host, observer)? {
            Some(limit) => package.set_time_limit(limit),
            None if host.stop.load(Ordering::Relaxed) => {}
            None => {
                return Err(Error::new(format!(
                    "{} has no time limit, and no accepted solution ran to infer one from",
                    package.name
                ))
                .with_help("pass --time-limit".to_owned()));
            }
        }
    }
    let mut gatherer = Gatherer::new(observer);
    let conclusion = run_with(programs, settings, &plan_of(&package)?, host, &mut gatherer)?;
    let Gatherer { mut rows, identities, .. } = gatherer;
    let tested = self_tests::run(&package, programs, settings, &conclusion.scope, host)?;
    let mut findings = findings::of(&package, &rows, &conclusion.summary, &identities);
    findings.extend(conclusion.warnings.into_iter().chain(tested.doubts).map(Finding::warning));
    findings.extend(
        tested
            .failures
            .iter()
            .map(|row| Finding::failure(format!("{}: {}", row.case, row.message))),
    );
    findings.sort_by_key(|finding| finding.weight);
    let headline =
        if tested.failures.is_empty() { conclusion.summary.headline() } else { Headline::Failed };
    rows.extend(tested.failures);
    Ok(Verified {
        time_limit: package.time_limit(),
        is_inferred: package.needs_time_limit(),
        format: package.format,
        summary: conclusion.summary,
        headline,
        scope: Scope::clone(&conclusion.scope),
        rows,
        findings,
    })
}

fn nothing_to_run(package: Package) -> Error {
    let lines = package.not_run.iter().map(|line| show::line(line.as_bytes())).collect();
    Error::new(format!("{} has no solution that can be run", show::path(&package.root)))
        .with_lines(lines)
}

/// A compiler can be there and still not work, as a version manager's stand-in often does not.
fn leave_out_what_was_not_built(package: &mut Package, programs: &Programs) {
    package.jury.retain(|own| {
        match own.solver.program().and_then(|program| programs.get(program)) {
            Some(Built::Failed { cause: Cause::CannotBuild(reason), .. }) => {
                package.not_run.push(format!(
                    "{}: {}",
                    own.solver.name,
                    show::shortened(reason, 120)
                ));
                false
            }
            _ => true,
        }
    });
}

fn leave_out_what_cannot_run(package: &mut Package, unavailable: Unavailable, settings: &Settings) {
    let mut obstacles = std::collections::HashMap::new();
    let mut not_run = Vec::new();
    let mut can_run = |program: &Program, name: &str| {
        *obstacles.entry(program.clone()).or_insert_with(|| {
            let obstacle = build::obstacle(program, settings.build_context());
            not_run.extend(obstacle.iter().map(|reason| format!("{name}: {reason}")));
            obstacle.is_none()
        })
    };
    let tested = package.self_tests.iter_mut().map(|test| &mut test.case);
    for case in package.cases.iter_mut().chain(tested) {
        case.task
            .validators
            .retain(|validator| can_run(&validator.program, &validator.program.name));
    }
    if unavailable == Unavailable::IsLeftOut {
        package.jury.retain(|own| {
            own.solver.program().is_some_and(|program| can_run(program, &own.solver.name))
        });
    }
    package.not_run.extend(not_run);
}
