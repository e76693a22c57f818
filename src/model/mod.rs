//! The values that flow through a run. Nothing here reads, writes, starts a program or makes words.

mod case;
mod cause;
mod checker;
mod command;
mod finish;
mod generator;
mod group;
mod outcome;
mod problem;
mod program;
mod record;
mod remarks;
mod score;
mod shard;
mod solver;
mod terms;
mod verdict;

pub use case::{Case, CaseExtra, Data};
pub use cause::{Cause, Difference, Excerpt, Fault, Hint, InvalidInput, Leniency, Mismatch, Role};
pub use checker::{
    Checker, ClassroomRule, Comparison, Helper, Loose, Protocol, Spacing, Subject, TokenRules,
    Tolerance, Validator, VplRule,
};
pub use command::Command;
pub use finish::{Clipped, Exceeded, Exit, Finish, InheritedLimit, Limits};
pub use generator::{Delivery, Generator, GeneratorCall};
pub use group::{
    AskGrader, CustomGrade, Fold, Grade, Grader, Group, Grouping, VerdictRule, grade_groups,
};
pub use outcome::{Evidence, FailedTest, Outcome, OutputSummary, Ruling, Usage};
pub use problem::{
    BuiltinId, Channel, Communication, FileNames, Isolation, Kind, LimitOrigin, Problem,
    ProblemName, Timing,
};
pub use program::{BuildOptions, Program, TimeFactor};
pub use record::{CaseContent, MadePaths, Origin, Record};
pub use remarks::Remarks;
pub use score::{Award, Earned, Mark, Misfit, Objective, Score, Worth};
pub use shard::Shard;
pub use solver::{Bound, Claim, Demand, Method, Need, Solver};
pub use terms::{ExitRule, Placed, Script, Terms};
pub use verdict::{PassPolicy, Standing, Verdict, Verdicts};
