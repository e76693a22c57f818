//! What a compiler's log says.

use regex_lite::Regex;

use super::recipe::COMPILER_LIMITS;
use crate::model::{Exceeded, Exit, Finish};
use crate::text::show;

const LINES_SHOWN: usize = 24;
const LINES_OF_A_MESSAGE: usize = 6;
const ERROR_SIGNS: [&str; 7] = [
    "error:",
    "error[",
    "error CS",
    "Error: ",
    "Fatal: ",
    "undefined reference",
    "multiple definition",
];
const WARNING_SIGNS: [&str; 5] = ["warning:", "warning[", "warning CS", "Warning:", "Warning "];

/// Node follows a syntax error with its own stack.
fn lines_of(log: &str) -> Vec<&str> {
    let lines = log.lines().filter(|line| !line.trim().is_empty());
    lines.take_while(|line| !line.contains("(node:internal")).collect()
}

fn has_any(line: &str, signs: &[&str]) -> bool {
    // The header `system_error` is no error.
    let starts_a_word = |(at, _): (usize, &str)| at == 0 || line[..at].ends_with([' ', ':']);
    signs.iter().any(|sign| line.match_indices(sign).any(starts_a_word))
}

pub fn is_long(log: &str) -> bool {
    let lines = lines_of(log);
    lines.len() > LINES_SHOWN || lines.iter().position(|line| has_any(line, &ERROR_SIGNS)) > Some(1)
}

pub fn warnings(log: &str) -> Vec<String> {
    if has_any(log, &WARNING_SIGNS) { messages(&lines_of(log), &WARNING_SIGNS) } else { Vec::new() }
}

/// All of `lines` if they are few. Otherwise the messages that have one of `signs`, without the notes on them.
fn messages(lines: &[&str], signs: &[&str]) -> Vec<String> {
    let starts = Vec::from_iter((0..lines.len()).filter(|&at| has_any(lines[at], signs)));
    let mut shown = lines.to_vec();
    if lines.len() > LINES_SHOWN && !starts.is_empty() {
        let room = (LINES_SHOWN / starts.len()).clamp(1, LINES_OF_A_MESSAGE);
        let message = |start: usize| {
            let quotes_source =
                |line: &&&str| line.starts_with(|c: char| c == ' ' || c.is_ascii_digit());
            let quoted = lines[start + 1..].iter().take_while(quotes_source).take(room - 1);
            // A mistake in the use of a template is reported in the library, after the user's own line.
            let mut before =
                lines[..start].iter().rev().take_while(|line| line.contains("required "));
            let origin = before.find(|line| line.ends_with("required from here"));
            [&lines[start]].into_iter().chain(quoted).chain(origin).copied()
        };
        shown = starts.into_iter().take(LINES_SHOWN).flat_map(message).collect();
    }
    shown.truncate(LINES_SHOWN);
    let left_out = lines.len().saturating_sub(shown.len());
    let mark = (left_out > 0).then(|| format!("… and {}", show::counted(left_out, "more line")));
    let printable = |line: &str| show::line(&show::without_colours(line.as_bytes()));
    shown.into_iter().map(printable).chain(mark).collect()
}

/// From the first error on, since warnings may come before it.
pub fn first_errors(log: &str, finish: &Finish) -> Vec<String> {
    let lines = lines_of(log);
    // OCaml names the place before the error.
    let is_first = |line: &&str| has_any(line, &ERROR_SIGNS) && !line.starts_with("Error: ");
    let first = lines.iter().position(is_first).unwrap_or(0);
    let start = if lines.len() > LINES_SHOWN { 0 } else { first };
    let mut shown = messages(&lines[start..], &ERROR_SIGNS);
    let note = match (finish.exceeded, &finish.exit) {
        (Some(Exceeded::Memory), _) => {
            Some(format!("the compiler needed more than {}", show::size(COMPILER_LIMITS.memory)))
        }
        (Some(Exceeded::Output), _) => Some("the compiler printed too much".to_owned()),
        (Some(_), _) => {
            Some(format!("the compiler took more than {}", show::duration(COMPILER_LIMITS.time)))
        }
        (None, Exit::Signal(name)) => Some(format!("it was killed by {name}")),
        (None, Exit::Code(code)) => shown.is_empty().then(|| format!("exit code {code}")),
    };
    shown.splice(..0, note);
    if log.contains("'bits/stdc++.h' file not found") {
        shown.push(
            "help: only GCC has bits/stdc++.h, and this g++ is clang: include the standard \
             headers, or name GCC in [language.cpp]"
                .to_owned(),
        );
    }
    shown
}

/// As where the static libraries are not installed, or the linker is not the usual one.
pub fn is_about_libraries(log: &str) -> bool {
    let signs = [
        "cannot find -l",
        "attempted static link",
        // Arrays of over 2 GiB can push a static library out of reach.
        "relocation truncated",
        "library not found for",
        "unrecognized option",
        "LNK4044",
        "/STACK:",
    ];
    signs.iter().any(|sign| log.contains(sign))
}

pub const FULL_DISK: [&str; 2] = ["No space left on device", "Disk quota exceeded"];

/// A part of the compiler is missing, was killed or ran out of something, which may pass.
pub fn is_about_the_machine(log: &str) -> bool {
    let broken = [
        "fatal error: cannot execute",
        "signal terminated program",
        "terminated with signal",
        "error: linker `",
    ];
    let exhausted = [
        "Too many open files",
        "Cannot allocate memory",
        "Resource temporarily unavailable",
        "File size limit exceeded",
        "Permission denied",
    ];
    [&broken[..], &exhausted, &FULL_DISK].concat().iter().any(|sign| log.contains(sign))
}

/// The first line of `log` that has `pattern`, which is from the table of languages.
pub fn line_with(pattern: &str, log: &str) -> Option<String> {
    let pattern = Regex::new(pattern).expect("the table of languages is well formed");
    log.lines().find(|line| pattern.is_match(line)).map(|line| show::line(line.as_bytes()))
}

/// Why a student's program gets no verdict, if `log` has the `pattern` of a missing library.
pub fn missing_library(pattern: Option<&str>, log: &str) -> Option<String> {
    line_with(pattern?, log).map(|line| format!("it needs something that is not here: {line}"))
}

/// Why a shell line says nothing about a solution, if `log` shows that a command of it is not installed. A name
/// with a `/` is of a program that the solution should have made.
pub fn missing_command(log: &str) -> Option<String> {
    let by_shell =
        r"^\S*sh: (line )?(\d+: )?[\w.+-]+: (command )?not found|^make\S*: [\w.+-]+: No such file";
    missing_library(Some(&format!(r"{by_shell}|python3?: No module named")), log)
}

/// Whether an error in `log` names `file`.
pub fn blames(log: &str, file: &str) -> bool {
    let is_error = |line: &&str| {
        ["error", "multiple definition", "undefined reference"]
            .iter()
            .any(|sign| line.contains(sign))
    };
    let names_it =
        |line: &str| line.split([' ', ':', '/', '\\', '(']).take(8).any(|word| word == file);
    log.lines().filter(is_error).any(names_it)
}

/// Two files define the same thing.
pub fn is_about_duplicates(log: &str) -> bool {
    ["multiple definition", "duplicate symbol", "duplicate class", "redeclared in this block"]
        .iter()
        .any(|sign| log.contains(sign))
}

/// Something that another file of the program would have to define.
pub fn is_about_an_absent_part(error: &str) -> bool {
    let signs = [
        "undefined",
        "No such file",
        "not found",
        "cannot find",
        "does not exist",
        "ld returned",
        "linker command",
    ];
    signs.iter().any(|sign| error.contains(sign))
}

pub fn is_from_linker(log: &str) -> bool {
    ["collect2:", "linker command failed", "invalid linker name"]
        .iter()
        .any(|sign| log.contains(sign))
}
