//! The built-in solvers against the usual solutions.

use std::fs;

use crate::harness::{Bench, CASERUN, medians, show};

/// The stems of the cases in `folder`, in order.
fn stems(bench: &Bench, folder: &str) -> Vec<String> {
    let names = fs::read_dir(bench.path(folder)).unwrap().map(|entry| entry.unwrap().file_name());
    let mut stems: Vec<_> =
        names.filter_map(|name| Some(name.to_str()?.strip_suffix(".in")?.to_owned())).collect();
    stems.sort();
    stems
}

/// `long-valley` for `017-long-valley`.
fn family(stem: &str) -> &str {
    stem.split_once('-').unwrap().1
}

/// The median times of caserun and a baseline on one case, each as a process of its own.
fn race(bench: &Bench, problem: &str, baseline: &str, stem: &str, rounds: usize) -> [f64; 2] {
    let caserun = shell_words::quote(CASERUN);
    let times = medians(
        rounds,
        [
            &|_| {
                bench
                    .shell(&format!("exec {caserun} solve {problem} cases/{stem}.in >>{stem}.ours"))
            },
            &|_| bench.shell(&format!("exec ./{baseline} <cases/{stem}.in >>{stem}.theirs")),
        ],
    );
    assert_eq!(
        bench.read(&format!("{stem}.ours")),
        bench.read(&format!("{stem}.theirs")),
        "{stem}"
    );
    times
}

pub fn money_copy(bench: &Bench) {
    bench.compile("textbook_money.cpp");
    bench.caserun("gen money-copy cases --size max --count 60");
    let each =
        "for f in cases/*.in; do f=${f#*/}; ./textbook_money <cases/$f >$to/${f%.in}.out; done";
    let [ours, theirs] = medians(
        5,
        [
            &|round| {
                bench.settle();
                bench.caserun(&format!("cases -o ours{round}"))
            },
            &|round| bench.shell(&format!("to=theirs{round}; mkdir $to; {each}")),
        ],
    );
    bench.caserun("cases -o checked --expected theirs0");
    bench.assert_all_accepted("checked", 60);
    show("60 full-size cases", ("caserun", ours), ("textbook", theirs));

    let stems = stems(bench, "cases");
    let mut races: Vec<_> = stems
        .iter()
        .map(|stem| (family(stem), race(bench, "money-copy", "textbook_money", stem, 5)))
        .collect();
    races.sort_by(|(a, [a0, a1]), (b, [b0, b1])| a.cmp(b).then((a1 / a0).total_cmp(&(b1 / b0))));
    races.dedup_by_key(|(family, _)| *family);
    for (family, [ours, theirs]) in races {
        show(&format!("closest case, {family}"), ("caserun", ours), ("textbook", theirs));
    }
}

pub fn comeback_king(bench: &Bench) {
    bench.compile("textbook_comeback.cpp");
    bench.caserun("gen comeback-king cases --size max");
    for stem in stems(bench, "cases") {
        let [ours, theirs] = race(bench, "comeback-king", "textbook_comeback", &stem, 9);
        show(&format!("one Hard case, {}", family(&stem)), ("caserun", ours), ("textbook", theirs));
    }
    let (_, memory) = bench.caserun_with_memory("cases -o outputs");
    println!("  peak memory of a run over them all: {memory:.1} MiB");
}

/// The seconds of parsing and solving that the report gives for a case.
fn solve_time(bench: &Bench, case: &str, flags: &str) -> f64 {
    bench.caserun(&format!("{case} -o outputs{flags}"));
    bench.assert_all_accepted("outputs", 1);
    bench.column("outputs", "wall_ms")[0].parse::<f64>().unwrap() / 1e3
}

pub fn tier_rank(bench: &Bench) {
    bench.caserun("gen tier-rank cases --size max --count 1");
    let case = "cases/001-long-names.in";
    let read = |_| {
        let start = std::time::Instant::now();
        std::hint::black_box(fs::read(bench.path(case)).unwrap());
        start.elapsed().as_secs_f64()
    };
    let [reading, solving] = medians(31, [&read, &|_| solve_time(bench, case, "")]);
    show("1 MB case", ("reading", reading), ("parse+solve", solving));
    println!("  parse and solve: {:.0} MB/s", bench.read(case).len() as f64 / 1e6 / solving);
}

pub fn relaxed(bench: &Bench) {
    for problem in ["money-copy", "tier-rank", "comeback-king"] {
        let folders = ["max", "tenfold"].map(|size| {
            bench.caserun(&format!("gen {problem} {problem}-{size} --size {size}"));
            format!("{problem}-{size}")
        });
        for stem in stems(bench, &folders[0]) {
            let [small, large] = folders.each_ref().map(|folder| {
                let twin =
                    stems(bench, folder).into_iter().find(|other| family(other) == family(&stem));
                format!("{folder}/{}.in", twin.unwrap())
            });
            let time = |case| solve_time(bench, case, " --relaxed");
            let [small, large] = medians(5, [&|_| time(&small), &|_| time(&large)]);
            show(
                &format!("{problem}, {}", family(&stem)),
                ("full size", small),
                ("ten times", large),
            );
        }
    }
}
