//! Choosing a checker, and checker programs.

use crate::sandbox::{INPUT, Sandbox};

#[test]
fn the_setting_that_a_wrong_answer_names_accepts_it() {
    let sandbox = Sandbox::new();
    for (output, answer, strict, advice) in [
        ("1 2", "1\n2\n", "--checker lines", "--checker tokens"),
        ("yes", "YES", "", "--checker kattis"),
        ("0.3333333", "0.333333", "", "--float-tolerance 1e-6"),
    ] {
        sandbox.case("1", output, answer).run(&format!("--cmd cat {strict}")).exits(1).says(advice);
        sandbox.run(&format!("--cmd cat {advice}")).exits(0);
    }
    sandbox
        .run("--cmd cat --checker kattis --checker-args 'float_relative_tolerance 1e-3'")
        .exits(0);
    let twice = "--cmd cat --checker kattis --checker-args 'float_tolerance 1' --float-tolerance 1";
    sandbox.run(twice).refuses("second time");
    sandbox.write(
        "config.toml",
        "[problem.custom]\nchecker = 'kattis'\nchecker_args = 'float_tolerance 1'",
    );
    sandbox.run("--cmd cat --float-tolerance 1e-9").exits(1);
}

/// One case for each exit code, which the checker reads from the input.
fn verdicts_for_exit_codes(kind: &str, body: &str, codes: &[u8]) -> Vec<String> {
    let sandbox = Sandbox::new();
    codes.iter().for_each(|code| _ = sandbox.case(&code.to_string(), code.to_string(), "key"));
    sandbox.write("check", format!("{body}; exit <$1"));
    sandbox
        .run(&format!("--cmd 'echo mine' --checker {kind} --checker-cmd 'misbehave do check' --checker-args -x"))
        .exits(1);
    sandbox.columns("verdict message")
}

#[test]
fn a_testlib_checker_is_called_and_understood() {
    let rows = verdicts_for_exit_codes("testlib", "warn <$2 <$3 $4", &[0, 1, 2, 3, 4, 7, 8, 9]);
    let verdicts: Vec<_> = rows.iter().map(|row| row.split(' ').next().unwrap()).collect();
    assert_eq!(verdicts, ["AC", "WA", "WA", "ERROR", "WA", "ERROR", "WA", "ERROR"]);
    assert_eq!(rows[1], "WA the checker rejects it: mine key -x");
}

#[test]
fn testlibs_words_outrank_an_exit_code_of_0() {
    for (words, verdict) in [("wrong answer x", "WA"), ("FAIL x", "ERROR"), ("ok x", "AC")] {
        let rows = verdicts_for_exit_codes("testlib", &format!("warn {words}"), &[0, 1]);
        assert!(rows[0].starts_with(verdict), "{rows:?}");
    }
}

/// Does with a fourth argument what testlib does, after reading a limit from it.
const REPORTING_CHECKER: &str = r#"
write $cache/most $4; if-file $4 write $cache/most <$4
write $cache/outcome accepted; if-over <$2 <$cache/most write $cache/outcome wrong-answer
write $4 at most <$cache/most
if $5 -appes if <$cache/outcome accepted write $4 <result outcome = "accepted">fine</result>
if $5 -appes unless <$cache/outcome accepted write $4 <result outcome = "wrong-answer">at most <$cache/most $space</result>
warn See file to check exit message
unless <$cache/outcome accepted exit 1"#;

#[test]
fn a_checkers_fourth_argument_is_read_but_never_overwritten() {
    let sandbox = Sandbox::new();
    sandbox
        .case("1", "4", "")
        .case("2", "6", "")
        .write("most.txt", "5")
        .write("check", REPORTING_CHECKER);
    let check = sandbox.path("check").display().to_string();
    for argument in ["most.txt", "./most.txt", "5"] {
        sandbox.run(&format!(
            "--cmd cat --checker testlib --checker-cmd 'misbehave do {check}' --checker-args {argument}"
        ));
        let rejected = "WA the checker rejects it: wrong answer at most 5";
        assert_eq!(sandbox.columns("verdict message"), ["AC ", rejected]);
        assert!(sandbox.read("most.txt") == "5" && !sandbox.has("5"));
    }
}

#[test]
fn a_kattis_checker_is_called_and_understood() {
    let rows =
        verdicts_for_exit_codes("kattis", "append $3judgemessage.txt $in <$2 $4", &[0, 42, 43]);
    let failed = "ERROR the checker failed, exit code 0: mine key -x";
    assert_eq!(rows, [failed, "AC ", "WA the checker rejects it: mine key -x"]);
}

#[test]
fn a_broken_checker_is_an_error_and_never_a_wrong_answer() {
    let sandbox = Sandbox::with_cases(1);
    sandbox.run("--checker testlib --checker-cmd ./check").refuses("cannot start `./check`");
    for body in [
        "exit 77",
        "sleep",
        "flood",
        "warn $space File \"check.py\", line 2; repeat 9999 warn y; exit 1",
        "warn Traceback (most recent call last):; exit 1",
    ] {
        sandbox.write("check", body);
        sandbox
            .run("--checker testlib --checker-cmd 'misbehave do check' --checker-time-limit 200ms")
            .exits(1);
        assert_eq!(sandbox.columns("verdict"), ["ERROR"]);
    }
}

#[test]
fn a_checker_program_gets_the_builtins_answer_but_never_no_answer() {
    let sandbox = Sandbox::new();
    sandbox.write("inputs/1.in", INPUT).write("check", "unless <$2 <$3 exit 1");
    let flags = "--cmd 'echo 4 10' --checker testlib --checker-cmd 'misbehave do check'";
    sandbox.run(&format!("-p tier-rank {flags}")).exits(0).says("1 AC");
    sandbox.run(flags).exits(0).says("1 UNCHECKED");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux's ulimit")]
fn a_comparison_streams_in_less_memory_than_the_output() {
    let sandbox = Sandbox::new();
    let token = "7".repeat(48 << 20);
    sandbox.case("1", format!("{token} 1"), format!("{token}\r\n2"));
    let ran = sandbox.shell("ulimit -d 32000; caserun --cmd cat --output-limit 1GiB");
    ran.exits(1).says("expected  \"2\"").says("77 1\"");
}
