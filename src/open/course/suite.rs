//! The tests that a course site keeps in one file.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::text::path_for;
use crate::fs;
use crate::model::CaseExtra;
use crate::open::cases::{Input, ListedCase};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Site {
    Classroom,
    Vpl,
}

/// Where each site keeps its file. The first that exists is read.
const PLACES: [(&str, Site); 6] = [
    (".github/workflows/classroom.yml", Site::Classroom),
    (".github/workflows/classroom.yaml", Site::Classroom),
    (".github/classroom/autograding.json", Site::Classroom),
    ("classroom.yml", Site::Classroom),
    ("autograding.json", Site::Classroom),
    ("vpl_evaluate.cases", Site::Vpl),
];

pub struct Suite {
    pub site: Site,
    pub file: PathBuf,
    /// The assignment's folder.
    pub root: PathBuf,
    pub cases: Vec<ListedCase>,
    /// A sentence on each step that is not run.
    pub warnings: Vec<String>,
    /// One of those may test something.
    pub may_lack_tests: bool,
    names: HashSet<PathBuf>,
}

impl Suite {
    /// The suite in the folder `path`, or in that very file, as yet without its cases.
    pub fn at(path: &Path) -> Option<Self> {
        let found = |&(place, site): &(&str, Site)| {
            let root = match path.ends_with(place) {
                true => path.ancestors().nth(place.split('/').count())?,
                false => path,
            };
            let root = if root.as_os_str().is_empty() { Path::new(".") } else { root };
            let file = if root == Path::new(".") { place.into() } else { root.join(place) };
            file.is_file().then(|| (site, file, root.to_owned()))
        };
        let (site, file, root) = PLACES.iter().find_map(found)?;
        let (cases, warnings, names) = Default::default();
        Some(Self { site, file, root, cases, warnings, may_lack_tests: false, names })
    }

    /// Two tests of a site may have one name.
    pub(super) fn add(&mut self, name: &str, input: &str, extra: CaseExtra) {
        let name = if name.trim().is_empty() {
            (self.cases.len() + 1).to_string()
        } else {
            name.replace('/', "_")
        };
        let name = fs::with_slashes(&path_for(&name));
        let mut paths =
            [name.clone()].into_iter().chain((2..).map(|copy| format!("{name} ({copy})")));
        let path =
            paths.find(|path| self.names.insert(path.to_lowercase().into())).unwrap_or_default();
        self.cases.push(ListedCase::new(path.as_ref(), Input::Bytes(input.into()), extra.into()));
    }
}
