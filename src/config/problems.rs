//! The `[problem.NAME]` tables, with their solvers.

use std::ops::Range;

use super::cases::{self, CaseTable};
use super::groups::Groups;
use super::problem_settings::ProblemSettings;
use super::solver_names::{self, Unnamed};
use super::value::{PROBLEM_KEYS, Value};
use super::values::{self, Parsed};
use crate::builtin;
use crate::error::Result;
use crate::model::{Claim, Demand, Need, ProblemName, Program, Solver, Verdict, Verdicts};
use crate::text::near_miss;

pub struct ProblemConfig {
    pub name: ProblemName,
    /// The name as it is written, and where that is in the file.
    pub key: String,
    pub span: Range<usize>,
    pub settings: ProblemSettings,
    pub solvers: Vec<Solver>,
    pub groups: Groups,
    pub cases: Vec<CaseTable>,
}

impl ProblemConfig {
    /// Whether it has cases, files or a build of its own.
    pub fn is_for_a_course(&self) -> bool {
        !self.cases.is_empty() || self.settings.has_scaffold()
    }
}

pub fn read(file: Value<'_>) -> Result<Vec<ProblemConfig>> {
    let mut problems: Vec<ProblemConfig> = Vec::new();
    for (key, table) in file.named_tables("problem", PROBLEM_KEYS)? {
        let refuse = |rule: &str| Err(file.document.error(key.span(), rule));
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
            key: key.get_ref().to_string(),
            span: key.span(),
            settings: ProblemSettings::read(table)?,
            solvers: solvers(table)?,
            groups: Groups::read(table)?,
            cases: cases::read(table)?,
        });
    }
    Ok(problems)
}

/// A rule or `-p` can name a built-in problem, `auto`, `custom`, or a problem that has a table.
pub fn ensure_known(name: &ProblemName, tables: &[ProblemConfig]) -> Parsed<()> {
    match name {
        ProblemName::Named(typed) if tables.iter().all(|table| table.name != *name) => {
            let declared = tables.iter().map(|table| builtin::spell(&table.name));
            let known = builtin::names().chain(["auto", "custom"]).chain(declared);
            Err(format!("unknown problem `{typed}`; {}", near_miss(typed, known)))
        }
        _ => Ok(()),
    }
}

/// The config's problem, if it has only one, and that has cases or a build of its own. No `-p` is needed for it.
pub fn only_one_with_cases(tables: &[ProblemConfig]) -> Option<ProblemName> {
    let [only] = tables else { return None };
    (only.is_for_a_course() && matches!(only.name, ProblemName::Named(_)))
        .then(|| only.name.clone())
}

fn solvers(problem: Value<'_>) -> Result<Vec<Solver>> {
    let mut solvers = Vec::from_iter(program(problem)?.map(Unnamed::from));
    let has_command = !solvers.is_empty();
    for table in problem.tables("solver", "name command source expect permitted required")? {
        if has_command {
            return Err(table.error("give either a command or solvers, not both"));
        }
        let name = table.read("name", Value::string)?;
        if let Some((name, key)) = name.zip(table.get("name")) {
            if !solver_names::is_valid(name) {
                let rule = "a solver's name must do as a folder name, and may not be `builtin`";
                return Err(key.error(rule));
            }
            if solvers.iter().flat_map(|other| &other.name).any(|n| n.eq_ignore_ascii_case(name)) {
                return Err(key.error("two solvers have this name"));
            }
        }
        let program =
            program(table)?.ok_or_else(|| table.error("`command` or `source` is missing"))?;
        solvers.push(Unnamed { name: name.map(str::to_owned), program, claim: claim(table)? });
    }
    Ok(solver_names::name_all(solvers))
}

fn program(table: Value<'_>) -> Result<Option<Program>> {
    match (table.get("command"), table.get("source")) {
        (command, None) => command.map(Value::program).transpose(),
        (None, Some(path)) => {
            Ok(Some(Program::source(path.path_text()?).in_folder(table.document.folder())))
        }
        (Some(_), Some(path)) => Err(path.error("give either `command` or `source`, not both")),
    }
}

/// `expect` is short for the same verdicts as `permitted` and as `required`.
fn claim(solver: Value<'_>) -> Result<Claim> {
    if let Some(expect) = solver.get("expect") {
        if solver.get("permitted").or(solver.get("required")).is_some() {
            return Err(expect.error("give either `expect`, or `permitted` and `required`"));
        }
        return Ok(Claim::expecting(verdicts(expect)?));
    }
    let required = solver.read("required", verdicts)?.filter(|required| !required.is_empty());
    let permitted = solver.read("permitted", verdicts)?.or(required).unwrap_or_default();
    if required.is_some_and(|required| permitted.with(Verdict::Accepted).and(required).is_empty()) {
        let key = solver.required("required")?;
        return Err(key.error("none of the required verdicts is permitted"));
    }
    let demands = required.map(|verdicts| Demand::of_all(Need::AnyOf(verdicts)));
    Ok(Claim::new(permitted.without(Verdict::Accepted), demands.into_iter().collect()))
}

fn verdicts(codes: Value<'_>) -> Result<Verdicts> {
    let known = Verdict::ALL.into_iter().filter(|verdict| verdict.is_about_the_solver());
    let verdict = |code: Value<'_>| {
        let text = code.string()?;
        known.clone().find(|&verdict| Some(verdict) == Verdict::from_code(text)).ok_or_else(|| {
            let help = near_miss(text, known.clone().map(Verdict::code));
            code.error(format!("a solver cannot expect `{text}`")).with_help(help)
        })
    };
    codes.items().into_iter().map(verdict).collect()
}
