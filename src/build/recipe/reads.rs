//! All that a build could read. A key may cover too much, but never too little.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::Recipe;
use crate::build::dependencies::{Dependencies, is_of_the_system};
use crate::build::fingerprint::Fingerprint;
use crate::build::language::holds;
use crate::build::neighbours::{named_in, names_in};
use crate::build::search::{Search, Wanted};
use crate::build::{Languages, Secrets};
use crate::exec::Confinement;
use crate::fs::{self, Digest, Stamp};
use crate::store::is_marked;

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
            None if self.program.build.is_among_others => self.named_neighbours(&path),
            None => self.includable(self.source_folders()),
        };
        let libraries = Wanted::Extensions(LIBRARIES.split(' ').map(str::to_owned).collect());
        let named = self.search(self.searched_folders(), libraries);
        let unreported = match self.language.reports_reads {
            true => Vec::new(),
            false => [self.searched_folders(), self.folders_of_named_scripts()].concat(),
        };
        own.and(named).and(self.includable(unreported)).and(self.files_above())
    }

    /// The files beside `source` whose names are words in it, or in another such file. So a change to one
    /// generator does not make the tests of the others again, nor one to a problem's solution judge another's.
    fn named_neighbours(&self, source: &Path) -> Fingerprint {
        let roots = self.source_folders();
        let (mut named, mut read, mut folders) =
            (vec![source.to_owned()], 0, Fingerprint::default());
        let mut seen = HashSet::new();
        while let Some(file) = named.get(read) {
            let text = String::from_utf8_lossy(&self.text_of(file)).into_owned();
            let names = names_in(&text);
            if names.contains("__import__") {
                return self.includable(roots);
            }
            let found =
                roots.iter().flat_map(|root| named_in(root, &names, &self.language.includes));
            for path in found.filter(|path| seen.insert(path.clone())) {
                if !path.is_dir() {
                    named.push(path);
                } else if !is_marked(&path) {
                    // All of a folder counts, as a Python package does.
                    let package = self.includable(vec![path]);
                    named.extend(package.files().map(Path::to_owned));
                    folders = folders.and(package);
                }
            }
            read += 1;
        }
        let names = Vec::from_iter(named.iter().map(|file| fs::name_of(file)));
        Fingerprint::take(Digest::of_value(&names), named).and(folders)
    }

    /// A script that a command names, such as a teacher's driver, can import its own neighbours.
    fn folders_of_named_scripts(&self) -> Vec<PathBuf> {
        let is_script = |file: &&PathBuf| {
            !self.language.links_all
                && self.context.languages.can_include(&self.sources.language, file)
        };
        self.named.iter().filter(is_script).map(|file| fs::folder_of(file).to_owned()).collect()
    }

    fn files_above(&self) -> Fingerprint {
        let names = &self.language.reads_above;
        let is_users = !names.is_empty() && !self.context.cache.holds(&self.folder);
        let folders = if is_users { self.source_folders() } else { Vec::new() };
        let above = folders.iter().flat_map(|folder| folder.ancestors());
        let files = above.flat_map(|folder| names.iter().map(|name| folder.join(name)));
        Fingerprint::take(Digest::default(), files.filter(|file| file.is_file()).collect())
    }

    /// The user's precompiled headers. GCC takes one in place of its header however old it is, and reports
    /// neither. So one that is out of date is an error.
    pub(super) fn precompiled_headers(&self) -> Result<Fingerprint, String> {
        let folders = if self.is_c_or_cpp() { self.source_folders() } else { Vec::new() };
        let texts = self
            .sources
            .compiled
            .iter()
            .filter(|_| !folders.is_empty())
            .map(|file| self.text_of(file));
        let mut names = BTreeSet::new();
        for text in texts {
            let text = String::from_utf8_lossy(&text);
            let directives = text.lines().filter(|line| line.contains("include"));
            names.extend(
                directives.filter_map(|line| {
                    Some(format!("{}.gch", line.split(['"', '<', '>']).nth(1)?))
                }),
            );
        }
        let possible = folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name)));
        let compiled = Vec::from_iter(possible.filter(|file| file.exists()));
        let headers = Vec::from_iter(compiled.iter().map(|file| file.with_extension("")));
        let time = |file: &Path| Stamp::of(file).map(|stamp| stamp.modified);
        let mut pairs = compiled.iter().zip(&headers);
        if let Some((file, header)) = pairs.find(|(file, header)| time(file) < time(header)) {
            let [file, header] = [file, header].map(|path| fs::name_of(path));
            return Err(format!("{file} is older than {header}, but would be used: delete it"));
        }
        Ok(Fingerprint::take(Digest::default(), [compiled, headers].concat()))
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
        let words = &self.language.untraceable;
        if self.language.builds_folder {
            return self.script_has_any(words);
        }
        !self.is_self_contained() && files.of_the_user().any(|file| self.has_any(file, words))
    }

    /// Whether it is a script that may read more than its key covers. One that finds its own folder can
    /// open any file there, and only the key of a whole folder covers those.
    pub(super) fn is_untraceable_script(&self) -> bool {
        let is_whole_folder =
            self.is_self_contained() || self.folder.join(&self.program.name).is_dir();
        self.script_has_any(&self.language.untraceable)
            || (!is_whole_folder && self.script_has_any(&self.language.finds_itself))
    }

    /// Whether it is a script, and one of `words` is in it or in a file that it could import.
    pub(super) fn script_has_any(&self, words: &[String]) -> bool {
        let (languages, name) = (self.context.languages, self.sources.language.as_str());
        let is_code = |file: &&Path| {
            let is_own_script = name == Languages::SCRIPTS
                && ["build", "run"].iter().any(|own| file.ends_with(own));
            is_own_script
                || languages.of_file(file) == Some(name)
                || languages.can_include(name, file)
        };
        let mut files = self.fingerprint.files().filter(is_code).flat_map(std::path::absolute);
        !self.language.reports_reads && files.any(|file| self.has_any(&file, words))
    }

    fn has_any(&self, file: &Path, words: &[String]) -> bool {
        let text = LazyCell::new(|| self.text_of(file));
        words.iter().any(|sign| sign.split(" & ").all(|word| holds(&text, word)))
    }

    /// Whether all that it could read, apart from the system, is in a folder that never changes.
    pub(super) fn is_self_contained(&self) -> bool {
        self.named.iter().chain([&self.folder]).all(|path| self.context.cache.holds(path))
    }

    /// The user's folders that the flags or the environment add to a compiler's search paths.
    pub(super) fn searched_folders(&self) -> Vec<PathBuf> {
        let may_change = |path: &Path| !is_of_the_system(path) && !self.context.cache.holds(path);
        self.named.iter().filter(|path| path.is_dir() && may_change(path)).cloned().collect()
    }

    /// Lets a confined compiler or program read its libraries, its `files` and the folders `more`.
    pub(super) fn confinement<'a>(
        &'a self,
        secrets: &Secrets,
        files: &'a Fingerprint,
        more: Option<&'a Path>,
    ) -> Confinement {
        // A searched folder may hold the tests, or other students' work.
        let searched = self.searched_folders();
        let is_own = |file: &&Path| {
            !self.program.build.is_hand_in
                || self.context.cache.holds(file)
                || !searched.iter().any(|folder| file.starts_with(folder))
        };
        let own_folder =
            Some(self.folder.as_path()).filter(|folder| self.context.cache.holds(folder));
        let mut confinement = secrets
            .confinement(&self.tools, files.files().filter(is_own).chain(own_folder).chain(more));
        secrets.allow_all(searched.into_iter(), &mut confinement);
        if self.program.build.uses_shell {
            secrets.allow_commands(&mut confinement);
        }
        confinement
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

    pub(super) fn search(&self, roots: Vec<PathBuf>, wanted: Wanted) -> Fingerprint {
        Fingerprint::of_search(Search { roots, wanted, excluded: self.context.reports.to_vec() })
    }
}
