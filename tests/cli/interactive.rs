//! Interactive and multi-pass problems.

use crate::sandbox::{Sandbox, repetitions};

/// Says the input's word, and wants to hear it back.
const KATTIS: &str =
    "say <$1; hear; if $line <$1 exit 42; write $3judgemessage.txt heard $line; exit 43";
const TESTLIB: &str =
    "say <$1; hear; write $2 $line; if $line <$1 exit 0; warn wrong answer heard $line; exit 1";
const PROTOCOLS: [(&str, &str); 2] = [("--checker kattis", KATTIS), ("", TESTLIB)];

fn with_interactor(play: &str, cases: usize) -> Sandbox {
    let sandbox = Sandbox::with_plays();
    (0..cases).for_each(|number| _ = sandbox.write(format!("tests/{number}.in"), "word"));
    sandbox.write("talk.play", play);
    sandbox
}

fn verdicts(sandbox: &Sandbox, solution: &str, flags: &str) -> Vec<String> {
    sandbox.write("sol.play", solution).run(&format!("sol.play --interactor talk.play {flags}"));
    let mut verdicts = sandbox.columns("verdict");
    verdicts.dedup();
    verdicts
}

#[test]
fn no_order_of_exits_makes_a_verdict_random() {
    for (flags, interactor) in PROTOCOLS {
        let sandbox = with_interactor(interactor, repetitions());
        for (solution, expected) in [
            ("hear; say $line", "AC"),
            ("", "WA"),
            ("say wrong; abort", "WA"),
            ("say wrong; spin", "WA"),
            ("say wrong; hear; hear; exit 1", "WA"),
            ("hear; exit 1", "RE"),
            ("hear; say $line; exit 1", "RE"),
            ("hear; say $line; flood-stderr 1; repeat 100000 say more", "AC"),
            ("hear; say $line; flood", "OLE"),
        ] {
            assert_eq!(
                verdicts(&sandbox, solution, &format!("{flags} -j 8 --output-limit 4MiB")),
                [expected],
                "{solution} {flags}"
            );
        }
    }
}

#[test]
fn a_deadlock_is_a_time_out_with_the_hint_to_flush() {
    let sandbox = with_interactor(KATTIS, 1);
    // Only Linux shows that both are reading, and so need not wait for the idle limit.
    let limit = if cfg!(all(target_os = "linux", not(portable))) { "1h" } else { "200ms" };
    assert_eq!(
        verdicts(&sandbox, "hear; hear", &format!("--checker kattis --time-limit {limit}")),
        ["TLE"]
    );
    assert!(sandbox.columns("message")[0].contains("flush"));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux shows that a program is reading")]
fn a_live_dialogue_is_no_deadlock_though_both_are_always_seen_reading() {
    let sandbox = with_interactor("", 1);
    let asks = "{ for i in {1..20} end; do read -t 0.1 -u 3; echo $i; done; } 3<> <(:) &";
    sandbox.write("talk.sh", format!("{asks}\nwhile read x; [ $x != end ]; do :; done; exit 42"));
    sandbox.write("sol.sh", "while read x; do echo $x; done");
    sandbox.run("sol.sh --interactor talk.sh --checker kattis").exits(0).says("1 AC");
}

#[test]
fn only_the_solutions_time_counts() {
    let sandbox = with_interactor("work 700; hear; exit 42", 1);
    assert_eq!(
        verdicts(&sandbox, "hear; say thanks", "--checker kattis --time-limit 150ms"),
        ["AC"]
    );
    assert_eq!(
        verdicts(&sandbox, "hear; say thanks; spin", "--checker kattis --time-limit 150ms"),
        ["TLE"]
    );
}

#[test]
fn the_dialogue_of_a_failure_is_kept_and_shown() {
    let sandbox = with_interactor(TESTLIB, 1);
    let run = |solution| sandbox.write("sol.play", solution).run("sol.play --interactor talk.play");
    run("hear; say no $line")
        .exits(1)
        .says("the interactor rejects it: wrong answer heard no word")
        .says("dialogue  < word\n                    > no word");
    assert_eq!(sandbox.read("outputs/0.log"), "< word\n> no word\n");
    run("hear; say $line").exits(0);
    assert!(!sandbox.has("outputs/0.log"));
}

#[test]
fn a_checker_judges_what_a_testlib_interactor_wrote() {
    let sandbox = with_interactor("hear; write $2 $line", 1);
    sandbox.write("check.play", "unless <$2 <$1 exit 1");
    let flags = "--checker testlib --checker-cmd check.play";
    assert_eq!(verdicts(&sandbox, "say word", flags), ["AC"]);
    assert_eq!(verdicts(&sandbox, "say other", flags), ["WA"]);
}

#[test]
fn a_broken_interactor_is_an_error() {
    for play in ["warn my fault; exit 0", "abort", "spin", "flood"] {
        let sandbox = with_interactor(play, 1);
        assert_eq!(
            verdicts(&sandbox, "say a", "--checker kattis --checker-time-limit 200ms"),
            ["ERROR"],
            "{play}"
        );
    }
}

#[test]
fn a_solution_carries_nothing_from_pass_to_pass() {
    let sandbox = Sandbox::with_plays();
    let checker = "if-file $3state if $in <$3state exit 42; if-file $3state exit 43
        write $3state <$1; write $3nextpass.in coded-$in; exit 42";
    sandbox.write_all("", &[("tests/1.in", "a"), ("tests/1.ans", ""), ("check.play", checker)]);
    let flags = "--checker kattis --checker-cmd check.play";
    sandbox
        .write("sol.play", "if $in a say z; if $in coded-z say a")
        .run(&format!("sol.play {flags}"))
        .exits(0);
    sandbox.run(&format!("sol.play {flags} --passes 1")).exits(1).says("more passes than 1");
    sandbox.write("sol.play", "if-file note say <note; write note $in");
    for solver in ["sol.play", "--cmd 'misbehave do sol.play'"] {
        sandbox.run(&format!("{solver} {flags}")).exits(1).says("pass 2: the checker rejects it");
    }
}

#[test]
fn passes_may_be_interactive() {
    let play = "say <$1; hear; if <$1 second if $line done exit 42; if <$1 second exit 43; write $3nextpass.in second; exit 42";
    let sandbox = with_interactor(play, 1);
    assert_eq!(verdicts(&sandbox, "hear; say done", "--checker kattis --passes 2"), ["AC"]);
    assert_eq!(
        verdicts(&sandbox, "hear; say $line", "--checker kattis --passes 2 --failed"),
        ["WA"]
    );
}

#[test]
fn answers_that_only_an_interactor_sees_are_warned_of() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "5", "10");
    sandbox.run("inputs --cmd true --interactor true").warns("--checker tokens");
    let ran = sandbox.remove("inputs/1.ans").run("inputs --cmd true --interactor true").exits(0);
    assert!(!ran.stderr.contains("--checker tokens"));
}
