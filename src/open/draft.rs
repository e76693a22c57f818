//! A problem set in the making: folders and packages are added, with the user's settings applied.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cases::{Cases, Input, ListedCase};
use super::folder::{CaseFolder, Inputs};
use super::package::{self, Package, Unread};
use super::paths::Part;
use super::problem_set::ProblemSet;
use super::read_from::ReadFrom;
use super::reason::Reason;
use super::settings::Settings;
use super::{course, groups};
use crate::build::time_factor_of;
use crate::config::{Config, Globs};
use crate::error::{Error, Result, error};
use crate::model::{Command, Generator, GeneratorCall, Isolation, Method, ProblemName, Solver};
use crate::text::show;
use crate::{builtin, fs};

const AS_PLAIN_FOLDER: &str = "--no-package takes it as a plain folder";

pub struct Draft<'a> {
    pub config: &'a Config,
    pub output: &'a Path,
    pub read_from: &'a ReadFrom,
    pub set: ProblemSet,
    /// The cases so far, unless the set holds a folder as it is.
    pub cases: Vec<ListedCase>,
    /// By the position of a problem from GitHub Classroom: the assignment's folder.
    pub repositories: BTreeMap<usize, PathBuf>,
    /// Every name by which `ignore` has matched something.
    ignored_names: Vec<String>,
}

/// Who is to solve a package's problem.
pub enum Solvers {
    Jury,
    Others(Vec<Solver>),
}

impl<'a> Draft<'a> {
    pub fn new(config: &'a Config, output: &'a Path, read_from: &'a ReadFrom) -> Self {
        let (set, cases, repositories, ignored_names) = Default::default();
        Self { config, output, read_from, set, cases, repositories, ignored_names }
    }

    /// The settings of the problem at `position`.
    pub fn settings_of(&self, position: usize) -> Settings<'a> {
        let name = &self.set.problems[position].name;
        let is_package = self.set.packages.iter().any(|found| found.0 == position);
        match is_package || self.config.flags.command == Command::Grade {
            true => Settings::for_name(self.config, builtin::spell(name)),
            false => Settings::new(self.config, self.config.table_of(name)),
        }
    }

    /// Reads a folder, and notes all about it but its cases.
    pub fn read_folder(&mut self, part: &Part) -> Result<Arc<CaseFolder>> {
        let reads_packages = !self.config.flags.no_package;
        let unread = if reads_packages { Unread::around(&part.inputs.path) } else { None };
        let folder = CaseFolder::open(
            &Inputs { may_be_empty: self.config.has_cases(), ..part.inputs.clone() },
            self.output,
        )
        .map_err(|error| error.with_optional_help(unread.as_ref().map(Unread::sentence)))?;
        let doubt = folder.warning().filter(|_| !self.config.has_cases());
        self.set.warnings.extend(doubt.into_iter().chain(folder.unused_answer()));
        let mut inner_packages = Vec::new();
        for (file, reason) in folder.ignored_files() {
            if file.name().rsplit_once('/').is_some_and(|(_, name)| package::may_be_main_file(name))
            {
                inner_packages.push(fs::folder_of(&file.path()).to_owned());
            }
            if self.config.ignore.matches(file.name()) {
                self.ignored_names.push(file.name().to_owned());
            }
            self.set.ignored.push((file.path(), reason));
        }
        inner_packages.retain(|_| reads_packages);
        if let Some(unread) =
            unread.or_else(|| inner_packages.iter().find_map(|inner| Unread::at(inner)))
        {
            self.set.warnings.push(unread.warning());
            self.set.may_lack_tests |= unread.makes_tests();
        }
        inner_packages.retain(|inner| package::is_package(inner));
        if let Some(first) = inner_packages.iter().min() {
            let rule = "whose checker and limits count only if you name it alone";
            let doubt = format!("{} is a problem package, {rule}", show::path(first));
            if self.config.flags.command == Command::Grade {
                return Err(Error::new(doubt).with_help(AS_PLAIN_FOLDER));
            }
            self.set.warnings.push(doubt + "; --no-package silences this");
        }
        self.set.roots.extend(folder.roots());
        self.set.is_partial |= folder.is_single_file;
        Ok(folder.into())
    }

    /// Adds the cases of a folder. `problem_of` gives the problem of the case at an index.
    pub fn list_folder(
        &mut self,
        folder: &Arc<CaseFolder>,
        part: &Part,
        problem_of: &dyn Fn(usize) -> usize,
    ) {
        let no_extra = Arc::default();
        self.cases.extend((0..folder.count()).map(|index| {
            let Part { prefix, below_configured, .. } = part;
            let (found, input) = (folder.case(index, 0), Input::InFolder(folder.clone(), index));
            let listed = ListedCase::new(found.path, input, Arc::clone(&no_extra));
            let mut case =
                ListedCase { name: found.name.to_owned(), problem: problem_of(index), ..listed }
                    .below(prefix);
            let in_full = below_configured.iter().map(|below| below.join(found.path));
            case.aliases.extend(in_full.map(|path| fs::with_slashes(&path)));
            case
        }));
    }

    /// Adds the problem of the package at `root`, unless it is there already, and gives the package's
    /// position among the set's packages.
    pub fn add_problem_of(&mut self, root: &Path, name: &str, solvers: Solvers) -> Result<usize> {
        let (config, command) = (self.config, self.config.flags.command);
        if let Some(known) = self.set.packages.iter().position(|(_, package)| package.root == root)
        {
            return Ok(known);
        }
        let settings = Settings::for_name(config, name);
        let help = (!matches!(command, Command::Verify | Command::Gen)).then_some(AS_PLAIN_FOLDER);
        let mut package = package::read(root, config.build_context(), self.read_from)
            .map_err(|error| error.or_help(help))?;
        if package.is_output_only && command == Command::Grade {
            let error = error!("{name} is an output-only task, and grade judges only programs");
            return Err(error.with_help("--judge-outputs judges one contestant's outputs"));
        }
        if settings.has_reference() {
            let recipes = package.cases.iter_mut().filter_map(|case| case.recipe.as_mut());
            recipes.for_each(|recipe| recipe.reference = None);
        }
        let base = package.problem.clone();
        package.own_problem = base.clone();
        package.problem = settings.problem(&base)?;
        package.problem.name = ProblemName::Named(name.to_owned());
        package.extras_mut().for_each(|extra| settings.apply_to_case(extra, &base));
        // The package's validators are for `verify`, and for the new inputs of `stress` and `harden`.
        let validates = matches!(command, Command::Verify | Command::Stress | Command::Harden);
        if validates && !settings.has_validator() {
            package.drop_validators_that_cannot_run(config.build_context());
        }
        let mut problem = package.problem.clone();
        if !validates && !settings.has_validator() {
            problem.validators.clear();
        }
        let solvers = match solvers {
            Solvers::Jury => settings.solvers(package.jury.clone()),
            Solvers::Others(solvers) => {
                let fit = |solver| package.harness.fit(solver, config.build_context());
                solvers.into_iter().map(fit).collect::<Result<_>>()?
            }
        };
        self.set
            .warnings
            .extend(settings.overrides(name).into_iter().chain(package.doubts.clone()));
        self.set.roots.push(root.to_owned());
        self.set.may_lack_tests |= package.may_lack_tests;
        let position = self.set.add(problem, solvers);
        self.set.packages.push((position, package));
        Ok(self.set.packages.len() - 1)
    }

    /// Adds the problem of the package at `root`, with the cases that `part` leads to.
    pub fn add_package(
        &mut self,
        part: &Part,
        root: &Path,
        name: &str,
        solvers: Solvers,
    ) -> Result<()> {
        let known = self.add_problem_of(root, name, solvers)?;
        let (problem, package) = (self.set.packages[known].0, &self.set.packages[known].1);
        let below = fs::relative_to(root, &part.inputs.path).unwrap_or_default();
        // A run names a case by its path below the given one, as in any folder.
        let top = if part.inputs.path.is_dir() { &below } else { below.parent().unwrap_or(&below) };
        let found =
            package.cases_below(&below, (self.config.flags.command == Command::Run).then_some(top));
        let first = self.cases.len();
        if found.is_empty() || part.inputs.expected.is_some() {
            // These are the user's own cases, kept in the package, or its cases with the user's answers.
            let folder = self.read_folder(part)?;
            self.list_folder(&folder, part, &|_| problem);
            let package = &self.set.packages[known].1;
            for case in &mut self.cases[first..] {
                case.extra = package.extra_of(case.view().input.path().as_deref()).into();
            }
            if self.cases[first..].iter().any(|case| case.view().answer.is_none()) {
                package.lend_main_solution(&mut self.set.problems[problem]);
            }
            return Ok(());
        }
        self.set.is_partial |= found.len() < package.cases.len();
        // Whoever names nothing but ignored cases means to run them.
        let are_named =
            below != PathBuf::new() && found.iter().all(|case| case.matches(&self.config.ignore));
        let found = found.into_iter().map(|case| ListedCase { problem, ..case });
        self.cases.extend(found.map(|case| case.below(&part.prefix)));
        if !are_named {
            self.drop_ignored(first);
        }
        self.ensure_answers(first, &self.set.packages[known].1)
    }

    /// Refuses to judge the cases of `package` from `first` on, if one can never have its answer.
    fn ensure_answers(&self, first: usize, package: &Package) -> Result<()> {
        let lacks_answer = |case: &&ListedCase| {
            let may_be_written =
                case.view().input.call().is_some_and(GeneratorCall::may_write_answer);
            let can_be_made = !matches!(case.input, Input::Made(Generator::Missing(_)));
            case.answer.is_none()
                && package.problem.reference_on(&case.extra).is_none()
                && !may_be_written
                && can_be_made
        };
        let judges = !matches!(self.config.flags.command, Command::List | Command::Gen);
        match self.cases[first..].iter().find(lacks_answer) {
            Some(case) if judges && package.problem.needs_answer => {
                let (root, name) = (show::path(&package.root), &case.name);
                let error =
                    error!("{root}: {name} has no answer, and no main solution to make one");
                Err(error.with_help("--ref names a program that does"))
            }
            _ => Ok(()),
        }
    }

    /// Applies `ignore` to the cases from `first` on.
    pub fn drop_ignored(&mut self, first: usize) {
        for case in self.cases.extract_if(first.., |case| case.matches(&self.config.ignore)) {
            let file = case.view().input.path().unwrap_or(case.path);
            self.set.ignored.push((file, Reason::IgnoreSetting));
            self.ignored_names.extend(case.aliases.into_iter().chain([case.name]));
        }
    }

    /// Warns of each glob of `ignore` that has matched nothing.
    pub fn warn_of_unmatched_ignore(&mut self) {
        let has_match = |glob: &Globs| self.ignored_names.iter().any(|name| glob.matches(name));
        for glob in self.config.ignore.unmatched(&has_match) {
            let place = self.config.document.place_of(&["ignore"]).unwrap_or_default();
            self.set.warnings.push(format!("{place}: `{glob}` in `ignore` matches no file"));
        }
    }

    /// Puts the cases into their groups.
    pub fn finish(self) -> Result<ProblemSet> {
        let all_settings =
            Vec::from_iter((0..self.set.problems.len()).map(|position| self.settings_of(position)));
        let Self { config, mut set, mut cases, .. } = self;
        if cases.is_empty() {
            let has_ignored =
                set.ignored.iter().any(|(_, reason)| *reason == Reason::IgnoreSetting);
            return Err(match config.has_cases() && !has_ignored {
                true => Error::new("there are no cases")
                    .with_help("-p names a problem whose cases are in the config"),
                false => Error::new("`ignore` leaves out every case"),
            });
        }
        let is_class = config.flags.command == Command::Grade;
        let mut by_problem: Vec<Vec<_>> = set.problems.iter().map(|_| Vec::new()).collect();
        cases.iter_mut().for_each(|case| by_problem[case.problem].push(case));
        let by_problem = by_problem.iter_mut().enumerate();
        for (position, cases) in by_problem.filter(|(_, cases)| !cases.is_empty()) {
            let name = builtin::spell(&set.problems[position].name);
            let package =
                set.packages.iter().find(|found| found.0 == position).map(|found| &found.1);
            let warnings = groups::apply(cases, all_settings[position].groups(), package, name);
            set.warnings.extend(course::share_out(cases, set.problems[position].worth, name));
            if !set.is_partial {
                set.warnings.extend(warnings);
            }
            if is_class && cases.iter().all(|case| case.extra.grouping.is_none()) {
                groups::share_equally(cases);
            }
        }
        Ok(ProblemSet { cases: Cases::List(cases), ..set })
    }
}

/// The jury of `package` on all its cases, as the package has it: no setting for solutions applies.
pub fn jury_set(package: &Package, config: &Config) -> ProblemSet {
    let mut cases = package.cases_below(Path::new(""), None);
    cases.retain(|case| !case.matches(&config.ignore));
    // The user's checker or interactor still counts, since the package's own may not run here.
    let (own, mut problem) = (&package.own_problem, package.problem.clone());
    (problem.limits, problem.isolation, problem.under) = (own.limits, Isolation::None, None);
    problem.validators.clear();
    if problem.partner().is_none() {
        problem.kind = own.kind.clone();
    }
    let mut jury = package.jury.clone();
    for solver in &mut jury {
        if let Method::Program(program) = &mut solver.method {
            program.time_factor = time_factor_of(program, &config.languages);
        }
    }
    ProblemSet::of_one(problem, jury, cases)
}
