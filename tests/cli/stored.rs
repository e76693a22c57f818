//! What users stored with an earlier release still opens.
//!
//! `tests/fixtures/version-1` was written by commit 765c057. It is only ever read: each test works
//! on a copy.

use serde_json::Value;

use crate::sandbox::{PROJECT, Sandbox};

const STEADY_COLUMNS: &str = "problem solver verdict answer time_limit_ms expect output_hash";

fn version_1() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy_from(format!("{PROJECT}/tests/fixtures/version-1"));
    sandbox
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
