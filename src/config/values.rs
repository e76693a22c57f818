//! Values that are written the same way in a flag and in the config.

use encoding_rs::Encoding;
use std::time::Duration;

use crate::builtin;
use crate::model::{
    Comparison, FileNames, Fold, Loose, ProblemName, Program, Score, Shard, TimeFactor, TokenRules,
};
use crate::text::{near_miss, show};

/// The error is the rule that the text breaks.
pub type Parsed<T> = Result<T, String>;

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

pub fn time_factor(text: &str) -> Parsed<TimeFactor> {
    let factor = text.trim().parse().ok().and_then(TimeFactor::new);
    factor.ok_or_else(|| format!("a time factor is a number from 0.01 to 100, not \"{text}\""))
}

pub fn tolerance(text: &str) -> Parsed<f64> {
    match text.trim().parse() {
        Ok(tolerance @ 0.0..f64::INFINITY) => Ok(tolerance),
        _ => Err(format!("a tolerance is a number of at least 0, such as 1e-6, not \"{text}\"")),
    }
}

/// On Windows a backslash is a part of a path, and escapes nothing.
pub fn words(text: &str) -> Parsed<Vec<String>> {
    if !cfg!(windows) {
        return shell_words::split(text).map_err(|error| error.to_string());
    }
    let words = shell_words::split(&text.replace('\\', "\0")).map_err(|error| error.to_string())?;
    Ok(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

/// Splits a line of a package as a shell would, except that a `#` starts no comment.
pub fn split_words(line: &str) -> Parsed<Vec<String>> {
    let words = shell_words::split(&line.replace('#', "\0")).map_err(|error| error.to_string())?;
    Ok(words.iter().map(|word| word.replace('\0', "#")).collect())
}

/// Splits `line` into words as a shell would, but nothing more.
pub fn program(line: &str) -> Parsed<Program> {
    let words = words(line)?;
    let is_redirection = |word: &str| word.trim_start_matches('2').starts_with(['<', '>']);
    let is_sign = |word: &str| matches!(word, "|" | "&&" | "||" | ";") || is_redirection(word);
    let is_operator = |word: &&str| is_sign(word) && words.iter().any(|split| split == word);
    match line.split_whitespace().find(is_operator) {
        Some(operator) => Err(format!("no shell runs a command, so `{operator}` needs sh -c '…'")),
        None => program_of_words(words),
    }
}

/// A command as it is written, once it is known to need no shell.
pub fn command(line: &str) -> Parsed<String> {
    program(line).map(|_| line.to_owned())
}

pub fn program_of_words(mut words: Vec<String>) -> Parsed<Program> {
    if words.first().is_none_or(String::is_empty) {
        return Err("the command is empty".to_owned());
    }
    Ok(Program { name: words.remove(0), arguments: words, ..Program::default() })
}

pub fn source(path: &str) -> Parsed<Program> {
    if path.is_empty() { Err("the path is empty".to_owned()) } else { Ok(Program::source(path)) }
}

pub fn jobs(text: &str) -> Parsed<usize> {
    text.parse().map_err(|_| "jobs must be a whole number; 0 means every core".to_owned())
}

pub fn passes(text: &str) -> Parsed<u32> {
    text.parse().ok().filter(|&passes| passes > 0).ok_or("write a whole number from 1".to_owned())
}

pub fn points(text: &str) -> Parsed<Score> {
    let points = Score::parse(text.trim()).filter(|&points| points >= Score::ZERO);
    points.ok_or_else(|| format!("points are a number of at least 0, not \"{text}\""))
}

/// `90` is an easy slip for `0.9`.
pub fn factor(text: &str) -> Parsed<Score> {
    let factor =
        Score::parse(text.trim()).filter(|factor| (Score::ZERO..=Score::whole(2)).contains(factor));
    factor.ok_or_else(|| format!("a factor is a number from 0 to 2, such as 0.9, not \"{text}\""))
}

pub fn max_score(text: &str) -> Parsed<Score> {
    let most = Score::parse(text.trim()).filter(|&most| most > Score::ZERO);
    most.ok_or_else(|| format!("a maximum score is a number above 0, not \"{text}\""))
}

pub fn fold(text: &str) -> Parsed<Fold> {
    match text {
        "all" => Ok(Fold::All),
        "sum" => Ok(Fold::Sum),
        "min" => Ok(Fold::Min),
        _ => Err(format!("unknown scoring `{text}`; {}", near_miss(text, ["all", "sum", "min"]))),
    }
}

/// `NAME`, or `IN:OUT` with either left empty for the standard stream.
pub fn file_names(text: &str) -> Parsed<FileNames> {
    let (input, output) = match text.split_once(':') {
        Some((input, output)) => (input.to_owned(), output.to_owned()),
        None => (format!("{text}.in"), format!("{text}.out")),
    };
    if text.is_empty() || input == output {
        return Err("write NAME, or two different names as IN:OUT".to_owned());
    }
    Ok(FileNames { input: file_name(&input)?, output: file_name(&output)? })
}

/// The name of a file in a solver's own folder. `None` if it is empty.
pub fn file_name(name: &str) -> Parsed<Option<String>> {
    if name.contains(['/', '\\', ':', '\0']) || name == "." || name == ".." {
        return Err(format!("\"{name}\" must be a file's name, without a folder"));
    }
    Ok(Some(name.to_owned()).filter(|name| !name.is_empty()))
}

/// A built-in problem may also be named by its number.
pub fn problem_name(text: &str) -> ProblemName {
    let special = [ProblemName::Auto, ProblemName::Custom];
    (builtin::find(text).map(|builtin| ProblemName::Builtin(builtin.statement.id)))
        .or_else(|| special.into_iter().find(|problem| builtin::spell(problem) == text))
        .unwrap_or_else(|| ProblemName::Named(text.to_owned()))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum CheckerKind {
    /// Split on whitespace
    #[default]
    Tokens,
    /// Line by line, ignoring trailing whitespace
    Lines,
    /// Byte for byte
    Exact,
    /// The output ends with the answer's tokens
    Ending,
    /// The answer's tokens are somewhere in the output, in a row
    Contains,
    /// Only the numbers count
    Numbers,
    /// The answer is a regular expression to find in the output
    Regex,
    /// The Kattis default validator, or a program that exits with 42 or 43
    Kattis,
    /// A testlib checker program
    Testlib,
    /// Line by line on tokens, or a checker program for CMS
    Cms,
    /// The last `Score = N` of a checker program, or else of the solution's standard error
    Score,
}

impl CheckerKind {
    /// `None` if it does more than compare two texts.
    pub fn comparison(self, tolerance: Option<f64>) -> Option<Comparison> {
        Some(match self {
            Self::Tokens => Comparison::Tokens { tolerance },
            Self::Lines => Comparison::Lines,
            Self::Exact => Comparison::Exact,
            Self::Ending => Comparison::Loose(Loose::Ending),
            Self::Contains => Comparison::Loose(Loose::Contains),
            Self::Numbers => Comparison::Loose(Loose::Numbers { tolerance }),
            Self::Regex => Comparison::Loose(Loose::Regex),
            Self::Kattis => {
                Comparison::Kattis(TokenRules { ignores_case: true, ..TokenRules::default() })
            }
            Self::Cms => Comparison::Cms,
            Self::Testlib | Self::Score => return None,
        })
    }
}

pub fn comparison(text: &str) -> Parsed<Comparison> {
    checker_kind(text)?
        .comparison(None)
        .ok_or_else(|| format!("`{text}` can only be the checker of a whole problem"))
}

pub fn exit_code(text: &str) -> Parsed<i32> {
    text.trim().parse().map_err(|_| {
        format!("an exit code is a whole number, not \"{}\"", show::shortened(text.trim(), 30))
    })
}

pub fn checker_kind(text: &str) -> Parsed<CheckerKind> {
    clap::ValueEnum::from_str(text, true).map_err(|_| {
        let known =
            "tokens lines exact ending contains numbers regex kattis testlib cms score".split(' ');
        format!("unknown checker `{text}`; {}", near_miss(text, known))
    })
}

pub fn shard(text: &str) -> Parsed<Shard> {
    text.split_once('/')
        .and_then(|(number, count)| Shard::new(number.parse().ok()?, count.parse().ok()?))
        .ok_or_else(|| "write K/N with K from 1 to N, as in 2/8".to_owned())
}

/// Besides the labels of the WHATWG standard, the numbers by which Windows knows its code pages.
pub fn encoding(name: &str) -> Parsed<&'static Encoding> {
    let label = match name.to_ascii_lowercase().trim_start_matches("cp").trim_start_matches("ms") {
        "949" => "euc-kr",
        "932" => "shift_jis",
        "936" => "gbk",
        "950" => "big5",
        _ => name,
    };
    let unknown =
        || format!("\"{name}\" is no known encoding: write one like cp949, gbk or windows-1252");
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(unknown)
}
