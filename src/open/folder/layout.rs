//! How contests name their inputs and expected files, and what else lies among them.

use std::sync::LazyLock;

use crate::open::reason::Reason;

/// Each family's inputs, and its expected files in order of preference.
///
/// `*` is the stem, which has no dot if nothing follows it. `#` is a number such as `1a`. A folder
/// may lie at any depth, and everything written out matches in any letter case.
const FAMILIES: [(&[&str], &[&str]); 10] = [
    // Kattis, BOJ, USACO, BOI
    (&["*.in", "*.txt"], PLAIN_ANSWERS),
    // AtCoder, Library Checker
    (&["in/*.txt", "in/*.in", "in/*"], &["out/*.txt", "out/*.out", "out/*", "out/*.ans"]),
    // CMS, HackerRank
    (&["input/input*.txt"], &["output/output*.txt"]),
    (&["input*.txt"], &["output*.txt"]),
    (&["input/*.txt", "input/*.in"], &["output/*.txt", "output/*.out", "output/*.ans"]),
    // Downloads that had `.txt` added
    (&["*.in.txt"], &["*.ans.txt", "*.out.txt"]),
    // Code Jam
    (&["*_input.txt"], &["*_output.txt"]),
    // Polygon, and any other file without an extension
    (&["*"], &["*.a", "*.ans", "*.out", "*.sol", "*.expected"]),
    // COCI
    (&["*.in.#"], &["*.ans.#", "*.out.#"]),
    (&["*.in#"], &["*.ans#", "*.ou#", "*.out#"]),
];
/// Like `FAMILIES`, for names that mean other things too. They count only as a pair, and only for an
/// input that has no other answer.
const RARE_FAMILIES: [(&[&str], &[&str]); 4] = [
    (&["*.in"], &["*.exp", "*.op", "*.ref"]),
    (&["in/*.in"], &["ref/*.ref", "exp/*.exp"]),
    (&["*.dat"], &["*.diff"]),
    // Older USACO
    (&["I.*"], &["O.*"]),
];

const PLAIN_ANSWERS: &[&str] = &["*.ans", "*.out", "*.sol", "*.expected"];
/// In a tree of nothing but expected files, these can be answers too.
const MIRROR_ANSWERS: &[&str] = &["*.txt", "*"];

const ARCHIVES: &str = "zip 7z rar tar gz tgz bz2 xz zst";
const COMPANIONS: &str = "desc hint yaml yml json toml xml ini cfg lock md pdf tex html doc docx hwp \
    png jpg svg csv log c cc cpp cxx h hpp py pyc java class jar kt js ts go rs cs rb pas sh bat \
    exe o so dll";
/// Stems of files that projects have, whatever their extension.
const PROJECT_FILES: &str = "readme makefile gnumakefile justfile dockerfile license licence copying \
    notice authors changelog cmakelists cmakecache requirements manifest todo version";
/// The settings of pisek and rime, by their whole names.
const SETTINGS_FILES: [&str; 5] = ["config", "PROJECT", "PROBLEM", "TESTSET", "SOLUTION"];

struct Family {
    inputs: Vec<Shape>,
    answers: Vec<Shape>,
}

static PARSED: LazyLock<[Family; FAMILIES.len()]> = LazyLock::new(|| FAMILIES.map(Family::parse));

static RARE: LazyLock<[Family; RARE_FAMILIES.len()]> =
    LazyLock::new(|| RARE_FAMILIES.map(Family::parse));

impl Family {
    fn parse((inputs, answers): (&[&'static str], &[&'static str])) -> Self {
        Self { inputs: shapes(inputs), answers: shapes(answers) }
    }
}

fn shapes(patterns: &[&'static str]) -> Vec<Shape> {
    patterns.iter().map(|pattern| Shape::parse(pattern)).collect()
}

#[derive(Clone, Copy)]
struct Shape {
    folder: Option<&'static str>,
    prefix: &'static str,
    suffix: &'static str,
    is_numbered: bool,
}

/// The parts of a name that a shape leaves open. An input and its answer have the same.
#[derive(Clone, Copy, Default, PartialEq)]
struct Parts<'a> {
    /// The folders above the shape's folder and below it, each with its final `/`.
    above: &'a str,
    below: &'a str,
    stem: &'a str,
    number: &'a str,
}

impl Shape {
    fn parse(pattern: &'static str) -> Self {
        let (folder, file) = pattern.split_once('/').map_or((None, pattern), |(a, b)| (Some(a), b));
        let (prefix, suffix) = file.split_once('*').unwrap_or((file, ""));
        let (suffix, is_numbered) = (suffix.trim_end_matches('#'), suffix.ends_with('#'));
        Self { folder, prefix, suffix, is_numbered }
    }

    #[inline]
    fn fit<'a>(&self, (folders, file): (&'a str, &'a str)) -> Option<Parts<'a>> {
        let mut number = "";
        if self.is_numbered {
            number = &file[file.len()
                - extension(file).bytes().skip_while(u8::is_ascii_alphabetic).count()..];
            number.bytes().next().filter(u8::is_ascii_digit)?;
        }
        let (rest, suffix) =
            file.split_at_checked(file.len().checked_sub(self.suffix.len() + number.len())?)?;
        if !suffix.as_bytes()[..self.suffix.len()].eq_ignore_ascii_case(self.suffix.as_bytes()) {
            return None;
        }
        let (prefix, stem) = rest.split_at_checked(self.prefix.len())?;
        if !prefix.eq_ignore_ascii_case(self.prefix)
            || (self.suffix.is_empty() && stem.bytes().any(|byte| byte == b'.'))
        {
            return None;
        }
        let Some(folder) = self.folder else {
            return Some(Parts { above: folders, below: "", stem, number });
        };
        let mut above = folders;
        loop {
            let (rest, name) = split(above.strip_suffix('/')?);
            if name.eq_ignore_ascii_case(folder) {
                return Some(Parts { above: rest, below: &folders[above.len()..], stem, number });
            }
            above = rest;
        }
    }
}

/// The folders, with their final `/`, and the file name.
pub fn split(path: &str) -> (&str, &str) {
    path.split_at(path.bytes().rposition(|byte| byte == b'/').map_or(0, |slash| slash + 1))
}

/// A name that an input's expected file could have.
pub struct AnswerName<'a> {
    shape: Shape,
    parts: Parts<'a>,
}

impl AnswerName<'_> {
    pub fn write_to(&self, name: &mut String) {
        let (Shape { folder, prefix, suffix, .. }, parts) = (self.shape, self.parts);
        name.clear();
        name.push_str(parts.above);
        name.extend(folder.into_iter().flat_map(|folder| [folder, "/"]));
        name.extend([parts.below, prefix, parts.stem, suffix, parts.number]);
    }

    /// Given a name that is this one but for letter case: is the case of the open parts right?
    pub fn is(&self, name: &str) -> bool {
        self.shape.fit(split(name)) == Some(self.parts)
    }
}

/// The names that the families give to the answer of `input`, best first. None if it is no input.
pub fn answer_names(input: &str) -> impl Iterator<Item = AnswerName<'_>> {
    names_in(&*PARSED, input)
}

pub fn rare_answer_names(input: &str) -> impl Iterator<Item = AnswerName<'_>> {
    names_in(&*RARE, input)
}

fn names_in<'a>(
    families: &'static [Family],
    input: &'a str,
) -> impl Iterator<Item = AnswerName<'a>> {
    let name = split(input);
    families.iter().flat_map(move |family| {
        let parts = family.inputs.iter().find_map(|shape| shape.fit(name));
        let names = |parts| family.answers.iter().map(move |&shape| AnswerName { shape, parts });
        parts.into_iter().flat_map(names)
    })
}

/// Names to fall back on for any case: `x.dat.out` and `x.ans`.
pub fn fallback_answer_names(input: &str) -> impl Iterator<Item = AnswerName<'_>> {
    names_for(input, PLAIN_ANSWERS).chain(names_for(stem(input), PLAIN_ANSWERS))
}

pub fn mirror_answer_names(input: &str) -> impl Iterator<Item = AnswerName<'_>> {
    names_for(stem(input), MIRROR_ANSWERS)
}

fn names_for<'a>(path: &'a str, patterns: &'static [&str]) -> impl Iterator<Item = AnswerName<'a>> {
    let (above, stem) = split(path);
    let parts = Parts { above, stem, ..Parts::default() };
    patterns.iter().map(move |pattern| AnswerName { shape: Shape::parse(pattern), parts })
}

/// Whether a file of this name would be taken for an answer in a tree of expected files.
pub fn could_answer_in_mirror(path: &str) -> bool {
    let is_plain = matches!(extension(path).to_ascii_lowercase().as_str(), "" | "txt");
    (is_plain || is_answer_name(path)) && !is_hidden(path) && !is_project_file(path)
}

/// The folders of a Kattis package whose files are not to be solved.
pub fn is_not_for_solving(folder: &str) -> bool {
    let names = "invalid_input invalid_inputs invalid_output invalid_outputs invalid_answer \
        invalid_answers valid_output valid_outputs";
    is_listed(names, folder) || matches!(extension(folder), "files" | "writes")
}

/// Whether no visible folder of this name holds cases.
pub fn is_passed_over(folder: &str) -> bool {
    folder == "__MACOSX" || is_not_for_solving(folder)
}

pub fn is_input_name(path: &str) -> bool {
    answer_names(path).next().is_some()
}

/// A short cut for the commonest answers, which no family takes as inputs.
pub fn is_plainly_answer(path: &str) -> bool {
    path.ends_with(".ans") || path.ends_with(".out")
}

pub fn is_answer_name(path: &str) -> bool {
    let name = split(path);
    PARSED.iter().flat_map(|family| &family.answers).any(|shape| shape.fit(name).is_some())
}

/// Whether the file is likely a case or an answer, rather than a note.
pub fn looks_like_test_data(path: &str) -> bool {
    is_answer_name(path) || is_listed("in", extension(path))
}

/// False for the usual names of programs, sources and documents.
pub fn may_be_case_file(path: &str) -> bool {
    !extension(path).is_empty() && reason_by_extension(path) == Reason::UnknownExtension
}

/// `out` for `in`, and `output` for `input`.
pub fn answer_folder_for(input_folder: &str) -> Option<&'static str> {
    let is_for = |family: &&Family| {
        family.inputs[0].folder.is_some_and(|f| f.eq_ignore_ascii_case(input_folder))
    };
    PARSED.iter().find(is_for)?.answers[0].folder
}

pub fn is_hidden(path: &str) -> bool {
    let file = split(path).1;
    file.starts_with('.') || file == "Thumbs.db"
}

pub fn is_project_file(path: &str) -> bool {
    let file = split(path).1;
    SETTINGS_FILES.contains(&file)
        || is_listed(PROJECT_FILES, file.split('.').next().unwrap_or_default())
}

/// Whether a compiler could have given its output this name.
pub fn could_be_program(path: &str) -> bool {
    matches!(extension(path), "" | "out")
}

/// Why a file that fits no layout is not a case.
pub fn reason_by_extension(path: &str) -> Reason {
    match extension(path) {
        extension if is_listed(ARCHIVES, extension) => Reason::Archive,
        extension if is_listed(COMPANIONS, extension) || is_project_file(path) => Reason::Companion,
        _ => Reason::UnknownExtension,
    }
}

pub fn extension(path: &str) -> &str {
    match path.bytes().rposition(|byte| byte == b'.' || byte == b'/') {
        Some(dot) if path.as_bytes()[dot] == b'.' => &path[dot + 1..],
        _ => "",
    }
}

/// The path without its extension.
pub fn stem(path: &str) -> &str {
    path.strip_suffix(extension(path)).and_then(|rest| rest.strip_suffix('.')).unwrap_or(path)
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry.eq_ignore_ascii_case(word))
}
