//! Solving a folder with the built-in solvers, and what the user sees.

use crate::sandbox::{ANSWER, CASERUN, INPUT, PROJECT, Ran, Sandbox};

#[test]
fn the_shipped_cases_all_pass() {
    let sandbox = Sandbox::new();
    let ran = sandbox.run(&format!("-c '{PROJECT}/config.toml' -o outputs")).exits(0);
    ran.says("Passed. 34 cases: 34 AC\nReport: outputs/report.csv");
    assert_eq!(sandbox.read("outputs/money-copy/01-statement-buy-swap-sell.out"), "20\n");
}

#[test]
fn cases_run_in_natural_order_into_a_mirrored_tree() {
    let sandbox = Sandbox::new();
    sandbox
        .case("10", INPUT, ANSWER)
        .case("2", "1 2\n1 3 1\n2 1 4\n", "3")
        .case("a/1", INPUT, ANSWER);
    sandbox.run("").exits(0);
    let header = "case,problem,solver,verdict,wall_ms,cpu_ms,memory_kib,exit,answer,message,\
                  time_limit_ms,expect,output_hash,";
    assert!(sandbox.read("outputs/report.csv").starts_with(header));
    assert_eq!(
        sandbox.columns("case problem solver verdict answer memory_kib"),
        [
            "2.in money-copy builtin AC 3 ",
            "10.in tier-rank builtin AC 4 10 ",
            "a/1.in tier-rank builtin AC 4 10 "
        ]
    );
    assert!(sandbox.columns("wall_ms").iter().all(|ms| ms.split_once('.').unwrap().1.len() == 3));
    assert_eq!(sandbox.read("outputs/a/1.out"), ANSWER);
}

#[test]
fn each_failure_costs_one_row_and_shows_its_cause() {
    let sandbox = Sandbox::with_cases(1);
    sandbox.case("2", INPUT, "4 11 \n").case("3", "10 2\nGold 3\nIron 101%\nIron\n", ANSWER);
    sandbox.write("inputs/4.in", INPUT);
    sandbox.run("").exits(1).says(
        r#"WA      2.in
        line 1 differs
          expected  "4 11·"
          actual    "4 10"
                       ^
INVALID 3.in
        inputs/3.in:3:6: the percentage is too large: it must be 0 to 100, found "101%"
          3 | Iron 101%
            |      ^^^^
"#,
    );
    assert_eq!(sandbox.columns("verdict"), ["AC", "WA", "INVALID", "UNCHECKED"]);
    assert_eq!(sandbox.columns("message")[1], r#"line 1: expected "4 11·", got "4 10""#);
}

#[test]
fn a_case_with_nothing_to_compare_is_never_accepted() {
    let sandbox = Sandbox::new();
    sandbox.write("inputs/1.in", INPUT);
    for _ in 0..2 {
        sandbox.run("").exits(0).says("1 UNCHECKED");
    }
    sandbox.run("--require-expected").exits(1).says("no expected file");
}

#[test]
fn the_headline_says_what_was_established() {
    let sandbox = Sandbox::new();
    sandbox.write("inputs/1.in", INPUT).run("").exits(0).says("Solved, not checked. 1 case");
    sandbox.run("").says("1.in         4 10\n");
    sandbox
        .case("2", INPUT, ANSWER)
        .run("--report r.md --report r.html")
        .exits(0)
        .says("Partly checked.");
    assert!(["r.md", "r.html"].iter().all(|file| !sandbox.read(file).contains("Passed")));
    sandbox.run("--filter 2").exits(0).says("Passed.");
}

#[test]
fn solvers_that_disagree_without_an_answer_are_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox.write("inputs/1.in", "a\n").write("inputs/2.in", "b\n");
    let sentence = "disagree on 1 case without an answer: 2.in\n";
    sandbox.run("--cmd cat --cmd 'echo a'").exits(0).says(sentence);
    sandbox.run("report outputs/report.csv").exits(0).says(sentence);
}

#[test]
fn a_setting_that_cannot_do_what_it_seems_to_gets_a_warning() {
    let sandbox = Sandbox::with_cases(1);
    sandbox.run("--float-tolerance 1e6").exits(0).warns("try 1e-6");
    sandbox
        .run("--checker kattis --checker-args 'float_absolute_tolerance 1'")
        .warns("tolerance of 1");
    sandbox.run("--output-limit 1B").exits(1).says("1 OLE");
    let rule = |glob| format!("[[rule]]\nmatch = '{glob}'\nproblem = 'auto'\n");
    sandbox.write("config.toml", rule("*") + &rule("a/**"));
    sandbox.run("").warns("config.toml:5: the rule for a/** can never match");
    sandbox.write("config.toml", rule("inputs/*") + &rule("*"));
    sandbox.run("").warns("config.toml:2: the rule for inputs/* is the first to match no case");
    sandbox.write("inputs/2.in", INPUT);
    sandbox
        .run("--checker testlib --checker-cmd true")
        .exits(0)
        .warns("the checker never ran on 1");
}

#[test]
fn a_slip_is_answered_with_what_was_meant() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "2 3\n9 9\n", "").case("2", "1 1\n7 7\n", "").program("sol");
    let ran = sandbox.run("").exits(1).says("No solver was named").says("caserun inputs --cmd");
    assert!(!ran.stdout.contains("kind of trade"), "{}", ran.stdout);
    sandbox.run("-v").says("kind of trade");
    sandbox
        .run(&format!("inputs -c ./sol{}", std::env::consts::EXE_SUFFIX))
        .refuses("write --cmd ./sol");
    sandbox.run("inputs -- ./sol -x").refuses("write --cmd './sol -x'");
    sandbox.run("input").refuses("did you mean `inputs`?");
    sandbox.run("solve inputs/1.in").refuses("caserun solve auto inputs/1.in");
}

#[test]
fn thousands_of_failures_fit_on_a_screen() {
    let sandbox = Sandbox::new();
    (0..2000).for_each(|number| _ = sandbox.case(&number.to_string(), INPUT, "no"));
    assert!(sandbox.run("").exits(1).says("1,990 more").stdout.lines().count() < 60);
    assert!(sandbox.run("-v").exits(1).stdout.lines().count() > 2000);
}

#[test]
fn quiet_prints_nothing_and_verbose_lists_every_case() {
    let sandbox = Sandbox::with_cases(2);
    assert_eq!(sandbox.run("-q").exits(0).stdout, "");
    assert!(!sandbox.run("").exits(0).stdout.contains("AC      1.in"));
    sandbox.run("run -v").exits(0).says("AC      1.in").says("AC      2.in");
}

#[test]
fn a_pipe_gets_control_codes_only_on_request() {
    let sandbox = Sandbox::with_cases(1);
    let ran = sandbox.run("-v");
    assert!(!ran.stdout.contains('\x1B') && ran.stderr.is_empty());
    sandbox.run("--color always").says("\x1B[32m");
    Ran::wait_for(sandbox.command(CASERUN).env("CLICOLOR_FORCE", "1").spawn().unwrap())
        .says("\x1B[32m");
}

#[test]
fn rules_pick_the_problem_and_flags_beat_them() {
    let sandbox = Sandbox::with_cases(2);
    sandbox
        .write("config.toml", "output_dir = 'out'\n[[rule]]\nmatch = '1.*'\nproblem = '31913'\n");
    sandbox.run("-o outputs").exits(1).says("this is a valid tier-rank input");
    assert_eq!(sandbox.columns("problem verdict"), ["money-copy INVALID", "none ERROR"]);
    sandbox.run("-p 30035").exits(0).says("Report: out/report.csv");
    sandbox.run("--no-config").exits(0);
}

#[test]
fn a_bad_config_stops_the_run_before_any_work() {
    let sandbox = Sandbox::with_cases(1);
    sandbox.run("-p tier").refuses("did you mean `tier-rank`?");
    sandbox.write("config.toml", "# mine\njbos = 2\n");
    sandbox.run("").refuses("config.toml:2:1: unknown key `jbos`").warns("did you mean `jobs`?");
    assert!(!sandbox.has("outputs"));
}

#[test]
fn finding_no_cases_says_where_it_looked() {
    let sandbox = Sandbox::new();
    sandbox.run("").refuses("cannot look for cases in inputs");
    sandbox.run("lsit").refuses("write `caserun list`");
    sandbox.write("data/notes.md", "").run("data").refuses("no cases in data");
    sandbox.write("data/1.in", INPUT).run("data --filter '9*'").refuses("match --filter");
}

#[test]
fn a_command_name_wins_over_a_folder_with_a_hint() {
    let sandbox = Sandbox::with_cases(1);
    sandbox.write("list/1.in", INPUT).run("list").exits(0).warns("`caserun ./list`");
    sandbox.run("./list").exits(0).says("1 UNCHECKED");
}

#[test]
fn solve_behaves_like_a_submission() {
    let sandbox = Sandbox::with_cases(1);
    assert_eq!(sandbox.run_with_stdin("solve 30035", INPUT).exits(0).stdout, ANSWER);
    assert_eq!(sandbox.run("solve auto inputs/1.in").exits(0).stdout, ANSWER);
    assert_eq!(
        sandbox.run_with_stdin("solve money-copy", "1\n").exits(1).warns("<stdin>:1:2").stdout,
        ""
    );
    sandbox.run("--help").exits(0).says("comeback-king-normal  20417").says("Examples:");
}

#[test]
fn a_builtin_gets_a_time_limit_only_if_one_is_set() {
    let sandbox = Sandbox::with_cases(1);
    sandbox.run("--time-limit 1ns").exits(1);
    assert_eq!(sandbox.columns("verdict"), ["TLE"]);
    sandbox.run("").exits(0);
    assert_eq!(sandbox.columns("time_limit_ms"), [""]);
}

#[test]
fn many_jobs_give_what_one_job_gives() {
    let sandbox = Sandbox::new();
    sandbox.run("gen money-copy inputs --size small --count 500").exits(0);
    sandbox.write("inputs/123.ans", "no").write("inputs/077.in", "junk");
    let run = |folder: &str, flags: &str| {
        sandbox.run(&format!("-o {folder} {flags}")).exits(1);
        let columns = "case verdict message output_hash";
        (sandbox.columns_of(&format!("{folder}/report.csv"), columns), sandbox.outputs(folder))
    };
    assert_eq!(run("one", "-j 1"), run("many", "-j 8"));

    let (rows, outputs) = run("one-stopped", "-j 1 --fail-fast");
    let (rows_of_many, outputs_of_many) = run("many-stopped", "-j 8 --fail-fast");
    assert_eq!(rows, rows_of_many);
    assert_eq!(outputs.len(), 76);
    // Jobs that ran ahead of the failure may have written more.
    assert!(outputs.iter().all(|(name, content)| outputs_of_many[name] == *content));
}

#[test]
fn the_library_runs_commands_through_the_program() {
    let sandbox = Sandbox::new();
    sandbox
        .case("1", "echo", "echo")
        .write("config.toml", "problem.copy.command = './sol copy'")
        .program("sol");
    let batch = caserun::Batch::new(sandbox.path("inputs"), sandbox.path("outputs"));
    let batch = batch.config(sandbox.path("config.toml")).problem("copy");
    let report = batch.clone().supervisor(CASERUN).run().unwrap();
    assert!(report.passed && report.rows[0].memory_kib.is_some());
    // Windows needs no supervisor.
    if cfg!(unix) {
        let error = batch.supervisor("true").run().unwrap_err().to_string();
        assert!(error.contains("must be caserun"), "{error}");
    }
}
