//! A scratch folder, and fair timing of whole processes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use tempfile::TempDir;

pub const CASERUN: &str = env!("CARGO_BIN_EXE_caserun");

/// Removes its folder when dropped.
pub struct Bench(TempDir);

impl Bench {
    pub fn new() -> Self {
        Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Builds a baseline as `./NAME`.
    pub fn compile(&self, source: &str) {
        let (name, extension) = source.split_once('.').unwrap();
        let compiler = if extension == "c" { "gcc" } else { "g++" };
        self.time(compiler, &["-O2", "-o", name, baseline(source).to_str().unwrap()]);
    }

    /// Runs a program that must succeed, and returns the seconds that it took.
    pub fn time(&self, program: &str, arguments: &[&str]) -> f64 {
        self.time_allowing(0, program, arguments)
    }

    fn time_allowing(&self, exit_code: i32, program: &str, arguments: &[&str]) -> f64 {
        let mut command = Command::new(program);
        // Cargo's library path would slow the start of every program.
        command.args(arguments).current_dir(&self.0).env_remove("LD_LIBRARY_PATH");
        command.env("CASERUN_CACHE_DIR", self.path("cache"));
        command.stdin(Stdio::null()).stdout(Stdio::null());
        let start = Instant::now();
        let status = command.status().unwrap();
        let seconds = start.elapsed().as_secs_f64();
        assert!(status.success() || status.code() == Some(exit_code), "{command:?} failed");
        seconds
    }

    /// `arguments` are split at spaces.
    pub fn caserun(&self, arguments: &str) -> f64 {
        self.time(CASERUN, &arguments.split(' ').collect::<Vec<_>>())
    }

    pub fn caserun_failing_or_not(&self, arguments: &str) -> f64 {
        self.time_allowing(1, CASERUN, &arguments.split(' ').collect::<Vec<_>>())
    }

    pub fn shell(&self, script: &str) -> f64 {
        self.time("sh", &["-ec", script])
    }

    /// Lets the disk catch up, so that one contender does not pay for another's writes.
    pub fn settle(&self) {
        self.time("sync", &[]);
    }

    /// The seconds and the peak MiB of a caserun run, which another caserun supervises.
    pub fn caserun_with_memory(&self, arguments: &str) -> (f64, f64) {
        self.with_memory(CASERUN, arguments)
    }

    pub fn with_memory(&self, program: &str, arguments: &str) -> (f64, f64) {
        fs::create_dir_all(self.path("probe")).unwrap();
        fs::write(self.path("probe/1.in"), "").unwrap();
        let command = format!("{} {arguments}", shell_words::quote(program));
        let limits = ["--time-limit", "1h", "--memory-limit", "8GiB"];
        self.time(CASERUN, &[&["probe", "-o", "probed", "--cmd", &command][..], &limits].concat());
        let figure = |column| self.column("probed", column)[0].parse::<f64>().unwrap();
        (figure("wall_ms") / 1e3, figure("memory_kib") / 1024.0)
    }

    /// A column of the report in `folder`.
    pub fn column(&self, folder: &str, name: &str) -> Vec<String> {
        let mut report = csv::Reader::from_path(self.path(folder).join("report.csv")).unwrap();
        let index = report.headers().unwrap().iter().position(|title| title == name).unwrap();
        report.records().map(|record| record.unwrap()[index].to_owned()).collect()
    }

    pub fn assert_all_accepted(&self, folder: &str, count: usize) {
        assert_eq!(self.column(folder, "verdict"), vec!["AC"; count]);
    }
}

pub fn baseline(source: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/baselines").join(source)
}

/// Runs the contenders in turn, `rounds` times, and returns the median figure of each.
pub fn medians<const N: usize>(rounds: usize, contenders: [&dyn Fn(usize) -> f64; N]) -> [f64; N] {
    let mut figures = [const { Vec::new() }; N];
    for round in 0..rounds {
        for turn in (0..N).map(|turn| (turn + round) % N) {
            figures[turn].push(contenders[turn](round));
        }
    }
    figures.map(|mut figures| {
        figures.sort_by(f64::total_cmp);
        figures[rounds / 2]
    })
}

/// Prints two times and the second as a multiple of the first.
pub fn show(work: &str, (first, base): (&str, f64), (second, time): (&str, f64)) {
    let (ratio, [base, time]) = (time / base, [base, time].map(|seconds| seconds * 1e3));
    println!("  {work:<34} {first:>11} {base:>9.2} ms  {second:>11} {time:>9.2} ms  {ratio:>7.2}×");
}
