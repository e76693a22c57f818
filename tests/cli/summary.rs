//! The terminal, the page, Markdown, JSON and the event log tell of one result.

use regex_lite::Regex;
use serde_json::Value;

use crate::packages::kattis;
use crate::sandbox::{Ran, Sandbox, eventually};

const REPORTS: &str = "--report r.html --report r.md --report r.json --report r.jsonl";

/// A package with an unmet claim of each kind, and a class and two solutions for it.
fn faulty() -> Sandbox {
    let sandbox = Sandbox::with_plays();
    kattis(&sandbox, "p", "limits: {time_limit: 5}", &["secret/a", "secret/b", "secret/odd"]);
    sandbox.write_all(
        "",
        &[
            ("p/input_validators/v.play", "if $in odd exit 43; exit 42"),
            ("p/submissions/accepted/half.play", "say a"),
            ("p/submissions/accepted/broken.play", "syntax-error"),
            ("p/submissions/wrong_answer/right.play", "copy"),
            ("p/submissions/accepted/a.unknown", ""),
            ("p/submissions/acepted/typo.play", "say z"),
            ("class/ann/p.play", "copy"),
            ("class/bo/p.play", "say a"),
            ("class/bo/notes.pdf", ""),
            ("loose/1.in", "a"),
            ("x.play", "say x"),
            ("y.play", "say y"),
            ("gen.play", "say a"),
        ],
    );
    sandbox
}

fn found(pattern: &str, text: &str) -> Vec<String> {
    let pattern = Regex::new(pattern).unwrap();
    let mut all: Vec<_> =
        pattern.captures_iter(text).map(|parts| format!("{}: {}", &parts[1], &parts[2])).collect();
    all.sort();
    all
}

fn events(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.read("r.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Runs `command`, and holds each format to `headline` and to the findings on the terminal, which it gives.
fn findings(sandbox: &Sandbox, command: &str, headline: &str) -> String {
    let Ran { stdout, stderr, .. } = sandbox.run(&format!("{command} {REPORTS}"));
    let printed = format!("{stdout}{}", stderr.replace("warning:", "Warning:"));
    let on_terminal = found(r"(?m)^(Unmet|Warning|Not run): (.*)$", &printed);
    let page = sandbox.read("r.html");
    let page = quick_xml::escape::unescape(
        page.split("<main>").nth(1).unwrap().split("</main>").next().unwrap(),
    )
    .unwrap();
    let markdown = sandbox.read("r.md");
    let summary = &sandbox.json("r.json")["summary"];
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let line =
        |finding: &Value| format!("{}: {}\n", text(&finding["kind"]), text(&finding["text"]));
    let json: String = summary["findings"].as_array().unwrap().iter().map(line).collect();

    assert_eq!(found(r"<strong>(Unmet|Warning|Not run):</strong> (.*?)</p>", &page), on_terminal);
    assert_eq!(found(r"\*\*(Unmet|Warning|Not run):\*\* `+ ?(.*?) ?`+\n", &markdown), on_terminal);
    assert_eq!(found(r"(?m)^(Unmet|Warning|Not run): (.*)$", &json), on_terminal);
    let detail = text(&summary["detail"]);
    assert!(stdout.contains(&format!("{headline}. {detail}\n")), "{stdout}");
    assert!(page.contains(&format!(">{headline}</span>")) && page.contains(&detail), "{page}");
    assert!(markdown.starts_with(&format!("## caserun: {headline}\n\n{detail}\n")), "{markdown}");
    assert_eq!(summary["result"], headline);

    let mut last = events(sandbox).pop().unwrap();
    assert_eq!(last.as_object_mut().unwrap().shift_remove("event").unwrap(), "finished");
    assert_eq!(last, *summary);
    on_terminal.join("\n")
}

#[track_caller]
fn assert_holds(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}

#[test]
fn every_format_of_verify_has_the_unmet_claims_and_the_setters_table() {
    let sandbox = faulty();
    assert_holds(
        &findings(&sandbox, "verify p --skip-unavailable --time-limit 4s", "Failed"),
        &[
            "Unmet: accepted/half.play gets WA on secret/b.in",
            "Unmet: accepted/broken.play gets CE",
            "Unmet: secret/odd.in is invalid",
            "Unmet: wrong_answer/right.play should get WA",
            "Not run: accepted/a.unknown",
            "Warning: --time-limit overrides the time limit of p",
        ],
    );
    for report in ["r.html", "r.md"] {
        assert_holds(&sandbox.read(report), &["claim", "caught by", "of limit", " (unmet)"]);
    }
    assert!(!sandbox.read("r.md").contains("PARTIAL"));
}

#[test]
fn every_format_of_grade_says_graded_and_has_the_sheet() {
    let sandbox = faulty();
    let said = findings(&sandbox, "grade p --submissions class", "Graded");
    assert_holds(&said, &["Warning: bo: notes.pdf was not judged"]);
    assert_holds(&sandbox.read("r.md"), &["| student | p | total |", "| `ann` | 100 | 100 |"]);
    assert_holds(&sandbox.read("r.html"), &[">student</th>", ">33.3"]);
}

#[test]
fn every_format_of_a_run_has_its_disagreements_and_its_unmet_expectations() {
    let sandbox = faulty();
    let said = findings(&sandbox, "loose x.play y.play --relaxed", "Solved, not checked");
    assert_holds(&said, &["the solvers disagree on 1 case", "--relaxed has no effect"]);
    sandbox.write("other.toml", "problem.custom.solver = [{ command = 'cat', expect = 'WA' }]");
    let said = findings(&sandbox, "p -c other.toml", "Failed");
    assert_holds(&said, &["Unmet: cat should get WA"]);
}

#[test]
fn every_format_of_stress_has_its_finding() {
    let sandbox = faulty();
    let stress = "stress x.play --tests p --gen gen.play --ref y.play --count 2 --time-limit 4s";
    assert_holds(&findings(&sandbox, stress, "Failed"), &["--time-limit overrides"]);
    assert_holds(&sandbox.read("r.md"), &["**WA:** `seed 1`", "\n      expected  \"y\""]);
}

#[test]
fn every_format_of_a_saved_report_has_what_its_command_found() {
    let sandbox = faulty();
    let first = findings(&sandbox, "verify p --skip-unavailable", "Failed");
    assert_holds(&first, &["Warning: nothing is claimed of acepted/typo.play"]);
    assert_eq!(findings(&sandbox, "report outputs/report.csv", "Failed"), first);
    sandbox.run("grade p --submissions class").exits(0);
    findings(&sandbox, "report outputs/report.csv", "Graded");
}

#[test]
fn every_format_says_that_cases_were_left_out() {
    let sandbox = faulty();
    findings(&sandbox, "p class/ann/p.play --filter b", "Passed");
    for report in ["r.html", "r.md", "r.json"] {
        assert_holds(&sandbox.read(report), &["Left out 2 cases outside the --filter."]);
    }
    sandbox.run("report outputs/report.csv").says("Only some of the cases");
}

#[test]
#[cfg(unix)]
fn the_saved_report_of_an_interrupted_stress_test_is_incomplete() {
    let sandbox = Sandbox::new();
    let solution = "misbehave 'if $in 2 write reached; if $in 2 sleep'";
    let flags = "--gen echo -j 1 --time-limit 1h --report r.csv";
    let child = sandbox.start(&format!("stress --cmd \"{solution}\" {flags}"));
    eventually(|| sandbox.has("reached"));
    sandbox.signal(&child, "INT");
    Ran::wait_for(child).exits(130).says("Incomplete. No failing input in 1 round");
    sandbox.run("report r.csv").exits(1).says("Incomplete.");
}

#[test]
fn the_event_log_tells_each_step_in_order() {
    let sandbox = faulty();
    for carried in [false, true] {
        sandbox
            .run("grade p --submissions class --filter b --no-confine --report r.jsonl")
            .exits(0);
        let events = events(&sandbox);
        let kinds: Vec<_> = events.iter().map(|event| event["event"].as_str().unwrap()).collect();
        let expected = ["started", "warning", "built", "built", "judged", "judged", "finished"];
        assert_eq!(kinds, expected);
        assert_eq!((&events[0]["command"], &events[0]["cases"]), (&"grade".into(), &1.into()));
        let facts = ["case", "solver", "verdict", "carried"].map(|key| events[5][key].to_string());
        assert_eq!(facts.join(" "), format!(r#""secret/b.in" "bo" "WA" {carried}"#));
    }
}

#[test]
fn a_failure_is_shown_and_logged_while_the_work_goes_on() {
    use std::io::{BufRead, BufReader};
    for command in ["verify p", "grade p --submissions class"] {
        let sandbox = Sandbox::with_plays();
        kattis(&sandbox, "p", "limits: {time_limit: 3600}", &["secret/a", "secret/b"]);
        for name in ["p/submissions/accepted/copy.play", "class/ann/p.play"] {
            sandbox.write(name, "if $in b sleep");
        }
        let mut child = sandbox.start(&format!("{command} -j 1 --report r.jsonl"));
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        assert!(lines.any(|line| line.starts_with("WA      secret/a.in")));
        eventually(|| sandbox.read("r.jsonl").contains(r#""verdict":"WA""#));
        assert!(child.try_wait().unwrap().is_none());
        child.kill().unwrap();
        child.wait().unwrap();
    }
}
