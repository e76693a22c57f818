//! One input, with the answer that belongs to it.

use std::path::Path;

use super::TaskId;
use crate::fs::Blob;

/// It borrows from its source and is made on demand, so that a million cases still fit in memory.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    /// Printable, with `/`, and distinct within a run.
    pub name: &'a str,
    /// The same as a true relative path, which its output is named after.
    pub path: &'a Path,
    pub task: TaskId,
    pub input: Blob<'a>,
    pub answer: Option<Blob<'a>>,
}
