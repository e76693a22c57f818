//! Which files of a GitHub Classroom assignment decide its tests. Each student has copies of them, among
//! the files that they were to fill in.

use std::path::{Path, PathBuf};

use super::mentions::{Mentions, searched_text};
use super::project::{files_below, is_makefile};
use super::shell;
use crate::build::is_source_name;
use crate::fs;
use crate::model::Placed;
use crate::open::kinds;

/// A script that is called so judges a solution.
const GRADERS: &str = "autograde autograder check checker compare grade grader verify";
const INPUTS: &str = "in input inputs data";

struct Repository<'a> {
    root: &'a Path,
    /// Its sources, without shell scripts.
    code: Vec<&'a Path>,
    commands: &'a [&'a str],
}

/// `commands` are the lines of its steps, and `left_out` the paths in it that are not the teacher's.
pub fn teachers_files(root: &Path, left_out: &[PathBuf], commands: &[&str]) -> Vec<Placed> {
    let files = files_below(root, left_out);
    let places = || files.iter().map(|file| &*file.place);
    let code = places().filter(|place| is_source_name(place) && !is_shell(place)).collect();
    let repository = Repository { root, code, commands };
    let tests = places().filter(|place| repository.is_test(place));
    let tests = Vec::from_iter(tests.map(|place| searched_text(&root.join(place))));
    let texts = commands.iter().copied().chain(tests.iter().map(String::as_str));
    let mentions = Mentions::new(texts, Vec::new());
    let is_teachers = |Placed { place, .. }: &&Placed| {
        repository.is_test(place) || (mentions.has_path(place) && repository.serves_tests(place))
    };
    files.iter().filter(is_teachers).cloned().collect()
}

impl Repository<'_> {
    fn has_other_code(&self, place: &Path) -> bool {
        self.code.iter().any(|other| *other != place)
    }

    fn is_test(&self, place: &Path) -> bool {
        let path = fs::with_slashes(place);
        // A beginner's only file is often called `test.py`.
        let may_be_solution =
            fs::stem_of(place) == "test" && !is_shell(place) && !self.has_other_code(place);
        let is_data = fs::has_extension(place, "ans")
            || (fs::has_extension(place, "in out")
                && self.root.join(place).with_extension("in").exists())
            || path.to_lowercase().contains("expected");
        (kinds::is_test(&path) && !may_be_solution)
            || is_data
            || is_makefile(place)
            || place.ends_with("pytest.ini")
    }

    /// For a file that a command or a test names.
    fn serves_tests(&self, place: &Path) -> bool {
        if is_shell(place) {
            // A script that starts nothing may be the stub that a student is to fill in.
            let text = searched_text(&self.root.join(place));
            let own = Mentions::new([&*text].into_iter(), Vec::new());
            is_called(place, GRADERS)
                || shell::builds(&text)
                || self.code.iter().any(|file| own.knows(file))
        } else if is_source_name(place) {
            // A `grade.py` that only a test imports is the student's.
            let is_started = self.commands.iter().any(|line| line.contains(&*fs::name_of(place)));
            is_started && self.has_other_code(place) && is_called(place, GRADERS)
        } else {
            is_called(place, INPUTS)
        }
    }
}

fn is_shell(file: &Path) -> bool {
    fs::has_extension(file, "sh")
}

/// Whether one of `words` is a word of the file's name.
fn is_called(file: &Path, words: &str) -> bool {
    let stem = fs::stem_of(file).to_lowercase();
    stem.split(|c: char| !c.is_alphabetic()).any(|part| words.split(' ').any(|word| word == part))
}
