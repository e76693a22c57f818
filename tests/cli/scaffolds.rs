//! The teacher's own files and build, and the check for leaks. All of these need gcc and make.

#![cfg(unix)]

use crate::marks::marks;
use crate::sandbox::Sandbox;

const DRIVER: &str = "#include <stdio.h>\n#include \"add.h\"\nint main(void) {\n    int a, b;\n    \
    scanf(\"%d %d\", &a, &b);\n    printf(\"%d\\n\", add(a, b) + add(770011, -770011));\n}\n";
const ADD: &str = "int add(int a, int b) { return a + b; }\n";

fn course(settings: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_all(
        "tests/add",
        &[("1.in", "1 2"), ("1.ans", "3"), ("2.in", "2 2"), ("2.ans", "4")],
    );
    sandbox
        .write("config.toml", format!("[problem.add]\n{settings}"))
        .write("teacher/driver.c", DRIVER);
    sandbox
}

#[test]
fn a_driver_starts_a_source_or_a_header_whatever_main_the_student_has() {
    let sandbox = course("with = 'teacher'");
    let header = "int add(int, int);";
    let with_main = format!("{ADD}int main(void) {{ return 1; }}");
    let class = [
        ("header/add.h", ADD),
        ("own_main/add.c", &with_main),
        ("own_main/add.h", header),
        ("replaces/add.h", "int add(int a, int b) { return a + b + (a == 1); }"),
        ("replaces/driver.c", "int main(void) {}"),
    ];
    assert_eq!(
        marks(&sandbox, &class, 0),
        ["header,100,100", "own_main,100,100", "replaces,50,50"]
    );
    sandbox.run("tests class/header/add.h").exits(0).says("2 AC");

    sandbox.write_all("teacher", &[("add.h", header), ("add.c", ADD)]);
    assert_eq!(marks(&sandbox, &[], 1)[1], "own_main,,");
    sandbox.remove("teacher/add.c");
    assert_eq!(marks(&sandbox, &[], 1)[0], "header,100,100");

    let asserting =
        "#include <assert.h>\n#include \"add.h\"\nint main(void) { assert(add(7,1)==9); }";
    marks(sandbox.write("teacher/driver.c", asserting), &[], 1);
    let feedback = sandbox.read("outputs/feedback/header.txt");
    assert!(feedback.contains("driver.c:3") && !feedback.contains("add(7,1)"), "{feedback}");
}

#[test]
fn the_teachers_makefile_builds_whatever_the_student_brings() {
    let sandbox = course("with = 'teacher'\nbuild = 'make'");
    let makefile = "app: driver.c add.c\n\tcc driver.c add.c -o app\n";
    sandbox.write_all("teacher", &[("Makefile", makefile), ("add.h", "int add(int, int);")]);
    let class = [
        ("cheat/add.c", "int add(int a, int b) { return 0; }"),
        ("cheat/GNUmakefile", "app:\n\tprintf '#!/bin/sh\\necho 3' >app; chmod +x app\n"),
        ("empty/add.c", ""),
        ("nested/hw/add/add.c", ADD),
        ("renamed/Add (1).c", ADD),
    ];
    sandbox.write("class/empty/app", b"\x7FELF");
    let lines = ["cheat,0,0", "empty,0,0", "nested,100,100", "renamed,100,100"];
    assert_eq!(marks(&sandbox, &class, 0), lines);
    sandbox.write("teacher/Makefile", makefile.replace("cc ", "no-such-cc "));
    sandbox.run("grade tests --submissions class").refuses("make: no-such-cc: No such file");
    sandbox
        .write("teacher/Makefile", makefile)
        .write("add.c", ADD)
        .run("tests add.c --start ./app")
        .exits(0);
    sandbox.write("wrong.c", ADD.replace('+', "-")).run("tests wrong.c").exits(1).says("2 WA");
    sandbox.run("tests add.c --start ./other").exits(1).says("there is no ./other");
}

#[test]
#[cfg(target_os = "linux")]
fn a_leak_fails_under_any_build_and_a_build_without_the_checker_passes_nothing() {
    let body = |work: &str| {
        format!(
            "#include <stdlib.h>\nint add(int a, int b) {{ char *p = malloc(4); {work}; return a + b; }}"
        )
    };
    let (clean, leak, beyond) = (body("free(p)"), body("p = 0"), body("p[4] = 1; free(p)"));
    let class = [("beyond/add.c", &*beyond), ("clean/add.c", &clean), ("leak/add.c", &leak)];
    for build in ["", "build = 'cc -O0 *.c'", "build = 'cc -O0 *.c'\nany_exit = true"] {
        let sandbox = course(&format!("with = 'teacher'\nleaks = true\n{build}"));
        sandbox.write("teacher/add.h", "int add(int, int);");
        assert_eq!(
            marks(&sandbox, &class, 0),
            ["beyond,0,0", "clean,100,100", "leak,0,0"],
            "{build}"
        );
        assert!(sandbox.read("outputs/feedback/leak.txt").contains("8 byte(s) leaked"));
        if !build.is_empty() {
            let ran = sandbox.run("tests class/leak/add.c --build '$(command -pv cc) *.c'");
            ran.exits(1).says("--leaks cannot check it");
        }
    }
}

#[test]
fn feedback_quotes_the_students_code_and_neither_the_teachers_nor_a_path_in_the_cache() {
    let class = [
        ("wrong/add.c", "#include \"add.h\"\nint add(int a, int b) { return a + c; }"),
        ("wrong/add.h", "int add(int);"),
        ("void/add.c", ""),
        ("void/add.h", ""),
    ];
    for build in ["", "build = 'cc -g *.c'"] {
        let sandbox = course(&format!("with = 'teacher'\n{build}"));
        assert_eq!(marks(&sandbox, &class, 0), ["void,0,0", "wrong,0,0"]);
        let feedback = ["void", "wrong"]
            .map(|name| sandbox.read(format!("outputs/feedback/{name}.txt")))
            .concat();
        assert!(
            feedback.contains("return a + c;") && feedback.contains("driver.c:6"),
            "{feedback}"
        );
        assert!(!feedback.contains("770011") && !feedback.contains("caserun-cache"), "{feedback}");
    }
}

#[test]
fn one_makefile_of_a_students_builds_all_their_problems() {
    let sandbox =
        course("build = 'make'\nstart = './add'\n[problem.nop]\nbuild = 'make'\nstart = './nop'");
    sandbox.write_all("tests/nop", &[("1.in", ""), ("1.ans", "")]);
    let (add, nop) =
        (format!("{ADD}{}", DRIVER.replace("#include \"add.h\"", "")), "int main() {}");
    let class = [
        ("flat/Makefile", "all: add nop"),
        ("flat/add.c", &add),
        ("flat/nop.c", nop),
        ("nested/Makefile", "all:\n\tcc a/add.c -o add; cc n/nop.c -o nop"),
        ("nested/a/add.c", &add),
        ("nested/n/nop.c", nop),
    ];
    assert_eq!(marks(&sandbox, &class, 0), ["flat,100,100,200", "nested,100,100,200"]);
}
