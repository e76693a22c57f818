//! One problem among thousands, against the same problem alone.

use std::fs;

use crate::harness::{Bench, medians, show};

const PROBLEMS: usize = 2000;
const SOURCES: [(&str, &str); 2] = [
    (
        "c",
        "#include <stdio.h>\nint main(void) { int a, b; if (scanf(\"%d %d\", &a, &b) == 2) printf(\"%d\", a + b); }",
    ),
    ("sh", "read -r a b; echo $((a + b))"),
];
/// Each layout's name, and what comes before the source's extension and before a test's number.
const LAYOUTS: [(&str, &str, &str); 3] = [
    ("side by side", "NAME", "NAME_"),
    ("test/NAME/", "NAME", "test/NAME/"),
    ("a folder each", "NAME/main", "NAME/tests/"),
];

pub fn among_many(bench: &Bench) {
    for (extension, text) in SOURCES {
        for (layout, source, tests) in LAYOUTS {
            let folders = [("alone", 1), ("among", PROBLEMS)];
            for (folder, count) in folders {
                let _ = fs::remove_dir_all(bench.path(folder));
                for name in (0..count).map(|number| format!("p{number}x")) {
                    let write = |path: String, text: &str| {
                        let path = bench.path(folder).join(path.replace("NAME", &name));
                        fs::create_dir_all(path.parent().unwrap()).unwrap();
                        fs::write(path, text).unwrap();
                    };
                    write(format!("{source}.{extension}"), text);
                    for number in 1..=3 {
                        write(format!("{tests}{number}.in"), "1 2\n");
                        write(format!("{tests}{number}.ans"), "3\n");
                    }
                }
            }
            bench.settle();
            let run = |folder: &str| {
                bench.caserun(&format!(
                    "{folder}/{}.{extension} -o {folder}-outputs",
                    source.replace("NAME", "p0x")
                ))
            };
            let [alone, among] = medians(41, [&|_| run("alone"), &|_| run("among")]);
            bench.assert_all_accepted("among-outputs", 3);
            show(&format!("{extension}, {layout}"), ("alone", alone), ("among 2,000", among));
        }
    }
}
