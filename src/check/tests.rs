use std::io::Write;

use proptest::prelude::*;

use super::compare;
use super::kattis_arguments::parse as kattis_rules;
use crate::fs::Blob;
use crate::model::{Comparison, Excerpt, Hint, Leniency, Mismatch};
use crate::seeded;

const TOKENS: Comparison = Comparison::Tokens { tolerance: None };
const FLOATS: Comparison = Comparison::Tokens { tolerance: Some(1e-6) };

fn kattis(arguments: &str) -> Comparison {
    Comparison::Kattis(kattis_rules(&shell_words::split(arguments).unwrap()).unwrap())
}

fn check(
    how: Comparison,
    expected: impl AsRef<[u8]>,
    actual: impl AsRef<[u8]>,
) -> Option<Mismatch> {
    let found = compare(how, Blob::Bytes(expected.as_ref()), Blob::Bytes(actual.as_ref()));
    found.unwrap().map(|difference| difference.mismatch)
}

fn forgiven(how: Comparison, expected: &str, actual: &str) -> Option<Leniency> {
    let found = compare(how, Blob::Bytes(expected.as_bytes()), Blob::Bytes(actual.as_bytes()));
    match found.unwrap()?.hint {
        Some(Hint::Lenient { forgives, .. }) => Some(forgives),
        _ => None,
    }
}

fn check_files(how: Comparison, expected: &[u8], actual: &[u8]) -> Option<Mismatch> {
    let [expected, actual] = [expected, actual].map(|bytes| {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(bytes).unwrap();
        file
    });
    let found = compare(how, Blob::File(expected.path()), Blob::File(actual.path()));
    found.unwrap().map(|difference| difference.mismatch)
}

fn side(excerpt: Option<Excerpt>) -> String {
    excerpt.map_or("end of output".to_owned(), |excerpt| format!("\"{}\"", excerpt.text))
}

#[test]
fn each_checker_follows_its_rule() {
    let cases: &[(Comparison, &[u8], &[u8], bool)] = &[
        (TOKENS, b"1 2\n", b"\n1\t\x0B2", true),
        (TOKENS, b"1 2", b"12", false),
        (TOKENS, b"1 2", b"1 2 3", false),
        (TOKENS, b"1 2", b"1", false),
        (TOKENS, b"Liar", b"liar", false),
        (TOKENS, b"1.0", b"1", false),
        (TOKENS, b"", b" \n", true),
        (TOKENS, b"\xEF\xBB\xBF1\xC2\xA02\r\n\x1A", b"1 2", true),
        (TOKENS, b"\xFF 1", b"\xFF\n1", true),
        (TOKENS, b"\xFF", b"\xFE", false),
        (TOKENS, b"7", b"\xFF\xFE7\0\r\0\n\0", true),
        (TOKENS, b"1 \x1A 2", b"1", false),
        (FLOATS, b"0.1", b"0.100001", true),
        (FLOATS, b"0.1", b"0.1000011", false),
        (FLOATS, b"1e9", b"1000000900", true),
        (FLOATS, b"1000000000", b"1000000001", false),
        (FLOATS, b"0", b"-0.0", true),
        (FLOATS, b"1.0", b"nan", false),
        (FLOATS, b"inf", b"1e999", false),
        (FLOATS, b"1e999", b"5.0", false),
        (Comparison::Lines, b"a b \r\nc\r\n\r\n", b"a b\nc", true),
        (Comparison::Lines, b"a\rb\r", b"a\nb\n", true),
        (Comparison::Lines, b"a b", b"a  b", false),
        (Comparison::Lines, b"a\nb", b"a\n\nb", false),
        (Comparison::Lines, b"a", b" a", false),
        (Comparison::Exact, b"a\n", b"a", false),
        (Comparison::Exact, b"\xEF\xBB\xBFa", b"a", false),
        (kattis(""), b"YES 1", b"yes\n1\n", true),
        (kattis("case_sensitive"), b"YES", b"yes", false),
        (kattis("space_change_sensitive"), b"a b\n", b"A b\n", true),
        (kattis("space_change_sensitive"), b"a b\n", b"a b", false),
        (kattis("float_absolute_tolerance 1"), b"100", b"101", true),
        (kattis("float_absolute_tolerance 0.5"), b"100", b"101", false),
        (kattis("float_relative_tolerance 0.01"), b"100 0", b"101 0.", true),
        (kattis("float_tolerance 1"), b".5", b"+5E-1", true),
        (kattis("float_tolerance 1"), b"1", b"0x1", false),
        (kattis("float_tolerance 1"), b"1", b"1e", false),
        (kattis("float_tolerance 1"), b"NaN", b"nan", true),
    ];
    for &(how, expected, actual, passes) in cases {
        let shown = (expected.escape_ascii().to_string(), actual.escape_ascii().to_string());
        assert_eq!(check(how, expected, actual).is_none(), passes, "{how:?} {shown:?}");
        assert_eq!(check_files(how, expected, actual).is_none(), passes, "{how:?} {shown:?}");
    }
}

#[test]
fn bad_kattis_arguments_are_refused() {
    for (arguments, complaint) in [
        ("float_tolerance 1 float_absolute_tolerance 2", "second time"),
        ("float_tolerance", "needs a number"),
        ("float_tolerance -1", "needs a number"),
        ("case_sensitiv", "did you mean `case_sensitive`"),
    ] {
        let error = kattis_rules(&shell_words::split(arguments).unwrap()).unwrap_err();
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn a_mismatch_shows_both_lines_with_what_is_invisible() {
    let words = |m: Mismatch| format!("{} {} {}", m.line, side(m.expected), side(m.actual));
    let shown = |how, expected: &str, actual: &str| words(check(how, expected, actual).unwrap());
    assert_eq!(shown(TOKENS, "1\n2 3\n", "1\r\n2 4 \r\n"), r#"2 "2 3" "2 4·""#);
    assert_eq!(shown(TOKENS, "1\n2\n", "1\n"), r#"2 "2" end of output"#);
    assert_eq!(shown(TOKENS, "1", "1\u{200B}"), r#"1 "1" "1\u{200B}""#);
    if !cfg!(windows) {
        assert_eq!(shown(Comparison::Exact, "1\n", "1\r\n"), r#"1 "1\n" "1\r\n""#);
    }
    let long = |middle| format!("{}{middle}{}", "가 ".repeat(99), " 나".repeat(99));
    let excerpt = shown(TOKENS, &long("x"), &long("y"));
    assert!(excerpt.contains("\"… 가") && excerpt.contains("가 y 나") && !excerpt.contains('\\'));
}

#[test]
fn a_near_miss_names_the_setting_that_would_accept_it() {
    assert_eq!(forgiven(Comparison::Exact, "1\n", "1"), Some(Leniency::Spacing));
    assert_eq!(forgiven(TOKENS, "YES", "Yes"), Some(Leniency::LetterCase));
    assert_eq!(forgiven(FLOATS, "NaN 0.5", "nan 0.5000001"), Some(Leniency::LetterCase));
    assert_eq!(forgiven(TOKENS, "0.333333", "0.33333333"), Some(Leniency::Rounding(6)));
    assert_eq!(forgiven(kattis("case_sensitive"), "YES", "Yes"), Some(Leniency::LetterCase));
    assert_eq!(forgiven(kattis(""), "\u{FEFF}1", "1"), Some(Leniency::Encoding));
    assert_eq!(forgiven(TOKENS, "1000000000", "1000000001"), None);
    let leniency = forgiven(Comparison::Lines, "7 0.333333", "7 0.33333333");
    assert_eq!(leniency, Some(Leniency::Rounding(6)));
    assert_eq!(forgiven(Comparison::Lines, "12", "1 2"), None);
    assert_eq!(forgiven(TOKENS, "YES 1", "Yes 2"), None);
    assert_eq!(forgiven(kattis("float_relative_tolerance 0.5"), "9 0", "7 1e-10"), None);
}

#[test]
fn nothing_changes_at_the_edge_of_a_buffer() {
    for shift in 0..8 {
        let filler = "7".repeat(40 - shift);
        let expected = format!("{filler}\n1 2\n");
        let actual = format!("{filler}\r\n1\u{A0}2\u{1A}\r\n");
        for how in [TOKENS, Comparison::Lines] {
            assert!(check_files(how, expected.as_bytes(), actual.as_bytes()).is_none());
            let wrong = actual.replace('2', "3");
            assert_eq!(check_files(how, expected.as_bytes(), wrong.as_bytes()).unwrap().line, 2);
            assert!(
                check_files(how, expected.as_bytes(), format!("7{actual}").as_bytes()).is_some()
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn streaming_agrees_with_splitting_the_whole_text((a, b) in similar_texts()) {
        let passes = |how| check_files(how, a.as_bytes(), b.as_bytes()).is_none();
        let lines = |text: &str| text.trim_end().lines().map(|l| l.trim_end().to_owned()).collect::<Vec<_>>();
        let lower_a = a.to_lowercase();
        let lower_b = b.to_lowercase();
        prop_assert_eq!(passes(TOKENS), a.split_whitespace().eq(b.split_whitespace()));
        prop_assert_eq!(passes(Comparison::Lines), lines(&a) == lines(&b));
        prop_assert_eq!(passes(Comparison::Exact), a == b);
        prop_assert_eq!(passes(kattis("")), lower_a.split_whitespace().eq(lower_b.split_whitespace()));
        prop_assert_eq!(passes(kattis("space_change_sensitive")), lower_a == lower_b);
    }

}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    #[ignore = "it is slow"]
    fn skimming_agrees_with_splitting_the_whole_text((a, b) in respaced_texts()) {
        let a = a.as_str();
        let tokens = |text: &str| -> Vec<_> {
            let lines = text.lines().zip(1_u64..);
            lines.flat_map(|(line, number)| line.split_whitespace().map(move |token| (token.to_owned(), number))).collect()
        };
        let lines = |text: &str| -> Vec<_> { text.trim_end().lines().map(|line| line.trim_end().to_owned()).collect() };
        let passes = |how| check(how, a, &b).is_none();
        let first_wrong = tokens(a).into_iter().zip(tokens(&b)).find(|(a, b)| a.0 != b.0);
        if let Some((_, (_, line))) = first_wrong {
            prop_assert_eq!(check(TOKENS, a, &b).map(|mismatch| mismatch.line), Some(line));
        }
        prop_assert_eq!(passes(TOKENS), a.split_whitespace().eq(b.split_whitespace()));
        prop_assert_eq!(passes(Comparison::Lines), lines(a) == lines(&b));
        prop_assert_eq!(passes(Comparison::Cms), tokens(a) == tokens(&b));
        let [a_lower, b_lower] = [a, &b].map(|text| text.to_lowercase());
        prop_assert_eq!(passes(kattis("")), a_lower.split_whitespace().eq(b_lower.split_whitespace()));
    }

}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn no_bytes_make_a_checker_panic(a in awkward_bytes(), b in awkward_bytes()) {
        for how in [TOKENS, FLOATS, Comparison::Lines, Comparison::Exact, kattis("float_tolerance 1")] {
            let shown = check(how, &a, &b).map(|m| side(m.expected) + &side(m.actual)).unwrap_or_default();
            prop_assert!(!shown.contains(char::is_control));
        }
    }
}

/// Two texts with the same start and end, so that many pairs match and all are read far.
fn similar_texts() -> impl Strategy<Value = (String, String)> {
    let shared = "[aA \t\n]{0,12}";
    let own = "[aA \t\n]{0,3}";
    (shared, own, own, shared)
        .prop_map(|(start, a, b, end)| (format!("{start}{a}{end}"), format!("{start}{b}{end}")))
}

/// The same tokens over many windows. Some pairs differ only in their line ends, some in every
/// gap, and half have one more character somewhere.
fn respaced_texts() -> impl Strategy<Value = (String, String)> {
    const ENDS: [&str; 4] = ["\n", " \n", "\r\n", " \t          \n"];
    const GAPS: [&str; 4] = [" ", "  ", "\t", " \x0C "];
    let parts = prop::collection::vec(any::<u8>(), 0..2500);
    let character = prop::sample::select(&['1', 'a', ' ', '\n'][..]);
    let extra = prop::option::of((any::<prop::sample::Index>(), character));
    (parts, 0..3, extra).prop_map(|(parts, freedom, extra)| {
        let mut a = String::new();
        let mut b = String::new();
        for part in parts.into_iter().map(usize::from) {
            let token = ["1", "22", "Ab", "[@7777777"][part % 4];
            let [own, other] = [part / 4 % 4, part / 16 % 4];
            let gaps = match (part / 64, freedom) {
                (0 | 1, _) => [ENDS[own], ENDS[other]],
                (_, 0) => [GAPS[own]; 2],
                (2, 2) => [GAPS[own], ENDS[other]],
                _ => [GAPS[own], GAPS[other]],
            };
            a.extend([token, gaps[0]]);
            b.extend([token, gaps[1]]);
        }
        if let Some((place, character)) = extra {
            let at = place.index(b.len() + 1);
            // A lone CR is a line end to some checkers and a space to others.
            b.insert(at - usize::from(b[..at].ends_with('\r')), character);
        }
        (a, b)
    })
}

fn awkward_bytes() -> impl Strategy<Value = Vec<u8>> {
    let telling = prop::sample::select(&b"\xFF\xFE\xEF\xBB\xBF\xC2\xA0\x1A\0\r\n 1.e-"[..]);
    prop::collection::vec(prop_oneof![4 => telling, 1 => any::<u8>()], 0..100)
}
