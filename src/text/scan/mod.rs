//! A line-aware scanner for inputs made of records, one on each line.
//!
//! It is lenient about blank space and strict about everything else. The happy path keeps only its
//! place; columns and likely causes are worked out once something is wrong.

mod complain;

use super::digits::{any_number, short_number};
use super::mistake::{Mistake, line_around};
use super::show;

type Result<T> = std::result::Result<T, Box<Mistake>>;

/// A numeric field of an input, with its limits.
#[derive(Clone, Copy)]
pub struct Field {
    pub name: &'static str,
    pub min: u64,
    /// The statement's limit.
    pub max: u64,
    /// The limit under `--relaxed`.
    pub relaxed_max: u64,
}

impl Field {
    pub const fn new(name: &'static str, min: u64, max: u64) -> Self {
        Self { name, min, max, relaxed_max: max }
    }

    pub const fn relaxed_to(self, relaxed_max: u64) -> Self {
        Self { relaxed_max, ..self }
    }

    /// Whether `value` is within the statement's limits.
    #[inline]
    pub fn holds(self, value: u64) -> bool {
        (self.min..=self.max).contains(&value)
    }
}

pub struct Scanner<'a> {
    text: &'a [u8],
    at: usize,
    field_start: usize,
    relaxed: bool,
    line: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a [u8], relaxed: bool) -> Self {
        let mut scanner = Self { text, at: 0, field_start: 0, relaxed, line: 1 };
        scanner.skip_to_record();
        scanner
    }

    pub fn is_relaxed(&self) -> bool {
        self.relaxed
    }

    /// The limit on `field` that is in force.
    pub fn max_of(&self, field: Field) -> u64 {
        if self.relaxed { field.relaxed_max } else { field.max }
    }

    /// The number of the line that the current record is on.
    pub fn line(&self) -> usize {
        self.line
    }

    /// How many records to make room for: no more than the rest of the text can hold.
    pub fn room_for(&self, promised: usize) -> usize {
        promised.min((self.text.len() - self.at) / 4)
    }

    #[inline]
    pub fn peek(&self) -> Option<u8> {
        self.text.get(self.at).copied()
    }

    #[inline(always)]
    fn peek_array<const N: usize>(&self) -> Option<[u8; N]> {
        self.text.get(self.at..)?.first_chunk().copied()
    }

    /// Steps over `byte` if it comes next.
    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    #[inline]
    pub fn skip_blanks(&mut self) {
        while matches!(self.peek(), Some(b' ' | b'\t' | 0x0B | 0x0C)) {
            self.at += 1;
        }
    }

    /// Moves to the next field on this line.
    #[inline]
    pub fn start_field(&mut self) {
        self.skip_blanks();
        self.field_start = self.at;
    }

    #[inline]
    pub fn at_field_end(&self) -> bool {
        self.peek().is_none_or(is_space)
    }

    /// Whether a single word is all that is left of the text.
    pub fn remaining_is_one_word(&self) -> bool {
        let rest = self.text[self.at..].trim_ascii_end();
        memchr::memchr3(b' ', b'\n', b'\r', rest).is_none() && !rest.contains(&b'\t')
    }

    /// Reads a run of digits, perhaps empty: its value, which saturates, and its length.
    #[inline(always)]
    pub fn digits(&mut self) -> (u64, usize) {
        let short = self.peek_array().and_then(short_number);
        let (value, length) = short.unwrap_or_else(|| any_number(&self.text[self.at..]));
        self.at += length;
        (value, length)
    }

    /// Reads a run of ASCII letters, perhaps empty.
    pub fn letters(&mut self) -> &'a [u8] {
        let rest = &self.text[self.at..];
        // No early exit inside a block, so that it compiles to vector instructions.
        let all_letters =
            |block: &&[u8; 32]| block.iter().fold(true, |all, b| all & b.is_ascii_alphabetic());
        let bulk = 32 * rest.as_chunks().0.iter().take_while(all_letters).count();
        let length = bulk + rest[bulk..].iter().take_while(|b| b.is_ascii_alphabetic()).count();
        self.at += length;
        &rest[..length]
    }

    /// Reads the next field as a whole number within its limits.
    #[inline(always)]
    pub fn number(&mut self, field: Field) -> Result<u64> {
        self.start_field();
        let (value, length) = self.digits();
        if length == 0 || !self.at_field_end() {
            return Err(self.expected(field.name, "a whole number"));
        }
        self.within(field, value)
    }

    /// Holds the field just read to its limits.
    #[inline]
    pub fn within(&self, field: Field, value: u64) -> Result<u64> {
        if (field.min..=self.max_of(field)).contains(&value) {
            Ok(value)
        } else {
            Err(self.out_of_range(field, value))
        }
    }

    /// Ends the current record, and moves to the start of the next.
    #[inline(always)]
    pub fn end_line(&mut self) -> Result<()> {
        if let Some([b'\n', b'!'..=b'~']) = self.peek_array() {
            self.at += 1;
            self.line += 1;
            return Ok(());
        }
        self.skip_blanks();
        if !matches!(self.peek(), None | Some(b'\n' | b'\r')) {
            return Err(self.extra_field());
        }
        self.skip_to_record();
        Ok(())
    }

    /// A fast lane: shows `take` the start of each line, for as long as it returns the length of
    /// a line that it has dealt with.
    #[inline(always)]
    pub fn take_tidy_lines<const N: usize>(
        &mut self,
        mut take: impl FnMut(&[u8; N]) -> Option<usize>,
    ) {
        let mut rest = &self.text[self.at..];
        let mut lines = 0;
        while let Some(length) = rest.first_chunk().and_then(&mut take) {
            rest = &rest[length..];
            lines += 1;
        }
        self.at = self.text.len() - rest.len();
        self.line += lines;
        self.skip_to_record();
    }

    fn skip_to_record(&mut self) {
        while let Some(byte) = self.peek().filter(|&byte| is_space(byte)) {
            self.at += 1;
            self.line +=
                usize::from(byte == b'\n' || (byte == b'\r' && self.peek() != Some(b'\n')));
        }
    }

    /// Checks that there is another record, when `read` of the `promised` ones have been read.
    #[inline]
    pub fn expect_record(&self, read: usize, promised: usize, noun: &str) -> Result<()> {
        match self.peek() {
            Some(_) => Ok(()),
            None => Err(self.too_few(read, promised, noun)),
        }
    }

    /// Checks that nothing follows the `promised` records.
    pub fn expect_end(&self, promised: usize, noun: &str) -> Result<()> {
        if self.peek().is_none() {
            return Ok(());
        }
        let promise = format!("the first line promises {}", show::counted(promised, noun));
        let rule = format!("too many lines: {promise}, but the file goes on");
        Err(Mistake::new(line_around(self.text, self.at), rule))
    }
}

/// Space, `\t`, `\n`, `\v`, `\f` and `\r`: C's white space, which has one more than Rust's.
#[inline(always)]
pub fn is_space(byte: u8) -> bool {
    // Without a branch, loops over it are vectorised.
    (byte == b' ') | (byte.wrapping_sub(b'\t') <= b'\r' - b'\t')
}
