//! The user's cache: folders that are made once, named by their content, and never changed.
//!
//! An entry is drafted aside and renamed into place, so it is whole or absent whoever is killed.
//! Every run that uses the cache holds a shared lock, and the last one out trims it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use etcetera::BaseStrategy;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::error::{Context, Error, Result};
use crate::fs::{Digest, TemporaryFolder, create_private_folder, entries, remove_any, remove_tree};

const PLACE_VARIABLE: &str = "CASERUN_CACHE_DIR";
const SIZE_VARIABLE: &str = "CASERUN_CACHE_MIB";
const DEFAULT_MIB: u64 = 2048;
/// Only what is below a folder of this name is ever removed.
const LAYOUT: &str = "caserun-cache-1";
const ENTRIES: &str = "entries";
const DRAFTS: &str = "drafts";
/// In an entry that is a plain folder.
const CONTENT: &str = "files";
/// Its time is that of the entry's last use.
const USED: &str = ".used";
/// The size of the entries at the last trim, and then that of each entry since, on a line each.
/// It spares most runs a walk through the whole cache.
const SIZES: &str = "sizes";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lifetime {
    Lasting,
    /// It starts empty, and is removed after the run.
    OneRun,
}

/// Nothing is made or locked until it is first needed.
pub struct Cache {
    pub lifetime: Lifetime,
    opened: OnceLock<std::result::Result<Opened, String>>,
    has_grown: AtomicBool,
}

struct Opened {
    root: PathBuf,
    lock: File,
    temporary: Option<TemporaryFolder>,
}

impl Cache {
    pub fn new(lifetime: Lifetime) -> Self {
        Self { lifetime, opened: OnceLock::new(), has_grown: AtomicBool::new(false) }
    }

    /// The lasting cache's folder, whether or not it exists.
    pub fn place() -> Option<PathBuf> {
        let usual = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("caserun"));
        std::path::absolute(chosen_place().or_else(usual)?.join(LAYOUT)).ok()
    }

    /// Absolute.
    pub fn root(&self) -> Result<&Path> {
        let opened = self.opened.get_or_init(|| self.open().map_err(|error| error.to_string()));
        opened.as_ref().map(|opened| opened.root.as_path()).map_err(Error::new)
    }

    pub fn is_lasting(&self) -> bool {
        matches!(self.opened.get(), Some(Ok(Opened { temporary: None, .. })))
    }

    fn open(&self) -> Result<Opened> {
        if let Some(root) = Self::place().filter(|_| self.lifetime == Lifetime::Lasting) {
            let opened = Opened::at(&root, None).or_cannot("use the cache", &root);
            // A home folder that cannot be written to is no reason not to run.
            if opened.is_ok() || chosen_place().is_some() {
                return opened;
            }
        }
        TemporaryFolder::create()
            .and_then(|folder| Opened::at(&folder.path().join(LAYOUT), Some(folder)))
            .or_cannot("make a folder in", &std::env::temp_dir())
    }

    fn family(&self, key: Digest) -> Result<PathBuf> {
        Ok(self.root()?.join(ENTRIES).join(key.to_string()))
    }

    /// The entries under `key`, the last used first. They differ in what only they can tell.
    pub fn variants(&self, key: Digest) -> Result<Vec<PathBuf>> {
        let mut variants = Vec::from_iter(entries(&self.family(key)?));
        variants.sort_by_cached_key(|entry| std::cmp::Reverse(last_use(entry)));
        Ok(variants)
    }

    pub fn note_use(&self, entry: &Path) {
        let _ =
            File::create(entry.join(USED)).and_then(|file| file.set_modified(SystemTime::now()));
    }

    /// An empty folder, which is removed unless it is kept.
    pub fn draft(&self) -> Result<TempDir> {
        let drafts = self.root()?.join(DRAFTS);
        self.has_grown.store(true, Ordering::Relaxed);
        tempfile::Builder::new().prefix("").tempdir_in(&drafts).or_cannot("write in", &drafts)
    }

    /// Makes `draft` an entry. If another run has been quicker, its entry is as good.
    pub fn keep(&self, draft: &Path, key: Digest, variant: Digest) -> Result<PathBuf> {
        let family = self.family(key)?;
        let entry = family.join(variant.to_string());
        self.note_use(draft);
        let sizes = File::options().append(true).open(self.root()?.join(SIZES));
        let _ =
            sizes.and_then(|mut file| file.write_all(format!("{}\n", size_of(draft)).as_bytes()));
        let renamed = fs::create_dir_all(&family).and_then(|()| fs::rename(draft, &entry));
        if !entry.is_dir() {
            renamed.or_cannot("write in", &family)?;
        }
        Ok(entry)
    }

    /// The folder whose content `key` stands for. If there is none yet, `fill` makes it.
    pub fn folder(&self, key: Digest, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        if let Some(folder) = self.existing_folder(key)? {
            return Ok(folder);
        }
        let draft = self.draft()?;
        let content = draft.path().join(CONTENT);
        fs::create_dir(&content).or_cannot("write in", draft.path())?;
        fill(&content)?;
        Ok(self.keep(draft.path(), key, Digest::default())?.join(CONTENT))
    }

    pub fn existing_folder(&self, key: Digest) -> Result<Option<PathBuf>> {
        let entry = self.variants(key)?.into_iter().find(|entry| entry.join(CONTENT).is_dir());
        Ok(entry.inspect(|entry| self.note_use(entry)).map(|entry| entry.join(CONTENT)))
    }

    /// Whether `path` is part of an entry, and so never changes.
    pub fn holds(&self, path: &Path) -> bool {
        self.name_of(path).is_some()
    }

    /// The part of `path` that is the same in every cache, if it is part of an entry.
    pub fn name_of<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        path.strip_prefix(&self.opened.get()?.as_ref().ok()?.root).ok()
    }

    /// A lock on making the entry for `key`. `None` if another run is making it.
    pub fn reserve(&self, key: Digest) -> Option<File> {
        let file = File::create(self.root().ok()?.join(DRAFTS).join(key.to_string())).ok()?;
        file.try_lock().ok().map(|()| file)
    }
}

impl Opened {
    fn at(root: &Path, temporary: Option<TemporaryFolder>) -> io::Result<Self> {
        create_private_folder(root)?;
        let lock = File::options().read(true).append(true).create(true).open(root.join("lock"))?;
        // Without locks nobody can be the last one out either, so nothing is removed.
        let _ = lock.lock_shared();
        fs::create_dir_all(root.join(ENTRIES))?;
        fs::create_dir_all(root.join(DRAFTS))?;
        Ok(Self { root: root.to_owned(), lock, temporary })
    }

    /// Removes what killed runs have left, and then the entries that were used longest ago.
    fn trim(&self, most: u64) {
        let drafts = self.root.join(DRAFTS);
        for leftover in entries(&drafts) {
            let _ = remove_any(&leftover);
        }
        let sizes = fs::read_to_string(self.root.join(SIZES)).ok();
        let parse = |line: &str| line.parse::<u64>().ok().map(u128::from);
        let size: Option<u128> = sizes.and_then(|text| text.lines().map(parse).sum());
        if size.is_some_and(|size| size <= most.into()) {
            return;
        }
        let families = entries(&self.root.join(ENTRIES));
        let mut all: Vec<_> = families.flat_map(|family| entries(&family)).collect();
        all.sort_by_cached_key(|entry| std::cmp::Reverse(last_use(entry)));
        let (mut total, mut kept) = (0, 0);
        for entry in all {
            let size = size_of(&entry);
            total += size;
            // Half an entry must never be found, so it leaves its place first.
            let doomed = drafts.join("doomed");
            // The room that is left over spares the next runs a trim.
            if total > most - most / 10 && fs::rename(&entry, &doomed).is_ok() {
                let _ = remove_tree(&doomed);
                let _ = entry.parent().map(fs::remove_dir);
            } else {
                kept += size;
            }
        }
        let _ = fs::write(self.root.join(SIZES), format!("{kept}\n"));
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        let Some(Ok(opened @ Opened { temporary: None, .. })) = self.opened.get() else { return };
        let _ = opened.lock.unlock();
        if *self.has_grown.get_mut() && opened.lock.try_lock().is_ok() {
            let chosen = std::env::var(SIZE_VARIABLE).ok().and_then(|size| size.parse().ok());
            opened.trim(chosen.unwrap_or(DEFAULT_MIB).saturating_mul(1 << 20));
        }
    }
}

fn chosen_place() -> Option<PathBuf> {
    std::env::var_os(PLACE_VARIABLE).filter(|place| !place.is_empty()).map(PathBuf::from)
}

fn last_use(entry: &Path) -> Option<SystemTime> {
    entry.join(USED).metadata().and_then(|used| used.modified()).ok()
}

/// In whole blocks, as a disk counts it.
fn size_of(entry: &Path) -> u64 {
    let sizes = WalkDir::new(entry).into_iter().flatten().filter_map(|file| file.metadata().ok());
    sizes.map(|metadata| metadata.len().next_multiple_of(4096)).sum()
}
