//! Which checker the layers add up to. A setting that would do nothing is an error.

use std::time::Duration;

use super::kattis_arguments;
use super::layer::{Layers, TaskLayer};
use super::values::CheckerKind;
use crate::model::{CheckerProgram, CheckerSpec, Comparison, Program, Protocol, Tolerance};

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(30);

/// What the layers so far have said about the checker.
#[derive(Default)]
struct Wishes {
    kind: CheckerKind,
    command: Option<Program>,
    arguments: Vec<String>,
    tolerance: Option<f64>,
    /// The tolerance is from a stronger layer than the arguments, so it replaces one among them.
    tolerance_is_stronger: bool,
}

impl Wishes {
    fn under(mut self, stronger: &TaskLayer) -> Self {
        // The details of one checker mean nothing to another.
        if let Some(kind) = stronger.checker.filter(|&kind| kind != self.kind) {
            let takes_tolerance = matches!(kind, CheckerKind::Tokens | CheckerKind::Kattis);
            let tolerance =
                self.tolerance.filter(|_| takes_tolerance && stronger.checker_args.is_none());
            self = Self { kind, tolerance, ..Self::default() };
        }
        if let Some(command) = &stronger.checker_command {
            self.command = Some(command.clone());
            self.tolerance = None;
        }
        if let Some(arguments) = &stronger.checker_args {
            self.arguments.clone_from(arguments);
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

    fn comparison(&self) -> Result<Comparison, String> {
        let Self { kind, arguments, tolerance, .. } = self;
        Ok(match kind {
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
            CheckerKind::Tokens => Comparison::Tokens { tolerance: *tolerance },
            _ if tolerance.is_some() => {
                return Err("a float tolerance needs the checker `tokens` or `kattis`".into());
            }
            CheckerKind::Lines => Comparison::Lines,
            CheckerKind::Exact => Comparison::Exact,
        })
    }
}

pub fn choose(layers: Layers<'_>) -> Result<CheckerSpec, String> {
    let wishes = layers.0.iter().rfold(Wishes::default(), |wishes, layer| wishes.under(layer));
    let Some(program) = wishes.command.clone() else {
        return wishes.comparison().map(CheckerSpec::Comparison);
    };
    let protocol = match wishes.kind {
        CheckerKind::Testlib => Protocol::Testlib,
        CheckerKind::Kattis => Protocol::Kattis,
        _ => return Err("a checker command needs the checker `testlib` or `kattis`".into()),
    };
    if wishes.tolerance.is_some() {
        return Err("a checker command takes no float tolerance, only checker arguments".into());
    }
    let time_limit = layers.get(|layer| &layer.checker_time_limit).unwrap_or(DEFAULT_TIME_LIMIT);
    let arguments = wishes.arguments;
    Ok(CheckerSpec::Program(CheckerProgram { protocol, program, arguments, time_limit }))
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
