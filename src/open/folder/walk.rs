//! Lists a folder, following links, and noting what could hang or mislead a run.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::layout;
use super::listing::{Kind, Listing};
use crate::error::{Context, Result, bail, cause};
use crate::fs;
use crate::open::reason::Reason;
use crate::text::show;

pub struct Walk {
    /// Resolved. Nothing in it is a case or an expected file.
    pub output: PathBuf,
    /// Resolved. It is listed on its own.
    pub expected: Option<PathBuf>,
    pub is_recursive: bool,
}

impl Walk {
    /// `only` names the files and folders below `root` to list, if not all.
    pub fn list(&self, root: &Path, only: Option<&[PathBuf]>) -> Result<Listing> {
        let mut listing = Listing::new(root).or_cannot("read", root)?;
        let depth = if self.is_recursive { usize::MAX } else { 1 };
        let walks = match only {
            None => vec![WalkDir::new(root).min_depth(1).max_depth(depth)],
            Some(paths) => paths.iter().map(|path| WalkDir::new(root.join(path))).collect(),
        };
        walks.into_iter().try_for_each(|walk| self.add(walk, root, &mut listing))?;
        Ok(listing.indexed())
    }

    fn add(&self, walk: WalkDir, root: &Path, listing: &mut Listing) -> Result<()> {
        let prefix = root.join("");
        let below_root = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();
        let mut entries = walk.follow_links(true).into_iter();
        // The depth and the resolved path of each folder on the way down. Resolving each anew is slow in a deep tree.
        let mut trail = Vec::<(usize, PathBuf)>::new();
        while let Some(entry) = entries.next() {
            if listing.is_full() {
                bail!("the names below {} take more than 1 GiB", show::path(root));
            }
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {
                    trail.truncate(trail.partition_point(|&(depth, _)| depth < entry.depth()));
                    let resolved = match trail.last() {
                        Some((_, parent)) if !entry.path_is_symlink() => {
                            parent.join(entry.file_name())
                        }
                        _ => fs::resolve(entry.path()),
                    };
                    let reason = self.reason_to_skip(&entry, &resolved);
                    trail.push((entry.depth(), resolved));
                    if let (Some(reason), true) = (reason, self.is_recursive) {
                        listing.push(&below_root(entry.path()), Kind::SkippedFolder(reason), None);
                        entries.skip_current_dir();
                    }
                }
                Ok(entry) => {
                    let kind = self.kind(&entry);
                    // Asking for the relative path costs more than reading the entry did.
                    let texts = entry.path().to_str().zip(prefix.to_str());
                    let path = texts.and_then(|(path, root)| path.strip_prefix(root));
                    let path = path.map_or_else(
                        || below_root(entry.path()).into(),
                        |path| Cow::from(Path::new(path)),
                    );
                    listing.push(&path, kind, fault(&entry, kind).map(str::to_owned));
                }
                Err(error) => {
                    let path = error.path().unwrap_or(root);
                    let kind = if path.is_dir() { Kind::BrokenFolder } else { Kind::Link };
                    let fault = match error.io_error() {
                        None => "it is a link back to a folder that holds it".to_owned(),
                        Some(_) if path.is_symlink() && !path.exists() => {
                            "it is a link that leads nowhere".to_owned()
                        }
                        Some(error) => cause(error),
                    };
                    listing.push(&below_root(path), kind, Some(fault));
                }
            }
        }
        Ok(())
    }

    fn reason_to_skip(&self, folder: &DirEntry, resolved: &Path) -> Option<Reason> {
        if folder.is_hidden() || folder.file_name() == "__MACOSX" {
            return Some(Reason::Hidden);
        }
        if folder.file_name().to_str().is_some_and(layout::is_not_for_solving) {
            return Some(Reason::NotForSolving);
        }
        match resolved {
            path if path.starts_with(&self.output) => Some(Reason::OwnOutput),
            path if Some(path) == self.expected.as_deref() => Some(Reason::ExpectedFolder),
            _ => None,
        }
    }

    fn kind(&self, file: &DirEntry) -> Kind {
        if !file.path_is_symlink() {
            Kind::File
        } else if fs::resolve(file.path()).starts_with(&self.output) {
            Kind::LinkIntoOutput
        } else {
            Kind::Link
        }
    }
}

fn fault(file: &DirEntry, kind: Kind) -> Option<&'static str> {
    if !file.file_type().is_file() {
        return Some(fs::NOT_REGULAR);
    }
    (kind == Kind::LinkIntoOutput).then_some("it is a link into this run's own output folder")
}
