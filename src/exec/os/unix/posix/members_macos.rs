//! The living members of a process group, as macOS tells them.

#![expect(unsafe_code)]

use std::sync::LazyLock;
use std::time::Duration;

use super::Member;

const MOST_MEMBERS: usize = 1024;

/// Times come in ticks of this clock, which are nanoseconds only on Intel.
static TICKS_A_SECOND: LazyLock<u64> = LazyLock::new(|| {
    let mut frequency = 0_u64;
    let mut size = size_of::<u64>();
    // SAFETY: the name ends in NUL, and `size` is that of `frequency`.
    let failure = unsafe {
        libc::sysctlbyname(
            c"hw.tbfrequency".as_ptr(),
            (&raw mut frequency).cast(),
            &mut size,
            std::ptr::null_mut(),
            0,
        )
    };
    if failure == 0 && frequency > 0 { frequency } else { 1_000_000_000 }
});

pub(super) fn of_group(group: i32) -> Vec<Member> {
    let mut ids = [0; MOST_MEMBERS];
    // SAFETY: the size is that of the buffer, in bytes.
    let count = unsafe {
        libc::proc_listpgrppids(group, ids.as_mut_ptr().cast(), size_of_val(&ids) as i32)
    };
    ids.into_iter().take(count.max(0) as usize).filter(|&pid| pid > 0).filter_map(member).collect()
}

fn member(pid: i32) -> Option<Member> {
    let size = size_of::<libc::proc_taskinfo>() as i32;
    // SAFETY: the struct is plain integers, for which zero is valid, and `size` is its own.
    let (written, task) = unsafe {
        let mut task = std::mem::zeroed::<libc::proc_taskinfo>();
        (libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size), task)
    };
    let ticks = task.pti_total_user + task.pti_total_system;
    (written == size).then(|| Member {
        pid,
        cpu: Duration::from_secs_f64(ticks as f64 / *TICKS_A_SECOND as f64),
        resident: task.pti_resident_size,
        is_runnable: task.pti_numrunning > 0,
    })
}
