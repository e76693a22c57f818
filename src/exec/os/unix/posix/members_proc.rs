//! The living members of a process group, from `/proc`. This lets the POSIX code be tested on Linux.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};

use super::Member;
use crate::fs::entries;

pub(super) fn of_group(group: i32) -> Vec<Member> {
    let member = |folder: PathBuf| {
        let pid = folder.file_name()?.to_str()?.parse().ok()?;
        let fields = fields_in(&folder)?;
        // Numbered as in proc(5).
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let is_runnable = |thread: PathBuf| fields_in(&thread).is_some_and(|stat| stat[0] == "R");
        (field(5)? == group as u64).then_some(())?;
        Some(Member {
            pid,
            cpu: Duration::from_millis((field(14)? + field(15)?) * 1000 / clock_ticks_per_second()),
            resident: field(24)? * page_size() as u64,
            is_runnable: entries(&folder.join("task")).any(is_runnable),
        })
    };
    entries(Path::new("/proc")).filter_map(member).collect()
}

/// From the state on. The name before it can hold anything.
fn fields_in(folder: &Path) -> Option<Vec<String>> {
    let stat = fs::read(folder.join("stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    Some(stat.rsplit_once(") ")?.1.split(' ').map(str::to_owned).collect())
}
