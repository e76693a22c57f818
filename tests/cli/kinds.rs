//! Custom graders, tasks with a manager, and output-only tasks.

use crate::packages::{kattis, results};
use crate::sandbox::Sandbox;

fn graded(grader: &str) -> Sandbox {
    let sandbox = Sandbox::with_plays();
    kattis(
        &sandbox,
        "p",
        "type: scoring\nlimits: {time_limit: 2}",
        &["secret/g/a", "secret/g/b", "secret/h/c"],
    );
    sandbox.write_all(
        "p",
        &[
            ("data/testdata.yaml", "on_reject: continue\ngrader_flags: always_accept"),
            (
                "data/secret/g/testdata.yaml",
                "grading: custom\ngrader_flags: 40 7\naccept_score: 2.5",
            ),
            ("graders/grader.play", grader),
        ],
    );
    sandbox
}

#[test]
fn a_custom_grader_gets_each_result_and_gives_its_group_the_score() {
    let sandbox = graded(
        "append $cache/read $in,; unless $2 7 exit 1; if-has $in WA say WA $2; if-has $in WA exit 0; say AC $1",
    );
    sandbox.write("sol.play", "unless $in b say $in");
    assert_eq!(results(&sandbox, "verify p", 0), ["accepted/copy.play AC 41.0"]);
    assert_eq!(results(&sandbox, "p sol.play", 1), ["sol AC 8.0"]);
    assert_eq!(sandbox.take_notes("read"), "AC 2.5\nAC 2.5,AC 2.5\nWA 0,");
    // A saved report needs no grader.
    sandbox.remove("p/graders/grader.play");
    assert_eq!(results(&sandbox, "report outputs/report.csv", 1), ["sol AC 8.0"]);
}

#[test]
fn a_solution_does_not_pass_unless_the_custom_grader_has_accepted_it() {
    for (grader, fault) in [
        ("exit 1", "has no score in secret/g: the grader failed, exit code 1"),
        ("say fine", "has no score in secret/g: the grader prints no verdict and score: fine"),
        ("say WA 0", "fails no case of secret/g, but its grader gives WA"),
    ] {
        let ran = graded(grader).run("verify p").exits(1).says(fault);
        assert!(!ran.stdout.contains("Every claim holds"));
    }
    let sandbox = graded("say AC 1");
    for number in 1..9 {
        let [input, answer] = ["in", "ans"].map(|end| format!("p/data/secret/g/{number}.{end}"));
        sandbox.write(input, "1").write(answer, "1");
    }
    for shard in [1, 2] {
        sandbox.run(&format!("verify p --shard {shard}/2 -o {shard}")).exits(0);
    }
    sandbox.run("report 1/report.csv 2/report.csv").exits(1).says("only in a run without shards");
}

#[cfg(unix)]
mod managers {
    use super::*;

    /// The manager sends the input to process 0, its reply to process 1, and expects the input back.
    const RELAY: &str =
        "exec 3>$2 4<$1 5>$4 6<$3\ncat input.txt >&3\nread -r half <&4\necho $half >&5
read -r whole <&6 || exit 9\nif [ $whole = $(cat) ]; then echo 1; else echo 0; echo no >&2; fi";

    fn task(yaml: &str, manager: &str) -> Sandbox {
        let sandbox = Sandbox::with_plays();
        let yaml = format!("name: relay\ntime_limit: 0.2\n{yaml}");
        sandbox.write_all(
            "p",
            &[("task.yaml", &yaml), ("input/input0.txt", "7\n"), ("check/manager.sh", manager)],
        );
        sandbox
    }

    fn verdict(sandbox: &Sandbox, name: &str, solution: &str) -> String {
        sandbox.write(name, solution).run(&format!("p {name}"));
        sandbox.columns("verdict score message").concat().trim().to_owned()
    }

    #[test]
    fn each_process_talks_to_the_manager_and_the_first_failure_counts() {
        let sandbox = task("num_processes: 2", RELAY);
        for (solution, expected) in [
            ("hear; if $1 0 say x$line; if $1 1 if $line x7 say 7", "AC 100"),
            ("hear; say 8", "WA 0 the manager rejects it: no"),
            // The manager would fail too, if it saw the end of its input.
            ("if $1 1 exit 3; hear; say 7", "RE 0 exit code 3"),
            ("hear; say 8; if $1 1 exit 3", "WA 0 the manager rejects it: no"),
            ("hear; say 7; if $1 1 exit 3", "RE 0 exit code 3"),
            ("hear; if $1 0 say 7", "ERROR  the manager failed, exit code 9"),
            ("hear; spin", "TLE 0 over the time limit of 200 ms"),
        ] {
            assert_eq!(verdict(&sandbox, "sol.play", solution), expected, "{solution}");
        }
        assert!(
            verdict(&sandbox, "sol.play", "hear; hear")
                .ends_with("flush the output after each line")
        );
        sandbox.write("p/check/manager.sh", "exit 4");
        assert!(
            verdict(&sandbox, "sol.play", "hear; exit 3")
                .starts_with("ERROR  the manager failed, exit code 4")
        );
    }

    #[test]
    fn a_stub_opens_the_pipes_and_sees_the_manager_close_one() {
        let manager =
            "cat >$2; read -r reply <$1; if [ $reply = 77 ]; then echo 0.5; else echo 0; fi";
        let sandbox = task("", manager);
        sandbox.write(
            "p/sol/stub.sh",
            "text=$(cat $1); . \"$(dirname \"$0\")/relay.sh\"; solve $text >$2",
        );
        let solution = "solve() { echo $1$1; }";
        assert_eq!(verdict(&sandbox, "sol.sh", solution), "PARTIAL 50 it gets some of the points");
    }

    #[test]
    #[cfg_attr(any(not(target_os = "linux"), portable), ignore = "it needs Landlock")]
    fn a_confined_solution_can_open_its_pipes() {
        let sandbox = task("user_io: fifo_io", "echo 7 >$2; read -r reply <$1; echo $reply");
        sandbox.write("sol.sh", "read -r n <$1; echo 1 >$2").run("p sol.sh --confine").exits(0);
    }
}

#[test]
fn ready_outputs_are_judged_by_the_names_that_contestants_give_them() {
    let sandbox = Sandbox::with_plays();
    sandbox.write_all(
        "p",
        &[
            ("task.yaml", "output_only: true"),
            ("check/checker.play", "if <$2 <$3 say 1; unless <$2 <$3 say 0.5"),
        ],
    );
    for number in ["0", "1", "2", "3"] {
        sandbox
            .write(format!("p/input/input{number}.txt"), number)
            .write(format!("p/output/output{number}.txt"), number);
    }
    assert_eq!(results(&sandbox, "verify p", 0), ["output AC 100.0"]);
    sandbox.write_all(
        "mine",
        &[("output_000.txt", "0"), ("output1.txt", "x"), ("2.out", "2"), ("output_009.txt", "")],
    );
    let before = sandbox.files("mine");
    assert_eq!(results(&sandbox, "p --judge-outputs mine", 1), ["outputs MISSING 62.5"]);
    assert_eq!(sandbox.columns("verdict"), ["AC", "PARTIAL", "AC", "MISSING"]);
    assert_eq!(sandbox.files("mine"), before);

    sandbox.write_all(
        "mine",
        &[("output_000.txt", "spoilt"), ("output1.txt", "1"), ("output3.txt", "3")],
    );
    sandbox
        .run("p --judge-outputs mine --failed")
        .exits(1)
        .warns("the output for no case: output_009.txt");
    assert_eq!(sandbox.columns("verdict"), ["PARTIAL", "AC", "AC", "AC"]);
    sandbox
        .write("mine/output_003.txt", "3")
        .run("p --judge-outputs mine")
        .refuses("could be the output for input/input3.txt");
    sandbox.write("class/ann/output0.txt", "0").run("grade p --submissions class").exits(2);
}

#[test]
fn the_outputs_of_an_earlier_run_can_be_judged_and_stay_as_they_are() {
    let sandbox = Sandbox::new();
    sandbox.case("a/1", "1", "1").case("b/1", "2", "3").run("--cmd cat").exits(1);
    let before = sandbox.outputs("outputs");
    sandbox.run("--judge-outputs outputs").exits(1);
    assert_eq!(sandbox.columns("case verdict"), ["a/1.in AC", "b/1.in WA"]);
    assert_eq!(sandbox.outputs("outputs"), before);
    sandbox
        .write("flat/1.out", "1")
        .run("--judge-outputs flat")
        .refuses("for a/1.in or for b/1.in");
}
