//! The files that a compiler says it has read.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::fingerprint::Fingerprint;
use crate::fs::{Digest, Stamp, entries, has_extension};

const LIST: &str = "dependencies.json";
/// Nobody edits what is in these, and there are hundreds, so they go by size and time.
const SYSTEM_FOLDERS: [&str; 4] = ["/usr/include", "/usr/lib", "/Library", "/Applications"];

/// Absolute paths.
pub struct Dependencies(Vec<PathBuf>);

impl Dependencies {
    /// From the files in `build` that are in the format of `make`. Their paths start at `folder`.
    pub fn reported_in(build: &Path, folder: &Path) -> Self {
        let reports = entries(build).filter(|file| has_extension(file, "d"));
        let texts: Vec<_> = reports.filter_map(|file| fs::read(file).ok()).collect();
        let names = texts.iter().flat_map(|text| words(&String::from_utf8_lossy(text)));
        let paths = names.filter(|name| !name.ends_with(':')).map(|name| folder.join(name));
        let paths = paths.filter(|path| path.is_file() && !path.starts_with(build));
        Self(paths.collect::<BTreeSet<_>>().into_iter().collect())
    }

    pub fn load(entry: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(entry.join(LIST)).ok()?).ok().map(Self)
    }

    pub fn save(&self, build: &Path) -> std::io::Result<()> {
        fs::write(build.join(LIST), serde_json::to_vec(&self.0)?)
    }

    /// Leaves out those below `folder`.
    pub fn without(mut self, folder: &Path) -> Self {
        self.0.retain(|path| !path.starts_with(folder));
        self
    }

    pub fn fingerprint(&self) -> Fingerprint {
        let is_systems = |path: &&PathBuf| SYSTEM_FOLDERS.iter().any(|top| path.starts_with(top));
        let (systems, users): (Vec<_>, Vec<_>) = self.0.iter().partition(is_systems);
        let versions = systems.iter().map(|path| Stamp::of(path).map(|s| (s.size, s.modified)));
        let settings = Digest::of_value(&versions.collect::<Vec<_>>());
        Fingerprint::take(settings, users.into_iter().cloned().collect())
    }

    pub fn any_written_since(&self, start: SystemTime) -> bool {
        let since = start..=SystemTime::now();
        self.0.iter().filter_map(|path| Stamp::of(path)?.modified).any(|time| since.contains(&time))
    }
}

/// `make` puts a backslash before a space or a `#` in a name, and doubles a `$`.
fn words(text: &str) -> Vec<String> {
    let text = text.replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    text.split_whitespace().map(|word| word.replace('\0', " ")).collect()
}
