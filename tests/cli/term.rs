//! A teacher's term: decisions, the roster, the way back to the course site, and what a whole class shows.

use std::io::read_to_string;

use crate::marks::{course, marks};
use crate::sandbox::{PLAYS, Ran, Sandbox};

const GRADE: &str = "grade tests --submissions class";

fn decide(sandbox: &Sandbox, decisions: &[&str]) {
    let tables =
        decisions.iter().map(|keys| format!("[[decision]]\n{}\n", keys.replace("; ", "\n")));
    sandbox.write("config.toml", String::from_iter(tables) + PLAYS);
}

/// The tables that a grading has printed, as a teacher would copy them.
fn printed_decisions(ran: &Ran) -> String {
    let lines = ran.stdout.lines().map(str::trim);
    Vec::from_iter(lines.filter(|line| line.contains(" = ") || *line == "[[decision]]")).join("\n")
}

#[test]
fn decisions_hold_through_every_regrading_and_each_has_its_reason() {
    let sandbox = course(&["echo"]);
    let class = [("ann/echo.play", "say a"), ("bo/echo.play", ""), ("cy/echo.play", "copy")];
    assert_eq!(
        marks(sandbox.write("late/b.play", "copy"), &class, 0),
        ["ann,50,50", "bo,0,0", "cy,100,100"]
    );
    decide(
        &sandbox,
        &[
            "student = 'ANN'; problem = 'echo'; mark = 80; reason = '=Oral exam'",
            "student = 'bo'; file = 'late/b.play'; reason = 'By mail'",
            "student = 'bo'; factor = 0.9",
        ],
    );
    let lines = [
        "ann,80,80,echo: the mark was set to 80 (=Oral exam)",
        "bo,90,90,echo: b.play was judged (By mail). echo: the mark was multiplied by 0.9",
        "cy,100,100,",
    ];
    let ran = sandbox.run(&format!("{GRADE} --only cy")).exits(0);
    ran.says("ann: echo from 50 to 80, since a decision has changed");
    assert!(
        sandbox.read("outputs/feedback/ann.txt").contains(
            "80 / 100\n  By your teacher's decision, the mark was set to 80 (=Oral exam)."
        )
    );
    assert_eq!(marks(&sandbox, &[], 0), lines);

    for shard in [1, 2] {
        sandbox.run(&format!("{GRADE} --shard {shard}/2 -o part{shard}")).exits(0);
    }
    sandbox.run("report part1/report.csv part2/report.csv --sheet merged.csv").exits(0);
    assert_eq!(sandbox.read("merged.csv"), sandbox.read("outputs/marks.csv"));

    for (keys, refusal) in [
        ("student = 'anne'; mark = 1", "config.toml:1:1: there is no student `anne`"),
        ("student = 'ann'; problem = 'eco'; mark = 1", "there is no problem `eco`"),
        ("student = 'ann'; file = 'gone.play'", "ann has no file gone.play"),
        ("student = 'ann'; factor = 90", "a factor is a number from 0 to 2"),
        (
            "student = 'ann'; mark = 1; [[decision]]; student = 'ann'; mark = 2",
            "has a `mark` for this student",
        ),
    ] {
        decide(&sandbox, &[keys]);
        sandbox.run(GRADE).refuses(refusal);
    }
}

#[test]
fn the_printed_decisions_settle_every_empty_cell() {
    let sandbox = course(&["echo"]);
    let class =
        [("two/x.play", "say a"), ("two/y.play", "copy"), ("\"kim\" 하나/echo.ipynb", "{}")];
    let class = class.map(|(name, text)| {
        (if cfg!(windows) { name.trim_start_matches("\"kim\" ") } else { name }, text)
    });
    // The teacher's own file of that name must not be taken for the student's.
    let ran = sandbox.write_all("class", &class).write("y.play", "").run(GRADE).exits(1);
    sandbox.write("config.toml", format!("{}\n{PLAYS}", printed_decisions(&ran)));
    let lines = marks(&sandbox, &[], 0);
    assert!(
        lines.iter().any(|line| line.starts_with("two,100,100,\"echo: y.play was judged")),
        "{lines:?}"
    );
    assert!(
        lines.iter().any(|line| line.contains(",0,0,echo: the mark was set to 0")),
        "{lines:?}"
    );
}

#[test]
fn moodles_worksheet_comes_back_with_only_its_grades_changed() {
    let sandbox = course(&["echo"]);
    let class = [
        ("Kim Hana_11_assignsubmission_file_/echo.play", "say a"),
        ("Kim Hana_12_assignsubmission_file_/echo.ipynb", ""),
        ("Left Early_99_assignsubmission_file_/echo.play", "copy"),
    ];
    let worksheet = |[half, none]: [&str; 2]| {
        format!(
            "\u{FEFF}ID,\"Vollständiger Name\",Status,Bewertung,Bestwertung,Änderbar,Kommentar\r\n\
             Teilnehmer/in11,\"Kim Hana\",\"Abgegeben - 2 Stunden zu spät\",{half},\"15,00\",Ja,\"a,\n\"\"b\"\"\"\r\n\
             Teilnehmer/in12,\"Kim Hana\",Abgegeben,,\"15,00\",Ja,\r\n\
             Teilnehmer/in13,\"No_Work\",\"Keine Abgabe - 3 Tage überfällig\",{none},\"15,00\",Ja,\r\n"
        )
    };
    sandbox.write_all("class", &class).write("roster.csv", worksheet(["", ""]));
    let grade = format!("{GRADE} --roster roster.csv");
    let ran = sandbox.run(&format!("{grade} --gradebook up.csv --feedback back.zip")).exits(1);
    ran.warns("Left Early is not on the roster");
    assert_eq!(sandbox.read("up.csv"), worksheet(["\"7,50\"", "\"0,00\""]));
    let sheet = sandbox.read("outputs/marks.csv");
    assert!(
        sheet.contains("Kim Hana (11),11,50,50,2 Stunden zu spät\n")
            && sheet.contains("No_Work,13,0,0,echo: nothing was handed in\n"),
        "{sheet}"
    );
    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(sandbox.path("back.zip")).unwrap()).unwrap();
    for (name, total) in [("Kim Hana_11", "Total: 50"), ("No Work_13", "Total: 0")] {
        let file = zip.by_name(&format!("{name}_assignsubmission_file_/feedback.txt")).unwrap();
        assert!(read_to_string(file).unwrap().contains(total));
    }
    sandbox.run(&format!("{grade} --gradebook roster.csv")).refuses("roster.csv is only ever read");
    sandbox
        .write("mine.zip", "x")
        .run(&format!("{grade} --feedback mine.zip"))
        .refuses("is not feedback");
}

#[test]
fn canvas_gets_the_total_in_the_assignment_that_is_named() {
    let sandbox = course(&["echo", "other"]);
    let class = [("leeann_LATE_501_7_echo.play", "copy"), ("parkbo_502_8_echo.play", "say a")];
    let gradebook = |[ann, bo]: [&str; 2]| {
        let text = format!(
            "Student;ID;SIS Login ID;Section;Quiz (31);Lab 2 (32);Current Score\n\
             \x20   Points Possible;;;;5,00;10,00;(read only)\nLee, Ann;501;al;A;4,00;{ann};80\nPark, Bo;502;bp;A;;{bo};\nCho, Cy;503;cc;A;;EX;\n"
        );
        Vec::from_iter(
            "\u{FEFF}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes),
        )
    };
    sandbox.write_all("class", &class).write("roster.csv", gradebook(["", "9,00"]));
    let grade = format!("{GRADE} --roster roster.csv --gradebook up.csv");
    sandbox.run(&grade).refuses("has several assignments: Quiz, Lab 2");
    sandbox.run(&format!("{grade} --assignment 'lab 2'")).exits(0).warns("replaces 1 grade");
    assert_eq!(std::fs::read(sandbox.path("up.csv")).unwrap(), gradebook(["5,00", "2,50"]));
    assert!(sandbox.read("outputs/marks.csv").contains("other: nothing was handed in. late\n"));
}

#[test]
fn a_plain_roster_gives_names_and_no_zero_to_one_whose_work_may_be_misnamed() {
    let sandbox = course(&["echo"]);
    let class = [
        ("0020241.play", "copy"),
        ("hw_20242_final.play", "say a"),
        ("lee bo.play", "copy"),
        ("choi_cyy.play", "copy"),
    ];
    let roster = "번호,학번,이름\n1,20241,김하나\n2,20242,박둘\n3,20243,Bo Lee\n4,20244,Cy Choi\n5,20245,정다섯\n";
    sandbox.write_all("class", &class).write("roster.csv", encoding_rs::EUC_KR.encode(roster).0);
    sandbox.run(&format!("{GRADE} --roster roster.csv --gradebook up.csv")).exits(1);
    let filled = "번호,학번,이름,total\n1,20241,김하나,100.00\n2,20242,박둘,50.00\n3,20243,Bo Lee,100.00\n4,20244,Cy Choi\n5,20245,정다섯,0.00\n";
    assert_eq!(
        std::fs::read(sandbox.path("up.csv")).unwrap(),
        *encoding_rs::EUC_KR.encode(filled).0
    );
    sandbox
        .write("roster.csv", "name,id\nA,1\nB,1")
        .run(&format!("{GRADE} --roster roster.csv"))
        .refuses("roster.csv:3: the id 1 is on line 2");
}

#[test]
fn a_title_above_a_roster_is_no_student_and_stays_in_the_gradebook() {
    let sandbox = course(&["echo"]);
    let title = "Data structures, spring\n\nCourse name;CS101\nName;ID;Year";
    sandbox
        .write("class/2601.play", "copy")
        .write("roster.csv", format!("{title}\nLee, Ann;2601.0;1\n"));
    sandbox
        .run(&format!("{GRADE} --roster roster.csv --gradebook up.csv"))
        .exits(0)
        .warns("not scaled");
    assert_eq!(sandbox.read("up.csv"), format!("{title};total\nLee, Ann;2601.0;1;100,00\n"));
}

#[test]
fn a_hand_in_that_may_be_anothers_or_is_not_in_the_export_gives_no_mark() {
    let sandbox = course(&["echo"]);
    let class =
        [("2602_Ann Lee/echo.play", "copy"), ("2603/echo.play", "copy"), ("Cy/echo.play", "say 0")];
    sandbox
        .write_all("class", &class)
        .write("roster.csv", "name,id\nAnn Lee,2601\nBo,2602\nCy,2603");
    let cells = |roster| {
        sandbox.run(&format!("{GRADE} --roster {roster}")).exits(1);
        sandbox.read("outputs/marks.csv")
    };
    let sheet = cells("roster.csv");
    for row in ["Ann Lee,2601,,,", "Bo,2602,,,", "Cy,2603,,,", "2602_Ann Lee,,100,100"] {
        assert!(sheet.contains(row), "{sheet}");
    }
    let worksheet = "ID,Name,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet\n\
        Teilnehmer 1,Di,Abgegeben,,10,Ja,1. Mai 2026,-\nTeilnehmer 2,Ed,Keine Abgabe,,10,Ja,-,1. Mai 2026";
    sandbox.write("moodle.csv", worksheet);
    let sheet = cells("moodle.csv");
    assert!(sheet.contains("Di,1,,,") && sheet.contains("Ed,2,0,0"), "{sheet}");
}

#[test]
fn the_class_shows_a_wrong_test_shared_mistakes_and_the_setting_that_would_help() {
    let sandbox = course(&["echo"]);
    sandbox.write("tests/echo/c.in", "c").write("tests/echo/c.ans", "see");
    let class = [
        ("ann.play", "copy"),
        ("bo.play", "say $in"),
        ("cy.play", "if $in a say A; unless $in a say $in"),
        ("di.play", "unless $in a say $in; if $in a say A"),
    ];
    let ran =
        sandbox.write_all("class", &class).run(&format!("{GRADE} --report class.html")).exits(0);
    let doubt = "a test to doubt: nobody passes echo/c.in, and 4 of 4 give the same other answer: line 1: expected \"see\", got \"c\"";
    ran.says(doubt).says("cy, di fail echo/a.in\n");
    sandbox.write("class/ed.play", "say Letter: $in").write("class/flo.play", "say Letter: $in");
    sandbox
        .run(GRADE)
        .says("by a prompt before the answer: ed, flo")
        .says("ed, flo: new in the sheet");
    sandbox.remove("class/ed.play").remove("class/flo.play");
    assert!(sandbox.read("class.html").contains("a test to doubt"));
    assert!(
        sandbox
            .read("outputs/feedback/ann.txt")
            .contains("66.67 / 100\n  Wrong answer on echo/c.in")
    );

    sandbox
        .write("tests/echo/c.ans", "c")
        .write("class/bo.play", "say Letter: $in")
        .remove("class/di.play");
    let ran = sandbox.run(GRADE).says(
        "--checker ending would accept those who fail only by a prompt before the answer: bo",
    );
    let ran = ran.says("ann: echo from 66.67 to 100, since the tests or the settings have changed; it no longer fails echo/c.in");
    let ran = ran
        .says("bo: echo from 66.67 to 0, since the hand-in has changed")
        .says("di, ed, flo: no longer in the sheet");
    assert!(!ran.stdout.contains("doubt") && !sandbox.has("outputs/feedback/di.txt"));
}

#[test]
fn a_copy_under_other_names_is_noted_and_keeps_its_mark() {
    let sandbox = course(&["echo"]);
    let play = |[left, right]: [&str; 2], comment: &str| {
        format!("copy\n{comment}\n{}", format!("if {left} {right} say 1;").repeat(5))
    };
    let (original, copy, other) = (
        play(["x", "y"], ""),
        play(["p", "q"], "# my own work").replace(';', " ;  "),
        play(["x", "7"], ""),
    );
    let ran = sandbox
        .write_all(
            "class",
            &[
                ("ann.play", &original),
                ("bo.play", &copy),
                ("cy.play", &other),
                ("di.play", "copy"),
                ("ed.play", "copy"),
            ],
        )
        .run(GRADE);
    ran.exits(0)
        .says("the same but for spacing, comments and names, in 1 group")
        .says("echo: ann, bo\n");
    assert_eq!(marks(&sandbox, &[], 0)[1], "bo,100,100");
}
