//! Puts a solution's files and the teacher's together in one folder, for the teacher's commands to work in.

use std::path::{Path, PathBuf};

use super::mentions::{Mentions, searched_text};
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

/// Gives each of `own` that the teacher has another name for that name, unless two would get it.
pub fn rename_strangers(own: &mut [Placed], mentions: &Mentions, problem: &str) {
    let places = Vec::from_iter(own.iter().map(|file| &*file.place));
    let is_in_use =
        |file: &&Placed| is_makefile(&file.place) && mentions.leaves_build_to(&file.place);
    let own_rules =
        String::from_iter(own.iter().filter(is_in_use).map(|file| searched_text(&file.original)));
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

pub fn is_makefile(file: &Path) -> bool {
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
