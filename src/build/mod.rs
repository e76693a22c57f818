//! A program as the user named it becomes something that can be started.

mod command;
mod fingerprint;
mod language;
mod runnable;

use std::collections::HashMap;

pub use command::script_of;
pub use language::is_crash_report;
pub use runnable::Runnable;

use crate::error::Result;
use crate::model::{CheckerSpec, Program, Task};

/// The programs of a run, ready to start.
#[derive(Default)]
pub struct Programs(HashMap<Program, Runnable>);

impl Programs {
    /// Catches, before any case runs, most reasons why a program would not start.
    pub fn prepare<'a>(tasks: impl IntoIterator<Item = &'a Task>) -> Result<Self> {
        let tasks: Vec<_> = tasks.into_iter().collect();
        let mut ready = HashMap::new();
        for program in tasks.iter().flat_map(|task| task.programs()) {
            if !ready.contains_key(program) {
                let runnable = command::locate(program, &later_arguments(&tasks, program))?;
                ready.insert(program.clone(), runnable);
            }
        }
        Ok(Self(ready))
    }

    /// `program` must be one that was prepared.
    pub fn get(&self, program: &Program) -> &Runnable {
        &self.0[program]
    }

    pub fn iter(&self) -> impl Iterator<Item = &Runnable> {
        self.0.values()
    }
}

/// The arguments that a checker is given apart from its command. They may name files too.
fn later_arguments(tasks: &[&Task], program: &Program) -> Vec<String> {
    let arguments = tasks.iter().filter_map(|task| match &task.checker {
        CheckerSpec::Program(checker) if checker.program == *program => Some(&checker.arguments),
        _ => None,
    });
    arguments.flatten().cloned().collect()
}
