//! Runs a case's shell lines in place of the solution, among copies of the solution's files.

use std::ffi::OsString;
use std::io::sink;
use std::path::Path;

use super::attempt::{Attempt, Turn};
use super::{Judge, Step};
use crate::build::{self, COMPILER_LIMITS, Project, Runnable};
use crate::exec::Launch;
use crate::fs::{self, Blob};
use crate::model::{Cause, Script};

impl Judge<'_> {
    /// `solution` starts the solution, in the folder that is ready for the case.
    pub(super) fn run_script(
        &mut self,
        turn: &Turn<'_>,
        solution: &Launch,
        script: &Script,
    ) -> Step<Attempt> {
        let folder = Path::new(solution.folder.as_deref().unwrap_or_default());
        let shell = build::find_shell(script.is_posix).ok_or_else(|| {
            Cause::Excused("the case is a shell line, and no shell is installed".to_owned())
        })?;
        let command = quoted(solution);
        let mut line = script.line.clone();
        if !turn.program.is_project() && !script.builds {
            for name in &script.solution_names {
                self.in_scratch(add_launcher(&folder.join(name), solution))?;
            }
        } else if let Some(tool) = self.tool(turn)? {
            let tool = quoted(&tool.launch(Vec::new(), turn.limits, Some(folder)));
            line = with_tool(&line, &tool, &script.solution_names);
        }
        let launch = |line: &str, limits| {
            let line =
                format!("{}\n{}", Project::PRELUDE, line.replace(Script::SOLUTION, &command));
            let arguments = vec!["-c".into(), line.into(), fs::stem_of(&shell).as_ref().into()];
            Launch { program: shell.clone().into(), arguments, limits, ..solution.clone() }
        };
        let preparing = |line| Launch { largest_file: None, ..launch(line, COMPILER_LIMITS) };
        for line in &script.before {
            self.execute(turn.program, &preparing(line), None, &mut sink())?;
        }
        if let Some(line) = &script.setup {
            let mut log = Vec::new();
            let finish = self.execute(turn.program, &preparing(line), None, &mut log)?;
            if !finish.is_success() {
                log.extend(finish.stderr.to_bytes());
                let excuse = excuse(turn.program, &log, turn.is_confined());
                let errors = || build::first_errors(&String::from_utf8_lossy(&log), &finish);
                let named =
                    |excuse| Cause::Excused(format!("`{line}` cannot be run here: {excuse}"));
                return Err(excuse.map_or_else(|| Cause::SetupFailed(errors()), named).into());
            }
        }
        let attempt = self.run_alone(turn, &launch(&line, turn.limits))?;
        if let Some(line) = &script.after {
            self.execute(turn.program, &launch(line, turn.limits), None, &mut sink())?;
        }
        Ok(attempt)
    }
}

/// Why a shell line that has failed, and printed `log`, may say nothing about the solution.
pub(super) fn excuse(program: &Runnable, log: &[u8], is_confined: bool) -> Option<String> {
    build::missing_command(&String::from_utf8_lossy(log))
        .or_else(|| program.excuse(log, is_confined))
}

fn quoted(launch: &Launch) -> String {
    let words = [&launch.program].into_iter().chain(&launch.arguments);
    shell_words::join(words.map(|word: &OsString| word.to_string_lossy()))
}

/// Makes `path` start the solution. A binary is copied there, since a program may print its own name.
fn add_launcher(path: &Path, solution: &Launch) -> std::io::Result<()> {
    let _ = fs::remove_any(path);
    let program = Blob::File(solution.program.as_ref());
    let is_script = fs::read_start(program, 2).is_ok_and(|start| start == b"#!");
    match solution.arguments.is_empty() && !is_script {
        true => fs::copy(program, path)?,
        false => std::fs::write(path, format!("#!/bin/sh\nexec {} \"$@\"\n", quoted(solution)))?,
    }
    fs::allow_starting(path)
}

/// `line`, with `tool` before each call of one of the programs `names`.
fn with_tool(line: &str, tool: &str, names: &[String]) -> String {
    let mut previous = "";
    let words = line.split(' ').map(|word| {
        let is_call =
            word.strip_prefix("./").is_some_and(|name| names.iter().any(|own| own == name));
        let is_output = std::mem::replace(&mut previous, word) == "-o";
        if is_call && !is_output { format!("{tool} {word}") } else { word.to_owned() }
    });
    Vec::from_iter(words).join(" ")
}
