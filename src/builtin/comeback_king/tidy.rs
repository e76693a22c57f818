//! The parser's fast lane, for a line with single spaces and the same time as the line before.
//!
//! That is nearly every line of a large contest. Any other line is left to the general parser, so
//! nothing here needs to be lenient or to explain itself.

use crate::text::short_number;

/// Room for the longest tidy line, `hh:mm 1234567 99 99` and CRLF.
pub type Window = [u8; 24];

/// How a tidy line at `minute` starts.
pub fn time_of(minute: u8) -> [u8; 6] {
    let digit = |value: u8| b'0' + value;
    [b'0', digit(minute / 60), b':', digit(minute % 60 / 10), digit(minute % 10), b' ']
}

/// The id, the problem, the attempts, and the length of the line with its end.
#[inline(always)]
pub fn submission(line: &Window, time: [u8; 6]) -> Option<(u64, u8, u8, usize)> {
    let (_, rest) = line.split_first_chunk().filter(|(start, _)| **start == time)?;
    let (id, digits) = short_number(*rest.first_chunk()?)?;
    let (problem, end) = small_field(line, time.len() + digits)?;
    let (attempts, end) = small_field(line, end)?;
    let newline = end + usize::from(line[end] == b'\r');
    (line[newline] == b'\n').then_some((id, problem, attempts, length(line)?))
}

/// Found apart from the fields, so that the processor can start on the next line without them.
#[inline(always)]
fn length(line: &Window) -> Option<usize> {
    const SHORTEST: usize = "00:01 1 1 1\n".len();
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    let candidates =
        u64::from_le_bytes(*line[SHORTEST - 1..].first_chunk()?) ^ (EACH * b'\n' as u64);
    // Subtracting 1 sets the top bit of a byte that is zero. A borrow can spoil only later bytes.
    let line_ends = candidates.wrapping_sub(EACH) & !candidates & (EACH * 0x80);
    (line_ends != 0).then(|| SHORTEST + line_ends.trailing_zeros() as usize / 8)
}

/// A space at `at` and then one or two digits: their value, and where they end.
#[inline(always)]
fn small_field(line: &Window, at: usize) -> Option<(u8, usize)> {
    let (first, second) = (line[at + 1].wrapping_sub(b'0'), line[at + 2].wrapping_sub(b'0'));
    let has_two = second < 10;
    let both = first.wrapping_mul(10).wrapping_add(second);
    let value = std::hint::select_unpredictable(has_two, both, first);
    (line[at] == b' ' && first < 10).then_some((value, at + 2 + usize::from(has_two)))
}
