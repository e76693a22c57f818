//! Applies the user's settings to a problem. A flag beats the config, which beats the problem's own.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::checker::{self, CheckerChoice};
use crate::build::{anchored, time_factor_of};
use crate::builtin;
use crate::config::values::Parsed;
use crate::config::{Config, Groups, ProblemConfig, ProblemSettings, ShapeSource, values};
use crate::error::{Error, Result};
use crate::model::{
    CaseExtra, Checker, Communication, Comparison, FileNames, Helper, Isolation, Kind, LimitOrigin,
    Limits, Loose, Method, Objective, Problem, ProblemName, Program, Protocol, Solver, Timing,
    Validator, VplRule, Worth,
};

/// The settings that speak of one problem.
pub struct Settings<'a> {
    config: &'a Config,
    pub table: Option<&'a ProblemConfig>,
    /// The strongest first.
    layers: Vec<&'a ProblemSettings>,
}

impl<'a> Settings<'a> {
    pub fn new(config: &'a Config, table: Option<&'a ProblemConfig>) -> Self {
        let layers = [&config.flags.settings].into_iter().chain(table.map(|table| &table.settings));
        Self { config, table, layers: layers.chain(&config.inherited).collect() }
    }

    /// A table without the flags, to check one that no case uses.
    pub fn of_table_alone(config: &'a Config, table: &'a ProblemConfig) -> Self {
        Self { config, table: Some(table), layers: vec![&table.settings] }
    }

    /// For a problem that is found on disk. Its table is that of `-p`, of its name, or else of `custom`.
    pub fn for_name(config: &'a Config, name: &str) -> Self {
        let own_name = values::problem_name(name);
        let names = [config.chosen_problem.clone(), Some(own_name), Some(ProblemName::Custom)];
        Self::new(config, names.iter().flatten().find_map(|name| config.table_of(name)))
    }

    /// What the strongest layer that has this setting says.
    fn get<T: Clone + 'a>(&self, field: fn(&'a ProblemSettings) -> &'a Option<T>) -> Option<T> {
        self.layers.iter().find_map(|layer| field(layer).clone())
    }

    fn any(&self, switch: fn(&ProblemSettings) -> bool) -> bool {
        self.layers.iter().any(|layer| switch(layer))
    }

    /// An error that points at the table, if there is one.
    pub fn error(&self, rule: String) -> Error {
        match self.table {
            Some(table) => self.config.document.error(table.span.clone(), rule),
            None => Error::new(rule),
        }
    }

    pub fn groups(&self) -> Option<&'a Groups> {
        self.table.map(|table| &table.groups).filter(|groups| !groups.groups.is_empty())
    }

    /// A problem that no package describes.
    pub fn new_problem(&self, name: ProblemName) -> Result<Problem> {
        let mut problem = Problem::new(name);
        if let Some(statement) = problem.builtin().map(|id| &builtin::get(id).statement) {
            problem.limits.time = statement.time_limit;
            problem.limits.memory = statement.memory_limit_mib << 20;
        }
        self.problem(&problem)
    }

    /// `base`, with whatever the settings say instead.
    pub fn problem(&self, base: &Problem) -> Result<Problem> {
        let load = if self.config.flags.generates_by_shape {
            ShapeSource::load_generator
        } else {
            ShapeSource::load
        };
        let shape = self.get(|layer| &layer.shape).as_ref().map(load).transpose()?.map(Arc::new);
        Ok(Problem { shape, ..self.merged(base).map_err(|rule| self.error(rule))? })
    }

    fn merged(&self, base: &Problem) -> Parsed<Problem> {
        let time_limit = self.get(|layer| &layer.time_limit);
        let memory = self.get(|layer| &layer.memory_limit).unwrap_or(base.limits.memory);
        let output = self.get(|layer| &layer.output_limit).unwrap_or(base.limits.output);
        let limits = Limits { time: time_limit.unwrap_or(base.limits.time), memory, output };
        let origin = if time_limit.is_some() { LimitOrigin::User } else { base.timing.origin };
        let named = |program: Program| Validator::new(program.name.clone(), program, &[0, 42]);
        let validator = self.get(|layer| &layer.validator).map(named);
        let (checker, kind) = self.checker_and_kind(base)?;
        let does_without_answers = match &checker {
            Checker::Comparison(_) => false,
            Checker::Program(helper) => {
                helper.protocol == Protocol::Score
                    || matches!(kind, Kind::Interactive(_))
                    || !base.needs_answer
            }
            Checker::OwnScore | Checker::Interactor => true,
        };
        let problem = Problem {
            name: base.name.clone(),
            kind,
            limits,
            limits_stderr: base.limits_stderr,
            timing: Timing { origin, ..base.timing },
            relaxed: self.config.relaxed,
            isolation: self.isolation(),
            finds_leaks: self.any(|layer| layer.leaks),
            under: self.get(|layer| &layer.under),
            validators: validator.map_or(base.validators.clone(), |validator| vec![validator]),
            reference: self.get(|layer| &layer.reference).or(base.reference.clone()),
            shape: None,
            reference_time: None,
            checker,
            any_exit: self.any(|layer| layer.any_exit),
            needs_answer: !does_without_answers && !self.any(|layer| layer.no_answers),
            passes: self.get(|layer| &layer.passes).or(base.passes),
            worth: self.worth()?.unwrap_or(base.worth),
            grader: base.grader.clone(),
        };
        contradiction(&problem).map_or(Ok(problem), |rule| Err(rule.to_owned()))
    }

    fn checker_and_kind(&self, base: &Problem) -> Parsed<(Checker, Kind)> {
        let inherited = base.judges().next().map(|helper| helper.time_limit);
        let time_limit = self.get(|layer| &layer.checker_time_limit).or(inherited);
        let time_limit = time_limit.unwrap_or(Helper::DEFAULT_TIME_LIMIT);
        let stated = base.interactor().map(|helper| helper.program.clone());
        let interactor = self.get(|layer| &layer.interactor).or(stated);
        let choice = CheckerChoice::new(base, &self.layers);
        let (checker, interactor) = checker::choose(&choice, interactor, time_limit)?;
        let files = self.get(|layer| &layer.file_io).unwrap_or(base.files().clone());
        match interactor {
            None if let Kind::Communication(how) = &base.kind => {
                if files != FileNames::default() {
                    return Err("a solution that talks to a manager uses no files".into());
                }
                let manager = Helper { time_limit, ..how.manager.clone() };
                let kind = Kind::Communication(Communication { manager, ..**how }.into());
                let keeps_last_word =
                    base.checker == Checker::Interactor && checker.helper().is_none();
                Ok((if keeps_last_word { Checker::Interactor } else { checker }, kind))
            }
            None => Ok((checker, Kind::Batch(files))),
            Some(interactor) if files == FileNames::default() => {
                Ok((checker, Kind::Interactive(interactor.into())))
            }
            Some(_) => Err("an interactive solution uses no files for its input and output".into()),
        }
    }

    fn isolation(&self) -> Isolation {
        let deciding = self.layers.iter().find(|layer| layer.confine || layer.no_confine);
        let is_default = self.config.flags.default_isolation == Isolation::Confined;
        if deciding.map_or(is_default, |layer| layer.confine) {
            Isolation::Confined
        } else if self.any(|layer| layer.private_dir) {
            Isolation::PrivateFolder
        } else {
            Isolation::None
        }
    }

    fn worth(&self) -> Parsed<Option<Worth>> {
        let open = |objective| Some(Worth::Open { objective, default: None });
        let mut strongest = None;
        for layer in &self.layers {
            strongest = strongest.or(match (layer.max_score, layer.maximize, layer.minimize) {
                (most, false, false) => most.map(Worth::UpTo),
                (None, true, false) => open(Objective::Maximize),
                (None, false, true) => open(Objective::Minimize),
                _ => return Err("give only one of --max-score, --maximize and --minimize".into()),
            });
        }
        Ok(strongest)
    }

    pub fn with(&self) -> Option<Vec<PathBuf>> {
        self.get(|layer| &layer.with)
    }

    pub fn build_and_start(&self) -> [Option<String>; 2] {
        [self.get(|layer| &layer.build), self.get(|layer| &layer.start)]
    }

    /// Whether the user has said if solutions are to be confined.
    pub fn settles_confinement(&self) -> bool {
        self.any(|layer| layer.confine || layer.no_confine)
    }

    /// Takes out of a case in a site's own format whatever the settings say instead. A pattern is no answer to
    /// any other checker, so it keeps its own.
    pub fn apply_to_course_case(&self, extra: &mut CaseExtra) {
        if self.any(|layer| layer.time_limit.is_some()) {
            extra.time_limit = None;
        }
        if let Some(terms) = extra.terms.as_mut().filter(|_| {
            self.any(|layer| layer.checker.is_some() || layer.float_tolerance.is_some())
        }) {
            let is_pattern = |how: &mut _| {
                matches!(how, Comparison::Loose(Loose::Regex | Loose::Vpl(VplRule::Regex)))
            };
            Arc::make_mut(terms).comparison.take_if(|how| !is_pattern(how));
        }
    }

    pub fn has_validator(&self) -> bool {
        self.any(|layer| layer.validator.is_some())
    }

    pub fn has_reference(&self) -> bool {
        self.any(|layer| layer.reference.is_some())
    }

    /// Takes out of a package's case whatever the settings say instead. `base` is the package's problem.
    pub fn apply_to_case(&self, extra: &mut CaseExtra, base: &Problem) {
        CheckerChoice::new(base, &self.layers).apply_to(extra);
        if self.has_validator() {
            extra.validators = None;
        }
        if self.worth().is_ok_and(|worth| worth.is_some()) {
            extra.worth = None;
        }
        if self.any(|layer| layer.time_limit.is_some()) {
            extra.time_limit = None;
        }
        if self.any(|layer| layer.memory_limit.is_some()) {
            extra.memory_limit = None;
        }
        if self.has_reference() {
            extra.reference = None;
        }
    }

    /// The solvers that are `given` on the command line, or else the table's.
    pub fn solvers_or(&self, given: &[Solver]) -> Vec<Solver> {
        self.solvers(match self.table {
            Some(table) if given.is_empty() => table.solvers.clone(),
            _ => given.to_vec(),
        })
    }

    /// The solvers that are to be judged, built as the settings say.
    pub fn solvers(&self, mut solvers: Vec<Solver>) -> Vec<Solver> {
        let flags = self.get(|layer| &layer.compile_flags).unwrap_or_default();
        let is_typed = self.config.flags.settings.compile_flags.is_some();
        let folder = if is_typed { Path::new("") } else { self.config.document.folder() };
        for solver in &mut solvers {
            if let Method::Program(program) = &mut solver.method {
                // A copy in the cache is not where the user has written the flags.
                let is_copy =
                    program.folder.as_deref().is_some_and(|folder| self.config.cache.holds(folder));
                let place =
                    |flag: &String| if is_copy { anchored(flag, folder) } else { flag.clone() };
                program.build.flags.extend(flags.iter().map(place));
                program.build.sanitize |= self.any(|layer| layer.sanitize);
                program.build.finds_leaks = self.any(|layer| layer.leaks);
                program.build.is_under_tool = self.any(|layer| layer.under.is_some());
                program.time_factor = time_factor_of(program, &self.config.languages);
            }
        }
        solvers
    }

    /// A warning for each setting that replaces something which the package `name` says.
    pub fn overrides(&self, name: &str) -> Vec<String> {
        let flags = || self.config.flags.settings.overrides();
        let mut found: Vec<_> = flags()
            .map(|[_, flag, subject]| format!("{flag} overrides the {subject} of {name}"))
            .collect();
        if let Some(table) = self.table {
            let groups = self.groups().map(|_| ["group", "", "groups"]);
            for [key, _, subject] in table.settings.overrides().chain(groups) {
                if flags().all(|[stronger, ..]| stronger != key) {
                    let place = self.config.document.place_of(&["problem", &table.key, key]);
                    let place = place.unwrap_or_default();
                    let setting = format!("`{key}` in [problem.{}]", table.key);
                    found.push(format!("{place}: {setting} overrides the {subject} of {name}"));
                }
            }
        }
        found
    }
}

fn contradiction(problem: &Problem) -> Option<&'static str> {
    let is_compared = matches!(problem.checker, Checker::Comparison(_));
    let can_ask_for_passes = problem.judges().any(|helper| helper.protocol == Protocol::Kattis);
    if is_compared && !problem.needs_answer {
        Some("only a checker program can do without answers")
    } else if is_compared && matches!(problem.worth, Worth::Open { default: None, .. }) {
        Some("--maximize and --minimize need a checker that gives scores")
    } else if problem.finds_leaks && !cfg!(target_os = "linux") {
        Some("--leaks needs Linux, since the leak checker works nowhere else")
    } else if problem.passes > Some(1) && !can_ask_for_passes {
        Some("only a `kattis` checker program or interactor can ask for passes")
    } else {
        None
    }
}
