//! What a student's file is, going mostly by its name.

use std::path::Path;

use crate::build::{is_dependency_list, is_source_name};
use crate::fs::{self, Blob};
use crate::open::folder::looks_like_test_data;

const LITTER_FOLDERS: &str =
    "site-packages node_modules CMakeFiles nbproject .git __MACOSX __pycache__";
/// What a build or an editor leaves behind.
const LITTER_EXTENSIONS: &str =
    "class o obj gch pch exe pdb ilk pyc iml swp lock sln vcxproj filters user";
/// What is handed in for people to look at.
const PROSE: &str =
    "pdf md rtf doc docx odt hwp hwpx ppt pptx xls xlsx png jpg jpeg gif svg mp4 mov";
/// What else is handed in beside a program, and is never one.
const DOCUMENTS: &str =
    "in out ans csv json xml yml yaml toml ini cfg properties gradle csproj log";
const PROJECT_FILES: &str =
    "readme makefile gnumakefile cmakelists license requirements gradlew mvnw input output";
const HEADERS: &str = "h hpp hh hxx inc inl ipp tcc tpp";
const PACKED: &str = "zip tar gz tgz bz2 xz zst 7z rar egg alz";

fn is_listed(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|entry| entry.eq_ignore_ascii_case(word))
}

pub fn has_extension(name: &str, list: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| is_listed(list, extension))
}

/// A folder that only a tool fills.
pub fn is_litter_folder(folder: &Path) -> bool {
    is_listed(LITTER_FOLDERS, &fs::name_of(folder))
}

/// A virtual environment, a build folder or a hidden one. It is a tool's, but a student may have saved work in it.
pub fn is_tools_folder(folder: &Path) -> bool {
    let name = fs::name_of(folder);
    let has_part = |part: &&str| folder.join(part).is_dir();
    name.starts_with('.')
        || name.starts_with("cmake-build-")
        || folder.join("pyvenv.cfg").exists()
        || (name == "venv" && ["bin", "Scripts", "lib"].iter().any(has_part))
}

/// Whether `file` is one that pip has put among the programs of a virtual environment.
pub fn is_installed_script(file: &Path) -> bool {
    is_listed("bin Scripts", &fs::name_of(fs::folder_of(file)))
        && fs::read_start(Blob::File(file), 2).is_ok_and(|start| start == b"#!")
}

/// `name` is the name under which the file at `path` was handed in.
pub fn is_litter(name: &str, path: &Path) -> bool {
    let file = name.rsplit('/').next().unwrap_or(name);
    let is_leftover = file.starts_with("tempCodeRunnerFile.")
        || file == "activate_this.py"
        || file.ends_with('~')
        || file == "a.out";
    is_leftover
        || is_blackboard_receipt(file)
        || is_listed("module-info.java Thumbs.db desktop.ini", file)
        || has_extension(file, LITTER_EXTENSIONS)
        || is_dependency_list(path)
}

/// Blackboard writes one for each attempt, with whatever was typed in its text box.
pub fn is_blackboard_receipt(name: &str) -> bool {
    name.contains("_attempt_") && name.ends_with(".txt")
}

pub fn is_prose(name: &str) -> bool {
    has_extension(name, PROSE) || fs::stem_of(name.as_ref()).eq_ignore_ascii_case("readme")
}

pub fn is_document(name: &str) -> bool {
    let stem = name.rsplit('/').next().and_then(|file| file.split('.').next()).unwrap_or_default();
    is_prose(name)
        || has_extension(name, DOCUMENTS)
        || is_listed(PROJECT_FILES, stem.trim_end_matches(|c: char| c.is_ascii_digit()))
}

/// A file that a source in C or C++ includes.
pub fn is_header(name: &str) -> bool {
    has_extension(name, HEADERS)
}

/// An archive, whether or not caserun can unpack it.
pub fn is_packed(name: &str) -> bool {
    has_extension(name, PACKED)
}

/// Whether it may hold a program that cannot be judged: a notebook, an archive, `sum.py.txt`, or what was
/// typed into Moodle's or Canvas's text box.
pub fn may_hold_program(name: &str) -> bool {
    is_packed(name)
        || has_extension(name, "s asm")
        || name.ends_with("text.html")
        || is_source_name(name.as_ref())
        || name.strip_suffix(".txt").is_some_and(|name| is_source_name(name.as_ref()))
}

/// Whether it is a copy of a test, which a program may read when its author tries it.
pub fn is_sample(name: &str) -> bool {
    let stem = fs::stem_of(name.as_ref()).to_lowercase();
    let word = stem.trim_end_matches(|c: char| !c.is_alphabetic());
    looks_like_test_data(name) || is_listed("in input out output sample test", word)
}

/// A student's own test, or another script that only serves the program.
pub fn is_auxiliary(name: &str) -> bool {
    is_test(name)
        || is_listed(
            "__init__.py setup.py build.sh compile.sh vpl_run.sh vpl_debug.sh vpl_evaluate.sh",
            name.rsplit('/').next().unwrap_or(name),
        )
}

/// Whether a file or one of its folders is named like a test.
pub fn is_test(name: &str) -> bool {
    let (folders, file) = name.rsplit_once('/').unwrap_or(("", name));
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let is_test_word = |word: &str| is_listed("test tests tester spec conftest", word);
    let is_test = stem.split(['_', '-', '.']).any(is_test_word)
        || stem.starts_with("Test")
        || stem.ends_with("Test")
        || stem.ends_with("Tests");
    is_test || folders.split('/').any(is_test_word)
}
