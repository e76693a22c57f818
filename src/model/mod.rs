//! The values that flow through a run. Nothing here reads, writes, starts a program or makes words.

mod case;
mod cause;
mod checker;
mod finish;
mod outcome;
mod program;
mod shard;
mod task;
mod verdict;

pub use case::Case;
pub use cause::{Cause, Excerpt, Fault, Hint, InvalidInput, Leniency, Mismatch, Role};
pub use checker::{CheckerProgram, CheckerSpec, Comparison, Protocol, TokenRules, Tolerance};
pub use finish::{Exceeded, Exit, Finish, InheritedLimit, Limits, Stderr};
pub use outcome::{Outcome, OutputSummary, Ruling, Usage};
pub use program::Program;
pub use shard::Shard;
pub use task::{BuiltinId, Method, ProblemName, Solver, Task, TaskId, Tasks};
pub use verdict::{PassPolicy, Standing, Verdict, Verdicts};
