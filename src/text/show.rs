//! Turns names, output and figures into text that is safe and easy to read anywhere.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use console::measure_text_width;

use super::decode::plain_form;

/// Spells out control characters and bytes that are not UTF-8, as in `\x1B`.
///
/// The result is one line that no terminal acts on and that XML allows. It is its own printable
/// form, so applying this twice does no harm.
pub fn printable(bytes: &[u8]) -> Cow<'_, str> {
    escaped(bytes, is_control)
}

/// Like [`printable`], for text.
pub fn text(text: &str) -> String {
    printable(text.as_bytes()).into_owned()
}

/// Like [`printable`], and marks what the eye would miss: exotic spaces, and trailing ones as `·`.
pub fn marked(bytes: &[u8]) -> String {
    let text = escaped(bytes, |c| is_control(c) || plain_form(c) != Some(c));
    let body = text.trim_end_matches(' ');
    format!("{body}{}", "·".repeat(text.len() - body.len()))
}

fn is_control(character: char) -> bool {
    let reorders_text = matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    character.is_control() || reorders_text || matches!(character, '\u{FFFE}' | '\u{FFFF}')
}

fn escaped(bytes: &[u8], needs_escape: impl Fn(char) -> bool) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes)
        && (bytes.iter().all(|byte| matches!(byte, b' '..=b'~')) || !text.contains(&needs_escape))
    {
        return Cow::Borrowed(text);
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            let _ = match character {
                _ if !needs_escape(character) => text.write_char(character),
                '\t' | '\n' | '\r' => write!(text, "{}", character.escape_default()),
                '\0'..='\x7F' => write!(text, "\\x{:02X}", u32::from(character)),
                _ => write!(text, "\\u{{{:X}}}", u32::from(character)),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02X}");
        }
    }
    Cow::Owned(text)
}

/// With `/` on every system, so that no path has two kinds of separator.
pub fn path(path: &Path) -> Cow<'_, str> {
    let bytes = path.as_os_str().as_encoded_bytes();
    if !std::path::is_separator('\\') {
        return printable(bytes);
    }
    let parts: Vec<_> = bytes.split(|&byte| byte == b'\\').map(printable).collect();
    parts.join("/").into()
}

/// Like [`path`], but no two paths get the same name: a backslash that could be taken for the start
/// of a spelled-out character is spelled out itself.
pub fn distinct_path(path: &Path) -> Cow<'_, str> {
    let bytes = path.as_os_str().as_encoded_bytes();
    if std::path::is_separator('\\') || !bytes.contains(&b'\\') {
        return printable(bytes);
    }
    let mut parts = bytes.split(|&byte| byte == b'\\');
    let mut name = printable(parts.next().unwrap_or_default()).into_owned();
    for part in parts {
        let is_ambiguous = part.first().is_some_and(|next| b"tnrxu".contains(next));
        name.extend([if is_ambiguous { r"\x5C" } else { r"\" }, &printable(part)]);
    }
    Cow::Owned(name)
}

/// The first `most` characters.
pub fn cut(text: &str, most: usize) -> &str {
    if text.len() <= most {
        return text;
    }
    text.char_indices().nth(most).map_or(text, |(end, _)| &text[..end])
}

/// At most `most` characters, ending in `…` if some were left out.
pub fn shortened(text: &str, most: usize) -> String {
    if cut(text, most) == text { text.to_owned() } else { format!("{}…", cut(text, most - 1)) }
}

/// At most `width` columns, starting with `…` if some were left out.
pub fn end_of(text: &str, width: usize) -> String {
    if measure_text_width(text) <= width {
        return text.to_owned();
    }
    let starts = text.char_indices().rev().map(|(start, _)| start);
    let start = starts.take_while(|&start| measure_text_width(&text[start..]) < width).last();
    format!("…{}", &text[start.unwrap_or(text.len())..])
}

/// One line of a program's text or of its log, with its indentation.
pub fn line(bytes: &[u8]) -> String {
    shortened(&with_spaces_for_tabs(bytes[..bytes.len().min(1000)].trim_ascii_end()), 200)
}

/// Like [`printable`], but a tab stays white space.
pub fn with_spaces_for_tabs(bytes: &[u8]) -> String {
    Vec::from_iter(bytes.split(|&byte| byte == b'\t').map(printable)).join("    ")
}

/// `text` without the codes that colour it. Any other control code stays, to be spelled out.
pub fn without_colours(text: &[u8]) -> Vec<u8> {
    let mut pieces = text.split(|&byte| byte == 0x1B);
    let mut plain = pieces.next().unwrap_or_default().to_vec();
    for piece in pieces {
        let is_parameter = |byte: &&u8| byte.is_ascii_digit() || b";:".contains(byte);
        match (piece.first(), piece.iter().skip(1).take_while(is_parameter).count()) {
            // GCC and grep follow each colour with `K`, which paints the rest of the line.
            (Some(b'['), length) if matches!(piece.get(1 + length), Some(b'm' | b'K')) => {
                plain.extend_from_slice(&piece[length + 2..]);
            }
            _ => plain.extend([0x1B].iter().chain(piece)),
        }
    }
    plain
}

/// Any text on one line, with single spaces. If it is long, its middle is left out.
pub fn one_line(text: &[u8], most: usize) -> String {
    let words = text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let line = words.map(printable).collect::<Vec<_>>().join(" ");
    match line.chars().count().checked_sub(most) {
        None | Some(0) => line,
        Some(surplus) => {
            let end: String = line.chars().skip(most / 2 + surplus).collect();
            format!("{} … {end}", cut(&line, most / 2))
        }
    }
}

/// A piece of the user's text, short enough for a message.
pub fn quoted(bytes: &[u8]) -> String {
    format!("\"{}\"", shortened(&marked(&bytes[..bytes.len().min(200)]), 40))
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: usize) -> String {
    indicatif::HumanCount(number as u64).to_string()
}

/// `1 case`, `2,000 cases`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// The first few of `names`, and how many more there are.
pub fn some_of(names: &[String]) -> String {
    const SHOWN: usize = 8;
    match names.split_at_checked(SHOWN) {
        Some((first, rest @ [_, ..])) => {
            format!("{} and {} more", first.join(", "), grouped(rest.len()))
        }
        _ => names.join(", "),
    }
}

pub fn duration(duration: Duration) -> String {
    match duration.as_secs_f64() {
        seconds @ 1.0.. => format!("{seconds:.2} s"),
        seconds @ 0.1.. => format!("{:.0} ms", seconds * 1e3),
        seconds @ 0.001.. => format!("{:.1} ms", seconds * 1e3),
        seconds => format!("{:.3} ms", seconds * 1e3),
    }
}

pub fn size(bytes: u64) -> String {
    let units = [(1 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB")];
    let (scale, unit) = units.into_iter().find(|&(scale, _)| bytes >= scale).unwrap_or((1, "B"));
    let decimals = usize::from(!bytes.is_multiple_of(scale));
    format!("{:.decimals$} {unit}", bytes as f64 / scale as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_and_stray_bytes_are_spelled_out() {
        assert_eq!(printable(b"\x1B[31m\xFF\n"), r"\x1B[31m\xFF\n");
        assert_eq!(printable("한글\u{9B}\u{202E}".as_bytes()), r"한글\u{9B}\u{202E}");
    }

    #[test]
    fn invisible_characters_are_marked() {
        assert_eq!(marked("a\u{A0}b\u{200B} c  ".as_bytes()), r"a\u{A0}b\u{200B} c··");
    }

    #[test]
    fn figures_get_a_fitting_unit() {
        assert_eq!(duration(Duration::from_micros(42)), "0.042 ms");
        assert_eq!(duration(Duration::from_millis(1500)), "1.50 s");
        assert_eq!(size(256 << 20), "256 MiB");
        assert_eq!(size(1536), "1.5 KiB");
        assert_eq!(counted(2000, "case"), "2,000 cases");
    }
}
