//! Shapes as generators and validators, and `harden`.

use std::fs;

use crate::harness::{Bench, baseline, medians, show};

const SHAPES: [(&str, &str); 5] = [
    ("a list", "a[1e6]:-1e9..1e9"),
    ("a tree", "tree(2e5) w:1..1e9"),
    ("a graph", "graph(1e5, 2e5) connected w:1..1e9"),
    ("queries", "repeat 3e5 { 1 i:1..2e5 x:1..1e9 | 2 l:1..2e5 r:l..2e5 }"),
    ("a grid", "repeat 2000 { s[2000]:\"#.\" }"),
];

pub fn rounds(bench: &Bench) {
    const ROUNDS: usize = 1000;
    bench.compile("spawn_floor.c");
    fs::write(bench.path("pair.shape"), "a:1..1e9 b:1..1e9").unwrap();
    for source in ["sum.c", "sum.cpp"] {
        bench.compile(source);
        bench.shell("cp sum brute");
        let ours = |_| {
            bench.caserun(&format!(
                "stress ./sum --ref ./brute --shape pair.shape --count {ROUNDS} -j 1"
            ))
        };
        let bare = |_| {
            bench.shell(&format!(
                "for p in sum brute; do ./spawn_floor {ROUNDS} ./$p </dev/null >/dev/null; done"
            ))
        };
        let [least, ours] = medians(5, [&bare, &ours]);
        show(&format!("1,000 rounds of {source}"), ("bare starts", least), ("caserun", ours));
    }
}

/// Each figure is of a whole command, so it also holds the start of a program and the handling of each file.
pub fn throughput(bench: &Bench) {
    const COUNT: usize = 20;
    for (name, shape) in SHAPES {
        fs::write(bench.path("in.shape"), shape).unwrap();
        let write = |_| {
            let _ = fs::remove_dir_all(bench.path("tests"));
            bench.caserun(&format!(
                "gen in.shape tests --count {COUNT} --size max --ref true -j 1 --no-cache"
            ))
        };
        let [generating, validating] =
            medians(3, [&write, &|_| bench.caserun("tests --cmd true --shape in.shape")]);
        let files = fs::read_dir(bench.path("tests"))
            .unwrap()
            .map(|entry| entry.unwrap().metadata().unwrap().len());
        let megabytes = files.sum::<u64>() as f64 / 1e6;
        let [generated, validated] = [generating, validating].map(|seconds| megabytes / seconds);
        println!(
            "  {name:10} {megabytes:4.0} MB  generated at {generated:4.0} MB/s  validated at {validated:4.0} MB/s"
        );
    }
}

/// On the cases of `inputs/` that are older than those which `harden` has found.
pub fn hardening(bench: &Bench) {
    for (problem, source, cases) in
        [("money-copy", "money", 10), ("tier-rank", "tier", 10), ("comeback-king", "comeback", 9)]
    {
        let inputs = baseline("../../inputs").join(problem);
        bench.shell(&format!(
            "mkdir {problem}; ls '{}'/* | head -n {} | xargs -I FILE cp FILE {problem}",
            inputs.display(),
            2 * cases
        ));
        fs::copy(baseline(&format!("textbook_{source}.cpp")), bench.path("sol.cpp")).unwrap();
        let seconds = bench
            .caserun_failing_or_not(&format!("harden {problem} sol.cpp -p {problem} --no-cache"));
        assert!(bench.path(problem).join("harden-1.in").exists());
        println!("  {problem}, from an empty cache: {seconds:.1} s");
    }
}
