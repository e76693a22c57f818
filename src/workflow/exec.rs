//! Builds one solution so that the user can run it by hand.

use std::ffi::OsString;
use std::path::Path;

use super::invocation::{Frontend, Invocation};
use crate::config::Selection;
use crate::engine::Plan;
use crate::error::{Error, Result};
use crate::exec::Launch;
use crate::model::{Limits, Problem, ProblemName, Program};
use crate::open::{Cases, Input, ListedCase, Opener, ProblemSet};

/// Nothing is held to these. They only size the stack, and the heap of a runtime that must be told.
const ROOMY: Limits = Limits { memory: 4 << 30, ..Limits::DEFAULT };

/// How to start the solution in the working directory. `None` if the build was interrupted.
pub fn build(
    opener: &Opener<'_>,
    arguments: Vec<OsString>,
    frontend: Frontend<'_>,
) -> Result<Option<Launch>> {
    let (opened, _) = opener.open_problem()?;
    // Nothing is judged, so no checker or other helper is built.
    let problem =
        Problem { under: opened.problems[0].under.clone(), ..Problem::new(ProblemName::Custom) };
    let typed = ListedCase::new(Path::new("typed"), Input::Bytes(Vec::new()), Default::default());
    let (problems, cases) = (vec![problem], Cases::List(vec![typed]));
    let plan = Plan::selecting(ProblemSet { problems, cases, ..opened }, Selection::default());

    let mut invocation = Invocation::without_reports(opener, frontend)?;
    invocation.build(&plan)?;
    let builds = &invocation.engine.builds;
    let ready = |program: &Program| {
        builds.error_of(program).map_or(Ok(builds.programs.runnable(program)), Err)
    };
    let solution = plan.set.solvers[0].first().and_then(|solver| solver.program());
    let Some(solution) = ready(solution.ok_or_else(|| Error::new("exec needs a solution"))?)?
    else {
        return Ok(None);
    };
    let launch = Launch { folder: None, ..solution.launch(arguments, ROOMY, None) };
    Ok(match &plan.set.problems[0].under {
        Some(tool) => ready(tool)?.map(|tool| tool.starting(launch, None)),
        None => Some(launch),
    })
}
