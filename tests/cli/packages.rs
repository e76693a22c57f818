//! Kattis, Polygon and CMS packages, and `caserun verify`.

use crate::sandbox::{PLAYS, Sandbox};

/// Each case's answer is its input.
pub fn kattis(sandbox: &Sandbox, folder: &str, yaml: &str, cases: &[&str]) {
    sandbox
        .write_all(folder, &[("problem.yaml", yaml), ("submissions/accepted/copy.play", "copy")]);
    for case in cases {
        let word = case.rsplit('/').next().unwrap();
        sandbox.write_all(
            folder,
            &[(&format!("data/{case}.in"), word), (&format!("data/{case}.ans"), word)],
        );
    }
}

const NEW: &str = "problem_format_version: 2025-09\nlimits:\n  time_limit: 0.3\n";

fn package(yaml: &str, cases: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with_plays();
    kattis(&sandbox, "p", yaml, cases);
    sandbox
}

/// Each solver's verdict and score.
pub fn results(sandbox: &Sandbox, command: &str, code: i32) -> Vec<String> {
    sandbox.run(&format!("{command} --report r.json")).exits(code);
    let report = sandbox.json("r.json");
    let line = |own: &serde_json::Value| {
        format!(
            "{} {} {}",
            own["solver"].as_str().unwrap(),
            own["verdict"].as_str().unwrap(),
            own["score"]
        )
    };
    report["summary"]["groups"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn a_solution_is_judged_as_the_packages_judge_would() {
    let sandbox = package(
        "validator_flags: case_sensitive\nlimits: {memory: 100}",
        &["secret/b2", "secret/b10", "sample/z"],
    );
    sandbox.write_all(
        "",
        &[("p/data/invalid_input/1.in", "x"), ("sol.play", "if $in z say Z; unless $in z say $in")],
    );
    let before = sandbox.files("p");
    sandbox.run("p sol.play").exits(1);
    assert_eq!(
        sandbox.columns("case problem verdict time_limit_ms"),
        [
            "data/sample/z.in p WA 1000.000",
            "data/secret/b10.in p AC 1000.000",
            "data/secret/b2.in p AC 1000.000"
        ]
    );
    sandbox.run("p/data/secret sol.play --time-limit 3s").exits(0);
    assert_eq!(sandbox.columns("case time_limit_ms")[0], "b10.in 3000.000");
    sandbox.run("p sol.play --checker-args ''").exits(0);
    sandbox.run("p/data/secret sol.play --no-package").exits(0);
    assert_eq!(sandbox.columns("case problem time_limit_ms")[0], "b2.in custom 10000.000");
    sandbox.take_notes("builds");
    sandbox
        .run("list p")
        .exits(0)
        .says("a Kattis legacy package")
        .says("100 MiB")
        .says("accepted/copy.play");
    assert_eq!((sandbox.take_notes("builds"), sandbox.files("p")), (String::new(), before));
}

#[test]
fn each_solution_is_held_to_its_folder_and_the_tests_are_weighed() {
    let sandbox = package(NEW, &["sample/a", "secret/a", "secret/b"]);
    sandbox.write_all(
        "p/submissions",
        &[("wrong_answer/a.play", "say a"), ("run_time_error/all.play", "exit 1")],
    );
    let ran = sandbox.run("verify p").exits(0).says("Passed. 3 of 3 solutions as claimed.");
    ran.says("only one case catches wrong_answer/a.play: secret/b.in")
        .says("duplicates: sample/a.in, secret/a.in");

    sandbox.write_all(
        "p/submissions",
        &[("wrong_answer/a.play", "copy"), ("run_time_error/all.play", "if $in a exit 1")],
    );
    let ran = sandbox.run("verify p").exits(1).says("no case catches wrong_answer/a.play");
    ran.says("Unmet: wrong_answer/a.play should get WA")
        .says("Unmet: run_time_error/all.play gets WA on secret/b.in");
    sandbox.run("report outputs/report.csv").exits(1).says("wrong_answer/a.play should get WA");
}

#[test]
fn submissions_yaml_claims_things_of_some_cases() {
    let sandbox = package(NEW, &["sample/a", "secret/b"]);
    let checker = "if $in <$2 exit 42; write $3judgemessage.txt got $in; exit 43";
    sandbox.write_all(
        "p",
        &[("submissions/other/a.play", "say a"), ("output_validator/check.play", checker)],
    );
    for (claim, code) in [
        ("other: {sample: {permitted: [AC]}, secret: {required: [WA]}}", 0),
        ("other/*.{play,py}: {sample: {required: [WA]}}", 1),
        ("other: {permitted: [WA]}", 1),
        ("'*/a.play': {message: got a}", 0),
        ("'*/a.play': {message: got b}", 1),
        ("other: {permited: [WA]}", 2),
        ("other: {permitted: [OK]}", 2),
    ] {
        sandbox.write("p/submissions/submissions.yaml", claim).run("verify p").exits(code);
    }
}

#[test]
fn a_broken_claim_on_a_spared_case_counts_once_it_is_known() {
    let sandbox = package(NEW, &["secret/1", "secret/2", "secret/3"]);
    sandbox.write("p/submissions/time_limit_exceeded/slow.play", "unless $in 3 spin; say wrong");
    sandbox.run("verify p -j 1").exits(0).says("spared 1 case, which --all-cases checks too");
    for flags in ["--all-cases", ""] {
        sandbox.run(&format!("verify p {flags}")).exits(1).says("gets WA on secret/3.in");
    }
}

#[test]
fn likely_slips_in_a_package_are_named() {
    let sandbox = package(NEW, &["sample/a"]);
    sandbox.remove("p/submissions/accepted/copy.play").write_all(
        "p",
        &[
            ("submissions/acepted/a.play", "say b"),
            (
                "submissions/submissions.yaml",
                "acepted/A.play: {permitted: [AC]}\nacepted: {secret/x: {permitted: [AC]}}",
            ),
            ("data/sample/lost.ans", ""),
        ],
    );
    let ran =
        sandbox.run("verify p").says("no solution is accepted").warns("data/secret has no cases");
    let ran =
        ran.says("`acepted/A.play` in submissions.yaml matches no solution").says("`secret/x` in");
    ran.says("data/sample/lost.ans has no .in file").says("there is no input validator");

    kattis(&sandbox, "all/a", NEW, &["secret/1"]);
    sandbox
        .write("all/b/problem.yaml", NEW)
        .run("verify all")
        .refuses("all/b is no problem package");
}

#[test]
fn a_score_beyond_its_range_is_unmet() {
    let sandbox = package("type: scoring", &["secret/1", "secret/2", "secret/3"]);
    sandbox.write("p/data/secret/testdata.yaml", "range: 0 3").run("verify p").exits(0);
    sandbox.write("p/data/secret/testdata.yaml", "range: 0 2");
    sandbox.run("verify p").exits(1).says("scores 3 in secret, whose range ends at 2");
    sandbox.write("p/data/secret/testdata.yaml", "range: 4 inf");
    sandbox.run("verify p").exits(1).says("scores 3 in secret, whose range starts at 4");
    sandbox.run("report outputs/report.csv").exits(1).says("whose range starts at 4");
    sandbox.write("p/data/secret/testdata.yaml", "range: 3 inf");
    sandbox.write("p/submissions/wrong_answer/none.play", "say no").run("verify p").exits(0);
}

#[test]
fn a_wrong_solution_that_the_grader_accepts_is_named() {
    let sandbox = package("type: scoring", &["secret/a", "secret/b", "secret/c"]);
    sandbox.write_all(
        "p",
        &[
            ("data/testdata.yaml", "on_reject: continue\ngrader_flags: always_accept"),
            ("submissions/wrong_answer/a.play", "say a"),
        ],
    );
    sandbox.run("verify p").says("wrong_answer/a.play fails 2 cases, but the grader accepts it");
}

#[test]
fn a_package_that_is_read_as_plain_cases_is_named() {
    let sandbox = Sandbox::with_plays();
    kattis(&sandbox, "all/a", NEW, &["secret/1"]);
    sandbox.write("sol.play", "copy");
    for command in ["all sol.play", "list all"] {
        sandbox.run(command).exits(0).warns("all/a is a problem package");
    }
    for command in ["all sol.play --no-package", "all/a sol.play"] {
        assert_eq!(sandbox.run(command).exits(0).stderr, "");
    }
    std::fs::remove_file(sandbox.path("all/a/problem.yaml")).unwrap();
    sandbox.write("all/a/domjudge-problem.ini", "timelimit = 1");
    sandbox.run("all sol.play").exits(0).warns("all/a is a problem package");
}

#[test]
fn a_packages_cases_are_named_below_the_given_path_as_in_a_plain_folder() {
    let sandbox = package(NEW, &["sample/a", "secret/b"]);
    sandbox.write("sol.play", "copy");
    for flags in ["", "--no-package"] {
        sandbox.run(&format!("p sol.play --filter data/secret/* {flags}")).exits(0);
        assert_eq!(sandbox.columns("case"), ["data/secret/b.in"]);
        assert_eq!(
            Vec::from_iter(sandbox.outputs("outputs").keys()),
            [std::path::Path::new("data/secret/b.out")]
        );
    }
}

#[test]
fn the_ignore_setting_holds_in_a_package() {
    let sandbox = package(NEW, &["sample/a", "secret/b"]);
    let config = format!("ignore = ['sample']\n{}", sandbox.read("config.toml"));
    sandbox.write("sol.play", "copy").write("config.toml", config);
    sandbox.run("p sol.play").exits(0);
    assert_eq!(sandbox.columns("case"), ["data/secret/b.in"]);
}

#[test]
fn expected_files_replace_a_packages_answers_and_each_case_keeps_its_checker() {
    let sandbox = package("", &["sample/a", "secret/b", "secret/c"]);
    sandbox
        .write("sol.play", "copy")
        .write("p/data/sample/testdata.yaml", "output_validator_flags: case_sensitive");
    sandbox.write_all(
        "mine/data",
        &[("sample/a.ans", "A"), ("secret/b.ans", "B"), ("secret/c.ans", "x")],
    );
    sandbox.run("p sol.play --expected mine").exits(1);
    assert_eq!(
        sandbox.columns("case verdict"),
        ["data/sample/a.in WA", "data/secret/b.in AC", "data/secret/c.in WA"]
    );
}

#[test]
fn a_package_is_not_graded_against_other_answers() {
    let sandbox = package(NEW, &["secret/a"]);
    sandbox.write("class/kim/p.play", "copy").write("mine/data/secret/a.ans", "x");
    sandbox.run("grade p --submissions class --expected mine").refuses("has its own answers");
    sandbox.run("grade p --submissions class").exits(0);
}

#[test]
fn a_slow_solution_stops_once_it_is_settled_and_nothing_runs_twice() {
    let sandbox = package(NEW, &["secret/1", "secret/2", "secret/3", "secret/4", "secret/5"]);
    sandbox.write_all(
        "p/submissions",
        &[
            ("time_limit_exceeded/slow.play", "spin"),
            ("accepted/copy.play", "append $cache/runs $in; say $in"),
        ],
    );
    let slow =
        || sandbox.columns("verdict").into_iter().skip(1).step_by(2).collect::<Vec<_>>().join(" ");
    sandbox.run("verify p -j 3").exits(0).says("2+").says("≥1.");
    assert_eq!(slow(), "TLE TLE SKIPPED SKIPPED SKIPPED");
    sandbox.run("report outputs/report.csv").exits(0).says("spared 3 cases");
    assert_eq!(sandbox.take_notes("runs").len(), 5);
    sandbox
        .write_all("p/data/secret", &[("2.in", "x"), ("2.ans", "x")])
        .run("verify p --all-cases")
        .exits(0);
    assert_eq!(
        (slow(), sandbox.take_notes("runs")),
        ("TLE TLE TLE TLE TLE".to_owned(), "x".to_owned())
    );
}

#[test]
fn a_time_limit_is_inferred_as_the_format_says() {
    let sandbox = package(
        "problem_format_version: 2025-09\nlimits: {time_resolution: 4, time_multipliers: {ac_to_time_limit: 100}}",
        &["secret/ok"],
    );
    let ran = sandbox.write("p/submissions/accepted/copy.play", "work 250").run("verify p");
    let slowest_ms: f64 = sandbox.columns("cpu_ms")[0].parse().unwrap();
    let limit_ms = (slowest_ms * 100.0 / 4000.0).ceil() * 4000.0;
    assert_eq!(sandbox.columns("time_limit_ms"), [format!("{limit_ms:.3}")]);
    ran.exits(0).says(" s (inferred)");
}

#[test]
fn validators_are_run_and_are_tested_themselves() {
    let sandbox = package(NEW, &["secret/a"]);
    sandbox.write_all(
        "p",
        &[
            ("input_validators/v.play", "if $in $1 exit 43; exit 42"),
            ("data/secret/test_group.yaml", "input_validator_args: [bad]"),
            ("data/invalid_input/1.in", "worse"),
            ("data/invalid_input/1.yaml", "input_validator_args: {v: [worse]}"),
            ("data/invalid_output/1.in", "a"),
            ("data/invalid_output/1.ans", "a"),
            ("data/invalid_output/1.out", "b"),
        ],
    );
    sandbox.run("verify p").exits(0);
    sandbox
        .write("p/data/invalid_input/1.in", "fine")
        .run("verify p")
        .exits(1)
        .says("invalid_input/1.in: this test of the package's validators should be rejected")
        .says("2025-09, 1 case, ")
        .says("Failed. 1 of 1 solution as claimed.");
    sandbox.run("report outputs/report.csv").exits(1);
    sandbox
        .write("p/input_validators/v.ctd", "")
        .run("verify p")
        .exits(0)
        .says("Not run: input_validators/v.ctd");
    sandbox
        .write("p/data/invalid_output/1.out", "A")
        .run("verify p")
        .exits(1)
        .says("invalid_output/1.in");
    sandbox
        .write("p/data/secret/a.in", "bad")
        .run("verify p")
        .exits(1)
        .says("secret/a.in is invalid");
}

#[test]
fn legacy_groups_are_folded_by_the_default_grader() {
    let sandbox = package(
        "type: scoring\nlimits: {time_limit: 2}",
        &["sample/s", "secret/g1/a", "secret/g1/b", "secret/g2/b", "secret/g2/c"],
    );
    sandbox.write_all(
        "p",
        &[
            ("data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 70"),
            ("data/secret/testdata.yaml", "grader_flags: accept_if_any_accepted"),
            ("data/secret/g1/testdata.yaml", "accept_score: 30\ngrader_flags: min"),
            (
                "data/secret/g2/testdata.yaml",
                "accept_score: 20\ngrader_flags: sum\non_reject: break",
            ),
            ("submissions/partially_accepted/no-c.play", "unless $in c say $in"),
            ("submissions/wrong_answer/no-b.play", "unless $in b say $in"),
        ],
    );
    let expected = [
        "accepted/copy.play AC 70.0",
        "partially_accepted/no-c.play AC 50.0",
        "wrong_answer/no-b.play WA 0.0",
    ];
    assert_eq!(results(&sandbox, "verify p", 0), expected);
    sandbox
        .write("p/submissions/partially_accepted/no-c.play", "copy")
        .run("verify p")
        .exits(1)
        .says("short of the best score");
}

#[test]
fn a_legacy_solution_that_fails_no_case_but_lacks_points_is_named() {
    let sandbox =
        package("type: scoring\nvalidation: custom score\nlimits: {time_limit: 2}", &["secret/a"]);
    sandbox.write("p/data/testdata.yaml", "range: 0 100");
    sandbox.write("p/output_validators/v.play", "write $3score.txt 40; exit 42");
    for command in ["verify p", "p p/submissions/accepted/copy.play"] {
        sandbox.run(command).exits(0).says("fails no case, but scores 40 of 100");
    }
    let yaml = sandbox.read("p/problem.yaml");
    sandbox
        .write("p/problem.yaml", format!("{yaml}\ngrading: {{objective: min}}"))
        .write("class/ann.play", "copy");
    sandbox.run("grade p --submissions class -o graded").exits(0).warns("lower is better in p");
    sandbox.write("gen.play", "say $1");
    let stress =
        "stress p/submissions/accepted/copy.play --tests p --gen gen.play --ref cat --count 2";
    sandbox.run(stress).exits(0).says("Partly checked").says("were not compared");
}

#[test]
fn a_package_of_samples_alone_is_named_in_every_command() {
    let sandbox = package("limits: {time_limit: 2}", &["sample/a"]);
    sandbox.write("class/ann.play", "copy");
    for command in ["verify p", "p class/ann.play", "grade p --submissions class"] {
        sandbox.run(command).exits(0).warns("p: data/secret has no cases").says("Partly checked");
    }
}

#[test]
fn the_new_formats_groups_take_constants_files_and_multipliers() {
    let yaml = format!("{NEW}type: scoring\nconstants: {{part: 0.5}}");
    let sandbox = package(&yaml, &["sample/s", "secret/g1/a", "secret/g2/b", "secret/g2/half"]);
    sandbox.write_all("p", &[
        ("data/secret/g1/test_group.yaml", "max_score: 40"),
        ("data/secret/g1/a.files/extra", "here"),
        ("data/secret/g1/a.yaml", "args: [given]"),
        ("data/secret/g2/test_group.yaml", "max_score: 60\nscore_aggregation: sum\nrequire_pass: secret/g1"),
        ("output_validator/v.play", "unless $in <$2 exit 43; if $in half write $3score_multiplier.txt {{part}}; exit 42"),
        ("include/play/part.play", "say $in"),
        ("submissions/accepted/copy.play", "if $in a unless <extra here exit 1; if $in a unless $1 given exit 1\ninclude part.play"),
        ("submissions/rejected/no-a.play", "unless $in a say $in"),
        ("submissions/submissions.yaml", "accepted: {score: 85, secret/g2: {score: [40, 50]}}"),
    ]);
    assert_eq!(
        results(&sandbox, "verify p", 0),
        ["accepted/copy.play PARTIAL 85.0", "rejected/no-a.play WA 0.0"]
    );
    sandbox
        .write("p/submissions/submissions.yaml", "accepted: {score: 100}")
        .run("verify p")
        .exits(1)
        .says("should score 100 on p, but scores 85");
}

#[test]
fn what_is_not_supported_or_contradicts_itself_is_refused() {
    for (file, content, cause) in [
        (
            "problem.yaml",
            "name: x\ntype: quiz",
            "p/problem.yaml:2: `type`: caserun does not support `quiz`",
        ),
        (
            "problem.yaml",
            "validation: custom",
            "p/problem.yaml:1: `validation`: this needs an output validator",
        ),
        (
            "problem.yaml",
            "limits:\n  memory: lots",
            "p/problem.yaml:2: `memory`: it must be a number",
        ),
        ("problem.yaml", "limits:\n  memroy: 1", "did you mean `memory`?"),
        ("problem.yaml", "problem_format_version: 2099-01", "the version 2099-01"),
        (
            "problem.yaml",
            "validator_flags: float_tolerance",
            "`validator_flags`: `float_tolerance` needs a number",
        ),
        ("problem.yaml", "a: [", "p/problem.yaml:"),
        ("data/testdata.yaml", "grading: custom", "`grading`: graders/ must hold one program"),
    ] {
        let sandbox = package("type: scoring", &["secret/1"]);
        sandbox.write(format!("p/{file}"), content).run("verify p").refuses(cause);
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs symbolic links")]
fn no_link_leads_outside_a_package() {
    let sandbox = package(NEW, &["secret/1"]);
    sandbox
        .link("p/data/secret/2.in", "1.in")
        .link("p/data/secret/2.ans", "1.ans")
        .run("verify p")
        .exits(0);
    sandbox
        .link("p/data/secret/3.in", "../../../config.toml")
        .run("verify p")
        .refuses("3.in leads outside the package");
}

#[test]
fn a_language_that_is_not_installed_fails_unless_it_is_left_out() {
    let sandbox = package(NEW, &["secret/1"]);
    sandbox
        .write("p/submissions/accepted/a.unheard", "")
        .run("verify p")
        .exits(1)
        .says("a.unheard gets ERROR")
        .says("--skip-unavailable leaves out");
    sandbox.run("verify p --skip-unavailable").exits(0).says("Not run: accepted/a.unheard");
}

#[test]
fn a_folder_of_packages_gives_a_line_each_and_shards_merge() {
    let sandbox = Sandbox::with_plays();
    kattis(&sandbox, "all/a", NEW, &["secret/1", "secret/2", "secret/3"]);
    kattis(&sandbox, "all/b", NEW, &["secret/1", "secret/2"]);
    sandbox.write("all/b/submissions/wrong_answer/one.play", "say 1");
    let whole = results(&sandbox, "verify all", 0);
    assert_eq!(sandbox.columns("case")[3], "b/secret/1.in");
    (1..=2).for_each(|shard| {
        _ = sandbox.run(&format!("verify all --shard {shard}/2 -o s{shard}")).exits(0)
    });
    assert_eq!(results(&sandbox, "report s1/report.csv s2/report.csv", 0), whole);
    sandbox
        .write("all/a/problem.yaml", "type: odd")
        .run("verify all")
        .refuses("1 package could not be verified")
        .says("a        Not verified")
        .says("b        Passed");
}

#[test]
fn a_package_is_never_written_to() {
    let sandbox = Sandbox::with_plays();
    kattis(&sandbox, "", NEW, &["secret/1"]);
    let before = sandbox.files("");
    sandbox.run("verify").exits(0);
    sandbox.run("submissions/accepted/copy.play").exits(0);
    assert_eq!(sandbox.files(""), before);
}

const POLYGON: &str = r#"<problem>
<judging input-file="" output-file="">
  <testset name="tests">
    <time-limit>2000</time-limit><memory-limit>268435456</memory-limit><test-count>3</test-count>
    <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
    <tests>
      <test method="manual" group="a" points="10"/>
      <test method="generated" cmd="gen two" group="b" points="20"/>
      <test method="generated" cmd="gen three" from-file="3" group="b" points="30"/>
    </tests>
    <groups>
      <group name="a" points="10" points-policy="complete-group"/>
      <group name="b" points-policy="each-test"><dependencies><dependency group="a"/></dependencies></group>
    </groups>
  </testset>
</judging>
<files><executables><executable><source path="files/gen.play"/></executable></executables></files>
<assets>
  <checker><source path="files/check.play"/></checker>
  <validators><validator><source path="files/valid.play"/></validator></validators>
  <solutions>
    <solution tag="wrong-answer"><source path="solutions/no-two.play"/></solution>
    <solution tag="main"><source path="solutions/main.play"/></solution>
  </solutions>
</assets>
</problem>"#;

#[test]
fn a_standard_polygon_package_makes_its_tests_and_answers_once() {
    let sandbox = Sandbox::with_plays();
    sandbox.write_all(
        "p",
        &[
            ("problem.xml", POLYGON),
            ("tests/01", "one\r\n"),
            ("files/gen.play", "append $cache/runs g; if $1 two say $1; if $1 three write 03 $1"),
            ("files/check.play", "unless <$2 <$3 exit 1"),
            ("files/valid.play", "unless $3 --group exit 3"),
            ("solutions/main.play", "copy"),
            ("solutions/no-two.play", "unless $in two say $in"),
        ],
    );
    assert_eq!(results(&sandbox, "verify p", 0), ["main.play AC 60.0", "no-two.play WA 40.0"]);
    // testlib is built to want LF on every system.
    assert_eq!(sandbox.read("outputs/main.play/tests/01.out"), "one\n");
    sandbox.write("sol.play", "unless $in one say $in");
    assert_eq!(results(&sandbox, "p sol.play", 1), ["sol WA 0.0"]);
    // Once for each test, and once more to see that it repeats itself.
    assert_eq!(sandbox.take_notes("runs"), "ggg");

    let tagged =
        r#"no-two.play"/><extra-tags><extra-tag testset="tests" tag="accepted"/></extra-tags>"#;
    sandbox.write("p/problem.xml", POLYGON.replace(r#"no-two.play"/>"#, tagged));
    sandbox.run("verify p").exits(1).says("no-two.play gets WA");
    sandbox.write("p/problem.xml", POLYGON.replace("wrong-answer", "presentation-error"));
    sandbox.run("verify p").exits(0).says("no-two.play is tagged presentation-error");

    for (old, new, cause) in [
        ("files/check.play", "../config.toml", "leads outside the package"),
        ("tests/%02d<", "../%02d<", "leads outside the package"),
        (">3<", ">4<", "p/problem.xml:4: <test-count>: the testset lists 3 tests"),
        ("wrong-answer", "odd", "`tag`: caserun does not know `odd`"),
    ] {
        sandbox.write("p/problem.xml", POLYGON.replace(old, new)).run("verify p").refuses(cause);
    }
}

#[test]
fn a_cms_task_has_files_subtasks_and_a_grader() {
    let sandbox = Sandbox::with_plays();
    sandbox.write_all(
        "p",
        &[
            ("task.yaml", "name: echo\ntime_limit: 2\nmemory_limit: 128\nn_input: 3"),
            ("gen/GEN", "# ST: 40\n1\n\n# a note\n# ST: 60\n2 # why\n#COPY: x"),
            ("check/checker.play", "if <$2 <$3 say 1.0; unless <$2 <$3 say 0.5"),
            ("sol/grader.play", "write value <input.txt\ninclude echo.play"),
            ("sol/solution.play", "write output.txt <value"),
            ("sol/weak.play", "write output.txt <value; if <value 2 write output.txt x"),
        ],
    );
    for number in ["0", "1", "2"] {
        sandbox
            .write(format!("p/input/input{number}.txt"), number)
            .write(format!("p/output/output{number}.txt"), number);
    }
    assert_eq!(
        results(&sandbox, "verify p", 0),
        ["solution.play AC 100.0", "weak.play PARTIAL 70.0"]
    );
    sandbox
        .write("p/gen/GEN", "1\n2")
        .run("verify p")
        .refuses("p/task.yaml:4: `n_input`: gen/GEN has 2 cases");
    sandbox.write("p/check/controller.cpp", "").run("verify p").refuses("tasks with a controller");
}

#[test]
fn a_saved_report_names_the_packages_outside_the_filter() {
    let sandbox = Sandbox::with_plays();
    kattis(&sandbox, "all/p", NEW, &["secret/a"]);
    kattis(&sandbox, "all/q", NEW, &["secret/b"]);
    sandbox.run("verify all").exits(0).says("q: there is no input validator");
    sandbox.run("verify all --filter a.in").exits(0).says("q: --filter or `ignore` leaves out all");
    sandbox
        .run("report outputs/report.csv")
        .exits(0)
        .says("q: --filter or `ignore` leaves out all");
    sandbox.write("config.toml", format!("ignore = ['p']\n{PLAYS}"));
    sandbox.run("verify all").exits(0).says("p: --filter or `ignore` leaves out all");
}

#[test]
fn a_claim_on_some_cases_is_a_claim() {
    let sandbox = package(NEW, &["sample/a", "secret/b"]);
    let claims = "other/one.play:\n  sample:\n    permitted: [AC]\n";
    let files = [("submissions.yaml", claims), ("other/one.play", "say a"), ("other/two.play", "")];
    sandbox.write_all("p/submissions", &files);
    sandbox.run("verify p").exits(0).says("nothing is claimed of other/two.play,");
}

#[test]
fn a_total_does_without_a_group_that_is_worth_nothing() {
    let sandbox = package(&format!("{NEW}type: scoring\n"), &["sample/a", "secret/b"]);
    sandbox.write("class/ann.play", "copy");
    sandbox.run("grade p/data/secret --submissions class").exits(0);
    assert!(sandbox.read("outputs/marks.csv").contains("ann,100"));
}

#[test]
fn a_solution_outside_any_folder_of_submissions_is_named() {
    let sandbox = package(NEW, &["secret/1"]);
    sandbox.write("p/submissions/loose.play", "say x");
    sandbox.run("verify p").exits(0).says("Not run: loose.play: it is in no folder");
}
