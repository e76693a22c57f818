//! What `/proc` tells about this process's descendants. Any of them can vanish at any moment.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::{Pid, getpid};

/// Above this much memory outside the largest process, shared pages are worth telling apart.
const SHARING_THRESHOLD: u64 = 16 << 20;

#[derive(Default)]
pub struct Sample {
    pub cpu: Duration,
    /// Resident bytes of all processes.
    pub memory: u64,
    pub largest_process: u64,
}

pub fn sample() -> Sample {
    let processes = descendants();
    let mut sample = Sample::default();
    // Parents come first, so a child that is reaped meanwhile is missed rather than counted twice.
    for stat in processes.iter().filter_map(|&pid| Stat::read(pid)) {
        sample.cpu += Duration::from_millis(stat.cpu_ticks * 1000 / clock_ticks_per_second());
        let resident = stat.resident_pages * page_size() as u64;
        sample.memory += resident;
        sample.largest_process = sample.largest_process.max(resident);
    }
    // Forked workers each show the pages that they share, which the slower count divides up.
    if sample.memory - sample.largest_process > SHARING_THRESHOLD {
        sample.memory = processes.iter().filter_map(|&pid| proportional_memory(pid)).sum();
    }
    sample
}

pub fn longest_wait_for_a_core() -> Duration {
    let wait = |thread: PathBuf| {
        fs::read_to_string(thread.join("schedstat")).ok()?.split(' ').nth(1)?.parse().ok()
    };
    Duration::from_nanos(
        descendants().into_iter().flat_map(threads).filter_map(wait).max().unwrap_or(0),
    )
}

pub fn physical_memory() -> u64 {
    let system = rustix::system::sysinfo();
    (system.totalram as u64).saturating_mul(system.mem_unit.into())
}

pub fn own_children() -> Vec<Pid> {
    children(getpid())
}

fn descendants() -> Vec<Pid> {
    let mut found = own_children();
    let mut visited = 0;
    while let Some(&parent) = found.get(visited) {
        found.extend(children(parent));
        visited += 1;
    }
    found
}

fn children(parent: Pid) -> Vec<Pid> {
    let to_pid = |text: &str| Pid::from_raw(text.parse().ok()?);
    if Path::new("/proc/thread-self/children").exists() {
        let lists = threads(parent).filter_map(|t| fs::read_to_string(t.join("children")).ok());
        return lists.collect::<String>().split_whitespace().filter_map(to_pid).collect();
    }
    // Kernels built without those lists.
    let is_child = |&pid: &Pid| Stat::read(pid).is_some_and(|s| s.parent == parent.as_raw_pid());
    let everyone =
        entries(Path::new("/proc")).filter_map(|path| to_pid(path.file_name()?.to_str()?));
    everyone.filter(is_child).collect()
}

fn threads(process: Pid) -> impl Iterator<Item = PathBuf> {
    entries(&about(process, "task"))
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn about(process: Pid, file: &str) -> PathBuf {
    format!("/proc/{}/{file}", process.as_raw_pid()).into()
}

fn proportional_memory(process: Pid) -> Option<u64> {
    let rollup = fs::read_to_string(about(process, "smaps_rollup")).ok()?;
    let kib = rollup.lines().find_map(|line| line.strip_prefix("Pss:"))?.trim_end_matches("kB");
    Some(kib.trim().parse::<u64>().ok()? * 1024)
}

struct Stat {
    parent: i32,
    /// Its own and that of the children that it has reaped.
    cpu_ticks: u64,
    resident_pages: u64,
}

impl Stat {
    fn read(process: Pid) -> Option<Self> {
        let stat = fs::read(about(process, "stat")).ok()?;
        // The name before this parenthesis can hold anything.
        let after_name = str::from_utf8(&stat[memchr::memrchr(b')', &stat)? + 1..]).ok()?;
        let fields: Vec<_> = after_name.split_whitespace().collect();
        // Numbered as in proc(5).
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        Some(Self {
            parent: field(4)? as i32,
            cpu_ticks: (14..=17).map(field).sum::<Option<u64>>()?,
            resident_pages: field(24)?,
        })
    }
}
