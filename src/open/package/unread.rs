//! The table of the formats that caserun knows by sight, and does not read.

use std::path::{Path, PathBuf};

use super::signs::{has_any, says_any};
use crate::error::{Error, error};
use crate::fs;
use crate::text::show;

struct Format {
    name: &'static str,
    main_file: &'static str,
    /// The main file must have one of these words, if there are any.
    words: &'static [&'static str],
    /// One of these must be beside it, if there are any.
    neighbours: &'static [&'static str],
    /// Whether its own tool would make tests.
    makes_tests: fn(&Path) -> bool,
}

const FORMATS: [Format; 7] = [
    Format {
        name: "rime",
        main_file: "PROBLEM",
        words: &["problem("],
        neighbours: &[],
        makes_tests: |root| {
            let has_generator =
                |folder: PathBuf| says_any(&folder.join("TESTSET"), &["_generator("]);
            fs::entries(root).any(has_generator)
        },
    },
    Format {
        name: "DMOJ",
        main_file: "init.yml",
        words: &["test_cases", "archive:"],
        neighbours: &[],
        makes_tests: |root| says_any(&root.join("init.yml"), &["generator", "archive:"]),
    },
    Format {
        name: "pisek",
        main_file: "config",
        words: &["[task]", "[tests]"],
        neighbours: &[],
        makes_tests: |_| true,
    },
    Format {
        name: "sinol",
        main_file: "config.yml",
        words: &[],
        neighbours: &["prog"],
        makes_tests: |root| {
            fs::entries(&root.join("prog")).any(|file| fs::name_of(&file).contains("ingen"))
        },
    },
    Format {
        name: "rbx",
        main_file: "problem.rbx.yml",
        words: &[],
        neighbours: &[],
        makes_tests: |root| says_any(&root.join("problem.rbx.yml"), &["enerator"]),
    },
    Format {
        name: "Terry",
        main_file: "task.yaml",
        words: &[],
        neighbours: &["managers"],
        makes_tests: |_| true,
    },
    Format {
        name: "task-maker TOML",
        main_file: "task.toml",
        words: &[],
        neighbours: &["gen", "sol"],
        makes_tests: |_| true,
    },
];

/// A package in one of these formats.
pub struct Unread {
    root: PathBuf,
    format: &'static Format,
}

impl Unread {
    pub fn at(root: &Path) -> Option<Self> {
        let fits = |format: &&Format| {
            let file = root.join(format.main_file);
            file.is_file()
                && (format.words.is_empty() || says_any(&file, format.words))
                && (format.neighbours.is_empty() || has_any(root, format.neighbours))
        };
        FORMATS.iter().find(fits).map(|format| Self { root: root.to_owned(), format })
    }

    /// The one that `path` is, or whose tests it is.
    pub fn around(path: &Path) -> Option<Self> {
        let written =
            path.ancestors().take(3).map(|above| if above == "" { Path::new(".") } else { above });
        let resolved = fs::resolve(path);
        written.chain(resolved.ancestors().take(3)).find_map(Self::at)
    }

    pub fn is_main_file(name: &str) -> bool {
        FORMATS.iter().any(|format| format.main_file == name)
    }

    pub fn makes_tests(&self) -> bool {
        (self.format.makes_tests)(&self.root)
    }

    pub fn sentence(&self) -> String {
        format!(
            "{} is a {} package, a format that caserun does not read",
            show::path(&self.root),
            self.format.name
        )
    }

    /// For a command that takes its files as loose cases.
    pub fn warning(&self) -> String {
        let unmade =
            if self.makes_tests() { ", and the tests that it makes may be missing" } else { "" };
        format!("{}: its checker and limits were not applied{unmade}", self.sentence())
    }

    /// For a command that needs a package.
    pub fn refusal(&self) -> Error {
        error!("{}", self.sentence()).with_help("`caserun PACKAGE SOLUTION` runs its stored cases")
    }
}
