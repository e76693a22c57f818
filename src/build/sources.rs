//! Which files a program is made of, and in which language.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf, is_separator};

use walkdir::WalkDir;

use super::Languages;
use super::command::find_on_path;
use super::language::holds;
use crate::exec::ensure_executable;
use crate::fs::{self, Blob};
use crate::model::Program;
use crate::text::sort;

/// More than this many files are a whole disk, not a solution.
const MOST_FILES: usize = 2000;
pub(super) const LONGEST_SOURCE: u64 = 4 << 20;
const USUAL_ENTRIES: [&str; 4] = ["__main__", "main", "solution", "sol"];

/// Every path is as the program names it, and so relative to the program's folder.
pub struct Sources {
    pub language: String,
    /// What the compiler is given. If only one of them starts, that is the first.
    pub compiled: Vec<PathBuf>,
    /// Those, and all else that may become a part of it.
    pub all: Vec<PathBuf>,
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

/// `source`, with the files that it may pull in.
pub fn parts_of(source: &Path, languages: &Languages) -> Vec<PathBuf> {
    let language = languages.of_file(source).unwrap_or_default();
    with_neighbours(&Program::default(), source, |file| languages.can_include(language, file))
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

/// The visible files in and below `folder`, from there, in order.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !(entry.is_hidden() || entry.file_name() == "__pycache__")
    };
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let files = entries.filter_entry(is_wanted).flatten().filter(|e| e.file_type().is_file());
    files.take(MOST_FILES).map(|file| file.relative_path().to_owned()).collect()
}

fn has_stem(file: &Path, stem: &str) -> bool {
    file.file_stem().is_some_and(|found| found.eq_ignore_ascii_case(stem))
}

impl Sources {
    /// The error says why it cannot be built.
    pub fn of(program: &Program, languages: &Languages) -> Result<Self, String> {
        let named = PathBuf::from(&program.name);
        let path = program.path_of(&program.name);
        let is_folder = path.is_dir();
        let files = if is_folder { files_in(&path) } else { vec![named.clone()] };
        let name = program.build.language.as_deref().or_else(|| main_language(&files, languages));
        let Some((name, language)) = name.and_then(|name| Some((name, languages.get(name)?)))
        else {
            let what =
                name.map_or("its language".to_owned(), |name| format!("the language {name}"));
            return Err(format!(
                "caserun does not know {what}; a [language.NAME] table can add it"
            ));
        };
        if !is_folder {
            let all = with_neighbours(program, &named, |file| languages.can_include(name, file));
            return Ok(Self { language: name.to_owned(), compiled: files, all });
        }

        let is_own = |file: &&PathBuf| {
            languages.of_file(file) == Some(name)
                || (!language.links_all && languages.can_include(name, file))
        };
        let own: Vec<_> = files.iter().filter(is_own).cloned().collect();
        let compiled = match name {
            Languages::SCRIPTS => vec![PathBuf::from(".")],
            _ if language.links_all => own,
            _ => vec![entry_among(&own, program, &path)?],
        };
        let below = |file: PathBuf| if program.name == "." { file } else { named.join(file) };
        let compiled = compiled.into_iter().map(below).collect();
        let all = files.into_iter().map(below).collect();
        Ok(Self { language: name.to_owned(), compiled, all })
    }
}

fn entry_among(files: &[PathBuf], program: &Program, folder: &Path) -> Result<PathBuf, String> {
    let by_name = |stem: &str| {
        let named = files.iter().filter(|file| *file == Path::new(stem) || has_stem(file, stem));
        named.min_by_key(|file| file.components().count())
    };
    let texts: Vec<_> = files.iter().map(|file| read(&folder.join(file))).collect();
    let is_imported = |index: usize| {
        let stem = files[index].file_stem().unwrap_or_default().to_string_lossy();
        (0..files.len()).any(|other| other != index && mentions(&texts[other], &stem))
    };
    let outermost: Vec<_> = (0..files.len()).filter(|&index| !is_imported(index)).collect();
    let found = match (&program.build.entry, outermost.as_slice()) {
        (Some(entry), _) => by_name(entry),
        (None, &[only]) => USUAL_ENTRIES.into_iter().find_map(by_name).or(files.get(only)),
        (None, _) => USUAL_ENTRIES.into_iter().find_map(by_name),
    };
    found.cloned().ok_or_else(|| {
        format!("nothing tells which file of {} starts it: call that one `main`", program.name)
    })
}

fn read(file: &Path) -> Vec<u8> {
    fs::read_start(Blob::File(file), LONGEST_SOURCE).unwrap_or_default()
}

/// Whether `name` is a whole word on a line that could pull a file in.
fn mentions(text: &[u8], name: &str) -> bool {
    let signs = ["import", "include", "require", "mod ", "source", ". ", "use ", "load", "$0"];
    let is_part = |c: char| c.is_alphanumeric() || c == '_';
    holds(text, name)
        && String::from_utf8_lossy(text).lines().any(|line| {
            let is_whole = |(at, _)| {
                !line[..at].ends_with(is_part) && !line[at + name.len()..].starts_with(is_part)
            };
            signs.iter().any(|sign| line.contains(sign)) && line.match_indices(name).any(is_whole)
        })
}

/// `source`, with the files beside and below it that it names, and those that they name.
fn with_neighbours(program: &Program, source: &Path, fits: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let home = source.parent().unwrap_or(Path::new(""));
    let actual = |path: &Path| program.path_of("").join(path);
    let listing = fs::folder_of(&actual(source)).read_dir().into_iter().flatten().flatten();
    let is_candidate = |entry: &std::fs::DirEntry| {
        fits(entry.file_name().as_ref()) || entry.file_type().is_ok_and(|kind| !kind.is_file())
    };
    let mut others: Vec<_> =
        listing.filter(is_candidate).map(|e| home.join(e.file_name())).collect();
    sort::by(&mut others, Ord::cmp);
    others.retain(|other| other != source);

    let mut found = vec![source.to_owned()];
    let mut visited = 0;
    while let Some(file) = found.get(visited).filter(|_| !others.is_empty()) {
        let text = read(&actual(file));
        let is_named = |other: &mut PathBuf| {
            mentions(&text, &other.file_stem().unwrap_or_default().to_string_lossy())
        };
        for named in others.extract_if(.., is_named) {
            let inner = files_in(&actual(&named)).into_iter().map(|file| named.join(file));
            found.extend(
                inner.map(|file| file.components().collect()).filter(|f: &PathBuf| fits(f)),
            );
        }
        visited += 1;
    }
    found
}
