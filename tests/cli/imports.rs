//! Imports run one way, as docs/architecture.md says.

use std::fs;

use regex::Regex;

use crate::sandbox::PROJECT;

/// A module may import only from the rows below its own.
const ROWS: [&[&str]; 12] = [
    &["cli", "api"],
    &["workflow"],
    &["engine"],
    &["judge", "report"],
    &["open"],
    &["config"],
    &["build", "check", "builtin"],
    &["exec", "store"],
    &["model"],
    &["error"],
    &["fs"],
    &["text"],
];

fn row_of(module: &str) -> usize {
    let row = ROWS.iter().position(|row| row.contains(&module));
    row.unwrap_or_else(|| panic!("`{module}` has no row"))
}

/// Each file's top module, its name, and its code without the tests.
fn sources() -> impl Iterator<Item = (String, String, String)> {
    let entries = walkdir::WalkDir::new(format!("{PROJECT}/src")).into_iter().map(Result::unwrap);
    entries.filter_map(|entry| {
        let name = entry.relative_path().to_str()?.replace('\\', "/");
        let is_test_or_root = name.ends_with("tests.rs") || ["lib.rs", "main.rs"].contains(&&*name);
        let module = name.strip_suffix(".rs").filter(|_| !is_test_or_root)?.split('/').next()?;
        let code = fs::read_to_string(entry.path()).unwrap();
        let code = code.split("#[cfg(test)]\nmod tests {").next()?.to_owned();
        Some((module.to_owned(), name.clone(), code))
    })
}

#[test]
fn each_module_imports_only_from_the_rows_below_its_own() {
    let path = Regex::new(r"crate::(?:([a-z_]+)|\{([^}]*)\})").unwrap();
    let mut count = 0;
    for (module, name, code) in sources() {
        for found in path.captures_iter(&code) {
            let list = found.get(1).or(found.get(2)).unwrap().as_str();
            for import in list.split(',').filter_map(|item| item.trim().split([':', ' ']).next()) {
                assert!(
                    import == module || row_of(import) > row_of(&module),
                    "{name} imports {import}"
                );
                count += 1;
            }
        }
    }
    assert!(count > 200);
}

#[test]
fn the_model_does_no_work_and_only_os_knows_the_system() {
    for (module, name, code) in sources() {
        let uses = |words: &[&str]| words.iter().any(|word| code.contains(word));
        let does_work = uses(&["std::fs", "std::io", "std::process", "clap", "show::"]);
        assert!(module != "model" || !does_work, "{name}");
        let may_know = name.starts_with("exec/os/") || module == "fs";
        assert!(may_know || !uses(&["libc::", "rustix::", "std::os::", "unsafe {"]), "{name}");
    }
}
