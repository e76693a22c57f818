//! Values that are written the same way in a flag and in the config.

use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64;

use crate::text::near_miss;

type Parsed<T> = Result<T, String>;

fn is_bare_number(text: &str) -> bool {
    text.trim().parse::<f64>().is_ok()
}

pub fn duration(text: &str) -> Parsed<Duration> {
    if is_bare_number(text) {
        return Err(format!("a time needs a unit, as in \"{text}s\" or \"{text}ms\""));
    }
    humantime::parse_duration(&text.replace('S', "s")).map_err(|_| {
        format!("\"{text}\" is not a time: write one like \"2s\", \"1.5s\" or \"500ms\"")
    })
}

pub fn time_limit(text: &str) -> Parsed<Duration> {
    duration(text).and_then(|limit| match limit.as_secs() {
        _ if limit.is_zero() => Err("a time limit must be more than 0".to_owned()),
        1_000_000.. => Err("a time limit must be under a million seconds".to_owned()),
        _ => Ok(limit),
    })
}

/// `MB` means `MiB`, as on judges. Size crates read it as 10⁶ and take a bare number as bytes.
pub fn size(text: &str) -> Parsed<u64> {
    if is_bare_number(text) {
        return Err(format!("a size needs a unit, as in \"{text}MiB\""));
    }
    let (number, unit) = text.trim().split_at(text.trim().find(char::is_alphabetic).unwrap_or(0));
    let shift = match unit.to_ascii_lowercase().as_str() {
        "b" => Some(0),
        "k" | "kb" | "kib" => Some(10),
        "m" | "mb" | "mib" => Some(20),
        "g" | "gb" | "gib" => Some(30),
        _ => None,
    };
    let bytes = shift.zip(number.trim().parse::<f64>().ok()).map(|(s, n)| n * f64::from(1 << s));
    match bytes {
        Some(bytes @ 1.0..1e18) => Ok(bytes as u64),
        _ => Err(format!("\"{text}\" is not a size: write one like \"256MiB\" or \"1GiB\"")),
    }
}

pub fn tolerance(text: &str) -> Parsed<f64> {
    match text.trim().parse() {
        Ok(tolerance @ 0.0..f64::INFINITY) => Ok(tolerance),
        _ => Err(format!("a tolerance is a number of at least 0, such as 1e-6, not \"{text}\"")),
    }
}

pub fn words(text: &str) -> Parsed<Vec<String>> {
    shell_words::split(text).map_err(|error| error.to_string())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum CheckerKind {
    /// Split on whitespace
    Tokens,
    /// Line by line, ignoring trailing whitespace
    Lines,
    /// Byte for byte
    Exact,
    /// The Kattis default validator, or a program that exits with 42 or 43
    Kattis,
    /// A testlib checker program
    Testlib,
}

pub fn checker_kind(text: &str) -> Parsed<CheckerKind> {
    clap::ValueEnum::from_str(text, true).map_err(|_| {
        let known = ["tokens", "lines", "exact", "kattis", "testlib"];
        format!("unknown checker `{text}`; {}", near_miss(text, known))
    })
}

/// Part `number` of `count`, from 1.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    number: u64,
    count: u64,
}

impl Shard {
    /// Goes by the name alone, so adding a case moves no other.
    pub fn holds(self, case: &str) -> bool {
        xxh3_64(case.as_bytes()) % self.count == self.number - 1
    }
}

pub fn shard(text: &str) -> Parsed<Shard> {
    match text.split_once('/').map(|(number, count)| (number.parse(), count.parse())) {
        Some((Ok(number), Ok(count))) if (1..=count).contains(&number) => {
            Ok(Shard { number, count })
        }
        _ => Err("write K/N with K from 1 to N, as in 2/8".to_owned()),
    }
}
