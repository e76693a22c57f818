//! Finds the line at an offset again, so that a comparison need not keep track of lines.

use std::io;

use super::stream::Stream;
use crate::text::show;

/// How many bytes are kept before and after the place.
const BEFORE: usize = 30;
const AFTER: usize = 45;

pub struct Excerpt {
    pub line: u64,
    /// Part of the line, with its line end if that is near.
    text: Vec<u8>,
    is_cut_before: bool,
    is_cut_after: bool,
    is_at_end: bool,
}

impl Excerpt {
    pub fn read(mut stream: Stream<'_>, offset: u64) -> io::Result<Self> {
        let mut line = 1;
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
        stream.take_while(|byte| byte != b'\n', AFTER, |bytes| text.extend_from_slice(bytes))?;
        // Neither cut should fall inside a character.
        let is_inside = |byte: u8| byte & 0xC0 == 0x80;
        stream.take_while(is_inside, 3, |bytes| text.extend_from_slice(bytes))?;
        if is_cut_before {
            text.drain(..text.iter().take(3).take_while(|&&byte| is_inside(byte)).count());
        }
        let next = stream.peek()?;
        text.extend(next.filter(|&byte| byte == b'\n'));
        let is_cut_after = next.is_some_and(|byte| byte != b'\n');
        Ok(Self { line, text, is_cut_before, is_cut_after, is_at_end })
    }

    pub fn shown(&self, with_line_end: bool) -> String {
        if self.is_at_end && self.text.is_empty() {
            return "end of output".to_owned();
        }
        let body = self.text.strip_suffix(b"\n").unwrap_or(&self.text);
        let line_end = if with_line_end && body.len() < self.text.len() { r"\n" } else { "" };
        let [before, after] =
            [self.is_cut_before, self.is_cut_after].map(|cut| if cut { "…" } else { "" });
        format!("\"{before}{}{line_end}{after}\"", show::marked(body))
    }
}
