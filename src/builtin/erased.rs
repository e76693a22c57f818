//! A built-in problem with its types erased, so that all of them fit in one list.

use std::time::Duration;

use super::explanation::Explanation;
use super::problem::{Family, Parsed, Problem};
use crate::dice::Dice;
use crate::model::BuiltinId;
use crate::text::Scanner;

/// What the judge says about a problem.
#[derive(Debug)]
pub struct Statement {
    pub id: BuiltinId,
    pub name: &'static str,
    /// Its number on Baekjoon Online Judge.
    pub number: &'static str,
    pub about: &'static str,
    pub time_limit: Duration,
    pub memory_limit_mib: u64,
    /// The problem that takes all of this one's inputs and more.
    pub subset_of: Option<BuiltinId>,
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
    Ok(format!("{solution}\n{}", explanation.text))
}
