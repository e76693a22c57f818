//! Finds the tests of one source. A test is left out only if it is known to be another source's.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::candidate::{Candidate, Place, below};
use super::index::{Listings, Reach};
use super::names::{Names, can_name_tests, stem_of};
use super::places::{Indexes, RARER_FOLDERS, as_folder, homes_of, usual_folders};
use crate::config::Config;
use crate::fs;
use crate::model::Command;
use crate::open::assignment::NewTests;
use crate::open::folder::{CaseFolder, Strays, may_be_case_file};
use crate::open::package;
use crate::open::paths;
use crate::text::{natural, show, sort};

/// Of the tests that were taken, and of the other sources whose tests were left.
const NAMED_IN_A_NOTE: usize = 3;

/// Where the sources come from.
#[derive(Clone, Copy)]
pub enum Search<'a> {
    /// The user has named them, and the working directory's tests count for each.
    Named,
    /// They are all that lie below this folder. Tests further up count only by their names.
    Archive(&'a Path),
}

impl<'a> Search<'a> {
    /// The folder from which configs count, beside the working directory.
    pub fn top(self) -> &'a Path {
        match self {
            Self::Named => Path::new(""),
            Self::Archive(top) => top,
        }
    }
}

pub struct Finder<'a> {
    pub indexes: Indexes<'a>,
    pub search: Search<'a>,
    output: &'a Path,
}

#[derive(Default)]
pub struct Tests {
    /// If there is no test, this is where they would be.
    pub places: Vec<Place>,
    /// The name that tells them from the tests of other sources, if there are any.
    pub name: Option<String>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    /// No test is named after the source, so it has taken those that are named after others.
    pub takes_others: bool,
    pub new_tests: NewTests,
    left: Vec<Candidate>,
}

impl Tests {
    /// The files and folders with the tests that were left.
    pub fn left(&self) -> Vec<PathBuf> {
        let of_candidate = |candidate: &Candidate| {
            let others = candidate.others().filter(|_| self.name.is_some());
            Vec::from_iter(
                others
                    .chain(candidate.problems())
                    .flatten()
                    .map(|entry| below(&candidate.folder, &entry)),
            )
        };
        self.left.iter().flat_map(of_candidate).collect()
    }
}

impl<'a> Finder<'a> {
    pub fn new(config: &'a Config, search: Search<'a>, output: &'a Path) -> Self {
        Self { indexes: Indexes::new(Listings::new(config)), search, output }
    }

    /// The cases in `place`, if it has any.
    pub fn cases_in(&self, place: &Place, config: &Config) -> Option<CaseFolder> {
        let may_be_test = |entry: &PathBuf| {
            may_be_case_file(&entry.to_string_lossy()) || place.folder.join(entry).is_dir()
        };
        let is_worth_a_look = !config.rules.named_extensions.is_empty()
            || place.only.as_ref().is_none_or(|only| only.iter().any(may_be_test));
        is_worth_a_look.then(|| CaseFolder::open(&place.part(config).inputs, self.output).ok())?
    }

    /// `has_suite` says that another tool has saved tests for it.
    pub fn tests_of(&self, source: &Path, config: &Config, has_suite: bool) -> Tests {
        let homes = homes_of(source);
        let candidates = self.candidates(source, &homes, config, has_suite);
        let has_cases = |place: &Place| self.cases_in(place, config).is_some();
        let has_own = has_suite || candidates.iter().any(Candidate::has_own);
        let has_other = |candidate: &Candidate| {
            candidate.others().any(|entries| has_cases(&candidate.with_only(entries)))
        };
        let has_others = candidates.iter().any(has_other);
        let main = || candidates.iter().filter(|candidate| candidate.is_main);
        let is_split = has_own
            && (has_others
                || has_suite
                || !main().any(|candidate| has_cases(&candidate.without_problems())));

        let place_in = |candidate: &Candidate| match candidate.is_main {
            true if !is_split => Some(candidate.without_problems()),
            _ => (candidate.is_main || candidate.has_own()).then(|| candidate.share()),
        };
        let mut places = Vec::from_iter(candidates.iter().filter_map(place_in));
        if has_suite || places.len() > 1 || places.iter().any(|place| place.only.is_some()) {
            places.retain(has_cases);
        }
        let mut spare = self.spare_places(&candidates, config);
        if !spare.is_empty() && !has_suite && !places.iter().any(has_cases) {
            places = std::mem::take(&mut spare);
        }
        let new_tests = self.new_tests(source, &candidates, has_own || has_others, config);
        if places.is_empty() && !has_suite {
            // In an archive, the problems further down are not this source's.
            let all = |candidate: &Candidate| match self.search {
                Search::Named => candidate.whole(),
                Search::Archive(_) => candidate.without_problems(),
            };
            let places = main().take(1).map(all).collect();
            return Tests { places, new_tests, ..Tests::default() };
        }
        let named = candidates.iter().find_map(|candidate| {
            Some(candidate.index.as_ref()?.names.as_written[*candidate.own.first()?].clone())
        });
        let name = (has_suite || (is_split && has_others))
            .then(|| named.unwrap_or_else(|| stem_of(source)));
        let warnings = Vec::from_iter(self.first_names(&spare, config).map(|names| {
            format!(
                "not taken for {}, whose tests are in another folder: {names}",
                show::path(source)
            )
        }));
        let takes_others = has_others && name.is_none();
        let mut tests = Tests {
            places,
            name,
            notes: Vec::new(),
            warnings,
            takes_others,
            new_tests,
            left: candidates,
        };
        if matches!(self.search, Search::Named) {
            tests.notes = self.notes(source, &tests, config);
        }
        tests
    }

    /// The tests with answers that lie in other folders near the source, and are named after nobody.
    fn spare_places(&self, candidates: &[Candidate], config: &Config) -> Vec<Place> {
        let unused =
            candidates.iter().filter(|candidate| !candidate.is_main && !candidate.has_own());
        let is_answered =
            |place: &Place| self.cases_in(place, config).is_some_and(|cases| has_answers(&cases));
        unused.map(Candidate::share).filter(is_answered).collect()
    }

    fn first_names(&self, places: &[Place], config: &Config) -> Option<String> {
        let cases = places.iter().filter_map(|place| self.cases_in(place, config));
        first_of(cases.flat_map(|cases| names_in(&cases)).collect())
    }

    /// The main folders come first.
    fn candidates(
        &self,
        source: &Path,
        homes: &[PathBuf],
        config: &Config,
        has_suite: bool,
    ) -> Vec<Candidate> {
        let home = as_folder(&homes[0]);
        let near = Vec::from_iter(homes.iter().flat_map(|home| usual_folders(home)));
        let main = match self.search {
            Search::Named => self.main_folders(source, home, near.first(), config),
            Search::Archive(_) => vec![near.first().map_or(home.to_owned(), Clone::clone)],
        };
        let stems = [stem_of(source), stem_of(&homes[homes.len() - 1])];
        let strays = match (self.search, has_suite) {
            (Search::Named, false) => Strays::IgnoredBesideAnswers,
            _ => Strays::Ignored,
        };
        let candidate = |folder: PathBuf, is_main: bool| {
            let is_home = homes.iter().any(|home| folder == as_folder(home));
            let reach = match (is_home, is_main) {
                (true, true) => Reach::AllButProblems,
                (true, false) => Reach::Top,
                (false, _) => Reach::All,
            };
            // A package says itself which cases it has.
            let index = self
                .indexes
                .of(&folder, reach, homes, if is_main && !has_suite { 2 } else { 0 })
                .filter(|_| package::root_of(&folder).is_none());
            let strays = if is_home { strays } else { Strays::AreCases };
            let mut candidate =
                Candidate { folder, index, own: Vec::new(), is_main, is_home, strays };
            if let Some(index) = &candidate.index {
                let numbers = stems.iter().filter_map(|stem| index.names.number_of(stem));
                let has_cases = |&number: &usize| {
                    self.cases_in(&candidate.with_only(index.entries_of(number)), config).is_some()
                };
                candidate.own = numbers.filter(has_cases).collect();
                candidate.own.dedup();
            }
            candidate
        };
        // A main folder that holds another has listed its tests already.
        let is_new =
            |folder: &PathBuf| !main.iter().any(|main| fs::relative_to(main, folder).is_some());
        let rarer = homes.iter().flat_map(|home| RARER_FOLDERS.map(|name| home.join(name)));
        let rarer = rarer.filter(|folder| folder.is_dir());
        let others = near
            .into_iter()
            .chain(rarer)
            .chain(homes.iter().map(|home| as_folder(home).to_owned()))
            .filter(is_new);
        let others =
            others.map(|folder| candidate(folder, false)).filter(|other| other.index.is_some());
        // Further up, a folder counts only if it has tests by the source's name.
        let above = homes.last().into_iter().flat_map(|home| home.ancestors().skip(1));
        let further = above.flat_map(usual_folders);
        let further = further.filter(|folder| is_new(folder) && self.may_name(folder, &stems));
        let further =
            further.map(|folder| candidate(folder, false)).filter(|other| other.has_own());
        let main = main.iter().map(|folder| candidate(folder.clone(), true));
        main.chain(others).chain(further).collect()
    }

    /// A quick look at the top of `folder`, which spares one source the sorting of a whole archive's tests.
    fn may_name(&self, folder: &Path, stems: &[String]) -> bool {
        let mut names = Names::default();
        stems.iter().for_each(|stem| names.add(stem));
        let is_named = |name: &OsString| names.claim_on(&name.to_string_lossy()).is_some();
        let listing = || self.indexes.listings.of(folder);
        matches!(self.search, Search::Archive(_))
            || listing().files.iter().chain(&listing().folders).any(is_named)
    }

    /// The folder that a run has by default, and the source's own tests if they are elsewhere.
    fn main_folders(
        &self,
        source: &Path,
        home: &Path,
        near: Option<&PathBuf>,
        config: &Config,
    ) -> Vec<PathBuf> {
        let usual = paths::default_cases(config, Some(source));
        let own = near.map_or(home, PathBuf::as_path);
        let is_apart = fs::relative_to(&usual, own).is_none()
            && fs::relative_to(home, &usual).is_none_or(|_| usual == home);
        let counts = is_apart
            && package::root_of(source).is_none()
            && self
                .cases_in(&Place::whole(own.to_owned()), config)
                .is_some_and(|cases| has_answers(&cases));
        [usual].into_iter().chain(counts.then(|| own.to_owned())).collect()
    }

    /// `are_named` says that tests are named after this source or after another.
    fn new_tests(
        &self,
        source: &Path,
        candidates: &[Candidate],
        are_named: bool,
        config: &Config,
    ) -> NewTests {
        let with_own = candidates.iter().find(|candidate| candidate.has_own());
        let last_main = candidates.iter().rfind(|candidate| candidate.is_main);
        let is_adding = config.flags.command == Command::Add;
        let adds_tests =
            is_adding || matches!(config.flags.command, Command::Stress | Command::Harden);
        let Some(candidate) = with_own.or(last_main).filter(|_| adds_tests) else {
            return NewTests::default();
        };
        let entries =
            candidate.own_entries().into_iter().map(|entry| below(&candidate.folder, &entry));
        if let Some(folder) = entries.filter(|entry| entry.is_dir()).min() {
            return NewTests { folder, ..NewTests::default() };
        }

        let homes = homes_of(source);
        let top = &homes[homes.len() - 1];
        let (stem, folder_name) = (stem_of(source), stem_of(top));
        let by_folder =
            candidate.index.as_ref().and_then(|index| index.names.number_of(&folder_name));
        let is_named_by_folder =
            by_folder.is_some() && candidate.own.first().is_none_or(|&own| Some(own) == by_folder);
        let name = if is_named_by_folder { folder_name } else { stem };
        // The first test of a folder is named after its source, since other problems may follow.
        let is_first = is_adding && self.cases_in(&candidate.whole(), config).is_none();
        let has_neighbours = self.indexes.listings.of(&homes[0]).sources.len() > 1;
        let has_prefix =
            (are_named || is_first || (is_adding && has_neighbours)) && can_name_tests(&name);
        let is_a_number = !name.contains(char::is_alphabetic) && has_neighbours;
        let is_beside_source = candidate.folder == as_folder(&homes[0]);
        NewTests {
            folder: if is_first && is_beside_source {
                homes[0].join("tests")
            } else {
                candidate.folder.clone()
            },
            prefix: if has_prefix { format!("{name}_") } else { String::new() },
            is_shared: !has_prefix && (are_named || is_a_number),
        }
    }

    fn notes(&self, source: &Path, tests: &Tests, config: &Config) -> Vec<String> {
        let source = show::path(source);
        let mut left = Vec::new();
        for candidate in &tests.left {
            let others = candidate.others().filter(|_| tests.name.is_some());
            let groups = others.chain(candidate.problems());
            let cases =
                groups.filter_map(|entries| self.cases_in(&candidate.with_only(entries), config));
            left.extend(cases.take(NAMED_IN_A_NOTE + 1).flat_map(|cases| names_in(&cases)));
        }
        if left.is_empty() && tests.places.len() < 2 {
            return Vec::from_iter(
                tests
                    .takes_others
                    .then(|| format!("No test is named after {source}, so it took them all.")),
            );
        }
        let took = self
            .first_names(&tests.places, config)
            .map(|names| format!("Took for {source}: {names}"));
        let left = first_of(left).map(|names| format!("Left to other sources: {names}"));
        took.into_iter().chain(left).collect()
    }
}

fn has_answers(cases: &CaseFolder) -> bool {
    cases.has_course_files || (0..cases.count()).any(|index| cases.case(index, 0).answer.is_some())
}

/// The first few inputs, as the user would write their paths.
fn names_in(cases: &CaseFolder) -> Vec<String> {
    let inputs = (0..cases.count().min(NAMED_IN_A_NOTE + 1))
        .filter_map(|index| cases.case(index, 0).input.path());
    inputs.map(|path| show::path(path.strip_prefix(".").unwrap_or(&path)).into_owned()).collect()
}

fn first_of(mut names: Vec<String>) -> Option<String> {
    sort::by(&mut names, |a, b| natural::compare(a, b));
    names.dedup();
    let more = if names.len() > NAMED_IN_A_NOTE { ", …" } else { "" };
    names.truncate(NAMED_IN_A_NOTE);
    (!names.is_empty()).then(|| names.join(", ") + more)
}
