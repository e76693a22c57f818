//! Infers the time limit of a package that states none, from the jury's solutions that must fit in it.

use std::time::Duration;

use super::invocation::Invocation;
use crate::config::{self, Reuse, Selection};
use crate::engine::{Job, Keep, Plan, StopRule};
use crate::error::Result;
use crate::model::{Bound, LimitOrigin, Timing, Verdict};
use crate::open::{ProblemSet, jury_set};
use crate::store::{self, OutputFolder};
use crate::text::show;

/// Runs the jury of the one problem in `jury`. The runs are kept in `output`, so that they are not
/// repeated. `None` if there is nothing to go by.
pub fn measure(
    invocation: &mut Invocation<'_>,
    mut jury: ProblemSet,
    output: &OutputFolder,
    workers: usize,
) -> Result<Option<Duration>> {
    let ProblemSet { problems, solvers, cases, is_partial, .. } = &mut jury;
    solvers[0]
        .retain(|solver| cases.iter().any(|case| solver.claim_on(case.path).bound == Bound::Lower));
    problems[0].limits.time = Timing::GENEROUS;
    *is_partial = true;
    let plan = Plan::selecting(jury, Selection::default());
    let reuse = if invocation.config.flags.no_cache { Reuse::Nothing } else { Reuse::Verdicts };
    let stop = StopRule::WhenSettled;
    let only_bound = Some(Bound::Lower);
    let job = Job { plan: &plan, keep: Keep::In(output), reuse, stop, only_bound, workers };
    let mut slowest = None;
    invocation.run_step(job, &mut |row| {
        if row.verdict != Verdict::TimeLimit {
            let solver = plan.set.solvers[0].iter().find(|solver| solver.name == row.solver);
            slowest = slowest
                .max(row.cpu.zip(solver).map(|(cpu, solver)| cpu.div_f64(solver.time_factor())));
        }
    })?;
    Ok(slowest.map(|slowest| plan.set.problems[0].timing.limit_for(slowest)))
}

/// Gives each package of `set` that states no time limit the one that its own jury implies.
pub fn infer_all(
    invocation: &mut Invocation<'_>,
    set: &mut ProblemSet,
    output: &OutputFolder,
) -> Result<()> {
    for (position, package) in &set.packages {
        let problem = &mut set.problems[*position];
        if problem.timing.origin != LimitOrigin::Inferred {
            continue;
        }
        let mut folder =
            OutputFolder::claim(&store::folder_for_step(output.path(), &package.name))?;
        folder.claim_logs()?;
        match measure(invocation, jury_set(package, invocation.config), &folder, config::cores())? {
            Some(limit) => problem.limits.time = limit,
            None if invocation.engine.is_cancelled() => {}
            None => {
                let (name, default) = (&package.name, show::duration(problem.limits.time));
                let lack = "no time limit, and no accepted solution to infer one from";
                invocation.reporter.warn(&[format!("{name} has {lack}, so it is {default}")])?;
            }
        }
    }
    Ok(())
}
