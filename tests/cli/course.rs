//! Cases that say more than an input and an answer: files beside them, and tables in the config.

use crate::sandbox::{PLAYS, Sandbox};

fn with_config(tables: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("config.toml", format!("{tables}\n{PLAYS}"));
    sandbox
}

#[test]
fn only_what_a_case_states_is_compared() {
    let sandbox = Sandbox::with_plays();
    sandbox.write("sol.play", "say $1; warn $2; exit $3").write_all(
        "my tests",
        &[
            ("all.args", "'가 나' oops 3\r\n"),
            ("all.out", "가 나"),
            ("all.err", "oops"),
            ("all.rc", "\u{FEFF}3\r\n"),
            ("bare.args", "a b 0"),
            ("crash.args", "a b 1"),
            ("exit.args", "a b 0"),
            ("exit.rc", "2"),
            ("stderr.args", "a b 0"),
            ("stderr.err", "c"),
        ],
    );
    let ran = sandbox.run("'my tests' sol.play -j 2").exits(1);
    let verdicts =
        ["all.args AC", "bare.args AC", "crash.args RE", "exit.args WA", "stderr.args WA"];
    assert_eq!(sandbox.columns("case verdict"), verdicts);
    assert!(!ran.stdout.contains("Ignored"), "{}", ran.stdout);

    sandbox.write("sol.play", "say x; warn y");
    let ran = sandbox.run("'my tests/all.args' sol.play").exits(1);
    ran.says("standard output: line 1: expected \"가 나\", got \"x\"")
        .says("exit code 0, not exit code 3")
        .says("standard error: line 1: expected \"oops\", got \"y\"")
        .says("command   {solution} '가 나' oops 3");
    sandbox
        .write("my tests/all.rc", "three")
        .run("'my tests' sol.play")
        .refuses("all.rc:1: an exit code is");
}

#[test]
fn a_lone_input_stays_unchecked_and_its_err_file_does_not_count() {
    let sandbox = Sandbox::with_plays();
    let files = [
        ("1.in", "a"),
        ("1.err", "old log"),
        ("2.in", "b"),
        ("2.rc", "0"),
        ("app.rc", "1 ICON \"application.ico\""),
    ];
    sandbox.write_all("tests", &files).write("sol.play", "copy").run("tests sol.play").exits(0);
    assert_eq!(sandbox.columns("case verdict"), ["1.in UNCHECKED", "2.in AC"]);
}

#[test]
fn files_are_given_and_written_and_a_change_to_either_is_noticed() {
    let sandbox = Sandbox::with_plays();
    let files = [("1.args", "data.txt"), ("1.files/data.txt", "a"), ("1.writes/out/copy.txt", "a")];
    sandbox.write_all("tests", &files).write("sol.play", "write out/copy.txt <$1");
    let run = || sandbox.run("tests sol.play --failed");
    run().exits(0).says("1 AC");
    sandbox.write("tests/1.writes/out/copy.txt", "b");
    run().exits(1).says("out/copy.txt: line 1: expected \"b\", got \"a\"");
    sandbox.write("tests/1.files/data.txt", "b");
    run().exits(0);
    sandbox.write("sol.play", "say b");
    run().exits(1).says("it wrote no file out/copy.txt");
}

#[test]
fn a_table_with_each_stands_for_a_case_for_each_file() {
    let sandbox = with_config(
        "[[problem.copy.case]]\neach = 'data/{n}.txt'\nname = 'file {n}'\nargs = ['data/{n}.txt']\n\
         output_file = 'data/{n}.want'\n[[problem.copy.case]]\nname = 'none'\noutput = 'othing'\nchecker = 'regex'\npoints = 70",
    );
    let files = [("a b.txt", "1"), ("a b.want", "1"), ("c.txt", "2"), ("c.want", "3")];
    sandbox.write_all("data", &files).write("sol.play", "if $1 $2 say nothing; say <$1");
    sandbox.run("sol.play").exits(1).says("85 / 100");
    let rows = ["file a b AC 15", "file c WA 0", "none AC 70"];
    assert_eq!(sandbox.columns("case verdict score"), rows);
    sandbox
        .remove("data/c.want")
        .run("sol.play")
        .refuses("config.toml:1:1: there is no data/c.want");
}

#[test]
fn unit_tests_earn_their_share_and_no_old_or_partial_results_count() {
    let sandbox = with_config(
        "[[problem.unit.case]]\nname = 'all'\nresults = 'r.xml'\nfiles = 'in'\npoints = 40",
    );
    let results = |tests: &str| format!("<testsuite><testcase name='good'/>{tests}</testsuite>");
    let failed =
        "<testcase name='bad'><failure message='3 is not 4'>secret code</failure></testcase>";
    let mixed = results(&format!(
        "{failed}<testcase name='lazy'><skipped/></testcase><testcase name='fine'/>"
    ));
    let unloaded = results("<testcase name='t'><error message='collection failure'/></testcase>");
    let weighted =
        r#"{"tests": [{"score": 3, "max_score": 3}, {"name": "b", "score": 0, "max_score": 1}]}"#;
    let files = [
        ("good", &*results("")),
        ("mixed", &mixed),
        ("unloaded", &unloaded),
        ("weighted", weighted),
    ];
    sandbox.write_all("in", &files);
    for (play, row) in [
        ("rename in/good r.xml", "AC 40"),
        ("rename in/good r.xml; exit 1", "RE 0"),
        ("rename in/weighted r.xml", "PARTIAL 30"),
        ("rename in/unloaded r.xml; exit 1", "ERROR "),
        ("exit 0", "ERROR "),
        ("exit 1", "RE 0"),
        ("rename in/mixed r.xml; exit 1", "PARTIAL 20"),
    ] {
        sandbox.write("sol.play", play).run("sol.play");
        assert_eq!(sandbox.columns("verdict score"), [row], "{play}");
    }
    let ran = sandbox.run("sol.play").says("it passes 2 of 4 unit tests").says("bad: 3 is not 4");
    assert!(!ran.says("lazy: it was skipped").stdout.contains("secret"));
}

#[test]
#[cfg_attr(windows, ignore = "it needs a shell")]
fn osteps_lines_call_the_solution_by_name_and_see_no_answer() {
    let sandbox = Sandbox::with_plays();
    sandbox.write_all(
        "tests",
        &[
            ("1.run", "./wcat tests/1.in tests/shared.txt\n"),
            ("1.in", "one"),
            ("1.out", "one two\n"),
            ("1.desc", "two files"),
            ("shared.txt", "two"),
            ("2.pre", "cp tests/1.in tests-out/in"),
            ("2.run", "{solution} tests-out/in tests/1.out | tr a-z A-Z > tests-out/2.other"),
            ("2.other", "ONE ONE TWO\n"),
        ],
    );
    sandbox.write("sol.play", "say <$1 <$2").run("tests sol.play").exits(0).says("2 cases: 2 AC");
    sandbox.write("sol.play", "print <$1 <$2").run("tests sol.play").exits(1).says("two files");
    sandbox.write("sol.play", "say <tests/1.out").run("tests sol.play --filter 1").exits(1);
    sandbox.write("sol.play", "say $in two").run("tests sol.play --filter 1").exits(1);
}

#[test]
#[cfg_attr(windows, ignore = "it needs a shell")]
fn a_line_is_listed_runs_only_for_a_solution_and_is_confined() {
    let sandbox = Sandbox::with_plays();
    let line = format!("{{solution}}; touch '{}'", sandbox.path("touched").display());
    sandbox.write("tests/1.run", &line).write("sol.play", "say a");
    sandbox.run("list tests").exits(0).says(&line);
    sandbox.run("tests").exits(1);
    assert!(!sandbox.has("touched"));
    let ran = sandbox.run("tests sol.play");
    assert_eq!(sandbox.has("touched"), ran.stderr.contains("cannot confine"));
    sandbox.run("tests sol.play --no-confine").exits(0);
    assert!(sandbox.has("touched"));
    sandbox
        .write("tests/1.run", "no-such-tool {solution}")
        .run("tests sol.play")
        .exits(1)
        .says("1 ERROR");
}
