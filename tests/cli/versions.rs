//! Of two versions of a student's file, none is picked by a guess.

use crate::marks::{course, marks};
use crate::zips::zip;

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
fn a_program_is_also_judged_without_the_sources_that_it_shows_no_need_of() {
    let main =
        "#include <stdio.h>\n#include <stdlib.h>\nint main(void) { if (rand()) putchar('a'); }";
    let class = [
        ("harmless/echo.c", main),
        ("harmless/lab/unused.c", "int unused(void) { return 0; }"),
        ("parts/dice.c", "int rand(void) { return 0; }"),
        ("parts/dice.h", ""),
        ("parts/echo.c", "#include \"roll.h\"\nint main(void) { roll(); }"),
        ("parts/roll.c", &main.replace("int main", "void roll")),
        ("parts/roll.h", "void roll(void);"),
        ("replaces/echo.c", main),
        ("replaces/lab/dice.c", "int rand(void) { return 0; }"),
    ];
    let sandbox = course(&["echo"]);
    assert_eq!(marks(&sandbox, &class, 1), ["harmless,50,50", "parts,,", "replaces,,"]);
    assert!(sandbox.read("outputs/report.csv").contains("echo.c without lab/dice.c would get 50"));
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
