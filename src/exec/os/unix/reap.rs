//! Collects a child that has ended, with what it used.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use crate::model::Exit;

/// macOS counts peak memory in bytes, and the others in kibibytes.
const MEMORY_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };

pub enum Reaped {
    One(Child),
    NoneYet,
    NoneLeft,
}

/// The figures cover the children that it has waited for.
pub struct Child {
    pub pid: libc::pid_t,
    pub status: ExitStatus,
    pub cpu: Duration,
    pub peak_memory: u64,
}

/// `wait4` is the one call that tells a child's peak memory, and no safe crate offers it.
#[expect(unsafe_code)]
pub fn reap(options: libc::c_int) -> Reaped {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, for which zero is valid, and both pointers are to live
    // locals.
    let (pid, usage) = unsafe {
        let mut usage = std::mem::zeroed::<libc::rusage>();
        (libc::wait4(-1, &mut status, options, &mut usage), usage)
    };
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    match pid {
        ..0 => Reaped::NoneLeft,
        0 => Reaped::NoneYet,
        pid => Reaped::One(Child {
            pid,
            status: ExitStatus::from_raw(status),
            cpu: time(usage.ru_utime) + time(usage.ru_stime),
            peak_memory: usage.ru_maxrss as u64 * MEMORY_UNIT,
        }),
    }
}

/// `None` is for a program that could not be waited for, after it was killed.
pub fn exit_of(status: Option<ExitStatus>) -> Exit {
    if let Some(code) = status.and_then(|status| status.code()) {
        return Exit::Code(code);
    }
    let number = status.and_then(|status| status.signal()).unwrap_or(libc::SIGKILL);
    Exit::Signal(
        signal_hook::low_level::signal_name(number).map_or(format!("SIG{number}"), str::to_owned),
    )
}
