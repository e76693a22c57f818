//! Which files a program is made of, and in which language.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf, is_separator};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::Languages;
use super::command::{family, find_on_path, interpreter_of, is_installed, script_of};
use super::search::files_in;
use crate::exec::ensure_executable;
use crate::fs::{self, Blob};
use crate::model::{Program, TimeFactor};

pub(super) const LONGEST_SOURCE: u64 = 4 << 20;
const USUAL_ENTRIES: [&str; 4] = ["__main__", "main", "solution", "sol"];

/// Every path is as the program names it, and so relative to the program's folder.
pub struct Sources {
    pub language: String,
    /// What the compiler is given. If only one of them starts, that is the first.
    pub compiled: Vec<PathBuf>,
}

/// Whether its first word is to be built, and not started as it is.
pub fn is_source(program: &Program, languages: &Languages) -> bool {
    let path = program.path_of(&program.name);
    let has_folder = program.name.contains(is_separator);
    // On some drives every file is marked as executable.
    let starts_itself = || ensure_executable(&path).is_ok() && fs::is_program(Blob::File(&path));
    let has_language = |file: &Path| languages.of_file(file).is_some();
    let is_buildable = match path.is_dir() {
        true => fs::entries(&path).any(|file| has_language(&file)),
        false => path.is_file() && has_language(&path) && !(has_folder && starts_itself()),
    };
    program.build.is_source
        || (is_buildable && (has_folder || find_on_path(&program.name).is_none()))
}

/// The factor for the language of a source, or of the script that a command is given.
pub fn time_factor_of(program: &Program, languages: &Languages) -> Option<TimeFactor> {
    let language = match script_of(program) {
        _ if languages.time_factors.is_empty() => return None,
        _ if is_source(program, languages) => Sources::of(program, languages).ok()?.language,
        Some(_) if languages.get(family(program)).is_some() => family(program).to_owned(),
        script => languages.of_file(script?.as_ref())?.to_owned(),
    };
    languages.time_factors.get(&language).copied()
}

/// The language in which most of these files are.
pub fn main_language<'a>(files: &[PathBuf], languages: &'a Languages) -> Option<&'a str> {
    let mut weights = BTreeMap::<_, (bool, usize)>::new();
    for file in files {
        if let Some(language) = languages.of_file(file) {
            let (has_entry, count) = weights.entry(language).or_default();
            *has_entry |= USUAL_ENTRIES.iter().any(|stem| has_stem(file, stem));
            *count += 1;
        }
    }
    // A script beside a compiled program is usually only its build script.
    let weight = |&(name, weight): &(&str, _)| (name != "shell", weight);
    weights.into_iter().max_by_key(weight).map(|(name, _)| name)
}

fn has_stem(file: &Path, stem: &str) -> bool {
    file.file_stem().is_some_and(|found| found.eq_ignore_ascii_case(stem))
}

impl Sources {
    /// The error says why it cannot be built.
    pub fn of(program: &Program, languages: &Languages) -> Result<Self, String> {
        let mut sources = Self::by_extension(program, languages)?;
        // A class is run in one way, whatever each student asks for.
        let may_choose = program.build.language.is_none() && !program.build.is_hand_in;
        let asks_for_pypy = |file: &PathBuf| {
            interpreter_of(&program.path_of("").join(file)).is_some_and(|name| name == "pypy3")
        };
        if may_choose
            && sources.language == "python"
            && sources.compiled.first().is_some_and(asks_for_pypy)
            && is_installed("pypy3")
        {
            sources.language = "pypy".to_owned();
        }
        Ok(sources)
    }

    fn by_extension(program: &Program, languages: &Languages) -> Result<Self, String> {
        let named = PathBuf::from(&program.name);
        let path = program.path_of(&program.name);
        let is_folder = path.is_dir();
        let files = match &program.build.sources[..] {
            [] if is_folder => files_in(&path),
            [] => vec![named.clone()],
            chosen => chosen.to_vec(),
        };
        let name = program.build.language.as_deref().or_else(|| main_language(&files, languages));
        let Some((name, language)) = name.and_then(|name| Some((name, languages.get(name)?)))
        else {
            let what =
                name.map_or("its language".to_owned(), |name| format!("the language {name}"));
            return Err(format!(
                "caserun does not know {what}; a [language.NAME] table can add it"
            ));
        };
        if !is_folder || !program.build.sources.is_empty() {
            return Ok(Self { language: name.to_owned(), compiled: files });
        }

        let is_own = |file: &&PathBuf| {
            languages.of_file(file) == Some(name)
                || (!language.links_all && languages.can_include(name, file))
        };
        let own: Vec<_> = files.iter().filter(is_own).cloned().collect();
        let compiled = match name {
            _ if language.builds_folder => vec![PathBuf::from(".")],
            _ if language.links_all => own,
            _ => vec![entry_among(&own, program, &path)?],
        };
        let below = |file: PathBuf| if program.name == "." { file } else { named.join(file) };
        let compiled = compiled.into_iter().map(below).collect();
        Ok(Self { language: name.to_owned(), compiled })
    }
}

fn entry_among(files: &[PathBuf], program: &Program, folder: &Path) -> Result<PathBuf, String> {
    let by_name = |stem: &str| {
        let named = files.iter().filter(|file| *file == Path::new(stem) || has_stem(file, stem));
        named.min_by_key(|file| file.components().count())
    };
    let text_of = |file: &PathBuf| {
        fs::read_start(Blob::File(&folder.join(file)), LONGEST_SOURCE).unwrap_or_default()
    };
    // A file that starts a program is one that no other file speaks of.
    let only_unnamed = || {
        let mut unnamed = Vec::from_iter(files);
        for file in files {
            let text = String::from_utf8_lossy(&text_of(file)).into_owned();
            let words: HashSet<_> =
                text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
            unnamed.retain(|other| *other == file || !words.contains(&*fs::stem_of(other)));
        }
        unnamed.pop().filter(|_| unnamed.is_empty())
    };
    let found = match &program.build.entry {
        Some(entry) => by_name(entry),
        None => USUAL_ENTRIES.into_iter().find_map(by_name).or_else(only_unnamed),
    };
    found.cloned().ok_or_else(|| {
        format!("nothing tells which file of {} starts it: call that one `main`", program.name)
    })
}

/// The comments, strings and characters of the languages that look like C, as a regular expression.
pub(super) const NOT_CODE: &str =
    r#"//[^\n]*|/\*(?s:.)*?\*/|"{3}(?s:.)*?"{3}|"(?:\\.|[^"\\\n])*"|'(?:\\.[^'\n]*|[^'\\\n])'"#;

/// Whether a source of a compiled language seems to have a function at which a program starts. One
/// under an `#if` does not count, since it is usually a part's own test.
pub fn has_main(text: &[u8]) -> bool {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!(r"{NOT_CODE}|\.\w+|(\b[mM]ain)\s*\(\s*(\)\s*;)?|#\s*(if|endif)"))
            .expect("the pattern is well formed")
    });
    // `new Main();` and `main();` only call something.
    let text = String::from_utf8_lossy(text);
    let mut depth = 0;
    TOKEN.captures_iter(&text).any(|token| {
        depth += token.get(3).map_or(0, |word| if word.as_str() == "if" { 1 } else { -1 });
        depth <= 0 && token.get(1).is_some() && token.get(2).is_none()
    })
}

/// The names of the functions that a source in a language like C seems to define for other files.
pub(super) fn functions_in(text: &[u8]) -> HashSet<String> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let head = r"(\bstatic\b[^;{}(]*?)?\b([\w:]+)\s*\([^;{}]*\)[\w\s]*\{";
        Regex::new(&format!("{NOT_CODE}|{head}")).expect("the pattern is well formed")
    });
    let text = String::from_utf8_lossy(text);
    let exported = TOKEN.captures_iter(&text).filter(|token| token.get(1).is_none());
    let names = exported.filter_map(|token| Some(token.get(2)?.as_str().to_owned()));
    names.filter(|name| !["if", "for", "while", "switch", "catch"].contains(&&**name)).collect()
}
