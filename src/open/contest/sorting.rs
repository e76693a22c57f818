//! Sorts sources into problems: those with the same tests and the same config are one.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::candidate::Place;
use super::configs::Configs;
use super::finder::{Finder, Search, Tests};
use super::places::{as_folder, homes_of};
use super::suite::Suite;
use crate::build::is_source;
use crate::config::{Config, DEFAULT_FILE};
use crate::error::{Result, bail};
use crate::fs;
use crate::model::{Command, Method, ProblemName, Solver};
use crate::open::assignment::{Assignment, Found};
use crate::open::folder::Inputs;
use crate::open::paths::{self, Part};
use crate::text::show;

/// The keys that hold for a whole command, and so are read only from its own config.
const COMMAND_KEYS: [&str; 6] =
    ["output_dir", "reports", "jobs", "require_expected", "csv_bom", "encoding"];

/// The solvers of a command, with the cases of each. `cases` are the paths that the user has named.
pub fn assign(config: &Config, cases: &[PathBuf], given: Vec<Solver>) -> Result<Vec<Assignment>> {
    let has_one_problem = config.rules.all.is_empty() && config.chosen_problem.is_none();
    let configured = config.table_of(&ProblemName::Custom).filter(|_| has_one_problem);
    let solvers = configured.filter(|_| given.is_empty()).map_or(&given, |table| &table.solvers);
    let source_of = |solver: &Solver| {
        let program = solver.program().filter(|program| is_source(program, &config.languages))?;
        Some(program.path_of(&program.name)).filter(|path| path.exists())
    };
    let sources: Vec<_> = solvers.iter().map(source_of).collect::<Option<_>>().unwrap_or_default();
    if sources.is_empty() || !cases.is_empty() {
        return Ok(vec![as_named(config, cases, &sources, given)?]);
    }

    let output = paths::output_folder(config, &[]);
    let mut sorter = Sorter::new(config, Finder::new(config, Search::Named, &output));
    let mut without_tests = Vec::new();
    for (solver, source) in solvers.iter().zip(&sources) {
        let found = sorter.look_for(source)?;
        match sources.len() == 1 || sorter.has_cases(&found) {
            true => sorter.add(solver.clone(), found)?,
            false => without_tests.push((solver, found)),
        }
    }
    for (solver, found) in without_tests {
        if sorter.assignments.is_empty() {
            sorter.add(solver.clone(), found)?;
            continue;
        }
        let note =
            format!("No test was found for {}, so it took them all.", show::path(&found.source));
        for assignment in &mut sorter.assignments {
            assignment.given.push(solver.clone());
            assignment.found.iter_mut().for_each(|found| found.notes.push(note.clone()));
        }
    }
    let position = |solver: &Solver| solvers.iter().position(|other| other.name == solver.name);
    sorter
        .assignments
        .iter_mut()
        .for_each(|assignment| assignment.given.sort_by_cached_key(position));
    if let ([only], []) = (&mut sorter.assignments[..], &given[..])
        && only.own_config.is_none()
    {
        // They are the config's own solvers, and so replace nothing.
        only.given.clear();
    }
    Ok(sorter.assignments)
}

/// Every solver gets every case. A problem's own config still counts for the cases in its folder.
fn as_named(
    config: &Config,
    cases: &[PathBuf],
    sources: &[PathBuf],
    given: Vec<Solver>,
) -> Result<Assignment> {
    let holds_cases =
        |home: &PathBuf| cases.iter().any(|path| fs::relative_to(as_folder(home), path).is_some());
    let mut configs = Configs::new(config, Path::new(""));
    let mut own_configs = sources.iter().map(|source| configs.of_source(source, holds_cases));
    let own_config = own_configs.find_map(Result::transpose).transpose()?;
    let configured =
        config.problems.iter().flat_map(|table| &table.solvers).filter(|_| given.is_empty());
    let solutions = Vec::from_iter(configured.chain(&given).filter_map(Solver::program));
    let parts = paths::parts(own_config.as_deref().unwrap_or(config), cases, &solutions);
    Ok(Assignment { given, parts, own_config, found: None })
}

/// All that there is for one source.
pub struct Lookup {
    source: PathBuf,
    pub own_config: Option<Rc<Config>>,
    /// `None` if the config names the tests.
    pub tests: Option<Tests>,
    places: Vec<Place>,
    suite: Option<Suite>,
}

/// Two sources are for one problem if these are the same: the config's folder, the tests, and the suite's file.
type Key = (Option<PathBuf>, Vec<Place>, Option<PathBuf>);

pub struct Sorter<'a> {
    config: &'a Config,
    pub finder: Finder<'a>,
    pub assignments: Vec<Assignment>,
    positions: HashMap<Key, usize>,
    configs: Configs<'a>,
    saved_by_cph: HashMap<PathBuf, HashMap<String, Vec<PathBuf>>>,
}

impl<'a> Sorter<'a> {
    pub fn new(config: &'a Config, finder: Finder<'a>) -> Self {
        let (assignments, positions, saved_by_cph) = Default::default();
        let configs = Configs::new(config, finder.search.top());
        Self { config, finder, assignments, positions, configs, saved_by_cph }
    }

    pub fn look_for(&mut self, source: &Path) -> Result<Lookup> {
        let homes = homes_of(source);
        let own_config = self.configs.of_source(source, |_| true)?;
        let config = own_config.as_deref().unwrap_or(self.config);
        let is_near = || {
            homes.iter().any(|home| {
                fs::resolve(as_folder(home)) == fs::resolve(as_folder(config.document.folder()))
            })
        };
        let named = config
            .input_dir
            .clone()
            .filter(|_| config.flags.command != Command::Verify || is_near());
        let source = source.to_owned();
        if let Some(folder) = named {
            let places = vec![Place::whole(folder)];
            return Ok(Lookup { source, own_config, tests: None, places, suite: None });
        }

        let saved =
            self.saved_by_cph.entry(homes[0].clone()).or_insert_with(|| saved_by_cph(&homes[0]));
        let saved = saved.get(&*fs::name_of(&source)).map_or(&[][..], Vec::as_slice);
        let suite = Suite::of(&source, saved)?;
        let mut tests = self.finder.tests_of(&source, config, suite.is_some());
        let mut places = std::mem::take(&mut tests.places);
        for folder in suite.iter().flat_map(|suite| &suite.folders) {
            let is_covered = places.iter().any(|place| {
                fs::relative_to(&place.folder, folder).is_some_and(|below| {
                    place.only.as_ref().is_none_or(|only| only.contains(&below))
                })
            });
            let place = Place::whole(folder.clone());
            places.extend(
                (!is_covered && self.finder.cases_in(&place, config).is_some()).then_some(place),
            );
        }
        Ok(Lookup { source, own_config, tests: Some(tests), places, suite })
    }

    pub fn config_of<'b>(&'b self, found: &'b Lookup) -> &'b Config {
        found.own_config.as_deref().unwrap_or(self.config)
    }

    pub fn has_cases(&self, found: &Lookup) -> bool {
        let has_cases = |place| self.finder.cases_in(place, self.config_of(found)).is_some();
        found.suite.is_some() || found.tests.is_none() || found.places.iter().any(has_cases)
    }

    pub fn add(&mut self, mut solver: Solver, found: Lookup) -> Result<()> {
        if let (Method::Program(program), Some(Tests { name: Some(_), .. })) =
            (&mut solver.method, &found.tests)
        {
            program.build.is_among_others = true;
        }
        let config_folder =
            found.own_config.as_ref().map(|config| config.document.folder().to_owned());
        let key = (
            config_folder,
            found.places.clone(),
            found.suite.as_ref().map(|suite| suite.file.clone()),
        );
        let position = *self.positions.entry(key).or_insert(self.assignments.len());
        if position == self.assignments.len() {
            self.assignments.push(self.assignment_for(found)?);
        } else if let Some(tests) = found.tests.filter(|tests| tests.takes_others) {
            self.assignments[position]
                .found
                .iter_mut()
                .for_each(|found| found.notes.extend_from_slice(&tests.notes));
        }
        self.assignments[position].given.push(solver);
        Ok(())
    }

    fn assignment_for(
        &self,
        Lookup { source, own_config, tests, places, suite }: Lookup,
    ) -> Result<Assignment> {
        let config = own_config.as_deref().unwrap_or(self.config);
        let folders = Vec::from_iter(places.iter().map(|place| place.folder.clone()));
        let ways = paths::ways_from_common_folder(&folders);
        let mut parts = Vec::from_iter(
            places.iter().zip(ways).map(|(place, prefix)| Part { prefix, ..place.part(config) }),
        );
        // In an archive, the config's `ignore` is about sources too.
        let are_configured = places.len() == 1 && config.flags.command != Command::Verify;
        parts
            .iter_mut()
            .for_each(|part| part.is_configured &= part.inputs.only.is_none() && are_configured);

        let mut found =
            Found { folder: homes_of(&source).pop().unwrap_or_default(), ..Found::default() };
        found.cases_folder =
            if folders.is_empty() { found.folder.clone() } else { fs::common_folder(&folders) };
        found.new_tests.folder = folders.first().cloned().unwrap_or_default();
        if let Some(tests) = tests {
            found.left =
                if config.flags.command == Command::List { tests.left() } else { Vec::new() };
            (found.name, found.notes, found.new_tests) = (tests.name, tests.notes, tests.new_tests);
            found.warnings = tests.warnings;
        }
        if let Some(suite) = suite {
            let path = match suite.folder(&config.cache)? {
                None if parts.is_empty() => bail!("{} holds no tests", show::path(&suite.file)),
                path => path,
            };
            let inputs = path.map(|path| Inputs {
                path,
                ignore: config.ignore.clone(),
                ..Inputs::default()
            });
            let prefix = PathBuf::from(&suite.label);
            parts.extend(inputs.map(|inputs| Part {
                inputs,
                prefix,
                below_configured: None,
                is_configured: false,
            }));
            found.notes.insert(
                0,
                format!(
                    "Took for {}: the tests in {}",
                    show::path(&source),
                    show::path(&suite.file)
                ),
            );
            (found.problem, found.may_lack_tests) = (Some(suite.problem), suite.may_lack_tests);
            found.warnings.extend(suite.warnings);
            found.read_from.push(suite.file);
        }
        for key in COMMAND_KEYS.iter().filter(|_| own_config.is_some()) {
            let reason = "the command was not started in its folder";
            found.warnings.extend(
                config
                    .document
                    .place_of(&[key])
                    .map(|place| format!("{place}: `{key}` has no effect, since {reason}")),
            );
        }
        let homes = homes_of(&source);
        found
            .read_from
            .extend(homes.iter().flat_map(|home| [home.join(DEFAULT_FILE), home.join(".cph")]));
        Ok(Assignment { given: Vec::new(), parts, own_config, found: Some(found) })
    }
}

/// The files that cph has saved for the sources in `folder`, by the name of the source. Each is called
/// `.SOURCE_HASH.prob`.
fn saved_by_cph(folder: &Path) -> HashMap<String, Vec<PathBuf>> {
    let mut saved = HashMap::<_, Vec<_>>::new();
    for file in fs::entries(&folder.join(".cph")) {
        let name = fs::name_of(&file).into_owned();
        if let Some((source, _)) =
            name.strip_prefix('.').and_then(|name| name.strip_suffix(".prob")?.rsplit_once('_'))
        {
            saved.entry(source.to_owned()).or_default().push(file);
        }
    }
    saved
}
