//! The checker that a problem has once the user's settings are applied. A setting that would do
//! nothing is an error.

use std::time::Duration;

use crate::check::kattis_arguments;
use crate::config::ProblemSettings;
use crate::config::values::CheckerKind;
use crate::model::{
    CaseExtra, Checker, Comparison, Helper, Loose, Problem, Program, Protocol, TokenRules,
    Tolerance,
};

/// What the problem and the settings so far have said about the checker.
#[derive(Default)]
pub struct CheckerChoice {
    /// `None` if nobody has named one.
    kind: Option<CheckerKind>,
    command: Option<Program>,
    arguments: Vec<String>,
    /// A setting has replaced the arguments that a package gives its checker on each case.
    replaces_case_options: bool,
    tolerance: Option<f64>,
    /// The tolerance is from a stronger setting than the arguments, so it replaces one among them.
    tolerance_is_stronger: bool,
}

impl CheckerChoice {
    /// What the problem itself says. Only a package or a saved suite says anything.
    fn of(problem: &Problem) -> Self {
        let of_protocol = |helper: &Helper| match helper.protocol {
            Protocol::Kattis => CheckerKind::Kattis,
            Protocol::Cms => CheckerKind::Cms,
            Protocol::Testlib => CheckerKind::Testlib,
            Protocol::Score => CheckerKind::Score,
        };
        let kind = match problem.checker {
            Checker::Comparison(Comparison::Kattis(_)) => Some(CheckerKind::Kattis),
            Checker::Comparison(Comparison::Cms) => Some(CheckerKind::Cms),
            Checker::Comparison(Comparison::Lines) => Some(CheckerKind::Lines),
            Checker::Comparison(Comparison::Exact) => Some(CheckerKind::Exact),
            _ => problem.judges().next().map(of_protocol),
        };
        let command = problem.checker.helper().map(|checker| checker.program.clone());
        let tolerance = match problem.checker {
            Checker::Comparison(Comparison::Tokens { tolerance }) => tolerance,
            _ => None,
        };
        Self { kind, command, tolerance, ..Self::default() }
    }

    /// `layers` has the strongest settings first.
    pub fn new(problem: &Problem, layers: &[&ProblemSettings]) -> Self {
        layers.iter().rfold(Self::of(problem), |choice, layer| choice.under(layer))
    }

    /// Applies the choice to what a package says about the checker on one case.
    pub fn apply_to(&self, extra: &mut CaseExtra) {
        if self.replaces_case_options {
            extra.checker_arguments.clear();
            extra.token_rules = None;
        }
        if let Some((rules, tolerance)) = extra.token_rules.as_mut().zip(self.tolerance) {
            rules.tolerance = Tolerance::binary(tolerance);
        }
    }

    fn under(mut self, stronger: &ProblemSettings) -> Self {
        // The details of one checker mean nothing to another.
        if let Some(kind) = stronger.checker.filter(|&kind| kind != self.kind.unwrap_or_default()) {
            let takes_tolerance =
                matches!(kind, CheckerKind::Tokens | CheckerKind::Kattis | CheckerKind::Numbers);
            let keeps_tolerance = takes_tolerance && stronger.checker_args.is_none();
            let tolerance = if keeps_tolerance { self.tolerance } else { None };
            self = Self { tolerance, replaces_case_options: true, ..Self::default() };
        }
        self.kind = stronger.checker.or(self.kind);
        if let Some(command) = &stronger.checker_command {
            self.command = Some(command.clone());
            self.tolerance = None;
        }
        if let Some(arguments) = &stronger.checker_args {
            self.arguments.clone_from(arguments);
            self.replaces_case_options = true;
            if kattis_arguments::parse(arguments).is_ok_and(|rules| rules.tolerance.is_set()) {
                self.tolerance = None;
            }
        }
        if let Some(tolerance) = stronger.float_tolerance {
            self.tolerance = Some(tolerance);
            self.tolerance_is_stronger = stronger.checker_args.is_none();
        }
        self
    }

    fn without_program(&self) -> Result<Checker, String> {
        let Self { arguments, tolerance, .. } = self;
        Ok(Checker::Comparison(match self.kind.unwrap_or_default() {
            CheckerKind::Testlib => {
                return Err("the checker `testlib` needs --checker-cmd or `checker_command`".into());
            }
            CheckerKind::Kattis => {
                let mut rules = kattis_arguments::parse(arguments)?;
                if tolerance.is_some() && rules.tolerance.is_set() && !self.tolerance_is_stronger {
                    return Err("the checker arguments give a tolerance for the second time".into());
                }
                rules.tolerance = tolerance.map_or(rules.tolerance, Tolerance::binary);
                Comparison::Kattis(rules)
            }
            _ if !arguments.is_empty() => {
                return Err("checker arguments need the checker `kattis` or `testlib`".into());
            }
            kind if tolerance.is_some()
                && !matches!(kind, CheckerKind::Tokens | CheckerKind::Numbers) =>
            {
                return Err(
                    "a float tolerance needs the checker `tokens` or `kattis`, or `numbers`".into(),
                );
            }
            kind => {
                return Ok(kind
                    .comparison(*tolerance)
                    .map_or(Checker::OwnScore, Checker::Comparison));
            }
        }))
    }
}

/// The checker, and `interactor` with the protocol that goes with it.
pub fn choose(
    choice: &CheckerChoice,
    interactor: Option<Program>,
    time_limit: Duration,
) -> Result<(Checker, Option<Helper>), String> {
    let helper = |protocol, program, arguments: &[String]| {
        let arguments = arguments.to_vec();
        Helper { protocol, program, arguments, time_limit }
    };
    let interactor = interactor.map(|program| match choice.kind {
        Some(CheckerKind::Kattis) => helper(Protocol::Kattis, program, &choice.arguments),
        _ => helper(Protocol::Testlib, program, &[]),
    });

    let protocol = match (choice.kind, &choice.command, &interactor) {
        (Some(CheckerKind::Kattis), Some(_), Some(_)) => {
            let rule = "a `kattis` interactor is the checker too, so it takes no checker command";
            return Err(rule.into());
        }
        (Some(CheckerKind::Kattis), None, Some(_)) if choice.tolerance.is_none() => None,
        (None | Some(CheckerKind::Testlib), None, Some(_))
            if choice.tolerance.is_none() && choice.arguments.is_empty() =>
        {
            None
        }
        (Some(CheckerKind::Kattis), None, Some(_)) => {
            return Err("an interactor takes no float tolerance, only checker arguments".into());
        }
        (_, None, _) => return Ok((choice.without_program()?, interactor)),
        (Some(CheckerKind::Testlib), ..) | (None, _, Some(_)) => Some(Protocol::Testlib),
        (Some(CheckerKind::Kattis), ..) => Some(Protocol::Kattis),
        (Some(CheckerKind::Cms), ..) => Some(Protocol::Cms),
        (Some(CheckerKind::Score), ..) => Some(Protocol::Score),
        _ => {
            let kinds = "`testlib` or `kattis`, `cms` or `score`";
            return Err(format!("a checker command needs the checker {kinds}"));
        }
    };
    if choice.tolerance.is_some() {
        return Err("a checker command takes no float tolerance, only checker arguments".into());
    }
    let program = protocol.zip(choice.command.clone());
    let checker = program.map(|(protocol, program)| helper(protocol, program, &choice.arguments));
    Ok((checker.map(Box::new).map_or(Checker::Interactor, Checker::Program), interactor))
}

/// `1e6` is an easy slip for `1e-6`, and accepts nearly any number.
pub fn warning(checker: &Checker) -> Option<String> {
    let tolerance = match checker {
        Checker::Comparison(
            Comparison::Tokens { tolerance } | Comparison::Loose(Loose::Numbers { tolerance }),
        ) => *tolerance,
        Checker::Comparison(Comparison::Kattis(TokenRules { tolerance, .. })) => {
            tolerance.absolute.into_iter().chain(tolerance.relative).reduce(f64::max)
        }
        _ => None,
    };
    let tolerance = tolerance.filter(|&tolerance| tolerance >= 1.0)?;
    Some(format!("a float tolerance of {tolerance} accepts very wrong numbers; try 1e-6"))
}
