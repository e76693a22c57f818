//! Inputs as editors and web pages leave them, and inputs beyond their limits.

use crate::sandbox::{ANSWER, INPUT, Sandbox};

const CASES: [(&str, &str); 3] = [
    ("2 3\n1 10 1\n4 1 10 2\n2 2 21\n", "20\n"),
    (INPUT, ANSWER),
    ("2 3\n00:10 1 1 1\n00:20 2 1 1\n03:04 2 2 1\n", "2\n"),
];

fn spellings(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect();
    let texts = [
        windows.clone(),
        text.replace('\n', "\r"),
        text.replace(' ', "\t"),
        text.replace(' ', "   ").replace('\n', " \n "),
        text.replace(' ', "\u{A0}"),
        format!("\n{}", text.replace('\n', "\n\n")),
        text.trim_end().to_owned(),
        format!("{text}\u{1A}"),
    ];
    texts
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
        .collect()
}

#[test]
fn every_spelling_of_an_input_or_an_answer_gives_the_same_result() {
    let sandbox = Sandbox::new();
    for (problem, (input, answer)) in CASES.into_iter().enumerate() {
        let only_inputs =
            [input.replace(' ', " \u{200B}"), input.replace("03:", "3:").replace('%', " %")]
                .map(String::into_bytes);
        for (number, input) in spellings(input).into_iter().chain(only_inputs).enumerate() {
            sandbox.case(&format!("{problem}/input-{number}"), input, answer);
        }
        for (number, answer) in spellings(answer).into_iter().enumerate() {
            sandbox.case(&format!("{problem}/answer-{number}"), input, answer);
        }
    }
    sandbox.run("").exits(0).says("66 cases: 66 AC");
}

#[test]
fn what_is_ambiguous_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    for (input, _) in CASES {
        let second_line = input.lines().nth(1).unwrap();
        let ambiguous = [
            (format!("예제 입력 1\n{input}"), "title line"),
            (format!("Sample Input\n{input}"), "title line"),
            (input.replace(' ', ","), "not commas"),
            (input.replace(' ', "; "), "not semicolons"),
            (input.replace('2', "２"), "full-width"),
            (input.replacen(&format!("{second_line}\n"), "", 1), "too few lines"),
            (format!("{input}{second_line}\n"), "too many lines"),
            (input.replacen('\n', " ", 1), "a line of its own"),
            (input.replacen(' ', "\n", 1), "is it on the next line?"),
            (format!("99999999999999999999{input}"), "too large"),
        ];
        for (text, cause) in ambiguous {
            sandbox.write("inputs/1.in", &text).run("").exits(1).says("INVALID").says(cause);
        }
    }
}

#[test]
fn relaxed_goes_beyond_the_statement_by_flag_or_config() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "5000000000 1\nA 100%\nA\n", "1 5000000000");
    sandbox.run("").exits(1).says("it must be 1 to 1000000000").says("--relaxed");
    sandbox.run("--relaxed").exits(0);
    sandbox.write("config.toml", "relaxed = true").run("").exits(0);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux's ulimit")]
fn absurd_sizes_are_refused_without_allocating_for_them() {
    let sandbox = Sandbox::new();
    sandbox.write("inputs/1.in", "5 1000000000000000000\n00:01 1 1 1\n");
    std::fs::File::create(sandbox.path("inputs/2.in")).unwrap().set_len(20 << 30).unwrap();
    sandbox.shell("ulimit -v 200000; caserun --relaxed").exits(1).says("the file is too large");
    assert_eq!(sandbox.columns("verdict"), ["INVALID"; 2]);
    sandbox.shell("ulimit -v 200000; caserun solve auto inputs/2.in").exits(1).warns("too large");
}
