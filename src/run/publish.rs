//! Writes `.out` files so that each is always wholly old or wholly new.
//!
//! An output that has not changed is left alone, which is many times faster than replacing it.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::output_folder::OutputFolder;
use crate::check::Content;
use crate::error::{Context, Error, Result};
use crate::fs::{self as disk, Folder};
use crate::text::show;

/// A longer output streams to disk.
const KEPT_IN_MEMORY: usize = 1 << 20;
const ANSWER_LENGTH: usize = 80;

/// One worker's way into the output folder. What is written to it is the current output.
pub struct Publisher<'a> {
    output: &'a OutputFolder,
    /// This worker's file in the scratch folder.
    aside: OsString,
    /// The current output, or its start if it has overflowed.
    bytes: Vec<u8>,
    overflow: Option<(File, Box<Xxh3>)>,
    /// The published file, if the output is too long for `bytes`.
    published: Option<File>,
    last_folder: (PathBuf, Option<Folder>),
    old_bytes: Vec<u8>,
}

impl<'a> Publisher<'a> {
    pub fn new(output: &'a OutputFolder, worker: usize) -> Self {
        Self {
            output,
            aside: format!("output-{worker}").into(),
            bytes: Vec::new(),
            overflow: None,
            published: None,
            last_folder: (PathBuf::new(), None),
            old_bytes: Vec::new(),
        }
    }

    pub fn start_output(&mut self) {
        self.bytes.clear();
        self.published = None;
        if self.overflow.take().is_some() {
            let _ = self.output.scratch.remove(&self.aside);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// The output's first line, as a report shows it.
    pub fn answer(&self) -> String {
        let start = &self.bytes[..self.bytes.len().min(4 * ANSWER_LENGTH)];
        let line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
        show::cut(&show::printable(line.strip_suffix(b"\r").unwrap_or(line)), ANSWER_LENGTH)
            .to_owned()
    }

    /// Sixteen hex digits. The first is a letter, or a spreadsheet could take them for a number.
    pub fn hash(&self) -> String {
        let hash = self.overflow.as_ref().map_or_else(|| xxh3_64(&self.bytes), |(_, h)| h.digest());
        let digit =
            |place: u32| b"0123456789abcdef"[((hash | 0b11 << 62) >> (4 * place)) as usize % 16];
        (0..16).rev().map(digit).map(char::from).collect()
    }

    /// The output, once it is published.
    pub fn content(&self) -> Content<'_> {
        self.published.as_ref().map_or(Content::Bytes(&self.bytes), Content::File)
    }

    pub fn cannot_write(&self, target: &Path, error: &io::Error) -> Error {
        Error::io("write", &self.output.path.join(target), error)
    }

    /// Makes the current output the content of `target`, a path below the output folder.
    pub fn publish(&mut self, target: &Path) -> Result<()> {
        let name = self.enter_folder_of(target)?;
        self.replace(name).map_err(|error| self.cannot_write(target, &error))
    }

    /// Removes what an earlier run left at `target`.
    pub fn withdraw(&mut self, target: &Path) -> Result<()> {
        let name = self.enter_folder_of(target)?;
        match self.last_folder.1.as_ref().unwrap_or(&self.output.root).remove(name) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::IsADirectory) => {
                Ok(())
            }
            removed => removed.or_cannot("remove", &self.output.path.join(target)),
        }
    }

    fn enter_folder_of<'p>(&mut self, target: &'p Path) -> Result<&'p OsStr> {
        let (folder, name) = disk::split(target);
        if self.last_folder.0.as_os_str() != folder.as_os_str() {
            self.last_folder = (folder.to_owned(), self.output.subfolder(folder)?);
        }
        Ok(name)
    }

    fn replace(&mut self, name: &OsStr) -> io::Result<()> {
        let OutputFolder { root, scratch, is_fresh, .. } = self.output;
        let folder = self.last_folder.1.as_ref().unwrap_or(root);
        if self.overflow.take().is_some() {
            scratch.rename(&self.aside, folder, name)?;
            self.published = Some(folder.read_unless_link(name)?);
            return Ok(());
        }
        let read_old = |old| disk::read_regular(&old, self.bytes.len() as u64, &mut self.old_bytes);
        if !is_fresh
            && folder.read_unless_link(name).and_then(read_old).unwrap_or(false)
            && self.old_bytes == self.bytes
        {
            return Ok(());
        }
        scratch.create_new(&self.aside)?.write_all(&self.bytes)?;
        scratch.rename(&self.aside, folder, name)
    }
}

impl Write for Publisher<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some((file, hasher)) = &mut self.overflow {
            hasher.update(bytes);
            return file.write_all(bytes).map(|()| bytes.len());
        }
        self.bytes.extend_from_slice(bytes);
        if self.bytes.len() > KEPT_IN_MEMORY {
            let file = self.output.scratch.create_new(&self.aside)?;
            let (file, hasher) = self.overflow.insert((file, Box::default()));
            hasher.update(&self.bytes);
            file.write_all(&self.bytes)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
