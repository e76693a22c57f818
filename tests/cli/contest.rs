//! Several problems in one folder: each source is judged on its own tests, and no test is lost.

use std::io::{BufRead, BufReader};

use crate::sandbox::{PLAYS, Sandbox};

/// Each source prints its own letter, and each test expects the letter after its `=`.
fn contest(files: &str) -> Sandbox {
    let sandbox = Sandbox::with_plays();
    for word in files.split_whitespace() {
        let (name, letter) = word.split_once('=').unwrap();
        if name.ends_with(".play") {
            sandbox.write(name, format!("say {letter}"));
        } else {
            let answer = name.replace(".in", ".ans").replace("_input", "_output");
            sandbox.write(name, "").write(answer, letter);
        }
    }
    sandbox
}

#[test]
fn a_source_is_judged_on_the_tests_that_are_named_after_it() {
    for (tests, own) in [
        ("a_1.in=a b_1.in=b", "a_1.in"),
        ("A_input0.txt=a B_input0.txt=b", "A_input0.txt"),
        ("a1.in=a b1.in=b ab1.in=x", "a1.in"),
        ("test/A/1.in=a test/b/1.in=b", "A/1.in"),
        ("tests/a.in=a tests/b.in=b", "a.in"),
        ("inputs/x/a-1.in=a inputs/x/b-1.in=b", "x/a-1.in"),
    ] {
        let sandbox = contest(&format!("a.play=a b.play=b ab.play=x {tests}"));
        sandbox.run("a.play").exits(0).says("Took for a.play: ").says("Left to other sources: ");
        assert_eq!(sandbox.columns("case"), [own], "{tests}");
        sandbox.run("list a.play").exits(0).says("a test of another source");
        sandbox.run("a.play b.play -j 2").exits(0);
        assert_eq!(sandbox.columns("problem solver verdict"), ["a a AC", "b b AC"], "{tests}");
    }
}

#[test]
fn no_test_is_lost() {
    for (files, cases) in [
        // Named after no source, after one only, by a number, or by a word that any test may have.
        ("a.play=a b.play=b a_1.in=a b_1.in=b big.in=a", "a_1.in big.in"),
        ("a.play=a b.play=b a_1.in=a 2.in=a", "2.in a_1.in"),
        ("a.play=a 1.play=a 2.play=b 1.in=a 2_1.in=a a_1.in=a", "1.in 2_1.in a_1.in"),
        (
            "a.play=a test.play=b gen.play=b a_1.in=a gen_1.in=a test1.in=a",
            "a_1.in gen_1.in test1.in",
        ),
        // It has none of its own.
        ("a.play=a b.play=a c.play=a b_1.in=a c_1.in=a", "b_1.in c_1.in"),
        // `a2.play` is a second attempt.
        ("a.play=a a2.play=a b.play=b a1.in=a a2.in=a b1.in=b", "a1.in a2.in"),
        // They are in two places.
        ("a.play=a b.play=b a_1.in=a b_1.in=b tests/1.in=a", "a_1.in tests/1.in"),
    ] {
        let sandbox = contest(files);
        sandbox.run("a.play").exits(0).says("Passed");
        assert_eq!(sandbox.columns("case").join(" "), cases, "{files}");
    }
    let sandbox = contest("a.play=a b.play=b c.play=a a_1.in=a b_1.in=b");
    sandbox.run(". a.play").exits(1).says("1 AC, 1 WA");
    sandbox.run("c.play").exits(1).says("No test is named after c.play, so it took them all.");
    sandbox.write("config.toml", format!("input_dir = '.'\n{PLAYS}")).run("a.play").exits(1);
}

#[test]
fn a_longer_name_keeps_its_own_tests() {
    let sandbox =
        contest("c.play=c c1.play=d 가.play=e c_1.in=c c1_1.in=d C1.in=d \u{1100}\u{1161}_1.in=e");
    sandbox.run("c.play c1.play 가.play").exits(0);
    assert_eq!(sandbox.columns("solver"), ["c1", "c1", "c", "가"]);
}

#[test]
fn each_source_in_its_own_folder_has_that_folders_tests_and_config() {
    let sandbox =
        contest("a/main.play=a a/test/1.in=a b/src/main.play=b b/tests/1.in=b c/c.play=c c/1.in=c");
    sandbox.write("config.toml", format!("problem.custom.time_limit = '3s'\n{PLAYS}"));
    sandbox.write("a/config.toml", "jobs = 2\nproblem.custom.time_limit = '7s'");
    sandbox.write(
        "c/config.toml",
        "problem.custom.memory_limit = '99MiB'\nlanguage.play.run = 'echo wrong'",
    );
    sandbox
        .run("a/main.play b/src/main.play c/c.play")
        .exits(1)
        .warns("a/config.toml:1: `jobs` has no effect");
    let rows = ["a/test/1.in a AC 7000.000", "b/tests/1.in b AC 3000.000", "c/1.in c WA 3000.000"];
    assert_eq!(sandbox.columns("case problem verdict time_limit_ms"), rows);
    for line in ["a/main.play", "a/test/1.in a/main.play"] {
        sandbox.run(line).exits(0);
        assert_eq!(sandbox.columns("case time_limit_ms"), ["1.in 7000.000"]);
    }
    sandbox.run("a/main.play -c config.toml").exits(0);
    assert_eq!(sandbox.columns("time_limit_ms"), ["3000.000"]);

    let apart = contest("a/main.play=a b/main.play=b tests/a/1.in=a tests/b/1.in=b x.play=x");
    apart.run("a/main.play b/main.play").exits(0).says("2 AC");
    let nested = contest("x.play=x 1.in=x old/y.play=y old/1.in=y");
    nested.run("x.play").exits(0).says("Left to other sources: old/1.in");
}

#[test]
fn shared_tests_survive_shards_and_reuse() {
    let sandbox = contest("a.play=a b.play=b a_1.in=a a_2.in=a b_1.in=b both.in=a");
    let whole = sandbox.run("a.play b.play").exits(1).says("4 cases, 5 results: 4 AC, 1 WA");
    sandbox.run("a.play b.play --failed").exits(1).says("Ran 1 case; 4 rows carried over");
    for shard in 1..=2 {
        sandbox.run(&format!("a.play b.play --shard {shard}/2 -o {shard}"));
    }
    sandbox.run("report 1/report.csv 2/report.csv").exits(1).says("4 cases, 5 results: 4 AC, 1 WA");
    whole.says("both.in [b]");
}

#[test]
fn stress_saves_a_test_for_its_source_alone() {
    for (tests, saved) in [
        ("a_1.in=a b_1.in=b", "a_stress-1.in"),
        ("test/a/1.in=a test/b/1.in=b", "test/a/stress-1.in"),
        ("b_1.in=b", "a_stress-1.in"),
    ] {
        let sandbox = contest(&format!("a.play=a b.play=b {tests}"));
        sandbox
            .run("stress a.play --gen 'echo 1' --ref 'echo z'")
            .exits(1)
            .says(&format!("Saved: {saved}"));
        sandbox.run("b.play").exits(0);
        sandbox.run("a.play").exits(1);
    }
}

#[test]
fn a_source_is_a_solution_whatever_the_config_names() {
    let sandbox = contest("sol.play=a wrong.play=b tests/1.in=a");
    let config = format!("problem.custom.source = 'sol.play'\n{PLAYS}");
    sandbox.write("config.toml", &config).run("wrong.play").exits(1).says("1.in [wrong]");
    sandbox.run("wrong.play --cmd cat").exits(0).says("UNCHECKED");
    sandbox.write("wrong.ans", "a").run("wrong.play").exits(0).says("1 AC");
    sandbox.write("wrong.in", "").run("wrong.play").exits(1);
    sandbox.write(
        "config.toml",
        format!("rule = [{{ match = '*.play', problem = 'custom' }}]\n{config}"),
    );
    sandbox.run("wrong.play").exits(0);
    assert_eq!(sandbox.columns("case"), ["wrong.play"]);
}

#[test]
fn verify_judges_an_archive_and_runs_again_only_what_has_changed() {
    let sandbox = contest(
        "old/1000/main.play=a old/1000/test/1.in=a old/1000/gen.play=x old/flat/a.play=a old/flat/b.play=b \
         old/flat/a_1.in=a old/flat/b_1.in=b old/lib/tree.play=x old/top.play=x",
    );
    let ran = sandbox.run("verify old").exits(0).says("3 of 3 solutions");
    ran.says("for want of tests: top.play, lib/tree.play").says("other helpers: 1000/gen.play");
    let rows = [
        "1000/test/1.in 1000 1000/main.play",
        "flat/a_1.in flat/a flat/a.play",
        "flat/b_1.in flat/b flat/b.play",
    ];
    assert_eq!(sandbox.columns("case problem solver"), rows);
    sandbox.write("old/flat/b.play", "say z");
    sandbox
        .run("verify old")
        .exits(1)
        .says("flat/b.play gets WA on flat/b_1.in")
        .says("Ran 1 case; 2 rows carried");
    sandbox.run("report outputs/report.csv").exits(1).says("2 of 3 solutions");

    sandbox
        .write("old/1000/config.toml", "nonsense")
        .run("verify old")
        .refuses("old/1000/config.toml:1");
    assert!(sandbox.read("outputs/report.csv").contains("flat/a_1.in"));
    sandbox.run("verify old/lib").refuses("for want of tests: tree.play");
}

#[test]
fn verify_takes_packages_and_plain_problems_together() {
    let sandbox =
        contest("p/submissions/accepted/a.play=a p/data/secret/1.in=a q/a.play=a q/1.in=b");
    sandbox
        .write("p/problem.yaml", "limits: {time_limit: 1}")
        .run("verify")
        .exits(1)
        .says("1 of 2 solutions");
    sandbox.run("verify p -o one").exits(0);
}

#[test]
fn the_tests_of_cph_are_read_where_they_lie() {
    let sandbox = contest("a.play=1 b.play=2");
    let saved = |tests| {
        format!(
            r#"{{"name":"A","timeLimit":1500,"memoryLimit":256,"tests":[{tests}],"srcPath":"/old/a.play"}}"#
        )
    };
    sandbox.write(
        ".cph/.a.play_0f.prob",
        saved(r#"{"id":7,"input":"x\n","output":"1\n"},{"input":"","output":""}"#),
    );
    sandbox.write(
        ".cph/.b.play_1e.prob",
        saved(r#"{"input":"x","output":"3"},{"input":"y","output":""}"#),
    );
    sandbox.run("a.play").exits(0).says("the tests in .cph/.a.play_0f.prob");
    assert_eq!(sandbox.columns("case time_limit_ms"), ["a.play.prob/1.in 1500.000"]);
    sandbox.write("a_1.in", "").write("a_1.ans", "1").run("a.play b.play --time-limit 2s").exits(1);
    assert_eq!(
        sandbox.columns("solver verdict time_limit_ms"),
        ["a AC 2000.000", "a AC 2000.000", "b WA 2000.000", "b UNCHECKED 2000.000"]
    );
    sandbox.run("verify").exits(1).says("1 of 2 solutions");
    sandbox.write(".cph/.a.play_0f.prob", "{\n,").run("a.play").refuses(".cph/.a.play_0f.prob:2: ");
}

#[test]
fn the_tests_of_cargo_compete_are_read_where_they_lie() {
    let sandbox = Sandbox::new();
    sandbox
        .write("config.toml", PLAYS.replace("'play'", "'rs'"))
        .write("Cargo.toml", "[package]\nname = 'abc'");
    let suite = |how: &str, name: &str| {
        let case = "  - name: sample1\n    in: |\n      1\n    out: |\n      0.5\n";
        format!(
            "---\ntype: Batch\ntimelimit: 2s 500ms\nmatch: {how}\ncases:\n{case}extend:\n  - type: Text\n    path: \"./{name}\"\n    in: /in/*.txt\n    out: /out/*.txt\n"
        )
    };
    sandbox.write(
        "testcases/a.yml",
        suite("{Float: {relative_error: 1e-2, absolute_error: 1e-2}}", "a"),
    );
    sandbox
        .write("testcases/b.yml", suite("Lines", "b"))
        .write("testcases/b/in/big.txt", "")
        .write("testcases/b/out/big.txt", "0.501");
    sandbox
        .write_all("src", &[("bin/a.rs", "say 0.501"), ("bin/b.rs", "say 0.501"), ("lib.rs", "")]);
    sandbox.run("src/bin/a.rs").exits(0);
    assert_eq!(sandbox.columns("case time_limit_ms"), ["a.yml/sample1.in 2500.000"]);
    sandbox.run("verify").exits(1).says("1 of 2 solutions");
    assert_eq!(
        sandbox.columns("solver verdict"),
        ["src/bin/a.rs AC", "src/bin/b.rs AC", "src/bin/b.rs WA"]
    );
    sandbox.remove("src/bin/b.rs").write("src/bin/b/main.rs", "say 0.501");
    for source in ["src/bin/b/main.rs", "src/bin/b"] {
        sandbox.run(source).exits(1).says("2 cases: 1 AC, 1 WA");
    }
    sandbox
        .write("testcases/a.yml", "type: Interactive")
        .run("src/bin/a.rs")
        .refuses("testcases/a.yml:1: `type`");
}

#[test]
fn a_new_test_or_module_is_seen_in_a_large_folder() {
    let sandbox = contest("a.play=a b.play=b a_1.in=a b_1.in=b");
    sandbox.write(
        "config.toml",
        "language.play = { extensions = 'play', run = 'misbehave do {source}' }",
    );
    (0..2000).for_each(|number| _ = sandbox.write(format!("b_{number}_of_very_many.md"), ""));
    let module = sandbox.path("my-lib.play").display().to_string().replace('\\', "/");
    sandbox.write("my-lib.play", "a").write("a.play", format!("say <{module}"));
    for _ in 0..3 {
        std::thread::sleep(std::time::Duration::from_millis(60));
        sandbox.run("a.play --failed").exits(0);
    }
    sandbox.write("b.play", "").run("a.play --failed").says("Ran 0 cases");
    sandbox
        .write("a_2.in", "")
        .write("a_2.ans", "z")
        .run("a.play --failed")
        .exits(1)
        .says("1 AC, 1 WA");
    sandbox.write("my-lib.play", "y").run("a.play --failed").exits(1).says("2 WA");
}

#[test]
fn a_test_by_a_sources_name_counts_wherever_its_other_tests_are() {
    for (files, source) in [
        ("a/main.play=a b/main.play=b a/tests/2.in=a tests/a/1.in=x tests/b/1.in=b", "a/main.play"),
        ("a/main.play=a a/tests/2.in=a tests/a/1.in=x", "a/main.play"),
        ("a/main.play=a b/main.play=b tests/a/1.in=a tests/b/1.in=b tests/all.in=x", "a/main.play"),
        ("a.play=a b.play=b tests/a_1.in=a a_2.in=x", "a.play"),
        ("a.play=a tests/1.in=a a_2.in=x", "a.play"),
        ("a.play=a tests/1.in=a samples/a_2.in=x", "a.play"),
        ("a/src/main.play=a a/1.in=x", "a/src/main.play"),
        (
            "a/main.play=a b/main.play=b tests/main_1.in=a tests/a/1.in=x tests/b/1.in=b",
            "a/main.play",
        ),
        ("a.play=a b.play=b tests/a_1.in=a a_2.in=a b_1.in=b 3.in=x", "a.play"),
    ] {
        let sandbox = contest(files);
        sandbox.run(source).exits(1).says("1 WA");
        sandbox.run("verify .").exits(1);
    }
}

#[test]
fn tests_in_a_second_folder_are_named_in_a_warning() {
    for other in ["a/1.in", "a/test/1.in", "a/samples/1.in", "a/in/1.in"] {
        let sandbox = contest(&format!("a/main.play=a a/tests/1.in=a {other}=x"));
        for command in ["a/main.play", "verify ."] {
            sandbox.run(command).exits(0).warns("not taken for a");
        }
    }
}

#[test]
fn a_source_that_takes_the_tests_of_another_is_named() {
    let sandbox = contest("a.play=a b.play=a a_1.in=a");
    sandbox.run("a.play b.play").exits(0).says("No test is named after b.play");
    sandbox.run("verify .").exits(0).says("since none is named after them: b.play");
}

#[test]
fn a_note_beside_a_source_is_no_case() {
    let sandbox = contest("a/main.play=a a/1.in=a tool.play=x");
    sandbox.write("a/table.txt", "prose").write("todo.txt", "prose").write("vimrc", "set nu");
    sandbox.run("a/main.play").exits(0).says("Passed. 1 case");
    sandbox.run("verify .").exits(0).says("for want of tests: tool.play");
}

#[test]
fn each_config_on_the_way_to_a_problem_counts() {
    let exact = "[problem.custom]\nchecker = 'exact'\n";
    for config in ["all/config.toml", "all/2024/config.toml", "all/2024/a/config.toml"] {
        let sandbox = contest("all/2024/a/s.play=a all/2024/a/tests/1.in=a more/1.in=a");
        sandbox.write("all/2024/a/config.toml", "").write("all/2024/a/tests/1.ans", " a");
        sandbox.run("verify all").exits(0);
        sandbox.write(config, exact).run("verify all/2024/a").exits(1);
        sandbox
            .run(&shell_words::quote(&sandbox.path("all/2024/a/s.play").to_string_lossy()))
            .exits(1);
        for command in
            ["verify all", "all/2024/a/s.play", "all/2024/a/s.play all/2024/a/tests more"]
        {
            sandbox.run(command).exits(1);
        }
    }
    for (source, folder) in [("A.play", "a"), ("a.play", "A")] {
        let sandbox = contest(&format!("{source}=a {folder}/tests/1.in=a b/tests/1.in=b"));
        sandbox
            .write(format!("{folder}/tests/1.ans"), " a")
            .write(format!("{folder}/config.toml"), exact);
        for command in [source, &format!("{source} {folder}/tests")] {
            sandbox.run(command).exits(1).says("1 case: 1 WA");
        }
    }
}

#[test]
fn a_problems_own_ignore_leaves_out_a_source() {
    let sandbox = contest("a/s.play=a a/m.play=x a/1.in=a");
    sandbox.write("a/config.toml", "ignore = ['m.play']").run("verify .").exits(0);
}

#[cfg(unix)]
#[test]
fn an_archive_follows_a_link_once() {
    let sandbox = contest("all/a/s.play=a all/a/1.in=a far/s.play=b far/1.in=x");
    for (target, link) in [("../far", "all/b"), ("..", "all/up"), ("a", "all/again")] {
        sandbox.link(link, target);
    }
    sandbox.run("verify all").exits(1).says("1 of 2 solutions");
}

#[test]
fn watching_notices_a_test_in_a_new_folder() {
    let sandbox = contest("a.play=a b.play=b tests/a_1.in=a tests/b_1.in=b");
    let mut run = sandbox.start("a.play --watch");
    let lines = BufReader::new(run.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut headlines = lines.filter(|line| line.contains(" AC") && line.contains(": "));
    assert_eq!(headlines.next().unwrap(), "Passed. 1 case: 1 AC");
    std::fs::create_dir_all(sandbox.path("test/a")).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(300));
    sandbox.write("test/a/1.ans", "x").write("test/a/1.in", "");
    assert_eq!(headlines.next().unwrap(), "Failed. 2 cases: 1 AC, 1 WA");
    run.kill().unwrap();
    run.wait().unwrap();
}

#[test]
fn a_scratch_file_is_no_test_of_a_source_that_cph_has_tests_for() {
    let sandbox = contest("a.play=a");
    sandbox.write(".cph/.a.play_0.prob", r#"{"tests": [{"input": "", "output": "a"}]}"#);
    sandbox.write("input.txt", "").write("output.txt", "x").run("a.play").exits(0).says("1 case");
}
