//! `caserun stress`.

use crate::sandbox::Sandbox;

/// The solution is wrong on any list that holds a 7.
fn sevens() -> Sandbox {
    let sandbox = Sandbox::with_plays();
    sandbox.write_all(
        "",
        &[
            ("sol.play", "if-has $in 7 print not; say fine"),
            ("ref.play", "say fine"),
            ("gen.play", "list $1 40"),
            ("valid.play", "check-list"),
        ],
    );
    sandbox
}

const HUNT: &str = "stress sol.play --gen gen.play --ref ref.play";

#[test]
fn a_finding_is_the_same_at_any_jobs_and_becomes_a_test() {
    let sandbox = sevens();
    // Most long lists fail. So a few rounds will do, and no bound on time ends the search for a smaller one.
    sandbox.write("gen.play", "list $1 200");
    for jobs in [1, 5] {
        let ran = sandbox.run(&format!("{HUNT} --count 6 --seed 20 -j {jobs} --save found{jobs}"));
        ran.exits(1).says("No validator has seen this input");
    }
    assert_eq!(sandbox.files("found1").len(), 2);
    assert_eq!(sandbox.files("found1"), sandbox.files("found5"));
    sandbox.run("found1 sol.play").exits(1).says("1 WA");
    sandbox.run("found1 ref.play").exits(0).says("1 AC");
}

#[test]
fn a_list_comes_down_to_its_seven_and_no_test_is_overwritten() {
    let sandbox = sevens();
    let ran = sandbox
        .run(&format!("{HUNT} --count 20 --validator valid.play --save a"))
        .exits(1)
        .says("shrunk from");
    assert!(!ran.stdout.contains("No validator"));
    let (name, content) = sandbox.files("a").pop_last().unwrap();
    assert_eq!(content, b"1\n7\n");

    sandbox
        .write(std::path::Path::new("b").join(&name), "mine")
        .run(&format!("{HUNT} --count 20 --shrink --save b"))
        .exits(1);
    let contents: Vec<_> =
        sandbox.files("b").into_values().map(|bytes| String::from_utf8(bytes).unwrap()).collect();
    let [answer, shrunk, _, original, mine] = &contents[..] else { panic!("{contents:?}") };
    assert_eq!([answer, shrunk, mine], ["fine\n", "1\n7\n", "mine"]);
    assert!(original.starts_with("40\n"));
}

#[test]
fn the_seed_and_the_size_are_filled_in() {
    let sandbox = sevens();
    sandbox
        .write("gen.play", "append $cache/runs $1+$2,")
        .run("stress ref.play --gen 'gen.play s{seed} {size}' --seed 10 --count 2 -j 1")
        .exits(0)
        .says("the outputs were not checked");
    assert_eq!(sandbox.take_notes("runs"), "s10+1,s11+2,");
}

#[test]
fn without_a_reference_it_finds_crashes_and_time_outs() {
    let sandbox = sevens();
    sandbox
        .write("sol.play", "if $in 3 exit 9")
        .run("stress sol.play --gen echo --count 5")
        .exits(1)
        .says("RE      seed 3");
    assert!(sandbox.has("stress-3.in") && !sandbox.has("stress-3.ans"));
    sandbox
        .write("sol.play", "if $in 2 spin")
        .run("stress sol.play --gen echo --count 3 --time-limit 200ms")
        .exits(1)
        .says("TLE     seed 2");
}

#[test]
fn a_helper_that_fails_is_no_finding() {
    let sandbox = sevens();
    sandbox.run("stress sol.play --gen false").refuses("seed 1: the generator failed");
    sandbox.run("stress sol.play --gen gen.play --ref false").refuses("the reference failed");
    sandbox
        .run("stress sol.play --gen echo --validator valid.play")
        .refuses("the generator's input is invalid");
    sandbox.run("stress sol.play").refuses("needs a generator");
    assert!(sandbox.files("").keys().all(|name| !name.to_string_lossy().contains("stress")));
}

#[test]
fn a_builtin_problem_brings_its_generator_and_its_reference() {
    let sandbox = Sandbox::new();
    sandbox
        .run("stress 'caserun solve auto' -p tier-rank --count 10")
        .exits(0)
        .says("No failing input in 10 rounds");
    sandbox.run("stress 'echo Liar' -p tier-rank --count 10 --save found").exits(1);
    sandbox.run("found").exits(0).says("1 AC");
}
