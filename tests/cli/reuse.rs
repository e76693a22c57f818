//! Nothing is reused once something that decides it has changed, with real compilers and scripts.
#![cfg(unix)]

use std::fs;
use std::io::{BufRead, BufReader};

use proptest::prelude::*;

use crate::sandbox::{Sandbox, repetitions, seeded};

const MAIN_C: &str = "#include <stdio.h>\n#include \"k.h\"\n#include <d.h>\nint f(void);\n\
    int main(void) { printf(\"%d\\n\", K + D + F + f()); }\n";
const MAIN_SH: &str = "for part in \"$(dirname \"$0\")\"/lib/*.sh; do . \"$part\"; done; echo $n\n";
const FLAGS: &str = "--compile-flags '-Ii1 -Ii2 driver.c @flags'";
const C: &str = "p/submissions/accepted/c";
const SHELL: &str = "p/submissions/accepted/sh";

/// The files that a history may write, each with its text for the number `#`. At 0, every output is right.
const FILES: [(&str, &str); 9] = [
    ("C/k.h", "#define K #"),
    ("i1/k.h", "#define K #"),
    ("i2/d.h", "#define D #"),
    ("i1/d.h", "#define D #"),
    ("driver.h", "#define R #"),
    ("flags", "-DF=#"),
    ("SHELL/lib/a.sh", "n=#"),
    ("SHELL/lib/b.sh", "n=#"),
    ("SHELL/lib/c.sh", "n=#"),
];

#[derive(Clone, Debug)]
enum Change {
    Write(usize, u8),
    /// The file becomes a link to one elsewhere, which holds the text.
    Link(usize, u8),
    Rename(usize, usize),
    Remove(usize),
}

fn path_of(file: usize) -> String {
    FILES[file].0.replace("SHELL", SHELL).replace('C', C)
}

fn apply(change: &Change, sandbox: &Sandbox) {
    let text = |file: usize, number: u8| {
        FILES[file].1.trim_end_matches('#').to_owned() + &format!("{number}\n")
    };
    match *change {
        Change::Write(file, number) => _ = sandbox.write(path_of(file), text(file, number)),
        Change::Link(file, number) => {
            let target = format!("p/far/{file}-{number}");
            let _ = fs::remove_file(sandbox.path(path_of(file)));
            sandbox.write(&target, text(file, number)).link(&path_of(file), sandbox.path(&target));
        }
        Change::Rename(from, to) => {
            _ = fs::rename(sandbox.path(path_of(from)), sandbox.path(path_of(to)))
        }
        Change::Remove(file) => _ = fs::remove_file(sandbox.path(path_of(file))),
    }
}

fn world() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_all(
        "p",
        &[
            ("problem.yaml", "limits:\n  time_limit: 5\n"),
            ("data/secret/1.in", ""),
            ("data/secret/1.ans", "0"),
        ],
    );
    sandbox.write_all(
        "",
        &[("driver.c", "#include \"driver.h\"\nint f(void) { return R; }\n"), ("i1/none", "")],
    );
    sandbox.write(format!("{C}/main.c"), MAIN_C).write(format!("{SHELL}/main.sh"), MAIN_SH);
    [0, 2, 4, 5, 6].into_iter().for_each(|file| apply(&Change::Write(file, 0), &sandbox));
    sandbox
}

fn commands(sandbox: &Sandbox) -> [String; 4] {
    let root = sandbox.path("").display().to_string();
    let in_package =
        FLAGS.replace("-I", "-I../").replace("driver", "../driver").replace('@', "@../");
    let run = format!("p {C}/main.c {SHELL}/main.sh {FLAGS}");
    let grade = format!("grade {root}p --submissions p/submissions/accepted {FLAGS}");
    [format!("{run} --failed"), run, format!("verify p {in_package}"), grade]
}

fn change() -> impl Strategy<Value = Change> {
    let file = || 0..FILES.len();
    prop_oneof![
        4 => (file(), 0..3_u8).prop_map(|(file, number)| Change::Write(file, number)),
        1 => (file(), 0..3_u8).prop_map(|(file, number)| Change::Link(file, number)),
        1 => (6..9_usize, 6..9_usize).prop_map(|(from, to)| Change::Rename(from, to)),
        1 => prop::sample::select(&[0, 1, 3, 7, 8][..]).prop_map(Change::Remove),
    ]
}

proptest! {
    #![proptest_config(seeded(1 + repetitions() as u32 / 50))]

    #[test]
    fn every_command_gives_what_it_would_without_a_cache(history in prop::collection::vec(change(), 6)) {
        let sandbox = world();
        for change in [Change::Write(0, 0)].iter().chain(&history) {
            apply(change, &sandbox);
            for (number, command) in commands(&sandbox).iter().enumerate() {
                let [kept, fresh] = [format!("-o o{number}"), "-o fresh --no-cache".to_owned()].map(|flags| {
                    let _ = fs::remove_dir_all(sandbox.path("fresh"));
                    sandbox.run(&format!("{command} {flags} --report r.csv"));
                    sandbox.columns_of("r.csv", "solver verdict answer")
                });
                prop_assert_eq!(kept, fresh, "{} after {:?}", command, change);
            }
        }
    }
}

#[test]
fn every_change_that_matters_makes_watch_run_again() {
    let sandbox = world();
    let mut child = sandbox.start(&format!("{} --watch", commands(&sandbox)[1]));
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut next_headline =
        || lines.find(|line| line.starts_with("Passed") || line.starts_with("Failed")).unwrap();
    assert!(next_headline().starts_with("Passed"));
    let history = [
        (Change::Write(3, 1), "Failed"),
        (Change::Remove(3), "Passed"),
        (Change::Write(7, 1), "Failed"),
        (Change::Link(7, 0), "Passed"),
        (Change::Remove(0), "Failed"),
        (Change::Write(1, 0), "Passed"),
        (Change::Write(4, 1), "Failed"),
    ];
    for (change, headline) in history {
        apply(&change, &sandbox);
        assert!(next_headline().starts_with(headline), "{change:?}");
    }
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn a_header_that_a_source_only_asks_about_is_noticed() {
    let sandbox = Sandbox::new();
    let source = "#include <stdio.h>\nint main(void) {\n#if __has_include(\"../d.h\")\nputs(\"d\");\n#endif\n}\n";
    sandbox.case("1", "", "").write("src/a.c", source).run("inputs src/a.c").exits(0);
    sandbox.write("d.h", "").run("inputs src/a.c --failed").exits(1);
}

#[test]
fn a_plain_run_reuses_nothing_that_a_command_has_made() {
    let sandbox = Sandbox::new();
    sandbox.write_all("", &[("inputs/1.in", ""), ("ref.sh", ". ./k.sh"), ("k.sh", "echo 1")]);
    sandbox.run("--cmd 'echo 1' --ref 'sh ref.sh'").exits(0);
    sandbox.write("k.sh", "echo 2").run("--cmd 'echo 1' --ref 'sh ref.sh'").exits(1);
}

#[test]
fn a_script_that_reaches_above_its_folder_is_never_reused_but_can_be_sharded() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "", "1").case("2", "", "1").write("lib/n.sh", "n=1");
    sandbox.write("mine/a.sh", ". \"$(dirname \"$0\")/../lib/n.sh\"; echo $n");
    for shard in [1, 2] {
        sandbox.run(&format!("inputs mine/a.sh --shard {shard}/2 -o s{shard}")).exits(0);
    }
    sandbox.run("report s1/report.csv s2/report.csv").exits(0);
    sandbox.run("inputs mine/a.sh").exits(0);
    sandbox.write("lib/n.sh", "n=2").run("inputs mine/a.sh --failed").exits(1);
}

#[test]
fn a_file_of_flags_is_noticed_whatever_its_name() {
    for name in ["{flags}", "-flags"] {
        let sandbox = Sandbox::new();
        let source = "#include <stdio.h>\nint main(void) { printf(\"%d\", K); }";
        sandbox.case("1", "", "1").write("src/a.c", source);
        let run = format!("inputs src/a.c --compile-flags=@{name}");
        sandbox.write(name, "-DK=1").run(&run).exits(0);
        sandbox.write(name, "-DK=2").run(&run).exits(1).says("1 WA");
    }
}

#[test]
fn a_precompiled_header_never_hides_an_edit() {
    let sandbox = Sandbox::new();
    let source = "#include \"word.h\"\n#include <stdio.h>\nint main(void) { puts(WORD); }";
    sandbox.case("1", "", "a").write("sol.c", source).write("word.h", "#define WORD \"a\"");
    sandbox.shell("gcc -O2 word.h && caserun sol.c && touch -t 200001010000 word.h.gch").exits(0);
    sandbox.write("word.h", "#define WORD \"b\"").run("sol.c").refuses("word.h.gch is older");
    sandbox.shell("gcc -O2 word.h && caserun sol.c").exits(1);
}

#[test]
fn a_part_of_the_script_that_starts_every_solution_is_noticed() {
    let sandbox = Sandbox::new();
    sandbox.write("config.toml", "[language.shell]\nrun = 'bash course/start.sh {source}'");
    sandbox.write("course/start.sh", format!(". '{}'", sandbox.path("course/part.sh").display()));
    sandbox.case("1", "", "a").write("src/sol.sh", "");
    sandbox.write("course/part.sh", "echo a").run("inputs src/sol.sh").exits(0);
    sandbox.write("course/part.sh", "echo b").run("inputs src/sol.sh --failed").exits(1);
}

#[test]
fn a_package_file_above_a_script_for_node_is_noticed() {
    let sandbox = Sandbox::new();
    sandbox.write("config.toml", "[language.javascript]\ncompile = 'true'\nrun = 'cat {source}'");
    sandbox.case("1", "", "a").write("project/src/sol.js", "a");
    sandbox.run("inputs project/src/sol.js").exits(0);
    sandbox.write("project/package.json", "{}");
    sandbox.run("inputs project/src/sol.js --failed").says("0 rows carried over");
}

#[test]
fn a_script_that_may_load_code_from_anywhere_is_never_reused() {
    let sandbox = Sandbox::new();
    let table = |name| format!("[language.{name}]\ncompile = 'true'\nrun = 'true {{source}}'\n");
    sandbox.write("config.toml", ["python", "javascript", "shell"].map(table).concat());
    sandbox.case("1", "", "").write("e/package.json", r#"{"name": "own", "exports": {}}"#);
    for (file, text, carried) in [
        ("a/sol.py", "from sys import stdin, path", 0),
        ("a/sol.py", "import sys as s; s.path.append(place)", 0),
        ("a/sol.py", "exec(open(place).read())", 0),
        ("a/sol.py", "import sys; path = []", 1),
        ("b/sol.js", "require('/lib/part.js')", 0),
        ("d/sol.js", "require('./.lib/part')", 0),
        ("e/src/sol.js", "require('own/part')", 0),
        ("c/sol.sh", "source /lib/part.sh", 0),
    ] {
        sandbox.write(file, text).run(&format!("inputs {file}")).exits(0);
        sandbox.run(&format!("inputs {file} --failed")).says(&format!("; {carried} row"));
    }
}

#[test]
fn a_library_folder_that_is_passed_through_to_the_linker_is_noticed() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "", "").write("src/a.c", "int code(void); int main(void) { return code(); }");
    for code in [0, 1] {
        sandbox.write("code.c", format!("int code(void) {{ return {code}; }}"));
        sandbox.shell("mkdir -p lib && gcc -c code.c && ar rc lib/libcode.a code.o").exits(0);
        sandbox.run("inputs src/a.c --compile-flags='-Wl,-Llib -lcode'").exits(code);
        sandbox.run("inputs src/a.c --compile-flags=-Wl,-Llib,-lcode").exits(code);
        sandbox
            .write("flags", "-Llib -lcode")
            .run("inputs src/a.c --compile-flags=@flags")
            .exits(code);
    }
}

#[test]
fn a_compiled_module_beside_a_script_is_noticed() {
    let sandbox = Sandbox::new();
    sandbox.write("config.toml", "[language.python]\ncompile = 'true'\nrun = 'true {source}'\n");
    sandbox.case("1", "", "").write("a/sol.py", "import k").write("a/k.so", "1");
    sandbox.run("inputs a/sol.py").exits(0);
    sandbox.write("a/k.so", "22").run("inputs a/sol.py --failed").says("; 0 rows");
}

#[test]
#[cfg(unix)]
fn what_a_build_script_reads_outside_its_folder_is_noticed() {
    for flag in ["", "-I$LIBRARY/../lib"] {
        let sandbox = Sandbox::with_plays();
        let build = format!("#!/bin/sh\ngcc {flag} -o run v.c");
        let files = [
            ("problem.yaml", "validation: custom"),
            (".timelimit", "5"),
            ("data/secret/1.in", ""),
            ("data/secret/1.ans", ""),
            ("submissions/accepted/a.play", ""),
            ("output_validators/v/v.c", "#include <code.h>\nint main(void) { return CODE; }"),
            ("output_validators/v/build", &build),
        ];
        sandbox.write_all("p", &files);
        let variable = if flag.is_empty() { "CPATH" } else { "LIBRARY" };
        for (code, exit) in [(42, 0), (43, 1)] {
            sandbox.write("lib/code.h", format!("#define CODE {code}"));
            sandbox.shell(&format!("{variable}=$PWD/lib caserun verify p")).exits(exit);
        }
    }
}

#[test]
fn shards_and_watch_say_when_they_cannot_see_all_that_a_script_loads() {
    use std::io::Read;
    let sandbox = Sandbox::new();
    sandbox.write("config.toml", "[language.python]\ncompile = 'true'\nrun = 'true {source}'\n");
    sandbox.case("1", "", "").write("a/sol.py", "sys.path").write("b/sol.py", "");
    sandbox.run("inputs a/sol.py --shard 1/2").warns("cannot tell if one changes between shards");
    assert!(!sandbox.run("inputs b/sol.py --shard 1/2").stderr.contains("between shards"));
    let mut child = sandbox.start("inputs a/sol.py --watch");
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    lines.find(|line| line.starts_with("Passed")).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    let mut warnings = String::new();
    child.stderr.take().unwrap().read_to_string(&mut warnings).unwrap();
    assert!(warnings.contains("--watch misses a change to one"), "{warnings}");
}

#[test]
#[cfg_attr(windows, ignore = "it needs gcc")]
fn a_file_of_flags_without_a_library_keeps_its_place() {
    let sandbox = Sandbox::new();
    sandbox
        .case("1", "", "")
        .write("src/a.c", "int main(void) { return CODE; }")
        .write("flags", "-DCODE=1");
    sandbox.run("inputs src/a.c --compile-flags='@flags -UCODE -DCODE=0'").exits(0);
}
