//! The jobs of a contestant, a setter and a teacher, against how they are done without caserun.

use std::fs;
use std::path::Path;

use crate::harness::{Bench, CASERUN, baseline, medians, show};

/// Cases for the sum of two numbers.
pub fn write_sums(bench: &Bench, folder: &str, count: usize) {
    bench.shell(&format!(
        "mkdir -p {folder}; for i in $(seq {count}); do echo $i 5 >{folder}/$i.in; echo $((i + 5)) >{folder}/$i.ans; done"
    ));
}

/// A copy of a baseline that no cache has seen.
pub fn write_edit(bench: &Bench, source: &str, to: &str, edit: &str) {
    let text = fs::read_to_string(baseline(source)).unwrap();
    fs::create_dir_all(bench.path(to).parent().unwrap()).unwrap();
    fs::write(bench.path(to), format!("{text}const char *edit = \"{edit}\";\n")).unwrap();
}

/// It is compiled in the background, after the first run.
pub fn wait_for_header(bench: &Bench) {
    bench.shell("while pgrep -f '[c]aserun --precompile' >/dev/null; do sleep 0.2; done");
    bench.settle();
}

pub fn edit_to_verdict(bench: &Bench) {
    write_sums(bench, "tests", 4);
    let edit = |round: usize| write_edit(bench, "sum.cpp", "sol.cpp", &round.to_string());
    edit(100);
    println!("  the first run, from an empty cache: {:.0} ms", bench.caserun("sol.cpp") * 1e3);
    wait_for_header(bench);
    let by_hand = |flags| {
        bench.shell(&format!("g++ {flags} sol.cpp -o sol; for f in tests/*.in; do ./sol <$f | diff - ${{f%.in}}.ans; done"))
    };
    let after_an_edit = |round| {
        edit(round);
        bench.caserun("sol.cpp")
    };
    let [ours, theirs, alike] =
        medians(11, [&after_an_edit, &|_| by_hand("-O2"), &|_| by_hand("-O2 -std=gnu++20")]);
    bench.assert_all_accepted("outputs", 4);
    show("from an edit to four verdicts", ("caserun", ours), ("g++, loop", theirs));
    show("  with the loop in C++20 too", ("caserun", ours), ("g++, loop", alike));
    let [binary, source] = medians(
        41,
        [&|_| bench.caserun("tests --cmd ./sol -o built"), &|_| bench.caserun("sol.cpp")],
    );
    show("nothing changed", ("binary", binary), ("source", source));
}

pub fn stress(bench: &Bench) {
    const ROUNDS: usize = 500;
    bench.compile("two_numbers.cpp");
    bench.compile("sum.cpp");
    bench.shell("cp sum brute");
    let by_hand = format!(
        "for i in $(seq {ROUNDS}); do ./two_numbers $i >in; ./sum <in >ours; ./brute <in >theirs; diff ours theirs; done"
    );
    write_edit(bench, "two_numbers.cpp", "gen.cpp", "");
    write_edit(bench, "sum.cpp", "sol.cpp", "solution");
    write_edit(bench, "sum.cpp", "brute.cpp", "reference");
    let sources = format!("stress sol.cpp --gen gen.cpp --ref brute.cpp --count {ROUNDS} -j 1");
    bench.caserun(&sources);
    wait_for_header(bench);
    let [ours, theirs] =
        medians(9, [&|_| bench.caserun(&sources), &|_| bench.time("bash", &["-ec", &by_hand])]);
    show("500 rounds, all built before", ("caserun", ours), ("loop", theirs));
}

pub fn interaction(bench: &Bench) {
    bench.compile("chatter.c");
    bench.shell("mkdir cases; touch cases/1.in cases/1.ans; cp chatter interactor; mkfifo back");
    let caserun =
        |_| bench.caserun("cases --cmd ./chatter --interactor ./interactor --checker kattis");
    let bare = |_| bench.shell("./interactor asks <back | ./chatter >back");
    let [least, ours] = medians(15, [&bare, &caserun]);
    bench.assert_all_accepted("outputs", 1);
    show("100,000 exchanges", ("bare pipes", least), ("caserun", ours));
}

pub fn grading(bench: &Bench) {
    const STUDENTS: usize = 200;
    const PROBLEMS: [&str; 3] = ["a", "b", "c"];
    PROBLEMS.iter().for_each(|problem| write_sums(bench, &format!("tests/{problem}"), 20));
    for (class, extensions) in [("c", ["c", "c", "c"]), ("mixed", ["c", "c", "cpp"])] {
        let hand_in = |student: usize, attempt: usize| {
            for (problem, extension) in PROBLEMS.iter().zip(extensions) {
                let file = format!("{class}/s{student}/{problem}.{extension}");
                write_edit(bench, &format!("sum.{extension}"), &file, &format!("{file} {attempt}"));
            }
        };
        (0..STUDENTS).for_each(|student| hand_in(student, 0));
        let theirs = bench.shell(&format!(
            "for f in {class}/*/*; do case $f in *.c) gcc -O2 $f -o sol;; *) g++ -O2 $f -o sol;; esac; p=${{f##*/}}; \
             for t in tests/${{p%.*}}/*.in; do timeout 1 ./sol <$t >out; diff -w out ${{t%.in}}.ans; done; done"
        ));
        let grade = || {
            bench.settle();
            bench.caserun(&format!("grade tests --submissions {class} -o graded"))
        };
        show(&format!("class `{class}`, empty cache"), ("caserun", grade()), ("loop", theirs));
        let again = |round| {
            hand_in(7, round + 1);
            grade()
        };
        let [ours] = medians(3, [&again]);
        bench.assert_all_accepted("graded", STUDENTS * PROBLEMS.len() * 20);
        show("  after one student hands in again", ("caserun", ours), ("loop", theirs));
        bench.shell("rm -rf cache graded");
    }
}

/// Against `verifyproblem`, on the packages in `CASERUN_PACKAGES`, which is a list like `PATH`.
pub fn verifying(bench: &Bench) {
    let packages = std::env::var_os("CASERUN_PACKAGES").expect("CASERUN_PACKAGES names packages");
    for package in std::env::split_paths(&packages) {
        let name = package.file_name().unwrap().to_str().unwrap();
        // The peer takes only letters and digits for a package's name.
        bench.time("cp", &["-r", Path::to_str(&package).unwrap(), "package"]);
        let afresh = |_| {
            bench.shell("rm -rf cache outputs");
            let seconds = bench.caserun("verify package -o outputs");
            wait_for_header(bench);
            seconds
        };
        let peer = |_| {
            bench.shell("verifyproblem package -p submissions >log || true; grep -q tested: log")
        };
        let [ours, theirs] = medians(3, [&afresh, &peer]);
        show(&format!("{name}, empty cache"), ("caserun", ours), ("peer", theirs));
        let [ours] = medians(9, [&|_| bench.caserun("verify package -o outputs")]);
        show("  nothing changed", ("caserun", ours), ("peer", theirs));
        bench.shell("rm -rf package");
    }
}

/// The same jobs, against the caserun program in `CASERUN_EARLIER`. Each program has its own cache.
pub fn against_earlier(bench: &Bench) {
    let earlier =
        std::env::var("CASERUN_EARLIER").expect("CASERUN_EARLIER names a caserun program");
    let race = |work: &str, rounds, arguments: &str, prepare: &dyn Fn(usize)| {
        let time = |program: &str, side: &str, round| {
            prepare(round);
            let cache =
                format!("CASERUN_CACHE_DIR={}", bench.path(&format!("cache-{side}")).display());
            let output = format!("outputs-{side}");
            let words = [&cache, program].into_iter().chain(arguments.split(' '));
            let output = ["-o", &output].into_iter().filter(|_| !arguments.starts_with("stress"));
            let seconds = bench.time("env", &Vec::from_iter(words.chain(output)));
            wait_for_header(bench);
            seconds
        };
        let [then, now] = medians(
            rounds,
            [&|round| time(&earlier, "then", round), &|round| time(CASERUN, "now", round)],
        );
        show(work, ("earlier", then), ("now", now));
    };
    let afresh = |_| _ = bench.shell("rm -rf cache-* outputs-*");

    write_sums(bench, "tests", 4);
    race("edit", 15, "sol.cpp", &|round| {
        write_edit(bench, "sum.cpp", "sol.cpp", &round.to_string())
    });
    write_edit(bench, "two_numbers.cpp", "gen.cpp", "");
    write_edit(bench, "sum.cpp", "brute.cpp", "reference");
    race("stress", 15, "stress sol.cpp --gen gen.cpp --ref brute.cpp --count 500 -j 1", &|_| {});

    bench.compile("chatter.c");
    bench.shell("mkdir cases; touch cases/1.in cases/1.ans; cp chatter interactor");
    race(
        "interact",
        7,
        "cases --cmd ./chatter --interactor ./interactor --checker kattis",
        &|_| {},
    );

    write_sums(bench, "course/a", 20);
    let hand_in = |student: usize, edit: usize| {
        write_edit(bench, "sum.c", &format!("class/s{student}/a.c"), &format!("{student} {edit}"));
    };
    (0..60).for_each(|student| hand_in(student, 0));
    race("grade, empty cache", 5, "grade course --submissions class", &afresh);
    race("  one hands in again", 15, "grade course --submissions class", &|round| {
        hand_in(7, round + 1)
    });

    write_sums(bench, "package/data/secret", 100);
    bench.shell("echo 'limits: {time_limit: 1}' >package/problem.yaml");
    for name in ["a", "b", "c", "d", "e", "f"] {
        write_edit(bench, "sum.c", &format!("package/submissions/accepted/{name}.c"), name);
    }
    race("verify, empty cache", 7, "verify package", &afresh);
    race("  nothing changed", 41, "verify package", &|_| {});
}
