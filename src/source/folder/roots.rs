//! Which folders to list, and that the output folder is none of them.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use super::layout;
use super::listing::Listing;
use super::walk::Walk;
use crate::config::Settings;
use crate::error::{Context, Error, Result};
use crate::fs as disk;
use crate::text::show;

pub struct Roots {
    pub input: PathBuf,
    /// The one file to run, in `input`.
    pub single_file: Option<OsString>,
    mirror: Option<PathBuf>,
    /// With `--expected`, files beside the inputs are not used.
    pub is_mirror_named: bool,
}

impl Roots {
    pub fn find(settings: &Settings) -> Result<Self> {
        let given = &settings.input;
        let is_folder = given
            .metadata()
            .or_cannot("look for cases in", given)
            .map_err(|error| {
                error.with_help("name the folder of cases, as in `caserun tests/`".to_owned())
            })?
            .is_dir();
        if !is_folder && settings.only_failed {
            return Err(Error::new("--failed merges into the report of a folder, not of one file")
                .with_help("name the folder, and pick the file with --filter".to_owned()));
        }
        let input = if is_folder { given } else { disk::folder_of(given) };
        let named = settings.expected.clone().filter(|expected| !is_same(expected, input));
        let roots = Self {
            input: input.to_owned(),
            single_file: given.file_name().filter(|_| !is_folder).map(OsString::from),
            is_mirror_named: named.is_some(),
            mirror: named.or_else(|| sibling_with_answers(input, &settings.output)),
        };
        keep_apart(&settings.output, &roots.input, "input")?;
        if let Some(mirror) = &roots.mirror {
            keep_apart(&settings.output, mirror, "expected")?;
        }
        Ok(roots)
    }

    pub fn list(&self, settings: &Settings) -> Result<(Listing, Option<Listing>)> {
        let walk = Walk {
            output: disk::resolve(&settings.output),
            expected: self.mirror.as_deref().map(disk::resolve),
            is_recursive: self.single_file.is_none(),
        };
        Ok((
            walk.list(&self.input)?,
            self.mirror.as_deref().map(|root| walk.list(root)).transpose()?,
        ))
    }
}

fn is_same(left: &Path, right: &Path) -> bool {
    // Opening anything but a folder could block.
    left.is_dir() && right.is_dir() && same_file::is_same_file(left, right).unwrap_or(false)
}

fn keep_apart(output: &Path, folder: &Path, role: &str) -> Result<()> {
    let resolved = disk::resolve(output);
    let Some(depth) = disk::resolve(folder).ancestors().position(|above| is_same(above, &resolved))
    else {
        return Ok(());
    };
    let output = show::path(output);
    let folder = show::path(folder);
    let relation = if depth == 0 { "is" } else { "holds" };
    Err(Error::new(format!("the output folder {output} {relation} the {role} folder {folder}"))
        .with_help("pass another folder for the outputs, as in `-o results`".to_owned()))
}

/// `tests/out/a` for `tests/in/a`, unless it is there only to take this run's outputs.
fn sibling_with_answers(input: &Path, output: &Path) -> Option<PathBuf> {
    let beside = |input: &Path| {
        input.ancestors().find_map(|above| {
            let name = layout::answer_folder_for(above.file_name()?.to_str()?)?;
            let below = input.strip_prefix(above).ok()?;
            let spellings =
                [name.to_owned(), name.to_uppercase()].map(|name| above.with_file_name(name));
            spellings
                .into_iter()
                .map(|folder| folder.join(below).components().collect())
                .find(|folder: &PathBuf| folder.is_dir())
        })
    };
    let climbs = input.components().any(|part| part == Component::ParentDir);
    let sibling = beside(input).filter(|_| !climbs).or_else(|| beside(&disk::resolve(input)))?;
    let holds_others_files =
        !disk::is_marked(&sibling) && sibling.read_dir().ok()?.next().is_some();
    (holds_others_files || !is_same(&sibling, output)).then_some(sibling)
}
