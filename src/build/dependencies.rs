//! The files that a compiler says it has read.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use super::fingerprint::Fingerprint;
use super::search::{Search, Wanted};
use crate::fs::{Digest, Stamp, entries, folder_of, has_extension};

const LIST: &str = "dependencies.json";
/// Nobody edits what is in these, and there are hundreds, so they go by size and time.
const SYSTEM_FOLDERS: [&str; 4] = ["/usr/include", "/usr/lib", "/Library", "/Applications"];

/// Absolute paths.
pub struct Dependencies(Vec<PathBuf>);

impl Dependencies {
    /// From the files in `build` that are in the format of `make`. Their paths start at `folder`.
    pub fn reported_in(build: &Path, folder: &Path) -> Self {
        let reports = entries(build).filter(|file| has_extension(file, "d"));
        let paths = reports.flat_map(|report| Self::listed_in(&report, folder).0);
        Self(BTreeSet::from_iter(paths).into_iter().collect()).without(build)
    }

    /// From one such file.
    pub fn listed_in(report: &Path, folder: &Path) -> Self {
        let names = words(&String::from_utf8_lossy(&fs::read(report).unwrap_or_default()));
        let paths =
            names.into_iter().filter(|name| !name.ends_with(':')).map(|name| folder.join(name));
        Self(paths.filter(|path| path.is_file()).collect())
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

    pub fn of_the_user(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.iter().filter(|path| !is_of_the_system(path))
    }

    /// Covers the files, and any other that a compiler could find in place of one: beside a file that
    /// it has read, or in a `searched` folder. `header` was read in its compiled form.
    pub fn fingerprint(&self, searched: &[PathBuf], header: Option<&str>) -> Fingerprint {
        let of_the_system = self.0.iter().filter(|path| is_of_the_system(path));
        let versions = of_the_system.map(|path| Stamp::of(path).map(|s| (s.size, s.modified)));
        let settings = Digest::of_value(&versions.collect::<Vec<_>>());
        let beside = self.of_the_user().map(|file| folder_of(file).to_owned());
        let mut roots: BTreeSet<_> = beside.chain(searched.iter().cloned()).collect();
        if self.of_the_user().any(|file| file.components().any(|part| part == Component::ParentDir))
        {
            roots.extend(Vec::from_iter(roots.iter().map(|root| root.join(".."))));
        }
        let paths = self.0.iter().map(PathBuf::as_path).chain(header.map(Path::new));
        let names: HashSet<_> = paths.flatten().map(ToOwned::to_owned).collect();
        let search = Search {
            roots: Vec::from_iter(roots),
            wanted: Wanted::Names(names),
            excluded: Vec::new(),
        };
        Fingerprint::take(settings, self.of_the_user().cloned().collect())
            .and(Fingerprint::of_search(search))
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

pub fn is_of_the_system(path: &Path) -> bool {
    SYSTEM_FOLDERS.iter().any(|top| path.starts_with(top))
}
