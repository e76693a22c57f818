//! What the scanner says once something is wrong: the place, the rule, and the likely cause.

use std::ops::Range;

use super::{Field, Result, Scanner, is_space};
use crate::text::mistake::{Mistake, line_around};
use crate::text::show;

impl Scanner<'_> {
    /// A mistake in the field just read.
    #[cold]
    pub fn reject_field(&self, rule: impl Into<String>) -> Box<Mistake> {
        Mistake::new(self.word_at(self.field_start), rule)
    }

    /// A mistake in a whole record. The header is record 0.
    #[cold]
    pub fn reject_record(&self, record: usize, rule: impl Into<String>) -> Box<Mistake> {
        let mut walker = Scanner::new(self.text, self.relaxed);
        for _ in 0..record {
            walker.at = line_around(self.text, walker.at).end;
            walker.skip_to_record();
        }
        Mistake::new(line_around(self.text, walker.at), rule)
    }

    /// Fails, unless relaxed, because a record breaks a promise that the answer does not depend on.
    #[cold]
    pub fn broken_promise(&self, record: usize, rule: impl Into<String>) -> Result<()> {
        if self.relaxed {
            return Ok(());
        }
        Err(self.reject_record(record, rule).with_help("--relaxed solves it anyway".to_owned()))
    }

    /// The current field, called `name`, is missing or does not have its `form`.
    #[cold]
    pub fn expected(&self, name: &str, form: &str) -> Box<Mistake> {
        let word = self.word_at(self.field_start);
        if self.text.trim_ascii().is_empty() {
            return Mistake::new(0..0, "the file is empty");
        }
        if word.is_empty() {
            let end = self.text[..word.start].trim_ascii_end().len();
            let help = (!self.text[end..].trim_ascii().is_empty())
                .then(|| "is it on the next line? Each record needs a line of its own".to_owned());
            return Mistake::new(end..end, format!("{name} is missing")).with_help(help);
        }
        let rule = format!("{name} must be {form}, found {}", show::quoted(&self.text[word]));
        self.reject_field(rule).with_help(self.likely_cause(self.field_start))
    }

    #[cold]
    pub fn too_few(&self, read: usize, promised: usize, noun: &str) -> Box<Mistake> {
        let promised = show::counted(promised, noun);
        let rule = format!("too few lines: the first line promises {promised}, found {read}");
        let end = self.text.trim_ascii_end().len();
        Mistake::new(if self.peek().is_none() { end..end } else { self.word_at(self.at) }, rule)
    }

    #[cold]
    pub(super) fn out_of_range(&self, field: Field, value: u64) -> Box<Mistake> {
        let found = show::quoted(&self.text[self.word_at(self.field_start)]);
        let min = field.min;
        let max = self.max_of(field);
        let fault = if value < min { "too small" } else { "too large" };
        let rule = format!("{} is {fault}: it must be {min} to {max}, found {found}", field.name);
        let help = (max < value && value <= field.relaxed_max)
            .then(|| format!("--relaxed takes up to {}", field.relaxed_max));
        self.reject_field(rule).with_help(help)
    }

    #[cold]
    pub(super) fn extra_field(&self) -> Box<Mistake> {
        let word = self.word_at(self.at);
        let found = show::quoted(&self.text[word.clone()]);
        let help = self.likely_cause(self.at).unwrap_or_else(|| {
            "does it belong on another line? Each record needs a line of its own".to_owned()
        });
        Mistake::new(word, format!("too many fields: the line should end before {found}"))
            .with_help(help)
    }

    fn word_at(&self, start: usize) -> Range<usize> {
        start..start + self.text[start..].iter().take_while(|&&byte| !is_space(byte)).count()
    }

    fn likely_cause(&self, offset: usize) -> Option<String> {
        let line = line_around(self.text, offset);
        let is_first = self.text[..line.start].trim_ascii().is_empty();
        let line = String::from_utf8_lossy(&self.text[line.start..line.end.min(offset + 200)]);
        let cause = if line.contains('\0') {
            "this is a binary file, not text"
        } else if line.contains(|c| matches!(c, '\u{FF01}'..='\u{FF5E}')) {
            "it has full-width digits or signs: type them in ASCII"
        } else if line.contains(char::REPLACEMENT_CHARACTER) {
            "the file is in neither UTF-8 nor UTF-16: save it as UTF-8"
        } else if is_first
            && !line.trim_start().starts_with(char::is_numeric)
            && line.contains(char::is_alphabetic)
        {
            "this looks like a pasted title line: delete it"
        } else if line.contains(',') {
            "separate fields with spaces, not commas, and write numbers without commas"
        } else if line.contains(';') {
            "separate fields with spaces, not semicolons"
        } else {
            return None;
        };
        Some(cause.to_owned())
    }
}
