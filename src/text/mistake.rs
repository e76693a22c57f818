//! A mistake in a user's file, and how to point at it.

use std::ops::Range;

use console::measure_text_width;
use serde::{Deserialize, Serialize};

use super::show;

/// What is wrong with a text, and where.
#[derive(Debug)]
pub struct Mistake {
    /// Byte offsets into the text.
    pub span: Range<usize>,
    /// The rule that the text breaks.
    pub rule: String,
    /// The likely cause, or the way out.
    pub help: Option<String>,
}

impl Mistake {
    /// Boxed, so that the results of a parser's hot loop fit in registers.
    #[cold]
    pub fn new(span: Range<usize>, rule: impl Into<String>) -> Box<Self> {
        Box::new(Self { span, rule: rule.into(), help: None })
    }

    pub fn with_help(mut self: Box<Self>, help: impl Into<Option<String>>) -> Box<Self> {
        self.help = help.into().or(self.help);
        self
    }
}

/// A place in a text, as a person counts it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pointer {
    pub line: usize,
    pub column: usize,
    /// The line, or the part of it around the place, and a row of `^` to go under it.
    pub excerpt: [String; 2],
}

impl Pointer {
    /// How many bytes of a long line are shown on each side of the place.
    const CONTEXT: usize = 48;

    pub fn new(text: &[u8], span: Range<usize>) -> Self {
        let start = span.start.min(text.len());
        let whole = line_around(text, start);
        let boundary =
            |at: usize| (at..whole.end).find(|&i| !is_continuation(text[i])).unwrap_or(whole.end);
        let from = boundary(start.saturating_sub(Self::CONTEXT).max(whole.start)).min(start);
        let to = boundary(start + Self::CONTEXT);
        let end = span.end.clamp(start, to);

        let shown = |range: Range<usize>| show::printable(&text[range]).into_owned();
        let before = format!("{}{}", if from > whole.start { "…" } else { "" }, shown(from..start));
        let after = format!("{}{}", shown(end..to), if to < whole.end { "…" } else { "" });
        let place = shown(start..end);

        let line = 1 + count_line_ends(&text[..start]);
        let margin = " ".repeat(line.to_string().len());
        let indent = " ".repeat(measure_text_width(&before));
        let carets = "^".repeat(measure_text_width(&place).max(1));
        Self {
            line,
            column: 1 + text[whole.start..start].iter().filter(|&&b| !is_continuation(b)).count(),
            excerpt: [
                format!("{line} | {before}{place}{after}"),
                format!("{margin} | {indent}{carets}"),
            ],
        }
    }
}

fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

/// The line that holds `offset`, without its line end.
pub fn line_around(text: &[u8], offset: usize) -> Range<usize> {
    let start = memchr::memrchr2(b'\n', b'\r', &text[..offset]).map_or(0, |end| end + 1);
    let end = memchr::memchr2(b'\n', b'\r', &text[offset..]).map_or(text.len(), |i| offset + i);
    start..end
}

/// LF, CRLF and CR each count once.
fn count_line_ends(text: &[u8]) -> usize {
    let lone_returns =
        memchr::memchr_iter(b'\r', text).filter(|&at| !text[at..].starts_with(b"\r\n"));
    memchr::memchr_iter(b'\n', text).count() + lone_returns.count()
}

/// The known name that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let scored =
        known.into_iter().map(|name| (strsim::jaro_winkler(&typed, &name.to_lowercase()), name));
    let likely = scored.filter(|&(likeness, _)| likeness > 0.8);
    likely.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}

/// Suggests the closest name, or else lists them all.
pub fn near_miss<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    match closest(typed, known.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("choose from {}", known.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_and_columns_are_counted_as_an_editor_does() {
        let text = "a\r\nb\r한 bad\n";
        let start = text.find("bad").unwrap();
        let pointer = Pointer::new(text.as_bytes(), start..start + 3);
        assert_eq!((pointer.line, pointer.column), (3, 3));
        assert_eq!(pointer.excerpt, ["3 | 한 bad", "  |    ^^^"]);
    }

    #[test]
    fn a_slip_gets_a_suggestion_and_a_stranger_gets_the_list() {
        assert_eq!(near_miss("tier_rnak", ["auto", "tier-rank"]), "did you mean `tier-rank`?");
        assert_eq!(near_miss("zzz", ["auto", "tier-rank"]), "choose from auto, tier-rank");
    }
}
