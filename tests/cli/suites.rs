//! `gen` and `solve --explain`.

use crate::sandbox::{INPUT, Sandbox};

#[test]
fn a_suite_finds_a_small_failing_case_and_explains_it() {
    let sandbox = Sandbox::new();
    sandbox.run("gen tier-rank cases").exits(0).says("Wrote 300 tier-rank cases");
    sandbox.run("cases").exits(0).says("300 AC");
    let ran = sandbox.run("cases --problem tier-rank --cmd 'echo Liar' --fail-fast").exits(1);
    let command = ran.stdout.lines().find_map(|line| line.trim().strip_prefix("why: ")).unwrap();
    sandbox.run(command.trim_start_matches("caserun ")).exits(0).says("The tiers share out");
    assert!(sandbox.read(command.split(' ').nth(3).unwrap().trim_matches('\'')).len() < 40);
}

#[test]
fn a_seed_fixes_the_suite_and_nothing_is_overwritten() {
    let sandbox = Sandbox::new();
    for (folder, seed) in [("a", 5), ("b", 5), ("c", 6)] {
        sandbox.run(&format!("gen 20417 {folder} --count 40 --seed {seed}")).exits(0);
    }
    assert!(sandbox.files("a") == sandbox.files("b") && sandbox.files("a") != sandbox.files("c"));
    sandbox.run("a -p comeback-king-normal").exits(0).says("40 AC");
    sandbox.write("d/007.ans", "mine").run("gen 20417 d").refuses("d/007.ans already exists");
    assert_eq!(sandbox.files("d").len(), 1);
}

fn explain(input: &str) -> String {
    Sandbox::new().run_with_stdin("solve auto --explain", input).exits(0).stdout
}

#[test]
fn money_copy_shows_the_way_to_the_loop_and_the_loop() {
    let account = "\
12

Start empty-handed with 12 won. These trades lead to the loop:
  line  trade       money  balance
     2  buy item 1     -4        8

Then repeat this loop:
  line  trade                   money  balance
     3  swap item 1 for item 2     -8        0  ← lowest
     4  swap item 2 for item 1     +9        9

Each lap gains 1 won.

The balance is lowest, 0 won, after the trade on line 3.
With 11 won, no gaining loop is within reach.
";
    assert_eq!(explain("2 3\n1 4 1\n4 1 8 2\n5 2 1 9\n"), account);
    assert!(explain("2 2\n4 1 8 2\n5 2 1 9\n").contains("none can be reached"));
    assert!(explain("2 2\n4 1 8 2\n5 2 1 8\n").contains("No gaining loop exists"));
}

#[test]
fn tier_rank_shows_the_tiers_and_why_a_claim_fails() {
    let account = explain(INPUT);
    assert!(account.contains("Iron  100% of 7         7  4 to 10  ← claimed"), "{account}");
    assert!(account.contains("Iron4        1  10 to 10"), "{account}");
    assert!(explain("5 1\nA 5\nA4").contains("Nobody is in A4"));
    assert!(explain("5 1\nA 5\na").contains("letter case matters"));
    assert!(explain("5 1\nA 3\nA").contains("leaves 2 users without a tier"));
}

#[test]
fn comeback_king_shows_each_reveal_and_the_tie_break() {
    let account = explain("2 4\n00:10 2 1 1\n00:20 1 1 1\n03:20 1 2 1\n03:20 2 2 1\n");
    for part in [
        "The frozen board",
        "1   1        2  03:20     +200  2 → 1      +1",
        "2 finishes above contestant 1",
    ] {
        assert!(account.contains(part), "{account}");
    }
}

#[test]
fn a_long_account_is_abridged_unless_verbose() {
    let sandbox = Sandbox::new();
    sandbox.run("gen tier-rank . --size max --count 1").exits(0);
    let lines = |flag| {
        sandbox
            .run(&format!("solve tier-rank 001-long-names.in --explain {flag}"))
            .stdout
            .lines()
            .count()
    };
    assert!(lines("") < 40 && lines("-v") > 1000);
}
