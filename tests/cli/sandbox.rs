//! A scratch folder for each test, and ways to run the program in it.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::thread::sleep;
use std::time::Duration;

use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

pub const CASERUN: &str = env!("CARGO_BIN_EXE_caserun");
pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

/// A tier-rank case: ten users, of whom three are Gold.
pub const INPUT: &str = "10 2\nGold 3\nIron 100%\nIron\n";
pub const ANSWER: &str = "4 10\n";

/// A working folder, and a cache beside it.
pub struct Sandbox(TempDir, TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap())
    }

    pub fn cache(&self) -> &Path {
        self.1.path()
    }

    /// With `inputs/1.in` to `inputs/COUNT.in`, which all pass.
    pub fn with_cases(count: usize) -> Self {
        let sandbox = Self::new();
        for number in 1..=count {
            sandbox.case(&number.to_string(), INPUT, ANSWER);
        }
        sandbox
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn case(&self, stem: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> &Self {
        self.write(format!("inputs/{stem}.in"), input).write(format!("inputs/{stem}.ans"), answer)
    }

    /// Made by `sh`: a file that this process had open for writing could still be busy.
    pub fn script(&self, name: &str, body: &str) -> &Self {
        self.write("script.draft", format!("#!/bin/sh\n{body}\n"));
        self.shell(&format!("cat script.draft >{name}; rm script.draft")).exits(0);
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    pub fn link(&self, name: &str, target: impl AsRef<Path>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
        self
    }

    /// Adds `./misbehave`, built from `tests/programs`.
    pub fn with_misbehave(self) -> Self {
        static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
            let build = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
            let source = format!("{PROJECT}/tests/programs/misbehave.rs");
            let mut rustc = Command::new("rustc");
            assert!(
                rustc
                    .args(["--edition=2024", &source])
                    .current_dir(&build)
                    .status()
                    .unwrap()
                    .success()
            );
            let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("misbehave");
            fs::rename(build.path().join("misbehave"), &program).unwrap();
            program
        });
        self.link("misbehave", &*PROGRAM);
        self
    }

    pub fn read(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn has(&self, name: impl AsRef<Path>) -> bool {
        self.path(name).symlink_metadata().is_ok()
    }

    /// Every regular file below `folder`, with its content.
    pub fn files(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let entries = walkdir::WalkDir::new(self.path(folder)).into_iter().map(Result::unwrap);
        let files = entries.filter(|entry| entry.file_type().is_file());
        files
            .map(|file| (file.relative_path().to_owned(), fs::read(file.path()).unwrap()))
            .collect()
    }

    /// The `.out` files below `folder`.
    pub fn outputs(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let mut files = self.files(folder);
        files.retain(|name, _| name.extension().is_some_and(|extension| extension == "out"));
        files
    }

    pub fn copy_from(&self, folder: impl AsRef<Path>) -> &Self {
        for entry in walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap) {
            if entry.file_type().is_file() {
                self.write(entry.relative_path(), fs::read(entry.path()).unwrap());
            }
        }
        self
    }

    pub fn command(&self, program: &str) -> Command {
        let folder = Path::new(CASERUN).parent().unwrap().display();
        let mut command = Command::new(program);
        command
            .current_dir(&self.0)
            .env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap()));
        command.env_remove("CI").env_remove("NO_COLOR").env("CASERUN_CACHE_DIR", self.cache());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// `arguments` are split like shell words.
    pub fn start(&self, arguments: &str) -> Child {
        self.command(CASERUN).args(shell_words::split(arguments).unwrap()).spawn().unwrap()
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::wait_for(self.start(arguments))
    }

    pub fn run_with_stdin(&self, arguments: &str, stdin: impl AsRef<[u8]>) -> Ran {
        let mut child = self.start(arguments);
        child.stdin.take().unwrap().write_all(stdin.as_ref()).unwrap();
        Ran::wait_for(child)
    }

    /// Runs a script, with caserun on `PATH`.
    pub fn shell(&self, script: &str) -> Ran {
        Ran::wait_for(self.command("sh").args(["-c", script]).spawn().unwrap())
    }

    /// Some columns of each row of a CSV, joined by spaces.
    pub fn columns_of(&self, report: &str, columns: &str) -> Vec<String> {
        let mut reader = csv::Reader::from_path(self.path(report)).unwrap();
        let rows = reader.deserialize::<BTreeMap<String, String>>().map(Result::unwrap);
        rows.map(|row| {
            columns.split(' ').map(|name| row[name].as_str()).collect::<Vec<_>>().join(" ")
        })
        .collect()
    }

    pub fn columns(&self, columns: &str) -> Vec<String> {
        self.columns_of("outputs/report.csv", columns)
    }

    /// Waits until a solver has written its process id to `file`.
    pub fn pid_in(&self, file: &str) -> u32 {
        eventually(|| self.has(file) && self.read(file).ends_with('\n'));
        self.read(file).trim().parse().unwrap()
    }

    pub fn signal(&self, child: &Child, name: &str) {
        self.shell(&format!("kill -{name} {}", child.id())).exits(0);
    }
}

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn wait_for(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in:\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn warns(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in:\n{}", self.stderr);
        self
    }

    /// Exit 2, with `text` in the error.
    #[track_caller]
    pub fn refuses(self, text: &str) -> Self {
        self.exits(2).warns(text)
    }
}

/// Waits for what must happen sooner or later. The bound only keeps a failure from hanging.
#[track_caller]
pub fn eventually(condition: impl Fn() -> bool) {
    let happened = (0..6000).any(|_| {
        sleep(Duration::from_millis(10));
        condition()
    });
    assert!(happened, "it never happened");
}

/// Property tests draw the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Config::default()
    }
}

pub fn is_alive(pid: u32) -> bool {
    fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}
