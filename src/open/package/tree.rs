//! The files of a package. No path in it may lead outside it, and no link outside its git repository.

use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use crate::build::BuildContext;
use crate::error::{Context, Error, Result, bail, error};
use crate::fs::{self, Blob};
use crate::model::Program;
use crate::open::read_from::ReadFrom;
use crate::open::yaml::Yaml;
use crate::text::{decode, show, sort};

const LONGEST_METADATA: u64 = 16 << 20;

pub struct Tree<'a> {
    pub root: &'a Path,
    /// Where its links may lead, resolved: its git repository, or else itself.
    resolved: PathBuf,
    pub context: BuildContext<'a>,
    read_from: &'a ReadFrom,
}

impl<'a> Tree<'a> {
    pub fn new(root: &'a Path, context: BuildContext<'a>, read_from: &'a ReadFrom) -> Self {
        let own = fs::resolve(root);
        let is_repository =
            |folder: &&Path| folder.join(".git").exists() && !context.cache.holds(root);
        let resolved = own.ancestors().find(is_repository).unwrap_or(&own).to_owned();
        Self { root, resolved, context, read_from }
    }

    /// `relative` as seen from the working directory, whether or not it exists.
    pub fn path(&self, relative: impl AsRef<Path>) -> Result<PathBuf> {
        let path = self.root.join(&relative);
        let resolved = fs::resolve(&path);
        let depth = relative.as_ref().components().try_fold(0_usize, |depth, part| match part {
            Component::Normal(_) => Some(depth + 1),
            Component::CurDir => Some(depth),
            Component::ParentDir => depth.checked_sub(1),
            Component::RootDir | Component::Prefix(_) => None,
        });
        let is_inside = resolved.starts_with(&self.resolved)
            && !resolved.starts_with(self.resolved.join(".git"));
        if depth.is_none() || !is_inside {
            bail!("{} leads outside the package", show::path(&path));
        }
        self.read_from.add(&path);
        Ok(path)
    }

    pub fn existing(&self, relative: impl AsRef<Path>) -> Result<Option<PathBuf>> {
        let path = self.root.join(&relative);
        // Most optional files are absent, and it costs much more to resolve a path that leads nowhere.
        let is_plain =
            relative.as_ref().components().all(|part| matches!(part, Component::Normal(_)));
        if is_plain {
            self.read_from.add(&path);
            if path.symlink_metadata().is_err() {
                return Ok(None);
            }
        }
        Ok(Some(self.path(relative)?).filter(|path| path.exists()))
    }

    /// The visible entries of a folder, from the root, in order. None if there is no such folder.
    pub fn entries(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let Some(path) = self.existing(&folder)?.filter(|path| path.is_dir()) else {
            return Ok(Vec::new());
        };
        let entries = path.read_dir().or_cannot("read", &path)?;
        let names =
            entries.map(|entry| Ok(entry?.file_name())).collect::<std::io::Result<Vec<_>>>();
        let mut names = names.or_cannot("read", &path)?;
        names.retain(|name| !name.as_encoded_bytes().starts_with(b".") && name != "__pycache__");
        sort::by(&mut names, Ord::cmp);
        Ok(names.into_iter().map(|name| folder.as_ref().join(name)).collect())
    }

    pub fn is_folder(&self, relative: impl AsRef<Path>) -> bool {
        self.root.join(relative).is_dir()
    }

    /// `None` if there is no such file.
    pub fn text(&self, relative: impl AsRef<Path>) -> Result<Option<String>> {
        let Some(path) = self.existing(relative)? else { return Ok(None) };
        let bytes =
            fs::read_start(Blob::File(&path), LONGEST_METADATA + 1).or_cannot("read", &path)?;
        if bytes.len() as u64 > LONGEST_METADATA {
            let most = show::size(LONGEST_METADATA);
            bail!("{} is larger than {most}", show::path(&path));
        }
        Ok(Some(String::from_utf8_lossy(&decode::to_utf8(&bytes)).into_owned()))
    }

    /// A file that is not there is as an empty one.
    pub fn yaml(&self, relative: impl AsRef<Path>) -> Result<Yaml> {
        Yaml::parse(&self.root.join(&relative), &self.text(&relative)?.unwrap_or_default())
    }

    /// A file or a folder as a path, once all that is in it is known to be inside the package.
    pub fn whole(&self, relative: &Path) -> Result<PathBuf> {
        let path = self.path(relative)?;
        path.metadata().or_cannot("read", &path)?;
        for entry in WalkDir::new(&path).follow_links(true).min_depth(1).into_iter().flatten() {
            if entry.path_is_symlink() {
                self.path(relative.join(entry.relative_path()))?;
            }
        }
        Ok(path)
    }

    pub fn program(&self, relative: &Path) -> Result<Program> {
        self.whole(relative)?;
        Ok(Program::source(relative.to_string_lossy()).in_folder(self.root))
    }

    /// A complaint about a file as a whole.
    pub fn error(&self, relative: impl AsRef<Path>, rule: &str) -> Error {
        error!("{}: {rule}", show::path(&self.root.join(relative)))
    }
}
