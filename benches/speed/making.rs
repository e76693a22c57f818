//! Making a package's tests.

use std::path::Path;

use crate::harness::{Bench, medians, show};

/// Against `bt generate` or Library Checker's `generate.py`, on the packages in `CASERUN_PACKAGES`.
pub fn against_peers(bench: &Bench) {
    let packages = std::env::var_os("CASERUN_PACKAGES").expect("CASERUN_PACKAGES names packages");
    for package in std::env::split_paths(&packages) {
        let name = package.file_name().unwrap().to_str().unwrap();
        let path = package.display();
        let (copy, peer) = match package.ancestors().find(|above| has_generate_py(above)) {
            Some(root) => (
                format!("cp -r '{0}/common' '{0}'/*.py . && cp -r '{path}' all/p", root.display()),
                "python3 generate.py all/p/info.toml",
            ),
            // caserun's `gen` runs no validators and no visualizers, so the peer is spared them. Its
            // exit code is 1 after any warning.
            None => (
                format!("cp -rL '{path}' all/p && rm -rf all/p/data"),
                "cd all/p && TMPDIR=$PWD/../tmp bt generate --no-validators --no-visualizer -j 2 2>&1 \
                 | grep 'cases generated'",
            ),
        };
        let clear = format!("rm -rf all cache tests common && mkdir -p all/tmp && {copy}");
        let ours = |_| bench.caserun("gen all/p tests");
        let afresh = |round| {
            bench.shell(&clear);
            ours(round)
        };
        let theirs = |_| {
            bench.shell(&clear);
            bench.shell(&format!("({peer}) >log 2>&1"))
        };
        let [peer, cold] = medians(3, [&theirs, &afresh]);
        show(&format!("{name}, empty cache"), ("caserun", cold), ("peer", peer));
        let [warm] = medians(9, [&ours]);
        show("  nothing changed", ("caserun", warm), ("peer", peer));
    }
}

fn has_generate_py(folder: &Path) -> bool {
    folder.join("generate.py").is_file() && folder.join("common").is_dir()
}

/// The peak memory of making one test, whose answer is a copy of its input.
pub fn memory(bench: &Bench) {
    bench.shell(
        "mkdir -p p/gen p/sol && echo '{infile: \"\", outfile: \"\"}' >p/task.yaml && echo 'exec cat' >p/sol/solution.sh \
         && echo 'yes 12345678 | head -c $1' >p/gen/generator.sh",
    );
    for mebibytes in [2, 20, 200] {
        bench.shell(&format!("rm -rf cache tests; echo {} >p/gen/GEN", mebibytes << 20));
        let (seconds, peak) = bench.caserun_with_memory("gen p tests");
        assert_eq!(bench.path("tests/input0.ans").metadata().unwrap().len(), mebibytes << 20);
        println!("  a test of {mebibytes} MiB: {seconds:.2} s, {peak:.1} MiB");
    }
}
