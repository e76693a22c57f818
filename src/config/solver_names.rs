//! Short, distinct names for solvers that were given none.

use std::path::Path;

use super::reports::ReportTarget;
use crate::build::script_of;
use crate::model::{Claim, Method, Program, Solver};

const LONGEST: usize = 40;

/// A solver that may have no name yet.
pub struct Unnamed {
    pub name: Option<String>,
    pub program: Program,
    pub claim: Claim,
}

impl From<Program> for Unnamed {
    fn from(program: Program) -> Self {
        Self { name: None, program, claim: Claim::default() }
    }
}

pub fn name_programs(programs: Vec<Program>) -> Vec<Solver> {
    name_all(programs.into_iter().map(Unnamed::from).collect())
}

/// If there are several solvers, each gets a folder for its outputs.
pub fn name_all(solvers: Vec<Unnamed>) -> Vec<Solver> {
    let are_several = solvers.len() > 1;
    let taken: Vec<_> = solvers.iter().filter_map(|solver| solver.name.as_deref()).collect();
    let nameless = solvers.iter().filter(|solver| solver.name.is_none()).map(|s| &s.program);
    let mut names = choose(&nameless.collect::<Vec<_>>(), &taken).into_iter();
    let named = solvers.into_iter().map(|Unnamed { name, program, claim }| {
        let name = name.or_else(|| names.next()).unwrap_or_default();
        let solver = Solver { claim, ..Solver::new(name, Method::Program(program)) };
        if are_several { solver.with_folder() } else { solver }
    });
    named.collect()
}

/// Whether `name` is safe as a folder name and in a report.
pub fn is_valid(name: &str) -> bool {
    !name.is_empty()
        && name.len() <= 200
        && name == name.trim()
        && !name.starts_with('.')
        && !crate::fs::is_reserved_name(name)
        && !name.contains(|c: char| c.is_control() || c == '/' || c == '\\')
        && !name.eq_ignore_ascii_case(Solver::BUILTIN_NAME)
        && !name.eq_ignore_ascii_case(ReportTarget::DEFAULT_NAME)
}

/// A name for each program: the shortest that tells it from the others and is not `taken`.
fn choose(programs: &[&Program], taken: &[&str]) -> Vec<String> {
    let options: Vec<_> = programs.iter().map(|program| candidates(program)).collect();
    let mut used: Vec<_> = taken.iter().map(|name| name.to_lowercase()).collect();
    let name_of = |choices: &[String; 4]| {
        let is_free = |name: &String| is_valid(name) && !used.contains(&name.to_lowercase());
        let is_distinct = |&level: &usize| {
            let is_same = |other: &&[String; 4]| other[level].eq_ignore_ascii_case(&choices[level]);
            options.iter().filter(is_same).count() == 1
        };
        let distinct = (0..choices.len()).filter(is_distinct).map(|level| choices[level].clone());
        let stem = if choices[0].is_empty() { "solver" } else { &choices[0] };
        let numbered = (1..).map(|number| format!("{stem}-{number}"));
        let name = distinct.chain(numbered).find(is_free).unwrap_or_default();
        used.push(name.to_lowercase());
        name
    };
    options.iter().map(name_of).collect()
}

/// From short to long: `sol`, `sol.py`, `alice-sol`, `python3-alice-sol.py-fast`.
fn candidates(program: &Program) -> [String; 4] {
    let words: Vec<_> = program.words().collect();
    let text =
        |part: Option<&std::ffi::OsStr>| part.unwrap_or_default().to_string_lossy().into_owned();
    let main = Path::new(script_of(program).unwrap_or(words[0]));
    let stem = text(main.file_stem());
    let file_name = text(main.file_name());
    let folder = text(main.parent().and_then(Path::file_name));
    let short = if file_name == "a.out" { file_name.clone() } else { stem };
    [short.clone(), file_name, format!("{folder}-{short}"), words.join("-")].map(|name| slug(&name))
}

fn slug(text: &str) -> String {
    let parts = text.split(|c: char| !(c.is_alphanumeric() || matches!(c, '.' | '_' | '+')));
    let parts: Vec<_> =
        parts.map(|part| part.trim_matches('.')).filter(|part| !part.is_empty()).collect();
    parts.join("-").chars().take(LONGEST).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(commands: &[&str]) -> Vec<String> {
        let programs: Vec<_> =
            commands.iter().map(|line| crate::config::values::program(line).unwrap()).collect();
        choose(&programs.iter().collect::<Vec<_>>(), &["taken"])
    }

    #[test]
    fn names_are_as_short_as_telling_solvers_apart_allows() {
        assert_eq!(names(&["./a.out", "python3.11 -u slow.py", "cat"]), ["a.out", "slow", "cat"]);
        assert_eq!(names(&["./sol", "python3 sol.py"]), ["sol", "sol.py"]);
        assert_eq!(names(&["python3 ann/s.py", "python3 bo/s.py"]), ["ann-s", "bo-s"]);
        assert_eq!(names(&["./sol 1", "./sol 2"]), ["sol-1", "sol-2"]);
        let chosen = names(&["./x", "./x", "./taken", "./builtin"]);
        assert_eq!(chosen, ["x-1", "x-2", "taken-1", "builtin-1"]);
        assert_eq!(names(&["java -cp build Main", "sh -c 'echo 1'"]), ["Main", "sh"]);
    }
}
