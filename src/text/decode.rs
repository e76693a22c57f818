//! Undoes what editors, shells and web pages do to a text file.

use std::borrow::Cow;
use std::ops::Range;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use unicode_normalization::UnicodeNormalization;

/// DOS ends a text file with this byte.
pub const CTRL_Z: u8 = 0x1A;

/// Reads UTF-16 as UTF-8, and drops a byte-order mark and a final Ctrl-Z. Other bytes stay.
pub fn to_utf8(bytes: &[u8]) -> Cow<'_, [u8]> {
    let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or(match bytes {
        [1..=127, 0, 1..=127, 0, ..] => (UTF_16LE, 0),
        [0, 1..=127, 0, 1..=127, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    });
    let body = &bytes[mark_length..];
    if encoding == UTF_8 {
        return Cow::Borrowed(without_ctrl_z(body));
    }
    let (text, _) = encoding.decode_without_bom_handling(body);
    Cow::Owned(without_ctrl_z(text.as_bytes()).to_vec())
}

fn without_ctrl_z(bytes: &[u8]) -> &[u8] {
    bytes.trim_ascii_end().strip_suffix(&[CTRL_Z]).unwrap_or(bytes)
}

/// Like [`to_utf8`], and makes the text what it looks like: exotic spaces become plain ones, and
/// characters without width go.
pub fn to_plain(bytes: &[u8]) -> Cow<'_, [u8]> {
    let text = to_utf8(bytes);
    if text.is_ascii() {
        return text;
    }
    let mut plain = Vec::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        for character in chunk.valid().chars().filter_map(plain_form) {
            plain.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        }
        plain.extend_from_slice(chunk.invalid());
    }
    Cow::Owned(plain)
}

/// The plain character that `character` looks like, or none if it cannot be seen at all.
pub fn plain_form(character: char) -> Option<char> {
    match character {
        '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' => None,
        '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        _ if !character.is_ascii() && character.is_whitespace() => Some(' '),
        _ => Some(character),
    }
}

/// The same text in NFC. macOS stores Hangul and accents decomposed, and keyboards type them composed.
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { Cow::Owned(text.nfc().collect()) }
}

/// UTF-8 as text with LF for every line end, or else where the first byte that is not UTF-8 lies.
pub fn to_text(bytes: &[u8]) -> Result<String, Range<usize>> {
    match str::from_utf8(bytes) {
        Ok(text) => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
        Err(error) => Err(error.valid_up_to()..error.valid_up_to() + 1),
    }
}

/// The encoding of text that is not UTF-8, unless the user has `stated` it. The detector is told to
/// expect Korean, since a short name such as a student's fits many encodings.
pub fn legacy_encoding(bytes: &[u8], stated: Option<&'static Encoding>) -> &'static Encoding {
    stated.unwrap_or_else(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        // In CP949, a word that starts with a higher byte is Chinese, and those are the Western small letters.
        let starts_korean = |word: &[u8]| word.first().is_some_and(|&first| first < 0xCA);
        let country = bytes.split(u8::is_ascii).any(starts_korean).then_some(&b"kr"[..]);
        detector.guess(country, Utf8Detection::Deny)
    })
}

/// Text that is not UTF-8. A byte-order mark beats every other sign of its encoding.
pub fn legacy(bytes: &[u8], stated: Option<&'static Encoding>) -> String {
    legacy_encoding(bytes, stated).decode(bytes).0.into_owned()
}

/// Text in whatever encoding it was saved, without a byte-order mark.
pub fn any_text(bytes: &[u8], stated: Option<&'static Encoding>) -> String {
    String::from_utf8(to_utf8(bytes).into_owned()).unwrap_or_else(|_| legacy(bytes, stated))
}

/// Whether `start`, which may end within a character, is text in an encoding from before Unicode.
pub fn is_legacy(start: &[u8]) -> bool {
    let is_not_utf8 = str::from_utf8(start).is_err_and(|error| error.error_len().is_some());
    is_not_utf8 && !start.contains(&0) && encoding_rs::Encoding::for_bom(start).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_reads_as_the_same_text() {
        let spellings: [&[u8]; 7] = [
            b"\xEF\xBB\xBF1 2",
            b"\xFF\xFE1\0 \x002\0",
            b"\xFE\xFF\x001\0 \x002",
            b"1\0 \x002\0",
            b"1 2\x1A\r\n",
            "1\u{A0}2".as_bytes(),
            "\u{200B}1\u{3000}2\u{FEFF}".as_bytes(),
        ];
        for spelling in spellings {
            assert_eq!(&*to_plain(spelling), b"1 2", "{spelling:?}");
        }
    }

    #[test]
    fn bytes_that_are_not_utf8_are_kept() {
        assert_eq!(&*to_plain(b"a\xFF\xC2\xA0b"), b"a\xFF b");
    }
}
