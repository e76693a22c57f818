//! Each setting, in each command, on a folder and on a package. It has the same effect everywhere.
//! Where it cannot apply, its flag is refused by name, and its key gives a warning.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::sandbox::{PLAYS_WITH_FLAGS, Sandbox};

/// Each command on each kind of problem: its name here, and its command line.
const USES: [(&str, &str); 7] = [
    ("run folder", "run tests sol.play"),
    ("run package", "run p sol.play"),
    ("verify package", "verify p"),
    ("grade folder", "grade tests --submissions class"),
    ("grade package", "grade p --submissions class"),
    ("stress folder", "stress sol.play --tests tests --gen gen.play --count 1 --ref ref.play"),
    ("stress package", "stress sol.play --tests p --gen gen.play --count 1 --ref ref.play"),
];

/// The answer of every case is `a 1`.
const RIGHT: &str = "say a 1";
const ACCEPTED: &str = ",AC,";
const WRONG: &str = ",WA,";

#[derive(Clone, Copy)]
struct Setting {
    /// As a flag and as a key, either of which it may lack. `~` is short for `problem.custom.`.
    flag: &'static str,
    key: &'static str,
    /// The flags and the keys that it needs, which are given with and without it.
    other_flags: &'static str,
    other_keys: &'static str,
    /// The words of a command line that it takes the place of.
    replaces: &'static [&'static str],
    solution: &'static str,
    /// What the CSV report, the terminal or the names of the files show with it, and not without it.
    effect: &'static str,
    /// The uses in which that is so without it too, each by a part of its name.
    is_default_in: &'static [&'static str],
    /// The uses in which it cannot apply, each with what is said instead.
    exceptions: &'static [(&'static str, &'static str)],
}

const fn setting(flag: &'static str, key: &'static str, effect: &'static str) -> Setting {
    Setting {
        flag,
        key,
        other_flags: "",
        other_keys: "",
        replaces: &[],
        solution: RIGHT,
        effect,
        is_default_in: &[],
        exceptions: &[],
    }
}

const PROBLEM_SETTINGS: &[Setting] = &[
    setting("--time-limit 7s", "~time_limit = '7s'", ",7000.000,"),
    Setting {
        solution: "allocate 40; say a 1",
        ..setting("--memory-limit 30MiB", "~memory_limit = '30MiB'", ",MLE,")
    },
    Setting {
        solution: "repeat 2000 say; say a 1",
        ..setting("--output-limit 1KiB", "~output_limit = '1KiB'", ",OLE,")
    },
    Setting { solution: "say a; say 1", ..setting("--checker lines", "~checker = 'lines'", WRONG) },
    Setting {
        solution: "say a 1.05",
        ..setting("--float-tolerance 0.1", "~float_tolerance = 0.1", ACCEPTED)
    },
    Setting {
        other_flags: "--checker kattis",
        other_keys: "~checker = 'kattis'",
        ..setting("--checker-cmd no.play", "~checker_command = 'no.play'", "checker rejects it")
    },
    Setting {
        other_keys: "~checker = 'kattis'",
        solution: "say A 1",
        ..setting("--checker-args case_sensitive", "~checker_args = 'case_sensitive'", WRONG)
    },
    Setting {
        other_flags: "--checker kattis --checker-cmd slow.play",
        ..setting("--checker-time-limit 10ms", "~checker_time_limit = '10ms'", "limit of 10")
    },
    Setting {
        solution: "say n: a 1",
        ..setting("--checker ending", "~checker = 'ending'", ACCEPTED)
    },
    Setting { solution: "say a 1; exit 3", ..setting("--any-exit", "~any_exit = true", ACCEPTED) },
    Setting {
        replaces: &[" --ref ref.play"],
        ..setting("--ref bad.play", "~reference = 'bad.play'", "bad.play does not compile")
    },
    setting("--validator no.play", "~validator = 'no.play'", "the validator rejects it"),
    setting("--shape n:7..9", "~shape = 'n:7..9'", "n must be from 7 to 9"),
    setting("--compile-flags -Dsay:more", "~compile_flags = '-Dsay:more'", WRONG),
    setting("--sanitize", "~sanitize = true", ",sanitized,"),
    setting(
        "--under 'misbehave warn tool; exit 7;'",
        "~under = 'misbehave warn tool; exit 7;'",
        "exit code 7",
    ),
    Setting { solution: "write t.out a 1", ..setting("--file-io t", "~file_io = 't'", ACCEPTED) },
    // A source always has a folder of its own. `a_command_is_not_built…` tries a command.
    Setting {
        solution: "if-file config.toml say more; say a 1",
        is_default_in: &[""],
        ..setting("--private-dir", "~private_dir = true", ACCEPTED)
    },
    Setting {
        other_keys: "~checker = 'kattis'",
        ..setting("--interactor no.play", "~interactor = 'no.play'", "by the interactor|rejects it")
    },
    Setting {
        other_flags: "--checker kattis --checker-cmd again.play",
        ..setting("--passes 3", "~passes = 3", "more passes than 3")
    },
    setting("--no-answers", "~answers = false", "only a checker program can do without answers"),
    setting("--max-score 7", "~max_score = 7", "7,7,|100,100,all,.*7"),
    Setting { exceptions: NO_CEILING, ..scored("--maximize", "~maximize = true", ",maximize,") },
    Setting { exceptions: NO_CEILING, ..scored("--minimize", "~minimize = true", ",minimize,") },
    Setting {
        exceptions: &[("stress", "`group` has no effect")],
        ..setting("", "~group = [{ name = 'lucky', match = '*', points = 7 }]", ",lucky,")
    },
];

const NO_CEILING: &[(&str, &str)] = &[("grade", "have no ceiling")];

const fn scored(flag: &'static str, key: &'static str, effect: &'static str) -> Setting {
    let solution = "say a 1; warn Score = 5";
    Setting { other_flags: "--checker score", solution, ..setting(flag, key, effect) }
}

const fn solver(flag: &'static str, key: &'static str) -> Setting {
    let exceptions = &[("verify", "has no effect"), ("grade", "has no effect")];
    Setting { replaces: &[" sol.play"], exceptions, ..setting(flag, key, ",mine,AC,") }
}

const OTHER_SETTINGS: &[Setting] = &[
    solver("--cmd mine.play", "~command = 'mine.play'"),
    solver("--source mine.play", "~source = 'mine.play'"),
    solver("", "~solver = [{ source = 'mine.play' }]"),
    setting("--relaxed", "relaxed = true", "has no effect, since no problem here is built in"),
    setting("--csv-bom", "csv_bom = true", "\u{FEFF}case,"),
    setting("--filter 1", "", "Left out 1 case outside the --filter"),
    setting("--shard 1/1", "", ",1 of 1,"),
    Setting { is_default_in: &["folder"], ..setting("--no-package", "", ",10000.000,") },
    Setting {
        exceptions: &[("stress", "`require_expected` has no effect")],
        ..setting("--require-expected", "require_expected = true", ",yes,")
    },
    Setting {
        exceptions: &[("stress", "`ignore` has no effect")],
        ..setting("", "ignore = ['2.in']", "Ignored 1 file")
    },
    Setting {
        replaces: &[" --report r.csv"],
        exceptions: &[("stress", "Report: r.md|`reports` has no effect")],
        ..setting("--report r.md", "reports = ['r.md']", "Report: r.md")
    },
    Setting {
        solution: "say wrong",
        exceptions: &[("stress folder", "--output has no use|`output_dir` has no effect")],
        ..setting("--output away", "output_dir = 'away'", "away/.caserun")
    },
    Setting {
        replaces: &[" --tests tests", " --tests p", " tests", " p"],
        exceptions: &[("verify", "`input_dir` has no effect"), ("grade", "<TESTS>")],
        ..setting("", "input_dir = 'q'", ",7000.000,")
    },
    Setting {
        solution: "say other",
        exceptions: &[
            ("verify", "`expected_dir` has no effect"),
            ("grade package", "has its own answers"),
            ("stress folder", "answers/stress-1.ans"),
            ("stress package", "`expected_dir` has no effect"),
        ],
        ..setting("--expected answers", "expected_dir = 'answers'", ACCEPTED)
    },
    Setting {
        other_keys: "problem.other = { time_limit = '7s', source = 'mine.play' }",
        ..setting("--problem other", "", ",7000.000,")
    },
    Setting {
        other_keys: "problem.other = { time_limit = '7s', source = 'mine.play' }",
        exceptions: &[("package", "`rule` has no effect"), ("grade", "`rule` has no effect")],
        ..setting("", "rule = [{ match = '*', problem = 'other' }]", ",7000.000,")
    },
];

const PRYING: &str = "if-writable $cache/note say more; say a 1";

const CONFINEMENT: &[Setting] = &[
    Setting {
        solution: PRYING,
        is_default_in: &["grade"],
        ..setting("--confine", "~confine = true", ACCEPTED)
    },
    Setting {
        solution: PRYING,
        is_default_in: &["run", "verify", "stress"],
        ..setting("--no-confine", "~confine = false", WRONG)
    },
];

/// The flags that say how a command works, and not what the problem is, by the commands that take them.
const OTHER_FLAGS: [(&str, &str); 7] = [
    (
        "run verify grade stress",
        "--encoding --jobs --no-cache --config --no-config --quiet --color --help",
    ),
    ("run verify", "--verbose"),
    ("run", "--failed --watch --fail-fast --judge-outputs --label"),
    ("verify", "--skip-unavailable --all-cases"),
    // These need a shell, and `course.rs` tries them.
    ("run verify grade stress", "--with --build --start --leaks"),
    ("grade", "--submissions --sheet --feedback --hide --only --roster --gradebook --assignment"),
    ("stress", "--gen --count --time --seed --save --shrink --tests"),
];

/// The last two only hold tables, and the others have tests of their own.
const OTHER_KEYS: [&str; 11] = [
    "jobs", "encoding", "hide", "decision", "with", "build", "start", "leaks", "case", "problem",
    "language",
];

/// The flags in each command's help. `stress` takes two more that it does not list.
static FLAGS: LazyLock<BTreeMap<&str, BTreeSet<String>>> = LazyLock::new(|| {
    let flag = Regex::new(r"(?m)^ +(?:-[a-z], )?(--[a-z-]+)").unwrap();
    let flags_of = |command| {
        let help = Sandbox::new().run(&format!("{command} --help")).exits(0).stdout;
        let unlisted = if command == "stress" { "\n --cmd\n --source" } else { "" };
        let all = flag.captures_iter(&(help + unlisted)).map(|found| found[1].to_owned()).collect();
        (command, all)
    };
    ["run", "verify", "grade", "stress"].map(flags_of).into()
});

fn first_word(text: &str) -> &str {
    text.trim_start_matches('~').split(' ').next().unwrap()
}

/// A folder, two packages and a class, all of one problem and with one `solution`.
fn problem(solution: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for folder in ["tests", "p/data/secret", "q/data/secret"] {
        sandbox
            .write_all(folder, &[("1.in", "1"), ("1.ans", "a 1"), ("2.in", "2"), ("2.ans", "a 1")]);
    }
    for folder in ["answers", "answers/data/secret"] {
        sandbox.write_all(folder, &[("1.ans", "other"), ("2.ans", "other")]);
    }
    for name in ["sol.play", "p/submissions/accepted/sol.play", "class/ann/sol.play"] {
        sandbox.write(name, solution);
    }
    sandbox.write_all(
        "",
        &[
            ("p/problem.yaml", "limits: {time_limit: 5}"),
            ("q/problem.yaml", "limits: {time_limit: 7}"),
            ("gen.play", "say 3"),
            ("ref.play", "say a 1; try-append t.out a 1"),
            ("mine.play", RIGHT),
            ("no.play", "exit 43"),
            ("bad.play", "syntax-error"),
            ("slow.play", "work 60; exit 42"),
            ("again.play", "write $3nextpass.in 4; exit 42"),
        ],
    );
    sandbox
}

/// All that one use shows: what is printed, the CSV report, and the names of the files.
fn observe(sandbox: &Sandbox, setting: &Setting, line: &str, flag: &str, key: &str) -> String {
    for written in ["outputs", "away"] {
        let _ = std::fs::remove_dir_all(sandbox.path(written));
    }
    for written in ["r.csv", "tests/stress-1.in", "tests/stress-1.ans"] {
        let _ = std::fs::remove_file(sandbox.path(written));
    }
    let keys = format!("{key}\n{}\n{PLAYS_WITH_FLAGS}", setting.other_keys);
    let mut line = format!("{line} -j 1 --report r.csv");
    if !(flag.is_empty() && key.is_empty()) {
        line = setting.replaces.iter().fold(line, |line, words| line.replace(words, ""));
    }
    sandbox.write("config.toml", keys.replace('~', "problem.custom."));
    let ran = sandbox.run(&format!("{line} {} {flag}", setting.other_flags));
    let report = std::fs::read_to_string(sandbox.path("r.csv")).unwrap_or_default();
    let files = format!("{:?}", sandbox.files("").keys()).replace(r"\\", "/");
    format!("{}{}{report}{files}", ran.stdout, ran.stderr)
}

fn assert_effects(settings: &[Setting]) {
    let mut faults = Vec::new();
    for setting @ Setting { flag, key, .. } in settings {
        let sandbox = problem(setting.solution);
        for (name, line) in USES {
            let exception = setting.exceptions.iter().find(|(part, _)| name.contains(part));
            let effect = exception.map_or(setting.effect, |(_, said)| said);
            let is_default = setting.is_default_in.iter().any(|part| name.contains(part));
            let mut expect = |(flag, key), pattern: &str, is_shown: bool| {
                let seen = observe(&sandbox, setting, line, flag, key);
                if Regex::new(pattern).unwrap().is_match(&seen) != is_shown {
                    faults.push(format!("{name}, `{flag}{key}`: {pattern} {is_shown}\n{seen}"));
                }
            };
            if exception.is_none() {
                expect(("", ""), effect, is_default);
            }
            if FLAGS[first_word(name)].contains(first_word(flag)) {
                expect((flag, ""), effect, true);
            } else if !flag.is_empty() {
                expect((flag, ""), &format!("unexpected argument '{}'", first_word(flag)), true);
            }
            if !key.is_empty() {
                expect(("", key), effect, true);
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn a_setting_of_a_problem_has_the_same_effect_everywhere() {
    assert_effects(PROBLEM_SETTINGS);
}

#[test]
fn a_choice_of_cases_solvers_or_files_has_the_same_effect_everywhere() {
    assert_effects(OTHER_SETTINGS);
}

#[test]
#[cfg_attr(any(not(target_os = "linux"), portable), ignore = "it needs Landlock")]
fn confinement_has_the_same_effect_everywhere() {
    assert_effects(CONFINEMENT);
}

#[test]
fn a_command_is_not_built_and_has_a_folder_of_its_own_only_on_request() {
    let sandbox = problem(RIGHT);
    // A file that a command names is lent to it, so `$1`, which is empty, hides the name.
    let command = "--cmd 'misbehave if-file gen.play$1 say more; say a 1' --report r.csv";
    for (_, line) in USES.iter().filter(|(_, line)| line.contains(" sol.play")) {
        sandbox.write("config.toml", format!("problem.custom.sanitize = true\n{PLAYS_WITH_FLAGS}"));
        let line = format!("{} {command} --compile-flags -g", line.replace(" sol.play", ""));
        let ran = sandbox.run(&format!("{line} --private-dir")).exits(0);
        ran.warns("--compile-flags has no effect").warns("config.toml:1: `sanitize` has no effect");
        sandbox.run(&line).exits(1);
    }
}

#[test]
fn every_flag_and_every_key_has_a_row() {
    let all = || PROBLEM_SETTINGS.iter().chain(OTHER_SETTINGS).chain(CONFINEMENT);
    for (command, flags) in &*FLAGS {
        let others = OTHER_FLAGS.iter().filter(|(commands, _)| commands.contains(command));
        let others = others.flat_map(|(_, flags)| flags.split(' ')).collect();
        let mut flags: BTreeSet<_> = flags.iter().map(String::as_str).collect();
        flags.retain(|flag| all().all(|setting| first_word(setting.flag) != *flag));
        assert_eq!(flags, others, "{command}");
    }

    // The help on an unknown key lists the known ones.
    let mut keys = BTreeSet::new();
    for config in ["zzzzzzzz = 1", "problem.custom.zzzzzzzz = 1"] {
        let error = Sandbox::new().write("config.toml", config).run("").exits(2).stderr;
        let list = error.split("choose from ").nth(1).unwrap().split(';').next().unwrap();
        keys.extend(list.split(',').map(|key| key.trim().to_owned()));
    }
    let with_rows = all().map(|setting| first_word(setting.key)).filter(|key| !key.is_empty());
    assert_eq!(keys, with_rows.chain(OTHER_KEYS).map(str::to_owned).collect());
}
