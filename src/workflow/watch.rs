//! Notices when something that a run depends on has changed.
//!
//! It looks at the files again and again. Unlike a notice from the system, that works on every
//! drive, and for an editor that saves by writing a new file and renaming it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use walkdir::{DirEntry, WalkDir};

use crate::build::Fingerprint;
use crate::config::Config;
use crate::fs::{self, Digest, Stamp};
use crate::open::{Opener, ProblemSet};
use crate::store::is_marked;

const SHORTEST_PAUSE: Duration = Duration::from_millis(25);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// With very many cases, looking takes at most one part in this many of a core.
const PAUSE_FOR_EACH_LOOK: u32 = 10;

#[derive(Default)]
pub struct Watch(Mutex<Watched>);

#[derive(Default)]
struct Watched {
    files: HashMap<PathBuf, Option<Stamp>>,
    programs: Vec<Fingerprint>,
    /// A folder changes with every stray file too, so that only means that it is time to open again.
    folders: HashMap<PathBuf, Option<Stamp>>,
    /// The config to open again with, and the digest of what opening gave.
    opened: Option<(Arc<Config>, Digest)>,
}

impl Watch {
    fn watched(&self) -> MutexGuard<'_, Watched> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Call this before the file is read.
    pub fn add_file(&self, path: &Path) {
        self.watched().add(path, Stamp::of(path));
    }

    /// Watches all that `opener` has read, and the cases of `set`, if it could be opened.
    pub fn add_opened(&self, config: &Arc<Config>, opener: &Opener<'_>, set: Option<&ProblemSet>) {
        let mut watched = self.watched();
        opener.read_from.stamps().iter().for_each(|(path, &stamp)| watched.add(path, stamp));
        let cases = set.iter().flat_map(|set| set.cases.iter()).flat_map(|case| case.files());
        cases.filter_map(|file| file.path()).for_each(|path| watched.add(&path, Stamp::of(&path)));
        // A case may be put in a folder that has none yet.
        let is_wanted = |entry: &DirEntry| {
            entry.file_type().is_dir()
                && (entry.depth() == 0 || !(entry.is_hidden() || is_marked(entry.path())))
        };
        let walk = |top| WalkDir::new(top).follow_links(true).into_iter().filter_entry(is_wanted);
        let folders = opener.paths().flat_map(walk).flatten();
        folders.for_each(|folder| watched.add(folder.path(), Stamp::of(folder.path())));
        watched.opened = Some((config.clone(), digest_of(opener, set)));
    }

    pub fn add_program(&self, fingerprint: &Fingerprint) {
        self.watched().programs.push(fingerprint.clone());
    }

    /// Waits for a change, and gives its file. `None` once `is_over` holds.
    pub fn wait(&self, is_over: impl Fn() -> bool) -> Option<PathBuf> {
        while !is_over() {
            let start = Instant::now();
            if let Some(file) = self.watched().changed() {
                // An editor may be only half way through saving.
                let mut stamp = None;
                for _ in 0..20 {
                    std::thread::sleep(SHORTEST_PAUSE);
                    if std::mem::replace(&mut stamp, Stamp::of(&file)) == stamp && stamp.is_some() {
                        break;
                    }
                }
                return Some(file);
            }
            let pause = start.elapsed() * PAUSE_FOR_EACH_LOOK;
            std::thread::sleep((pause).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
        }
        None
    }
}

impl Watched {
    fn add(&mut self, path: &Path, stamp: Option<Stamp>) {
        if path.is_dir() {
            self.folders.entry(path.to_owned()).or_insert(stamp);
        } else {
            self.files.entry(path.to_owned()).or_insert(stamp);
            let folder = fs::folder_of(path);
            self.folders.entry(folder.to_owned()).or_insert_with(|| Stamp::of(folder));
        }
    }

    fn changed(&mut self) -> Option<PathBuf> {
        let has_changed = |(path, stamp): &(&PathBuf, &Option<Stamp>)| Stamp::of(path) != **stamp;
        let file = self.files.iter().find(has_changed).map(|(path, _)| path.as_path());
        if let Some(file) =
            file.or_else(|| self.programs.iter().find_map(Fingerprint::changed_file))
        {
            return Some(file.to_owned());
        }
        let folder = self.folders.iter().find(has_changed)?.0.clone();
        let before = self.folders.insert(folder.clone(), Stamp::of(&folder)).flatten();
        // A new folder may get its first case only later.
        let time = |stamp: Option<Stamp>| stamp?.modified;
        let is_new = |inner: &PathBuf| {
            inner.is_dir()
                && time(Stamp::of(inner)) >= time(before)
                && !is_marked(inner)
                && !fs::name_of(inner).starts_with('.')
        };
        for inner in fs::entries(&folder).filter(is_new) {
            self.folders.entry(inner).or_insert(before);
        }
        let (config, before) = self.opened.as_ref()?;
        let opener = Opener::new(config).ok()?;
        (digest_of(&opener, opener.open().ok().as_ref()) != *before).then_some(folder)
    }
}

/// Digest of the names of the cases, and of the files that were read.
fn digest_of(opener: &Opener<'_>, set: Option<&ProblemSet>) -> Digest {
    let files: Vec<_> = opener.read_from.stamps().keys().cloned().collect();
    let cases = set.iter().flat_map(|set| set.cases.iter());
    let names = cases.map(|case| Digest::of_value(&(case.name, case.answer.is_some())));
    files.iter().map(|file| Digest::of(file.as_os_str().as_encoded_bytes())).chain(names).collect()
}
