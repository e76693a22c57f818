//! Report formats, `report`, `diff`, `--failed`, `--shard`, `init` and `completions`.

use crate::sandbox::{ANSWER, INPUT, Sandbox};

/// As hostile a name as the system allows.
const ODD_NAME: &str = if cfg!(windows) { "2&가" } else { "2<&\x01가" };

/// `AC`, `WA`, `INVALID` and `UNCHECKED`.
fn mixed_results() -> Sandbox {
    let sandbox = Sandbox::with_cases(1);
    sandbox.case(ODD_NAME, INPUT, "no\x1B").case("3", "junk", "").write("inputs/4.in", INPUT);
    sandbox
}

#[test]
fn a_saved_csv_gives_the_same_reports_as_the_run() {
    let sandbox = mixed_results();
    let reports = |folder| {
        ["csv", "json", "xml", "md", "html"]
            .map(|end| format!("--report {folder}/r.{end}"))
            .join(" ")
    };
    let summary = |text: String| {
        text[text.find("problem ").unwrap()..text.find("Report:").unwrap()].to_owned()
    };
    let live = sandbox.run(&reports("live")).exits(1).stdout;
    let saved = sandbox.run(&format!("report live/r.csv {}", reports("saved"))).exits(1).stdout;
    assert_eq!(summary(live), summary(saved));
    assert!(sandbox.files("live") == sandbox.files("saved") && !sandbox.has("outputs/report.csv"));
}

#[test]
fn json_and_junit_hold_the_summary_and_the_rows() {
    let sandbox = mixed_results();
    sandbox.run("--report r.json --report r.xml").exits(1);
    let json: serde_json::Value = serde_json::from_str(&sandbox.read("r.json")).unwrap();
    assert_eq!(
        [&json["format_version"], &json["summary"]["failed"], &json["summary"]["verdicts"]["WA"]],
        [1, 2, 1]
    );
    assert_eq!(json["rows"][0]["answer"], "4 10");
    assert!(json["rows"][0]["memory_kib"].is_null() && json["rows"][0]["wall_ms"].is_number());

    let xml = sandbox.read("r.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let root = document.root_element();
    assert_eq!(
        ["tests", "failures", "errors"].map(|name| root.attribute(name).unwrap()),
        ["4", "1", "1"]
    );
    let count = |tag| root.descendants().filter(|node| node.has_tag_name(tag)).count();
    assert_eq!(["testcase", "failure", "error", "skipped"].map(count), [4, 1, 1, 1]);
}

#[test]
fn shards_merge_into_the_report_of_one_run() {
    let sandbox = Sandbox::with_cases(30);
    let solvers = "--cmd 'echo 4 10' --cmd cat";
    sandbox.run(solvers).exits(1);
    for shard in 1..=3 {
        sandbox.run(&format!("{solvers} --shard {shard}/3 -o s{shard}")).exits(1);
    }
    let sizes = ["s1", "s2", "s3"]
        .map(|folder| sandbox.columns_of(&format!("{folder}/report.csv"), "case").len());
    assert_eq!(sizes.iter().sum::<usize>(), 60);
    sandbox.run("report s3/report.csv s1/report.csv s2/report.csv --report all.csv").exits(1);
    let columns = "case solver verdict message output_hash";
    assert_eq!(sandbox.columns_of("all.csv", columns), sandbox.columns(columns));

    sandbox.run("report all.csv").exits(1).says("60 results");

    sandbox.run("--shard 1/1000000 --report empty.xml").exits(0).says("0 cases");
    assert!(sandbox.read("empty.xml").contains("<testcase"));
    sandbox.run("report outputs/report.csv").refuses("there are no rows");
    sandbox.run("--shard 4/3").refuses("K from 1 to N");
}

#[test]
fn a_missing_or_foreign_shard_is_refused() {
    let sandbox = Sandbox::with_cases(12);
    let shard = |number| {
        sandbox
            .run(&format!("--cmd 'misbehave do sol.play' --shard {number}/3 -o s{number}"))
            .exits(0)
    };
    let merge = "report s1/report.csv s2/report.csv s3/report.csv";
    sandbox.write("sol.play", "say 4 10");
    (1..=3).for_each(|number| _ = shard(number));
    sandbox.run(merge).exits(0).says("Passed. 12 cases");
    sandbox.run("report s1/report.csv s3/report.csv").refuses("shard 2/3 is missing");
    sandbox.run("report s1/report.csv s3/report.csv --partial").exits(0).warns("2/3");

    for (file, content) in [("sol.play", "say 4  10"), ("inputs/1.in", "edited")] {
        (1..=3).for_each(|number| _ = shard(number));
        sandbox.write(file, content);
        shard(3);
        sandbox.run(merge).refuses("s3/report.csv is from another run than s1/report.csv");
    }
}

#[test]
fn a_report_ends_as_its_run_did() {
    let sandbox = Sandbox::with_cases(1);
    sandbox.write("inputs/2.in", INPUT).run("--report lax.csv").exits(0);
    sandbox.run("--require-expected --report strict.csv").exits(1);
    sandbox.run("report lax.csv").exits(0);
    sandbox.run("report strict.csv").exits(1);
    sandbox.run("diff lax.csv strict.csv").exits(1);
    let cut: String = sandbox.read("strict.csv").split_inclusive('\n').take(2).collect();
    sandbox.write("cut.csv", cut).run("report cut.csv").refuses("has 2 rows, and only 1");
}

#[test]
fn text_stays_text_in_markdown_and_a_name_stays_whole_in_junit() {
    let sandbox = Sandbox::new();
    sandbox
        .case("@name", "http://a.example/b_c_d  `x`", "no")
        .write("config.toml", "problem.custom.solver = [{ name = 'sol', command = 'cat' }, { name = 'sol.sh', command = 'cat' }]");
    sandbox.run("--report r.md --report r.xml").exits(1);
    let line = "| WA | `@name.in` | `sol` | ``line 1: expected \"no\", got \"http://a.example/b_c_d  `x`\"`` |";
    assert!(sandbox.read("r.md").contains(line), "{}", sandbox.read("r.md"));
    assert!(sandbox.read("r.xml").contains("classname=\"custom.sol_sh\""));
}

#[test]
fn merging_refuses_conflicting_rows() {
    let sandbox = Sandbox::new();
    for (name, verdict) in [("a", "AC"), ("b", "WA"), ("c", "SKIPPED")] {
        sandbox.write(
            format!("{name}.csv"),
            format!("case,problem,solver,verdict\n1.in,p,s,{verdict}\n"),
        );
    }
    sandbox.run("report a.csv b.csv").refuses("a.csv:2 and b.csv:2 conflict");
    sandbox.run("report c.csv a.csv a.csv").exits(0).says("1 case: 1 AC");
    sandbox.run("report c.csv").exits(1).says("Incomplete");
}

#[test]
fn failed_runs_only_what_is_unsettled_and_merges() {
    let sandbox = mixed_results();
    sandbox.run("").exits(1);
    let first_row = sandbox.columns("case verdict wall_ms")[0].clone();
    sandbox.case(ODD_NAME, INPUT, ANSWER).case("10", INPUT, ANSWER);
    sandbox.run("--failed --filter '10*'").exits(1).says("Ran 1 case; 3 rows carried over");
    sandbox
        .remove("inputs/3.in")
        .run("--failed")
        .exits(0)
        .says("Ran 0 cases; 1 kept output checked again; 3 rows");
    assert_eq!(sandbox.columns("verdict"), ["AC", "AC", "UNCHECKED", "AC"]);
    assert_eq!(sandbox.columns("case verdict wall_ms")[0], first_row);
    sandbox.run("--failed").exits(0).says("Ran 0 cases; 4 rows carried over");
    sandbox.run("--failed --require-expected").exits(1).says("Ran 1 case");

    sandbox.run("--failed --time-limit 1ns").exits(1).says("4 TLE");
    sandbox.run("--failed inputs/1.in").refuses("--filter");
}

#[test]
fn diff_fails_only_when_something_newly_fails() {
    let sandbox = Sandbox::new();
    let header = "case,problem,solver,verdict,wall_ms,message\n";
    sandbox.write("good.csv", format!("{header}1.in,p,builtin,AC,10\n2.in,p,builtin,AC,10"));
    sandbox.write("bad.csv", format!("{header}1.in,p,builtin,WA,10,why\n2.in,p,builtin,AC,30"));
    sandbox
        .run("diff good.csv bad.csv")
        .exits(1)
        .says("1.in  AC → WA  why")
        .says("10.0 ms → 30.0 ms");
    for flag in ["--slower-ratio 4", "--slower-floor 25ms"] {
        sandbox.run(&format!("diff good.csv bad.csv {flag}")).says(": 1 newly failing.");
    }
    sandbox.run("diff bad.csv good.csv").exits(0).says("1 fixed");
    sandbox.run("diff bad.csv bad.csv").exits(0).says("no changes");
}

#[test]
fn the_byte_order_mark_is_written_on_request_and_read_back() {
    let sandbox = Sandbox::with_cases(1);
    sandbox.write("config.toml", "csv_bom = true").run("").exits(0);
    sandbox.run("report outputs/report.csv --report copy.csv").exits(0);
    assert!(
        ["outputs/report.csv", "copy.csv"]
            .iter()
            .all(|file| sandbox.read(file).starts_with("\u{FEFF}case,"))
    );
}

#[test]
fn init_writes_a_config_that_fits_and_never_overwrites() {
    let builtin = Sandbox::new();
    builtin.write("inputs/[a]/1.in", INPUT).write("outputs/[a]/1.out", ANSWER).run("init").exits(0);
    assert!(builtin.read("config.toml").contains("problem = \"tier-rank\""));
    builtin.run("").exits(0).says("1 AC").says("results/report.csv");

    let custom = Sandbox::new();
    custom
        .write("tests/1.in", "x")
        .write("tests/1.out", "x")
        .write("sol.cpp", "")
        .run("init")
        .exits(0);
    assert!(custom.read("config.toml").contains("source = \"sol.cpp\""));
    custom.run("--cmd cat").exits(0).says("1 AC");

    let empty = Sandbox::new();
    empty.run("init").exits(0).says("no cases yet");
    empty.case("1", INPUT, ANSWER).run("").exits(0);
    empty.write("config.toml", "mine").run("init").refuses("already exists");
    assert_eq!(empty.read("config.toml"), "mine");
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish"] {
        Sandbox::new().run(&format!("completions {shell}")).exits(0).says("fail-fast");
    }
}

#[test]
fn a_report_that_is_cut_off_inside_a_row_is_refused() {
    let sandbox = Sandbox::with_cases(2);
    sandbox.run("").exits(0);
    let whole = sandbox.read("outputs/report.csv");
    sandbox
        .write("cut.csv", &whole[..whole.find(",AC,").unwrap() + 6])
        .run("report cut.csv")
        .refuses("cut.csv:2: the report is cut off");
}
