//! Inputs and answers that programs have made, kept in the cache under a digest of what made them.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::SystemTime;

use super::Cache;
use crate::error::{Context, Result};
use crate::fs::Digest;

const CONTENT: &str = "made";

pub struct MadeFiles<'a> {
    cache: &'a Cache,
    /// The keys whose files some worker is looking for or making.
    claimed: Mutex<HashSet<Digest>>,
    released: Condvar,
}

/// One worker's sole right to make the files of a key. It makes the other workers wait, so that a
/// generator which several cases share runs once.
pub struct Claim<'a> {
    store: &'a MadeFiles<'a>,
    key: Digest,
}

impl<'a> MadeFiles<'a> {
    pub fn new(cache: &'a Cache) -> Self {
        Self { cache, claimed: Mutex::default(), released: Condvar::new() }
    }

    pub fn claim(&self, key: Digest) -> Claim<'_> {
        let claimed = self.claimed.lock().unwrap_or_else(PoisonError::into_inner);
        drop(self.released.wait_while(claimed, |claimed| !claimed.insert(key)));
        Claim { store: self, key }
    }
}

impl Claim<'_> {
    /// The folder of the files that were last kept under the key.
    pub fn find(&self) -> Result<Option<PathBuf>> {
        let cache = self.store.cache;
        let mut entries = cache.variants(self.key)?.into_iter();
        let entry = entries.find(|entry| entry.join(CONTENT).is_dir());
        Ok(entry.inspect(|entry| cache.note_use(entry)).map(|entry| entry.join(CONTENT)))
    }

    /// Keeps the folder that `fill` fills. Another run may be reading an earlier one, so that stays.
    pub fn keep(self, fill: impl FnOnce(&Path) -> io::Result<()>) -> Result<PathBuf> {
        let cache = self.store.cache;
        let draft = cache.draft()?;
        let content = draft.path().join(CONTENT);
        let filled = std::fs::create_dir(&content).and_then(|()| fill(&content));
        filled.or_cannot("write in", draft.path())?;
        let variant = Digest::of_value(&(SystemTime::now(), std::process::id()));
        Ok(cache.keep(draft.path(), self.key, variant)?.join(CONTENT))
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.store.claimed.lock().unwrap_or_else(PoisonError::into_inner).remove(&self.key);
        self.store.released.notify_all();
    }
}
