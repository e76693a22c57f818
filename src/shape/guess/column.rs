//! Guesses the range or the letters of the tokens that stand in one place.

use std::collections::BTreeSet;

use super::layout::{Count, Test, whole_number};
use crate::shape::expression::{Int, number_text, read_number};

/// A number up to this is more likely a kind or a flag than a small quantity.
const LARGEST_KIND: Int = 4;

/// The tokens in one place of a layout, each with the test that it is from.
pub struct Column<'a>(pub Vec<(&'a str, &'a Test<'a>)>);

/// The counts that are known so far, each with its name.
pub type Known = [(Count, String)];

impl Column<'_> {
    /// Each token as a vertex or a position from 0, if all are from 1 to `count`.
    pub fn as_indices(&self, count: Count) -> Option<Vec<usize>> {
        let index = |&(token, test): &(&str, &Test<'_>)| {
            usize::try_from(whole_number(token)?)
                .ok()?
                .checked_sub(1)
                .filter(|&index| Some(index) < test.value(count))
        };
        self.0.iter().map(index).collect()
    }

    /// The first of `known` of which every token could be an index.
    pub fn counted_by<'k>(&self, known: &'k Known) -> Option<&'k (Count, String)> {
        known.iter().find(|(count, _)| !self.0.is_empty() && self.as_indices(*count).is_some())
    }

    pub fn is_word(&self, known: &Known) -> bool {
        let is_long = |(token, _): &(&str, _)| token.len() > 2;
        self.numbers().is_none()
            || (self.0.iter().any(is_long) && self.length_among(known).is_some())
    }

    pub fn length_among<'k>(&self, known: &'k Known) -> Option<&'k str> {
        let is_length = |count| {
            self.0.iter().all(|(token, test)| test.value(count) == Some(token.chars().count()))
        };
        // Of `h w`, it is the later one that counts the letters in a row.
        known.iter().rfind(|(count, _)| is_length(*count)).map(|(_, name)| &**name)
    }

    /// With their decimal places.
    fn numbers(&self) -> Option<(Vec<Int>, u32)> {
        let places_in =
            |token: &str| token.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let places =
            self.0.iter().map(|(token, _)| places_in(token)).max().unwrap_or(0).min(12) as u32;
        let number = |(token, _): &(&str, _)| {
            read_number(token.as_bytes(), places).filter(|number| number.abs() <= 10_i128.pow(20))
        };
        Some((self.0.iter().map(number).collect::<Option<_>>()?, places))
    }

    /// As in `1..100`. `None` if a token is no number.
    pub fn range(&self) -> Option<String> {
        let (numbers, places) = self.numbers()?;
        let (least, most) = (
            numbers.iter().copied().min().unwrap_or(1),
            numbers.iter().map(|number| number.abs()).max().unwrap_or(1),
        );
        let high = if most <= LARGEST_KIND && places == 0 && numbers.len() > 3 {
            most.max(1)
        } else {
            rounded_up(most)
        };
        let low = if least < 0 { -high } else { least.min(10_i128.pow(places)) };
        Some(format!("{}..{}", bound(low, places), bound(high, places)))
    }

    /// The same for a count, which starts at `lowest` unless a smaller one was seen.
    pub fn range_of_count(&self, lowest: Int) -> Option<String> {
        let (numbers, _) = self.numbers()?;
        let (least, most) = (*numbers.iter().min()?, *numbers.iter().max()?);
        Some(format!("{}..{}", least.min(lowest), bound(rounded_up(most), 0)))
    }

    /// As in `[n]:"a-z"`.
    pub fn word(&self, known: &Known) -> String {
        let lengths = || self.0.iter().map(|(token, _)| token.chars().count());
        let (shortest, longest) = (lengths().min().unwrap_or(1), lengths().max().unwrap_or(1));
        let length = match self.length_among(known) {
            Some(name) if longest > 1 => name.to_owned(),
            _ if shortest == longest && self.0.len() > 2 => longest.to_string(),
            _ => format!("1..{}", bound(rounded_up(longest as Int), 0)),
        };
        let mut letters = BTreeSet::from_iter(self.0.iter().flat_map(|(token, _)| token.chars()));
        let mut set = String::new();
        for class in ['a'..='z', 'A'..='Z', '0'..='9'] {
            // A few letters are more likely all that there may be, as with `LRUD` or `01`.
            if letters.iter().filter(|&letter| class.contains(letter)).count()
                > if *class.start() == 'a' { 2 } else { 4 }
            {
                letters.retain(|letter| !class.contains(letter));
                set += &format!("{}-{}", class.start(), class.end());
            }
        }
        set.extend(letters.into_iter().flat_map(|letter| {
            "\\\"-".contains(letter).then_some('\\').into_iter().chain([letter])
        }));
        format!("[{length}]:\"{set}\"")
    }
}

/// To a power of ten, or else to twice or five times one if it is large. Limits are nearly always such numbers.
fn rounded_up(number: Int) -> Int {
    let power = 10_i128.pow((number - 1).max(1).ilog10());
    let steps: &[Int] = if number > 1000 { &[2, 5, 10] } else { &[10] };
    steps.iter().map(|step| step * power).find(|&round| round >= number).unwrap_or(number)
}

fn bound(value: Int, places: u32) -> String {
    let text = number_text(value, places);
    let digits = text.trim_end_matches('0');
    let zeros = text.len() - digits.len();
    if places == 0 && zeros > 3 { format!("{digits}e{zeros}") } else { text }
}
