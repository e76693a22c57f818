//! Any program as the solver.

use crate::sandbox::{INPUT, Ran, Sandbox, is_alive};

/// One case for each habit of `./misbehave`, each expecting `ok`.
fn habits(habits: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.program("misbehave");
    for (number, habit) in habits.iter().enumerate() {
        sandbox.case(&number.to_string(), habit, "ok");
    }
    sandbox
}

/// The program itself, and on Unix the same as the child of a shell that does `script`.
fn wrapped(script: &str) -> Vec<String> {
    ["./misbehave".to_owned()]
        .into_iter()
        .chain(cfg!(unix).then(|| format!("sh -c '{script}'")))
        .collect()
}

fn figure(sandbox: &Sandbox, column: &str, row: usize) -> f64 {
    sandbox.columns(column)[row].parse().unwrap()
}

#[test]
fn bytes_pass_through_unchanged_and_no_name_reaches_a_shell() {
    let sandbox = Sandbox::new();
    let bytes: Vec<_> = (0..=255).cycle().take(3 << 20).collect();
    sandbox.case("$(touch hacked); 'x", &bytes, &bytes).run("--cmd cat --checker exact").exits(0);
    assert_eq!(
        sandbox.columns("problem solver verdict exit time_limit_ms"),
        ["custom cat AC 0 10000.000"]
    );
    assert_eq!(std::fs::read(sandbox.path("outputs/$(touch hacked); 'x.out")).unwrap(), bytes);
    assert!(!sandbox.has("hacked"));
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs file modes")]
fn a_program_that_cannot_start_is_one_error() {
    let sandbox = Sandbox::with_cases(3);
    sandbox
        .write("plain", "text")
        .script("my-script", "")
        .shell("echo '#!/no/such/shell' >my-script")
        .exits(0);
    sandbox.run("--cmd ./missing").refuses("cannot start `./missing`: No such file");
    sandbox.run("--cmd script-nobody-has").refuses("no such program on PATH");
    sandbox.run("--cmd my-script").refuses("write ./my-script");
    sandbox.run("--cmd 'sh -u typo.sh'").refuses("there is no typo.sh");
    sandbox.run("--cmd './a <b'").refuses("sh -c");
    sandbox.run("--cmd ./plain").refuses("chmod +x");
    sandbox.run("--cmd './a < b'").refuses("sh -c");
    assert!(!sandbox.has("outputs"));
    assert_eq!(sandbox.run("--cmd ./my-script -j 2").refuses("#! line").stdout, "");
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs a shell")]
fn a_class_path_or_a_script_on_path_is_no_missing_script() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "a", "a").write("bin/tool.sh", "cat").script("bin/java", "cat");
    for command in ["java --class-path a.jar:b.jar Main", "java -cp lib/* Main", "bash tool.sh"] {
        sandbox.shell(&format!("PATH=$PWD/bin:$PATH caserun --cmd '{command}'")).exits(0);
    }
}

#[test]
fn each_habit_gets_its_verdict_with_or_without_a_wrapper() {
    let sandbox =
        habits(&["ok", "wrong", "allocate 500", "hold 200", "flood", "exit 3", "flood-stderr 100"]);
    for command in wrapped("./misbehave; exit $?") {
        sandbox
            .run(&format!("--cmd \"{command}\" --memory-limit 64MiB --output-limit 2MiB"))
            .exits(1);
        assert_eq!(sandbox.columns("verdict"), ["AC", "WA", "MLE", "MLE", "OLE", "RE", "AC"]);
        assert!(figure(&sandbox, "memory_kib", 3) > 65_536.0);
        assert_eq!(sandbox.read("outputs/4.out").len(), 2 << 20);
    }
}

#[test]
fn spinning_and_sleeping_both_run_out_of_time() {
    let sandbox = habits(&["spin", "sleep"]);
    for command in wrapped("trap : TERM; ./misbehave; true") {
        sandbox
            .run(&format!("--cmd \"{command}\" --time-limit 200ms"))
            .exits(1)
            .says("sleeping or waiting");
        assert_eq!(
            sandbox.columns("verdict exit"),
            [if cfg!(windows) { "TLE TERMINATION" } else { "TLE SIGKILL" }; 2]
        );
        assert!(figure(&sandbox, "cpu_ms", 0) > figure(&sandbox, "cpu_ms", 1));
    }
}

#[test]
fn memory_is_summed_over_the_process_tree() {
    let sandbox = habits(&["hold-twice 40"]);
    sandbox.run("--cmd ./misbehave --memory-limit 64MiB").exits(1);
    assert_eq!(sandbox.columns("verdict"), ["MLE"]);
}

#[test]
fn memory_is_the_programs_own_however_large_caserun_is() {
    let sandbox = Sandbox::new();
    sandbox.write("inputs/1.in", format!("{INPUT}{}", " ".repeat(60 << 20)));
    sandbox.run("-p tier-rank --cmd 'echo 4 10' --memory-limit 24MiB").exits(0);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux lets a program's stack grow freely")]
fn the_stack_is_as_large_as_the_memory_limit() {
    let sandbox = habits(&["recurse 60", "recurse 900"]);
    sandbox.run("--cmd ./misbehave --memory-limit 256MiB").exits(1);
    assert_eq!(sandbox.columns("verdict"), ["AC", "MLE"]);
}

#[test]
fn a_crash_outranks_the_output_and_shows_stderr() {
    let sandbox = habits(&["abort", "bogus"]);
    sandbox.run("--cmd ./misbehave").exits(1).says("  no such habit: bogus");
    assert_eq!(
        sandbox.columns("verdict exit"),
        [if cfg!(windows) { "RE ABORT" } else { "RE SIGABRT" }, "RE 101"]
    );
    sandbox.run("--cmd \"misbehave 'say ok; warn why; exit 7'\"").exits(1);
    assert_eq!(
        sandbox.columns("verdict answer message")[0],
        "RE ok exit code 7; stderr: why; the output is right, but the program must end with exit code 0"
    );
}

#[test]
#[cfg_attr(any(target_vendor = "apple", portable), ignore = "a process can leave its group")]
fn a_child_left_behind_neither_hangs_the_run_nor_survives() {
    let sandbox = habits(&["escape"]);
    sandbox.run("--cmd ./misbehave").exits(0);
    assert!(!is_alive(sandbox.pid_in("escaped.pid")));
    sandbox.run("--cmd \"misbehave 'escape; sleep'\" --time-limit 200ms").exits(1);
    assert!(!is_alive(sandbox.pid_in("escaped.pid")));
}

#[test]
fn a_builtin_validates_the_input_and_is_the_answer_key() {
    let sandbox = Sandbox::new();
    sandbox
        .write("inputs/1.in", INPUT)
        .write("inputs/2 b.in", "7 1\nA 7\nA")
        .write("inputs/3.in", "junk");
    let ran = sandbox.run("-p tier-rank --cmd 'echo 4 10'").exits(1);
    ran.says("expected  \"1 7\"").says("why: caserun solve tier-rank 'inputs/2 b.in' --explain");
    assert_eq!(
        sandbox.columns("verdict time_limit_ms"),
        ["AC 1000.000", "WA 1000.000", "INVALID "]
    );
    sandbox.run("--cmd 'echo 4 10'").exits(0).says("3 UNCHECKED");
    sandbox.write("config.toml", "problem.30035.command = 'echo 4 10'").run("").exits(1);
    assert_eq!(sandbox.columns("solver verdict"), ["echo AC", "echo WA", "builtin INVALID"]);
}

#[test]
fn a_configs_commands_run_in_its_folder() {
    let sandbox = Sandbox::new();
    sandbox
        .write("task/inputs/1.in", "")
        .write("task/inputs/1.ans", "here")
        .write("task/note", "here");
    sandbox.program("task/sol");
    sandbox.write(
        "task/c.toml",
        "problem.p.command = ['./sol', 'say <note']\n[[rule]]\nmatch = '*'\nproblem = 'p'",
    );
    sandbox.run("-c task/c.toml").exits(0).says("Report: task/outputs/report.csv");
}

#[test]
fn several_solvers_get_rows_folders_and_a_matrix() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "a", "a").case("2", "b", "b");
    sandbox
        .run("--cmd 'echo a' --cmd cat -v")
        .exits(1)
        .says("custom  echo  cat\n1.in    AC    AC\n2.in    WA    AC");
    assert_eq!(sandbox.columns("case solver"), ["1.in echo", "1.in cat", "2.in echo", "2.in cat"]);
    assert_eq!(
        [sandbox.read("outputs/echo/2.out"), sandbox.read("outputs/cat/2.out")],
        ["a\n", "b"]
    );
}

#[test]
fn expect_turns_a_bad_solver_into_a_check_of_the_data() {
    let sandbox = Sandbox::new();
    let config = "[[problem.custom.solver]]\ncommand = 'cat'\n\
                  [[problem.custom.solver]]\nname = 'lazy'\ncommand = ['misbehave', 'if $in c exit 1; say a']\nexpect = ['WA']";
    sandbox.write("config.toml", config).case("1", "a", "a").case("2", "a", "a");
    sandbox
        .run("-p custom")
        .exits(1)
        .says("lazy should get WA on some case of custom, but never does");
    sandbox.run("report outputs/report.csv").exits(1).says("Unmet");
    sandbox.run("-p custom --failed").exits(1).says("2 rows carried over");
    sandbox.run("-p custom --filter 1.in").exits(0);
    sandbox.case("3", "ab", "ab").run("-p custom --fail-fast").exits(0).says("1 WA (1 expected)");
    sandbox.run("-p custom --filter 1.in --report part.csv").exits(0);
    sandbox.run("report part.csv").exits(0);
    sandbox.run("diff outputs/report.csv part.csv").exits(0);
    sandbox
        .remove("inputs/3.in")
        .remove("inputs/3.ans")
        .run("-p custom --report weak.csv")
        .exits(1);
    sandbox.run("diff outputs/report.csv weak.csv").exits(1).says("Newly unmet");
    sandbox.case("4", "c", "c").run("-p custom").exits(1).says("RE      4.in [lazy]");
}

#[test]
fn a_command_that_no_case_can_reach_gets_a_warning() {
    let sandbox = Sandbox::with_cases(1);
    for name in ["mine", "comeback-king-normal"] {
        sandbox.write("config.toml", format!("problem.{name}.command = 'false'"));
        sandbox.run("").warns(&format!("will not run: name it in a [[rule]], or pass -p {name}"));
    }
    assert_eq!(
        sandbox.write("config.toml", "problem.custom.command = 'false'").run("").exits(1).stderr,
        ""
    );
}

#[test]
fn the_error_above_a_long_stack_trace_is_shown() {
    let sandbox = Sandbox::with_cases(1);
    sandbox.write(
        "jvm",
        "warn java.lang.StackOverflowError; repeat 1024 warn $space at D.f(D.java:1); exit 1",
    );
    sandbox
        .run("--cmd 'misbehave do jvm'")
        .exits(1)
        .says("stderr    java.lang.StackOverflowError\n")
        .says("-Xss");
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs signals")]
fn time_for_which_caserun_is_suspended_is_not_the_programs() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "", "x".repeat(3 << 20)).shell("mkfifo go").exits(0);
    sandbox.script("solver", "echo $$ >solver.pid; cat go inputs/1.ans");
    let run = sandbox.start("--cmd ./solver --time-limit 1s");
    sandbox.pid_in("solver.pid");
    sandbox.signal(&run, "STOP");
    sandbox.shell(": >go; sleep 3.5").exits(0);
    sandbox.signal(&run, "CONT");
    Ran::wait_for(run).exits(0);
}

#[test]
#[cfg(unix)]
fn a_relative_folder_on_the_path_counts_in_a_private_folder_too() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "1", "1").write_all("", &[("build/x", ""), ("installed/x", "")]);
    sandbox.script("build/sol", "echo 2").script("installed/sol", "echo 1");
    let run = format!("{} --cmd sol --private-dir", crate::sandbox::CASERUN);
    sandbox.shell(&format!("PATH=build:$PWD/installed:$PATH {run}")).exits(1);
}
