//! Which checker a problem's options add up to. A setting that would do nothing is an error.

use std::time::Duration;

use super::options::ProblemOptions;
use super::values::CheckerKind;
use crate::check::{Checker, CheckerProgram, Comparison, Protocol, kattis_rules};

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(30);

pub fn choose(options: &ProblemOptions) -> Result<Checker, String> {
    let kind = options.checker.unwrap_or(CheckerKind::Tokens);
    let mut arguments = options.checker_args.clone().unwrap_or_default();
    let tolerance = options.float_tolerance;

    if let Some(program) = options.checker_command.clone() {
        let protocol = match kind {
            CheckerKind::Testlib => Protocol::Testlib,
            CheckerKind::Kattis => Protocol::Kattis,
            _ => return Err("a checker command needs the checker `testlib` or `kattis`".to_owned()),
        };
        if tolerance.is_some() {
            return Err(
                "a checker command takes no float tolerance, only checker arguments".to_owned()
            );
        }
        let time_limit = options.checker_time_limit.unwrap_or(DEFAULT_TIME_LIMIT);
        return Ok(Checker::Program(CheckerProgram { protocol, program, arguments, time_limit }));
    }

    Ok(Checker::Comparison(match kind {
        CheckerKind::Testlib => {
            return Err("the checker `testlib` needs --checker-cmd or `checker_command`".to_owned());
        }
        CheckerKind::Kattis => {
            arguments
                .extend(tolerance.iter().flat_map(|t| ["float_tolerance".into(), t.to_string()]));
            Comparison::Kattis(kattis_rules(&arguments)?)
        }
        _ if !arguments.is_empty() => {
            return Err("checker arguments need the checker `kattis` or `testlib`".to_owned());
        }
        CheckerKind::Tokens => Comparison::Tokens { tolerance },
        _ if tolerance.is_some() => {
            return Err("a float tolerance needs the checker `tokens` or `kattis`".to_owned());
        }
        CheckerKind::Lines => Comparison::Lines,
        CheckerKind::Exact => Comparison::Exact,
    }))
}
