//! A problem: how any solution of it is run and judged.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{
    Bound, CaseExtra, Checker, Comparison, Helper, Limits, Program, Solver, Validator, Worth,
};
use crate::shape::Shape;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BuiltinId {
    MoneyCopy,
    TierRank,
    ComebackKing,
    ComebackKingNormal,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ProblemName {
    Builtin(BuiltinId),
    /// Whichever built-in problem the input turns out to be.
    Auto,
    /// The problem of a program that was given without one.
    Custom,
    Named(String),
    /// Stands in for the problem of a case that no rule matches.
    Unmatched,
}

/// What all the cases of a problem share. What differs between them is in [`CaseExtra`].
#[derive(Clone, Debug)]
pub struct Problem {
    pub name: ProblemName,
    pub kind: Kind,
    pub limits: Limits,
    /// Standard error counts towards the output limit too.
    pub limits_stderr: bool,
    pub timing: Timing,
    /// A built-in problem's input may go beyond its statement's limits.
    pub relaxed: bool,
    pub isolation: Isolation,
    /// A leak or another memory error fails a case.
    pub finds_leaks: bool,
    /// The program that starts each solution, which it is given as its last arguments.
    pub under: Option<Program>,
    pub validators: Vec<Validator>,
    /// Every input must have it, besides passing the validators.
    pub shape: Option<Arc<Shape>>,
    /// Makes an answer that is missing.
    pub reference: Option<Program>,
    /// The reference's time limit, if not the generous usual one.
    pub reference_time: Option<Duration>,
    pub checker: Checker,
    /// An exit code other than 0 is no failure.
    pub any_exit: bool,
    /// If false, a missing answer is taken to be empty.
    pub needs_answer: bool,
    /// How many passes a checker may ask for, if the problem is known to have several.
    pub passes: Option<u32>,
    pub worth: Worth,
    /// Grades the groups that have a custom grader.
    pub grader: Option<Program>,
}

/// How a solution gets its input and gives its output.
#[derive(Clone, Debug)]
pub enum Kind {
    Batch(FileNames),
    /// It talks to this interactor.
    Interactive(Box<Helper>),
    Communication(Box<Communication>),
}

/// As in CMS: the processes of a solution talk to a manager, which reads the input.
#[derive(Clone, Debug)]
pub struct Communication {
    pub manager: Helper,
    pub processes: usize,
    pub channel: Channel,
}

/// How a process gets its two pipes to a manager.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Channel {
    /// As paths to open.
    Arguments,
    /// As its standard input and output.
    Streams,
}

impl Communication {
    pub const MOST_PROCESSES: usize = 64;
}

/// The files that a solution uses in its working folder. `None` is the standard stream.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct FileNames {
    pub input: Option<String>,
    pub output: Option<String>,
}

/// How far a solution is kept away from the user's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Isolation {
    /// A command runs where it was named.
    #[default]
    None,
    /// It runs in an empty folder of its own.
    PrivateFolder,
    /// It can touch only that folder.
    Confined,
}

/// Where the time limit comes from, and how it relates to the jury's solutions.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    pub origin: LimitOrigin,
    /// The limit is at least this many times the slowest run that must fit.
    pub above_accepted: f64,
    /// A slow solution should take at least this many times the limit.
    pub below_slow: f64,
    /// An inferred limit is a multiple of this.
    pub resolution: Duration,
    /// It is an error if no limit keeps both margins.
    pub is_strict: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LimitOrigin {
    /// A statement, a package, or caserun's default.
    Stated,
    /// A flag or the config.
    User,
    /// The running times of the jury's solutions.
    Inferred,
}

impl Timing {
    /// The time allowed for a run from which a limit is inferred.
    pub const GENEROUS: Duration = Duration::from_secs(60);

    pub const DEFAULT: Self = Self {
        origin: LimitOrigin::Stated,
        above_accepted: 1.0,
        below_slow: 1.5,
        resolution: Duration::from_secs(1),
        is_strict: false,
    };

    /// The time limit, if the slowest run that must fit takes this long.
    pub fn limit_for(&self, slowest: Duration) -> Duration {
        // In seconds, 0.1 × 3 / 0.1 would come out a hair above 3.
        let least = (slowest.as_nanos() as f64 * self.above_accepted).round();
        let steps = (least / self.resolution.as_nanos() as f64).ceil();
        self.resolution.saturating_mul(steps.max(1.0) as u32)
    }
}

impl Problem {
    pub const DEFAULT_PASSES: u32 = 2;

    /// With every default.
    pub fn new(name: ProblemName) -> Self {
        Self {
            name,
            kind: Kind::Batch(FileNames::default()),
            limits: Limits::DEFAULT,
            limits_stderr: false,
            timing: Timing::DEFAULT,
            relaxed: false,
            isolation: Isolation::None,
            finds_leaks: false,
            under: None,
            validators: Vec::new(),
            shape: None,
            reference: None,
            reference_time: None,
            checker: Checker::Comparison(Comparison::Tokens { tolerance: None }),
            any_exit: false,
            needs_answer: true,
            passes: None,
            worth: Worth::Unstated,
            grader: None,
        }
    }

    pub fn builtin(&self) -> Option<BuiltinId> {
        match self.name {
            ProblemName::Builtin(builtin) => Some(builtin),
            _ => None,
        }
    }

    /// Whether a built-in solver reads the input first, to validate it and to know its answer.
    pub fn is_parsed(&self) -> bool {
        matches!(self.name, ProblemName::Builtin(_) | ProblemName::Auto)
    }

    /// A built-in solver is held only to a time limit that the user has set.
    pub fn builtin_time_limit(&self) -> Option<Duration> {
        (self.timing.origin == LimitOrigin::User).then_some(self.limits.time)
    }

    pub fn interactor(&self) -> Option<&Helper> {
        match &self.kind {
            Kind::Interactive(interactor) => Some(interactor),
            Kind::Batch(_) | Kind::Communication(_) => None,
        }
    }

    /// The interactor or the manager, which a solution talks to.
    pub fn partner(&self) -> Option<&Helper> {
        match &self.kind {
            Kind::Communication(communication) => Some(&communication.manager),
            _ => self.interactor(),
        }
    }

    pub fn files(&self) -> &FileNames {
        match &self.kind {
            Kind::Batch(files) => files,
            Kind::Interactive(_) | Kind::Communication(_) => {
                &FileNames { input: None, output: None }
            }
        }
    }

    /// Whether a solution reads or writes a file in place of a standard stream.
    pub fn uses_files(&self) -> bool {
        *self.files() != FileNames::default()
    }

    /// The checker program and the interactor or the manager, as far as there are any.
    pub fn judges(&self) -> impl Iterator<Item = &Helper> {
        self.checker.helper().into_iter().chain(self.partner())
    }

    /// The programs that take part in judging, other than the solvers and the generators.
    pub fn helpers(&self) -> impl Iterator<Item = &Program> {
        (self.judges().map(|helper| &helper.program))
            .chain(self.validators.iter().map(|validator| &validator.program))
            .chain(&self.reference)
            .chain(&self.grader)
            .chain(&self.under)
    }

    /// Whether even a command gets a working folder of its own, on a case with `extra`.
    pub fn needs_private_folder(&self, extra: &CaseExtra) -> bool {
        let has_terms = extra.terms.as_ref().is_some_and(|terms| terms.needs_private_folder());
        let uses_files =
            self.uses_files() || extra.files.is_some() || has_terms || self.finds_leaks;
        self.isolation != Isolation::None || uses_files || self.passes > Some(1)
    }

    /// How the output of a case with `extra` is compared, unless a program checks it.
    pub fn comparison_on(&self, extra: &CaseExtra) -> Option<Comparison> {
        let own = extra.terms.as_ref().and_then(|terms| terms.comparison);
        match &self.checker {
            Checker::Comparison(how) => own.or(Some(how.with_rules(extra.token_rules))),
            _ => own,
        }
    }

    /// The validators' programs, each once.
    pub fn validator_names(&self) -> Vec<String> {
        let names = self.validators.iter().map(|validator| validator.program.name.clone());
        BTreeSet::from_iter(names).into_iter().collect()
    }

    /// What makes the answer of a case with `extra`, if that has none.
    pub fn reference_on<'a>(&'a self, extra: &'a CaseExtra) -> Option<&'a Program> {
        extra.reference.as_ref().or(self.reference.as_ref())
    }

    /// The limits that `solver` is held to, on a case with `extra`.
    pub fn limits_on(&self, extra: &CaseExtra, solver: &Solver) -> Limits {
        let time = extra.time_limit.unwrap_or(self.limits.time).mul_f64(solver.time_factor());
        Limits { time, memory: extra.memory_limit.unwrap_or(self.limits.memory), ..self.limits }
    }

    /// The limits at which a run is stopped. A run that bounds the time limit may go on beyond it,
    /// to show how long it really takes.
    pub fn limits_for(&self, extra: &CaseExtra, solver: &Solver, bound: Bound) -> Limits {
        let limits = self.limits_on(extra, solver);
        let allowed = match bound {
            Bound::Lower if self.timing.origin == LimitOrigin::Inferred => {
                Timing::GENEROUS.mul_f64(solver.time_factor())
            }
            Bound::Upper => limits.time.mul_f64(self.timing.below_slow),
            Bound::Lower | Bound::Neither => limits.time,
        };
        Limits { time: allowed.max(limits.time), ..limits }
    }
}
