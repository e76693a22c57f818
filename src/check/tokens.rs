//! Compares token by token, for the `tokens` and `kattis` checkers.

use std::io;

use super::number;
use super::stream::{Divergence, Pair, Stream, common_prefix};
use crate::model::TokenRules;
use crate::text::is_space;

/// A longer token is compared piece by piece, as text.
const PIECE: usize = 16 << 10;

pub fn diverge(rules: &TokenRules, pair: &mut Pair<'_>) -> io::Result<Option<Divergence>> {
    let mut pieces = [Vec::new(), Vec::new()];
    loop {
        skip_identical_tokens(pair)?;
        if !spaces_match(rules, pair)? {
            return Ok(Some(pair.position()));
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
fn spaces_match(rules: &TokenRules, pair: &mut Pair<'_>) -> io::Result<bool> {
    if !rules.compares_spaces {
        pair.expected.skip_while(is_space)?;
        pair.actual.skip_while(is_space)?;
        return Ok(true);
    }
    loop {
        match pair.peek()?.map(|byte| byte.filter(|&byte| is_space(byte))) {
            [None, None] => return Ok(true),
            [expected, actual] if expected == actual => pair.advance(1),
            _ => return Ok(false),
        }
    }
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
        let is_same = if rules.ignores_case {
            expected.eq_ignore_ascii_case(actual)
        } else {
            expected == actual
        };
        if expected.len() < PIECE && actual.len() < PIECE {
            return Ok(
                is_same || (is_first_piece && number::is_close(&rules.tolerance, expected, actual))
            );
        }
        if !is_same {
            return Ok(false);
        }
        is_first_piece = false;
    }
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
