//! Numbers in an output, and when two of them are close enough.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
    /// The `tokens` checker's reading: two integers must be the same text, and a difference of
    /// exactly the tolerance passes even where binary rounding makes it look larger.
    pub is_decimal: bool,
}

impl Tolerance {
    pub fn decimal(tolerance: f64) -> Self {
        Self { absolute: Some(tolerance), relative: Some(tolerance), is_decimal: true }
    }

    pub fn is_set(&self) -> bool {
        self.absolute.is_some() || self.relative.is_some()
    }

    pub fn accepts(&self, expected: &[u8], actual: &[u8]) -> bool {
        if !self.is_set() || (self.is_decimal && is_integer(expected) && is_integer(actual)) {
            return false;
        }
        let (Some(expected), Some(actual)) = (parse(expected), parse(actual)) else { return false };
        let relative = self.relative.map_or(0.0, |share| share * expected.abs());
        let allowed = self.absolute.unwrap_or(0.0).max(relative);
        let rounding = f64::EPSILON * (expected.abs() + allowed);
        let slack = if self.is_decimal { rounding.min(allowed / 1024.0) } else { 0.0 };
        (actual - expected).abs() <= allowed + slack
    }
}

fn is_integer(token: &[u8]) -> bool {
    token.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'+' | b'-'))
}

/// An optional sign, digits with an optional point, and an optional exponent. That is Rust's own
/// grammar, less `inf` and `nan`, which like a number too large for an `f64` stay text.
pub fn parse(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}
