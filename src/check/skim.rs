//! Moves quickly over text that plainly matches, though its bytes differ.
//!
//! Both sides are brought into one form, a window at a time, and compared as bytes. This never
//! rejects anything: where the forms differ, the checker's own rule decides.

use std::io;

use super::sieve::{Sieve, WINDOW, is_blank};
use super::stream::{Pair, common_prefix};
use crate::model::{Spacing, TokenRules};
use crate::text::is_space;

const FIRST_WINDOW: usize = 64;
/// Where nearly every token differs, as rounded numbers do, skimming only costs time.
const PAUSE: u32 = 32;

#[derive(Clone, Copy)]
pub enum Form {
    Tokens(TokenRules),
    Lines,
}

pub struct Skimmer {
    form: Form,
    sieves: [Sieve; 2],
    /// How many more calls are to do nothing.
    pause: u32,
}

impl Skimmer {
    pub fn new(form: Form) -> Self {
        Self { form, sieves: [Sieve::new(), Sieve::new()], pause: 0 }
    }

    /// Neither side may be inside a token, unless the form is `Lines`. That holds afterwards too.
    pub fn skim(&mut self, pair: &mut Pair<'_>) -> io::Result<()> {
        if self.pause > 0 {
            self.pause -= 1;
            return Ok(());
        }
        let mut window = FIRST_WINDOW;
        while self.skim_window(pair, window)? {
            window = WINDOW.min(window * 2);
        }
        if window <= 2 * FIRST_WINDOW {
            self.pause = PAUSE;
        }
        Ok(())
    }

    /// Whether it moved, and found no difference.
    fn skim_window(&mut self, pair: &mut Pair<'_>, window: usize) -> io::Result<bool> {
        let [left, right] = &mut self.sieves;
        let expected = self.form.of(pair.expected.chunk()?, window, left);
        let actual = self.form.of(pair.actual.chunk()?, window, right);
        let shared = common_prefix(expected, actual);
        // The last byte of a window can still change its form, by what follows it.
        let agrees = shared + FIRST_WINDOW / 4 >= expected.len().min(actual.len());
        let stop = match self.form {
            Form::Tokens(_) => expected[..shared].iter().rposition(|&byte| is_space(byte)),
            Form::Lines => memchr::memrchr(b'\n', &expected[..shared]),
        };
        let Some(stop) = stop.filter(|&stop| stop > 0) else { return Ok(false) };
        pair.expected.advance(left.origin(stop));
        pair.actual.advance(right.origin(stop));
        Ok(agrees)
    }
}

impl Form {
    fn of<'s>(self, text: &[u8], window: usize, sieve: &'s mut Sieve) -> &'s [u8] {
        let text = &text[..text.len().min(window)];
        let Self::Tokens(rules) = self else {
            sieve.load(text, 0, |byte| byte, |_, _| false);
            sieve.drop_trailing_blanks();
            return sieve.sift();
        };
        let lower_case_bit = if rules.ignores_case { b'a' - b'A' } else { 0 };
        let letter = |byte: u8| byte | if byte.is_ascii_uppercase() { lower_case_bit } else { 0 };
        match rules.spacing {
            Spacing::Same => sieve.load(text, 0, letter, |_, _| false),
            Spacing::Any => sieve.load(
                text,
                b' ',
                |byte| if is_space(byte) { b' ' } else { letter(byte) },
                |before, byte| is_space(before) & is_space(byte),
            ),
            Spacing::SameLines => {
                let plain = |byte| if is_blank(byte) { b' ' } else { letter(byte) };
                sieve.load(text, b' ', plain, |before, byte| is_space(before) & is_blank(byte));
                sieve.drop_trailing_blanks();
            }
        }
        sieve.sift()
    }
}
