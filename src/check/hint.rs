//! What would have made a wrong output right.

use std::io;

use super::compare::diverge;
use crate::fs::Blob;
use crate::model::{Comparison, Hint, Leniency, Spacing, TokenRules, Tolerance};

/// From the strictest tolerance that is worth suggesting to the loosest.
const DIGITS: [u8; 4] = [9, 6, 4, 2];

/// `actual` is an output that `how` has rejected.
pub fn hint(how: Comparison, expected: Blob<'_>, actual: Blob<'_>) -> io::Result<Option<Hint>> {
    let leniencies = [Leniency::Spacing, Leniency::LetterCase, Leniency::Encoding];
    for forgives in leniencies.into_iter().chain(DIGITS.map(Leniency::Rounding)) {
        let lenient = relaxed(how, forgives);
        if lenient != how && diverge(lenient, expected, actual)?.is_none() {
            return Ok(Some(Hint::Lenient { forgives, instead_of: how }));
        }
    }
    Ok(match (expected, actual) {
        (_, Blob::Bytes([])) => Some(Hint::NothingPrinted),
        (Blob::Bytes(expected), Blob::Bytes(actual)) if follows_a_prompt(expected, actual) => {
            Some(Hint::PromptBeforeAnswer)
        }
        _ => None,
    })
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
