//! What users stored with an earlier release still opens.
//!
//! `tests/fixtures/version-1` was written by commit 765c057, and `version-2` by commit 82e04c6. They
//! are only ever read: each test works on a copy.

use serde_json::Value;

use crate::sandbox::{PROJECT, Ran, Sandbox};

const STEADY_COLUMNS: &str = "problem solver verdict answer time_limit_ms expect output_hash";
const STEADY_COLUMNS_2: &str = "case problem solver verdict answer time_limit_ms expect output_hash \
    score max_score group objective best_score solver_id";

// With more arguments, these are the commands that wrote the folders of `version-2`.
const SCORED: &str = "run cases --checker score --checker-cmd 'sh scorer.sh' --maximize -o scored";
const SELF_SCORED: &str = "run cases --checker score --minimize -o own";
const GRADE: &str = "grade tests --submissions handins -o results";

fn version_1() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy_from(format!("{PROJECT}/tests/fixtures/version-1"));
    sandbox
}

fn version_2(folder: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy_from(format!("{PROJECT}/tests/fixtures/version-2/{folder}"));
    sandbox
}

/// Later releases may append columns, but change none of the 28.
#[track_caller]
fn assert_keeps_columns(sandbox: &Sandbox, new: &str, old: &str) {
    let header = csv::Reader::from_path(sandbox.path(old)).unwrap().headers().unwrap().clone();
    assert_eq!(header.len(), 28);
    for name in &header {
        assert_eq!(sandbox.columns_of(new, name), sandbox.columns_of(old, name), "{name} of {old}");
    }
}

/// Later releases may add fields, but change none.
#[track_caller]
fn assert_holds_all_of(new: &Value, old: &Value) {
    match old {
        Value::Object(fields) => {
            fields.iter().for_each(|(name, old)| assert_holds_all_of(&new[name], old));
        }
        Value::Array(items) => {
            assert_eq!(new.as_array().unwrap().len(), items.len());
            items.iter().enumerate().for_each(|(index, old)| assert_holds_all_of(&new[index], old));
        }
        _ => assert_eq!(new, old),
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs a shell")]
fn a_config_and_an_output_folder_give_the_rows_and_outputs_that_they_gave() {
    let sandbox = version_1();
    let rows = sandbox.columns_of("results/report.csv", STEADY_COLUMNS);
    let outputs = sandbox.outputs("results");
    sandbox.run("--failed").exits(1).says("Ran 4 cases").says("4 AC, 2 WA (1 expected)");
    assert_eq!(sandbox.columns_of("results/report.csv", STEADY_COLUMNS), rows);
    assert_eq!(sandbox.outputs("results"), outputs);
}

#[test]
fn a_csv_is_read_whole_and_gives_the_json_that_it_gave() {
    let sandbox = version_1();
    sandbox.run("report results/report.csv --report new.csv --report new.json").exits(1);
    let (old, new) = (sandbox.read("results/report.csv"), sandbox.read("new.csv"));
    assert_eq!(old.lines().count(), new.lines().count());
    for (old, new) in old.lines().zip(new.lines()) {
        assert!(new.starts_with(old), "{new}\n{old}");
    }
    let json = |name| {
        let mut report: Value = serde_json::from_str(&sandbox.read(name)).unwrap();
        // These went by elapsed time, and now go by the time that the limit judges.
        for group in report["summary"]["groups"].as_array_mut().unwrap() {
            ["total_ms", "slowest_ms", "slowest_case"].iter().for_each(|key| _ = group[key].take());
        }
        report
    };
    assert_holds_all_of(&json("new.json"), &json("results/report.json"));
}

/// Runs `command`, which must leave the rows and the outputs in `folder` as they were.
#[track_caller]
fn run_again(sandbox: &Sandbox, command: &str, folder: &str, code: i32) -> Ran {
    let report = format!("{folder}/report.csv");
    let (rows, outputs) = (sandbox.columns_of(&report, STEADY_COLUMNS_2), sandbox.outputs(folder));
    let ran = sandbox.run(command).exits(code);
    assert_eq!(sandbox.columns_of(&report, STEADY_COLUMNS_2), rows);
    assert_eq!(sandbox.outputs(folder), outputs);
    ran
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs a shell")]
fn a_config_with_every_key_gives_the_rows_that_it_gave() {
    for command in ["run", "run --failed"] {
        let sandbox = version_2("config");
        sandbox.remove("results/report.json");
        run_again(&sandbox, command, "results", 1).says("35 / 100");
        assert!(sandbox.read("results/report.csv").starts_with('\u{FEFF}'));
        assert!(sandbox.has("results/report.json"));
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs a shell")]
fn the_folder_of_a_verify_is_used_again() {
    run_again(&version_2("verify"), "verify package -j 1 -o results", "results", 0);
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs a shell")]
fn the_folder_of_a_grade_is_used_again_and_gives_the_sheet_that_it_gave() {
    for flags in ["", "--only 'Ann Lee'"] {
        let sandbox = version_2("class");
        let sheet = sandbox.read("results/marks.csv");
        // A teacher's old sheet must be replaced, and not taken for a file of someone else's.
        sandbox.write("results/marks.csv", sheet.replace("200", "199"));
        run_again(&sandbox, &format!("{GRADE} {flags}"), "results", 0);
        assert_eq!(sandbox.read("results/marks.csv"), sheet);
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs a shell")]
fn the_folders_of_a_contest_and_of_a_shard_are_used_again() {
    let contest = format!("{SCORED} --checker-args 3 good.sh poor.sh --failed");
    run_again(&version_2("contest"), &contest, "scored", 0);
    run_again(&version_2("shards"), "run cases --cmd cat --shard 2/2 -o 2 --failed", "2", 1);
}

#[test]
fn a_csv_of_28_columns_is_read_whole_and_gives_the_json_that_it_gave() {
    let runs = [
        ("config", "results", 1),
        ("contest", "scored", 0),
        ("contest", "own", 0),
        ("verify", "results", 0),
        ("shards", "1", 0),
        ("shards", "2", 1),
    ];
    for (fixture, folder, code) in runs {
        let sandbox = version_2(fixture);
        let old = format!("{folder}/report.csv");
        let flags = if fixture == "shards" { "--partial" } else { "--no-config" };
        sandbox
            .run(&format!("report {old} {flags} --report new.csv --report new.json"))
            .exits(code);
        assert_keeps_columns(&sandbox, "new.csv", &old);
        let json = sandbox.json(&format!("{folder}/report.json"));
        assert_holds_all_of(&sandbox.json("new.json"), &json);
    }
}

#[test]
fn the_csv_of_a_grade_gives_the_json_and_the_sheet_that_it_gave() {
    let sandbox = version_2("class");
    let ran = sandbox
        .run("report results/report.csv --report new.csv --report new.json --sheet new-marks.csv");
    // This CSV does not say that it is of a class, so low marks may or may not read as a failure.
    assert!(matches!(ran.code, Some(0 | 1)), "{}", ran.stderr);
    let mut json = sandbox.json("results/report.json");
    let summary = json["summary"].as_object_mut().unwrap();
    summary.retain(|name, _| !["passed", "result"].contains(&name.as_str()));
    assert_holds_all_of(&sandbox.json("new.json"), &json);
    assert_keeps_columns(&sandbox, "new.csv", "results/report.csv");
    assert_eq!(sandbox.read("new-marks.csv"), sandbox.read("results/marks.csv"));
}

#[test]
fn shards_merge_as_they_did() {
    let sandbox = version_2("shards");
    sandbox.run("report 1/report.csv 2/report.csv --report new.csv --report new.json").exits(1);
    assert_keeps_columns(&sandbox, "new.csv", "merged.csv");
    assert_holds_all_of(&sandbox.json("new.json"), &sandbox.json("merged.json"));
    sandbox.run("report 2/report.csv").exits(2);
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs a shell")]
fn best_scores_still_count_with_or_without_the_journal() {
    let worse_runs = [
        (format!("{SCORED} --checker-args 3 poor.sh"), "scored", ["33 45", "63 75"]),
        (format!("{SELF_SCORED} good.sh"), "own", ["15 11", "25 21"]),
    ];
    for (command, folder, scores) in worse_runs {
        for has_journal in [true, false] {
            let sandbox = version_2("contest");
            let report = format!("{folder}/report.csv");
            if !has_journal {
                sandbox.remove(&format!("{folder}/.caserun-journal")).remove(&report);
            }
            // The second run reads the file of best scores as the first has left it.
            for _ in 0..2 {
                let ran = sandbox.run(&command).exits(0);
                ran.says("Against the best scores of earlier runs: 0 better, 2 worse");
                assert_eq!(sandbox.columns_of(&report, "score best_score"), scores);
            }
        }
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs a shell")]
fn best_scores_do_not_count_under_other_checker_arguments() {
    let sandbox = version_2("contest");
    sandbox.run(&format!("{SCORED} --checker-args 1 poor.sh")).exits(0);
    assert_eq!(sandbox.columns_of("scored/report.csv", "score best_score"), ["11 11", "21 21"]);
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs a shell")]
fn hidden_cases_stay_hidden() {
    let sandbox = version_2("class");
    sandbox.write("handins/Ann Lee_007_assignsubmission_file_/copy.sh", "echo 0\n");
    // The second run reads the file of globs as the first has left it.
    for _ in 0..2 {
        sandbox.run(GRADE).exits(0);
        for student in ["Ann Lee", "김민수"] {
            let feedback = sandbox.read(format!("results/feedback/{student}.txt"));
            assert!(feedback.contains("open/1.in"), "{feedback}");
            assert_eq!(feedback.matches("Wrong answer on a hidden case").count(), 2, "{feedback}");
            for word in ["secret", "classified", "extra", "withheld"] {
                assert!(!feedback.contains(word), "{feedback}");
            }
        }
    }
}
