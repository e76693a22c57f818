//! The files that opening a problem has looked at, whether or not they exist.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::fs::Stamp;

/// `--watch` watches these files, and no report may replace one.
#[derive(Default)]
pub struct ReadFrom(Mutex<BTreeMap<PathBuf, Option<Stamp>>>);

impl ReadFrom {
    /// Call this before the file is read, so that no change to it can go unnoticed.
    pub fn add(&self, path: &Path) {
        self.stamps().entry(path.to_owned()).or_insert_with(|| Stamp::of(path));
    }

    pub fn stamps(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Option<Stamp>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
