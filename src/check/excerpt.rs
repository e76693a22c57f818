//! The line at an offset, and the text around it.

use std::io;

use console::measure_text_width;

use super::stream::Stream;
use crate::model::Excerpt;
use crate::text::show;

/// How many bytes are kept before and after the place.
const BEFORE: usize = 30;
const AFTER: usize = 45;

pub struct Place {
    pub line: u64,
    /// Part of the line, with its line end if that is near.
    text: Vec<u8>,
    /// How much of the text comes before the place.
    before: usize,
    is_cut_before: bool,
    is_cut_after: bool,
    is_at_end: bool,
}

impl Place {
    pub fn find(stream: &mut Stream<'_>, offset: u64) -> io::Result<Self> {
        stream.go_to(offset.saturating_sub(BEFORE as u64 + 1))?;
        let mut line = stream.line();
        let mut text = Vec::new();
        let mut is_cut_before = false;
        loop {
            let wanted = usize::try_from(offset - stream.offset()).unwrap_or(usize::MAX);
            let chunk = stream.chunk()?;
            let mut passed = &chunk[..chunk.len().min(wanted)];
            let length = passed.len();
            if length == 0 {
                break;
            }
            line += memchr::memchr_iter(b'\n', passed).count() as u64;
            if let Some(end) = memchr::memrchr(b'\n', passed) {
                passed = &passed[end + 1..];
                is_cut_before = false;
                text.clear();
            }
            text.extend_from_slice(passed);
            is_cut_before |= text.drain(..text.len().saturating_sub(BEFORE)).len() > 0;
            stream.advance(length);
        }
        let is_at_end = stream.peek()?.is_none();
        let mut before = text.len();
        stream.take_while(|byte| byte != b'\n', AFTER, |bytes| text.extend_from_slice(bytes))?;
        // Neither cut should fall inside a character.
        let is_inside = |byte: u8| byte & 0xC0 == 0x80;
        stream.take_while(is_inside, 3, |bytes| text.extend_from_slice(bytes))?;
        if is_cut_before {
            let torn = text.iter().take(3).take_while(|&&byte| is_inside(byte)).count();
            text.drain(..torn);
            before -= torn.min(before);
        }
        let next = stream.peek()?;
        text.extend(next.filter(|&byte| byte == b'\n'));
        let is_cut_after = next.is_some_and(|byte| byte != b'\n');
        Ok(Self { line, text, before, is_cut_before, is_cut_after, is_at_end })
    }

    /// `None` if there is nothing to show, because the text has ended.
    pub fn excerpt(&self, with_line_end: bool) -> Option<Excerpt> {
        if self.is_at_end && self.text.is_empty() {
            return None;
        }
        let body = self.text.strip_suffix(b"\n").unwrap_or(&self.text);
        let line_end = if with_line_end && body.len() < self.text.len() { r"\n" } else { "" };
        let [before, after] =
            [self.is_cut_before, self.is_cut_after].map(|cut| if cut { "…" } else { "" });
        // The place can lie inside a character, which is then the one to point at.
        let passed = &body[..self.before.min(body.len())];
        let whole = str::from_utf8(passed).map_or_else(|error| error.valid_up_to(), str::len);
        let passed = if passed.len() - whole < 4 { &passed[..whole] } else { passed };
        let column = measure_text_width(&format!("{before}{}", show::marked(passed)));
        Some(Excerpt { text: format!("{before}{}{line_end}{after}", show::marked(body)), column })
    }
}
