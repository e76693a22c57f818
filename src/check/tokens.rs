//! Compares token by token, for the `tokens` and `kattis` checkers.

use std::io;

use super::number;
use super::skim::{Form, Skimmer};
use super::stream::{Divergence, Pair, Stream, common_prefix};
use crate::model::{Spacing, TokenRules};
use crate::text::is_space;

/// A longer token is compared piece by piece, as text.
const PIECE: usize = 16 << 10;

pub fn diverge(rules: &TokenRules, pair: &mut Pair<'_>) -> io::Result<Option<Divergence>> {
    let mut pieces = [Vec::new(), Vec::new()];
    let mut skimmer = Skimmer::new(Form::Tokens(*rules));
    loop {
        skip_identical_tokens(pair)?;
        skimmer.skim(pair)?;
        if let Some(parting) = diverge_in_spaces(rules.spacing, pair)? {
            return Ok(Some(parting));
        }
        if pair.peek()? == [None, None] {
            return Ok(None);
        }
        let start = pair.position();
        if !tokens_match(rules, pair, &mut pieces)? {
            return Ok(Some(start));
        }
    }
}

/// Moves both sides to their next token.
fn diverge_in_spaces(spacing: Spacing, pair: &mut Pair<'_>) -> io::Result<Option<Divergence>> {
    if spacing == Spacing::Same {
        loop {
            match pair.peek()?.map(|byte| byte.filter(|&byte| is_space(byte))) {
                [None, None] => return Ok(None),
                [expected, actual] if expected == actual => pair.advance(1),
                _ => return Ok(Some(pair.position())),
            }
        }
    }
    let start = pair.position();
    let mut line_ends = [0, 0];
    for (side, count) in [&mut pair.expected, &mut pair.actual].into_iter().zip(&mut line_ends) {
        let note = |bytes: &[u8]| *count += bytes.iter().filter(|&&byte| byte == b'\n').count();
        side.take_while(is_space, usize::MAX, note)?;
    }
    let differs = spacing == Spacing::SameLines && line_ends[0] != line_ends[1];
    Ok((differs && pair.peek()? != [None, None]).then_some(start))
}

fn tokens_match(
    rules: &TokenRules,
    pair: &mut Pair<'_>,
    pieces: &mut [Vec<u8>; 2],
) -> io::Result<bool> {
    let [expected, actual] = pieces;
    let mut is_first_piece = true;
    loop {
        read_piece(&mut pair.expected, expected)?;
        read_piece(&mut pair.actual, actual)?;
        let is_last_piece = expected.len() < PIECE && actual.len() < PIECE;
        if is_first_piece && is_last_piece {
            return Ok(are_equal(rules, expected, actual));
        }
        let is_same = is_same_text(rules, expected, actual);
        if is_last_piece || !is_same {
            return Ok(is_same);
        }
        is_first_piece = false;
    }
}

/// For two whole tokens.
pub fn are_equal(rules: &TokenRules, expected: &[u8], actual: &[u8]) -> bool {
    is_same_text(rules, expected, actual) || number::is_close(&rules.tolerance, expected, actual)
}

fn is_same_text(rules: &TokenRules, expected: &[u8], actual: &[u8]) -> bool {
    expected == actual || (rules.ignores_case && expected.eq_ignore_ascii_case(actual))
}

fn read_piece(stream: &mut Stream<'_>, piece: &mut Vec<u8>) -> io::Result<()> {
    piece.clear();
    stream.take_while(|byte| !is_space(byte), PIECE, |bytes| piece.extend_from_slice(bytes))
}

/// The fast path: whole tokens that are the same bytes match under any rules.
fn skip_identical_tokens(pair: &mut Pair<'_>) -> io::Result<()> {
    let expected = pair.expected.chunk()?;
    let actual = pair.actual.chunk()?;
    let shared = &expected[..common_prefix(expected, actual)];
    let whole_tokens = shared.iter().rposition(|&byte| is_space(byte)).unwrap_or(0);
    pair.advance(whole_tokens);
    Ok(())
}
