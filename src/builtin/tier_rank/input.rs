//! The tiers and the claim, and their parser.

use rustc_hash::FxHashSet;

use crate::builtin::problem::Parsed;
use crate::text::{Field, Scanner, show};

pub struct Ladder<'a> {
    pub users: u64,
    /// From the top down.
    pub tiers: Vec<Tier<'a>>,
    pub claim: Claim<'a>,
}

pub struct Tier<'a> {
    pub name: &'a [u8],
    pub capacity: Capacity,
}

#[derive(Clone, Copy)]
pub enum Capacity {
    Fixed(u64),
    /// Of the users that are left.
    Percent(u64),
}

pub struct Claim<'a> {
    pub name: &'a [u8],
    /// From 1 to 4.
    pub sub_tier: Option<u64>,
}

const USERS: Field =
    Field::new("N (the number of users)", 1, 1_000_000_000).relaxed_to(1_000_000_000_000_000);
const TIERS: Field = Field::new("T (the number of tiers)", 1, 1000).relaxed_to(100_000);
const NAME_LENGTH: Field = Field::new("the name's length", 1, 1000).relaxed_to(10_000);
const PERCENTAGE: Field = Field::new("the percentage", 0, 100);

pub fn parse<'a>(scanner: &mut Scanner<'a>) -> Parsed<Ladder<'a>> {
    let users = scanner.number(USERS)?;
    let count = scanner.number(TIERS)? as usize;
    scanner.end_line()?;

    let mut tiers = Vec::with_capacity(scanner.room_for(count));
    let mut names = FxHashSet::with_capacity_and_hasher(tiers.capacity(), <_>::default());
    for read in 0..count {
        scanner.expect_record(read, count, "tier")?;
        if scanner.remaining_is_one_word() {
            return Err(scanner.too_few(read, count, "tier"));
        }
        let name = parse_name(scanner)?;
        if name.is_empty() || !scanner.at_field_end() {
            return Err(scanner.expected("the tier's name", "ASCII letters only"));
        }
        if !names.insert(name) {
            return Err(scanner.reject_field(format!("two tiers are named {}", show::quoted(name))));
        }
        tiers.push(Tier { name, capacity: parse_capacity(scanner, users)? });
        scanner.end_line()?;
    }
    let claim = parse_claim(scanner, count)?;
    scanner.expect_end(count, "tier")?;
    Ok(Ladder { users, tiers, claim })
}

fn parse_name<'a>(scanner: &mut Scanner<'a>) -> Parsed<&'a [u8]> {
    scanner.start_field();
    let name = scanner.letters();
    if !name.is_empty() {
        scanner.within(NAME_LENGTH, name.len() as u64)?;
    }
    Ok(name)
}

fn parse_capacity(scanner: &mut Scanner<'_>, users: u64) -> Parsed<Capacity> {
    scanner.start_field();
    let (amount, length) = scanner.digits();
    if length == 0 || !(scanner.at_field_end() || scanner.peek() == Some(b'%')) {
        return Err(scanner.expected("the tier's size", "a whole number or a percentage"));
    }
    scanner.skip_blanks();
    if scanner.eat(b'%') {
        return scanner.within(PERCENTAGE, amount).map(Capacity::Percent);
    }
    let size = Field::new("the tier's size", 0, users).relaxed_to(USERS.relaxed_max);
    scanner.within(size, amount).map(Capacity::Fixed)
}

fn parse_claim<'a>(scanner: &mut Scanner<'a>, tiers: usize) -> Parsed<Claim<'a>> {
    let name = parse_name(scanner)?;
    let sub_tier = (1..=4).find(|&digit| scanner.eat(b'0' + digit)).map(u64::from);
    if name.is_empty() || !scanner.at_field_end() {
        return Err(scanner.expected("the claim", "a name, perhaps with a digit from 1 to 4"));
    }
    scanner.end_line().map_err(|_| {
        let promised = show::counted(tiers, "tier");
        let rule = format!("after {promised} comes the claim: one word, such as Master or Master3");
        let help = "are there too many tier lines, or is there a space before the digit?";
        scanner.reject_record(tiers + 1, rule).with_help(help.to_owned())
    })?;
    Ok(Claim { name, sub_tier })
}
