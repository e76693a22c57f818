//! A student's program finds the files that it came with, or else gets no mark.

use crate::marks::{course, marks};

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
fn a_script_finds_a_source_that_it_opens_by_name() {
    let class = [("kim/echo.sh", ". './part.sh' && part"), ("kim/part.sh", "part() { cat; }")];
    assert_eq!(marks(&course(&["echo"]), &class, 0), ["kim,100,100"]);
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
fn one_case_cannot_tell_a_copy_of_it_from_data() {
    let sandbox = course(&["echo"]);
    sandbox.remove("tests/echo/b.in").remove("tests/echo/b.ans");
    let class =
        [("kim/echo.play", "say <input.txt"), ("kim/input.txt", "a"), ("lee/echo.play", "copy")];
    assert_eq!(marks(&sandbox, &class, 1), ["kim,,", "lee,100,100"]);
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

#[test]
#[cfg_attr(windows, ignore = "it needs bash")]
fn an_archive_that_a_program_opens_stays_whole() {
    let sandbox = course(&["echo"]);
    sandbox.write("class/kim/words.zip", crate::zips::zip(&[("k.txt", "1")]));
    let class = [("kim/echo.sh", "test -f 'words.zip' && cat")];
    assert_eq!(marks(&sandbox, &class, 0), ["kim,100,100"]);
}

#[test]
#[cfg_attr(any(not(target_os = "linux"), portable), ignore = "it needs Landlock")]
fn a_script_that_crashes_where_it_may_not_write_gets_no_mark() {
    let class = [
        ("logs/echo.sh", "{ echo > \"$(dirname \"$0\")/log\"; } 2>/dev/null && cat"),
        ("wrong/echo.sh", "dirname \"$0\""),
    ];
    assert_eq!(marks(&course(&["echo"]), &class, 1), ["logs,,", "wrong,0,0"]);
}

#[test]
#[cfg_attr(windows, ignore = "it needs bash")]
fn a_program_finds_its_data_from_any_folder_above_it() {
    let sandbox = course(&["echo"]);
    sandbox.write("class/packed/z.zip", crate::zips::zip(&[("k.txt", "1")]));
    let class = [
        ("joined/data/z.csv", ""),
        ("joined/src/echo.sh", "at=data; cat \"$at/z.csv\" && cat"),
        ("logs/out/old.txt", ""),
        ("logs/src/echo.sh", "echo > out/log.txt && cat"),
        ("packed/echo.sh", "n=z; test -f \"$n.zip\" && cat"),
        ("project/app/level1.txt", ""),
        ("project/app/src/echo.sh", "n=1; cat \"level$n.txt\" && cat"),
    ];
    let lines = ["joined,100,100", "logs,100,100", "packed,100,100", "project,100,100"];
    assert_eq!(marks(&sandbox, &class, 0), lines);
}

#[test]
#[cfg_attr(windows, ignore = "it needs bash")]
fn a_script_finds_a_folder_of_scripts_that_it_lists() {
    let class = [
        ("kim/echo.sh", "for part in $(find 'ops' -type f); do . $part; done; ${found:-false}"),
        ("kim/ops/plus.sh", "found=cat"),
    ];
    assert_eq!(marks(&course(&["echo"]), &class, 0), ["kim,100,100"]);
}

#[test]
#[cfg_attr(windows, ignore = "it needs bash")]
fn a_program_finds_a_file_without_an_extension_and_its_own_source() {
    let source =
        "#include <stdio.h>\nint main(void) { if (fopen(\"echo.c\", \"r\")) putchar(getchar()); }";
    let class =
        [("bare/echo.sh", "cat offset && cat"), ("bare/offset", ""), ("own/echo.c", source)];
    assert_eq!(marks(&course(&["echo"]), &class, 0), ["bare,100,100", "own,100,100"]);
}
