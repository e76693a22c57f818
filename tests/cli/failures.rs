//! What a failure shows, and that all of it fits a terminal.

use crate::sandbox::Sandbox;

#[test]
fn colours_in_debug_output_are_dropped_and_other_codes_are_spelled_out() {
    let sandbox = Sandbox::with_plays();
    sandbox.case("1", "1", "1");
    sandbox.write("a.play", "warn \x1B[31mx\x1B[K = 1\x1B[0m \x1B[2J; say 2");
    for line in ["a.play --color always", "inputs/1.in a.play"] {
        let shown = sandbox.run(line).exits(1).says(r"x = 1 \x1B[2J").stdout;
        assert!(!shown.contains(r"\x1B[31m") && !shown.contains("\x1B[2J"), "{shown}");
    }
}

#[test]
fn the_cause_of_a_crash_is_never_cut_off() {
    let sandbox = Sandbox::with_plays();
    sandbox.case("1", "1", "1");
    let signature = "std::vector<T> ".repeat(100);
    let cause = "Assertion 'n < size()' failed.";
    let report = format!("warn vector.h:12: {signature}: {cause}; repeat 30 warn more; exit 1");
    sandbox.write("a.play", report).run("a.play").exits(1).says(&format!("vector.h:12: … {cause}"));
}
