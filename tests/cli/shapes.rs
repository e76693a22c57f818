//! A shape as the validator of any command, and as the generator of `stress` and `gen`.

use std::io::{BufRead, BufReader};

use crate::sandbox::{Ran, Sandbox};

const LIST: &str = "--shape 'n:1..50; a[n]:0..9'";

/// The solution is wrong on any input that holds a 7.
fn sevens() -> Sandbox {
    let sandbox = Sandbox::with_plays();
    sandbox.write("sol.play", "if-has $in 7 print not; say fine").write("ref.play", "say fine");
    sandbox
}

fn only_input(sandbox: &Sandbox, folder: &str) -> String {
    let mut inputs =
        sandbox.files(folder).into_iter().filter(|(name, _)| name.extension().unwrap() == "in");
    let (_, input) = inputs.next().unwrap();
    assert!(inputs.next().is_none());
    String::from_utf8(input).unwrap()
}

#[test]
fn a_shape_finds_and_shrinks_the_same_input_at_any_jobs() {
    let sandbox = sevens();
    for jobs in [1, 3] {
        let ran = sandbox.run(&format!("stress sol.play --ref ref.play --shape 'n:1..5; a[n]:0..9' -j {jobs} --save '찾은 {jobs}'"));
        assert!(!ran.exits(1).says("The input is from the shape").stdout.contains("No validator"));
        assert_eq!(only_input(&sandbox, &format!("찾은 {jobs}")), "1\n7\n");
    }
    assert_eq!(sandbox.files("찾은 1"), sandbox.files("찾은 3"));
}

#[test]
fn a_shape_shrinks_what_another_generator_has_found() {
    let sandbox = sevens();
    sandbox.write("gen.play", "say 2; say 3; say 1 2 3; say 3; say 9 7 8");
    let shape = "t:1..9; repeat t { n:1..5; a[n]:1..9 }";
    sandbox
        .run(&format!(
            "stress sol.play --gen gen.play --ref ref.play --shape '{shape}' --count 1 --save found"
        ))
        .exits(1);
    assert_eq!(only_input(&sandbox, "found"), "1\n1\n7\n");
}

#[test]
fn a_few_rounds_still_reach_the_limits_and_a_slow_reference_is_left_out_there() {
    let sandbox = sevens();
    sandbox
        .write("big.play", "if-has $in 5000 exit 9; say fine")
        .write("slow.play", "if-has $in 5000 exit 3; say fine");
    let hunt = "--ref slow.play --shape 'n:1..5000; a[n]:0..1' --count 5";
    sandbox
        .run(&format!("stress ref.play {hunt}"))
        .exits(0)
        .says("Partly checked")
        .says("only for crashes and time-outs");
    sandbox.run(&format!("stress big.play {hunt} --save found")).exits(1).says("RE ");
    assert!(only_input(&sandbox, "found").starts_with("5000\n"));
}

#[test]
fn without_a_generator_a_shape_is_guessed_and_labelled() {
    let sandbox = sevens();
    sandbox.write("tests/1.in", "3\n1 9 5\n").write("tests/1.ans", "fine");
    let ran = sandbox.run("stress sol.play --ref ref.play --save found").exits(1);
    ran.warns("--shape 'n:1..10; a[n]:1..10'").says("from a guessed shape").says("No validator");
    sandbox
        .write("tests/2.in", "no list at all\nhere")
        .run("stress sol.play")
        .refuses("no shape that it can guess fits");
}

#[test]
fn rounds_that_a_validator_rejects_are_left_out_and_counted() {
    let sandbox = sevens();
    let hunt = format!("stress sol.play --ref ref.play {LIST} --count 40 --validator valid.play");
    sandbox.write("valid.play", "if-has $in 7 exit 1").run(&hunt).exits(0).says("Left out ");
    sandbox
        .write("valid.play", "exit 1")
        .run(&hunt)
        .refuses("no input from the shape could be used");
}

#[test]
fn stress_says_what_it_covered() {
    let sandbox = sevens();
    let ran = sandbox
        .run("stress ref.play --ref ref.play --gen 'misbehave say 12; exit 0; {size}' --count 30")
        .exits(0);
    ran.says("1 distinct input, the largest of 3 B")
        .says("same input")
        .says("largest {size} was 3")
        .says("slowest round");
}

#[test]
fn a_checker_is_never_passed_over_in_silence() {
    let sandbox = sevens();
    let hunt = "stress sol.play --gen echo --checker kattis --checker-cmd check.play --save found";
    sandbox.write("check.play", "exit 9").run(hunt).refuses("--no-answers");
    sandbox.run(&format!("{hunt} --no-answers")).refuses("output    fine");
    assert_eq!(only_input(&sandbox, "found"), "1\n");
}

#[test]
#[cfg_attr(windows, ignore = "needs signals")]
fn a_finding_is_shown_before_it_is_shrunk_and_an_interrupt_keeps_it() {
    let sandbox = sevens();
    sandbox.write("gen.play", "say 3; say 9 7 8").write("valid.play", "if-has $in 9 exit 0; spin");
    let mut run = sandbox.start("stress sol.play --gen gen.play --ref ref.play --validator valid.play --count 1 --save found");
    let mut lines = BufReader::new(run.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.next().unwrap().starts_with("WA "));
    sandbox.signal(&run, "INT");
    assert!(lines.any(|line| line.starts_with("Saved")));
    run.wait().unwrap();
    assert!(only_input(&sandbox, "found").contains('7'));
}

#[test]
fn an_invalid_input_gets_its_line_and_a_new_shape_is_not_answered_from_memory() {
    let sandbox = sevens();
    sandbox
        .case("1", "2\r\n3 10\r\n", "fine")
        .write("in.shape", "\u{FEFF}n:1..50\r\na[n]:0..10\r\n");
    sandbox.run("ref.play --shape in.shape").exits(0);
    sandbox.write("in.shape", "n:1..50\na[n]:0..9");
    sandbox
        .run("ref.play --shape in.shape --failed")
        .exits(1)
        .says("1.in:2:3: a must be from 0 to 9, and is 10");
}

#[test]
fn a_mistake_in_a_shape_is_pointed_at_wherever_it_was_given() {
    let sandbox = sevens();
    sandbox.case("1", "1", "fine").write("in.shape", "n:1..9\na[m]:1..9");
    sandbox.run("ref.play --shape in.shape").refuses("in.shape:2:3: no number before this");
    sandbox.run("ref.play --shape lost.shape").refuses("cannot read lost.shape");
    let huge = "--shape 'n:1..1e12; a[n]:1..9'";
    sandbox.run(&format!("stress ref.play {huge}")).refuses("--shape:1:1: the shape is too large");
    sandbox.run(&format!("ref.play {huge}")).exits(1).says("INVALID");
}

#[test]
fn verify_names_the_bounds_that_no_test_reaches() {
    let sandbox = sevens();
    sandbox.write_all(
        "p",
        &[("problem.yaml", "limits: {time_limit: 5}"), ("submissions/accepted/a.play", "say fine")],
    );
    sandbox.write_all("p/data/secret", &[("1.in", "1\n9\n"), ("1.ans", "fine\n")]);
    sandbox
        .run(&format!("verify p {LIST}"))
        .exits(0)
        .says("no test reaches these bounds: n = 50, a = 0");
}

#[test]
fn gen_writes_a_valid_suite_with_answers_and_replaces_nothing() {
    let sandbox = sevens();
    let run = |line: &str| -> Ran {
        sandbox.run(&format!("gen in.shape {line} --count 6 --ref ref.play"))
    };
    sandbox.write("in.shape", "n:2..300; tree(n)").write("mine/001.in", "mine");
    run("a").exits(0).says("Wrote 6 cases");
    run("b --no-cache").exits(0);
    assert_eq!(sandbox.read("a/004.in"), sandbox.read("b/004.in"));
    assert!(
        sandbox.read("a/001.in").starts_with("2\n")
            && sandbox.read("a/006.in").starts_with("300\n")
    );
    sandbox.run("a ref.play --shape in.shape").exits(0).says("6 AC");
    sandbox
        .write("a/005.ans", "mine")
        .run("gen in.shape a --count 6 --seed 2")
        .exits(0)
        .warns("005.ans: each is your own");
    assert!(!sandbox.has("a/006.ans"));
    run("mine").exits(1).says("Not written: 001.in");
    assert_eq!(sandbox.read("mine/001.in"), "mine");
}

#[test]
fn a_round_that_outlasts_the_time_is_never_passed_over() {
    let sandbox = sevens();
    let hunt = "--gen echo --time-limit 1s --report r.csv";
    sandbox.write("hang.play", "if $in 3 spin; say fine");
    sandbox
        .run(&format!(
            "stress hang.play --ref ref.play {hunt} --seed 3 --time 300ms -j 2 --save found"
        ))
        .exits(1)
        .says("TLE ");
    sandbox
        .run(&format!("stress ref.play --ref hang.play {hunt} --seed 2 --time 2s -j 1"))
        .says("Partly checked")
        .says("seed 3 was stopped");
    sandbox.run("report r.csv").says("Partly checked");
}
