//! Ladders for test suites. A family's size is its number of tiers.

use std::fmt::Write;

use crate::builtin::problem::Family;
use crate::dice::Dice;

pub const FAMILIES: &[Family] = &[
    Family { name: "long-names", generate: long_names },
    Family { name: "percent-chain", generate: percent_chain },
    Family { name: "round-percentages", generate: round_percentages },
    Family { name: "exact-fit", generate: |dice, tiers| fixed_sizes(dice, tiers, 0) },
    Family { name: "one-left-over", generate: |dice, tiers| fixed_sizes(dice, tiers, 1) },
];

const MAX_USERS: usize = 1_000_000_000;
/// As floating-point fractions these fall just short: 100 × 0.29 rounds down to 28.
const TREACHEROUS_PERCENTAGES: [usize; 3] = [29, 57, 58];

fn write_input(users: usize, names: &[String], sizes: &[String], claim: &str) -> String {
    let mut text = format!("{users} {}\n", sizes.len());
    for (name, size) in names.iter().zip(sizes) {
        let _ = writeln!(text, "{name} {size}");
    }
    text + claim + "\n"
}

fn claim_on(dice: &mut Dice, name: &str) -> String {
    format!("{name}{}", dice.pick(&["", "", "1", "2", "3", "4", "4"]))
}

pub fn tiny(dice: &mut Dice) -> String {
    // Some names differ only in case, and some start with another.
    let mut names = ["Gold", "gold", "Golden", "Iron", "Ace"].map(String::from);
    dice.shuffle(&mut names);
    let is_round = dice.one_in(6);
    let users = if is_round { dice.pick(&[50, 100, 100]) } else { dice.roll(1..=20) };
    let tiers = dice.roll(1..=4);
    let mut sizes: Vec<_> = (0..tiers)
        .map(|tier| match dice.roll(1..=4) {
            _ if is_round && tier == 0 => format!("{}%", dice.pick(&TREACHEROUS_PERCENTAGES)),
            1 => format!("{}%", dice.pick(&[0, 1, 25, 33, 50, 75, 99, 100])),
            2 => format!("{}%", dice.roll(0..=100)),
            _ => dice.roll(0..=users.min(9)).to_string(),
        })
        .collect();
    sizes[tiers - 1] = match dice.roll(1..=6) {
        1 => sizes[tiers - 1].clone(),
        2 => dice.roll(users - 1..=users).to_string(),
        3 => users.to_string(),
        _ => "100%".to_owned(),
    };
    let claimed = if dice.one_in(8) { tiers } else { dice.roll(0..=tiers - 1) };
    write_input(users, &names, &sizes, &claim_on(dice, &names[claimed]))
}

/// Distinct names of `length` letters, at least 4, that differ only at the end.
fn names(dice: &mut Dice, count: usize, length: usize) -> Vec<String> {
    let letter = |index: usize| char::from(b'a' + (index % 26) as u8);
    let stem: String =
        (4..length).map(|_| letter(dice.roll(0..=25)).to_ascii_uppercase()).collect();
    let name = |index: usize| {
        let ending = [17_576, 676, 26, 1].map(|place| letter(index / place));
        stem.chars().chain(ending).collect()
    };
    dice.permutation(count).into_iter().map(name).collect()
}

/// The largest input there is: a megabyte of names, all with the same long start.
fn long_names(dice: &mut Dice, tiers: usize) -> String {
    let names = names(dice, tiers, tiers.min(1000));
    let mut sizes: Vec<_> =
        (1..tiers).map(|_| dice.roll(1..=MAX_USERS / tiers).to_string()).collect();
    sizes.push("100%".to_owned());
    write_input(MAX_USERS, &names, &sizes, &claim_on(dice, &names[tiers - 1]))
}

/// Tiers of `percentages` and one for the rest, with a claim on one of the first `claimable`.
fn relative(dice: &mut Dice, users: usize, percentages: &[usize], claimable: usize) -> String {
    let sizes: Vec<_> = percentages.iter().chain(&[100]).map(|share| format!("{share}%")).collect();
    let names = names(dice, sizes.len(), 5);
    let claimed = dice.roll(0..=claimable - 1);
    write_input(users, &names, &sizes, &claim_on(dice, &names[claimed]))
}

/// Products beyond 32 bits, and rounding that carries from each tier to the next.
fn percent_chain(dice: &mut Dice, tiers: usize) -> String {
    let most = (1000 / tiers).clamp(1, 60);
    let mut percentages: Vec<_> = (1..tiers).map(|_| dice.roll(0..=most)).collect();
    percentages[0] = dice.roll(5..=50);
    let users = MAX_USERS - dice.roll(0..=999);
    relative(dice, users, &percentages, tiers)
}

/// Shares that are whole numbers, which floating point puts just below.
fn round_percentages(dice: &mut Dice, tiers: usize) -> String {
    let percentages: Vec<_> = (1..tiers).map(|_| dice.pick(&TREACHEROUS_PERCENTAGES)).collect();
    let users = 100_000_000 * dice.roll(1..=10);
    relative(dice, users, &percentages, 4)
}

fn fixed_sizes(dice: &mut Dice, tiers: usize, left_over: usize) -> String {
    let mut sizes: Vec<_> = (1..tiers).map(|_| dice.roll(0..=MAX_USERS / tiers)).collect();
    sizes.push(MAX_USERS - left_over - sizes.iter().sum::<usize>());
    let sizes: Vec<_> = sizes.iter().map(usize::to_string).collect();
    let names = names(dice, tiers, 8);
    let claimed = dice.roll(0..=tiers - 1);
    write_input(MAX_USERS, &names, &sizes, &claim_on(dice, &names[claimed]))
}
