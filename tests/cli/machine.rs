//! Neither the machine, nor its load, nor another job decides a verdict.
#![cfg(unix)]

use crate::sandbox::{CASERUN, PLAYS, Sandbox, eventually};

#[test]
fn a_compiler_that_builds_nothing_is_no_fault_of_the_source() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "", "").write("class/ann.c", "int main(void) {}").write("class/bo.sh", "");
    sandbox
        .run("grade inputs --submissions class --compile-flags -std=c1066")
        .exits(1)
        .says("even an empty program does not compile");
    assert_eq!(sandbox.columns("verdict"), ["ERROR", "AC"]);
}

#[test]
fn a_full_disk_is_no_fault_of_the_solution() {
    let sandbox = Sandbox::with_plays();
    sandbox.case("1", "", "").write("a.play", "warn No space left on device; exit 1");
    sandbox.run("inputs a.play").exits(1).says("the disk is full");
    assert_eq!(sandbox.columns("verdict"), ["ERROR"]);
}

#[test]
#[cfg_attr(any(not(target_os = "linux"), portable), ignore = "it needs Landlock")]
fn a_failure_that_confinement_may_have_caused_is_no_zero() {
    let sandbox = Sandbox::new();
    let source = "#include <stdio.h>\nint main(void) { return tmpfile() == 0; }";
    sandbox.case("1", "", "").write("class/ann.c", source);
    sandbox.run("grade inputs --submissions class").exits(1).says("--no-confine");
    sandbox.run("grade inputs --submissions class --no-confine").exits(0).says("1 AC");
}

#[test]
fn checkers_that_share_a_scratch_file_take_turns() {
    let sandbox = Sandbox::with_plays();
    sandbox.case("1", "1", "2").case("2", "2", "2").write("a.play", "if $in 2 pause 100; say $in");
    sandbox.script("check", "cp \"$2\" got; sleep 0.4; test $(cat got) = 2");
    sandbox.run("inputs a.play --checker testlib --checker-cmd ./check -j 2").exits(1);
    assert_eq!(sandbox.columns("verdict"), ["WA", "AC"]);
}

#[test]
fn scripts_that_write_beside_themselves_take_turns() {
    let sandbox = Sandbox::new();
    let script = "at=$(dirname \"$0\")/kept; cat >\"$at\"; sleep 0.3; cat \"$at\"";
    sandbox.case("1", "1", "1").case("2", "2", "2").write("a.sh", script);
    sandbox.run("inputs a.sh -j 2").exits(0);
    sandbox.remove("inputs/1.ans").remove("inputs/2.ans").write("b.sh", "cat");
    sandbox.run("inputs b.sh --ref a.sh -j 2").exits(0);
}

#[test]
fn a_time_out_that_was_spent_waiting_is_not_carried_over() {
    let sandbox = Sandbox::with_plays();
    let play = format!("if-file {} pause 9000", sandbox.path("busy").display());
    sandbox.case("1", "", "").write("class/ann.play", play).write("busy", "");
    let grade = "grade inputs --submissions class --no-confine --time-limit 0.1s";
    sandbox.run(grade).says("1 TLE");
    sandbox.remove("busy").run(grade).says("1 AC");
}

#[test]
fn a_stopped_supervisor_goes_on() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "", "1").write("a.sh", "kill -STOP $PPID; echo 1");
    sandbox.shell(&format!("timeout -s KILL 20 {CASERUN} inputs a.sh")).exits(0);
}

#[test]
fn the_next_run_clears_the_temporary_folder_of_a_killed_one() {
    let sandbox = Sandbox::with_plays();
    let started = sandbox.path("started");
    let play = format!("if-file {0} exit 0; write {0} x; pause 9000", started.display());
    sandbox.case("1", "", "").write("a.play", play).write("tmp/mine", "");
    let start = || {
        sandbox
            .command(CASERUN)
            .args(["inputs", "a.play", "--no-cache", "-q"])
            .env("TMPDIR", sandbox.path("tmp"))
            .spawn()
            .unwrap()
    };
    let mut killed = start();
    eventually(|| started.exists());
    killed.kill().and_then(|()| killed.wait()).unwrap();
    assert!(start().wait().unwrap().success());
    assert_eq!(std::fs::read_dir(sandbox.path("tmp")).unwrap().count(), 1);
}

#[test]
fn the_time_of_a_stress_test_ends_a_generator_that_hangs() {
    let sandbox = Sandbox::new();
    sandbox
        .write_all("", &[("config.toml", PLAYS), ("a.play", "copy"), ("gen.play", "pause 30000")]);
    sandbox
        .run("stress a.play --gen gen.play --time 0.1s --time-limit 0.1s")
        .refuses("no round has finished");
}

#[test]
fn a_source_runs_in_a_fixed_locale() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "", "2").write("a.sh", "word=합계; echo ${#word}");
    sandbox.shell(&format!("LC_ALL=C {CASERUN} inputs a.sh")).exits(0);
}
