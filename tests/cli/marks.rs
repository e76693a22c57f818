//! A mark is a number only if the work was judged, or nothing was handed in.

use crate::sandbox::{PLAYS, Sandbox};
use crate::zips::zip;

/// In each of `problems`, each answer is its input.
fn course(problems: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with_plays();
    for (problem, word) in problems.iter().flat_map(|problem| [(problem, "a"), (problem, "b")]) {
        let [input, answer] = ["in", "ans"].map(|end| format!("{problem}/{word}.{end}"));
        sandbox.write_all("tests", &[(&input, word), (&answer, word)]);
    }
    sandbox
}

/// The lines of the sheet, below its titles.
fn marks(sandbox: &Sandbox, class: &[(&str, &str)], code: i32) -> Vec<String> {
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
fn a_program_finds_its_own_data_but_not_its_samples() {
    let class = [
        ("data/src/echo.sh", "read -r word; grep \"$word\" data/words.txt"),
        ("data/data/words.txt", "a\nb\n"),
        ("sample/echo.sh", "cat input.txt"),
        ("sample/input.txt", "a"),
        ("trying/echo.sh", "if [ -e try.txt ]; then cat try.txt; else cat; fi"),
        ("trying/try.txt", "a"),
    ];
    assert_eq!(
        marks(&course(&["echo"]), &class, 0),
        ["data,100,100", "sample,0,0", "trying,100,100"]
    );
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
fn only_grades_everyone_once_an_answer_has_changed() {
    let sandbox = course(&["echo"]);
    marks(&sandbox, &[("ann/echo.play", "say a"), ("bo/echo.play", "say a")], 0);
    sandbox
        .write("class/bo/echo.play", "copy")
        .run("grade tests --submissions class --only ann")
        .exits(0);
    assert!(sandbox.read("outputs/marks.csv").contains("bo,50"));
    sandbox.write("class/bo/echo.play", "say a").write("tests/echo/b.ans", "a");
    sandbox
        .run("grade tests --submissions class --only ann")
        .warns("every student is graded again");
    assert!(sandbox.read("outputs/marks.csv").contains("bo,100"));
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
fn of_two_versions_the_later_counts_or_else_neither() {
    let class = [
        ("1-9 - Ahn - Oct 3, 2024 1105 a.m./echo.play", "say x"),
        ("1-9 - Ahn - Oct 3, 2024 105 p.m./echo.play", "copy"),
        ("2-9 - Bae - 2024년 9월 30일 오후 1105/echo.play", "copy"),
        ("2-9 - Bae - 2024년 10월 1일 오전 905/echo.play", "say x"),
        ("3-9 - Cho - 30 sept. 2024 1005/echo.play", "copy"),
        ("3-9 - Cho - 1 oct. 2024 905/echo.play", "copy"),
        ("do_4_100_echo.play", "say part"),
        ("do_4_101_part.play", ""),
        ("do_4_102_part-1.play", "\n"),
    ];
    let lines = ["Ahn,1,100,100", "Bae,2,,", "Cho,3,100,100", "do,4,,"];
    assert_eq!(marks(&course(&["echo"]), &class, 1), lines);
}

const ECHO_IN_C: &str = "#include <stdio.h>\nint main(void) { putchar(getchar()); }";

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
#[cfg_attr(windows, ignore = "it needs bash")]
fn only_grades_everyone_once_a_library_has_changed() {
    let sandbox = course(&["echo"]);
    sandbox.write_all("class", &[("kim/echo.play", "copy"), ("lee/echo.play", "copy")]);
    let grade = "PYTHONPATH=$PWD/lib caserun grade tests --submissions class";
    sandbox.write("lib/course.py", "LIMIT = 1").shell(grade).exits(0);
    let again = sandbox.write("lib/course.py", "LIMIT = 2").shell(&format!("{grade} --only kim"));
    again.warns("every student is graded again");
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
#[cfg_attr(windows, ignore = "it needs gcc")]
fn of_two_versions_of_a_part_neither_is_picked() {
    let main = "#include <stdio.h>\nint next(void);\nint main(void) { putchar(next()); }";
    let right = "#include <stdio.h>\nint next(void) { return getchar(); }";
    let class = [
        ("same/main.c", main),
        ("same/next.c", right),
        ("same/backup.c", right),
        ("stale/main.c", main),
        ("stale/next.c", right),
        ("stale/backup.c", "int next(void) { return '?'; }"),
    ];
    assert_eq!(marks(&course(&["echo"]), &class, 1), ["same,100,100", "stale,,"]);
}

#[test]
fn a_starter_beside_work_in_a_tools_folder_gives_no_mark() {
    let class = [
        ("clion/main.play", "say hello"),
        ("clion/cmake-build-debug/echo.play", "copy"),
        ("pycharm/main.play", "say hello"),
        ("pycharm/.venv/echo.play", "copy"),
        ("wrong/main.play", "say hello"),
        ("wrong/.venv/bin/tool.play", "copy"),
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
fn a_data_file_is_found_by_a_built_name_or_else_there_is_no_mark() {
    let class = [
        ("built/echo.sh", "n=1; cat \"level$n.txt\" && cat"),
        ("built/level1.txt", ""),
        ("climbs/src/echo.sh", "cat ../data/level.txt && cat"),
        ("climbs/data/level.txt", ""),
    ];
    assert_eq!(marks(&course(&["echo"]), &class, 1), ["built,100,100", "climbs,,"]);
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
fn a_hand_in_that_does_not_go_with_a_packages_grader_gets_no_mark() {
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
    let lines = ["other_language,,", "own_main,,", "plain,100,100"];
    assert_eq!(marks(sandbox.write_all("tests", &task), &class, 1), lines);
}

#[test]
#[cfg_attr(windows, ignore = "it needs gcc")]
fn each_version_of_a_header_is_tried_unless_one_lies_beside_the_source() {
    let main =
        "#include <stdio.h>\n#include \"step.h\"\nint main(void) { putchar(getchar() + STEP); }";
    let (right, wrong) = ("#define STEP 0", "#define STEP 1");
    let class = [
        ("apart/src/main.c", main),
        ("apart/include/step.h", right),
        ("apart/backup/step.h", wrong),
        ("beside/work/main.c", &main.replace("\"step.h\"", "<step.h>")),
        ("beside/work/step.h", right),
        ("beside/starter/step.h", wrong),
    ];
    let sandbox = course(&["echo"]);
    assert_eq!(marks(&sandbox, &class, 1), ["apart,,", "beside,100,100"]);
    assert!(sandbox.read("outputs/report.csv").contains("with include/step.h would get 100"));
}

#[test]
#[cfg_attr(windows, ignore = "it needs bash")]
fn a_script_finds_a_source_that_it_opens_by_name() {
    let class = [("kim/echo.sh", ". './part.sh' && part"), ("kim/part.sh", "part() { cat; }")];
    assert_eq!(marks(&course(&["echo"]), &class, 0), ["kim,100,100"]);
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
fn only_grades_everyone_once_a_packages_included_file_has_changed() {
    let sandbox = Sandbox::with_plays();
    let package = [
        ("problem.yaml", "limits: {time_limit: 1}"),
        ("data/secret/1.in", "a"),
        ("data/secret/1.ans", "a"),
        ("include/default/word", "b"),
    ];
    let class = [("ann/tests.play", "say <word"), ("bo/tests.play", "say <word")];
    assert_eq!(marks(sandbox.write_all("tests", &package), &class, 0), ["ann,0,0", "bo,0,0"]);
    sandbox.write("tests/include/default/word", "a");
    let again = sandbox.run("grade tests --submissions class --only ann");
    again.warns("every student is graded again");
}

#[test]
#[cfg_attr(windows, ignore = "it needs gcc")]
fn an_old_copy_never_stands_in_for_a_part_that_does_not_compile() {
    let main = "#include <stdio.h>\nint next(void);\nint main(void) { putchar(next()); }";
    let next = "#include <stdio.h>\nint next(void) { return getchar(); }";
    let class = [
        ("copy/echo.c", main),
        ("copy/next.c", "int next(void)\n{ return }"),
        ("copy/next_old.c", next),
        ("notes/echo.c", main),
        ("notes/next.c", next),
        ("notes/scratch.c", "int other(void) { if (1) { return } }"),
    ];
    assert_eq!(marks(&course(&["echo"]), &class, 1), ["copy,,", "notes,100,100"]);
}

#[test]
fn a_part_that_a_browser_has_numbered_is_in_two_versions() {
    let class = [
        ("kim/echo.play", "include part.play"),
        ("kim/part.play", "say x"),
        ("kim/part (1).play", "copy"),
    ];
    let sandbox = course(&["echo"]);
    assert_eq!(marks(&sandbox, &class, 1), ["kim,,"]);
    assert!(sandbox.read("outputs/report.csv").contains("which version of part"));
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
#[cfg_attr(windows, ignore = "it needs bash")]
fn only_grades_everyone_once_a_driver_or_what_lies_beside_it_has_changed() {
    let sandbox = course(&["echo"]);
    sandbox.write("config.toml", "[language.shell]\nrun = 'bash drive.sh {source}'");
    sandbox.write("drive.sh", "bash \"$1\"").write("lib/part.sh", "");
    marks(&sandbox, &[("kim/echo.sh", "cat"), ("lee/echo.sh", "cat")], 0);
    let only = "grade tests --submissions class --only kim";
    sandbox.write("class/lee/echo.sh", "").run(only).exits(0);
    assert!(sandbox.read("outputs/marks.csv").contains("lee,100"));
    for file in ["drive.sh", "lib/part.sh"] {
        sandbox.write(file, "true").run(only).warns("every student is graded again");
    }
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
#[cfg_attr(windows, ignore = "it needs bash")]
fn a_program_finds_its_scripts_and_empty_folders_or_else_there_is_no_mark() {
    let class = [
        ("backslash/data/k.txt", ""),
        ("backslash/echo.sh", "cat 'data\\k.txt' && cat"),
        ("capital/echo.sh", "cat Level.dat && cat"),
        ("capital/level.dat", ""),
        ("hidden/.settings", ""),
        ("hidden/echo.sh", "cat .settings && cat"),
        ("logs/echo.sh", "echo > logs/run.log && cat"),
        ("logs/logs/.gitkeep", ""),
        ("starts/echo.sh", "./part.sh now"),
        ("starts/part.sh", "test $# = 0 || cat"),
    ];
    let sandbox = course(&["echo"]);
    sandbox.write("class/recoded/echo.sh", "grep -q 안녕 word.txt && cat");
    sandbox.write("class/recoded/word.txt", b"\xBE\xC8\xB3\xE7");
    let lines = [
        "backslash,,",
        "capital,,",
        "hidden,100,100",
        "logs,100,100",
        "recoded,,",
        "starts,100,100",
    ];
    assert_eq!(marks(&sandbox, &class, 1), lines);
}

#[test]
fn a_last_attempt_without_a_file_may_hold_the_work() {
    let class = [
        ("HW_ann_attempt_2026-03-01-10-00-00.txt", ""),
        ("HW_ann_attempt_2026-03-01-10-00-00_echo.play", "say x"),
        ("HW_bo_attempt_2026-03-01-10-00-00_echo.play", "say x"),
        ("HW_bo_attempt_2026-03-02-10-00-00.txt", "Submission Field:\ncopy"),
    ];
    assert_eq!(marks(&course(&["echo"]), &class, 1), ["ann,0,0", "bo,,"]);
}

#[test]
#[cfg_attr(windows, ignore = "it needs gcc")]
fn a_program_that_is_whole_alone_is_also_judged_alone() {
    let main =
        "#include <stdio.h>\n#include <stdlib.h>\nint main(void) { if (rand()) putchar('a'); }";
    let class = [
        ("harmless/echo.c", main),
        ("harmless/lab/unused.c", "int unused(void) { return 0; }"),
        ("replaces/echo.c", main),
        ("replaces/lab/dice.c", "int rand(void) { return 0; }"),
    ];
    let sandbox = course(&["echo"]);
    assert_eq!(marks(&sandbox, &class, 1), ["harmless,50,50", "replaces,,"]);
    assert!(sandbox.read("outputs/report.csv").contains("echo.c alone would get 50"));
}

#[test]
#[cfg_attr(windows, ignore = "it needs bash")]
fn a_script_that_looks_for_the_cases_files_beside_itself_gets_no_mark() {
    let sandbox = course(&["echo"]);
    sandbox.write("class/beside/echo.sh", "cd \"${0%/*}\" && test -f e.in && cat e.in > e.out");
    sandbox.write("class/plain/echo.sh", "cat e.in > e.out");
    sandbox.write_all("class/own", &[("echo.sh", "cat \"${0%/*}/e.in\" > e.out"), ("e.in", "x")]);
    sandbox.run("grade tests --submissions class --file-io e").exits(1);
    let sheet = sandbox.read("outputs/marks.csv");
    assert!(sheet.lines().skip(1).eq(["beside,,", "own,,", "plain,100,100"]));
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
    assert_eq!(marks(&course(&["1", "2"]), &class, 1), lines);
}

#[test]
fn any_data_file_is_supplied_but_a_sample_earns_nothing_by_itself() {
    let class = [
        ("built/echo.play", "if-file rates.c$9sv copy"),
        ("built/rates.csv", ""),
        ("reads_sample/echo.play", "say <input.txt"),
        ("reads_sample/input.txt", "a"),
        ("table/echo.play", "if-file input.txt copy"),
        ("table/input.txt", "x"),
    ];
    let lines = ["built,100,100", "reads_sample,0,0", "table,100,100"];
    assert_eq!(marks(&course(&["echo"]), &class, 0), lines);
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
#[cfg_attr(windows, ignore = "it needs gcc")]
fn two_versions_of_what_a_driver_calls_give_no_mark() {
    let sandbox = course(&["echo"]);
    sandbox.write(
        "driver.c",
        "#include <stdio.h>\nint next(void);\nint main(void) { putchar(next()); }",
    );
    let right = "#include <stdio.h>\nint next(void) { return getchar(); }";
    let wrong = "int next(void) { return 'x'; }";
    let class = [("once/next.c", right), ("twice/old/next.c", wrong), ("twice/src/next.c", right)];
    sandbox.write_all("class", &class);
    sandbox.run("grade tests --submissions class --compile-flags driver.c").exits(1);
    assert!(sandbox.read("outputs/marks.csv").lines().skip(1).eq(["once,100,100", "twice,,"]));
}

#[test]
#[cfg_attr(windows, ignore = "it needs gcc")]
fn a_part_that_was_handed_in_again_in_an_archive_of_its_own_is_in_two_versions() {
    let sandbox = course(&["echo"]);
    let main =
        "#include <stdio.h>\n#include \"step.h\"\nint main(void) { putchar(getchar() + STEP); }";
    let first = zip(&[("echo.c", main), ("step.h", "#define STEP 1")]);
    sandbox.write("class/HW_kim_attempt_2026-03-01-10-00-00_hw.zip", first);
    sandbox.write(
        "class/HW_kim_attempt_2026-03-02-10-00-00_fix.zip",
        zip(&[("step.h", "#define STEP 0")]),
    );
    let other = [("HW_lee_attempt_2026-03-01-10-00-00_echo.play", "copy")];
    assert_eq!(marks(&sandbox, &other, 1), ["kim,,", "lee,100,100"]);
}

#[test]
fn a_script_named_like_a_test_starts_a_solution_that_only_defines_things() {
    let class = [("kim/echo.play", ""), ("kim/test.play", "copy")];
    assert_eq!(marks(&course(&["echo"]), &class, 0), ["kim,100,100"]);
}

#[test]
fn one_case_cannot_tell_a_copy_of_it_from_data() {
    let sandbox = course(&["echo"]);
    sandbox.remove("tests/echo/b.in").remove("tests/echo/b.ans");
    let class =
        [("kim/echo.play", "say <input.txt"), ("kim/input.txt", "a"), ("lee/echo.play", "copy")];
    assert_eq!(marks(&sandbox, &class, 1), ["kim,,", "lee,100,100"]);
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
fn data_in_a_build_folder_is_supplied_and_data_out_of_reach_gives_no_partial_mark() {
    let class = [
        ("clion/cmake-build-debug/rates.txt", ""),
        ("clion/echo.play", "if-file rates.txt copy"),
        ("lucky/data/rates.txt", ""),
        ("lucky/src/echo.play", "# '..', 'data'; say a"),
        ("needless/data/rates.txt", ""),
        ("needless/src/echo.play", "# '..', 'data'; copy"),
    ];
    let lines = ["clion,100,100", "lucky,,", "needless,100,100"];
    assert_eq!(marks(&course(&["echo"]), &class, 1), lines);
}
