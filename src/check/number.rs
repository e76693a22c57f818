//! Numbers in an output, and when two of them are close enough.

use crate::model::Tolerance;

pub fn is_close(tolerance: &Tolerance, expected: &[u8], actual: &[u8]) -> bool {
    if !tolerance.is_set() || (tolerance.is_decimal && is_integer(expected) && is_integer(actual)) {
        return false;
    }
    let (Some(expected), Some(actual)) = (parse(expected), parse(actual)) else { return false };
    let relative = tolerance.relative.map_or(0.0, |share| share * expected.abs());
    let allowed = tolerance.absolute.unwrap_or(0.0).max(relative);
    let rounding = f64::EPSILON * (expected.abs() + allowed);
    let slack = if tolerance.is_decimal { rounding.min(allowed / 1024.0) } else { 0.0 };
    (actual - expected).abs() <= allowed + slack
}

fn is_integer(token: &[u8]) -> bool {
    token.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'+' | b'-'))
}

/// An optional sign, digits with an optional point, and an optional exponent. That is Rust's own
/// grammar, less `inf` and `nan`, which like a number too large for an `f64` stay text.
pub fn parse(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}
