//! `caserun harden`.

use crate::sandbox::Sandbox;

/// With only small numbers as tests, `int` for `long long` passes.
const SUM: &str = "#include <stdio.h>
int main(void) {
    int a, b;
    scanf(\"%d %d\", &a, &b);
    long long sum = a;
    sum += b;
    printf(\"%lld\\n\", (long long) sum);
}
";
const PAIR: &str = "--shape 'a:0..2e9 b:0..2e9'";

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn a_hole_is_proven_and_closed() {
    let sandbox = Sandbox::new();
    sandbox
        .write_all("내 문제", &[("sum.c", SUM), ("tests/1.in", "1 2\n"), ("tests/1.ans", "3\n")]);
    let line = format!("harden '내 문제/sum.c' {PAIR}");
    let ran =
        sandbox.run(&line).exits(1).says("sum.c with a change in line 5").says("+ int sum = a;");
    ran.says("1 new test").says("no test reaches these bounds: a = 0");
    let numbers = |name: &str| {
        Vec::from_iter(
            sandbox
                .read(format!("내 문제/tests/harden-1.{name}"))
                .split_whitespace()
                .map(|word| word.parse::<i64>().unwrap()),
        )
    };
    assert_eq!([numbers("in").iter().sum::<i64>()], numbers("ans")[..]);
    assert!(numbers("ans")[0] > i32::MAX.into());
    sandbox
        .run(&line)
        .exits(0)
        .says("No hole was proven")
        .says("does not show that the tests are complete");
    assert!(!sandbox.has("내 문제/tests/harden-2.in") && sandbox.read("내 문제/sum.c") == SUM);
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn a_change_that_only_an_invalid_input_would_show_is_no_hole() {
    let sandbox = Sandbox::new();
    sandbox.write("sum.c", SUM).case("1", "1 2\n", "3\n");
    sandbox
        .run("harden sum.c --shape 'a:0..1e9 b:0..1e9' --time 300ms")
        .exits(0)
        .says("They may be right");
    sandbox
        .remove("inputs/1.ans")
        .run("harden sum.c --shape 'a:0..9 b:0..9' --time 300ms")
        .exits(0)
        .warns("no answer");
    sandbox.run("harden sum.c").refuses("needs new inputs that are known to be valid");
    sandbox
        .case("2", "1 2\n", "4\n")
        .run(&format!("harden sum.c {PAIR}"))
        .refuses("gets WA on 2.in");
}

#[test]
fn a_language_that_it_cannot_change_is_named() {
    let sandbox = Sandbox::with_plays();
    sandbox
        .write("sol.play", "say 3")
        .case("1", "1 2", "3")
        .run(&format!("harden sol.play {PAIR}"))
        .refuses("cannot change sol.play");
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn a_wrong_solution_that_passes_a_subtask_gets_an_input_of_that_subtask() {
    let sandbox = Sandbox::new();
    let valid = "#include <stdio.h>\n#include <stdlib.h>\nint main(int n, char **v) { int a, b; scanf(\"%d %d\", &a, &b); return a <= atoi(v[1]) && b <= atoi(v[1]) ? 42 : 43; }";
    let wrong_above = |most: &str| SUM.replace("sum += b", &format!("sum += b > {most} ? 0 : b"));
    sandbox.write_all(
        "p",
        &[
            ("problem.yaml", "type: scoring\nlimits: {time_limit: 5}"),
            ("input_validators/valid.c", valid),
            ("submissions/accepted/sum.c", SUM),
            ("submissions/wrong_answer/slips.c", &wrong_above("5")),
            ("submissions/wrong_answer/partial.c", &wrong_above("9")),
        ],
    );
    for (group, most, input, answer) in
        [("small", 9, "1 2\n", "3\n"), ("large", 99, "50 60\n", "110\n")]
    {
        let settings = format!(
            "input_validator_flags: '{most}'\naccept_score: 50\nrange: 0 50\ngrader_flags: min"
        );
        sandbox.write_all(
            &format!("p/data/secret/{group}"),
            &[("testdata.yaml", &settings), ("1.in", input), ("1.ans", answer)],
        );
    }
    let everywhere = sandbox.run("harden p --shape 'a:0..99 b:0..99' -o away").exits(1);
    everywhere.says("1 wrong program passed them; 1 new test");
    let line = "harden p --shape 'a:0..99 b:0..99' --save p/data/secret/small/new";
    let ran = sandbox.run(line).exits(1).says("slips.c, in ");
    assert!(!ran.stdout.contains("partial.c"));
    assert_eq!(sandbox.read("p/data/secret/small/new/harden-1.in"), "0 6\n");
    sandbox.run(line).exits(0);
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn changes_and_a_packages_wrong_solutions_share_their_new_tests() {
    let sandbox = Sandbox::new();
    sandbox.write_all(
        "p/submissions",
        &[
            ("accepted/sum.c", SUM),
            ("wrong_answer/three.c", &SUM.replace("(long long) sum", "3LL")),
        ],
    );
    sandbox.write_all(
        "p",
        &[
            ("problem.yaml", "limits: {time_limit: 5}"),
            ("data/secret/1.in", "1 2\n"),
            ("data/secret/1.ans", "3\n"),
        ],
    );
    sandbox.run("harden p").refuses("the package has no input validator");
    sandbox
        .run(&format!("harden p {PAIR} --time 1s"))
        .exits(1)
        .says("three.c")
        .says("sum.c with a change")
        .says("; 1 new test");
}
