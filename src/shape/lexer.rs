//! Cuts the text of a shape into tokens.

use std::ops::Range;

use super::expression::{Int, read_number};
use crate::text::{Mistake, show};

pub type Parsed<T> = Result<T, Box<Mistake>>;

pub const MOST_PLACES: u32 = 18;
const SIGNS: [&str; 18] =
    ["..", "<=", ":", ";", ",", "|", "+", "-", "*", "/", "^", "(", ")", "[", "]", "{", "}", "\n"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Name(&'a str),
    /// With its decimal places.
    Number(Int, u32),
    /// What stands between the quotes, with its backslashes.
    Text(&'a str),
    Sign(&'static str),
    End,
}

/// The last one is [`Token::End`].
pub fn tokens_of(text: &str) -> Parsed<Vec<(Token<'_>, Range<usize>)>> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let (token, length) = if let Some(sign) =
            SIGNS.into_iter().find(|sign| rest.starts_with(sign))
        {
            (Some(Token::Sign(sign)), sign.len())
        } else if first == '#' {
            (None, rest.find('\n').unwrap_or(rest.len()))
        } else if first.is_whitespace() {
            (None, first.len_utf8())
        } else if first == '"' {
            let length = quoted_length(rest)
                .ok_or_else(|| Mistake::new(at..at + 1, "this quote is not closed"))?;
            (Some(Token::Text(&rest[1..length - 1])), length)
        } else if first.is_ascii_digit() {
            let length = number_length(rest.as_bytes());
            let rule =
                "a number has at most 30 digits, 18 of them after the point, and no 0 in front";
            (
                Some(number(&rest[..length]).ok_or_else(|| Mistake::new(at..at + length, rule))?),
                length,
            )
        } else if first.is_alphabetic() || first == '_' {
            let length =
                rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
            (Some(Token::Name(&rest[..length])), length)
        } else {
            let rule = format!("`{}` has no meaning here", show::text(&first.to_string()));
            let help = "a number is written as `n:1..100`, and a token or letters in double quotes";
            return Err(Mistake::new(at..at + first.len_utf8(), rule).with_help(help.to_owned()));
        };
        tokens.extend(token.map(|token| (token, at..at + length)));
        at += length;
    }
    let end = text.trim_end().len();
    tokens.push((Token::End, end..end));
    Ok(tokens)
}

fn quoted_length(text: &str) -> Option<usize> {
    let mut letters = text.char_indices().skip(1).take_while(|&(_, letter)| letter != '\n');
    loop {
        match letters.next()? {
            (at, '"') => return Some(at + 1),
            (_, '\\') => _ = letters.next(),
            _ => {}
        }
    }
}

fn number_length(text: &[u8]) -> usize {
    let digits_from = |start: usize| {
        start + text[start..].iter().take_while(|byte| byte.is_ascii_digit()).count()
    };
    let mut end = digits_from(0);
    if let [b'.', b'0'..=b'9', ..] = text[end..] {
        end = digits_from(end + 1);
    }
    match text[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] => digits_from(end + 1),
        [b'e' | b'E', b'-', b'0'..=b'9', ..] => digits_from(end + 2),
        _ => end,
    }
}

/// `1.5e3` is a whole number, and `0.50` and `1e-2` have two places.
fn number(text: &str) -> Option<Token<'static>> {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let written_places = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let value = read_number(digits.as_bytes(), written_places as u32)?;
    let places = written_places as i64 - exponent.parse::<i8>().map(i64::from).ok()?;
    let value = value.checked_mul(10_i128.checked_pow((-places).max(0) as u32)?)?;
    (value <= 10_i128.pow(30) && places <= MOST_PLACES.into())
        .then_some(Token::Number(value, places.max(0) as u32))
}

/// The letters of a set such as `a-z#.`, in order. `None` if a range runs backwards.
pub fn letters_in(text: &str) -> Option<Vec<char>> {
    let (mut letters, mut rest) = (std::collections::BTreeSet::new(), text.chars());
    let next = |rest: &mut std::str::Chars<'_>| {
        rest.next().and_then(|c| if c == '\\' { rest.next() } else { Some(c) })
    };
    while let Some(first) = next(&mut rest) {
        let is_range = rest.as_str().len() > 1 && rest.as_str().starts_with('-');
        let last = if is_range { rest.next().and_then(|_| next(&mut rest))? } else { first };
        letters.extend(
            Some(first..=last).filter(|range| !range.is_empty() && letters.len() < 1 << 16)?,
        );
    }
    Some(letters.into_iter().collect())
}

pub fn unescaped(text: &str) -> String {
    text.split("\\\\").map(|part| part.replace('\\', "")).collect::<Vec<_>>().join("\\")
}
