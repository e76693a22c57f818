//! `caserun grade`, and confinement.

use std::net::TcpListener;

use crate::sandbox::{PLAYS, Sandbox};
use crate::zips::zip;

const NOTING: &str = "try-append $cache/runs $in; say $in";

/// In both problems, each answer is its input.
fn course() -> Sandbox {
    let sandbox = Sandbox::with_plays();
    for case in ["echo/a", "echo/b", "echo/hidden/riddle", "합/c"] {
        let word = case.rsplit('/').next().unwrap();
        sandbox
            .write_all("tests", &[(&format!("{case}.in"), word), (&format!("{case}.ans"), word)]);
    }
    sandbox
}

fn sheet(sandbox: &Sandbox) -> Vec<String> {
    sandbox
        .read("outputs/marks.csv")
        .strip_prefix('\u{FEFF}')
        .unwrap()
        .lines()
        .map(str::to_owned)
        .collect()
}

#[test]
fn a_moodle_export_is_graded_whole() {
    let sandbox = course();
    let nested = zip(&[("work/ECHO.play", "copy"), ("work/\u{1112}\u{1161}\u{11B8}.play", "copy")]);
    sandbox.write(
        "class.zip",
        zip(&[
            ("김 하나_007_assignsubmission_file_/all.zip", &nested[..]),
            ("=Bo_12_assignsubmission_file_/hw1_echo.play", b"say a"),
            ("=Bo_12_assignsubmission_file_/notes.pdf", b""),
            ("Cy_13_assignsubmission_file_/echo.play", b"syntax-error"),
        ]),
    );
    let ran = sandbox
        .run("grade tests --submissions class.zip")
        .exits(0)
        .says("Found 3 students and 2 problems.");
    ran.warns("=Bo: notes.pdf was not judged");
    let lines = [
        "student,id,echo,합,total",
        "'=Bo,12,33.333333,0,33.333333",
        "Cy,13,0,0,0",
        "김 하나,\"=\"\"007\"\"\",100,100,200",
    ];
    assert_eq!(sheet(&sandbox), lines);
    assert_eq!(sandbox.columns("verdict")[9..], ["MISSING", "MISSING", "AC"]);
    assert!(
        sandbox.read("outputs/feedback/Cy.txt").contains("echo.play:1: error: this is no play")
    );

    sandbox.run("grade tests --submissions class.zip --sheet marks.xlsx").exits(0);
    let mut workbook =
        zip::ZipArchive::new(std::fs::File::open(sandbox.path("marks.xlsx")).unwrap()).unwrap();
    let texts = std::io::read_to_string(workbook.by_name("xl/sharedStrings.xml").unwrap()).unwrap();
    assert!(
        ["<t>007</t>", "<t>=Bo</t>", "<t>김 하나</t>"].iter().all(|text| texts.contains(text)),
        "{texts}"
    );
}

#[test]
fn canvas_names_folders_and_patterns_are_understood() {
    for (files, submissions, student) in [
        (["c/ann_LATE_5_901_echo-1.play", "c/ann_5_902_합.play"], "c", "ann,5"),
        (["c/ann/Echo/main.play", "c/ann/deep/er/합.play"], "c", "ann"),
        (["c/echo/9-ann.play", "c/합/9-ann.play"], "'c/{problem}/{id}-{student}.*'", "ann,9"),
    ] {
        let sandbox = course();
        sandbox
            .write_all("", &files.map(|name| (name, "copy")))
            .run(&format!("grade tests --submissions {submissions}"))
            .exits(0);
        assert_eq!(sheet(&sandbox)[1..], [format!("{student},100,100,200")]);
    }
}

#[test]
fn what_cannot_be_judged_is_never_a_zero() {
    let sandbox = course();
    sandbox.write_all(
        "c",
        &[
            ("ann/echo.play", "copy"),
            ("ann/echo (1).play", "say a"),
            ("ann/합.play", "copy"),
            ("bo/echo.play", "copy"),
        ],
    );
    sandbox
        .run("grade tests --submissions c")
        .exits(1)
        .says("echo.play would get 100, and echo (1).play would get 33.333333");
    assert_eq!(sheet(&sandbox)[1..], ["ann,,100,", "bo,100,0,100"]);
}

#[test]
fn marks_come_from_groups_and_feedback_keeps_secrets() {
    let sandbox = course();
    let groups = "[[problem.echo.group]]\nname = 'open'\nmatch = '?.in'\npoints = 3\nscoring = 'sum'\n\
                  [[problem.echo.group]]\nname = 'closed'\nmatch = 'hidden'\npoints = 7";
    sandbox.write("config.toml", format!("{PLAYS}{groups}"));
    sandbox.write_all(
        "c",
        &[
            ("ann/echo.play", "warn saw $in; if $in a say a; unless $in a say not $in"),
            ("zed/echo.play", "copy"),
        ],
    );
    sandbox.run("grade tests --submissions c --hide 'hidden/**' --feedback notes").exits(0);
    assert_eq!(sheet(&sandbox)[1..], ["ann,1.5,0,1.5", "zed,10,0,10"]);
    let feedback = sandbox.read("notes/ann.txt");
    assert!(
        ["1.5 / 10", "Wrong answer on echo/b.in", "saw b", "Wrong answer on a hidden case"]
            .iter()
            .all(|text| feedback.contains(text)),
        "{feedback}"
    );
    assert!(!feedback.contains("riddle") && !feedback.contains("zed"), "{feedback}");

    sandbox.run("grade tests --submissions c --hide hiden").refuses("--hide matches no case");
    sandbox
        .write("notes/zed.txt", "mine")
        .run("grade tests --submissions c --feedback notes")
        .refuses("not feedback that caserun wrote");
    sandbox.run("grade tests --submissions c --sheet c/marks.csv").refuses("only ever read");
}

#[test]
fn only_what_has_changed_runs_again() {
    let sandbox = course();
    let grade = |flags: &str| {
        sandbox.run(&format!("grade tests --submissions c --no-confine -j 1 {flags}")).exits(0);
        sandbox.take_notes("runs")
    };
    sandbox.write_all("c", &[("ann/echo.play", NOTING), ("bo/echo.play", "syntax-error")]);
    assert_eq!(grade(""), "abriddle");
    sandbox.write("c/cy/합.play", NOTING).take_notes("builds");
    assert_eq!((grade(""), sandbox.take_notes("builds")), ("c".to_owned(), "x".to_owned()));
    sandbox.write("tests/echo/b.in", "d").write("tests/echo/a.ans", "no");
    assert_eq!(grade(""), "d");
    sandbox.write_all("c", &[("bo/echo.play", "say no"), ("cy/합.play", "")]);
    grade("--only BO");
    assert_eq!(
        sheet(&sandbox)[1..],
        ["ann,33.333333,0,33.333333", "bo,33.333333,0,33.333333", "cy,0,100,100"]
    );
    sandbox.run("grade tests --submissions c --only bob").refuses("did you mean `bo`?");
}

#[test]
fn only_never_leaves_another_student_a_wrong_mark_or_none() {
    let sandbox = course();
    sandbox.write_all("c", &[("ann/echo.play", "copy"), ("bo/echo.play", "say a")]);
    let grade = |flags: &str| {
        sandbox.run(&format!("grade tests --submissions c --sheet marks.csv {flags}"))
    };
    grade("").exits(0);
    let whole = sandbox.read("marks.csv");
    grade("--only ann -o elsewhere").refuses("to keep the other students' marks from");
    grade("--report marks.csv").refuses("both the sheet and a report");
    grade("--filter a.in");
    grade("--only ann").exits(0).warns("so every student is graded again");
    assert_eq!(sandbox.read("marks.csv"), whole);
}

#[test]
fn a_slip_with_hide_reveals_nothing() {
    let sandbox = course();
    sandbox.write_all("c", &[("ann/echo.play", "copy"), ("bo/echo.play", "say a")]);
    let grade = |flags: &str| sandbox.run(&format!("grade tests --submissions c {flags}"));
    grade("--hide b.in --hide hiden").refuses("matches no case: hiden");
    grade("").exits(0);
    grade("--only ann --hide hidden").refuses("other students' feedback");
    grade("--hide hidden").exits(0);
    for forgetful in ["--only bo", ""] {
        grade(forgetful).exits(0).warns("hidden stays hidden");
        assert!(!sandbox.read("outputs/feedback/bo.txt").contains("riddle"));
    }
}

#[test]
fn a_damaged_zip_is_no_zero_and_a_misspelt_table_is_named() {
    let sandbox = course();
    sandbox.write("config.toml", format!("{PLAYS}[problem.ecko]\ntime_limit = '1s'"));
    sandbox.write_all("c", &[("kim_su_1/echo.play", "copy"), ("kim_su_1/rest.zip", "PK\x03\x04")]);
    let ran = sandbox.run("grade tests --submissions 'c/{student}_{id}'").exits(1);
    ran.says("not known whether rest.zip holds").warns("[problem.ecko] is not used");
    assert_eq!(sheet(&sandbox)[1..], ["kim_su,1,100,,"]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs gcc")]
fn a_solution_in_several_files_is_built_whole() {
    let sandbox = course();
    let files = [
        ("합.c", "#include \"util.h\"\nint main(void) { say(); }"),
        ("util.h", "void say(void);"),
        ("util.c", "#include <stdio.h>\nvoid say(void) { puts(\"c\"); }"),
    ];
    for (number, (name, text)) in files.into_iter().enumerate() {
        sandbox.write(format!("c/ann/{name}"), text).write(format!("c/bo_5_{number}_{name}"), text);
    }
    sandbox.run("grade tests --submissions c").exits(0);
    assert_eq!(sheet(&sandbox)[1..], ["ann,,0,100,100", "bo,5,0,100,100"]);
}

#[test]
fn shards_merge_to_the_same_sheet() {
    let sandbox = course();
    sandbox
        .write_all("c", &[("ann_1_2_echo.play", "say a"), ("bo_3_4_합.play", "copy")])
        .run("grade tests --submissions c")
        .exits(0);
    for shard in 1..=2 {
        sandbox
            .run(&format!("grade tests --submissions c --shard {shard}/2 -o s{shard}"))
            .exits(0)
            .says("No sheet");
    }
    sandbox.run("report s1/report.csv s2/report.csv --sheet merged.csv");
    assert_eq!(sandbox.read("merged.csv"), sandbox.read("outputs/marks.csv"));
}

#[test]
#[cfg_attr(any(not(target_os = "linux"), portable), ignore = "it needs Landlock")]
fn a_confined_solution_touches_only_its_own_folder() {
    let sandbox = course();
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let root = sandbox.path("").display().to_string();
    let deeds = [
        format!("if-file {root}tests/합/c.ans"),
        format!("if-file {root}c/zed/합.play"),
        format!("if-file {root}outputs/.caserun"),
        format!("if-writable {root}config.toml"),
        format!("if-writable {root}new-file"),
        format!("if-reachable {}", server.local_addr().unwrap()),
    ];
    for (number, deed) in deeds.iter().enumerate() {
        sandbox.write(
            format!("c/s{number}/합.play"),
            format!("{deed} exit 1; write own </dev/stdin; say <own"),
        );
    }
    sandbox
        .write("c/thief/합.play", format!("include {root}c/zed/합.play"))
        .write("c/zed/합.play", "copy");
    let verdicts = |flags: &str| {
        let ran = sandbox.run(&format!("grade tests/합 --submissions c {flags}"));
        (sandbox.columns("verdict").join(" "), ran.stderr.contains("cannot"))
    };
    let (confined, has_gaps) = verdicts("");
    if !has_gaps {
        assert_eq!(confined, "AC AC AC AC AC AC ERROR AC");
    }
    assert_eq!(verdicts("--no-confine").0, "RE RE RE RE RE RE AC AC");
}
