//! Generated Kattis packages get the same verdicts and scores from caserun, verifyproblem and BAPCtools.
//! `verifyproblem` and `bt` must be on `PATH`.
#![cfg(unix)]

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use crate::sandbox::{Ran, Sandbox, seeded};

const SOLUTIONS: usize = 4;
const ANSWER: &str = "Yes 1.5\n";

/// An input has a letter for each solution, which says what that solution does. The first is always right.
const SOLUTION: &str = r#"#include <stdio.h>
int main(void) {
    char letters[9];
    if (scanf("%8s", letters) != 1) return 1;
    switch (letters[NUMBER]) {
    case 'r': puts("Yes 1.5"); break;
    case 'w': puts("No 1.5"); break;
    case 'u': puts("YES 1.5"); break;
    case 's': puts(" Yes  1.5"); break;
    case 'n': puts("Yes 1.504"); break;
    case 'e': puts("Yes 15e-1"); break;
    case 'x': puts("Yes 1.5 0"); break;
    case 'c': puts("Yes 1.5"); return 3;
    }
}
"#;

#[derive(Clone, Debug)]
struct Folder {
    name: &'static str,
    inputs: Vec<String>,
    validator_flags: Option<String>,
    /// Lines of a legacy `testdata.yaml`.
    grading: String,
}

#[derive(Clone, Debug)]
struct Package {
    folders: Vec<Folder>,
    /// The folder of each solution but the first, which is accepted.
    claims: Vec<&'static str>,
}

fn input() -> impl Strategy<Value = String> {
    let letter = prop_oneof![2 => Just('r'), 1 => select(Vec::from_iter("wusnexc".chars()))];
    vec(letter, SOLUTIONS - 1).prop_map(|letters| format!("r{}\n", String::from_iter(letters)))
}

fn validator_flags() -> impl Strategy<Value = Option<String>> {
    let flags = vec!["case_sensitive", "space_change_sensitive", "float_tolerance 0.01"];
    option::of(subsequence(flags, 1..=3).prop_map(|flags| flags.join(" ")))
}

fn grading(is_top: bool) -> impl Strategy<Value = String> {
    let mut switches = vec!["accept_if_any_accepted"];
    switches.extend(is_top.then_some("ignore_sample"));
    let flags = (
        select(&["sum", "min", "max", "avg"][..]),
        select(&["worst_error", "first_error", "always_accept"][..]),
        subsequence(switches, 0..=1),
    );
    let flags = flags.prop_map(|(fold, rule, rest)| format!("{fold} {rule} {}", rest.join(" ")));
    let line = |key, value: Option<String>| value.map(|value| format!("{key}: {value}\n"));
    let on_reject = select(&["break", "continue"][..]).prop_map(str::to_owned);
    let score = (0..5u32).prop_map(|score| (score * 60).to_string());
    // `ignore_sample` is an error below the top, so the top's flags must not be inherited.
    let flags = if is_top { flags.prop_map(Some).boxed() } else { option::of(flags).boxed() };
    (flags, option::of(on_reject), option::of(score)).prop_map(move |(flags, on_reject, score)| {
        let lines = [
            line("grader_flags", flags),
            line("on_reject", on_reject),
            line("accept_score", score),
        ];
        lines.into_iter().flatten().collect()
    })
}

/// `layouts` lists the folders below `data/`. One without folders in it gets cases.
fn package(layouts: &'static [&'static [&'static str]]) -> impl Strategy<Value = Package> {
    let folders = select(layouts).prop_flat_map(|names| {
        let folder = |&name: &&'static str| {
            let is_leaf = !name.is_empty() && !names.contains(&format!("{name}/a").as_str());
            let inputs = vec(input(), if is_leaf { 1..=3 } else { 0..=0 });
            (inputs, validator_flags(), grading(name.is_empty())).prop_map(
                move |(inputs, validator_flags, grading)| Folder {
                    name,
                    inputs,
                    validator_flags,
                    grading,
                },
            )
        };
        names.iter().map(folder).collect::<Vec<_>>()
    });
    let claims = vec(select(&["accepted", "wrong_answer", "run_time_error"][..]), SOLUTIONS - 1);
    (folders, claims).prop_map(|(folders, claims)| Package { folders, claims })
}

impl Package {
    /// Writes the package as `p`. `settings` gives the name and the text of a folder's YAML file.
    fn write(&self, metadata: &str, settings: impl Fn(&Folder) -> (&str, String)) -> Sandbox {
        let sandbox = Sandbox::new();
        sandbox.write("p/problem.yaml", metadata);
        for folder in &self.folders {
            let (file, text) = settings(folder);
            if !text.is_empty() {
                sandbox.write(format!("p/data/{}/{file}", folder.name), text);
            }
            for (number, input) in folder.inputs.iter().enumerate() {
                // Both tools take cases with equal inputs for one.
                let stem = format!("p/data/{}/{number}", folder.name);
                sandbox.write(format!("{stem}.in"), format!("{input}{stem}\n"));
                sandbox.write(format!("{stem}.ans"), ANSWER);
            }
        }
        for (number, claim) in ["accepted"].iter().chain(&self.claims).enumerate() {
            let source = SOLUTION.replace("NUMBER", &number.to_string());
            sandbox.write(format!("p/submissions/{claim}/s{number}.c"), source);
        }
        sandbox
    }
}

fn verify(sandbox: &Sandbox) -> (Ran, serde_json::Value) {
    let ran = sandbox.run("verify p --report result.json");
    assert!(matches!(ran.code, Some(0 | 1)), "{}", ran.stderr);
    (ran, sandbox.json("result.json"))
}

/// The verdict as the Kattis formats name it.
fn kattis_verdict(of: &serde_json::Value) -> &str {
    match of["verdict"].as_str().unwrap() {
        "RE" => "RTE",
        "PARTIAL" => "AC",
        other => other,
    }
}

fn is_blamed(report: &serde_json::Value, solution: &str) -> bool {
    let mut findings = report["summary"]["findings"].as_array().unwrap().iter();
    findings.any(|found| found["kind"] != "Warning" && found.to_string().contains(solution))
}

fn ask(sandbox: &Sandbox, command: &str) -> Ran {
    // With `GITLAB_CI` set, bt prints colours even into a pipe.
    let environment = "unset GITLAB_CI; export TMPDIR=$CASERUN_CACHE_DIR";
    sandbox.shell(&format!("{environment}; cd p && {command} 2>&1 </dev/null"))
}

proptest! {
    // A peer takes seconds for each package, so a failure is not shrunk.
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(12) })]

    #[test]
    #[ignore = "needs problemtools"]
    fn verifyproblem_gives_each_solution_the_same_verdict_and_score(
        is_scoring in any::<bool>(),
        package in package(&[
            &["", "sample", "secret"],
            &["", "sample", "secret", "secret/a", "secret/b"],
            &["", "sample", "secret", "secret/a", "secret/a/a", "secret/a/b", "secret/b"],
        ]),
    ) {
        let kind = if is_scoring { "scoring" } else { "pass-fail" };
        let sandbox = package.write(&format!("name: P\ntype: {kind}\n"), |folder| {
            let flags = folder.validator_flags.iter();
            let mut text: String = flags.map(|flags| format!("output_validator_flags: {flags}\n")).collect();
            if is_scoring {
                if matches!(folder.name, "sample" | "secret") && !folder.grading.contains("grader_flags") {
                    text += "grader_flags: sum\n";
                }
                text += &folder.grading;
            }
            ("testdata.yaml", text)
        });
        let (_, report) = verify(&sandbox);
        let own = report["summary"]["groups"].as_array().unwrap().iter().map(|group| {
            let verdict = kattis_verdict(group);
            let score = group["score"].as_f64().filter(|_| verdict == "AC");
            let score = score.map_or(String::new(), |score| format!(" ({score:.0})"));
            let name = group["solver"].as_str().unwrap();
            let word = if is_blamed(&report, name) { "got" } else { "OK:" };
            (name.to_owned(), format!("{word} {verdict}{score}"))
        });
        let shown = ask(&sandbox, "verifyproblem . --parts submissions --fixed_timelim 5").stdout;
        let theirs = shown.lines().filter_map(|line| {
            let (name, result) = line.split_once(" (C) ")?;
            let result = result.split(" [").next()?;
            let name = name.rsplit(' ').next()?;
            let is_result = result.starts_with("OK:") || (line.contains("ERROR") && result.starts_with("got"));
            is_result.then(|| (name.to_owned(), result.to_owned()))
        });
        // verifyproblem holds a claim to the overall verdict alone, and caserun to every case's.
        let comparable = |(name, result): (String, String)| {
            let can_differ = is_scoring || (name.starts_with("run_time_error/") && !result.ends_with("RTE"));
            (name, if can_differ { result["got ".len()..].to_owned() } else { result })
        };
        let (own, theirs) = (own.map(comparable), theirs.map(comparable));
        prop_assert_eq!(BTreeMap::from_iter(own), BTreeMap::from_iter(theirs), "{}", shown);
    }

    #[test]
    #[ignore = "needs BAPCtools"]
    fn bapctools_gives_each_case_the_same_verdict(
        package in package(&[&["sample", "secret"], &["sample", "secret", "secret/a", "secret/b"]]),
    ) {
        let metadata = "problem_format_version: 2025-09\nname: P\nlimits: {time_limit: 5}\n\
            uuid: 0b7c3f0e-52d1-4c6a-9d0a-6f1f4e1c2a77\n";
        let sandbox = package.write(metadata, |folder| {
            let flags = folder.validator_flags.iter().map(|flags| Vec::from_iter(flags.split(' ')));
            ("test_group.yaml", flags.map(|words| format!("output_validator_args: {words:?}\n")).collect())
        });
        sandbox.write("p/statement/problem.en.tex", "\\problemname{P}\n");
        let (ran, report) = verify(&sandbox);
        let own = report["rows"].as_array().unwrap().iter().map(|row| {
            let case = row["case"].as_str().unwrap().trim_end_matches(".in");
            (format!("{}: {case}", row["solver"].as_str().unwrap()), kattis_verdict(row).to_owned())
        });
        let bt = ask(&sandbox, "bt run --no-bar --all --all --verbose --jobs 1");
        let theirs = bt.stdout.lines().filter(|line| !line.contains("slowest:")).filter_map(|line| {
            match Vec::from_iter(line.split_whitespace())[..] {
                [name, verdict, _, "@", case, ..] => Some((format!("{name} {case}"), verdict.to_owned())),
                _ => None,
            }
        });
        prop_assert_eq!(BTreeMap::from_iter(own), BTreeMap::from_iter(theirs), "{}", bt.stdout);
        prop_assert_eq!(ran.code, bt.code, "{}{}", ran.stdout, bt.stdout);
    }
}
