//! What a compiler's log says.

use regex_lite::Regex;

use super::recipe::COMPILER_LIMITS;
use crate::model::{Exceeded, Exit, Finish};
use crate::text::show;

const LINES_SHOWN: usize = 16;

/// From the first error on, since warnings may come before it.
pub fn first_errors(log: &str, finish: &Finish) -> Vec<String> {
    let lines: Vec<_> = log.lines().filter(|line| !line.trim().is_empty()).collect();
    let signs = ["error:", "error[", "error CS", "undefined reference", "multiple definition"];
    let is_error = |line: &&str| signs.iter().any(|sign| line.contains(sign));
    let start = lines.iter().position(is_error).unwrap_or(0);
    // Node follows a syntax error with its own stack.
    let lines = lines[start..].iter().take_while(|line| !line.contains("(node:internal"));
    let mut shown: Vec<_> =
        lines.take(LINES_SHOWN).map(|line| show::line(line.as_bytes())).collect();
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
