//! Tests that are made from a package's recipes, and `caserun gen PACKAGE`.

use crate::sandbox::Sandbox;

const PROBLEM: &str = "problem_format_version: 2025-09\nlimits:\n  time_limit: 2\n";

/// Its generator prints its arguments, and notes the first in `runs`. Each answer is its input.
fn package(generators: &str) -> Sandbox {
    let sandbox = Sandbox::with_plays();
    sandbox.write_all(
        "p",
        &[
            ("problem.yaml", PROBLEM),
            ("generators/generators.yaml", generators),
            ("generators/say.play", "append $cache/runs $1; say $1"),
            ("submissions/accepted/copy.play", "append $cache/solved s; copy"),
        ],
    );
    sandbox
}

/// Each file below `folder` as `NAME=CONTENT`, but for the list that `gen` keeps.
pub fn written(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let files =
        sandbox.files(folder).into_iter().filter(|(name, _)| !name.ends_with(".caserun-gen"));
    let line = |(name, content): (std::path::PathBuf, Vec<u8>)| {
        let name = name.to_str().unwrap().replace('\\', "/");
        format!("{name}={}", String::from_utf8(content).unwrap().trim_end())
    };
    files.map(line).collect()
}

pub fn inputs(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    written(sandbox, folder).into_iter().filter(|line| line.contains(".in=")).collect()
}

fn sorted(notes: String) -> String {
    let mut letters = Vec::from_iter(notes.chars());
    letters.sort_unstable();
    letters.into_iter().collect()
}

#[test]
fn cases_get_the_names_and_the_seeds_that_bapctools_gives_them() {
    let sandbox = package(
        "random_salt: salt
data:
  secret:
    data:
      - small:
          data:
            - one: say.play {seed}
            - many: {generate: 'say.play {seed:1}', count: 2}
      - large:
          include: [one]
          data:
            - '': {generate: 'say.play n{count}', count: 8..=13}
            - copied: {copy: manual/a}
  sample:
    data:
      - shown: {in: 1 2, ans: '3'}
",
    );
    sandbox.write_all("p/generators/manual", &[("a.in", "by hand\n"), ("a.ans", "also\n")]);
    sandbox.run("gen p out").exits(0).says("Wrote 12 cases to out.");
    // The names and the seeds are those that `bt generate` writes for this file.
    assert_eq!(
        inputs(&sandbox, "out"),
        [
            "sample/01-shown.in=1 2",
            "secret/1-small/02-one.in=1941995041",
            "secret/1-small/03-many-1.in=651893279",
            "secret/1-small/04-many-2.in=806620680",
            "secret/2-large/02-one.in=1941995041",
            "secret/2-large/05-08.in=n8",
            "secret/2-large/06-09.in=n9",
            "secret/2-large/07-10.in=n10",
            "secret/2-large/08-11.in=n11",
            "secret/2-large/09-12.in=n12",
            "secret/2-large/10-13.in=n13",
            "secret/2-large/11-copied.in=by hand",
        ]
    );
    let answers = ["sample/01-shown", "secret/2-large/05-08", "secret/2-large/11-copied"];
    assert_eq!(
        answers.map(|name| sandbox.read(format!("out/{name}.ans"))),
        ["3\n", "n8\n", "also\n"]
    );
}

#[test]
fn a_test_is_made_again_only_when_its_generator_its_arguments_or_the_solution_change() {
    let list = "data: {secret: {data: [{a: say.play a}, {b: say.play b}, {c: other.play c}]}}";
    let sandbox = package(list);
    sandbox.write_all(
        "",
        &[("p/generators/other.play", "append $cache/runs $1; say $1"), ("sol.play", "copy")],
    );
    let work = |folder: &str| {
        sandbox.run(&format!("p sol.play -j2 -o {folder}")).exits(0).says("Passed");
        (sorted(sandbox.take_notes("runs")), sandbox.take_notes("solved").len())
    };
    assert_eq!(work("first"), ("abc".to_owned(), 3));
    assert_eq!(work("second"), (String::new(), 0));
    // The new entry renames all the others.
    sandbox.write("p/generators/generators.yaml", list.replace("[", "[{z: say.play z}, "));
    assert_eq!(work("first"), ("z".to_owned(), 1));
    sandbox.write("p/generators/other.play", "append $cache/runs $1; say new");
    assert_eq!(work("first"), ("c".to_owned(), 1));
    sandbox.write("p/submissions/accepted/copy.play", "append $cache/solved s; say $in");
    assert_eq!(work("first"), (String::new(), 4));
}

#[test]
fn a_generator_is_made_anew_when_a_file_that_it_names_changes() {
    let sandbox = package("data: {secret: {data: {a: outer.play}}}");
    sandbox.write_all(
        "p/generators",
        &[("outer.play", "include inner.play"), ("inner.play", "say old")],
    );
    sandbox.run("gen p out").exits(0);
    sandbox.write("p/generators/inner.play", "say new").run("gen p out").exits(0);
    assert_eq!(inputs(&sandbox, "out"), ["secret/a.in=new"]);
}

#[test]
fn a_generator_may_write_both_files_and_be_tried_with_the_next_seed() {
    let sandbox = package(
        "data: {secret: {data: {both: 'both.play {name}', retried: {generate: 'flaky.play {seed}', retries: 2}}}}",
    );
    sandbox.write_all(
        "p/generators",
        &[
            ("both.play", "write $1.in q; write $1.ans a"),
            ("flaky.play", "if $1 1151586994 exit 1; say $1"),
        ],
    );
    sandbox.run("gen p out").exits(0);
    assert_eq!(
        written(&sandbox, "out"),
        [
            "secret/both.ans=a",
            "secret/both.in=q",
            "secret/retried.ans=1151586995",
            "secret/retried.in=1151586995"
        ]
    );
}

#[test]
fn a_package_never_passes_while_a_listed_test_cannot_be_made() {
    for (entry, cause) in [
        ("gone.play 1", "there is no generator generators/gone.play"),
        ("{copy: manual/x}", "there is no file generators/manual/x.in"),
        ("null", "only names it, and it is not stored"),
        ("fails.play", "the generator failed, exit code 3"),
        ("silent.play", "the generator wrote no file testcase.in"),
    ] {
        let sandbox =
            package(&format!("data: {{secret: {{data: {{a: say.play a, b: {entry}}}}}}}"));
        sandbox.write_all("p/generators", &[("fails.play", "say 1; exit 3"), ("silent.play", "")]);
        sandbox.run("verify p").exits(1).says(cause);
        sandbox.run("p p/submissions/accepted/copy.play").exits(1).says("1 AC, 1 ERROR");
        sandbox.run("gen p out").exits(1).says("Not written: secret/b.in: ").says(cause);
        assert_eq!(inputs(&sandbox, "out"), ["secret/a.in=a"]);
    }
}

#[test]
fn stored_tests_are_judged_and_those_that_differ_from_their_recipes_are_named() {
    let sandbox = package(
        "solution: /submissions/accepted/copy.play
data: {secret: {data: [{same: say.play a}, {old: say.play b}, {answer: say.play c}, {lost: broken.play}]}}",
    );
    sandbox.write("p/generators/broken.play", "syntax-error");
    // An older version of BAPCtools has numbered them.
    for (name, input, answer) in [
        ("01-same", "a", "a"),
        ("02-old", "x", "x"),
        ("03-answer", "c", "C"),
        ("04-lost", "d", "d"),
        ("more", "e", "e"),
    ] {
        sandbox.write(format!("p/data/secret/{name}.in"), format!("{input}\n"));
        sandbox.write(format!("p/data/secret/{name}.ans"), format!("{answer}\n"));
    }
    let ran = sandbox.run("verify p").exits(0).says("5 cases").says("Passed");
    ran.says("inputs are stale, since the package now makes others: secret/02-old.in\n")
        .says("answers are stale, since the package now makes others: secret/03-answer.in\n")
        .says("cannot be made here, to compare: secret/04-lost.in; p/generators/broken.play does not compile")
        .says("generators/generators.yaml does not list secret/more.in");
    assert_eq!(sandbox.read("outputs/accepted/copy.play/secret/02-old.out"), "x\n");
}

#[test]
fn a_package_that_may_have_more_tests_is_only_partly_checked() {
    let sandbox = package("data: [");
    sandbox.run("verify p").refuses("generators.yaml:");
    sandbox.write_all("p/data/secret", &[("1.in", "1\n"), ("1.ans", "1\n")]);
    sandbox
        .run("verify p")
        .exits(0)
        .says("Partly checked")
        .warns("only the stored tests are judged");
    sandbox.run("report outputs/report.csv").exits(0).says("Partly checked");

    sandbox.remove("p/generators/generators.yaml").run("verify p").exits(0).says("Passed");
    std::fs::rename(sandbox.path("p/data/secret"), sandbox.path("p/data/sample")).unwrap();
    sandbox.run("verify p").exits(0).says("Partly checked").warns("seems to make more tests");
}

#[test]
fn mistakes_in_the_list_are_named_by_their_line() {
    for (entry, cause) in [
        ("a: {generate: say.play, count: 101}", "4: `count`: it must give 1 to 100"),
        ("a: {genrate: say.play}", "did you mean `generate`?"),
        ("../a: say.play", "4: `../a`: this cannot be the name of a file"),
        ("a: ../../config.toml", "leads outside the package"),
        ("a: {include: [b]}", "4: `include`: no case or group before this has the key `b`"),
        ("a: {generate: say.play, yaml: {arsg: 1}}", "generators.yaml:4: `arsg`"),
    ] {
        package(&format!("data:\n  secret:\n    data:\n      {entry}"))
            .run("list p")
            .refuses(cause);
    }
}

#[test]
fn settings_in_the_list_score_the_groups_and_each_group_has_its_solution() {
    let sandbox = package(
        "data:
  secret:
    data:
      a: {test_group.yaml: {max_score: 30}, data: {x: say.play x}}
      b: {test_group.yaml: {max_score: 70}, solution: /generators/say.play, data: {y: say.play y}}",
    );
    sandbox.write("p/problem.yaml", format!("{PROBLEM}type: scoring")).write("sol.play", "copy");
    sandbox.run("p sol.play").exits(1).says("30 / 100");
    sandbox.run("p sol.play --ref sol.play").exits(0).says("100 / 100");
    sandbox.run("gen p out").exits(0);
    assert_eq!(sandbox.read("out/secret/b/test_group.yaml"), "{\"max_score\": 70}\n");
}

#[test]
fn a_missing_answer_comes_from_the_main_solution_or_the_reference() {
    let sandbox = package("");
    sandbox.write_all("", &[("p/data/secret/1.in", "1\n"), ("sol.play", "say 2")]);
    sandbox.run("p sol.play").exits(1).says("1 WA");
    sandbox.run("verify p").exits(0).says("there is no .ans file for secret/1.in");
    sandbox.write_all(
        "p/submissions",
        &[
            ("accepted/two.play", "say 2"),
            ("submissions.yaml", "accepted/two.play: {model_solution: true}"),
        ],
    );
    sandbox.run("p sol.play").exits(0).says("1 AC");
    std::fs::remove_dir_all(sandbox.path("p/submissions")).unwrap();
    sandbox.run("p sol.play").refuses("data/secret/1.in has no answer, and no main solution");
    sandbox.run("p sol.play --ref sol.play").exits(0).says("1 AC");
}

#[test]
fn a_generator_that_does_not_repeat_itself_is_named() {
    let sandbox = package("data: {secret: {data: {a: say.play a, b: pid.play}}}");
    sandbox.write("p/generators/pid.play", "say $pid");
    let warning = "the generator `generators/pid.play` is not deterministic: it gives another input for secret/b.in";
    let ran = sandbox.run("verify p").exits(0).says(warning);
    assert!(!ran.stdout.contains("say.play"));
    sandbox.run("gen p out").exits(0).warns(warning);
}

#[test]
fn gen_replaces_and_removes_only_what_it_has_written() {
    let list = |entries: &str| format!("data: {{secret: {{data: {{{entries}}}}}}}");
    let sandbox = package(&list("a: say.play 1, b: say.play 2, c: say.play 3, d: say.play 4"));
    sandbox.write_all(
        "p/data",
        &[("notes.txt", "mine"), ("secret/d.in", "4\n"), ("secret/d.ans", "4\n")],
    );
    sandbox.run("gen p p/data").exits(0).says("Wrote 3 cases to p/data, where 1 was up to date.");
    sandbox.run("gen p p/data").exits(0).says("Wrote 0 cases to p/data, where 4 were up to date.");

    sandbox.write("p/data/secret/b.ans", "edited\n");
    sandbox
        .write("p/generators/generators.yaml", list("a: say.play 5, b: say.play 6, d: say.play 7"));
    let ran = sandbox.run("gen p p/data").exits(1).says("removed 2 files");
    ran.says("Not written: secret/b.ans, secret/d.in, secret/d.ans: ");
    assert_eq!(
        written(&sandbox, "p/data"),
        [
            "notes.txt=mine",
            "secret/a.ans=5",
            "secret/a.in=5",
            "secret/b.ans=edited",
            "secret/b.in=2",
            "secret/d.ans=4",
            "secret/d.in=4"
        ]
    );
    assert!(!sandbox.has("outputs"));
}

#[test]
fn a_generator_that_writes_many_files_runs_once_and_finds_its_resources() {
    let tests: String = (1..=4).map(|n| format!(r#"<test cmd="all" from-file="{n}"/>"#)).collect();
    let xml = format!(
        r#"<problem><judging><testset name="tests"><time-limit>2000</time-limit>
        <memory-limit>268435456</memory-limit><test-count>4</test-count>
        <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests>{tests}</tests></testset></judging>
        <files><resources><file path="files/word.txt"/></resources>
        <executables><executable><source path="files/all.play"/></executable></executables></files>
        <assets><checker><source path="files/check.play"/></checker>
        <solutions><solution tag="main"><source path="main.play"/></solution></solutions></assets></problem>"#
    );
    let sandbox = Sandbox::with_plays();
    sandbox.write_all(
        "p",
        &[
            ("problem.xml", &xml),
            ("files/all.play", "append $cache/runs g; pause 50; write 1 a; write 2 b; write 03 c; write 4 <word.txt"),
            ("files/word.txt", "d"),
            ("files/check.play", "unless <$2 <$3 exit 1"),
            ("main.play", "copy"),
        ],
    );
    sandbox.run("verify p -j4").exits(0);
    sandbox.run("gen p out").exits(0);
    assert_eq!(
        inputs(&sandbox, "out"),
        ["tests/01.in=a", "tests/02.in=b", "tests/03.in=c", "tests/04.in=d"]
    );
    assert_eq!(sandbox.take_notes("runs"), "g");
    sandbox.write("p/files/word.txt", "e").run("gen p out").exits(0).says("Wrote 1 case");
}

#[test]
#[cfg_attr(windows, ignore = "it needs gcc")]
fn a_program_knows_by_its_path_whether_it_is_the_generator_or_the_validator() {
    let both = "#include <stdio.h>\n#include <string.h>
int main(int count, char **words) { return strstr(words[0], \"/generators/\") ? puts(\"7\") < 0 : 42; }";
    let sandbox = package("data: {secret: {data: {a: both.c}}}");
    sandbox.write_all("p", &[("generators/both.c", both), ("input_validators/both.c", both)]);
    sandbox.run("verify p").exits(0);
    sandbox.run("gen p out").exits(0);
    assert_eq!(inputs(&sandbox, "out"), ["secret/a.in=7"]);
}
