//! Which folders to list, and that the output folder is none of them.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use super::listing::Listing;
use super::walk::Walk;
use super::{layout, words};
use crate::config::Globs;
use crate::error::{Context, Result, error};
use crate::text::{closest, show};
use crate::{fs, store};

/// Where to look for cases.
#[derive(Clone, Default)]
pub struct Inputs {
    /// A folder, or a single file.
    pub path: PathBuf,
    /// A tree of expected files that mirrors the folder of `path`.
    pub expected: Option<PathBuf>,
    /// The tree need not exist, since it is only the part of a larger one that matches `path`.
    pub expected_is_part: bool,
    /// The files that are no cases, whatever their names suggest.
    pub ignore: Globs,
    /// The files that are cases, although no layout has their extension.
    pub include: Globs,
    /// The files and folders below `path` that are looked at, if not all.
    pub only: Option<Vec<PathBuf>>,
    pub strays: Strays,
    /// The config has cases too.
    pub may_be_empty: bool,
}

/// What becomes of a file that has no answer, and whose name has no number and no word for input.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Strays {
    #[default]
    AreCases,
    /// As beside a source, where notes lie too.
    IgnoredBesideAnswers,
    Ignored,
}

pub struct Roots {
    pub input: PathBuf,
    /// The one file to run, in `input`.
    pub single_file: Option<OsString>,
    mirror: Option<PathBuf>,
    /// With `--expected`, files beside the inputs are not used.
    pub is_mirror_named: bool,
}

impl Roots {
    pub fn find(settings: &Inputs, output: &Path) -> Result<Self> {
        let given = &settings.path;
        let metadata = given.metadata().or_cannot("look for cases in", given);
        let is_folder = metadata.map_err(|error| error.with_help(way_to_name(given)))?.is_dir();
        let input = if is_folder { given } else { fs::folder_of(given) };
        let named = settings.expected.clone().filter(|expected| !is_same(expected, input));
        let roots = Self {
            input: input.to_owned(),
            single_file: if is_folder { None } else { given.file_name().map(OsString::from) },
            is_mirror_named: named.is_some(),
            mirror: match named {
                Some(part) if settings.expected_is_part && !part.is_dir() => {
                    sibling_with_answers(&part, output)
                }
                named => named.or_else(|| sibling_with_answers(input, output)),
            },
        };
        keep_apart(output, &roots.input, "input")?;
        if let Some(mirror) = &roots.mirror {
            keep_apart(output, mirror, "expected")?;
        }
        Ok(roots)
    }

    pub fn list(
        &self,
        only: Option<&[PathBuf]>,
        output: &Path,
    ) -> Result<(Listing, Option<Listing>)> {
        let expected = self.mirror.as_deref().map(fs::resolve);
        let is_recursive = self.single_file.is_none();
        let walk = Walk { output: fs::resolve(output), expected, is_recursive };
        let inputs = walk.list(&self.input, only)?;
        Ok((inputs, self.mirror.as_deref().map(|root| walk.list(root, None)).transpose()?))
    }
}

/// The help for a path that is not there.
fn way_to_name(missing: &Path) -> String {
    let entries = fs::entries(fs::folder_of(missing));
    let names: Vec<_> = entries.map(|path| fs::name_of(&path).into_owned()).collect();
    let typed = fs::name_of(missing);
    match closest(&typed, names.iter().map(String::as_str)) {
        Some(name) => format!("did you mean `{}`?", show::path(&missing.with_file_name(name))),
        None => "name the folder of cases, as in `caserun tests/`".to_owned(),
    }
}

fn is_same(left: &Path, right: &Path) -> bool {
    // Opening anything but a folder could block.
    left.is_dir() && right.is_dir() && same_file::is_same_file(left, right).unwrap_or(false)
}

fn keep_apart(output: &Path, folder: &Path, role: &str) -> Result<()> {
    let resolved = fs::resolve(output);
    let Some(depth) = fs::resolve(folder).ancestors().position(|above| is_same(above, &resolved))
    else {
        return Ok(());
    };
    let output = show::path(output);
    let folder = show::path(folder);
    let relation = if depth == 0 { "is" } else { "holds" };
    Err(error!("the output folder {output} {relation} the {role} folder {folder}")
        .with_help("pass another folder for the outputs, as in `-o results`"))
}

/// `tests/out/a` for `tests/in/a`, or `answers` for `inputs`.
fn sibling_with_answers(input: &Path, output: &Path) -> Option<PathBuf> {
    let beside = |input: &Path| {
        input.ancestors().find_map(|above| {
            let name = above.file_name()?.to_str()?;
            let below = input.strip_prefix(above).ok()?;
            words::answer_folder_names(name).into_iter().find_map(|other| {
                let top = above.with_file_name(&other);
                let is_a_layouts =
                    layout::answer_folder_for(name).is_some_and(|f| f.eq_ignore_ascii_case(&other));
                let sibling: PathBuf = top.join(below).components().collect();
                let holds_answers = match is_a_layouts {
                    true => !is_only_for_outputs(&sibling, output),
                    false => !store::is_marked(&top) && !is_same(&top, output),
                };
                (sibling.is_dir() && holds_answers).then_some(sibling)
            })
        })
    };
    let climbs = input.components().any(|part| part == Component::ParentDir);
    if climbs { None } else { beside(input) }.or_else(|| beside(&fs::resolve(input)))
}

fn is_only_for_outputs(folder: &Path, output: &Path) -> bool {
    let is_empty = folder.read_dir().is_ok_and(|mut entries| entries.next().is_none());
    is_same(folder, output) && (store::is_marked(folder) || is_empty)
}
