//! A mark is a number only if the work was judged, or nothing was handed in.

use crate::sandbox::{PLAYS, Sandbox};
use crate::zips::zip;

const ECHO_IN_C: &str = "#include <stdio.h>\nint main(void) { putchar(getchar()); }";

/// In each of `problems`, each answer is its input.
pub fn course(problems: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with_plays();
    for (problem, word) in problems.iter().flat_map(|problem| [(problem, "a"), (problem, "b")]) {
        let [input, answer] = ["in", "ans"].map(|end| format!("{problem}/{word}.{end}"));
        sandbox.write_all("tests", &[(&input, word), (&answer, word)]);
    }
    sandbox
}

/// The lines of the sheet, below its titles.
pub fn marks(sandbox: &Sandbox, class: &[(&str, &str)], code: i32) -> Vec<String> {
    sandbox.write_all("class", class).run("grade tests --submissions class").exits(code);
    sandbox.read("outputs/marks.csv").lines().skip(1).map(str::to_owned).collect()
}

#[test]
fn several_programs_are_each_judged() {
    let class = [
        ("differ/x.play", "copy"),
        ("differ/y.play", "say a"),
        ("equal/x.play", "say a"),
        ("equal/y.play", "say b"),
        ("module/echo.play", ""),
        ("module/main.play", "copy"),
        ("tested/echo.play", "say a"),
        ("tested/test_echo.play", "copy"),
        ("tidy/echo.play", "copy"),
        ("tidy/tempCodeRunnerFile.play", "say a"),
        ("tidy/venv/pyvenv.cfg", ""),
        ("tidy/venv/tool.play", "say b"),
    ];
    let lines = ["differ,,", "equal,50,50", "module,100,100", "tested,50,50", "tidy,100,100"];
    assert_eq!(marks(&course(&["echo"]), &class, 1), lines);
}

#[test]
fn work_that_was_not_judged_leaves_its_cell_empty() {
    let sandbox = course(&["p", "q"]);
    let class = [
        ("archive/p.play", "copy"),
        ("archive/rest.7z", ""),
        ("misnamed/p.play", "copy"),
        ("misnamed/two.play", "say x"),
        ("notebook/p.play", "copy"),
        ("notebook/q.ipynb", ""),
        ("report/notes.pdf", ""),
        ("short/notes.pdf", ""),
        ("short/p.play", "copy"),
    ];
    let lines =
        ["archive,100,,", "misnamed,100,,", "notebook,100,,", "report,,,", "short,100,0,100"];
    assert_eq!(marks(&sandbox, &class, 1), lines);
    assert!(!sandbox.read("outputs/feedback/misnamed.txt").contains("nothing was handed in"));
    sandbox.run("grade tests --submissions class").warns("nobody has handed in a program for q");
}

#[test]
fn work_in_an_odd_place_is_never_taken_for_none() {
    let class = [
        ("camel/MyP.play", "copy"),
        ("camel/ownQ.play", "say a"),
        ("hidden/.work/q.play", "copy"),
        ("hidden/p.play", "copy"),
        ("one folder/p/p.play", "copy"),
        ("one folder/p/second.play", "copy"),
        ("stub/p.ipynb", ""),
        ("stub/p.play", "say later"),
        ("stub/q.ipynb", ""),
        ("stub/q.play", "say a"),
        ("two for p/p/p.play", "say x"),
        ("two for p/p/second.play", "say y"),
        ("venv/p.play", "copy"),
        ("venv/venv/pyvenv.cfg", ""),
        ("venv/venv/q.play", "copy"),
    ];
    let lines = [
        "camel,100,50,150",
        "hidden,100,,",
        "one folder,100,,",
        "stub,,50,",
        "two for p,0,0,0",
        "venv,100,,",
    ];
    assert_eq!(marks(&course(&["p", "q"]), &class, 1), lines);
}

#[test]
#[cfg_attr(windows, ignore = "it needs bash")]
fn a_program_that_needs_what_is_not_installed_gets_no_mark() {
    let sandbox = course(&["echo"]);
    assert_eq!(marks(&sandbox, &[("ann/echo.sh", "no-such-interpreter")], 1), ["ann,,"]);
    sandbox.run("tests class/ann/echo.sh -o other").exits(1).says("2 RE");
}

#[test]
#[cfg_attr(windows, ignore = "it needs gcc")]
fn a_program_in_c_is_built_from_all_that_it_needs() {
    let main = "#include <stdio.h>\n#include \"next.h\"\nint main() { putchar(next()); }";
    let next = "#include <stdio.h>\nint next(void) { return getchar(); }";
    let class = [
        ("ann/src/main.c", main),
        ("ann/src/echo.c", next),
        ("ann/include/next.h", "int next(void);"),
        ("ann/src/scratch.c", "this is no C"),
        ("ann/cmake-build-debug/id.c", "int main() {}"),
        ("bo/main.c", main),
        ("bo/next.h", "int next(void);"),
        ("bo/next.c", "int next(void) { return 1 }"),
        ("cy/main.c", main),
        ("cy/next.h", "int next(void);"),
        ("cy/next.c", next),
        ("cy/old.c", next),
    ];
    let lines = marks(&course(&["echo"]), &class, 0);
    assert_eq!(lines, ["ann,100,100", "bo,0,0", "cy,100,100"]);
}

#[test]
fn the_exports_of_course_sites_name_each_student_once() {
    let metadata = "submission_7:\n  :submitters:\n  - :name: Ann\n    :sid: '1'\n  - :name: !binary |-\n      QsO2\n    :sid: '2'\n  :score: 0\n";
    type Files<'a> = &'a [(&'a str, &'a str)];
    let exports: [(Files<'_>, &[&str]); 5] = [
        (
            &[("ann_1_90_echo-2.play", "copy"), ("LATE_anon_Xy_91_echo.play", "say a")],
            &["ann,1,100,100", "anon_Xy,,50,50"],
        ),
        (
            &[
                ("Lab_1_a_kim_attempt_2026-03-01-10-00-00.txt", "receipt"),
                ("Lab_1_a_kim_attempt_2026-03-01-10-00-00_echo.play", "say a"),
                ("Lab_1_a_kim_attempt_2026-03-02-09-00-00_echo.play", "copy"),
                ("Lab_1_b_kim_attempt_2026-03-01-10-00-00_echo.play", "say a"),
            ],
            &["a_kim,100,100", "b_kim,50,50"],
        ),
        (
            &[
                ("5-9 - Ann Kim - Mar 2, 2026 1100 AM/echo.play", "say a"),
                ("5-9 - Ann Kim - Mar 2, 2026 100 PM/echo.play", "copy"),
            ],
            &["Ann Kim,5,100,100"],
        ),
        (
            &[("submission_metadata.yml", metadata), ("submission_7/echo.play", "copy")],
            &["Ann,1,100,100", "Bö,2,100,100"],
        ),
        (&[("ann/echo.play", "copy"), ("bo/echo.play", "say b")], &["ann,100,100", "bo,50,50"]),
    ];
    for (files, lines) in exports {
        assert_eq!(marks(&course(&["echo"]), files, 0), lines);
    }
}

#[test]
fn a_tar_archive_is_unpacked() {
    let gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    let (mut archive, mut header) = (tar::Builder::new(gzip), tar::Header::new_gnu());
    header.set_size(4);
    archive.append_data(&mut header, "hw/echo.play", &b"copy"[..]).unwrap();
    let sandbox = course(&["echo"]);
    sandbox.write("class/ann_1_2_hw.tar-1.gz", archive.into_inner().unwrap().finish().unwrap());
    assert_eq!(marks(&sandbox, &[], 0), ["ann,1,100,100"]);
}

#[test]
fn two_students_never_become_one() {
    let sandbox = course(&["echo"]);
    let long = |end: &str| format!("{}{end}/echo.play", "가".repeat(70));
    let mut class = zip(&[
        ("Ren1/echo.play", "copy"),
        ("Ren2/echo.play", "say a"),
        (&long("1"), "copy"),
        (&long("2"), "say a"),
    ]);
    // In CP437, these bytes are `é` and `è`.
    for at in 0..class.len() - 4 {
        if class[at..].starts_with(b"Ren") {
            class[at + 3] = if class[at + 3] == b'1' { 0x82 } else { 0x8A };
        }
    }
    sandbox
        .write("class.zip", class)
        .run("grade tests --submissions class.zip")
        .says("Found 4 students");
    let sheet = sandbox.read("outputs/marks.csv");
    assert!(sheet.contains("René,100") && sheet.contains("Renè,50"), "{sheet}");
    sandbox.run("grade tests --submissions class.zip --encoding cp866").says("RenВ");
}

#[test]
fn a_source_in_an_older_encoding_is_recoded() {
    let sandbox = Sandbox::with_plays();
    sandbox
        .write_all("tests", &[("1.in", ""), ("1.ans", "합계")])
        .write("class/ann.play", b"say \xC7\xD5\xB0\xE8");
    assert_eq!(marks(&sandbox, &[], 0), ["ann,100,100"]);
    sandbox.write("config.toml", format!("encoding = 'gbk'\n{PLAYS}"));
    assert_eq!(marks(&sandbox, &[], 0), ["ann,0,0"]);
}

#[test]
fn a_sheet_that_is_not_caseruns_own_is_never_lost() {
    let sandbox = course(&["echo"]);
    let grade = "grade tests --submissions class";
    sandbox.write("class/ann.play", "copy").write("mine/marks.csv", "my own");
    sandbox.run(&format!("{grade} -o mine")).refuses("holds marks.csv");
    sandbox.run(grade).exits(0);
    sandbox.write("class/ann.play", "say a").run(grade).exits(0);
    assert!(!sandbox.has("outputs/marks.backup-1.csv"));
    sandbox.write("outputs/marks.csv", "edited").run(grade).warns("marks.backup-1.csv");
    assert_eq!(sandbox.read("outputs/marks.backup-1.csv"), "edited");
}

#[test]
fn what_is_hidden_stays_hidden() {
    let sandbox = Sandbox::with_plays();
    sandbox.write_all(
        "tests/echo",
        &[("x/1.in", "riddle"), ("x/1.ans", "r"), ("y/1.in", "open"), ("y/1.ans", "o")],
    );
    let shows_riddle = |flags: &str| {
        sandbox.run(&format!("grade tests --submissions class {flags}")).exits(0);
        sandbox
            .files("outputs/feedback")
            .values()
            .any(|text| String::from_utf8_lossy(text).contains("riddle"))
    };
    let rename =
        |from: &str, to: &str| std::fs::rename(sandbox.path(from), sandbox.path(to)).unwrap();
    sandbox.write("class/ann.play", "say wrong");
    assert!(shows_riddle(""));
    rename("class/ann.play", "class/anne.play");
    assert!(!shows_riddle("--hide x"));
    assert!(!shows_riddle("--hide y"));
    rename("tests/echo/x", "tests/echo/z");
    assert!(!shows_riddle(""));
    sandbox.write("config.toml", format!("hide = []\n{PLAYS}"));
    assert!(shows_riddle(""));
}

#[test]
fn a_packages_secret_is_hidden_by_default() {
    let sandbox = Sandbox::with_plays();
    crate::packages::kattis(
        &sandbox,
        "p",
        "limits:\n  time_limit: 2\n",
        &["sample/open", "secret/riddle"],
    );
    sandbox.write("class/ann.play", "say wrong").run("grade p --submissions class").exits(0);
    let feedback = sandbox.read("outputs/feedback/ann.txt");
    assert!(feedback.contains("open") && !feedback.contains("riddle"), "{feedback}");
}

#[test]
fn an_answer_without_an_input_is_named() {
    let sandbox = course(&["echo"]);
    sandbox.write("tests/echo/c.ans", "c").write("class/ann.play", "copy");
    sandbox.run("grade tests --submissions class").warns("c.ans is no case");
}

#[test]
#[cfg(unix)]
fn no_link_in_the_output_folder_is_written_through() {
    for link in ["feedback", ".caserun-best", ".caserun-made"] {
        let sandbox = course(&["echo"]);
        sandbox
            .write("class/ann.play", "copy")
            .write("mine/notes", "")
            .run("tests/echo class/ann.play");
        sandbox.link(&format!("outputs/{link}"), sandbox.path("mine"));
        sandbox.run("grade tests --submissions class").refuses("never writes through");
    }
}

#[test]
fn a_solution_that_is_named_like_a_test_is_not_passed_over() {
    let class = [
        ("beginner/main.play", "say hello"),
        ("beginner/test.play", "copy"),
        ("tester/main.play", "copy"),
        ("tester/test.play", "say hello"),
    ];
    assert_eq!(marks(&course(&["echo"]), &class, 1), ["beginner,,", "tester,100,100"]);
}

#[test]
#[cfg_attr(windows, ignore = "it needs gcc")]
fn a_header_that_is_not_here_gives_no_mark() {
    let library = format!("#include <course_library.h>\n{ECHO_IN_C}");
    let class = [("broken/echo.c", "int main( {"), ("library/echo.c", &library)];
    assert_eq!(marks(&course(&["echo"]), &class, 1), ["broken,0,0", "library,,"]);
}

#[test]
#[cfg_attr(windows, ignore = "it needs gcc")]
fn an_error_in_the_teachers_driver_is_no_students() {
    let sandbox = course(&["echo"]);
    let echo = "#include <stdio.h>\nvoid echo(void) { putchar(getchar()); }";
    sandbox.write_all("class", &[("kim/echo.c", echo), ("lee/echo.c", "void other(void) {}")]);
    let grade = |call: &str| {
        sandbox.write("driver.c", format!("void echo(void); int main(void) {{ {call} }}"));
        sandbox.run("grade tests --submissions class --compile-flags=driver.c")
    };
    grade("echo()").refuses("driver.c:1");
    grade("echo();").exits(0);
    let sheet = sandbox.read("outputs/marks.csv");
    assert_eq!(Vec::from_iter(sheet.lines().skip(1)), ["kim,100,100", "lee,0,0"]);
}

#[test]
#[cfg_attr(windows, ignore = "it needs gcc")]
fn a_library_in_the_flags_is_linked() {
    let sandbox = course(&["echo"]);
    sandbox.write("next.c", "#include <stdio.h>\nint next(void) { return getchar(); }");
    sandbox.shell("mkdir lib && gcc -c next.c && ar rc lib/libnext.a next.o").exits(0);
    let echo = "#include <stdio.h>\nint next(void);\nint main(void) { putchar(next()); }";
    sandbox.write("class/kim/echo.c", echo);
    for flags in ["-Llib -lnext", "-Llib -l next", "lib/libnext.a"] {
        sandbox.run(&format!("grade tests --submissions class --compile-flags='{flags}'")).exits(0);
        assert!(sandbox.read("outputs/marks.csv").contains("kim,100"), "{flags}");
    }
}

#[test]
fn a_starter_beside_work_in_a_tools_folder_gives_no_mark() {
    let class = [
        ("clion/main.play", "say hello"),
        ("clion/cmake-build-debug/echo.play", "copy"),
        ("pycharm/main.play", "say hello"),
        ("pycharm/.venv/echo.play", "copy"),
        ("wrong/main.play", "say hello"),
        ("wrong/.venv/bin/tool.play", "#!python"),
        ("wrong/cmake-build-debug/CMakeFiles/probe.play", "copy"),
    ];
    assert_eq!(marks(&course(&["echo"]), &class, 1), ["clion,,", "pycharm,,", "wrong,0,0"]);
}

#[test]
#[cfg_attr(windows, ignore = "it needs bash")]
fn a_driver_in_a_languages_command_is_found_from_the_config() {
    let sandbox = course(&["echo"]);
    sandbox.write("config.toml", "[language.shell]\nrun = 'bash driver.sh {source}'");
    sandbox.write("driver.sh", "source \"$1\"; solve");
    assert_eq!(marks(&sandbox, &[("kim/echo.sh", "solve() { cat; }")], 0), ["kim,100,100"]);
}

#[test]
#[cfg_attr(windows, ignore = "it needs bash")]
fn a_reference_that_writes_a_file_makes_no_empty_answer() {
    let sandbox = Sandbox::new();
    sandbox
        .write("tests/1.in", "1")
        .write("slow.sh", "cat >sum.out")
        .write("wrong.sh", "echo 2 >sum.out");
    sandbox
        .run("tests wrong.sh --ref slow.sh")
        .exits(1)
        .says("writes sum.out, which needs --file-io");
}

#[test]
#[cfg_attr(windows, ignore = "it needs gcc")]
fn a_part_may_have_a_main_for_its_own_test() {
    let main = "#include <stdio.h>\nint next(void);\nint main(void) { putchar(next()); }";
    let next = "#include <stdio.h>\nint next(void) { return getchar(); }\n\
                #ifdef UNIT_TEST\nint main(void) {}\n#endif";
    let class = [("kim/main.c", main), ("kim/next.c", next)];
    assert_eq!(marks(&course(&["echo"]), &class, 0), ["kim,100,100"]);
}

#[test]
#[cfg_attr(windows, ignore = "it needs bash")]
fn no_result_is_kept_of_a_script_that_opens_a_file_beside_it() {
    let sandbox = course(&["echo"]);
    sandbox.write("class/kim/echo.play", "say x").write("check.sh", "exit $(cat \"${0%/*}/code\")");
    for (code, mark) in [("0", "kim,100"), ("1", "kim,0")] {
        let grade = "grade tests --submissions class --checker testlib --checker-cmd check.sh";
        sandbox.write("code", code).run(grade).exits(0);
        assert!(sandbox.read("outputs/marks.csv").contains(mark));
    }
}

#[test]
fn a_program_that_has_another_problems_name_in_its_own_is_not_missing() {
    let class = [
        ("cloud/.merge_sort.play.icloud", ""),
        ("cloud/sort.play", "copy"),
        ("typo/merg_sort.play", "copy"),
        ("typo/sort.play", "copy"),
    ];
    assert_eq!(marks(&course(&["merge_sort", "sort"]), &class, 1), ["cloud,,100,", "typo,,100,"]);
}

#[test]
#[cfg_attr(windows, ignore = "it needs gcc")]
fn a_packages_grader_beats_a_students_main_and_another_language_gets_no_mark() {
    let sandbox = Sandbox::with_plays();
    let task = [
        ("task.yaml", "name: echo\ninfile: ''\noutfile: ''"),
        ("input/input0.txt", "a"),
        ("output/output0.txt", "a"),
        ("sol/grader.c", "void echo(void); int main(void) { echo(); }"),
    ];
    let echo = "#include <stdio.h>\nvoid echo(void) { putchar(getchar()); }";
    let class = [
        ("other_language/echo.play", "copy"),
        ("own_main/echo.c", echo),
        ("own_main/main.c", "int main(void) {}"),
        ("plain/echo.c", echo),
    ];
    let lines = ["other_language,,", "own_main,100,100", "plain,100,100"];
    assert_eq!(marks(sandbox.write_all("tests", &task), &class, 1), lines);
}

#[test]
#[cfg_attr(windows, ignore = "it needs gcc")]
fn an_included_file_is_recoded_whatever_its_extension() {
    let sandbox = Sandbox::new();
    sandbox.write_all("tests", &[("1.in", ""), ("1.ans", "안녕")]);
    for end in ["inc", "tpp"] {
        let main = format!("#include <stdio.h>\n#include \"m.{end}\"\nint main() {{ puts(M); }}");
        sandbox.write(format!("class/{end}/main.c"), main);
        sandbox.write(format!("class/{end}/m.{end}"), b"#define M \"\xBE\xC8\xB3\xE7\"");
    }
    assert_eq!(marks(&sandbox, &[], 0), ["inc,100,100", "tpp,100,100"]);
}

#[test]
fn a_failure_on_an_input_with_a_byte_order_mark_gives_no_mark() {
    let sandbox = course(&["echo"]);
    sandbox.write("tests/echo/a.in", "\u{FEFF}a");
    let class = [("copes/echo.play", "copy"), ("trips/echo.play", "if $in b say b")];
    assert_eq!(marks(&sandbox, &class, 1), ["copes,100,100", "trips,,"]);
    sandbox.run("grade tests --submissions class").says("starts with a byte-order mark");
}

#[test]
fn a_stub_beside_any_archive_that_was_not_opened_gets_no_mark() {
    let class = [
        ("broken/final.zip", "PK\x03\x04"),
        ("broken/p.play", "say x"),
        ("broken/q.play", "copy"),
        ("packed/p.play", "say x"),
        ("packed/work.rar", ""),
    ];
    assert_eq!(marks(&course(&["p", "q"]), &class, 1), ["broken,,100,", "packed,,,"]);
}

#[test]
fn a_program_with_another_problems_name_may_be_for_the_problem_that_has_none() {
    let class = [("ann/p/p.play", "say x"), ("ann/q/p.play", "copy")];
    assert_eq!(marks(&course(&["p", "q"]), &class, 1), ["ann,,,"]);
}

#[test]
#[cfg_attr(windows, ignore = "it needs gcc")]
fn a_function_that_only_microsofts_library_has_gives_no_mark() {
    let source =
        "#include <stdio.h>\nint main(void) { char c; scanf_s(\"%c\", &c, 1); putchar(c); }";
    let class = [("kim/echo.c", source), ("lee/echo.play", "copy")];
    assert_eq!(marks(&course(&["echo"]), &class, 1), ["kim,,", "lee,100,100"]);
}

#[test]
fn the_number_of_a_copy_is_not_that_of_a_problem() {
    let class = [
        ("browser/q1 (2).play", "copy"),
        ("finder/q1 2.play", "copy"),
        ("folder/work (1)/q2.play", "copy"),
        ("plain/task 2 (1).play", "copy"),
    ];
    let lines = ["browser,,,", "finder,,,", "folder,,,", "plain,0,100,100"];
    let sandbox = course(&["2"]);
    sandbox.write_all("tests/1", &[("a.in", "a"), ("a.ans", "z")]);
    assert_eq!(marks(&sandbox, &class, 1), lines);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs gcc and glibc")]
fn a_program_is_built_as_by_hand_where_the_tests_allow() {
    let sandbox = course(&["echo"]);
    let end = b"#include <stdio.h>\nint main(void) { if (FITS) putchar(getchar()); }";
    let narrow = b"#define FITS sizeof \"\xBE\xC8\xB3\xE7\" == 5\n";
    sandbox.write("class/narrow/echo.c", [&narrow[..], end].concat());
    sandbox.write("class/shadows/echo.c", [b"int free[9];\n#define FITS 1\n", &end[..]].concat());
    assert_eq!(marks(&sandbox, &[], 0), ["narrow,100,100", "shadows,100,100"]);
}

#[test]
fn a_script_named_like_a_test_starts_a_solution_that_only_defines_things() {
    let class = [("kim/echo.play", ""), ("kim/test.play", "copy")];
    assert_eq!(marks(&course(&["echo"]), &class, 0), ["kim,100,100"]);
}

#[test]
fn litter_with_a_problems_name_shows_that_work_was_done() {
    let class = [
        ("backup/p.play", "copy"),
        ("backup/q.play~", "copy"),
        ("built/p.play", "copy"),
        ("built/q.exe", ""),
        ("hidden/.q.play", "copy"),
        ("hidden/p.play", "copy"),
    ];
    let lines = ["backup,100,,", "built,100,,", "hidden,100,,"];
    assert_eq!(marks(&course(&["p", "q"]), &class, 1), lines);
}

#[test]
fn a_number_within_a_name_may_not_be_the_problems() {
    let sandbox = course(&["2"]);
    sandbox.write_all("tests/1", &[("a.in", "a"), ("a.ans", "z")]);
    let class = [("kim/Untitled-1.play", "copy"), ("lee/task_1.play", "say z")];
    assert_eq!(marks(&sandbox, &class, 1), ["kim,0,,", "lee,100,0,100"]);
}

#[test]
#[cfg_attr(windows, ignore = "it needs gcc")]
fn a_source_in_an_older_encoding_is_judged_both_recoded_and_as_it_is() {
    let source = b"#include <stdio.h>\nint main(void) { puts(\"\xBE\xC8\xB3\xE7\"); }";
    for answer in ["안녕".as_bytes(), b"\xBE\xC8\xB3\xE7"] {
        let sandbox = Sandbox::new();
        sandbox
            .write("tests/1.in", "")
            .write("answers/1.ans", answer)
            .write("class/kim/a.c", source);
        sandbox.run("grade tests --submissions class --expected answers").exits(0).says("1 AC");
    }
}

#[test]
fn an_output_in_utf8_gets_no_mark_against_an_answer_in_an_older_encoding() {
    let sandbox = Sandbox::with_plays();
    sandbox.write("tests/hi/1.in", "").write("tests/hi/1.ans", b"\xBE\xC8\xB3\xE7");
    let class = [("kim/hi.play", "say 안녕"), ("lee/hi.play", "say hello")];
    assert_eq!(marks(&sandbox, &class, 1), ["kim,,", "lee,0,0"]);
}

#[test]
fn a_canvas_number_that_spells_another_problem_leaves_both_in_doubt() {
    let class = [("cho_13_106_ex1-1.play", "copy")];
    assert_eq!(marks(&course(&["ex1", "ex1-1"]), &class, 1), ["cho,13,,100,"]);
}

#[test]
fn an_unopened_archive_may_hold_better_work_than_a_program_that_fails() {
    let class = [
        ("half/echo.play", "say a"),
        ("half/final.rar", ""),
        ("whole/echo.play", "copy"),
        ("whole/final.rar", ""),
    ];
    assert_eq!(marks(&course(&["echo"]), &class, 1), ["half,,", "whole,100,100"]);
}

#[test]
fn the_questions_of_a_canvas_quiz_are_one_students() {
    let class = [
        ("kim101_question_77_5001_one.play", "copy"),
        ("kim101_question_78_5002_two.play", "copy"),
        ("102_question_77_5003_one.play", "copy"),
    ];
    let lines = ["102,,100,0,100", "kim,101,100,100,200"];
    assert_eq!(marks(&course(&["one", "two"]), &class, 0), lines);
}

#[test]
fn a_loose_source_that_has_a_students_name_may_be_their_work() {
    let class = [("kim/one.play", "copy"), ("lee/one.play", "copy"), ("Lee_two.play", "copy")];
    assert_eq!(marks(&course(&["one", "two"]), &class, 1), ["kim,100,0,100", "lee,100,,"]);
}

#[test]
fn a_crash_on_a_file_without_an_answer_costs_no_marks() {
    let sandbox = course(&["echo"]);
    sandbox.write("tests/echo/statement.txt", "prose");
    assert_eq!(marks(&sandbox, &[("kim/echo.play", "if $in prose exit 1; say $in")], 1), ["kim,,"]);
}

#[test]
fn a_text_file_of_the_problems_name_may_be_the_real_work() {
    let class = [("kim/echo.play", "say z"), ("kim/echo.txt", "copy")];
    assert_eq!(marks(&course(&["echo"]), &class, 1), ["kim,,"]);
}

#[test]
fn typed_text_or_a_file_named_after_the_problem_may_be_the_real_work() {
    let class = [
        ("bare/echo.play", "say z"),
        ("bare/echo", "copy"),
        ("named/echo.play", "say z"),
        ("named/echo_answer.txt", "copy"),
        ("notes/echo.play", "say z"),
        ("notes/notes.txt", "copy"),
        ("typed/echo.play", "say z"),
        ("typed/onlinetext.html", "copy"),
    ];
    assert_eq!(marks(&course(&["echo"]), &class, 1), ["bare,,", "named,,", "notes,0,0", "typed,,"]);
    let class = [
        ("HW_kim_attempt_2026-03-01-10-00-00.txt", "Submission Field:\ncopy\n\nFiles:"),
        ("HW_kim_attempt_2026-03-01-10-00-00_one.play", "copy"),
        (
            "HW_lee_attempt_2026-03-01-10-00-00.txt",
            "Submission Field:\nThere is no student submission text",
        ),
        ("HW_lee_attempt_2026-03-01-10-00-00_one.play", "copy"),
    ];
    assert_eq!(marks(&course(&["one", "two"]), &class, 1), ["kim,100,,", "lee,100,0,100"]);
}

#[test]
fn a_source_whose_name_and_folder_disagree_may_be_for_either() {
    let sandbox = course(&["two"]);
    sandbox.write_all("tests/one", &[("a.in", "a"), ("a.ans", "z")]);
    let class = [
        ("kim/two/one.play", "copy"),
        ("lee/one/one.play", "say z"),
        ("lee/one/two.play", "copy"),
        ("park/one/two.play", "say z"),
        ("park/two/one.play", "copy"),
    ];
    assert_eq!(marks(&sandbox, &class, 1), ["kim,0,,", "lee,100,100,200", "park,,,"]);
}

#[test]
#[cfg_attr(windows, ignore = "it needs bash")]
fn a_silent_script_that_reads_its_input_is_a_program_unless_another_uses_it() {
    let class = [
        ("forgot/echo.sh", "read -r word || true"),
        ("forgot/old/echo.sh", "cat"),
        ("uses/echo.sh", ". ./part.sh; get; printf $word"),
        ("uses/part.sh", "get() { read -r word; }"),
    ];
    assert_eq!(marks(&course(&["echo"]), &class, 1), ["forgot,,", "uses,100,100"]);
}

#[test]
fn a_file_with_the_stem_of_a_stub_may_be_the_real_work() {
    let class = [("kim/main.play", "say z"), ("kim/main.txt", "copy")];
    assert_eq!(marks(&course(&["echo"]), &class, 1), ["kim,,"]);
}

#[test]
fn work_among_the_scripts_of_a_virtual_environment_leaves_its_cell_empty() {
    let class = [
        ("kim/.venv/Scripts/two.play", "copy"),
        ("kim/one.play", "copy"),
        ("lee/.venv/bin/tool.py", "#!/home/lee/.venv/bin/python"),
        ("lee/one.play", "copy"),
    ];
    assert_eq!(marks(&course(&["one", "two"]), &class, 1), ["kim,100,,", "lee,100,0,100"]);
}

#[test]
fn an_archive_that_was_handed_in_again_may_have_held_a_missing_program() {
    let sandbox = course(&["one", "two"]);
    sandbox.write("class/HW_kim_attempt_2026-03-01-10-00-00_hw.zip", zip(&[("one.play", "copy")]));
    sandbox.write("class/HW_kim_attempt_2026-03-02-10-00-00_hw.zip", zip(&[("two.play", "say a")]));
    assert_eq!(marks(&sandbox, &[], 1), ["kim,,50,"]);
}

#[test]
fn a_last_attempt_that_cannot_be_run_outdates_the_program_before_it() {
    let class = [
        ("HW_kim_attempt_2026-03-01-10-00-00_echo.play", "copy"),
        ("HW_kim_attempt_2026-03-02-10-00-00_echo.ipynb", "{}"),
        ("HW_lee_attempt_2026-03-01-10-00-00_echo.ipynb", "{}"),
        ("HW_lee_attempt_2026-03-02-10-00-00_echo.play", "copy"),
        ("HW_park_attempt_2026-03-01-10-00-00_echo.play", "copy"),
        ("HW_park_attempt_2026-03-02-10-00-00_report.pdf", ""),
    ];
    assert_eq!(marks(&course(&["echo"]), &class, 1), ["kim,,", "lee,100,100", "park,100,100"]);
}

#[test]
fn a_source_of_the_problems_name_in_a_folder_of_litter_may_be_the_work() {
    let class = [
        ("kim/node_modules/two.play", "copy"),
        ("kim/one.play", "copy"),
        ("lee/node_modules/tool.play", "copy"),
        ("lee/one.play", "copy"),
    ];
    assert_eq!(marks(&course(&["one", "two"]), &class, 1), ["kim,100,,", "lee,100,0,100"]);
}

#[test]
fn a_program_that_earns_nothing_may_need_a_part_that_came_only_compiled() {
    let class = [
        ("kim/echo.play", "say z"),
        ("kim/part.o", ""),
        ("lee/echo.play", "say z"),
        ("lee/echo.o", ""),
    ];
    assert_eq!(marks(&course(&["echo"]), &class, 1), ["kim,,", "lee,0,0"]);
}

#[test]
fn an_exported_student_whose_name_starts_with_a_dot_has_a_row() {
    let class = [
        (". Cher_3_assignsubmission_file_/echo.play", "copy"),
        ("._Ann_4_assignsubmission_file_", ""),
        ("Ann_4_assignsubmission_file_/echo.play", "say a"),
    ];
    assert_eq!(marks(&course(&["echo"]), &class, 0).len(), 2);
}
