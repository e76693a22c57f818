//! Who the students are and which files are theirs, as course sites export them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::{Regex, RegexBuilder, escape};
use walkdir::WalkDir;

use crate::build::BuildContext;
use crate::config::is_solver_name;
use crate::error::{Context, Result, bail, error};
use crate::fs;
use crate::open::zip;
use crate::text::decode::composed;
use crate::text::{natural, show, sort};

/// For the zip of one student.
const LARGEST_ZIP: u64 = 256 << 20;
const DEEPEST_ZIP: usize = 3;

static MOODLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?<student>[^/]+)_(?<id>[0-9]+)_assignsubmission_(?:file|onlinetext)_?/?(?<rest>.*)")
});
static CANVAS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?<student>[^/]+?)_(?:late_)?(?<id>[0-9]+)_[0-9]+_(?<rest>[^/]+)"));
static FOLDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?<student>[^/]+)/(?<rest>.*)"));
static LONE_FILE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?<rest>(?<student>[^/]+)\.[^./]+)"));

fn pattern(text: &str) -> Regex {
    whole(text).expect("the pattern is well formed")
}

fn whole(text: &str) -> std::result::Result<Regex, regex_lite::Error> {
    // The library ignores letter case only in ASCII.
    let in_either_case = |c: char| match c.is_ascii() || !(c.is_lowercase() || c.is_uppercase()) {
        true => c.to_string(),
        false => format!("(?:{}|{})", c.to_lowercase(), c.to_uppercase()),
    };
    let text: String = text.chars().map(in_either_case).collect();
    RegexBuilder::new(&format!("^{text}$")).case_insensitive(true).build()
}

pub struct Found {
    pub root: PathBuf,
    pub students: Vec<Entry>,
    pub strays: Vec<String>,
}

#[derive(Default)]
pub struct Entry {
    pub name: String,
    pub id: String,
    pub files: Vec<HandedIn>,
    /// The zips that could not be unpacked.
    pub sealed: Vec<String>,
    pub strays: Vec<String>,
}

pub struct HandedIn {
    /// As the student called it, with its folders.
    pub name: String,
    pub path: PathBuf,
    /// If the pattern says which problem it is for.
    pub problem: Option<String>,
}

/// The sentence on a file that is not judged.
pub fn stray(name: &str, reason: &str) -> String {
    format!("{name} was not judged: {reason}")
}

/// Nothing in the folders `left_out` is a student's.
pub fn find(
    submissions: &Path,
    problems: &[&str],
    left_out: [&Path; 2],
    context: BuildContext<'_>,
) -> Result<Found> {
    let (base, given) = split_pattern(submissions)?;
    let mut root =
        if zip::is_zip(&base) { zip::unpack(&base, zip::LARGEST, context.cache)? } else { base };
    root.read_dir().or_cannot("look for submissions in", &root)?;
    while given.is_none()
        && let Some(top) =
            zip::only_folder_in(&root).filter(|top| !is_a_students(top, problems, context))
    {
        root = top;
    }

    let mut students = BTreeMap::<_, Entry>::new();
    let mut strays = Vec::new();

    for (name, path) in listing(&root, &left_out.map(fs::resolve)) {
        let can_stand_alone = zip::is_zip(&path)
            || (problems.len() == 1 && context.languages.of_file(&path).is_some());
        let usual = [&*MOODLE, &*CANVAS, &*FOLDER]
            .into_iter()
            .chain(can_stand_alone.then_some(&*LONE_FILE));
        let found = match &given {
            Some(given) => given.captures(&name),
            None => usual.into_iter().find_map(|layout| layout.captures(&name)),
        };
        let Some(parts) = found else {
            strays.extend((!name.ends_with('/')).then(|| stray(&name, "it is no student's")));
            continue;
        };
        let part = |group| parts.name(group).map(|found| found.as_str().trim().to_owned());
        let student = part("student").unwrap_or_default();
        let id = part("id").unwrap_or_default();
        let entry = students.entry((student.to_lowercase(), id.clone()));
        let entry = entry.or_insert(Entry { name: student, id, ..Entry::default() });
        if !name.ends_with('/') {
            let own_name = part("rest").filter(|rest| !rest.is_empty());
            let name =
                own_name.unwrap_or_else(|| name.rsplit('/').next().unwrap_or_default().to_owned());
            entry.add(HandedIn { name, path, problem: part("problem") }, 0, context);
        }
    }
    if students.is_empty() {
        return Err(error!("no students in {}", show::path(submissions)).with_help(
            "it needs a folder for each student, an export of Moodle or Canvas, or a pattern such as 'work/{student}_{problem}.*'",
        ));
    }
    Ok(Found { root, students: with_distinct_names(students.into_values().collect()), strays })
}

/// The folder before the first placeholder, and the rest as a regular expression.
fn split_pattern(submissions: &Path) -> Result<(PathBuf, Option<Regex>)> {
    let text = submissions.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let (Some(first), false) = (text.find(['{', '*']), submissions.exists()) else {
        return Ok((submissions.to_owned(), None));
    };
    if !text.contains("{student}") {
        bail!("the pattern {text} has no {{student}}");
    }
    let (base, rest) =
        text[..first].rfind('/').map_or((".", &*text), |at| (&text[..=at], &text[at + 1..]));
    let mut expression = escape(&composed(rest.trim_end_matches('/'))).replace(r"\*", "[^/]*");
    // A name is far more likely to hold a `_` than an id is.
    for (name, shape) in [("student", "[^/]+?"), ("problem", "[^/]+?"), ("id", "[^/_]+?")] {
        let placeholder = escape(&format!("{{{name}}}"));
        let group = format!("(?<{name}>{shape})");
        expression = expression.replacen(&placeholder, &group, 1).replace(&placeholder, shape);
    }
    if expression.contains(r"\{") {
        bail!("the pattern {text} may have only {{student}}, {{problem}}, {{id}} and *");
    }
    let expression = whole(&format!("{expression}(?:/(?<rest>.*))?"));
    let base = Path::new(base).components().collect();
    Ok((base, Some(expression.map_err(|error| error!("bad pattern {text}: {error}"))?)))
}

/// Whether the one folder of an export is a student's, rather than one that holds them all.
fn is_a_students(folder: &Path, problems: &[&str], context: BuildContext<'_>) -> bool {
    let name_of = |path: &Path| composed(&fs::name_of(path)).to_lowercase();
    let is_own = |path: PathBuf| {
        let name = name_of(&path);
        let stem = name.split('.').next().unwrap_or_default();
        let is_exported = CANVAS.is_match(&name) || MOODLE.is_match(&name);
        let is_source = context.languages.of_file(&path).is_some() && !is_exported;
        is_source || stem == "src" || problems.iter().any(|problem| problem.to_lowercase() == stem)
    };
    let mut inside = fs::entries(folder).peekable();
    MOODLE.is_match(&name_of(folder)) || inside.peek().is_none() || inside.any(is_own)
}

/// Every file, and every folder with a `/` after it. A link is listed, but never followed.
fn listing(root: &Path, left_out: &[PathBuf]) -> Vec<(String, PathBuf)> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let is_clutter = entry.is_hidden()
            || ["__MACOSX", "__pycache__"].iter().any(|name| entry.file_name() == *name);
        let is_left_out = || left_out.contains(&fs::resolve(entry.path()));
        entry.depth() == 0 || !(is_clutter || (entry.file_type().is_dir() && is_left_out()))
    };
    let entries =
        WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_wanted).flatten();
    let named = entries.filter(|entry| entry.depth() > 0).map(|entry| {
        let slash = if entry.file_type().is_dir() { "/" } else { "" };
        let name = fs::with_slashes(entry.relative_path());
        (format!("{}{slash}", composed(&name)), entry.into_path())
    });
    named.collect()
}

impl Entry {
    fn add(&mut self, file: HandedIn, depth: usize, context: BuildContext<'_>) {
        if !file.path.symlink_metadata().is_ok_and(|metadata| metadata.is_file()) {
            return self.strays.push(stray(&file.name, "it is a link, or no regular file"));
        }
        if !zip::is_zip(&file.path) || depth == DEEPEST_ZIP {
            return self.files.push(file);
        }
        match zip::unpack(&file.path, LARGEST_ZIP, context.cache) {
            Ok(folder) => {
                let listed = listing(&folder, &[]).into_iter();
                for (name, path) in listed.filter(|(name, _)| !name.ends_with('/')) {
                    let name = format!("{}/{name}", file.name);
                    let inner = HandedIn { name, path, problem: file.problem.clone() };
                    self.add(inner, depth + 1, context);
                }
            }
            Err(_) => {
                self.sealed.push(file.name.clone());
                self.strays
                    .push(stray(&file.name, "it is a zip that is damaged, encrypted or too large"));
            }
        }
    }
}

fn with_distinct_names(mut students: Vec<Entry>) -> Vec<Entry> {
    let names: Vec<_> = students.iter().map(|student| student.name.to_lowercase()).collect();
    for student in &mut students {
        let has_namesake =
            names.iter().filter(|name| **name == student.name.to_lowercase()).count() > 1;
        if has_namesake && !student.id.is_empty() {
            student.name = format!("{} ({})", student.name, student.id);
        }
        if !is_solver_name(&student.name) {
            let safe = show::cut(&student.name, 60).replace(|c| "\\<>:\"|?*.".contains(c), "_");
            student.name = format!("_{safe}");
        }
    }
    sort::by(&mut students, |a, b| natural::compare(&a.name, &b.name));
    students
}
