//! A view of an output or an expected file, through a buffer of fixed size.

use std::borrow::Cow;
use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::sieve::{Sieve, WINDOW};
use crate::fs::Blob;
use crate::text::decode::CTRL_Z;
use crate::text::is_space;

/// Tiny in unit tests, so that short texts cross its edge at every place.
const BUFFER_SIZE: u64 = if cfg!(test) { 5 } else { 128 << 10 };
const NO_BREAK_SPACE: [u8; 2] = [0xC2, 0xA0];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Raw,
    /// Only CRLF is changed, to LF. On Windows, programs write that without being asked to.
    LineEnds,
    /// UTF-16 reads as UTF-8, every line end as LF and a no-break space as a space. A byte-order
    /// mark and a final Ctrl-Z are skipped.
    Text,
}

pub struct Stream<'a> {
    content: Blob<'a>,
    /// `None` once it is used up.
    source: Option<Box<dyn Read + 'a>>,
    reading: Reading,
    buffer: Cow<'a, [u8]>,
    at: usize,
    /// How many bytes came before the buffer, and how many line ends.
    passed: u64,
    lines_passed: u64,
    /// Bytes from the source whose meaning depends on what follows them.
    undecided: Vec<u8>,
}

impl<'a> Stream<'a> {
    pub fn open(content: Blob<'a>, reading: Reading) -> io::Result<Self> {
        let mut stream = Self {
            content,
            source: None,
            reading,
            buffer: Cow::default(),
            at: 0,
            passed: 0,
            lines_passed: 0,
            undecided: vec![],
        };
        let source: Box<dyn Read> = match content {
            Blob::Bytes(bytes) if reading == Reading::Raw || is_plain(bytes) => {
                return Ok(Self { buffer: bytes.into(), ..stream });
            }
            Blob::Bytes(bytes) => Box::new(bytes),
            file => Box::new(file.open()?),
        };
        stream.source = Some(match reading {
            Reading::Raw | Reading::LineEnds => source,
            Reading::Text => {
                let mut decoder = DecodeReaderBytesBuilder::new();
                Box::new(decoder.utf8_passthru(true).strip_bom(true).build(source))
            }
        });
        Ok(stream)
    }

    pub fn offset(&self) -> u64 {
        self.passed + self.at as u64
    }

    pub fn content(&self) -> Blob<'a> {
        self.content
    }

    /// From 1.
    pub fn line(&self) -> u64 {
        self.lines_passed + line_ends(&self.buffer[..self.at]) + 1
    }

    /// Going back beyond the buffer reads from the start again.
    pub fn go_to(&mut self, offset: u64) -> io::Result<()> {
        if offset < self.passed {
            *self = Self::open(self.content, self.reading)?;
        }
        while offset > self.passed + self.buffer.len() as u64 && self.source.is_some() {
            self.refill()?;
        }
        self.at = (offset - self.passed).min(self.buffer.len() as u64) as usize;
        Ok(())
    }

    /// Whether the next few bytes have the same tokens in every reading.
    pub fn is_ordinary_here(&mut self) -> io::Result<bool> {
        const FEW: usize = 64;
        let offset = self.offset();
        let mut is_ordinary = true;
        let look = |bytes: &[u8]| {
            is_ordinary &= bytes.iter().all(|&byte| byte.is_ascii_graphic() || is_space(byte))
        };
        self.take_while(|_| true, FEW, look)?;
        self.go_to(offset)?;
        Ok(is_ordinary)
    }

    /// The next bytes. Empty only at the end.
    #[inline]
    pub fn chunk(&mut self) -> io::Result<&[u8]> {
        while self.at == self.buffer.len() && self.source.is_some() {
            self.refill()?;
        }
        Ok(&self.buffer[self.at..])
    }

    #[inline]
    pub fn advance(&mut self, count: usize) {
        self.at += count;
    }

    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.chunk()?.first().copied())
    }

    /// Moves past the bytes that are `wanted`, up to `most` of them, showing them to `keep`.
    #[inline]
    pub fn take_while(
        &mut self,
        wanted: impl Fn(u8) -> bool,
        mut most: usize,
        mut keep: impl FnMut(&[u8]),
    ) -> io::Result<()> {
        loop {
            let chunk = self.chunk()?;
            let length = chunk.iter().take(most).take_while(|&&byte| wanted(byte)).count();
            let goes_on = length > 0 && length == chunk.len();
            keep(&chunk[..length]);
            self.advance(length);
            most -= length;
            if !goes_on {
                return Ok(());
            }
        }
    }

    pub fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) -> io::Result<()> {
        self.take_while(wanted, usize::MAX, |_| {})
    }

    fn refill(&mut self) -> io::Result<()> {
        let Some(source) = &mut self.source else { return Ok(()) };
        let buffer = self.buffer.to_mut();
        self.passed += buffer.len() as u64;
        self.lines_passed += line_ends(buffer);
        self.at = 0;
        buffer.clear();
        buffer.append(&mut self.undecided);
        let is_last = (source.take(BUFFER_SIZE).read_to_end(buffer)? as u64) < BUFFER_SIZE;
        if is_last {
            self.source = None;
        }
        if self.reading == Reading::LineEnds {
            self.undecided.extend(buffer.pop_if(|last| *last == b'\r' && !is_last));
            buffer.dedup_by(|next, kept| {
                (*kept, *next) == (b'\r', b'\n') && std::mem::replace(kept, b'\n') == b'\r'
            });
        }
        if self.reading == Reading::Text && !is_plain(buffer) {
            let ctrl_z = trailing_ctrl_z(buffer);
            if is_last {
                buffer.truncate(ctrl_z.unwrap_or(buffer.len()));
            } else {
                let half_a_pair = matches!(buffer.last(), Some(b'\r' | 0xC2));
                self.undecided =
                    buffer.split_off(ctrl_z.unwrap_or(buffer.len() - usize::from(half_a_pair)));
            }
            simplify(buffer);
        }
        Ok(())
    }
}

fn line_ends(bytes: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', bytes).count() as u64
}

fn is_plain(bytes: &[u8]) -> bool {
    bytes.is_ascii() && memchr::memchr2(b'\r', CTRL_Z, bytes).is_none()
}

/// Where a Ctrl-Z is, if at most a line end follows it.
fn trailing_ctrl_z(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [before @ .., CTRL_Z] | [before @ .., CTRL_Z, b'\r' | b'\n'] => Some(before.len()),
        [before @ .., CTRL_Z, b'\r', b'\n'] => Some(before.len()),
        _ => None,
    }
}

/// Rewrites line ends and no-break spaces in place.
fn simplify(buffer: &mut Vec<u8>) {
    let mut sieve = Sieve::new();
    let mut before = 0;
    let mut written = 0;
    for start in (0..buffer.len()).step_by(WINDOW) {
        let window = &buffer[start..buffer.len().min(start + WINDOW)];
        let as_line_feed = |byte| if byte == b'\r' { b'\n' } else { byte };
        let ends_pair = |before, byte| (before == b'\r') & (byte == b'\n');
        sieve.load(window, before, as_line_feed, ends_pair);
        before = window[window.len() - 1];
        let kept = sieve.sift();
        buffer[written..written + kept.len()].copy_from_slice(kept);
        written += kept.len();
    }
    buffer.truncate(written);
    if memchr::memmem::find(buffer, &NO_BREAK_SPACE).is_some() {
        buffer.dedup_by(|next, kept| {
            [*kept, *next] == NO_BREAK_SPACE && std::mem::replace(kept, b' ') != b' '
        });
    }
}

/// How many bytes the two have in common at the start.
pub fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    let blocks = left.as_chunks::<32>().0.iter().zip(right.as_chunks::<32>().0);
    let bulk = 32 * blocks.take_while(|(a, b)| a == b).count();
    bulk + left[bulk..].iter().zip(&right[bulk..]).take_while(|(a, b)| a == b).count()
}

/// The two sides of a comparison.
pub struct Pair<'a> {
    pub expected: Stream<'a>,
    pub actual: Stream<'a>,
}

/// The offsets at which the two sides part.
#[derive(Clone, Copy)]
pub struct Divergence {
    pub expected: u64,
    pub actual: u64,
}

impl Pair<'_> {
    pub fn position(&self) -> Divergence {
        Divergence { expected: self.expected.offset(), actual: self.actual.offset() }
    }

    pub fn go_to(&mut self, place: Divergence) -> io::Result<()> {
        self.expected.go_to(place.expected)?;
        self.actual.go_to(place.actual)
    }

    /// The token so far must be the same on both sides. If its start is out of sight, both go back
    /// to the very start.
    pub fn go_to_token_start(&mut self) -> io::Result<()> {
        let passed = self.expected.buffer[..self.expected.at].iter();
        let Divergence { expected, actual } = self.position();
        let back =
            passed.rev().position(|&byte| is_space(byte)).map_or(u64::MAX, |count| count as u64);
        let [expected, actual] = [expected, actual].map(|at| at.saturating_sub(back));
        self.go_to(Divergence { expected, actual })
    }

    pub fn advance(&mut self, count: usize) {
        self.expected.advance(count);
        self.actual.advance(count);
    }

    pub fn peek(&mut self) -> io::Result<[Option<u8>; 2]> {
        Ok([self.expected.peek()?, self.actual.peek()?])
    }

    /// Moves to the first byte that differs, or to the end of the shorter side.
    pub fn skip_identical(&mut self) -> io::Result<()> {
        loop {
            match common_prefix(self.expected.chunk()?, self.actual.chunk()?) {
                0 => return Ok(()),
                length => self.advance(length),
            }
        }
    }
}
