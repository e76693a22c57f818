//! The table of languages.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use memchr::memmem;
use regex_lite::Regex;
use serde::Deserialize;

use super::template::Template;
use crate::fs::{Blob, folder_of, has_extension, read_start};
use crate::model::{BuildOptions, TimeFactor};
use crate::text::near_miss;

/// One entry of `languages.toml`, which explains the fields.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    pub(super) extensions: Vec<String>,
    pub(super) compile: Template,
    pub(super) run: Template,
    pub(super) flags: Template,
    pub(super) links_all: bool,
    pub(super) builds_folder: bool,
    pub(super) includes: Vec<String>,
    pub(super) system_flags: BTreeMap<String, Vec<Template>>,
    pub(super) sanitize: Template,
    pub(super) leaks: Template,
    pub(super) environment: BTreeMap<String, String>,
    is_replaced_whole: bool,
    pub(super) writes_beside_source: bool,
    pub(super) header: Option<String>,
    pub(super) starts_at_class: bool,
    pub(super) reports_reads: bool,
    pub(super) untraceable: Vec<String>,
    pub(super) reads_above: Vec<String>,
    pub(super) finds_itself: Vec<String>,
    pub(super) too_new: Option<String>,
    pub(super) missing: Option<String>,
    pub(super) empty: Option<String>,
    pub(super) toolchain: Vec<String>,
    pub(super) out_of_memory: Option<String>,
    interpreters: Vec<String>,
    crash_starts: Vec<String>,
    crash_words: Vec<String>,
    advice: Vec<(String, String)>,
}

impl Language {
    fn can_run(&self) -> bool {
        !self.compile.is_empty() || !self.run.is_empty()
    }

    /// What exists of the search paths that it takes from the environment, for a compiler in `folder`.
    pub(super) fn paths_in_environment(&self, folder: &Path) -> Vec<PathBuf> {
        let variables = self.toolchain.iter().filter_map(|name| name.strip_prefix('$'));
        let lists: Vec<_> =
            variables.filter(|name| name.ends_with("PATH")).filter_map(env::var_os).collect();
        let without_star =
            |path: PathBuf| if path.ends_with("*") { folder_of(&path).to_owned() } else { path };
        let paths =
            lists.iter().flat_map(env::split_paths).map(|path| without_star(folder.join(path)));
        paths.filter(|path| path.exists()).collect()
    }
}

static STANDARD: LazyLock<BTreeMap<String, Language>> = LazyLock::new(|| {
    toml::from_str(include_str!("languages.toml")).expect("the table of languages is well formed")
});

/// What a config says about a language.
#[derive(Default)]
pub struct Adjustment {
    pub extensions: Option<Vec<String>>,
    pub compile: Option<Template>,
    pub run: Option<Template>,
    pub flags: Option<Template>,
    pub time_factor: Option<TimeFactor>,
}

/// The standard table, under the config's changes.
#[derive(Clone, Default)]
pub struct Languages {
    adjusted: BTreeMap<String, Language>,
    /// By language. They change no build, so a language that has one is still standard.
    pub time_factors: BTreeMap<String, TimeFactor>,
}

impl Languages {
    /// The pseudo-language of a folder with its own `build` and `run`.
    pub const SCRIPTS: &str = "scripts";

    /// The error says what the language lacks.
    pub fn adjust(&mut self, name: &str, adjustment: Adjustment) -> Result<(), &'static str> {
        let Adjustment { extensions, compile, run, flags, time_factor } = adjustment;
        self.time_factors.extend(time_factor.map(|factor| (name.to_owned(), factor)));
        let changes_build =
            extensions.is_some() || compile.is_some() || run.is_some() || flags.is_some();
        if time_factor.is_some() && !changes_build && self.get(name).is_some() {
            return Ok(());
        }
        let mut language =
            self.adjusted.get(name).or(STANDARD.get(name)).cloned().unwrap_or_default();
        if language.is_replaced_whole && (compile.is_some() || run.is_some()) {
            let Language { extensions, interpreters, .. } = language;
            language = Language { extensions, interpreters, ..Language::default() };
        }
        if compile.is_some() {
            // That was known only of the standard command.
            language.reports_reads = false;
        }
        if compile.is_none() && run.is_some() && language.run.mentions("source") {
            // The standard interpreter may not know the syntax of the user's.
            language.compile = Template::default();
        }
        let bare = |extension: String| extension.trim_start_matches('.').to_owned();
        if extensions.is_some() && language.links_all {
            // The sources may not be in the standard language at all.
            language.empty = None;
        }
        language.extensions =
            extensions.map_or(language.extensions, |list| list.into_iter().map(bare).collect());
        language.compile = compile.unwrap_or(language.compile);
        language.run = run.unwrap_or(language.run);
        language.flags = flags.unwrap_or(language.flags);
        language.includes.extend_from_slice(&language.extensions);
        if !STANDARD.contains_key(name) && language.extensions.is_empty() {
            return Err("a new language needs `extensions`");
        }
        if !language.can_run() {
            return Err("a new language needs `compile` or `run`");
        }
        self.adjusted.insert(name.to_owned(), language);
        Ok(())
    }

    /// The help for a table that may have been meant for a standard language.
    pub fn name_like(name: &str) -> String {
        let names =
            STANDARD.iter().filter(|(_, entry)| entry.can_run() && !entry.extensions.is_empty());
        let help = near_miss(name, names.map(|(name, _)| name.as_str()));
        format!("for a standard language, {help}")
    }

    /// The commands and flags of each language that the config has changed.
    pub fn adjustments(&self) -> Vec<[&Template; 3]> {
        self.adjusted
            .values()
            .map(|language| [&language.compile, &language.run, &language.flags])
            .collect()
    }

    /// The places in which the environment tells any language to look for libraries. A relative one is
    /// left out, since it leads into a program's own folder.
    pub fn library_paths() -> Vec<PathBuf> {
        let paths = STANDARD.values().flat_map(|entry| entry.paths_in_environment(Path::new("")));
        paths.filter(|path| path.is_absolute()).collect()
    }

    /// Whether the config has left it alone.
    pub fn is_standard(&self, name: &str) -> bool {
        !self.adjusted.contains_key(name)
    }

    pub fn get(&self, name: &str) -> Option<&Language> {
        self.adjusted.get(name).or_else(|| STANDARD.get(name)).filter(|entry| entry.can_run())
    }

    /// The name of a file's language, by its extension. The config's languages come first.
    pub fn of_file(&self, file: &Path) -> Option<&str> {
        let extension = file.extension()?.to_str().filter(|_| !is_dependency_list(file))?;
        let with = |extension: &str| {
            let standard = STANDARD.iter().filter(|(name, _)| !self.adjusted.contains_key(*name));
            let mut all = self.adjusted.iter().chain(standard).filter(|(_, entry)| entry.can_run());
            all.find(|(_, language)| language.extensions.iter().any(|known| known == extension))
        };
        with(extension).or_else(|| with(&extension.to_lowercase())).map(|(name, _)| name.as_str())
    }

    /// Whether `file` is a source by its extension, in a language that can be run or in another.
    pub fn is_code(&self, file: &Path) -> bool {
        self.of_file(file).is_some() || is_source_name(file)
    }

    /// Whether all the sources of a folder are compiled together.
    pub fn links_all(&self, language: &str) -> bool {
        self.get(language).is_some_and(|entry| entry.links_all)
    }

    /// The flags with which a compiler of C or C++ builds as `options` say, where caserun does not call it itself.
    pub fn c_flags(&self, options: &BuildOptions) -> Vec<String> {
        let Some(c) = self.get("c") else { return options.flags.clone() };
        let asked = [(options.sanitize, &c.sanitize), (options.finds_leaks, &c.leaks)];
        let asked = asked
            .into_iter()
            .filter(|(is_asked, _)| *is_asked)
            .flat_map(|(_, flags)| flags.words());
        asked.chain(&options.flags).cloned().collect()
    }

    /// Whether a source in `language` may pull `file` in.
    pub fn can_include(&self, language: &str, file: &Path) -> bool {
        let extension = file.extension().unwrap_or_default();
        self.get(language)
            .is_some_and(|entry| entry.includes.iter().any(|known| extension == &**known))
    }

    /// Whether a program of `language` starts at a function, and not at the top of a file.
    pub fn needs_main(&self, language: &str) -> bool {
        self.get(language)
            .is_some_and(|entry| entry.empty.as_ref().is_some_and(|text| !text.is_empty()))
    }
}

pub(super) fn is_interpreter(name: &str) -> bool {
    STANDARD.values().any(|language| language.interpreters.iter().any(|known| known == name))
}

/// Whether it is the extension of a script, as an interpreter is given one.
pub(super) fn is_script_extension(extension: &str) -> bool {
    let mut interpreted = STANDARD.values().filter(|language| !language.interpreters.is_empty());
    interpreted.any(|language| language.extensions.iter().any(|known| known == extension))
}

/// What to do about the failure that a runtime has reported on `stderr`.
pub(super) fn advice(stderr: &[u8]) -> Option<&'static str> {
    let mut all = STANDARD.values().flat_map(|language| &language.advice);
    all.find(|(sign, _)| holds(stderr, sign)).map(|(_, advice)| advice.as_str())
}

/// Whether an interpreter is reporting an uncaught error, or a script that it cannot load. What a
/// checker has only quoted from the `judged` output does not count.
pub fn is_crash_report(stderr: &[u8], judged: &[u8]) -> bool {
    let is_sign = |line: &str, language: &Language| {
        let unquoted = line.trim_end().trim_end_matches(['"', '\'', '`', '.']);
        let starts = language.crash_starts.iter().any(|start| line.starts_with(start));
        let is_reported = |words: &String| line.contains(words) && !holds(judged, words);
        (starts && !holds(judged, unquoted)) || language.crash_words.iter().any(is_reported)
    };
    let stderr = String::from_utf8_lossy(stderr);
    stderr.lines().any(|line| STANDARD.values().any(|language| is_sign(line, language)))
}

pub(super) fn holds(text: &[u8], part: &str) -> bool {
    memmem::find(text, part.as_bytes()).is_some()
}

/// Whether `file` is by its extension a source, though perhaps of a language that cannot be run.
pub fn is_source_name(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    let mut known = STANDARD.values().flat_map(|language| &language.extensions);
    known.any(|known| extension.eq_ignore_ascii_case(known)) && !is_dependency_list(file)
}

/// Whether `file` ends in `.d` without being a source in D. Compilers list what they have read in such
/// files, as rules for `make`, and a folder such as `conf.d` is no source either.
pub fn is_dependency_list(file: &Path) -> bool {
    static RULE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\A(\\.|[^\s;(){}*])+( \S+[./]\S+)*(\s|\\)*:(\s|\\)+[^\s;]*[./\\]")
            .expect("the pattern is well formed")
    });
    let is_rule = |start: Vec<u8>| {
        !start.starts_with(b"//") && RULE.is_match(&String::from_utf8_lossy(&start))
    };
    has_extension(file, "d")
        && (file.is_dir() || read_start(Blob::File(file), 4096).is_ok_and(is_rule))
}
