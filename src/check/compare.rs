//! The built-in checkers.

use std::io;

use super::stream::{Divergence, Pair, Reading, Stream};
use super::{excerpt, tokens};
use crate::fs::Blob;
use crate::model::{Comparison, Mismatch, Spacing, TokenRules, Tolerance};
use crate::text::is_space;

/// `None` if the output is right.
pub fn compare(
    how: Comparison,
    expected: Blob<'_>,
    actual: Blob<'_>,
) -> io::Result<Option<Mismatch>> {
    if let (Blob::Bytes(expected), Blob::Bytes(actual)) = (expected, actual)
        && expected == actual
    {
        return Ok(None);
    }
    let Some(at) = diverge(how, expected, actual)? else { return Ok(None) };
    let sees_line_ends = match how {
        Comparison::Exact => true,
        Comparison::Kattis(rules) => rules.spacing == Spacing::Same,
        Comparison::Tokens { .. } | Comparison::Lines | Comparison::Cms => false,
    };
    let expected = excerpt::Place::find(Stream::open(expected, reading(how))?, at.expected)?;
    let actual = excerpt::Place::find(Stream::open(actual, reading(how))?, at.actual)?;
    Ok(Some(Mismatch {
        line: actual.line,
        expected: expected.excerpt(sees_line_ends),
        actual: actual.excerpt(sees_line_ends),
    }))
}

fn reading(how: Comparison) -> Reading {
    match how {
        Comparison::Tokens { .. } | Comparison::Lines => Reading::Text,
        _ if cfg!(windows) => Reading::LineEnds,
        Comparison::Exact | Comparison::Kattis(_) | Comparison::Cms => Reading::Raw,
    }
}

pub fn diverge(
    how: Comparison,
    expected: Blob<'_>,
    actual: Blob<'_>,
) -> io::Result<Option<Divergence>> {
    let pair = &mut Pair {
        expected: Stream::open(expected, reading(how))?,
        actual: Stream::open(actual, reading(how))?,
    };
    match how {
        Comparison::Tokens { tolerance } => {
            let tolerance = tolerance.map(Tolerance::decimal).unwrap_or_default();
            tokens::diverge(&TokenRules { tolerance, ..TokenRules::default() }, pair)
        }
        Comparison::Kattis(rules) => tokens::diverge(&rules, pair),
        Comparison::Cms => tokens::diverge(
            &TokenRules { spacing: Spacing::SameLines, ..TokenRules::default() },
            pair,
        ),
        Comparison::Lines => diverge_in_lines(pair),
        Comparison::Exact => {
            pair.skip_identical()?;
            Ok((pair.peek()? != [None, None]).then(|| pair.position()))
        }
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
