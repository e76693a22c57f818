//! What would have made a wrong output right.

use std::io;

use super::loose;
use super::rule::{diverge, open, reading, token_rules};
use super::stream::{Divergence, Pair, Reading};
use crate::fs::Blob;
use crate::model::{Comparison, Hint, Leniency, Loose, Spacing, TokenRules, Tolerance};

/// From the strictest tolerance that is worth suggesting to the loosest.
const DIGITS: [u8; 4] = [9, 6, 4, 2];

/// `how` has rejected the pair, `at` this place.
pub fn hint(how: Comparison, pair: &mut Pair<'_>, at: Divergence) -> io::Result<Option<Hint>> {
    let leniencies = [Leniency::Spacing, Leniency::LetterCase, Leniency::Encoding];
    for forgives in leniencies.into_iter().chain(DIGITS.map(Leniency::Rounding)) {
        let lenient = relaxed(how, forgives);
        if lenient != how && accepts(lenient, how, pair, at)? {
            return Ok(Some(Hint::Lenient { forgives, instead_of: how }));
        }
    }
    Ok(match (pair.expected.content(), pair.actual.content()) {
        (_, Blob::Bytes([])) => Some(Hint::NothingPrinted),
        (Blob::Bytes(expected), Blob::Bytes(actual)) if follows_a_prompt(expected, actual) => {
            Some(Hint::PromptBeforeAnswer)
        }
        (Blob::Bytes(expected), Blob::Bytes(actual)) if has_only_more_text(expected, actual) => {
            Some(Hint::NumbersAreRight)
        }
        _ => None,
    })
}

/// Whether `lenient` accepts the pair. It goes on from where `how` stopped, and the pair is read
/// again only if that leaves a doubt.
fn accepts(
    lenient: Comparison,
    how: Comparison,
    pair: &mut Pair<'_>,
    at: Divergence,
) -> io::Result<bool> {
    pair.go_to(at)?;
    let rules = token_rules(how);
    if rules.is_none() {
        pair.go_to_token_start()?;
    }
    match diverge(lenient, pair)? {
        // An earlier number may have passed only under the tolerance of `how`.
        None if reading(lenient) == reading(how)
            && rules.is_none_or(|rules| !rules.tolerance.is_set()) =>
        {
            return Ok(true);
        }
        None => {}
        Some(_) if reading(how) == Reading::Text || reading(lenient) == reading(how) => {
            return Ok(false);
        }
        Some(place) => {
            pair.go_to(place)?;
            if pair.expected.is_ordinary_here()? && pair.actual.is_ordinary_here()? {
                return Ok(false);
            }
        }
    }
    let anew = &mut open(lenient, pair.expected.content(), pair.actual.content())?;
    Ok(diverge(lenient, anew)?.is_none())
}

/// The checker that forgives one more thing than `how` does.
fn relaxed(how: Comparison, forgives: Leniency) -> Comparison {
    let power = |digits: u8| 1.0 / 10_f64.powi(digits.into());
    let tolerance = if let Comparison::Tokens { tolerance } = how { tolerance } else { None };
    match (how, forgives) {
        (Comparison::Kattis(rules), Leniency::Spacing) => {
            Comparison::Kattis(TokenRules { spacing: Spacing::Any, ..rules })
        }
        (Comparison::Kattis(rules), Leniency::LetterCase) => {
            Comparison::Kattis(TokenRules { ignores_case: true, ..rules })
        }
        (Comparison::Kattis(rules), Leniency::Rounding(digits)) => {
            Comparison::Kattis(TokenRules { tolerance: Tolerance::decimal(power(digits)), ..rules })
        }
        (Comparison::Kattis(_), Leniency::Encoding) | (_, Leniency::Spacing) => {
            Comparison::Tokens { tolerance }
        }
        (_, Leniency::Encoding) => how,
        (_, Leniency::LetterCase) => Comparison::Kattis(TokenRules {
            ignores_case: true,
            spacing: Spacing::Any,
            tolerance: tolerance.map(Tolerance::decimal).unwrap_or_default(),
        }),
        (_, Leniency::Rounding(digits)) => Comparison::Tokens { tolerance: Some(power(digits)) },
    }
}

fn follows_a_prompt(expected: &[u8], actual: &[u8]) -> bool {
    let answer = expected.trim_ascii();
    let Some(prompt) = actual.trim_ascii_end().strip_suffix(answer) else { return false };
    let has_words = prompt.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii());
    let ends_before_answer = prompt.last().is_some_and(|byte| b" \t\n:=>?".contains(byte));
    !answer.is_empty() && has_words && ends_before_answer
}

/// Whether the answer is numbers alone, and the output is the same numbers among words.
fn has_only_more_text(expected: &[u8], actual: &[u8]) -> bool {
    const LONGEST: usize = 4 << 10;
    let is_in_word = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    actual.len() <= LONGEST
        && actual.iter().filter(|byte| is_in_word(byte)).count() > 2
        && !expected.iter().any(is_in_word)
        && loose::accepts(Loose::Numbers { tolerance: None }, expected, actual).unwrap_or(false)
}
