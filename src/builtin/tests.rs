//! What holds for every built-in problem.

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use xxhash_rust::xxh3::Xxh3;

use super::suite::{self, Size};
use super::{BUILTINS, Builtin, Detail, find, recognise, solve};
use crate::dice::Dice;
use crate::seeded;

fn outcome(problem: &str, input: &str, relaxed: bool) -> String {
    match solve(find(problem), input.as_bytes(), relaxed, Detail::Answer) {
        Ok((_, answer)) => answer.trim_end().to_owned(),
        Err(invalid) => crate::report::words::invalid_input(&invalid),
    }
}

fn tiny_case(builtin: &Builtin, stream: u64) -> String {
    (builtin.tiny_case)(&mut Dice::new(7, stream))
}

#[test]
fn solvers_agree_with_their_references() {
    for builtin in &BUILTINS {
        for stream in 0..5000 {
            let text = tiny_case(builtin, stream);
            assert_eq!(outcome(builtin.name(), &text, false), (builtin.reference)(&text), "{text}");
        }
    }
}

#[test]
fn shipped_answers_are_those_of_the_references() {
    for builtin in super::candidates() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("inputs").join(builtin.name());
        let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        let inputs: Vec<_> = paths.filter(|path| path.extension().unwrap() == "in").collect();
        assert!(inputs.len() >= 8);
        for input in inputs {
            let expected = fs::read_to_string(input.with_extension("ans")).unwrap();
            let answer = (builtin.reference)(&fs::read_to_string(&input).unwrap());
            assert_eq!(expected.trim_end(), answer, "{}", input.display());
        }
    }
}

#[test]
fn an_input_is_recognised_as_its_own_problem_and_refused_by_the_others() {
    for builtin in super::candidates() {
        for stream in 0..200 {
            let text = tiny_case(builtin, stream);
            assert_eq!(recognise(text.as_bytes()).map(Builtin::name), Some(builtin.name()));
            for other in super::candidates().filter(|other| other.name() != builtin.name()) {
                let message = outcome(other.name(), &text, false);
                let ending = format!("a valid {} input", builtin.name());
                assert!(message.ends_with(&ending), "{message}");
            }
        }
    }
}

#[test]
#[ignore = "it is slow"]
fn the_default_suite_catches_every_wrong_solver() {
    for builtin in &BUILTINS {
        assert!(builtin.wrong_solvers.len() >= 8);
        for seed in 1..=5 {
            let mut uncaught = builtin.wrong_solvers.to_vec();
            for recipe in suite::plan(builtin, Size::Mixed, 300, seed) {
                if !uncaught.is_empty() {
                    let (input, answer) = recipe.case().unwrap();
                    uncaught.retain(|(_, solver)| solver(&input) == answer.trim_end());
                }
            }
            let slips: Vec<_> = uncaught.iter().map(|(slip, _)| slip).collect();
            assert!(slips.is_empty(), "{}, seed {seed}, misses {slips:?}", builtin.name());
        }
    }
}

#[test]
#[ignore = "it is slow"]
fn the_default_suite_is_valid_ordered_mostly_tiny_and_under_50_mb() {
    for builtin in &BUILTINS {
        let recipes = suite::plan(builtin, Size::Mixed, 300, 1);
        let sizes: Vec<_> = recipes.iter().map(|recipe| recipe.case().unwrap().0.len()).collect();
        assert!(sizes.len() == 300 && sizes.is_sorted());
        assert!(sizes[200] < 250 && sizes.iter().sum::<usize>() < 50_000_000, "{}", builtin.name());
        assert_eq!(recipes.iter().filter_map(|r| r.family()).count(), builtin.families.len());
    }
}

/// Not a test of what is right: it fails if a platform or an upgrade changes what a seed gives.
#[test]
fn a_seed_gives_the_same_bytes_everywhere() {
    let mut hasher = Xxh3::new();
    for name in ["money-copy", "tier-rank", "comeback-king-normal"] {
        for recipe in suite::plan(find(name).unwrap(), Size::Mixed, 100, 1) {
            hasher.update(recipe.input().as_bytes());
        }
    }
    assert_eq!(hasher.digest(), 17_937_348_786_203_093_688);
}

#[test]
fn explanations_start_with_the_answer_and_fit_two_screens() {
    for builtin in &BUILTINS {
        let sizes = builtin.families.iter().map(|family| (family, builtin.full_size.min(1000)));
        let large = sizes.map(|(family, size)| (family.generate)(&mut Dice::new(1, 1), size));
        for text in (0..300).map(|stream| tiny_case(builtin, stream)).chain(large) {
            let [answer, abridged, complete] = [Detail::Answer, Detail::Abridged, Detail::Complete]
                .map(|detail| builtin.solve(text.as_bytes(), false, detail).unwrap());
            assert!(abridged.starts_with(&answer) && abridged.len() > answer.len());
            assert!(abridged.lines().count() <= 80, "{abridged}");
            assert!(!complete.contains("-v shows all"));
        }
    }
}

#[test]
fn every_limit_and_promise_is_checked() {
    let long_name = format!("5 1\n{} 5\nA", "a".repeat(1001));
    let broken = [
        ("money-copy", "", "the file is empty"),
        ("money-copy", "0 1\n1 1 1", "line 1, column 1: N (the number of items) is too small"),
        ("money-copy", "1001 1\n1 1 1", "it must be 1 to 1000"),
        ("money-copy", "100 3001\n1 1 1", "it must be 1 to 3000"),
        ("money-copy", "1 3\n1 1 1", "at most N² + N = 2"),
        ("money-copy", "1 1000000000000000000\n1 1 1", "M (the number of trades) is too large"),
        ("money-copy", "2 1\n6 1 1", "line 2, column 1: the kind of trade is too large"),
        ("money-copy", "2 1\n1 0 1", "the price is too small"),
        ("money-copy", "2 1\n5 1 2 1001", "line 2, column 7: the price is too large"),
        ("money-copy", "2 1\n2 3 1", "the item is too large"),
        ("money-copy", "2 1\n3 1 1", "item 1 is traded for itself"),
        ("money-copy", "2 2\n1 1 1\n1 2 1", "line 2 already buys item 1"),
        ("money-copy", "2 2\n2 1 1\n2 1 2", "line 2 already sells item 1"),
        ("money-copy", "2 2\n3 1 2\n4 1 1 2", "line 2 already swaps item 1 for item 2"),
        ("money-copy", "2 1\n1 -1 1", "must be a whole number, found \"-1\""),
        ("tier-rank", "1000000001 1\nA 1\nA", "it must be 1 to 1000000000"),
        ("tier-rank", "5 1001\nA 1\nA", "it must be 1 to 1000"),
        ("tier-rank", "5 1\nA 6\nA", "the tier's size is too large: it must be 0 to 5"),
        ("tier-rank", "5 1\nA 101%\nA", "the percentage is too large"),
        ("tier-rank", "5 1\nA 2.5%\nA", "a whole number or a percentage"),
        ("tier-rank", "5 2\nA 1\nA 4\nA", "line 3, column 1: two tiers are named \"A\""),
        ("tier-rank", "5 1\nA1 5\nA", "ASCII letters only"),
        ("tier-rank", &long_name, "the name's length is too large"),
        ("tier-rank", "5 1\nA 5\nA5", "a digit from 1 to 4"),
        ("tier-rank", "5 1\nA 5\nA12", "a digit from 1 to 4"),
        ("tier-rank", "5 1\nA 5\n", "the claim is missing"),
        ("tier-rank", "5 2\nA 5\nA1\n", "promises 2 tiers, found 1"),
        ("tier-rank", "5 1\nA 5\nB 5\nA", "too many tier lines"),
        ("comeback-king", "50001 50001\n00:01 1 1 1", "it must be 1 to 50000"),
        ("comeback-king-normal", "51 51\n00:01 1 1 1", "it must be 1 to 50,"),
        ("comeback-king", "2 1\n00:01 1 1 1", "it must be 2 to 26"),
        ("comeback-king", "1 14\n00:01 1 1 1", "it must be 1 to 13"),
        ("comeback-king", "1 1\n00:00 1 1 1", "from 00:01 to 04:00"),
        ("comeback-king", "1 1\n04:01 1 1 1", "from 00:01 to 04:00"),
        ("comeback-king", "1 1\n00:60 1 1 1", "must be hh:mm"),
        ("comeback-king", "1 1\n0:5 1 1 1", "must be hh:mm"),
        ("comeback-king", "1 2\n00:02 1 1 1\n00:01 1 2 1", "00:01 comes after 00:02"),
        ("comeback-king", "1 1\n00:01 2 1 1", "the contestant's id is too large"),
        ("comeback-king", "1 1\n00:01 1 14 1", "the problem number is too large"),
        ("comeback-king", "1 1\n00:01 1 1 101", "the number of attempts is too large"),
        ("comeback-king", "1 2\n00:01 1 1 1\n00:01 1 1 1", "already solved problem 1"),
        ("comeback-king", "1 2\n00:01 1 1 50\n00:01 1 2 51", "more than 100 attempts"),
        ("comeback-king", "2 2\n00:01 1 1 1\n03:01 2 1 1", "contestant 2 does not"),
        ("auto", "2000 3000\n1 1 1", "N (the number of items) is too large"),
        ("auto", "1 2\n", "no built-in problem fits"),
    ];
    for (problem, input, complaint) in broken {
        let message = outcome(problem, input, false);
        assert!(message.contains(complaint), "{input:?} gave: {message}");
    }
}

#[test]
fn relaxed_solves_what_is_still_well_defined() {
    let solvable = [
        ("money-copy", "1 3\n1 9 1\n1 4 1\n2 1 5", "4"),
        ("money-copy", "1 2\n1 3 1\n5 1 1 1", "3"),
        ("money-copy", "10000 2\n1 999999999 10000\n2 10000 1000000000", "999999999"),
        ("tier-rank", "1000000000000000 2\nA 99%\nB 100%\nB", "990000000000001 1000000000000000"),
        ("tier-rank", "5 1\nA 6\nA", "1 5"),
        ("comeback-king", "2 3\n00:01 1 1 1\n00:02 2 1 1000\n04:00 2 130 1000", "2"),
    ];
    for (problem, input, answer) in solvable {
        assert!(outcome(problem, input, false).contains("--relaxed"), "{input}");
        assert_eq!(outcome(problem, input, true), answer);
    }
    assert!(outcome("tier-rank", "5 2\nA 1\nA 4\nA", true).contains("two tiers"));
    assert!(outcome("money-copy", "10001 1\n1 1 1", true).contains("1 to 10000"));
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn no_bytes_make_a_parser_panic(
        which in 0..BUILTINS.len(),
        stream in 0..1000_u64,
        edits in prop::collection::vec((any::<prop::sample::Index>(), noise(), 0..3_usize), 1..4),
        relaxed: bool,
    ) {
        // Damage to a valid input gets much further into a parser than noise alone.
        let mut input = tiny_case(&BUILTINS[which], stream).into_bytes();
        for (place, noise, removed) in edits {
            let at = place.index(input.len() + 1);
            input.splice(at..(at + removed).min(input.len()), noise);
        }
        for problem in BUILTINS.iter().map(Some).chain([None]) {
            match solve(problem, &input, relaxed, Detail::Abridged) {
                Ok((_, output)) => prop_assert!(output.ends_with('\n')),
                Err(invalid) => prop_assert!(!crate::report::words::invalid_input(&invalid).contains(char::is_control)),
            }
        }
    }
}

fn noise() -> impl Strategy<Value = Vec<u8>> {
    let telling =
        "[0-9 :%\r\n\t\u{B}\u{A0}\u{200B}\u{1A}A０,]{0,3}|9{25}".prop_map(String::into_bytes);
    prop_oneof![telling, prop::collection::vec(any::<u8>(), 0..6)]
}
