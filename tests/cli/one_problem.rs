//! Every command has the same idea of a problem.

use std::io::{BufRead, BufReader};

use crate::packages::kattis;
use crate::sandbox::{PLAYS, PLAYS_WITH_FLAGS, Sandbox};

const LIMIT: &str = "limits: {time_limit: 5}\n";

fn package(yaml: &str, cases: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with_plays();
    kattis(&sandbox, "p", yaml, cases);
    sandbox.write("sol.play", "copy");
    sandbox
}

fn summary(sandbox: &Sandbox, command: &str, field: &str) -> String {
    sandbox.run(&format!("{command} --report r.json"));
    sandbox.json("r.json")["summary"]["groups"].as_array().unwrap().last().unwrap()[field]
        .to_string()
}

#[test]
fn stress_takes_a_packages_checker_and_validator_and_leaves_the_package_as_it_is() {
    let sandbox = package(&format!("{LIMIT}validator_flags: float_tolerance 0.1"), &["secret/1"]);
    sandbox
        .write_all("", &[("near.play", "say 1.05"), ("far.play", "say 2"), ("gen.play", "say 1")]);
    let before = sandbox.files("p");
    let hunt = "--tests p --gen gen.play --ref sol.play --count 2";
    sandbox.run(&format!("stress near.play {hunt}")).exits(0);
    sandbox.run(&format!("stress far.play {hunt}")).exits(1).says("outputs/stress-1.in");
    assert_eq!(sandbox.files("p"), before);
    sandbox.write("p/input_validators/v.play", "exit 43");
    sandbox.run(&format!("stress near.play {hunt}")).refuses("the generator's input is invalid");
}

#[test]
fn a_reference_with_a_scratch_file_gives_no_false_finding_at_several_jobs() {
    let sandbox = Sandbox::new();
    sandbox.write("ref.txt", "write scratch $in; pause 20; say <scratch");
    sandbox
        .run("stress --cmd cat --gen echo --ref 'misbehave do ref.txt' --count 8 -j 4")
        .exits(0)
        .says("No failing input in 8 rounds");
}

#[test]
fn a_reference_with_a_scratch_file_stores_each_cases_own_answer_at_several_jobs() {
    let sandbox = Sandbox::with_plays();
    sandbox.write("ref.txt", "write scratch $in; pause 50; say <scratch").write("sol.play", "copy");
    (1..=4).for_each(|case| _ = sandbox.write(format!("tests/{case}.in"), case.to_string()));
    // This checker accepts anything, so no failure shows that an answer is another case's.
    let run = "tests sol.play --ref 'misbehave do ref.txt'";
    sandbox.run(&format!("{run} -j 4 --checker testlib --checker-cmd true")).exits(0);
    sandbox.run(run).exits(0);
}

#[test]
fn stress_takes_the_settings_of_the_group_that_it_is_given() {
    let sandbox = package(LIMIT, &["secret/a/1", "secret/b/2"]);
    sandbox.write("p/data/secret/b/testdata.yaml", "output_validator_flags: float_tolerance 0.1");
    sandbox.write_all("", &[("near.play", "say 1.05"), ("gen.play", "say 1")]);
    let hunt = "stress near.play --gen gen.play --ref sol.play --count 1 --tests";
    sandbox.run(&format!("{hunt} p/data/secret/a")).exits(1);
    sandbox.run(&format!("{hunt} p")).exits(0).warns("are judged like secret/b/2.in");
}

#[test]
fn my_limits_do_not_change_the_inferred_time_limit() {
    let sandbox = package("limits: {time_multiplier: 5}", &["secret/a"]);
    sandbox.write("p/submissions/accepted/copy.play", "say aaaa; work 300");
    sandbox.run("p sol.play --output-limit 3B").exits(0);
    assert_ne!(sandbox.columns("time_limit_ms"), ["1000.000"]);
}

#[test]
fn only_does_not_mix_two_scales_and_names_a_student_without_a_mark() {
    let sandbox = package(LIMIT, &["secret/a"]);
    let grade = "grade p --submissions class";
    sandbox
        .write_all("class", &[("ann/p.play", "copy"), ("bo/p.play", "copy")])
        .run(grade)
        .exits(0);
    let ran = sandbox.write("class/cy/p.play", "copy").run(&format!("{grade} --only ann"));
    ran.warns("never graded, and so not in the sheet: cy");
    let groups = "problem.p.group = [{ name = 'a', match = '**', points = 7 }]";
    sandbox.write("config.toml", format!("{groups}\n{PLAYS}"));
    sandbox.run(&format!("{grade} --only ann")).warns("so every student is graded again");
    assert!(sandbox.read("outputs/marks.csv").contains("bo,7,7"));
}

#[test]
fn no_report_replaces_a_students_file_and_no_sheet_the_report_that_it_is_from() {
    let sandbox = package(LIMIT, &["secret/a"]);
    sandbox.write_all("class/ann", &[("p.play", "copy"), ("report.md", "mine")]);
    sandbox
        .run("grade p --submissions class --report class/ann/report.md")
        .refuses("only ever read");
    // A report among the tests is no student's work, and may be written again.
    sandbox
        .write("p/notes/class.md", "")
        .run("grade p --submissions class --report p/notes/class.md")
        .exits(0);
    let ran = sandbox.run("report outputs/report.csv --sheet outputs/report.csv");
    ran.refuses("cannot be both the sheet and a report");
}

#[test]
fn a_run_beside_a_teachers_config_says_how_to_use_a_table() {
    let sandbox = Sandbox::with_plays();
    let tables = "problem.a.time_limit = '3s'\nproblem.b.time_limit = '4s'";
    sandbox.write("config.toml", format!("{tables}\n{PLAYS}")).write("sol.play", "copy");
    sandbox.case("1", "x", "x").run("sol.play").exits(0).warns("[problem.a] is not used");
    sandbox.run("inputs sol.play -p b").exits(0);
    assert_eq!(sandbox.columns("time_limit_ms"), ["4000.000"]);
}

#[test]
fn a_helper_whose_path_has_a_space_is_told_how_to_quote_it() {
    let sandbox = package(LIMIT, &["secret/a"]);
    let ran = sandbox.write("my ref.play", "copy").run("p sol.play --ref 'my ref.play'");
    ran.refuses(r#"write "'my ref.play'""#);
}

#[test]
fn grade_takes_a_packages_checker_for_a_folder_in_it_and_refuses_one_that_lies_too_deep() {
    let sandbox = Sandbox::with_plays();
    let yaml = format!("{LIMIT}validator_flags: float_tolerance 0.1");
    kattis(&sandbox, "course/week/p", &yaml, &["sample/7", "secret/1"]);
    sandbox.write("class/ann/p.play", "say 1.05");
    sandbox.run("grade course/week/p/data/secret --submissions class").exits(0);
    assert_eq!(sandbox.read("outputs/marks.csv"), "\u{FEFF}student,p,total\nann,100,100\n");
    sandbox.run("grade course --submissions class").refuses("course/week/p is a problem package");
}

#[test]
fn only_knows_a_student_whose_namesake_has_gone() {
    let sandbox = package(LIMIT, &["secret/a"]);
    let [first, second] =
        [11, 12].map(|id| format!("class/kim_{id}_assignsubmission_file_/p.play"));
    sandbox
        .write(&first, "copy")
        .write(&second, "say b")
        .run("grade p --submissions class")
        .exits(0);
    std::fs::remove_dir_all(sandbox.path(&first).parent().unwrap()).unwrap();
    sandbox.write(&second, "copy").run("grade p --submissions class --only 12").exits(0);
    assert_eq!(sandbox.read("outputs/marks.csv").matches(",12,").count(), 1);
}

#[test]
fn a_filter_may_leave_out_whole_packages_and_shards_may_share_a_broken_one() {
    let sandbox = Sandbox::with_plays();
    ["all/p", "all/q"]
        .iter()
        .for_each(|name| kattis(&sandbox, name, LIMIT, &["secret/a", "secret/b"]));
    sandbox.run("verify all --filter p/**").exits(0).says("Left out 2 cases");
    sandbox.write("all/q/problem.yaml", "limits: [");
    (1..=2).for_each(|part| _ = sandbox.run(&format!("verify all --shard {part}/2 -o o{part}")));
    sandbox.run("report o1/report.csv o2/report.csv").exits(2).says("Not verified");
}

#[test]
fn my_compile_flags_do_not_reach_the_jury() {
    let sandbox = package("limits: {time_multiplier: 5}", &["secret/a"]);
    sandbox.write("config.toml", PLAYS_WITH_FLAGS);
    sandbox.write("sol.play", "").run("p sol.play --compile-flags -Dwork:250");
    assert_eq!(sandbox.columns("time_limit_ms"), ["1000.000"]);
}

#[test]
#[ignore = "it is slow"]
fn an_accepted_run_above_the_default_limit_counts_for_the_inferred_one() {
    let sandbox = package("limits: {time_multiplier: 1}", &["secret/a"]);
    // Well above the default of 10 s, because `work` falls a little short on a busy machine.
    sandbox
        .write("p/submissions/accepted/slow.play", "work 13000; copy")
        .run("p sol.play")
        .exits(0);
    assert!(sandbox.columns("time_limit_ms")[0].parse::<f64>().unwrap() >= 11_000.0);
}

#[test]
fn a_key_that_overrides_a_package_is_named_with_its_line() {
    let sandbox = package(LIMIT, &["secret/a"]);
    sandbox.write("config.toml", format!("[problem.custom]\ntime_limit = '7s'\n{PLAYS}"));
    let warning = "config.toml:2: `time_limit` in [problem.custom] overrides the time limit of p";
    sandbox.run("verify p").exits(0).warns(warning);
}

#[test]
fn a_doubtful_tolerance_and_a_contradiction_are_pointed_out_in_every_command() {
    let sandbox = package(LIMIT, &["secret/a"]);
    sandbox.write("class/ann/p.play", "copy");
    let stress = "stress sol.play --tests p --gen echo --count 1";
    for command in ["p sol.play", "verify p", "grade p --submissions class", stress, "list p"] {
        let table = |keys| format!("\n[problem.custom]\nfloat_tolerance = 1e6\n{keys}\n{PLAYS}");
        sandbox.write("config.toml", table("")).run(command).warns("accepts very wrong numbers");
        sandbox
            .write("config.toml", table("checker = 'exact'"))
            .run(command)
            .refuses("config.toml:2:");
    }
}

#[test]
fn a_glob_matches_a_packages_case_with_or_without_data_and_is_named_if_it_matches_none() {
    let sandbox = package(LIMIT, &["sample/a", "secret/b"]);
    let groups = "problem.custom.group = [
        { name = 'data', match = 'sample/**', points = 1 },
        { name = 'secret', match = ['data/secret/**', 'lost/**'], points = 2 },
    ]";
    sandbox.write("config.toml", format!("{groups}\n{PLAYS}"));
    for command in ["p sol.play", "verify p"] {
        let ran = sandbox.run(command).exits(0).says("  data  secret  score");
        ran.warns("`lost/**` in the group `secret` matches no case");
        assert_eq!(sandbox.columns("group"), ["data", "secret"]);
    }
}

#[test]
fn watching_a_package_notices_its_settings() {
    let sandbox = package(LIMIT, &["secret/a"]);
    let mut run = sandbox.write("sol.play", "say A").start("p sol.play --watch");
    let lines = BufReader::new(run.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut headlines = lines.filter(|line| line.contains(". 1 case: "));
    assert_eq!(headlines.next().unwrap(), "Passed. 1 case: 1 AC");
    sandbox.write("draft", format!("{LIMIT}validator_flags: case_sensitive"));
    std::fs::rename(sandbox.path("draft"), sandbox.path("p/problem.yaml")).unwrap();
    assert_eq!(headlines.next().unwrap(), "Failed. 1 case: 1 WA");
    run.kill().unwrap();
    run.wait().unwrap();
}

#[test]
fn a_saved_report_keeps_a_packages_order_and_the_exit_code_of_a_grading() {
    let sandbox = package(LIMIT, &["secret/2", "secret/10"]);
    for name in ["p/submissions/rejected/z.play", "class/ann/p.play"] {
        sandbox.write(name, "if $in 2 exit 1");
    }
    assert_eq!(summary(&sandbox, "verify p", "verdict"), r#""WA""#);
    assert_eq!(summary(&sandbox, "report outputs/report.csv", "verdict"), r#""WA""#);
    sandbox.run("grade p --submissions class").exits(0);
    sandbox.run("report outputs/report.csv").exits(0).says("Graded.");
}

#[test]
fn only_refuses_the_report_of_another_run() {
    let sandbox = package(LIMIT, &["secret/a"]);
    sandbox.write_all("class", &[("ann/p.play", "copy"), ("bo/p.play", "copy")]);
    sandbox.run("verify p -o other --report old.csv").exits(0);
    let ran = sandbox.run("grade p --submissions class --only ann --report old.csv");
    ran.refuses("old.csv is not from a grading of this class");
}

#[test]
fn a_run_scores_a_package_in_the_order_that_verify_does() {
    let sandbox =
        package(&format!("{LIMIT}type: scoring"), &["secret/a/1", "secret/a/2", "secret/z"]);
    let solution = "p/submissions/partially_accepted/z.play";
    sandbox.write("p/data/testdata.yaml", "accept_score: 10\ngrader_flags: always_accept");
    sandbox.write(solution, "unless $in z say $in");
    // The group `a` comes before the case `z`, at which the grader stops.
    assert_eq!(summary(&sandbox, "verify p", "score"), "20.0");
    assert_eq!(summary(&sandbox, &format!("p {solution}"), "score"), "20.0");
}

#[test]
fn a_claimed_message_must_come_from_the_validator() {
    let sandbox = package(&format!("{LIMIT}problem_format_version: 2025-09"), &["secret/a"]);
    let validator = |words| format!("if $in a exit 42; write $3judgemessage.txt {words}; exit 43");
    sandbox.write_all(
        "p/submissions",
        &[
            ("submissions.yaml", "wrong_answer/*: {message: reject}"),
            ("wrong_answer/b.play", "say b"),
        ],
    );
    let ran = sandbox.write("p/output_validator/v.play", validator("")).run("verify p");
    ran.exits(1).says("should make the checker say \"reject\"");
    sandbox.run("report outputs/report.csv").exits(1);
    sandbox.write("p/output_validator/v.play", validator("I reject it")).run("verify p").exits(0);
}

#[test]
fn the_arguments_of_a_case_stay_as_they_are_written() {
    let sandbox = package(&format!("{LIMIT}problem_format_version: 2025-09"), &["secret/a"]);
    sandbox.write_all("p/data/secret", &[("a.yaml", "args: ['data/']"), ("a.ans", "data/")]);
    sandbox.write("p/submissions/accepted/copy.play", "say $1").run("verify p").exits(0);
}

#[test]
fn a_problem_may_be_called_auto_or_total_and_a_student_like_the_sheet() {
    let sandbox = Sandbox::with_plays();
    sandbox.write_all("tests/auto", &[("1.in", "a"), ("1.ans", "a")]);
    sandbox
        .write_all("tests/total", &[("1.in", "a"), ("1.ans", "a")])
        .write("class/marks.csv/auto.play", "copy");
    sandbox.run("grade tests --submissions class").exits(0);
    assert_eq!(
        sandbox.read("outputs/marks.csv"),
        "\u{FEFF}student,auto,total (problem),total\nmarks.csv,100,0,100\n"
    );
}

#[test]
fn scores_without_a_ceiling_are_refused_before_a_class_is_run() {
    let sandbox = Sandbox::with_plays();
    sandbox.write("tests/1.in", "a").write("class/ann/sol.play", "warn Score = 5");
    let ran = sandbox.run("grade tests --submissions class --checker score --maximize");
    ran.refuses("have no ceiling");
    assert_eq!(sandbox.take_notes("builds"), "");
}

#[test]
fn a_rejection_leaves_the_same_output_whichever_side_ends_first() {
    let sandbox = Sandbox::with_plays();
    sandbox.write_all("", &[("tests/1.in", "a"), ("talk.play", "hear; pause 30; exit 43")]);
    let result_of = |solution| {
        sandbox.write("sol.play", solution);
        sandbox.run("sol.play --interactor talk.play --checker kattis").exits(1);
        (sandbox.outputs("outputs"), sandbox.columns("verdict output_hash"))
    };
    assert_eq!(result_of("say wrong"), result_of("say wrong; sleep"));
}
