//! Tasks of task-maker, TPS, Library Checker and Hydro, and the formats that are only named.

use crate::made::{inputs, written};
use crate::packages::results;
use crate::sandbox::Sandbox;

fn task(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with_plays();
    sandbox.write_all("p", files);
    sandbox
}

const TASK: (&str, &str) = ("task.yaml", "name: echo\ntime_limit: 2\ninfile: ''\noutfile: ''");

#[test]
fn gen_lists_the_arguments_the_copies_and_the_subtasks() {
    let sandbox = task(&[
        TASK,
        (
            "gen/GEN",
            "#ST: 0\n#STNAME: samples\n#COPY: statement/1.txt\n#ST: 30\n#STNAME: small\n5 # five\n#ST: 70\n#STDEP: small\n50\nword",
        ),
        ("gen/generator.play", "unless $1 word say $1; if $1 word say <statement/word.txt"),
        ("gen/valida.play", "if $2 2 if-over <$1 9 exit 1"),
        ("statement/1.txt", "1\n"),
        ("statement/word.txt", "77"),
        ("sol/solution.play", "copy"),
        ("sol/no-five.play", "unless $in 5 say $in"),
        ("sol/only-small.play", "if-over 10 $in say $in"),
    ]);
    assert_eq!(
        results(&sandbox, "verify p", 0),
        ["no-five.play WA 0.0", "only-small.play WA 30.0", "solution.play AC 100.0"]
    );
    sandbox.run("gen p out").exits(0);
    assert_eq!(
        inputs(&sandbox, "out"),
        ["input0.in=1", "input1.in=5", "input2.in=50", "input3.in=77"]
    );

    sandbox
        .write("p/gen/GEN", "#ST: 0\n1\n#ST: 100\n10")
        .run("verify p")
        .exits(1)
        .says("input1.txt is invalid");
    // CMS itself runs no validator, so a task whose tests are stored still passes.
    sandbox.write_all("p", &[("input/input0.txt", "1\n"), ("input/input1.txt", "10\n")]);
    sandbox.run("verify p").exits(0).says("these stored inputs are invalid: input1.txt");
    sandbox
        .write_all("p/gen", &[("valida.play", "syntax-error"), ("generator.play", "syntax-error")]);
    sandbox
        .run("verify p")
        .exits(0)
        .says("valida.play does not compile")
        .says("cannot be made here");
}

#[test]
fn shards_from_before_and_after_a_change_to_the_generator_are_not_merged() {
    for (file, text) in [("p/gen/generator.play", "say 1"), ("p/statement/word.txt", "1")] {
        let sandbox = task(&[
            TASK,
            ("gen/GEN", "1\n2\n3\n4"),
            ("gen/generator.play", "say <statement/word.txt"),
            ("statement/word.txt", "77"),
            ("sol/solution.play", "copy"),
        ]);
        let shard = |number| sandbox.run(&format!("verify p --shard {number}/2 -o {number}"));
        shard(1).exits(0);
        shard(2).exits(0);
        sandbox.run("report 1/report.csv 2/report.csv").exits(0);
        sandbox.write(file, text);
        shard(2).exits(0);
        sandbox.run("report 1/report.csv 2/report.csv").exits(2);
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs bash")]
fn a_generator_finds_the_statement_by_the_name_of_the_task() {
    let generator = "cat 'testo'/$(basename $PWD).tex \"extra/$1\" extra/last";
    let sandbox = task(&[
        TASK,
        ("gen/GEN", "#ST: 100\rmiddle.txt\r"),
        ("gen/generator.sh", generator),
        ("testo/p.tex", "1"),
        ("extra/middle.txt", "2"),
        ("extra/last", "3"),
        ("sol/solution.play", "copy"),
    ]);
    sandbox.run("gen p out").exits(0);
    assert_eq!(inputs(&sandbox, "out"), ["input0.in=123"]);
}

#[test]
fn verify_says_that_it_does_not_read_task_makers_claims() {
    let solution = ("sol/solution.play", "copy; if a b say @check-accepted: *");
    let sandbox = task(&[TASK, ("input/input0.txt", "1"), ("output/output0.txt", "1"), solution]);
    sandbox.run("verify p").exits(0).says("does not read the @check claims of sol/solution.play");
}

#[test]
fn a_checkers_source_beats_the_copy_that_task_maker_left() {
    let sandbox = task(&[
        TASK,
        ("input/input0.txt", "1"),
        ("output/output0.txt", "1"),
        ("check/checker", "#!/bin/sh\necho 1"),
        ("check/checker.play", "say 0"),
    ]);
    sandbox.run("p --cmd cat").exits(1).says("1 WA");
}

#[test]
fn hydros_config_may_set_one_thing_only() {
    for (config, is_package) in
        [("time: 200ms", true), ("# small\nmemory: 8m", true), ("time: 3\ntheme: dark", false)]
    {
        let listed = task(&[("config.yaml", config), ("1.in", "1"), ("1.out", "1")]).run("list p");
        assert_eq!(listed.exits(0).stdout.contains("Hydro"), is_package, "{config}");
    }
}

#[test]
#[cfg(unix)]
fn a_task_may_link_its_generator_to_echo_and_its_validator_to_true() {
    let sandbox = task(&[TASK, ("gen/GEN", "1  2"), ("sol/soluzione.play", "copy")]);
    sandbox.link("p/gen/generatore.sh", "/bin/echo").link("p/gen/valida.sh", "/bin/true");
    sandbox.run("gen p out").exits(0);
    assert_eq!(written(&sandbox, "out"), ["input0.ans=1 2", "input0.in=1 2"]);
}

#[test]
fn cases_gen_has_several_generators_and_holds_their_arguments_to_constraints() {
    let list =
        ": GEN default gen/a.play N\n: GEN b gen/b.play\n: VAL default gen/v.play $INPUT $ST_NAME
: CONSTRAINT 1 <= $N < 100
: SUBTASK 40 small\n: CONSTRAINT $N<=9\n9\n: RUN b 'x y'
: SUBTASK 60 large\n99\n: GEN b\n500\n: COPY gen/hand.txt";
    let sandbox = task(&[
        ("task.yaml.orig", "time_limit: 2"),
        ("gen/cases.gen", list),
        ("gen/a.play", "say $1"),
        ("gen/b.play", "say b$1"),
        ("gen/v.play", "if <$1 99 unless $2 large exit 1"),
        ("gen/hand.txt", "h\n"),
        ("sol/solution.play", "copy"),
        ("sol/weak.play", "unless $in h say $in"),
    ]);
    assert_eq!(results(&sandbox, "verify p", 0), ["solution.play AC 100.0", "weak.play WA 40.0"]);
    sandbox.run("gen p out").exits(0);
    assert_eq!(
        inputs(&sandbox, "out"),
        ["input0.in=9", "input1.in=bx y", "input2.in=99", "input3.in=b500", "input4.in=h"]
    );
    for (old, new, cause) in [
        ("\n9\n", "\n10\n", "cases.gen:7: `10` breaks the constraint $N <= 9"),
        ("\n99\n", "\n100\n", "cases.gen:10: `100` breaks the constraint 1 <= $N < 100"),
        ("RUN b", "RUN c", "cases.gen:8: no generator is called `c`"),
        (": COPY", ": KOPY", "cases.gen:13: caserun does not know the command `KOPY`"),
    ] {
        sandbox.write("p/gen/cases.gen", list.replace(old, new)).run("list p").refuses(cause);
    }
}

fn tps() -> Sandbox {
    task(&[
        (
            "problem.json",
            "{\n\t\"name\": \"echo\", \"title\": \"\\ud83d\\ude00\",\n\t\"type\": \"Batch\", \"time_limit\": 2.0,\n\t\"has_grader\": false\n}",
        ),
        (
            "gen/data",
            "@subtask samples\nmanual 1.in\n\n# a note\n@testset shared\ngen 2\n@subtask small\n@include samples shared\n@subtask full\n@include shared full\ngen 30",
        ),
        ("gen/manual/1.in", "1\r\n"),
        ("gen/gen.play", "say $1"),
        (
            "subtasks.json",
            r#"{"subtask_sensitive_validators": ["v.play {subtask}"], "subtasks": {
            "full": {"index": 2, "score": 60}, "samples": {"index": 0, "score": 0}, "small": {"index": 1, "score": 40}}}"#,
        ),
        ("validator/v.play", "if $1 small if $in 30 exit 1"),
        ("checker/checker.play", "if <$2 <$3 say 1; unless <$2 <$3 say 0"),
        (
            "solutions.json",
            r#"{"weak.play": {"verdict": "correct", "except": {"full": "incorrect"}}, "model.play": {"verdict": "model_solution"}}"#,
        ),
        ("solution/model.play", "copy"),
        ("solution/weak.play", "unless $in 30 say $in"),
    ])
}

#[test]
fn a_tps_task_has_testsets_validators_for_each_subtask_and_claims() {
    let sandbox = tps();
    sandbox.run("list p").exits(0).says("p: a TPS package");
    assert_eq!(results(&sandbox, "verify p", 0), ["model.play AC 100.0", "weak.play WA 40.0"]);
    sandbox
        .write("p/solution/weak.play", "copy")
        .run("verify p")
        .exits(1)
        .says("on some case of full");
    sandbox
        .write("p/solution/weak.play", "say 1")
        .run("verify p")
        .exits(1)
        .says("weak.play gets WA on shared-01.in");

    let sandbox = tps();
    sandbox.write("p/gen/input.header", "top\n").run("gen p out").exits(0);
    assert_eq!(
        inputs(&sandbox, "out"),
        ["0-01.in=top\n1", "2-01.in=top\n30", "shared-01.in=top\n2"]
    );

    let sandbox = tps();
    let data = sandbox.read("p/gen/data");
    sandbox
        .write("p/gen/data", data.replace("gen 2", "gen 30"))
        .run("verify p")
        .exits(1)
        .says("shared-01.in is invalid");
    sandbox
        .write("p/gen/data", data.replace("samples shared", "sample"))
        .run("list p")
        .refuses("gen/data:8: no testset");
}

#[test]
#[cfg_attr(windows, ignore = "it needs gcc")]
fn a_library_checker_problem_gets_its_parameters_its_common_headers_and_its_grader() {
    let sandbox = Sandbox::new();
    // C is compiled many times faster than C++, and these sources are both.
    sandbox.write(
        "config.toml",
        "[language.cpp]\ncompile = 'gcc -x c {flags} {source} -o {binary}'\nflags = []",
    );
    let info = "timelimit = 2.0\n[[tests]]\nname = 'example.in'\nnumber = 1\n[[tests]]\nname = 'big.cpp'\nnumber = 2
[[solutions]]\nname = 'zero.cpp'\nexpect = 'WA'\n[[solutions]]\nname = 'function.cpp'\nfunction = true\n[params]\nN_MAX = 10_000_000_000\n";
    let main =
        |body: &str| format!("#include \"io.h\"\nint main(int count, char **words) {{ {body} }}");
    sandbox.write_all(
        "",
        &[("common/io.h", "#include <stdio.h>\nstatic long long get(FILE *f) { long long n = -1; return fscanf(f, \"%lld\", &n), n; }")],
    );
    sandbox.write_all(
        "math/twice",
        &[
            ("info.toml", info),
            ("gen/example_00.in", "4\n"),
            (
                "gen/big.cpp",
                &format!(
                    "#include \"../params.h\"\n{}",
                    main("printf(\"%lld\\n\", N_MAX - (words[1][0] - '0'));")
                ),
            ),
            (
                "verifier.cpp",
                &format!("#include \"params.h\"\n{}", main("return get(stdin) > N_MAX;")),
            ),
            (
                "checker.cpp",
                &main("return get(fopen(words[2], \"r\")) != get(fopen(words[3], \"r\"));"),
            ),
            ("sol/correct.cpp", &main("printf(\"%lld\\n\", 2 * get(stdin));")),
            ("sol/zero.cpp", &main("puts(\"0\");")),
            ("sol/function.cpp", "long long solve(long long n) { return n + n; }"),
            (
                "grader/grader.cpp",
                &format!(
                    "long long solve(long long);\n{}",
                    main("printf(\"%lld\\n\", solve(get(stdin)));")
                ),
            ),
        ],
    );
    sandbox.run("list math/twice").exits(0).says("twice: a Library Checker package");
    sandbox.run("verify math/twice").exits(0).says("Passed. 3 of 3");
    sandbox.run("gen math/twice out").exits(0);
    assert_eq!(
        written(&sandbox, "out"),
        [
            "big_00.ans=20000000000",
            "big_00.in=10000000000",
            "big_01.ans=19999999998",
            "big_01.in=9999999999",
            "example_00.ans=8",
            "example_00.in=4"
        ]
    );
    // One that an earlier run of `generate.py` has left does not count.
    sandbox
        .write("math/twice/params.h", "#define N_MAX 5LL\n")
        .run("gen math/twice out")
        .says("Wrote 0 cases");
    sandbox
        .write("math/twice/info.toml", info.replace("'WA'", "'OOPS'"))
        .run("list math/twice")
        .refuses("info.toml:10:");
}

fn hydro(config: &str, cases: &[&str]) -> Sandbox {
    let sandbox = task(&[("problem.yaml", "title: Echo"), ("testdata/config.yaml", config)]);
    for case in cases {
        for extension in ["in", "out"] {
            sandbox.write(format!("p/testdata/{case}.{extension}"), format!("{case} x\n"));
        }
    }
    sandbox
}

#[test]
fn hydro_finds_its_cases_by_name_and_shares_out_whole_points() {
    let sandbox = hydro("time: 1500ms\nmemory: 64m", &["1", "2", "10"]);
    sandbox.write("sol.play", "unless $in 10$spacex say $in");
    sandbox.run("list p").exits(0).says("p: a Hydro package").says("64 MiB");
    // The shares are 33, 33 and 34.
    assert_eq!(results(&sandbox, "p sol.play", 1), ["sol WA 66.0"]);
    assert_eq!(results(&sandbox, "p/testdata sol.play", 1), ["sol WA 66.0"]);
    assert_eq!(sandbox.columns("case problem time_limit_ms")[2], "10.in p 1500.000");
    // Its default checker minds the line ends.
    assert_eq!(results(sandbox.write("sol.play", "say 1; say x"), "p sol.play", 1), ["sol WA 0.0"]);

    let sandbox = hydro("", &["a1-1", "a1-2", "a2-1", "extra"]);
    sandbox.write("sol.play", "unless $in a1-2$spacex say $in");
    assert_eq!(results(&sandbox, "p sol.play", 1), ["sol WA 50.0"]);
    sandbox.run("list p").warns("so not extra.in");
}

#[test]
fn hydros_subtasks_have_their_own_limits_needs_and_scores() {
    let config = "checker_type: testlib\nchecker: chk.play\nsubtasks:
  - {id: 1, score: 25, time: 2s, cases: [{input: a.in, output: a.out}]}
  - {id: 2, score: 45, type: sum, cases: [{input: a.in, output: a.out, time: 3s}, {input: b.in, output: b.out}]}
  - {id: 3, if: [2], cases: [{input: c.in, output: c.out}]}";
    let sandbox = hydro(config, &["a", "b", "c"]);
    sandbox.write("p/testdata/chk.play", "if <$2 <$3 exit 0; warn points 0.5; exit 7");
    sandbox.write("sol.play", "unless $in b$spacex say $in");
    // Subtask 2 gives 22, and half of 23 rounded down. Subtask 3 needs all of it.
    assert_eq!(results(&sandbox, "p sol.play", 1), ["sol PARTIAL 58.0"]);
    assert_eq!(sandbox.columns("time_limit_ms"), ["2000.000", "3000.000", "1000.000", "1000.000"]);
    assert_eq!(
        results(sandbox.write("sol.play", "copy"), "p sol.play --time-limit 4s", 0),
        ["sol AC 100.0"]
    );
    assert_eq!(sandbox.columns("time_limit_ms"), ["4000.000"; 4]);
    for (old, new, cause) in [
        (
            "testlib",
            "lemon",
            "config.yaml:1: `checker_type`: caserun does not support `lemon` checkers",
        ),
        ("time: 2s", "time: soon", "config.yaml:4: `time`: it must be such as 1s"),
        ("c.out", "d.out", "config.yaml:6: `output`: there is no file d.out"),
        ("if: [2]", "if: [3]", "subtask 3 needs subtask 3"),
    ] {
        sandbox
            .write("p/testdata/config.yaml", config.replace(old, new))
            .run("list p")
            .refuses(cause);
    }
}

#[test]
fn a_format_that_is_not_read_is_named_and_passes_only_with_all_its_tests() {
    for (format, files, headline) in [
        (
            "rime",
            &[("PROBLEM", "problem(time_limit=1)"), ("tests/TESTSET", "cxx_generator(src='g.cc')")]
                [..],
            "Partly checked",
        ),
        ("DMOJ", &[("init.yml", "test_cases:\n- {in: 1.in, out: 1.out}")], "Passed"),
        ("pisek", &[("config", "[task]\nversion=v3")], "Partly checked"),
        ("sinol", &[("config.yml", "title: x"), ("prog/abcingen.cpp", "")], "Partly checked"),
        ("rbx", &[("problem.rbx.yml", "generators: []")], "Partly checked"),
        ("Terry", &[("task.yaml", "name: x"), ("managers/generator.py", "")], "Partly checked"),
    ] {
        let sandbox = task(files);
        let sentence = format!("p is a {format} package, a format that caserun does not read");
        sandbox.run("verify p").refuses(&sentence);
        sandbox.write_all("p/tests", &[("1.in", "1"), ("1.out", "1")]);
        for path in ["p", "p/tests"] {
            let ran = sandbox.run(&format!("{path} --cmd cat")).exits(0);
            ran.warns(&format!("{sentence}: its checker and limits were not applied"));
        }
        sandbox.run("p --cmd cat").exits(0).says(&format!("{headline}. 1 case:"));
        sandbox.run("p/tests --cmd cat --no-package").exits(0).says("Passed");
    }
}
