//! Scores, groups, heuristic contests, validators, and claims in the config.

use crate::sandbox::{PLAYS, Sandbox};

const GROUPS: &str = r#"
[problem.custom]
checker = "cms"
checker_command = "check.play"

[[problem.custom.group]]
name = "small"
match = "small"
points = 10

[[problem.custom.group]]
name = "thirds"
match = "thirds/**"
points = 100
scoring = "sum"

[[problem.custom.group]]
name = "large"
match = "large/**"
points = 40
scoring = "min"
needs = ["small"]
"#;

/// The checker gives each output its own value, and the solution prints its input.
fn grouped(outcomes: [&str; 6]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_all(
        "",
        &[
            ("config.toml", &format!("{PLAYS}{GROUPS}")),
            ("check.play", "say <$3"),
            ("sol.play", "copy"),
        ],
    );
    for (name, outcome) in
        ["small/1", "thirds/1", "thirds/2", "thirds/3", "large/1", "large/2"].iter().zip(outcomes)
    {
        sandbox.case(name, outcome, "");
    }
    sandbox
}

fn totals(sandbox: &Sandbox, command: &str) -> String {
    sandbox.run(&format!("{command} --report r.json"));
    let totals = &sandbox.json("r.json")["summary"]["groups"][0];
    format!(
        "{} {} of {}",
        totals["verdict"].as_str().unwrap(),
        totals["score"],
        totals["max_score"]
    )
}

#[test]
fn groups_add_up_by_their_rules() {
    for (outcomes, expected) in [
        (["1", "1", "1", "1", "1", "1"], "AC 150.0 of 150.0"),
        (["1", "1", "0", "0.5", "0.25", "1"], "WA 70.0 of 150.0"),
        (["0.5", "1", "1", "1", "1", "1"], "PARTIAL 100.0 of 150.0"),
        (["1", "1", "junk", "1", "1", "1"], "ERROR null of null"),
    ] {
        assert_eq!(totals(&grouped(outcomes), "sol.play"), expected);
    }
}

#[test]
fn scores_reach_every_format_and_survive_shards() {
    let sandbox = grouped(["1", "1", "0", "0.5", "0.25", "1"]);
    let table =
        "custom  small  thirds       large     score\nsol        10   WA 50  PARTIAL 10  70 / 150";
    sandbox.run("sol.play --report r.md --report r.xml --report r.html").exits(1).says(table);
    assert_eq!(sandbox.columns("group score verdict")[0], "large 0.25 PARTIAL");
    assert!(["r.md", "r.html"].iter().all(|file| sandbox.read(file).contains("70 / 150")));
    assert!(sandbox.read("r.xml").contains(r#"<property name="score" value="70"/>"#));

    for shard in 1..=2 {
        assert!(
            totals(
                &sandbox,
                &format!("sol.play --shard {shard}/2 -o s{shard} --report s{shard}.csv")
            )
            .ends_with("null of null")
        );
    }
    sandbox.run("report s1.csv s2.csv --no-config").says(table);
    sandbox.write("inputs/large/1.in", "0.75").run("sol.play --report new.csv");
    sandbox.run("diff outputs/report.csv new.csv").says("0.25 → 0.75").says("70 / 150 → 90 / 150");
}

#[test]
fn a_mistake_in_a_group_is_pointed_at() {
    let sandbox = grouped(["1"; 6]);
    let with = |old, new| {
        sandbox.write("config.toml", format!("{PLAYS}{}", GROUPS.replace(old, new))).run("sol.play")
    };
    with("[\"small\"]", "[\"smal\"]").refuses("config.toml:26:10: there is no group `smal`");
    with("[\"small\"]", "[\"large\"]").refuses("need itself");
    with("\"min\"", "\"avg\"").refuses("unknown scoring `avg`");
    with("large/**", "huge/**").warns("the group `large` of custom has no case");
}

#[test]
fn the_cms_comparison_goes_line_by_line() {
    let sandbox = Sandbox::new();
    sandbox
        .case("1", "1  2\n3 \n\n", "1 2\n3")
        .case("2", "1 2 3", "1 2\n3")
        .case("3", "\n1", "1")
        .run("--cmd cat --checker cms");
    assert_eq!(sandbox.columns("verdict"), ["AC", "WA", "WA"]);
}

#[test]
fn a_heuristic_run_is_measured_against_the_best_known() {
    let sandbox = Sandbox::with_plays();
    sandbox.write_all(
        "",
        &[("tests/1.in", "100"), ("tests/2.in", "300"), ("vis.play", "say Score = <$2")],
    );
    let run = |solution| {
        sandbox
            .write("sol.play", solution)
            .run("sol.play --checker score --checker-cmd vis.play --minimize")
    };
    run("copy").exits(0).says("400  200.00   100.00%");
    run("say 200").exits(0).says("400  200.00    75.00%").says("1 better, 1 worse, 0 the same");
    run("copy").says("83.33%").says("0 better, 1 worse, 1 the same");
    sandbox.run("report outputs/report.csv").says("83.33%");
    run("say 0").exits(1).says("2 WA");

    sandbox
        .write("sol.play", "warn Score = $in")
        .run("sol.play --checker score --maximize")
        .exits(0)
        .says("400  200.00");
    sandbox.run("--cmd cat --checker score --maximize").exits(1).says("prints no line `Score = N`");
    sandbox.run("--cmd cat --maximize").refuses("need a checker that gives scores");
}

#[test]
fn a_checker_may_need_no_answers_and_a_validator_sees_every_input() {
    let sandbox = Sandbox::with_plays();
    sandbox.write_all(
        "",
        &[
            ("tests/1.in", "1\n5"),
            ("tests/2.in", "2\n5"),
            ("check.play", "unless <$3 $9 exit 1"),
            ("valid.play", "check-list"),
        ],
    );
    let flags = "--cmd cat --checker testlib --checker-cmd check.play --no-answers";
    sandbox.run(flags).exits(0).says("2 AC");
    sandbox.run(&format!("{flags} --validator valid.play --failed")).exits(1).says("not a list");
    assert_eq!(sandbox.columns("verdict"), ["AC", "INVALID"]);
    sandbox.run("--cmd cat --no-answers").refuses("only a checker program can do without answers");
}

#[test]
fn permitted_and_required_verdicts_are_separate() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "ok", "ok").case("2", "wrong", "ok");
    for (claim, code) in [
        ("permitted = ['WA', 'RE']", 0),
        ("permitted = ['RE']", 1),
        ("permitted = ['WA', 'RE']\nrequired = ['WA']", 0),
        ("permitted = ['WA', 'RE']\nrequired = ['RE']", 1),
        ("permitted = ['WA']\nrequired = ['RE']", 2),
    ] {
        sandbox
            .write(
                "config.toml",
                format!("[[problem.custom.solver]]\ncommand = 'misbehave'\n{claim}"),
            )
            .run("")
            .exits(code);
        if code != 2 {
            sandbox.run("report outputs/report.csv").exits(code);
        }
    }
}
