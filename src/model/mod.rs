//! The values that flow through a run. Nothing here reads, writes, starts a program or makes words.

mod case;
mod cause;
mod checker;
mod finish;
mod group;
mod outcome;
mod program;
mod score;
mod shard;
mod solver;
mod task;
mod verdict;

pub use case::Case;
pub use cause::{Cause, Excerpt, Fault, Hint, InvalidInput, Leniency, Mismatch, Role};
pub use checker::{
    CheckerSpec, Comparison, Helper, Protocol, Spacing, TokenRules, Tolerance, Validator,
};
pub use finish::{Clipped, Exceeded, Exit, Finish, InheritedLimit, Limits};
pub use group::{Fold, Grade, Grader, Group, Grouping, VerdictRule, grade_groups};
pub use outcome::{Outcome, OutputSummary, Ruling, Usage};
pub use program::{BuildOptions, Program};
pub use score::{Award, Earned, Mark, Misfit, Objective, Score, Worth};
pub use shard::Shard;
pub use solver::{Claim, Demand, Method, Need, Solver};
pub use task::{BuiltinId, Generator, ProblemName, Setup, Task, TaskId, Tasks};
pub use verdict::{PassPolicy, Standing, Verdict, Verdicts};
