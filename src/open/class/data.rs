//! The files that a student's program may open. A program runs in an empty folder, so one that has any is
//! also tried among copies of them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::file::File;
use crate::build::Languages;
use crate::fs;
use crate::open::kinds;
use crate::text::decode;

pub struct UseOfData<'a> {
    /// The folders that the program may expect to run in. There is at least one.
    pub folders: BTreeSet<&'a Path>,
    /// Why it may not be able to use a file even there.
    pub doubt: Option<String>,
    /// It names a file that may be a copy of a test, and so may read that in place of its input.
    pub names_sample: bool,
}

impl<'a> UseOfData<'a> {
    /// `None` if the program of `sources` can have no use for the other `files` or the `empty_folders`.
    /// All paths are from `root`.
    pub fn find(
        root: &Path,
        sources: &[&'a File<'a>],
        files: &'a [File<'a>],
        empty_folders: &'a [PathBuf],
        languages: &Languages,
    ) -> Option<Self> {
        let text = Vec::from_iter(sources.iter().flat_map(|file| file.read(root)));
        let text = String::from_utf8_lossy(&text);
        let data = Vec::from_iter(files.iter().filter(|file| is_data(file, &text)));
        let is_script =
            |file: &&&File<'_>| file.language.is_some_and(|name| !languages.needs_main(name));
        let mut scripts = Vec::from_iter(sources.iter().filter(is_script).copied());
        if scripts.len() == 1 {
            scripts.clear();
        }
        // The folder from which the text's longest path to `place` starts.
        let start_of_path = |place: &'a Path| {
            let leads_to_it = |folder: &&Path| {
                place.strip_prefix(folder).is_ok_and(|path| text.contains(&fs::with_slashes(path)))
            };
            place.ancestors().skip(1).filter(leads_to_it).last()
        };
        let (samples, others): (Vec<&File<'_>>, Vec<_>) =
            data.iter().partition(|file| kinds::is_sample(file.name));
        let places = others.iter().chain(&samples).chain(&scripts).map(|file| &*file.place);
        let named =
            places.chain(empty_folders.iter().map(PathBuf::as_path)).find_map(start_of_path);
        // A program can put a path together as it runs, from its own folder or from one that also holds the file.
        let own = sources.first()?.place.parent()?;
        let is_in_named_folder = |file: &&&File<'_>| {
            let mut folders =
                file.place.ancestors().skip(1).filter(|folder| !own.starts_with(folder));
            let is_named = |name: &str| {
                ['/', '"', '\''].iter().any(|end| text.contains(&format!("{name}{end}")))
            };
            folders.any(|folder| is_named(&fs::name_of(folder)))
        };
        let wanted = others.iter().filter(|file| !kinds::is_prose(file.name));
        let wanted = wanted.chain(samples.iter().chain(&scripts).filter(is_in_named_folder));
        let holder = |file: &&File<'_>| own.ancestors().find(|above| file.place.starts_with(above));
        let mut folders = BTreeSet::from_iter(wanted.filter_map(holder));
        folders.extend(named.or(folders.first().map(|_| own)));

        let lower_case = text.to_lowercase();
        let climbs =
            ["../", "'..'", "\"..\"", ").parent", "pardir"].iter().any(|sign| text.contains(sign));
        let is_hinted_at = |place: &Path| {
            let parts = [fs::stem_of(place), fs::name_of(fs::folder_of(place))];
            let is_quoted = |part: &str| {
                ['"', '\''].iter().any(|quote| text.contains(&format!("{quote}{part}{quote}")))
            };
            parts.iter().any(|part| part.len() > 1 && is_quoted(part))
        };
        let fault_of = |file: &&File<'_>| {
            let name = fs::name_of(&file.place);
            let is_named = text.contains(&*name);
            let fault = if text.contains(&format!("\\{name}"))
                || (!is_named && lower_case.contains(&name.to_lowercase()))
            {
                "by a path that works only on Windows"
            } else if climbs && (is_named || is_hinted_at(&file.place)) {
                "by a path that leaves its folder"
            } else if is_named && decode::is_legacy(&file.read(root)) {
                "which is not UTF-8"
            } else {
                return None;
            };
            Some(format!("it may need {}, {fault}", file.name))
        };
        (!folders.is_empty()).then(|| Self {
            folders,
            doubt: others.iter().filter(|file| !kinds::is_prose(file.name)).find_map(fault_of),
            names_sample: samples.iter().any(|file| start_of_path(&file.place).is_some()),
        })
    }
}

/// Whether a program whose sources hold `text` may open `file`.
fn is_data(file: &File<'_>, text: &str) -> bool {
    let name = fs::name_of(&file.place);
    if file.language.is_some() || file.is_header() {
        return ['"', '\'']
            .iter()
            .any(|quote| text.contains(&format!("open({quote}{name}{quote}")));
    }
    name.contains('.') || text.contains(&*name)
}
