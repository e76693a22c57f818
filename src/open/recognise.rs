//! Which built-in problem an input belongs to. Many other problems' inputs have the same shape, so it
//! counts only if the input is valid, or one beside it is.

use super::problem_set::ProblemSet;
use crate::builtin::{self, Detail};
use crate::fs::{self, Blob};
use crate::model::{BuiltinId, Case};

/// How many cases on each side of one are its neighbours, if they are in its folder.
const REACH: usize = 8;

/// A case, and those around it.
pub struct Neighbours<'a> {
    case: Case<'a>,
    others: Vec<Case<'a>>,
    relaxed: bool,
}

impl<'a> Neighbours<'a> {
    /// `case_at` gives each of `count` cases.
    pub fn new(
        case_at: &dyn Fn(usize) -> Case<'a>,
        count: usize,
        index: usize,
        relaxed: bool,
    ) -> Self {
        let case = case_at(index);
        let around =
            (index.saturating_sub(REACH)..count.min(index + REACH + 1)).filter(|&at| at != index);
        let others = around.map(case_at).filter(|other| other.path.parent() == case.path.parent());
        Self { case, others: others.collect(), relaxed }
    }

    pub fn among(set: &'a ProblemSet, index: usize) -> Self {
        let relaxed = set.problems[set.cases.get(index).problem].relaxed;
        Self::new(&|at| set.cases.get(at), set.cases.count(), index, relaxed)
    }

    pub fn recognise(&self) -> Option<BuiltinId> {
        let id = by_shape(self.case.input.stored()?)?;
        (self.is_valid(&self.case, id) || self.are_valid_for(id)).then_some(id)
    }

    /// Whether any of the others is a valid input of the problem `id`.
    pub fn are_valid_for(&self, id: BuiltinId) -> bool {
        self.others.iter().any(|other| {
            other.input.stored().and_then(by_shape) == Some(id) && self.is_valid(other, id)
        })
    }

    fn is_valid(&self, case: &Case<'_>, id: BuiltinId) -> bool {
        let input = case
            .input
            .stored()
            .and_then(|file| fs::read_start(file, builtin::max_input_size(self.relaxed)).ok());
        input.is_some_and(|input| {
            builtin::solve(Some(builtin::get(id)), &input, self.relaxed, Detail::Answer).is_ok()
        })
    }
}

/// The start of a file is enough to tell.
fn by_shape(file: Blob<'_>) -> Option<BuiltinId> {
    builtin::recognise(&fs::read_start(file, 1 << 20).ok()?).map(|builtin| builtin.statement.id)
}
