//! Packages are judged as their formats say. Each expected value is from the format's specification.

use crate::packages::kattis;
use crate::sandbox::Sandbox;

const LEGACY: &str = "limits:\n  time_limit: 2\n";
const NEW: &str = "problem_format_version: 2025-09\nlimits:\n  time_limit: 2\n";
const CASES: [&str; 3] = ["secret/g1/a", "secret/g2/b", "secret/g2/c"];

type Files<'a> = &'a [(&'a str, &'a str)];

fn package(yaml: &str, files: Files<'_>) -> Sandbox {
    let sandbox = Sandbox::with_plays();
    kattis(&sandbox, "p", yaml, &CASES);
    sandbox.write_all("p", files);
    sandbox
}

/// The score of a solution that is wrong on the case `c` alone.
fn score_without_c(sandbox: &Sandbox) -> f64 {
    sandbox.write("a.play", "unless $in c say $in").run("p a.play --report r.json").exits(1);
    sandbox.json("r.json")["summary"]["groups"][0]["score"].as_f64().unwrap()
}

#[test]
fn verify_holds_a_kattis_package_to_its_format() {
    let scoring = format!("{NEW}type: scoring\n");
    let tight = format!("{NEW}  output: 0.001\n  code: 1\n");
    let long = format!("copy\n# {}", "x".repeat(2000));
    let rows: [(&str, Files<'_>, i32, &str); 17] = [
        (NEW, &[("answer_validators/a.play", "exit 43")], 1, "its answer is not valid"),
        (
            NEW,
            &[
                ("submissions/accepted/a (old).play", ""),
                ("submissions/accepted/b.play.disabled", ""),
            ],
            0,
            "does not allow its name",
        ),
        (NEW, &[("data/secret/g1/a copy.in", "")], 0, "a copy.in is left out"),
        (
            NEW,
            &[
                ("include/default/words", "x"),
                ("submissions/accepted/w.play", "if-file words copy"),
            ],
            0,
            "2 of 2",
        ),
        (
            NEW,
            &[("data/sample/s.in", "s"), ("data/sample/s.ans", "s"), ("data/sample/s.out", "t")],
            1,
            "sample/s.out",
        ),
        (
            NEW,
            &[
                ("submissions/other/a.play", "copy"),
                ("submissions/submissions.yaml", "other:\n  use_for_time_limit: upper"),
            ],
            1,
            "should get TLE",
        ),
        (
            NEW,
            &[
                ("input_validators/v.play", "if $1$2 ab exit 42"),
                ("data/test_group.yaml", "args: [b]\ninput_validator_args:\n  v.play: [a]"),
            ],
            0,
            "1 of 1",
        ),
        (
            NEW,
            &[
                ("input_validators/v/main.play", "if-file list exit 42"),
                ("input_validators/v/list", ""),
            ],
            0,
            "1 of 1",
        ),
        (NEW, &[("submissions/wrong-answer/a.play", "")], 0, "1 of 2"),
        (&tight, &[("submissions/accepted/a.play", "repeat 300 warn noise; copy")], 1, "gets OLE"),
        (&tight, &[("submissions/accepted/a.play", &long)], 1, "limit of 1 KiB on code"),
        (
            &scoring,
            &[("output_validator/v.play", "write $3score_multiplier.txt 0; exit 42")],
            0,
            "PARTIAL",
        ),
        (
            &scoring,
            &[
                ("output_validator/v.play", "write $3score.txt -5; exit 42"),
                ("data/secret/test_group.yaml", "max_score: unbounded"),
            ],
            1,
            "below 0",
        ),
        (LEGACY, &[("output_validators/v.play", "exit 43")], 0, "it is not used"),
        (LEGACY, &[("submissions/wrong_answer/a.play", "if $in b exit 1")], 0, "also gets RE"),
        (
            LEGACY,
            &[("submissions/other/a.play", "# @EXPECTED_GRADES@ WA AC\nsay a")],
            1,
            "should get WA on some case of secret/g1",
        ),
        ("name: p", &[("submissions/accepted/copy.play", "syntax-error")], 1, "this is no play"),
    ];
    for (yaml, files, code, words) in rows {
        package(yaml, files).run("verify p").exits(code).says(words);
    }
    let crashes_first = [("submissions/wrong_answer/a.play", "if $in a exit 1")];
    package(LEGACY, &crashes_first).run("verify p").exits(1).says("should get WA as a whole");
}

#[test]
fn kattis_scores_follow_each_version() {
    let draft = "problem_format_version: 2023-07-draft\ntype: scoring\nlimits:\n  time_limit: 2\n";
    let maxima = [
        ("data/secret/g1/testdata.yaml", "scoring:\n  score: 30"),
        ("data/secret/g2/testdata.yaml", "scoring:\n  score: 70"),
    ];
    assert_eq!(score_without_c(&package(draft, &maxima)), 30.0);
    let graded =
        format!("{LEGACY}type: scoring\ngrading:\n  accept_score: 25\n  on_reject: grade\n");
    assert_eq!(score_without_c(&package(&graded, &[])), 50.0);
    let beyond =
        package(&graded, &[("data/testdata.yaml", "range: 0 100\ngrader_flags: no_errors")]);
    beyond.run("verify p").exits(0).warns("it can score only 75");
}

#[test]
fn yaml_is_read_as_pyyaml_reads_it() {
    for yaml in [
        "name: a\nname: b\n",
        "keywords: [a,\nb]\n",
        "source: \"NCPC\n2020\"\n",
        "limits:\n  memory: 0x400\n  output: 1_024\n  generator_time: 9\n",
        "validator_flags: Null\n",
        "validator_flags: float_tolerance 1e-6 float_absolute_tolerance 1e-3\n",
    ] {
        package(yaml, &[]).run("list p").exits(0);
    }
    package("typ: scoring\n", &[]).run("list p").warns("did you mean `type`?");
    let aliases = format!("a: &s {}\nb: [{}]\n", "x".repeat(100_000), "*s,".repeat(600));
    package(&aliases, &[]).run("list p").refuses("or as much text");
}

#[test]
#[cfg(unix)]
fn a_link_is_followed_only_within_the_repository() {
    let sandbox = package(NEW, &[]);
    sandbox.write("common/v.play", "exit 43").write("p/input_validators/.keep", "");
    sandbox.link("p/input_validators/v.play", "../../common/v.play");
    sandbox.run("verify p").refuses("leads outside the package");
    sandbox.write(".git/HEAD", "").run("verify p").exits(1).says("is invalid");
}

#[test]
fn cms_has_three_score_types() {
    for (keys, score) in [
        ("n_input: 3\nscore_type: Sum\nscore_type_parameters: 5", 10.0),
        (
            "n_input: 3\nscore_type: GroupMin\nscore_type_parameters: [[40, '00[01]'], [60, '001|002']]",
            40.0,
        ),
        ("n_input: 3\nscore_type: GroupMul\nscore_type_parameters: [[30, 1], [70, 2]]", 30.0),
        ("total_value: 30\nscore_type: Sum\nscore_type_parameters: 5", 20.0),
    ] {
        let sandbox = Sandbox::with_plays();
        sandbox.write("p/task.yaml", format!("infile: ''\noutfile: ''\n{keys}"));
        for (number, word) in ["a", "b", "c"].iter().enumerate() {
            sandbox
                .write(format!("p/input/input{number}.txt"), word)
                .write(format!("p/output/output{number}.txt"), word);
        }
        assert_eq!(score_without_c(&sandbox), score, "{keys}");
    }
}

#[test]
fn a_missing_output_file_is_no_empty_answer() {
    let sandbox = Sandbox::with_plays();
    sandbox
        .case("1", "", "")
        .write("a.play", "")
        .run("inputs a.play --file-io task")
        .exits(1)
        .says("wrote no file task.out");
}

fn polygon(points: [u8; 2], assets: &str, checker: &str) -> Sandbox {
    let tests = format!(
        r#"<test group="1" points="{}"/><test group="2" points="{}"/>"#,
        points[0], points[1]
    );
    let xml = format!(
        r#"<problem><judging><testset name="tests"><time-limit>2000</time-limit><memory-limit>268435456</memory-limit>
        <test-count>2</test-count><input-path-pattern>tests/%d</input-path-pattern><answer-path-pattern>tests/%d.a</answer-path-pattern>
        <tests>{tests}</tests></testset></judging><assets><checker><source path="check.play"/></checker>{assets}</assets></problem>"#
    );
    let sandbox = Sandbox::with_plays();
    sandbox.write_all("p/tests", &[("1", "a"), ("1.a", "a"), ("2", "b"), ("2.a", "b")]);
    sandbox.write_all("p", &[("problem.xml", &xml), ("check.play", checker), ("a.play", "say b")]);
    sandbox
}

#[test]
fn polygon_points_tags_and_scorers_count() {
    polygon([100, 0], "", "warn points 0; exit 7").run("p p/a.play").exits(1).says("2 WA");
    polygon([0, 0], "", "warn points 10; exit 7").run("p p/a.play").exits(0).says(" 20 ");
    polygon([1, 1], "<scorer/>", "").run("p p/a.play").refuses("scorers");
    let tagged = r#"<solutions><solution tag="rejected"><source path="a.play"/>
        <extra-tags><extra-tag group="1" tag="accepted"/></extra-tags></solution></solutions>"#;
    let sandbox = polygon([1, 1], tagged, "unless <$2 <$3 exit 1");
    sandbox.run("verify p").exits(1).says("a.play gets WA on tests/1");
    sandbox.write("p/a.play", "say a").run("verify p").exits(0);
    sandbox.write("p/problem.xml", "<problem><na").run("p p/a.play").refuses("problem.xml");
}
