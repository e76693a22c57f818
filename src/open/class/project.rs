//! Which folder of a student's is their project, where the teacher's commands decide what is built and run.

use std::collections::BTreeMap;
use std::path::Path;

use super::file::File;
use crate::fs;
use crate::open::course::Mentions;
use crate::open::kinds;

/// The folders that could be the project for `problem`, each with the files that belong to it.
pub fn find<'a>(
    files: &'a [File<'a>],
    problem: usize,
    mentions: &Mentions,
) -> Vec<(&'a Path, Vec<&'a File<'a>>)> {
    let is_usable = |file: &&File<'_>| {
        let needs_another_tool =
            kinds::has_extension(file.name, "ipynb") && !mentions.has_word("ipynb");
        !needs_another_tool && !file.name.ends_with("text.html")
    };
    let usable = || files.iter().filter(is_usable);
    let own = || usable().filter(|file| file.problem == Some(problem));
    let is_work = |file: &&File<'_>| {
        file.language.is_some()
            || file.is_header()
            || (!kinds::is_document(file.name) && !kinds::may_hold_program(file.name))
            || mentions.knows(&file.place)
    };
    let mut work = Vec::from_iter(own().filter(is_work));
    // One Makefile of the student's may build all their problems, and then needs the files of all.
    let is_makefile = |file: &&File<'_>| fs::name_of(&file.place).eq_ignore_ascii_case("makefile");
    let counts = |file: &&File<'_>| mentions.leaves_build_to(&file.place);
    let shared = (usable().filter(is_makefile).filter(counts))
        .find(|file| file.problem.is_none() && !work.is_empty() && !work.iter().any(is_makefile));
    work.extend(shared);
    let mut expected = BTreeMap::<_, usize>::new();
    for file in &work {
        for folder in file.place.ancestors().skip(1) {
            *expected.entry(folder).or_default() += usize::from(
                file.place.strip_prefix(folder).is_ok_and(|path| mentions.expects(path)),
            );
        }
    }
    let most = expected.values().copied().max().unwrap_or_default();
    let mut roots = Vec::from_iter(
        expected.into_iter().filter(|&(_, count)| count == most).map(|(folder, _)| folder),
    );
    if most == 0 {
        // With nothing else to go by, it is the deepest folder that holds all the work.
        roots.retain(|folder| work.iter().all(|file| file.place.starts_with(folder)));
        roots = Vec::from_iter(roots.pop());
    }
    let outermost = roots
        .iter()
        .filter(|folder| !roots.iter().any(|other| other != *folder && folder.starts_with(other)));
    let with_files = |root: &&'a Path| {
        let is_for_it = |file: &&File<'_>| {
            root.file_name().is_some()
                || shared.is_some()
                || file.problem.is_none_or(|own| own == problem)
        };
        (*root, usable().filter(|file| file.place.starts_with(root)).filter(is_for_it).collect())
    };
    outermost.map(with_files).collect()
}

/// What a project is called for people.
pub fn label(root: &Path, files: &[&File<'_>]) -> String {
    match files {
        [only] => only.name.to_owned(),
        _ if root.file_name().is_some() => format!("{}/", fs::with_slashes(root)),
        _ => "all files".to_owned(),
    }
}
