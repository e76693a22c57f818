//! A scratch folder for each test, and ways to run the program in it.

use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::io::Write;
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

/// Makes a play, as `tests/programs/play.rs` describes it, a language that is compiled.
pub const PLAYS: &str = "[language.play]\nextensions = ['play']\n\
    compile = 'misbehave compile {build} {source}'\nrun = 'misbehave do {build}/main.play'\n";

/// Makes plays the sources of C instead, so that they get its flags.
pub const PLAYS_WITH_FLAGS: &str = "[language.c]\nextensions = ['play']\nflags = []\n\
    compile = 'misbehave compile {build} {flags} {source}'\nrun = 'misbehave do {build}/main.play'\n";

/// A folder with `misbehave`, and with stand-ins for the tools that Windows lacks.
static TOOLS: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(CASERUN).with_file_name("test-tools").join("bin");
    fs::create_dir_all(&folder).unwrap();
    let draft = tempfile::tempdir_in(&folder).unwrap();
    let name = format!("misbehave{EXE_SUFFIX}");
    // A whole `cargo test` builds the examples, for whichever system it is testing.
    let mut program = Path::new(CASERUN).with_file_name("examples").join(&name);
    let modified = |path: &Path| path.metadata().and_then(|own| own.modified()).ok();
    let sources = fs::read_dir(format!("{PROJECT}/tests/programs")).unwrap();
    if sources.map(|source| modified(&source.unwrap().path())).max().unwrap() > modified(&program) {
        let mut rustc = Command::new("rustc");
        rustc
            .args(["--edition=2024", &format!("{PROJECT}/tests/programs/misbehave.rs")])
            .current_dir(&draft);
        assert!(rustc.status().unwrap().success());
        program = draft.path().join(&name);
    }
    let stand_ins = if cfg!(windows) { &["cat", "echo", "true", "false"][..] } else { &[] };
    for name in stand_ins.iter().chain(&["misbehave"]).map(|name| format!("{name}{EXE_SUFFIX}")) {
        let copy = draft.path().join(format!("copy of {name}"));
        fs::hard_link(&program, &copy).or_else(|_| fs::copy(&program, &copy).map(drop)).unwrap();
        // Another test process may be running the one that is there.
        let _ = fs::rename(copy, folder.join(name));
    }
    folder
});

/// A working folder, and a cache beside it.
pub struct Sandbox(TempDir, TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap())
    }

    /// With a config that makes `.play` files sources.
    pub fn with_plays() -> Self {
        let sandbox = Self::new();
        sandbox.write("config.toml", PLAYS);
        sandbox
    }

    /// What plays have appended to `$cache/NAME` since this was last asked.
    pub fn take_notes(&self, name: &str) -> String {
        let notes = fs::read_to_string(self.cache().join(name)).unwrap_or_default();
        let _ = fs::remove_file(self.cache().join(name));
        notes
    }

    /// Each of `files` is a name and a content.
    pub fn write_all(&self, folder: &str, files: &[(&str, &str)]) -> &Self {
        files
            .iter()
            .for_each(|(name, content)| _ = self.write(Path::new(folder).join(name), content));
        self
    }

    pub fn remove(&self, name: &str) -> &Self {
        fs::remove_file(self.path(name)).unwrap();
        self
    }

    pub fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(name)).unwrap()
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
        self.shell(&format!("cat script.draft >{name}; rm script.draft; chmod 755 {name}"))
            .exits(0);
        self
    }

    pub fn link(&self, name: &str, target: impl AsRef<Path>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        #[cfg(unix)]
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
        #[cfg(windows)]
        std::os::windows::fs::symlink_file(target, self.path(name)).unwrap();
        self
    }

    /// Adds a copy of `misbehave` under this name.
    pub fn program(&self, name: &str) -> &Self {
        let program = TOOLS.join(format!("misbehave{EXE_SUFFIX}"));
        if cfg!(windows) {
            fs::copy(program, self.path(format!("{name}{EXE_SUFFIX}"))).unwrap();
            return self;
        }
        self.link(name, program)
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
        let own = [Path::new(CASERUN).parent().unwrap().to_owned(), TOOLS.clone()];
        let others = std::env::var_os("PATH").unwrap();
        let path =
            std::env::join_paths(own.into_iter().chain(std::env::split_paths(&others))).unwrap();
        let mut command = Command::new(program);
        command.current_dir(&self.0).env("PATH", path).env("RUST_BACKTRACE", "0");
        command.env_remove("CI").env_remove("NO_COLOR").env("CASERUN_CACHE_DIR", self.cache());
        command.env("XDG_CONFIG_HOME", self.cache()).env("APPDATA", self.cache());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        heed_hang_ups();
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
        assert!(holds(&self.stdout, text), "no {text:?} in:\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn warns(self, text: &str) -> Self {
        assert!(holds(&self.stderr, text), "no {text:?} in:\n{}", self.stderr);
        self
    }

    /// Exit 2, with `text` in the error.
    #[track_caller]
    pub fn refuses(self, text: &str) -> Self {
        self.exits(2).warns(text)
    }
}

/// The tests write every path with `/`.
fn holds(printed: &str, text: &str) -> bool {
    printed.contains(text)
        || (cfg!(windows)
            && printed.replace('\\', "/").replace('\'', "").contains(&text.replace('\'', "")))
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

/// How often a test of a race or of random histories goes round. The CI script raises it.
pub fn repetitions() -> usize {
    std::env::var("REPETITIONS").map_or(2, |count| count.parse().unwrap())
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

#[cfg(unix)]
pub fn is_alive(pid: u32) -> bool {
    if cfg!(target_os = "linux") {
        return fs::read_to_string(format!("/proc/{pid}/stat"))
            .is_ok_and(|stat| !stat.contains(") Z "));
    }
    let state =
        Command::new("ps").args(["-o", "stat=", "-p", &pid.to_string()]).output().unwrap().stdout;
    state.trim_ascii().first().is_some_and(|&letter| letter != b'Z')
}

#[cfg(windows)]
#[expect(unsafe_code)]
pub fn is_alive(pid: u32) -> bool {
    use windows_sys::Win32::Foundation::{CloseHandle, WAIT_TIMEOUT};
    use windows_sys::Win32::System::Threading::{
        OpenProcess, PROCESS_SYNCHRONIZE, WaitForSingleObject,
    };
    // SAFETY: no call takes a pointer, and the later two only fail for a null handle.
    unsafe {
        let process = OpenProcess(PROCESS_SYNCHRONIZE, 0, pid);
        let is_running = WaitForSingleObject(process, 0) == WAIT_TIMEOUT;
        CloseHandle(process);
        is_running
    }
}

/// Under `nohup`, caserun would inherit an ignored SIGHUP, and rightly ignore the tests' own.
#[cfg(unix)]
#[expect(unsafe_code)]
fn heed_hang_ups() {
    // SAFETY: the default action runs no code of ours.
    unsafe { libc::signal(libc::SIGHUP, libc::SIG_DFL) };
}
