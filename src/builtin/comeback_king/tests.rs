use super::solve::unfreeze;
use super::wrong::{Slip, textbook};
use super::{ComebackKing, generate, reference};
use crate::builtin::problem::{Problem, parse_valid};
use crate::dice::Dice;
use crate::text::Scanner;

type Hard = ComebackKing<50_000>;

fn family_cases(sizes: &[usize]) -> impl Iterator<Item = String> {
    generate::FAMILIES.iter().flat_map(|family| {
        sizes.iter().map(|&size| (family.generate)(&mut Dice::new(2, size as u64), size))
    })
}

#[test]
fn every_step_of_the_ceremony_is_the_one_that_the_rules_give() {
    let tiny = (0..3000).map(|stream| generate::tiny(&mut Dice::new(1, stream)));
    for text in tiny.chain(family_cases(&[8, 63, 64, 65, 130])) {
        let contest = parse_valid::<Hard>(&text);
        let mut events = Vec::new();
        let king = unfreeze(&contest, |event| events.push(event));
        let expected = reference::unfreeze(&contest);
        assert_eq!((king.id, events), (expected.king, expected.events), "{text}");
        assert_eq!(textbook(&text, Slip::None), king.to_string(), "{text}");
    }
}

#[test]
fn the_fast_lane_reads_and_refuses_what_the_general_parser_does() {
    let read = |text: &str| match Hard::parse(&mut Scanner::new(text.as_bytes(), false)) {
        Ok(contest) => format!("{:?}", contest.solves),
        Err(mistake) => mistake.rule,
    };
    let dice = &mut Dice::new(3, 0);
    let tidy = family_cases(&[12]).nth(2).unwrap();
    for _ in 0..3000 {
        let mut text = tidy.clone();
        let at = dice.roll(0..=text.len() - 1);
        let edit = dice.pick(&["", "0", "1", "9", " ", "\r", "\n", "x"]);
        text.replace_range(at..at + dice.roll(0..=1), edit);
        // Tabs keep every line out of the fast lane.
        assert_eq!(read(&text), read(&text.replace(' ', "\t")), "{text}");
    }
}

#[test]
fn large_contests_agree_with_the_usual_solution() {
    for text in family_cases(&[1000, 2100, 5000]) {
        let king = unfreeze(&parse_valid::<Hard>(&text), |_| {});
        assert_eq!(king.to_string(), textbook(&text, Slip::None));
    }
}
