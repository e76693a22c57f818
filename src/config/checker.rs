//! Which checker the layers add up to. A setting that would do nothing is an error.

use super::kattis_arguments;
use super::layer::{Layers, TaskLayer};
use super::values::CheckerKind;
use crate::model::{
    CheckerSpec, Comparison, Helper, Program, Protocol, Task, TokenRules, Tolerance,
};

/// What the layers so far have said about the checker.
#[derive(Default)]
struct Wishes {
    /// `None` if nobody has named one.
    kind: Option<CheckerKind>,
    command: Option<Program>,
    arguments: Vec<String>,
    /// A package's, in place of arguments.
    rules: Option<TokenRules>,
    tolerance: Option<f64>,
    /// The tolerance is from a stronger layer than the arguments, so it replaces one among them.
    tolerance_is_stronger: bool,
}

impl Wishes {
    /// What a package says, or else nothing.
    fn of(task: &Task) -> Self {
        let kind_of = |helper: &Helper| match helper.protocol {
            Protocol::Testlib => CheckerKind::Testlib,
            Protocol::Kattis => CheckerKind::Kattis,
            Protocol::Cms => CheckerKind::Cms,
            Protocol::Score => CheckerKind::Score,
        };
        let mut wishes = Self::default();
        if let Some(helper) = task.checker.helper().or(task.interactor.as_ref()) {
            wishes.kind = Some(kind_of(helper));
            wishes.command = task.checker.helper().map(|checker| checker.program.clone());
            wishes.arguments.clone_from(&helper.arguments);
        }
        match task.checker {
            CheckerSpec::Comparison(Comparison::Kattis(rules)) => {
                Self { kind: Some(CheckerKind::Kattis), rules: Some(rules), ..wishes }
            }
            CheckerSpec::Comparison(Comparison::Cms) => {
                Self { kind: Some(CheckerKind::Cms), ..wishes }
            }
            _ => wishes,
        }
    }

    fn under(mut self, stronger: &TaskLayer) -> Self {
        // The details of one checker mean nothing to another.
        if let Some(kind) = stronger.checker.filter(|&kind| kind != self.kind.unwrap_or_default()) {
            let takes_tolerance = matches!(kind, CheckerKind::Tokens | CheckerKind::Kattis);
            let tolerance =
                self.tolerance.filter(|_| takes_tolerance && stronger.checker_args.is_none());
            self = Self { tolerance, ..Self::default() };
        }
        self.kind = stronger.checker.or(self.kind);
        if let Some(command) = &stronger.checker_command {
            self.command = Some(command.clone());
            self.tolerance = None;
        }
        if let Some(arguments) = &stronger.checker_args {
            self.arguments.clone_from(arguments);
            self.rules = None;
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

    fn without_program(&self) -> Result<CheckerSpec, String> {
        let Self { arguments, tolerance, .. } = self;
        Ok(CheckerSpec::Comparison(match self.kind.unwrap_or_default() {
            CheckerKind::Testlib => {
                return Err("the checker `testlib` needs --checker-cmd or `checker_command`".into());
            }
            CheckerKind::Kattis => {
                let mut rules =
                    self.rules.map_or_else(|| kattis_arguments::parse(arguments), Ok)?;
                if tolerance.is_some() && rules.tolerance.is_set() && !self.tolerance_is_stronger {
                    return Err("the checker arguments give a tolerance for the second time".into());
                }
                rules.tolerance = tolerance.map_or(rules.tolerance, Tolerance::binary);
                Comparison::Kattis(rules)
            }
            _ if !arguments.is_empty() => {
                return Err("checker arguments need the checker `kattis` or `testlib`".into());
            }
            CheckerKind::Tokens => Comparison::Tokens { tolerance: *tolerance },
            _ if tolerance.is_some() => {
                return Err("a float tolerance needs the checker `tokens` or `kattis`".into());
            }
            CheckerKind::Lines => Comparison::Lines,
            CheckerKind::Exact => Comparison::Exact,
            CheckerKind::Cms => Comparison::Cms,
            CheckerKind::Score => return Ok(CheckerSpec::OwnScore),
        }))
    }
}

/// The checker and the interactor.
pub fn choose(layers: &Layers<'_>, base: &Task) -> Result<(CheckerSpec, Option<Helper>), String> {
    let wishes = layers.0.iter().rfold(Wishes::of(base), |wishes, layer| wishes.under(layer));
    let inherited = base.checker.helper().or(base.interactor.as_ref()).map(|own| own.time_limit);
    let time_limit = layers.get(|layer| &layer.checker_time_limit).or(inherited);
    let time_limit = time_limit.unwrap_or(Helper::DEFAULT_TIME_LIMIT);
    let helper = |protocol, program, arguments: &[String]| Helper {
        protocol,
        program,
        arguments: arguments.to_vec(),
        time_limit,
    };
    let interactor = (layers.get(|layer| &layer.interactor))
        .or(base.interactor.as_ref().map(|interactor| interactor.program.clone()))
        .map(|program| match wishes.kind {
            Some(CheckerKind::Kattis) => helper(Protocol::Kattis, program, &wishes.arguments),
            _ => helper(Protocol::Testlib, program, &[]),
        });

    let protocol = match (wishes.kind, &wishes.command, &interactor) {
        (Some(CheckerKind::Kattis), Some(_), Some(_)) => {
            return Err(
                "a `kattis` interactor is the checker too, so it takes no checker command".into()
            );
        }
        (Some(CheckerKind::Kattis), None, Some(_)) if wishes.tolerance.is_none() => None,
        (None | Some(CheckerKind::Testlib), None, Some(_))
            if wishes.tolerance.is_none() && wishes.arguments.is_empty() =>
        {
            None
        }
        (Some(CheckerKind::Kattis), None, Some(_)) => {
            return Err("an interactor takes no float tolerance, only checker arguments".into());
        }
        (_, None, _) => return Ok((wishes.without_program()?, interactor)),
        (Some(CheckerKind::Testlib), ..) | (None, _, Some(_)) => Some(Protocol::Testlib),
        (Some(CheckerKind::Kattis), ..) => Some(Protocol::Kattis),
        (Some(CheckerKind::Cms), ..) => Some(Protocol::Cms),
        (Some(CheckerKind::Score), ..) => Some(Protocol::Score),
        _ => {
            return Err(
                "a checker command needs the checker `testlib` or `kattis`, `cms` or `score`"
                    .into(),
            );
        }
    };
    if wishes.tolerance.is_some() {
        return Err("a checker command takes no float tolerance, only checker arguments".into());
    }
    let program = protocol.zip(wishes.command.clone());
    let checker = program.map(|(protocol, program)| helper(protocol, program, &wishes.arguments));
    Ok((checker.map_or(CheckerSpec::Interactor, CheckerSpec::Program), interactor))
}

/// `1e6` is an easy slip for `1e-6`, and accepts nearly any number.
pub fn warning(checker: &CheckerSpec) -> Option<String> {
    let tolerance = match checker {
        CheckerSpec::Comparison(Comparison::Tokens { tolerance }) => *tolerance,
        CheckerSpec::Comparison(Comparison::Kattis(rules)) => {
            [rules.tolerance.absolute, rules.tolerance.relative]
                .into_iter()
                .flatten()
                .reduce(f64::max)
        }
        _ => None,
    };
    tolerance.filter(|&tolerance| tolerance >= 1.0).map(|tolerance| {
        format!("a float tolerance of {tolerance} accepts very wrong numbers; a usual one is 1e-6")
    })
}
