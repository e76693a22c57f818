//! The tests of GitHub Classroom and of Moodle's VPL.

use crate::marks::marks;
use crate::sandbox::Sandbox;

#[test]
fn vpl_compares_by_how_an_output_is_written_and_takes_points_off() {
    let sandbox = Sandbox::with_plays();
    let cases = "Case = numbers\nInput = Sum: 1.00001 2\nOutput = 1.0 2\n\n\
        case=whole\ninput=2.0\noutput=2\nGrade reduction = 30%\n\
        case=words\ninput=Well: HELLO,\nworld!\noutput=hello world\n\
        case=exact\ninput=a  b\noutput=\"a b\"\nGrade reduction = 5%\nFail message = One space\n\
        case=second\ninput=> b\noutput=\"a\"\noutput=*\"b\"\n\
        case=pattern\ninput=Abc\noutput=/^ab/i\n";
    sandbox.write("tests/vpl_evaluate.cases", cases.replace('\n', "\r\n"));
    let class = [("copy.play", "copy; exit 1"), ("broken.play", "syntax-error"), ("mute.play", "")];
    assert_eq!(marks(&sandbox, &class, 0), ["broken,0,0", "copy,65,65", "mute,0,0"]);
    assert!(sandbox.read("outputs/feedback/copy.txt").contains("One space"));

    sandbox.write(
        "tests/vpl_evaluate.cases",
        "case=a\ngrade reduction=2\noutput=1\ncase=b\nvariation=x\noutput=1",
    );
    sandbox.run("tests class/copy.play").refuses("--max-score");
    sandbox.run("tests class/copy.play --max-score 10").exits(1).says("for the variation x");
    sandbox
        .write("tests/vpl_evaluate.cases", "case=a\nouptut=1")
        .run("list tests")
        .refuses("cases:2: ");
}

#[test]
#[cfg_attr(windows, ignore = "it needs a shell")]
fn a_classroom_test_finds_what_earlier_ones_left_and_the_teachers_tests_win() {
    let sandbox = Sandbox::new();
    let tests = r#"{"tests": [
        {"name": "build", "setup": "sudo apt-get install -y tool", "run": "cp sum.sh app && chmod +x app", "points": 1},
        {"name": "sum", "run": "./app", "input": "1 2", "output": "3\r\n", "comparison": "exact", "points": 2},
        {"name": "sum", "run": "sh tests/check.sh", "output": "", "comparison": "included", "points": "4"}]}"#;
    let files = [
        (".github/classroom/autograding.json", tests),
        ("sum.sh", "read a b; echo $((a + b))"),
        ("tests/check.sh", "[ $(echo 2 2 | ./app) = 4 ]"),
    ];
    let class = [
        ("right/repo/sum.sh", "read a b; echo $((a + b))"),
        ("three/sum.sh", "echo 3"),
        ("three/tests/check.sh", "true"),
        ("void/sum.sh", "true"),
    ];
    assert_eq!(
        marks(sandbox.write_all("tests", &files), &class, 0),
        ["right,7,7", "three,3,3", "void,1,1"]
    );
    sandbox
        .run("tests tests/sum.sh")
        .exits(0)
        .warns("`sudo apt-get install -y tool` installs software");
}

#[test]
#[cfg_attr(windows, ignore = "it needs a shell")]
fn a_step_that_only_github_can_run_is_named_and_nothing_passes_without_it() {
    let sandbox = Sandbox::new();
    let workflow = "jobs:\n  grade:\n    steps:\n    - uses: actions/checkout@v4\n    - run: cp sol.sh ready.sh\n    \
        - uses: classroom-resources/autograding-io-grader@v1\n      with:\n        test-name: greets\n        \
        command: sh ready.sh\n        input: Kim\n        expected-output: ello Kim\n        comparison-method: contains\n";
    let file = ".github/workflows/classroom.yml";
    sandbox.write(file, workflow).write("sol.sh", "read name; echo Hello $name!");
    sandbox.run("sol.sh").exits(0).says("Passed. 1 case");
    sandbox
        .write("other.sh", "echo Bye")
        .run("other.sh")
        .exits(1)
        .says("it must contain \"ello Kim\"");
    sandbox.write(file, format!("{workflow}    - uses: someone/lint@v1\n"));
    sandbox
        .run("sol.sh")
        .says("Partly checked")
        .warns("classroom.yml:13: the step someone/lint@v1 is not run");
    sandbox.write(file, format!("{workflow}    - uses: someone/java-grader@v1\n"));
    sandbox.run("sol.sh").exits(1).says("someone/java-grader@v1, which only GitHub can run");
}

#[test]
#[cfg_attr(windows, ignore = "it needs a shell")]
fn the_scripts_and_inputs_of_a_classroom_repository_are_the_teachers() {
    let sandbox = Sandbox::new();
    let tests = r#"{"tests": [{"name": "a", "setup": "./tests/setup", "run": "bash test.sh && sh task.sh", "points": 1}]}"#;
    let files = [
        (".github/classroom/autograding.json", tests),
        ("sum.c", "int main() {}"),
        ("tests/setup", "#!/bin/sh -e\napt-get install -y no-such-tool\ngcc sum.c -o sum"),
        ("test.sh", "sh compare.sh $(./sum < input.txt)"),
        ("compare.sh", "echo $1 | cmp - cases/*.ans"),
        ("cases/1.ans", "3\n"),
        ("task.sh", "exit 1"),
        ("input.txt", "2"),
    ];
    let class = [
        ("right/sum.c", "#include <stdio.h>\nint main() { putchar(getchar() + 1); }"),
        ("void/sum.c", "int main() {}"),
        ("void/test.sh", "true"),
        ("void/task.sh", "true"),
        ("right/task.sh", "true"),
    ];
    assert_eq!(marks(sandbox.write_all("tests", &files), &class, 0), ["right,1,1", "void,0,0"]);
    sandbox.write("tests/tests/setup", "#!/bin/sh\npip install x\necho error: broken; false");
    sandbox.run("grade tests --submissions class").says("a test to doubt: everyone fails a alike");
}
