//! The arguments of the Kattis default validator.

use super::number;
use crate::model::{Spacing, TokenRules};
use crate::text::near_miss;

const ARGUMENTS: [&str; 5] = [
    "case_sensitive",
    "space_change_sensitive",
    "float_tolerance",
    "float_absolute_tolerance",
    "float_relative_tolerance",
];

/// What a second tolerance of one kind means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repeat {
    IsRefused,
    /// As in the legacy format.
    Replaces,
}

pub fn parse(arguments: &[String]) -> Result<TokenRules, String> {
    parse_where(Repeat::IsRefused, arguments)
}

pub fn parse_where(repeat: Repeat, arguments: &[String]) -> Result<TokenRules, String> {
    let mut rules = TokenRules { ignores_case: true, ..TokenRules::default() };
    let mut arguments = arguments.iter();
    while let Some(name) = arguments.next() {
        let tolerance = &mut rules.tolerance;
        let slots = match name.as_str() {
            "case_sensitive" => {
                rules.ignores_case = false;
                continue;
            }
            "space_change_sensitive" => {
                rules.spacing = Spacing::Same;
                continue;
            }
            "float_tolerance" => vec![&mut tolerance.absolute, &mut tolerance.relative],
            "float_absolute_tolerance" => vec![&mut tolerance.absolute],
            "float_relative_tolerance" => vec![&mut tolerance.relative],
            _ => {
                let help = near_miss(name, ARGUMENTS);
                return Err(format!("the kattis checker has no argument `{name}`; {help}"));
            }
        };
        let value = arguments.next().and_then(|value| number::parse(value.as_bytes()));
        let Some(value) = value.filter(|&value| value >= 0.0) else {
            return Err(format!("`{name}` needs a number of at least 0 after it, such as 1e-6"));
        };
        let replaced = slots.into_iter().filter_map(|slot| slot.replace(value)).count();
        if replaced > 0 && repeat == Repeat::IsRefused {
            return Err(format!("`{name}` gives a tolerance for the second time"));
        }
    }
    Ok(rules)
}
