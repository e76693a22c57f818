//! A program's output, in memory if it is short and otherwise in a scratch file.

use std::fs::{File, hard_link};
use std::io::{self, BufReader, Write};
use std::path::Path;

use tempfile::TempPath;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::Scratch;
use crate::fs::{self, Blob};
use crate::model::OutputSummary;
use crate::text::show;

const KEPT_IN_MEMORY: usize = 1 << 20;
const FIRST_LINE_LENGTH: usize = 80;

pub struct Output {
    /// All of it, or its start if it has a file.
    start: Vec<u8>,
    file: Option<TempPath>,
    pub hash: u64,
    pub size: u64,
}

impl From<Vec<u8>> for Output {
    fn from(bytes: Vec<u8>) -> Self {
        Self { hash: xxh3_64(&bytes), size: bytes.len() as u64, start: bytes, file: None }
    }
}

impl Output {
    pub fn read(blob: Blob<'_>, scratch: &Scratch) -> io::Result<Self> {
        let mut sink = Sink::new(scratch);
        io::copy(&mut BufReader::with_capacity(64 << 10, blob.open()?), &mut sink)?;
        Ok(sink.finish())
    }

    pub fn blob(&self) -> Blob<'_> {
        self.file.as_deref().map_or(Blob::Bytes(&self.start), Blob::File)
    }

    /// Gives it the new name `path`. A long one is linked where that is possible, and so not copied.
    pub fn save(&self, path: &Path) -> io::Result<()> {
        let is_linked = self.file.as_ref().is_some_and(|file| hard_link(file, path).is_ok());
        if is_linked { Ok(()) } else { fs::copy(self.blob(), path) }
    }

    /// Up to the first mebibyte or so.
    pub fn start(&self) -> &[u8] {
        &self.start
    }

    pub fn summary(&self) -> OutputSummary {
        let start = &self.start[..self.start.len().min(4 * FIRST_LINE_LENGTH)];
        let line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let line = show::printable(line.strip_suffix(b"\r").unwrap_or(line));
        let first_line = show::cut(&line, FIRST_LINE_LENGTH).to_owned();
        OutputSummary { first_line, hash: self.hash }
    }
}

/// Collects an output as it is written.
pub struct Sink<'a> {
    scratch: &'a Scratch,
    start: Vec<u8>,
    overflow: Option<Overflow>,
}

struct Overflow {
    file: File,
    path: TempPath,
    hasher: Box<Xxh3>,
    size: u64,
}

impl<'a> Sink<'a> {
    pub fn new(scratch: &'a Scratch) -> Self {
        Self { scratch, start: Vec::new(), overflow: None }
    }

    pub fn finish(self) -> Output {
        match self.overflow {
            None => self.start.into(),
            Some(Overflow { path, hasher, size, .. }) => {
                Output { start: self.start, file: Some(path), hash: hasher.digest(), size }
            }
        }
    }
}

impl Overflow {
    fn create(scratch: &Scratch) -> io::Result<Self> {
        std::fs::create_dir_all(scratch.path())?;
        // Made as any other file is, since it may become the `.out` file.
        let named =
            tempfile::Builder::new().make_in(scratch.path(), |path| File::create_new(path))?;
        let (file, path) = named.into_parts();
        Ok(Self { file, path, hasher: Box::default(), size: 0 })
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.hasher.update(bytes);
        self.size += bytes.len() as u64;
        self.file.write_all(bytes)
    }
}

impl Write for Sink<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.overflow {
            Some(overflow) => overflow.append(bytes)?,
            None => {
                self.start.extend_from_slice(bytes);
                if self.start.len() > KEPT_IN_MEMORY {
                    self.overflow.insert(Overflow::create(self.scratch)?).append(&self.start)?;
                }
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
