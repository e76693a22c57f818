//! A built-in problem with its types erased, so that all of them fit in one list.

use std::path::Path;
use std::time::Duration;

use super::dice::Dice;
use super::explanation::Explanation;
use super::problem::{Family, Parsed, Problem};
use crate::error::Error;
use crate::text::{Mistake, Pointer, Scanner, show};

/// What the judge says about a problem.
#[derive(Debug)]
pub struct Statement {
    pub name: &'static str,
    /// Its number on Baekjoon Online Judge.
    pub number: &'static str,
    pub about: &'static str,
    pub time_limit: Duration,
    pub memory_limit_mib: u64,
    /// The problem that takes all of this one's inputs and more.
    pub subset_of: Option<&'static str>,
}

/// How much a solver prints.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Answer,
    /// The answer, then a screen or two on why.
    Abridged,
    Complete,
}

pub struct Builtin {
    pub statement: Statement,
    resembles: fn(&[u8]) -> bool,
    solve: fn(&mut Scanner<'_>, Detail) -> Parsed<String>,
    pub(super) tiny_case: fn(&mut Dice) -> String,
    pub(super) families: &'static [Family],
    pub(super) full_size: usize,
    #[cfg(test)]
    pub(super) reference: fn(&str) -> String,
    #[cfg(test)]
    pub(super) wrong_solvers: &'static [super::problem::WrongSolver],
}

impl Builtin {
    pub(super) const fn of<P: Problem>(statement: Statement) -> Self {
        Self {
            statement,
            resembles: P::resembles,
            solve: parse_and_solve::<P>,
            tiny_case: P::tiny_case,
            families: P::FAMILIES,
            full_size: P::FULL_SIZE,
            #[cfg(test)]
            reference: |text| P::reference(&super::problem::parse_valid::<P>(text)),
            #[cfg(test)]
            wrong_solvers: P::WRONG_SOLVERS,
        }
    }

    pub fn name(&self) -> &'static str {
        self.statement.name
    }

    pub(super) fn resembles(&self, record: &[u8]) -> bool {
        (self.resembles)(record)
    }

    /// The output for a decoded input, with its final newline.
    pub(super) fn solve(&self, text: &[u8], relaxed: bool, detail: Detail) -> Parsed<String> {
        (self.solve)(&mut Scanner::new(text, relaxed), detail)
    }
}

fn parse_and_solve<P: Problem>(scanner: &mut Scanner<'_>, detail: Detail) -> Parsed<String> {
    let input = P::parse(scanner)?;
    let solution = P::solve(&input);
    if detail == Detail::Answer {
        return Ok(format!("{solution}\n"));
    }
    let mut explanation = Explanation::new(detail == Detail::Complete);
    P::explain(&input, &solution, &mut explanation);
    Ok(format!("{solution}\n{explanation}"))
}

/// Why an input is not one of a built-in problem.
#[derive(Clone)]
pub struct Invalid {
    /// Whose rule it breaks, unless nothing tells which problem it was meant for.
    pub problem: Option<&'static Builtin>,
    pub pointer: Option<Box<Pointer>>,
    pub rule: String,
    pub help: Option<String>,
}

impl Invalid {
    pub(super) fn new(problem: Option<&'static Builtin>, text: &[u8], mistake: Mistake) -> Self {
        let pointer = Some(Box::new(Pointer::new(text, mistake.span)));
        Self { problem, pointer, rule: mistake.rule, help: mistake.help }
    }

    /// All of it with the excerpt, for an input that is the content of `file`.
    pub fn error_in(&self, file: &Path) -> Error {
        let error = match &self.pointer {
            Some(pointer) => Error::at(file, Pointer::clone(pointer), &self.rule),
            None => Error::new(format!("{}: {}", show::path(file), self.rule)),
        };
        error.with_help(self.help.clone())
    }

    /// All of it on one line.
    pub fn message(&self) -> String {
        let place =
            self.pointer.as_ref().map(|p| format!("line {}, column {}: ", p.line, p.column));
        let help = self.help.as_ref().map(|help| format!("; {help}"));
        format!("{}{}{}", place.unwrap_or_default(), self.rule, help.unwrap_or_default())
    }
}
