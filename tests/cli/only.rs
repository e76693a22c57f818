//! `grade --only` never leaves marks from two standards in one sheet.

use crate::marks::{course, marks};
use crate::sandbox::Sandbox;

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
#[cfg_attr(windows, ignore = "it needs bash")]
fn only_grades_everyone_once_a_driver_or_what_lies_beside_it_has_changed() {
    let sandbox = course(&["echo"]);
    sandbox.write("config.toml", "[language.shell]\nrun = 'bash drive.sh {source}'");
    sandbox.write("drive.sh", "bash \"$1\"").write("lib/part.sh", "");
    marks(&sandbox, &[("kim/echo.sh", "cat"), ("lee/echo.sh", "cat")], 0);
    let only = "grade tests --submissions class --only kim";
    sandbox.write("class/lee/echo.sh", "").run(only).exits(0);
    assert!(sandbox.read("outputs/marks.csv").contains("lee,100"));
    for file in ["drive.sh", "lib/part.sh", "lib/part.tpp"] {
        sandbox.write(file, "true").run(only).warns("every student is graded again");
    }
}
