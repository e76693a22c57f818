//! Where two texts part under each of the built-in checkers.

use std::io;

use super::sieve::is_blank;
use super::skim::{Form, Skimmer};
use super::stream::{Divergence, Pair, Reading, Stream};
use super::tokens;
use crate::fs::Blob;
use crate::model::{Comparison, Spacing, TokenRules, Tolerance};

pub fn reading(how: Comparison) -> Reading {
    match how {
        Comparison::Tokens { .. } | Comparison::Lines | Comparison::Loose(_) => Reading::Text,
        _ if cfg!(windows) => Reading::LineEnds,
        Comparison::Exact | Comparison::Kattis(_) | Comparison::Cms => Reading::Raw,
    }
}

pub fn open<'a>(how: Comparison, expected: Blob<'a>, actual: Blob<'a>) -> io::Result<Pair<'a>> {
    let expected = Stream::open(expected, reading(how))?;
    Ok(Pair { expected, actual: Stream::open(actual, reading(how))? })
}

/// `None` if it does not compare by tokens.
pub fn token_rules(how: Comparison) -> Option<TokenRules> {
    match how {
        Comparison::Tokens { tolerance } => {
            let tolerance = tolerance.map(Tolerance::decimal).unwrap_or_default();
            Some(TokenRules { tolerance, ..TokenRules::default() })
        }
        Comparison::Kattis(rules) => Some(rules),
        Comparison::Cms => {
            Some(TokenRules { spacing: Spacing::SameLines, ..TokenRules::default() })
        }
        Comparison::Lines | Comparison::Exact | Comparison::Loose(_) => None,
    }
}

/// `None` if all that is left of the pair matches.
pub fn diverge(how: Comparison, pair: &mut Pair<'_>) -> io::Result<Option<Divergence>> {
    match token_rules(how) {
        Some(rules) => tokens::diverge(&rules, pair),
        None if how == Comparison::Lines => diverge_in_lines(pair),
        None => {
            pair.skip_identical()?;
            Ok((pair.peek()? != [None, None]).then(|| pair.position()))
        }
    }
}

/// Two lines are equal but for trailing space exactly if only space is left where they part.
/// Beyond its end, a file counts as blank lines.
fn diverge_in_lines(pair: &mut Pair<'_>) -> io::Result<Option<Divergence>> {
    let mut skimmer = Skimmer::new(Form::Lines);
    loop {
        skimmer.skim(pair)?;
        pair.skip_identical()?;
        if pair.peek()? == [None, None] {
            return Ok(None);
        }
        let parting = pair.position();
        for side in [&mut pair.expected, &mut pair.actual] {
            side.skip_while(is_blank)?;
            match side.peek()? {
                Some(b'\n') => side.advance(1),
                Some(_) => return Ok(Some(parting)),
                None => {}
            }
        }
    }
}
