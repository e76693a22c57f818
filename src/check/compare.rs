//! Compares an output with its answer, and says where and how it differs.

use std::io;

use super::excerpt::Place;
use super::hint::hint;
use super::{loose, rule};
use crate::fs::Blob;
use crate::model::{Comparison, Hint, Mismatch, Spacing};

pub struct Difference {
    pub mismatch: Mismatch,
    pub hint: Option<Hint>,
}

/// `None` if the output is right.
pub fn compare(
    how: Comparison,
    expected: Blob<'_>,
    actual: Blob<'_>,
) -> io::Result<Option<Difference>> {
    if let Comparison::Loose(rule) = how {
        let mismatch = loose::mismatch(rule, expected, actual)?;
        return Ok(mismatch.map(|mismatch| Difference { mismatch, hint: None }));
    }
    if let (Blob::Bytes(expected), Blob::Bytes(actual)) = (expected, actual)
        && expected == actual
    {
        return Ok(None);
    }
    let pair = &mut rule::open(how, expected, actual)?;
    let Some(at) = rule::diverge(how, pair)? else { return Ok(None) };
    let sees_line_ends = match how {
        Comparison::Exact => true,
        Comparison::Kattis(rules) => rules.spacing == Spacing::Same,
        Comparison::Tokens { .. } | Comparison::Lines | Comparison::Cms | Comparison::Loose(_) => {
            false
        }
    };
    let expected = Place::find(&mut pair.expected, at.expected)?;
    let actual = Place::find(&mut pair.actual, at.actual)?;
    let expected = expected.excerpt(sees_line_ends);
    let mismatch = Mismatch {
        line: actual.line,
        expected,
        actual: actual.excerpt(sees_line_ends),
        rule: None,
    };
    Ok(Some(Difference { mismatch, hint: hint(how, pair, at)? }))
}
