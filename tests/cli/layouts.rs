//! Which files are cases, and which belong together.

use crate::sandbox::{ANSWER, INPUT, Sandbox};

const PAIRS: [(&str, &str); 31] = [
    ("in1.txt", "ans1.txt"),
    ("in2.txt", "out2.txt"),
    ("in3", "out3"),
    ("4.inp", "4.out"),
    ("5-in.txt", "5-expected_output.txt"),
    ("Test.Input.6", "Test.Output.6"),
    ("sampleinput7.dat", "sampleoutput7.dat"),
    ("예제 입력 8.txt", "예제 출력 8.txt"),
    ("set_in/9.txt", "set_answers/9.ans"),
    ("A.in1", "A.ans1"),
    ("a.in", "a.ans"),
    ("b.in", "b.out"),
    ("c.txt", "c.sol"),
    ("d.in", "d.expected"),
    ("E.IN", "E.Ans"),
    // Where letter case counts, this is another case than the last.
    if cfg!(target_os = "linux") { ("e.in", "e.OUT") } else { ("e2.in", "e2.OUT") },
    ("with space, comma.in", "with space, comma.ans"),
    ("예제 1.in", "예제 1.out"),
    ("license.in", "license.ans"),
    ("in/f.txt", "out/f.txt"),
    ("in/g.in", "out/g.out"),
    ("in/h", "out/h"),
    ("IN/group/i.TXT", "OUT/group/i.txt"),
    ("input/input0.txt", "output/output0.txt"),
    ("input/j.in", "output/j.out"),
    ("k.in.txt", "k.out.txt"),
    ("input1.txt", "output1.txt"),
    ("sample_input.txt", "sample_output.txt"),
    ("01", "01.a"),
    ("t.in.1a", "t.out.1a"),
    ("t.in1", "t.ou1"),
];

/// A case that only its own expected file accepts.
fn write_pair(sandbox: &Sandbox, number: usize, input: String, answer: String) {
    sandbox.write(input, format!("{number} 1\nA 100%\nA\n")).write(answer, format!("1 {number}\n"));
}

#[test]
fn every_family_pairs_up_in_one_tree_at_any_depth() {
    let sandbox = Sandbox::new();
    let placed = ["", "x/y/"].into_iter().flat_map(|folder| PAIRS.map(|pair| (folder, pair)));
    for (number, (folder, (input, answer))) in (1..).zip(placed) {
        write_pair(
            &sandbox,
            number,
            format!("inputs/{folder}{input}"),
            format!("inputs/{folder}{answer}"),
        );
    }
    sandbox.run("").exits(0).says("62 cases: 62 AC\nReport");
    for output in ["E.out", "c.out", "in/h.out", "01.out", "x/y/t.in.1a.out"] {
        assert!(sandbox.has(format!("outputs/{output}")), "{output}");
    }
    sandbox.run("-o second --expected outputs").exits(0).says("62 cases: 62 AC");
}

#[test]
fn every_family_pairs_with_a_mirror_tree() {
    let sandbox = Sandbox::new();
    for (number, (input, answer)) in (1..).zip(PAIRS.into_iter().chain([("same.txt", "same.txt")]))
    {
        write_pair(&sandbox, number, format!("inputs/{input}"), format!("answers/{answer}"));
    }
    sandbox.write("inputs/a.ans", "unused").write("answers/lost.out", "");
    sandbox
        .run("--expected answers")
        .exits(0)
        .says("32 cases: 32 AC")
        .says("1 expected file without");
    sandbox.run("--expected nowhere").refuses("cannot read nowhere");
}

#[test]
fn an_answer_outranks_a_saved_output() {
    for [input, answer, saved] in [
        ["A.in1", "A.ans1", "A.out1"],
        ["in1.txt", "ans1.txt", "out1.txt"],
        ["input1.txt", "answer1.txt", "output1.txt"],
        ["in/1.txt", "ans/1.txt", "out/1.txt"],
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(format!("t/{input}"), INPUT).write(format!("t/{answer}"), ANSWER);
        sandbox.write(format!("t/{saved}"), "stale");
        for path in ["t".to_owned(), format!("t/{input}")] {
            sandbox.run(&path).exits(0).says("Passed. 1 case");
        }
    }
}

#[test]
fn a_file_that_looks_like_an_answer_is_never_run_without_a_word() {
    let sandbox = Sandbox::with_cases(1);
    sandbox.write("inputs/out9.txt", ANSWER).write("inputs/ans/9.txt", ANSWER);
    sandbox.write("inputs/time-out.txt", INPUT);
    let ran = sandbox.run("").exits(0).says("2 cases").says("2 expected files without an input");
    ran.warns("time-out.txt is named like an answer");
}

#[test]
fn what_lies_around_a_tasks_tests_is_no_case() {
    let sandbox = Sandbox::new();
    sandbox
        .write("t/in/1.txt", INPUT)
        .write("t/out/1.txt", ANSWER)
        .write("t/b/input/input0.txt", INPUT);
    for stray in ["list.txt", "b/gen/GEN", "data/invalid_input/1.in", "1.files/words.txt"] {
        sandbox.write(format!("t/{stray}"), "junk");
    }
    sandbox.run("t").exits(0).says("2 cases").says("Ignored 4 files");
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs symbolic links")]
fn a_case_has_one_problem_and_answer_by_whatever_path_it_is_named() {
    let sandbox = Sandbox::new();
    let config = "input_dir = 'inputs'\nexpected_dir = 'keys'\n[[rule]]\nmatch = 'sum/**'\nproblem = 'sum'\n\
                  [problem.sum]\ncommand = 'cat'";
    sandbox.write("config.toml", config).write("inputs/sum/1.in", "1").write("keys/sum/1.ans", "2");
    sandbox.write("keys/1.ans", "1").write("inputs/sum/new/1.in", "1").link("alias", "inputs/sum");
    for path in ["inputs/sum/1.in", "inputs/sum", "./inputs/../inputs/sum/", "alias"] {
        sandbox.run(path).exits(1);
        assert_eq!(sandbox.columns("case problem verdict")[0], "1.in sum WA");
    }
    sandbox.run("inputs/sum/new").exits(0).says("1 UNCHECKED");
}

#[test]
#[cfg_attr(not(unix), ignore = "Windows allows no such names")]
fn a_tab_and_its_spelling_are_two_names() {
    let sandbox = Sandbox::new();
    sandbox.case("a\tb", "1", "1").case(r"a\tb", "2", "2").run("--cmd cat").exits(0);
    sandbox.run("report outputs/report.csv").exits(0).says("2 cases: 2 AC");
}

/// Only Linux allows such names.
#[test]
#[cfg(target_os = "linux")]
fn names_that_are_not_utf8_stay_distinct() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    let sandbox = Sandbox::new();
    let name = |start: &[u8], end: &[u8]| OsStr::from_bytes(&[start, end].concat()).to_owned();
    for stem in [b"inputs/\xB0\xA1", b"inputs/\xB0\xA2"] {
        sandbox.write(name(stem, b".in"), INPUT).write(name(stem, b".ans"), ANSWER);
    }
    for flags in ["", "--cmd 'caserun solve auto'"] {
        sandbox.run(flags).exits(0);
        assert_eq!(sandbox.columns("case verdict"), [r"\xB0\xA1.in AC", r"\xB0\xA2.in AC"]);
    }
    assert_eq!(sandbox.read(name(b"outputs/\xB0\xA1", b".out")), ANSWER);
}

#[test]
fn what_is_not_a_case_is_counted_and_explained() {
    let sandbox = Sandbox::with_cases(1);
    let others = [
        ("1.out", "another expected file is used"),
        ("2.ans", "expected file without an input"),
        ("output7.txt", "expected file without an input"),
        ("._1.in", "hidden"),
        ("1.desc", "metadata"),
        ("problem.yaml", "metadata"),
        ("sol.cpp", "source"),
        ("README.txt", "document"),
        ("CMakeLists.txt", "document"),
        ("Makefile", "document"),
        ("LICENSE", "document"),
        ("data.zip", "archive"),
        ("1.dat", "no layout or rule"),
        ("drafts/3.in", "matches `ignore`"),
    ];
    others.iter().for_each(|(name, _)| _ = sandbox.write(format!("inputs/{name}"), "x"));
    sandbox.write("inputs/__MACOSX/1.in", "x").write("config.toml", "ignore = ['drafts']");
    let list = sandbox.run("list").exits(0).says("1.in  tier-rank  inputs/1.ans").stdout;
    assert!(!sandbox.has("outputs"));
    for (name, reason) in others.into_iter().chain([("__MACOSX", "hidden")]) {
        let line = list.lines().find(|line| line.starts_with(&format!("inputs/{name} ")));
        assert!(line.is_some_and(|line| line.contains(reason)), "{name}\n{list}");
    }
    sandbox
        .run("")
        .exits(0)
        .says("1 case: 1 AC")
        .says("Ignored 13 files and 2 expected files without");
}

#[test]
fn a_program_is_neither_a_case_nor_an_answer() {
    let sandbox = Sandbox::new();
    sandbox.write("inputs/a.in", INPUT).write("inputs/a.out", b"\x7FELF\x02\x01");
    sandbox
        .write("inputs/sol", b"\x7FELF\x02\x01")
        .write("inputs/run", "#!/bin/sh\n")
        .write("inputs/big", INPUT);
    sandbox.run("").exits(0);
    assert_eq!(sandbox.columns("case verdict"), ["a.in UNCHECKED", "big UNCHECKED"]);
}

#[test]
fn a_rule_that_names_an_extension_makes_such_files_cases() {
    let sandbox = Sandbox::new();
    sandbox.write("inputs/1.dat", INPUT).write("inputs/1.ans", ANSWER);
    sandbox.run("").refuses("match = \"*.dat\"");
    sandbox.write("config.toml", "[[rule]]\nmatch = '*.dat'\nproblem = 'auto'\n");
    sandbox.run("").exits(0).says("1 case: 1 AC\nReport");
    assert!(sandbox.has("outputs/1.dat.out"));
}

#[test]
fn a_lone_zip_is_to_be_unpacked() {
    let sandbox = Sandbox::new();
    sandbox.write("inputs/tests.ZIP", "PK").run("").refuses("unpack it first");
    sandbox.run("inputs/tests.ZIP").refuses("cannot unpack inputs/tests.ZIP");
}

#[test]
fn a_filter_or_a_single_file_narrows_the_run() {
    let sandbox = Sandbox::with_cases(12);
    sandbox.run("--filter '1?.in' --filter 2.in").exits(0).says("Left out 8 cases");
    assert_eq!(sandbox.columns("case"), ["2.in", "10.in", "11.in", "12.in"]);
    sandbox.case("big/1", INPUT, ANSWER).run("--filter big --filter 12").exits(0);
    assert_eq!(sandbox.columns("case"), ["12.in", "big/1.in"]);
    sandbox.run("inputs/7.in").exits(0);
    assert_eq!(sandbox.columns("case verdict"), ["7.in AC"]);
    sandbox.run("inputs/7.ans").refuses("an expected file, not a case");
}

#[test]
fn naming_the_in_folder_finds_the_out_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("t/in/1.txt", INPUT).write("t/out/1.txt", ANSWER);
    sandbox.write("u/in/a/1.txt", INPUT).write("u/out/a/1.txt", ANSWER);
    for dir in ["t/in", "t/in/1.txt", "u/in/a", "u/in/a/../a/1.txt"] {
        sandbox.run(dir).exits(0).says("1 AC");
    }
    sandbox.run("t/in -o t/out").refuses("is the expected folder");
    sandbox.run("t -o t/out").refuses("holds 1.txt");
}

#[test]
fn an_output_folder_gives_answers_to_other_runs_but_never_cases() {
    let sandbox = Sandbox::new();
    sandbox.write("in/1.txt", INPUT);
    for arguments in ["in -o out", "in -o out"] {
        sandbox.run(arguments).exits(0).says("1 case: 1 UNCHECKED");
    }
    sandbox.write("out/stray.in", INPUT).run(". -o second").exits(0).says("1 case: 1 AC");
    sandbox.run(". -o out").exits(0).says("1 case: 1 UNCHECKED");
    sandbox.run("out").refuses("another run's output folder");
}

#[test]
fn rare_names_pair_only_with_each_other() {
    let sandbox = Sandbox::new();
    let names = [
        "a.in",
        "a.exp",
        "b.in",
        "b.op",
        "D.1.dat",
        "D.1.diff",
        "I.2",
        "O.2",
        "in/c.in",
        "ref/c.ref",
        "lone.dat",
    ];
    names.iter().for_each(|name| _ = sandbox.write(format!("t/{name}"), "x"));
    sandbox.run("list t").says("5 cases, 5 with an expected file; 1 ignored");
    sandbox
        .write("t/out/c.out", "x")
        .run("list t")
        .says("out/c.out")
        .warns("ref/c.ref is not used");
}

#[test]
fn an_input_is_a_built_in_problems_only_if_it_or_a_neighbour_is_valid() {
    let (sandbox, invalid) = (Sandbox::new(), "10 2\nGold 3\n");
    sandbox.case("alone/1", invalid, "").case("among/1", invalid, "").case(
        "among/2",
        crate::sandbox::INPUT,
        "",
    );
    sandbox.run("").exits(1);
    assert_eq!(sandbox.columns("problem"), ["auto", "tier-rank", "tier-rank"]);
    assert_eq!(sandbox.run("list").stdout.matches("tier-rank").count(), 2);
    sandbox.write("sol.lua", "print(1)").run("sol.lua").refuses("does not know its language");
}

#[test]
fn a_solution_takes_no_empty_folder_and_no_other_problems_cases() {
    let sandbox = Sandbox::with_plays();
    sandbox.write_all(
        "",
        &[("a.play", "copy"), ("tests/.keep", ""), ("test/1.in", "a"), ("test/1.ans", "a")],
    );
    sandbox.run("a.play").exits(0);
    let sandbox = Sandbox::with_plays();
    sandbox
        .write_all("contest", &[("A/main.play", ""), ("B/1.in", "")])
        .run("list contest/A")
        .refuses("no cases in contest/A");
}
