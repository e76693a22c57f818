//! The one program that the tests judge, and judge with, on every system.
//!
//! `misbehave do FILE ARGS…` acts out the play in a file, and `misbehave WORDS…` the one in its
//! arguments. With no arguments, the play is its input. Under the name `cat`, `echo`, `true` or
//! `false`, it does what that does.

#![allow(clippy::print_stdout, clippy::print_stderr, clippy::unwrap_used)]

mod habits;
mod play;

use std::path::Path;
use std::{env, fs, io, process};

use play::Play;

fn main() {
    let words: Vec<_> = env::args().collect();
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    match (Path::new(words[0]).file_stem().unwrap().to_str().unwrap(), &words[1..]) {
        ("cat", _) => Play::new(&[]).act("copy"),
        ("echo", text) => println!("{}", text.join(" ")),
        ("true", _) => {}
        ("false", _) => process::exit(1),
        (_, []) => Play::new(&[]).act(&io::read_to_string(io::stdin()).unwrap()),
        (_, ["do", file, arguments @ ..]) => {
            Play::new(arguments).act(&fs::read_to_string(file).unwrap())
        }
        (_, ["compile", build, sources @ ..]) => compile(Path::new(build), sources),
        (_, play) => Play::new(&[]).act(&play.join(" ")),
    }
}

/// A compiler for plays: joins them and what they include, and notes in the cache that it has run.
/// The flag `-Dsay:hi` adds the step `say hi`, and a sanitizer's flag adds `say sanitized`.
fn compile(build: &Path, words: &[&str]) {
    Play::new(&[]).act("try-append $cache/builds x");
    let (flags, sources): (Vec<&str>, Vec<_>) =
        words.iter().partition(|word| word.starts_with('-'));
    let step_for = |flag: &&str| match flag.strip_prefix("-D") {
        Some(step) => Some(step.replace(':', " ") + "\n"),
        None => flag.starts_with("-fsanitize").then(|| "say sanitized\n".to_owned()),
    };
    let mut joined: String = flags.iter().filter_map(step_for).collect();
    for source in sources.iter().map(Path::new) {
        for (number, line) in (1..).zip(fs::read_to_string(source).unwrap().lines()) {
            if line.contains("syntax-error") {
                eprintln!("a warning\n{}:{number}: error: this is no play", source.display());
                process::exit(1);
            }
            if line.contains("doubtful") {
                eprintln!("{}:{number}: warning: this is doubtful", source.display());
            }
            joined += &match line.strip_prefix("include ") {
                Some(name) => fs::read_to_string(source.with_file_name(name)).unwrap(),
                None => line.to_owned(),
            };
            joined.push('\n');
        }
    }
    fs::write(build.join("main.play"), joined).unwrap();
}
