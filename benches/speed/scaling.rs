//! How the time grows with the depth of folders, and with the numbers of rules and of solvers.

use std::fs;

use crate::harness::{Bench, medians, show};

const INPUT: &str = "1 1\nGold 100%\nGold\n";

/// `prepare` sets up the work of one size, and returns the arguments that do it.
fn compare_sizes(bench: &Bench, work: &str, sizes: [usize; 2], prepare: impl Fn(usize) -> String) {
    let [small, large] = sizes.map(prepare);
    let [first, second] = medians(5, [&|_| bench.caserun(&small), &|_| bench.caserun(&large)]);
    show(work, (&sizes[0].to_string(), first), (&sizes[1].to_string(), second));
}

pub fn all(bench: &Bench) {
    compare_sizes(bench, "one case, folders deep", [100, 1000], |depth| {
        let folder = bench.path(&format!("deep{depth}/{}", "a/".repeat(depth)));
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("1.in"), INPUT).unwrap();
        format!("deep{depth} -o outputs{depth}")
    });
    compare_sizes(bench, "rules, with a case for each", [1000, 3000], |count| {
        fs::create_dir(bench.path(&format!("ruled{count}"))).unwrap();
        let rule = |number| {
            fs::write(bench.path(&format!("ruled{count}/x{number:04}a.in")), INPUT).unwrap();
            format!("[[rule]]\nmatch = 'x{number:04}*.in'\nproblem = 'tier-rank'\n")
        };
        fs::write(bench.path(&format!("{count}.toml")), (0..count).map(rule).collect::<String>())
            .unwrap();
        format!("ruled{count} -c {count}.toml -o outputs-ruled")
    });
    compare_sizes(bench, "solvers in `report`, five cases", [1000, 10_000], |count| {
        let row = |number| format!("{}.in,sum,s{},AC\n", number / count, number % count);
        let rows: String = (0..5 * count).map(row).collect();
        fs::write(
            bench.path(&format!("{count}.csv")),
            format!("case,problem,solver,verdict\n{rows}"),
        )
        .unwrap();
        format!(
            "report {count}.csv -v --report r.html --report r.md --report r.xml --report r.json"
        )
    });
}
