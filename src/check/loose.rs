//! The comparisons that let a program print more than the answer. They hold both texts in memory.

use std::io;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::number::is_close;
use super::vpl;
use crate::fs::{self, Blob};
use crate::model::{ClassroomRule, Excerpt, Loose, Mismatch, Tolerance, VplRule};
use crate::text::{decode, show};

const LONGEST_EXCERPT: usize = 56;

/// `None` if the output is right. It is an error if the answer must be a regular expression, and is none.
pub fn mismatch(rule: Loose, answer: Blob<'_>, output: Blob<'_>) -> io::Result<Option<Mismatch>> {
    let [answer, output] = [answer, output].map(|text| fs::read_start(text, u64::MAX));
    let (answer, output) = (answer?, output?);
    let excerpt = |bytes: &[u8]| {
        let text = show::one_line(&decode::to_utf8(bytes), LONGEST_EXCERPT);
        (!text.is_empty()).then_some(Excerpt { text, column: 0 })
    };
    Ok((!accepts(rule, &answer, &output)?).then(|| Mismatch {
        line: 1,
        expected: excerpt(&answer),
        actual: excerpt(&output),
        rule: Some(rule),
    }))
}

pub fn accepts(rule: Loose, answer: &[u8], output: &[u8]) -> io::Result<bool> {
    let (answer, output) = (&as_text(answer), &as_text(output));
    Ok(match rule {
        Loose::Classroom(ClassroomRule::Exact) => output.trim() == answer.trim(),
        Loose::Classroom(ClassroomRule::Included) => output.contains(answer.trim()),
        Loose::Vpl(VplRule::Numbers { at_end }) => vpl::has_numbers(answer, output, at_end),
        Loose::Vpl(VplRule::Words) => vpl::ends_with_words(answer, output),
        Loose::Vpl(VplRule::Exact { at_end }) => vpl::is_exactly(answer, output, at_end),
        Loose::Vpl(VplRule::Regex) => pattern(answer)?.is_match(output),
        // Every output holds an empty answer, which would leave nothing to check.
        _ if answer.trim().is_empty() => output.trim().is_empty(),
        Loose::Ending => ends_with(answer, output),
        Loose::Contains => contains(&with_plain_signs(answer), &with_plain_signs(output)),
        Loose::Numbers { .. } if numbers_in(answer).next().is_none() => ends_with(answer, output),
        Loose::Numbers { tolerance } => {
            have_same_numbers(&with_plain_signs(answer), &with_plain_signs(output), tolerance)
        }
        Loose::Regex => pattern(answer.trim_end_matches('\n'))?.is_match(output.trim()),
    })
}

/// With LF for CRLF. Each byte that is not UTF-8 becomes a private character of its own, so that two such
/// texts are equal only if their bytes are.
fn as_text(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in decode::to_utf8(bytes).utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(
            chunk.invalid().iter().filter_map(|&byte| char::from_u32(0xE000 + u32::from(byte))),
        );
    }
    text.replace("\r\n", "\n")
}

fn pattern(text: &str) -> io::Result<Regex> {
    let refusal = |error| {
        io::Error::other(format!("it is no regular expression that caserun knows: {error}"))
    };
    Regex::new(text).map_err(refusal)
}

/// With each minus sign as `-`, and next to its digits.
fn with_plain_signs(text: &str) -> String {
    let after_currency =
        |text: String, sign| text.replace(&format!("-{sign}"), &format!("{sign}-"));
    "$€£¥₩".chars().fold(text.replace('−', "-"), after_currency)
}

fn with_single_spaces(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

fn ends_with(answer: &str, output: &str) -> bool {
    let (answer, output) = (with_single_spaces(answer), with_single_spaces(output));
    let ends_a_prompt =
        |before: &str| before.is_empty() || before.ends_with([' ', ':', '=', '>', '?']);
    output.strip_suffix(&answer).is_some_and(ends_a_prompt)
}

fn contains(answer: &str, output: &str) -> bool {
    let (answer, output) = (with_single_spaces(answer), with_single_spaces(output));
    output.match_indices(&answer).any(|(start, _)| {
        let (before, after) = (&output[..start], &output[start + answer.len()..]);
        !are_joined(before, &answer) && !are_joined(&answer, after)
    })
}

/// Whether the end of `left` and the start of `right` are parts of one word or one number.
fn are_joined(left: &str, right: &str) -> bool {
    let (mut left, mut right) = (left.chars().rev(), right.chars());
    let is_digit = |letter: Option<char>| letter.is_some_and(|letter| letter.is_ascii_digit());
    match (left.next(), right.next()) {
        (Some('-'), first) => is_digit(first),
        (Some('.'), first) => {
            is_digit(first) && !left.next().is_some_and(|c| c.is_alphabetic() || c == '.')
        }
        (Some(','), first) => is_digit(first) && is_digit(left.next()),
        (last, Some('.' | ',')) => is_digit(last) && is_digit(right.next()),
        // Korean puts a particle right after a number or a Latin word.
        (Some(last), Some(first)) if last.is_ascii() == first.is_ascii() => {
            !last.is_ascii() || (last.is_ascii_alphanumeric() && first.is_ascii_alphanumeric())
        }
        _ => false,
    }
}

fn numbers_in(text: &str) -> impl Iterator<Item = &str> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"(?:\B-)?(?:(?:\d+(?:\.\d+)?|\B\.\d+)(?:[eE][-+]?\d+)?|\b(?:inf|Infinity|nan|NaN)\b)",
        )
        .expect("the pattern is well formed")
    });
    NUMBER.find_iter(text).map(|number| number.as_str())
}

/// `2.50` is `2.5`, and `3.0` is `3`. Digits are compared as text, since they may be too many for a float.
fn have_same_numbers(answer: &str, output: &str, tolerance: Option<f64>) -> bool {
    fn shortest(number: &str) -> &str {
        if number.contains('.') {
            number.trim_end_matches('0').trim_end_matches('.')
        } else {
            number
        }
    }
    let tolerance = Tolerance::decimal(tolerance.unwrap_or_default());
    let is_same = |expected: &str, actual: &str| {
        let has_exponent = expected.contains(['e', 'E']) || actual.contains(['e', 'E']);
        let is_exact = !has_exponent && tolerance == Tolerance::decimal(0.0);
        let (expected, actual) =
            if is_exact { (shortest(expected), shortest(actual)) } else { (expected, actual) };
        let is_zero = |number: &str| number.bytes().all(|byte| b"-0".contains(&byte));
        expected == actual
            || (is_zero(expected) && is_zero(actual))
            || is_close(&tolerance, expected.as_bytes(), actual.as_bytes())
    };
    let mut actual = numbers_in(output);
    numbers_in(answer).all(|expected| actual.next().is_some_and(|actual| is_same(expected, actual)))
        && actual.next().is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_may_be_printed_but_no_part_of_a_word_or_a_number_will_do() {
        let numbers = Loose::Numbers { tolerance: None };
        let rows: [(Loose, &str, &[&str], &[&str]); 11] = [
            (
                Loose::Ending,
                "5\n",
                &["5", "a: b: 5\r\n", "Sum=5"],
                &["15", "-5", "2.5", "5 bye", ""],
            ),
            (Loose::Ending, "1 2\n3", &["n? 1\n2\n3\n"], &["1 2", "11 2 3"]),
            (Loose::Ending, "", &["\n"], &["x"]),
            (
                Loose::Contains,
                "5",
                &["It is 5.", "15 5 15", "합은 5입니다"],
                &["15", "-5", "5.1", "0.5", "51", "-.5", "-$5", "−5"],
            ),
            (Loose::Contains, "POSSIBLE", &["POSSIBLE!"], &["IMPOSSIBLE", "possible"]),
            (Loose::Contains, "가능", &["답: 가능"], &["불가능"]),
            (
                numbers,
                "3 -2.5",
                &["x=3, y=-2.50.", "3.0\n-2.5"],
                &["3 2.5", "3", "3 -2.5 0", "3 -2.51", "nan 3 -2.5"],
            ),
            (
                numbers,
                "9007199254740993",
                &["n: 9007199254740993.00"],
                &["9007199254740992", "9007199254740992.0", "-$9007199254740993"],
            ),
            (numbers, "YES", &["n: YES"], &["NO", ""]),
            (Loose::Numbers { tolerance: Some(0.01) }, "1.5", &["about 1.504"], &["about 1.6"]),
            (Loose::Regex, "^a+ \\d$\r\n", &["aa 1\n"], &["b aa 1", "aa x"]),
        ];
        for (rule, answer, right, wrong) in rows {
            for (outputs, is_right) in [(right, true), (wrong, false)] {
                for output in outputs {
                    let verdict = accepts(rule, answer.as_bytes(), output.as_bytes()).unwrap();
                    assert_eq!(verdict, is_right, "{rule:?} {answer:?} {output:?}");
                }
            }
        }
        assert!(!accepts(Loose::Ending, b"\xB0\xA1", b"\xB3\xAA").unwrap());
        assert!(accepts(Loose::Regex, b"(", b"(").is_err());
    }
}
