//! A folder into which `gen` writes tests. It may hold the user's files too, so `gen` lists its own there.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use crate::error::{Context, Result};
use crate::fs::{self, Blob, Digest, PendingFile};

/// A line for each file that was written: the digest of its content, that of its package's name, and its path.
const LIST: &str = ".caserun-gen";

pub struct TestFolder {
    pub path: PathBuf,
    package: Digest,
    /// By path: what the file's content may be, and whose test it is.
    own: BTreeMap<String, BTreeSet<(Digest, Digest)>>,
}

/// What has to be done to put a file in its place.
pub enum Change {
    None,
    Write(Digest),
    /// Another file is there, which `gen` has not written or which has been edited since.
    InTheWay,
}

impl TestFolder {
    pub fn open(path: &Path, package: &str) -> Result<Self> {
        let list = path.join(LIST);
        let text = match fs::read_start(Blob::File(&list), u64::MAX) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            read => read.or_cannot("read", &list)?,
        };
        let mut own = BTreeMap::<_, BTreeSet<_>>::new();
        for line in String::from_utf8_lossy(&text).lines() {
            if let [content, package, name] = Vec::from_iter(line.splitn(3, ' '))[..]
                && Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
            {
                own.entry(name.to_owned())
                    .or_default()
                    .extend(Digest::from_hex(content).zip(Digest::from_hex(package)));
            }
        }
        Ok(Self { path: path.to_owned(), package: Digest::of(package.as_bytes()), own })
    }

    /// Whether `file` is in this folder, and is as `gen` wrote it.
    pub fn has_written(&self, file: &Path) -> bool {
        let name = fs::relative_to(&self.path, file).map(|name| fs::with_slashes(&name));
        let is_listed = name.as_ref().is_some_and(|name| self.own.contains_key(name));
        is_listed
            && name
                .zip(Digest::of_file(file).ok())
                .is_some_and(|(name, now)| self.is_own(&name, now))
    }

    fn is_own(&self, name: &str, content: Digest) -> bool {
        self.own.get(name).is_some_and(|known| known.contains(&(content, self.package)))
    }

    pub fn change_for(&self, name: &Path, source: &Path) -> Result<Change> {
        let (target, new) =
            (self.path.join(name), Digest::of_file(source).or_cannot("read", source)?);
        Ok(match Digest::of_file(&target) {
            Ok(old) if old == new => Change::None,
            Ok(old) if self.is_own(&fs::with_slashes(name), old) => Change::Write(new),
            _ if target.symlink_metadata().is_ok() => Change::InTheWay,
            _ => Change::Write(new),
        })
    }

    /// Copies each source to its name. The list has the old and the new contents meanwhile, so that an
    /// interrupted run leaves nothing that looks like the user's.
    pub fn write(&mut self, files: &[(&Path, &Path, Digest)]) -> Result<()> {
        if files.is_empty() {
            return Ok(());
        }
        for (name, _, content) in files {
            self.own.entry(fs::with_slashes(name)).or_default().insert((*content, self.package));
        }
        self.save()?;
        for (name, source, content) in files {
            let target = self.path.join(name);
            let copy = || {
                let mut file = PendingFile::create(&target)?;
                file.append(Blob::File(source).open()?)?;
                file.replace_without_sync()
            };
            copy().or_cannot("write", &target)?;
            self.own.insert(fs::with_slashes(name), [(*content, self.package)].into());
        }
        self.save()
    }

    /// Removes this package's files that are not among `wanted`, unless they have been edited. Gives how many.
    pub fn remove_all_but(&mut self, wanted: &BTreeSet<String>) -> Result<usize> {
        let mut names =
            Vec::from_iter(self.own.keys().filter(|name| !wanted.contains(*name)).cloned());
        names.retain(|name| self.has_written(&self.path.join(name)));
        for name in &names {
            let file = self.path.join(name);
            std::fs::remove_file(&file).or_cannot("remove", &file)?;
            self.own.remove(name);
        }
        if !names.is_empty() {
            self.save()?;
        }
        Ok(names.len())
    }

    fn save(&self) -> Result<()> {
        let lines = self.own.iter().flat_map(|(name, known)| {
            known.iter().map(move |(content, package)| format!("{content} {package} {name}\n"))
        });
        let list = self.path.join(LIST);
        let mut file = PendingFile::create(&list).or_cannot("write", &list)?;
        let written = file.write_all(lines.collect::<String>().as_bytes());
        written.and_then(|()| file.replace_without_sync()).or_cannot("write", &list)
    }
}
