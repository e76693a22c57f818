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
    let cause = "Assertion 'n != size()' failed.";
    let report = format!("warn vector.h:12: {signature}: {cause}; repeat 30 warn more; exit 1");
    sandbox.write("a.play", report).run("a.play").exits(1).says(&format!("vector.h:12: … {cause}"));
}

/// What is shown of a solution that prints `output` where `answer` is expected, with spaces squeezed.
fn shown_for(input: &str, answer: &str, output: &str, flags: &str) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.case("1", input, answer).write("printed", output);
    let command = if cfg!(windows) { "cmd /c type printed" } else { "cat printed" };
    let shown = sandbox.run(&format!("--cmd '{command}' {flags}")).exits(1).stdout;
    // Only a terminal has its sentences wrapped.
    for line in shown.lines().filter(|line| !line.contains("help:")) {
        assert!(console::measure_text_width(line) <= 80, "too wide: {line}\n{shown}");
    }
    shown.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")).collect()
}

fn marked_rows(shown: &[String]) -> Vec<&str> {
    shown.iter().filter_map(|line| line.strip_prefix('>')).map(str::trim).collect()
}

fn numbers(count: usize, separator: &str) -> String {
    (1..=count).map(|number| format!("{number}{separator}")).collect()
}

#[test]
fn a_sample_is_shown_whole_with_every_difference_marked() {
    let shown = shown_for(&numbers(13, " x\n"), "3\n6\n9 9 9\n12\n", "3\n7\n8 9 0\n12\n15\n", "");
    assert!(shown.contains(&"input 1 x".into()) && shown.contains(&"13 x".into()), "{shown:#?}");
    let table = shown.iter().skip_while(|line| *line != "line expected actual").skip(1).take(6);
    let rows = ["1 3 3", "> 2 6 7", "> 3 9 9 9 8 9 0", "^ ^ ^ ^", "4 12 12", "> 5 15"];
    assert_eq!(Vec::from_iter(table), rows);
}

#[test]
fn only_what_the_checker_minds_is_marked() {
    let rounded = shown_for("", "1.0\n2.0\n", "1.01\n2.5\n", "--float-tolerance 0.05");
    assert_eq!(marked_rows(&rounded), ["2 2.0 2.5"]);
    assert_eq!(marked_rows(&shown_for("", "1 2 3\n", "1\n2\n4\n", "")), ["1 1 2 3 1", "3 4"]);
    assert_eq!(marked_rows(&shown_for("", "1 2\n3\n4\n", "1\n3\n4\n", "")), ["1 1 2 1"]);
    assert_eq!(marked_rows(&shown_for("", "a\nb\n", "a \nb\n", "--checker exact")), ["1 a a·"]);
}

#[test]
fn a_long_failure_is_cut_with_a_mark_around_its_differences() {
    let answer = numbers(900, "\n");
    let output = answer.replace("\n500\n", "\n0\n").replace("\n700\n", "\n0\n");
    let shown = shown_for(&numbers(9000, " "), &answer, &output, "");
    assert_eq!(marked_rows(&shown), ["500 500 0", "700 700 0"]);
    assert_eq!(shown.iter().filter(|line| line.starts_with('…')).count(), 4, "{shown:#?}");

    let (wide, hangul) = (numbers(30_000, " "), "가".repeat(300));
    assert!(shown_for(&hangul, &wide, &wide.replace('7', "0"), "").len() < 80);
    assert!(shown_for(&wide, &format!("{hangul}1\n1"), &format!("{hangul}2\n1"), "").len() < 80);
}

#[test]
fn a_wide_table_fits_80_columns() {
    let sandbox = Sandbox::new();
    sandbox.case(&"긴 이름".repeat(12), "1", "1").case("2", "1", "2");
    let solvers: String = (1..=12).map(|n| format!(" --cmd 'misbehave say 1; warn {n}'")).collect();
    let shown = sandbox.run(&format!("-v{solvers}")).exits(1).stdout;
    let tables = Vec::from_iter(shown.lines().skip_while(|line| !line.starts_with("custom")));
    assert!(tables.iter().all(|line| console::measure_text_width(line) <= 80), "{shown}");
    assert!(tables.iter().any(|line| line.ends_with("slowest case")), "{shown}");
    assert_eq!(tables.iter().flat_map(|line| line.matches(" WA")).count(), 12 + 2, "{shown}");
}

#[test]
fn warnings_are_shown_from_a_cached_build_too() {
    let sandbox = Sandbox::with_plays();
    sandbox.case("1", "1", "1").write("a.play", "# doubtful\nsay 1");
    for builds in ["x", ""] {
        sandbox.run("a.play").exits(0).warns("a.play:1: warning: this is doubtful");
        assert_eq!(sandbox.take_notes("builds"), builds);
    }
    assert_eq!(sandbox.run("a.play -q").exits(0).stderr, "");
    sandbox.write("a.play", "say 1").run("a.play").exits(0);
    assert!(!sandbox.has("outputs/a.play.compiler.log"));
}

#[test]
fn every_error_is_listed_before_the_notes_and_the_whole_log_is_kept() {
    let sandbox = Sandbox::new();
    let notes = "repeat 3000 warn lib.h:1: note: one more candidate";
    let log = format!("{notes}; warn a:1: error: one; {notes}; warn a:2: error: two; {notes}");
    let table = format!("[language.x]\nextensions = 'x'\ncompile = 'misbehave {log}; exit 1'");
    sandbox.case("1", "1", "1").write("a.x", "").write("config.toml", table);
    let ran = sandbox.run("a.x").exits(1).says("a:1: error: one\n").says("a:2: error: two\n");
    let ran = ran.says("… and 9,000 more lines").says("Compiler log: outputs/a.x.compiler.log");
    assert!(!ran.stdout.contains("candidate"), "{}", ran.stdout);
    assert_eq!(sandbox.read("outputs/a.x.compiler.log").lines().count(), 9002);

    let error = sandbox.run("stress a.x --gen echo").refuses("a:2: error: two").stderr;
    let log = error.split("the whole log is ").nth(1).unwrap().trim();
    assert_eq!(sandbox.read(log).lines().count(), 9002);
}
