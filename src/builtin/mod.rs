//! The built-in problems. Each is a folder that implements [`Problem`], and an entry in [`BUILTINS`].

mod comeback_king;
mod erased;
mod explanation;
mod money_copy;
mod problem;
pub mod suite;
#[cfg(test)]
mod tests;
mod tier_rank;

use std::time::Duration;

use comeback_king::ComebackKing;
pub use erased::{Builtin, Detail, Statement};
use money_copy::MoneyCopy;
use tier_rank::TierRank;

use crate::model::{BuiltinId, InvalidInput, ProblemName};
use crate::text::{Mistake, Pointer, decode, show};

/// In the order of `BuiltinId`.
pub static BUILTINS: [Builtin; 4] = [
    Builtin::of::<MoneyCopy>(Statement {
        id: BuiltinId::MoneyCopy,
        name: "money-copy",
        number: "31913",
        about: "The least capital with which trades make money without bound",
        time_limit: Duration::from_secs(2),
        memory_limit_mib: 1024,
        subset_of: None,
    }),
    Builtin::of::<TierRank>(Statement {
        id: BuiltinId::TierRank,
        name: "tier-rank",
        number: "30035",
        about: "The range of ranks behind a claimed tier",
        time_limit: Duration::from_secs(1),
        memory_limit_mib: 256,
        subset_of: None,
    }),
    Builtin::of::<ComebackKing<50_000>>(Statement {
        id: BuiltinId::ComebackKing,
        name: "comeback-king",
        number: "20418",
        about: "Who climbs most while a scoreboard unfreezes",
        time_limit: Duration::from_secs(3),
        memory_limit_mib: 512,
        subset_of: None,
    }),
    Builtin::of::<ComebackKing<50>>(Statement {
        id: BuiltinId::ComebackKingNormal,
        name: "comeback-king-normal",
        number: "20417",
        about: "The same, with at most 50 contestants",
        time_limit: Duration::from_secs(1),
        memory_limit_mib: 512,
        subset_of: Some(BuiltinId::ComebackKing),
    }),
];

pub fn get(id: BuiltinId) -> &'static Builtin {
    &BUILTINS[id as usize]
}

/// Looks a problem up by its name or its BOJ number.
pub fn find(name: &str) -> Option<&'static Builtin> {
    BUILTINS.iter().find(|builtin| name == builtin.name() || name == builtin.statement.number)
}

/// A problem's name in reports and messages.
pub fn spell(problem: &ProblemName) -> &str {
    match problem {
        ProblemName::Builtin(id) => get(*id).name(),
        ProblemName::Auto => "auto",
        ProblemName::Custom => "custom",
        ProblemName::Named(name) => name,
        ProblemName::Unmatched => "none",
    }
}

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    BUILTINS.iter().map(|builtin| builtin.name())
}

/// The largest input that is read at all: room for the largest valid one, in UTF-16.
pub fn max_input_size(relaxed: bool) -> u64 {
    if relaxed { 512 << 20 } else { 64 << 20 }
}

/// The complaint about an input beyond [`max_input_size`].
pub fn too_large(relaxed: bool) -> InvalidInput {
    let limit = show::size(max_input_size(relaxed));
    let wider = show::size(max_input_size(true));
    InvalidInput {
        problem: None,
        pointer: None,
        rule: format!("the file is too large: a built-in problem's input is at most {limit}"),
        help: (!relaxed).then(|| format!("--relaxed takes up to {wider}")),
    }
}

/// The problem whose format `input` has, going by the line after the header.
///
/// No parser accepts a file that this does not give to it. Going by shape rather than by trying
/// each parser means that a header beyond its limits still gets the right problem's complaint.
pub fn recognise(input: &[u8]) -> Option<&'static Builtin> {
    // The two lines that tell are short, and decoding the rest would be wasted.
    let start = &input[..input.len().min(32 << 10)];
    recognise_plain(&decode::to_plain(start)).or_else(|| recognise_plain(&decode::to_plain(input)))
}

fn recognise_plain(text: &[u8]) -> Option<&'static Builtin> {
    let lines = text.split(|&byte| byte == b'\n' || byte == b'\r');
    let mut records = lines.map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
    let header = records.next()?;
    let record = records.next()?;
    // What is not a header of ours makes the next line meaningless.
    header.first().filter(|byte| byte.is_ascii_digit())?;
    candidates().find(|builtin| builtin.resembles(record))
}

fn candidates() -> impl Iterator<Item = &'static Builtin> {
    BUILTINS.iter().filter(|builtin| builtin.statement.subset_of.is_none())
}

/// Solves `input` as `problem`, or as the problem that it turns out to be.
pub fn solve(
    problem: Option<&'static Builtin>,
    input: &[u8],
    relaxed: bool,
    detail: Detail,
) -> Result<(&'static Builtin, String), InvalidInput> {
    let text = decode::to_plain(input);
    let Some(builtin) = problem.or_else(|| recognise_plain(&text)) else {
        return solve_as_any(&text, relaxed, detail);
    };
    let mistake = match builtin.solve(&text, relaxed, detail) {
        Ok(output) => return Ok((builtin, output)),
        Err(mistake) => mistake,
    };
    let other = candidates().find(|other| other.solve(&text, relaxed, Detail::Answer).is_ok());
    let help = other.map(|other| format!("this is a valid {} input", other.name()));
    Err(invalid(Some(builtin), &text, *mistake.with_help(help)))
}

/// Tries every parser, and complains as the one that got furthest.
fn solve_as_any(
    text: &[u8],
    relaxed: bool,
    detail: Detail,
) -> Result<(&'static Builtin, String), InvalidInput> {
    let mut failures = Vec::new();
    for builtin in candidates() {
        match builtin.solve(text, relaxed, detail) {
            Ok(output) => return Ok((builtin, output)),
            Err(mistake) => failures.push((builtin, mistake)),
        }
    }
    failures.sort_by_key(|(_, mistake)| std::cmp::Reverse(mistake.span.start));
    let (builtin, mut mistake) = failures.remove(0);
    let is_clear_lead = failures.iter().all(|(_, other)| other.span.start < mistake.span.start);
    if !text.trim_ascii().is_empty() {
        let help = "no built-in problem fits this file; to run your own solver, pass --cmd";
        mistake.help.get_or_insert(help.to_owned());
    }
    Err(invalid(is_clear_lead.then_some(builtin), text, *mistake))
}

fn invalid(problem: Option<&Builtin>, text: &[u8], mistake: Mistake) -> InvalidInput {
    InvalidInput {
        problem: problem.map(|builtin| builtin.statement.id),
        pointer: Some(Box::new(Pointer::new(text, mistake.span))),
        rule: mistake.rule,
        help: mistake.help,
    }
}
