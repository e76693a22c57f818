//! What `/proc` tells about this process's descendants. Any of them can vanish at any moment.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::{Pid, getpid};

use crate::exec::limit::Activity;
use crate::fs::entries;

/// Above this much memory outside the largest process, shared pages are worth telling apart.
const SHARING_THRESHOLD: u64 = 16 << 20;

/// The descendants at one moment.
#[derive(Default)]
pub struct Reading {
    /// Their own, and that of the children that they have waited for.
    pub cpu: Duration,
    /// Resident bytes of all processes.
    pub memory: u64,
    pub largest_process: u64,
    pub is_runnable: bool,
}

/// Remembers each process's time, because a parent that ignores SIGCHLD makes the kernel forget
/// its children's.
#[derive(Default)]
pub struct Meter {
    /// By id and starting time, since ids are used again.
    living: BTreeMap<(i32, u64), u64>,
    ticks_of_ended: u64,
}

impl Meter {
    pub fn read(&mut self, left_out: Option<Pid>) -> Reading {
        // Parents come first, so a child that is reaped meanwhile is missed, not counted twice.
        let ids = descendants(getpid()).into_iter().filter(|&id| Some(id) != left_out);
        let processes: Vec<_> = ids.filter_map(Stat::of).collect();
        let mut reading = Reading::default();
        for stat in &processes {
            reading.cpu += from_ticks(stat.own_ticks + stat.children_ticks);
            reading.memory += stat.resident;
            reading.largest_process = reading.largest_process.max(stat.resident);
            self.living.insert((stat.pid.as_raw_pid(), stat.start), stat.own_ticks);
        }
        // A walk of the tree can miss a process that is being handed to a new parent.
        let has_ended = |&(pid, start): &(i32, u64), _: &mut u64| {
            !processes.iter().any(|stat| stat.pid.as_raw_pid() == pid && stat.start == start)
                && Pid::from_raw(pid).and_then(Stat::of).is_none_or(|stat| stat.start != start)
        };
        self.ticks_of_ended += self.living.extract_if(.., has_ended).map(|(_, t)| t).sum::<u64>();

        // Forked workers each show the pages that they share, which the slower count divides up.
        if reading.memory - reading.largest_process > SHARING_THRESHOLD {
            let share = |stat: &Stat| proportional_memory(stat.pid).unwrap_or(stat.resident);
            reading.memory = processes.iter().map(share).sum();
        }
        reading.is_runnable = processes.iter().any(Stat::has_runnable_thread);
        reading
    }

    /// The time of every process as it was last seen. It is never more than the true total.
    pub fn cpu_ever_seen(&self) -> Duration {
        from_ticks(self.ticks_of_ended + self.living.values().sum::<u64>())
    }
}

/// Tells what a program is waiting for, by the system call that each thread is in.
#[derive(Default)]
pub struct Observer {
    /// The scheduler's figures for the threads that were reading when last seen.
    readers: Vec<String>,
}

impl Observer {
    pub fn activity(&mut self) -> Activity {
        let threads = descendants(getpid()).into_iter().flat_map(threads);
        let read = |thread: &Path, file| fs::read_to_string(thread.join(file)).ok();
        let calls: Vec<_> =
            threads.filter_map(|thread| Some((read(&thread, "syscall")?, thread))).collect();
        let those_in =
            |start: String| calls.iter().filter(move |(call, _)| call.starts_with(&start));
        let sleeps = [libc::SYS_nanosleep, libc::SYS_clock_nanosleep];
        let readers = those_in(format!("{} 0x0 ", libc::SYS_read));
        let readers: Vec<_> =
            readers.map(|(_, thread)| read(thread, "schedstat").unwrap_or_default()).collect();
        // In a quick dialogue a program is nearly always seen reading, but it has run in between.
        let has_run = std::mem::replace(&mut self.readers, readers) != self.readers;
        if has_run || those_in("running".to_owned()).next().is_some() {
            Activity::Running
        } else if self.readers.is_empty()
            || sleeps.iter().any(|number| those_in(format!("{number} ")).next().is_some())
        {
            Activity::Sleeping
        } else {
            Activity::Reading
        }
    }
}

fn from_ticks(ticks: u64) -> Duration {
    Duration::from_millis(ticks * 1000 / clock_ticks_per_second())
}

/// The living members of a session, and their descendants, which may have left it.
pub fn session_with_descendants(leader: Pid) -> Vec<Pid> {
    let members =
        everyone().filter(|stat| stat.session == leader.as_raw_pid() && stat.state != 'Z');
    members.flat_map(|stat| descendants(stat.pid).into_iter().chain([stat.pid])).collect()
}

pub fn own_children() -> Vec<Pid> {
    children(getpid())
}

fn descendants(ancestor: Pid) -> Vec<Pid> {
    let mut found = children(ancestor);
    let mut visited = 0;
    while let Some(&parent) = found.get(visited) {
        found.extend(children(parent));
        visited += 1;
    }
    found
}

fn children(parent: Pid) -> Vec<Pid> {
    if Path::new("/proc/thread-self/children").exists() {
        let lists = threads(parent).filter_map(|t| fs::read_to_string(t.join("children")).ok());
        return lists.collect::<String>().split_whitespace().filter_map(to_pid).collect();
    }
    // Kernels built without those lists.
    everyone().filter(|stat| stat.parent == parent.as_raw_pid()).map(|stat| stat.pid).collect()
}

fn everyone() -> impl Iterator<Item = Stat> {
    entries(Path::new("/proc")).filter_map(|path| Stat::of(to_pid(path.file_name()?.to_str()?)?))
}

fn to_pid(text: &str) -> Option<Pid> {
    Pid::from_raw(text.parse().ok()?)
}

fn threads(process: Pid) -> impl Iterator<Item = PathBuf> {
    entries(&about(process, "task"))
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
    pid: Pid,
    state: char,
    parent: i32,
    session: i32,
    own_ticks: u64,
    /// Of the children that it has waited for.
    children_ticks: u64,
    threads: u64,
    start: u64,
    resident: u64,
}

impl Stat {
    fn of(process: Pid) -> Option<Self> {
        Self::read(process, &about(process, "stat"))
    }

    fn read(pid: Pid, file: &Path) -> Option<Self> {
        let stat = fs::read(file).ok()?;
        // The name before this parenthesis can hold anything.
        let after_name = str::from_utf8(&stat[memchr::memrchr(b')', &stat)? + 1..]).ok()?;
        let fields: Vec<_> = after_name.split_whitespace().collect();
        // Numbered as in proc(5).
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        Some(Self {
            pid,
            state: fields.first()?.chars().next()?,
            parent: field(4)? as i32,
            session: field(6)? as i32,
            own_ticks: field(14)? + field(15)?,
            children_ticks: field(16)? + field(17)?,
            threads: field(20)?,
            start: field(22)?,
            resident: field(24)? * page_size() as u64,
        })
    }

    fn has_runnable_thread(&self) -> bool {
        let is_runnable = |thread: PathBuf| {
            Self::read(self.pid, &thread.join("stat")).is_some_and(|stat| stat.state == 'R')
        };
        self.state == 'R' || (self.threads > 1 && threads(self.pid).any(is_runnable))
    }
}
