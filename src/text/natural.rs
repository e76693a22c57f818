//! Natural order: `2.in` before `10.in`, and a folder's files together.

use std::cmp::Ordering;

/// Compares two `/`-separated paths. Only equal paths are equal: `01` comes before `1`.
pub fn compare(left: &str, right: &str) -> Ordering {
    let left = left.as_bytes();
    let right = right.as_bytes();
    // Neighbours share a long prefix. Skip it, except for a number that it ends in.
    let shared = left.iter().zip(right).take_while(|(a, b)| a == b).count();
    let start = left[..shared].iter().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |i| i + 1);
    if let Some(order) = by_plain_numbers(&left[start..], &right[start..], shared - start) {
        return order;
    }
    let mut left = &left[start..];
    let mut right = &right[start..];
    // Leading zeros decide only when nothing else in the same path component does.
    let mut zeros = Ordering::Equal;
    loop {
        let order = match (left.first(), right.first()) {
            (None, None) => return zeros,
            (None | Some(b'/'), None | Some(b'/')) if zeros.is_ne() => return zeros,
            (Some(b'0'..=b'9'), Some(b'0'..=b'9')) => {
                let a = take_digits(&mut left);
                let b = take_digits(&mut right);
                zeros = zeros.then(b.len().cmp(&a.len()));
                magnitude(a).cmp(&magnitude(b))
            }
            _ => weight(left.split_off_first()).cmp(&weight(right.split_off_first())),
        };
        if order.is_ne() {
            return order;
        }
    }
}

/// A short cut for the usual case: both start with a number without leading zeros, and those differ
/// after `shared` digits.
fn by_plain_numbers(left: &[u8], right: &[u8], shared: usize) -> Option<Ordering> {
    let rest_of_number = |text: &[u8]| {
        let mut digits = text[shared..].iter().copied().take_while(u8::is_ascii_digit);
        let first = digits.next();
        matches!(text.first(), Some(b'1'..=b'9')).then(|| (digits.count(), first))
    };
    Some(rest_of_number(left)?.cmp(&rest_of_number(right)?)).filter(|order| order.is_ne())
}

fn take_digits<'a>(text: &mut &'a [u8]) -> &'a [u8] {
    let (digits, rest) = text.split_at(text.iter().take_while(|b| b.is_ascii_digit()).count());
    *text = rest;
    digits
}

fn magnitude(digits: &[u8]) -> (usize, &[u8]) {
    let significant = &digits[digits.iter().take_while(|&&digit| digit == b'0').count()..];
    (significant.len(), significant)
}

fn weight(byte: Option<&u8>) -> Option<u8> {
    byte.map(|&byte| if byte == b'/' { 0 } else { byte })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pair_of_a_sorted_list_is_in_order() {
        let sorted = [
            "01/z.in",
            "1/a.in",
            "01.in",
            "1.in",
            "1a.in",
            "2.in",
            "010.in",
            "10.in",
            "10z.in",
            "19.in",
            "21.in",
            "100.in",
            "109.in",
            "1000.in",
            "99999999999999999999999.in",
            "a/2.in",
            "a/10.in",
            "a-b/1.in",
            "a.in",
            "a9",
            "a10",
            "가.in",
        ];
        for (i, left) in sorted.iter().enumerate() {
            for (j, right) in sorted.iter().enumerate() {
                assert_eq!(compare(left, right), i.cmp(&j), "{left} against {right}");
            }
        }
    }
}
