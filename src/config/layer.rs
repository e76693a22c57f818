//! How a problem is judged, as far as one source says: the flags, or a table of the config.

use std::time::Duration;

use super::checker;
use super::values::{self, CheckerKind};
use crate::model::{Limits, ProblemName, Program, Task};

/// Under another name, so that clap takes it as one value.
type Words = Vec<String>;

// Each field is a flag, and has a key in `file::ProblemTable`. Its comment is the flag's help.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Judging")]
pub struct TaskLayer {
    /// CPU time for each case, such as 2s [default: the statement's, or 10s]
    #[arg(long, value_name = "TIME", value_parser = values::time_limit)]
    pub time_limit: Option<Duration>,

    /// Resident memory, such as 256MiB [default: the statement's, or 1GiB]
    #[arg(long, value_name = "SIZE", value_parser = values::size)]
    pub memory_limit: Option<u64>,

    /// Size of the output [default: 64MiB]
    #[arg(long, value_name = "SIZE", value_parser = values::size)]
    pub output_limit: Option<u64>,

    /// How outputs are compared [default: tokens]
    #[arg(long, value_name = "NAME")]
    pub checker: Option<CheckerKind>,

    /// Let numbers differ by this much, absolutely or relatively
    #[arg(long, value_name = "EPSILON", value_parser = values::tolerance)]
    pub float_tolerance: Option<f64>,

    /// A checker program, of the kind that --checker names
    #[arg(long = "checker-cmd", value_name = "PROGRAM", value_parser = values::program)]
    pub checker_command: Option<Program>,

    /// Arguments for the kattis checker or a checker program
    #[arg(long, value_name = "WORDS", value_parser = values::words, allow_hyphen_values = true)]
    pub checker_args: Option<Words>,

    /// CPU time for a checker program [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = values::time_limit)]
    pub checker_time_limit: Option<Duration>,
}

/// The layers that speak of one problem, the strongest first.
#[derive(Clone, Copy)]
pub struct Layers<'a>(pub &'a [&'a TaskLayer]);

impl<'a> Layers<'a> {
    /// What the strongest layer that has this setting says.
    pub fn get<T: Clone + 'a>(self, field: impl Fn(&'a TaskLayer) -> &'a Option<T>) -> Option<T> {
        self.0.iter().find_map(|layer| field(layer).clone())
    }

    /// The task, as yet without its solvers. The error says what does not fit together.
    pub fn task(self, problem: ProblemName) -> Result<Task, String> {
        let statement = match problem {
            ProblemName::Builtin(id) => Some(&crate::builtin::get(id).statement),
            _ => None,
        };
        let default = Task::new(problem);
        let time_limit = self.get(|layer| &layer.time_limit);
        let memory_limit = self.get(|layer| &layer.memory_limit);
        let limits = Limits {
            time: time_limit.or(statement.map(|s| s.time_limit)).unwrap_or(default.limits.time),
            memory: (memory_limit.or(statement.map(|s| s.memory_limit_mib << 20)))
                .unwrap_or(default.limits.memory),
            output: self.get(|layer| &layer.output_limit).unwrap_or(default.limits.output),
        };
        Ok(Task {
            limits,
            builtin_time_limit: time_limit,
            checker: checker::choose(self)?,
            ..default
        })
    }
}
