//! A forward-only view of an output or an expected file, through a buffer of fixed size.

use std::borrow::Cow;
use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::fs::Blob;
use crate::text::decode::CTRL_Z;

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
    /// `None` once it is used up.
    source: Option<Box<dyn Read + 'a>>,
    reading: Reading,
    buffer: Cow<'a, [u8]>,
    at: usize,
    /// How many bytes came before the buffer.
    passed: u64,
    /// Bytes from the source whose meaning depends on what follows them.
    undecided: Vec<u8>,
}

impl<'a> Stream<'a> {
    pub fn open(content: Blob<'a>, reading: Reading) -> io::Result<Self> {
        let mut stream = Self {
            source: None,
            reading,
            buffer: Cow::default(),
            at: 0,
            passed: 0,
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
    let mut read = 0;
    let mut written = 0;
    while read < buffer.len() {
        let (byte, width) = match &buffer[read..] {
            [b'\r', b'\n', ..] => (b'\n', 2),
            [b'\r', ..] => (b'\n', 1),
            rest if rest.starts_with(&NO_BREAK_SPACE) => (b' ', 2),
            rest => (rest[0], 1),
        };
        buffer[written] = byte;
        read += width;
        written += 1;
    }
    buffer.truncate(written);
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
