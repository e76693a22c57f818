//! From a source to a verdict: building, the cache, private folders, references and `--watch`.

use std::io::{BufRead, BufReader};

use crate::sandbox::{CASERUN, PLAYS, PLAYS_WITH_FLAGS, Ran, Sandbox, eventually};

fn two_cases() -> Sandbox {
    let sandbox = Sandbox::with_plays();
    sandbox.write_all("tests", &[("1.in", "a"), ("1.ans", "a"), ("2.in", "b"), ("2.ans", "b")]);
    sandbox
}

fn builds(sandbox: &Sandbox) -> usize {
    sandbox.take_notes("builds").len()
}

#[test]
fn a_source_finds_its_tests_and_is_built_only_when_it_changes() {
    let sandbox = two_cases();
    sandbox.write_all("", &[("내 sol.play", "include part.play"), ("part.play", "say $in")]);
    let before = sandbox.files("");
    sandbox.run("'내 sol.play'").exits(0).says("2 cases: 2 AC");
    sandbox.run("tests --source '내 sol.play' --failed").exits(0).says("Ran 0 cases");
    assert_eq!(builds(&sandbox), 1);
    let mut after = sandbox.files("");
    after.retain(|name, _| !name.starts_with("outputs"));
    assert_eq!(after, before);

    sandbox.write("part.play", "say a").run("'내 sol.play' --failed").exits(1).says("1 WA");
    sandbox.write("part.play", "say $in").run("'내 sol.play'").exits(0);
    assert_eq!(builds(&sandbox), 1);
    sandbox.run("'내 sol.play' --no-cache").exits(0);
    sandbox.run("'내 sol.play' --compile-flags -x").exits(0);
    assert_eq!(builds(&sandbox), 2);
}

#[test]
fn cases_may_lie_beside_the_source_or_in_several_paths() {
    let sandbox = Sandbox::with_plays();
    sandbox
        .write_all("a", &[("sol.play", "copy"), ("1.in", "x"), ("1.ans", "x")])
        .run("a/sol.play")
        .exits(0)
        .says("1 AC");
    sandbox
        .write_all("b/c", &[("1.in", "y"), ("1.ans", "y"), ("2.in", "z")])
        .run("b/c/1.in a a/sol.play a/1.in")
        .exits(0);
    assert_eq!(sandbox.columns("case solver"), ["a/1.in sol", "b/c/1.in sol"]);
    // As in the first release, the only path is a case if something else names the solver.
    sandbox.run("a/sol.play --cmd cat").exits(0).says("1 UNCHECKED");
}

#[test]
fn a_folder_is_a_solution() {
    let sandbox = two_cases();
    sandbox
        .write_all("mine", &[("main.play", "include lib/part.play"), ("lib/part.play", "copy")])
        .run("mine")
        .exits(0)
        .says("2 AC");
    sandbox.write("mine/lib/part.play", "say a").run("tests mine --failed").exits(1);
    sandbox
        .write_all("two", &[("x.play", ""), ("y.play", "")])
        .run("two")
        .refuses("nothing tells which file of two starts it");
}

#[test]
fn a_source_that_does_not_compile_stops_nobody_else() {
    let sandbox = two_cases();
    sandbox.write_all("", &[("good.play", "copy"), ("bad.play", "\nsyntax-error")]);
    let ran =
        sandbox.run("bad.play good.play").exits(1).says("| bad.play:2: error: this is no play");
    assert_eq!(ran.stdout.matches("this is no play").count(), 1);
    assert!(!ran.stdout.contains("a warning"));
    assert_eq!(sandbox.columns("verdict"), ["CE", "AC", "CE", "AC"]);
    for flag in ["--checker testlib --checker-cmd", "--interactor", "--validator", "--ref"] {
        sandbox.run(&format!("good.play {flag} bad.play")).refuses("bad.play does not compile");
    }
    sandbox.run("gone.play").refuses("cannot read the source gone.play");
}

#[test]
fn a_missing_compiler_is_never_a_compile_error() {
    let sandbox = two_cases();
    let config = format!(
        "{PLAYS}[language.odd]\nextensions = '.odd'\ncompile = 'no-such-compiler {{source}}'"
    );
    sandbox.write_all("", &[("config.toml", &config), ("a.odd", ""), ("b.play", "copy")]);
    sandbox.run("a.odd").refuses("`no-such-compiler` is not installed");
    sandbox.run("a.odd b.play").exits(1);
    assert_eq!(sandbox.columns("verdict"), ["ERROR", "AC", "ERROR", "AC"]);
    sandbox.write("config.toml", "[language.odd]\nextensions = 'odd'\nrun = 'x {sorce}'");
    sandbox
        .run("a.odd")
        .refuses("config.toml:3:7: unknown placeholder {sorce}; did you mean `source`?");
}

#[test]
fn shards_share_a_cache_while_they_run() {
    let sandbox = two_cases();
    sandbox.write("sol.play", "copy");
    let runs: Vec<_> = (1..=4)
        .map(|shard| sandbox.start(&format!("sol.play --shard {shard}/4 -o s{shard}")))
        .collect();
    runs.into_iter().for_each(|run| _ = Ran::wait_for(run).exits(0));
    sandbox
        .run("report s1/report.csv s2/report.csv s3/report.csv s4/report.csv")
        .exits(0)
        .says("2 AC");
    builds(&sandbox);
    sandbox.run("sol.play").exits(0);
    assert_eq!(builds(&sandbox), 0);
}

#[test]
fn the_cache_keeps_what_was_used_last_within_its_size() {
    let sandbox = two_cases();
    let run = |name: &str| {
        let mut command = sandbox.command(CASERUN);
        Ran::wait_for(command.arg(name).env("CASERUN_CACHE_MIB", "1").spawn().unwrap()).exits(0);
        builds(&sandbox)
    };
    for name in ["a.play", "b.play", "c.play"] {
        sandbox.write(name, format!("copy\n# {}", name.repeat(70_000)));
    }
    std::fs::write(sandbox.cache().join("mine"), "not caserun's").unwrap();
    assert_eq!(
        ["a.play", "b.play", "a.play", "c.play", "a.play", "b.play"].map(run),
        [1, 1, 0, 1, 0, 1]
    );
    assert!(sandbox.cache().join("mine").exists());
}

#[test]
fn a_build_that_is_killed_leaves_nothing_that_counts() {
    let sandbox = two_cases();
    let slow = "write $2/main.play say wrong; if-file hang write reached; if-file hang sleep; write $2/main.play copy";
    let config = PLAYS.replace("compile {build} {source}", "do slow {source} {build}");
    let mut run = sandbox
        .write_all("", &[("config.toml", &config), ("slow", slow), ("hang", ""), ("sol.play", "")])
        .start("sol.play");
    eventually(|| sandbox.has("reached"));
    run.kill().unwrap();
    run.wait().unwrap();
    sandbox.remove("hang").run("sol.play").exits(0);
}

#[test]
fn each_run_has_an_empty_folder_of_its_own() {
    let sandbox = two_cases();
    sandbox.write("sol.play", "if-file litter exit 1; write litter; pause 30; copy");
    sandbox.run("sol.play -j 2").exits(0);
    sandbox.run("--cmd 'misbehave do sol.play' --private-dir").exits(0);
    assert!(!sandbox.has("litter"));
}

#[test]
fn files_take_the_place_of_the_streams() {
    let sandbox = two_cases();
    sandbox
        .write("sol.play", "say noise; pause 30; write cow.out <cow.in")
        .run("sol.play --file-io cow -j 2")
        .exits(0);
    assert_eq!(sandbox.read("outputs/2.out"), "b\n");
    sandbox.run("sol.play --file-io cow.in:other.txt").exits(1).says("it wrote no file other.txt");
    sandbox.run("sol.play --file-io cow --output-limit 1B").exits(1).says("2 OLE");
    sandbox.run("sol.play --file-io ../cow").refuses("without a folder");
}

#[test]
fn a_failure_is_shown_whole_and_its_standard_error_is_kept() {
    let sandbox = two_cases();
    sandbox.write("outputs/.caserun", "").write("outputs/1.err", "mine");
    sandbox.write("sol.play", "warn thinking of $in; say a").run("sol.play").exits(1).says(
        "WA      2.in [sol]
        line 1 differs
          expected  \"b\"
          actual    \"a\"
                     ^
          input     b
          stderr    thinking of b
          files     tests/2.in tests/2.ans outputs/2.out outputs/2.err\n",
    );
    assert_eq!(
        [sandbox.read("outputs/1.err"), sandbox.read("outputs/2.err")],
        ["mine", "thinking of b\n"]
    );
    sandbox.run("report outputs/report.csv").says("stderr    thinking of b");
    sandbox
        .write("sol.play", "copy")
        .run("sol.play tests/2.in")
        .exits(0)
        .says("outputs/2.out:\nb\n");
    assert!(!sandbox.has("outputs/2.err"));
}

#[test]
fn a_reference_makes_the_missing_answers_once() {
    let sandbox = two_cases();
    sandbox
        .remove("tests/2.ans")
        .write_all("", &[("sol.play", "copy"), ("ref.play", "append $cache/runs $in; say $in")]);
    let tests = sandbox.files("tests");
    for runs in ["b", ""] {
        sandbox.run("sol.play --ref ref.play").exits(0).says("2 AC");
        assert_eq!(sandbox.take_notes("runs"), runs);
    }
    sandbox
        .write("ref.play", "say other")
        .run("sol.play --ref ref.play --failed")
        .exits(1)
        .says("1 AC, 1 WA");
    sandbox
        .write("ref.play", "say b; warn oops; exit 3")
        .run("sol.play --ref ref.play")
        .exits(1)
        .says("the reference failed, exit code 3: oops");
    assert_eq!(sandbox.columns("verdict"), ["AC", "ERROR"]);
    assert_eq!(sandbox.files("tests"), tests);
}

#[test]
fn watching_runs_again_on_each_save_and_drops_a_run_that_is_out_of_date() {
    let sandbox = two_cases();
    let mut run = sandbox.write("sol.play", "say a").start("sol.play --watch --time-limit 1h");
    let mut lines = BufReader::new(run.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut headline = || {
        lines
            .find(|line| {
                line.starts_with("Passed")
                    || line.starts_with("Failed")
                    || line.starts_with("Incomplete")
            })
            .unwrap()
    };
    let save = |content: &str| {
        std::fs::rename(sandbox.write("draft", content).path("draft"), sandbox.path("sol.play"))
            .unwrap()
    };
    assert_eq!(headline(), "Failed. 2 cases: 1 AC, 1 WA");

    save("append $cache/runs $in; sleep");
    eventually(|| sandbox.cache().join("runs").metadata().is_ok_and(|notes| notes.len() > 0));
    assert_eq!(sandbox.take_notes("runs"), "b");
    save("copy");
    assert_eq!(headline(), "Passed. 2 cases: 2 AC");
    sandbox.write("tests/3.ans", "no").write("tests/3.in", "c");
    assert_eq!(headline(), "Failed. 3 cases: 2 AC, 1 WA");
    run.kill().unwrap();
    run.wait().unwrap();
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs a shell")]
fn watching_notices_a_missing_neighbour_when_it_appears() {
    let sandbox = two_cases();
    let mut run = sandbox.write("sol.sh", "source \"${0%/*}/lib.sh\"").start("sol.sh --watch");
    let lines = BufReader::new(run.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut headlines = lines.filter(|line| line.contains(". 2 cases: "));
    assert_eq!(headlines.next().unwrap(), "Failed. 2 cases: 2 RE");
    std::fs::rename(sandbox.write("draft", "cat").path("draft"), sandbox.path("lib.sh")).unwrap();
    assert_eq!(headlines.next().unwrap(), "Passed. 2 cases: 2 AC");
    run.kill().unwrap();
    run.wait().unwrap();
}

#[test]
fn a_folder_with_the_name_of_a_new_command_still_runs() {
    let sandbox = Sandbox::with_plays();
    for name in ["stress", "verify", "grade"] {
        sandbox.write_all(name, &[("1.in", "a"), ("1.ans", "a")]);
        sandbox
            .run(&format!("{name} --cmd cat"))
            .exits(0)
            .says("1 AC")
            .warns("runs the cases in the folder");
    }
    sandbox
        .write("sol.play", "copy")
        .run("stress sol.play --gen echo --count 2")
        .exits(0)
        .says("No failing input");
}

#[test]
fn a_list_of_dependencies_is_no_source() {
    let sandbox = Sandbox::new();
    let d = "[language.d]\ncompile = 'misbehave compile {build} {source}'\nrun = 'misbehave do {build}/main.play'";
    sandbox.case("1", "1", "1").write("config.toml", format!("{PLAYS_WITH_FLAGS}{d}"));
    for list in ["main.o: main.play lib.h\n", "build/main.o main.d : \\\n src/main.play\n"] {
        sandbox.write_all("class/ann", &[("main.play", "say 1"), ("main.d", list)]);
        sandbox.write("class/bo/main.d", "# see: a.b\nsay 1");
        sandbox.run("class/ann").exits(0);
        sandbox.run("grade inputs --submissions class").exits(0);
        assert_eq!(sandbox.columns("solver verdict"), ["ann AC", "bo AC"]);
    }
}

#[test]
fn a_table_from_before_its_language_was_standard_still_stands_alone() {
    let sandbox = Sandbox::new();
    let table = "[language.haskell]\nextensions = ['hs']\nrun = 'misbehave do {source} {flags}'";
    sandbox.case("1", "1", "1").write("config.toml", table).write("a.hs", "say 1 $1");
    sandbox.run("a.hs").exits(0);
}
