//! Imports run one way, as docs/architecture.md says.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use regex_lite::Regex;

use crate::sandbox::PROJECT;

/// A module may import only from the rows below its own.
const ROWS: [&[&str]; 13] = [
    &["cli", "api"],
    &["workflow"],
    &["engine"],
    &["judge", "report"],
    &["open"],
    &["config"],
    &["build", "check", "builtin"],
    &["exec", "store"],
    &["model"],
    &["shape"],
    &["error"],
    &["fs"],
    &["text", "dice"],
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
        let is_test_or_root = name.ends_with("tests.rs")
            || name.contains("/tests/")
            || ["lib.rs", "main.rs"].contains(&&*name);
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

#[test]
fn the_files_of_the_upper_half_import_each_other_in_no_circle() {
    let sibling = Regex::new(r"(?m)^use ((?:super::)+)(?:([a-z_]+)|\{([^}]*)\}|[A-Z])").unwrap();
    let upper = ["cli", "workflow", "engine", "report", "open", "config"];
    let mut imports = BTreeMap::<String, BTreeSet<String>>::new();
    for (_, name, code) in sources().filter(|(module, ..)| upper.contains(&module.as_str())) {
        let path: Vec<_> =
            name.trim_end_matches(".rs").trim_end_matches("/mod").split('/').collect();
        let children =
            code.lines().filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod "));
        let mut used: BTreeSet<_> = children
            .map(|child| format!("{}/{}", path.join("/"), child.trim_end_matches(';')))
            .collect();
        for found in sibling.captures_iter(&code) {
            let parent = path[..path.len() - found[1].matches("super").count()].join("/");
            let items = found.get(2).or(found.get(3)).map_or("Item", |items| items.as_str());
            for item in items.split(',').map(|item| item.trim().split(':').next().unwrap()) {
                // Whatever is no file of its own is an item of the parent.
                let file = format!("{PROJECT}/src/{parent}/{item}");
                let is_module = item.starts_with(char::is_lowercase)
                    && [format!("{file}.rs"), file].iter().any(|path| fs::exists(path).unwrap());
                used.insert(if is_module { format!("{parent}/{item}") } else { parent.clone() });
            }
        }
        imports.insert(path.join("/"), used);
    }
    assert!(imports.len() > 100);
    // Files that import none of the others are taken away, until only a circle can be left.
    while let Some(last) = imports
        .iter()
        .find(|(_, used)| used.iter().all(|file| !imports.contains_key(file)))
        .map(|(file, _)| file.clone())
    {
        imports.remove(&last);
    }
    assert!(imports.is_empty(), "{imports:#?}");
}
