//! The comparisons of Moodle's VPL, other than its regular expressions.

/// A number as VPL reads it: a whole one matches only a whole one.
#[derive(Clone, Copy)]
enum Number {
    Whole(i64),
    Decimal(f64),
}

const TOLERANCE: f64 = 1e-4;

impl Number {
    fn parse(text: &str) -> Option<Self> {
        let decimal =
            || text.parse().ok().filter(|number: &f64| number.is_finite()).map(Self::Decimal);
        text.parse().ok().map(Self::Whole).or_else(decimal)
    }

    fn accepts(self, actual: Self) -> bool {
        match (self, actual) {
            (Self::Whole(expected), Self::Whole(actual)) => expected == actual,
            (Self::Whole(_), Self::Decimal(_)) => false,
            (expected, Self::Whole(actual)) => expected.accepts(Self::Decimal(actual as f64)),
            (Self::Decimal(0.0), Self::Decimal(actual)) => actual.abs() < TOLERANCE,
            (Self::Decimal(expected), Self::Decimal(actual)) => {
                ((expected - actual) / expected).abs() < TOLERANCE
            }
        }
    }
}

/// Whether VPL would compare `answer` by its numbers.
pub fn is_numbers(answer: &str) -> bool {
    let words = answer.split(|c: char| c.is_whitespace() || c == '*');
    words.filter(|word| !word.is_empty()).all(|word| Number::parse(word).is_some())
}

fn numbers_in(text: &str) -> Vec<Number> {
    let runs = text.split(|c: char| !c.is_ascii_digit() && !"+-.eE".contains(c));
    // A full stop may end the sentence, and a word may end in `e`.
    runs.filter_map(|run| Number::parse(run.trim_matches(['e', 'E']).trim_end_matches('.')))
        .collect()
}

pub fn has_numbers(answer: &str, output: &str, at_end: bool) -> bool {
    let (expected, actual) = (numbers_in(answer), numbers_in(output));
    let mut pairs = expected.iter().rev().zip(actual.iter().rev());
    (actual.len() == expected.len() || (at_end && actual.len() > expected.len()))
        && pairs.all(|(expected, &actual)| expected.accepts(actual))
}

pub fn ends_with_words(answer: &str, output: &str) -> bool {
    let words = |text: &str| {
        let words = text.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric());
        Vec::from_iter(words.filter(|word| !word.is_empty()).map(str::to_ascii_lowercase))
    };
    words(output).ends_with(&words(answer))
}

pub fn is_exactly(answer: &str, output: &str, at_end: bool) -> bool {
    let without_line_end = output.strip_suffix('\n').filter(|_| !answer.ends_with('\n'));
    let output = without_line_end.unwrap_or(output);
    output == answer || (at_end && output.ends_with(answer))
}
