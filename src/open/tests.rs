use std::path::Path;
use std::time::Duration;

use proptest::prelude::*;

use super::rules::RuleProblems;
use super::{Opener, ProblemSet};
use crate::builtin::spell;
use crate::config::values::{self, CheckerKind};
use crate::config::{Config, Document, Options, ProblemSettings, name_programs};
use crate::error::Result;
use crate::model::{Checker, Comparison, Problem};
use crate::seeded;

const EXAMPLE: &str = r#"
input_dir = "data"
jobs = 3
[[rule]]
match = ["sum/*", "*.dat"]
problem = "sum"
[[rule]]
match = "ranks/**"
problem = 30035
[problem.sum]
command = "python3 'my sol.py'"
time_limit = "1.5s"
memory_limit = "64MB"
checker = "testlib"
checker_command = ["./check"]
"#;

/// The config, the problems of a plain folder, and the position of each rule's problem.
struct Read {
    config: Config,
    set: ProblemSet,
    of_rule: Vec<usize>,
}

fn read(text: impl AsRef<[u8]>, flags: &Options) -> Result<Read> {
    let config = Config::of(
        Document::new(Path::new("sub/config.toml"), text.as_ref())?,
        flags.clone(),
        Default::default(),
    )?;
    let mut set = ProblemSet::default();
    let of_rule =
        RuleProblems::add_to(&mut set, &config, &name_programs(flags.solvers.clone()), None)?
            .of_rule;
    Ok(Read { config, set, of_rule })
}

fn problem_of<'a>(loaded: &'a Read, case: &str) -> &'a Problem {
    &loaded.set.problems[loaded.of_rule[loaded.config.rules.first_match(case).unwrap()]]
}

#[test]
fn the_first_matching_rule_picks_the_problem() {
    let loaded = read(EXAMPLE, &Options::default()).unwrap();
    for (case, problem) in
        [("sum/1.in", "sum"), ("ranks/a/1.DAT", "sum"), ("ranks/a/1.in", "tier-rank")]
    {
        assert_eq!(spell(&problem_of(&loaded, case).name), problem);
    }
    assert!(loaded.config.rules.first_match("sum/deeper/1.in").is_none());
    let opener = Opener::new(&loaded.config).unwrap();
    assert_eq!(opener.inputs().path, Path::new("sub/data"));
    assert_eq!(opener.output, Path::new("sub/outputs"));
    let limits = problem_of(&loaded, "sum/1.in").limits;
    assert_eq!((limits.time, limits.memory), (Duration::from_millis(1500), 64 << 20));
    assert_eq!(problem_of(&loaded, "ranks/1.in").limits.memory, 256 << 20);
}

#[test]
fn flags_beat_the_config() {
    let time_limit = Some(Duration::from_secs(7));
    let checker = Some(CheckerKind::Exact);
    let judging = ProblemSettings { time_limit, checker, ..ProblemSettings::default() };
    let paths = vec!["here".into()];
    let problem = Some("sum".into());
    let solvers = vec![values::program("./mine").unwrap()];
    let flags =
        Options { paths, jobs: Some(1), problem, solvers, settings: judging, ..Options::default() };
    let loaded = read(EXAMPLE, &flags).unwrap();
    let problem = &loaded.set.problems[0];
    assert_eq!(Opener::new(&loaded.config).unwrap().inputs().path, Path::new("here"));
    assert_eq!(loaded.config.jobs, 1);
    assert_eq!((spell(&problem.name), &*loaded.set.solvers[0][0].name), ("sum", "mine"));
    assert_eq!((problem.limits.time.as_secs(), problem.limits.memory), (7, 64 << 20));
    assert!(matches!(problem.checker, Checker::Comparison(Comparison::Exact)));
}

#[test]
fn any_spelling_of_the_file_reads_the_same() {
    let utf16: Vec<_> =
        format!("\u{FEFF}{EXAMPLE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let spellings = [
        format!("\u{FEFF}{EXAMPLE}\u{1A}"),
        EXAMPLE.replace('\n', "\r\n"),
        EXAMPLE.replace('\n', "\r"),
        EXAMPLE.replace(" = ", "\u{A0}=\t\u{200B}"),
    ];
    for bytes in spellings.map(String::into_bytes).into_iter().chain([utf16]) {
        let loaded = read(bytes, &Options::default()).unwrap();
        assert_eq!((loaded.config.jobs, spell(&problem_of(&loaded, "x.dat").name)), (3, "sum"));
    }
}

#[test]
fn a_mistake_is_pointed_at_and_explained() {
    let rule = |problem: &str| format!("[[rule]]\nmatch = '*'\nproblem = '{problem}'\n");
    let table = |body: &str| format!("[problem.x]\ncommand = 'cat'\n{body}");
    let solver = |body: &str| format!("[[problem.x.solver]]\ncommand = 'cat'\n{body}\n");
    let mistakes = [
        ("\ninput_dri = 'x'".to_owned(), ":2:1: unknown key", "did you mean `input_dir`?"),
        ("baseURL = 'x'".to_owned(), ":1:1:", "--no-config"),
        ("time_limit = '1s'".to_owned(), ":1:1:", "belongs in a [problem.NAME] table"),
        ("checker_time_limit = '1s'".to_owned(), ":1:1:", "belongs in a [problem.NAME] table"),
        (rule("auto") + "jobs = 2", ":4:1:", "belongs at the top"),
        (rule("tier-rnak"), ":3:11: unknown problem", "did you mean `tier-rank`?"),
        ("ignore = [\n'ok',\n'[a']".to_owned(), ":3:1:", "bad glob"),
        (r#"input_dir = "C:\Users""#.to_owned(), ":1:", "Windows path"),
        (r#"input_dir = "tests\new""#.to_owned(), ":1:13:", "Windows path"),
        (r"ignore = 'drafts\**'".to_owned(), ":1:10:", "Windows path"),
        (r"problem.x.command = '.\a.exe'".to_owned(), ":1:21:", "Windows path"),
        ("input_dir = “x”".to_owned(), ":1:13:", "straight quotes"),
        ("```toml".to_owned(), ":1:", "Markdown fence"),
        ("jobs = -1".to_owned(), ":1:8:", "whole number"),
        ("reports = ['a.pdf']".to_owned(), ":1:12:", "must end in .csv"),
        (table("time_limit = 2"), ":3:14:", "needs a unit, as in \"2s\""),
        (table("memory_limit = '256'"), ":3:16:", "needs a unit, as in \"256MiB\""),
        (table("checker = 'token'"), ":3:11:", "did you mean `tokens`?"),
        (table("checker = 'testlib'"), ":1:10:", "needs --checker-cmd"),
        (table("checker = 'exact'\nfloat_tolerance = 1e-6"), ":1:10:", "a float tolerance needs"),
        ("problem.x.command = 'cat < in'".to_owned(), ":1:21:", "no shell"),
        (
            "[problem.tier_rank]\ntime_limit = '1s'".to_owned(),
            ":1:10:",
            "did you mean `tier-rank`?",
        ),
        ("[problem.30035]\n[problem.tier-rank]".to_owned(), ":2:10:", "a second table"),
        (solver("expect = ['TEL']"), ":3:11:", "cannot expect `TEL`"),
        (solver("name = '../up'"), ":3:8:", "folder name"),
        (solver("name = 'a'").repeat(2), ":6:8:", "two solvers"),
    ];
    // On Windows, a backslash in single quotes is no mistake.
    let is_mistake = |text: &str| !(cfg!(windows) && text.contains('\\') && text.ends_with('\''));
    for (text, place, advice) in mistakes.into_iter().filter(|(text, ..)| is_mistake(text)) {
        let message =
            read(&text, &Options::default()).err().map(|e| e.to_string()).unwrap_or_default();
        assert!(message.starts_with(&format!("sub/config.toml{place}")), "{text}\n{message}");
        assert!(message.contains(advice), "{text}\n{message}");
    }
}

#[test]
fn among_many_rules_the_first_that_matches_still_wins() {
    let others = ["{y,z}.in", "가/**", "*"].map(String::from);
    let globs = (0..40).map(|number| format!("x{number}*.in")).chain(others);
    let text: String =
        globs.map(|glob| format!("[[rule]]\nmatch = '{glob}'\nproblem = 'auto'\n")).collect();
    let rules = read(&text, &Options::default()).unwrap().config.rules;
    let cases = ["x7.in", "a/x39.IN", "z.in", "\u{1100}\u{1161}/1.in", "ax7.in"];
    assert_eq!(cases.map(|case| rules.first_match(case)), [7, 3, 40, 41, 42].map(Some));
}

#[test]
fn sizes_are_binary_as_on_judges() {
    let sizes = ["256MB", "256 MiB", "0.25g", "262144KB"].map(|text| values::size(text).unwrap());
    assert_eq!(sizes, [256 << 20; 4]);
    assert!(["MB", "-1MB", "0MB", "1XB", "1e30GB"].iter().all(|text| values::size(text).is_err()));
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn no_bytes_make_the_reader_panic(
        place in 0..EXAMPLE.len(),
        removed in 0..8_usize,
        noise in prop_oneof![
            prop::collection::vec(any::<u8>(), 0..6),
            "[\\[\\]{}\"'\\\\=.,*\n\r한0-9e-]{0,5}".prop_map(String::into_bytes),
        ],
    ) {
        let mut bytes = EXAMPLE.as_bytes().to_vec();
        bytes.splice(place..(place + removed).min(bytes.len()), noise);
        if let Err(error) = read(bytes, &Options::default()) {
            prop_assert!(error.to_string().starts_with("sub/config.toml:"), "{}", error);
        }
    }
}
