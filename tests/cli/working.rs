//! A contestant's own ways of working: their config, their languages' limits, tools, and `exec`.

use crate::sandbox::{PLAYS, PLAYS_WITH_FLAGS, Sandbox};

fn with_user_config(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.cache().join("caserun/config.toml"), text);
    sandbox.case("1", "1", "1").write("a.play", "say 1");
    sandbox
}

#[test]
fn the_users_own_config_lies_below_the_folders() {
    let sandbox = with_user_config(&PLAYS_WITH_FLAGS.replace("[]", "'-Dsay:mine'"));
    sandbox.run("a.play").exits(1).says("\"mine\"");
    sandbox.run("inputs --source a.play --no-config").refuses("does not know its language");
    sandbox
        .write("config.toml", "[language.c]\nflags = '-Dsay:ours'")
        .run("a.play")
        .says("\"ours\"");
}

#[test]
fn verify_and_grade_never_read_the_users_own_config() {
    let sandbox = with_user_config("jobs = 2");
    sandbox.run("list").refuses("config.toml:1:1: your own config takes only [language.NAME]");
    sandbox.write("config.toml", PLAYS).write("class/ann/a.play", "say 1");
    sandbox.run("grade inputs --submissions class").exits(0);
    let files = [("problem.yaml", ""), ("data/secret/1.in", ""), ("data/secret/1.ans", "1")];
    sandbox.write_all("p", &files).write("p/submissions/accepted/a.play", "say 1");
    sandbox.run("verify p").exits(0);
}

#[test]
#[cfg_attr(windows, ignore = "it needs gcc")]
fn an_include_path_starts_at_the_config_that_names_it() {
    let sandbox = Sandbox::new();
    sandbox.write_all("a", &[("tests/1.in", ""), ("tests/1.ans", "7")]);
    sandbox
        .write("a/a.c", "#include <stdio.h>\n#include <my.h>\nint main() { printf(\"%d\", N); }");
    sandbox.write("lib/my.h", "#define N 7");
    for (file, setting) in [
        ("config.toml", "language.c.flags = '-O2 -Ilib'"),
        ("config.toml", "problem.custom.compile_flags = '-I lib'"),
        ("lib/config.toml", "language.c.flags = '-I.'"),
        ("config.toml", "language.c.flags = '-I~/lib'"),
    ] {
        sandbox
            .write(file, setting)
            .shell(&format!("export HOME=$PWD; cd a; caserun a.c -c ../{file}"))
            .exits(0);
    }
}

#[test]
fn a_time_factor_multiplies_the_limit_of_its_language_alone() {
    let sandbox = Sandbox::new();
    let slow = PLAYS.replace("play]", "slow]").replace("['play']", "['slow']");
    sandbox.case("1", "1", "ok").write("a.play", "work 300").write("b.slow", "work 300");
    let run = |factor: &str| {
        sandbox.write("config.toml", format!("{PLAYS}{slow}time_factor = {factor}"));
        sandbox.run("inputs a.play b.slow --time-limit 100ms --failed")
    };
    run("50").exits(1);
    assert_eq!(sandbox.columns("verdict time_limit_ms"), ["TLE 100.000", "AC 5000.000"]);
    run("1.5").exits(1);
    assert_eq!(sandbox.columns("verdict time_limit_ms"), ["TLE 100.000", "TLE 150.000"]);
    run("0").refuses("config.toml:9:15: a time factor is a number from 0.01 to 100");
}

#[test]
#[cfg_attr(windows, ignore = "it needs a shell")]
fn a_tester_starts_the_solution_and_gives_its_score() {
    let sandbox = Sandbox::with_plays();
    sandbox.write("inputs/1.in", "5").write("a.play", "say 1$in");
    let line = "a.play --under ./tester --checker score --maximize --failed";
    for (zeros, score) in [("0", "150"), ("00", "1500")] {
        sandbox.script("tester", &format!("echo \"Score = $(\"$@\"){zeros}\" >&2"));
        sandbox.run(line).exits(0);
        assert_eq!(sandbox.columns("score"), [score]);
    }
    sandbox.run("a.play --under ./absent").refuses("cannot start `./absent`");
}

#[test]
fn exec_runs_a_source_on_the_callers_streams_and_exits_as_it_does() {
    let sandbox = Sandbox::with_plays();
    sandbox.write("풀 이.play", "# doubtful\nsay $in $1; warn note; write left here; exit 7");
    let line = "exec '풀 이.play' --compile-flags= -- -x";
    sandbox.write(
        "config.toml",
        format!("problem.custom.time_limit = '1ms'\nproblem.custom.validator = 'absent'\n{PLAYS}"),
    );
    let ran =
        sandbox.run_with_stdin(line, "typed").exits(7).warns("this is doubtful").warns("note");
    assert_eq!(ran.stdout, "typed -x\n");
    assert!(sandbox.has("left") && !sandbox.has("outputs"));

    sandbox.run("exec '풀 이.play' --under echo").exits(0).says("main.play");
    sandbox.write("bad.play", "syntax-error").run("exec bad.play").refuses("bad.play:1: error");
    sandbox.run("exec absent.play").refuses("cannot read the source absent.play");
}

#[test]
fn a_folder_of_cases_called_exec_still_runs() {
    let sandbox = Sandbox::with_plays();
    sandbox.write("a.play", "say 1").write("exec/notes.md", "");
    assert_eq!(sandbox.run("exec a.play").exits(0).stdout, "1\n");
    sandbox.write_all("exec", &[("1.in", ""), ("1.ans", "2")]);
    sandbox
        .run("exec a.play")
        .exits(1)
        .says("1 WA")
        .warns("this runs the cases in the folder `exec`");
    assert_eq!(sandbox.run("exec a.play -- x").exits(0).stdout, "1\n");
}

#[test]
#[cfg_attr(windows, ignore = "it needs cargo")]
fn a_target_with_dependencies_is_built_by_cargo_except_in_a_class() {
    let sandbox = Sandbox::new();
    let package =
        |name| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
    let manifest = package("contest")
        + "[[bin]]\nname = 'abc-a'\npath = 'src/bin/a.rs'\n[dependencies]\nmine.path = '../../mine'";
    let source = "fn main() { let unused = 0; print!(\"{}\", mine::N) }";
    sandbox.write_all("class/my contest", &[("Cargo.toml", &manifest), ("src/bin/a.rs", source)]);
    sandbox.write_all(
        "mine",
        &[("Cargo.toml", &package("mine")), ("src/lib.rs", "pub const N: u8 = 1;")],
    );
    sandbox.case("1", "", "1");
    let line = "inputs 'class/my contest/src/bin/a.rs' --failed";
    sandbox.run(line).exits(0).warns("unused variable");
    sandbox.run(line).exits(0).says("Ran 0 cases").warns("unused variable");
    sandbox.write("mine/src/lib.rs", "pub const N: u8 = 2;").run(line).exits(1).says("1 WA");
    // Cargo goes by the times of files, and would take this one for unchanged.
    let library = sandbox.write("mine/src/lib.rs", "pub const N: u8 = 1;").path("mine/src/lib.rs");
    std::fs::File::options()
        .write(true)
        .open(library)
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
    sandbox.run(&line.replace("--failed", "--no-cache")).exits(0);
    sandbox
        .write("mine/src/lib.rs", "")
        .run(line)
        .exits(1)
        .says("1 CE")
        .says("cannot find value `N`");
    sandbox.remove("mine/Cargo.toml").run(line).refuses("cargo has failed");
    sandbox.run("grade inputs --submissions class");
    assert!(!sandbox.read("outputs/report.csv").contains("cargo has"));
}
