//! Notices when something that a run depends on has changed.
//!
//! It looks at the files again and again. Unlike a notice from the system, that works on every
//! drive, and for an editor that saves by writing a new file and renaming it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::Plan;
use crate::build::{Fingerprint, Programs, parts_of};
use crate::config::Settings;
use crate::fs::{self, Digest, Stamp};

const SHORTEST_PAUSE: Duration = Duration::from_millis(25);
/// With very many cases, looking takes at most one part in this many of a core.
const PAUSE_FOR_EACH_LOOK: u32 = 10;

#[derive(Default)]
pub struct Watch(Mutex<Watched>);

#[derive(Default)]
struct Watched {
    files: BTreeMap<PathBuf, Option<Stamp>>,
    programs: Vec<Fingerprint>,
    /// They change with every stray file too, so a change only means that it is time to list again.
    folders: BTreeMap<PathBuf, Option<Stamp>>,
    listing: Option<(Settings, Digest)>,
}

impl Watch {
    fn watched(&self) -> MutexGuard<'_, Watched> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Must come before the files are read.
    pub fn add_files<'a>(&self, paths: impl IntoIterator<Item = &'a Path>) {
        let mut watched = self.watched();
        for path in paths.into_iter().filter(|path| !path.is_dir()) {
            watched.files.entry(path.to_owned()).or_insert_with(|| Stamp::of(path));
        }
    }

    /// The cases that `settings` name, and any that are added. There is no `plan` if there are none yet.
    pub fn add_cases(&self, settings: &Settings, plan: Option<&Plan>) {
        let cases = plan.into_iter().flat_map(Plan::all);
        let mut files: Vec<_> = cases
            .flat_map(|case| [Some(case.input), case.answer])
            .flatten()
            .filter_map(|file| file.path())
            .collect();
        let named = named_programs(settings);
        let roots = settings
            .parts
            .iter()
            .map(|part| &part.inputs)
            .chain([&settings.inputs])
            .map(|inputs| inputs.path.clone());
        let roots: Vec<_> = roots.collect();
        let folders = files
            .iter()
            .chain(&named)
            .map(|file| fs::folder_of(file))
            .chain(roots.iter().map(PathBuf::as_path));
        let folders: BTreeSet<_> = folders.map(Path::to_owned).collect();
        let folders =
            folders.into_iter().map(|folder| (folder.clone(), Stamp::of(&folder))).collect();
        files.extend(named.into_iter().chain(roots));
        self.add_files(files.iter().map(PathBuf::as_path));
        let mut watched = self.watched();
        watched.folders = folders;
        watched.listing = Some((settings.clone(), listing(settings)));
    }

    pub fn add_programs(&self, programs: &Programs) {
        self.watched().programs.extend(programs.fingerprints().cloned());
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
            std::thread::sleep(
                SHORTEST_PAUSE
                    .max(start.elapsed() * PAUSE_FOR_EACH_LOOK)
                    .min(Duration::from_secs(2)),
            );
        }
        None
    }
}

impl Watched {
    fn changed(&mut self) -> Option<PathBuf> {
        let has_changed = |(path, stamp): &(&PathBuf, &Option<Stamp>)| Stamp::of(path) != **stamp;
        let file = self.files.iter().find(has_changed).map(|(path, _)| path.as_path());
        if let Some(file) =
            file.or_else(|| self.programs.iter().find_map(Fingerprint::changed_file))
        {
            return Some(file.to_owned());
        }
        let folder = self.folders.iter().find(has_changed)?.0.clone();
        self.folders.insert(folder.clone(), Stamp::of(&folder));
        let (settings, before) = self.listing.as_ref()?;
        (listing(settings) != *before).then_some(folder)
    }
}

fn named_programs(settings: &Settings) -> Vec<PathBuf> {
    let programs = settings.tasks.iter().flat_map(|(_, task)| task.programs());
    programs.map(|program| program.path_of(&program.name)).collect()
}

/// Of the names of the cases, and of the files that the sources pull in.
fn listing(settings: &Settings) -> Digest {
    let mut sources = named_programs(settings);
    sources.retain(|path| settings.languages.of_file(path).is_some());
    let parts = sources.iter().flat_map(|source| parts_of(source, &settings.languages));
    let parts: Digest = parts.map(|part| Digest::of(part.as_os_str().as_encoded_bytes())).collect();
    let names = |plan: Plan| {
        plan.all().map(|case| Digest::of_value(&(case.name, case.answer.is_some()))).collect()
    };
    Plan::without_running(settings).map_or(Digest::default(), names).then(parts)
}
