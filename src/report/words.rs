//! Puts causes and hints into words: one line for a report, and more for a terminal.

use std::path::Path;

use super::Judged;
use crate::builtin;
use crate::error::Error;
use crate::model::{
    Cause, Comparison, Exceeded, Excerpt, Exit, Fault, Hint, InheritedLimit, InvalidInput,
    Leniency, Limits, Outcome, PassPolicy, Role, Ruling, Usage,
};
use crate::text::{Pointer, show};

/// One line on why a case failed. Empty if it did not.
pub fn message(outcome: &Outcome, policy: PassPolicy) -> String {
    let mut message = match &outcome.ruling {
        Ruling::Failed(failure) => cause(failure, outcome.usage.as_ref()),
        Ruling::Unchecked if policy.require_expected => "it has no expected file".to_owned(),
        Ruling::Accepted | Ruling::Unchecked | Ruling::NotReached => return String::new(),
    };
    if matches!(outcome.cause(), Some(Cause::Crashed(_))) && !outcome.stderr.is_empty() {
        let lines: Vec<_> = outcome.stderr.iter().map(|line| line.trim()).collect();
        message += &format!("; stderr: {}", lines.join(" | "));
    }
    message.extend(outcome.hint.iter().map(|advice| format!("; {}", hint(advice))));
    message
}

/// What the message says, with more room. Empty if there is no more to say.
pub fn details(judged: &Judged<'_>) -> Vec<String> {
    let Judged { case, task, solver, outcome } = judged;
    let input = case.input.path().unwrap_or_else(|| case.path.to_owned());
    let mut lines = match outcome.cause() {
        None => return Vec::new(),
        Some(Cause::InvalidInput(invalid)) => {
            invalid_input_in(invalid, &input).to_string().lines().map(str::to_owned).collect()
        }
        Some(Cause::Mismatch(mismatch)) => vec![
            format!("line {} differs", mismatch.line),
            format!("  expected  {}", excerpt(mismatch.expected.as_ref())),
            format!("  actual    {}", excerpt(mismatch.actual.as_ref())),
        ],
        Some(Cause::Crashed(exit)) => {
            let stderr = outcome.stderr.iter().map(|line| format!("  | {line}"));
            [exit_phrase(exit)].into_iter().chain(stderr).collect()
        }
        Some(other) => vec![cause(other, outcome.usage.as_ref())],
    };
    lines.extend(outcome.hint.iter().map(|advice| format!("  help: {}", hint(advice))));
    if let (Some(id), Some(_), Some(Cause::Mismatch(_) | Cause::Rejected { .. })) =
        (task.builtin(), solver.program(), outcome.cause())
    {
        let input = show::path(&input);
        let words = ["caserun", "solve", builtin::get(id).name(), &input, "--explain"];
        let command =
            shell_words::join(words.into_iter().chain(task.relaxed.then_some("--relaxed")));
        lines.push(format!("  why: {command}"));
    }
    lines
}

fn cause(cause: &Cause, usage: Option<&Usage>) -> String {
    let saying = |words: String, message: &str| {
        if message.is_empty() { words } else { format!("{words}: {message}") }
    };
    match cause {
        Cause::NoRule => "no rule matches it: add a [[rule]], or `ignore` it".to_owned(),
        Cause::NameTooLong => "its name is too long to have .out added".to_owned(),
        Cause::Unreadable { path, reason } => format!("cannot read {path}: {reason}"),
        Cause::InvalidInput(invalid) => invalid_input(invalid),
        Cause::Panicked { message, .. } => format!("the built-in solver panicked: {message}"),
        Cause::OverLimit { exceeded, limits } => over_limit(*exceeded, limits, usage),
        Cause::Crashed(exit) => exit_phrase(exit),
        Cause::SupervisorLost => "its supervisor was killed".to_owned(),
        Cause::Mismatch(mismatch) => format!(
            "line {}: expected {}, got {}",
            mismatch.line,
            excerpt(mismatch.expected.as_ref()),
            excerpt(mismatch.actual.as_ref())
        ),
        Cause::Rejected { role, message } => {
            saying(format!("the {} rejects it", role_name(*role)), message)
        }
        Cause::HelperFailed { role, fault, message } => {
            saying(format!("the {} {}", role_name(*role), fault_phrase(fault)), message)
        }
    }
}

fn over_limit(exceeded: Exceeded, limits: &Limits, usage: Option<&Usage>) -> String {
    let limit = show::duration(limits.time);
    match exceeded {
        Exceeded::CpuTime => format!("over the time limit of {limit}"),
        Exceeded::Memory => format!("over the memory limit of {}", show::size(limits.memory)),
        Exceeded::Output => format!("over the output limit of {}", show::size(limits.output)),
        Exceeded::IdleTime => {
            let wall = show::duration(usage.map(|usage| usage.wall).unwrap_or_default());
            let cpu = show::duration(usage.and_then(|usage| usage.cpu).unwrap_or_default());
            format!(
                "stopped after {wall}, with {cpu} of its {limit} of CPU used: is it sleeping or waiting?"
            )
        }
    }
}

fn role_name(role: Role) -> &'static str {
    match role {
        Role::Solver => "solver",
        Role::Reference => "reference",
        Role::Checker => "checker",
    }
}

fn fault_phrase(fault: &Fault) -> String {
    match fault {
        Fault::OverTime(limit) => format!(
            "ran over its time limit of {}; --checker-time-limit raises it",
            show::duration(*limit)
        ),
        Fault::OverSpace => "used too much memory or output".to_owned(),
        Fault::Exit(exit) => format!("failed, {}", exit_phrase(exit)),
        Fault::Crashed => "crashed".to_owned(),
        Fault::SpeaksCms => "answers as a CMS checker does, so it needs --checker cms".to_owned(),
        Fault::Unsupported => "gives points or asks for another pass".to_owned(),
    }
}

fn hint(hint: &Hint) -> String {
    match hint {
        Hint::Lenient { forgives, instead_of } => leniency(*forgives, instead_of),
        Hint::PromptBeforeAnswer => {
            "the answer is there, after other text: print no prompt".to_owned()
        }
        Hint::NothingPrinted => {
            "it printed nothing: the answer goes to standard output, not to a file".to_owned()
        }
        Hint::ByteOrderMarkInInput => {
            "the input starts with a byte-order mark, which most programs cannot read: save it \
             as UTF-8 without one"
                .to_owned()
        }
        Hint::Inherited(InheritedLimit::Stack(size)) => {
            format!("`ulimit -s` holds its stack to {}, below the memory limit", show::size(*size))
        }
        Hint::Inherited(InheritedLimit::AddressSpace(size)) => {
            format!(
                "`ulimit -v` holds its address space to {}, and so its stack",
                show::size(*size)
            )
        }
        Hint::Runtime(advice) => advice.clone(),
    }
}

fn leniency(forgives: Leniency, instead_of: &Comparison) -> String {
    let (what, way) = match (instead_of, forgives) {
        (Comparison::Kattis(_), Leniency::Spacing) => {
            ("whitespace", "dropping `space_change_sensitive`".into())
        }
        (Comparison::Kattis(_), Leniency::LetterCase) => {
            ("letter case", "dropping `case_sensitive`".into())
        }
        (Comparison::Kattis(_), Leniency::Rounding(digits)) => {
            ("float rounding", format!("the checker argument `float_tolerance 1e-{digits}`"))
        }
        (_, Leniency::Encoding) => ("the encoding", "--checker tokens".into()),
        (_, Leniency::Spacing) => ("whitespace or encoding", "--checker tokens".into()),
        (_, Leniency::LetterCase) => ("letter case", "--checker kattis".into()),
        (Comparison::Tokens { .. }, Leniency::Rounding(digits)) => {
            ("float rounding", format!("--float-tolerance 1e-{digits}"))
        }
        (_, Leniency::Rounding(digits)) => {
            ("float rounding", format!("--checker tokens --float-tolerance 1e-{digits}"))
        }
    };
    format!("only {what} differs: {way} would accept it")
}

fn excerpt(excerpt: Option<&Excerpt>) -> String {
    excerpt.map_or("end of output".to_owned(), |excerpt| format!("\"{}\"", excerpt.text))
}

/// `3`, `SIGSEGV`.
pub fn exit_cell(exit: &Exit) -> String {
    match exit {
        Exit::Code(code) => code.to_string(),
        Exit::Signal(name) => name.clone(),
    }
}

fn exit_phrase(exit: &Exit) -> String {
    match exit {
        Exit::Code(code) => format!("exit code {code}"),
        Exit::Signal(name) => format!("killed by {name}"),
    }
}

/// All of it on one line.
pub fn invalid_input(invalid: &InvalidInput) -> String {
    let place = invalid.pointer.as_ref().map(|p| format!("line {}, column {}: ", p.line, p.column));
    let help = invalid.help.as_ref().map(|help| format!("; {help}"));
    format!("{}{}{}", place.unwrap_or_default(), invalid.rule, help.unwrap_or_default())
}

/// All of it with the excerpt, for an input that is the content of `file`.
pub fn invalid_input_in(invalid: &InvalidInput, file: &Path) -> Error {
    let error = match &invalid.pointer {
        Some(pointer) => Error::at(file, Pointer::clone(pointer), &invalid.rule),
        None => Error::new(format!("{}: {}", show::path(file), invalid.rule)),
    };
    error.with_help(invalid.help.clone())
}
