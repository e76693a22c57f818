//! The third step: run a solver. Limits outrank a crash, and a crash outranks the output.

use super::{Exam, Halt, Judge, Judgement, Step, open_file, stderr};
use crate::build::Runnable;
use crate::fs;
use crate::model::{Cause, Exceeded, Finish, Hint, Limits, Method, Outcome, Ruling, Solver, Usage};
use crate::store::{Output, Sink};

/// What a solver did, before anyone has looked at its output.
struct Attempt {
    output: Output,
    usage: Usage,
    /// `None` if it ended well.
    failure: Option<Cause>,
    hint: Option<Hint>,
    stderr: Vec<u8>,
}

impl Judge<'_> {
    pub fn judge(&mut self, exam: &Exam<'_>, solver: &Solver) -> Result<Judgement, Halt> {
        let attempt = match &solver.method {
            Method::Builtin => builtin_attempt(exam),
            Method::Program(program) => self.run_program(exam, self.programs.get(program)),
        };
        let Attempt { output, usage, failure, hint, stderr } = match attempt {
            Ok(attempt) => attempt,
            Err(stop) => return stop.into_outcome().map(Judgement::from),
        };
        let is_worth_keeping = failure.is_none() || !output.start().is_empty();
        let ruled = match failure {
            Some(cause) => Outcome { hint, ..Outcome::new(cause) },
            None => self.check(exam, solver, &output)?,
        };
        let output = is_worth_keeping.then_some(output);
        let outcome = Outcome {
            hint: ruled.hint.or_else(|| hint_from_input(exam, solver, &ruled.ruling)),
            usage: Some(usage),
            output: output.as_ref().map(Output::summary),
            stderr: stderr::telling_lines(&stderr),
            ruling: ruled.ruling,
        };
        Ok(Judgement { outcome, output })
    }

    fn run_program(&mut self, exam: &Exam<'_>, program: &Runnable) -> Step<Attempt> {
        let limits = exam.case.task.limits;
        let input = open_file(exam.case.input.blob)?;
        let mut sink = Sink::new(self.scratch);
        let finish = self.execute(program, &program.job([], limits), Some(input), &mut sink)?;
        let failure = failure_of(&finish, limits);
        let inherited = finish.inherited_limit.filter(|_| finish.exceeded.is_none());
        Ok(Attempt {
            output: sink.finish(),
            usage: Usage::from(&finish),
            hint: failure
                .as_ref()
                .and_then(|_| program.advice(&finish, &limits).or(inherited.map(Hint::Inherited))),
            failure,
            stderr: finish.stderr.to_bytes(),
        })
    }
}

fn failure_of(finish: &Finish, limits: Limits) -> Option<Cause> {
    match finish.exceeded {
        Some(exceeded) => Some(Cause::OverLimit { exceeded, limits }),
        None => (!finish.is_success()).then(|| Cause::Crashed(finish.exit.clone())),
    }
}

/// The built-in solver has already run, to validate the input. Its limits are judged afterwards.
fn builtin_attempt(exam: &Exam<'_>) -> Step<Attempt> {
    let task = exam.case.task;
    let solved = exam.solved.as_ref().ok_or(Cause::NoRule)?;
    let time = solved.usage.cpu.unwrap_or(solved.usage.wall);
    let output = solved.output.as_bytes();
    let failure = match task.builtin_time_limit {
        Some(limit) if time > limit => Some(Exceeded::CpuTime),
        _ => (output.len() as u64 > task.limits.output).then_some(Exceeded::Output),
    };
    Ok(Attempt {
        output: output[..task.limits.output.min(output.len() as u64) as usize].to_vec().into(),
        usage: solved.usage.clone(),
        failure: failure.map(|exceeded| Cause::OverLimit { exceeded, limits: task.limits }),
        hint: None,
        stderr: Vec::new(),
    })
}

/// `scanf` and its like read nothing past a byte-order mark, which no editor shows.
fn hint_from_input(exam: &Exam<'_>, solver: &Solver, ruling: &Ruling) -> Option<Hint> {
    let Ruling::Failed(_) = ruling else { return None };
    solver.program()?;
    let start = fs::read_start(exam.case.input.content(), 3).ok()?;
    encoding_rs::Encoding::for_bom(&start).map(|_| Hint::ByteOrderMarkInInput)
}
