//! How the time grows with the depth of folders, and with the numbers of rules, of solvers and of students.

use std::fs;

use crate::harness::{Bench, medians, show};
use crate::workflows::write_sums;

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

/// Every tenth student is wrong, and each hand-in differs from the others.
pub fn regrading(bench: &Bench) {
    write_sums(bench, "tests", 5);
    compare_sizes(bench, "students, with nothing changed", [200, 2000], |count| {
        let hand_in = |id: usize| {
            let folder =
                bench.path(&format!("class{count}/Student {id}_{id}_assignsubmission_file_"));
            let sign = if id.is_multiple_of(10) { '-' } else { '+' };
            fs::create_dir_all(&folder).unwrap();
            fs::write(folder.join("sum.sh"), format!("read a b; echo $((a {sign} b)) # {id}\n"))
                .unwrap();
            format!("Participant {id},Student {id},Submitted,,10.00,Yes\n")
        };
        let rows: String = (1..=count).map(hand_in).collect();
        let header = "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed";
        fs::write(bench.path(&format!("{count}.csv")), format!("{header}\n{rows}")).unwrap();
        let arguments = format!(
            "grade tests --submissions class{count} -o outputs{count} --roster {count}.csv \
             --gradebook upload{count}.csv --feedback feedback{count}.zip"
        );
        bench.caserun(&arguments);
        bench.settle();
        arguments
    });
}
