//! Opens what a command's paths name: folders, zips, packages, or the tests of a class.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::assignment::{Assignment, NewTests};
use super::cases::Cases;
use super::contest::{self, Archive};
use super::draft::{Draft, Solvers};
use super::folder::Inputs;
use super::join::join;
use super::paths::{self, Part};
use super::problem_set::ProblemSet;
use super::read_from::ReadFrom;
use super::rules::RuleProblems;
use super::settings::Settings;
use super::subjects::packages_and_archives;
use super::{archive, package, ready_outputs};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::fs;
use crate::model::{CaseExtra, Command, Problem, ProblemName};
use crate::text::{natural, sort};

pub struct Opener<'a> {
    pub config: &'a Config,
    /// The output folder.
    pub output: PathBuf,
    pub read_from: ReadFrom,
    /// There is one at least. Its parts are none only if `verify` has nothing but archives, or `gen` a shape.
    assignments: Vec<Assignment>,
    /// The folders of solved problems that `verify` was given.
    pub(super) archives: Vec<Archive>,
}

impl<'a> Opener<'a> {
    /// Works out where everything is.
    pub fn new(config: &'a Config) -> Result<Self> {
        let (mut paths, given) = paths::sort(config);
        if config.flags.ready_outputs.is_some() && given.len() > 1 {
            return Err(Error::new("--judge-outputs runs no solution, so name none"));
        }
        let command = config.flags.command;
        let mut archives = Vec::new();
        let assignments = if command == Command::Gen && config.flags.generates_by_shape {
            vec![Assignment::default()]
        } else if matches!(command, Command::Verify | Command::Gen) {
            let named = if paths.is_empty() { vec![".".into()] } else { paths };
            (paths, archives) = packages_and_archives(named, config)?;
            let parts =
                if paths.is_empty() { Vec::new() } else { paths::parts(config, &paths, &[]) };
            vec![Assignment { parts, ..Assignment::default() }]
        } else {
            contest::assign(config, &paths, given)?
        };
        let configured = config.problems.iter().flat_map(|table| &table.solvers);
        let mut solvers =
            Vec::from_iter(assignments.iter().flat_map(|assignment| &assignment.given));
        if solvers.is_empty() {
            solvers.extend(configured);
        }
        let solutions: Vec<_> = solvers.iter().filter_map(|solver| solver.program()).collect();
        let parts = || assignments.iter().flat_map(|assignment| &assignment.parts);
        // The first release knew neither packages nor sources, and its command lines keep their folder.
        let names_source = solutions.iter().any(|program| program.build.is_source)
            || config.flags.ready_outputs.is_some();
        let only_read = match command {
            Command::Verify | Command::Grade | Command::Gen => paths,
            Command::Run | Command::List if !names_source => Vec::new(),
            _ => parts().flat_map(|part| package_around(&part.inputs.path, config)).collect(),
        };
        let read_from = ReadFrom::default();
        let own_configs =
            assignments.iter().filter_map(|assignment| assignment.own_config.as_deref());
        let tables = own_configs
            .chain([config])
            .flat_map(|config| &config.problems)
            .map(|table| &table.settings);
        let layers = tables.chain([&config.flags.settings]);
        let shapes = layers.clone().filter_map(|layer| layer.shape.as_ref()?.file());
        shapes.for_each(|file| read_from.add(file));
        let helpers = layers.flat_map(|layer| layer.programs());
        helpers.chain(solutions).for_each(|program| read_from.add(&program.path_of(&program.name)));
        parts().for_each(|part| read_from.add(&part.inputs.path));
        let found = assignments.iter().flat_map(|assignment| &assignment.found);
        found.flat_map(|found| &found.read_from).for_each(|file| read_from.add(file));
        let output = paths::output_folder(config, &only_read);
        Ok(Self { config, output, read_from, assignments, archives })
    }

    pub(super) fn parts(&self) -> &[Part] {
        &self.assignments[0].parts
    }

    /// Where the first, and usually the only, path of cases leads.
    pub fn inputs(&self) -> &Inputs {
        &self.parts()[0].inputs
    }

    /// Every path of cases.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.assignments
            .iter()
            .flat_map(|assignment| &assignment.parts)
            .map(|part| &*part.inputs.path)
    }

    /// Where a new test of the first solution goes.
    pub fn new_tests(&self) -> NewTests {
        let found = self.assignments[0].found.as_ref().map(|found| found.new_tests.clone());
        found.unwrap_or_else(|| NewTests {
            folder: self.inputs().path.clone(),
            ..NewTests::default()
        })
    }

    /// Whether all that the user has named is the input of one case.
    pub fn is_one_file(&self) -> bool {
        self.parts().len() == 1
            && self.inputs().path.is_file()
            && !archive::is_zip(&self.inputs().path)
    }

    /// The cases of every path, with the user's solvers.
    pub fn open(&self) -> Result<ProblemSet> {
        if let [only] = &self.assignments[..] {
            return self.open_assignment(only);
        }
        let opened = self
            .assignments
            .iter()
            .map(|assignment| Ok((assignment, self.open_assignment(assignment)?)));
        Ok(join(opened.collect::<Result<_>>()?, None))
    }

    pub(super) fn open_assignment(&self, assignment: &Assignment) -> Result<ProblemSet> {
        let (config, Assignment { parts, given, found, .. }) =
            (assignment.config(self.config), assignment);
        let mut draft = Draft::new(config, &self.output, &self.read_from);
        let mut rules = None;
        let has_groups = config.problems.iter().any(|table| !table.groups.groups.is_empty());
        let is_one_folder = matches!(&parts[..], [only] if only.prefix.as_os_str().is_empty());
        for part in parts {
            let part = &self.unpacked(part)?;
            if let Some((root, name, solvers)) =
                self.package_to_judge(&part.inputs.path, assignment)
            {
                draft.add_package(part, &root, &name, solvers)?;
                continue;
            }
            let rules = match &mut rules {
                Some(rules) => rules,
                None => rules.insert(RuleProblems::add_to(
                    &mut draft.set,
                    config,
                    given,
                    assignment.saved_problem(),
                )?),
            };
            if draft.add_suite(&part.inputs.path, &part.prefix, rules.of_rule[0])? {
                continue;
            }
            let folder = draft.read_folder(part)?;
            let (problems, idle_rules) =
                rules.assign(&folder, part.below_configured.as_deref(), &draft.set);
            if part.is_configured {
                draft.set.warnings.extend(idle_rules);
            }
            let is_plain = !has_groups && !folder.has_course_files && !config.has_cases();
            if is_one_folder && is_plain && config.flags.ready_outputs.is_none() {
                warn_of_unmatched_ignore(&mut draft, parts);
                draft.fit_all_solvers()?;
                return Ok(assignment
                    .complete(ProblemSet { cases: Cases::Folder(folder, problems), ..draft.set }));
            }
            // The groups are for all of the config's cases.
            draft.set.is_partial |= part.below_configured.is_some();
            let first = draft.cases.len();
            draft.list_folder(&folder, part, &|index| problems[index] as usize);
            if folder.has_course_files {
                draft.add_files_beside(first)?;
            }
        }
        let of_rules =
            rules.iter().filter(|_| !draft.set.is_partial).flat_map(|rules| rules.of_rule.clone());
        for position in BTreeSet::from_iter(of_rules) {
            draft.add_configured_cases(Path::new(""), position)?;
        }
        if parts.len() > 1 {
            draft.set.is_partial |= found.is_none();
            sort::by(&mut draft.cases, |a, b| natural::compare(&a.name, &b.name));
            draft.cases.dedup_by(|a, b| a.name == b.name);
        }
        warn_of_unmatched_ignore(&mut draft, parts);
        if let Some(path) = &config.flags.ready_outputs {
            let folder = archive::as_folder(path, config.build_context())?;
            ready_outputs::assign(&folder, &mut draft, &self.read_from)?;
        }
        draft.fit_all_solvers()?;
        Ok(assignment.complete(draft.finish()?))
    }

    /// The one problem that a stress test is about, with the user's solvers and no cases, and what a
    /// new case of it has beyond its input.
    pub fn open_problem(&self) -> Result<(ProblemSet, CaseExtra)> {
        let assignment = &self.assignments[0];
        let config = assignment.config(self.config);
        let mut draft = Draft::new(config, &self.output, &self.read_from);
        let is_builtin = matches!(config.chosen_problem, Some(ProblemName::Builtin(_)));
        let path = archive::as_folder(&self.inputs().path, config.build_context())?;
        if let Some((root, name, solvers)) = self.package_to_judge(&path, assignment)
            && !is_builtin
        {
            draft.add_problem_of(&root, &name, solvers)?;
            draft.fit_all_solvers()?;
            let package = &draft.set.packages[0].1;
            package.lend_main_solution(&mut draft.set.problems[0]);
            draft.set.warnings.extend(package.differing_settings(&path));
            let extra = package.extra_of(Some(&path));
            return Ok((draft.set, extra));
        }
        let rules = RuleProblems::add_to(
            &mut draft.set,
            config,
            &assignment.given,
            assignment.saved_problem(),
        )?;
        if rules.of_rule.iter().any(|&problem| problem > 0) {
            return Err(Error::new("the config has several problems").with_help("name one with -p"));
        }
        draft.set.problems.truncate(1);
        draft.fit_all_solvers()?;
        Ok((assignment.complete(draft.set), CaseExtra::default()))
    }

    /// The problem that the flags and the config describe, for a command that has no cases.
    pub fn bare_problem(&self) -> Result<Problem> {
        Settings::new(self.config, self.config.table_of(&ProblemName::Custom))
            .new_problem(ProblemName::Custom)
    }

    pub(super) fn draft(&self) -> Draft<'_> {
        Draft::new(self.config, &self.output, &self.read_from)
    }

    pub(super) fn unpacked(&self, part: &Part) -> Result<Part> {
        let as_folder = |path: &Path| archive::as_folder(path, self.config.build_context());
        let mut part = part.clone();
        part.inputs.path = as_folder(&part.inputs.path)?;
        part.inputs.expected = part.inputs.expected.as_deref().map(as_folder).transpose()?;
        Ok(part)
    }

    /// The root, the name and the solvers of the package that `path` is in. Without a solution to
    /// judge, a package is a folder like any other, and only `list` still shows it as a package.
    fn package_to_judge(
        &self,
        path: &Path,
        assignment: &Assignment,
    ) -> Option<(PathBuf, String, Solvers)> {
        let root = package_around(path, self.config)?;
        let name = package::name_of(&root);
        let is_only_path = assignment.parts.len() == 1 && fs::resolve(&root) == fs::resolve(path);
        let is_listed = self.config.flags.command == Command::List && is_only_path;
        let solvers =
            Settings::for_name(assignment.config(self.config), &name).solvers_or(&assignment.given);
        if solvers.is_empty() && self.config.flags.command == Command::Harden {
            return Some((root, name, Solvers::Jury));
        }
        (is_listed || !solvers.is_empty()).then_some((root, name, Solvers::Others(solvers)))
    }
}

pub(super) fn package_around(path: &Path, config: &Config) -> Option<PathBuf> {
    if config.flags.no_package { None } else { package::root_of(path) }
}

pub(super) fn warn_of_unmatched_ignore(draft: &mut Draft<'_>, parts: &[Part]) {
    if parts[0].is_configured && !draft.set.is_partial {
        draft.warn_of_unmatched_ignore();
    }
}
