//! Puts files together in a folder of the cache, where they are needed side by side or changed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::error::{Context, Result};
use crate::fs::{self, Blob, Digest};
use crate::store::Cache;

/// By their paths in the folder. A later file replaces an earlier one.
#[derive(Default)]
pub struct Stage(pub BTreeMap<PathBuf, Vec<u8>>);

impl Stage {
    /// A file of this name and content in the cache.
    pub fn file(name: &str, content: Vec<u8>, cache: &Cache) -> Result<PathBuf> {
        Ok(Self([(name.into(), content)].into()).folder(cache)?.join(name))
    }

    pub fn add(&mut self, name: impl Into<PathBuf>, file: &Path) -> Result<()> {
        let content = fs::read_start(Blob::File(file), u64::MAX).or_cannot("read", file)?;
        self.0.insert(name.into(), content);
        Ok(())
    }

    /// Whether a file at `name` would neither replace one nor stand where a folder must.
    pub fn has_room_for(&self, name: &Path) -> bool {
        let next = self.0.range(name.to_owned()..).next();
        next.is_none_or(|(other, _)| !other.starts_with(name))
            && name.ancestors().all(|above| !self.0.contains_key(above))
    }

    /// The same files always give the same folder.
    pub fn folder(&self, cache: &Cache) -> Result<PathBuf> {
        let files = self.0.iter();
        let parts =
            files.flat_map(|(name, content)| [name.as_os_str().as_encoded_bytes(), content]);
        cache.folder(parts.map(Digest::of).collect(), |folder| {
            self.0.iter().try_for_each(|(name, content)| {
                let path = folder.join(name);
                let made = std::fs::create_dir_all(fs::folder_of(&path));
                let written = made.and_then(|()| std::fs::write(&path, content));
                let is_script = content.starts_with(b"#!") || fs::has_extension(name, "sh");
                written
                    .and_then(|()| if is_script { fs::allow_starting(&path) } else { Ok(()) })
                    .or_cannot("write", &path)
            })
        })
    }
}
