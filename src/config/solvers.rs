//! The solvers that a problem's table names.

use toml::Spanned;

use super::document::Document;
use super::file::{ProblemTable, SolverTable, Strings};
use super::solver_names::{self, Unnamed};
use crate::error::Result;
use crate::model::{Claim, Demand, Need, Program, Solver, Verdict};

pub fn read(document: &Document, table: &ProblemTable) -> Result<Vec<Solver>> {
    let mut solvers: Vec<Unnamed> = Vec::new();
    if let Some(program) = program(document, &table.command, &table.source)? {
        if !table.solver.is_empty() {
            let span = program.span();
            return Err(document.error(span, "give either a command or solvers, not both"));
        }
        solvers.push(program.into_inner().into());
    }
    for spanned in &table.solver {
        let solver = spanned.get_ref();
        if let Some(name) = &solver.name {
            let refuse = |rule| Err(document.error(name.span(), rule));
            if !solver_names::is_valid(name.get_ref()) {
                return refuse(
                    "a solver's name must do as a folder name, and may not be `builtin`",
                );
            }
            let mut others = solvers.iter().filter_map(|other| other.name.as_ref());
            if others.any(|other| other.eq_ignore_ascii_case(name.get_ref())) {
                return refuse("two solvers have this name");
            }
        }
        let Some(program) = program(document, &solver.command, &solver.source)? else {
            return Err(document.error(spanned.span(), "missing field `command`, or `source`"));
        };
        solvers.push(Unnamed {
            name: solver.name.as_ref().map(|name| name.get_ref().clone()),
            program: program.into_inner(),
            claim: claim(document, solver)?,
        });
    }
    Ok(solver_names::name_all(solvers))
}

fn program(
    document: &Document,
    command: &Option<Spanned<Strings>>,
    source: &Option<Spanned<String>>,
) -> Result<Option<Spanned<Program>>> {
    Ok(match (command, source) {
        (None, None) => None,
        (Some(command), None) => Some(Spanned::new(command.span(), document.program(command)?)),
        (None, Some(source)) => {
            let program = Program::source(document.path_text(source)?).in_folder(document.folder());
            Some(Spanned::new(source.span(), program))
        }
        (Some(_), Some(source)) => {
            return Err(
                document.error(source.span(), "give either `command` or `source`, not both")
            );
        }
    })
}

/// `expect` is short for the same verdicts as `permitted` and as `required`.
fn claim(document: &Document, solver: &SolverTable) -> Result<Claim> {
    let read = |codes: &Option<_>| codes.as_ref().map(|codes| document.verdicts(codes)).transpose();
    if let Some(expect) = &solver.expect {
        if solver.permitted.is_some() || solver.required.is_some() {
            let rule = "give either `expect`, or `permitted` and `required`";
            return Err(document.error(expect.span(), rule));
        }
        return Ok(Claim::expecting(document.verdicts(expect)?));
    }
    let required = read(&solver.required)?.filter(|required| !required.is_empty());
    let permitted = read(&solver.permitted)?.or(required).unwrap_or_default();
    if let (Some(verdicts), Some(codes)) = (required, &solver.required)
        && permitted.with(Verdict::Accepted).and(verdicts).is_empty()
    {
        return Err(document.error(codes.span(), "none of the required verdicts is permitted"));
    }
    let demands = required.map(|verdicts| Demand::of_all(Need::AnyOf(verdicts)));
    Ok(Claim::new(permitted.without(Verdict::Accepted), demands.into_iter().collect()))
}
