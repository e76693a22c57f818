use super::solve::solve;
use super::wrong::{Slip, textbook};
use super::{TierRank, generate, reference};
use crate::builtin::problem::parse_valid;
use crate::dice::Dice;

#[test]
fn five_users_split_two_two_one_and_none() {
    let answer = |claim| solve(&parse_valid::<TierRank>(&format!("5 1\nA 5\n{claim}"))).to_string();
    assert_eq!(["A1", "A2", "A3", "A4"].map(answer), ["1 2", "3 4", "5 5", "Liar"]);
}

#[test]
fn large_ladders_agree_with_the_usual_solution() {
    for family in generate::FAMILIES {
        for size in (8..60).chain([1000]) {
            let text = (family.generate)(&mut Dice::new(2, size as u64), size);
            let answer = solve(&parse_valid::<TierRank>(&text)).to_string();
            assert_eq!(answer, textbook(&text, Slip::None), "{} at {size}", family.name);
        }
    }
}

#[test]
fn the_ranks_of_every_sub_tier_match_seating_each_user() {
    for stream in 0..3000 {
        let text = generate::tiny(&mut Dice::new(1, stream));
        let ladder = parse_valid::<TierRank>(&text);
        let finding = solve(&ladder);
        let mut seats = Vec::new();
        for (tier, ranks) in ladder.tiers.iter().zip(&finding.tiers) {
            for number in 1..=4 {
                let sub_tier = ranks.sub_tier(number);
                assert_eq!(sub_tier.above, seats.len() as u64, "{text}");
                seats.extend((0..sub_tier.size).map(|_| (tier.name, number)));
            }
        }
        assert_eq!(seats, reference::seats(&ladder), "{text}");
        assert_eq!(finding.left_over, ladder.users - seats.len() as u64, "{text}");
    }
}
