//! Cuts a source into tokens, as far as changing it a little, or comparing it with another, needs. Comments are left out.

use std::ops::Range;

const OPERATORS: &str =
    "<<= >>= ..= ... << >> <= >= == != && || ++ -- += -= *= /= %= &= |= ^= -> => :: .. // **";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// C and C++.
    C,
    Java,
    Rust,
    Python,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    Sign,
    /// A string, a character, or a line for the preprocessor that defines nothing.
    Literal,
}

#[derive(Clone)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Range<usize>,
}

impl Syntax {
    /// By a name in the table of languages.
    pub fn of(language: &str) -> Option<Self> {
        match language {
            "c" | "cpp" => Some(Self::C),
            "java" => Some(Self::Java),
            "rust" => Some(Self::Rust),
            "python" | "pypy" | "python2" | "pypy2" => Some(Self::Python),
            _ => None,
        }
    }
}

pub fn tokens_of(source: &str, syntax: Syntax) -> Vec<Token<'_>> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(first) = source[at..].chars().next() {
        let rest = &source[at..];
        let line = || rest.find('\n').unwrap_or(rest.len());
        let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
        let (kind, length) = match first {
            _ if first.is_whitespace() => (None, first.len_utf8()),
            '#' if syntax == Syntax::Python => (None, line()),
            '#' if !rest[1..].trim_start().starts_with("define") => (Some(Kind::Literal), line()),
            '/' if syntax != Syntax::Python && rest.starts_with("//") => (None, line()),
            '/' if syntax != Syntax::Python && rest.starts_with("/*") => {
                (None, rest[2..].find("*/").map_or(rest.len(), |end| end + 4))
            }
            // In Rust, that starts a lifetime or a label.
            '\'' if syntax == Syntax::Rust
                && !rest.starts_with("'\\")
                && rest.chars().nth(2) != Some('\'') =>
            {
                (Some(Kind::Sign), 1)
            }
            '"' | '\'' => (Some(Kind::Literal), quoted_length(rest)),
            '0'..='9' => (Some(Kind::Number), number_length(rest.as_bytes())),
            _ if is_in_word(first) => {
                (Some(Kind::Word), rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()))
            }
            _ => (
                Some(Kind::Sign),
                OPERATORS
                    .split(' ')
                    .find(|sign| rest.starts_with(sign))
                    .map_or(first.len_utf8(), str::len),
            ),
        };
        tokens.extend(kind.map(|kind| Token {
            kind,
            text: &rest[..length],
            span: at..at + length,
        }));
        at += length;
    }
    tokens
}

fn quoted_length(text: &str) -> usize {
    let quote =
        ["\"\"\"", "'''"].into_iter().find(|triple| text.starts_with(triple)).unwrap_or(&text[..1]);
    let mut letters = text.char_indices().skip(quote.len());
    while let Some((at, letter)) = letters.next() {
        if letter == '\\' {
            letters.next();
        } else if text[at..].starts_with(quote) {
            return at + quote.len();
        }
    }
    text.len()
}

fn number_length(text: &[u8]) -> usize {
    let goes_on = |at: usize| match text[at..] {
        [b'.' | b'\'', next, ..] => next.is_ascii_digit(),
        [b'-' | b'+', ..] => matches!(text[..at], [.., b'0'..=b'9', b'e' | b'E']),
        [byte, ..] => byte.is_ascii_alphanumeric() || byte == b'_',
        [] => false,
    };
    (1..).find(|&at| !goes_on(at)).unwrap_or(text.len())
}
