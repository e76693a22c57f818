//! Infers the time limit of a package that states none, from the jury's solutions that must fit in it.

use std::sync::atomic::Ordering;
use std::time::Duration;

use super::prepare::prepare;
use super::run::run_with;
use super::{Gatherer, Host, Observer, Plan, guard};
use crate::build::{self, Programs};
use crate::config::{Reuse, Selection, Settings};
use crate::error::Result;
use crate::model::{Solver, Verdict};
use crate::open::Source;
use crate::open::package::{Bound, Package, PackageCase};
use crate::store::{self, OutputFolder};
use crate::text::show;

fn measuring_plan(package: &Package, settings: &Settings) -> Result<Option<Plan>> {
    let can_run = |solver: &Solver| {
        solver.program().is_some_and(|own| build::obstacle(own, settings.build_context()).is_none())
    };
    let runnable: Vec<_> =
        package.jury.iter().filter(|solution| can_run(&solution.solver)).collect();
    let measured = |case: &PackageCase| {
        let bounding = runnable.iter().filter(|solution| solution.bound_on(case) == Bound::Lower);
        bounding.map(|solution| solution.solver_on(case, package)).collect()
    };
    let cases = package.cases_for(measured).partial();
    (cases.count() > 0).then(|| Plan::of(Box::new(cases), &Selection::default())).transpose()
}

/// The runs are kept in the output folder of `settings`, where a verification finds them again.
/// `None` if there is nothing to go by.
pub fn measure(
    package: &Package,
    programs: &Programs,
    settings: &Settings,
    host: Host<'_>,
    observer: &mut dyn Observer,
) -> Result<Option<Duration>> {
    let Some(plan) = measuring_plan(package, settings)? else { return Ok(None) };
    let mut step = settings.clone();
    let is_afresh = settings.selection.is_afresh;
    let reuse = if is_afresh { Reuse::Nothing } else { Reuse::Verdicts };
    step.selection = Selection { reuse, is_afresh, spares_settled: true, ..Selection::default() };
    step.outputs.has_reports = false;
    let mut gatherer = Gatherer::new(observer);
    run_with(programs, &step, &plan, host, &mut gatherer)?;
    let ended = gatherer.rows.iter().filter(|row| row.verdict != Verdict::TimeLimit);
    Ok(ended.filter_map(|row| row.cpu).max().map(|slowest| package.timing.limit_for(slowest)))
}

/// The same, for a run of other solutions than the jury's.
pub fn infer(
    package: &Package,
    settings: &Settings,
    host: Host<'_>,
    observer: &mut dyn Observer,
) -> Result<Option<Duration>> {
    let mut limit = None;
    if let Some(plan) = measuring_plan(package, settings)? {
        guard::ensure_safe_to_start(settings, &plan)?;
        let _claim = OutputFolder::claim(&settings.outputs.folder)?;
        let mut step = settings.clone();
        step.outputs.folder = store::folder_for_step(&settings.outputs.folder, &package.name);
        step.jobs = crate::config::cores();
        let tasks: Vec<_> = plan.tasks().into_iter().map(|(_, task)| task).collect();
        let prepared =
            prepare(&step, &tasks, &plan.source.roots(), host, &mut Gatherer::new(observer))?;
        limit = measure(package, &prepared.programs, &step, host, observer)?;
    }
    if limit.is_none() && !host.stop.load(Ordering::Relaxed) {
        let default = show::duration(package.time_limit());
        observer.warn(&format!(
            "{} has no time limit, and no accepted solution to infer one from, so it is {default}",
            package.name
        ));
    }
    Ok(limit)
}
