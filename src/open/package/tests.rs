//! No damage to a package makes a reader panic, hang or leave the package.

use std::io::{Cursor, Write};
use std::path::Path;
use std::time::Duration;

use proptest::prelude::*;

use crate::config::{Config, Options};
use crate::model::Timing;
use crate::open::yaml::Yaml;
use crate::open::{ReadFrom, archive};

const KATTIS: &[(&str, &str)] = &[
    (
        "problem.yaml",
        "problem_format_version: 2025-09\ntype: [scoring]\nconstants: {n: {value: 5}}\nlimits:\n  time_limit: 1.5\n  memory: 256\n",
    ),
    ("data/secret/a/test_group.yaml", "max_score: 40\nscore_aggregation: min\nargs: ['{{n}}']\n"),
    (
        "data/secret/b/test_group.yaml",
        "max_score: 60\nrequire_pass: [secret/a]\noutput_validator_args: [float_tolerance, 1e-6]\n",
    ),
    (
        "submissions/submissions.yaml",
        "accepted/*.{py,cpp}: &all\n  score: [1, 100]\n  secret/a: {required: [AC]}\nother: *all\n",
    ),
    ("submissions/accepted/a.py", ""),
    ("data/secret/a/1.in", ""),
    ("data/secret/a/1.ans", ""),
    ("data/secret/b/1.in", ""),
    ("data/secret/b/1.ans", ""),
];
const LEGACY: &[(&str, &str)] = &[
    ("problem.yaml", "type: scoring\ngrading: {objective: min}\nlimits: {time_multiplier: 2.5}\n"),
    (
        "data/testdata.yaml",
        "range: 0 +inf\non_reject: continue\ngrader_flags: avg ignore_sample\naccept_score: 2\n",
    ),
    (".timelimit", "3\n"),
    ("submissions/partially_accepted/a.py", "# @EXPECTED_RESULTS@: CORRECT, TIMELIMIT\n"),
    ("data/secret/1.in", ""),
    ("data/secret/1.ans", ""),
];
const POLYGON: &[(&str, &str)] = &[
    (
        "problem.xml",
        r#"<problem><judging input-file="in.txt"><testset name="tests"><time-limit>1000</time-limit><memory-limit>99999999</memory-limit><test-count>2</test-count><input-path-pattern>t/%02d</input-path-pattern><answer-path-pattern>t/%d.a</answer-path-pattern><tests><test group="1" points="5"/><test cmd="a 1 '2'" group="2" points="5.5"/></tests><groups><group name="2" points-policy="complete-group"><dependencies><dependency group="1"/></dependencies></group></groups></testset></judging><files><executables><executable><source path="a.cpp"/></executable></executables></files><assets><checker><source path="a.cpp" type="cpp.g++17"/></checker><solutions><solution tag="main"><source path="a.cpp"/></solution></solutions></assets></problem>"#,
    ),
    ("t/01", "1\r\n"),
    ("a.cpp", ""),
];
const CMS: &[(&str, &str)] = &[
    (
        "task.yaml",
        "name: a\ntime_limit: 1\nn_input: 1\ninfile: ''\nscore_type: GroupMin\nscore_type_parameters: [[100, 1]]\n",
    ),
    ("gen/GEN", "# ST: 100\n1\n"),
    ("input/input0.txt", ""),
    ("output/output0.txt", ""),
    ("sol/grader.cpp", ""),
];
const GENERATED: &[(&str, &str)] = &[
    ("problem.yaml", ""),
    (
        "generators/generators.yaml",
        "solution: /generators/g.py\ndata:\n  sample:\n    data:\n      - a: {in: '1', ans: '2'}\n      - b: {copy: m/1}\n  secret:\n    include: [sample]\n    data:\n      - c: {generate: 'g.py {seed:2} {count}', count: 3}\n",
    ),
    ("generators/g.py", ""),
    ("generators/m/1.in", ""),
];
const CASES_GEN: &[(&str, &str)] = &[
    ("task.yaml", "name: a\ntime_limit: 1\n"),
    (
        "gen/cases.gen",
        ":GEN default gen/g.py N\n:VAL default gen/g.py $INPUT\n:CONSTRAINT 1 <= $N < 10\n:SUBTASK 40 small\n:COPY gen/g.py\n5\n:SUBTASK 60\n:STDEP small\n:RUN default 9\n",
    ),
    ("gen/g.py", ""),
    ("sol/solution.py", ""),
];
const LIBRARY_CHECKER: &[(&str, &str)] = &[
    (
        "info.toml",
        "title = 'a'\ntimelimit = 2.5\n[[tests]]\nname = 'g.cpp'\nnumber = 2\n[[solutions]]\nname = 'correct.cpp'\nexpect = 'WA'\n[params]\nN = 5\n",
    ),
    ("gen/g.cpp", ""),
    ("sol/correct.cpp", ""),
    ("checker.cpp", ""),
    ("verifier.cpp", ""),
];
const TPS: &[(&str, &str)] = &[
    (
        "problem.json",
        r#"{"name": "a", "type": "Batch", "time_limit": 1.5, "has_grader": false, "has_checker": false}"#,
    ),
    (
        "subtasks.json",
        r#"{"subtasks": {"s": {"index": 0, "score": 0}, "t": {"index": 1, "score": 100}}}"#,
    ),
    ("solutions.json", r#"{"a.cpp": {"verdict": "model_solution", "except": {"s": "correct"}}}"#),
    ("gen/data", "@subtask s\nmanual 1.in\n@testset u\ng 1 2\n@subtask t\n@include s u\n"),
    ("gen/manual/1.in", ""),
    ("gen/g.cpp", ""),
    ("solution/a.cpp", ""),
];
const HYDRO: &[(&str, &str)] = &[
    (
        "testdata/config.yaml",
        "type: default\ntime: 1500ms\nmemory: 256m\nsubtasks:\n  - {id: 1, score: 40, type: min, cases: [{input: 1.in, output: 1.out}]}\n  - {id: 2, score: 60, if: [1], cases: [{input: 1.in, output: 1.out}]}\n",
    ),
    ("problem.yaml", ""),
    ("testdata/1.in", ""),
    ("testdata/1.out", ""),
];
const PACKAGES: [&[(&str, &str)]; 9] =
    [KATTIS, LEGACY, POLYGON, CMS, GENERATED, CASES_GEN, LIBRARY_CHECKER, TPS, HYDRO];

/// Where to cut, how much, and what to put there.
type Damage = (prop::sample::Index, usize, &'static str);

fn damage() -> impl Strategy<Value = Vec<Damage>> {
    let pieces = "|\n|../|/|-|0|99999999999999999999|1e400|[|{|*all|: |\"|<|%|가|\0";
    let pieces = Vec::from_iter(pieces.split('|'));
    let piece = prop::sample::select(pieces);
    prop::collection::vec((any::<prop::sample::Index>(), 0..6_usize, piece), 1..3)
}

fn damaged(mut bytes: Vec<u8>, damage: &[Damage]) -> Vec<u8> {
    for (at, length, piece) in damage {
        let start = at.index(bytes.len() + 1);
        bytes.splice(start..bytes.len().min(start + length), piece.bytes());
    }
    bytes
}

fn read(files: impl IntoIterator<Item = (&'static str, Vec<u8>)>) -> Result<(), String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    let config = Config::load(Options { no_cache: true, ..Options::default() }).unwrap();
    let package = super::read(folder.path(), config.build_context(), &ReadFrom::default())
        .map_err(|error| error.to_string())?;
    for case in &package.cases {
        assert!(crate::fs::resolve(&case.place).starts_with(crate::fs::resolve(folder.path())));
    }
    Ok(())
}

#[test]
fn the_packages_are_read_while_they_are_whole() {
    for files in PACKAGES {
        read(files.iter().map(|(name, text)| (*name, text.as_bytes().to_vec()))).unwrap();
    }
}

proptest! {
    #![proptest_config(crate::seeded(1000))]

    #[test]
    fn a_damaged_package_is_read_or_refused_by_name(format in 0..PACKAGES.len(), file in any::<prop::sample::Index>(), damage in damage()) {
        let with_text: Vec<_> = PACKAGES[format].iter().filter(|(_, text)| !text.is_empty()).collect();
        let target = file.get(&with_text).0;
        let content = |name, text: &str| damaged(text.into(), if name == target { &damage } else { &[] });
        if let Err(error) = read(PACKAGES[format].iter().map(|&(name, text)| (name, content(name, text)))) {
            prop_assert!(error.contains(".tmp"), "{}", error);
        }
    }

    #[test]
    fn a_damaged_zip_is_unpacked_or_refused(damage in damage()) {
        let mut writer = ::zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in LEGACY {
            writer.start_file(*name, ::zip::write::SimpleFileOptions::default()).unwrap();
            writer.write_all(text.as_bytes()).unwrap();
        }
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("p.zip");
        std::fs::write(&path, damaged(writer.finish().unwrap().into_inner(), &damage)).unwrap();
        let config = Config::load(Options { no_cache: true, ..Options::default() }).unwrap();
        match archive::as_folder(&path, config.build_context()) {
            Ok(unpacked) => prop_assert!(config.cache.holds(&unpacked)),
            Err(error) => prop_assert!(error.to_string().contains("p.zip")),
        }
    }
}

#[test]
fn yaml_that_nests_or_multiplies_is_refused() {
    let complaint = |text: &str| Yaml::parse(Path::new("a.yaml"), text).err().unwrap().to_string();
    assert!(complaint(&format!("a: {}", "- ".repeat(100_000))).starts_with("a.yaml:1: "));
    let deep = format!("a: {}1{}", "[".repeat(40), "]".repeat(40));
    assert!(complaint(&deep).contains("nested more than 32 deep"));
    let levels =
        (1..30).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}, *a{0}]\n", level - 1));
    let wide = format!("a0: &a0 x\n{}", levels.collect::<String>());
    assert!(complaint(&wide).contains("more than 200,000 values"));
}

#[test]
fn an_inferred_limit_is_the_least_multiple_that_leaves_the_margin() {
    let milliseconds = Duration::from_millis;
    let timing = Timing { above_accepted: 3.0, resolution: milliseconds(100), ..Timing::DEFAULT };
    for slowest in 1..2000_u64 {
        let limit = (3 * slowest).next_multiple_of(100);
        assert_eq!(timing.limit_for(milliseconds(slowest)), milliseconds(limit), "{slowest} ms");
    }
}
