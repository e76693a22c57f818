//! The README and the docs say what the program does.

use std::fs;
use std::path::{Path, PathBuf};

use crate::sandbox::{PROJECT, Sandbox};

fn pages() -> Vec<(PathBuf, String)> {
    let docs = walkdir::WalkDir::new(format!("{PROJECT}/docs")).into_iter();
    let paths = docs
        .map(|entry| entry.unwrap().into_path())
        .chain(["README.md", "README.ko.md"].map(|name| Path::new(PROJECT).join(name)));
    let pages = paths.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn blocks(language: &str) -> Vec<String> {
    let of_page = |(_, text): (_, String)| -> Vec<_> {
        let fenced = text.split("```").skip(1).step_by(2);
        fenced
            .filter_map(|block| Some(block.strip_prefix(language)?.strip_prefix('\n')?.to_owned()))
            .collect()
    };
    let blocks: Vec<_> = pages().into_iter().flat_map(of_page).collect();
    assert!(blocks.len() >= 3, "too few {language} blocks");
    blocks
}

/// A line's words up to its first time or memory figure, which differs from run to run.
fn steady_words(line: &str) -> Vec<&str> {
    let words: Vec<_> = line.split_whitespace().collect();
    let unit = words.iter().position(|word| ["ms", "s", "MiB"].contains(word));
    words[..unit.map_or(words.len(), |unit| unit - 1)].to_vec()
}

#[test]
#[cfg_attr(any(not(target_os = "linux"), portable), ignore = "it needs a shell, gcc and Landlock")]
fn every_transcript_is_what_its_commands_print() {
    for transcript in blocks("console") {
        let sandbox = Sandbox::new();
        sandbox
            .shell(&format!("cd '{PROJECT}'; cp -R config.toml inputs docs \"$OLDPWD\""))
            .exits(0);
        let transcript = transcript.replace("cargo run --release", "caserun").replace("/tmp/", "");
        let (commands, shown): (Vec<_>, Vec<_>) =
            transcript.lines().partition(|line| line.starts_with("$ "));
        let ran =
            sandbox.shell(&commands.iter().map(|line| &line[2..]).collect::<Vec<_>>().join("\n"));
        // Whether the kernel can confine a program is not the manual's business.
        let complaints: Vec<_> =
            ran.stderr.lines().filter(|line| !line.contains("confine")).collect();
        assert_eq!(complaints, [""; 0], "{transcript}");
        let printed: Vec<_> = ran.stdout.lines().map(steady_words).collect();
        assert_eq!(
            printed,
            shown.into_iter().map(steady_words).collect::<Vec<_>>(),
            "{}",
            ran.stdout
        );
    }
}

#[test]
fn every_config_example_loads() {
    let named = [
        "sol.cpp",
        "fast.cpp",
        "tests/test_stack.py",
        "data/1.txt",
        "data/1.want",
        "teacher/stack/Makefile",
    ];
    for config in blocks("toml") {
        Sandbox::with_cases(1)
            .write_all("", &named.map(|file| (file, "")))
            .write("config.toml", config)
            .run("list")
            .exits(0)
            .says("with an expected file");
    }
}

#[test]
fn every_flag_of_a_run_is_documented() {
    let page = fs::read_to_string(format!("{PROJECT}/docs/configuration.md")).unwrap();
    let help = Sandbox::new().run("run --help").exits(0).stdout;
    let declarations = help.lines().map(str::trim).filter(|line| line.starts_with('-'));
    let words = declarations.flat_map(|line| line.split([' ', ',']).take(3));
    let flags: Vec<_> = words.filter(|word| word.len() > 1 && word.starts_with('-')).collect();
    assert!(flags.contains(&"--config") && flags.contains(&"-c"), "{flags:?}");
    for flag in flags.into_iter().filter(|flag| !["-h", "--help"].contains(flag)) {
        assert!(["`", " "].iter().any(|end| page.contains(&format!("`{flag}{end}"))), "{flag}");
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    for (path, text) in pages() {
        for target in text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap()) {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let content =
                fs::read(path.with_file_name(file)).unwrap_or_else(|_| panic!("{target}"));
            let heading = format!("# {}\n", anchor.replace('-', " "));
            assert!(
                anchor.is_empty()
                    || String::from_utf8_lossy(&content).to_lowercase().contains(&heading),
                "{target}"
            );
        }
    }
}
