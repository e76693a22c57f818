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

pub fn parse(arguments: &[String]) -> Result<TokenRules, String> {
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
        if slots.into_iter().any(|slot| slot.replace(value).is_some()) {
            return Err(format!("`{name}` gives a tolerance for the second time"));
        }
    }
    Ok(rules)
}
