//! The built-in checkers, and what they say about a wrong answer.

use std::io;

use super::excerpt::Excerpt;
use super::number::Tolerance;
use super::stream::{Content, Divergence, Pair, Reading, Stream};
use super::tokens::TokenRules;
use crate::text::is_space;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Tokens { tolerance: Option<f64> },
    Lines,
    Exact,
    Kattis(TokenRules),
}

/// The first difference that matters.
pub struct Mismatch {
    /// In the output.
    pub line: u64,
    /// Each side's text there, in quotes, or `end of output`.
    pub expected: String,
    pub actual: String,
    /// The setting under which the output would pass, if there is one.
    pub hint: Option<String>,
}

impl Comparison {
    pub fn check(self, expected: Content<'_>, actual: Content<'_>) -> io::Result<Option<Mismatch>> {
        if let (Content::Bytes(expected), Content::Bytes(actual)) = (expected, actual)
            && expected == actual
        {
            return Ok(None);
        }
        let Some(at) = self.diverge(expected, actual)? else { return Ok(None) };
        let excerpt =
            |content, offset| Excerpt::read(Stream::open(content, self.reading())?, offset);
        let wanted = excerpt(expected, at.expected)?;
        let got = excerpt(actual, at.actual)?;
        let sees_line_ends = match self {
            Self::Exact => true,
            Self::Kattis(rules) => rules.compares_spaces,
            Self::Tokens { .. } | Self::Lines => false,
        };
        Ok(Some(Mismatch {
            line: got.line,
            expected: wanted.shown(sees_line_ends),
            actual: got.shown(sees_line_ends),
            hint: self.hint(expected, actual)?,
        }))
    }

    fn reading(self) -> Reading {
        match self {
            Self::Tokens { .. } | Self::Lines => Reading::Text,
            Self::Exact | Self::Kattis(_) => Reading::Raw,
        }
    }

    fn diverge(self, expected: Content<'_>, actual: Content<'_>) -> io::Result<Option<Divergence>> {
        let pair = &mut Pair {
            expected: Stream::open(expected, self.reading())?,
            actual: Stream::open(actual, self.reading())?,
        };
        match self {
            Self::Tokens { tolerance } => {
                let tolerance = tolerance.map(Tolerance::decimal).unwrap_or_default();
                TokenRules { tolerance, ..TokenRules::default() }.diverge(pair)
            }
            Self::Kattis(rules) => rules.diverge(pair),
            Self::Lines => diverge_in_lines(pair),
            Self::Exact => {
                pair.skip_identical()?;
                Ok((pair.peek()? != [None, None]).then(|| pair.position()))
            }
        }
    }

    fn hint(self, expected: Content<'_>, actual: Content<'_>) -> io::Result<Option<String>> {
        for (lenient, hint) in self.leniencies() {
            if lenient != self && lenient.diverge(expected, actual)?.is_none() {
                return Ok(Some(hint));
            }
        }
        Ok(None)
    }

    /// Checkers that forgive one more thing than this one does, each with its advice.
    fn leniencies(self) -> Vec<(Self, String)> {
        let advice = |what: &str, way: &str| format!("only {what} differs: {way} would accept it");
        let tolerances = ["1e-9", "1e-6", "1e-4", "1e-2"].map(|text| (text, text.parse().ok()));
        if let Self::Kattis(rules) = self {
            let spaces = Self::Kattis(TokenRules { compares_spaces: false, ..rules });
            let case = Self::Kattis(TokenRules { ignores_case: true, ..rules });
            let rounding = tolerances.map(|(text, value)| {
                let tolerance = Tolerance { is_decimal: true, absolute: value, relative: value };
                let way = format!("the checker argument `float_tolerance {text}`");
                (Self::Kattis(TokenRules { tolerance, ..rules }), advice("float rounding", &way))
            });
            let plain = [
                (spaces, advice("whitespace", "dropping `space_change_sensitive`")),
                (case, advice("letter case", "dropping `case_sensitive`")),
                (Self::Tokens { tolerance: None }, advice("the encoding", "--checker tokens")),
            ];
            return plain.into_iter().chain(rounding).collect();
        }
        let case = Self::Kattis(TokenRules { ignores_case: true, ..TokenRules::default() });
        let checker = if matches!(self, Self::Tokens { .. }) { "" } else { "--checker tokens " };
        let rounding = tolerances.map(|(text, tolerance)| {
            let way = format!("{checker}--float-tolerance {text}");
            (Self::Tokens { tolerance }, advice("float rounding", &way))
        });
        let plain = [
            (
                Self::Tokens { tolerance: None },
                advice("whitespace or encoding", "--checker tokens"),
            ),
            (case, advice("letter case", "--checker kattis")),
        ];
        plain.into_iter().chain(rounding).collect()
    }
}

/// Two lines are equal but for trailing space exactly if only space is left where they part.
/// Beyond its end, a file counts as blank lines.
fn diverge_in_lines(pair: &mut Pair<'_>) -> io::Result<Option<Divergence>> {
    loop {
        pair.skip_identical()?;
        if pair.peek()? == [None, None] {
            return Ok(None);
        }
        let parting = pair.position();
        for side in [&mut pair.expected, &mut pair.actual] {
            side.skip_while(|byte| byte != b'\n' && is_space(byte))?;
            match side.peek()? {
                Some(b'\n') => side.advance(1),
                Some(_) => return Ok(Some(parting)),
                None => {}
            }
        }
    }
}
