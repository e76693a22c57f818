//! Windows has no named pipes that a program can open as it would a file.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter};
use std::os::windows::io::OwnedHandle;
use std::path::Path;

pub const NOTHING: &str = "NUL";

pub enum Fifo {}

impl Fifo {
    pub fn create(_: &Path) -> io::Result<Self> {
        Err(io::Error::other("a manager needs the named pipes of Linux or macOS"))
    }

    pub fn is_held(&self) -> bool {
        match *self {}
    }

    pub fn was_written(&self) -> bool {
        match *self {}
    }

    pub fn release(&mut self) {
        match *self {}
    }

    pub fn hang_up(&mut self) {
        match *self {}
    }
}

pub fn as_pipe_ends(input: File, output: File) -> (PipeReader, PipeWriter) {
    (OwnedHandle::from(input).into(), OwnedHandle::from(output).into())
}
