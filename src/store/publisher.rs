//! Writes files in the output folder so that each is always wholly old or wholly new.
//!
//! A file that has not changed is left alone, which is many times faster than replacing it.

use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::{Output, OutputFolder, Scratch};
use crate::error::{Context, Error, Result};
use crate::fs::{self, Blob, Folder};

/// What is kept beside an output.
#[derive(Clone, Copy)]
pub enum Log {
    Stderr,
    Dialogue,
    Compiler,
}

impl Log {
    fn extension(self) -> &'static str {
        match self {
            Self::Stderr => "err",
            Self::Dialogue => "log",
            Self::Compiler => "compiler.log",
        }
    }

    pub fn beside(self, output: &Path) -> PathBuf {
        output.with_extension(self.extension())
    }

    pub(super) fn is_name(path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        ["err", "log"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    }
}

/// One worker's way into the output folder. Each `target` is a path below that folder.
pub struct Publisher<'a> {
    output: &'a OutputFolder,
    /// This worker's file in the scratch folder.
    draft: OsString,
    last_folder: (PathBuf, Option<Folder>),
    old_bytes: Vec<u8>,
}

impl<'a> Publisher<'a> {
    pub fn new(output: &'a OutputFolder, worker: usize) -> Self {
        let draft = format!("output-{worker}").into();
        Self { output, draft, last_folder: (PathBuf::new(), None), old_bytes: Vec::new() }
    }

    pub fn publish(&mut self, target: &Path, output: Output) -> Result<()> {
        let name = self.enter_folder_of(target)?;
        let replaced = match output.blob() {
            Blob::File(path) => self.output.scratch.rename(path.as_os_str(), self.folder(), name),
            _ => self.replace(name, output.start()),
        };
        replaced.map_err(|error| Error::io("write", &self.output.path().join(target), &error))
    }

    /// Keeps `text` beside the output at `target`. An empty one removes what was there.
    pub fn publish_log(&mut self, target: &Path, log: Log, text: Vec<u8>) -> Result<()> {
        let target = log.beside(target);
        let foreign = &self.output.foreign_logs;
        match text.is_empty() {
            _ if !foreign.is_empty() && foreign.contains(&fs::with_slashes(&target)) => Ok(()),
            true if self.output.is_fresh => Ok(()),
            true => self.withdraw(&target),
            false => self.publish(&target, text.into()),
        }
    }

    /// Removes what an earlier run left at `target`.
    pub fn withdraw(&mut self, target: &Path) -> Result<()> {
        let name = self.enter_folder_of(target)?;
        match self.folder().remove(name) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::IsADirectory) => {
                Ok(())
            }
            removed => removed.or_cannot("remove", &self.output.path().join(target)),
        }
    }

    /// What an earlier run left at `target`, if it can be read.
    pub fn published(&self, target: &Path, scratch: &Scratch) -> Option<Output> {
        let path = self.output.path().join(target);
        Output::read(Blob::File(&path), scratch).ok().filter(|_| !path.is_symlink())
    }

    fn folder(&self) -> &Folder {
        self.last_folder.1.as_ref().unwrap_or(&self.output.root)
    }

    fn enter_folder_of<'p>(&mut self, target: &'p Path) -> Result<&'p OsStr> {
        let (folder, name) = fs::split(target);
        if self.last_folder.0.as_os_str() != folder.as_os_str() {
            self.last_folder = (folder.to_owned(), self.output.subfolder(folder)?);
        }
        Ok(name)
    }

    fn replace(&mut self, name: &OsStr, bytes: &[u8]) -> io::Result<()> {
        if !self.output.is_fresh
            && let Ok(old) = self.folder().read_unless_link(name)
            && fs::read_regular(&old, bytes.len() as u64, &mut self.old_bytes).unwrap_or(false)
            && self.old_bytes == bytes
        {
            return Ok(());
        }
        self.output.scratch.create_new(&self.draft)?.write_all(bytes)?;
        self.output.scratch.rename(&self.draft, self.folder(), name)
    }
}
