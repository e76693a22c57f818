//! All that a build could read. A key may cover too much, but never too little.

use std::env;
use std::path::PathBuf;

use super::Recipe;
use crate::build::dependencies::{Dependencies, is_of_the_system};
use crate::build::fingerprint::Fingerprint;
use crate::build::language::holds;
use crate::build::search::{Search, Wanted};
use crate::fs::{self, Digest};

/// What a linker may take from a folder that a flag names. No compiler reports these.
const LIBRARIES: &str = "a so o lib dll dylib rlib jar class";

impl Recipe<'_> {
    /// What is known before the compiler runs, beyond the sources themselves.
    pub(super) fn surroundings(&self) -> Fingerprint {
        let path = self.folder.join(&self.program.name);
        let own = match self.context.cache.name_of(&self.folder) {
            // A folder of the cache is named after its content.
            Some(name) => {
                Fingerprint::take(Digest::of(fs::with_slashes(name).as_bytes()), Vec::new())
            }
            None if path.is_dir() => self.search(vec![path], Wanted::All),
            None if self.language.reports_reads => Fingerprint::default(),
            None => self.includable(self.source_folders()),
        };
        let libraries = Wanted::Extensions(LIBRARIES.split(' ').map(str::to_owned).collect());
        let named = self.search(self.searched_folders(), libraries);
        let unreported =
            if self.language.reports_reads { Vec::new() } else { self.searched_folders() };
        own.and(named).and(self.includable(unreported))
    }

    /// What a compiler has reported.
    pub(super) fn reported(&self, files: &Dependencies) -> Fingerprint {
        files.fingerprint(&self.searched_folders(), self.language.header.as_deref())
    }

    /// What could mend a build that has failed, and so has reported too little.
    pub(super) fn after_failure(&self) -> Fingerprint {
        self.includable([self.source_folders(), self.searched_folders()].concat())
    }

    /// Whether the build depends on something that nobody can name, such as a file that is not there.
    pub(super) fn is_untraceable(&self, files: &Dependencies) -> bool {
        let has_sign =
            |text: Vec<u8>| self.language.untraceable.iter().any(|sign| holds(&text, sign));
        !self.is_self_contained()
            && files.of_the_user().map(|file| self.text_of(file)).any(has_sign)
    }

    /// Whether all that it could read, apart from the system, is in a folder that never changes.
    pub(super) fn is_self_contained(&self) -> bool {
        self.named.iter().chain([&self.folder]).all(|path| self.context.cache.holds(path))
    }

    /// The user's folders that the flags or the environment add to a compiler's search paths.
    pub(super) fn searched_folders(&self) -> Vec<PathBuf> {
        let variables = self.language.toolchain.iter().filter_map(|name| name.strip_prefix('$'));
        let lists: Vec<_> =
            variables.filter(|name| name.ends_with("PATH")).filter_map(env::var_os).collect();
        let paths = lists.iter().flat_map(env::split_paths).map(|path| self.folder.join(path));
        let may_change =
            |path: &PathBuf| !is_of_the_system(path) && !self.context.cache.holds(path);
        paths
            .chain(self.named.iter().cloned())
            .filter(|path| path.is_dir() && may_change(path))
            .collect()
    }

    /// A compiler looks beside a link, and an interpreter beside the file that it leads to.
    fn source_folders(&self) -> Vec<PathBuf> {
        let source = self.folder.join(&self.program.name);
        let mut folders = vec![
            fs::resolve(fs::folder_of(&source)),
            fs::folder_of(&fs::resolve(&source)).to_owned(),
        ];
        folders.dedup();
        if source.is_dir() { vec![source] } else { folders }
    }

    fn includable(&self, roots: Vec<PathBuf>) -> Fingerprint {
        match &self.language.includes[..] {
            [] => Fingerprint::default(),
            extensions => self.search(roots, Wanted::Extensions(extensions.to_vec())),
        }
    }

    fn search(&self, roots: Vec<PathBuf>, wanted: Wanted) -> Fingerprint {
        Fingerprint::of_search(Search { roots, wanted, reports: self.context.reports.to_vec() })
    }
}
