//! What `verify` finds out about a package's checker, validators, and inputs.

use crate::sandbox::Sandbox;

const STRICT_CHECKER: &str = "if $in <$2 exit 42; exit 43";
/// It does not mind white space around the input.
const VALIDATOR: &str = "if $in 1$space2 exit 42; exit 43";

fn package(checker: &str, validator: &str) -> Sandbox {
    let sandbox = Sandbox::with_plays();
    sandbox.write_all(
        "p",
        &[
            ("problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 2}"),
            ("data/secret/1.in", "1 2\n"),
            ("data/secret/1.ans", "1 2\n"),
            ("output_validator/check.play", checker),
            ("input_validators/valid.play", validator),
            ("submissions/accepted/copy.play", "copy"),
        ],
    );
    sandbox
}

fn warnings(sandbox: &Sandbox) -> Vec<String> {
    let ran = sandbox.run("verify p").exits(0).says("Passed");
    ran.stdout
        .lines()
        .filter_map(|line| line.strip_prefix("Warning: "))
        .map(|warning| warning.replace('\\', "/"))
        .collect()
}

#[test]
fn a_checker_is_named_with_just_the_text_that_it_should_not_accept() {
    let about_checker = |checker: &str| {
        let mut all = warnings(&package(checker, VALIDATOR));
        all.retain(|warning| warning.contains("checker"));
        all.join("\n").replace("the checker output_validator ", "")
    };
    assert_eq!(about_checker(STRICT_CHECKER), "");
    assert_eq!(
        about_checker("exit 42"),
        "accepts junk, an empty output, a truncated output, an output padded with junk; tried on secret/1.in"
    );
    assert_eq!(
        about_checker("hear; if $line <$2 exit 42; exit 43"),
        "accepts an output padded with junk; tried on secret/1.in"
    );
    assert!(
        about_checker("if-has $in junk exit 1; if $in <$2 exit 42; exit 43")
            .starts_with("gives no verdict on junk,")
    );
}

#[test]
fn validators_are_named_with_the_text_that_they_let_through() {
    let lead = "the input validation by input_validators/valid.play accepts";
    assert_eq!(
        warnings(&package(STRICT_CHECKER, VALIDATOR)),
        [format!("{lead} an input padded with a blank line; tried on secret/1.in")]
    );
    let all = "junk, an empty input, a truncated input, an input padded with junk,";
    assert!(warnings(&package(STRICT_CHECKER, "exit 42"))[0].starts_with(&format!("{lead} {all}")));
}

#[test]
fn an_answer_that_the_checker_rejects_is_named_and_nothing_is_tried_twice() {
    let sandbox = package("append $cache/runs c; if $in <$1 exit 42; exit 43", VALIDATOR);
    sandbox.write("p/data/secret/1.ans", "a hint\n");
    let first = warnings(&sandbox);
    assert!(first[0].contains("does not accept the jury's answer to secret/1.in"), "{first:?}");
    assert!(!sandbox.take_notes("runs").is_empty());
    assert_eq!((warnings(&sandbox), sandbox.take_notes("runs")), (first, String::new()));
}

#[test]
fn inputs_with_crlf_or_without_a_last_newline_are_named() {
    let sandbox = package(STRICT_CHECKER, "exit 42");
    // The first line end lies across two of the pieces in which a file is read.
    let long = format!("{}\r\n", "x".repeat((64 << 10) - 1));
    for (name, text) in [("2", long.as_str()), ("3", "3"), ("4", "")] {
        sandbox
            .write(format!("p/data/secret/{name}.in"), text)
            .write(format!("p/data/secret/{name}.ans"), text);
    }
    assert_eq!(
        warnings(&sandbox)[..2],
        [
            "these inputs have CRLF line ends: secret/2.in",
            "these inputs have no newline at the end: secret/3.in"
        ]
    );
}
