//! Whether a student's program opens files that were handed in with it. A program runs in an empty folder,
//! so such a one is also tried among copies of its files.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use super::file::File;
use super::kinds;
use crate::build::Languages;
use crate::fs;

pub struct UseOfData<'a> {
    /// The folder that the program expects to run in.
    pub folder: &'a Path,
    /// Why it may not find a file even there.
    pub doubt: Option<String>,
}

impl<'a> UseOfData<'a> {
    /// `None` unless one of `sources` names one of the other `files` or `empty_folders`, or has a data
    /// file's extension. All paths are from `root`.
    pub fn find(
        root: &Path,
        sources: &[&'a File<'a>],
        files: &'a [File<'a>],
        empty_folders: &'a [PathBuf],
        languages: &Languages,
    ) -> Option<Self> {
        let text_of = |file: &File<'_>| {
            String::from_utf8_lossy(&std::fs::read(root.join(&file.place)).unwrap_or_default())
                .into_owned()
        };
        let texts = LazyCell::new(|| Vec::from_iter(sources.iter().map(|file| text_of(file))));
        let text = LazyCell::new(|| texts.concat());
        let lower_case = LazyCell::new(|| text.to_lowercase());
        let is_spelt_for_windows = |file: &File<'_>| {
            let name = fs::name_of(&file.place);
            text.contains(&format!("\\{name}"))
                || (!text.contains(&*name) && lower_case.contains(&name.to_lowercase()))
        };
        let ends_string = |end: &str| {
            ['"', '\'', '`'].iter().any(|quote| text.contains(&format!("{end}{quote}")))
        };
        let data = || files.iter().filter(|file| is_data(file));

        let by_path = |file: &'a File<'a>| {
            let leads_to_it = |folder: &&Path| {
                file.place
                    .strip_prefix(folder)
                    .is_ok_and(|path| text.contains(&fs::with_slashes(path)))
            };
            Some((file, file.place.ancestors().skip(1).filter(leads_to_it).last()?))
        };
        let by_likeness = |file: &'a File<'a>| {
            let extension = &file.name[file.name.rfind('.')?..];
            let is_like = ends_string(extension) || is_spelt_for_windows(file);
            is_like.then_some((file, sources.first()?.place.parent()?))
        };
        if let Some((file, folder)) =
            data().find_map(by_path).or_else(|| data().find_map(by_likeness))
        {
            let for_windows = data().find(|file| is_spelt_for_windows(file));
            let doubt = match for_windows {
                Some(file) => Some((file, "by a path that works only on Windows")),
                None if text.contains("../") => Some((file, "by a path that leaves its folder")),
                None => {
                    is_legacy_text(&root.join(&file.place)).then_some((file, "which is not UTF-8"))
                }
            };
            let doubt = doubt.map(|(file, fault)| format!("it may need {}, {fault}", file.name));
            return Some(Self { folder, doubt });
        }

        // A script may open or start another as a file, where most would import it.
        let is_opened = |script: &&&File<'_>| {
            let name = fs::name_of(&script.place);
            let mut others =
                sources.iter().zip(&*texts).filter(|(other, _)| other.place != script.place);
            script.language.is_some_and(|language| !languages.needs_main(language))
                && others.any(|(_, text)| text.contains(&*name))
        };
        let is_used = |folder: &&PathBuf| {
            let name = fs::name_of(folder);
            ends_string(&name) || text.contains(&format!("{name}/"))
        };
        let script = sources
            .iter()
            .filter(|_| sources.len() > 1)
            .find(is_opened)
            .and_then(|script| by_path(script));
        let folder = script
            .map(|(_, folder)| folder)
            .or_else(|| empty_folders.iter().find(is_used)?.parent())?;
        Some(Self { folder, doubt: None })
    }
}

fn is_data(file: &File<'_>) -> bool {
    file.language.is_none()
        && fs::name_of(&file.place).contains('.')
        && !kinds::is_sample(file.name)
        && !file.is_header()
}

fn is_legacy_text(file: &Path) -> bool {
    std::fs::read(file).is_ok_and(|bytes| !bytes.contains(&0) && str::from_utf8(&bytes).is_err())
}
