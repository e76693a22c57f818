//! What the teacher's commands and files say of a solution's files: where they lie, and what they are called.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use crate::fs::{self, Blob};

const LONGEST_TEXT: u64 = 256 << 10;
/// The modules that a test imports and no student writes.
const PYTHON_LIBRARY: &str = "__future__ ast collections contextlib copy csv dataclasses datetime functools glob \
    gradescope_utils importlib inspect io itertools json math mock numpy operator os pandas pathlib pytest random \
    re shutil string subprocess sys tempfile time traceback typing unittest";
const USUAL_FOLDERS: [&str; 4] = ["src", "include", "lib", "app"];

#[derive(Default)]
pub struct Mentions {
    /// The words that could be paths, and each imported module as a `.py` file.
    paths: BTreeSet<String>,
    /// The parts of those, without folders and extensions.
    stems: HashSet<String>,
    /// The paths of the files that the teacher provides.
    provided: Vec<PathBuf>,
}

impl Mentions {
    pub fn new<'a>(texts: impl Iterator<Item = &'a str>, provided: Vec<PathBuf>) -> Self {
        let mut paths = BTreeSet::new();
        for line in
            texts.flat_map(str::lines).map(str::trim).filter(|line| !line.starts_with("#include <"))
        {
            let words = line.split(|c: char| !c.is_alphanumeric() && !"_-./*%$".contains(c));
            paths.extend(words.map(|word| word.trim_start_matches("./").to_owned()));
            let imported = line
                .strip_prefix("from ")
                .or(line.strip_prefix("import "))
                .filter(|_| !line.ends_with(';'));
            let module = imported
                .and_then(|rest| rest.split([' ', ',']).next())
                .filter(|_| line.contains("import"));
            let is_library = |module: &&str| {
                PYTHON_LIBRARY.split_whitespace().any(|own| module.split('.').next() == Some(own))
            };
            paths.extend(
                module
                    .filter(|module| !is_library(module))
                    .map(|module| module.replace('.', "/") + ".py"),
            );
        }
        let stems =
            paths.iter().flat_map(|path| path.split(['/', '.'])).map(str::to_owned).collect();
        Self { paths, stems, provided }
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.stems.contains(word)
    }

    pub fn has_path(&self, file: &Path) -> bool {
        self.paths.contains(&fs::with_slashes(file))
    }

    /// Whether the teacher speaks of a file of this name, or has one.
    pub fn knows(&self, file: &Path) -> bool {
        self.has_word(&fs::stem_of(file))
            || self.provided.iter().any(|own| own.file_name() == file.file_name())
    }

    /// Whether a student's `makefile` decides the build: the teacher calls `make`, and brings none of that name.
    pub fn leaves_build_to(&self, makefile: &Path) -> bool {
        self.has_word("make") && !self.knows(makefile)
    }

    /// Whether a file may be meant to lie at this path in a solution's folder.
    pub fn expects(&self, file: &Path) -> bool {
        let Some(top) =
            file.iter().next().and_then(|top| top.to_str()).filter(|_| file.iter().count() > 1)
        else {
            return self.knows(file) || fs::name_of(file).eq_ignore_ascii_case("makefile");
        };
        let within = format!("{top}/");
        // `import shapes` is of `shapes/circle.py`, but not of `shapes/shapes.py`.
        let is_package = self.paths.contains(&format!("{top}.py")) && fs::stem_of(file) != top;
        is_package
            || self
                .paths
                .range(within.clone()..)
                .next()
                .is_some_and(|path| path.starts_with(&within))
            || self.provided.iter().any(|own| own.starts_with(top))
            || (USUAL_FOLDERS.contains(&top)
                && !self.paths.contains(&*fs::name_of(file))
                && self.has_word(top))
    }

    /// The files with this extension that the teacher speaks of and does not provide.
    pub fn wanted(&self, extension: &str) -> BTreeSet<PathBuf> {
        let has_objects = ["c", "cc", "cpp"].contains(&extension);
        let plain = self
            .paths
            .iter()
            .filter(|path| !path.contains(['*', '%', '$']) && !path.starts_with(['/', '.', '-']));
        let files = plain.map(Path::new).filter(|file| {
            fs::has_extension(file, extension) || (has_objects && fs::has_extension(file, "o"))
        });
        let is_provided = |file: &PathBuf| {
            self.provided.iter().any(|own| {
                own.file_name() == file.file_name() || own.starts_with(file.with_extension(""))
            })
        };
        files.map(|file| file.with_extension(extension)).filter(|file| !is_provided(file)).collect()
    }

    /// The name that the teacher has for `file`, if that is not its own. `others` are the solution's files, whose names are taken.
    pub fn name_for(&self, file: &Path, others: &[&Path], problem: &str) -> Option<PathBuf> {
        let extension = file.extension()?.to_str()?;
        let mut wanted = self.wanted(extension);
        if wanted.contains(file) || self.provided.iter().any(|own| own == file) {
            return None;
        }
        wanted.retain(|name| {
            others.iter().all(|other| other != name && !other.starts_with(name.with_extension("")))
        });
        let by_problem = Path::new(problem).with_added_extension(extension);
        let is_free = self.has_word(problem)
            && !others.contains(&&*by_problem)
            && !self.provided.contains(&by_problem);
        match wanted.len() {
            1 => wanted.pop_first(),
            _ => (is_free && !self.knows(file)).then_some(by_problem),
        }
    }
}

/// As much of a file as is searched for names.
pub fn searched_text(file: &Path) -> String {
    String::from_utf8_lossy(&fs::read_start(Blob::File(file), LONGEST_TEXT).unwrap_or_default())
        .into_owned()
}
