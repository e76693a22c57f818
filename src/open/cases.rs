//! The cases of some problems, in the order in which they are judged.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::folder::CaseFolder;
use crate::config::Globs;
use crate::fs::{self, Blob};
use crate::model::{Case, CaseExtra, Data, Generator};

#[derive(Clone)]
pub enum Cases {
    /// One folder as it is, with the position of each case's problem. A million of these fit in memory.
    Folder(Arc<CaseFolder>, Vec<u32>),
    List(Vec<ListedCase>),
}

#[derive(Clone)]
pub struct ListedCase {
    pub name: String,
    /// The other names by which a glob can match it, such as its path in its package.
    pub aliases: Vec<String>,
    pub path: PathBuf,
    pub problem: usize,
    pub input: Input,
    pub answer: Option<PathBuf>,
    pub extra: Arc<CaseExtra>,
}

#[derive(Clone)]
pub enum Input {
    File(PathBuf),
    Bytes(Vec<u8>),
    Made(Generator),
    /// The case at this index in a folder, which knows its answer too.
    InFolder(Arc<CaseFolder>, usize),
}

impl Default for Cases {
    fn default() -> Self {
        Self::List(Vec::new())
    }
}

impl Cases {
    pub fn count(&self) -> usize {
        match self {
            Self::Folder(folder, _) => folder.count(),
            Self::List(cases) => cases.len(),
        }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Case<'_> {
        match self {
            Self::Folder(folder, problems) => folder.case(index, problems[index] as usize),
            Self::List(cases) => cases[index].view(),
        }
    }

    /// The name of the case at `index`, and its problem's position. Quicker than the whole case.
    pub fn name_and_problem(&self, index: usize) -> (&str, usize) {
        match self {
            Self::Folder(folder, problems) => (folder.name(index), problems[index] as usize),
            Self::List(cases) => (&cases[index].name, cases[index].problem),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Case<'_>> {
        (0..self.count()).map(|index| self.get(index))
    }

    /// Whether `globs` match any name of the case at `index`.
    pub fn matches(&self, index: usize, globs: &Globs) -> bool {
        match self {
            Self::Folder(folder, _) => globs.matches(folder.name(index)),
            Self::List(cases) => cases[index].matches(globs),
        }
    }

    /// The same cases, each with the paths of its files. Thousands of folders cannot all be held open.
    pub fn by_paths(&self) -> Vec<ListedCase> {
        let no_extra = Arc::default();
        let of_case = |index: usize| {
            let Case { name, path, problem, input, answer, .. } = self.get(index);
            let blank = || ListedCase::new(path, Input::Bytes(Vec::new()), Arc::clone(&no_extra));
            let listed = self.listed().get(index).cloned().unwrap_or_else(blank);
            let input = input.path().map_or(listed.input, Input::File);
            ListedCase {
                name: name.to_owned(),
                problem,
                input,
                answer: answer.and_then(Blob::path),
                ..listed
            }
        };
        (0..self.count()).map(of_case).collect()
    }

    /// The cases that can have a generator or anything extra. A folder taken as it is has none.
    pub fn listed(&self) -> &[ListedCase] {
        match self {
            Self::Folder(..) => &[],
            Self::List(cases) => cases,
        }
    }
}

impl ListedCase {
    /// A case of the first problem, without an answer.
    pub fn new(path: &Path, input: Input, extra: Arc<CaseExtra>) -> Self {
        let name = fs::with_slashes(path);
        let path = path.to_owned();
        Self { name, aliases: Vec::new(), path, problem: 0, input, answer: None, extra }
    }

    /// The same case, named below `prefix`. A glob can match each of its names with or without that.
    pub fn below(mut self, prefix: &Path) -> Self {
        if !prefix.as_os_str().is_empty() {
            self.aliases.push(self.name);
            let prefixed = self.aliases.iter().map(|name| fs::with_slashes(&prefix.join(name)));
            self.aliases.extend(prefixed.collect::<Vec<_>>());
            self.path = prefix.join(self.path);
            self.name = fs::with_slashes(&self.path);
        }
        self
    }

    /// The user's files that it reads, or compares with.
    pub fn originals(&self) -> impl Iterator<Item = PathBuf> {
        let brought =
            self.extra.terms.iter().flat_map(|terms| terms.originals()).chain(&self.extra.files);
        self.view().files().filter_map(Blob::path).chain(brought.cloned())
    }

    pub fn matches(&self, globs: &Globs) -> bool {
        globs.matches(&self.name) || self.aliases.iter().any(|alias| globs.matches(alias))
    }

    pub fn view(&self) -> Case<'_> {
        let Self { name, path, problem, extra, .. } = self;
        let input = match &self.input {
            Input::File(file) => Data::Stored(Blob::File(file)),
            Input::Bytes(bytes) => Data::Stored(Blob::Bytes(bytes)),
            Input::Made(generator) => Data::Made(generator),
            Input::InFolder(folder, index) => {
                return Case { name, path, extra, ..folder.case(*index, *problem) };
            }
        };
        let stated = || extra.terms.as_ref()?.answer.as_deref().map(Blob::Bytes);
        let answer = self.answer.as_deref().map(Blob::File).or_else(stated);
        Case { name, path, problem: *problem, input, answer, extra }
    }
}
