//! The files in one folder of tests, sorted by the source that each is named after.
//!
//! It goes by names alone and pairs nothing, so that a folder of thousands of problems stays quick.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{Claim, Names};
use crate::config::Config;
use crate::fs;
use crate::open::folder::{is_layout_word, is_passed_over};
use crate::open::paths::USUAL_FOLDERS;
use crate::store::{FolderNames, is_marked};

/// Between a problem's folder and its sources.
pub const SOURCE_FOLDERS: [&str; 6] = ["src", "bin", "sol", "sols", "solution", "solutions"];
const HELPER_WORDS: &str = "gen generator generate checker validator interactor template stress run build \
    compile test tester setup install clean";

/// What is directly in a folder, apart from what is hidden.
pub struct Listing {
    pub files: Vec<OsString>,
    pub sources: Vec<OsString>,
    pub folders: Vec<OsString>,
}

/// Reads each folder once.
pub struct Listings<'a> {
    config: &'a Config,
    known: RefCell<FxHashMap<PathBuf, Rc<Listing>>>,
}

impl<'a> Listings<'a> {
    pub fn new(config: &'a Config) -> Self {
        Self { config, known: RefCell::default() }
    }

    pub fn of(&self, folder: &Path) -> Rc<Listing> {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        let mut known = self.known.borrow_mut();
        known
            .entry(folder.to_owned())
            .or_insert_with(|| Listing::read(folder, self.config).into())
            .clone()
    }

    /// Whether `folder` holds a solution, directly or in a folder such as `src`.
    pub fn has_solution(&self, folder: &Path) -> bool {
        let listing = self.of(folder);
        let holds_one = |name: &OsString| {
            SOURCE_FOLDERS.iter().any(|known| name == known)
                && self.has_solution(&folder.join(name))
        };
        listing.sources.iter().any(|name| !is_helper_name(name.as_ref()))
            || listing.folders.iter().any(holds_one)
    }
}

/// Whether a source is named as the programs are that only serve a solution.
pub fn is_helper_name(source: &Path) -> bool {
    let stem = fs::stem_of(source);
    let is_listed =
        |word: &str| HELPER_WORDS.split(' ').any(|known| known.eq_ignore_ascii_case(word));
    stem.split(|c: char| !c.is_alphabetic()).any(is_listed)
}

impl Listing {
    fn read(folder: &Path, config: &Config) -> Self {
        let FolderNames { mut files, mut folders } = FolderNames::of(folder, &config.cache);
        [&mut files, &mut folders]
            .into_iter()
            .for_each(|names| names.retain(|name| !name.as_encoded_bytes().starts_with(b".")));
        // Most files share a few extensions, and asking the table of languages about each would be slow.
        let mut known = FxHashMap::<Vec<u8>, bool>::default();
        let is_source = |name: &mut OsString| {
            let bytes = name.as_encoded_bytes();
            let Some(extension) =
                bytes.iter().rposition(|&byte| byte == b'.').map(|dot| &bytes[dot..])
            else {
                return false;
            };
            known.get(extension).copied().unwrap_or_else(|| {
                let is_code = config.languages.is_code(&folder.join(&name));
                // A `.d` file goes by its content.
                known.extend((extension != b".d").then(|| (extension.into(), is_code)));
                is_code
            })
        };
        let sources = files.extract_if(.., is_source).collect();
        Self { files, sources, folders }
    }

    /// The files, the folders, and then the sources.
    fn entry(&self, position: usize) -> &OsString {
        self.files
            .iter()
            .chain(&self.folders)
            .chain(&self.sources)
            .nth(position)
            .expect("it was listed")
    }
}

/// How much of a folder is looked at.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reach {
    Top,
    /// All of a folder that holds only tests.
    All,
    /// All of a source's own folder, in which a folder with its own solution is another problem.
    AllButProblems,
}

/// Every path is from the folder.
pub struct Index {
    pub names: Rc<Names>,
    /// The folders that were looked into, with their content.
    folders: Vec<(PathBuf, Rc<Listing>)>,
    /// What is named after a source, in the order of the names' numbers. Few of these ever need a path.
    named: Vec<Named>,
    /// What is named after no source.
    pub common: Vec<PathBuf>,
    /// The folders that have a solution of their own.
    pub problems: Vec<PathBuf>,
}

#[derive(Clone, Copy)]
struct Named {
    source: usize,
    /// The position of its folder, and its own among that one's entries.
    place: (u32, u32),
}

impl Index {
    pub fn new(top: &Path, reach: Reach, names: Rc<Names>, listings: &Listings<'_>) -> Self {
        let mut folders = vec![(PathBuf::new(), listings.of(top))];
        let (mut named, mut common, mut problems) = (Vec::new(), Vec::new(), Vec::new());
        let (mut has_series, mut doubtful) = (FxHashSet::default(), Vec::new());
        let mut done = 0;
        while let Some((below, listing)) = folders.get(done).cloned() {
            // Among tests, a rule can make a source a case.
            let sources = if reach == Reach::All { &listing.sources[..] } else { &[] };
            let subfolders = listing.files.len()..listing.files.len() + listing.folders.len();
            for (position, name) in
                listing.files.iter().chain(&listing.folders).chain(sources).enumerate()
            {
                let place = (done as u32, position as u32);
                let text = name.to_str().map_or_else(|| name.to_string_lossy(), Cow::from);
                let whole_path = || top.join(&below).join(name);
                match names.claim_on(&text) {
                    Some(Claim::Whole(source)) => named.push(Named { source, place }),
                    Some(Claim::Numbered(source)) => {
                        has_series.insert(source);
                        named.push(Named { source, place });
                    }
                    Some(Claim::Either { numbered, whole }) => {
                        doubtful.push((numbered, whole, place))
                    }
                    None if !subfolders.contains(&position)
                        || reach == Reach::Top
                        || is_passed_over(&text) =>
                    {
                        common.push(below.join(name))
                    }
                    None if is_made_by_a_tool(&whole_path()) => {}
                    None if reach == Reach::AllButProblems
                        && is_problem(&whole_path(), listings) =>
                    {
                        problems.push(below.join(name))
                    }
                    None => folders.push((below.join(name), listings.of(&whole_path()))),
                }
            }
            done += 1;
        }
        for (numbered, whole, place) in doubtful {
            named.push(Named {
                source: if has_series.contains(&numbered) { numbered } else { whole },
                place,
            });
        }
        named.sort_unstable_by_key(|entry| entry.source);
        Self { names, folders, named, common, problems }
    }

    /// The numbers of the names that something is named after.
    pub fn owners(&self) -> impl Iterator<Item = usize> {
        self.named.chunk_by(|a, b| a.source == b.source).map(|entries| entries[0].source)
    }

    /// What is named after the source with this number, in order.
    pub fn entries_of(&self, source: usize) -> Vec<PathBuf> {
        let own = &self.named[self.named.partition_point(|entry| entry.source < source)..];
        let path = |&Named { place: (folder, position), .. }: &Named| {
            let (below, listing) = &self.folders[folder as usize];
            below.join(listing.entry(position as usize))
        };
        let mut paths =
            Vec::from_iter(own.iter().take_while(|entry| entry.source == source).map(path));
        paths.sort_unstable();
        paths
    }
}

fn is_problem(folder: &Path, listings: &Listings<'_>) -> bool {
    let name = fs::name_of(folder);
    let is_for_tests =
        USUAL_FOLDERS.contains(&&*name) || is_layout_word(&name) || name.starts_with("sample");
    !is_for_tests && !SOURCE_FOLDERS.contains(&&*name) && listings.has_solution(folder)
}

/// An output folder, or the `target` of Cargo, which marks it as a cache.
pub fn is_made_by_a_tool(folder: &Path) -> bool {
    is_marked(folder) || folder.join("CACHEDIR.TAG").exists() || folder.ends_with("node_modules")
}
