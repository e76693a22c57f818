//! A short stand-in for any content, to tell whether it has changed.

use std::fmt;
use std::io::{self, BufReader, Read};
use std::path::Path;

use serde::Serialize;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::Blob;

/// XXH3-128. It guards against accidents, not against someone who builds a collision.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest(u128);

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        Self(xxh3_128(bytes))
    }

    /// Goes by the value's JSON, which is the same on every system.
    pub fn of_value(value: &impl Serialize) -> Self {
        Self::of(&serde_json::to_vec(value).unwrap_or_default())
    }

    pub fn of_stream(stream: impl Read) -> io::Result<Self> {
        let mut hasher = Xxh3::new();
        io::copy(&mut BufReader::with_capacity(64 << 10, stream), &mut hasher)?;
        Ok(Self(hasher.digest128()))
    }

    pub fn of_file(file: &Path) -> io::Result<Self> {
        Self::of_stream(Blob::File(file).open()?)
    }

    /// The digest of this followed by `next`.
    pub fn then(self, next: Self) -> Self {
        Self::of([self.0.to_le_bytes(), next.0.to_le_bytes()].as_flattened())
    }

    /// Half of it, where a collision costs only time.
    pub fn short(self) -> u64 {
        self.0 as u64
    }

    pub fn to_hex(self) -> [u8; 32] {
        let mut text = [0; 32];
        text[..16].copy_from_slice(&hex((self.0 >> 64) as u64));
        text[16..].copy_from_slice(&hex(self.0 as u64));
        text
    }

    pub fn from_hex(text: &str) -> Option<Self> {
        u128::from_str_radix(text, 16).ok().map(Self)
    }
}

/// Many times faster than `format!`, which matters once for each of a million cases.
pub fn hex(number: u64) -> [u8; 16] {
    let mut text = [0; 16];
    for (place, digit) in text.iter_mut().enumerate() {
        *digit = b"0123456789abcdef"[(number >> (60 - 4 * place)) as usize % 16];
    }
    text
}

impl FromIterator<Digest> for Digest {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        parts.into_iter().fold(Self::default(), Self::then)
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}
