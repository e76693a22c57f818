//! The number at the start of some bytes: its value, and how many digits it has.

/// Reads one to seven digits without a branch on their number, which large inputs would mispredict
/// on every line. The eight bytes are worked on as one integer.
#[inline(always)]
pub fn short_number(bytes: [u8; 8]) -> Option<(u64, usize)> {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    let values = u64::from_le_bytes(bytes) ^ (EACH * b'0' as u64);
    // Adding 118 sets a byte's top bit if it is above 9. A carry can spoil only later bytes.
    let non_digits = (values.wrapping_add(EACH * 118) | values) & (EACH * 0x80);
    let length = non_digits.trailing_zeros() as usize / 8;
    if !(1..8).contains(&length) {
        return None;
    }
    // Pad with leading zeros, then join neighbours: eight digits, four pairs, two fours, one number.
    let digits = values << (64 - 8 * length);
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    Some((fours.wrapping_mul(10_000 << 32 | 1) >> 32, length))
}

/// Reads any number of digits, even none. The value saturates.
#[cold]
pub fn any_number(bytes: &[u8]) -> (u64, usize) {
    let digits = bytes.iter().take_while(|byte| byte.is_ascii_digit());
    digits.fold((0_u64, 0), |(value, length), digit| {
        (value.saturating_mul(10).saturating_add(u64::from(digit - b'0')), length + 1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_number_ends_at_any_byte_that_is_no_digit() {
        for digits in ["0", "9", "10", "007", "4096", "99999", "123456", "9999999"] {
            for next in (0..=u8::MAX).filter(|byte| !byte.is_ascii_digit()) {
                let bytes = [digits.as_bytes(), &[next], b"1234567"].concat();
                let expected = (digits.parse().unwrap(), digits.len());
                assert_eq!(short_number(*bytes.first_chunk().unwrap()), Some(expected));
                assert_eq!(any_number(&bytes), expected);
            }
        }
        assert_eq!([*b"12345678", *b"x1234567"].map(short_number), [None; 2]);
    }
}
