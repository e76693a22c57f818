//! Marks every difference between the start of an answer and the start of an output, for people to see.

use super::rule::token_rules;
use super::tokens::are_equal;
use crate::model::{Comparison, Spacing};
use crate::text::is_space;

/// The start of a text, or all of it.
#[derive(Clone, Copy)]
pub struct Start<'a> {
    pub text: &'a [u8],
    pub is_whole: bool,
}

/// The lines of one number in the answer and in the output. A side that has ended has no pieces.
pub struct MarkedLines<'a> {
    pub sides: [Vec<Piece<'a>>; 2],
    /// They differ in white space alone, and the comparison minds that.
    pub differ_in_spacing: bool,
}

/// A token, or the white space between two.
pub struct Piece<'a> {
    pub text: &'a [u8],
    pub differs: bool,
}

struct Side<'a> {
    /// Each with its line end.
    lines: Vec<&'a [u8]>,
    tokens: Vec<&'a [u8]>,
    is_whole: bool,
    /// How many tokens the lines so far have had.
    passed: usize,
}

fn tokens_in(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| is_space(byte)).filter(|token| !token.is_empty())
}

impl<'a> Side<'a> {
    fn of(Start { text, is_whole }: Start<'a>, minds_line_ends: bool) -> Self {
        let text = match text.iter().rposition(|&byte| is_space(byte)) {
            // The last token may go on beyond the start.
            Some(last_space) if !is_whole => &text[..last_space],
            _ if minds_line_ends => text,
            _ => text.trim_ascii_end(),
        };
        let lines = text.split_inclusive(|&byte| byte == b'\n').collect();
        Self { lines, tokens: tokens_in(text).collect(), is_whole, passed: 0 }
    }
}

/// Without a comparison, as under a checker program, nothing is marked.
pub fn mark(
    how: Option<Comparison>,
    texts: [Start<'_>; 2],
) -> impl Iterator<Item = MarkedLines<'_>> {
    let rules = how.and_then(token_rules);
    let spacing = rules.map(|rules| rules.spacing);
    let minds_line_ends = how == Some(Comparison::Exact) || spacing == Some(Spacing::Same);
    let minds_spacing = minds_line_ends || how == Some(Comparison::Lines);
    let mut sides = texts.map(|text| Side::of(text, minds_line_ends));
    let [expected, actual] = &sides;
    // One missing token shifts all the later ones, so where the lines correspond, each stands alone.
    let lines_correspond =
        expected.lines.len() == actual.lines.len() && expected.tokens.len() != actual.tokens.len();
    let is_by_line = spacing != Some(Spacing::Any) || lines_correspond;
    let cut = sides.iter().filter(|side| !side.is_whole).map(|side| side.lines.len()).min();
    let count = cut.unwrap_or(expected.lines.len().max(actual.lines.len()));

    (0..count).map(move |number| {
        let lines =
            sides.each_ref().map(|side| side.lines.get(number).copied().unwrap_or_default());
        let lines = if minds_line_ends { lines } else { lines.map(<[u8]>::trim_ascii_end) };
        let own = lines.map(|line| Vec::from_iter(tokens_in(line)));
        let is_cut = |side: &Side<'_>| !side.is_whole && number + 1 == side.lines.len();
        let pieces = [0, 1].map(|this| {
            let other = &sides[1 - this];
            let (counterparts, may_be_more) = match is_by_line {
                true => (&own[1 - this][..], is_cut(other)),
                false => (other.tokens.get(sides[this].passed..).unwrap_or(&[]), !other.is_whole),
            };
            let mut counterparts = counterparts.iter();
            let mut differs = |token| match counterparts.next() {
                Some(other) if this == 0 => !are_equal(&rules.unwrap_or_default(), token, other),
                Some(other) => !are_equal(&rules.unwrap_or_default(), other, token),
                None => !may_be_more,
            };
            let line = lines[this].strip_suffix(b"\n").unwrap_or(lines[this]);
            let pieces = line.chunk_by(|&a, &b| is_space(a) == is_space(b));
            let piece =
                |text| Piece { text, differs: how.is_some() && is_token(text) && differs(text) };
            Vec::from_iter(pieces.map(piece))
        });
        let differ_in_spacing =
            minds_spacing && own[0] == own[1] && lines[0] != lines[1] && !sides.iter().any(is_cut);
        sides.iter_mut().zip(own).for_each(|(side, tokens)| side.passed += tokens.len());
        MarkedLines { sides: pieces, differ_in_spacing }
    })
}

fn is_token(piece: &[u8]) -> bool {
    piece.first().is_some_and(|&byte| !is_space(byte))
}
