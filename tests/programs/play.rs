//! A play is steps, separated by `;` or line ends. Each step is a verb and its words.
//!
//! In a word, `$in` is the input, `$line` the line last heard, `$1` to `$9` the arguments, `$pid`
//! the process's id and `$cache` the cache's folder. A word `<FILE` is the content of that file.

use std::cell::OnceCell;
use std::fs::{self, File};
use std::io::{self, Write};
use std::net::TcpStream;
use std::time::Duration;
use std::{env, process, thread};

use crate::habits;

pub struct Play<'a> {
    arguments: &'a [&'a str],
    input: OnceCell<String>,
    line: String,
}

impl<'a> Play<'a> {
    pub fn new(arguments: &'a [&'a str]) -> Self {
        Self { arguments, input: OnceCell::new(), line: String::new() }
    }

    pub fn act(&mut self, play: &str) {
        for step in play.split([';', '\n']) {
            self.step(&step.split_whitespace().collect::<Vec<_>>());
        }
    }

    fn step(&mut self, words: &[&str]) {
        match *words {
            [] | ["#", ..] => {}
            ["if", left, right, ref rest @ ..] => {
                self.step_if(self.word(left) == self.word(right), rest)
            }
            ["unless", left, right, ref rest @ ..] => {
                self.step_if(self.word(left) != self.word(right), rest)
            }
            ["if-over", left, right, ref rest @ ..] => {
                self.step_if(self.number(left) > self.number(right), rest)
            }
            ["if-has", text, word, ref rest @ ..] => {
                self.step_if(self.word(text).split_whitespace().any(|own| own == word), rest)
            }
            ["if-file", file, ref rest @ ..] => {
                self.step_if(File::open(self.word(file)).is_ok(), rest)
            }
            ["if-writable", file, ref rest @ ..] => {
                self.step_if(self.append(file, &[]).is_ok(), rest)
            }
            ["if-reachable", address, ref rest @ ..] => {
                self.step_if(TcpStream::connect(address).is_ok(), rest)
            }
            ["repeat", count, ref rest @ ..] => {
                (0..self.number(count)).for_each(|_| self.step(rest))
            }
            ["say", ref text @ ..] => println!("{}", self.text(text)),
            ["print", ref text @ ..] => print!("{}", self.text(text)),
            ["warn", ref text @ ..] => eprintln!("{}", self.text(text)),
            ["copy"] => _ = io::copy(&mut io::stdin(), &mut io::stdout()),
            ["hear"] => {
                self.line.clear();
                io::stdin().read_line(&mut self.line).unwrap();
            }
            ["write", file, ref text @ ..] => {
                fs::write(self.word(file), self.text(text) + "\n").unwrap()
            }
            ["append", file, ref text @ ..] => self.append(file, text).unwrap(),
            ["try-append", file, ref text @ ..] => _ = self.append(file, text),
            ["rename", from, to] => fs::rename(self.word(from), self.word(to)).unwrap(),
            ["pause", milliseconds] => {
                thread::sleep(Duration::from_millis(self.number(milliseconds)))
            }
            ["exit", code] => {
                io::stdout().flush().unwrap();
                process::exit(self.number(code) as i32);
            }
            ["list", seed, count] => list(self.number(seed), self.number(count)),
            ["check-list"] => check_list(&self.word("$in")),
            [habit] => habits::indulge(habit, 0),
            [habit, amount, ..] => habits::indulge(habit, self.number(amount) as usize),
        }
    }

    fn step_if(&mut self, holds: bool, words: &[&str]) {
        if holds {
            self.step(words);
        }
    }

    fn append(&self, file: &str, text: &[&str]) -> io::Result<()> {
        File::options()
            .append(true)
            .create(true)
            .open(self.word(file))?
            .write_all(self.text(text).as_bytes())
    }

    fn text(&self, words: &[&str]) -> String {
        words.iter().map(|word| self.word(word)).collect::<Vec<_>>().join(" ")
    }

    fn number(&self, word: &str) -> u64 {
        self.word(word).parse().unwrap()
    }

    fn word(&self, written: &str) -> String {
        if let Some(file) = written.strip_prefix('<').filter(|file| !file.starts_with("result")) {
            return fs::read_to_string(self.word(file)).unwrap_or_default().trim().to_owned();
        }
        let mut word =
            written.replace("$line", self.line.trim()).replace("$pid", &process::id().to_string());
        word = word
            .replace("$cache", &env::var("CASERUN_CACHE_DIR").unwrap_or_default())
            .replace("$space", " ");
        for number in 1..=9 {
            word =
                word.replace(&format!("${number}"), self.arguments.get(number - 1).unwrap_or(&""));
        }
        if word.contains("$in") {
            word = word.replace(
                "$in",
                self.input.get_or_init(|| io::read_to_string(io::stdin()).unwrap()).trim(),
            );
        }
        word
    }
}

/// A count, and that many numbers from 1 to 200.
fn list(seed: u64, count: u64) {
    let mix = |at: u64| {
        (seed * 1000 + at)
            .wrapping_mul(0x9E37_79B9_7F4A_7C15)
            .rotate_left(21)
            .wrapping_mul(0x9E37_79B9_7F4A_7C15)
            >> 40
    };
    let numbers: Vec<_> = (0..count).map(|at| (mix(at) % 200 + 1).to_string()).collect();
    println!("{count}\n{}", numbers.join(" "));
}

fn check_list(input: &str) {
    let lines: Vec<Vec<u64>> =
        input.lines().map(|line| line.split(' ').map(|n| n.parse().unwrap()).collect()).collect();
    assert!(
        matches!(&lines[..], [count, list] if *count == [list.len() as u64] && !list.contains(&0)),
        "not a list"
    );
}
