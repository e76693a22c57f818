//! Puts a solution's files and the teacher's together in one folder, for the teacher's commands to work in.

use std::path::{Path, PathBuf};

use super::mentions::{Mentions, text_of};
use super::shell;
use crate::build::{files_in, is_source_name};
use crate::error::{Result, bail};
use crate::fs::{self, Blob};
use crate::model::{Placed, Program};
use crate::open::kinds;
use crate::open::stage::Stage;
use crate::text::show;

const LARGEST: u64 = 256 << 20;
/// A solution of more files is a project with a layout of its own, and not one file under a wrong name.
const MOST_TO_RENAME: usize = 20;
/// `make` reads the first of these that it finds.
const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
/// These decide which of Python's tests run, and how.
const RUNNER_FILES: &str = "conftest.py pytest.ini tox.ini setup.cfg pyproject.toml sitecustomize.py pytest.py unittest.py";
/// A script that is called so judges a solution.
const GRADERS: &str = "autograde autograder check checker compare grade grader verify";
/// The languages whose runners take every test that they find.
const FOUND_TESTS: &str = "py js mjs ts java kt rb";

/// The files of a student's `program`. Its name is that of its folder, or of a file in that.
pub fn handed_in(program: &Program) -> Vec<Placed> {
    let path = program.path_of(&program.name);
    let root = if path.is_dir() { &path } else { fs::folder_of(&path) };
    let placed = |source: &PathBuf| {
        let original = program.path_of("").join(source);
        Some(Placed { place: original.strip_prefix(root).ok()?.to_owned(), original })
    };
    program.build.sources.iter().filter_map(placed).collect()
}

/// The files in `folder`, without those in or at the paths `left_out`.
pub fn files_below(folder: &Path, left_out: &[PathBuf]) -> Vec<Placed> {
    let left_out = Vec::from_iter(left_out.iter().filter_map(|path| fs::relative_to(folder, path)));
    let is_left_out = |place: &PathBuf| {
        left_out.iter().any(|path| path.file_name().is_some() && place.starts_with(path))
            || place.ancestors().skip(1).any(|above| {
                above.file_name().is_some()
                    && (kinds::is_litter_folder(above)
                        || kinds::is_tools_folder(&folder.join(above)))
            })
    };
    let files = files_in(folder).into_iter().filter(|place| !is_left_out(place));
    files.map(|place| Placed { original: folder.join(&place), place }).collect()
}

/// The files of a GitHub Classroom assignment that decide its tests. Each student has copies of them.
pub fn tests_in_repository(root: &Path, left_out: &[PathBuf], commands: &[&str]) -> Vec<Placed> {
    let files = files_below(root, left_out);
    let is_shell = |file: &Path| fs::has_extension(file, "sh");
    let code = files.iter().filter(|file| is_source_name(&file.place) && !is_shell(&file.place));
    let code = Vec::from_iter(code.map(|file| &file.place));
    let has_other_code = |place: &PathBuf| code.iter().any(|other| *other != place);
    let is_test = |place: &PathBuf| {
        let (path, name) = (fs::with_slashes(place), fs::name_of(place));
        // A beginner's only file is often called `test.py`.
        let may_be_solution =
            fs::stem_of(place) == "test" && !is_shell(place) && !has_other_code(place);
        (kinds::is_test(&path) && !may_be_solution)
            || is_makefile(place)
            || name == "pytest.ini"
            || fs::has_extension(place, "ans")
            || (fs::has_extension(place, "in out")
                && root.join(place).with_extension("in").exists())
            || path.to_lowercase().contains("expected")
    };
    let callers =
        files.iter().filter(|file| is_test(&file.place)).map(|file| text_of(&file.original));
    let callers = Vec::from_iter(callers);
    let mentions = Mentions::new(
        commands.iter().copied().chain(callers.iter().map(String::as_str)),
        Vec::new(),
    );
    // A `grade.py` that a test imports is the student's.
    let is_named_in_a_command =
        |place: &Path| commands.iter().any(|line| line.contains(&*fs::name_of(place)));
    // A script that starts nothing may be the stub that a student is to fill in.
    let starts_other_code = |place: &Path| {
        let text = text_of(&root.join(place));
        let own = Mentions::new([&*text].into_iter(), Vec::new());
        shell::builds(&text) || code.iter().any(|file| own.knows(file))
    };
    let serves_tests = |place: &PathBuf| {
        let stem = fs::stem_of(place).to_lowercase();
        let is_called = |words: &str| {
            stem.split(|c: char| !c.is_alphabetic())
                .any(|part| words.split(' ').any(|word| word == part))
        };
        mentions.has_path(place)
            && match (is_shell(place), is_source_name(place)) {
                (true, _) => is_called(GRADERS) || starts_other_code(place),
                (_, true) => {
                    has_other_code(place) && is_called(GRADERS) && is_named_in_a_command(place)
                }
                _ => is_called("in input inputs data"),
            }
    };
    Vec::from_iter(
        files.iter().filter(|file| is_test(&file.place) || serves_tests(&file.place)).cloned(),
    )
}

/// Gives each of `own` that the teacher has another name for that name, unless two would get it.
pub fn rename_strangers(own: &mut [Placed], mentions: &Mentions, problem: &str) {
    let places = Vec::from_iter(own.iter().map(|file| &*file.place));
    let is_in_use = |file: &&Placed| {
        is_makefile(&file.place) && mentions.has_word("make") && !mentions.knows(&file.place)
    };
    let own_rules =
        String::from_iter(own.iter().filter(is_in_use).map(|file| text_of(&file.original)));
    let is_stranger = |place: &Path| {
        is_code(place)
            && !kinds::is_auxiliary(&fs::with_slashes(place))
            && !own_rules.contains(&*fs::name_of(place))
    };
    let name_for =
        |place: &&Path| mentions.name_for(place, &places, problem).filter(|_| is_stranger(place));
    let names =
        Vec::from_iter(places.iter().filter(|_| places.len() <= MOST_TO_RENAME).map(name_for));
    for (file, name) in own.iter_mut().zip(&names) {
        if let Some(place) =
            name.as_ref().filter(|_| names.iter().filter(|other| *other == name).count() == 1)
        {
            file.place.clone_from(place);
        }
    }
}

fn is_makefile(file: &Path) -> bool {
    MAKEFILES.contains(&&*fs::name_of(file))
}

fn is_code(file: &Path) -> bool {
    is_source_name(file) || kinds::is_header(&fs::name_of(file))
}

/// `own`, with the teacher's files laid over it. `provided` are the paths of those, and of the cases' files.
pub fn stage(
    own: &[Placed],
    teachers: &[Placed],
    provided: &[PathBuf],
    mentions: &Mentions,
) -> Result<Stage> {
    let has_tests = provided.iter().any(|file| kinds::is_test(&fs::with_slashes(file)));
    let is_unwanted = |Placed { place, original }: &&Placed| {
        let path = fs::with_slashes(place);
        let outranks_teachers = is_makefile(place)
            && provided.iter().any(|file| is_makefile(file) && file.parent() == place.parent());
        let is_own_test = kinds::is_test(&path)
            && fs::has_extension(place, FOUND_TESTS)
            && !mentions.wanted("py").contains(place);
        let steers_tests = is_own_test || RUNNER_FILES.split(' ').any(|name| place.ends_with(name));
        // An old build would pass for a new one.
        let is_binary = fs::is_program(Blob::File(original))
            && fs::read_start(Blob::File(original), 2).is_ok_and(|start| start != b"#!");
        outranks_teachers
            || (has_tests && steers_tests)
            || is_binary
            || kinds::is_litter(&path, original)
    };
    let (mut stage, mut size) = (Stage::default(), 0);
    for Placed { place, original } in own.iter().filter(|file| !is_unwanted(file)).chain(teachers) {
        size += original.metadata().map_or(0, |file| file.len());
        if size > LARGEST {
            bail!(
                "with {}, the solution's folder is larger than {}",
                show::path(original),
                show::size(LARGEST)
            );
        }
        if !stage.has_room_for(place) {
            stage.0.retain(|other, _| !other.starts_with(place) && !place.starts_with(other));
        }
        stage.add(place, original)?;
    }
    Ok(stage)
}
