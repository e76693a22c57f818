//! Where an archive's entries may go, and how much it may hold.

use std::path::{Path, PathBuf};

use crate::config::values::Parsed;
use crate::fs;
use crate::text::decode::composed;
use crate::text::show;

const MOST_ENTRIES: usize = 200_000;
const DEEPEST: usize = 64;

#[derive(Clone, Copy)]
pub struct Rules {
    /// In bytes, once it is unpacked.
    pub largest: u64,
    pub oddities: Oddities,
}

/// What becomes of a link that leads outside, and of a name that this system does not allow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Oddities {
    Refused,
    /// The name gets a `_` before it. The link becomes an empty `NAME.link`, so that it is still seen.
    Replaced,
}

impl Rules {
    pub(super) fn allow(self, entries: usize, size: u64) -> Parsed<()> {
        match () {
            () if entries > MOST_ENTRIES => {
                Err(format!("it has more than {} entries", show::grouped(MOST_ENTRIES)))
            }
            () if size > self.largest => {
                Err(format!("it unpacks to more than {}", show::size(self.largest)))
            }
            () => Ok(()),
        }
    }

    /// Where the entry called `name` goes. `None` for what macOS adds.
    pub(super) fn path_for(self, name: &str) -> Parsed<Option<PathBuf>> {
        let name = composed(name).replace('\\', "/");
        if name.split('/').any(|part| part == "__MACOSX" || part == ".DS_Store") {
            return Ok(None);
        }
        let path =
            within(Path::new(""), &name).filter(|_| name.split('/').all(|part| part != ".."));
        let path = path.ok_or_else(|| format!("the entry {name} leads outside it"))?;
        if path.components().count() > DEEPEST {
            return Err(format!("its folders are nested more than {DEEPEST} deep"));
        }
        let allowed = |part: &str| match self.oddities {
            _ if !fs::is_reserved_name(part) => Ok(part.to_owned()),
            Oddities::Refused => Err(format!("this system allows no file to be called {name}")),
            Oddities::Replaced => Ok(format!(
                "_{}",
                part.trim_end_matches(['.', ' ']).replace(|c| "<>:\"|?*".contains(c), "_")
            )),
        };
        name.split('/')
            .filter(|part| !["", "."].contains(part))
            .map(allowed)
            .collect::<Parsed<_>>()
            .map(Some)
    }
}

/// Where `name` leads from `folder`, unless that is outside the archive.
pub fn within(folder: &Path, name: &str) -> Option<PathBuf> {
    let has_drive = name.as_bytes().get(1) == Some(&b':');
    if name.starts_with('/') || has_drive || name.contains('\0') {
        return None;
    }
    let mut path = folder.to_owned();
    for part in name.split('/') {
        match part {
            "" | "." => {}
            ".." if path.pop() => {}
            ".." => return None,
            _ => path.push(part),
        }
    }
    Some(path)
}
