//! Heuristic contests remember their runs.

use crate::sandbox::{Ran, Sandbox};

/// Two cases, on which the solution claims these scores. A score of 0 is a rejection.
fn run(sandbox: &Sandbox, [first, second]: [i32; 2], flags: &str) -> Ran {
    sandbox.write("in/1.txt", "1").write("in/2.txt", "2");
    sandbox
        .write("a.play", format!("if $in 1 warn Score = {first}; if $in 2 warn Score = {second}"));
    sandbox.run(&format!("in a.play --checker score --report r.json {flags}"))
}

fn listed(sandbox: &Sandbox) -> Vec<String> {
    let runs = sandbox.json("r.json")["summary"]["runs"].as_array().unwrap().clone();
    runs.iter()
        .map(|run| {
            ["run", "label", "score", "relative_score"].map(|key| run[key].to_string()).join(" ")
        })
        .collect()
}

#[test]
fn each_run_is_kept_and_measured_against_the_best_so_far() {
    let sandbox = Sandbox::with_plays();
    run(&sandbox, [100, 50], "--maximize --label '첫 \x1B[2J'").exits(0).says("The last runs");
    run(&sandbox, [50, 200], "--maximize -j 2").exits(0).says(r"첫 \x1B[2J").says("62.50%");
    let runs = [r#"1 "첫 \\x1B[2J" 150.0 62.5"#, r#"2 "" 250.0 75.0"#];
    assert_eq!(listed(&sandbox), runs);
    assert!(sandbox.read("outputs/.caserun-runs/1/sources/a/a.play").contains("= 100"));

    run(&sandbox, [50, 200], "--maximize --failed").says("Ran 0 cases");
    assert_eq!(listed(&sandbox), runs);
    let diff = sandbox.run("diff outputs/.caserun-runs/1/report.csv outputs/report.csv").exits(0);
    diff.says("100 → 50  -50.00%").says("150 → 250  +66.67%").says("1 better, 1 worse, 0 the same");

    // Under another objective the cases are others, and so are the runs.
    run(&sandbox, [1, 1], "--minimize");
    assert_eq!(listed(&sandbox), [r#"3 "" 2.0 100.0"#]);
    (0..11).for_each(|_| _ = run(&sandbox, [1, 1], "--minimize"));
    assert_eq!((listed(&sandbox).len(), &listed(&sandbox)[0][..2]), (10, "5 "));
    run(&sandbox, [1, 1], "--label x").warns("--label has no effect");
}

#[test]
fn a_rejected_case_never_improves_a_total() {
    for (objective, score) in [("--minimize", 100), ("--maximize", -100)] {
        let sandbox = Sandbox::with_plays();
        run(&sandbox, [score, score], &format!("{objective} --report good.csv")).exits(0);
        run(&sandbox, [score, 0], objective)
            .exits(1)
            .says("a has no total, since 0 for 1 rejected case");
        assert_eq!(listed(&sandbox)[1], r#"2 "" null 50.0"#);
        assert!(sandbox.json("r.json")["summary"]["groups"][0]["mean_score"].is_null());
        let diff = sandbox.run("diff good.csv outputs/report.csv").exits(1).says("100 → WA");
        assert!(!diff.says("0 better, 1 worse, 1 the same").stdout.contains("total"));
    }
}
