//! Puts causes and hints into words: one line for a report, and more for a terminal.

use std::path::Path;

use console::{measure_text_width, truncate_str};

use crate::builtin;
use crate::error::{Error, error};
use crate::model::{
    CaseExtra, Cause, ClassroomRule, Comparison, Difference, Evidence, Exceeded, Excerpt, Exit,
    FailedTest, Fault, Hint, InheritedLimit, InvalidInput, Leniency, Limits, Loose, Misfit,
    Outcome, PassPolicy, Record, Role, Ruling, Usage, Verdict, VplRule,
};
use crate::text::{Pointer, show};

/// How the message starts, of a solver that could not be tried on any case.
pub const NOT_RUN: &str = "it cannot be run: ";
/// The hints by which the rows of a class show that another setting would accept them.
pub const AFTER_A_PROMPT: &str = "the answer is there, after other text: print no prompt";
pub const AMONG_TEXT: &str =
    "the numbers are right, but there is other text: print only the answer";
pub const ONLY_THE_EXIT: &str = "the output is right, but the program must end with exit code 0";

/// One line on why a case failed. Empty if it did not.
pub fn message(outcome: &Outcome, policy: PassPolicy) -> String {
    let mut message = match &outcome.ruling {
        Ruling::Failed(failure) => cause(failure, outcome.usage.as_ref()),
        Ruling::Unchecked if policy.require_expected => "it has no expected file".to_owned(),
        Ruling::NotNeeded => {
            return "the solver's verdict and score were settled without it".to_owned();
        }
        Ruling::Accepted | Ruling::Unchecked | Ruling::NotReached => return String::new(),
    };
    if let Some(pass) = outcome.evidence.as_ref().and_then(|evidence| evidence.pass) {
        message = format!("pass {pass}: {message}");
    }
    if matches!(outcome.cause(), Some(Cause::Crashed(_))) && !outcome.stderr().is_empty() {
        let lines: Vec<_> = outcome.stderr().iter().map(|line| line.trim()).collect();
        message += &format!("; stderr: {}", lines.join(" | "));
    }
    message.extend(outcome.hint.iter().map(|advice| format!("; {}", hint(advice))));
    message
}

/// What the message says, with more room. Empty if there is no more to say.
pub fn details(record: &Record<'_>) -> Vec<String> {
    let Record { case, problem, solver, outcome, .. } = record;
    let Some(failure) = outcome.cause() else { return Vec::new() };
    let input = case.input.path().unwrap_or_else(|| case.path.to_owned());
    let mut lines = match failure {
        Cause::InvalidInput(invalid) => {
            invalid_input_in(invalid, &input).to_string().lines().map(str::to_owned).collect()
        }
        Cause::Mismatch(mismatch) if mismatch.rule.is_none() => {
            let [expected, actual] =
                [&mismatch.expected, &mismatch.actual].map(|side| side.as_ref().map(narrowed));
            let mut lines = vec![
                format!("line {} differs", mismatch.line),
                format!("  expected  {}", excerpt(expected.as_ref())),
                format!("  actual    {}", excerpt(actual.as_ref())),
            ];
            lines.extend(actual.map(|actual| format!("{:13}{:2$}^", "", "", actual.column)));
            lines
        }
        Cause::DoesNotCompile(errors) => with_log("it does not compile", errors),
        Cause::SetupFailed(errors) => with_log("the case's setup fails", errors),
        Cause::Differs(parts) => parts.iter().map(difference).collect(),
        other => vec![cause(other, outcome.usage.as_ref())],
    };
    if let Some(evidence) = &outcome.evidence {
        if let Some((pass, first)) = evidence.pass.zip(lines.first_mut()) {
            *first = format!("pass {pass}: {first}");
        }
        let Evidence {
            command, input, side_by_side, output, failed_tests, dialogue, stderr, ..
        } = &**evidence;
        lines.extend(labelled("about", &Vec::from_iter(description_of(case.extra))));
        lines.extend(labelled("command", command).chain(labelled("input", input)));
        lines.extend(labelled("output", output));
        lines.extend(labelled("failed", &Vec::from_iter(failed_tests.iter().map(failed_test))));
        lines.extend(side_by_side.iter().map(|line| format!("  {line}")));
        lines.extend(labelled("dialogue", dialogue).chain(labelled("stderr", stderr)));
    }
    lines.extend(outcome.hint.iter().map(|advice| format!("  help: {}", hint(advice))));
    if let (Some(id), Some(_), Some(_), Verdict::WrongAnswer) =
        (problem.builtin(), solver.program(), case.input.path(), outcome.verdict())
    {
        let input = show::path(&input);
        let words = ["caserun", "solve", builtin::get(id).name(), &input, "--explain"];
        let command =
            shell_words::join(words.into_iter().chain(problem.relaxed.then_some("--relaxed")));
        lines.push(format!("  why: {command}"));
    }
    if lines.len() == 1 && !matches!(failure, Cause::InvalidInput(_)) {
        lines.clear();
    }
    lines
}

fn with_log(title: &str, log: &[String]) -> Vec<String> {
    [title.to_owned()].into_iter().chain(log.iter().map(|line| format!("  | {line}"))).collect()
}

fn description_of(extra: &CaseExtra) -> Option<String> {
    Some(show::one_line(extra.terms.as_ref()?.description.as_ref()?.as_bytes(), 200))
}

fn failed_test(FailedTest { name, message }: &FailedTest) -> String {
    if message.is_empty() { name.clone() } else { format!("{name}: {message}") }
}

/// A part of a failure's details, with `label` before its first line.
pub fn labelled<'a>(label: &'a str, lines: &'a [String]) -> impl Iterator<Item = String> + 'a {
    let labels = [label].into_iter().chain(std::iter::repeat(""));
    labels.zip(lines).map(|(label, line)| format!("  {label:8}  {line}").trim_end().to_owned())
}

/// The part of `excerpt` around its place that fits on a line of a failure's details.
fn narrowed(excerpt: &Excerpt) -> Excerpt {
    const WIDTH: usize = 58;
    const BEFORE: usize = 32;
    let Excerpt { mut text, mut column } = excerpt.clone();
    if column > BEFORE && measure_text_width(&text) > WIDTH {
        let after = measure_text_width(&text).saturating_sub(column);
        text = show::end_of(&text, BEFORE + after);
        column = measure_text_width(&text).saturating_sub(after);
    }
    Excerpt { text: truncate_str(&text, WIDTH, "…").into_owned(), column }
}

pub fn cause(cause: &Cause, usage: Option<&Usage>) -> String {
    let saying = |words: String, message: &str| {
        if message.is_empty() { words } else { format!("{words}: {message}") }
    };
    match cause {
        Cause::NoRule => "no rule matches it: add a [[rule]], or `ignore` it".to_owned(),
        Cause::NameTooLong => "its name is too long to have .out added".to_owned(),
        Cause::Unreadable { path, reason } => format!("cannot read {path}: {reason}"),
        Cause::NotMade(reason) => format!("it cannot be made: {}", show::text(reason)),
        Cause::InvalidInput(invalid) => invalid_input(invalid),
        Cause::NothingHandedIn => "nothing was handed in".to_owned(),
        Cause::NoReadyOutput(name) => format!("there is no output for it, such as {name}"),
        Cause::Excused(reason) => reason.clone(),
        Cause::CannotBuild(why) => format!("{NOT_RUN}{}", show::one_line(why.as_bytes(), 400)),
        Cause::DoesNotCompile(errors) => {
            saying("it does not compile".to_owned(), first_error(errors))
        }
        Cause::SetupFailed(errors) => {
            saying("the case's setup fails".to_owned(), first_error(errors))
        }
        Cause::Differs(parts) => Vec::from_iter(parts.iter().map(difference)).join("; "),
        Cause::MemoryError(kind) => format!("a memory error: {kind}"),
        Cause::TestsFailed { failed, of, .. } => {
            format!("it passes {} of {}", of - failed, show::counted(*of, "unit test"))
        }
        Cause::Partial(message) => saying("it gets some of the points".to_owned(), message),
        Cause::Rejected { role: Role::Solver, .. } => "its score is 0".to_owned(),
        Cause::Panicked { message, .. } => format!("the built-in solver panicked: {message}"),
        Cause::OverLimit { exceeded, limits } => over_limit(*exceeded, limits, usage),
        Cause::Crashed(exit) => exit_phrase(exit),
        Cause::SupervisorLost => "its supervisor was killed".to_owned(),
        Cause::Mismatch(found) => {
            let [expected, actual] =
                [&found.expected, &found.actual].map(|side| match (side, found.rule) {
                    (None, Some(_)) => "empty".to_owned(),
                    _ => excerpt(side.as_ref()),
                });
            match found.rule {
                None => format!("line {}: expected {expected}, got {actual}", found.line),
                Some(rule) if expected == actual => {
                    format!(
                        "it must {} {expected}, but differs in white space or further on",
                        demand_of(rule)
                    )
                }
                Some(rule) => {
                    format!("it must {} {expected}, but is {actual}", demand_of(rule))
                }
            }
        }
        Cause::Rejected { role, message } => {
            saying(format!("the {} rejects it", role_name(*role)), message)
        }
        Cause::HelperFailed { role, fault, message } => {
            saying(format!("the {} {}", role_name(*role), fault_phrase(*role, fault)), message)
        }
    }
}

fn first_error(log: &[String]) -> &str {
    let signs = ["error", "undefined reference", "multiple definition"];
    let first = log
        .iter()
        .find(|line| signs.iter().any(|sign| line.to_lowercase().contains(sign)))
        .or(log.first());
    first.map_or("", |line| line.trim())
}

pub fn difference(part: &Difference) -> String {
    match part {
        Difference::Exit { expected, actual } => {
            format!("{}, not exit code {expected}", exit_phrase(actual))
        }
        Difference::Output(found) => format!("standard output: {}", cause(found, None)),
        Difference::Stderr(found) => format!("standard error: {}", cause(found, None)),
        Difference::File(name, Some(found)) => format!("{name}: {}", cause(found, None)),
        Difference::File(name, None) => format!("it wrote no file {name}"),
    }
}

/// What an output must do with the answer.
fn demand_of(rule: Loose) -> &'static str {
    match rule {
        Loose::Classroom(ClassroomRule::Exact) | Loose::Vpl(VplRule::Exact { at_end: false }) => {
            "be exactly"
        }
        Loose::Ending | Loose::Vpl(VplRule::Words | VplRule::Exact { .. }) => "end with",
        Loose::Contains | Loose::Classroom(ClassroomRule::Included) => "contain",
        Loose::Vpl(VplRule::Numbers { at_end: true }) => "end with the numbers",
        Loose::Numbers { .. } | Loose::Vpl(VplRule::Numbers { .. }) => "have only the numbers",
        Loose::Regex | Loose::Vpl(VplRule::Regex) => "match",
    }
}

fn over_limit(exceeded: Exceeded, limits: &Limits, usage: Option<&Usage>) -> String {
    let limit = show::duration(limits.time);
    match exceeded {
        Exceeded::CpuTime => format!("over the time limit of {limit}"),
        Exceeded::Memory => format!("over the memory limit of {}", show::size(limits.memory)),
        Exceeded::Output => format!("over the output limit of {}", show::size(limits.output)),
        Exceeded::Deadlock => {
            "deadlock: it and the interactor each wait to read from the other".to_owned()
        }
        Exceeded::IdleTime => {
            let wall = show::duration(usage.map(|usage| usage.wall).unwrap_or_default());
            let cpu = show::duration(usage.and_then(|usage| usage.cpu).unwrap_or_default());
            let use_of_cpu = format!("with {cpu} of its {limit} of CPU used");
            format!("stopped after {wall}, {use_of_cpu}: is it sleeping or waiting?")
        }
    }
}

fn role_name(role: Role) -> &'static str {
    match role {
        Role::Solver => "solver",
        Role::Reference => "reference",
        Role::Checker => "checker",
        Role::Interactor => "interactor",
        Role::Validator => "validator",
        Role::Generator => "generator",
        Role::Manager => "manager",
        Role::Grader => "grader",
    }
}

fn fault_phrase(role: Role, fault: &Fault) -> String {
    let gives_verdicts = matches!(role, Role::Checker | Role::Interactor);
    match fault {
        Fault::OverTime(limit) => {
            let help = if gives_verdicts { "; --checker-time-limit raises it" } else { "" };
            format!("ran over its time limit of {}{help}", show::duration(*limit))
        }
        Fault::OverSpace => "used too much memory or output".to_owned(),
        Fault::Exit(Exit::Code(code @ (42 | 43))) if gives_verdicts => {
            format!("exits with {code} as Kattis's do, so it needs --checker kattis")
        }
        Fault::Exit(exit) => format!("failed, {}", exit_phrase(exit)),
        Fault::Crashed => "crashed".to_owned(),
        Fault::SpeaksCms => "answers as a CMS checker does, so it needs --checker cms".to_owned(),
        Fault::NoNumber => "gives a score that is not one number".to_owned(),
        Fault::NoScoreLine => "prints no line `Score = N`".to_owned(),
        Fault::NoGrade => "prints no verdict and score".to_owned(),
        Fault::NotAccepted => "is not accepted by the interactor".to_owned(),
        Fault::Score(Misfit::Missing) => "gives no score".to_owned(),
        Fault::Score(Misfit::Unwanted) => {
            "gives a score for a case that can only pass or fail".to_owned()
        }
        Fault::Score(Misfit::OutOfRange { score, most: None }) => {
            format!("gives a score below 0, {score}")
        }
        Fault::Score(Misfit::OutOfRange { score, most: Some(most) }) => {
            format!("gives a score of {score}, which is not from 0 to {}", most.rounded())
        }
        Fault::Contradiction => "rejects it, and yet gives a score or asks for another pass".into(),
        Fault::TooManyPasses(n) => format!("asks for more passes than {n}; --passes allows more"),
        Fault::WroteFile(name) => {
            format!("prints nothing and writes {name}, which needs --file-io")
        }
        Fault::NoFile(name) => format!("wrote no file {name}"),
    }
}

pub fn hint(hint: &Hint) -> String {
    match hint {
        Hint::Lenient { forgives, instead_of } => leniency(*forgives, instead_of),
        Hint::PromptBeforeAnswer => AFTER_A_PROMPT.into(),
        Hint::NumbersAreRight => AMONG_TEXT.into(),
        Hint::OutputIsRight => ONLY_THE_EXIT.into(),
        Hint::NothingPrinted => {
            "it printed nothing: the answer goes to standard output, not to a file".to_owned()
        }
        Hint::NoOutputFile(name) => format!("it wrote no file {name}"),
        Hint::NoAnswerForInteractor => {
            "this case has no answer file, which the interactor may need".to_owned()
        }
        Hint::Flush => "flush the output after each line".to_owned(),
        Hint::ByteOrderMarkInInput => {
            "the input starts with a byte-order mark, which most programs cannot read: save it \
             as UTF-8 without one"
                .to_owned()
        }
        Hint::Inherited(InheritedLimit::Stack(size)) => {
            format!("`ulimit -s` holds its stack to {}, below the memory limit", show::size(*size))
        }
        Hint::Inherited(InheritedLimit::AddressSpace(size)) => {
            let size = show::size(*size);
            format!("`ulimit -v` holds its address space to {size}, and so its stack")
        }
        Hint::Runtime(advice) => advice.clone(),
    }
}

fn leniency(forgives: Leniency, instead_of: &Comparison) -> String {
    let what = match (forgives, instead_of) {
        (Leniency::Spacing, Comparison::Kattis(_)) => "whitespace",
        (Leniency::Spacing, _) => "whitespace or encoding",
        (Leniency::Encoding, _) => "the encoding",
        (Leniency::LetterCase, _) => "letter case",
        (Leniency::Rounding(_), _) => "float rounding",
    };
    use {Comparison::*, Leniency::*};
    let way = match (instead_of, forgives) {
        (Kattis(_), Spacing) => "dropping `space_change_sensitive`",
        (Kattis(_), LetterCase) => "dropping `case_sensitive`",
        (Kattis(_), Rounding(n)) => &format!("the checker argument `float_tolerance 1e-{n}`"),
        (_, Encoding | Spacing) => "--checker tokens",
        (_, LetterCase) => "--checker kattis",
        (Tokens { .. }, Rounding(n)) => &format!("--float-tolerance 1e-{n}"),
        (_, Rounding(n)) => &format!("--checker tokens --float-tolerance 1e-{n}"),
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
        None => error!("{}: {}", show::path(file), invalid.rule),
    };
    error.with_optional_help(invalid.help.clone())
}
