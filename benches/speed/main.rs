//! Times caserun against its baselines: `cargo bench`, or `cargo bench -- NAME...` for some parts.
//!
//! Each part makes its own cases, runs the contenders in turn, checks that their answers agree,
//! and prints medians. It needs `gcc` and `g++`.

#![allow(clippy::print_stdout, clippy::unwrap_used)]

mod batches;
mod harness;
mod solvers;

use harness::Bench;

type Part = (&'static str, fn(&Bench));

const PARTS: [Part; 8] = [
    ("money", solvers::money_copy),
    ("comeback", solvers::comeback_king),
    ("tier", solvers::tier_rank),
    ("relaxed", solvers::relaxed),
    ("tiny", batches::tiny_cases),
    ("spawn", batches::commands),
    ("jobs", batches::parallel),
    ("compare", batches::huge_output),
];
/// Only by name: `million` writes about 5 GB of small files, and `earlier` needs another build.
const OPT_IN: [Part; 2] = [("million", batches::million), ("earlier", batches::against_earlier)];

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_wanted = |(name, _): &&Part| wanted.iter().any(|word| word == name);
    let parts: Vec<_> = match wanted.len() {
        0 => PARTS.iter().collect(),
        _ => PARTS.iter().chain(&OPT_IN).filter(is_wanted).collect(),
    };
    assert!(
        parts.len() >= wanted.len(),
        "the parts are {:?}, million and earlier",
        PARTS.map(|(name, _)| name)
    );
    for (name, part) in parts {
        println!("\n{name}");
        part(&Bench::new());
    }
}
