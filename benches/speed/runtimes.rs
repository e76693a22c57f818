//! Programs in Python and Java, where starting the runtime is most of the work.

use std::fs;

use crate::harness::{Bench, CASERUN, baseline, medians, show};
use crate::workflows::{wait_for_header, write_edit, write_sums};

/// The Python behind any shim, which would slow a loop down.
fn real_python(bench: &Bench) -> String {
    bench.shell("python3 -c 'import sys; print(sys.executable, end=\"\")' >python.txt");
    bench.read("python.txt")
}

pub fn stress_in_python(bench: &Bench) {
    const ROUNDS: usize = 300;
    let python = real_python(bench);
    bench.compile("sum.cpp");
    write_edit(bench, "sum.cpp", "sol.cpp", "solution");
    for name in ["two_numbers.py", "sum.py"] {
        fs::copy(baseline(name), bench.path(name)).unwrap();
    }
    let by_hand = format!(
        "for i in $(seq {ROUNDS}); do {python} two_numbers.py $i >in; ./sum <in >ours; {python} sum.py <in >theirs; diff ours theirs; done"
    );
    let sources = format!("stress sol.cpp --gen two_numbers.py --ref sum.py --count {ROUNDS} -j 1");
    bench.caserun(&sources);
    wait_for_header(bench);
    let [ours, theirs] =
        medians(3, [&|_| bench.caserun(&sources), &|_| bench.time("bash", &["-ec", &by_hand])]);
    show("300 rounds, helpers in Python", ("caserun", ours), ("loop", theirs));
}

/// `python3` on `PATH` must be a shim.
pub fn shim(bench: &Bench) {
    const CASES: usize = 100;
    write_sums(bench, "tests", CASES);
    fs::copy(baseline("sum.py"), bench.path("sum.py")).unwrap();
    let commands =
        [real_python(bench), "python3".to_owned()].map(|python| format!("{python} sum.py"));
    let run = |side: usize| {
        bench.time(CASERUN, &["tests", "--cmd", &commands[side], "-o", &format!("outputs{side}")])
    };
    let [real, shimmed] = medians(7, [&|_| run(0), &|_| run(1)]);
    bench.assert_all_accepted("outputs1", CASES);
    show("100 cases", ("interpreter", real), ("shim", shimmed));
    let charged = |folder| {
        let times = bench.column(folder, "cpu_ms");
        medians(CASES, [&|case| times[case].parse::<f64>().unwrap() / 1e3])[0]
    };
    show(
        "  CPU time reported for a case",
        ("interpreter", charged("outputs0")),
        ("shim", charged("outputs1")),
    );
}

pub fn grading_java(bench: &Bench) {
    const STUDENTS: usize = 20;
    write_sums(bench, "tests", 10);
    let source = fs::read_to_string(baseline("Main.java")).unwrap();
    for student in 0..STUDENTS {
        fs::create_dir_all(bench.path(&format!("class/s{student}"))).unwrap();
        fs::write(
            bench.path(&format!("class/s{student}/Main.java")),
            format!("{source}// {student}\n"),
        )
        .unwrap();
    }
    let by_hand = "for s in class/*; do javac -d built $s/Main.java; \
        for t in tests/*.in; do timeout 5 java -cp built Main <$t >out; diff -w out ${t%.in}.ans; done; done";
    let afresh = |_| {
        bench.shell("rm -rf cache outputs");
        bench.caserun("grade tests --submissions class")
    };
    let [ours, theirs] = medians(3, [&afresh, &|_| bench.shell(by_hand)]);
    bench.assert_all_accepted("outputs", STUDENTS * 10);
    show("20 students in Java, empty cache", ("caserun", ours), ("loop", theirs));
}
