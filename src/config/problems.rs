//! The `[problem.NAME]` tables, with their solvers.

use std::ops::Range;

use toml::Spanned;

use super::document::Document;
use super::file::{ConfigFile, ProblemTable, SolverTable, Strings};
use super::groups::Groups;
use super::problem_settings::ProblemSettings;
use super::solver_names::{self, Unnamed};
use super::values;
use crate::builtin;
use crate::error::Result;
use crate::model::{Claim, Demand, Need, ProblemName, Program, Solver, Verdict};
use crate::text::near_miss;

pub struct ProblemConfig {
    pub name: ProblemName,
    /// The name as it is written, and where that is in the file.
    pub key: String,
    pub span: Range<usize>,
    pub settings: ProblemSettings,
    pub solvers: Vec<Solver>,
    pub groups: Groups,
}

pub fn read(document: &Document, file: &ConfigFile) -> Result<Vec<ProblemConfig>> {
    let mut problems: Vec<ProblemConfig> = Vec::new();
    for (key, table) in &file.problem {
        let refuse = |rule: &str| Err(document.error(key.span(), rule));
        let name = values::problem_name(key.get_ref());
        if name == ProblemName::Auto {
            return refuse("`auto` is no problem of its own: adjust a built-in, or `custom`");
        }
        if key.get_ref().trim().is_empty() || key.get_ref().contains(char::is_control) {
            return refuse("a problem's name must be printable text");
        }
        if problems.iter().any(|other| other.name == name) {
            return refuse(&format!("a second table for {}", builtin::spell(&name)));
        }
        problems.push(ProblemConfig {
            name,
            key: key.get_ref().clone(),
            span: key.span(),
            settings: document.problem_settings(table)?,
            solvers: solvers(document, table)?,
            groups: Groups::read(document, &table.group)?,
        });
    }
    Ok(problems)
}

/// A rule or `-p` can name a built-in problem, `auto`, `custom`, or a problem that has a table.
pub fn ensure_known(
    name: &ProblemName,
    tables: &[ProblemConfig],
) -> std::result::Result<(), String> {
    match name {
        ProblemName::Named(typed) if tables.iter().all(|table| table.name != *name) => {
            let declared = tables.iter().map(|table| builtin::spell(&table.name));
            let known = builtin::names().chain(["auto", "custom"]).chain(declared);
            Err(format!("unknown problem `{typed}`; {}", near_miss(typed, known)))
        }
        _ => Ok(()),
    }
}

fn solvers(document: &Document, table: &ProblemTable) -> Result<Vec<Solver>> {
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
