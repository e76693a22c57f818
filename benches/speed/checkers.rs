//! The built-in checkers on long outputs.

use std::fs;

use crate::harness::{Bench, medians, show};

const SIZE: usize = 50_000_000;

/// Numbers below 1000, each followed by one of `gaps`, picked at random.
pub fn numbers(gaps: &[&str], count: usize) -> String {
    let mut state = 1_u64;
    let mut text = String::new();
    for _ in 0..count {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let number = (state >> 33) % 1000;
        text.extend([
            itoa::Buffer::new().format(number),
            gaps[(state >> 50) as usize % gaps.len()],
        ]);
    }
    text
}

/// A check takes as long as a run with an answer does, less the same run without one.
pub fn white_space(bench: &Bench) {
    let count = SIZE / 4;
    bench.shell("mkdir cases");
    for (checker, difference, gaps) in [
        ("tokens", "spaces", &[" "][..]),
        ("tokens", "CRLF", &["\r\n"]),
        ("tokens", "mixed gaps", &[" ", "  ", "\n", " \n"]),
        ("kattis", "spaces", &[" "]),
        ("kattis", "mixed gaps", &[" ", "  ", "\n", " \n"]),
        ("lines", "CRLF", &["\r\n"]),
        ("lines", "trailing spaces", &["\n", " \n"]),
    ] {
        fs::write(bench.path("cases/1.in"), numbers(gaps, count)).unwrap();
        for (last, verdict) in [("", "AC"), ("7", "WA")] {
            let answer = numbers(&["\n"], count).trim_end().to_owned() + last + "\n";
            fs::write(bench.path("answer"), answer).unwrap();
            bench.shell("mkdir -p answers none; mv answer answers/1.ans");
            bench.settle();
            let run = |answers| {
                // Replacing an output makes the disk write it, which takes longer than the check.
                bench.shell("rm -rf outputs");
                let flags = format!("--cmd cat --output-limit 1GiB --checker {checker}");
                bench.caserun_failing_or_not(&format!(
                    "cases -o outputs --expected {answers} {flags}"
                ))
            };
            let count_words = |_| bench.shell("LC_ALL=C wc -w cases/1.in answers/1.ans");
            let check = |_| -run("none") + run("answers");
            let [ours, theirs] = medians(15, [&check, &count_words]);
            assert_eq!(bench.column("outputs", "verdict"), [verdict]);
            show(
                &format!("{checker}, {difference}, {verdict}"),
                ("the check", ours),
                ("wc -w", theirs),
            );
        }
    }
}

pub fn huge_output(bench: &Bench) {
    // The same tokens with other white space, so that no short cut for identical bytes applies.
    bench.shell("mkdir cases; yes 1234567 | head -c 1073741824 >cases/1.in; tr '\\n' ' ' <cases/1.in >cases/1.ans");
    let (seconds, memory) =
        bench.caserun_with_memory("cases -o outputs --cmd cat --output-limit 2GiB");
    bench.assert_all_accepted("outputs", 1);
    println!("  a 1 GiB output, written and checked: {seconds:.1} s, peak memory {memory:.1} MiB");
}
