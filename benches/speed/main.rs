//! Times caserun against its baselines: `cargo bench`, or `cargo bench -- NAME...` for some parts.
//!
//! Each part makes its own cases, runs the contenders in turn, checks that their answers agree,
//! and prints medians. It needs `gcc`, `g++` and `python3`.

#![allow(clippy::print_stdout, clippy::unwrap_used)]

mod batches;
mod checkers;
mod contest;
mod harness;
mod making;
mod runtimes;
mod scaling;
mod shapes;
mod solvers;
mod workflows;

use harness::Bench;

type Part = (&'static str, fn(&Bench));

const PARTS: &[Part] = &[
    ("money", solvers::money_copy),
    ("comeback", solvers::comeback_king),
    ("tier", solvers::tier_rank),
    ("relaxed", solvers::relaxed),
    ("tiny", batches::tiny_cases),
    ("spawn", batches::commands),
    ("jobs", batches::parallel),
    ("checkers", checkers::white_space),
    ("scaling", scaling::all),
    ("edit", workflows::edit_to_verdict),
    ("contest", contest::among_many),
    ("stress", workflows::stress),
    ("stress-python", runtimes::stress_in_python),
    ("shape-rounds", shapes::rounds),
    ("shape-speed", shapes::throughput),
    ("interact", workflows::interaction),
];

/// These take minutes, write gigabytes or need another program, so they run only by name.
const OPT_IN: &[Part] = &[
    ("grade", workflows::grading),
    ("grade-java", runtimes::grading_java),
    ("shim", runtimes::shim),
    ("regrade", scaling::regrading),
    ("harden", shapes::hardening),
    ("verify", workflows::verifying),
    ("gen", making::against_peers),
    ("gen-memory", making::memory),
    ("huge", checkers::huge_output),
    ("million", batches::million),
    ("earlier", batches::against_earlier),
    ("earlier-commands", workflows::against_earlier),
];

fn main() {
    let all = || PARTS.iter().chain(OPT_IN);
    let named = |word: String| {
        let names: Vec<_> = all().map(|(name, _)| name).collect();
        *all().find(|(name, _)| *name == word).unwrap_or_else(|| panic!("the parts are {names:?}"))
    };
    let wanted: Vec<_> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).map(named).collect();
    for (name, part) in if wanted.is_empty() { PARTS } else { &wanted } {
        println!("\n{name}");
        part(&Bench::new());
    }
}
