//! The files under one folder, stored compactly enough for millions of them.

use std::borrow::Cow;
use std::hash::Hasher;
use std::io;
use std::ops::Range;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use hashbrown::HashTable;
use rustc_hash::{FxHashMap, FxHasher};

use super::layout;
use crate::fs::{self, Blob, Root};
use crate::open::reason::Reason;
use crate::text::show;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FileId(u32);

impl FileId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    File,
    Link,
    LinkIntoOutput,
    /// A folder that could not be walked, and so may hide cases.
    BrokenFolder,
    SkippedFolder(Reason),
}

impl Kind {
    pub fn is_file(self) -> bool {
        matches!(self, Self::File | Self::Link | Self::LinkIntoOutput)
    }
}

pub struct Listing {
    root: Root,
    /// Every printable name, end to end.
    names: String,
    ends: Vec<u32>,
    kinds: Vec<Kind>,
    /// The true paths of the files whose names had to be spelled out.
    odd_paths: FxHashMap<FileId, PathBuf>,
    faults: FxHashMap<FileId, String>,
    by_folded_name: HashTable<FileId>,
}

impl Listing {
    pub fn new(root: &Path) -> io::Result<Self> {
        Ok(Self {
            root: Root::open(root)?,
            names: String::new(),
            ends: vec![0],
            kinds: Vec::new(),
            odd_paths: FxHashMap::default(),
            faults: FxHashMap::default(),
            by_folded_name: HashTable::new(),
        })
    }

    /// `fault` says why the file cannot be read, if the walk already knows.
    pub fn push(&mut self, relative_path: &Path, kind: Kind, fault: Option<String>) {
        let id = FileId(self.kinds.len() as u32);
        let name = show::distinct_path(relative_path);
        if let Cow::Owned(_) = name {
            self.odd_paths.insert(id, relative_path.to_owned());
        }
        match MAIN_SEPARATOR {
            '/' => self.names.push_str(&name),
            _ => self.names.push_str(&name.replace(MAIN_SEPARATOR, "/")),
        }
        self.ends.push(self.names.len() as u32);
        self.kinds.push(kind);
        self.faults.extend(fault.map(|fault| (id, fault)));
    }

    /// There must be room to restate every name.
    pub fn is_full(&self) -> bool {
        self.names.len() > u32::MAX as usize / 4
    }

    /// Frees the memory behind [`Self::named_like`], which then finds nothing.
    pub fn drop_index(&mut self) {
        self.by_folded_name = HashTable::new();
    }

    /// Makes [`Self::named_like`] work, once every file is in.
    pub fn indexed(mut self) -> Self {
        let mut table = HashTable::with_capacity(self.kinds.len());
        let hash = |&id: &FileId| folded_hash(self.name(id));
        for id in self.ids().filter(|&id| self.kind(id).is_file()) {
            table.insert_unique(hash(&id), id, hash);
        }
        self.by_folded_name = table;
        self
    }

    /// A second entry for a file, stored right after the last. Folders list in no useful order, and
    /// with small cases, fetching scattered names costs more than solving does.
    pub fn restated(&mut self, id: FileId) -> FileId {
        let copy = FileId(self.kinds.len() as u32);
        self.names.extend_from_within(self.span(id));
        self.ends.push(self.names.len() as u32);
        self.kinds.push(self.kind(id));
        self.odd_paths.extend(self.odd_paths.get(&id).cloned().map(|path| (copy, path)));
        self.faults.extend(self.faults.get(&id).cloned().map(|fault| (copy, fault)));
        copy
    }

    pub fn root(&self) -> &Path {
        &self.root.path
    }

    pub fn ids(&self) -> impl ExactSizeIterator<Item = FileId> + use<> {
        (0..self.kinds.len() as u32).map(FileId)
    }

    #[inline(always)]
    pub fn name(&self, id: FileId) -> &str {
        &self.names[self.span(id)]
    }

    fn span(&self, id: FileId) -> Range<usize> {
        self.ends[id.index()] as usize..self.ends[id.index() + 1] as usize
    }

    pub fn kind(&self, id: FileId) -> Kind {
        self.kinds[id.index()]
    }

    pub fn get(&self, id: FileId) -> Located<'_> {
        Located { listing: self, id }
    }

    /// The files with this name in any letter case.
    pub fn named_like(&self, name: &str) -> impl Iterator<Item = FileId> {
        let candidates = self.by_folded_name.iter_hash(folded_hash(name)).copied();
        candidates.filter(move |&id| self.name(id).eq_ignore_ascii_case(name))
    }
}

fn folded_hash(name: &str) -> u64 {
    let mut hasher = FxHasher::default();
    let (words, rest) = name.as_bytes().as_chunks::<8>();
    // Upper and lower case differ in this one bit.
    let folded = words.iter().map(|&word| u64::from_le_bytes(word) | 0x2020_2020_2020_2020);
    folded.for_each(|word| hasher.write_u64(word));
    rest.iter().for_each(|&byte| hasher.write_u8(byte | 0x20));
    hasher.finish()
}

/// A file of a listing.
#[derive(Clone, Copy)]
pub struct Located<'a> {
    listing: &'a Listing,
    id: FileId,
}

impl<'a> Located<'a> {
    /// The path below the root, printable and with `/`.
    #[inline(always)]
    pub fn name(self) -> &'a str {
        self.listing.name(self.id)
    }

    pub fn kind(self) -> Kind {
        self.listing.kind(self.id)
    }

    #[inline(always)]
    pub fn relative_path(self) -> &'a Path {
        self.listing.odd_paths.get(&self.id).map_or(Path::new(self.name()), PathBuf::as_path)
    }

    /// The path as the user would write it.
    pub fn path(self) -> PathBuf {
        self.blob().path().unwrap_or_default()
    }

    #[inline(always)]
    pub fn blob(self) -> Blob<'a> {
        let is_link = self.kind() != Kind::File;
        let fault = self.listing.faults.get(&self.id).map(String::as_str);
        Blob::Listed { root: &self.listing.root, relative: self.relative_path(), is_link, fault }
    }

    /// Goes by content, since unpacked archives have no reliable execute bit.
    pub fn is_program(self) -> bool {
        layout::could_be_program(self.name()) && fs::is_program(self.blob())
    }
}
